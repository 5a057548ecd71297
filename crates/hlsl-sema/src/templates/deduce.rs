//! Deduces a template's arguments by laying its syntax over known types.
//!
//! Deduction only collects values for parameters. Whether the result fits is decided afterwards, by substituting them.

use hlsl_syntax::{
    SyntaxKind,
    ast::{self, Decl, View},
};

use super::{param_name, pattern};
use crate::types::{Scalar, TemplateArg, Type};

pub(super) struct Deduction<'t> {
    params: Vec<&'t str>,
    pub(super) args: Vec<Option<TemplateArg>>,
    /// How many arguments were written, and so are not deduced.
    explicit: usize,
    /// Whether each argument came from a literal, and so gives way to a typed value.
    is_weak: Vec<bool>,
    pub(super) has_conflict: bool,
}

impl<'t> Deduction<'t> {
    pub(super) fn new(template: ast::Template<'t>, explicit: &[TemplateArg]) -> Self {
        let params: Vec<_> = template.params().map(param_name).collect();
        let mut args: Vec<_> = explicit.iter().cloned().map(Some).collect();
        args.resize(params.len().max(explicit.len()), None);
        Deduction { is_weak: vec![false; args.len()], params, args, explicit: explicit.len(), has_conflict: false }
    }

    fn bind(&mut self, path: ast::Path<'_>, actual: TemplateArg) {
        let position = path.simple().and_then(|name| self.params.iter().position(|param| *param == name.text()));
        let Some(index) = position.filter(|&index| index >= self.explicit) else { return };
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

    pub(super) fn match_type<'p>(
        &mut self,
        ty: ast::Type<'p>,
        dimensions: impl Iterator<Item = ast::Dimension<'p>>,
        mut actual: &Type,
    ) {
        for dimension in dimensions {
            let Some(array) = actual.as_array() else { return };
            if let (Some(ast::Expr::Name(path)), Some(length)) = (dimension.size(), array.length) {
                self.bind(path, TemplateArg::Int(length.into()));
            }
            actual = &array.element;
        }
        let ast::Type::Named(path) = ty else { return };
        self.bind(path, TemplateArg::Type(actual.clone()));
        if let Some(ast::Segment { name, args: Some(args) }) = path.segments().last() {
            self.match_args(args, &arguments_of(actual, name.text()));
        }
    }

    pub(super) fn match_args(&mut self, patterns: ast::TemplateArgs<'_>, actual: &[TemplateArg]) {
        for (pattern, actual) in patterns.args().zip(actual) {
            match (pattern, actual) {
                (ast::TemplateArg::Type(id), TemplateArg::Type(ty)) => self.match_type(id.ty(), id.dimensions(), ty),
                (ast::TemplateArg::Expr(ast::Expr::Name(path)), _) => self.bind(path, actual.clone()),
                _ => {}
            }
        }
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

/// Counts what a template's parameter types or specialised arguments fix: names that are not its
/// parameters, numbers, dimensions, and parameters that must repeat.
pub(super) fn specificity(template: ast::Template<'_>, decl: Decl<'_>) -> u32 {
    let patterns: Vec<_> = match decl {
        Decl::Function(function) => {
            let parts = |param: ast::Param<'_>| -> Vec<_> {
                param
                    .dimensions()
                    .map(View::syntax)
                    .chain([param.ty().syntax()])
                    .flat_map(|part| part.descendants())
                    .map(|part| (part.kind(), part.text().to_owned()))
                    .collect()
            };
            function.params().flat_map(parts).collect()
        }
        _ => pattern(decl)
            .into_iter()
            .flat_map(|args| args.syntax().descendants())
            .map(|part| (part.kind(), part.text().to_owned()))
            .collect(),
    };
    let mut unused: Vec<_> = template.params().map(param_name).collect();
    let is_fixed = |(kind, text): &(SyntaxKind, String)| {
        use SyntaxKind::*;
        let first_use = unused.iter().position(|param| param == text).map(|index| unused.swap_remove(index));
        first_use.is_none() && matches!(kind, Ident | NameRef | TypeName | Number | TrueKw | FalseKw | Dimension)
    };
    patterns.into_iter().filter(is_fixed).count() as u32
}
