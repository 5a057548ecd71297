//! Instances of function templates, and the bodies that templates' members have outside their structs.

use std::sync::Arc;

use hlsl_syntax::ast::{self, Decl, TemplateParam};

use super::{Template, deduce::Deduction, innermost, param_name};
use crate::{
    checker::Checker,
    decl::{DeclId, Function, Modifiers, StructDef},
    scope::{Callable, Entity, Scope},
    types::{TemplateArg, Type},
};

fn function_of(template: ast::Template<'_>) -> Option<ast::Function<'_>> {
    if let Decl::Function(function) = innermost(template)? { Some(function) } else { None }
}

impl Checker<'_> {
    /// The instance of `template` for a call, unless deduction or substitution fails.
    pub(crate) fn deduce(
        &mut self,
        template: &Arc<Template>,
        explicit: &[TemplateArg],
        args: &[Type],
    ) -> Option<Arc<Function>> {
        self.deduce_with_result(template, explicit, args, None).map(Arc::new)
    }

    fn deduce_with_result(
        &mut self,
        template: &Template,
        explicit: &[TemplateArg],
        args: &[Type],
        result: Option<&Type>,
    ) -> Option<Function> {
        let node = template.node()?;
        let function = function_of(node)?;
        let mut deduction = Deduction::new(template, node, explicit);
        for (param, arg) in function.params().zip(args) {
            deduction.match_type(self, param.ty(), param.dimensions(), (arg, Modifiers::empty()));
        }
        if let Some(result) = result {
            deduction.match_type(self, function.ty(), function.dimensions(), (result, Modifiers::empty()));
        }
        if deduction.has_conflict || args.len() > function.params().count() {
            return None;
        }
        let offset = template.loc.offset;
        self.silently(|checker| {
            let bindings = checker.bind_args(template, &deduction.args, offset)?;
            checker.inside_template(template, bindings.scope(template), offset, |checker| {
                checker.signature(function, &bindings.args)
            })
        })
    }

    /// `template <> float f<float>(float x) { ... }`: a plain function with the id of the instance that it replaces.
    pub(super) fn specialize_function(&mut self, node: ast::Function<'_>) {
        let scope = node.qualifier().map_or(Some(self.frame.scope.clone()), |path| self.qualified_scope(path));
        let (Some(scope), Some(explicit)) = (scope, self.template_args(node.template_args())) else { return };
        let Some(mut function) = self.in_scope(scope.clone(), |checker| checker.signature(node, &[])) else { return };
        let types: Vec<_> = function.params.iter().map(|param| param.var.ty.clone()).collect();
        let mut candidates = self.templates_named(scope.owner(), function.name());
        candidates.sort_by_key(|template| std::cmp::Reverse(template.specificity));
        let replaced = candidates.iter().find_map(|template| {
            let instance = self.deduce_with_result(template, &explicit, &types, Some(&function.result.ty))?;
            let is_same = instance.params.iter().map(|param| &param.var.ty).eq(&types)
                && instance.result.ty == function.result.ty;
            is_same.then_some(instance)
        });
        match replaced {
            Some(instance) => {
                (function.id, function.template_args, function.receiver) =
                    (instance.id, instance.template_args, instance.receiver);
                self.out.functions.push(Arc::new(function));
            }
            // A plain method of one instance of a struct template.
            None if node.qualifier().is_some() => self.declare_function(node),
            None => {
                _ = self.error(
                    function.result.loc.offset,
                    format!("no function template matches this specialisation of '{}'", function.name()),
                )
            }
        }
    }

    fn templates_named(&self, owner: DeclId, name: &str) -> Vec<Arc<Template>> {
        let templates = self.declarations(owner, name).filter_map(|(entity, ..)| match entity {
            Entity::Callable(Callable::Template(template)) => Some(template.clone()),
            _ => None,
        });
        templates.collect()
    }

    pub(super) fn member_definitions(&self, name: &str) -> Vec<Arc<Template>> {
        let templates = self.declarations(DeclId::default(), name).filter_map(|(entity, ..)| match entity {
            Entity::MemberDefinition(template) => Some(template.clone()),
            _ => None,
        });
        templates.collect()
    }

    /// Finds the definition of an instance that was called through a declaration without a body.
    pub(crate) fn find_body(&mut self, declared: &Function) -> Option<Function> {
        let types: Vec<_> = declared.params.iter().map(|param| param.var.ty.clone()).collect();
        let is_it = |function: &Function| function.id == declared.id && function.body.is_some();
        let redeclared = self.templates_named(declared.scope.owner(), declared.name()).iter().find_map(|template| {
            self.deduce_with_result(template, &declared.template_args, &types, None).filter(is_it)
        });
        redeclared.or_else(|| {
            let owner = self.with_members(declared.scope.enclosing_struct()?);
            self.member_definitions(declared.name()).iter().find_map(|template| {
                let node = function_of(template.node()?)?;
                let scope = self.member_scope(template, node.qualifier()?, &owner, &declared.template_args)?;
                let signature = |checker: &mut Self| checker.signature(node, &declared.template_args);
                let function =
                    self.silently(|checker| checker.inside_template(template, scope, 0, signature)).filter(is_it)?;
                Some(Function { receiver: declared.receiver.clone(), ..function })
            })
        })
    }

    /// The scope of a member defined outside `owner`, if its `qualifier` names that struct.
    /// `own_args` are those of the member, if it is a template itself.
    pub(super) fn member_scope(
        &mut self,
        template: &Template,
        qualifier: ast::Path<'_>,
        owner: &Arc<StructDef>,
        own_args: &[TemplateArg],
    ) -> Option<Scope> {
        let segment = qualifier.segments().last().filter(|segment| segment.name.text() == owner.name)?;
        let mut head = Some(template.node()?);
        let mut pairs: Vec<(TemplateParam<'_>, TemplateArg)> = Vec::new();
        if let Some(written) = segment.args {
            let outer = head.take()?;
            let mut deduction = Deduction::new(template, outer, &[]);
            deduction.match_args(self, written, owner.template_args());
            pairs =
                outer.params().zip(deduction.args).map(|(param, arg)| Some((param, arg?))).collect::<Option<_>>()?;
            head = if let Decl::Template(inner) = outer.decl()? { Some(inner) } else { None };
        }
        pairs.extend(head.into_iter().flat_map(|head| head.params()).zip(own_args.iter().cloned()));
        let inside = owner.enclosing.structure(owner);
        let names = self.in_frame(template.source.clone(), inside.clone(), |checker| {
            let entity = |(param, arg)| Some((param_name(param).into(), checker.bind_arg(param, Some(arg)).ok()?.1));
            pairs.into_iter().map(entity).collect::<Option<_>>()
        })?;
        let scope = inside.with_bindings(names, DeclId(crate::fingerprint::fingerprint((owner.id, own_args))), true);
        // A partial specialisation's members must not be taken for those of another instance.
        let named = segment.args.map(|written| {
            self.silently(|checker| {
                checker.inside_template(template, scope.clone(), 0, |checker| checker.template_args(Some(written)))
            })
        });
        named.is_none_or(|named| named.is_some_and(|named| owner.template_args().starts_with(&named))).then_some(scope)
    }
}
