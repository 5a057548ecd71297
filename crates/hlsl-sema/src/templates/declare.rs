//! Declares templates and their specialisations.

use super::{Template, TemplateKind, deduce, heads, innermost, pattern};
use crate::{
    checker::Checker,
    decl::DeclId,
    fingerprint::fingerprint,
    lookup::Qualifier,
    scope::{Callable, Entity, Scope},
};
use hlsl_syntax::ast::{self, Decl, View};
use std::sync::Arc;

/// What the declaration under `template <...>` declares.
struct Subject<'t> {
    name: ast::Token<'t>,
    kind: TemplateKind,
    is_definition: bool,
    /// The namespace or struct that it belongs to, if it is written outside that.
    qualifier: Option<ast::Path<'t>>,
}

impl<'t> Subject<'t> {
    fn of(decl: Decl<'t>) -> Option<Subject<'t>> {
        let (name, kind, is_definition, qualifier) = match decl {
            Decl::Function(node) => (node.name(), TemplateKind::Function, node.body().is_some(), node.qualifier()),
            Decl::Alias(alias) => (alias.name(), TemplateKind::Alias, true, None),
            Decl::Var(var) => match (var.declarators().next(), var.ty()) {
                (Some(declarator), _) => (declarator.name(), TemplateKind::Variable, true, declarator.qualifier()),
                (None, ast::Type::Struct(def)) => {
                    (def.name(), TemplateKind::Struct, def.is_definition(), def.qualifier())
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Subject { name: name?, kind, is_definition, qualifier })
    }

    /// Whether this is `T S::name = ...;`.
    fn is_static_member(&self, decl: Decl<'_>) -> bool {
        self.kind == TemplateKind::Variable && self.qualifier.is_some() && pattern(decl).is_none()
    }
}

impl Checker<'_> {
    pub(crate) fn declare_template(&mut self, node: ast::Template<'_>) {
        if self.options.version < 2021 {
            self.error(node.offset(), "'template' is a reserved keyword before HLSL 2021");
            return;
        }
        let Some(decl) = innermost(node) else { return };
        let has_params = heads(node).any(|head| head.params().next().is_some());
        match (decl, Subject::of(decl)) {
            (_, None) => {
                _ = self.error(decl.offset(), "only a named struct, function, alias or variable can be a template")
            }
            (Decl::Function(_), Some(subject)) if !has_params && self.frame.scope.is_generic() => {
                self.error(subject.name.offset(), "a method cannot be specialised inside a struct template");
            }
            (Decl::Function(function), _) if !has_params => self.specialize_function(function),
            (Decl::Function(function), Some(subject)) if function.template_args().is_some() => {
                self.error(subject.name.offset(), "function templates cannot be partially specialised");
            }
            // A static member of one instance.
            (_, Some(subject)) if subject.is_static_member(decl) && !has_params => self.declare(decl),
            (_, Some(subject)) => self.declare_subject(node, decl, &subject),
        }
    }

    fn declare_subject(&mut self, node: ast::Template<'_>, decl: Decl<'_>, subject: &Subject<'_>) {
        let mut template = self.new_template(node, subject);
        template.specificity = deduce::specificity(node, decl);
        self.out.declares_template = true;
        if let Some(qualifier) = subject.qualifier {
            let is_of_instance = qualifier.segments().any(|segment| segment.args.is_some());
            let is_type_or_variable = subject.kind != TemplateKind::Function && !subject.is_static_member(decl);
            let is_plain_member = node.params().next().is_some() && heads(node).count() == 1;
            if is_of_instance && is_type_or_variable && !(is_plain_member && pattern(decl).is_none()) {
                let message = "this member of a struct template must be defined or specialised inside that template";
                self.error(subject.name.offset(), message);
                return;
            }
            let scope = if is_of_instance { None } else { self.qualified_scope(qualifier) };
            let Some(scope) = scope.filter(|scope| is_type_or_variable || scope.enclosing_struct().is_none()) else {
                // Kept in the global namespace, where every instance can find it.
                let loc = template.loc;
                return self.add_symbol(
                    DeclId::default(),
                    subject.name.text(),
                    Entity::MemberDefinition(template.into()),
                    loc,
                );
            };
            template.move_to(scope);
        }
        match pattern(decl) {
            Some(written) => self.add_specialization(template, node.params().next().is_none().then_some(written)),
            None => self.in_scope(template.scope.clone(), |checker| checker.add_primary(template.into())),
        }
    }

    fn new_template(&self, node: ast::Template<'_>, subject: &Subject<'_>) -> Template {
        let &Subject { name, kind, is_definition, .. } = subject;
        let mut template = Template {
            name: name.text().into(),
            loc: self.loc(name.offset()),
            id: DeclId::default(),
            kind,
            is_definition,
            specificity: 0,
            source: self.frame.source.clone(),
            offset: node.offset(),
            scope: Scope::default(),
            written_in: self.frame.scope.clone(),
        };
        template.source.horizon.get_or_insert_with(|| self.env.horizon());
        template.move_to(self.frame.scope.clone());
        template
    }

    fn add_primary(&mut self, template: Arc<Template>) {
        self.announce_member_templates(&template);
        self.out.templates.push(template.clone());
        let (name, loc) = (template.name.clone(), template.loc);
        let entity = match template.kind {
            TemplateKind::Function => Entity::Callable(Callable::Template(template)),
            _ => Entity::Template(template),
        };
        self.bind(&name, entity, loc);
    }

    /// `exact` are the arguments of a full specialisation.
    fn add_specialization(&mut self, template: Template, exact: Option<ast::TemplateArgs<'_>>) {
        let (name, loc) = (template.name.clone(), template.loc);
        let through_using = || self.search_in(&Qualifier::Namespace(template.scope.clone()), &name).template();
        let Some(primary) = self.primary(template.scope.owner(), &name).or_else(through_using) else {
            self.error(loc.offset, format!("'{name}' is specialised, but no such template is declared here"));
            return;
        };
        let mut owner = primary.scope.owner();
        if let Some(written) = exact {
            let args = self.template_args(Some(written));
            let Some(bindings) = args.and_then(|args| self.bind_with_any_defaults(&primary, args, written.offset()))
            else {
                return;
            };
            // A full specialisation is kept under the id of the instance that it replaces.
            owner = primary.instance_id(&bindings.args);
            let earlier = self.declarations(owner, &name).find_map(|(entity, ..)| match entity {
                Entity::Specialization(earlier) if earlier.is_definition => Some(earlier.loc),
                _ => None,
            });
            match earlier {
                Some(earlier) if template.is_definition => return self.redefinition(&name, loc.offset, earlier),
                Some(_) => return,
                None => {}
            }
        }
        let template = Arc::new(Template { scope: primary.scope.clone(), ..template });
        self.announce_member_templates(&template);
        self.add_symbol(owner, &name, Entity::Specialization(template), loc);
    }

    /// Lets the parser know of the templates inside a struct template, before there is an instance to ask.
    fn announce_member_templates(&mut self, outer: &Template) {
        let Some(decl) = outer.node().and_then(innermost).filter(|_| outer.kind == TemplateKind::Struct) else {
            return;
        };
        if self.frame.scope.is_generic() {
            return;
        }
        for node in decl.syntax().descendants().filter_map(ast::Template::cast) {
            if let Some(subject) = innermost(node).and_then(Subject::of) {
                let member = Arc::new(self.new_template(node, &subject));
                let loc = member.loc;
                self.add_symbol(outer.id, subject.name.text(), Entity::MemberDefinition(member), loc);
            }
        }
    }
}

impl Template {
    /// Makes it a member of `scope`.
    fn move_to(&mut self, scope: Scope) {
        self.id = match self.kind {
            TemplateKind::Function => DeclId(fingerprint((scope.id(), self.loc))),
            _ => scope.member_id(&self.name),
        };
        self.scope = scope;
    }
}
