//! The command line of glslc, for HLSL.

use std::path::{Path, PathBuf};

use hlsl_lower::options::ResourceClass::{ConstantBuffer, Image, Sampler, StorageBuffer, Texture, Uav};

use super::common::{self, Draft, Input, OWN_FLAGS, Row, set, set_some};
use super::khronos::{self, shift};
use super::table::{Outcome, Table, Values};
use super::{ArgumentError, Grammar, Output, Task};
use crate::options::Dump;
use crate::product::{ArrayStyle, Product};

pub(super) static GRAMMAR: Grammar = Grammar {
    usage: "\
Compiles HLSL to SPIR-V with the options and conventions of glslc.

Usage: hlslc glslc [options] <file>...

-x, -fshader-stage and -fentry-point hold for the files that follow them. The file - is standard input.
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
    Row::joined("-x", "<language>", "hlsl (the default for names that end in .hlsl)", |d, v| set_some(&mut d.khronos.next_file.is_hlsl, v.choice(&[("hlsl", true), ("glsl", false)]))),
    Row::joined("-fshader-stage=", "<stage>", "vertex, tesscontrol, tesseval, geometry, fragment or compute", khronos::stage),
    Row::joined("-fentry-point=", "<name>", "Entry point (default: main)", |d, v| set_some(&mut d.khronos.next_file.entry_point, v.owned())),
    Row::joined("--target-env=", "<env>", "vulkan1.0 (default) to vulkan1.4", khronos::target_environment),
    Row::joined("--target-spv=", "<version>", "spv1.0 to spv1.6", khronos::target_environment),
    Row::joined("-D", "<name[=value]>", "Define a macro", khronos::define),
    Row::joined("-I", "<folder>", "Add a folder to the include search", common::include_dir),
    Row::switch("-O", "Optimise (default)", |d| d.options.optimizer.disabled = false),
    Row::switch("-Os", "Also drop the members of uniform blocks that nothing reads", |d| (d.options.optimizer.disabled, d.options.optimizer.for_size) = (false, true)),
    Row::switch("-O0", "Only do what makes the module legal", |d| d.options.optimizer.disabled = true),
    Row::switch("-fhlsl-16bit-types", "Make half and the min16 types 16 bits wide", |d| d.options.language.enable_16bit_types = true),
    Row::switch("-w", "Show no warnings", common::silence_warnings),
    Row::switch("-Werror", "Treat warnings as errors", common::deny_warnings),
];

#[rustfmt::skip]
const OUTPUT: &[Row] = &[
    Row::joined("-o", "<file>", "Write the output here, or to standard output for - (default: a.spv)", |d, v| set_some(&mut d.output, v.path())),
    Row::switch("-c", "Write a module for each input, named after it", |d| d.khronos.separate_outputs = true),
    Row::switch("-S", "The same, as assembly", |d| (d.khronos.separate_outputs, d.khronos.format) = (true, Some(Product::Assembly))),
    Row::switch("-E", "Only preprocess", |d| d.preprocess_only = true),
    Row::joined("-mfmt=", "<format>", "bin (default), c for an initialiser list, or num for its numbers alone", format),
    Row::switch("-g", "Include file names, source text and line numbers", common::debug_lines),
    Row::switch("-M -MM", "Only print the dependencies, as a make rule", |d| d.dependencies.only = true),
    Row::switch("-MD", "Also write the dependencies, to the output's name with .d added", |d| d.dependencies.also = true),
    Row::joined("-MF", "<file>", "Write the dependencies to this file", |d, v| set_some(&mut d.dependencies.file, v.path())),
    Row::joined("-MT", "<target>", "The target of that rule", |d, v| set_some(&mut d.dependencies.target, v.owned())),
];

#[rustfmt::skip]
const INTERFACE: &[Row] = &[
    Row::switch("-fauto-bind-uniforms", "Give a binding to each resource without a register", |d| d.options.lowering.bindings.auto_map = true),
    Row::switch("-fauto-map-locations", "Accepted: inputs and outputs always get locations", |_| ()),
    Row::switch("-fauto-combined-image-sampler", "Make textures combined image samplers, and drop samplers", |d| d.options.lowering.bindings.combine_samplers = true),
    Row::separate("-fsampler-binding-base", "[stage] <n>", "Add n to the bindings of samplers", |d, v| shift(d, v, Sampler)),
    Row::separate("-ftexture-binding-base", "[stage] <n>", "Add n to the bindings of textures", |d, v| shift(d, v, Texture)),
    Row::separate("-fimage-binding-base", "[stage] <n>", "Add n to the bindings of storage images", |d, v| shift(d, v, Image)),
    Row::separate("-fuav-binding-base", "[stage] <n>", "Add n to the bindings of UAVs", |d, v| shift(d, v, Uav)),
    Row::separate("-fssbo-binding-base", "[stage] <n>", "Add n to the bindings of storage buffers", |d, v| shift(d, v, StorageBuffer)),
    Row::separate("-fubo-binding-base -fcbuffer-binding-base", "[stage] <n>", "Add n to the bindings of constant buffers", |d, v| shift(d, v, ConstantBuffer)),
    Row::separate("-fresource-set-binding", "[stage] <register> <set> <binding>...", "Place registers", khronos::resource_set_binding),
    Row::switch("-fpreserve-bindings", "Keep unused resources", |d| d.options.lowering.bindings.preserve = true),
    Row::switch("-fhlsl-iomap", "Shift by HLSL's register classes", |d| d.options.lowering.bindings.hlsl_iomap = true),
    Row::switch("-fhlsl-offsets", "Accepted: HLSL always has these offsets", |_| ()),
    Row::switch("-fhlsl-functionality1 -fhlsl_functionality1", "Decorate with semantics and counters", |d| d.options.lowering.reflection_decorations = true),
    Row::switch("-finvert-y", "Negate SV_Position.y before rasterising", |d| d.options.lowering.stage_io.invert_y = true),
];

#[rustfmt::skip]
const COMPATIBILITY: &[Row] = &[
    Row::switch("-fnan-clamp", "", |_| ()),
    Row::joined("-std= -flimit= -flimit-file -fmax-id-bound=", "<value>", "", |_, v| v.skip()),
];

fn format(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let style = values.choice::<fn() -> Option<ArrayStyle>>(&[
        ("bin", || None),
        ("c", || Some(ArrayStyle::Initializer)),
        ("num", || Some(ArrayStyle::Numbers)),
    ]);
    set(&mut draft.khronos.format, style.map(|style| style().map(Product::Array)))
}

fn finish(draft: Draft) -> Result<Vec<Task>, ArgumentError> {
    let prints = draft.preprocess_only || draft.dependencies.only;
    if draft.inputs.len() > 1 && (draft.output.is_some() || !(draft.khronos.separate_outputs || prints)) {
        return Err("several input files need -c and no -o, since modules are not linked".into());
    }
    draft.inputs.iter().map(|input| task(&draft, input)).collect()
}

fn task(draft: &Draft, input: &Input) -> Result<Task, ArgumentError> {
    let options = khronos::options_for(draft, input, ["-x hlsl", "-fshader-stage"])?;
    let product = draft.khronos.format.clone().unwrap_or(Product::Binary);
    let module = match &draft.output {
        Some(path) => path.clone(),
        None if draft.khronos.separate_outputs || draft.dependencies.only => output_name(&input.path, &product),
        None => "a.spv".into(),
    };
    let named_output = draft.output.clone().filter(|path| path != "-");
    let main = if draft.dependencies.only {
        None
    } else if let Some(product) =
        draft.preprocess_only.then_some(Product::Dump(Dump::Preprocessed)).or(draft.emit.clone())
    {
        Some(Output { product, path: named_output })
    } else {
        Some(Output { product, path: Some(module.clone()).filter(|path| path != "-") })
    };
    let depfile = draft.depfile(module.clone(), || module.with_added_extension("d"));
    Ok(draft.task(input.path.clone(), options, main.into_iter().chain(depfile).collect()))
}

/// `sky.frag` gives `sky.frag.spv` and `sky.hlsl` gives `sky.spv`, in the current directory.
fn output_name(input: &Path, product: &Product) -> PathBuf {
    let name = Path::new(input.file_name().unwrap_or_default());
    let extension = if *product == Product::Assembly { "spvasm" } else { "spv" };
    let ends_in_stage = khronos::stage_of(name).is_some() && name.extension().is_some_and(|last| last != "hlsl");
    if ends_in_stage { name.with_added_extension(extension) } else { name.with_extension(extension) }
}
