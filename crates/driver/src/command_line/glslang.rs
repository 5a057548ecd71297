//! The command line of glslang, for HLSL.

use std::path::PathBuf;

use hlsl_lower::options::ResourceClass::{ConstantBuffer, Image, Sampler, StorageBuffer, Texture, Uav};

use super::common::{self, Draft, Input, OWN_FLAGS, Row, set_some};
use super::khronos::{self, shift};
use super::table::{Outcome, Table, Values};
use super::{ArgumentError, Command, Grammar, Output, STDIN, Task};
use crate::options::Dump;
use crate::product::{ArrayStyle, Product};

pub(super) static GRAMMAR: Grammar = Grammar {
    usage: "\
Compiles HLSL to SPIR-V with the options and conventions of glslang.

Usage: hlslc glslang -D -V -e <entry point> [options] <file>...

The stage comes from -S, or from a name such as sky.frag or sky.frag.hlsl.
",
    table: Table(&[
        ("Compilation", COMPILATION),
        ("Output", OUTPUT),
        ("Interface", INTERFACE),
        ("hlslc", OWN_FLAGS),
        ("", COMPATIBILITY),
    ]),
    slash_flags: false,
    finish,
};

#[rustfmt::skip]
const COMPILATION: &[Row] = &[
    Row::switch("-D", "The input is HLSL (the default for names that end in .hlsl)", |d| d.khronos.next_file.is_hlsl = Some(true)),
    Row::switch("-V -V100", "Write SPIR-V for Vulkan", |d| d.khronos.generate = true),
    Row::separate("-e --entry-point", "<name>", "Entry point (default: main)", |d, v| set_some(&mut d.khronos.next_file.entry_point, v.owned())),
    Row::separate("--source-entrypoint --sep", "<name>", "Compile this function under the name that -e gives", |d, v| set_some(&mut d.khronos.source_entry_point, v.owned())),
    Row::separate("-S", "<stage>", "vert, tesc, tese, geom, frag or comp", khronos::stage),
    Row::separate("--target-env --client", "<env>", "vulkan1.0 to vulkan1.4, or spirv1.0 to spirv1.6; implies -V", target_environment),
    Row::separate("--define-macro --D", "<name[=value]>", "Define a macro; also -D<name[=value]>", khronos::define),
    Row::separate("--undef-macro --U", "<name>", "Undefine a macro; also -U<name>", common::undefine),
    Row::joined("-I", "<folder>", "Add a folder to the include search", common::include_dir),
    Row::joined("-P --preamble-text --P", "<text>", "Read this text before the first line", preamble),
    Row::switch("-Od", "Only do what makes the module legal, and keep the source's functions", |d| d.options.optimizer.disabled = true),
    Row::switch("-O", "Optimise (default)", |d| d.options.optimizer.disabled = false),
    Row::switch("-Os", "Also drop the members of uniform blocks that nothing reads", |d| (d.options.optimizer.disabled, d.options.optimizer.for_size) = (false, true)),
    Row::switch("--hlsl-enable-16bit-types", "Make half and the min16 types 16 bits wide", |d| d.options.language.enable_16bit_types = true),
    Row::switch("--hlsl-dx9-compatible", "Accept Direct3D 9's samplers and semantics", |d| (d.options.language.dx9, d.options.lowering.stage_io.dx9_semantics) = (true, true)),
    Row::switch("-w --suppress-warnings", "Show no warnings", common::silence_warnings),
    Row::switch("--stdin", "Read the source from standard input", |d| d.add_input(STDIN.into())),
];

#[rustfmt::skip]
const OUTPUT: &[Row] = &[
    Row::separate("-o", "<file>", "Write the module here (default: <stage>.spv)", |d, v| set_some(&mut d.output, v.path())),
    Row::switch("-x", "Write it as hexadecimal words", |d| d.khronos.format = Some(Product::Array(ArrayStyle::Numbers))),
    Row::separate("--variable-name --vn", "<name>", "Write it as a C header with this array", |d, v| set_some(&mut d.variable, v.owned())),
    Row::separate("--depfile", "<file>", "Write the dependencies, as a make rule", |d, v| set_some(&mut d.dependencies.file, v.path())),
    Row::switch("-E", "Only print the preprocessed source", |d| d.preprocess_only = true),
    Row::switch("-i", "Print the typed tree", |d| d.add_output(Product::Dump(Dump::Tree), None)),
    Row::switch("-H", "Print the module in columns; implies -V", |d| { d.add_output(Product::Listing, None); d.khronos.generate = true }),
    Row::switch("--spirv-dis", "Print the module as assembly", |d| d.add_output(Product::Assembly, None)),
    Row::switch("-q", "Print the uniforms, blocks, inputs and outputs", |d| d.add_output(Product::GlslangReflection, None)),
    Row::switch("-g", "Include file names, source text and line numbers", common::debug_lines),
    Row::switch("-gV", "Include NonSemantic.Shader.DebugInfo.100", rich_debug),
    Row::switch("-gVS", "The same, with the source text", |d| { rich_debug(d); d.options.debug.source = true }),
    Row::switch("-g0", "Leave names out of the module", |d| d.options.strip_names = true),
];

#[rustfmt::skip]
const INTERFACE: &[Row] = &[
    Row::switch("--auto-map-bindings --amb --auto-map-binding", "Give a binding to each resource without a register", |d| d.options.lowering.bindings.auto_map = true),
    Row::switch("--auto-map-locations --aml", "Accepted: inputs and outputs always get locations", |_| ()),
    Row::separate("--shift-sampler-binding --ssb --shift-sampler-bindings", "[stage] <n> [set]...", "Add n to the bindings of samplers", |d, v| shift(d, v, Sampler)),
    Row::separate("--shift-texture-binding --stb --shift-texture-bindings", "[stage] <n> [set]...", "Add n to the bindings of textures", |d, v| shift(d, v, Texture)),
    Row::separate("--shift-image-binding --sib --shift-image-bindings", "[stage] <n> [set]...", "Add n to the bindings of storage images", |d, v| shift(d, v, Image)),
    Row::separate("--shift-uav-binding --suavb --shift-uav-bindings", "[stage] <n> [set]...", "Add n to the bindings of UAVs", |d, v| shift(d, v, Uav)),
    Row::separate("--shift-ssbo-binding --sbb --shift-ssbo-bindings", "[stage] <n> [set]...", "Add n to the bindings of storage buffers", |d, v| shift(d, v, StorageBuffer)),
    Row::separate(
        "--shift-UBO-binding --sub --shift-ubo-binding --shift-ubo-bindings --shift-cbuffer-binding --shift-cbuffer-bindings --scb",
        "[stage] <n> [set]...", "Add n to the bindings of constant buffers", |d, v| shift(d, v, ConstantBuffer),
    ),
    Row::separate("--resource-set-binding --rsb --resource-set-bindings", "[stage] <set> | <register> <set> <binding>...", "Set the default set, or place registers", khronos::resource_set_binding),
    Row::switch("--hlsl-iomap --hlsl-iomapper --hlsl-iomapping", "Shift by HLSL's register classes", |d| d.options.lowering.bindings.hlsl_iomap = true),
    Row::switch("--hlsl-offsets", "Accepted: HLSL always has these offsets", |_| ()),
    Row::switch("--flatten-uniform-arrays --fua --flatten-uniform-array", "Give each element of a resource array a binding", |d| d.options.lowering.bindings.flatten_arrays = true),
    Row::switch("--auto-sampled-textures", "Make textures combined image samplers, and drop samplers", |d| d.options.lowering.bindings.combine_samplers = true),
    Row::switch("--no-storage-format --nsf", "Do not derive storage image formats from element types", |d| d.options.lowering.unknown_image_format = true),
    Row::switch("--invert-y --iy", "Negate SV_Position.y before rasterising", |d| d.options.lowering.stage_io.invert_y = true),
    Row::switch("--hlsl-dx-position-w", "SV_Position.w is w, not 1/w, in pixel shaders", |d| d.options.lowering.stage_io.dx_position_w = true),
    Row::switch("-fhlsl_functionality1", "Decorate with semantics and counters", |d| d.options.lowering.reflection_decorations = true),
];

#[rustfmt::skip]
const COMPATIBILITY: &[Row] = &[
    Row::joined("-D", "<name[=value]>", "", khronos::define),
    Row::joined("-U", "<name>", "", common::undefine),
    Row::switch("-v -dumpversion -dumpfullversion", "", |d| d.instead = Some(Command::Version)),
    Row::switch(
        "-l -C -d -m -r -s -t --relaxed-errors --quiet --spirv-val --keep-uncalled --ku --nan-clamp --absolute-path \
         --enhanced-msgs --error-column --relax-set-binding-limits --validate-io --lto --reflect-all-block-variables \
         --reflect-basic-array-suffix --reflect-intermediate-io --reflect-separate-buffers \
         --reflect-strict-array-suffix --reflect-unwrap-io-blocks",
        "",
        |_| (),
    ),
    Row::separate("-G -G100", "", "", |_, v| v.refuse("hlslc writes SPIR-V for Vulkan, not for OpenGL")),
    Row::separate("-R --glsl-version --no-link", "", "", |_, v| v.refuse("it is about GLSL, and hlslc only compiles HLSL")),
];

fn target_environment(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    draft.khronos.generate = true;
    khronos::target_environment(draft, values)
}

fn preamble(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    values.word().map(|text| draft.options.preamble.get_or_insert_default().extend([text, "\n"]))
}

fn rich_debug(draft: &mut Draft) {
    let debug = &mut draft.options.debug;
    (debug.files, debug.lines, debug.non_semantic) = (true, true, true);
}

fn finish(mut draft: Draft) -> Result<Vec<Task>, ArgumentError> {
    if draft.output.is_some() && draft.inputs.len() > 1 {
        return Err("-o names one module, but there are several input files; compile them one by one".into());
    }
    if draft.output.is_some() && !draft.khronos.generate && draft.emit.is_none() {
        return Err("-o needs -V, which asks for SPIR-V".into());
    }
    // Unlike glslc's, these flags hold for every file, wherever they stand.
    for input in &mut draft.inputs {
        input.settings = draft.khronos.next_file.clone();
    }
    draft.inputs.iter().map(|input| task(&draft, input)).collect()
}

fn task(draft: &Draft, input: &Input) -> Result<Task, ArgumentError> {
    let options = khronos::options_for(draft, input, ["-D", "-S"])?;
    let mut outputs = Vec::new();
    if draft.preprocess_only {
        outputs.push(Output { product: Product::Dump(Dump::Preprocessed), path: None });
    } else if let Some(product) = draft.emit.clone() {
        outputs.push(Output { product, path: draft.output.clone() });
    } else if let (true, Some(stage)) = (draft.khronos.generate, options.lowering.stage) {
        let default_path = || PathBuf::from(format!("{}.spv", khronos::stage_extension(stage)));
        let path = draft.output.clone().unwrap_or_else(default_path);
        let header = draft.variable.clone().map(|name| Product::Array(ArrayStyle::Words { name }));
        let product = header.or_else(|| draft.khronos.format.clone()).unwrap_or(Product::Binary);
        outputs.push(Output { product, path: Some(path.clone()) });
        outputs.extend(draft.depfile(path, PathBuf::new));
    }
    Ok(draft.task(input.path.clone(), options, outputs))
}
