//! The descriptor heaps of `SPV_EXT_descriptor_heap`.
//!
//! In the IR a heap is any number of unbounded arrays of descriptors, each decorated with the heap's built-in, so that
//! the optimiser sees ordinary resources. Here they become one untyped variable, and their accesses untyped ones.

use hlslc_ir::{Flags, ImageType, Type, TypeKind, Value};
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Capability, Decoration, Dim, ImageFormat, Op as S, StorageClass, Word};

use crate::emitter::Emitter;
use crate::section::Words;

/// Stands for all images, whose descriptors have one size.
const ANY_IMAGE: ImageType = ImageType {
    sampled_type: Type::F32,
    dim: Dim::Dim2D,
    depth: 2,
    arrayed: false,
    multisampled: false,
    sampled: 1,
    format: ImageFormat::Unknown,
};

/// What has been declared for the heaps.
#[derive(Default)]
pub(crate) struct Heaps(FxHashMap<Part, Word>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Variable(BuiltIn),
    /// The decoration that makes the images of the resource heap coherent.
    Coherence,
    Stride(BuiltIn),
    /// A heap as an array of the type with this id.
    Array(Word),
    /// A pointer to the block with this id.
    Pointer(Word),
    UntypedPointer(StorageClass),
    BufferDescriptor(StorageClass),
}

impl Emitter<'_> {
    /// The heap that a global variable is a view of.
    pub fn heap_of(&self, variable: Value) -> Option<BuiltIn> {
        self.built_in(variable).filter(|heap| matches!(heap, BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT))
    }

    /// The id that all the views of one heap share.
    pub fn heap_variable(&mut self, view: Value, heap: BuiltIn) -> Word {
        let id = self.once(Part::Variable(heap), |this| {
            this.require(Capability::DescriptorHeapEXT);
            this.require(Capability::UntypedPointersKHR);
            let (ty, id) = (this.untyped_pointer(StorageClass::UniformConstant), this.fresh_id());
            this.declarations.push(S::UntypedVariableKHR, &[ty, id, StorageClass::UniformConstant as Word]);
            this.annotations.push(S::Decorate, &[id, Decoration::BuiltIn as Word, heap as Word]);
            this.name(&[id], this.module.name(view).unwrap_or_default());
            id
        });
        // An image has no other place for the decoration; a buffer has its pointer.
        if self.class_of(view) == StorageClass::UniformConstant && self.has_decoration(view, Decoration::Coherent) {
            self.once(Part::Coherence, |this| {
                this.mark(id, Decoration::Coherent);
                id
            });
        }
        id
    }

    /// Whether `inst`, an access chain or a texel pointer, starts from an untyped pointer into a heap.
    #[inline]
    pub fn starts_in_heap(&self, inst: Value) -> bool {
        !self.heaps.0.is_empty() && {
            let base = self.module.operands(inst)[0];
            let root = self.module.root(base);
            self.heap_of(root).is_some() && (base == root || self.class_of(base) == StorageClass::UniformConstant)
        }
    }

    /// Writes an instruction that [`Emitter::starts_in_heap`].
    pub fn access_heap(&mut self, inst: Value, op: S) {
        let (module, operands) = (self.module, self.module.operands(inst));
        let id = match (op, operands) {
            (S::AccessChain, &[view, index, ref within @ ..]) => {
                let entry = self.heap_entry(view, index);
                match self.class_of(view) {
                    StorageClass::UniformConstant => entry,
                    _ => self.buffer_part(inst, view, entry, within),
                }
            }
            _ => {
                self.check_atomic_format(operands[0]);
                let mut words = self.encode(operands);
                words.insert(0, self.type_id(module.pointee(operands[0])));
                let ty = self.untyped_pointer(StorageClass::Image);
                self.write_raw(S::UntypedImageTexelPointerEXT, ty, &words)
            }
        };
        self.ids[inst] = id;
        if module.flags(inst).contains(Flags::NON_UNIFORM) {
            self.mark(id, Decoration::NonUniform);
        }
    }

    /// An untyped pointer to one descriptor.
    fn heap_entry(&mut self, view: Value, index: Value) -> Word {
        let heap = self.heap_of(view).expect("the view is of a heap");
        let descriptor = match self.class_of(view) {
            StorageClass::UniformConstant => self.type_id(self.innermost_element(self.module.pointee(view))),
            class => self.buffer_descriptor(class),
        };
        let array = self.once(Part::Array(descriptor), |this| {
            let stride = this.once(Part::Stride(heap), |this| this.heap_stride(heap, descriptor));
            let array = this.declare_raw_type(S::TypeRuntimeArray, &[descriptor]);
            this.annotations.push(S::DecorateId, &[array, Decoration::ArrayStrideIdEXT as Word, stride]);
            array
        });
        let operands = [array, self.id(view), self.id(index)];
        let ty = self.untyped_pointer(StorageClass::UniformConstant);
        self.write_raw(S::UntypedAccessChainKHR, ty, &operands)
    }

    /// The typed pointer that `chain` stands for, which goes by the indices `within` into the buffer at `entry`.
    fn buffer_part(&mut self, chain: Value, view: Value, entry: Word, within: &[Value]) -> Word {
        let module = self.module;
        let (class, block) = (self.class_of(view), self.innermost_element(module.pointee(view)));
        let block = self.type_id(block);
        let ty = match within {
            [] => self.type_id(module.ty(chain)),
            _ => self.once(Part::Pointer(block), |this| this.declare_raw_type(S::TypePointer, &[class as Word, block])),
        };
        let buffer = self.write_raw(S::BufferPointerEXT, ty, &[entry]);
        for kind in [Decoration::Coherent, Decoration::Aliased] {
            if self.has_decoration(view, kind) {
                self.mark(buffer, kind);
            }
        }
        self.require_for_contents(class, module.pointee(view));

        if within.is_empty() {
            return buffer;
        }
        let operands: Words = [buffer].into_iter().chain(self.encode(within)).collect();
        self.temporary(S::AccessChain, module.ty(chain), &operands)
    }

    /// As in Direct3D, all entries of the resource heap have one size: that of the largest kind.
    fn heap_stride(&mut self, heap: BuiltIn, descriptor: Word) -> Word {
        if heap == BuiltIn::SamplerHeapEXT {
            return self.declare(S::ConstantSizeOfEXT, Type::U32, &[descriptor]);
        }
        let descriptors = [self.any_image(), self.buffer_descriptor(StorageClass::Uniform)];
        let [image, buffer] = descriptors.map(|ty| self.declare(S::ConstantSizeOfEXT, Type::U32, &[ty]));
        let is_larger = self.declare(S::SpecConstantOp, Type::BOOL, &[S::UGreaterThan as Word, image, buffer]);
        self.declare(S::SpecConstantOp, Type::U32, &[S::Select as Word, is_larger, image, buffer])
    }

    /// SPIR-V forbids declaring an image type twice, so the IR's is taken if it has this one.
    fn any_image(&mut self) -> Word {
        let module = self.module;
        match module.all_types().find(|&ty| *module.kind(ty) == TypeKind::Image(ANY_IMAGE)) {
            Some(ty) => self.type_id(ty),
            None => {
                let operands = self.image_operands(ANY_IMAGE);
                self.declare_raw_type(S::TypeImage, &operands)
            }
        }
    }

    fn buffer_descriptor(&mut self, class: StorageClass) -> Word {
        self.once(Part::BufferDescriptor(class), |this| this.declare_raw_type(S::TypeBufferEXT, &[class as Word]))
    }

    fn untyped_pointer(&mut self, class: StorageClass) -> Word {
        self.once(Part::UntypedPointer(class), |this| this.declare_raw_type(S::TypeUntypedPointerKHR, &[class as Word]))
    }

    fn class_of(&self, pointer: Value) -> StorageClass {
        self.module.as_pointer(self.module.ty(pointer)).expect("a pointer").0
    }

    fn once(&mut self, part: Part, declare: impl FnOnce(&mut Self) -> Word) -> Word {
        self.heaps.0.get(&part).copied().unwrap_or_else(|| {
            let id = declare(self);
            self.heaps.0.insert(part, id);
            id
        })
    }

    /// Declares a type that the IR does not have.
    fn declare_raw_type(&mut self, op: S, operands: &[Word]) -> Word {
        let id = self.fresh_id();
        self.declarations.push_parts(op as Word, &[id], operands);
        id
    }

    /// Writes an instruction whose type the IR does not have.
    fn write_raw(&mut self, op: S, ty: Word, operands: &[Word]) -> Word {
        let id = self.fresh_id();
        self.code.push_parts(op as Word, &[ty, id], operands);
        id
    }
}
