//! The module, and what can be asked of any value in it.

use la_arena::{Arena, Idx, RawIdx};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::code::Code;
use crate::constants::{Interner, Item};
use crate::types::Types;
use crate::{Flags, Location, Op, Region, Type, Value};

/// A whole shader or library.
#[derive(Clone, Default, Hash)]
pub struct Module {
    /// The entry points, in output order.
    pub entry_points: Vec<EntryPoint>,
    /// The global variables and specialisation constants to declare, in order. The optimiser drops unused variables
    /// that are neither in an entry point's interface nor marked [`Flags::KEEP`].
    pub globals: Vec<Value>,
    /// Capabilities (as words) beyond those that the code implies.
    pub capabilities: Vec<u32>,
    /// Extensions beyond those that the code implies.
    pub extensions: Vec<SmolStr>,
    /// Scopes and variables, if a debugger is to see them.
    pub debug: crate::debug::Table,
    pub(crate) functions: Arena<Function>,
    pub(crate) types: Types,
    pub(crate) items: Arena<Item>,
    pub(crate) item_operands: Vec<Value>,
    pub(crate) item_notes: Notes,
    pub(crate) interner: Interner,
    /// All function bodies. They are kept apart so that a pass can swap in fresh ones and keep every item.
    pub(crate) code: Code,
}

/// The sparse facts about values.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    pub names: FxHashMap<Value, SmolStr>,
    pub decorations: FxHashMap<Value, SmallVec<Decoration, 2>>,
}

impl std::hash::Hash for Notes {
    /// Equal maps that were filled in different orders may hash differently, which only costs a cache a hit.
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.names.len(), self.decorations.len()).hash(state);
        self.names.iter().for_each(|entry| entry.hash(state));
        self.decorations.iter().for_each(|entry| entry.hash(state));
    }
}

/// A function of a module. Optimising renumbers functions and instructions, but neither types nor items.
pub type Func = Idx<Function>;

/// A function. Its parameters are the [`Op::Param`]s of its body.
#[derive(Clone, Debug, Hash)]
pub struct Function {
    /// The debug name, and the linkage name if it is exported.
    pub name: SmolStr,
    /// What it returns.
    pub return_type: Type,
    /// Its code.
    pub body: Region,
    /// Where it is defined.
    pub location: Location,
    /// Keep calls to it, unless legalisation needs it inlined.
    pub no_inline: bool,
    /// Keep it although nothing calls it, and give it export linkage.
    pub exported: bool,
    /// They are lost where it is inlined.
    pub decorations: Vec<Decoration>,
}

/// An entry point.
#[derive(Clone, Debug, Hash)]
pub struct EntryPoint {
    /// The name that the host asks for.
    pub name: SmolStr,
    /// The stage.
    pub model: spirv::ExecutionModel,
    /// A function without parameters or result.
    pub function: Func,
    /// Global variables that belong to it whether it uses them or not. Those it uses need not be listed.
    pub interface: Vec<Value>,
    /// Its execution modes.
    pub modes: Vec<ExecutionMode>,
}

/// An execution mode. Operands that are not literals make it an `OpExecutionModeId`.
#[derive(Clone, PartialEq, Eq, Debug, Hash)]
pub struct ExecutionMode {
    /// Which one.
    pub mode: spirv::ExecutionMode,
    /// Literals or constants.
    pub operands: SmallVec<Value, 4>,
}

impl ExecutionMode {
    /// A mode with small literal operands.
    pub fn new(mode: spirv::ExecutionMode, words: &[u32]) -> Self {
        ExecutionMode { mode, operands: words.iter().map(|&word| Value::literal(word)).collect() }
    }
}

/// A decoration of a value, a struct or a member.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Decoration {
    /// Which one.
    pub kind: spirv::Decoration,
    /// Literals, literal strings (`OpDecorateString`) or other items (`OpDecorateId`).
    pub operands: SmallVec<Value, 4>,
}

impl Decoration {
    /// A decoration with any operands.
    pub fn new(kind: spirv::Decoration, operands: &[Value]) -> Self {
        Decoration { kind, operands: SmallVec::from(operands) }
    }
}

impl From<spirv::Decoration> for Decoration {
    fn from(kind: spirv::Decoration) -> Self {
        Decoration::new(kind, &[])
    }
}

impl Module {
    /// Adds a function with an empty body.
    pub fn add_function(&mut self, name: impl Into<SmolStr>, return_type: Type) -> Func {
        let body = self.code.add_region(None);
        let name = name.into();
        self.functions.alloc(Function {
            name,
            return_type,
            body,
            location: 0,
            no_inline: false,
            exported: false,
            decorations: Vec::new(),
        })
    }

    /// All functions, in the order they were added.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = Func> + use<> {
        (0..self.functions.len() as u32).map(index)
    }

    /// A function's data.
    pub fn function(&self, function: Func) -> &Function {
        &self.functions[function]
    }

    /// A function's data, to change.
    pub fn function_mut(&mut self, function: Func) -> &mut Function {
        &mut self.functions[function]
    }

    /// The function that an [`Op::Call`] calls. Its arguments are the operands after the first.
    pub fn callee(&self, call: Value) -> Func {
        index(self.operands(call)[0].payload())
    }

    #[inline]
    pub(crate) fn item(&self, value: Value) -> &Item {
        debug_assert!(value.is_item());
        &self.items[index(value.payload())]
    }

    pub(crate) fn item_mut(&mut self, value: Value) -> &mut Item {
        debug_assert!(value.is_item());
        &mut self.items[index(value.payload())]
    }

    /// The opcode of any value.
    #[inline]
    pub fn op(&self, value: Value) -> Op {
        if value.is_inst() {
            self.code[value].op
        } else if value.is_item() {
            self.item(value).op
        } else {
            Op::Literal
        }
    }

    /// The type of any value; void for literals, constructs and instructions without a result.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        if value.is_inst() {
            self.code[value].ty
        } else if value.is_item() {
            self.item(value).ty
        } else {
            Type::VOID
        }
    }

    /// The operands of an instruction or an item.
    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        if value.is_inst() { self.code.operands(value) } else { &self.item_operands[self.item(value).operands.range()] }
    }

    /// The flags of an instruction or an item.
    #[inline]
    pub fn flags(&self, value: Value) -> Flags {
        if value.is_inst() { self.code[value].flags } else { self.item(value).flags }
    }

    /// Adds flags to an instruction or a global. Constants are shared, so they take none.
    pub fn add_flags(&mut self, value: Value, flags: Flags) {
        if value.is_inst() {
            self.code[value].flags |= flags;
        } else if !self.is_shared(value) {
            self.item_mut(value).flags |= flags;
        }
    }

    fn is_shared(&self, value: Value) -> bool {
        self.is_constant(value) || self.is_undef(value)
    }

    /// Where an instruction or a global comes from.
    #[inline]
    pub fn location(&self, value: Value) -> Location {
        if value.is_inst() { self.code[value].location } else { self.item(value).location }
    }

    /// Says where an instruction or a global comes from.
    pub fn set_location(&mut self, value: Value, location: Location) {
        if value.is_inst() {
            self.code[value].location = location;
        } else {
            self.item_mut(value).location = location;
        }
    }

    fn notes(&self, value: Value) -> &Notes {
        if value.is_inst() { &self.code.notes } else { &self.item_notes }
    }

    fn notes_mut(&mut self, value: Value) -> &mut Notes {
        if value.is_inst() { &mut self.code.notes } else { &mut self.item_notes }
    }

    /// The debug name of a variable, a parameter or a specialisation constant.
    pub fn name(&self, value: Value) -> Option<&str> {
        self.notes(value).names.get(&value).map(SmolStr::as_str)
    }

    /// Names a variable, a parameter or a specialisation constant.
    pub fn set_name(&mut self, value: Value, name: impl Into<SmolStr>) {
        if !self.is_shared(value) {
            self.notes_mut(value).names.insert(value, name.into());
        }
    }

    /// The decorations of a value, apart from its [`Flags`].
    pub fn decorations(&self, value: Value) -> &[Decoration] {
        self.notes(value).decorations.get(&value).map_or(&[], |list| list)
    }

    /// Decorates a global or an instruction.
    pub fn decorate(&mut self, value: Value, decoration: impl Into<Decoration>) {
        if !self.is_shared(value) {
            self.notes_mut(value).decorations.entry(value).or_default().push(decoration.into());
        }
    }

    /// A decoration with one literal operand.
    pub fn word_decoration(&mut self, kind: spirv::Decoration, word: u32) -> Decoration {
        Decoration::new(kind, &[self.literal(word)])
    }

    /// Adds a decoration with one literal operand.
    pub fn decorate_word(&mut self, value: Value, kind: spirv::Decoration, word: u32) {
        let decoration = self.word_decoration(kind, word);
        self.decorate(value, decoration);
    }

    /// Asks for a capability that the code does not imply.
    pub fn require_capability(&mut self, capability: spirv::Capability) {
        if !self.capabilities.contains(&(capability as u32)) {
            self.capabilities.push(capability as u32);
        }
    }

    /// Asks for an extension that the code does not imply.
    pub fn require_extension(&mut self, name: &str) {
        if !self.extensions.iter().any(|known| known == name) {
            self.extensions.push(name.into());
        }
    }
}

#[inline]
pub(crate) fn index<T>(raw: u32) -> Idx<T> {
    Idx::from_raw(RawIdx::from_u32(raw))
}
