//! Declares templates and their specialisations.

use super::{Template, TemplateKind, deduce, innermost, pattern};
use crate::{
    checker::Checker,
    decl::DeclId,
    fingerprint::fingerprint,
    scope::{Callable, Entity},
    types::TemplateArg,
};
use hlsl_syntax::ast::{self, Decl};
use std::sync::Arc;

/// What the declaration under `template <...>` declares.
struct Subject<'t> {
    name: ast::Token<'t>,
    kind: TemplateKind,
    is_definition: bool,
    /// Whether it defines a member outside its struct.
    is_qualified: bool,
}

impl<'t> Subject<'t> {
    fn of(decl: Decl<'t>) -> Option<Subject<'t>> {
        let (name, kind, is_definition, qualifier) = match decl {
            Decl::Function(node) => (node.name(), TemplateKind::Function, node.body().is_some(), node.qualifier()),
            Decl::Alias(alias) => (alias.name(), TemplateKind::Alias, true, None),
            Decl::Var(var) => match (var.declarators().next(), var.ty()) {
                (Some(declarator), _) => (declarator.name(), TemplateKind::Variable, true, declarator.qualifier()),
                (None, ast::Type::Struct(def)) => (def.name(), TemplateKind::Struct, def.is_definition(), None),
                _ => return None,
            },
            _ => return None,
        };
        Some(Subject { name: name?, kind, is_definition, is_qualified: qualifier.is_some() })
    }
}

impl Checker<'_> {
    pub(crate) fn declare_template(&mut self, node: ast::Template<'_>) {
        if self.options.version < 2021 {
            self.error(node.offset(), "'template' is a reserved keyword before HLSL 2021");
            return;
        }
        let Some(decl) = innermost(node) else { return };
        let has_params = node.params().next().is_some() || matches!(node.decl(), Some(Decl::Template(_)));
        match (decl, Subject::of(decl)) {
            (_, None) => {
                _ = self.error(decl.offset(), "only a named struct, function, alias or variable can be a template")
            }
            (Decl::Function(function), _) if !has_params => self.specialize_function(function),
            (Decl::Function(function), Some(subject)) if function.template_args().is_some() => {
                self.error(subject.name.offset(), "function templates cannot be partially specialised");
            }
            // A static member of one instance.
            (_, Some(subject)) if subject.is_qualified && !has_params => self.declare(decl),
            (_, Some(subject)) => {
                let exact =
                    pattern(decl).filter(|_| !has_params).and_then(|args| self.exact_args(subject.name.text(), args));
                let template = Template {
                    exact,
                    specificity: deduce::specificity(node, decl),
                    ..self.new_template(node, &subject)
                };
                self.add_template(Arc::new(template), subject.is_qualified, pattern(decl).is_some());
            }
        }
    }

    fn new_template(&self, node: ast::Template<'_>, subject: &Subject<'_>) -> Template {
        let &Subject { name, kind, is_definition, .. } = subject;
        let (name, loc, scope) = (name.text(), self.loc(name.offset()), self.frame.scope.clone());
        let id =
            if kind == TemplateKind::Function { DeclId(fingerprint((scope.id(), loc))) } else { scope.member_id(name) };
        let (source, offset) = (self.frame.source.clone(), node.offset());
        Template { name: name.into(), loc, id, kind, is_definition, specificity: 0, exact: None, source, offset, scope }
    }

    fn add_template(&mut self, template: Arc<Template>, is_qualified: bool, is_specialization: bool) {
        let (name, loc, owner) = (&template.name.clone(), template.loc, self.frame.scope.owner());
        self.out.declares_template = true;
        if is_qualified {
            // Kept in the global namespace, where every instance can find it.
            self.add_symbol(DeclId::default(), name, Entity::MemberDefinition(template), loc);
        } else if !is_specialization {
            self.out.templates.push(template.clone());
            let entity = match template.kind {
                TemplateKind::Function => Entity::Callable(Callable::Template(template)),
                _ => Entity::Template(template),
            };
            self.bind(name, entity, loc);
        } else if let Some(primary) = self.primary(owner, name) {
            // A full specialisation is kept under the id of the instance that it replaces.
            let owner = template.exact.as_ref().map_or(owner, |args| primary.instance_id(args));
            self.add_symbol(owner, name, Entity::Specialization(template), loc);
        } else {
            self.error(loc.offset, format!("'{name}' is specialised, but no such template is declared here"));
        }
    }

    fn exact_args(&mut self, name: &str, written: ast::TemplateArgs<'_>) -> Option<Vec<TemplateArg>> {
        let primary = self.primary(self.frame.scope.owner(), name)?;
        let args = self.template_args(Some(written))?;
        Some(self.bind_args(&primary, &args.into_iter().map(Some).collect::<Vec<_>>(), written.offset())?.args)
    }
}
