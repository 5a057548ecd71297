//! Enums.

use std::sync::Arc;

use hlsl_syntax::ast;

use crate::{
    checker::Checker,
    const_eval,
    decl::{EnumDef, Modifiers},
    hir::Value,
    lookup::Qualifier,
    scope::Entity,
    types::{Scalar, Type},
};

impl Checker<'_> {
    pub(crate) fn declare_enum(&mut self, node: ast::EnumDef<'_>) -> Type {
        let (name, offset) = node.name().map_or(("", node.offset()), |name| (name.text(), name.offset()));
        if self.options.version < 2017 {
            return self.type_error(node.offset(), "enums need HLSL 2017 or later");
        }
        if !node.is_definition() && !node.is_scoped() && node.underlying().is_none() {
            let Some(name) = node.name() else { return Type::Error };
            return self.named_type(&Qualifier::Unqualified, ast::Segment { name, args: None }, "enum type").0;
        }
        let written = node.underlying().map(|id| match self.resolve_type_id(id) {
            Type::Scalar(scalar) if !scalar.is_float() => scalar,
            ty => {
                if !ty.is_error() {
                    self.error(id.offset(), format!("non-integral type '{ty}' is an invalid underlying type"));
                }
                Scalar::I32
            }
        });
        let enumerators = self.enumerators(node, written);
        let underlying = written.unwrap_or_else(|| holding(enumerators.iter().map(|(_, value)| *value)));
        let (id, loc) = (self.new_id(name, offset), self.loc(offset));
        let (is_scoped, enclosing) = (node.is_scoped(), self.frame.scope.clone());
        let ty = Type::Enum(Arc::new(EnumDef { id, name: name.into(), underlying, is_scoped, loc, enclosing }));
        self.bind_token(node.name(), Entity::Type(ty.clone(), Modifiers::empty()));
        for (name, value) in enumerators {
            let entity = Entity::Constant(ty.clone(), const_eval::convert(Value::Int(value), Scalar::I64, underlying));
            self.add_symbol(id, name.text(), entity.clone(), self.loc(name.offset()));
            if !is_scoped {
                self.bind_token(Some(name), entity);
            }
        }
        ty
    }

    /// The enumerators' values. Until the enum is complete, they are plain integers.
    fn enumerators<'t>(&mut self, node: ast::EnumDef<'t>, written: Option<Scalar>) -> Vec<(ast::Token<'t>, i64)> {
        let block = self.frame.locals.open();
        let mut enumerators = Vec::new();
        let mut next = 0;
        for enumerator in node.enumerators() {
            let given = enumerator.value().and_then(|value| self.integer_constant(value, "an enumerator's value"));
            let value = given.unwrap_or(next);
            let underlying = written.unwrap_or_else(|| holding([value].into_iter()));
            next = value.wrapping_add(1);
            let Some(name) = enumerator.name() else { continue };
            let held = const_eval::convert(Value::Int(value), Scalar::I64, underlying);
            let loc = self.loc(name.offset());
            let earlier =
                self.frame.locals.declare(name.text().into(), Entity::Constant(Type::Scalar(underlying), held), loc);
            match earlier.map(|earlier| earlier.loc) {
                Some(earlier) => self.redefinition(name.text(), loc.offset, earlier),
                None => enumerators.push((name, value)),
            }
        }
        self.frame.locals.close(block);
        enumerators
    }
}

/// The first of `int`, `uint` and `int64_t` that holds all these values.
fn holding(mut values: impl Iterator<Item = i64> + Clone) -> Scalar {
    match () {
        () if values.clone().all(|value| i32::try_from(value).is_ok()) => Scalar::I32,
        () if values.all(|value| u32::try_from(value).is_ok()) => Scalar::U32,
        () => Scalar::I64,
    }
}
