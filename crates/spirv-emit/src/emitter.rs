//! The state of one emission, and the order of its steps.

use hlslc_ir::{Func, Location, Module, Op, Type, Value, ValueMap};
use rustc_hash::FxHashMap;
use spirv::{Op as S, Word};

use crate::control_flow::Flow;
use crate::debug::DebugInfo;
use crate::functions::Uses;
use crate::heaps::Heaps;
use crate::requirements::Requirements;
use crate::section::{MAX_INSTRUCTION_WORDS, Section, Words, pack_string};
use crate::{Error, Options, Sources, limits, memory_model};

/// Stands for an id that has not been given out yet.
pub(crate) const NO_ID: Word = 0;

/// Writes one module. Types and constants are declared when they are first used.
pub(crate) struct Emitter<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    pub sources: &'a dyn Sources,
    /// Whether the module is written for the Vulkan memory model.
    pub vulkan_model: bool,
    /// Where the instruction or variable that is being written comes from.
    pub location: Location,

    pub bound: Word,
    pub ids: ValueMap<Word>,
    pub type_ids: Vec<Word>,
    pub scalar_ids: FxHashMap<(Type, u64), Word>,
    pub signature_ids: FxHashMap<Words, Word>,
    pub imports: Vec<(&'a str, Word)>,

    pub strings: Section,
    pub names: Section,
    pub annotations: Section,
    pub declarations: Section,
    pub functions: Section,
    /// The variables of the current function, which must open its first block.
    pub locals: Section,
    /// The rest of the current function.
    pub code: Section,

    pub flow: Flow,
    /// What each function that has been written refers to; the last is the current one.
    pub uses: Vec<Uses>,
    /// For each global variable, one more than the index of the last function that used it.
    pub last_user: ValueMap<u32>,
    pub heaps: Heaps,
    pub requirements: Requirements,
    pub debug: DebugInfo,
    pub errors: Vec<Error>,
}

impl<'a> Emitter<'a> {
    pub fn new(module: &'a Module, options: &'a Options, sources: &'a dyn Sources) -> Self {
        Emitter {
            module,
            options,
            sources,
            vulkan_model: memory_model::is_vulkan(module, options),
            location: 0,
            bound: module.functions().len() as Word + 1,
            ids: ValueMap::new(module, NO_ID),
            type_ids: vec![NO_ID; module.type_count()],
            scalar_ids: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            signature_ids: FxHashMap::default(),
            imports: Vec::new(),
            strings: Section::default(),
            names: Section::with_capacity(256),
            annotations: Section::with_capacity(256),
            declarations: Section::with_capacity(512),
            functions: Section::default(),
            locals: Section::default(),
            code: Section::with_capacity(512),
            flow: Flow::default(),
            uses: Vec::new(),
            last_user: ValueMap::default(),
            heaps: Heaps::default(),
            requirements: Requirements::default(),
            debug: DebugInfo::default(),
            errors: Vec::new(),
        }
    }

    pub fn run(mut self) -> Result<Vec<Word>, Vec<Error>> {
        self.begin_debug_info();
        for &global in &self.module.globals {
            self.location = self.module.location(global);
            self.id(global);
        }
        for function in self.module.functions() {
            self.function(function);
        }
        self.end_debug_info();

        let mut output = self.preamble();
        self.location =
            self.module.entry_points.first().map_or(0, |entry| self.module.function(entry.function).location);
        self.is_within(limits::GLOBALS, self.module.globals.len());
        match self.options.max_id {
            Some(most) if self.bound > most => self.error(format!("the module needs -fspv-max-id {:X}", self.bound)),
            Some(_) => {}
            None => _ = self.is_within(limits::IDS, self.bound as usize),
        }

        let sections =
            [&self.strings, &self.names, &self.debug.processes, &self.annotations, &self.declarations, &self.functions];
        output.words.reserve(sections.iter().map(|section| section.words.len()).sum());
        sections.iter().for_each(|section| output.words.extend_from_slice(&section.words));
        if self.errors.is_empty() && (output.overflowed || sections.iter().any(|section| section.overflowed)) {
            self.error(format!("a string or a list is too long for an instruction of {MAX_INSTRUCTION_WORDS} words"));
        }
        if self.errors.is_empty() { Ok(output.words) } else { Err(self.errors) }
    }

    /// Reports a fault at the current location, unless it has been reported elsewhere.
    pub fn error(&mut self, message: String) {
        if self.errors.iter().all(|error| error.message != message) {
            self.errors.push(Error { loc: self.module.debug.source(self.location), message });
        }
    }

    #[inline]
    pub fn fresh_id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    /// Functions take the first ids, so that a call can precede its callee.
    pub fn function_id(function: Func) -> Word {
        function.into_raw().into_u32() + 1
    }

    /// The id of an instruction that has been written, or of an item.
    #[inline]
    pub fn id(&mut self, value: Value) -> Word {
        if value.is_item() && self.module.op(value) == Op::Spv(S::Variable) {
            self.note_use(value);
        }
        match self.ids[value] {
            NO_ID => self.materialise(value),
            id => id,
        }
    }

    fn materialise(&mut self, value: Value) -> Word {
        if value.is_inst() {
            return self.sampled_image(value);
        }
        let id = self.declare_item(value);
        self.ids[value] = id;
        id
    }

    /// Encodes operands: literals as themselves, everything else by id.
    #[inline]
    pub fn encode(&mut self, operands: &[Value]) -> Words {
        let mut words = Words::new();
        for &operand in operands {
            match self.module.as_literal(operand) {
                Some(word) => words.push(word),
                None if self.is_literal_string(operand) => pack_string(self.module.text(operand), &mut words),
                None => words.push(self.id(operand)),
            }
        }
        words
    }

    #[inline]
    pub fn is_literal_string(&self, operand: Value) -> bool {
        operand.is_item() && self.module.op(operand) == Op::LiteralString
    }

    /// Whether any operand is encoded as an id.
    pub fn has_ids(&self, operands: &[Value]) -> bool {
        operands.iter().any(|&operand| !matches!(self.module.op(operand), Op::Literal | Op::LiteralString))
    }
}
