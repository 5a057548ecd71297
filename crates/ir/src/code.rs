//! Storage of instructions, regions and use-lists, and the primitive edits on them.

use std::iter::successors;
use std::ops::{Index, IndexMut, Range};

use la_arena::{Arena, Idx};
use smallvec::SmallVec;

use crate::module::{Notes, index};
use crate::{Flags, Location, Module, Op, Type, Value};

/// A list of instructions: a function's body, or a child of a construct.
pub type Region = Idx<RegionData>;

/// The links of a [`Region`].
#[derive(Clone, Debug, Hash)]
pub struct RegionData {
    pub(crate) owner: Option<Value>,
    pub(crate) first: Option<Value>,
    pub(crate) last: Option<Value>,
    /// The owner's next region.
    pub(crate) sibling: Option<Region>,
}

/// The one shape of all instructions.
#[derive(Clone, Hash)]
pub(crate) struct Inst {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub location: Location,
    pub operands: Span,
    pub parent: u32,
    pub first_child: u32,
    pub prev: Option<Value>,
    pub next: Option<Value>,
    pub first_use: u32,
}

/// A run of slots in an operand pool.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// An operand slot's place in the use-list of the instruction that it holds.
#[derive(Clone, Copy, Hash)]
struct Use {
    user: Value,
    prev: u32,
    next: u32,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Default, Hash)]
pub(crate) struct Code {
    pub insts: Arena<Inst>,
    pub regions: Arena<RegionData>,
    pub notes: Notes,
    pool: Vec<Value>,
    /// Parallel to `pool`.
    uses: Vec<Use>,
}

impl Index<Value> for Code {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        debug_assert!(value.is_inst());
        &self.insts[index(value.payload())]
    }
}

impl IndexMut<Value> for Code {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        debug_assert!(value.is_inst());
        &mut self.insts[index(value.payload())]
    }
}

impl Code {
    /// Forgets everything, and makes room for as much as `model` holds.
    pub fn reset_like(&mut self, model: &Code) {
        if self.insts.len() < model.insts.len() {
            self.insts = Arena::with_capacity(model.insts.len());
        }
        self.insts.clear();
        self.regions.clear();
        self.notes = Notes::default();
        self.pool.clear();
        self.pool.reserve(model.pool.len());
        self.uses.clear();
        self.uses.reserve(model.pool.len());
    }

    /// Every instruction in the order they were made, removed ones included. This is quicker than a walk.
    pub fn all(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.insts.len() as u32).map(Value::inst)
    }

    #[inline]
    pub fn users(&self, inst: Value) -> impl Iterator<Item = Value> + Clone {
        let slot = |slot: u32| self.uses.get(slot as usize);
        successors(slot(self[inst].first_use), move |link| slot(link.next)).map(|link| link.user)
    }

    #[inline]
    pub fn root(&self, mut pointer: Value) -> Value {
        while pointer.is_inst() && self[pointer].op.is_access_chain() {
            pointer = self.operands(pointer)[0];
        }
        pointer
    }

    pub fn add_region(&mut self, owner: Option<Value>) -> Region {
        self.regions.alloc(RegionData { owner, first: None, last: None, sibling: None })
    }

    #[inline]
    pub fn operands(&self, inst: Value) -> &[Value] {
        &self.pool[self[inst].operands.range()]
    }

    #[inline]
    pub fn insts(&self, region: Region) -> impl Iterator<Item = Value> + Clone {
        successors(self.regions[region].first, |&inst| self[inst].next)
    }

    #[inline]
    pub fn children(&self, construct: Value) -> impl Iterator<Item = Region> + Clone {
        let first = self[construct].first_child;
        successors((first != NONE).then(|| index(first)), |&region| self.regions[region].sibling)
    }

    #[inline]
    fn push_operands(&mut self, user: Value, operands: &[Value]) -> Span {
        let start = self.pool.len() as u32;
        for &value in operands {
            let slot = self.pool.len();
            self.pool.push(value);
            self.uses.push(Use { user, prev: NONE, next: NONE });
            self.link(slot);
        }
        Span { start, len: operands.len() as u32 }
    }

    #[inline]
    fn link(&mut self, slot: usize) {
        let value = self.pool[slot];
        if value.is_inst() {
            let next = std::mem::replace(&mut self[value].first_use, slot as u32);
            (self.uses[slot].prev, self.uses[slot].next) = (NONE, next);
            if next != NONE {
                self.uses[next as usize].prev = slot as u32;
            }
        }
    }

    #[inline]
    fn unlink(&mut self, slot: usize) {
        let value = self.pool[slot];
        if value.is_inst() {
            let Use { prev, next, .. } = self.uses[slot];
            match prev {
                NONE => self[value].first_use = next,
                _ => self.uses[prev as usize].next = next,
            }
            if next != NONE {
                self.uses[next as usize].prev = prev;
            }
        }
    }

    fn set_slot(&mut self, slot: usize, value: Value) {
        self.unlink(slot);
        self.pool[slot] = value;
        self.link(slot);
    }

    #[inline]
    fn place(&mut self, inst: Value, region: Region, prev: Option<Value>, next: Option<Value>) {
        let data = &mut self[inst];
        debug_assert_eq!(data.parent, NONE, "detach an instruction before moving it");
        (data.parent, data.prev, data.next) = (region.into_raw().into_u32(), prev, next);
        self.join(region, prev, Some(inst));
        self.join(region, Some(inst), next);
    }

    #[inline]
    fn join(&mut self, region: Region, prev: Option<Value>, next: Option<Value>) {
        match prev {
            Some(prev) => self[prev].next = next,
            None => self.regions[region].first = next,
        }
        match next {
            Some(next) => self[next].prev = prev,
            None => self.regions[region].last = prev,
        }
    }
}

/// Walking code.
impl Module {
    /// The instructions of a region in order, params and results included.
    #[inline]
    pub fn insts(&self, region: Region) -> impl Iterator<Item = Value> + Clone {
        self.code.insts(region)
    }

    /// The first instruction of a region.
    #[inline]
    pub fn first(&self, region: Region) -> Option<Value> {
        self.code.regions[region].first
    }

    /// The last instruction of a region: its terminator, once it is complete.
    #[inline]
    pub fn last(&self, region: Region) -> Option<Value> {
        self.code.regions[region].last
    }

    /// The instruction after `inst` in its region.
    #[inline]
    pub fn next(&self, inst: Value) -> Option<Value> {
        self.code[inst].next
    }

    /// The instruction before `inst` in its region.
    #[inline]
    pub fn prev(&self, inst: Value) -> Option<Value> {
        self.code[inst].prev
    }

    /// The region that holds `inst`, unless it is detached.
    #[inline]
    pub fn parent(&self, inst: Value) -> Option<Region> {
        let parent = self.code[inst].parent;
        (parent != NONE).then(|| index(parent))
    }

    /// The construct that `region` belongs to; none for a function's body.
    #[inline]
    pub fn owner(&self, region: Region) -> Option<Value> {
        self.code.regions[region].owner
    }

    /// The regions of a construct in order; none for any other instruction.
    #[inline]
    pub fn regions(&self, construct: Value) -> impl Iterator<Item = Region> + Clone {
        self.code.children(construct)
    }

    /// Region number `position` of a construct.
    #[inline]
    pub fn region(&self, construct: Value, position: usize) -> Region {
        self.regions(construct).nth(position).expect("the construct has that region")
    }

    /// The arguments of a region.
    pub fn params(&self, region: Region) -> impl Iterator<Item = Value> + Clone {
        self.insts(region).take_while(|&inst| self.code[inst].op == Op::Param)
    }

    /// The results of a construct.
    pub fn results(&self, construct: Value) -> impl Iterator<Item = Value> + Clone {
        successors(self.next(construct), |&inst| self.next(inst)).take_while(|&inst| self.code[inst].op == Op::Result)
    }

    /// Every instruction in `region` and in the regions below it, in program order.
    pub fn walk(&self, region: Region) -> impl Iterator<Item = Value> {
        successors(self.first(region), move |&inst| self.walk_next(inst, region))
    }

    /// Every instruction of every function, in program order.
    pub fn all_insts(&self) -> impl Iterator<Item = Value> {
        self.functions.values().flat_map(|function| self.walk(function.body))
    }

    /// The instruction after `inst` in a [`Module::walk`] of `root`.
    #[inline]
    pub fn walk_next(&self, mut inst: Value, root: Region) -> Option<Value> {
        if let Some(child) = self.regions(inst).find_map(|region| self.first(region)) {
            return Some(child);
        }
        loop {
            if let Some(next) = self.next(inst) {
                return Some(next);
            }
            let region = self.parent(inst).filter(|&region| region != root)?;
            let mut siblings = successors(Some(region), |&region| self.code.regions[region].sibling).skip(1);
            if let Some(first) = siblings.find_map(|sibling| self.first(sibling)) {
                return Some(first);
            }
            inst = self.owner(region)?;
        }
    }

    /// The users of an instruction, once for each use, newest first. Those of a construct are the jumps that name it.
    #[inline]
    pub fn users(&self, inst: Value) -> impl Iterator<Item = Value> + Clone {
        self.code.users(inst)
    }

    /// The variable, param or other pointer that `pointer` is an access chain into.
    #[inline]
    pub fn root(&self, pointer: Value) -> Value {
        self.code.root(pointer)
    }

    /// The operands of `value` if it is an instruction with this opcode.
    #[inline]
    pub fn defined_by(&self, value: Value, op: impl Into<Op>) -> Option<&[Value]> {
        (value.is_inst() && self.code[value].op == op.into()).then(|| self.code.operands(value))
    }

    /// Whether anything uses an instruction.
    #[inline]
    pub fn is_used(&self, inst: Value) -> bool {
        self.code[inst].first_use != NONE
    }
}

/// Editing code.
impl Module {
    /// Makes an instruction that is in no region yet.
    #[inline]
    pub fn create(&mut self, op: impl Into<Op>, ty: Type, operands: &[Value]) -> Value {
        let inst = Value::inst(self.code.insts.len() as u32);
        let operands = self.code.push_operands(inst, operands);
        self.code.insts.alloc(Inst {
            op: op.into(),
            ty,
            flags: Flags::empty(),
            location: 0,
            operands,
            parent: NONE,
            first_child: NONE,
            prev: None,
            next: None,
            first_use: NONE,
        });
        inst
    }

    /// Gives a construct another, empty region after those it has.
    pub fn add_region(&mut self, construct: Value) -> Region {
        let last = self.regions(construct).last();
        self.add_region_after(construct, last)
    }

    /// [`Module::add_region`] for a caller that knows the construct's last region.
    pub(crate) fn add_region_after(&mut self, construct: Value, last: Option<Region>) -> Region {
        let region = self.code.add_region(Some(construct));
        match last {
            Some(last) => self.code.regions[last].sibling = Some(region),
            None => self.code[construct].first_child = region.into_raw().into_u32(),
        }
        region
    }

    /// Puts a detached instruction at the end of a region.
    #[inline]
    pub fn append(&mut self, region: Region, inst: Value) {
        self.code.place(inst, region, self.last(region), None);
    }

    /// Puts a detached instruction before `anchor`.
    pub fn insert_before(&mut self, anchor: Value, inst: Value) {
        let region = self.parent(anchor).expect("the anchor is in a region");
        self.code.place(inst, region, self.prev(anchor), Some(anchor));
    }

    /// Makes an instruction just before `anchor`, and with its location.
    pub fn add_before(&mut self, anchor: Value, op: impl Into<Op>, ty: Type, operands: &[Value]) -> Value {
        let inst = self.create(op, ty, operands);
        self.set_location(inst, self.location(anchor));
        self.insert_before(anchor, inst);
        inst
    }

    /// Puts a detached instruction directly after `anchor`.
    pub fn insert_after(&mut self, anchor: Value, inst: Value) {
        let region = self.parent(anchor).expect("the anchor is in a region");
        self.code.place(inst, region, Some(anchor), self.next(anchor));
    }

    /// Gives a region another argument after those it has.
    pub fn add_param(&mut self, region: Region, ty: Type) -> Value {
        let param = self.create(Op::Param, ty, &[]);
        let prev = self.params(region).last();
        self.code.place(param, region, prev, prev.map_or(self.first(region), |prev| self.next(prev)));
        param
    }

    /// Gives a construct another result after those it has.
    pub fn add_result(&mut self, construct: Value, ty: Type) -> Value {
        let result = self.create(Op::Result, ty, &[]);
        self.insert_after(self.results(construct).last().unwrap_or(construct), result);
        result
    }

    /// Takes an instruction out of its region, to be put somewhere else. Its operands and regions stay with it.
    #[inline]
    pub fn detach(&mut self, inst: Value) {
        if let Some(region) = self.parent(inst) {
            self.code.join(region, self.prev(inst), self.next(inst));
            let data = &mut self.code[inst];
            (data.parent, data.prev, data.next) = (NONE, None, None);
        }
    }

    /// Moves `first` and all that follows it in its region to the end of `region`.
    pub fn move_tail(&mut self, first: Option<Value>, region: Region) {
        let mut next = first;
        while let Some(inst) = next {
            next = self.next(inst);
            self.detach(inst);
            self.append(region, inst);
        }
    }

    /// Deletes an instruction and all that is nested in it.
    pub fn remove(&mut self, inst: Value) {
        self.detach(inst);
        self.set_operands(inst, &[]);
        if self.code[inst].first_child != NONE {
            let nested: Vec<Value> = self.regions(inst).flat_map(|region| self.walk(region)).collect();
            for inst in nested {
                self.set_operands(inst, &[]);
                self.code[inst].parent = NONE;
            }
        }
    }

    /// Changes an instruction's opcode.
    pub fn set_op(&mut self, inst: Value, op: impl Into<Op>) {
        self.code[inst].op = op.into();
    }

    /// Changes one operand of an instruction.
    pub fn set_operand(&mut self, inst: Value, position: usize, value: Value) {
        let span = self.code[inst].operands;
        assert!(position < span.len as usize);
        self.code.set_slot(span.start as usize + position, value);
    }

    /// Changes all operands of an instruction.
    pub fn set_operands(&mut self, inst: Value, operands: &[Value]) {
        let mut span = self.code[inst].operands;
        span.range().for_each(|slot| self.code.unlink(slot));
        if operands.len() <= span.len as usize {
            span.len = operands.len() as u32;
            self.code.pool[span.range()].copy_from_slice(operands);
            span.range().for_each(|slot| self.code.link(slot));
        } else {
            span = self.code.push_operands(inst, operands);
        }
        self.code[inst].operands = span;
    }

    /// Gives an instruction more operands.
    pub fn push_operands(&mut self, inst: Value, extra: &[Value]) {
        let mut operands = SmallVec::<Value, 8>::from(self.operands(inst));
        operands.extend(extra);
        self.set_operands(inst, &operands);
    }

    /// Makes every user of the instruction `old` use `new`, in time proportional to their number.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        while old != new && self.is_used(old) {
            self.code.set_slot(self.code[old].first_use as usize, new);
        }
    }
}
