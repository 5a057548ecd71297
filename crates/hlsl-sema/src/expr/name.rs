//! Names used as values.

use hlsl_syntax::ast;

use crate::{
    builtin_types,
    checker::Checker,
    decl::Modifiers,
    hir::{ExprId, ExprKind, Value},
    intrinsics::{self, Namespace},
    lookup::Found,
    resolve_value::Resolved,
    scope::Entity,
    templates::TemplateKind,
    types::{TemplateArg, Type},
};

/// What stands where either would do.
pub(crate) enum TypeOrValue {
    Type(Type, Modifiers),
    Value(ExprId),
}

impl Checker<'_> {
    /// Checks what the parser took for an expression. It cannot tell the types in a scope that depends on arguments.
    pub(crate) fn type_or_value(&mut self, expr: ast::Expr<'_>) -> TypeOrValue {
        let ast::Expr::Name(path) = expr else { return TypeOrValue::Value(self.expr(expr)) };
        if let Some(answer) = self.is_same(path) {
            return TypeOrValue::Value(answer);
        }
        let Some((qualifier, segment)) = self.split_path(path) else {
            return TypeOrValue::Value(self.error_expr(path.offset()));
        };
        let is_type = match self.search_in(&qualifier, segment.name.text()) {
            Found::Entities(entities) => match entities
                .iter()
                .find(|entity| !matches!(entity, Entity::Specialization(_) | Entity::MemberDefinition(_)))
            {
                Some(Entity::Template(template)) => template.kind != TemplateKind::Variable,
                entity => entity.is_some_and(Entity::is_type),
            },
            Found::Nothing(namespace) => builtin_types::lookup(namespace, segment.name.text(), self.options).is_some(),
            Found::Field(..) => false,
        };
        if is_type {
            let (ty, modifiers) = self.mentioned_name(&qualifier, segment, "type name");
            return TypeOrValue::Type(ty, modifiers);
        }
        let resolved = self.resolve_in(&qualifier, segment);
        TypeOrValue::Value(self.named_value(resolved, segment.name))
    }

    pub(super) fn name_expr(&mut self, path: ast::Path<'_>) -> ExprId {
        if path.simple().is_none()
            && let Some(answer) = self.is_same(path)
        {
            return answer;
        }
        let resolved = self.resolve_value(path);
        self.named_value(resolved, last_name(path))
    }

    /// `std::is_same<A, B>::value`, the one type trait that is built in.
    fn is_same(&mut self, path: ast::Path<'_>) -> Option<ExprId> {
        if !path.segments().map(|segment| segment.name.text()).eq(["std", "is_same", "value"]) {
            return None;
        }
        // As in DXC, the second may also be a reference to the first.
        let are_same = |a: &TemplateArg, b: &TemplateArg| {
            a == b
                || (a.as_type().is_some()
                    && a.as_type() == b.as_type()
                    && a.qualifiers() | Modifiers::REFERENCE == b.qualifiers())
        };
        Some(match self.template_args(path.segments().nth(1)?.args).as_deref() {
            Some([a, b]) => self.add(ExprKind::Literal(Value::Bool(are_same(a, b))), Type::BOOL, path.offset()),
            Some(_) => self.fail(path.offset(), "'std::is_same' takes two types"),
            None => self.error_expr(path.offset()),
        })
    }

    /// The value that a name stands for; a field is one of `this`.
    pub(super) fn named_value(&mut self, resolved: Resolved, name: ast::Token<'_>) -> ExprId {
        let offset = name.offset();
        match resolved {
            Resolved::Local(local) => self.add(ExprKind::Local(local), self.frame.body[local].ty.clone(), offset),
            Resolved::Global(global) => {
                let ty = global.var.ty.clone();
                self.add(ExprKind::Global(global), ty, offset)
            }
            Resolved::Constant(ty, value) => self.add(ExprKind::Literal(value), ty, offset),
            Resolved::Field(path) => {
                let this = self.this_expr(offset);
                self.fields(this, &path, offset)
            }
            Resolved::Functions(_) => self.fail(offset, format!("function '{}' must be called", name.text())),
            Resolved::Type(ty) if !ty.is_error() => self.fail(offset, format!("'{ty}' is a type, not a value")),
            Resolved::NotFound(namespace) => self.built_in_value(namespace, name),
            Resolved::Type(_) | Resolved::Error => self.error_expr(offset),
        }
    }

    fn built_in_value(&mut self, namespace: Namespace, name: ast::Token<'_>) -> ExprId {
        let (name, offset) = (name.text(), name.offset());
        if let Some(value) = intrinsics::constant(namespace, name) {
            return self.add(ExprKind::Literal(Value::Int(value.into())), Type::UINT, offset);
        }
        if let Some(heap) = builtin_types::heap(name, self.options).filter(|_| namespace == Namespace::Global) {
            let ty = heap.var.ty.clone();
            return self.add(ExprKind::Global(heap), ty, offset);
        }
        if intrinsics::lookup(namespace, name).is_some() {
            return self.fail(offset, format!("function '{name}' must be called"));
        }
        self.undeclared(offset, "identifier", name);
        self.error_expr(offset)
    }

    pub(super) fn this_expr(&mut self, offset: u32) -> ExprId {
        match self.frame.function.as_ref().and_then(|function| function.receiver.clone()) {
            Some(receiver) => self.add(ExprKind::This, Type::Struct(receiver), offset),
            None => self.fail(offset, "'this' can only be used in a method that is not static"),
        }
    }
}

/// The part of a path after its last `::`.
pub(super) fn last_name(path: ast::Path<'_>) -> ast::Token<'_> {
    path.simple().or_else(|| Some(path.segments().last()?.name)).unwrap_or_else(|| ast::View::syntax(path))
}
