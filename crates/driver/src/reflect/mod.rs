//! What a host program needs to know to use a module.
//!
//! ```
//! use std::path::Path;
//!
//! let source = "RWTexture2D<float4> image : register(u3);
//!               [numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) { image[id] = 1; }";
//! let mut job = hlslc::Job::new("fill.hlsl", &["-T", "cs_6_0"])?;
//! job.options.lowering.describe_interface = true;
//! let compilation = hlslc::compile(&job, &|_: &Path| Some(source.into()));
//! let reflection = compilation.reflection().unwrap();
//! assert_eq!(reflection.entry_points[0].workgroup_size, Some([8, 8, 1]));
//! assert_eq!(reflection.bindings[0].binding, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod glslang;

pub use hlsl_lower::description::DescriptorType;
use serde::Serialize;

pub(crate) use build::reflect;

/// The version of the JSON form. It changes only if a field goes or changes its meaning.
pub const VERSION: u32 = 1;

/// Gives each type what the JSON form and its schema need.
macro_rules! reflected {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        $item
    )*};
}

reflected! {
    /// The interface of a SPIR-V module compiled from HLSL.
    pub struct Reflection {
        /// The version of this format.
        pub version: u32,
        /// The entry points, in the module's order.
        pub entry_points: Vec<EntryPoint>,
        /// Every descriptor that the source declares, in order of set and binding.
        pub bindings: Vec<Binding>,
        /// The blocks of push constants.
        pub push_constants: Vec<Block>,
        /// The blocks that a ray-tracing pipeline's shader binding table fills.
        pub shader_records: Vec<Block>,
        /// The specialisation constants, in source order.
        pub specialization_constants: Vec<SpecializationConstant>,
        /// The layouts that bindings, blocks and members refer to by index.
        pub layouts: Vec<Layout>,
    }

    /// An entry point.
    pub struct EntryPoint {
        /// The name that a pipeline asks for.
        pub name: String,
        /// As the `[shader]` attribute spells it: `vertex`, `pixel`, `closesthit`.
        pub stage: String,
        /// The threads of a workgroup in x, y and z, in stages that have workgroups.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub workgroup_size: Option<[u32; 3]>,
        /// The inputs, flattened, in order of declaration.
        pub inputs: Vec<Variable>,
        /// The outputs, flattened: the result's first.
        pub outputs: Vec<Variable>,
    }

    /// An input or output of a stage.
    pub struct Variable {
        /// The name of its variable in the module.
        pub name: String,
        /// The semantic, with its index.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub semantic: Option<String>,
        /// The type for one vertex.
        #[serde(rename = "type")]
        pub ty: Type,
        /// The length of the array around it, in stages that see several vertices or primitives at once.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub vertices: Option<u32>,
        /// The first location; absent for a built-in.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub location: Option<u32>,
        /// The first component within that location.
        pub component: u32,
        /// SPIR-V's name for the built-in that it is.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub built_in: Option<String>,
        /// SPIR-V's decorations for how it is interpolated and how often it occurs: `Flat`, `Centroid`, `Patch`.
        pub qualifiers: Vec<String>,
        /// Whether the module has it. An input that nothing reads is left out.
        pub used: bool,
    }

    /// A descriptor, or an array of them.
    pub struct Binding {
        /// As declared. A counter and the block of loose uniforms have made-up names.
        pub name: String,
        /// The descriptor set.
        pub set: u32,
        /// The binding in that set.
        pub binding: u32,
        /// Vulkan's descriptor type.
        pub descriptor_type: DescriptorType,
        /// The number of descriptors; 0 for an unbounded array.
        pub count: u32,
        /// The HLSL type of one: `Texture2D<float4>`, `cbuffer`, `tbuffer`, or `counter` for a buffer's counter.
        pub hlsl_type: String,
        /// What kind of image it is, if any.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub image: Option<Image>,
        /// The index among the layouts of a buffer's contents.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub layout: Option<usize>,
        /// The name of the binding that holds this buffer's counter.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub counter: Option<String>,
        /// Whether the optimised module uses it.
        pub used: bool,
    }

    /// A texture or a typed buffer.
    pub struct Image {
        /// The name of the read-only HLSL type with its dimensions: `Texture2DArray`, `Buffer`.
        pub shape: String,
        /// The type of a texel.
        pub texel: Type,
    }

    /// A block that is not a descriptor.
    pub struct Block {
        /// As declared.
        pub name: String,
        /// The index among the layouts of its contents.
        pub layout: usize,
        /// Whether the optimised module uses it.
        pub used: bool,
    }

    /// Where the members of a struct or a buffer lie.
    pub struct Layout {
        /// In bytes. An array without a length counts as one element.
        pub size: u32,
        /// In order of declaration. Bit-fields that share a word are one member, named after the first.
        pub members: Vec<Member>,
    }

    /// A member of a struct or a buffer.
    pub struct Member {
        /// Empty for a base class, and for the elements of a structured or byte-address buffer.
        pub name: String,
        /// Its type. A `bool` takes 32 bits.
        #[serde(rename = "type")]
        pub ty: Type,
        /// In bytes from the start of the struct.
        pub offset: u32,
        /// In bytes.
        pub size: u32,
        /// The bytes between elements, for each level of array from the outside in.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(test, serde(default))]
        pub array_strides: Vec<u32>,
        /// The bytes between a matrix's rows, or between its columns.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub matrix_stride: Option<u32>,
        /// Whether a matrix lies row by row, in HLSL's sense of rows.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub row_major: Option<bool>,
        /// The index among the layouts of a struct's members.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub layout: Option<usize>,
    }

    /// An HLSL type.
    pub struct Type {
        /// As HLSL writes it: `float4x4`, `Light[8]`.
        pub name: String,
        /// The type of its numbers, unless it is a struct.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub scalar: Option<Scalar>,
        /// The rows of a matrix; 1 for anything else.
        pub rows: u8,
        /// The columns of a matrix or the components of a vector; 1 for anything else.
        pub columns: u8,
        /// The length of each level of array from the outside in; 0 where there is none.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(test, serde(default))]
        pub array: Vec<u32>,
    }

    /// A type of number, by its width in the module.
    #[derive(Copy)]
    #[allow(missing_docs)]
    pub enum Scalar {
        Bool,
        Int16,
        Int32,
        Int64,
        Uint16,
        Uint32,
        Uint64,
        Float16,
        Float32,
        Float64,
    }

    /// A constant that the host may set when it makes a pipeline.
    pub struct SpecializationConstant {
        /// As declared.
        pub name: String,
        /// The argument of `vk::constant_id`.
        pub id: u32,
        /// A scalar type.
        #[serde(rename = "type")]
        pub ty: Type,
        /// Its value unless the host sets one: a boolean or a number, or null for an infinity or a NaN.
        pub default: serde_json::Value,
    }
}

impl Reflection {
    /// The JSON form, which `docs/reflection.schema.json` describes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data has a JSON form") + "\n"
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn generated_reflection_schema() {
        let schema = serde_json::to_string_pretty(&schemars::schema_for!(super::Reflection)).unwrap();
        expect_test::expect_file!["../../../../docs/reflection.schema.json"].assert_eq(&(schema + "\n"));
    }
}
