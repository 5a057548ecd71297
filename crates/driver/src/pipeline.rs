//! Runs the stages one after another.

use hlsl_sema::Program;
use hlsl_syntax::{PreprocessOptions, Unit};
use tracing::info_span;

use crate::back_end;
use crate::compilation::{Analysis, Compilation};
use crate::database::Database;
use crate::includes::Resolver;
use crate::macros::initial_macros;
use crate::module_cache::ModuleCache;
use crate::options::{Dump, Job, Options, Phase};
use crate::report::Report;

/// What comes after a compile.
#[derive(Clone, Copy)]
pub(crate) enum Mode<'a> {
    /// Nothing that could use its work.
    Alone,
    /// The end of the process, so that nothing needs to be freed, and other cores may help.
    BeforeExit(&'a Database),
    /// More compiles, which share modules.
    InSession(&'a ModuleCache),
}

impl Mode<'_> {
    pub(crate) fn dispose<T>(self, value: T) {
        if matches!(self, Mode::BeforeExit(_)) {
            std::mem::forget(value);
        }
    }
}

pub(crate) fn compile(db: &dyn hlsl_sema::Db, job: &Job, mut resolver: Resolver<'_>, mode: Mode<'_>) -> Compilation {
    let options = &job.options;
    let mut report = Report::new(options);
    let unit = preprocess(job, &mut resolver, preprocess_options(options), &mut report);
    let paths = unit.source().files().iter().map(|file| file.path.clone());
    let files = paths.filter(|path| !crate::headers::is_built_in(path)).collect();
    let mut compilation = Compilation { files, ..Compilation::default() };
    compilation.keep(options, Dump::Preprocessed, || unit.source().to_text());
    compilation.keep(options, Dump::Syntax, || syntax_tree(&unit));

    // After a missing header, every later error would only be its echo.
    if options.last_phase >= Phase::Check && !report.has_errors() {
        let program = check(db, &unit, &check_options(options), &mut report, mode);
        if options.last_phase >= Phase::Generate && !report.has_errors() {
            back_end::generate(&unit, &program, options, &mut compilation, &mut report, mode);
        }
        mode.dispose(program);
    }
    compilation.diagnostics = report.diagnostics;
    mode.dispose((unit, resolver));
    compilation
}

pub(crate) fn analyze(db: &dyn hlsl_sema::Db, job: &Job, mut resolver: Resolver<'_>) -> Analysis {
    let mut report = Report::new(&job.options);
    let for_editor = PreprocessOptions { record_for_editor: true, ..preprocess_options(&job.options) };
    let unit = preprocess(job, &mut resolver, for_editor, &mut report);
    let (before_check, is_incomplete) = (report.diagnostics.len(), report.has_errors());
    let for_editor = hlsl_sema::Options { record_mentions: true, ..check_options(&job.options) };
    let program = check(db, &unit, &for_editor, &mut report, Mode::Alone);
    if is_incomplete {
        report.diagnostics.truncate(before_check);
    }
    Analysis { unit, program, diagnostics: report.diagnostics }
}

fn preprocess_options(options: &Options) -> PreprocessOptions {
    PreprocessOptions {
        defines: initial_macros(options),
        preamble: options.preamble.clone(),
        ignore_line_directives: options.language.ignore_line_directives,
        legacy_macro_expansion: options.language.legacy_macro_expansion || options.lowering.is_glslang(),
        braces_group_arguments: options.lowering.is_glslang(),
        record_for_editor: false,
    }
}

fn preprocess(job: &Job, resolver: &mut Resolver<'_>, options: PreprocessOptions, report: &mut Report<'_>) -> Unit {
    let source = info_span!("preprocess").in_scope(|| {
        let main = resolver.main_file(&job.file, report);
        hlsl_syntax::preprocess(main, &options, resolver)
    });
    let unit = info_span!("split").in_scope(|| Unit::new(source));
    report.add_preprocessor(&unit);
    unit
}

fn syntax_tree(unit: &Unit) -> String {
    let text = unit.source().files().first().map_or("", |main| main.lexed.text());
    let parse = hlsl_syntax::parse_file(text, &|_: &[&str], _: &str| hlsl_syntax::NameKind::Unknown);
    format!("{:#?}", rowan::SyntaxNode::<hlsl_syntax::Hlsl>::new_root(parse.green))
}

fn check_options(options: &Options) -> hlsl_sema::Options {
    let Options { language, lowering, .. } = options;
    hlsl_sema::Options {
        version: language.version,
        shader_model: options.shader_model(),
        native_16bit: language.enable_16bit_types,
        dialect: if lowering.is_glslang() { hlsl_sema::Dialect::Glslang } else { hlsl_sema::Dialect::Dxc },
        backwards_compatible: language.dx9,
        record_mentions: false,
    }
}

fn check(
    db: &dyn hlsl_sema::Db,
    unit: &Unit,
    options: &hlsl_sema::Options,
    report: &mut Report<'_>,
    mode: Mode<'_>,
) -> Program {
    let _span = info_span!("check").entered();
    let program = match mode {
        Mode::BeforeExit(db) => hlsl_sema::check_in_parallel(db, unit, options),
        Mode::Alone | Mode::InSession(_) => hlsl_sema::check(db, unit, options),
    };
    report.add_all(unit, &program.diagnostics);
    program
}
