//! What several passes ask about instructions: whether they may move, and how memory is used.

use spirv::{Op as S, StorageClass};

use crate::code::Code;
use crate::{Effect, Flags, Module, Op, Type, TypeKind, Value};

/// The most instructions that run needlessly when an `If` becomes selects; about the cost of a divergent branch.
const MAX_SPECULATED: usize = 12;
/// The same, for an `If` that asks to be flattened.
const MAX_SPECULATED_FLATTEN: usize = 64;

impl Module {
    /// Whether both arms of an `If` might as well always run, apart from the exits that end them.
    pub(super) fn has_trivial_arms(&self, branch: Value) -> bool {
        let budget = match self.flags(branch) {
            flags if flags.contains(Flags::DONT_FLATTEN) => return false,
            flags if flags.contains(Flags::FLATTEN) => MAX_SPECULATED_FLATTEN,
            _ => MAX_SPECULATED,
        };
        let is_code = |&inst: &Value| !matches!(self.op(inst), Op::Exit | Op::Describe);
        let insts = self.regions(branch).flat_map(|arm| self.insts(arm)).filter(is_code);
        insts.enumerate().all(|(count, inst)| count < budget && self.is_speculable(inst))
    }

    /// Whether SPIR-V lets a variable hold a `ty`. Void is the type of strings.
    pub(super) fn is_storable(&self, ty: Type) -> bool {
        ty != Type::VOID && !self.holds_resource(ty)
    }

    /// Whether a pointer in `code` is only loaded and stored, whole or at constant indices.
    pub(super) fn has_constant_indices(&self, code: &Code, pointer: Value) -> bool {
        code.users(pointer).all(|user| match code[user].op {
            Op::Spv(S::Load | S::Store) | Op::Describe => true,
            op if op.is_access_chain() => {
                code.operands(user)[1..].iter().all(|&index| self.is_constant(index))
                    && self.has_constant_indices(code, user)
            }
            _ => false,
        })
    }

    /// Whether `inst` is cheap and harmless to run where the program would not have.
    pub(super) fn is_speculable(&self, inst: Value) -> bool {
        match self.op(inst) {
            Op::Spv(S::Load) => self.is_read_only(self.operands(inst)[0]) && self.is_in_bounds(self.operands(inst)[0]),
            Op::Spv(S::UDiv | S::UMod) => self.splat_bits(self.operands(inst)[1]).is_some_and(|divisor| divisor != 0),
            Op::Spv(S::SampledImage) => false,
            op => op.effect() == Effect::Pure,
        }
    }

    fn is_in_bounds(&self, pointer: Value) -> bool {
        let Some(&[base, ref indices @ ..]) = self.defined_by(pointer, S::AccessChain) else {
            return pointer.is_item();
        };
        let part = |ty: Type, &index: &Value| {
            let index = self.as_constant(index).filter(|&index| index < self.part_count(ty).unwrap_or(0).into())?;
            Some(self.part_type(ty, index as u32))
        };
        let is_descriptor_array = matches!(self.kind(self.pointee(base)), TypeKind::Array { .. });
        base.is_item() && !is_descriptor_array && indices.iter().try_fold(self.pointee(base), part).is_some()
    }

    /// Whether what `pointer` points to never changes.
    pub(super) fn is_read_only(&self, pointer: Value) -> bool {
        use StorageClass::{Input, PushConstant, ShaderRecordBufferKHR, UniformConstant};
        let root = self.root(pointer);
        let class = self.as_pointer(self.ty(root)).map(|(class, _)| class);
        match self.flags(root) {
            _ if class == Some(UniformConstant) => true,
            flags if flags.contains(Flags::VOLATILE) => false,
            flags => {
                flags.contains(Flags::READ_ONLY) || matches!(class, Some(Input | PushConstant | ShaderRecordBufferKHR))
            }
        }
    }
}
