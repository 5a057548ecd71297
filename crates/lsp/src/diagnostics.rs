//! The compiler's diagnostics in the protocol's form.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use hlslc::{Analysis, Diagnostic, Location, Severity};
use hlslc_build::ManifestError;
use ls_types as lsp;
use rustc_hash::FxHashMap;

use crate::{
    lines::Lines,
    project::identity,
    server::{Depth, Server},
};

/// The diagnostics of every job that an open document is read in, by file.
pub(crate) fn collect(server: &mut Server<'_>, depth: Depth) -> BTreeMap<PathBuf, Vec<lsp::Diagnostic>> {
    let mut by_file: BTreeMap<_, Vec<_>> = server.documents.keys().map(|path| (path.clone(), Vec::new())).collect();
    for path in by_file.keys().cloned().collect::<Vec<_>>() {
        let Some(context) = server.context(&path) else { continue };
        let Some(analysis) = server.project.analyze(&context.job) else { continue };
        let compiles = depth == Depth::Compile && context.is_listed;
        let compilation = compiles.then(|| server.project.session.compile(&context.job).ok()).flatten();
        let mut converter = Converter { server, analysis: &analysis, lines: FxHashMap::default() };
        for diagnostic in
            compilation.as_ref().map_or(&analysis.diagnostics[..], |compilation| compilation.diagnostics())
        {
            for (file, converted) in converter.convert(diagnostic, &context.job.file) {
                let list = by_file.entry(file).or_default();
                if !list.contains(&converted) {
                    list.push(converted);
                }
            }
        }
    }
    for ManifestError { path, position, message } in server.project.broken_manifests() {
        let line_start = lsp::Position::new(position.map_or(0, |(line, _)| line as u32 - 1), 0);
        let range = lsp::Range::new(line_start, line_start);
        by_file.insert(path.clone(), vec![plain(range, Severity::Error, message.clone())]);
    }
    by_file
}

fn plain(range: lsp::Range, severity: Severity, message: String) -> lsp::Diagnostic {
    let severity = match severity {
        Severity::Error => lsp::DiagnosticSeverity::ERROR,
        Severity::Warning => lsp::DiagnosticSeverity::WARNING,
    };
    lsp::Diagnostic { range, severity: Some(severity), source: Some("hlslc".into()), message, ..Default::default() }
}

struct Converter<'a> {
    server: &'a Server<'a>,
    analysis: &'a Analysis,
    lines: FxHashMap<&'a str, Lines>,
}

impl Converter<'_> {
    fn place(&mut self, location: &Location) -> Option<(PathBuf, lsp::Range)> {
        let file = self.analysis.unit.source().files().iter().find(|file| file.path == location.path)?;
        let lines = self.lines.entry(&file.path).or_insert_with(|| Lines::new(file.lexed.text()));
        Some((identity(&*file.path), lines.range(&location.range)))
    }

    fn related(&mut self, location: &Location, message: &str) -> Option<lsp::DiagnosticRelatedInformation> {
        let (path, range) = self.place(location)?;
        let location = lsp::Location::new(self.server.uri(&path)?, range);
        Some(lsp::DiagnosticRelatedInformation { location, message: message.into() })
    }

    /// The diagnostic at its own place, and for an error in a header that is not open, at the `#include` too.
    fn convert(&mut self, diagnostic: &Diagnostic, main: &Path) -> Vec<(PathBuf, lsp::Diagnostic)> {
        let Diagnostic { severity, message, warning_name, location, included_from, notes } = diagnostic;
        let place = location.as_ref().and_then(|location| self.place(location));
        let (path, range) = place.unwrap_or_else(|| (main.to_owned(), lsp::Range::default()));
        let mut own = plain(range, *severity, message.clone());
        own.code = warning_name.map(|name| lsp::NumberOrString::String(name.into()));
        let related: Vec<_> = notes.iter().filter_map(|note| self.related(&note.location, &note.message)).collect();
        own.related_information = (!related.is_empty()).then_some(related);

        let is_hidden = diagnostic.is_error() && !self.server.documents.contains_key(&path);
        let mut converted = vec![(path, own)];
        let documents = &self.server.documents;
        let open_includer = included_from.iter().rfind(|line| documents.contains_key(&identity(&*line.path)));
        if let (true, Some(line), Some(location)) = (is_hidden, open_includer, location)
            && let Some((path, range)) = self.place(line)
        {
            let mut echo = plain(range, *severity, format!("in an included file: {message}"));
            echo.related_information = self.related(location, message).map(|related| vec![related]);
            converted.push((path, echo));
        }
        converted
    }
}
