//! Non-semantic descriptions of the compilation unit and of variables.

use hlslc_ir::{Location, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, SourceLanguage, Word};

use super::MAIN_FILE;
use crate::Position;
use crate::emitter::{Emitter, NO_ID};

const FORMAT_VERSION: u32 = 100;
const DWARF_VERSION: u32 = 5;
pub(super) const FLAG_PUBLIC: u32 = 3;
const FLAG_LOCAL: u32 = 4;
const FLAG_DEFINITION: u32 = 8;

#[derive(Default)]
pub(super) struct Entities {
    pub unit: Word,
    pub types: FxHashMap<Type, Word>,
    empty_expression: Word,
    locals: FxHashMap<Value, Word>,
    /// The variables that have been tied to their memory, which is said once.
    declared: FxHashSet<(Value, Value)>,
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
        self.position_operands(self.position(location).unwrap_or(start))
    }

    /// Writes an [`Op::Describe`].
    pub fn describe_local(&mut self, operands: &[Value]) {
        let &[variable, subject, ref path @ ..] = operands else { unreachable!("it has a variable and a subject") };
        if !self.options.debug.non_semantic || !self.can_show(subject) {
            return;
        }
        let is_storage = self.is_storage(subject);
        if is_storage && !self.debug.entities.declared.insert((variable, subject)) {
            return;
        }
        let mut words = vec![self.local(variable), self.id(subject), self.debug.entities.empty_expression];
        words.extend(path.iter().filter_map(|index| index.small_literal()).map(|index| self.uint(index)));
        self.debug_statement(if is_storage { DebugOp::DebugDeclare } else { DebugOp::DebugValue }, &words);
    }

    /// A constant that only a debugger sees must not bring in a type that asks something of the device.
    fn can_show(&self, subject: Value) -> bool {
        let ty = self.module.ty(subject);
        [Type::BOOL, Type::I32, Type::U32, Type::F32].contains(&self.module.lanes(ty).0)
            || self.type_ids[ty.index()] != NO_ID
    }

    fn local(&mut self, operand: Value) -> Word {
        if let Some(&id) = self.debug.entities.locals.get(&operand) {
            return id;
        }
        let variable = self.module.debug.variable(operand);
        let (name, ty) = (self.debug_string(&variable.name), self.debug_type(variable.ty));
        let [source, line, column] = self.place(variable.location);
        let mut operands = vec![name, ty, source, line, column, self.scope(variable.scope), self.uint(FLAG_LOCAL)];
        operands.extend(variable.argument.map(|number| self.uint(number)));
        let id = self.debug_declaration(DebugOp::DebugLocalVariable, &operands);
        self.debug.entities.locals.insert(operand, id);
        id
    }

    /// Whether `value` is a variable's address rather than its value.
    pub(super) fn is_storage(&self, value: Value) -> bool {
        let ty = self.module.ty(value);
        let is_logical_pointer = self.module.as_pointer(ty).is_some() && self.module.holds_resource(ty);
        is_logical_pointer && matches!(self.module.op(value), Op::Param | Op::Spv(spirv::Op::Variable))
    }

    pub(super) fn describe_globals(&mut self) {
        let module = self.module;
        for &global in &module.globals {
            // `DebugGlobalVariable` cannot name an untyped variable.
            let is_described = self.is_storage(global) && self.heap_of(global).is_none();
            let Some(name) = module.name(global).filter(|_| is_described) else { continue };
            self.location = module.location(global);
            let (name, ty) = (self.debug_string(name), self.debug_type(module.pointee(global)));
            let [source, line, column] = self.place(self.location);
            let (unit, flags) = (self.debug.entities.unit, self.uint(FLAG_DEFINITION));
            let operands = [name, ty, source, line, column, unit, name, self.ids[global], flags];
            self.debug_declaration(DebugOp::DebugGlobalVariable, &operands);
        }
    }
}
