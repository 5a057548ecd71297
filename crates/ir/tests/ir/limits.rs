//! Growth budgets, and input that is deep or long.

use hlslc_ir::spirv::Op as S;
use hlslc_ir::{Builder, Flags, MAX_NESTING, Module, Options, Type, Value, optimize};

use crate::{optimized, options};

/// An exported function that calls down a chain of `depth` others, each made by `body` around its call.
fn call_chain(
    depth: u32,
    body: impl Fn(&mut Builder, Value, &dyn Fn(&mut Builder, Value) -> Value) -> Value,
) -> Module {
    let mut b = Builder::new(Module::default());
    let mut callee = None;
    for _ in 0..=depth {
        let function = b.add_function("link", Type::U32);
        b.enter_function(function);
        let x = b.param(Type::U32);
        let result = callee.map_or(x, |callee| body(&mut b, x, &|b, argument| b.call(callee, &[argument])));
        b.ret(Some(result));
        callee = Some(function);
    }
    b.function_mut(callee.expect("a function")).exported = true;
    b.finish()
}

#[test]
fn a_deep_call_chain_needs_no_stack() {
    let mut module = call_chain(20_000, |b, x, call| {
        let square = b.emit(S::IMul, Type::U32, &[x, x]);
        call(b, square)
    });
    let optimizing = move || optimize(&mut module, &options()).map(|()| module.all_insts().count());
    let count = std::thread::Builder::new().stack_size(256 << 10).spawn(optimizing).unwrap().join().unwrap();
    assert_eq!(count, Ok(20_002));
}

#[test]
fn exponential_inlining_is_an_error() {
    let mut module = call_chain(40, |b, x, call| {
        let once = call(b, x);
        call(b, once)
    });
    assert!(optimize(&mut module, &Options::default()).unwrap_err().message.contains("add more than"));
}

#[test]
fn nesting_that_inlining_makes_too_deep_is_an_error() {
    let mut module = call_chain(MAX_NESTING + 1, |b, x, call| {
        let one = b.const_u32(1);
        let (more, fewer) = (b.emit(S::UGreaterThan, Type::BOOL, &[x, one]), b.emit(S::ISub, Type::U32, &[x, one]));
        let branch = b.begin_if(more, Flags::DONT_FLATTEN);
        let inner = call(b, fewer);
        b.exit(branch, &[inner]);
        b.begin_else(branch);
        b.exit(branch, &[x]);
        b.end(branch);
        b.result(branch, Type::U32)
    });
    assert!(optimize(&mut module, &Options::default()).unwrap_err().message.contains("nested more than"));
}

#[test]
fn endless_unrolling_is_an_error() {
    let text = r#"
        fn #0 "main" void exported {
          %loop = Loop u32(0) [UNROLL] {
            %i = Param u32
            %done = IEqual bool %i u32(5)
            %if = If %done { Exit %loop } { Exit %if }
            Continue %loop
          } {
            %next = IAdd u32 %i u32(2)
            Repeat %loop %next
          }
          Return
        }"#;
    assert!(optimized(text, &options()).contains("too long to unroll"));
}

#[test]
fn recursion_is_an_error() {
    let text = "fn #0 \"again\" void exported { Call #0\nReturn }";
    assert_eq!(optimized(text, &options()), "error: 'again' calls itself, and shaders cannot recurse\n");
}
