//! Structs and classes.

use std::sync::Arc;

use hlsl_syntax::ast::{self, Decl, Modifier};
use rustc_hash::FxHashMap;

use super::{Role, Target};
use crate::{
    attribute::Attributes,
    checker::Checker,
    decl::{Field, Modifiers, StructDef, Variable},
    fingerprint::fingerprint,
    leniency::Leniency,
    lookup::{Found, Qualifier},
    scope::Entity,
    types::Type,
};

impl Checker<'_> {
    /// Declares a struct. `attributes` are those that stood before its keyword.
    pub(crate) fn declare_struct(&mut self, node: ast::StructDef<'_>, attributes: Attributes) -> Type {
        let (name, offset) = node.name().map_or(("", node.offset()), |name| (name.text(), name.offset()));
        if let (Some(name), args @ Some(_), false) = (node.name(), node.template_args(), node.is_definition()) {
            return self.named_type(&Qualifier::Unqualified, ast::Segment { name, args }, "type name").0;
        }
        if !node.is_definition()
            && let Found::Entities(entities) = self.search(name)
            && let Some(Entity::Type(ty, _)) = entities.iter().find(|entity| matches!(entity, Entity::Type(..)))
        {
            return self.complete(ty);
        }
        let mut head =
            StructDef::incomplete(self.new_id(name, offset), name, &self.scope_for_nested_code(), self.loc(offset));
        (head.attributes, head.is_interface) = (attributes, node.is_interface());
        let head = Arc::new(head);
        if !node.is_definition() {
            self.bind_token(node.name(), Entity::Type(Type::Struct(head.clone()), Modifiers::empty()));
            return Type::Struct(head);
        }
        let earlier = self.declarations(self.frame.scope.owner(), name).find_map(|(entity, loc, _)| match entity {
            Entity::Type(Type::Struct(earlier), _) if earlier.is_complete && *earlier == head => Some(loc),
            _ => None,
        });
        if let Some(earlier) = earlier {
            self.redefinition(name, offset, earlier);
            return Type::Error;
        }
        let ty = self.nested(offset, |checker| checker.define_struct(node, &head, |_, _| {})).unwrap_or(Type::Error);
        self.bind_token(node.name(), Entity::Type(ty.clone(), Modifiers::empty()));
        ty
    }

    /// Declares the members of `head`. The fields come first, so that methods see the complete type,
    /// which `on_complete` is told of before them.
    pub(crate) fn define_struct(
        &mut self,
        node: ast::StructDef<'_>,
        head: &Arc<StructDef>,
        on_complete: impl FnOnce(&mut Self, &Arc<StructDef>),
    ) -> Type {
        let source = self.frame.source.clone();
        let scope_of = |def: &Arc<StructDef>| head.enclosing.structure(def);
        self.in_frame(source, scope_of(head), |checker| {
            let mut fields = checker.bases(node);
            if !fields.is_empty() {
                let mut with_bases = head.completed(fields.clone().into());
                with_bases.is_complete = false;
                checker.frame.scope = scope_of(&Arc::new(with_bases));
            }
            let mut later = Vec::new();
            for member in node.members() {
                match member {
                    Decl::Var(decl) if !is_static(decl) => checker.declare_fields(decl, &mut fields),
                    _ if needs_complete_type(member) => later.push(member),
                    _ => checker.declare(member),
                }
            }
            if !checker.options.allows(Leniency::LooseStructs) {
                checker.report_duplicates(&fields);
            }
            let mut def = head.completed(fields.into());
            for attribute in checker.attributes(node.attributes(), Target::Type).iter() {
                def.attributes.push(attribute.clone());
            }
            let field_types: Vec<_> = def.fields.iter().map(|field| field.var.ty.content_hash()).collect();
            def.content_hash = fingerprint((checker.frame.source.fingerprint, def.id, field_types));
            let def = Arc::new(def);
            checker.frame.scope = scope_of(&def);
            on_complete(checker, &def);
            later.iter().for_each(|&member| checker.declare(member));
            checker.check_inline_methods(&later);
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
            let (var, bit_field) = self.variable(&shared, declarator);
            let offset = var.loc.offset;
            self.require_storable(&var, "field");
            if var.ty.as_array().is_some_and(|array| array.length.is_none()) {
                self.error(offset, "array dimensions of struct members must be explicit");
            }
            self.check_rules(&var, Role::Field);
            if let Some(initializer) = declarator.initializer()
                && !self.options.allows(Leniency::LooseStructs)
            {
                self.error(initializer.offset(), "struct members cannot have default values");
            }
            let bit_width = bit_field.and_then(|node| self.bit_width(node, &var));
            fields.push(Field { var, is_base: false, bit_width });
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

fn is_static(decl: ast::VarDecl<'_>) -> bool {
    decl.modifiers().any(|(modifier, _)| modifier == Modifier::Static)
}

/// Whether a member waits until the fields are known. Constants do not: they may size the fields.
fn needs_complete_type(member: Decl<'_>) -> bool {
    match member {
        Decl::Function(_) => true,
        Decl::Template(template) => matches!(template.decl(), Some(Decl::Function(_))),
        Decl::Var(decl) => decl.declarators().all(|declarator| declarator.initializer().is_none()),
        _ => false,
    }
}
