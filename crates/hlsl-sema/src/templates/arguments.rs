//! Binds a template's parameters to arguments.

use super::{Bindings, Instance, Template, param_name};
use crate::{
    checker::Checker,
    const_eval,
    decl::{Modifiers, StructDef},
    hir::Value,
    lookup::Found,
    scope::Entity,
    types::{Scalar, TemplateArg, Type},
};
use hlsl_syntax::ast::{self, TemplateParam};
use std::sync::Arc;

impl Checker<'_> {
    /// Resolves a type between `<` and `>`. A template's bare name gives an incomplete struct that stands for it.
    pub(crate) fn type_argument(&mut self, id: ast::TypeId<'_>) -> (Type, Modifiers) {
        if let ast::Type::Named(path) = id.ty()
            && path.segments().all(|segment| segment.args.is_none())
            && let Some((qualifier, segment)) = self.split_path(path)
            && let Found::Entities(entities) = self.search_in(&qualifier, segment.name.text())
            && let Some(Entity::Template(template)) = entities.last()
            && self.enclosing_instance(template).is_none()
        {
            let mut def = StructDef::incomplete(template.id, &template.name, &template.scope, template.loc);
            def.instance = Some(Instance { template: template.clone(), args: Arc::default() });
            return (Type::Struct(Arc::new(def)), Modifiers::empty());
        }
        self.qualified_type_id(id)
    }

    /// Gives each parameter of `template` its argument or else its default. `None` has been reported at `offset`.
    pub(super) fn bind_args(
        &mut self,
        template: &Template,
        args: &[Option<TemplateArg>],
        offset: u32,
    ) -> Option<Bindings> {
        let node = template.node()?;
        let mut bindings = Bindings::default();
        let mut fault = (args.len() > node.params().count()).then_some("too many template arguments");
        for (index, param) in node.params().enumerate() {
            let given = args.get(index).cloned().flatten();
            let bound = match (param, given) {
                (TemplateParam::Type(_), Some(TemplateArg::Type(ty))) => Ok(bound_type(ty)),
                (_, Some(placeholder @ TemplateArg::Type(Type::Error))) => {
                    Ok((placeholder, Entity::Constant(Type::Error, Value::Int(0))))
                }
                (param, given) => self.in_frame(template.source.clone(), bindings.scope(template), |checker| {
                    checker.bind_arg(param, given)
                }),
            };
            match bound {
                Ok((arg, entity)) => {
                    bindings.args.push(arg);
                    bindings.names.push((param_name(param).into(), entity));
                }
                Err(why) => {
                    fault = Some(why?);
                    break;
                }
            }
        }
        match fault {
            Some(fault) => {
                self.error(offset, format!("{fault} for '{}'", template.name)).note(template.loc, "it is declared here")
            }
            None => return Some(bindings),
        };
        None
    }

    /// Evaluates a default, or converts a value to its parameter's type. An error without a reason has been reported.
    pub(super) fn bind_arg(
        &mut self,
        param: TemplateParam<'_>,
        given: Option<TemplateArg>,
    ) -> Result<(TemplateArg, Entity), Option<&'static str>> {
        const TOO_FEW: Option<&str> = Some("too few template arguments");
        match (param, given) {
            (TemplateParam::Type(param), None) => match self.type_argument(param.default().ok_or(TOO_FEW)?).0 {
                Type::Error => Err(None),
                ty => Ok(bound_type(ty)),
            },
            (TemplateParam::Type(_), Some(_)) => Err(Some("a value is given where a type is needed")),
            (TemplateParam::Value(_), Some(TemplateArg::Type(_))) => {
                Err(Some("a type is given where a value is needed"))
            }
            (TemplateParam::Value(param), given) => {
                let value = match given.and_then(|given| given.as_int()) {
                    Some(value) => value,
                    None => {
                        self.integer_constant(param.default().ok_or(TOO_FEW)?, "a template's argument").ok_or(None)?
                    }
                };
                let ty = self.specifiers(param.modifiers(), param.ty()).0;
                let scalar = ty.scalar().filter(|scalar| !scalar.is_float() && ty.flat_len() == 1);
                let scalar = scalar
                    .ok_or(Some("a value parameter must be an integer, bool or enum").filter(|_| !ty.is_error()))?;
                let held = const_eval::convert(Value::Int(value), Scalar::I64, scalar);
                let canonical = if let Value::Int(converted) = held { converted } else { i64::from(value != 0) };
                Ok((TemplateArg::Int(canonical), Entity::Constant(ty, held)))
            }
        }
    }
}

/// A type argument and what its parameter's name then means: a template, if the type only stands for one.
pub(super) fn bound_type(ty: Type) -> (TemplateArg, Entity) {
    let stood_for =
        ty.as_struct().and_then(|def| def.instance.as_ref().filter(|instance| instance.template.id == def.id));
    let entity = match stood_for {
        Some(instance) => Entity::Template(instance.template.clone()),
        None => Entity::Type(ty.clone(), Modifiers::empty()),
    };
    (TemplateArg::Type(ty), entity)
}
