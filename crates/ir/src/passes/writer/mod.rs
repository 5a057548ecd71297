//! Appends instructions to fresh code, simplifying them and reusing equal ones on the way.
//!
//! Value numbering looks beyond the open regions: an equal instruction in a finished branch is hoisted to where both
//! places see it, if it is safe to run there.

mod algebra;
mod composite;
mod fold;
mod logic;

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;
use spirv::{ImageOperands, Op as S, StorageClass};

pub(super) use self::algebra::ignores_signedness;
pub(super) use self::fold::fold;
use super::{Level, Options};
use crate::{Effect, Flags, Location, Module, Op, Region, Type, Value};

pub(super) const INLINE_VALUES: usize = 8;
pub(super) type Values = SmallVec<Value, INLINE_VALUES>;

/// How deep one rewrite may call for others; it keeps the work on each instruction constant.
const MAX_REWRITE_DEPTH: u32 = 6;

/// Which of a region's values the cursor sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    Nothing,
    /// A loop's body, seen from its continuing region.
    Params,
    All,
}

/// Kinds of writable memory that cannot overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    Local,
    Shared,
    Buffer,
    Image,
    Other,
}

const MEMORY_KINDS: usize = Memory::Other as usize + 1;

impl Memory {
    fn of(class: StorageClass) -> Memory {
        match class {
            StorageClass::Function | StorageClass::Private => Memory::Local,
            StorageClass::Workgroup => Memory::Shared,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => Memory::Buffer,
            StorageClass::Image => Memory::Image,
            _ => Memory::Other,
        }
    }
}

pub(super) struct Writer<'a> {
    module: &'a mut Module,
    pub options: &'a Options,
    /// The region being appended to.
    pub region: Region,
    /// If set, instructions go before this one instead. It is in finished code, so nothing is numbered there.
    pub before: Option<Value>,
    pub location: Location,
    pub flags: Flags,
    sight: Vec<Sight>,
    numbered: HashTable<(u32, Value)>,
    /// Instructions are numbered in program order; those from this index on share the cursor's basic block.
    block_start: u32,
    /// For each kind of memory, the index from which loads are still current.
    current_from: [u32; MEMORY_KINDS],
    /// For each kind of memory, the pointer and value of the last store, while nothing can have changed it.
    last_store: [Option<(Value, Value)>; MEMORY_KINDS],
    rewrite_depth: u32,
}

impl Deref for Writer<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Writer<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl<'a> Writer<'a> {
    pub fn new(module: &'a mut Module, options: &'a Options, expected_insts: usize) -> Self {
        Writer {
            module,
            options,
            region: crate::module::index(0),
            before: None,
            location: 0,
            flags: Flags::empty(),
            sight: Vec::new(),
            numbered: HashTable::with_capacity(expected_insts),
            block_start: 0,
            current_from: [0; MEMORY_KINDS],
            last_store: [None; MEMORY_KINDS],
            rewrite_depth: 0,
        }
    }

    #[inline]
    pub fn optimizing(&self) -> bool {
        self.options.level == Level::Full
    }

    pub fn begin_function(&mut self, body: Region) {
        self.numbered.clear();
        self.enter(body);
    }

    /// Moves the cursor to the end of `region`, which starts a basic block.
    pub fn enter(&mut self, region: Region) {
        self.set_sight(region, Sight::All);
        self.region = region;
        self.block_start = self.next_index();
        self.last_store = [None; MEMORY_KINDS];
    }

    pub fn set_sight(&mut self, region: Region, sight: Sight) {
        let index = region.into_raw().into_u32() as usize;
        if index >= self.sight.len() {
            self.sight.resize(index + 32, Sight::Nothing);
        }
        self.sight[index] = sight;
    }

    #[inline]
    fn sight(&self, region: Region) -> Sight {
        self.sight.get(region.into_raw().into_u32() as usize).copied().unwrap_or(Sight::Nothing)
    }

    /// Whether the cursor may use `value`.
    #[inline]
    pub fn sees(&self, value: Value) -> bool {
        !value.is_inst()
            || self.parent(value).is_some_and(|region| match self.sight(region) {
                Sight::Nothing => false,
                Sight::Params => self.op(value) == Op::Param,
                Sight::All => true,
            })
    }

    fn next_index(&self) -> u32 {
        self.code.insts.len() as u32
    }

    /// Forgets what all writable memory holds.
    pub fn clobber_memory(&mut self) {
        self.current_from = [self.next_index(); MEMORY_KINDS];
        self.last_store = [None; MEMORY_KINDS];
    }

    /// Adds exactly this instruction.
    #[inline]
    pub fn push(&mut self, op: impl Into<Op>, ty: Type, operands: &[Value]) -> Value {
        debug_assert!(!operands.iter().any(|operand| operand.is_shadow()));
        let inst = self.module.create(op, ty, operands);
        let data = &mut self.module.code[inst];
        (data.location, data.flags) = (self.location, self.flags);
        match self.before {
            None => self.module.append(self.region, inst),
            Some(anchor) => self.module.insert_before(anchor, inst),
        }
        inst
    }

    /// A value equal to what this instruction would give, with its effects.
    #[inline]
    pub fn emit(&mut self, op: impl Into<Op>, ty: Type, operands: &[Value]) -> Value {
        self.emit_op(op.into(), ty, operands)
    }

    fn emit_op(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match op.effect() {
            Effect::Pure if op == Op::Spv(S::SampledImage) => self.number(op, ty, operands, self.block_start),
            Effect::Fetch | Effect::Derivative if reads_texels(op) => self.read_texels(op, ty, operands),
            Effect::Pure | Effect::Fetch | Effect::Derivative => self.emit_pure(op, ty, operands),
            Effect::Convergent => {
                let from = self.current_from.into_iter().fold(self.block_start, u32::max);
                self.number(op, ty, operands, from)
            }
            Effect::Write if op == Op::Spv(S::ImageWrite) => {
                let mut operands = Values::from(operands);
                operands[1] = self.without_sign_cast(operands[1]);
                self.clobber_memory();
                self.push(op, ty, &operands)
            }
            Effect::Write => {
                self.clobber_memory();
                self.push(op, ty, operands)
            }
            Effect::Read | Effect::Construct | Effect::Terminator => self.push(op, ty, operands),
        }
    }

    fn emit_pure(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        // Constants go last, and otherwise the older operand goes first.
        let swapped;
        let operands = match *operands {
            [a, b] if a > b && op.is_commutative() && self.optimizing() => {
                swapped = [b, a];
                &swapped
            }
            _ => operands,
        };
        if self.rewrite_depth < MAX_REWRITE_DEPTH {
            self.rewrite_depth += 1;
            let simpler = self.simplify(op, ty, operands);
            self.rewrite_depth -= 1;
            if let Some(value) = simpler {
                debug_assert_eq!(self.ty(value), ty, "rewriting {op:?}");
                return value;
            }
        }
        self.number(op, ty, operands, 0)
    }

    fn read_texels(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let mut operands = Values::from(operands);
        operands[1] = self.without_sign_cast(operands[1]);
        if let Some((position, offset)) = image_offset(op, &operands) {
            let kind = if offset.is_inst() { ImageOperands::OFFSET } else { ImageOperands::CONST_OFFSET };
            operands[position] = Value::literal(operands[position].payload() & !ANY_OFFSET.bits() | kind.bits());
        }
        // The image may also be bound as a storage image.
        self.number(op, ty, &operands, self.current_from[Memory::Image as usize])
    }

    fn simplify(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        if let Some(value) = self.simplify_composite(op, ty, operands) {
            return Some(value);
        }
        if operands.iter().all(|&operand| self.is_constant(operand))
            && let Some(constant) = fold(self.module, op, ty, operands)
        {
            return Some(constant);
        }
        if self.optimizing() { self.simplify_algebra(op, ty, operands) } else { None }
    }

    /// Reuses an equal instruction whose index is at least `from`, or else adds this one.
    fn number(&mut self, op: Op, ty: Type, operands: &[Value], from: u32) -> Value {
        if self.before.is_some() || !self.optimizing() {
            return self.push(op, ty, operands);
        }
        let mut hasher = FxHasher::default();
        (op, ty).hash(&mut hasher);
        operands.iter().for_each(|operand| operand.hash(&mut hasher));
        let hash = hasher.finish() as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let (code, flags) = (&self.module.code, self.flags);
        let equal = |&(other, inst): &(u32, Value)| {
            other == hash
                && (code[inst].op, code[inst].ty, code[inst].flags) == (op, ty, flags)
                && code.operands(inst) == operands
        };
        let Some(&(_, old)) = self.numbered.find(spread(hash), equal) else {
            let inst = self.push(op, ty, operands);
            self.numbered.insert_unique(spread(hash), (hash, inst), |&(hash, _)| spread(hash));
            return inst;
        };
        if old.payload() >= from && (self.sees(old) || self.hoist(old)) {
            return old;
        }
        let inst = self.push(op, ty, operands);
        *self.numbered.find_mut(spread(hash), |entry| entry.1 == old).expect("just found") = (hash, inst);
        inst
    }

    /// Moves `inst`, whose operands the cursor sees, out of the finished constructs around it.
    fn hoist(&mut self, inst: Value) -> bool {
        if !self.is_speculable(inst) {
            return false;
        }
        let mut anchor = inst;
        while let Some(region) = self.parent(anchor) {
            match (self.sight(region), self.owner(region)) {
                (Sight::All, _) => {
                    self.detach(inst);
                    self.insert_before(anchor, inst);
                    return true;
                }
                (Sight::Nothing, Some(owner)) => anchor = owner,
                _ => break,
            }
        }
        false
    }

    /// A load; `operands` are the pointer and any memory operands.
    pub fn load(&mut self, operands: &[Value]) -> Value {
        let pointer = operands[0];
        let (class, ty) = self.as_pointer(self.ty(pointer)).expect("a pointer");
        if self.is_read_only(pointer) {
            return self.number(S::Load.into(), ty, operands, 0);
        }
        let volatile_access =
            operands.get(1).is_some_and(|mask| mask.payload() & spirv::MemoryAccess::VOLATILE.bits() != 0);
        if volatile_access || (self.flags | self.flags(self.root(pointer))).contains(Flags::VOLATILE) {
            return self.push(S::Load, ty, operands);
        }
        match self.last_store[Memory::of(class) as usize] {
            Some((stored_to, value)) if stored_to == pointer && self.before.is_none() && self.optimizing() => value,
            _ => self.number(S::Load.into(), ty, operands, self.current_from[Memory::of(class) as usize]),
        }
    }

    /// A store; `operands` are the pointer, the value and any memory operands.
    pub fn store(&mut self, operands: &[Value]) {
        let (class, _) = self.as_pointer(self.ty(operands[0])).expect("a pointer");
        // A store to a buffer stays, because the host expects the buffer among the shader's descriptors.
        if self.is_undef(operands[1]) && self.optimizing() && Memory::of(class) != Memory::Buffer {
            return;
        }
        self.push(S::Store, Type::VOID, operands);
        self.current_from[Memory::of(class) as usize] = self.next_index();
        self.last_store[Memory::of(class) as usize] = Some((operands[0], operands[1]));
    }
}

/// Whether `op` samples, fetches or gathers.
fn reads_texels(op: Op) -> bool {
    let Op::Spv(op) = op else { return false };
    (S::ImageSampleImplicitLod..=S::ImageDrefGather).contains(&op)
        || (S::ImageSparseSampleImplicitLod..=S::ImageSparseDrefGather).contains(&op)
}

/// Either may be given; the one that fits the operand is kept.
const ANY_OFFSET: ImageOperands = ImageOperands::OFFSET.union(ImageOperands::CONST_OFFSET);

/// For an image access with an offset: the position of the mask, and the offset.
pub(super) fn image_offset(op: Op, operands: &[Value]) -> Option<(usize, Value)> {
    if !reads_texels(op) {
        return None;
    }
    let position = operands.iter().position(|operand| operand.small_literal().is_some())?;
    let mask = ImageOperands::from_bits_retain(operands[position].payload());
    let before = (mask & (ImageOperands::BIAS | ImageOperands::LOD | ImageOperands::GRAD)).bits().count_ones()
        + u32::from(mask.contains(ImageOperands::GRAD));
    mask.intersects(ANY_OFFSET).then(|| (position, operands[position + 1 + before as usize]))
}
