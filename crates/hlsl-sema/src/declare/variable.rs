//! What all variables have in common, and those outside functions.

use std::sync::Arc;

use hlsl_syntax::{
    SyntaxKind,
    ast::{self, View},
};

use super::{Role, Target, buffer::OpenBuffer};
use crate::{
    attribute::AttributeKind,
    builtin_types::{self, Builtin},
    checker::Checker,
    decl::{DeclId, Global, Modifiers, Storage, Variable},
    hir::{Constant, ExprId, Fragment},
    leniency::Leniency,
    lookup::{Found, Qualifier},
    scope::{Entity, Scope},
    templates::Effect,
    types::{ObjectKind, Type},
};

impl Checker<'_> {
    /// The type and modifiers of a declaration. Attributes before a lone `struct` are that struct's.
    pub(crate) fn declaration_specifiers(&mut self, decl: ast::VarDecl<'_>) -> (Type, Modifiers) {
        match decl.ty() {
            ast::Type::Struct(def) if decl.declarators().next().is_none() => {
                let attributes = self.attributes(decl.attributes(), Target::Type);
                (self.declare_struct(def, attributes), Modifiers::empty())
            }
            ast::Type::Named(path) if path.simple().is_some_and(|name| name.text() == "auto") => {
                let written = decl.modifiers().map(|(modifier, _)| crate::resolve_type::flags(modifier));
                (self.deduced_type(decl), written.collect())
            }
            ty => self.specifiers(decl.modifiers(), ty),
        }
    }

    /// The type that `auto` stands for.
    fn deduced_type(&mut self, decl: ast::VarDecl<'_>) -> Type {
        let mut deduced = Type::Error;
        for declarator in decl.declarators() {
            let Some(initializer) = declarator.initializer() else {
                return self.type_error(declarator.offset(), "a variable declared 'auto' needs an initialiser");
            };
            // A later initialiser may name an earlier variable, which is not declared yet.
            let check = |checker: &mut Self| Some(checker.unevaluated(|checker| checker.expr(initializer)));
            let value = if deduced.is_error() { check(self) } else { self.silently(check) };
            let Some(value) = value.map(|value| self.concrete(value)) else { continue };
            deduced = match self.frame.body[value].ty.clone() {
                ty if matches!(ty.object_kind(), Some(ObjectKind::HeapResource | ObjectKind::HeapSampler)) => {
                    return self
                        .type_error(decl.offset(), "'auto' cannot deduce the type of an entry of a descriptor heap");
                }
                ty if !deduced.is_error() && ty != deduced => {
                    return self
                        .type_error(declarator.offset(), format!("'auto' cannot be both '{deduced}' and '{ty}'"));
                }
                ty => ty,
            };
        }
        deduced
    }

    /// What all the declarators of a declaration have in common.
    pub(crate) fn shared_parts(&mut self, decl: ast::VarDecl<'_>) -> Variable {
        let (ty, modifiers) = self.declaration_specifiers(decl);
        let mut shared = Variable { modifiers, ..Variable::new("", ty, self.loc(decl.offset())) };
        if decl.declarators().next().is_some() {
            shared.attributes = self.attributes(decl.attributes(), Target::Variable);
            self.layout(&mut shared.attributes, decl.layout_items());
        }
        shared
    }

    pub(crate) fn variable<'t>(
        &mut self,
        shared: &Variable,
        declarator: ast::Declarator<'t>,
        role: Role,
    ) -> (Variable, Option<ast::BitField<'t>>) {
        let (name, offset) = declarator.name().map_or(("", declarator.offset()), |name| (name.text(), name.offset()));
        let least_length = i64::from(matches!(role, Role::Field | Role::Typedef));
        let ty = self.array_of(shared.ty.clone(), declarator.dimensions(), least_length);
        let mut var = Variable::new(name, ty, self.loc(offset));
        (var.modifiers, var.attributes) = (shared.modifiers, shared.attributes.clone());
        if let Some(array) = var.ty.as_array().filter(|array| array.length == Some(0)) {
            (var.ty, var.modifiers) = (Type::array(array.element.clone(), Some(1)), var.modifiers | Modifiers::EMPTY);
        }
        for attribute in self.attributes(declarator.attributes(), Target::Variable).iter() {
            var.attributes.push(attribute.clone());
        }
        self.layout(&mut var.attributes, declarator.layout_items());
        let bit_field = self.annotate(&mut var, declarator.annotations());
        (var, bit_field)
    }

    pub(crate) fn require_storable(&mut self, var: &Variable, what: &str) {
        let is_complete = match var.ty.innermost() {
            Type::Struct(def) => def.is_complete,
            ty => *ty != Type::Void,
        };
        if !is_complete {
            self.error(var.loc.offset, format!("{what} '{}' has incomplete type '{}'", var.name, var.ty));
        }
    }

    /// Whether the declaration's type is one of the effect framework's, which nothing can use.
    pub(super) fn is_effect_state(&self, decl: ast::VarDecl<'_>) -> bool {
        let ast::Type::Named(path) = decl.ty() else { return false };
        path.simple().is_some_and(|name| {
            let builtin = builtin_types::lookup(crate::intrinsics::Namespace::Global, name.text(), self.options);
            matches!(builtin, Some(Builtin::Ignored)) && matches!(self.search(name.text()), Found::Nothing(_))
        })
    }

    pub(crate) fn declare_globals(&mut self, decl: ast::VarDecl<'_>, mut buffer: Option<&mut OpenBuffer>) {
        if self.is_effect_state(decl) {
            return;
        }
        let shared = self.shared_parts(decl);
        for declarator in decl.declarators() {
            let role = if buffer.is_some() { Role::BufferMember } else { Role::Global };
            let (var, bit_field) = self.variable(&shared, declarator, role);
            self.check_rules(&var, role);
            if let Some(bit_field) = bit_field {
                self.error(bit_field.offset(), "only a field can be a bit-field");
            }
            if let Some(path) = declarator.qualifier() {
                self.define_static_member(path, var, declarator.initializer());
                continue;
            }
            let id = self.new_id(&var.name, var.loc.offset);
            if builtin_types::heap(&var.name, self.options).is_some_and(|heap| heap.id == id) {
                self.error(var.loc.offset, format!("redefinition of '{}', which is built in", var.name));
            }
            let is_defined_outside = self.frame.scope.is_generic() && declarator.initializer().is_none();
            // `template <> int S<float>::name = 1;` has given this instance its member already.
            if is_defined_outside && self.declarations(self.frame.scope.owner(), &var.name).next().is_some() {
                continue;
            }
            let from_outside = is_defined_outside.then(|| self.define_member_from_outside(id, &var)).flatten();
            let global =
                from_outside.unwrap_or_else(|| self.global(id, var, declarator.initializer(), buffer.as_deref_mut()));
            self.bind_token(declarator.name(), Entity::Global(global));
        }
    }

    /// Makes a variable outside a function and lists it, but does not bind its name.
    pub(crate) fn global(
        &mut self,
        id: DeclId,
        mut var: Variable,
        initializer: Option<ast::Expr<'_>>,
        buffer: Option<&mut OpenBuffer>,
    ) -> Arc<Global> {
        if var.ty == Type::String {
            var.modifiers |= Modifiers::STATIC | Modifiers::CONST;
        }
        let is_own_descriptor = var.ty.innermost().contains_resource() && var.ty.innermost().as_struct().is_none();
        let storage = match &buffer {
            _ if var.modifiers.contains(Modifiers::GROUPSHARED) => Storage::GroupShared,
            _ if var.modifiers.contains(Modifiers::STATIC) => Storage::Static,
            Some(buffer) if !is_own_descriptor => {
                Storage::BufferMember { block: buffer.id, index: buffer.members.len() as u32 }
            }
            _ if self.is_glslang_constant(&var, initializer) => Storage::Static,
            _ => Storage::Uniform,
        };
        if var.modifiers.contains(Modifiers::EMPTY)
            && !is_own_descriptor
            && !matches!(storage, Storage::Static | Storage::GroupShared)
        {
            let message = format!("'{}' has length zero, but takes the room of one element in its buffer", var.name);
            self.warn("zero-length-array", var.loc.offset, message);
        }
        // A sampler's state block and a resource's initialiser belong to the effect framework.
        let initializer = initializer.filter(|_| !(is_own_descriptor && storage == Storage::Uniform));
        let is_default =
            self.options.allows(Leniency::InitializedGlobals) || var.attributes.has(AttributeKind::VkConstantId);
        if initializer.is_some() && storage == Storage::Uniform && !is_default {
            let message = format!("the initialiser of '{}' is ignored, since the variable is not static", var.name);
            self.warn("ignored-initializer", var.loc.offset, message);
        }
        let (value, fragment) = initializer
            .map(|expr| {
                let scope = self.scope_of_initializer(expr, id, &var, storage);
                self.in_scope(scope, |checker| checker.detached_initializer(expr, &mut var.ty))
            })
            .unzip();
        self.require_storable(&var, "variable");
        if storage != Storage::Uniform || !var.ty.contains_resource() {
            self.require_sized(&var);
        }
        let global = Arc::new(Global { id, var, prefix: self.frame.scope.prefix(), storage, value: value.flatten() });
        if let Some(fragment) = fragment.filter(|_| global.value.is_none()) {
            self.apply(Effect::Initializer(id, Arc::new(fragment)));
        }
        match (buffer, storage) {
            (Some(buffer), Storage::BufferMember { .. }) => buffer.members.push(global.clone()),
            _ => self.apply(Effect::Variable(global.clone())),
        }
        global
    }

    /// As in C++, a variable is visible in its own initialiser, where it has no constant value yet.
    fn scope_of_initializer(&self, initializer: ast::Expr<'_>, id: DeclId, var: &Variable, storage: Storage) -> Scope {
        let scope = &self.frame.scope;
        let is_own_name = |part: ast::Element<'_>| part.kind() == SyntaxKind::NameRef && part.text() == var.name;
        if self.options.allows(Leniency::LateNames) || !initializer.syntax().descendants().any(is_own_name) {
            return scope.clone();
        }
        let itself = Global { id, var: var.clone(), prefix: scope.prefix(), storage, value: None };
        scope.with_bindings(vec![(var.name.clone(), Entity::Global(Arc::new(itself)))], scope.id(), false)
    }

    /// glslang takes an initialised `const` global for a constant, where DXC makes it a uniform.
    fn is_glslang_constant(&self, var: &Variable, initializer: Option<ast::Expr<'_>>) -> bool {
        self.options.allows(Leniency::InitializedGlobals)
            && initializer.is_some()
            && var.modifiers & (Modifiers::CONST | Modifiers::UNIFORM) == Modifiers::CONST
            && !var.attributes.has(AttributeKind::VkConstantId)
    }

    pub(super) fn require_sized(&mut self, var: &Variable) {
        if var.ty.as_array().is_some_and(|array| array.length.is_none()) && !var.ty.contains_resource() {
            self.error(var.loc.offset, format!("array '{}' needs an explicit size or an initialiser", var.name));
        }
    }

    /// Checks an initialiser outside a function, and sizes `ty` by it.
    fn detached_initializer(&mut self, expr: ast::Expr<'_>, ty: &mut Type) -> (Option<Constant>, Fragment) {
        let mut value = None;
        let fragment = self.fragment(|checker| {
            let init = checker.sizing_initializer(expr, ty);
            value = checker.constant(init);
            init
        });
        (value, fragment)
    }

    pub(super) fn sizing_initializer(&mut self, expr: ast::Expr<'_>, ty: &mut Type) -> ExprId {
        let init = self.initializer(expr, ty);
        if ty.as_array().is_some_and(|array| array.length.is_none()) {
            *ty = self.frame.body[init].ty.clone();
        }
        init
    }

    /// `const int S::n = 1;`.
    fn define_static_member(&mut self, path: ast::Path<'_>, mut var: Variable, initializer: Option<ast::Expr<'_>>) {
        let Some(scope) = self.qualified_scope(path) else { return };
        let Some(Entity::Global(declared)) = self.entities(scope.owner(), &var.name).into_iter().next() else {
            self.error(var.loc.offset, format!("no static member named '{}' was declared here", var.name));
            return;
        };
        let Some(initializer) = initializer else { return };
        var.modifiers |= declared.var.modifiers;
        let (value, fragment) =
            self.in_scope(scope.clone(), |checker| checker.detached_initializer(initializer, &mut var.ty));
        if var.ty != declared.var.ty && !var.ty.is_error() {
            self.redefinition(&var.name, var.loc.offset, declared.var.loc);
        }
        // Earlier code holds the declaration, which has no value, so the initialiser is kept even if it is constant.
        self.apply(Effect::Initializer(declared.id, Arc::new(fragment)));
        let global =
            Arc::new(Global { id: declared.id, prefix: scope.prefix(), storage: declared.storage, value, var });
        self.apply(Effect::Variable(global.clone()));
        self.add_symbol(scope.owner(), &global.var.name, Entity::Global(global.clone()), global.var.loc);
    }

    /// The namespace or struct that a whole path names, as the scope of a definition outside it.
    pub(crate) fn qualified_scope(&mut self, path: ast::Path<'_>) -> Option<Scope> {
        match self.whole_qualifier(path)? {
            Qualifier::Namespace(scope) => Some(scope),
            Qualifier::Struct(def) => Some(def.enclosing.structure(&def)),
            Qualifier::Enum(_) | Qualifier::Unqualified => {
                self.error(path.offset(), "nothing can be defined inside an enum");
                None
            }
        }
    }
}
