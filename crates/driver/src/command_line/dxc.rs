//! The command line of `dxc -spirv`.

use std::path::PathBuf;

use hlsl_lower::options::{
    BindingShift, BufferLayout, Denormals, RegisterBinding, ResourceClass, SetBinding, Stage, Target,
};

use super::common::{self, Draft, OWN_FLAGS, Row, set, set_some};
use super::table::{Outcome, Table, Values, lookup};
use super::{ArgumentError, Grammar, NO_INPUT, Output, Task};
use crate::options::{Dump, NEWEST_SHADER_MODEL, Options, WarningLevel};
use crate::product::{ArrayStyle, Product};

pub(super) static GRAMMAR: Grammar = Grammar {
    usage: "\
Compiles HLSL to SPIR-V.

Usage: hlslc -T <profile> [options] <file>    compile with DXC's options, listed below
       hlslc glslang [options] <file>         compile with glslang's options and conventions
       hlslc glslc [options] <file>...        compile with glslc's options and conventions
       hlslc build [options] [shaders.toml]   compile a whole project, once or on every change
       hlslc lsp                              serve an editor over standard input and output
       hlslc completions <shell>              print completions for bash, zsh, fish or PowerShell

A flag may start with / in place of -, and @file reads more arguments from a file.
DXC's flags that have no effect on SPIR-V are accepted and not listed.
",
    table: Table(&[
        ("Compilation", COMPILATION),
        ("Output", OUTPUT),
        ("Target", TARGET),
        ("Interface", INTERFACE),
        ("Diagnostics and debugging", DIAGNOSTICS),
        ("hlslc", OWN_FLAGS),
        ("", COMPATIBILITY),
    ]),
    slash_flags: true,
    finish,
};

/// What only this dialect has to remember.
#[derive(Default)]
pub(super) struct State {
    header_file: Option<PathBuf>,
    preprocessed_file: Option<PathBuf>,
    column_major: bool,
    debug_information: bool,
}

#[rustfmt::skip]
const COMPILATION: &[Row] = &[
    Row::switch("-spirv", "Accepted and implied", |_| ()),
    Row::joined("-T", "<profile>", "Stage and shader model: vs, hs, ds, gs, ps, cs, as, ms or lib, then _6_0 to _6_8", profile),
    Row::joined("-E", "<name>", "Entry point (default: main)", |d, v| set_some(&mut d.options.lowering.entry_point, v.owned())),
    Row::joined("-D", "<name[=value]>", "Define a macro", |d, v| common::define(d, v, "1")),
    Row::joined("-I", "<folder>", "Add a folder to the include search", common::include_dir),
    Row::joined("-HV", "<year>", "Language version: 2016, 2017, 2018 or 2021 (default)", language_version),
    Row::switch("-O3 -O2 -O1", "Optimise (default)", |d| d.options.optimizer.disabled = false),
    Row::switch("-O0 -Od -fcgl", "Only do what makes the module legal", |d| d.options.optimizer.disabled = true),
    Row::switch("-enable-16bit-types", "Make half, int16_t and uint16_t 16 bits wide", |d| d.options.language.enable_16bit_types = true),
    Row::switch("-Zpr", "Matrices are row-major", |d| d.options.lowering.row_major = true),
    Row::switch("-Zpc", "Matrices are column-major (default)", |d| d.dxc.column_major = true),
    Row::switch("-Gis", "Treat all floating-point arithmetic as precise", |d| d.options.lowering.ieee_strict = true),
    Row::switch("-ffinite-math-only", "Assume that no value is NaN or infinite", |d| d.options.lowering.finite_math_only = true),
    Row::switch("-fno-finite-math-only", "", |d| d.options.lowering.finite_math_only = false),
    Row::joined("-denorm", "<mode>", "32-bit denormals: any, preserve or ftz", denormals),
    Row::switch("-flegacy-macro-expansion", "Expand the operands of ## first, as FXC does", |d| d.options.language.legacy_macro_expansion = true),
    Row::switch("-ignore-line-directives", "Ignore #line", |d| d.options.language.ignore_line_directives = true),
];

#[rustfmt::skip]
const OUTPUT: &[Row] = &[
    Row::joined("-Fo", "<file>", "Write the module; with no output named, its assembly is printed", |d, v| set_some(&mut d.output, v.path())),
    Row::joined("-Fc", "<file>", "Write the module as assembly", |d, v| v.path().map(|path| d.add_output(Product::Assembly, Some(path)))),
    Row::joined("-Fh", "<file>", "Write the module as a C header", |d, v| set_some(&mut d.dxc.header_file, v.path())),
    Row::joined("-Vn", "<name>", "The array's name in that header (default: g_ and the entry point)", |d, v| set_some(&mut d.variable, v.owned())),
    Row::joined("-Fe", "<file>", "Write warnings and errors to a file", |d, v| set_some(&mut d.diagnostics_file, v.path())),
    Row::switch("-P -Po", "Only preprocess, into the input's name with the extension .i", |d| d.preprocess_only = true),
    Row::joined("-Fi", "<file>", "The file for -P", |d, v| set_some(&mut d.dxc.preprocessed_file, v.path())),
    Row::switch("-M", "Only print the dependencies, as a make rule", |d| d.dependencies.only = true),
    Row::switch("-MD", "Write the dependencies to the input's name with the extension .d", |d| d.dependencies.also = true),
    Row::joined("-MF", "<file>", "Write the dependencies to a file", |d, v| set_some(&mut d.dependencies.file, v.path())),
    Row::switch("-H -Vi", "List the files that were included", |d| d.add_output(Product::IncludedFiles, None)),
];

#[rustfmt::skip]
const TARGET: &[Row] = &[
    Row::joined("-fspv-target-env=", "<env>", "vulkan1.0 (default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5", target_environment),
    Row::joined("-fspv-extension=", "<name>", "Allow only the extensions named this way; KHR stands for all of KHR", extension),
    Row::joined("-fspv-entrypoint-name=", "<name>", "The entry point's name in the module", |d, v| set_some(&mut d.options.lowering.entry_point_name, v.owned())),
    Row::separate("-fspv-max-id", "<hex>", "The bound on ids in the module (default: 3FFFFF, which all drivers take)", max_id),
    Row::switch("-fspv-reflect", "Decorate with semantics, counters and HLSL types", |d| d.options.lowering.reflection_decorations = true),
    Row::switch("-fspv-enable-maximal-reconvergence", "Ask for maximal reconvergence", |d| d.options.lowering.maximal_reconvergence = true),
    Row::switch("-fspv-use-vulkan-memory-model", "Use the Vulkan memory model", |d| d.options.lowering.vulkan_memory_model = true),
    Row::switch("-fspv-use-unknown-image-format", "Do not derive storage image formats from element types", |d| d.options.lowering.unknown_image_format = true),
    Row::switch("-fspv-use-legacy-buffer-matrix-order", "Raw buffers hold matrices row by row", |d| d.options.lowering.legacy_buffer_matrix_order = true),
];

#[rustfmt::skip]
const INTERFACE: &[Row] = &[
    Row::separate("-fvk-use-dx-layout", "", "Lay buffers out as Direct3D does", |d, _| layout(d, BufferLayout::Dx)),
    Row::separate("-fvk-use-gl-layout", "", "Lay buffers out as strict std140 and std430", |d, _| layout(d, BufferLayout::Gl)),
    Row::separate("-fvk-use-scalar-layout", "", "Align buffer members as their scalars", |d, _| layout(d, BufferLayout::Scalar)),
    Row::separate("-fvk-b-shift", "<n> <space|all>", "Add n to the bindings of b registers", |d, v| shift(d, v, ResourceClass::ConstantBuffer)),
    Row::separate("-fvk-t-shift", "<n> <space|all>", "Add n to the bindings of t registers", |d, v| shift(d, v, ResourceClass::Texture)),
    Row::separate("-fvk-s-shift", "<n> <space|all>", "Add n to the bindings of s registers", |d, v| shift(d, v, ResourceClass::Sampler)),
    Row::separate("-fvk-u-shift", "<n> <space|all>", "Add n to the bindings of u registers", |d, v| shift(d, v, ResourceClass::Uav)),
    Row::switch("-fvk-auto-shift-bindings", "Shift resources without a register too", |d| d.options.lowering.bindings.shift_automatic = true),
    Row::separate("-fvk-bind-register -vkbr", "<register> <space> <binding> <set>", "Place one register; then all must be placed", bind_register),
    Row::separate("-fvk-bind-globals", "<binding> <set>", "Place the block of loose uniforms", |d, v| set_some(&mut d.options.lowering.bindings.globals, place(v))),
    Row::separate("-fvk-bind-resource-heap", "<binding> <set>", "Place ResourceDescriptorHeap", |d, v| set_some(&mut d.options.lowering.bindings.resource_heap, place(v))),
    Row::separate("-fvk-bind-sampler-heap", "<binding> <set>", "Place SamplerDescriptorHeap", |d, v| set_some(&mut d.options.lowering.bindings.sampler_heap, place(v))),
    Row::separate("-fvk-bind-counter-heap", "<binding> <set>", "Place the counters of the resource heap", |d, v| set_some(&mut d.options.lowering.bindings.counter_heap, place(v))),
    Row::switch("-fspv-use-descriptor-heap", "Reach the heaps through SPV_EXT_descriptor_heap", |d| d.options.lowering.bindings.native_heaps = true),
    Row::switch("-fspv-use-emulated-heap", "The heaps are arrays of descriptors (default)", |d| d.options.lowering.bindings.native_heaps = false),
    Row::separate("-auto-binding-space", "<set>", "The set of resources that name none", |d, v| set(&mut d.options.lowering.bindings.default_set, v.number())),
    Row::switch("-fspv-flatten-resource-arrays", "Give each element of a resource array a binding", |d| d.options.lowering.bindings.flatten_arrays = true),
    Row::switch("-fspv-preserve-bindings", "Keep unused resources", |d| d.options.lowering.bindings.preserve = true),
    Row::switch("-fspv-preserve-interface", "Keep unused inputs and outputs", |d| d.options.lowering.stage_io.preserve = true),
    Row::joined("-fvk-stage-io-order=", "<decl|alpha>", "Number locations by declaration (default) or by semantic", |d, v| set(&mut d.options.lowering.stage_io.alphabetical, v.choice(&[("decl", false), ("alpha", true)]))),
    Row::switch("-pack-optimized -pack_optimized", "Let small inputs and outputs share a location", |d| d.options.lowering.stage_io.pack = true),
    Row::switch("-fvk-invert-y", "Negate SV_Position.y before rasterising", |d| d.options.lowering.stage_io.invert_y = true),
    Row::switch("-fvk-use-dx-position-w", "SV_Position.w is w, not 1/w, in pixel shaders", |d| d.options.lowering.stage_io.dx_position_w = true),
    Row::switch("-fvk-support-nonzero-base-vertex", "SV_VertexID does not count the base vertex", |d| d.options.lowering.stage_io.nonzero_base_vertex = true),
    Row::switch("-fvk-support-nonzero-base-instance", "SV_InstanceID does not count the base instance", |d| d.options.lowering.stage_io.nonzero_base_instance = true),
];

#[rustfmt::skip]
const DIAGNOSTICS: &[Row] = &[
    Row::switch("-WX -Werror", "Treat warnings as errors", common::deny_warnings),
    Row::switch("-no-warnings -w", "Show no warnings", common::silence_warnings),
    Row::joined("-W", "<[no-][error=]name>", "Show, hide, or make an error of one kind of warning", warning),
    Row::switch("-Zi", "Include file names, source text and line numbers, unless -fspv-debug chooses", |d| d.dxc.debug_information = true),
    Row::joined("-fspv-debug=", "<kind>", "file, source, line, tool, vulkan or vulkan-with-source", debug_information),
    Row::switch("-Qstrip_debug", "Leave names out of the module", |d| d.options.strip_names = true),
];

#[rustfmt::skip]
const COMPATIBILITY: &[Row] = &[
    Row::switch("-ftime-report", "", |d| d.timings = true),
    Row::switch("-fspv-print-all -print-after-all", "", |d| d.options.optimizer.print_after = Some("all".to_owned())),
    Row::separate("-print-after", "<pass>", "", |d, v| set_some(&mut d.options.optimizer.print_after, v.owned())),
    Row::switch("-ast-dump", "", |d| d.emit = Some(Product::Dump(Dump::Tree))),
    Row::switch(
        "-Vd -Zs -Zss -Zsb -Ges -Gfa -Gfp -Cc -Ni -No -Lx -nologo -v -verbose -all-warnings -Qunused-arguments -Qembed_debug \
         -Qstrip_priv -Qstrip_reflect -Qstrip_rootsignature -Qsource_in_debug_module -Qpdb_in_private \
         -Qkeep_reflect_in_dxil -Qstrip_reflect_from_dxil -all-resources-bound -all_resources_bound -res-may-alias \
         -res_may_alias -enable_unbounded_descriptor_tables -pack-prefix-stable -pack_prefix_stable \
         -no-legacy-cbuf-layout -not_use_legacy_cbuf_load -flegacy-resource-reservation -export-shaders-only \
         -enable-payload-qualifiers -disable-payload-qualifiers -enable-lifetime-markers -disable-lifetime-markers \
         -force-zero-store-lifetimes -disable-exception-handling -preserve-intermediate-values -ignore-opt-semdefs \
         -fdisable-loc-tracking -fnew-inlining-behavior -fspv-reduce-load-size -fspv-fix-func-call-arguments \
         -fdiagnostics-show-option -fno-diagnostics-show-option -fdiagnostics-color -fno-diagnostics-color \
         -fno-color-diagnostics -fno-caret-diagnostics -fshow-column -fno-show-column -fspell-checking \
         -fno-spell-checking -funroll-loops -fno-unroll-loops -funsafe-math-optimizations \
         -fno-unsafe-math-optimizations -fassociative-math -fno-associative-math -fno-reciprocal-math -fsigned-zeros \
         -fhonor-nans -fno-honor-nans -fhonor-infinities -fno-honor-infinities -ftime-trace",
        "",
        |_| (),
    ),
    Row::joined(
        "-Oconfig= -fdiagnostics-format= -fdiagnostics-color= -ferror-limit= -fconstexpr-depth= -fconstexpr-steps= \
         -ftime-trace= -ftime-trace-granularity= -encoding -validator-version -default-linkage -exports \
         -rootsig-define -force-rootsig-ver -force_rootsig_ver -setrootsignature -verifyrootsignature -setprivate \
         -opt-disable -opt-enable -memdep-block-scan-limit -ignore-semdef -override-semdef -precise-output",
        "<value>",
        "",
        |_, v| v.skip(),
    ),
    Row::separate("-opt-select", "<name> <value>", "", |_, v| v.skip().and_then(|()| v.skip())),
    Row::joined("-Fre", "<file>", "", |_, v| v.refuse("use --reflect, which writes JSON")),
    Row::joined("-Fd", "<file>", "", |_, v| v.refuse("debug information goes into the module, with -Zi or -fspv-debug")),
    Row::separate("-Gec", "", "", |_, v| v.refuse("DXC has no compatibility mode for SPIR-V either; try -HV 2016")),
    Row::separate(
        "-Frs -Fsh -dumpbin -link -recompile -metal -extractrootsignature -getprivate -import-binding-table \
         -binding-table-define -external -external-fn",
        "",
        "",
        |_, v| v.refuse("it is about DXIL, and hlslc only writes SPIR-V"),
    ),
];

fn profile(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let (stage, model) = values.decode("a profile such as ps_6_0 or lib_6_3", parse_profile)?;
    if model > NEWEST_SHADER_MODEL {
        let (major, minor) = model;
        return Err(ArgumentError(format!("Shader Model {major}.{minor} is not supported; the newest is 6.8")));
    }
    draft.options.lowering.stage = stage;
    draft.options.lowering.shader_model = Some(model);
    Ok(())
}

fn parse_profile(name: &str) -> Option<(Option<Stage>, (u8, u8))> {
    let stages = [
        ("vs", Some(Stage::Vertex)),
        ("hs", Some(Stage::Hull)),
        ("ds", Some(Stage::Domain)),
        ("gs", Some(Stage::Geometry)),
        ("ps", Some(Stage::Pixel)),
        ("cs", Some(Stage::Compute)),
        ("as", Some(Stage::Amplification)),
        ("ms", Some(Stage::Mesh)),
        ("lib", None),
    ];
    let (stage, model) = name.split_once('_')?;
    let model = match model.split_once('_')? {
        ("6", "x") => NEWEST_SHADER_MODEL,
        ("6", minor) => (6, minor.parse().ok()?),
        // DXC promotes FXC's profiles too.
        ("4" | "5", "0" | "1") => (6, 0),
        _ => return None,
    };
    Some((lookup(&stages, stage)?, model))
}

fn language_version(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let versions = [("2016", 2016), ("2017", 2017), ("2018", 2018), ("2021", 2021), ("202x", 2029)];
    set(&mut draft.options.language.version, values.choice(&versions))
}

fn denormals(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let modes = [("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];
    set(&mut draft.options.lowering.denormals, values.choice(&modes))
}

fn target_environment(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let expected = "vulkan1.0 to vulkan1.4, vulkan1.1spirv1.4 or universal1.5";
    set(&mut draft.options.lowering.target, values.decode(expected, Target::from_name))
}

fn max_id(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let bound = values.decode("a hexadecimal number", |digits| u32::from_str_radix(digits, 16).ok());
    set_some(&mut draft.options.lowering.max_id, bound)
}

fn extension(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let is_known = |name: &&str| *name == "KHR" || spirv_emit::is_known_extension(name);
    let name = values.decode("KHR or the name of a SPIR-V extension", |name| Some(name).filter(is_known))?;
    draft.options.lowering.extensions.push(name.to_owned());
    Ok(())
}

fn layout(draft: &mut Draft, layout: BufferLayout) -> Outcome {
    let earlier = std::mem::replace(&mut draft.options.lowering.layout, layout);
    if earlier != layout && earlier != BufferLayout::default() {
        return Err("only one of -fvk-use-dx-layout, -fvk-use-gl-layout and -fvk-use-scalar-layout can hold".into());
    }
    Ok(())
}

fn shift(draft: &mut Draft, values: &mut Values<'_>, class: ResourceClass) -> Outcome {
    let amount = values.number()?;
    let space = values.decode("a register space or 'all'", |word| match word {
        "all" => Some(None),
        number => number.parse().ok().map(Some),
    })?;
    draft.options.lowering.bindings.shifts.push(BindingShift { class, space, amount });
    Ok(())
}

fn place(values: &mut Values<'_>) -> Result<SetBinding, ArgumentError> {
    Ok(SetBinding { binding: values.number()?, set: values.number()? })
}

fn bind_register(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let (class, number) = values.decode("a register such as t0", |word| {
        let class = word.chars().next()?.to_ascii_lowercase();
        "btsu".contains(class).then(|| Some((class, word[1..].parse().ok()?)))?
    })?;
    let register = RegisterBinding { class, number, space: values.number()?, to: place(values)? };
    draft.options.lowering.bindings.registers.push(register);
    Ok(())
}

fn warning(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let word = values.word()?;
    let warnings = &mut draft.options.warnings;
    let prefixes =
        [("no-error=", WarningLevel::Warning), ("error=", WarningLevel::Error), ("no-", WarningLevel::Ignored)];
    match prefixes.iter().find_map(|&(prefix, level)| Some((word.strip_prefix(prefix)?, level))) {
        Some((name, level)) => warnings.rules.push((name.to_owned(), level)),
        None => warnings.rules.retain(|(name, level)| name != word || *level != WarningLevel::Ignored),
    }
    Ok(())
}

fn debug_information(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    const FILES: u8 = 1;
    const SOURCE: u8 = 2 | FILES;
    const LINES: u8 = 4 | FILES;
    const TOOL: u8 = 8;
    const RICH: u8 = 16 | LINES;
    let kind = values.choice(&[
        ("file", FILES),
        ("source", SOURCE),
        ("line", SOURCE | LINES),
        ("tool", TOOL),
        // DXC writes these as OpenCL.DebugInfo.100, which no Vulkan driver or debugger has to read.
        ("rich", LINES),
        ("rich-with-source", LINES | SOURCE),
        ("vulkan", RICH),
        ("vulkan-with-source", RICH | SOURCE),
        ("vulkan-with-source-test", RICH | SOURCE),
    ])?;
    let has = |part| kind & part == part;
    let debug = &mut draft.options.debug;
    debug.files |= has(FILES);
    debug.source |= has(SOURCE);
    debug.lines |= has(LINES);
    debug.tool |= has(TOOL);
    debug.non_semantic |= has(RICH);
    Ok(())
}

fn finish(mut draft: Draft) -> Result<Vec<Task>, ArgumentError> {
    // FXC's spelling is `/P output input`.
    if draft.preprocess_only && draft.inputs.len() == 2 && draft.dxc.preprocessed_file.is_none() {
        draft.dxc.preprocessed_file = Some(draft.inputs.remove(0).path);
    }
    if draft.dxc.debug_information && draft.options.debug == Default::default() {
        common::debug_lines(&mut draft);
    }
    // As in DXC, the last input counts.
    let file = draft.inputs.pop().ok_or(NO_INPUT)?.path;
    let outputs = outputs(&draft, &file);
    let options = std::mem::take(&mut draft.options);
    let ignored_inputs = draft.inputs.iter().map(|input| input.path.clone()).collect();
    let task = Task { ignored_inputs, ..draft.task(file, options, outputs) };
    check_combinations(&task.job.options, &draft.dxc)?;
    Ok(vec![task])
}

fn outputs(draft: &Draft, file: &std::path::Path) -> Vec<Output> {
    let mut outputs = Vec::new();
    if draft.preprocess_only {
        let path = draft.dxc.preprocessed_file.clone().unwrap_or_else(|| file.with_extension("i"));
        outputs.push(Output { product: Product::Dump(Dump::Preprocessed), path: Some(path) });
    } else if !draft.dependencies.only {
        if draft.emit.is_some() || draft.output.is_some() {
            outputs.push(Output { product: draft.emit.clone().unwrap_or(Product::Binary), path: draft.output.clone() });
        }
        if let Some(path) = &draft.dxc.header_file {
            let entry_point = draft.options.lowering.entry_point.as_deref().unwrap_or("main");
            let name = draft.variable.clone().unwrap_or_else(|| format!("g_{entry_point}"));
            outputs.push(Output { product: Product::Array(ArrayStyle::Bytes { name }), path: Some(path.clone()) });
        }
    }
    let target = draft.output.as_deref().or(draft.dxc.header_file.as_deref()).unwrap_or(file);
    outputs.extend(draft.depfile(target.to_owned(), || file.with_extension("d")));
    if outputs.is_empty() && draft.extra_outputs.iter().all(|output| output.product == Product::IncludedFiles) {
        outputs.push(Output { product: Product::Assembly, path: None });
    }
    outputs
}

fn check_combinations(options: &Options, state: &State) -> Outcome {
    let Options { language, lowering, .. } = options;
    let below_6_2 = lowering.shader_model.is_some_and(|model| model < (6, 2));
    let conflicts = [
        (
            lowering.shader_model.is_none() && options.last_phase > crate::Phase::Preprocess,
            "no target profile; give one with -T, such as -T ps_6_0",
        ),
        (lowering.row_major && state.column_major, "-Zpr and -Zpc contradict each other"),
        (
            language.enable_16bit_types && (below_6_2 || language.version < 2018),
            "-enable-16bit-types needs Shader Model 6.2 and HLSL 2018, or later",
        ),
        (lowering.denormals != Denormals::Any && below_6_2, "-denorm needs Shader Model 6.2 or later"),
        (
            !lowering.bindings.shifts.is_empty() && !lowering.bindings.registers.is_empty(),
            "-fvk-bind-register cannot be used together with -fvk-b-shift and its like",
        ),
    ];
    conflicts.iter().find(|(holds, _)| *holds).map_or(Ok(()), |&(_, message)| Err(message.into()))
}
