//! Binds a template's parameters to arguments.

use super::{Bindings, Instance, Template, param_name};
use crate::{
    checker::Checker,
    const_eval,
    decl::{Modifiers, StructDef},
    hir::Value,
    scope::Entity,
    types::{Scalar, TemplateArg, Type},
};
use hlsl_syntax::ast::{self, TemplateParam};
use std::sync::Arc;

impl Checker<'_> {
    /// Resolves a type between `<` and `>`. A template's bare name gives its [stand-in](Template::stand_in).
    pub(crate) fn type_argument(&mut self, id: ast::TypeId<'_>) -> (Type, Modifiers) {
        if let ast::Type::Named(path) = id.ty()
            && path.segments().all(|segment| segment.args.is_none())
            && let Some((qualifier, segment)) = self.split_path(path)
            && let Some(template) = self.search_in(&qualifier, segment.name.text()).template()
            && self.enclosing_instance(&template).is_none()
        {
            return (template.stand_in(), Modifiers::empty());
        }
        self.mentioned_type_id(id)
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
                (TemplateParam::Type(_), Some(arg)) if let Some(entity) = type_entity(&arg) => Ok((arg, entity)),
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
            (TemplateParam::Type(param), None) => {
                let (ty, modifiers) = self.type_argument(param.default().ok_or(TOO_FEW)?);
                let arg = (!ty.is_error()).then(|| TemplateArg::qualified(ty, modifiers)).ok_or(None)?;
                self.bind_arg(TemplateParam::Type(param), Some(arg))
            }
            (TemplateParam::Type(_), Some(arg)) => {
                let entity = type_entity(&arg).ok_or(Some("a value is given where a type is needed"))?;
                Ok((arg, entity))
            }
            (TemplateParam::Value(_), Some(arg)) if arg.as_type().is_some() => {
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
                let scalar =
                    scalar.ok_or((!ty.is_error()).then_some("a value parameter must be an integer, bool or enum"))?;
                let held = const_eval::convert(Value::Int(value), Scalar::I64, scalar);
                let canonical = if let Value::Int(converted) = held { converted } else { i64::from(value != 0) };
                Ok((TemplateArg::Int(canonical), Entity::Constant(ty, held)))
            }
        }
    }
}

/// What a parameter's name means if its argument is a type: a template, if the type only stands for one.
fn type_entity(arg: &TemplateArg) -> Option<Entity> {
    let ty = arg.as_type()?;
    let stood_for =
        ty.as_struct().and_then(|def| def.instance.as_ref().filter(|instance| instance.template.id == def.id));
    Some(match stood_for {
        Some(instance) => Entity::Template(instance.template.clone()),
        None => Entity::Type(ty.clone(), arg.qualifiers()),
    })
}

impl Template {
    /// An incomplete struct that stands for the template, where that is itself an argument.
    pub(super) fn stand_in(self: &Arc<Self>) -> Type {
        let mut def = StructDef::incomplete(self.id, &self.name, &self.scope, self.loc);
        def.instance = Some(Instance::new(self, &[]));
        Type::Struct(Arc::new(def))
    }
}
