//! Directives: conditionals, includes, line marks, pragmas and messages.

use std::ops::Range;

use super::{IncludeRequest, Preprocessor, Token, expand::spell, macros::Macro, output::Pragma};
use crate::{
    PackMatrix, SourceFile, SyntaxKind,
    lexer::Directive,
    limits::{MAX_INCLUDE_DEPTH, MAX_INCLUDES},
    literal,
    source::Origin,
};

/// An `#if` whose `#endif` is yet to come.
pub(super) struct Conditional {
    pub(super) origin: Origin,
    taken: bool,
    seen_else: bool,
}

/// A directive that is being handled.
struct Line<'a> {
    directive: Directive,
    name: Token<'a>,
    /// The indices of the tokens after the name.
    operands: Range<usize>,
}

impl<'a> Preprocessor<'a> {
    /// Handles the directive that the innermost file has reached.
    pub(super) fn directive(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        let directive = frame.lexed.directives[frame.directive];
        let (start, end) = (directive.start as usize, directive.end as usize);
        frame.directive += 1;
        frame.token = end;
        if start + 1 == end {
            return;
        }
        let line = Line { directive, name: frame.token_at(start + 1), operands: start + 2..end };
        let origin = line.name.origin;
        self.spend(end - start, 0, origin);
        match line.name.text {
            "define" => self.define_directive(&line),
            "undef" => self.macro_name(&line).into_iter().for_each(|name| self.undefine(name)),
            "if" | "ifdef" | "ifndef" => {
                self.conditionals().push(Conditional { origin, taken: false, seen_else: false });
                self.branch(&line);
            }
            "elif" | "else" => self.branch(&line),
            "endif" => {
                if self.conditionals().pop().is_none() {
                    self.error(origin, "#endif without #if");
                }
            }
            "include" => self.include(&line),
            "line" => self.line_mark(line.operands, origin),
            _ if line.name.kind == SyntaxKind::Number => self.line_mark(start + 1..end, origin),
            "pragma" => self.pragma(self.operand_text(&line), origin),
            "error" => self.error(
                origin,
                Some(self.operand_text(&line)).filter(|text| !text.is_empty()).unwrap_or("#error".into()),
            ),
            "warning" => self.warn("#warnings", origin, self.operand_text(&line)),
            name => self.error(origin, format!("invalid preprocessing directive '#{name}'")),
        }
    }

    fn conditionals(&mut self) -> &mut Vec<Conditional> {
        let innermost = self.frames.len() - 1;
        &mut self.frames[innermost].conditionals
    }

    /// Some tokens of the innermost file.
    fn file_tokens(&self, indices: Range<usize>) -> impl Iterator<Item = Token<'a>> {
        let frame = &self.frames[self.frames.len() - 1];
        indices.map(|index| frame.token_at(index))
    }

    fn operand_text(&self, line: &Line<'a>) -> String {
        spell(&self.file_tokens(line.operands.clone()).collect::<Vec<_>>())
    }

    /// Some tokens of the innermost file, with macros expanded.
    fn expanded(&mut self, indices: Range<usize>, origin: Origin) -> Vec<Token<'a>> {
        let mut tokens = self.buffer();
        tokens.extend(self.file_tokens(indices));
        self.expand_in_place(&mut tokens, origin);
        tokens
    }

    fn expand_in_place(&mut self, tokens: &mut Vec<Token<'a>>, origin: Origin) {
        let written = 0..tokens.len();
        self.expand_alone(tokens, written.clone(), origin);
        tokens.drain(written);
    }

    fn macro_name(&mut self, line: &Line<'a>) -> Option<Token<'a>> {
        let name = self.file_tokens(line.operands.clone()).next().filter(|name| name.kind.is_word());
        if name.is_none() {
            self.error(line.name.origin, format!("expected a macro name after #{}", line.name.text));
        }
        name
    }

    fn define_directive(&mut self, line: &Line<'a>) {
        let (Some(name), Some(frame)) = (self.macro_name(line), self.frames.last()) else { return };
        let definition = Macro {
            tokens: &frame.lexed.tokens[line.operands.clone()],
            spellings: frame.lexed.spellings(),
            reading: frame.reading,
            name_index: line.operands.start as u32,
            ..Macro::default()
        };
        self.define(name, definition);
    }

    /// Enters or skips the branch that `line` opens.
    fn branch(&mut self, line: &Line<'a>) {
        let Token { text: name, origin, .. } = line.name;
        let Some(mut conditional) = self.conditionals().pop() else {
            return self.error(origin, format!("#{name} without #if"));
        };
        if conditional.seen_else {
            self.error(origin, format!("#{name} after #else"));
        }
        let enters = !conditional.taken && self.holds(line);
        conditional.taken |= enters;
        conditional.seen_else |= name == "else";
        self.conditionals().push(conditional);
        if !enters {
            self.skip_branch(line.directive);
        }
    }

    fn holds(&mut self, line: &Line<'a>) -> bool {
        match line.name.text {
            "else" => true,
            "ifdef" => self.macro_name(line).is_some_and(|name| self.is_defined(name)),
            "ifndef" => self.macro_name(line).is_some_and(|name| !self.is_defined(name)),
            _ => {
                self.in_condition = true;
                let tokens = self.expanded(line.operands.clone(), line.name.origin);
                self.in_condition = false;
                let value = super::condition::evaluate(&tokens, line.name.origin);
                self.recycle(tokens);
                value.unwrap_or_else(|(origin, message)| {
                    self.error(origin, message);
                    false
                })
            }
        }
    }

    fn skip_branch(&mut self, directive: Directive) {
        let (Some(frame), Some(file)) = (self.frames.last_mut(), self.includers.last()) else { return };
        let (tokens, directives) = (&frame.lexed.tokens, &frame.lexed.directives);
        frame.directive = directive.next_branch.map_or(directives.len(), |next| next as usize);
        frame.token = directives.get(frame.directive).map_or(tokens.len(), |next| next.start as usize);
        if let Some(editor) = &mut self.out.editor {
            let start = tokens[directive.end as usize - 1].range().end as u32;
            let end = tokens.get(frame.token).map_or(frame.lexed.text().len() as u32, |next| next.start);
            editor.inactive.push((file.clone(), start..end));
        }
    }

    fn include(&mut self, line: &Line<'a>) {
        let origin = line.name.origin.plus(line.operands.len().min(1));
        let operand = self.file_tokens(line.operands.clone()).collect();
        let file = match self.find_include(operand, origin) {
            Ok(file) => file,
            Err(message) => return self.stop(origin, message),
        };
        if let Some(editor) = &mut self.out.editor {
            let mut operand = self.out.origins.spelling(origin);
            operand.range.end = self.out.origins.spelling(origin.plus(line.operands.len() - 1)).range.end;
            editor.includes.push((operand, file.clone()));
        }
        if self.once.contains(&file.path) {
            return;
        }
        if self.frames.len() >= MAX_INCLUDE_DEPTH {
            return self.stop_at_include_depth(&file, origin);
        }
        if !self.out.origins.has_room_for(file.lexed.tokens.len()) {
            return self.stop_at_size_limit(origin);
        }
        self.enter(file, Some(origin));
    }

    #[cold]
    fn stop_at_include_depth(&mut self, file: &SourceFile, origin: Origin) {
        let mut message = format!("#include nests deeper than the limit of {MAX_INCLUDE_DEPTH}");
        if let Some(start) = self.includers.iter().rposition(|open| open.path == file.path) {
            let cycle: Vec<_> = self.includers[start..].iter().chain([file]).map(|open| &*open.path).collect();
            message = format!("#include cycle: {}", cycle.join(" -> "));
        }
        self.stop(origin, message);
        if let Some(diagnostic) = self.out.diagnostics.last_mut() {
            diagnostic.trace.includes.clear();
        }
    }

    /// Resolves the operand of `#include` or `__has_include`.
    pub(super) fn find_include(&mut self, mut operand: Vec<Token<'a>>, origin: Origin) -> Result<SourceFile, String> {
        if operand.first().is_some_and(|first| first.kind.is_word()) {
            self.expand_in_place(&mut operand, origin);
        }
        let text = spell(&operand);
        let between = |open, close| text.strip_prefix(open)?.split_once(close).map(|(name, _)| name);
        let (name, angled) = match (between('"', '"'), between('<', '>')) {
            (Some(name), _) => (name, false),
            (_, Some(name)) => (name, true),
            _ => return Err("expected \"FILENAME\" or <FILENAME>".into()),
        };
        self.includes += 1;
        if self.includes > MAX_INCLUDES {
            return Err(format!("more than the limit of {MAX_INCLUDES} #include directives"));
        }
        let file = self.includer.include(IncludeRequest { name, angled, includers: &self.includers })?;
        if self.seen.insert(file.path.clone()) {
            self.out.files.push(file.clone());
        }
        Ok(file)
    }

    fn line_mark(&mut self, operands: Range<usize>, origin: Origin) {
        let last = self.file_tokens(operands.clone()).last().map_or(origin, |token| token.origin);
        let tokens = self.expanded(operands, origin);
        let Some(number) = tokens.first().and_then(|number| number.text.parse().ok()) else {
            return self.error(origin, "#line requires a line number");
        };
        let name = match tokens.get(1) {
            Some(name) if name.kind == SyntaxKind::String => Some(literal::string(name.text).into()),
            Some(name) => return self.error(name.origin, "expected a file name in quotes after the line number"),
            None => None,
        };
        if !self.options.ignore_line_directives {
            self.out.origins.add_line_mark(last, number, name);
        }
    }

    pub(super) fn pragma(&mut self, text: String, origin: Origin) {
        let token_index = self.out.tokens.len();
        let mut words = text.split([' ', '(', ')', '"']).filter(|word| !word.is_empty());
        match (words.next(), words.next().map(str::to_ascii_lowercase).as_deref()) {
            (Some("once"), _) => return self.once.extend(self.includers.last().map(|file| file.path.clone())),
            (Some("pack_matrix"), Some("row_major")) => self.out.pack_matrix.push((token_index, PackMatrix::RowMajor)),
            (Some("pack_matrix"), Some("column_major")) => {
                self.out.pack_matrix.push((token_index, PackMatrix::ColumnMajor))
            }
            (Some("dxc"), Some("diagnostic")) => {
                self.out.warning_rules.add(
                    token_index,
                    words.next().unwrap_or_default(),
                    words.next().unwrap_or_default(),
                );
            }
            (Some("pack_matrix"), _) => {
                self.warn("ignored-pragmas", origin, "expected 'row_major' or 'column_major' in '#pragma pack_matrix'");
            }
            _ => {}
        }
        self.out.pragmas.push(Pragma { token_index, text });
    }
}
