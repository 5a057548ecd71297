//! Tells the parser which names are types and templates.

use crate::lookup::{Found, Qualifier};
use crate::{
    builtin_types,
    checker::Checker,
    scope::{Callable, Entity, Scope},
    templates::{Template, TemplateKind},
};
use hlsl_syntax::{NameKind, Oracle};

impl Oracle for Checker<'_> {
    fn classify(&self, qualifiers: &[&str], name: &str) -> NameKind {
        if self.env.many_overloads(name).is_some() && self.frame.locals.get(name).is_none() {
            return NameKind::Value;
        }
        if (qualifiers, name) == (&["std"], "is_same") {
            return NameKind::TypeTemplate;
        }
        let mut qualifier = Qualifier::Unqualified;
        for (index, &part) in qualifiers.iter().enumerate() {
            let global = part.is_empty().then(|| Qualifier::Namespace(Scope::default()));
            match global.or_else(|| self.plain_qualifier(&qualifier, part)) {
                Some(inner) => qualifier = inner,
                None => {
                    let owner = self.search_in(&qualifier, part).template().filter(|_| index + 1 == qualifiers.len());
                    return self.classify_in_instance(owner.as_deref(), name);
                }
            }
        }
        let entities = match self.search_in(&qualifier, name) {
            Found::Nothing(_) if let Qualifier::Struct(def) = &qualifier => {
                return self.classify_in_instance(def.instance.as_ref().map(|instance| &*instance.template), name);
            }
            Found::Entities(entities) => entities,
            Found::Field(..) => return NameKind::Value,
            Found::Nothing(namespace) => return builtin_types::classify(namespace, name, self.options),
        };
        let kind_of = |entity: &Entity| match entity {
            Entity::Template(template) if template.kind != TemplateKind::Variable => Some(NameKind::TypeTemplate),
            Entity::Template(_) | Entity::Callable(Callable::Template(_)) => Some(NameKind::FunctionTemplate),
            Entity::Type(..) => Some(NameKind::Type),
            Entity::Callable(_) | Entity::Specialization(_) | Entity::MemberDefinition(_) => None,
            _ => Some(NameKind::Value),
        };
        entities.iter().find_map(kind_of).unwrap_or(NameKind::Value)
    }

    fn is_member_template(&self, name: &str) -> bool {
        self.env.chain(name).is_some_and(|chain| chain.has_member_template)
    }
}

impl Checker<'_> {
    /// Classifies a member of a scope whose members are not declared yet: an instance of `owner`, if that is known.
    fn classify_in_instance(&self, owner: Option<&Template>, name: &str) -> NameKind {
        if owner.is_some_and(|owner| owner.declares_type(name)) {
            NameKind::Type
        } else if self.env.chain(name).is_some_and(|chain| chain.has_template) {
            NameKind::Unknown
        } else {
            NameKind::NoTemplate
        }
    }
}
