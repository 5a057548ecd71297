//! The state of checking one chunk.

use std::{mem, sync::Arc};

use hlsl_syntax::{Chunk, ChunkKey, Loc, PackMatrix, Parse, SyntaxKind, parse_body, parse_declaration};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{
    Diagnostic, GlobalItem, Options,
    decl::{DeclId, Function, StructDef},
    env::{Env, Horizon},
    fingerprint::{KeyFilter, USING},
    hir::{Body, Definition, Expr, ExprId, ExprKind, Fragment, StmtId},
    locals::Locals,
    mention::Mention,
    scope::{Entity, Scope, Symbol},
    suggest::Misspelling,
    templates::{Effect, Recorder, Records, Template},
    types::Type,
};

/// How deeply expressions, statements and instantiations may nest in all, so that a 1 MB stack is enough.
pub const MAX_NESTING: u32 = 512;

/// What checking one chunk gives.
#[derive(Debug, Default)]
pub(crate) struct Checked {
    /// That of the request.
    pub(crate) fingerprint: u64,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) globals: Vec<GlobalItem>,
    pub(crate) initializers: Vec<(DeclId, Arc<Fragment>)>,
    /// The functions declared outside templates.
    pub(crate) functions: Vec<Arc<Function>>,
    pub(crate) definitions: Vec<Arc<Definition>>,
    /// The calls of templates' instances, whose bodies are still to be checked.
    pub(crate) instances: Vec<(Arc<Function>, Loc)>,
    /// Whether a template is declared, which needs the chunk's names wherever it is instantiated.
    pub(crate) declares_template: bool,
    /// The primary templates among them.
    pub(crate) templates: Vec<Arc<Template>>,
    pub(crate) struct_instances: Vec<Arc<StructDef>>,
    /// Every instance of a struct, an alias or a variable that it made or replayed.
    pub(crate) made: Vec<DeclId>,
    pub(crate) has_faulty_instance: bool,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) misspellings: Vec<Misspelling>,
    /// Moved to `shared_mentions` when the check ends.
    pub(crate) mentions: Vec<Mention>,
    pub(crate) shared_mentions: Option<Arc<[Mention]>>,
}

pub(crate) struct Checker<'a> {
    pub(crate) options: Options,
    pub(crate) env: &'a Env,
    pub(crate) frame: Frame,
    /// What has been declared while checking this chunk, by owner and name, latest last.
    pub(crate) declared: FxHashMap<u64, SmallVec<(Entity, Loc), 1>>,
    /// The keys of the names in `env` and `declared`.
    pub(crate) symbol_keys: KeyFilter,
    /// Whether either holds a `using namespace`.
    pub(crate) has_using: bool,
    /// The instances of templates that have been made, and the structs whose members are in `declared`.
    pub(crate) defined: FxHashMap<DeclId, Entity>,
    /// Faults inside a struct's instance, which count even if a failed deduction asked for the instance.
    pub(crate) instance_diagnostics: Vec<Diagnostic>,
    pub(crate) recorder: Recorder,
    pub(crate) depth: u32,
    pub(crate) template_depth: u32,
    /// Whether a limit on instantiation was passed, after which nothing more is instantiated.
    pub(crate) is_exhausted: bool,
    pub(crate) out: Checked,
}

/// The syntax tree that a frame reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub(crate) key: ChunkKey,
    /// That of the check that parsed the chunk.
    pub(crate) fingerprint: u64,
    /// Kept only where a template may be declared.
    pub(crate) tree: Option<Arc<Parse>>,
    /// Set in the copy that a template keeps.
    pub(crate) horizon: Option<Horizon>,
    pub(crate) pack_matrix: Option<PackMatrix>,
}

/// The state that belongs to one function, declaration or instantiation.
pub(crate) struct Frame {
    pub(crate) source: Source,
    pub(crate) scope: Scope,
    pub(crate) body: Body,
    pub(crate) function: Option<Arc<Function>>,
    pub(crate) locals: Locals,
    pub(crate) callees: Vec<(Arc<Function>, u32)>,
    called: FxHashSet<DeclId>,
    pub(crate) can_break: bool,
    pub(crate) can_continue: bool,
    /// Whether a constant condition rules out the code being checked.
    pub(crate) is_unreachable: bool,
    /// Whether the code being checked is the operand of `sizeof` or `__decltype`.
    pub(crate) is_unevaluated: bool,
    /// Whether it is a default argument, whose calls ask for no instance until it is used.
    pub(crate) is_default_argument: bool,
    /// The `else if` arms of each chain that is too long to stay nested.
    pub(crate) long_chains: Vec<Vec<StmtId>>,
}

impl Frame {
    pub(crate) fn new(source: Source, scope: Scope) -> Frame {
        Frame {
            body: Body::new(source.key),
            source,
            scope,
            function: None,
            locals: Locals::default(),
            callees: Vec::new(),
            called: FxHashSet::default(),
            can_break: false,
            can_continue: false,
            is_unreachable: false,
            is_unevaluated: false,
            is_default_argument: false,
            long_chains: Vec::new(),
        }
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn new(options: Options, env: &'a Env, fingerprint: u64, records: Option<Arc<Records>>) -> Checker<'a> {
        Checker {
            options,
            env,
            frame: Frame::new(Source::default(), Scope::default()),
            declared: FxHashMap::default(),
            symbol_keys: env.keys(),
            has_using: env.visible(USING).is_some(),
            defined: FxHashMap::default(),
            instance_diagnostics: Vec::new(),
            // A replay would leave out the mentions.
            recorder: Recorder::new(records.filter(|_| !options.record_mentions)),
            depth: 0,
            template_depth: 0,
            is_exhausted: false,
            out: Checked { fingerprint, ..Checked::default() },
        }
    }

    fn source(&self, key: ChunkKey, chunk: &Chunk) -> Source {
        Source { key, fingerprint: self.out.fingerprint, tree: None, horizon: None, pack_matrix: chunk.pack_matrix() }
    }

    pub(crate) fn check_declaration(mut self, key: ChunkKey, chunk: &Chunk, scope: &Scope) -> Checked {
        self.frame = Frame::new(self.source(key, chunk), scope.clone());
        let parse = Arc::new(parse_declaration(chunk, &self));
        self.frame.source.tree = Some(parse.clone());
        parse.decls().for_each(|decl| self.declare(decl));
        self.finish(&parse)
    }

    pub(crate) fn check_body(mut self, key: ChunkKey, chunk: &Chunk, function: &Arc<Function>) -> Checked {
        self.frame = Frame::new(self.source(key, chunk), function.scope.clone());
        // About two tokens in three become an expression.
        self.frame.body.exprs = la_arena::Arena::with_capacity(chunk.tokens().size_hint().0 * 2 / 3);
        self.begin_function(function);
        let parse = parse_body(chunk, &self);
        if let Some(block) = parse.block() {
            self.finish_function(function, block);
        }
        if function.is_trial() {
            self.instance_diagnostics.clear();
            self.out.keep_certain_faults();
        }
        self.finish(&parse)
    }

    fn finish(mut self, parse: &Parse) -> Checked {
        self.out.diagnostics.append(&mut self.instance_diagnostics);
        self.out.shared_mentions = self.options.record_mentions.then(|| mem::take(&mut self.out.mentions).into());
        if let Some(first) = parse.errors.first() {
            // From the statement with a syntax error on, the tree is guesswork, so other faults are likely echoes.
            let key = self.frame.source.key;
            let mut around = std::iter::successors(Some(parse.root()), |node| {
                node.children().find(|child| child.range().contains(&first.offset))
            });
            let statement = around
                .find(|node| matches!(node.kind(), SyntaxKind::ExprStmt | SyntaxKind::Return | SyntaxKind::Declarator));
            let start = statement.map_or(first.offset, |node| node.offset());
            let is_sound = |loc: Loc| loc.chunk != key || loc.offset < start;
            self.out.diagnostics.retain(|diagnostic| diagnostic.loc.is_none_or(is_sound));
            for error in &parse.errors {
                self.error(error.offset, error.message.clone());
            }
        }
        self.out
    }

    pub(crate) fn loc(&self, offset: u32) -> Loc {
        Loc { chunk: self.frame.source.key, offset }
    }

    pub(crate) fn add(&mut self, kind: ExprKind, ty: Type, offset: u32) -> ExprId {
        self.mention(offset, |checker| checker.referent(&kind, &ty));
        self.frame.body.exprs.alloc(Expr { kind, ty, offset })
    }

    #[cold]
    pub(crate) fn error(&mut self, offset: u32, message: impl Into<String>) -> &mut Diagnostic {
        self.out.diagnostics.push_mut(Diagnostic::error(self.loc(offset), message))
    }

    #[cold]
    pub(crate) fn warn(&mut self, group: &'static str, offset: u32, message: impl Into<String>) -> &mut Diagnostic {
        self.out.diagnostics.push_mut(Diagnostic::warning(group, self.loc(offset), message))
    }

    /// Runs `check` one level deeper, unless that is too deep.
    pub(crate) fn nested<T>(&mut self, offset: u32, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_NESTING {
            self.error(offset, format!("code is nested more than {MAX_NESTING} levels deep"));
            return None;
        }
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        Some(result)
    }

    /// Runs `check` on code that runs only if the `condition` is `wanted`.
    pub(crate) fn guarded<T>(&mut self, condition: ExprId, wanted: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.is_unreachable;
        self.frame.is_unreachable |= crate::flow::known(&self.frame.body, condition) == Some(!wanted);
        let result = check(self);
        self.frame.is_unreachable = outer;
        result
    }

    /// Runs `check`, on a new thread if this one's stack is half used. `None` means that none could be started.
    pub(crate) fn with_enough_stack<T: Send>(&mut self, check: impl FnOnce(&mut Self) -> T + Send) -> Option<T> {
        // Enough for `MAX_NESTING` levels in an unoptimised build. Pages that are not touched cost nothing.
        const STACK_BYTES: usize = 16 << 20;
        if self.depth < MAX_NESTING / 2 {
            return Some(check(self));
        }
        let depth = mem::take(&mut self.depth);
        let result = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || check(self));
            Some(thread.ok()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        self.depth = depth;
        result
    }

    /// Runs `check` in a frame of its own.
    pub(crate) fn in_frame<T>(&mut self, source: Source, scope: Scope, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = Box::new(mem::replace(&mut self.frame, Frame::new(source, scope)));
        let result = check(self);
        self.frame = *outer;
        result
    }

    /// Runs `check` with names looked up from another scope.
    pub(crate) fn in_scope<T>(&mut self, scope: Scope, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.frame.scope, scope);
        let result = check(self);
        self.frame.scope = outer;
        result
    }

    /// Runs `check`, turning its errors into `None`.
    pub(crate) fn silently<T>(&mut self, check: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.out.diagnostics.len();
        let result = check(self);
        let failed = self.out.diagnostics.drain(before..).any(|diagnostic| diagnostic.is_error());
        result.filter(|_| !failed)
    }

    /// Checks an expression into a body of its own.
    pub(crate) fn fragment(&mut self, check: impl FnOnce(&mut Self) -> ExprId) -> Fragment {
        let (source, scope) = (self.frame.source.clone(), self.scope_for_nested_code());
        self.in_frame(source, scope, |checker| {
            let root = check(checker);
            Fragment { body: checker.take_body(), root }
        })
    }

    pub(crate) fn take_body(&mut self) -> Body {
        mem::replace(&mut self.frame.body, Body::new(self.frame.source.key))
    }

    /// Notes that the code being checked calls `function`.
    pub(crate) fn record_call(&mut self, function: &Arc<Function>, offset: u32) {
        if !self.frame.is_unevaluated && self.frame.called.insert(function.id) {
            self.frame.callees.push((function.clone(), offset));
            if function.scope.is_generic() && !self.frame.is_default_argument {
                self.apply(Effect::Call(function.clone(), self.loc(offset)));
            }
        }
    }

    /// Reports a name that stands for nothing. The unit, which knows every global, suggests another.
    #[cold]
    pub(crate) fn undeclared(&mut self, offset: u32, what: &str, name: &str) {
        let is_type = what.contains("type");
        let message =
            if is_type { format!("unknown {what} '{name}'") } else { format!("use of undeclared {what} '{name}'") };
        self.error(offset, message);
        let fields = self.frame.function.iter().filter_map(|function| function.receiver.as_ref());
        let fields = fields.flat_map(|def| def.fields.iter().map(|field| field.var.name.as_str()));
        let nearby = crate::suggest::closest(name, self.frame.locals.names().chain(fields)).map(SmolStr::new);
        self.out.misspellings.push(Misspelling { loc: self.loc(offset), name: name.into(), is_type, nearby });
    }
}
