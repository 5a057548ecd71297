//! Instances of struct, alias and variable templates.

use std::sync::Arc;

use hlsl_syntax::{
    Loc,
    ast::{self, Decl},
};

use super::{Bindings, Effect, Instance, Template, TemplateKind, deduce::Deduction, pattern, size_of_args};
use crate::{
    Diagnostic,
    checker::Checker,
    decl::{DeclId, Modifiers, StructDef},
    declare::Role,
    fingerprint::fingerprint,
    scope::{Entity, Scope},
    types::{TemplateArg, Type},
};

/// The most requests that a fault lists, of those that led to its instance.
const MAX_NOTED_REQUESTS: usize = 8;

impl Instance {
    /// The struct before its members are declared.
    fn head(self, enclosing: &Scope, loc: Loc) -> Arc<StructDef> {
        let mut head =
            StructDef::incomplete(self.template.instance_id(&self.args), &self.template.name, enclosing, loc);
        let types = || self.args.iter().filter_map(TemplateArg::as_type);
        head.depth += types().map(Type::depth).max().unwrap_or(0);
        head.content_hash = fingerprint((head.id, types().map(Type::content_hash).collect::<Vec<_>>()));
        head.instance = Some(self);
        Arc::new(head)
    }
}

impl Checker<'_> {
    /// As [`Self::instantiate`], but leaves the instance of a struct incomplete unless it has been made already.
    pub(crate) fn name_instance(
        &mut self,
        template: &Arc<Template>,
        args: Vec<TemplateArg>,
        offset: u32,
    ) -> Option<Entity> {
        if template.kind != TemplateKind::Struct {
            return self.instantiate(template, args, offset);
        }
        let id = template.instance_id(&args);
        if let Some(known) = self.defined.get(&id) {
            self.recorder.mention(id);
            return Some(known.clone());
        }
        let primary = self.latest_declaration(template);
        let bindings = self.bind_with_any_defaults(&primary, args, offset)?;
        let instance = Instance::new(&primary, &bindings.args);
        let head = Type::Struct(instance.head(&primary.scope, primary.loc));
        Some(Entity::Type(self.within_limits(head, offset), Modifiers::empty()))
    }

    fn latest_declaration(&self, template: &Arc<Template>) -> Arc<Template> {
        let latest = self.primary(template.scope.owner(), &template.name);
        latest.filter(|latest| latest.id == template.id).unwrap_or_else(|| template.clone())
    }

    /// The type or variable that `template` gives for `args`. `None` has been reported.
    pub(crate) fn instantiate(
        &mut self,
        template: &Arc<Template>,
        args: Vec<TemplateArg>,
        offset: u32,
    ) -> Option<Entity> {
        if let Some(known) = self.known_instance(template.instance_id(&args)) {
            return Some(known);
        }
        self.declare_instance_around(&template.scope);
        let primary = self.latest_declaration(template);
        let bindings = self.bind_with_any_defaults(&primary, args, offset)?;
        let id = primary.instance_id(&bindings.args);
        self.known_instance(id).or_else(|| {
            let instance = Instance::new(&primary, &bindings.args);
            let args = instance.args.clone();
            self.replay_or_make(id, &args, |checker| checker.make_instance(id, instance, bindings, offset))
        })
    }

    fn known_instance(&mut self, id: DeclId) -> Option<Entity> {
        self.defined.get(&id).cloned().inspect(|_| self.recorder.depend_on(id))
    }

    fn make_instance(&mut self, id: DeclId, instance: Instance, bindings: Bindings, offset: u32) -> Option<Entity> {
        let primary = instance.template.clone();
        let (chosen, bindings) = self.specialization(&primary, &bindings.args, offset).unwrap_or((primary, bindings));
        let scope = chosen.scope.with_bindings(bindings.names, id, true);
        let first_fault = self.out.diagnostics.len();
        let entity = self.inside_template(&chosen, scope, offset, |checker| match chosen.node()?.decl()? {
            Decl::Alias(alias) => Some(checker.aliased(alias)),
            Decl::Var(decl) => match (decl.declarators().next(), decl.ty()) {
                (Some(declarator), _) => Some(checker.variable_instance(id, decl, declarator)),
                (None, ast::Type::Struct(node)) => Some(checker.struct_instance(id, node, &chosen, instance)),
                _ => None,
            },
            _ => None,
        });
        let (requested, faults) = (self.loc(offset), &mut self.out.diagnostics);
        for fault in faults[first_fault..].iter_mut().filter(|fault| fault.notes.len() < MAX_NOTED_REQUESTS) {
            fault.note(requested, format!("in the instance of '{}' that is requested here", chosen.name));
        }
        // An alias's faults are those of whoever names it, so that they can rule out an overload.
        if chosen.kind != TemplateKind::Alias || faults.len() == first_fault {
            self.instance_diagnostics.extend(faults.drain(first_fault..));
            self.out.has_faulty_instance |= !self.instance_diagnostics.is_empty();
            self.apply(Effect::Define(id, entity.clone()?));
        }
        entity
    }

    /// Defaults may stand on any one declaration of a template.
    pub(super) fn bind_with_any_defaults(
        &mut self,
        primary: &Template,
        args: Vec<TemplateArg>,
        offset: u32,
    ) -> Option<Bindings> {
        let mut args: Vec<_> = args.into_iter().map(Some).collect();
        if args.len() < primary.node()?.params().count() {
            let completed =
                self.entities(primary.scope.owner(), &primary.name).into_iter().find_map(|entity| match entity {
                    Entity::Template(earlier) if earlier.loc != primary.loc => {
                        self.silently(|checker| checker.bind_args(&earlier, &args, offset))
                    }
                    _ => None,
                });
            args = completed.map_or(args, |bindings| bindings.args.into_iter().map(Some).collect());
        }
        self.bind_args(primary, &args, offset)
    }

    /// The most specialised pattern that `args` fit.
    fn specialization(
        &mut self,
        primary: &Template,
        args: &[TemplateArg],
        offset: u32,
    ) -> Option<(Arc<Template>, Bindings)> {
        let kept_under = |owner| {
            self.declarations(owner, &primary.name).filter_map(|(entity, ..)| match entity {
                Entity::Specialization(template) => Some(template.clone()),
                _ => None,
            })
        };
        if let Some(full) = kept_under(primary.instance_id(args)).next() {
            return Some((full, Bindings::default()));
        }
        let partial: Vec<_> = kept_under(primary.scope.owner()).collect();
        let fit = |template: Arc<Template>| {
            let bindings = self.silently(|checker| checker.fit_pattern(primary, &template, args, offset))?;
            // The more a pattern spells out, the less of the arguments is left to its parameters.
            Some(((size_of_args(&bindings.args), !template.is_definition), template, bindings))
        };
        let mut fitting: Vec<_> = partial.into_iter().filter_map(fit).collect();
        fitting.sort_by_key(|(rank, ..)| *rank);
        if let [(best, first, _), (next, second, _), ..] = &fitting[..]
            && best == next
            && first.is_definition
        {
            let message = format!("two specialisations of '{}' fit these arguments equally well", primary.name);
            let mut error = Diagnostic::error(self.loc(offset), message);
            error.note(second.loc, "it could be this one").note(first.loc, "or this one");
            self.instance_diagnostics.push(error);
        }
        fitting.into_iter().next().map(|(_, template, bindings)| (template, bindings))
    }

    fn fit_pattern(
        &mut self,
        primary: &Template,
        template: &Template,
        args: &[TemplateArg],
        offset: u32,
    ) -> Option<Bindings> {
        let node = template.node()?;
        let written = pattern(node.decl()?)?;
        let mut deduction = Deduction::new(template, node, &[]);
        deduction.match_args(self, written, args);
        let bindings = self.bind_args(template, &deduction.args, offset)?;
        let scope =
            template.written_in.with_bindings(bindings.names.clone(), template.instance_id(&bindings.args), true);
        let substituted =
            self.inside_template(template, scope, offset, |checker| checker.template_args(Some(written)))?;
        (self.bind_with_any_defaults(primary, substituted, offset)?.args == args).then_some(bindings)
    }

    fn struct_instance(
        &mut self,
        id: DeclId,
        node: ast::StructDef<'_>,
        template: &Template,
        instance: Instance,
    ) -> Entity {
        let entity = |def: &Arc<StructDef>| Entity::Type(Type::Struct(def.clone()), Modifiers::empty());
        let head = instance.head(&self.frame.scope, template.loc);
        if !node.is_definition() {
            return entity(&head);
        }
        self.apply(Effect::Define(id, entity(&head)));
        let ty = self.define_struct(node, &head);
        if let Type::Struct(def) = &ty {
            self.apply(Effect::StructInstance(def.clone()));
        }
        Entity::Type(ty, Modifiers::empty())
    }

    fn variable_instance(&mut self, id: DeclId, decl: ast::VarDecl<'_>, declarator: ast::Declarator<'_>) -> Entity {
        let shared = self.shared_parts(decl);
        let (mut var, _) = self.variable(&shared, declarator, Role::Global);
        var.modifiers |= Modifiers::STATIC;
        Entity::Global(self.global(id, var, declarator.initializer(), None))
    }

    /// The struct that `template <...> struct S<T>::name { ... };` defines for the instance being declared.
    pub(crate) fn define_struct_from_outside(&mut self, head: &Arc<StructDef>) -> Option<Type> {
        let owner = self.frame.scope.enclosing_struct()?.clone();
        self.member_definitions(&head.name).into_iter().find_map(|template| {
            let Decl::Var(decl) = template.node()?.decl()? else { return None };
            let ast::Type::Struct(node) = decl.ty() else { return None };
            let scope = self.member_scope(&template, node.qualifier()?, &owner, &[])?;
            let head = Arc::new(StructDef::incomplete(head.id, &head.name, &scope, template.loc));
            let define = |checker: &mut Self| Some(checker.define_struct(node, &head));
            self.inside_template(&template, scope, head.loc.offset, define)
        })
    }

    /// The initialiser that `template <...> T S<T>::name = ...;` gives a static member of the instance being declared.
    pub(crate) fn define_member_from_outside(
        &mut self,
        id: DeclId,
        var: &crate::decl::Variable,
    ) -> Option<Arc<crate::decl::Global>> {
        let owner = self.frame.scope.enclosing_struct()?.clone();
        self.member_definitions(&var.name).into_iter().find_map(|template| {
            let Some(Decl::Var(decl)) = super::innermost(template.node()?) else { return None };
            let declarator = decl.declarators().next()?;
            let scope = self.member_scope(&template, declarator.qualifier()?, &owner, &[])?;
            let define = |checker: &mut Self| Some(checker.global(id, var.clone(), declarator.initializer(), None));
            self.inside_template(&template, scope, var.loc.offset, define)
        })
    }
}
