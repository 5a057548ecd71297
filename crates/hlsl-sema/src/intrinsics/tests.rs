use expect_test::expect;

use super::*;
use crate::types::{Access, Scalar, TextureShape, Type};

const FLOAT3: Type = Type::Vector(Scalar::F32, 3);

fn show(object: Option<&Type>, name: &str, arguments: &[Type]) -> String {
    let overloads = object.map_or_else(|| lookup(Namespace::Global, name), |object| lookup_method(object, name));
    let Some(overloads) = overloads else { return format!("no {name}\n") };
    match overloads.resolve(&Call { object, arguments, template_args: &[], options: Default::default() }) {
        Ok(call) => {
            let parameters: Vec<_> = call.parameters.iter().map(|parameter| parameter.ty.to_string()).collect();
            format!("{:?}({}) -> {}\n", call.intrinsic, parameters.join(", "), call.result)
        }
        Err(mismatch) => format!("{mismatch}\n"),
    }
}

fn texture(shape: TextureShape, access: Access) -> Type {
    Type::object(ObjectKind::Texture(shape, access), FLOAT3)
}

#[test]
fn slots_take_the_common_element_and_the_least_shape() {
    let calls = [
        show(None, "max", &[Type::Vector(Scalar::U32, 4), Type::Vector(Scalar::I32, 2)]),
        show(None, "lerp", &[Type::Scalar(Scalar::LiteralInt), FLOAT3, Type::FLOAT]),
        show(None, "sqrt", &[Type::Vector(Scalar::I32, 2)]),
        show(None, "isnan", &[Type::Matrix(Scalar::F32, 2, 3)]),
        show(None, "min", &[Type::Matrix(Scalar::F32, 2, 3), FLOAT3]),
        show(None, "asuint", &[Type::Scalar(Scalar::F64)]),
    ];
    expect![[r#"
        Max(uint2, uint2) -> uint2
        Lerp(float3, float3, float3) -> float3
        Sqrt(float2) -> float2
        Isnan(float2x3) -> bool2x3
        no matching function for call to 'min': argument 2 is 'float3'; expected T<> min(T<> a, T<> b) where T is an integer or floating-point type
        no matching function for call to 'asuint': argument 1 is 'double'; expected uint<> asuint(T<> x) where T is int, uint or float
    "#]].assert_eq(&calls.concat());
}

#[test]
fn mul_is_chosen_by_shapes() {
    let shapes = [Type::INT, FLOAT3, Type::Matrix(Scalar::F32, 4, 2)];
    let calls = shapes.iter().flat_map(|a| shapes.iter().map(|b| show(None, "mul", &[a.clone(), b.clone()])));
    expect![[r#"
        MulScalars(int, int) -> int
        MulScalarBy(float, float3) -> float3
        MulScalarBy(float, float4x2) -> float4x2
        MulByScalar(float3, float) -> float3
        MulVectors(float3, float3) -> float
        MulVectorMatrix(float3, float3x2) -> float2
        MulByScalar(float4x2, float) -> float4x2
        MulMatrixVector(float4x2, float2) -> float4
        MulMatrices(float4x2, float2x2) -> float4x2
    "#]]
    .assert_eq(&calls.collect::<String>());
}

#[test]
fn parameters_follow_the_texture() {
    let sampler = Type::object(ObjectKind::Sampler, Type::Void);
    let [layers, cube] = [TextureShape::D2Array, TextureShape::Cube].map(|shape| texture(shape, Access::Read));
    let writable = texture(TextureShape::D2, Access::ReadWrite);
    let calls = [
        show(Some(&layers), "Sample", &[sampler.clone(), FLOAT3, Type::INT]),
        show(Some(&cube), "Sample", &[sampler.clone(), FLOAT3, Type::INT]),
        show(Some(&cube), "Gather", &[sampler]),
        show(Some(&layers), "Load", &[Type::INT]),
        show(Some(&writable), "Load", &[Type::INT]),
        show(Some(&writable), "Sample", &[]),
        show(Some(&layers), "GetDimensions", &[const { Type::FLOAT }; 5]),
    ];
    expect![[r#"
        Sample(SamplerState, float3, int2) -> float3
        Sample(SamplerState, float3, float) -> float3
        no matching function for call to 'Gather': no overload takes 1 argument(s); expected float4 Gather(SamplerState s, float3 location, [out uint status])
        ImageLoad(int4) -> float3
        ImageLoad(int2) -> float3
        no Sample
        MipDimensions(uint, uint, uint, uint, uint) -> void
    "#]].assert_eq(&calls.concat());
}

#[test]
fn every_function_is_found_by_its_name() {
    for namespace in [Namespace::Global, Namespace::Vk] {
        for &row in Intrinsic::ALL.iter().filter(|row| row.row().owner.is_in(namespace)) {
            assert!(lookup(namespace, row.name()).is_some_and(|found| found.as_slice().contains(&row)), "{row:?}");
        }
    }
    assert_eq!(names(Namespace::Global).filter(|&name| name == "mul").count(), 1);
}

#[test]
fn generated_reference_page() {
    expect_test::expect_file!["../../../../docs/intrinsics.md"].assert_eq(&reference_page());
}
