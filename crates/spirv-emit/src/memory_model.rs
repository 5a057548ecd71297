//! The Vulkan memory model says on each access what GLSL450's says with decorations on variables.

use hlslc_ir::{Module, Op, TypeKind, Value};
use spirv::{
    Capability, Decoration, Dim, ImageOperands, MemoryAccess, MemorySemantics, Op as S, Scope, StorageClass, Word,
};

use crate::Options;
use crate::emitter::Emitter;
use crate::requirements::is_volatile;
use crate::section::Words;

/// Whether the options or the module's own capabilities ask for the Vulkan memory model.
pub(crate) fn is_vulkan(module: &Module, options: &Options) -> bool {
    options.vulkan_memory_model || module.capabilities.contains(&(Capability::VulkanMemoryModel as Word))
}

/// How the memory behind a pointer or an image is shared.
#[derive(Default)]
struct Sharing {
    /// The invocations that see each other's writes.
    coherent: Option<Scope>,
    /// Whether another invocation may write it, so that barriers must order the access.
    non_private: bool,
    volatile: bool,
}

/// How one kind of access spells coherence: the position of its mask, and the bits for it.
struct Access {
    mask_at: usize,
    coherent: Word,
    non_private: Word,
    volatile: Word,
}

impl Access {
    fn of(op: S) -> Option<Access> {
        let pointer = |mask_at, make: MemoryAccess| Access {
            mask_at,
            coherent: make.bits(),
            non_private: MemoryAccess::NON_PRIVATE_POINTER.bits(),
            volatile: MemoryAccess::VOLATILE.bits(),
        };
        let texel = |mask_at, make: ImageOperands| Access {
            mask_at,
            coherent: make.bits(),
            non_private: ImageOperands::NON_PRIVATE_TEXEL.bits(),
            volatile: ImageOperands::VOLATILE_TEXEL.bits(),
        };
        Some(match op {
            S::Load => pointer(1, MemoryAccess::MAKE_POINTER_VISIBLE),
            S::Store => pointer(2, MemoryAccess::MAKE_POINTER_AVAILABLE),
            S::ImageRead | S::ImageSparseRead => texel(2, ImageOperands::MAKE_TEXEL_VISIBLE),
            S::ImageWrite => texel(3, ImageOperands::MAKE_TEXEL_AVAILABLE),
            _ => return None,
        })
    }
}

impl Emitter<'_> {
    /// Amends the encoded `words` of an instruction for the Vulkan memory model.
    pub fn make_coherence_explicit(&mut self, op: S, operands: &[Value], words: &mut Words) {
        if let Some(access) = Access::of(op) {
            return self.amend_access(&access, operands[0], words);
        }
        // What GLSL450 calls the device is the queue family here.
        let scope_at = match op {
            S::MemoryBarrier => 0,
            _ if op == S::ControlBarrier || (S::AtomicLoad..=S::AtomicXor).contains(&op) => 1,
            _ => return,
        };
        if self.module.as_constant(operands[scope_at]) == Some(Scope::Device as u64) {
            words[scope_at] = self.uint(Scope::QueueFamily as Word);
        }
        // In Direct3D a barrier shows the group's writes to the group, even in resources that are not coherent.
        let resources = (MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY).bits();
        let semantics = self.module.as_constant(operands[scope_at + 1]).unwrap_or(0) as Word;
        if matches!(op, S::MemoryBarrier | S::ControlBarrier) && semantics & resources != 0 {
            let flush = MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
            words[scope_at + 1] = self.uint(semantics | flush.bits());
        }
    }

    fn amend_access(&mut self, access: &Access, place: Value, words: &mut Words) {
        let loads_handle =
            matches!(self.module.as_pointer(self.module.ty(place)), Some((StorageClass::UniformConstant, _)));
        let sharing = if loads_handle { Sharing::default() } else { self.sharing(place) };
        if !sharing.non_private && !sharing.volatile {
            return;
        }
        if words.len() == access.mask_at {
            words.push(0);
        }
        if sharing.non_private {
            words[access.mask_at] |= access.non_private;
        }
        if sharing.volatile {
            words[access.mask_at] |= access.volatile;
        }
        if let Some(scope) = sharing.coherent.filter(|_| words[access.mask_at] & access.coherent == 0) {
            words[access.mask_at] |= access.coherent;
            words.push(self.uint(scope as Word));
        }
    }

    /// Follows a pointer or an image back to its variable, and gathers the decorations on the way.
    fn sharing(&self, mut place: Value) -> Sharing {
        let module = self.module;
        if matches!(module.as_pointer(module.ty(place)), Some((StorageClass::Workgroup, _))) {
            return Sharing { coherent: Some(Scope::Workgroup), non_private: true, volatile: false };
        }
        let is_resource = match *module.kind(module.ty(place)) {
            TypeKind::Image(image) => image.dim != Dim::DimSubpassData,
            TypeKind::Pointer { class, .. } => {
                matches!(class, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
            }
            _ => false,
        };
        let mut decorations = Vec::new();
        while let Op::Spv(op @ (S::AccessChain | S::InBoundsAccessChain | S::CopyObject | S::Load)) = module.op(place) {
            let (&base, indices) = module.operands(place).split_first().expect("these have an operand");
            if matches!(op, S::AccessChain | S::InBoundsAccessChain) {
                indices.iter().fold(module.pointee(base), |ty, &index| {
                    let index = module.as_constant(index).unwrap_or(0) as u32;
                    if let TypeKind::Struct(data) = module.kind(ty) {
                        decorations.extend(&data.members[index as usize].decorations);
                    }
                    module.part_type(ty, index)
                });
            }
            place = base;
        }
        decorations.extend(module.decorations(place));
        let has = |kind| decorations.iter().any(|decoration| decoration.kind == kind);
        let changes = |built_in| {
            module.entry_points.iter().any(|entry| is_volatile(built_in, entry.model, self.options.target.spirv))
        };
        Sharing {
            coherent: has(Decoration::Coherent).then_some(Scope::QueueFamily),
            non_private: has(Decoration::Coherent) || (is_resource && !has(Decoration::NonWritable)),
            volatile: has(Decoration::Volatile) || self.built_in(place).is_some_and(changes),
        }
    }
}
