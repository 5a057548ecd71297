//! Non-semantic descriptions of the compilation unit, functions and variables.

use hlslc_ir::{Func, Location, Op, Type, Value};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, SourceLanguage, Word};

use super::{COMPILER, MAIN_FILE};
use crate::Position;
use crate::emitter::Emitter;

const FORMAT_VERSION: u32 = 100;
const DWARF_VERSION: u32 = 5;
pub(super) const FLAG_PUBLIC: u32 = 3;
const FLAG_LOCAL: u32 = 4;
const FLAG_DEFINITION: u32 = 8;

#[derive(Default)]
pub(super) struct Entities {
    pub unit: Word,
    pub types: FxHashMap<Type, Word>,
    /// Whether the open block has said which function it belongs to.
    pub is_in_scope: bool,
    empty_expression: Word,
    function: Word,
    /// The current function's variables, by name and type; the values of an optimised variable share one.
    locals: FxHashMap<(Word, Word), Word>,
}

impl Emitter<'_> {
    pub(super) fn describe_unit(&mut self) {
        let source = self.file(MAIN_FILE);
        let [format, dwarf, language] =
            [FORMAT_VERSION, DWARF_VERSION, SourceLanguage::HLSL as u32].map(|n| self.uint(n));
        self.debug.entities.unit =
            self.debug_declaration(DebugOp::DebugCompilationUnit, &[format, dwarf, source, language]);
        self.debug.entities.empty_expression = self.debug_declaration(DebugOp::DebugExpression, &[]);
    }

    /// The source, line and column operands for a location.
    pub(super) fn place(&mut self, location: Location) -> [Word; 3] {
        let start = Position { file: MAIN_FILE, line: 1, column: 1 };
        self.position_operands(self.sources.position(location).unwrap_or(start))
    }

    /// Describes a function whose first block has just been opened.
    pub fn describe_function(&mut self, handle: Func) {
        self.debug.forget_position();
        if !self.options.debug.non_semantic {
            return;
        }
        let (module, function, unit) = (self.module, self.module.function(handle), self.debug.entities.unit);
        let flags = self.uint(FLAG_PUBLIC);
        let mut signature = vec![flags, self.debug_type(function.return_type)];
        signature.extend(module.params(function.body).map(|param| self.debug_type(self.held_type(param))));
        let signature = self.debug_declaration(DebugOp::DebugTypeFunction, &signature);
        let (name, [source, line, column]) = (self.debug_string(&function.name), self.place(function.location));
        let id = self.debug_declaration(
            DebugOp::DebugFunction,
            &[name, signature, source, line, column, unit, name, flags, line],
        );
        if module.entry_points.iter().any(|entry| entry.function == handle) {
            let (compiler, arguments) = (self.debug_string(COMPILER), self.debug_string(&self.options.command_line));
            self.debug_declaration(DebugOp::DebugEntryPoint, &[id, unit, compiler, arguments]);
        }

        self.debug.entities.function = id;
        self.debug.entities.locals.clear();
        self.move_to(function.location);
        self.debug_statement(DebugOp::DebugFunctionDefinition, &[id, Self::function_id(handle)]);
        (1..).zip(module.params(function.body)).for_each(|(number, param)| self.describe_local(param, Some(number)));
    }

    pub(super) fn enter_scope(&mut self) {
        if self.options.debug.non_semantic && !std::mem::replace(&mut self.debug.entities.is_in_scope, true) {
            self.debug_statement(DebugOp::DebugScope, &[self.debug.entities.function]);
        }
    }

    /// Ties an instruction to the source variable that it is, or holds the value of, if it is named after one.
    #[inline]
    pub fn describe_value(&mut self, inst: Value) {
        if self.options.debug.non_semantic {
            self.describe_local(inst, None);
        }
    }

    fn describe_local(&mut self, value: Value, argument: Option<u32>) {
        let Some(name) = self.module.name(value) else { return };
        let (name, ty) = (self.debug_string(name), self.debug_type(self.held_type(value)));
        let is_storage = self.is_storage(value);
        let variable = match self.debug.entities.locals.get(&(name, ty)) {
            Some(&variable) if !is_storage => variable,
            _ => {
                let [source, line, column] = self.place(self.module.location(value));
                let mut operands =
                    vec![name, ty, source, line, column, self.debug.entities.function, self.uint(FLAG_LOCAL)];
                operands.extend(argument.map(|number| self.uint(number)));
                self.debug_declaration(DebugOp::DebugLocalVariable, &operands)
            }
        };
        self.debug.entities.locals.insert((name, ty), variable);
        let op = if is_storage { DebugOp::DebugDeclare } else { DebugOp::DebugValue };
        self.debug_statement(op, &[variable, self.ids[value], self.debug.entities.empty_expression]);
    }

    /// Whether `value` is a variable's address rather than its value.
    fn is_storage(&self, value: Value) -> bool {
        let ty = self.module.ty(value);
        let is_logical_pointer = self.module.as_pointer(ty).is_some() && self.module.holds_resource(ty);
        is_logical_pointer && matches!(self.module.op(value), Op::Param | Op::Spv(spirv::Op::Variable))
    }

    fn held_type(&self, value: Value) -> Type {
        if self.is_storage(value) { self.module.pointee(value) } else { self.module.ty(value) }
    }

    pub(super) fn describe_globals(&mut self) {
        let module = self.module;
        for &global in &module.globals {
            let Some(name) = module.name(global).filter(|_| self.is_storage(global)) else { continue };
            self.location = module.location(global);
            let (name, ty) = (self.debug_string(name), self.debug_type(module.pointee(global)));
            let [source, line, column] = self.place(self.location);
            let (unit, flags) = (self.debug.entities.unit, self.uint(FLAG_DEFINITION));
            let operands = [name, ty, source, line, column, unit, name, self.ids[global], flags];
            self.debug_declaration(DebugOp::DebugGlobalVariable, &operands);
        }
    }
}
