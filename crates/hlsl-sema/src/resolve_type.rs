//! From the syntax of a type to a [`Type`].

use hlsl_syntax::{
    PackMatrix,
    ast::{self, Modifier, Segment, Token},
};

use crate::{
    builtin_arguments::{object, shaped},
    builtin_types::{self, Builtin},
    checker::Checker,
    decl::Modifiers,
    expr::TypeOrValue,
    hir::{ExprId, Value},
    leniency::Leniency,
    lookup::{Found, Qualifier},
    mention::Referent,
    scope::Entity,
    templates::TemplateKind,
    types::{Major, Scalar, TemplateArg, Type},
};

/// How deeply arrays, structs and template arguments may nest.
pub const MAX_TYPE_DEPTH: u32 = 128;
/// How many scalars one type may hold.
pub const MAX_TYPE_SCALARS: u64 = 1 << 28;

pub(crate) fn flags(modifier: Modifier) -> Modifiers {
    use Modifier::*;
    match modifier {
        Const => Modifiers::CONST,
        Static => Modifiers::STATIC,
        Extern => Modifiers::EXTERN,
        Inline => Modifiers::INLINE,
        Export => Modifiers::EXPORT,
        Volatile => Modifiers::VOLATILE,
        Uniform => Modifiers::UNIFORM,
        Shared => Modifiers::SHARED,
        GroupShared => Modifiers::GROUPSHARED,
        Precise => Modifiers::PRECISE,
        GloballyCoherent | ReorderCoherent => Modifiers::GLOBALLY_COHERENT,
        In => Modifiers::IN,
        Out => Modifiers::OUT,
        InOut => Modifiers::IN | Modifiers::OUT,
        RowMajor => Modifiers::ROW_MAJOR,
        ColumnMajor => Modifiers::COLUMN_MAJOR,
        Snorm => Modifiers::SNORM,
        Unorm => Modifiers::UNORM,
        Unsigned | Signed => Modifiers::empty(),
        Linear => Modifiers::LINEAR,
        Centroid => Modifiers::CENTROID,
        Center => Modifiers::CENTER,
        Sample => Modifiers::SAMPLE,
        NoInterpolation => Modifiers::NO_INTERPOLATION,
        NoPerspective => Modifiers::NO_PERSPECTIVE,
        Point => Modifiers::POINT,
        Line => Modifiers::LINE,
        LineAdj => Modifiers::LINE_ADJ,
        Triangle => Modifiers::TRIANGLE,
        TriangleAdj => Modifiers::TRIANGLE_ADJ,
        Vertices => Modifiers::VERTICES,
        Indices => Modifiers::INDICES,
        Primitives => Modifiers::PRIMITIVES,
        Payload => Modifiers::PAYLOAD,
    }
}

const ERROR: (Type, Modifiers) = (Type::Error, Modifiers::empty());
const MAJORS: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);

impl Checker<'_> {
    pub(crate) fn resolve_type(&mut self, ty: ast::Type<'_>) -> Type {
        self.qualified_type(ty).0
    }

    pub(crate) fn resolve_type_id(&mut self, id: ast::TypeId<'_>) -> Type {
        self.qualified_type_id(id).0
    }

    pub(crate) fn qualified_type_id(&mut self, id: ast::TypeId<'_>) -> (Type, Modifiers) {
        let (ty, modifiers) = self.specifiers(id.modifiers(), id.ty());
        if modifiers.contains(Modifiers::REFERENCE) && id.dimensions().next().is_some() {
            return (self.type_error(id.offset(), "an array cannot have references as elements"), modifiers);
        }
        (self.with_dimensions(ty, id.dimensions()), modifiers)
    }

    /// As [`Self::qualified_type_id`], where the type is only passed on, so that an instance need not be made yet.
    pub(crate) fn mentioned_type_id(&mut self, id: ast::TypeId<'_>) -> (Type, Modifiers) {
        if id.dimensions().next().is_some() {
            return self.qualified_type_id(id);
        }
        self.mentioned_specifiers(id.modifiers(), id.ty())
    }

    fn qualified_type(&mut self, ty: ast::Type<'_>) -> (Type, Modifiers) {
        let (mentioned, modifiers) = self.mentioned_type(ty);
        (self.complete_at(mentioned, ty.offset()), modifiers)
    }

    /// An instance of a struct template may come back incomplete: as in C++, naming one does not make it.
    fn mentioned_type(&mut self, ty: ast::Type<'_>) -> (Type, Modifiers) {
        match ty {
            ast::Type::Named(path) => match self.split_path(path) {
                Some((qualifier, segment)) => self.mentioned_name(&qualifier, segment, "type name"),
                None => ERROR,
            },
            ast::Type::Struct(def) => (self.struct_specifier(def), Modifiers::empty()),
            ast::Type::Enum(def) => (self.declare_enum(def), Modifiers::empty()),
            ast::Type::Decltype(decltype) => self.declared_type(decltype),
            ast::Type::Error(_) => ERROR,
        }
    }

    /// The type and modifiers that stand before a declaration's names.
    pub(crate) fn specifiers<'t>(
        &mut self,
        written: impl Iterator<Item = (Modifier, Token<'t>)>,
        ty: ast::Type<'t>,
    ) -> (Type, Modifiers) {
        let (mentioned, modifiers) = self.mentioned_specifiers(written, ty);
        (self.complete_at(mentioned, ty.offset()), modifiers)
    }

    pub(crate) fn mentioned_specifiers<'t>(
        &mut self,
        written: impl Iterator<Item = (Modifier, Token<'t>)>,
        ty: ast::Type<'t>,
    ) -> (Type, Modifiers) {
        let (mut ty, mut modifiers) = self.mentioned_type(ty);
        for (modifier, token) in written {
            if modifier == Modifier::Unsigned {
                ty = self.unsigned(ty, token.offset());
            } else if flags(modifier).intersects(MAJORS) {
                modifiers -= MAJORS;
                if !matches!(ty.innermost(), Type::Matrix(..) | Type::Error)
                    && !self.options.allows(Leniency::MisplacedModifiers)
                {
                    self.error(token.offset(), format!("'{}' can only be used with a matrix type", token.text()));
                }
            }
            if modifiers.contains(Modifiers::REFERENCE) {
                // A reference cannot itself be qualified.
                modifiers |= flags(modifier) - (Modifiers::CONST | Modifiers::VOLATILE);
            } else {
                modifiers |= flags(modifier);
            }
        }
        if matches!(ty.innermost(), Type::Matrix(..)) && !modifiers.intersects(MAJORS) {
            modifiers |= self.pragma_major();
        }
        (ty, modifiers)
    }

    fn pragma_major(&self) -> Modifiers {
        match self.frame.source.pack_matrix {
            Some(PackMatrix::RowMajor) => Modifiers::ROW_MAJOR,
            Some(PackMatrix::ColumnMajor) => Modifiers::COLUMN_MAJOR,
            None => Modifiers::empty(),
        }
    }

    fn unsigned(&mut self, ty: Type, offset: u32) -> Type {
        match ty.scalar() {
            Some(Scalar::I16) => ty.with_scalar(Scalar::U16),
            Some(Scalar::I32) => ty.with_scalar(Scalar::U32),
            Some(Scalar::I64) => ty.with_scalar(Scalar::U64),
            Some(Scalar::NarrowMin16Int) => ty.with_scalar(Scalar::NarrowMin16Uint),
            Some(Scalar::Min16Int) => ty.with_scalar(Scalar::Min16Uint),
            Some(scalar) if scalar.is_unsigned() => ty,
            _ => self.type_error(offset, format!("'{ty}' cannot be signed or unsigned")),
        }
    }

    pub(crate) fn type_error(&mut self, offset: u32, message: impl Into<String>) -> Type {
        self.error(offset, message);
        Type::Error
    }

    /// The type that a name stands for. `what` words the error if it stands for nothing.
    pub(crate) fn named_type(&mut self, qualifier: &Qualifier, segment: Segment<'_>, what: &str) -> (Type, Modifiers) {
        let (ty, modifiers) = self.mentioned_name(qualifier, segment, what);
        (self.complete_at(ty, segment.name.offset()), modifiers)
    }

    pub(crate) fn mentioned_name(
        &mut self,
        qualifier: &Qualifier,
        segment: Segment<'_>,
        what: &str,
    ) -> (Type, Modifiers) {
        let named = self.find_type(qualifier, segment, what);
        self.mention(segment.name.offset(), |_| (!named.0.is_error()).then(|| Referent::Type(named.0.clone())));
        named
    }

    fn find_type(&mut self, qualifier: &Qualifier, segment: Segment<'_>, what: &str) -> (Type, Modifiers) {
        let (name, offset) = (segment.name.text(), segment.name.offset());
        let (entities, namespace) = match self.search_in(qualifier, name) {
            Found::Entities(entities) => (entities, None),
            Found::Field(..) => Default::default(),
            Found::Nothing(_) if self.report_missing_member(qualifier, segment.name) => return ERROR,
            Found::Nothing(namespace) => (Default::default(), Some(namespace)),
        };
        let is_hidden = namespace.is_none() && matches!(qualifier, Qualifier::Unqualified);
        let entity =
            entities.into_iter().find(Entity::is_type).or_else(|| is_hidden.then(|| self.visible_type(name))?);
        let entity = match entity {
            Some(Entity::Template(template)) if template.kind != TemplateKind::Variable => {
                if let Some(def) = self.enclosing_instance(&template).filter(|_| segment.args.is_none()) {
                    return (Type::Struct(def.clone()), Modifiers::empty());
                }
                self.template_args(segment.args).and_then(|args| self.name_instance(&template, args, offset))
            }
            Some(Entity::Type(..)) if segment.args.is_some() => {
                return (self.type_error(offset, format!("'{name}' is not a template")), Modifiers::empty());
            }
            Some(entity @ Entity::Type(..)) => Some(entity),
            _ => {
                match builtin_types::lookup(
                    namespace.unwrap_or(crate::intrinsics::Namespace::Global),
                    name,
                    self.options,
                ) {
                    Some(builtin) => return (self.builtin_type(builtin, segment), Modifiers::empty()),
                    None if namespace.is_some() => self.undeclared(offset, what, name),
                    None => _ = self.error(offset, format!("'{name}' does not name a type")),
                }
                None
            }
        };
        match entity {
            Some(Entity::Type(ty, modifiers)) => (ty, modifiers),
            _ => ERROR,
        }
    }

    /// Wraps a type in a declarator's array dimensions.
    pub(crate) fn with_dimensions<'t>(
        &mut self,
        ty: Type,
        dimensions: impl Iterator<Item = ast::Dimension<'t>>,
    ) -> Type {
        self.array_of(ty, dimensions, 1)
    }

    /// As [`Self::with_dimensions`], where the outermost length may be as small as `least`.
    pub(crate) fn array_of<'t>(
        &mut self,
        ty: Type,
        dimensions: impl Iterator<Item = ast::Dimension<'t>>,
        least: i64,
    ) -> Type {
        let dimensions: smallvec::SmallVec<_, 2> = dimensions.collect();
        dimensions.into_iter().enumerate().rev().fold(ty, |element, (index, dimension)| {
            let offset = dimension.offset();
            let element = self.complete_at(element, offset);
            let length = dimension.size().map(|size| self.integer_constant(size, "an array's size"));
            match (length, &element) {
                (Some(None), _) | (_, Type::Error) => Type::Error,
                (_, Type::Void) => self.type_error(offset, "an array cannot have elements of type 'void'"),
                (_, Type::Array(inner)) if inner.length.is_none() => {
                    self.type_error(offset, "only the first dimension of an array may be left out")
                }
                (Some(Some(length)), _) if length < if index == 0 { least } else { 1 } => {
                    self.type_error(offset, "an array's size must be greater than zero")
                }
                _ => {
                    let length = length.flatten().map(|length| u32::try_from(length).unwrap_or(u32::MAX));
                    self.within_limits(Type::array(element, length), offset)
                }
            }
        })
    }

    /// Refuses a type so large or deep that working with it could exhaust the stack or the memory.
    pub(crate) fn within_limits(&mut self, ty: Type, offset: u32) -> Type {
        let length = ty.as_array().and_then(|array| array.length).unwrap_or(0);
        if ty.depth() > MAX_TYPE_DEPTH {
            self.type_error(offset, format!("type is nested more than {MAX_TYPE_DEPTH} levels deep"))
        } else if ty.flat_len().max(length.into()) > MAX_TYPE_SCALARS {
            self.type_error(offset, format!("type is too large: the limit is {MAX_TYPE_SCALARS} scalars"))
        } else {
            ty
        }
    }

    /// The value of an expression that must be a constant integer. `None` has been reported.
    pub(crate) fn integer_constant(&mut self, expr: ast::Expr<'_>, what: &str) -> Option<i64> {
        let id = self.expr(expr);
        self.integer_value(id, expr.offset(), what)
    }

    fn integer_value(&mut self, id: ExprId, offset: u32, what: &str) -> Option<i64> {
        match self.constant(id).as_deref() {
            Some(&[Value::Int(value)]) => return Some(value),
            Some(&[Value::Bool(value)]) => return Some(value.into()),
            _ if self.frame.body[id].ty.is_error() => {}
            _ => _ = self.error(offset, format!("{what} must be a constant integer")),
        }
        None
    }

    /// The arguments between `<` and `>`. `None` has been reported.
    pub(crate) fn template_args(&mut self, args: Option<ast::TemplateArgs<'_>>) -> Option<Vec<TemplateArg>> {
        args.into_iter().flat_map(|args| args.args()).map(|arg| Some(self.template_arg(arg)?.0)).collect()
    }

    fn template_arg(&mut self, arg: ast::TemplateArg<'_>) -> Option<(TemplateArg, Option<Major>)> {
        let (ty, modifiers) = match arg {
            ast::TemplateArg::Type(id) => self.nested(arg.offset(), |checker| checker.type_argument(id))?,
            ast::TemplateArg::Expr(expr) => match self.nested(arg.offset(), |checker| checker.type_or_value(expr))? {
                TypeOrValue::Type(ty, modifiers) => (ty, modifiers),
                TypeOrValue::Value(id) => {
                    return Some((
                        TemplateArg::Int(self.integer_value(id, arg.offset(), "a template's argument")?),
                        None,
                    ));
                }
            },
        };
        (!ty.is_error()).then(|| (TemplateArg::qualified(ty, modifiers), modifiers.major()))
    }

    /// Built-in templates ignore qualifiers, and need complete types.
    pub(crate) fn built_in_argument(&mut self, arg: &TemplateArg, offset: u32) -> TemplateArg {
        arg.as_type().map_or(arg.clone(), |ty| TemplateArg::Type(self.complete_at(ty.clone(), offset)))
    }

    fn builtin_type(&mut self, builtin: Builtin, segment: Segment<'_>) -> Type {
        let (name, offset) = (segment.name.text(), segment.name.offset());
        let mut written = Vec::new();
        let mut major = None;
        for arg in segment.args.into_iter().flat_map(|args| args.args()) {
            let Some((arg, order)) = self.template_arg(arg) else { return Type::Error };
            major = major.or(order);
            written.push(self.built_in_argument(&arg, offset));
        }
        let result = match builtin {
            Builtin::Plain(_) if segment.args.is_some() => Err(format!("'{name}' is not a template")),
            Builtin::Plain(ty) => Ok(ty),
            Builtin::Vector => shaped::<1>(&written).map(|(scalar, [size])| Type::Vector(scalar, size)),
            Builtin::Matrix => {
                shaped::<2>(&written).map(|(scalar, [rows, columns])| Type::Matrix(scalar, rows, columns))
            }
            Builtin::Object(kind) => object(kind, written, major, self.options.allows(Leniency::AnyTexel)),
            Builtin::Ignored => Err(format!("'{name}' can only be the type of a variable, which is ignored")),
            Builtin::Unsupported(feature) => {
                Err(format!("'{name}' belongs to {feature}, which hlslc does not support"))
            }
        };
        match result {
            Ok(ty) => self.within_limits(ty, offset),
            Err(message) => self.type_error(offset, message),
        }
    }
}
