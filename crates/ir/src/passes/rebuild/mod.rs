//! The cloner. It copies every needed function into fresh code, and in that one walk it inlines calls, unrolls loops,
//! drops branches that cannot be taken, splits aggregates, and turns variables into SSA values. The [`Writer`] folds
//! and numbers what is left.
//!
//! It is an abstract interpreter with an explicit stack of [`Frame`]s, so deep input needs no machine stack.

mod control;
mod debug;
mod loops;
mod memory;
mod merge;
mod shadow;
mod slots;

use la_arena::{Arena, ArenaMap};
use rustc_hash::FxHashMap;
use spirv::{Op as S, StorageClass};

use self::control::Frame;
use self::shadow::{Shadows, Shape};
use self::slots::Slots;
use super::writer::{INLINE_VALUES, Values, Writer};
use super::{Error, MAX_GROWTH, Options};
use crate::code::Code;
use crate::module::index;
use crate::{Flags, Func, Function, Module, Op, Region, Type, Value, ValueMap};

/// Rebuilds all code of `module` in the memory of `spare`, and leaves the old code there.
pub(super) fn rebuild(module: &mut Module, options: &Options, spare: &mut Code) -> Result<(), Error> {
    spare.reset_like(&module.code);
    std::mem::swap(&mut module.code, spare);
    let functions = std::mem::take(&mut module.functions);
    let mut cloner = Cloner::new(module, options, spare, &functions);
    for position in 0..cloner.out.entry_points.len() {
        let function = cloner.out.entry_points[position].function;
        cloner.out.entry_points[position].function = cloner.keep_function(function);
    }
    for (function, _) in functions.iter().filter(|(_, function)| function.exported) {
        cloner.keep_function(function);
    }
    let mut done = 0;
    while let Some(&function) = cloner.queue.get(done) {
        cloner.clone_function(function)?;
        done += 1;
    }
    Ok(())
}

/// The source instruction to clone next; none when the current region has ended.
type Next = Result<Option<Value>, Error>;

struct Cloner<'a> {
    out: Writer<'a>,
    source: &'a Code,
    functions: &'a Arena<Function>,
    /// What each source instruction currently stands for; for a construct, the literal depth of its frame.
    /// One table serves all inlined copies, because a function is never active twice.
    map: Vec<Value>,
    kept: ArenaMap<Func, Func>,
    queue: Vec<Func>,
    active: ArenaMap<Func, ()>,
    /// `Private` globals that become locals of each function, and the pointers that stand for them.
    localized: Vec<Value>,
    local_pointers: ValueMap<Option<Value>>,
    /// Whether globals hold resources, which no call can be left to read.
    inline_everything: bool,
    /// The read-only globals made for constants that are indexed at run time.
    tables: FxHashMap<Value, Value>,
    shadows: Shadows,
    slots: Slots,
    frames: Vec<Frame>,
    /// The frame that a `Return` leaves; none if it leaves the function being built.
    return_frame: Option<usize>,
    /// The values that jumps carry; see [`control::Edge`].
    records: Vec<(u32, Value)>,
    debug: debug::Tracking,
    fuel: usize,
}

/// In `map`, an instruction that has no counterpart.
const UNMAPPED: Value = Value::literal(Value::MAX_LITERAL);

impl<'a> Cloner<'a> {
    fn new(module: &'a mut Module, options: &'a Options, source: &'a Code, functions: &'a Arena<Function>) -> Self {
        let size = source.insts.len();
        let out = Writer::new(module, options, size);
        let keeps_calls =
            !out.optimizing() || functions.values().any(|function| function.no_inline || function.exported);
        let is_static = |&global: &Value| {
            matches!(out.as_pointer(out.ty(global)), Some((StorageClass::Private, _)))
                && !out.flags(global).intersects(Flags::READ_ONLY | Flags::KEEP)
                && memory::may_promote(out.decorations(global))
        };
        let holds_resource = |&global: &Value| !out.is_storable(out.pointee(global));
        let statics = out.globals.iter().copied().filter(is_static);
        let localized: Vec<Value> = statics.filter(|global| !keeps_calls || holds_resource(global)).collect();
        Cloner {
            inline_everything: localized.iter().any(holds_resource),
            out,
            source,
            functions,
            map: vec![UNMAPPED; size],
            kept: ArenaMap::default(),
            queue: Vec::new(),
            active: ArenaMap::default(),
            localized,
            local_pointers: ValueMap::default(),
            tables: FxHashMap::default(),
            shadows: Shadows::new(size / 2),
            slots: Slots::default(),
            frames: Vec::new(),
            return_frame: None,
            records: Vec::new(),
            debug: debug::Tracking::default(),
            fuel: size + MAX_GROWTH,
        }
    }

    /// The new function for `function`, whose body is built later.
    fn keep_function(&mut self, function: Func) -> Func {
        *self.kept.entry(function).or_insert_with(|| {
            self.queue.push(function);
            let body = self.out.code.add_region(None);
            self.out.functions.alloc(Function { body, ..self.functions[function].clone() })
        })
    }

    fn clone_function(&mut self, function: Func) -> Result<(), Error> {
        let (source, body) = (self.source, self.functions[function].body);
        self.out.begin_function(self.out.function(self.kept[function]).body);
        for param in self.params(body) {
            (self.out.location, self.out.flags) = (source[param].location, source[param].flags);
            let copy = self.out.push(Op::Param, source[param].ty, &[]);
            self.copy_notes(param, copy);
            self.bind(param, copy);
        }
        (self.out.location, self.out.flags) = (self.functions[function].location, Flags::empty());
        self.localize_globals();
        let mut next = source.regions[body].first;
        loop {
            next = match next {
                Some(inst) => self.step(inst)?,
                None if self.frames.is_empty() => return Ok(()),
                None => self.end_region()?,
            };
        }
    }

    fn params(&self, region: Region) -> impl Iterator<Item = Value> + use<'a> {
        let source = self.source;
        source.insts(region).take_while(move |&inst| source[inst].op == Op::Param)
    }

    #[inline]
    fn bind(&mut self, inst: Value, value: Value) {
        self.map[inst.payload() as usize] = value;
    }

    /// What a source operand stands for; possibly a shadow.
    #[inline]
    fn lookup(&self, operand: Value) -> Value {
        if operand.is_inst() {
            self.map[operand.payload() as usize]
        } else if operand.is_item() {
            self.local_pointers[operand].unwrap_or(operand)
        } else {
            operand
        }
    }

    #[inline(always)]
    fn lookup_all(&self, operands: &[Value]) -> Values {
        let mut buffer = [UNMAPPED; INLINE_VALUES];
        if operands.len() > buffer.len() {
            return operands.iter().map(|&operand| self.lookup(operand)).collect();
        }
        buffer.iter_mut().zip(operands).for_each(|(value, &operand)| *value = self.lookup(operand));
        Values::inline_with_length(buffer, operands.len())
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error { location: self.out.location, message: message.into() }
    }

    /// Takes the work of cloning `insts` instructions out of the growth budget.
    #[inline]
    fn spend(&mut self, insts: usize) -> Result<(), Error> {
        let exhausted =
            || self.error(format!("inlining and unrolling add more than {MAX_GROWTH} instructions to this shader"));
        self.fuel = self.fuel.checked_sub(insts).ok_or_else(exhausted)?;
        Ok(())
    }

    fn copy_notes(&mut self, from: Value, to: Value) {
        if let Some(name) = self.source.notes.names.get(&from) {
            self.out.set_name(to, name.clone());
        }
        if let Some(decorations) = self.source.notes.decorations.get(&from) {
            self.out.code.notes.decorations.insert(to, decorations.clone());
        }
    }

    #[inline]
    fn step(&mut self, inst: Value) -> Next {
        let (data, operands) = (&self.source[inst], self.source.operands(inst));
        self.locate(inst);
        self.out.flags = data.flags;
        self.spend(1)?;
        let value = match data.op {
            Op::Param | Op::Result => return Ok(data.next),
            Op::Describe => {
                self.describe(operands);
                return Ok(data.next);
            }
            Op::If | Op::Switch => return Ok(self.begin_branch(inst)),
            Op::Block => return Ok(self.begin_inline(inst, self.source.children(inst).next().expect("one region"))),
            Op::Loop => return self.begin_loop(inst),
            Op::Call => return self.call(inst),
            Op::Exit | Op::Continue | Op::Repeat | Op::Return => return self.leave(inst),
            Op::Spv(S::Variable) => self.declare_local(inst),
            Op::Spv(S::Load) => self.load(self.lookup(operands[0]), &operands[1..]),
            Op::Spv(S::Store) => {
                let value = self.lookup(operands[1]);
                if self.points_to_slots(value) {
                    return Err(self.error("a reference to a local variable cannot be stored"));
                }
                self.store(self.lookup(operands[0]), value, &operands[2..]);
                return Ok(data.next);
            }
            op if op.is_access_chain() => self.access_chain(self.lookup(operands[0]), &self.lookup_all(&operands[1..])),
            op if op.is_terminator() => {
                self.copy(inst, &mut self.lookup_all(operands));
                return Ok(None);
            }
            op => {
                let mut operands = self.lookup_all(operands);
                self.shadow_for(op, data.ty, &operands).unwrap_or_else(|| self.copy(inst, &mut operands))
            }
        };
        self.bind(inst, value);
        Ok(data.next)
    }

    /// Copies an ordinary instruction, given what its operands stand for.
    #[inline]
    fn copy(&mut self, inst: Value, operands: &mut [Value]) -> Value {
        if operands.iter().any(|operand| operand.is_shadow()) || self.source.notes.decorations.contains_key(&inst) {
            return self.copy_with_care(inst, operands);
        }
        self.out.emit(self.source[inst].op, self.source[inst].ty, operands)
    }

    fn copy_with_care(&mut self, inst: Value, operands: &mut [Value]) -> Value {
        let (op, ty) = (self.source[inst].op, self.source[inst].ty);
        if op == Op::Spv(S::ImageTexelPointer) {
            operands[0] = self.original_of_copy(operands[0]).unwrap_or(operands[0]);
        }
        let mut spills = Vec::new();
        for operand in operands.iter_mut().filter(|operand| operand.is_shadow()) {
            let shadow = std::mem::replace(operand, self.materialize(*operand));
            if self.points_to_slots(shadow) {
                spills.push((shadow, *operand));
            }
        }
        let copy = if self.source.notes.decorations.contains_key(&inst) {
            self.out.clobber_memory();
            let copy = self.out.push(op, ty, operands);
            self.copy_notes(inst, copy);
            copy
        } else {
            self.out.emit(op, ty, operands)
        };
        for (pointer, spill) in spills.into_iter().filter(|_| !op.is_terminator()) {
            let value = self.out.load(&[spill]);
            self.store(pointer, value, &[]);
        }
        copy
    }

    fn call(&mut self, call: Value) -> Next {
        let mut operands = self.lookup_all(self.source.operands(call));
        let callee: Func = index(operands[0].payload());
        if self.should_inline(callee, &operands[1..]) {
            return self.inline(call, callee, &operands[1..]);
        }
        operands[0] = Value::literal(self.keep_function(callee).into_raw().into_u32());
        let result = self.copy(call, &mut operands);
        self.bind(call, result);
        Ok(self.source[call].next)
    }

    fn should_inline(&self, callee: Func, arguments: &[Value]) -> bool {
        let function = &self.functions[callee];
        let is_illegal = |(param, &argument): (Value, &Value)| !self.can_pass(self.source[param].ty, argument);
        self.inline_everything
            || self.out.optimizing() && !function.no_inline
            || self.out.holds_resource(function.return_type)
            || self.params(function.body).zip(arguments).any(is_illegal)
    }

    /// Whether a real call can take `argument`: a pointer must be to a whole variable of just the parameter's type.
    fn can_pass(&self, param: Type, argument: Value) -> bool {
        match self.out.as_pointer(param) {
            Some((StorageClass::Function, pointee)) if !self.out.holds_resource(pointee) => {
                self.points_to_slots(argument) || !argument.is_shadow() && self.out.ty(argument) == param
            }
            // Mesa's drivers refuse a function whose last parameter is an empty struct.
            _ => !self.out.holds_resource(param) && self.out.weight(param) > 0,
        }
    }

    fn points_to_slots(&self, value: Value) -> bool {
        matches!(self.shadows.shape(value), Some(Shape::Slot(_) | Shape::Group))
    }
}
