//! Templates. One keeps its syntax tree, and an instance is that tree checked again with the arguments in scope.

mod arguments;
mod budget;
mod declare;
mod deduce;
mod function;
mod instantiate;
mod replay;
mod trial;

use std::sync::Arc;

use hlsl_syntax::{
    Loc, SyntaxKind,
    ast::{self, Decl, TemplateParam, View},
};
use smol_str::SmolStr;

pub use self::budget::MAX_TEMPLATE_STEPS;
pub(crate) use self::{
    budget::Budget,
    replay::{Effect, Recorder, Records},
};
use crate::{
    checker::{Checker, Source},
    decl::{DeclId, StructDef},
    fingerprint::fingerprint,
    scope::{Entity, Scope, ScopeKind},
    types::{TemplateArg, Type},
};

/// How deeply instances may ask for further instances: twice what DXC allows.
pub const MAX_TEMPLATE_DEPTH: u32 = 512;
/// How many instances of structs one declaration or body may ask for, and of functions one unit.
pub const MAX_INSTANCES: usize = 50_000;

/// A template of any kind, or a specialisation of one.
#[derive(Debug)]
pub struct Template {
    /// The name, without qualification.
    pub name: SmolStr,
    /// Where the name stands.
    pub loc: Loc,
    pub(crate) id: DeclId,
    pub(crate) kind: TemplateKind,
    pub(crate) is_definition: bool,
    /// How much of a function's parameter types is fixed. Of two that fit, the higher is the more specialised.
    pub(crate) specificity: u32,
    source: Source,
    offset: u32,
    scope: Scope,
    /// Where the names in its pattern are looked up: not `scope`, for `struct ns::S<T[2]>`.
    written_in: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TemplateKind {
    Struct,
    Alias,
    Variable,
    Function,
}

/// What makes a struct an instance.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    /// The primary template, whichever specialisation was used.
    pub(crate) template: Arc<Template>,
    pub(crate) args: Arc<[TemplateArg]>,
    /// [`size_of_args`], kept because nested instances can double it at each level.
    size: u64,
}

impl Instance {
    fn new(template: &Arc<Template>, args: &[TemplateArg]) -> Instance {
        Instance { template: template.clone(), args: args.into(), size: size_of_args(args) }
    }
}

/// How many names, numbers and qualifiers it takes to spell out these arguments.
fn size_of_args(args: &[TemplateArg]) -> u64 {
    fn size(ty: &Type) -> u64 {
        let parts = match ty {
            Type::Vector(..) => 2,
            Type::Matrix(..) => 3,
            Type::Array(array) => size(&array.element).saturating_add(1),
            Type::Struct(def) => def.instance.as_ref().map_or(0, |instance| instance.size),
            Type::Object(object) => size(&object.element).saturating_add(size_of_args(&object.args)),
            _ => 0,
        };
        parts.saturating_add(1)
    }
    let of_arg =
        |arg: &TemplateArg| arg.as_type().map_or(1, size).saturating_add(arg.qualifiers().iter().count() as u64);
    args.iter().map(of_arg).fold(0, u64::saturating_add)
}

impl Template {
    pub(crate) fn is_member(&self) -> bool {
        self.scope.enclosing_struct().is_some()
    }

    /// Whether it is a method that is not static.
    pub(crate) fn has_receiver(&self) -> bool {
        let is_static = |function: ast::Function<'_>| function.modifiers().any(|(it, _)| it == ast::Modifier::Static);
        self.is_member()
            && matches!(self.node().and_then(innermost), Some(Decl::Function(function)) if !is_static(function))
    }

    /// Whether it is a struct that declares a type called `name`.
    pub(crate) fn declares_type(&self, name: &str) -> bool {
        let Some(Decl::Var(decl)) = self.node().and_then(innermost) else { return false };
        let ast::Type::Struct(def) = decl.ty() else { return false };
        let is_it = |token: Option<ast::Token<'_>>| token.is_some_and(|token| token.text() == name);
        def.members().any(|member| match member {
            Decl::Alias(alias) => is_it(alias.name()),
            Decl::Typedef(typedef) => typedef.declarators().any(|declarator| is_it(declarator.name())),
            Decl::Var(var) => match var.ty() {
                ast::Type::Struct(inner) => is_it(inner.name()),
                ast::Type::Enum(inner) => is_it(inner.name()),
                _ => false,
            },
            _ => false,
        })
    }

    fn instance_id(&self, args: &[TemplateArg]) -> DeclId {
        DeclId(fingerprint((self.id, args)))
    }

    fn node(&self) -> Option<ast::Template<'_>> {
        let root = self.source.tree.as_ref()?.root();
        let mut around = std::iter::successors(Some(root), |node| {
            node.children().find(|child| child.range().contains(&self.offset))
        });
        around.find(|node| node.kind() == SyntaxKind::Template && node.offset() == self.offset).and_then(View::cast)
    }
}

fn param_name(param: TemplateParam<'_>) -> &str {
    let name = match param {
        TemplateParam::Type(param) => param.name(),
        TemplateParam::Value(param) => param.name(),
    };
    name.map_or("", ast::Token::text)
}

/// Each `template <...>` before one declaration, outermost first.
fn heads(node: ast::Template<'_>) -> impl Iterator<Item = ast::Template<'_>> {
    std::iter::successors(Some(node), |head| if let Decl::Template(inner) = head.decl()? { Some(inner) } else { None })
}

/// The declaration under any number of heads.
fn innermost(node: ast::Template<'_>) -> Option<Decl<'_>> {
    heads(node).last()?.decl()
}

/// The arguments after the name of a specialisation.
fn pattern(decl: Decl<'_>) -> Option<ast::TemplateArgs<'_>> {
    let Decl::Var(decl) = decl else { return None };
    match (decl.declarators().next(), decl.ty()) {
        (Some(declarator), _) => declarator.syntax().first(),
        (None, ast::Type::Struct(def)) => def.template_args(),
        _ => None,
    }
}

/// The arguments of one instance, as names to put in scope.
#[derive(Default)]
struct Bindings {
    args: Vec<TemplateArg>,
    names: Vec<(SmolStr, Entity)>,
}

impl Bindings {
    fn scope(&self, template: &Template) -> Scope {
        template.scope.with_bindings(self.names.clone(), template.instance_id(&self.args), true)
    }
}

impl Checker<'_> {
    /// The instance of `template` that the current code is inside, which the template's bare name means.
    pub(crate) fn enclosing_instance(&self, template: &Template) -> Option<&Arc<StructDef>> {
        self.frame.scope.levels().find_map(|(_, kind)| match kind {
            ScopeKind::Struct(def) if def.instance.as_ref()?.template.id == template.id => Some(def),
            _ => None,
        })
    }

    /// Reports `Outer<T>::inner<...>`, which needs `template` before `inner` to be parsed without knowing `T`.
    pub(crate) fn require_template_keyword(
        &mut self,
        path: ast::Path<'_>,
        outer: ast::Segment<'_>,
        inner: ast::Segment<'_>,
    ) {
        let (Some(args), Some(_), true) = (outer.args, inner.args, self.frame.scope.is_generic()) else { return };
        let is_current = self.frame.scope.enclosing_struct().is_some_and(|def| def.name == outer.name.text());
        let is_marked = path.syntax().children().any(|token| token.kind() == SyntaxKind::TemplateKw);
        if !is_current && !is_marked && self.mentions_parameter(args.syntax()) {
            let message = format!(
                "use the 'template' keyword before '{}', which depends on a template's parameter",
                inner.name.text()
            );
            self.error(inner.name.offset(), message);
        }
    }

    /// Whether a piece of syntax names a parameter of a template around it.
    pub(crate) fn mentions_parameter(&self, syntax: ast::Element<'_>) -> bool {
        let is_parameter = |token: ast::Token<'_>| {
            self.frame.scope.levels().any(|(_, kind)| match kind {
                ScopeKind::Bindings(names) => names.iter().any(|(name, _)| name == token.text()),
                _ => false,
            })
        };
        let is_name = |part: &ast::Element<'_>| part.is_token();
        self.frame.scope.is_generic() && syntax.descendants().filter(is_name).any(is_parameter)
    }

    fn primary(&self, owner: DeclId, name: &str) -> Option<Arc<Template>> {
        self.declarations(owner, name).find_map(|(entity, ..)| match entity {
            Entity::Template(template) => Some(template.clone()),
            _ => None,
        })
    }

    /// Runs `check` on the syntax of `template`, within the limit on nested instantiation.
    fn inside_template<T: Send>(
        &mut self,
        template: &Template,
        scope: Scope,
        offset: u32,
        check: impl FnOnce(&mut Self) -> Option<T> + Send,
    ) -> Option<T> {
        // An instantiation takes about 10 KB of stack, several times as much as a nested expression.
        const WEIGHT: u32 = 5;
        if self.is_exhausted {
            return None;
        }
        let is_allowed = self.template_depth < MAX_TEMPLATE_DEPTH && self.defined.len() < MAX_INSTANCES;
        let deeper = |checker: &mut Self| {
            checker.depth += WEIGHT;
            checker.template_depth += 1;
            let result = checker.in_frame(template.source.clone(), scope, check);
            checker.depth -= WEIGHT;
            checker.template_depth -= 1;
            result
        };
        is_allowed.then(|| self.with_enough_stack(deeper)).flatten().unwrap_or_else(|| {
            self.instance_diagnostics
                .push(crate::Diagnostic::error(self.loc(offset), too_many_instances(&template.name)));
            self.is_exhausted = true;
            None
        })
    }
}

pub(crate) fn too_many_instances(name: &str) -> String {
    format!(
        "instantiating '{name}' passes the limit of {MAX_TEMPLATE_DEPTH} nested or {MAX_INSTANCES} instances in all"
    )
}
