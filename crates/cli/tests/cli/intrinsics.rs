//! Calls every overload that a pixel shader can, on many types, and validates the module.
//!
//! The calls are found by asking the matcher, so a new row of the table is covered without a change here.

use std::collections::{BTreeSet, HashSet};

use hlsl_sema::decl::ParamMode;
use hlsl_sema::intrinsics::{self, Call, Family, Intrinsic, Namespace, Overloads, Resolved, Role};
use hlsl_sema::types::{Access, ObjectKind, Scalar, TextureShape, Type};

use crate::{Project, succeed};

const FLOAT4: Type = Type::Vector(Scalar::F32, 4);

/// The others need a stage or operands of their own, and have cases in the corpus.
fn is_covered(row: Intrinsic) -> bool {
    use Family::*;
    let is_general = matches!(row.family(), Maths | Logic | Linear | Bits | Packed | Atomic | Wave | Pixel);
    let is_method = matches!(row.family(), Sampling | Image | ByteBuffer | StructuredBuffer);
    let is_special = matches!(row, Intrinsic::SelectObject | Intrinsic::WaveAllEqualWhole | Intrinsic::SubpassLoad);
    (is_general || is_method) && !is_special && !row.name().contains("Attribute")
}

fn numeric_types() -> Vec<Type> {
    use Scalar::*;
    let shapes = |scalar| {
        [Type::Scalar(scalar), Type::Vector(scalar, 3), Type::Matrix(scalar, 2, 3), Type::Matrix(scalar, 4, 1)]
    };
    [Bool, I16, I32, U32, I64, U64, F16, F32, F64].into_iter().flat_map(shapes).collect()
}

fn objects() -> Vec<Type> {
    use {Access::*, ObjectKind::*, TextureShape::*};
    let sampled = [D1, D1Array, D2, D2Array, D2Ms, D2MsArray, D3, Cube, CubeArray].map(|shape| Texture(shape, Read));
    let others = [SampledTexture(D2), Texture(Buffer, Read), Texture(D2Array, ReadWrite), StructuredBuffer(ReadWrite)];
    let typed = sampled.into_iter().chain(others).chain([AppendBuffer, ConsumeBuffer]);
    let typed = typed.map(|kind| Type::object(kind, Type::Vector(Scalar::F32, 2)));
    typed.chain([Type::object(ByteAddressBuffer(ReadWrite), Type::Void)]).collect()
}

/// Tries `arguments`, and swaps each one that the matcher objects to for other types in turn.
fn resolve(overloads: &Overloads, object: Option<&Type>, mut arguments: Vec<Type>) -> Option<Resolved> {
    let samplers = [ObjectKind::Sampler, ObjectKind::ComparisonSampler].map(|kind| Type::object(kind, Type::Void));
    let mut spares = vec![[FLOAT4, Type::UINT].into_iter().chain(samplers); arguments.len()];
    let options = hlsl_sema::Options { native_16bit: true, ..Default::default() };
    loop {
        match overloads.resolve(&Call { object, arguments: &arguments, template_args: &[], options }) {
            Ok(resolved) => return Some(resolved).filter(|call| is_covered(call.intrinsic)),
            Err(mismatch) => arguments[mismatch.argument?] = spares[mismatch.argument?].next()?,
        }
    }
}

#[derive(Default)]
struct Shader {
    globals: BTreeSet<String>,
    statements: BTreeSet<String>,
    rows: HashSet<Intrinsic>,
}

impl Shader {
    fn global(&mut self, ty: &str) -> String {
        let name = format!("g_{}", ty.replace(['<', '>', ':'], "_"));
        self.globals.insert(format!("{ty} {name};\n"));
        name
    }

    fn add(&mut self, object: Option<&Type>, call: &Resolved) {
        let roles: Vec<Role> =
            object.and_then(Type::object_kind).map_or(Vec::new(), |kind| call.intrinsic.roles(kind).collect());
        let (mut before, mut after, mut arguments) = (String::new(), String::new(), Vec::new());
        for (index, parameter) in call.parameters.iter().enumerate() {
            let ty = &parameter.ty;
            arguments.push(match parameter.mode {
                _ if roles.get(index) == Some(&Role::Offset) => "1".to_owned(),
                _ if ty.as_object().is_some() => self.global(&ty.to_string()),
                ParamMode::In => format!("input.Load<{ty}>({})", index * 128),
                ParamMode::Reference => self.global(&format!("RWStructuredBuffer<{ty}>")) + "[0]",
                ParamMode::Out | ParamMode::InOut => {
                    before += &format!("{ty} out{index}; ");
                    after += &format!(" keep(out{index});");
                    format!("out{index}")
                }
            });
        }
        let receiver = object.map_or(String::new(), |object| self.global(&object.to_string()) + ".");
        let text = format!("{receiver}{}({})", call.intrinsic.name(), arguments.join(", "));
        let text = if call.result == Type::Void { text } else { format!("keep({text})") };
        self.statements.insert(format!("{{ {before}{text};{after} }}\n"));
        self.rows.insert(call.intrinsic);
    }

    fn add_all(&mut self, object: Option<&Type>, overloads: &Overloads, types: &[Type]) {
        let uniform = types.iter().flat_map(|ty| (0..=8).map(|count| vec![ty.clone(); count]));
        let has_pairs = overloads.as_slice().contains(&Intrinsic::MulMatrices);
        let pairs = types.iter().flat_map(|a| types.iter().map(|b| vec![a.clone(), b.clone()])).filter(|_| has_pairs);
        for arguments in uniform.chain(pairs) {
            if let Some(call) = resolve(overloads, object, arguments) {
                self.add(object, &call);
            }
        }
    }
}

/// Needs spirv-val, which `cargo xtask test` provides.
#[test]
fn every_overload_gives_valid_spirv() {
    let (mut shader, types) = (Shader::default(), numeric_types());
    for name in intrinsics::names(Namespace::Global) {
        shader.add_all(None, &intrinsics::lookup(Namespace::Global, name).unwrap(), &types);
    }
    for object in &objects() {
        for name in intrinsics::method_names(object) {
            shader.add_all(Some(object), &intrinsics::lookup_method(object, name).unwrap(), &[Type::INT, Type::UINT]);
        }
    }
    let missed: Vec<_> = Intrinsic::ALL.iter().filter(|row| is_covered(**row) && !shader.rows.contains(row)).collect();
    assert!(missed.is_empty(), "no call was found for {missed:?}");

    let [globals, statements] = [shader.globals, shader.statements].map(String::from_iter);
    let project = Project::new();
    let prelude = "ByteAddressBuffer input; RWByteAddressBuffer output;
        template <typename T> void keep(T x) { output.Store<T>(input.Load(0), x); }";
    project.write("all.hlsl", format!("{prelude}\n{globals}void main() {{\n{statements}}}\n"));
    project.run("-T ps_6_8 -enable-16bit-types -fspv-target-env=vulkan1.1 -O0 all.hlsl -Fo all.spv");
    succeed(&mut project.command("spirv-val", "--target-env vulkan1.1 all.spv"));
}
