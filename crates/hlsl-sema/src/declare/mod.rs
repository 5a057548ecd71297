//! Declarations, at any scope.

mod attributes;
mod buffer;
mod enumeration;
mod function;
mod local;
mod rules;
mod structure;
mod variable;

use hlsl_syntax::{
    Loc,
    ast::{self, Decl},
};
use smol_str::SmolStr;

pub(crate) use self::{
    attributes::Target,
    rules::{MESH_OUTPUT, Role},
};
use crate::{
    checker::Checker,
    decl::{DeclId, Modifiers, StructDef, Variable},
    fingerprint::fingerprint,
    hir::{ExprKind, Value},
    lookup::{Found, Qualifier},
    scope::{Entity, Scope},
    types::Type,
};

impl Checker<'_> {
    /// Declares anything but a local variable or a field.
    pub(crate) fn declare(&mut self, decl: Decl<'_>) {
        match decl {
            Decl::Var(decl) => self.declare_globals(decl, None),
            Decl::Function(function) => self.declare_function(function),
            Decl::Typedef(decl) => {
                let (ty, modifiers) = self.mentioned_specifiers(decl.modifiers(), decl.ty());
                let shared = Variable { modifiers, ..Variable::new("", ty, self.loc(decl.offset())) };
                for declarator in decl.declarators() {
                    let (var, _) = self.variable(&shared, declarator, Role::Typedef);
                    self.check_rules(&var, Role::Typedef);
                    let ty = if declarator.is_function() { self.function_type(&var) } else { var.ty };
                    self.bind_token(declarator.name(), Entity::Type(ty, modifiers - Modifiers::VOLATILE));
                }
            }
            Decl::Alias(alias) => {
                let entity = self.aliased(alias);
                self.bind_token(alias.name(), entity);
            }
            Decl::Using(using) => self.declare_using(using),
            Decl::Cbuffer(buffer) if self.frame.function.is_none() => self.declare_buffer(buffer),
            Decl::Template(template) if self.frame.source.tree.is_some() => self.declare_template(template),
            Decl::StaticAssert(assertion) => self.check_assertion(assertion),
            Decl::Namespace(_) => {
                let most = hlsl_syntax::limits::MAX_NESTING;
                self.error(decl.offset(), format!("this namespace is misplaced, or nested more than {most} deep"));
            }
            Decl::Cbuffer(_) | Decl::Template(_) => {
                self.error(decl.offset(), "this kind of declaration is not allowed here");
            }
        }
    }

    /// HLSL has no values of a function's type, so an incomplete struct stands for one.
    fn function_type(&self, typedef: &Variable) -> Type {
        let (id, name) = (self.new_id("", typedef.loc.offset), format!("{}(...)", typedef.ty));
        Type::Struct(StructDef::incomplete(id, &name, &self.frame.scope, typedef.loc).into())
    }

    pub(crate) fn aliased(&mut self, alias: ast::Alias<'_>) -> Entity {
        let (ty, modifiers) = alias.ty().map_or((Type::Error, Default::default()), |id| self.mentioned_type_id(id));
        Entity::Type(ty, modifiers)
    }

    fn declare_using(&mut self, using: ast::Using<'_>) {
        let Some(path) = using.path() else { return };
        let Some((qualifier, segment)) = self.split_path(path) else {
            // The name is still declared, as it must be where the qualifier depends on a placeholder.
            let name = path.segments().last().filter(|_| !using.is_namespace()).map(|segment| segment.name);
            let unknown = Entity::Type(Type::Error, Modifiers::empty());
            return name
                .into_iter()
                .for_each(|name| self.bind_unchecked(name.text(), unknown.clone(), self.loc(name.offset())));
        };
        let (name, loc) = (segment.name.text(), self.loc(segment.name.offset()));
        if using.is_namespace() {
            match self.qualify(&qualifier, segment) {
                Some(Qualifier::Namespace(scope)) => self.bind_unchecked("using", Entity::UsingNamespace(scope), loc),
                Some(_) => _ = self.error(loc.offset, format!("'{name}' is not a namespace")),
                None => {}
            }
            return;
        }
        match self.search_in(&qualifier, name) {
            Found::Entities(entities) => {
                entities.into_iter().rev().for_each(|entity| self.bind_unchecked(name, entity, loc))
            }
            Found::Field(..) => {}
            Found::Nothing(_) => {
                let (ty, modifiers) = self.named_type(&qualifier, segment, "identifier");
                self.bind(name, Entity::Type(ty, modifiers), loc);
            }
        }
    }

    fn check_assertion(&mut self, assertion: ast::StaticAssert<'_>) {
        if self.integer_constant(assertion.condition(), "an assertion's condition") == Some(0) {
            let text = assertion.message().map(|message| self.expr(message));
            let message = match text.map(|text| &self.frame.body[text].kind) {
                Some(ExprKind::String(text)) => format!("static assertion failed: {text}"),
                _ => "static assertion failed".into(),
            };
            self.error(assertion.offset(), message);
        }
    }

    pub(crate) fn bind_token(&mut self, name: Option<ast::Token<'_>>, entity: Entity) {
        if let Some(name) = name {
            self.bind(name.text(), entity, self.loc(name.offset()));
        }
    }

    /// Gives `name` a meaning in the innermost scope, and reports a clash with an earlier one.
    pub(crate) fn bind(&mut self, name: &str, entity: Entity, loc: Loc) {
        let clash = if self.frame.function.is_some() {
            let earlier = self.frame.locals.declare(name.into(), entity.clone(), loc);
            earlier.filter(|earlier| clashes(&earlier.entity, &entity)).map(|earlier| earlier.loc)
        } else {
            let earlier = self.declarations(self.frame.scope.owner(), name).next();
            let clash = earlier.filter(|earlier| clashes(earlier.0, &entity)).map(|earlier| earlier.1);
            self.bind_unchecked(name, entity, loc);
            clash
        };
        if let Some(earlier) = clash {
            self.redefinition(name, loc.offset, earlier);
        }
    }

    pub(crate) fn redefinition(&mut self, name: &str, offset: u32, earlier: Loc) {
        self.error(offset, format!("redefinition of '{name}'")).note(earlier, "the previous definition is here");
    }

    fn bind_unchecked(&mut self, name: &str, entity: Entity, loc: Loc) {
        if self.frame.function.is_some() {
            self.frame.locals.declare(name.into(), entity, loc);
        } else {
            self.add_symbol(self.frame.scope.owner(), name, entity, loc);
        }
    }

    /// The id of a type or variable declared here. Local and anonymous ones are told apart by their place.
    fn new_id(&self, name: &str, offset: u32) -> DeclId {
        match &self.frame.function {
            None if !name.is_empty() => self.frame.scope.member_id(name),
            function => {
                let around = function.as_ref().map_or(self.frame.scope.id(), |function| function.id);
                DeclId(fingerprint((around, self.loc(offset))))
            }
        }
    }

    /// The current scope, with those local names that need no running function.
    pub(crate) fn scope_for_nested_code(&self) -> Scope {
        let visible = |name: &SmolStr, entity: &Entity| match entity {
            Entity::Local(local) => {
                let local = &self.frame.body[*local];
                let value: Value = *local.value.as_ref().filter(|_| matches!(local.ty, Type::Scalar(_)))?.first()?;
                Some((name.clone(), Entity::Constant(local.ty.clone(), value)))
            }
            _ => Some((name.clone(), entity.clone())),
        };
        let bindings: Vec<_> =
            self.frame.locals.iter().filter_map(|local| visible(&local.name, &local.entity)).collect();
        let scope = &self.frame.scope;
        if bindings.is_empty() { scope.clone() } else { scope.with_bindings(bindings, scope.id(), false) }
    }
}

/// Whether one scope cannot hold both under one name.
fn clashes(earlier: &Entity, later: &Entity) -> bool {
    use Entity::*;
    match (earlier, later) {
        (Type(earlier, _), Type(later, _)) => earlier != later && !earlier.is_error() && !later.is_error(),
        (Global(earlier), Global(later)) => {
            let is_extern = |global: &crate::decl::Global| global.var.modifiers.contains(Modifiers::EXTERN);
            earlier.var.ty != later.var.ty || !(is_extern(earlier) || is_extern(later))
        }
        (Template(earlier), Template(later)) => earlier.is_definition && later.is_definition,
        // As in C++, a variable or function may hide a struct of the same name.
        (Type(..), _) | (_, Type(..)) | (Callable(_), Callable(_)) => false,
        (Specialization(_) | MemberDefinition(_), _) => false,
        _ => true,
    }
}
