//! What the names of a unit mean, and where they are declared.

use std::{cell::OnceCell, sync::Arc};

use hlsl_sema::{
    GlobalItem, Program,
    decl::{BufferBlock, DeclId, Function, Global, StructDef, Variable},
    hir::{self, Definition, StmtKind},
    intrinsics::{self, Intrinsic, Namespace},
    mention::Referent,
    scope::{Callable, Entity, Symbol},
    types::Type,
};
use hlsl_syntax::{Chunk, ChunkKey, Item, Loc, Position, SyntaxKind, Unit};
use hlslc::Analysis;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::unchecked;

/// What a name stands for.
#[derive(Clone)]
pub(crate) enum Meaning {
    /// With the index of its definition.
    Macro(usize),
    Local(Arc<Variable>),
    Parameter(Arc<Variable>),
    Global(Arc<Global>),
    Field(Arc<StructDef>, u32),
    Buffer(Arc<BufferBlock>),
    Function(Arc<Function>),
    /// A type, a template, a namespace or an enumerator.
    Symbol(Arc<Symbol>),
    /// A declaration that was parsed but never checked, as those in an unused template are.
    Unchecked(Loc, SyntaxKind),
    /// A function or a method of the type.
    Intrinsic(Intrinsic, Option<Type>),
    BuiltInType(Type),
    BuiltInConstant(Type, hir::Value),
    Swizzle(Type),
}

impl Meaning {
    pub(crate) fn of_symbol(symbol: &Symbol) -> Option<Self> {
        match &symbol.entity {
            Entity::Global(global) => Some(Self::Global(global.clone())),
            Entity::Callable(Callable::Function(function)) => Some(Self::Function(function.clone())),
            Entity::UsingNamespace(_) => None,
            _ => Some(Self::Symbol(Arc::new(symbol.clone()))),
        }
    }

    /// Where the name of this declaration stands, unless it is a macro or built in.
    pub(crate) fn loc(&self) -> Option<Loc> {
        let loc = match self {
            Self::Local(variable) | Self::Parameter(variable) => variable.loc,
            Self::Global(global) => global.var.loc,
            Self::Field(def, index) => def.fields[*index as usize].var.loc,
            Self::Buffer(block) => block.var.loc,
            Self::Function(function) => function.result.loc,
            Self::Symbol(symbol) => symbol.loc,
            Self::Unchecked(loc, _) => *loc,
            _ => return None,
        };
        (loc != Loc::default()).then_some(loc)
    }
}

/// Answers questions about one analysis. Each table is built when it is first needed.
pub(crate) struct Names {
    analysis: Arc<Analysis>,
    symbols: OnceCell<FxHashMap<SmolStr, Vec<Symbol>>>,
    declared: OnceCell<FxHashMap<Loc, Meaning>>,
    /// Indices into the program's mentions.
    mentions: OnceCell<FxHashMap<Loc, (u32, u32)>>,
    /// Each chunk, with the key of its declaration.
    chunks: OnceCell<FxHashMap<ChunkKey, (Chunk, ChunkKey)>>,
    unchecked: unchecked::Declarations,
}

impl Names {
    pub(crate) fn new(analysis: Arc<Analysis>) -> Self {
        let (symbols, declared, mentions, chunks, unchecked) = Default::default();
        Self { analysis, symbols, declared, mentions, chunks, unchecked }
    }

    pub(crate) fn unit(&self) -> &Unit {
        &self.analysis.unit
    }

    pub(crate) fn program(&self) -> &Program {
        &self.analysis.program
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.analysis.diagnostics.iter().any(hlslc::Diagnostic::is_error)
    }

    /// The name in each `#define`.
    pub(crate) fn macro_definitions(&self) -> &[Position] {
        self.unit().source().editor_info().map_or(&[], |info| &info.definitions)
    }

    /// Each macro's name where it is defined or used, and the index of the definition.
    pub(crate) fn macro_names(&self) -> impl Iterator<Item = (&Position, usize)> {
        let uses = self.unit().source().editor_info().into_iter().flat_map(|info| &info.uses);
        self.macro_definitions().iter().zip(0..).chain(uses.map(|used| (&used.name, used.definition)))
    }

    /// A chunk, and the key of the declaration that it is or belongs to.
    pub(crate) fn chunk(&self, key: ChunkKey) -> Option<&(Chunk, ChunkKey)> {
        let chunks = self.chunks.get_or_init(|| {
            let mut chunks = FxHashMap::default();
            for item in self.unit().items() {
                let Item::Declaration(declaration) = item else { continue };
                let bodies =
                    declaration.bodies.iter().enumerate().map(|(index, body)| (declaration.key.body(index), body));
                let all = bodies.chain([(declaration.key, &declaration.chunk)]);
                chunks.extend(all.map(|(key, chunk)| (key, (chunk.clone(), declaration.key))));
            }
            chunks
        });
        chunks.get(&key)
    }

    /// The function whose body is this chunk.
    pub(crate) fn definition_in(&self, chunk: ChunkKey) -> Option<&Arc<Definition>> {
        self.program().definitions.iter().rfind(|definition| definition.body.chunk == chunk)
    }

    /// The symbols of any scope with this name, in source order.
    pub(crate) fn symbols_named(&self, name: &str) -> &[Symbol] {
        let symbols = self.symbols.get_or_init(|| {
            let mut symbols = FxHashMap::<_, Vec<_>>::default();
            self.program()
                .symbols()
                .for_each(|symbol| symbols.entry(symbol.name.clone()).or_default().push(symbol.clone()));
            for overloads in symbols.values_mut().filter(|overloads| overloads.len() > 1) {
                overloads.sort_by_cached_key(|symbol| self.unit().token_index(symbol.loc));
            }
            symbols
        });
        symbols.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whatever outside functions has this name: macros, declarations in any scope, and intrinsics.
    pub(crate) fn globals_named(&self, name: &str) -> Vec<Meaning> {
        let macros = self.macro_definitions().iter().rposition(|definition| spelled(definition) == name);
        let mut meanings: Vec<_> = macros.map(Meaning::Macro).into_iter().collect();
        meanings.extend(self.symbols_named(name).iter().filter_map(Meaning::of_symbol));
        meanings.extend(intrinsic_functions(name));
        meanings
    }

    fn referent(&self, loc: Loc) -> Option<&Referent> {
        let lists = &self.program().mentions;
        let mentions = self.mentions.get_or_init(|| {
            // Backwards, so that the first mention at a place is the one that stays.
            let numbered = lists.iter().enumerate().rev().flat_map(|(list, mentions)| {
                mentions
                    .iter()
                    .enumerate()
                    .rev()
                    .map(move |(index, mention)| (mention.loc, (list as u32, index as u32)))
            });
            numbered.collect()
        });
        mentions.get(&loc).map(|&(list, index)| &lists[list as usize][index as usize].referent)
    }

    /// The type of what stands before the `.` at `dot`.
    pub(crate) fn object_before(&self, dot: Loc) -> Option<&Type> {
        if let Referent::Object(ty) = self.referent(dot)? { Some(ty) } else { None }
    }

    fn declared(&self, loc: Loc) -> Option<Meaning> {
        self.declared.get_or_init(|| declarations(self.program())).get(&loc).cloned()
    }

    /// The locals, parameters and members that are in scope at `loc`, innermost first.
    pub(crate) fn visible(&self, loc: Loc, wanted: impl Fn(&str) -> bool) -> Vec<(SmolStr, Meaning)> {
        let visible = self.unchecked.visible(self, loc, &wanted).into_iter();
        visible.map(|(name, loc, kind)| (name, self.declared(loc).unwrap_or(Meaning::Unchecked(loc, kind)))).collect()
    }

    fn visible_named(&self, loc: Loc, name: &str) -> Option<Meaning> {
        self.visible(loc, |other| other == name).into_iter().next().map(|visible| visible.1)
    }

    /// What the identifier `name` at `loc` means.
    pub(crate) fn meaning(&self, loc: Loc, name: &str) -> Option<Meaning> {
        let referent = self.referent(loc);
        let object = loc.offset.checked_sub(1).and_then(|offset| self.object_before(Loc { offset, ..loc }));
        self.declared(loc).or_else(|| self.mentioned(referent?, name, object, loc)).or_else(|| match object {
            Some(object) => self.members_named(object, name).into_iter().next(),
            None => self.guess(loc, name),
        })
    }

    fn mentioned(&self, referent: &Referent, name: &str, object: Option<&Type>, loc: Loc) -> Option<Meaning> {
        let symbol = |is_it: &dyn Fn(&Entity) -> bool| {
            let symbol = self.symbols_named(name).iter().find(|symbol| is_it(&symbol.entity));
            self.visible_named(loc, name).or_else(|| Meaning::of_symbol(symbol?))
        };
        match referent {
            Referent::Local(declared) => self.declared(*declared),
            Referent::Global(global) => Some(Meaning::Global(global.clone())),
            Referent::Field(def, index) => Some(Meaning::Field(def.clone(), *index)),
            Referent::Function(function) => Some(Meaning::Function(function.clone())),
            Referent::Intrinsic(intrinsic) => Some(Meaning::Intrinsic(*intrinsic, object.cloned())),
            Referent::Constant(..) if object.is_some() => None,
            Referent::Constant(ty, value) => {
                symbol(&|entity| matches!(entity, Entity::Constant(other, same) if other == ty && same == value))
                    .or_else(|| Some(Meaning::BuiltInConstant(ty.clone(), *value)))
            }
            Referent::Type(ty) => symbol(&|entity| {
                matches!(entity, Entity::Template(_)) || matches!(entity, Entity::Type(other, _) if other == ty)
            })
            .or_else(|| Some(Meaning::BuiltInType(ty.clone()))),
            Referent::Object(_) => None,
        }
    }

    /// The meaning of a name that the checker did not resolve: a namespace, a callee without a match, or anything in
    /// an unused template.
    fn guess(&self, loc: Loc, name: &str) -> Option<Meaning> {
        if !self.unchecked.is_free_name(self, loc) {
            return None;
        }
        let symbol = || self.symbols_named(name).iter().find_map(Meaning::of_symbol);
        self.visible_named(loc, name).or_else(symbol).or_else(|| intrinsic_functions(name).next())
    }

    /// The fields and methods of a struct and of its bases, or the methods of a built-in object.
    pub(crate) fn members(&self, object: &Type) -> Vec<(SmolStr, Meaning)> {
        let Some(def) = object.as_struct().map(|def| self.program().complete(def)) else {
            let rows = intrinsics::method_names(object).filter_map(|name| intrinsics::lookup_method(object, name));
            let rows = rows.flat_map(|rows| rows.as_slice().to_vec());
            return rows.map(|row| (row.name().into(), Meaning::Intrinsic(row, Some(object.clone())))).collect();
        };
        let mut members = self.members_of_scope(def.id);
        for (index, field) in (0..).zip(&def.fields) {
            match field.var.name.as_str() {
                "" => members.extend(self.members(&field.var.ty)),
                name => members.push((name.into(), Meaning::Field(def.clone(), index))),
            }
        }
        members
    }

    /// The symbols of a namespace, a struct or an enum.
    pub(crate) fn members_of_scope(&self, owner: DeclId) -> Vec<(SmolStr, Meaning)> {
        let symbols = self.program().symbols().filter(|symbol| symbol.owner == owner);
        symbols.filter_map(|symbol| Some((symbol.name.clone(), Meaning::of_symbol(symbol)?))).collect()
    }

    pub(crate) fn members_named(&self, object: &Type, name: &str) -> Vec<Meaning> {
        if let Some(scalar) = object.scalar() {
            let is_matrix = matches!(object, Type::Matrix(..));
            let components = if is_matrix { name.matches('_').count() } else { name.len() };
            let is_swizzle = is_matrix || name.chars().all(|letter| "xyzwrgba".contains(letter));
            let ty =
                (is_swizzle && (1..=4).contains(&components)).then(|| Type::scalar_or_vector(scalar, components as u8));
            return ty.map(Meaning::Swizzle).into_iter().collect();
        }
        self.members(object).into_iter().filter(|member| member.0 == name).map(|member| member.1).collect()
    }

    /// Where the declaration's name is written; for a function, that of its definition if it has one.
    pub(crate) fn definition(&self, meaning: &Meaning) -> Option<Position> {
        match meaning {
            Meaning::Function(function) if let Some(definition) = self.program().definition(function.id) => {
                self.spelling(definition.function.result.loc)
            }
            _ => self.first_declaration(meaning),
        }
    }

    /// Where the name is first declared, which identifies what it names across units.
    pub(crate) fn first_declaration(&self, meaning: &Meaning) -> Option<Position> {
        let first = |name: &str, is_same: &dyn Fn(&Symbol) -> bool| {
            self.symbols_named(name).iter().find(|symbol| is_same(symbol)).map(|symbol| symbol.loc)
        };
        let redeclared = match meaning {
            Meaning::Macro(index) => return self.macro_definitions().get(*index).cloned(),
            Meaning::Function(function) => first(
                function.name(),
                &|symbol| matches!(&symbol.entity, Entity::Callable(Callable::Function(other)) if other == function),
            ),
            Meaning::Global(global) => {
                first(&global.var.name, &|symbol| matches!(&symbol.entity, Entity::Global(other) if other == global))
            }
            Meaning::Symbol(own) if !matches!(own.entity, Entity::Callable(_)) => {
                first(&own.name, &|symbol| symbol.owner == own.owner)
            }
            _ => None,
        };
        self.spelling(redeclared.or(meaning.loc())?)
    }

    fn spelling(&self, loc: Loc) -> Option<Position> {
        Some(self.unit().source().spelling(self.unit().token_index(loc)?))
    }
}

/// The text at a position.
pub(crate) fn spelled(position: &Position) -> &str {
    position.file.lexed.text().get(position.range.start as usize..position.range.end as usize).unwrap_or_default()
}

fn intrinsic_functions(name: &str) -> impl Iterator<Item = Meaning> {
    let rows = intrinsics::lookup(Namespace::Global, name).or_else(|| intrinsics::lookup(Namespace::Vk, name));
    rows.into_iter().flat_map(|rows| rows.as_slice().to_vec()).map(|row| Meaning::Intrinsic(row, None))
}

/// A function's parameters and variables.
fn locals(definition: &Definition) -> impl Iterator<Item = Meaning> {
    let Definition { function, body, .. } = definition;
    let parameters = function.params.iter().filter(|param| !param.var.name.is_empty());
    let variables = body.locals.values().skip(function.params.len()).map(|local| {
        Meaning::Local(
            Variable { modifiers: local.modifiers, ..Variable::new(&local.name, local.ty.clone(), local.loc) }.into(),
        )
    });
    let statics = body.stmts.values().filter_map(|statement| match &statement.kind {
        StmtKind::DeclareStatic { global, .. } => Some(Meaning::Global(global.clone())),
        _ => None,
    });
    parameters.map(|param| Meaning::Parameter(param.var.clone().into())).chain(variables).chain(statics)
}

/// Everything that the checker declared, by the place of its name.
fn declarations(program: &Program) -> FxHashMap<Loc, Meaning> {
    let mut all: Vec<_> = program.symbols().filter_map(Meaning::of_symbol).collect();
    let mut structs: Vec<_> = program
        .symbols()
        .filter_map(|symbol| match &symbol.entity {
            Entity::Type(Type::Struct(def), _) => Some(def),
            _ => None,
        })
        .collect();
    while let Some(def) = structs.pop() {
        let named = (0..).zip(&def.fields).filter(|(_, field)| !field.var.name.is_empty());
        all.extend(named.map(|(index, _)| Meaning::Field(def.clone(), index)));
        structs.extend(
            def.fields.iter().filter_map(|field| field.var.ty.as_struct()).filter(|inner| inner.name.is_empty()),
        );
    }
    for item in &program.globals {
        if let GlobalItem::Block(block) = item {
            all.push(Meaning::Buffer(block.clone()));
        }
    }
    for definition in &program.definitions {
        all.push(Meaning::Function(definition.function.clone()));
        all.extend(locals(definition));
    }
    // The first meaning at a place stays: a template rather than one of its instances.
    all.into_iter().rev().filter_map(|meaning| Some((meaning.loc()?, meaning))).collect()
}
