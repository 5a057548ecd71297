//! Binds a row's slots from the argument types, and decodes its parameter and result types.
//!
//! Whether each argument then converts to its parameter is the caller's question, as for any call.

use std::{fmt, sync::Arc};

use smallvec::SmallVec;

use super::descriptor::{Class, Descriptor, Element, Form, Owner, Pattern, Row, Size, Sort};
use super::restrictions::violation;
use super::{Intrinsic, Overloads, has_levels, texture_shape};

use crate::convert::common_scalar;
use crate::decl::ParamMode;
use crate::leniency::Leniency;
use crate::options::Options;
use crate::types::{ObjectKind, ObjectType, Scalar, TemplateArg, TextureShape, Type};

/// What is known of a call before an overload is chosen.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The type of the object, for a method.
    pub object: Option<&'a Type>,
    /// The types of the arguments, without the object.
    pub arguments: &'a [Type],
    /// The template arguments that were written.
    pub template_args: &'a [TemplateArg],
    /// The language settings.
    pub options: Options,
}

/// The chosen overload, with its slots filled in.
#[derive(Clone, Debug)]
pub struct Resolved {
    /// The row.
    pub intrinsic: Intrinsic,
    /// One for each argument.
    pub parameters: SmallVec<Parameter, 4>,
    /// The type of the result.
    pub result: Type,
    /// Whether only literals chose the result's `float`, so that its context may choose another type.
    pub is_literal: bool,
}

/// A parameter of a [`Resolved`] call.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Never a literal type.
    pub ty: Type,
    /// How the argument is passed.
    pub mode: ParamMode,
}

/// Why no overload fits.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The position of the argument at fault, if one is.
    pub argument: Option<usize>,
    message: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Why one row does not fit, from the most distant miss to the nearest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Count,
    Argument(usize),
    Template,
}

impl Overloads {
    /// Chooses the first row that fits `call`.
    pub fn resolve(&self, call: &Call<'_>) -> Result<Resolved, Mismatch> {
        let is_offered =
            |row: &Intrinsic| row.row().owner != Owner::Glslang || call.options.allows(Leniency::GlslIntrinsicTypes);
        let rows = self.0.iter().copied().filter(is_offered);
        let mut nearest = (rows.clone().next().unwrap_or(self.0[0]), Fault::Count);
        for intrinsic in rows {
            match Slots::new(intrinsic.row(), call).resolve(intrinsic) {
                Ok(resolved) => {
                    return violation(call, &resolved)
                        .map_or(Ok(resolved), |message| Err(Mismatch { argument: None, message }));
                }
                Err(fault) if fault > nearest.1 => nearest = (intrinsic, fault),
                Err(_) => {}
            }
        }
        Err(explain(nearest.0, nearest.1, call))
    }
}

#[cold]
fn explain(intrinsic: Intrinsic, fault: Fault, call: &Call<'_>) -> Mismatch {
    let (argument, reason) = match fault {
        Fault::Count => (None, format!("no overload takes {} argument(s)", call.arguments.len())),
        Fault::Argument(index) => (Some(index), format!("argument {} is '{}'", index + 1, call.arguments[index])),
        Fault::Template => (None, "the template arguments do not fit".to_owned()),
    };
    let (name, signature) = (intrinsic.name(), intrinsic.signature(call.object));
    Mismatch { argument, message: format!("no matching function for call to '{name}': {reason}; expected {signature}") }
}

/// The scalar type of a texel, which may be a struct of like scalars.
pub fn texel_scalar(texel: &Type) -> Scalar {
    match texel.innermost() {
        Type::Struct(def) => def.fields.first().map_or(Scalar::F32, |field| texel_scalar(&field.var.ty)),
        other => other.scalar().unwrap_or(Scalar::F32),
    }
}

/// The shape of a numeric type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Scalar,
    Vector(u8),
    Matrix(u8, u8),
}

impl Shape {
    fn of(ty: &Type) -> Shape {
        match *ty {
            Type::Vector(_, size) => Shape::Vector(size),
            Type::Matrix(_, rows, columns) => Shape::Matrix(rows, columns),
            _ => Shape::Scalar,
        }
    }

    /// The shape that both convert to: scalars spread, and larger shapes are cut.
    fn meet(self, other: Shape) -> Option<Shape> {
        match (self, other) {
            (Shape::Scalar, shape) | (shape, Shape::Scalar) => Some(shape),
            (Shape::Vector(a), Shape::Vector(b)) => Some(Shape::Vector(a.min(b))),
            (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Some(Shape::Matrix(a.min(c), b.min(d))),
            _ => None,
        }
    }

    fn with(self, scalar: Scalar) -> Type {
        match self {
            Shape::Scalar => Type::Scalar(scalar),
            Shape::Vector(size) => Type::Vector(scalar, size),
            Shape::Matrix(rows, columns) => Type::Matrix(scalar, rows, columns),
        }
    }
}

impl Size {
    /// The value of a size that does not depend on the arguments.
    pub(super) fn on(self, object: Option<ObjectKind>) -> Option<u8> {
        let shape = object.and_then(texture_shape);
        match self {
            Size::Fixed(size) => Some(size),
            Size::Slot(_) => None,
            Size::Dimensions => shape.map(TextureShape::dimensions),
            Size::Coordinates => shape.map(TextureShape::coordinates),
            Size::Position => Some(shape?.coordinates() + u8::from(has_levels(object?))),
        }
    }
}

impl Sort {
    fn admits(self, ty: &Type, is_loose: bool) -> bool {
        use ObjectKind as Kind;
        let kind = ty.object_kind();
        let is_sampler = matches!(kind, Some(Kind::Sampler | Kind::ComparisonSampler));
        match self {
            Sort::Object => kind.is_some(),
            Sort::Sampler => is_sampler && (kind != Some(Kind::ComparisonSampler) || is_loose),
            Sort::ComparisonSampler => is_sampler && kind != Some(Kind::Sampler),
            Sort::AnySampler => is_sampler,
            Sort::SampledTexture => matches!(kind, Some(Kind::SampledTexture(_) | Kind::Sampler)),
            Sort::AccelerationStructure => kind == Some(Kind::AccelerationStructure),
            Sort::BufferPointer => kind == Some(Kind::BufferPointer),
            Sort::Struct => ty.as_struct().is_some() || kind == Some(Kind::ConstantBuffer),
            Sort::RayDesc => ty.as_struct().is_some_and(|def| def.name == "RayDesc"),
            Sort::String => *ty == Type::String,
        }
    }
}

/// The state of matching one row.
struct Slots<'a> {
    row: &'static Row,
    call: &'a Call<'a>,
    object: Option<ObjectKind>,
    element: Option<Scalar>,
    shape: Shape,
    sizes: [Option<u8>; 3],
}

impl<'a> Slots<'a> {
    fn new(row: &'static Row, call: &'a Call<'a>) -> Slots<'a> {
        let object = call.object.and_then(Type::object_kind);
        Slots { row, call, object, element: None, shape: Shape::Scalar, sizes: [None; 3] }
    }

    fn resolve(mut self, intrinsic: Intrinsic) -> Result<Resolved, Fault> {
        let descriptors = self.descriptors().ok_or(Fault::Count)?;
        let arguments = || descriptors.iter().zip(self.call.arguments);
        for (index, (descriptor, argument)) in arguments().enumerate() {
            self.bind(descriptor.pattern, argument).ok_or(Fault::Argument(index))?;
        }
        let is_given = |descriptor: &Descriptor| matches!(descriptor.pattern, Pattern::Given | Pattern::GivenPointer);
        if !self.call.template_args.is_empty() && !descriptors.iter().chain([&self.row.result]).any(is_given) {
            return Err(Fault::Template);
        }
        let mut parameters = SmallVec::<Parameter, 4>::new();
        for (descriptor, argument) in arguments() {
            let ty = self.decode(descriptor.pattern, argument).ok_or(Fault::Template)?;
            parameters.push(Parameter { ty, mode: descriptor.mode });
        }
        let model = match self.row.result.pattern {
            Pattern::Own(_) | Pattern::GivenPointer => parameters.last().map_or(&Type::Error, |last| &last.ty),
            _ => &Type::UINT,
        };
        let result = match intrinsic {
            Intrinsic::Sign | Intrinsic::Countbits | Intrinsic::Firstbithigh | Intrinsic::Firstbitlow
                if self.has_glsl_types() =>
            {
                parameters[0].ty.clone()
            }
            _ => self.decode(self.row.result.pattern, model).ok_or(Fault::Template)?,
        };
        let is_literal = self.element.is_some_and(Scalar::is_literal)
            && matches!(self.row.result.pattern, Pattern::Numeric(Element::Slot, _))
            && result.scalar() == Some(Scalar::F32);
        Ok(Resolved { intrinsic, parameters, result, is_literal })
    }

    /// One descriptor for each argument, if the row takes that many.
    fn descriptors(&self) -> Option<SmallVec<Descriptor, 8>> {
        let count = self.call.arguments.len();
        let mut descriptors = SmallVec::new();
        for parameter in self.row.parameters(self.object) {
            if descriptors.len() == count {
                return parameter.is_optional.then_some(descriptors);
            }
            let is_rest = parameter.descriptor.pattern == Pattern::Rest;
            descriptors.resize(if is_rest { count } else { descriptors.len() + 1 }, parameter.descriptor);
        }
        (descriptors.len() == count).then_some(descriptors)
    }

    fn bind(&mut self, pattern: Pattern, argument: &Type) -> Option<()> {
        match pattern {
            _ if argument.is_error() => Some(()),
            Pattern::Numeric(element, form) => {
                let scalar = argument.scalar()?;
                match element {
                    Element::Slot => self.bind_element(scalar)?,
                    Element::Unsigned => self.admits(Class::Unsigned, scalar).then_some(())?,
                    _ => {}
                }
                self.bind_form(form, Shape::of(argument))
            }
            Pattern::Own(sort) => sort.admits(argument, self.is_loose()).then_some(()),
            Pattern::Given => is_plain_data(argument).then_some(()),
            _ => (*argument != Type::Void).then_some(()),
        }
    }

    fn bind_element(&mut self, scalar: Scalar) -> Option<()> {
        self.element = Some(self.element.map_or(scalar, |bound| common_scalar(bound, scalar)));
        self.admits(self.class(), scalar).then_some(())
    }

    fn admits(&self, class: Class, scalar: Scalar) -> bool {
        let is_atomic = matches!(class, Class::Atomic | Class::AtomicInteger);
        let may_convert = !class.is_strict() || (self.is_loose() && !is_atomic);
        may_convert || scalar.is_literal() || class.contains(scalar)
    }

    fn is_loose(&self) -> bool {
        self.call.options.allows(Leniency::LooseIntrinsicArguments)
    }

    fn has_glsl_types(&self) -> bool {
        self.call.options.allows(Leniency::GlslIntrinsicTypes)
    }

    fn stores_words(&self) -> bool {
        let options = self.call.options;
        self.object.is_some() && (options.version < 2018 || options.allows(Leniency::UntypedStores))
    }

    fn class(&self) -> Class {
        if self.row.class == Class::Unsigned && self.has_glsl_types() { Class::Integer } else { self.row.class }
    }

    fn bind_form(&mut self, form: Form, shape: Shape) -> Option<()> {
        match (form, shape) {
            (Form::Matrix(..), Shape::Scalar) if self.has_glsl_types() => None,
            (_, Shape::Scalar) | (Form::Scalar, Shape::Vector(1) | Shape::Matrix(1, 1)) => Some(()),
            (Form::Scalar, _) | (_, Shape::Vector(1)) if self.is_loose() => Some(()),
            (Form::Slot, _) => self.shape.meet(shape).map(|met| self.shape = met),
            (Form::Vector(size), Shape::Vector(actual)) => self.bind_size(size, actual),
            (Form::Matrix(rows, columns), Shape::Matrix(actual_rows, actual_columns)) => {
                self.bind_size(rows, actual_rows).and(self.bind_size(columns, actual_columns))
            }
            _ => None,
        }
    }

    fn bind_size(&mut self, size: Size, actual: u8) -> Option<()> {
        let Size::Slot(slot) = size else { return (actual >= size.on(self.object)?).then_some(()) };
        let bound = &mut self.sizes[usize::from(slot)];
        *bound = Some(bound.map_or(actual, |bound| bound.min(actual)));
        Some(())
    }

    fn decode(&self, pattern: Pattern, argument: &Type) -> Option<Type> {
        let given = self.call.template_args;
        Some(match pattern {
            Pattern::Void => Type::Void,
            Pattern::Numeric(element, form) => self.decode_form(form).with(self.decode_element(element)),
            Pattern::Contents => self.contents().clone(),
            Pattern::Own(Sort::Struct) if let Some(buffer) = argument.as_object() => buffer.element.clone(),
            Pattern::Own(_) => argument.clone(),
            Pattern::Given => match given {
                [] if self.stores_words() && argument.flat_len() == 1 => Type::UINT,
                [] => concrete(argument),
                [TemplateArg::Type(ty)] if is_plain_data(ty) => ty.clone(),
                _ => return None,
            },
            Pattern::GivenPointer => {
                let ([TemplateArg::Type(element)] | [TemplateArg::Type(element), TemplateArg::Int(_)]) = given else {
                    return None;
                };
                let source = argument.as_object()?;
                let args = if given.len() > 1 { given[1..].into() } else { source.args.clone() };
                Type::Object(Arc::new(ObjectType { element: element.clone(), args, ..source.clone() }))
            }
            Pattern::Rest => concrete(argument),
        })
    }

    fn contents(&self) -> &Type {
        self.call.object.and_then(Type::as_object).map_or(&Type::Error, |object| &object.element)
    }

    fn decode_element(&self, element: Element) -> Scalar {
        match element {
            Element::Fixed(Scalar::F16) if !self.call.options.native_16bit => Scalar::Half,
            Element::Fixed(scalar) => scalar,
            Element::Unsigned => Scalar::U32,
            Element::Slot | Element::Same => self.class().convert(self.element.unwrap_or(Scalar::F32)),
            Element::Texel => texel_scalar(self.contents()),
        }
    }

    fn decode_form(&self, form: Form) -> Shape {
        let size = |size: Size| match size {
            Size::Slot(slot) => self.sizes[usize::from(slot)],
            _ => size.on(self.object).filter(|&size| size > 1),
        };
        match form {
            Form::Scalar | Form::ExactScalar => Shape::Scalar,
            Form::Slot => self.shape,
            Form::Vector(components) => size(components).map_or(Shape::Scalar, Shape::Vector),
            Form::Matrix(rows, columns) => Shape::Matrix(size(rows).unwrap_or(1), size(columns).unwrap_or(1)),
        }
    }
}

/// Whether values of the type can lie in a buffer.
fn is_plain_data(ty: &Type) -> bool {
    let mut levels = std::iter::successors(ty.as_array(), |array| array.element.as_array());
    !matches!(ty, Type::Void | Type::String) && !ty.contains_resource() && levels.all(|array| array.length.is_some())
}

fn concrete(ty: &Type) -> Type {
    match ty.scalar() {
        Some(scalar) if scalar.is_literal() => ty.with_scalar(scalar.concrete()),
        _ => ty.clone(),
    }
}
