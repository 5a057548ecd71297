//! Debug information: source files and lines, as core instructions or as `NonSemantic.Shader.DebugInfo.100`.

mod entities;
mod scopes;
mod types;

use hlslc_ir::Location;
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage, Word};

use crate::emitter::{Emitter, NO_ID};
use crate::section::{Section, split_string};
use crate::{DebugOptions, Position};

const MAIN_FILE: u32 = 0;
const INSTRUCTION_SET: &str = "NonSemantic.Shader.DebugInfo.100";
const COMPILER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// The debug information written so far.
#[derive(Default)]
pub(crate) struct DebugInfo {
    /// `OpModuleProcessed`s, which have a section of their own.
    pub processes: Section,
    /// The `OpString` of each file's name or, in the non-semantic form, its `DebugSource`.
    files: FxHashMap<u32, Word>,
    /// The length of each line of the files whose text is in a `DebugSource`.
    line_lengths: FxHashMap<u32, Vec<u32>>,
    strings: FxHashMap<Box<str>, Word>,
    /// The line in force in the open block.
    position: Option<Position>,
    entities: entities::Entities,
    scopes: scopes::Scopes,
}

impl DebugInfo {
    /// Lines and scopes end with their block.
    #[inline]
    pub fn forget_position(&mut self) {
        self.position = None;
        self.scopes.in_force = None;
    }
}

impl Emitter<'_> {
    pub fn begin_debug_info(&mut self) {
        let debug = self.options.debug;
        if debug.non_semantic {
            self.describe_unit();
        } else if debug != DebugOptions::default() {
            self.file(MAIN_FILE);
        } else if !self.options.strip_names {
            self.strings.push(Op::Source, &[SourceLanguage::HLSL as Word, self.options.source_version]);
        }
        // Older versions have no instruction for this.
        if debug.tool && self.options.target.spirv >= (1, 1) {
            for text in [COMPILER, &self.options.command_line].into_iter().filter(|text| !text.is_empty()) {
                split_string(text)
                    .for_each(|piece| self.debug.processes.push_with_string(Op::ModuleProcessed, &[], piece));
            }
        }
    }

    pub fn end_debug_info(&mut self) {
        if self.options.debug.non_semantic {
            self.describe_globals();
        }
    }

    /// Says that the instructions that follow come from `location`.
    #[inline]
    pub fn move_to(&mut self, location: Location) {
        if location != 0 {
            self.location = location;
        }
        if self.options.debug.lines || self.options.debug.non_semantic {
            self.mark_line();
        }
    }

    fn mark_line(&mut self) {
        self.enter_scope();
        let moved = self.position(self.location).filter(|&position| Some(position) != self.debug.position);
        let Some(position) = moved else { return };
        self.debug.position = moved;
        if self.options.debug.non_semantic {
            let [file, line, column] = self.position_operands(position);
            self.debug_statement(DebugOp::DebugLine, &[file, line, line, column, column]);
        } else {
            let file = self.file(position.file);
            self.code.push(Op::Line, &[file, position.line, position.column]);
        }
    }

    fn position(&self, location: Location) -> Option<Position> {
        self.sources.position(self.module.debug.source(location))
    }

    /// A source, a line and a column. These must lie inside the source's text, which after a `#line` they may not.
    fn position_operands(&mut self, Position { file, mut line, mut column }: Position) -> [Word; 3] {
        let source = self.file(file);
        if let Some(lengths) = self.debug.line_lengths.get(&file) {
            line = line.clamp(1, lengths.len() as u32);
            column = column.min(lengths[line as usize - 1]);
        }
        [source, self.uint(line), self.uint(column)]
    }

    fn file(&mut self, file: u32) -> Word {
        if let Some(&id) = self.debug.files.get(&file) {
            return id;
        }
        let sources = self.sources;
        let name = self.debug_string(sources.name(file));
        let text = self.options.debug.source.then(|| sources.text(file)).filter(|text| !text.is_empty());
        if let Some(text) = text.filter(|_| self.options.debug.non_semantic) {
            self.debug.line_lengths.insert(file, text.lines().map(|line| line.len() as u32).collect());
        }
        let text = text.into_iter().flat_map(split_string);
        let id =
            if self.options.debug.non_semantic { self.debug_source(name, text) } else { self.core_source(name, text) };
        self.debug.files.insert(file, id);
        id
    }

    fn core_source<'t>(&mut self, name: Word, mut text: impl Iterator<Item = &'t str>) -> Word {
        let head = [SourceLanguage::HLSL as Word, self.options.source_version, name];
        match text.next() {
            Some(first) => self.strings.push_with_string(Op::Source, &head, first),
            None => self.strings.push(Op::Source, &head),
        }
        text.for_each(|piece| self.strings.push_with_string(Op::SourceContinued, &[], piece));
        name
    }

    fn debug_source<'t>(&mut self, name: Word, text: impl Iterator<Item = &'t str>) -> Word {
        let mut operands = vec![name];
        operands.extend(text.map(|piece| self.string(piece)));
        let (first, rest) = operands.split_at(operands.len().min(2));
        let id = self.debug_declaration(DebugOp::DebugSource, first);
        rest.iter().for_each(|&piece| _ = self.debug_declaration(DebugOp::DebugSourceContinued, &[piece]));
        id
    }

    fn debug_string(&mut self, text: &str) -> Word {
        let mut id = self.debug.strings.get(text).copied().unwrap_or(NO_ID);
        if id == NO_ID {
            id = self.string(split_string(text).next().unwrap_or_default());
            self.debug.strings.insert(text.into(), id);
        }
        id
    }

    fn debug_head(&mut self, op: DebugOp) -> [Word; 4] {
        [self.type_id(hlslc_ir::Type::VOID), self.fresh_id(), self.import(INSTRUCTION_SET), op as Word]
    }

    /// A non-semantic instruction outside functions.
    fn debug_declaration(&mut self, op: DebugOp, operands: &[Word]) -> Word {
        let head = self.debug_head(op);
        self.declarations.push_parts(Op::ExtInst as Word, &head, operands);
        head[1]
    }

    /// A non-semantic instruction in the open block.
    fn debug_statement(&mut self, op: DebugOp, operands: &[Word]) {
        let head = self.debug_head(op);
        self.code.push_parts(Op::ExtInst as Word, &head, operands);
    }
}
