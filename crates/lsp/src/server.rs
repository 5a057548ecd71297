//! The message loop, and the state of the open documents.

use std::{
    collections::{BTreeMap, BTreeSet},
    error::Error,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    time::Duration,
};

use hlsl_lower::description::Resource;
use hlslc::Job;
use ls_types::{
    self as lsp,
    notification::{self, Notification as _},
    request::{self, Request as _},
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::{
    completion, diagnostics, highlight, hover, navigation, outline,
    project::{self, Context, Project},
    signature, uri,
    view::View,
};

/// How long typing must pause before whole shaders are compiled, for the faults that only later stages find.
const PAUSE_BEFORE_COMPILING: Duration = Duration::from_millis(300);

/// Serves one client until it asks for a shutdown or leaves.
pub fn serve(connection: &Connection) -> Result<(), Box<dyn Error>> {
    let mut server = Server::initialize(connection)?;
    loop {
        let message = match server.stale {
            None => connection.receiver.recv().ok(),
            Some(depth) => {
                let pause = if depth == Depth::Check { Duration::ZERO } else { PAUSE_BEFORE_COMPILING };
                match connection.receiver.recv_timeout(pause) {
                    Err(error) if error.is_timeout() => {
                        server.stale = (depth == Depth::Check).then_some(Depth::Compile);
                        survive(|| server.publish_diagnostics(depth));
                        continue;
                    }
                    received => received.ok(),
                }
            }
        };
        match message {
            None => return Ok(()),
            Some(Message::Request(request)) if connection.handle_shutdown(&request)? => return Ok(()),
            Some(Message::Request(request)) => server.respond(request),
            Some(Message::Notification(notification)) if notification.method == notification::Exit::METHOD => {
                return Err("the client exited without a shutdown request".into());
            }
            Some(Message::Notification(notification)) => _ = survive(|| server.notice(notification)),
            Some(Message::Response(_)) => {}
        }
    }
}

/// A fault in the compiler should cost one answer, not the editing session. The panic's message goes to the log.
fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// How far shaders are taken to find their faults.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Check,
    Compile,
}

pub(crate) struct Document {
    /// As the client spells it, if that is strictly a URI.
    uri: Option<lsp::Uri>,
    /// Chosen when first needed.
    context: Option<Context>,
    /// The bindings and layouts from when the shader last had no errors.
    pub(crate) resources: Vec<Resource>,
}

pub(crate) struct Server<'a> {
    connection: &'a Connection,
    pub(crate) project: Project,
    pub(crate) documents: BTreeMap<PathBuf, Document>,
    /// The diagnostics that the client is showing.
    published: BTreeMap<PathBuf, Vec<lsp::Diagnostic>>,
    /// The next round of diagnostics that is due.
    stale: Option<Depth>,
    refreshes_tokens: bool,
    requests_sent: i32,
}

type Answer = Result<Value, (ErrorCode, String)>;

impl<'a> Server<'a> {
    fn initialize(connection: &'a Connection) -> Result<Self, Box<dyn Error>> {
        let (id, params) = connection.initialize_start()?;
        let info = json!({ "name": "hlslc", "version": env!("CARGO_PKG_VERSION") });
        connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": info }))?;

        let root = ["/workspaceFolders/0/uri", "/rootUri"]
            .into_iter()
            .find_map(|pointer| uri::to_path(params.pointer(pointer)?.as_str()?));
        let args = params["initializationOptions"]["args"].as_array();
        let args: Vec<_> = args.into_iter().flatten().filter_map(Value::as_str).collect();
        let job = Job::new("", &[&["-T", "lib_6_8"], &args[..]].concat());
        let default_job = job.clone().unwrap_or_else(|_| Job { file: PathBuf::new(), options: Default::default() });
        let workspace = &params["capabilities"]["workspace"];
        let mut server = Self {
            connection,
            project: Project::new(root, default_job),
            documents: BTreeMap::new(),
            published: BTreeMap::new(),
            stale: None,
            refreshes_tokens: workspace["semanticTokens"]["refreshSupport"] == true,
            requests_sent: 0,
        };
        if let Err(error) = job {
            let message = format!("hlslc ignores the 'args' setting: {error}");
            server
                .notify::<notification::ShowMessage>(lsp::ShowMessageParams { typ: lsp::MessageType::ERROR, message });
        }
        if workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true {
            server.watch_files();
        }
        Ok(server)
    }

    fn watch_files(&mut self) {
        let patterns = [format!("**/*.{{{}}}", project::EXTENSIONS.join(",")), format!("**/{}", project::MANIFEST)];
        let options = json!({ "watchers": patterns.map(|pattern| json!({ "globPattern": pattern })) });
        let method = notification::DidChangeWatchedFiles::METHOD;
        let registration =
            lsp::Registration { id: method.into(), method: method.into(), register_options: Some(options) };
        self.ask::<request::RegisterCapability>(lsp::RegistrationParams { registrations: vec![registration] });
    }

    /// A client that has gone is noticed when the next message is read.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    fn notify<N: notification::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.into(), params));
    }

    fn ask<R: request::Request>(&mut self, params: R::Params) {
        self.requests_sent += 1;
        self.send(Request::new(self.requests_sent.into(), R::METHOD.into(), params));
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        let failed = || Err((ErrorCode::InternalError, "internal error in hlslc; see the server's log".into()));
        let answer = survive(|| self.answer(&method, params)).unwrap_or_else(failed);
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        type Handler = fn(&mut Server<'_>, &View, usize, &Value) -> Result<Value, String>;
        let handler: Handler = match method {
            request::HoverRequest::METHOD => |server, view, at, _| Ok(json!(hover::hover(server, view, at))),
            request::GotoDefinition::METHOD => {
                |server, view, at, _| Ok(json!(navigation::definition(server, view, at)))
            }
            request::References::METHOD => |server, view, at, params| {
                Ok(json!(navigation::references(server, view, at, params["context"]["includeDeclaration"] == true)))
            },
            request::PrepareRenameRequest::METHOD => |_, view, at, _| Ok(json!(navigation::renameable(view, at)?)),
            request::Rename::METHOD => |server, view, at, params| {
                Ok(json!(navigation::rename(server, view, at, params["newName"].as_str().unwrap_or_default())?))
            },
            request::Completion::METHOD => |_, view, at, _| Ok(json!(completion::complete(view, at))),
            request::SignatureHelpRequest::METHOD => |_, view, at, _| Ok(json!(signature::help(view, at))),
            request::DocumentSymbolRequest::METHOD => |_, view, _, _| Ok(json!(outline::outline(view))),
            request::SemanticTokensFullRequest::METHOD => |_, view, _, _| Ok(json!(highlight::tokens(view))),
            _ => return Err((ErrorCode::MethodNotFound, format!("hlslc does not answer '{method}'"))),
        };
        let Some(view) = document_path(&params).and_then(|path| self.view(&path)) else { return Ok(Value::Null) };
        let position = serde_json::from_value(params["position"].clone()).unwrap_or_default();
        let offset = view.lines.offset(view.text(), position);
        handler(self, &view, offset, &params).map_err(|message| (ErrorCode::RequestFailed, message))
    }

    fn notice(&mut self, Notification { method, params }: Notification) {
        match (method.as_str(), document_path(&params)) {
            (notification::DidOpenTextDocument::METHOD, Some(path)) => {
                let document = &params["textDocument"];
                let Some(text) = document["text"].as_str() else { return };
                self.project.session.set_file(&path, text);
                let uri = document["uri"].as_str().and_then(|uri| uri.parse().ok());
                self.documents.insert(path, Document { uri, context: None, resources: Vec::new() });
            }
            (notification::DidChangeTextDocument::METHOD, Some(path)) => {
                let last_change = params["contentChanges"].as_array().and_then(|changes| changes.last());
                let Some(text) = last_change.and_then(|change| change["text"].as_str()) else { return };
                self.project.session.set_file(path, text);
            }
            (notification::DidCloseTextDocument::METHOD, Some(path)) => {
                self.documents.remove(&path);
                self.project.session.reload_file(path);
            }
            (notification::DidSaveTextDocument::METHOD | notification::DidChangeWatchedFiles::METHOD, _) => {
                self.project.reload();
                self.documents.values_mut().for_each(|document| document.context = None);
            }
            _ => return,
        }
        self.stale = Some(Depth::Check);
    }

    /// The job that an open document is read in. It is kept for as long as it reads the document.
    pub(crate) fn context(&mut self, path: &Path) -> Option<Context> {
        let open: Vec<_> = self.documents.keys().cloned().collect();
        let document = self.documents.get_mut(path)?;
        let project = &mut self.project;
        let still_reads = |context: &Context| project.analyze(&context.job).is_some_and(|it| project::reads(&it, path));
        let context = document.context.take().filter(still_reads).unwrap_or_else(|| project.context(path, &open));
        Some(document.context.insert(context).clone())
    }

    fn view(&mut self, path: &Path) -> Option<View> {
        let job = self.context(path)?.job;
        View::new(self.project.analyze(&job)?, job, path)
    }

    pub(crate) fn uri(&self, path: &Path) -> Option<lsp::Uri> {
        self.documents.get(path).and_then(|document| document.uri.clone()).or_else(|| uri::from_path(path))
    }

    fn publish_diagnostics(&mut self, depth: Depth) {
        let current = diagnostics::collect(self, depth);
        let paths: BTreeSet<_> = current.keys().chain(self.published.keys()).collect();
        for path in paths {
            // An edit is always answered, so that a client can tell a clean file from a busy server.
            let is_due = depth == Depth::Check && self.documents.contains_key(path);
            if let Some(uri) = self.uri(path).filter(|_| is_due || current.get(path) != self.published.get(path)) {
                let diagnostics = current.get(path).cloned().unwrap_or_default();
                self.notify::<notification::PublishDiagnostics>(lsp::PublishDiagnosticsParams::new(
                    uri,
                    diagnostics,
                    None,
                ));
            }
        }
        self.published = current;
        if depth == Depth::Compile {
            self.forget_unused_jobs();
            // An edit to one file can change what names mean, and what is inactive, in the others.
            if self.refreshes_tokens {
                self.ask::<request::SemanticTokensRefresh>(());
            }
        }
    }

    pub(crate) fn forget_unused_jobs(&self) {
        for job in self.project.session.jobs() {
            if !self.documents.values().filter_map(|document| document.context.as_ref()).any(|used| used.job == *job) {
                self.project.session.forget(&job);
            }
        }
    }
}

fn document_path(params: &Value) -> Option<PathBuf> {
    uri::to_path(params["textDocument"]["uri"].as_str()?)
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::FULL, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "completionProvider": { "triggerCharacters": [".", ":"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "documentSymbolProvider": true,
        "semanticTokensProvider": { "legend": highlight::legend(), "full": true },
    })
}
