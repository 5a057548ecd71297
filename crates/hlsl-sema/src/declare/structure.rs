//! Structs and classes.

use std::sync::Arc;

use hlsl_syntax::ast::{self, Decl, Modifier, View};
use rustc_hash::FxHashMap;

use super::{Role, Target};
use crate::{
    attribute::Attributes,
    checker::Checker,
    decl::{DeclId, Field, Modifiers, StructDef, Variable},
    fingerprint::fingerprint,
    leniency::Leniency,
    lookup::{Found, Qualifier},
    scope::Entity,
    templates::Effect,
    types::Type,
};

/// The most methods and static variables that `sizeof` and `__decltype` can name before their struct is complete.
const MAX_INSPECTED: usize = 256;

impl Checker<'_> {
    /// The type in `struct S s;` or `struct S { ... } s;`.
    pub(crate) fn struct_specifier(&mut self, node: ast::StructDef<'_>) -> Type {
        if let (Some(name), None, false) = (node.name(), node.qualifier(), node.is_definition())
            && node.template_args().is_none()
            && let Some(Entity::Type(ty, _)) = self.visible_type(name.text())
        {
            return self.complete(&ty);
        }
        self.declare_struct(node, Attributes::default())
    }

    /// Declares a struct. `attributes` are those that stood before its keyword.
    pub(crate) fn declare_struct(&mut self, node: ast::StructDef<'_>, attributes: Attributes) -> Type {
        let (name, args) = (node.name(), node.template_args());
        match (name, node.qualifier()) {
            (Some(name), path) if !node.is_definition() && (path.is_some() || args.is_some()) => {
                let qualifier = path.map_or(Some(Qualifier::Unqualified), |path| self.whole_qualifier(path));
                let named = |qualifier| self.named_type(&qualifier, ast::Segment { name, args }, "type name").0;
                qualifier.map_or(Type::Error, named)
            }
            (Some(name), _) if args.is_some() => self.type_error(name.offset(), "a specialisation needs 'template <>'"),
            (Some(name), Some(path)) => match self.qualified_scope(path) {
                Some(scope) if self.frame.function.is_some() || scope.is_generic() => {
                    self.type_error(name.offset(), format!("'{}' cannot be defined here", name.text()))
                }
                Some(scope) if self.declared_struct(scope.owner(), name.text()).is_none() => {
                    self.type_error(name.offset(), format!("no struct named '{}' was declared there", name.text()))
                }
                Some(scope) => self.in_scope(scope, |checker| checker.declare_struct_here(node, attributes)),
                None => Type::Error,
            },
            _ => self.declare_struct_here(node, attributes),
        }
    }

    fn declared_struct(&self, owner: DeclId, name: &str) -> Option<Arc<StructDef>> {
        self.declarations(owner, name).find_map(|(entity, ..)| match entity {
            Entity::Type(Type::Struct(def), _) => Some(def.clone()),
            _ => None,
        })
    }

    fn declare_struct_here(&mut self, node: ast::StructDef<'_>, attributes: Attributes) -> Type {
        let (name, offset) = node.name().map_or(("", node.offset()), |name| (name.text(), name.offset()));
        let mut head =
            StructDef::incomplete(self.new_id(name, offset), name, &self.scope_for_nested_code(), self.loc(offset));
        (head.attributes, head.is_interface) = (attributes, node.is_interface());
        head.is_local = self.frame.function.is_some();
        let head = Arc::new(head);
        let earlier = self.declared_struct(self.frame.scope.owner(), name);
        let ty = match earlier.filter(|_| self.frame.function.is_none()) {
            Some(earlier) if !node.is_definition() => return self.complete(&Type::Struct(earlier)),
            Some(earlier) if earlier.is_complete && earlier == head => {
                self.redefinition(name, offset, earlier.loc);
                return Type::Error;
            }
            _ if !node.is_definition() => self.define_struct_from_outside(&head).unwrap_or(Type::Struct(head)),
            _ => self.nested(offset, |checker| checker.define_struct(node, &head)).unwrap_or(Type::Error),
        };
        self.bind_token(node.name(), Entity::Type(ty.clone(), Modifiers::empty()));
        ty
    }

    /// Declares the members of `head`. The fields come first, so that methods see the complete type.
    pub(crate) fn define_struct(&mut self, node: ast::StructDef<'_>, head: &Arc<StructDef>) -> Type {
        let source = self.frame.source.clone();
        let scope_of = |def: &Arc<StructDef>| head.enclosing.structure(def);
        // `using Base<T>::field;` binds nothing, and relies on the search going on into the base.
        let has_dependent_base = node.bases().any(|base| self.mentions_parameter(base.syntax()))
            && !node.members().any(|member| matches!(member, Decl::Using(_)));
        let with_fields = |fields: Vec<Field>, is_complete| {
            let mut def = head.completed(fields.into());
            (def.is_complete, def.has_dependent_base) = (is_complete, has_dependent_base);
            def
        };
        self.in_frame(source, scope_of(head), |checker| {
            let mut fields = checker.bases(node);
            if !fields.is_empty() {
                checker.frame.scope = scope_of(&Arc::new(with_fields(fields.clone(), false)));
            }
            let mut later = Vec::new();
            for member in node.members() {
                if (1..MAX_INSPECTED).contains(&later.len()) && !needs_complete_type(member) && inspects_types(member) {
                    for early in later.extract_if(.., |&mut waiting| is_static_named_in(waiting, member)) {
                        checker.declare(early);
                    }
                }
                match member {
                    Decl::Var(decl) if !is_static(decl.modifiers()) => checker.declare_fields(decl, &mut fields),
                    _ if needs_complete_type(member) => later.push(member),
                    _ => checker.declare(member),
                }
            }
            if !checker.options.allows(Leniency::LooseStructs) {
                checker.report_duplicates(&fields);
            }
            let mut def = with_fields(fields, true);
            for attribute in checker.attributes(node.attributes(), Target::Type).iter() {
                def.attributes.push(attribute.clone());
            }
            let field_types: Vec<_> = def.fields.iter().map(|field| field.var.ty.content_hash()).collect();
            def.content_hash = fingerprint((checker.frame.source.fingerprint, head.content_hash, field_types));
            let def = Arc::new(def);
            checker.frame.scope = scope_of(&def);
            checker.apply(Effect::Define(def.id, Entity::Type(Type::Struct(def.clone()), Modifiers::empty())));
            later.iter().for_each(|&member| checker.declare(member));
            checker.check_inline_methods(node);
            checker.within_limits(Type::Struct(def), head.loc.offset)
        })
    }

    fn bases(&mut self, node: ast::StructDef<'_>) -> Vec<Field> {
        let (mut fields, mut has_concrete_base) = (Vec::new(), false);
        for base in node.bases() {
            match self.resolve_type(base) {
                _ if node.is_interface() => _ = self.error(base.offset(), "an interface cannot have a base"),
                Type::Struct(def) if has_concrete_base && !def.is_interface => {
                    self.error(base.offset(), "only one base can be a struct or class; the others must be interfaces");
                }
                Type::Struct(def) if def.is_complete => {
                    has_concrete_base |= !def.is_interface;
                    let var = Variable::new("", Type::Struct(self.with_members(&def)), self.loc(base.offset()));
                    fields.push(Field { var, is_base: true, bit_width: None });
                }
                Type::Error => {}
                ty => _ = self.error(base.offset(), format!("a base must be a complete struct, which '{ty}' is not")),
            }
        }
        fields
    }

    fn declare_fields(&mut self, decl: ast::VarDecl<'_>, fields: &mut Vec<Field>) {
        let shared = self.shared_parts(decl);
        if decl.declarators().next().is_none() && matches!(decl.ty(), ast::Type::Struct(def) if def.name().is_none()) {
            fields.push(Field::plain(shared.clone()));
        }
        for declarator in decl.declarators() {
            let (var, bit_field) = self.variable(&shared, declarator, Role::Field);
            let offset = var.loc.offset;
            self.require_storable(&var, "field");
            if var.ty.as_array().is_some_and(|array| array.length.is_none()) {
                self.error(offset, "array dimensions of struct members must be explicit");
            }
            self.check_rules(&var, Role::Field);
            self.warn_of_width_as_semantic(&var);
            if let Some(initializer) = declarator.initializer()
                && !self.options.allows(Leniency::LooseStructs)
            {
                self.error(initializer.offset(), "struct members cannot have default values");
            }
            let bit_width = bit_field.and_then(|node| self.bit_width(node, &var));
            fields.push(Field { var, is_base: false, bit_width });
        }
    }

    /// `uint bits : WIDTH;` declares no bit-field, in DXC either.
    fn warn_of_width_as_semantic(&mut self, field: &Variable) {
        let is_integer = |ty: &Type| matches!(ty, Type::Scalar(scalar) if scalar.is_integer());
        if let Some(semantic) = field.semantic.as_ref().filter(|_| is_integer(&field.ty))
            && let Found::Entities(entities) = self.search(semantic)
            && matches!(&entities[..], [Entity::Global(global), ..] if is_integer(&global.var.ty))
        {
            let message = format!("'{semantic}' is taken for a semantic; a bit-field's width would be '({semantic})'");
            self.warn("semantic-identifier-collision", field.loc.offset, message);
        }
    }

    fn bit_width(&mut self, node: ast::BitField<'_>, var: &Variable) -> Option<u32> {
        let width = self.integer_constant(node.width(), "a bit-field's width")?;
        let scalar = var.ty.scalar().filter(|scalar| !scalar.is_float() && var.ty.flat_len() == 1);
        let fault = match scalar {
            _ if self.options.version < 2021 => "bit-fields need HLSL 2021".into(),
            _ if var.semantic.is_some() => "a bit-field cannot have a semantic".into(),
            None => format!("bit-field '{}' has non-integral type '{}'", var.name, var.ty),
            Some(scalar) if (i64::from(!var.name.is_empty())..=scalar.bits().into()).contains(&width) => {
                return Some(width as u32);
            }
            Some(_) => format!("width {width} does not suit a bit-field of type '{}'", var.ty),
        };
        self.error(var.loc.offset, fault);
        None
    }

    fn report_duplicates(&mut self, fields: &[Field]) {
        let mut seen = FxHashMap::with_capacity_and_hasher(fields.len(), Default::default());
        for var in fields.iter().map(|field| &field.var).filter(|var| !var.name.is_empty()) {
            if let Some(earlier) = seen.insert(var.name.as_str(), var.loc) {
                self.redefinition(&var.name, var.loc.offset, earlier);
            }
        }
    }
}

fn is_static<'t>(mut modifiers: impl Iterator<Item = (Modifier, ast::Token<'t>)>) -> bool {
    modifiers.any(|(modifier, _)| modifier == Modifier::Static)
}

/// Whether a member may name earlier ones in `sizeof` or `__decltype`, or take the value of a static one.
fn inspects_types(member: Decl<'_>) -> bool {
    match member {
        Decl::Var(decl) if !is_static(decl.modifiers()) => {
            let is_computed = |dimension: ast::Dimension<'_>| !matches!(dimension.size(), Some(ast::Expr::Literal(_)));
            matches!(decl.ty(), ast::Type::Decltype(_))
                || decl.declarators().flat_map(ast::Declarator::dimensions).any(is_computed)
        }
        _ => true,
    }
}

/// Whether `waiting` declares a static variable or method that `user` names.
fn is_static_named_in(waiting: Decl<'_>, user: Decl<'_>) -> bool {
    let is_named = |name: Option<ast::Token<'_>>| {
        name.is_some_and(|name| user.syntax().descendants().any(|part| part.text() == name.text()))
    };
    match waiting {
        Decl::Function(function) => is_static(function.modifiers()) && is_named(function.name()),
        Decl::Var(decl) => decl.declarators().any(|declarator| is_named(declarator.name())),
        Decl::Template(template) => template.decl().is_some_and(|decl| is_static_named_in(decl, user)),
        _ => false,
    }
}

/// Whether a member waits until the fields are known. Constants do not: they may size the fields.
fn needs_complete_type(member: Decl<'_>) -> bool {
    match member {
        Decl::Function(_) => true,
        Decl::Template(template) => matches!(template.decl(), Some(Decl::Function(_))),
        Decl::Var(decl) => is_static(decl.modifiers()) && decl.declarators().all(|it| it.initializer().is_none()),
        _ => false,
    }
}
