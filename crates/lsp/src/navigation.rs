//! Go to definition, references and rename.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    path::PathBuf,
};

use hlsl_syntax::{LexedFile, Position, SourceFile, SyntaxKind};
use ls_types as lsp;

use crate::{
    lines::Lines,
    meaning::{Meaning, Names, spelled},
    project::identity,
    server::Server,
    view::View,
};

pub(crate) fn definition(server: &Server<'_>, view: &View, offset: usize) -> Option<lsp::Location> {
    let includes = &view.names.unit().source().editor_info()?.includes;
    let is_here = |operand: &Position| operand.file.path == view.file.path && operand.range.contains(&(offset as u32));
    let (file, range) = match includes.iter().find(|include| is_here(&include.0)) {
        Some((_, header)) => (header.clone(), 0..0),
        None => view.names.definition(&view.meaning_at(offset)?.1).map(|at| (at.file, at.range))?,
    };
    let path = real_path(&view.names, &file)?;
    Some(lsp::Location::new(server.uri(&path)?, Lines::new(file.lexed.text()).range(&range)))
}

/// None for the defines of the command line.
fn real_path(names: &Names, file: &SourceFile) -> Option<PathBuf> {
    names.unit().source().files().iter().any(|read| read.path == file.path).then(|| identity(&*file.path))
}

/// What is being searched for.
struct Target {
    name: String,
    /// The file and the bytes of its first declaration.
    declared: (PathBuf, Range<u32>),
    is_local: bool,
}

impl Target {
    fn at(view: &View, offset: usize) -> Option<Self> {
        let (word, meaning) = view.meaning_at(offset)?;
        let declared = view.names.first_declaration(&meaning)?;
        let is_local = matches!(meaning, Meaning::Local(_) | Meaning::Parameter(_));
        Some(Self {
            name: view.text_of(word).into(),
            declared: (real_path(&view.names, &declared.file)?, declared.range),
            is_local,
        })
    }

    fn is_meant_by(&self, names: &Names, meaning: &Meaning) -> bool {
        let declared = names.first_declaration(meaning);
        declared.is_some_and(|at| at.range == self.declared.1 && identity(&*at.file.path) == self.declared.0)
    }

    /// Adds each place in a unit where the target is named.
    fn search(&self, names: &Names, found: &mut Occurrences) {
        let unit = names.unit();
        let mut add = |at: &Position, is_declaration: bool| {
            if let Some(path) = real_path(names, &at.file) {
                let (_, places) = found.entry(path).or_insert_with(|| (at.file.clone(), BTreeMap::new()));
                places.insert(
                    at.range.start,
                    Occurrence { end: at.range.end, is_declaration, is_pasted: spelled(at) != self.name },
                );
            }
        };
        for (name, index) in names.macro_names().filter(|(name, _)| spelled(name) == self.name) {
            if self.is_meant_by(names, &Meaning::Macro(index)) {
                add(name, std::ptr::eq(name, &names.macro_definitions()[index]));
            }
        }
        for (index, _) in unit.source().tokens().enumerate().filter(|(_, token)| token.1 == self.name) {
            let Some(loc) = unit.loc(index) else { continue };
            if let Some(meaning) = names.meaning(loc, &self.name).filter(|meaning| self.is_meant_by(names, meaning)) {
                add(&unit.source().spelling(index), meaning.loc() == Some(loc));
            }
        }
    }

    /// Searches this unit, those of the open documents, and every shader that may include the declaration.
    fn occurrences(&self, server: &mut Server<'_>, view: &View) -> Occurrences {
        let mut found = Occurrences::new();
        self.search(&view.names, &mut found);
        if !self.is_local {
            let mut contexts = server.project.possible_includers(&self.declared.0);
            let open: Vec<_> = server.documents.keys().cloned().collect();
            contexts.extend(open.iter().filter_map(|path| server.context(path)));
            for context in contexts {
                if let Some(analysis) = server.project.analyze(&context.job) {
                    self.search(&Names::new(analysis), &mut found);
                }
                server.forget_unused_jobs();
            }
        }
        found
    }
}

struct Occurrence {
    end: u32,
    is_declaration: bool,
    /// The name was put together by `##`, so the text here is only its first part.
    is_pasted: bool,
}

/// By file and by start.
type Occurrences = BTreeMap<PathBuf, (SourceFile, BTreeMap<u32, Occurrence>)>;

fn locations(server: &Server<'_>, found: &Occurrences, keep: impl Fn(&Occurrence) -> bool) -> Vec<lsp::Location> {
    let mut locations = Vec::new();
    for (path, (file, places)) in found {
        let (Some(uri), lines) = (server.uri(path), Lines::new(file.lexed.text())) else { continue };
        let kept = places.iter().filter(|(_, place)| keep(place));
        locations.extend(kept.map(|(&start, place)| lsp::Location::new(uri.clone(), lines.range(&(start..place.end)))));
    }
    locations
}

pub(crate) fn references(
    server: &mut Server<'_>,
    view: &View,
    offset: usize,
    with_declarations: bool,
) -> Option<Vec<lsp::Location>> {
    let found = Target::at(view, offset)?.occurrences(server, view);
    Some(locations(server, &found, |place| with_declarations || !place.is_declaration))
}

const NOT_RENAMEABLE: &str = "only a name that is declared in a source file can be renamed";

pub(crate) fn renameable(view: &View, offset: usize) -> Result<lsp::Range, &'static str> {
    let word = view.word_at(offset).filter(|word| word.kind == SyntaxKind::Ident && Target::at(view, offset).is_some());
    word.map(|word| view.lines.range(&word.bytes())).ok_or(NOT_RENAMEABLE)
}

pub(crate) fn rename(
    server: &mut Server<'_>,
    view: &View,
    offset: usize,
    new_name: &str,
) -> Result<lsp::WorkspaceEdit, String> {
    renameable(view, offset)?;
    if !LexedFile::new(new_name).tokens().eq([(SyntaxKind::Ident, 0..new_name.len())]) {
        return Err(format!("'{new_name}' is not an identifier"));
    }
    let target = Target::at(view, offset).ok_or(NOT_RENAMEABLE)?;
    let found = target.occurrences(server, view);
    if found.values().flat_map(|(_, places)| places.values()).any(|place| place.is_pasted) {
        return Err(format!("'{}' cannot be renamed, because a macro puts it together with ##", target.name));
    }
    let mut changes = HashMap::<_, Vec<_>>::new();
    for lsp::Location { uri, range } in locations(server, &found, |_| true) {
        changes.entry(uri).or_default().push(lsp::TextEdit::new(range, new_name.into()));
    }
    Ok(lsp::WorkspaceEdit::new(changes))
}
