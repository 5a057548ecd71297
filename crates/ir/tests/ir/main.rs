//! Passes, tested as text in and text out, with the verifier run after each.

mod control;
mod debugger;
mod folding;
mod limits;
mod memory;
mod resources;
mod text;

use expect_test::Expect;
use hlslc_ir::{Level, Module, Options, optimize};

fn options() -> Options {
    Options { verify_each: true, ..Options::default() }
}

fn parse(text: &str) -> Module {
    text.parse().unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

/// The optimised functions without the declarations, or the error.
fn optimized(text: &str, options: &Options) -> String {
    let mut module = parse(text);
    match optimize(&mut module, options) {
        Ok(()) => {
            let printed = module.to_string();
            assert_eq!(parse(&printed).to_string(), printed, "the result does not parse back");
            printed[printed.find("fn #").expect("a function")..].to_owned()
        }
        Err(error) => format!("error: {}\n", error.message),
    }
}

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&optimized(text, &options()));
}

fn check_legalized(text: &str, expected: Expect) {
    expected.assert_eq(&optimized(text, &Options { level: Level::Legalize, keep_unused_locals: true, ..options() }));
}
