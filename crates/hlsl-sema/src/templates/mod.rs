//! Templates. One keeps its syntax tree, and an instance is that tree checked again with the arguments in scope.

mod deduce;
mod function;
mod instantiate;
mod trial;

use std::sync::Arc;

use hlsl_syntax::{
    Loc, SyntaxKind,
    ast::{self, Decl, TemplateParam, View},
};
use smol_str::SmolStr;

use crate::{
    checker::{Checker, Source},
    const_eval,
    decl::{DeclId, Modifiers, StructDef},
    fingerprint::fingerprint,
    hir::Value,
    lookup::Found,
    scope::{Callable, Entity, Scope, ScopeKind},
    types::{Scalar, TemplateArg, Type},
};

/// How deeply instances of functions may call further instances.
pub const MAX_TEMPLATE_DEPTH: u32 = 256;
/// How deeply instances of structs, aliases and variables may name further instances, each taking about 10 KB of stack.
pub const MAX_STRUCT_TEMPLATE_DEPTH: u32 = 64;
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
    /// How much of its pattern is fixed. Of two templates that fit, the higher is the more specialised.
    pub(crate) specificity: u32,
    /// The arguments of a full specialisation.
    exact: Option<Vec<TemplateArg>>,
    source: Source,
    offset: u32,
    scope: Scope,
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
}

impl Template {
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

/// The declaration under any number of `template <...>` heads.
fn innermost(mut node: ast::Template<'_>) -> Option<Decl<'_>> {
    loop {
        match node.decl()? {
            Decl::Template(inner) => node = inner,
            decl => return Some(decl),
        }
    }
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

/// A type argument and what its parameter's name then means: a template, if the type only stands for one.
fn bound_type(ty: Type) -> (TemplateArg, Entity) {
    let stood_for =
        ty.as_struct().and_then(|def| def.instance.as_ref().filter(|instance| instance.template.id == def.id));
    let entity = match stood_for {
        Some(instance) => Entity::Template(instance.template.clone()),
        None => Entity::Type(ty.clone(), Modifiers::empty()),
    };
    (TemplateArg::Type(ty), entity)
}

/// The arguments of one instance, as names to put in scope.
#[derive(Default)]
struct Bindings {
    args: Vec<TemplateArg>,
    names: Vec<(SmolStr, Entity)>,
}

impl Bindings {
    fn scope(&self, template: &Template) -> Scope {
        template.scope.with_bindings(self.names.clone(), DeclId(fingerprint((template.id, &self.args))), true)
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
        let (name, kind, is_definition, qualifier) = match decl {
            Decl::Function(function) if !has_params => return self.specialize_function(function),
            Decl::Function(function) if function.template_args().is_some() => {
                self.error(
                    function.name().map_or(function.offset(), ast::Token::offset),
                    "function templates cannot be partially specialised",
                );
                return;
            }
            Decl::Function(function) => {
                (function.name(), TemplateKind::Function, function.body().is_some(), function.qualifier())
            }
            Decl::Alias(alias) => (alias.name(), TemplateKind::Alias, true, None),
            Decl::Var(var) => match (var.declarators().next(), var.ty()) {
                (Some(declarator), _) if !has_params && declarator.qualifier().is_some() => return self.declare(decl),
                (Some(declarator), _) => (declarator.name(), TemplateKind::Variable, true, declarator.qualifier()),
                (None, ast::Type::Struct(def)) => (def.name(), TemplateKind::Struct, def.is_definition(), None),
                _ => (None, TemplateKind::Struct, false, None),
            },
            _ => (None, TemplateKind::Struct, false, None),
        };
        let Some(name) = name else {
            self.error(decl.offset(), "only a named struct, function, alias or variable can be a template");
            return;
        };
        let (name, loc) = (name.text(), self.loc(name.offset()));
        let scope = self.frame.scope.clone();
        let id =
            if kind == TemplateKind::Function { DeclId(fingerprint((scope.id(), loc))) } else { scope.member_id(name) };
        let template = Template {
            name: name.into(),
            loc,
            id,
            kind,
            is_definition,
            specificity: deduce::specificity(node, decl),
            exact: pattern(decl).filter(|_| !has_params).and_then(|args| self.exact_args(name, args)),
            source: self.frame.source.clone(),
            offset: node.offset(),
            scope,
        };
        self.out.declares_template = true;
        let (template, owner) = (Arc::new(template), self.frame.scope.owner());
        match kind {
            // Kept in the global namespace, where every instance can find it.
            _ if qualifier.is_some() => {
                self.add_symbol(DeclId::default(), name, Entity::MemberDefinition(template), loc)
            }
            _ if pattern(decl).is_none() => {
                self.out.templates.push(template.clone());
                let is_function = kind == TemplateKind::Function;
                self.bind(
                    name,
                    if is_function {
                        Entity::Callable(Callable::Template(template))
                    } else {
                        Entity::Template(template)
                    },
                    loc,
                )
            }
            _ if self.primary(owner, name).is_some() => {
                self.add_symbol(owner, name, Entity::Specialization(template), loc)
            }
            _ => _ = self.error(loc.offset, format!("'{name}' is specialised, but no such template is declared here")),
        }
    }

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

    /// The instance of `template` that the current code is inside, which the template's bare name means.
    pub(crate) fn enclosing_instance(&self, template: &Template) -> Option<&Arc<StructDef>> {
        self.frame.scope.levels().find_map(|(_, kind)| match kind {
            ScopeKind::Struct(def) if def.instance.as_ref()?.template.id == template.id => Some(def),
            _ => None,
        })
    }

    /// Reports `Outer<T>::inner<...>`, which cannot be parsed without knowing `T` and so needs `template` before `inner`.
    pub(crate) fn require_template_keyword(
        &mut self,
        path: ast::Path<'_>,
        outer: ast::Segment<'_>,
        inner: ast::Segment<'_>,
    ) {
        let (Some(args), Some(_), true) = (outer.args, inner.args, self.frame.scope.is_generic()) else { return };
        let is_current = self.frame.scope.enclosing_struct().is_some_and(|def| def.name == outer.name.text());
        let is_marked = path.syntax().children().any(|token| token.kind() == SyntaxKind::TemplateKw);
        let is_parameter = |token: ast::Token<'_>| {
            let binds = |kind: &ScopeKind| matches!(kind, ScopeKind::Bindings(names) if names.iter().any(|(name, _)| name == token.text()));
            self.frame.scope.levels().any(|(_, kind)| binds(kind))
        };
        if !is_current && !is_marked && args.syntax().descendants().any(is_parameter) {
            let message = format!(
                "use the 'template' keyword before '{}', which depends on a template's parameter",
                inner.name.text()
            );
            self.error(inner.name.offset(), message);
        }
    }

    fn primary(&self, owner: DeclId, name: &str) -> Option<Arc<Template>> {
        self.declarations(owner, name).find_map(|(entity, ..)| match entity {
            Entity::Template(template) => Some(template.clone()),
            _ => None,
        })
    }

    fn exact_args(&mut self, name: &str, written: ast::TemplateArgs<'_>) -> Option<Vec<TemplateArg>> {
        let primary = self.primary(self.frame.scope.owner(), name)?;
        let args = self.template_args(Some(written))?;
        Some(self.bind_args(&primary, &args.into_iter().map(Some).collect::<Vec<_>>(), written.offset())?.args)
    }

    /// Gives each parameter of `template` its argument or else its default. `None` has been reported at `offset`.
    fn bind_args(&mut self, template: &Template, args: &[Option<TemplateArg>], offset: u32) -> Option<Bindings> {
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
    fn bind_arg(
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

    /// Runs `check` on the syntax of `template`, within the limit on nested instantiation.
    fn inside_template<T>(
        &mut self,
        template: &Template,
        scope: Scope,
        offset: u32,
        check: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        // An instantiation takes several times the stack of a nested expression.
        const WEIGHT: u32 = 5;
        if self.template_depth >= MAX_STRUCT_TEMPLATE_DEPTH || self.instances.len() >= MAX_INSTANCES {
            let message = format!(
                "instantiating '{}' passes the limit of {MAX_STRUCT_TEMPLATE_DEPTH} nested or {MAX_INSTANCES} instances in all",
                template.name
            );
            self.instance_diagnostics.push(crate::Diagnostic::error(self.loc(offset), message));
            self.is_exhausted = true;
        }
        if self.is_exhausted {
            return None;
        }
        self.depth += WEIGHT;
        self.template_depth += 1;
        let result = self.in_frame(template.source.clone(), scope, check);
        self.depth -= WEIGHT;
        self.template_depth -= 1;
        result
    }
}
