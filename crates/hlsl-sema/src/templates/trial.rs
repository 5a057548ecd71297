//! Checks a template that nothing uses, by instantiating it with [`Type::Error`] for every argument.
//!
//! Whatever depends on an argument is then silently in error. Of the other faults only two kinds are certain to be
//! faults of every instance: syntax errors and undeclared names.

use std::sync::Arc;

use super::{Template, TemplateKind};
use crate::{
    checker::{Checked, Checker},
    decl::Function,
    scope::{Callable, Entity},
    types::{TemplateArg, Type},
};

const PLACEHOLDER: TemplateArg = TemplateArg::Type(Type::Error);

impl Checker<'_> {
    /// The faults of a template's declaration, and the functions whose bodies can then be tried.
    pub(crate) fn try_template(mut self, template: &Arc<Template>) -> (Checked, Vec<Arc<Function>>) {
        let args = vec![PLACEHOLDER; template.node().map_or(0, |node| node.params().count())];
        let mut functions = Vec::new();
        if template.kind == TemplateKind::Function {
            functions.extend(self.deduce(template, &args, &[]));
        } else {
            self.instantiate(template, args, template.loc.offset);
            functions.extend(self.declared.values().flatten().filter_map(|(entity, _)| match entity {
                Entity::Callable(Callable::Function(method)) if method.is_trial() => Some(method.clone()),
                _ => None,
            }));
            functions.sort_by_key(|method| method.result.loc.offset);
        }
        self.out.diagnostics.append(&mut self.instance_diagnostics);
        self.out.keep_certain_faults();
        (self.out, functions)
    }
}

impl Function {
    /// Whether this is an instance with placeholders for arguments, or a method of one.
    pub(crate) fn is_trial(&self) -> bool {
        let of_owner = self.scope.enclosing_struct().map_or(&[][..], |owner| owner.template_args());
        self.template_args.contains(&PLACEHOLDER) || of_owner.contains(&PLACEHOLDER)
    }
}

impl Checked {
    /// Forgets all but the undeclared names.
    pub(crate) fn keep_certain_faults(&mut self) {
        let Checked { mut diagnostics, misspellings, mentions, made, has_faulty_instance, .. } = std::mem::take(self);
        let places: rustc_hash::FxHashSet<_> = misspellings.iter().map(|misspelling| misspelling.loc).collect();
        diagnostics.retain(|diagnostic| diagnostic.loc.is_some_and(|loc| places.contains(&loc)));
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.notes.clear());
        *self = Checked { diagnostics, misspellings, mentions, made, has_faulty_instance, ..Checked::default() };
    }
}
