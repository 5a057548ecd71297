//! Appends instructions at a cursor.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;
use spirv::{Op as S, StorageClass};

use crate::{Flags, Func, Location, Module, Op, Region, Type, Value};

/// Builds function bodies. It owns the module and dereferences to it.
///
/// Code after a terminator is dropped: instructions give undefined values, and constructs stay outside the function.
///
/// ```
/// # use hlslc_ir::{Builder, Flags, Module, Type};
/// # let mut b = Builder::new(Module::default());
/// # let function = b.add_function("pick", Type::U32);
/// # b.enter_function(function);
/// # let condition = b.param(Type::BOOL);
/// let (one, two) = (b.const_u32(1), b.const_u32(2));
/// let branch = b.begin_if(condition, Flags::empty());
/// b.exit(branch, &[one]);
/// b.begin_else(branch);
/// b.exit(branch, &[two]);
/// b.end(branch);
/// let picked = b.result(branch, Type::U32);
/// b.ret(Some(picked));
/// ```
pub struct Builder {
    module: Module,
    cursor: Cursor,
    /// Given to every new instruction.
    pub location: Location,
    /// Given to every new instruction but constructs.
    pub flags: Flags,
}

/// Where a [`Builder`] appends: the end of a region, or nowhere.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    region: Option<Region>,
    /// The outermost open construct that was begun in unreachable code, and the region that it would have been in.
    dead: Option<(Value, Option<Region>)>,
}

impl Deref for Builder {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Builder {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}

impl Builder {
    /// A builder that is in no function yet.
    pub fn new(module: Module) -> Builder {
        Builder { module, cursor: Cursor { region: None, dead: None }, location: 0, flags: Flags::empty() }
    }

    /// Gives the module back.
    pub fn finish(self) -> Module {
        self.module
    }

    /// Goes to the end of a function's body, and gives the previous cursor for [`Builder::restore`].
    pub fn enter_function(&mut self, function: Func) -> Cursor {
        self.enter(self.function(function).body)
    }

    /// Goes to the end of a region, and gives the previous cursor for [`Builder::restore`].
    pub fn enter(&mut self, region: Region) -> Cursor {
        std::mem::replace(&mut self.cursor, Cursor { region: Some(region), dead: None })
    }

    /// Goes back to an earlier cursor.
    pub fn restore(&mut self, cursor: Cursor) {
        self.cursor = cursor;
    }

    /// The region that code is appended to, unless a terminator has ended it.
    #[inline]
    pub fn open_region(&self) -> Option<Region> {
        self.cursor.region.filter(|&region| self.last(region).is_none_or(|last| !self.op(last).is_terminator()))
    }

    /// Whether code appended now is kept: no terminator precedes it.
    pub fn is_reachable(&self) -> bool {
        self.open_region().is_some()
    }

    /// Appends any instruction without regions. Without a result, `ty` is [`Type::VOID`].
    #[inline]
    pub fn emit(&mut self, op: impl Into<Op>, ty: Type, operands: &[Value]) -> Value {
        self.emit_flagged(op.into(), ty, operands, self.flags)
    }

    fn emit_flagged(&mut self, op: Op, ty: Type, operands: &[Value], flags: Flags) -> Value {
        let Some(region) = self.open_region() else { return self.undef(ty) };
        let inst = self.module.create(op, ty, operands);
        let data = &mut self.module.code[inst];
        (data.location, data.flags) = (self.location, flags);
        self.module.append(region, inst);
        inst
    }

    fn emit_after(&mut self, op: impl Into<Op>, ty: Type, first: Value, rest: &[Value]) -> Value {
        let mut operands = SmallVec::<Value, 8>::new();
        operands.push(first);
        operands.extend(rest);
        self.emit(op, ty, &operands)
    }

    /// Adds a parameter to the current region, which is usually a function's body.
    pub fn param(&mut self, ty: Type) -> Value {
        let Some(region) = self.cursor.region else { return self.undef(ty) };
        let param = self.add_param(region, ty);
        self.module.set_location(param, self.location);
        param
    }

    /// Declares a local variable, and gives the pointer to it. It lives to the end of the current region; one declared
    /// directly in a case of a switch lives in all cases.
    pub fn variable(&mut self, pointee: Type) -> Value {
        let ty = self.pointer_type(StorageClass::Function, pointee);
        let owner = self.cursor.region.and_then(|region| self.owner(region));
        let Some(switch) = owner.filter(|&owner| self.op(owner) == Op::Switch) else {
            return self.emit(S::Variable, ty, &[]);
        };
        let variable = self.create(S::Variable, ty, &[]);
        self.module.set_location(variable, self.location);
        self.insert_before(switch, variable);
        variable
    }

    /// Loads through a pointer.
    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(S::Load, self.pointee(pointer), &[pointer])
    }

    /// Stores through a pointer.
    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        self.emit(S::Store, Type::VOID, &[pointer, value])
    }

    /// A pointer to a part of what `base` points to. Indices into structs must be constants.
    pub fn access_chain(&mut self, base: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return base;
        }
        let (class, whole) = self.as_pointer(self.ty(base)).expect("a pointer");
        let part = indices.iter().fold(whole, |ty, &i| self.part_type(ty, self.as_constant(i).unwrap_or(0) as u32));
        let ty = self.pointer_type(class, part);
        self.emit_after(S::AccessChain, ty, base, indices)
    }

    /// A pointer to one member or element of what `base` points to.
    pub fn access_part(&mut self, base: Value, index: u32) -> Value {
        let index = self.const_i32(index.cast_signed());
        self.access_chain(base, &[index])
    }

    /// One part of a composite.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.part_type(self.ty(composite), index);
        if self.op(composite) == Op::Spv(S::ConstantComposite) {
            return self.operands(composite)[index as usize];
        }
        self.emit(S::CompositeExtract, ty, &[composite, Value::literal(index)])
    }

    /// `composite` with one part replaced.
    pub fn insert(&mut self, composite: Value, index: u32, part: Value) -> Value {
        self.emit(S::CompositeInsert, self.ty(composite), &[part, composite, Value::literal(index)])
    }

    /// A composite of `parts` (a constant if they all are). A vector's parts may be vectors. One part of type `ty`
    /// is its own composite.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        match parts {
            [only] if self.ty(*only) == ty => *only,
            _ if self.part_count(ty) == Some(parts.len() as u32) && parts.iter().all(|&p| self.is_constant(p)) => {
                self.const_composite(ty, parts)
            }
            _ => self.emit(S::CompositeConstruct, ty, parts),
        }
    }

    /// A vector of `count` copies of `scalar`, or the scalar if that is 1.
    pub fn splat(&mut self, scalar: Value, count: u32) -> Value {
        let ty = self.module.vector_type(self.module.ty(scalar), count);
        self.construct(ty, &SmallVec::<Value, 4>::from_elem(scalar, count as usize))
    }

    /// The chosen lanes of two vectors laid end to end; a scalar if only one is chosen.
    pub fn shuffle(&mut self, first: Value, second: Value, lanes: &[u32]) -> Value {
        let (element, count) = self.lanes(self.ty(first));
        if let [lane] = *lanes {
            return if lane < count { self.extract(first, lane) } else { self.extract(second, lane - count) };
        }
        let ty = self.vector_type(element, lanes.len() as u32);
        let operands = [first, second].into_iter().chain(lanes.iter().map(|&lane| Value::literal(lane)));
        self.emit(S::VectorShuffle, ty, &operands.collect::<SmallVec<Value, 6>>())
    }

    /// The chosen lanes of a vector or a scalar; a scalar if only one is chosen.
    pub fn swizzle(&mut self, value: Value, lanes: &[u32]) -> Value {
        match self.lanes(self.ty(value)).1 {
            1 => self.splat(value, lanes.len() as u32),
            _ => self.shuffle(value, value, lanes),
        }
    }

    /// Calls a function.
    pub fn call(&mut self, function: Func, arguments: &[Value]) -> Value {
        let callee = Value::literal(function.into_raw().into_u32());
        self.emit_after(Op::Call, self.function(function).return_type, callee, arguments)
    }

    /// Returns from the function.
    pub fn ret(&mut self, value: Option<Value>) {
        self.emit(Op::Return, Type::VOID, value.as_slice());
    }

    /// Leaves an enclosing construct, giving it its results.
    pub fn exit(&mut self, construct: Value, results: &[Value]) {
        self.emit_after(Op::Exit, Type::VOID, construct, results);
    }

    /// Goes to the continuing region of an enclosing loop.
    pub fn continue_loop(&mut self, target: Value) {
        self.emit(Op::Continue, Type::VOID, &[target]);
    }

    /// Leaves an enclosing construct that has no results, unless `condition` holds.
    pub fn exit_unless(&mut self, condition: Value, construct: Value) {
        let test = self.begin_if(condition, Flags::empty());
        self.begin_else(test);
        self.exit(construct, &[]);
        self.end(test);
    }

    /// Appends a construct with `regions` empty regions and goes into the first.
    pub(crate) fn begin(&mut self, op: Op, operands: &[Value], flags: Flags, regions: usize) -> Value {
        if !self.is_reachable() {
            let construct = self.create(op, Type::VOID, &[]);
            self.cursor.dead.get_or_insert((construct, self.cursor.region));
            self.cursor.region = None;
            return construct;
        }
        let construct = self.emit_flagged(op, Type::VOID, operands, flags);
        for _ in 0..regions {
            self.add_region(construct);
        }
        let region = self.regions(construct).next();
        self.cursor.region = region;
        construct
    }

    /// Begins an `If`, and goes into its "then" region.
    pub fn begin_if(&mut self, condition: Value, flags: Flags) -> Value {
        self.begin(Op::If, &[condition], flags, 2)
    }

    /// Goes into the "else" region. If the "then" region is still open, it exits the `If`.
    pub fn begin_else(&mut self, branch: Value) {
        self.exit(branch, &[]);
        let region = self.regions(branch).nth(1);
        self.cursor.region = region;
    }

    /// Begins a `Loop` without params, and goes into its body.
    pub fn begin_loop(&mut self, flags: Flags) -> Value {
        self.begin(Op::Loop, &[], flags, 2)
    }

    /// Goes into the continuing region, which nothing may exit. If the body is still open, it continues there.
    /// `do { B } while (c)` therefore tests `c` in the body, after a `Block` around `B`.
    pub fn begin_continuing(&mut self, target: Value) {
        self.continue_loop(target);
        let region = self.regions(target).nth(1);
        self.cursor.region = region;
    }

    /// Begins a `Block`, and goes into it.
    pub fn begin_block(&mut self) -> Value {
        self.begin(Op::Block, &[], Flags::empty(), 1)
    }

    /// Ends an `If`, a `Loop` or a `Block`, and goes on after it. Regions that are still open or were never entered
    /// end in the natural way, without values.
    pub fn end(&mut self, construct: Value) {
        let regions: SmallVec<Region, 2> = self.regions(construct).collect();
        for (position, region) in regions.into_iter().enumerate() {
            self.cursor.region = Some(region);
            let op = if self.op(construct) == Op::Loop { [Op::Continue, Op::Repeat][position] } else { Op::Exit };
            self.emit(op, Type::VOID, &[construct]);
        }
        self.cursor.region = self.parent(construct);
        if let Some((_, region)) = self.cursor.dead.take_if(|(outermost, _)| *outermost == construct) {
            self.cursor.region = region;
        }
    }

    /// Gives a construct that has just ended another result, which each of its exits must carry.
    pub fn result(&mut self, construct: Value, ty: Type) -> Value {
        if self.parent(construct).is_none() { self.undef(ty) } else { self.add_result(construct, ty) }
    }
}
