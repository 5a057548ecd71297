//! The head of a module: capabilities, extensions, imports, the memory model and the entry points.
//!
//! It is written last, when the rest has shown what it must say.

use hlslc_ir::{EntryPoint, Value};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rustc_hash::FxHashSet;
use spirv::{AddressingModel, BuiltIn, Capability, Decoration, MemoryModel, Op as S, StorageClass, Word};

use crate::emitter::Emitter;
use crate::requirements::is_volatile;
use crate::section::{MAX_INSTRUCTION_WORDS, Section};

/// Khronos's registry keeps tool number 0 for generators that are not in it.
const GENERATOR: Word = 0;

impl Emitter<'_> {
    pub fn preamble(&mut self) -> Section {
        let mut head = dr::Module::new();
        let mut volatile = Vec::new();
        for entry in &self.module.entry_points {
            self.entry_point(entry, &mut head, &mut volatile);
        }
        if self.vulkan_model {
            self.require(Capability::VulkanMemoryModel);
        }
        let (capabilities, extensions) = self.settle_requirements();
        let has_addresses = capabilities.contains(&(Capability::PhysicalStorageBufferAddresses as Word));
        let addressing =
            if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        let memory = if self.vulkan_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        head.capabilities.extend(capabilities.into_iter().map(|word| instruction(S::Capability, vec![word.into()])));
        head.extensions.extend(extensions.into_iter().map(|name| instruction(S::Extension, vec![name.into()])));
        let import =
            |&(name, id): &(&str, Word)| dr::Instruction::new(S::ExtInstImport, None, Some(id), vec![name.into()]);
        head.ext_inst_imports.extend(self.imports.iter().map(import));
        head.memory_model = Some(instruction(S::MemoryModel, vec![addressing.into(), memory.into()]));

        let mut header = dr::ModuleHeader { generator: GENERATOR, ..dr::ModuleHeader::new(self.bound) };
        header.set_version(self.options.target.spirv.0, self.options.target.spirv.1);
        head.header = Some(header);
        let overflowed = head.entry_points.iter().any(|entry| entry.assemble().len() > MAX_INSTRUCTION_WORDS);
        Section { words: head.assemble(), overflowed }
    }

    /// `volatile` lists the built-ins that earlier entry points have had decorated so.
    fn entry_point(&mut self, entry: &EntryPoint, head: &mut dr::Module, volatile: &mut Vec<Value>) {
        let function = Operand::IdRef(Self::function_id(entry.function));
        let mut operands = vec![entry.model.into(), function.clone(), entry.name.as_str().into()];
        self.location = self.module.function(entry.function).location;
        self.require_for_model(entry.model);
        for mode in &entry.modes {
            self.require_for_mode(mode);
            let op = if self.has_ids(&mode.operands) { S::ExecutionModeId } else { S::ExecutionMode };
            let words = self.encode(&mode.operands).into_iter().map(Operand::from);
            head.execution_modes
                .push(instruction(op, [function.clone(), mode.mode.into()].into_iter().chain(words).collect()));
        }
        for variable in self.interface(entry) {
            let id = self.id(variable);
            operands.push(Operand::IdRef(id));
            let Some(built_in) = self.built_in(variable) else { continue };
            self.location = self.module.location(variable);
            self.require_for_built_in(built_in, entry.model);
            let is_marked = volatile.contains(&variable) || self.has_decoration(variable, Decoration::Volatile);
            if is_volatile(built_in, entry.model, self.options.target.spirv) && !is_marked {
                self.mark(id, Decoration::Volatile);
                volatile.push(variable);
            }
        }
        head.entry_points.push(instruction(S::EntryPoint, operands));
    }

    /// The variables that an entry point lists: its inputs and outputs, and since SPIR-V 1.4 all that it uses.
    fn interface(&self, entry: &EntryPoint) -> Vec<Value> {
        let mut variables = entry.interface.clone();
        let mut visited = vec![false; self.uses.len()];
        let mut pending = vec![entry.function];
        while let Some(function) = pending.pop() {
            let index = function.into_raw().into_u32() as usize;
            if !std::mem::replace(&mut visited[index], true) {
                variables.extend(&self.uses[index].globals);
                pending.extend(&self.uses[index].callees);
            }
        }
        let lists_all = self.options.target.spirv >= (1, 4);
        let mut listed = FxHashSet::with_capacity_and_hasher(variables.len(), Default::default());
        variables.retain(|&variable| {
            let class = self.module.as_pointer(self.module.ty(variable)).map(|(class, _)| class);
            (lists_all || matches!(class, Some(StorageClass::Input | StorageClass::Output)))
                && listed.insert(self.ids[variable])
        });
        variables
    }

    pub fn has_decoration(&self, value: Value, kind: Decoration) -> bool {
        self.module.decorations(value).iter().any(|decoration| decoration.kind == kind)
    }

    pub fn built_in(&self, variable: Value) -> Option<BuiltIn> {
        let decoration = self.module.decorations(variable).iter().find(|found| found.kind == Decoration::BuiltIn)?;
        BuiltIn::from_u32(self.module.as_literal(*decoration.operands.first()?)?)
    }
}

fn instruction(op: S, operands: Vec<Operand>) -> dr::Instruction {
    dr::Instruction::new(op, None, None, operands)
}
