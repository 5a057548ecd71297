//! From a checked program to SPIR-V: lowering, optimising and emitting.

use std::cell::OnceCell;
use std::sync::Arc;

use hlsl_sema::{Diagnostic, Program};
use hlsl_syntax::{Loc, Unit};
use hlslc_ir::{Level, Module};
use rustc_hash::FxHashMap;
use tracing::info_span;

use crate::compilation::Compilation;
use crate::module_cache::Key;
use crate::options::{DebugOptions, Dump, Options};
use crate::pipeline::Mode;
use crate::report::Report;

/// Puts the module into `compilation`, or errors into `report`.
pub(crate) fn generate(
    unit: &Unit,
    program: &Program,
    options: &Options,
    compilation: &mut Compilation,
    report: &mut Report<'_>,
    mode: Mode<'_>,
) {
    let mut lowered = info_span!("lower").in_scope(|| hlsl_lower::lower(program, &lowering_options(options)));
    report.add_all(unit, &lowered.diagnostics);
    if let Some(module) = lowered.module.as_mut().filter(|_| !report.has_errors()) {
        let line_of = |loc| unit.position(loc).map(|position| position.line);
        compilation.keep(options, Dump::Tree, || {
            hlsl_lower::tree::print(program, &options.lowering, &lowered.interface, &line_of)
        });
        let sources = Sources { unit, locations: &lowered.locations, file_numbers: OnceCell::new() };
        match finish(module, options, &sources, compilation, mode) {
            Ok(words) => {
                compilation.spirv = Some(words);
                let describe = || crate::reflect::reflect(&lowered.interface, module).into();
                compilation.reflection = options.lowering.describe_interface.then(describe);
            }
            Err(errors) => report.add_all(unit, &errors),
        }
    }
    mode.dispose(lowered);
}

/// The module's words, from an earlier job with the same IR if nothing else can make a difference or is wanted.
fn finish(
    module: &mut Module,
    options: &Options,
    sources: &Sources<'_>,
    compilation: &mut Compilation,
    mode: Mode<'_>,
) -> Result<Arc<[u32]>, Vec<Diagnostic>> {
    let reads_source = options.debug != DebugOptions::default();
    let shows_ir = options.lowering.describe_interface
        || options.dumps.contains(&Dump::Ir)
        || options.optimizer.print_after.is_some();
    let cache = match mode {
        Mode::InSession(cache) if !reads_source && !shows_ir => cache,
        _ => return optimize_and_emit(module, options, sources, compilation),
    };
    let key = Key::of((&*module, optimizer_options(options), emitter_options(options)));
    match cache.get(key) {
        Some(words) => Ok(words),
        None => optimize_and_emit(module, options, sources, compilation).inspect(|words| cache.insert(key, words)),
    }
}

fn optimize_and_emit(
    module: &mut Module,
    options: &Options,
    sources: &Sources<'_>,
    compilation: &mut Compilation,
) -> Result<Arc<[u32]>, Vec<Diagnostic>> {
    let optimized = info_span!("optimize").in_scope(|| hlslc_ir::optimize(module, &optimizer_options(options)));
    compilation.keep(options, Dump::Ir, || module.to_string());
    optimized.map_err(|error| vec![sources.error(error.location, error.message)])?;

    hlslc_ir::exits::lower_exits(module);
    let emitted = info_span!("emit").in_scope(|| spirv_emit::emit(module, &emitter_options(options), sources));
    emitted
        .map(Arc::from)
        .map_err(|errors| errors.into_iter().map(|error| sources.error(error.loc, error.message)).collect())
}

fn lowering_options(Options { lowering, optimizer, debug, .. }: &Options) -> hlsl_lower::Options {
    hlsl_lower::Options { keep_variables: optimizer.disabled, debug_scopes: debug.non_semantic, ..lowering.clone() }
}

fn optimizer_options(Options { optimizer, lowering, debug, .. }: &Options) -> hlslc_ir::Options {
    hlslc_ir::Options {
        level: if optimizer.disabled { Level::Legalize } else { Level::Full },
        ieee_strict: lowering.ieee_strict,
        select_takes_scalar: lowering.target.spirv >= (1, 4),
        keep_unused_globals: lowering.bindings.preserve,
        keep_unused_locals: debug.non_semantic || debug.lines || lowering.is_glslang(),
        drop_unread_members: optimizer.for_size && !optimizer.disabled,
        verify_each: optimizer.verify_each,
        print_after: optimizer.print_after.clone(),
    }
}

fn emitter_options(options: &Options) -> spirv_emit::Options {
    let Options { lowering, debug, strip_names, .. } = options;
    let (major, minor) = if lowering.is_glslang() { (5, 0) } else { options.shader_model() };
    spirv_emit::Options {
        target: spirv_emit::Target { spirv: lowering.target.spirv, allows_linkage: lowering.target.vulkan.is_none() },
        extensions: Some(lowering.extensions.clone()).filter(|allowed| !allowed.is_empty()),
        vulkan_memory_model: lowering.vulkan_memory_model,
        max_id: lowering.max_id,
        debug: *debug,
        strip_names: *strip_names,
        source_version: u32::from(major) * 100 + u32::from(minor) * 10,
        command_line: options.recorded_arguments.clone(),
    }
}

/// Gives meaning to the IR's locations.
struct Sources<'a> {
    unit: &'a Unit,
    locations: &'a [Loc],
    file_numbers: OnceCell<FxHashMap<Arc<str>, u32>>,
}

impl Sources<'_> {
    fn loc(&self, location: u32) -> Option<Loc> {
        self.locations.get(location as usize).copied().filter(|&loc| loc != Loc::default())
    }

    fn error(&self, location: u32, message: String) -> Diagnostic {
        Diagnostic::error(self.loc(location), message)
    }
}

impl spirv_emit::Sources for Sources<'_> {
    fn position(&self, location: u32) -> Option<spirv_emit::Position> {
        let position = self.unit.position(self.loc(location)?)?;
        let number_files = || self.unit.source().files().iter().map(|file| file.path.clone()).zip(0..).collect();
        let file = *self.file_numbers.get_or_init(number_files).get(&position.file.path)?;
        Some(spirv_emit::Position { file, line: position.line, column: position.column })
    }

    fn name(&self, file: u32) -> &str {
        &self.unit.source().files()[file as usize].path
    }

    fn text(&self, file: u32) -> &str {
        self.unit.source().files()[file as usize].lexed.text()
    }
}
