//! The execution modes that an entry point's attributes, parameters and options ask for.

use hlsl_sema::{
    Diagnostic,
    attribute::{Attribute, AttributeArg, AttributeKind as Kind},
    decl::{Function, Modifiers, Variable},
    types::{ObjectKind, Topology},
};
use hlslc_ir::{ExecutionMode, Op, Value};
use spirv::{BuiltIn, ExecutionMode as Mode};

use crate::{
    context::{Context, Lowered},
    options::{Denormals, Stage},
};

/// The most threads that a group has in Direct3D.
const MAX_THREADS: u32 = 1024;

/// Adds a mode to the current entry point, unless it is there already.
pub(crate) fn add_mode(cx: &mut Context, mode: ExecutionMode) {
    if !cx.interface.entry.modes.contains(&mode) {
        cx.interface.entry.modes.push(mode);
    }
}

pub(super) fn add(cx: &mut Context, mode: Mode, words: &[u32]) {
    let operands = words.iter().map(|&word| cx.b.literal(word)).collect();
    add_mode(cx, ExecutionMode { mode, operands });
}

/// Adds the modes that follow from the entry point's declaration and signature.
pub(super) fn declare<'a>(cx: &mut Context<'a>, function: &'a Function, stage: Stage) -> Lowered<()> {
    if matches!(stage, Stage::Compute | Stage::Amplification | Stage::Mesh) {
        workgroup_size(cx, function)?;
    }
    match stage {
        Stage::Pixel => pixel(cx, function)?,
        Stage::Geometry => geometry(cx, function)?,
        Stage::Hull | Stage::Domain => tessellation(cx, function, stage)?,
        _ => {}
    }
    for attribute in function.result.attributes.iter() {
        match attribute.kind {
            Kind::WaveSize => wave_size(cx, function, attribute, stage)?,
            Kind::VkSpvExecutionMode => match attribute.uint(0).and_then(Mode::from_u32) {
                Some(mode) => add(cx, mode, &[]),
                None => return Err(cx.error_at(attribute.loc, "there is no such execution mode")),
            },
            _ => {}
        }
    }
    from_options(cx);
    Ok(())
}

fn from_options(cx: &mut Context) {
    if cx.options.maximal_reconvergence {
        add(cx, Mode::MaximallyReconvergesKHR, &[]);
    }
    if cx.options.ieee_strict {
        add(cx, Mode::SignedZeroInfNanPreserve, &[32]);
    }
    match cx.options.denormals {
        Denormals::Any => {}
        Denormals::Preserve => add(cx, Mode::DenormPreserve, &[32]),
        Denormals::FlushToZero => add(cx, Mode::DenormFlushToZero, &[32]),
    }
}

/// An attribute that the stage cannot do without.
pub(super) fn required<'a>(cx: &mut Context, function: &'a Function, kind: Kind) -> Lowered<&'a Attribute> {
    function.result.attributes.get(kind).ok_or_else(|| {
        cx.error_at(
            function.result.loc,
            format!("the entry point '{}' needs the attribute [{}]", function.name(), kind.name()),
        )
    })
}

/// The entry of `choices` that an attribute's string names.
pub(super) fn choose<T: Copy>(cx: &mut Context, attribute: &Attribute, choices: &[(&str, T)]) -> Lowered<T> {
    let text = attribute.string(0).unwrap_or_default();
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, choice)| *choice).ok_or_else(|| {
        let names = choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        cx.error_at(
            attribute.loc,
            format!("[{}] cannot be \"{text}\" here; it takes one of {names}", attribute.kind.name()),
        )
    })
}

fn workgroup_size<'a>(cx: &mut Context<'a>, function: &'a Function) -> Lowered<()> {
    if cx.options.is_glslang() && !function.result.attributes.has(Kind::NumThreads) {
        add(cx, Mode::LocalSize, &[1; 3]);
        return Ok(());
    }
    let attribute = required(cx, function, Kind::NumThreads)?;
    if let [Some(x), Some(y), Some(z)] = [0, 1, 2].map(|axis| attribute.uint(axis)) {
        let most = if cx.options.is_glslang() { u32::MAX } else { MAX_THREADS };
        if !x.checked_mul(y).and_then(|plane| plane.checked_mul(z)).is_some_and(|threads| (1..=most).contains(&threads))
        {
            let mut error = Diagnostic::error(function.result.loc, format!("a thread group has 1 to {most} threads"));
            error.note(attribute.loc, "its size is given here");
            return Err(cx.report(error));
        }
        add(cx, Mode::LocalSize, &[x, y, z]);
        return Ok(());
    }
    let sizes = attribute.args.iter().map(|size| specialised_size(cx, attribute, size)).collect::<Lowered<Vec<_>>>()?;
    let module = &mut cx.b;
    if cx.options.target.spirv >= (1, 6) {
        add_mode(cx, ExecutionMode { mode: Mode::LocalSizeId, operands: sizes.into() });
    } else {
        let defaults: Vec<u32> = sizes.iter().map(|&size| (module.bits(size) as u32).max(1)).collect();
        let ty = module.vector_type(hlslc_ir::Type::U32, 3);
        let size = module.add_item(spirv::Op::SpecConstantComposite, ty, &sizes);
        module.decorate_word(size, spirv::Decoration::BuiltIn, BuiltIn::WorkgroupSize as u32);
        module.globals.push(size);
        add(cx, Mode::LocalSize, &defaults);
    }
    Ok(())
}

fn specialised_size<'a>(cx: &mut Context<'a>, attribute: &Attribute, size: &'a AttributeArg) -> Lowered<Value> {
    let value = match size {
        AttributeArg::Int(size) => Some(cx.b.const_u32(*size as u32)),
        AttributeArg::Expr(fragment) => Some(cx.fragment(fragment)?.value),
        _ => None,
    };
    let module = &cx.b;
    let is_known = |&value: &Value| module.is_constant(value) || module.op(value) == Op::Spv(spirv::Op::SpecConstant);
    value
        .filter(|value| is_known(value) && module.ty(*value) == hlslc_ir::Type::U32)
        .ok_or_else(|| cx.error_at(attribute.loc, "[numthreads] takes constants and 'uint' specialisation constants"))
}

fn wave_size(cx: &mut Context, function: &Function, attribute: &Attribute, stage: Stage) -> Lowered<()> {
    let needed = if attribute.args.len() > 1 { 8 } else { 6 };
    let sizes = |attribute: &Attribute| [0, 1, 2].map(|index| attribute.int(index));
    if function.result.attributes.all(Kind::WaveSize).any(|other| sizes(other) != sizes(attribute)) {
        return Err(cx.error_at(attribute.loc, "[WaveSize] contradicts another one"));
    }
    if stage != Stage::Compute {
        return Err(cx.error_at(attribute.loc, "[WaveSize] is only for compute shaders"));
    }
    if cx.options.shader_model.is_some_and(|model| model < (6, needed)) {
        return Err(cx.error_at(attribute.loc, format!("this form of [WaveSize] needs Shader Model 6.{needed}")));
    }
    let [least, most, preferred] = sizes(attribute);
    let is_wave_size = |size: i64| (4..=128).contains(&size) && size.count_ones() == 1;
    let in_order = [least, preferred, most].into_iter().flatten();
    if !in_order.clone().all(is_wave_size) || !in_order.is_sorted() {
        let message = "[WaveSize] takes powers of two from 4 to 128: the least, the most, and one between them";
        return Err(cx.error_at(attribute.loc, message));
    }
    super::warn(cx, attribute.loc, "SPIR-V cannot state a wave size; the pipeline sets it");
    Ok(())
}

fn pixel(cx: &mut Context, function: &Function) -> Lowered<()> {
    /// Of the attributes in one non-zero group, only one may be present.
    const ATTRIBUTES: [(Kind, Mode, u8); 12] = [
        (Kind::EarlyDepthStencil, Mode::EarlyFragmentTests, 0),
        (Kind::VkPostDepthCoverage, Mode::PostDepthCoverage, 0),
        (Kind::VkEarlyAndLateTests, Mode::EarlyAndLateFragmentTestsAMD, 0),
        (Kind::VkDepthUnchanged, Mode::DepthUnchanged, 0),
        (Kind::WaveOpsIncludeHelperLanes, Mode::MaximallyReconvergesKHR, 0),
        (Kind::WaveOpsIncludeHelperLanes, Mode::RequireFullQuadsKHR, 0),
        (Kind::VkStencilRefUnchangedFront, Mode::StencilRefUnchangedFrontAMD, 1),
        (Kind::VkStencilRefGreaterEqualFront, Mode::StencilRefGreaterFrontAMD, 1),
        (Kind::VkStencilRefLessEqualFront, Mode::StencilRefLessFrontAMD, 1),
        (Kind::VkStencilRefUnchangedBack, Mode::StencilRefUnchangedBackAMD, 2),
        (Kind::VkStencilRefGreaterEqualBack, Mode::StencilRefGreaterBackAMD, 2),
        (Kind::VkStencilRefLessEqualBack, Mode::StencilRefLessBackAMD, 2),
    ];
    add(cx, Mode::OriginUpperLeft, &[]);
    let mut last_group = 0;
    for (kind, mode, group) in ATTRIBUTES {
        let Some(attribute) = function.result.attributes.get(kind) else { continue };
        if group != 0 && std::mem::replace(&mut last_group, group) == group {
            return Err(cx.error_at(attribute.loc, "each face can have only one vk::stencil_ref attribute"));
        }
        add(cx, mode, &[]);
    }
    if let Some(depth) =
        cx.interface.entry.elements.iter().find(|element| element.built_in() == Some(BuiltIn::FragDepth))
    {
        let bounds = [("DepthGreaterEqual", Mode::DepthGreater), ("DepthLessEqual", Mode::DepthLess)];
        let bound = bounds.into_iter().find(|(name, _)| depth.is_system_value(name));
        add(cx, Mode::DepthReplacing, &[]);
        if let Some((_, mode)) = bound {
            add(cx, mode, &[]);
        }
    }
    Ok(())
}

/// The modifiers of a geometry shader's input, with their modes and numbers of vertices.
pub(super) const INPUT_PRIMITIVES: [(Modifiers, Mode, u32); 5] = [
    (Modifiers::POINT, Mode::InputPoints, 1),
    (Modifiers::LINE, Mode::InputLines, 2),
    (Modifiers::TRIANGLE, Mode::Triangles, 3),
    (Modifiers::LINE_ADJ, Mode::InputLinesAdjacency, 4),
    (Modifiers::TRIANGLE_ADJ, Mode::InputTrianglesAdjacency, 6),
];

fn geometry(cx: &mut Context, function: &Function) -> Lowered<()> {
    let vertices = required(cx, function, Kind::MaxVertexCount)?.uint(0).unwrap_or(1);
    let instances = function.result.attributes.get(Kind::Instance).and_then(|count| count.uint(0));
    add(cx, Mode::OutputVertices, &[vertices]);
    add(cx, Mode::Invocations, &[instances.unwrap_or(1)]);
    let input = |var: &Variable| {
        INPUT_PRIMITIVES.iter().find(|(modifier, ..)| var.modifiers.contains(*modifier)).map(|(_, mode, _)| *mode)
    };
    let output = |var: &Variable| match var.ty.object_kind()? {
        ObjectKind::Stream(Topology::Point) => Some(Mode::OutputPoints),
        ObjectKind::Stream(Topology::Line) => Some(Mode::OutputLineStrip),
        ObjectKind::Stream(Topology::Triangle) => Some(Mode::OutputTriangleStrip),
        _ => None,
    };
    for (side, mode_of) in [("input", &input as &dyn Fn(&_) -> _), ("output", &output)] {
        let mut modes = function.params.iter().filter_map(|param| Some((mode_of(&param.var)?, param.var.loc)));
        let Some((mode, _)) = modes.next() else {
            return Err(cx.error_at(function.result.loc, format!("a geometry shader needs an {side} primitive")));
        };
        if let Some((_, loc)) = modes.find(|(other, _)| *other != mode) {
            return Err(cx.error_at(loc, format!("a geometry shader can have only one kind of {side} primitive")));
        }
        add(cx, mode, &[]);
    }
    Ok(())
}

fn tessellation(cx: &mut Context, function: &Function, stage: Stage) -> Lowered<()> {
    const DOMAINS: &[(&str, Option<Mode>)] =
        &[("tri", Some(Mode::Triangles)), ("quad", Some(Mode::Quads)), ("isoline", Some(Mode::Isolines))];
    const SPACINGS: &[(&str, Option<Mode>)] = &[
        ("integer", Some(Mode::SpacingEqual)),
        ("fractional_even", Some(Mode::SpacingFractionalEven)),
        ("fractional_odd", Some(Mode::SpacingFractionalOdd)),
    ];
    const TOPOLOGIES: &[(&str, Option<Mode>)] = &[
        ("point", Some(Mode::PointMode)),
        ("line", None),
        ("triangle_cw", Some(Mode::VertexOrderCw)),
        ("triangle_ccw", Some(Mode::VertexOrderCcw)),
    ];
    let is_glslang = cx.options.is_glslang();
    if stage == Stage::Hull && !is_glslang {
        required(cx, function, Kind::OutputTopology)?;
    }
    let attributes = [(Kind::Domain, DOMAINS), (Kind::Partitioning, SPACINGS), (Kind::OutputTopology, TOPOLOGIES)];
    let heeded = if stage == Stage::Hull || is_glslang { &attributes[..] } else { &attributes[..1] };
    for (kind, choices) in heeded {
        let Some(attribute) = function.result.attributes.get(*kind) else { continue };
        if let Some(mode) = choose(cx, attribute, choices)? {
            add(cx, mode, &[]);
        }
    }
    Ok(())
}

/// How the current entry point's tessellator divides edges, if it says.
pub(crate) fn spacing(cx: &Context) -> Option<Mode> {
    let mut modes = cx.interface.entry.modes.iter().map(|declared| declared.mode);
    modes.find(|mode| matches!(mode, Mode::SpacingEqual | Mode::SpacingFractionalEven | Mode::SpacingFractionalOdd))
}

/// Makes derivatives possible in a stage that has workgroups.
pub(crate) fn use_derivatives(cx: &mut Context) -> Lowered<()> {
    let Some(size) = cx.interface.entry.modes.iter().find(|mode| mode.mode == Mode::LocalSize) else { return Ok(()) };
    let mode = match [0, 1, 2].map(|axis| cx.b.as_literal(size.operands[axis]).unwrap_or(1)) {
        [x, 1, 1] if x % 4 == 0 => Mode::DerivativeGroupLinearKHR,
        [x, y, _] if x % 2 == 0 && y % 2 == 0 => Mode::DerivativeGroupQuadsKHR,
        _ => return Err(cx.error("derivatives need [numthreads] to be (4n, 1, 1), or even in both x and y")),
    };
    add(cx, mode, &[]);
    Ok(())
}
