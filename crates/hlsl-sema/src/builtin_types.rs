//! The names of the built-in types, recognised by their spelling so that no table is built at start-up.

use std::sync::Arc;

use hlsl_syntax::{Loc, NameKind};

use crate::{
    Dialect, Options,
    decl::{Field, Global, Storage, StructDef, Variable},
    intrinsics::{self, Namespace},
    scope::Scope,
    types::{Access, ObjectKind, Scalar, TextureShape, Topology, Type},
};

/// What a built-in type name stands for.
#[derive(Debug)]
pub(crate) enum Builtin {
    Plain(Type),
    Vector,
    Matrix,
    Object(ObjectKind),
    /// Effect state and ray-tracing subobjects, which have no meaning in SPIR-V.
    Ignored,
    /// With the feature that it belongs to.
    Unsupported(&'static str),
}

pub(crate) fn lookup(namespace: Namespace, name: &str, options: Options) -> Option<Builtin> {
    match namespace {
        Namespace::Vk => vulkan(name),
        Namespace::Global => numeric(name, options).map(Builtin::Plain).or_else(|| other(name, options)),
    }
}

pub(crate) fn classify(namespace: Namespace, name: &str, options: Options) -> NameKind {
    match lookup(namespace, name, options) {
        Some(Builtin::Plain(_) | Builtin::Ignored) => NameKind::Type,
        Some(_) => NameKind::TypeTemplate,
        None if namespace == Namespace::Vk && intrinsics::lookup(namespace, name).is_some() => {
            NameKind::FunctionTemplate
        }
        None => NameKind::Unknown,
    }
}

fn scalar(name: &str, options: Options) -> Option<Scalar> {
    use Scalar::*;
    let native = |narrow, otherwise| if options.native_16bit { narrow } else { otherwise };
    Some(match name {
        "float" | "float32_t" => F32,
        "uint" | "dword" | "uint32_t" => U32,
        "int" | "int32_t" => I32,
        "bool" => Bool,
        "half" => native(F16, Half),
        "double" | "float64_t" => F64,
        "int64_t" => I64,
        "uint64_t" => U64,
        "min16float" => native(NarrowMin16Float, Min16Float),
        "min10float" => native(NarrowMin10Float, Min10Float),
        "min16int" => native(NarrowMin16Int, Min16Int),
        "min12int" => native(NarrowMin12Int, Min12Int),
        "min16uint" => native(NarrowMin16Uint, Min16Uint),
        "float16_t" if options.native_16bit => F16,
        "int16_t" if options.native_16bit => I16,
        "uint16_t" if options.native_16bit => U16,
        "int8_t4_packed" => PackedI8,
        "uint8_t4_packed" => PackedU8,
        _ => return None,
    })
}

fn numeric(name: &str, options: Options) -> Option<Type> {
    let element = |suffix: usize| scalar(name.get(..name.len() - suffix)?, options);
    match *name.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            Some(Type::Matrix(element(3)?, rows - b'0', columns - b'0'))
        }
        [.., size @ b'1'..=b'4'] => Some(Type::Vector(element(1)?, size - b'0')),
        _ => element(0).map(Type::Scalar),
    }
}

const SHAPES: [TextureShape; 10] = {
    use TextureShape::*;
    [Buffer, D1, D1Array, D2, D2Array, D2Ms, D2MsArray, D3, Cube, CubeArray]
};

fn texture_shape(name: &str) -> Option<TextureShape> {
    SHAPES.into_iter().find(|shape| shape.name() == name)
}

fn view(name: &str) -> Option<ObjectKind> {
    let accesses = [Access::ReadWrite, Access::RasterizerOrdered, Access::Read];
    let (access, rest) = accesses.into_iter().find_map(|access| Some((access, name.strip_prefix(access.prefix())?)))?;
    match rest {
        "StructuredBuffer" => Some(ObjectKind::StructuredBuffer(access)),
        "ByteAddressBuffer" => Some(ObjectKind::ByteAddressBuffer(access)),
        _ => {
            let shape = texture_shape(rest).filter(|shape| access == Access::Read || !shape.is_cube())?;
            Some(ObjectKind::Texture(shape, access))
        }
    }
}

fn other(name: &str, options: Options) -> Option<Builtin> {
    use {Builtin::*, ObjectKind::*};
    let plain = |kind| Plain(Type::object(kind, Type::Void));
    let float4 = Type::Vector(Scalar::F32, 4);
    let is_direct3d9 = options.dialect == Dialect::Glslang && options.backwards_compatible;
    let legacy_sampler = |shape| match is_direct3d9 {
        true => Plain(Type::object(SampledTexture(shape), float4.clone())),
        false => plain(Sampler),
    };
    Some(match name {
        "void" => Plain(Type::Void),
        "string" => Plain(Type::String),
        "vector" => Vector,
        "matrix" => Matrix,
        "SamplerState" => plain(Sampler),
        "SamplerComparisonState" => plain(ComparisonSampler),
        "sampler" | "sampler2D" => legacy_sampler(TextureShape::D2),
        "sampler1D" => legacy_sampler(TextureShape::D1),
        "sampler3D" => legacy_sampler(TextureShape::D3),
        "samplerCUBE" => legacy_sampler(TextureShape::Cube),
        "RaytracingAccelerationStructure" => plain(AccelerationStructure),
        "AppendStructuredBuffer" => Object(AppendBuffer),
        "ConsumeStructuredBuffer" => Object(ConsumeBuffer),
        "ConstantBuffer" => Object(ConstantBuffer),
        "TextureBuffer" => Object(TextureBuffer),
        "InputPatch" => Object(InputPatch),
        "OutputPatch" => Object(OutputPatch),
        "PointStream" => Object(Stream(Topology::Point)),
        "LineStream" => Object(Stream(Topology::Line)),
        "TriangleStream" => Object(Stream(Topology::Triangle)),
        "RayQuery" => Object(RayQuery),
        "SubpassInput" => Object(SubpassInput { multisampled: false }),
        "SubpassInputMS" => Object(SubpassInput { multisampled: true }),
        "FeedbackTexture2D" => Object(FeedbackTexture(TextureShape::D2)),
        "FeedbackTexture2DArray" => Object(FeedbackTexture(TextureShape::D2Array)),
        "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => Plain(Type::UINT),
        "RayDesc" => {
            let float3 = Type::Vector(Scalar::F32, 3);
            let fields = [("Origin", &float3), ("TMin", &Type::FLOAT), ("Direction", &float3), ("TMax", &Type::FLOAT)];
            Plain(built_in_struct(name, &fields))
        }
        "BuiltInTriangleIntersectionAttributes" => {
            Plain(built_in_struct(name, &[("barycentrics", &Type::Vector(Scalar::F32, 2))]))
        }
        "BlendState" | "DepthStencilState" | "RasterizerState" | "DepthStencilView" | "RenderTargetView" => Ignored,
        "VertexShader" | "PixelShader" | "GeometryShader" | "HullShader" | "DomainShader" | "ComputeShader" => Ignored,
        "vertexshader" | "pixelshader" | "vertexfragment" | "pixelfragment" | "stateblock" | "texture" | "Texture" => {
            Ignored
        }
        "texture1D" | "texture2D" | "texture3D" | "textureCUBE" => Ignored,
        "StateObjectConfig" | "GlobalRootSignature" | "LocalRootSignature" | "SubobjectToExportsAssociation" => Ignored,
        "RaytracingShaderConfig" | "RaytracingPipelineConfig" | "RaytracingPipelineConfig1" => Ignored,
        "TriangleHitGroup" | "ProceduralPrimitiveHitGroup" => Ignored,
        "NodeOutput"
        | "NodeOutputArray"
        | "EmptyNodeInput"
        | "EmptyNodeOutput"
        | "EmptyNodeOutputArray"
        | "DispatchNodeInputRecord"
        | "RWDispatchNodeInputRecord"
        | "GroupNodeInputRecords"
        | "RWGroupNodeInputRecords"
        | "ThreadNodeInputRecord"
        | "RWThreadNodeInputRecord"
        | "GroupNodeOutputRecords"
        | "ThreadNodeOutputRecords" => Unsupported("work graphs"),
        _ => match view(name)? {
            kind @ ByteAddressBuffer(_) => plain(kind),
            kind => Object(kind),
        },
    })
}

fn vulkan(name: &str) -> Option<Builtin> {
    use ObjectKind::*;
    Some(Builtin::Object(match name {
        "BufferPointer" => BufferPointer,
        "SpirvType" => SpirvType,
        "SpirvOpaqueType" => SpirvOpaqueType,
        "integral_constant" => IntegralConstant,
        "Literal" => SpirvLiteral,
        "ext_type" => ExtType,
        "ext_result_id" => ExtResultId,
        "SampledTextureCUBE" => SampledTexture(TextureShape::Cube),
        "SampledTextureCUBEArray" => SampledTexture(TextureShape::CubeArray),
        _ => {
            SampledTexture(texture_shape(name.strip_prefix("Sampled")?).filter(|shape| *shape != TextureShape::Buffer)?)
        }
    }))
}

/// The descriptor heap of this name, which is in no list of globals.
pub(crate) fn heap(name: &str, options: Options) -> Option<Arc<Global>> {
    let kind = match name {
        _ if options.shader_model < (6, 6) || options.dialect == Dialect::Glslang => return None,
        "ResourceDescriptorHeap" => ObjectKind::ResourceHeap,
        "SamplerDescriptorHeap" => ObjectKind::SamplerHeap,
        _ => return None,
    };
    let var = Variable::new(name, Type::object(kind, Type::Void), Loc::default());
    let id = Scope::default().member_id(name);
    Some(Arc::new(Global { id, var, prefix: Default::default(), storage: Storage::Uniform, value: None }))
}

fn built_in_struct(name: &str, fields: &[(&str, &Type)]) -> Type {
    let field = |&(name, ty): &(&str, &Type)| Field::plain(Variable::new(name, ty.clone(), Loc::default()));
    let scope = Scope::default();
    let head = StructDef::incomplete(scope.namespace("").member_id(name), name, &scope, Loc::default());
    Type::Struct(Arc::new(head.completed(fields.iter().map(field).collect())))
}

/// The built-in type names that are worth suggesting or completing.
pub fn common_names() -> Vec<String> {
    let mut names = Vec::new();
    for element in ["float", "half", "double", "int", "uint", "bool", "min16float", "int64_t", "uint64_t"] {
        let shapes = ["", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"];
        names.extend(shapes.map(|shape| format!("{element}{shape}")));
    }
    for stem in SHAPES.map(TextureShape::name).into_iter().chain(["StructuredBuffer", "ByteAddressBuffer"]) {
        names.extend([stem.to_owned(), format!("RW{stem}")].into_iter().filter(|name| view(name).is_some()));
    }
    let others = "void vector matrix SamplerState SamplerComparisonState ConstantBuffer AppendStructuredBuffer \
        ConsumeStructuredBuffer InputPatch OutputPatch PointStream LineStream TriangleStream RayDesc RayQuery \
        RaytracingAccelerationStructure BuiltInTriangleIntersectionAttributes SubpassInput";
    names.extend(others.split_ascii_whitespace().map(String::from));
    names
}
