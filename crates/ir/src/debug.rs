//! What a debugger knows of the source beyond lines: scopes, inlined calls and local variables.
//!
//! A scope is reached through an instruction's [`Location`], which every pass already carries along, so a module
//! without debug information pays nothing for it.

use la_arena::{Arena, Idx};
use smol_str::SmolStr;

use crate::module::index;
use crate::{Location, Type, Value};

/// The locations from this one on stand for [`Site`]s.
const FIRST_SITE: Location = 1 << 31;

/// The scopes and variables of a module.
#[derive(Clone, Default, Hash)]
pub struct Table {
    /// The functions and blocks of the source.
    pub scopes: Arena<Scope>,
    variables: Arena<Variable>,
    sites: Vec<Site>,
}

/// A scope of a [`Table`].
pub type ScopeId = Idx<Scope>;

/// A part of the source that has names of its own.
#[derive(Clone, Debug, Hash)]
pub struct Scope {
    /// Where it begins.
    pub location: Location,
    /// What it is.
    pub kind: ScopeKind,
}

/// The kinds of [`Scope`].
#[derive(Clone, Debug, Hash)]
pub enum ScopeKind {
    /// A function, which may exist only as inlined code.
    Function {
        /// Its name in the source.
        name: SmolStr,
        /// The type of its result, and then those of its parameters.
        signature: Vec<Type>,
    },
    /// A block inside another scope.
    Block(ScopeId),
}

/// A source position with what is in scope there.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Site {
    /// The position, which is not itself a site.
    pub source: Location,
    /// The innermost scope.
    pub scope: ScopeId,
    /// The call that this code has replaced, or zero.
    pub inlined_at: Location,
}

/// A parameter or local variable of the source. [`Op::Describe`](crate::Op::Describe) says what it holds.
#[derive(Clone, Debug, Hash)]
pub struct Variable {
    /// Its name.
    pub name: SmolStr,
    /// Its type.
    pub ty: Type,
    /// Where it is declared.
    pub location: Location,
    /// The scope that it is declared in.
    pub scope: ScopeId,
    /// For a parameter, its position, from 1.
    pub argument: Option<u32>,
}

impl Table {
    /// Whether the module has no scopes, and so neither sites nor variables.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    /// A new location that stands for `site`.
    pub fn add_site(&mut self, site: Site) -> Location {
        self.sites.push(site);
        FIRST_SITE + self.sites.len() as Location - 1
    }

    /// The site that a location stands for, unless it is a bare position.
    #[inline]
    pub fn site(&self, location: Location) -> Option<Site> {
        self.sites.get(location.checked_sub(FIRST_SITE)? as usize).copied()
    }

    /// The bare position of any location, as whoever built the module gave it.
    #[inline]
    pub fn source(&self, location: Location) -> Location {
        self.site(location).map_or(location, |site| site.source)
    }

    /// Adds a variable, and gives the literal operand that names it.
    pub fn add_variable(&mut self, variable: Variable) -> Value {
        Value::literal(self.variables.alloc(variable).into_raw().into_u32())
    }

    /// The variable that an operand from [`Table::add_variable`] names.
    pub fn variable(&self, operand: Value) -> &Variable {
        &self.variables[index(operand.payload())]
    }
}
