//! Deduces a template's arguments by laying its syntax over known types.
//!
//! Deduction only collects values for parameters. Whether the result fits is decided afterwards, by substituting them.

use std::sync::Arc;

use hlsl_syntax::{
    SyntaxKind,
    ast::{self, Decl, View},
};
use smallvec::SmallVec;

use super::{Template, param_name};
use crate::{
    checker::Checker,
    decl::Modifiers,
    lookup::Qualifier,
    resolve_type::flags,
    scope::Scope,
    types::{Scalar, TemplateArg, Type},
};

/// How many alias templates deduction looks through, one inside another, for one template.
const MAX_EXPANDED_ALIASES: u32 = 64;

pub(super) struct Deduction<'t> {
    params: Vec<&'t str>,
    /// Where the other names in the patterns are looked up.
    template: &'t Template,
    pub(super) args: Vec<Option<TemplateArg>>,
    /// How many arguments were written, and so are not deduced.
    explicit: usize,
    /// Whether each argument came from a literal, and so gives way to a typed value.
    is_weak: Vec<bool>,
    pub(super) has_conflict: bool,
    expanded_aliases: u32,
}

impl<'t> Deduction<'t> {
    pub(super) fn new(template: &'t Template, head: ast::Template<'t>, explicit: &[TemplateArg]) -> Self {
        let params: Vec<_> = head.params().map(param_name).collect();
        let mut args: Vec<_> = explicit.iter().cloned().map(Some).collect();
        args.resize(params.len().max(explicit.len()), None);
        Deduction {
            is_weak: vec![false; args.len()],
            params,
            template,
            args,
            explicit: explicit.len(),
            has_conflict: false,
            expanded_aliases: 0,
        }
    }

    fn position(&self, name: Option<ast::Token<'_>>) -> Option<usize> {
        name.and_then(|name| self.params.iter().position(|param| *param == name.text()))
    }

    fn bind(&mut self, name: Option<ast::Token<'_>>, actual: TemplateArg) {
        let Some(index) = self.position(name).filter(|&index| index >= self.explicit) else { return };
        let literal = actual
            .as_type()
            .and_then(|ty| Some(ty.with_scalar(ty.scalar().filter(|scalar| scalar.is_literal())?.concrete())));
        let is_weak = literal.is_some();
        let actual = literal.map_or(actual, TemplateArg::Type);
        if self.args[index].is_none() || (self.is_weak[index] && !is_weak) {
            (self.args[index], self.is_weak[index]) = (Some(actual), is_weak);
        } else if !is_weak {
            self.has_conflict |= self.args[index] != Some(actual);
        }
    }

    /// Lays a type over `actual`, which has the `qualifiers` beyond those that the pattern spells out.
    pub(super) fn match_type<'p>(
        &mut self,
        checker: &mut Checker<'_>,
        ty: ast::Type<'p>,
        dimensions: impl Iterator<Item = ast::Dimension<'p>>,
        (mut actual, qualifiers): (&Type, Modifiers),
    ) {
        for dimension in dimensions {
            let Some(array) = actual.as_array() else { return };
            if let (Some(ast::Expr::Name(path)), Some(length)) = (dimension.size(), array.length) {
                self.bind(path.simple(), TemplateArg::Int(length.into()));
            }
            actual = &array.element;
        }
        let ast::Type::Named(path) = ty else { return };
        self.bind(path.simple(), TemplateArg::qualified(actual.clone(), qualifiers));
        let Some(ast::Segment { name, args: Some(written) }) = path.segments().last() else { return };
        let args = if path.segments().count() == 1 && self.position(Some(name)).is_some() {
            // The name is that of a parameter that stands for a template.
            let Some(instance) = actual.as_struct().and_then(|def| def.instance.as_ref()) else { return };
            self.bind(Some(name), TemplateArg::Type(instance.template.stand_in()));
            instance.args.iter().cloned().map(Some).collect()
        } else {
            let (source, scope) = (self.template.source.clone(), self.template.written_in.clone());
            let alias = checker.in_frame(source, scope, |checker| checker.template_named(path));
            let through_alias = alias.and_then(|alias| self.alias_arguments(checker, &alias, (actual, qualifiers)));
            through_alias.unwrap_or_else(|| arguments_of(actual, name.text()).into_iter().map(Some).collect())
        };
        for (pattern, actual) in written.args().zip(args) {
            if let Some(actual) = actual {
                self.match_arg(checker, pattern, &actual);
            }
        }
    }

    /// If `template` is an alias: the arguments with which it would give `actual`, as far as they can be told.
    fn alias_arguments(
        &mut self,
        checker: &mut Checker<'_>,
        template: &Template,
        actual: (&Type, Modifiers),
    ) -> Option<Vec<Option<TemplateArg>>> {
        let node = template.node().filter(|_| self.expanded_aliases < MAX_EXPANDED_ALIASES)?;
        let Decl::Alias(alias) = node.decl()? else { return None };
        let mut inner = Deduction::new(template, node, &[]);
        inner.expanded_aliases = self.expanded_aliases + 1;
        inner.match_type_id(checker, alias.ty()?, actual);
        self.expanded_aliases = inner.expanded_aliases;
        Some(inner.args)
    }

    fn match_type_id(&mut self, checker: &mut Checker<'_>, id: ast::TypeId<'_>, (ty, qualifiers): (&Type, Modifiers)) {
        let written: Modifiers = id.modifiers().map(|(modifier, _)| flags(modifier)).collect();
        // A reference is never itself `const`.
        if !qualifiers.contains(Modifiers::REFERENCE) || !written.intersects(Modifiers::CONST | Modifiers::VOLATILE) {
            self.match_type(checker, id.ty(), id.dimensions(), (ty, qualifiers - written));
        }
    }

    fn match_arg(&mut self, checker: &mut Checker<'_>, pattern: ast::TemplateArg<'_>, actual: &TemplateArg) {
        match (pattern, actual.as_type()) {
            (ast::TemplateArg::Type(id), Some(ty)) => self.match_type_id(checker, id, (ty, actual.qualifiers())),
            (ast::TemplateArg::Expr(ast::Expr::Name(path)), _) => self.bind(path.simple(), actual.clone()),
            _ => {}
        }
    }

    pub(super) fn match_args(
        &mut self,
        checker: &mut Checker<'_>,
        patterns: ast::TemplateArgs<'_>,
        actual: &[TemplateArg],
    ) {
        patterns.args().zip(actual).for_each(|(pattern, actual)| self.match_arg(checker, pattern, actual));
    }
}

impl Checker<'_> {
    /// The template that `path` names, if that takes no instance to find.
    fn template_named(&self, path: ast::Path<'_>) -> Option<Arc<Template>> {
        let mut names: SmallVec<_, 4> = path.segments().map(|segment| segment.name.text()).collect();
        let name = names.pop()?;
        let start = if path.is_global() { Qualifier::Namespace(Scope::default()) } else { Qualifier::Unqualified };
        let qualifier = names.into_iter().try_fold(start, |outer, name| self.plain_qualifier(&outer, name))?;
        self.search_in(&qualifier, name).template()
    }
}

/// The arguments of `ty`, if it is an instance of the template called `name`.
fn arguments_of(ty: &Type, name: &str) -> Vec<TemplateArg> {
    let shape = |scalar: Scalar, sizes: &[u8]| {
        let sizes = sizes.iter().map(|&size| TemplateArg::Int(size.into()));
        [TemplateArg::Type(Type::Scalar(scalar))].into_iter().chain(sizes).collect()
    };
    match ty {
        Type::Vector(scalar, size) if name == "vector" => shape(*scalar, &[*size]),
        Type::Matrix(scalar, rows, columns) if name == "matrix" => shape(*scalar, &[*rows, *columns]),
        Type::Struct(def) if def.name == name => def.template_args().to_vec(),
        Type::Struct(def) => {
            let mut inherited = def.bases().map(|(_, base)| arguments_of(&Type::Struct(base.clone()), name));
            inherited.find(|args| !args.is_empty()).unwrap_or_default()
        }
        Type::Object(object) if object.kind.to_string().trim_start_matches("vk::") == name => {
            let element = (object.element != Type::Void).then(|| TemplateArg::Type(object.element.clone()));
            element.into_iter().chain(object.args.iter().cloned()).collect()
        }
        _ => Vec::new(),
    }
}

/// Counts what a function template's parameter types fix: names that are not its parameters, numbers, dimensions,
/// qualifiers, lists of arguments, and parameters that must repeat.
pub(super) fn specificity<'t>(template: ast::Template<'t>, decl: Decl<'t>) -> u32 {
    use SyntaxKind::*;
    let Decl::Function(function) = decl else { return 0 };
    let parts = |param: ast::Param<'t>| param.dimensions().map(View::syntax).chain([param.ty().syntax()]);
    let mut unused: Vec<_> = template.params().map(param_name).filter(|name| !name.is_empty()).collect();
    let is_fixed = |part: &ast::Element<'_>| {
        let first_use = unused.iter().position(|param| *param == part.text()).map(|index| unused.swap_remove(index));
        let is_word = matches!(part.kind(), Ident | NameRef | TypeName | Modifier | TrueKw | FalseKw);
        first_use.is_none() && (is_word || matches!(part.kind(), Number | Dimension | TemplateArgs))
    };
    function.params().flat_map(parts).flat_map(ast::Element::descendants).filter(is_fixed).count() as u32
}
