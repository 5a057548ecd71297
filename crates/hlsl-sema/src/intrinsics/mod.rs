//! Intrinsic functions and the methods of built-in objects.
//!
//! One static table describes them all. [`lookup`] and [`lookup_method`] find the rows with a name,
//! and [`Overloads::resolve`] picks one and gives its parameter and result types.
//!
//! ```
//! use hlsl_sema::intrinsics::{Call, Namespace, lookup};
//! use hlsl_sema::types::{Scalar, Type};
//!
//! let arguments = [Type::Vector(Scalar::F32, 3), Type::INT];
//! let call = Call { object: None, arguments: &arguments, template_args: &[], options: Default::default() };
//! let max = lookup(Namespace::Global, "max").unwrap().resolve(&call).unwrap();
//! assert_eq!(max.result.to_string(), "float3");
//! ```

mod constants;
mod descriptor;
mod lookup;
mod matcher;
mod restrictions;
mod signature;
mod table;
#[cfg(test)]
mod tests;

pub use constants::{constant, constant_names};
pub use descriptor::{Role, has_levels, texture_shape};
pub use lookup::{Overloads, lookup, lookup_method, method_names, names};
pub use matcher::{Call, Mismatch, Parameter, Resolved, texel_scalar};
pub use signature::{Signature, reference_page};
pub use table::Intrinsic;

use crate::types::ObjectKind;

/// Where a built-in function or constant is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// Outside any namespace.
    Global,
    /// In `vk`.
    Vk,
}

/// A group of intrinsics that are lowered in like ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Family {
    Maths,
    Logic,
    Linear,
    Bits,
    Packed,
    Pixel,
    Barrier,
    Atomic,
    Wave,
    Ray,
    RayQuery,
    Mesh,
    Stream,
    Tessellation,
    Sampling,
    LegacySampling,
    Image,
    ByteBuffer,
    StructuredBuffer,
    Vk,
    Miscellany,
    /// Valid HLSL that Vulkan cannot express.
    Unsupported,
    /// Part of work graphs, or newer than Shader Model 6.8.
    Later,
}

impl Intrinsic {
    /// What each argument means when the method is called on an `object`.
    pub fn roles(self, object: ObjectKind) -> impl Iterator<Item = Role> {
        self.row().parameters(Some(object)).map(|parameter| parameter.descriptor.role)
    }

    fn row(self) -> &'static descriptor::Row {
        &table::ROWS[self as usize]
    }
}
