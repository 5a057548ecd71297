//! Types in the tree's notation, and in mangled function names.

use std::fmt::{self, Display, Formatter};

use hlsl_sema::decl::{Function, StructDef};
use hlsl_sema::types::{Scalar, Type};

/// Larger structs are shown by name, since nesting can double a type's text at each level.
const MAX_SHOWN_FIELDS: usize = 1024;

/// A type spelled out, such as `4-component vector of float`.
pub(super) struct Spelled<'a>(pub &'a Type);

impl Display for Spelled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Type::Scalar(scalar) => f.write_str(scalar_name(*scalar)),
            Type::Enum(def) => f.write_str(scalar_name(def.underlying)),
            Type::Vector(scalar, size) => write!(f, "{size}-component vector of {}", scalar_name(*scalar)),
            Type::Matrix(scalar, rows, columns) => write!(f, "{rows}X{columns} matrix of {}", scalar_name(*scalar)),
            Type::Array(array) => match array.length {
                Some(length) => write!(f, "{length}-element array of {}", Spelled(&array.element)),
                None => write!(f, "runtime-sized array of {}", Spelled(&array.element)),
            },
            Type::Struct(def) if is_small(def) => {
                let fields =
                    def.fields.iter().map(|field| format!(" temp {} {}", Spelled(&field.var.ty), field.var.name));
                write!(f, "structure{{{}}}", fields.collect::<Vec<_>>().join(", "))
            }
            other => other.fmt(f),
        }
    }
}

fn is_small(def: &StructDef) -> bool {
    let mut pending = vec![def];
    let mut fields = 0;
    while let Some(def) = pending.pop().filter(|_| fields <= MAX_SHOWN_FIELDS) {
        fields += def.fields.len();
        pending.extend(def.fields.iter().filter_map(|field| field.var.ty.innermost().as_struct().map(|def| &**def)));
    }
    fields <= MAX_SHOWN_FIELDS
}

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F16 => "float16_t",
        Scalar::Half => "float",
        other => other.concrete().name(),
    }
}

/// The prefixes of a scalar type in GLSL's vector names and in mangled names.
fn prefixes(scalar: Scalar) -> (&'static str, &'static str) {
    match (scalar.concrete().bits(), scalar) {
        (_, Scalar::Bool) => ("b", "b"),
        (16, Scalar::F16) => ("f16", "f16"),
        (16, Scalar::I16) => ("i16", "i16"),
        (16, _) => ("u16", "u16"),
        (64, Scalar::F64) => ("d", "d"),
        (64, Scalar::I64) => ("i64", "i64"),
        (64, _) => ("u64", "u64"),
        _ if scalar.is_float() => ("", "f"),
        _ if scalar.is_signed() => ("i", "i"),
        _ => ("u", "u"),
    }
}

/// What follows `Construct`.
pub(super) fn constructor_name(ty: &Type) -> String {
    match *ty {
        Type::Vector(scalar, size) => format!("{}vec{size}", prefixes(scalar).0),
        Type::Matrix(scalar, rows, columns) if rows == columns => format!("{}mat{rows}", prefixes(scalar).0),
        Type::Matrix(scalar, rows, columns) => format!("{}mat{rows}x{columns}", prefixes(scalar).0),
        Type::Struct(_) => "structure".to_owned(),
        Type::Array(_) => constructor_name(ty.innermost()),
        _ => Spelled(ty).to_string(),
    }
}

/// A function's name with its parameter types, such as `scale(vf3;f1;`.
pub(crate) fn mangled_name(function: &Function, is_entry_point: bool) -> String {
    let parameters: String = function.params.iter().map(|param| mangled(&param.var.ty) + ";").collect();
    format!("{}{}{}({parameters}", if is_entry_point { "@" } else { "" }, function.prefix, function.name())
}

fn mangled(ty: &Type) -> String {
    match ty {
        Type::Scalar(scalar) => format!("{}1", prefixes(*scalar).1),
        Type::Enum(def) => format!("{}1", prefixes(def.underlying).1),
        Type::Vector(scalar, size) => format!("v{}{size}", prefixes(*scalar).1),
        Type::Matrix(scalar, rows, columns) => format!("m{}{rows}{columns}", prefixes(*scalar).1),
        Type::Array(_) => {
            let levels = std::iter::successors(ty.as_array(), |array| array.element.as_array());
            levels.fold(mangled(ty.innermost()), |text, array| format!("{text}[{}]", array.length.unwrap_or(0)))
        }
        Type::Struct(def) => {
            let fields = if is_small(def) { &def.fields[..] } else { &[] };
            fields.iter().fold(format!("struct-{}", def.name), |text, field| text + "-" + &mangled(&field.var.ty)) + "1"
        }
        other => other.to_string().replace(' ', ""),
    }
}
