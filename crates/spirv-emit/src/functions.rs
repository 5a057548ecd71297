//! Functions and their straight-line instructions.

use hlslc_ir::{Func, Op, Type, Value};
use spirv::{Capability, Decoration, FunctionControl, LinkageType, Op as S, StorageClass, Word};

use crate::emitter::{Emitter, NO_ID};
use crate::limits;
use crate::section::{Words, pack_string};

/// How many members and elements, at all depths, one `OpCopyLogical` may be taken apart into.
const MAX_COPIED_PARTS: u32 = 1 << 18;

/// What one function refers to.
#[derive(Default)]
pub(crate) struct Uses {
    pub globals: Vec<Value>,
    pub callees: Vec<Func>,
}

impl Emitter<'_> {
    pub fn function(&mut self, handle: Func) {
        let (module, function, id) = (self.module, self.module.function(handle), Self::function_id(handle));
        self.location = function.location;
        self.uses.push(Uses::default());
        self.name(&[id], &function.name);
        function.decorations.iter().for_each(|decoration| self.decorate(&[id], decoration));
        if function.exported {
            self.export(id, &function.name);
        }

        let control = if function.no_inline { FunctionControl::DONT_INLINE } else { FunctionControl::NONE };
        let operands = [self.type_id(function.return_type), id, control.bits(), self.signature_id(function)];
        self.functions.push(S::Function, &operands);
        for param in module.params(function.body) {
            let operands = self.define(param);
            self.functions.push(S::FunctionParameter, &operands);
            self.annotate_named(param, operands[1]);
        }
        let entry = self.fresh_id();
        self.functions.push(S::Label, &[entry]);
        self.flow.block = Some(entry);
        self.describe_function(handle);
        self.region(function.body);
        self.code.push(S::FunctionEnd, &[]);
        self.functions.append(&mut self.locals);
        self.functions.append(&mut self.code);
    }

    fn export(&mut self, id: Word, name: &str) {
        let mut operands = Words::new();
        pack_string(name, &mut operands);
        operands.push(LinkageType::Export as Word);
        self.annotations.push_parts(S::Decorate as Word, &[id, Decoration::LinkageAttributes as Word], &operands);
        self.require(Capability::Linkage);
    }

    /// Notes that the current function, if there is one, uses a global variable.
    #[inline]
    pub fn note_use(&mut self, global: Value) {
        let function = self.uses.len() as u32;
        if let Some(uses) = self.uses.last_mut().filter(|_| self.flow.block.is_some())
            && std::mem::replace(&mut self.last_user[global], function) != function
        {
            uses.globals.push(global);
        }
    }

    /// Gives `inst` an id, and returns its type's id and its own.
    #[inline]
    pub fn define(&mut self, inst: Value) -> [Word; 2] {
        let head = [self.type_id(self.module.ty(inst)), self.fresh_id()];
        self.ids[inst] = head[1];
        head
    }

    /// Writes anything but a construct or a jump.
    pub fn instruction(&mut self, inst: Value) {
        let (module, operands) = (self.module, self.module.operands(inst));
        let (opcode, words) = match module.op(inst) {
            Op::Spv(S::Variable) => return self.local_variable(inst),
            Op::Describe => return self.describe_local(operands),
            // Written by its users, in their blocks.
            Op::Spv(S::SampledImage) => return,
            Op::Spv(op @ (S::AccessChain | S::ImageTexelPointer)) if self.starts_in_heap(inst) => {
                return self.access_heap(inst, op);
            }
            Op::Spv(S::CopyLogical) if self.options.target.spirv < (1, 4) => {
                (S::CompositeConstruct as Word, self.parts_for_copy(operands[0], module.ty(inst)))
            }
            Op::Spv(op) => {
                let mut words = self.encode(operands);
                self.require_for_operation(inst, op, operands);
                if self.vulkan_model {
                    self.make_coherence_explicit(op, operands, &mut words);
                }
                (op as Word, words)
            }
            Op::Glsl(op) => {
                self.require_for_glsl_operation(op);
                let mut words = self.encode(operands);
                words.insert_from_slice_copy(0, &[self.import("GLSL.std.450"), op as Word]);
                (S::ExtInst as Word, words)
            }
            Op::Call => {
                let mut words = self.encode(operands);
                words[0] = Self::function_id(module.callee(inst));
                self.uses.last_mut().expect("a function is being written").callees.push(module.callee(inst));
                (S::FunctionCall as Word, words)
            }
            Op::Inline => {
                let opcode = module.as_literal(operands[0]).expect("inline SPIR-V starts with its opcode");
                S::from_u32(opcode).into_iter().for_each(|op| self.require_for_operation(inst, op, &operands[1..]));
                (opcode, self.encode(&operands[1..]))
            }
            Op::Return => ([S::Return, S::ReturnValue][operands.len()] as Word, self.encode(operands)),
            op => unreachable!("{op:?} is not a straight-line instruction"),
        };
        self.write(inst, opcode, &words);
    }

    #[inline]
    fn write(&mut self, inst: Value, opcode: Word, operands: &[Word]) {
        let has_void_result = [S::FunctionCall as Word, S::ExtInst as Word].contains(&opcode);
        if self.module.ty(inst) == Type::VOID && !has_void_result {
            return self.code.push_parts(opcode, &[], operands);
        }
        self.is_within(limits::ELEMENTS, operands.len());
        let head = self.define(inst);
        self.code.push_parts(opcode, &head, operands);
        self.annotate(inst, head[1]);
    }

    /// What to construct a `to` from, where there is no `OpCopyLogical` to make it of `source`.
    fn parts_for_copy(&mut self, source: Value, to: Type) -> Words {
        let (id, mut budget) = (self.id(source), MAX_COPIED_PARTS);
        let parts = self.copy_parts(id, self.module.ty(source), to, &mut budget);
        if budget == 0 {
            self.error(format!("below SPIR-V 1.4, at most {MAX_COPIED_PARTS} elements can change layout at once"));
        }
        parts
    }

    /// The parts of the composite `source`, each with the type that it has in `to`.
    fn copy_parts(&mut self, source: Word, from: Type, to: Type, budget: &mut u32) -> Words {
        let count = self.module.part_count(to).unwrap_or(0).min(*budget);
        *budget -= count;
        let copy = |index| {
            let (from, to) = (self.module.part_type(from, index), self.module.part_type(to, index));
            let part = self.temporary(S::CompositeExtract, from, &[source, index]);
            if from == to {
                return part;
            }
            let parts = self.copy_parts(part, from, to, budget);
            self.temporary(S::CompositeConstruct, to, &parts)
        };
        (0..count).map(copy).collect()
    }

    /// Writes an instruction that the IR does not have.
    pub fn temporary(&mut self, op: S, ty: Type, operands: &[Word]) -> Word {
        let head = [self.type_id(ty), self.fresh_id()];
        self.code.push_parts(op as Word, &head, operands);
        head[1]
    }

    /// Combines an image and a sampler just before a use, because the result cannot leave its block.
    pub fn sampled_image(&mut self, inst: Value) -> Word {
        assert_eq!(self.module.op(inst), Op::Spv(S::SampledImage), "{inst:?} is used before it is defined");
        if let Some(&(_, id)) = self.flow.sampled_images.iter().find(|(known, _)| *known == inst) {
            return id;
        }
        let operands = self.encode(self.module.operands(inst));
        self.write(inst, S::SampledImage as Word, &operands);
        let id = std::mem::replace(&mut self.ids[inst], NO_ID);
        self.flow.remember_sampled_image(inst, id);
        id
    }

    fn local_variable(&mut self, variable: Value) {
        let head = self.define(variable);
        let initializer = self.encode(self.module.operands(variable));
        // The declaration moves to the top of the function, where it runs only once.
        let runs_again = self.flow.is_in_loop() && !initializer.is_empty();
        let kept = if runs_again { &[] } else { &initializer[..] };
        self.locals.push_parts(S::Variable as Word, &[head[0], head[1], StorageClass::Function as Word], kept);
        if runs_again {
            self.code.push(S::Store, &[head[1], initializer[0]]);
        }
        self.annotate_named(variable, head[1]);
    }
}
