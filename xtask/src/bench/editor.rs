//! Just enough of a language client to time `hlslc lsp` from a keystroke to the last byte of its answer.

use std::io::{BufRead, BufReader, Write};
use std::iter::from_fn;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(10);
const DIAGNOSTICS: &str = "textDocument/publishDiagnostics";

/// A server with one open document.
pub struct Editor {
    server: Child,
    /// Each message of the server's, and when its last byte was read.
    answers: Receiver<(Vec<u8>, Instant)>,
    document: String,
    /// Numbers both the requests and the document's versions.
    count: u32,
    /// The text on each side of the place that is typed at.
    before: String,
    after: String,
}

impl Editor {
    /// Opens `file`, with an empty statement at `offset` to type into.
    pub fn open(compiler: &Path, workspace: &Path, file: &Path, offset: usize) -> Result<Editor> {
        let mut text = String::from_utf8_lossy_owned(std::fs::read(file)?);
        text.insert(offset, ';');
        let (before, after) = (text[..offset].to_owned(), text[offset..].to_owned());

        let mut server = Command::new(compiler).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut output, (sender, answers)) =
            (BufReader::new(server.stdout.take().expect("stdout is piped")), mpsc::channel());
        std::thread::spawn(move || {
            from_fn(|| read(&mut output)).try_for_each(|body| sender.send((body, Instant::now())))
        });
        let mut editor = Editor { server, answers, document: uri(file), count: 0, before, after };
        let (root, document) =
            (uri(workspace), json!({"uri": editor.document, "languageId": "hlsl", "version": 0, "text": text}));
        let settings =
            json!({"capabilities": {}, "rootUri": root, "workspaceFolders": [{"uri": root, "name": "bench"}]});
        editor.exchange(&[json!({"id": 0, "method": "initialize", "params": settings})], |answer| answer["id"] == 0)?;
        let opened = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}});
        editor.exchange(&[json!({"method": "initialized", "params": {}}), opened], |answer| {
            answer["method"] == DIAGNOSTICS
        })?;
        Ok(editor)
    }

    /// Seconds from typing a name that is not declared until the diagnostics that mention it arrive.
    pub fn diagnose(&mut self) -> Result<f64> {
        let (change, name) = self.type_name();
        self.exchange(&[change], |answer| answer["method"] == DIAGNOSTICS && answer.to_string().contains(&name))
    }

    /// Seconds from typing a name until its completions arrive.
    pub fn complete(&mut self) -> Result<f64> {
        let (change, name) = self.type_name();
        let column = self.before.rsplit('\n').next().unwrap_or_default().encode_utf16().count() + name.len();
        let position = json!({"line": self.before.matches('\n').count(), "character": column});
        let (id, params) = (self.count, json!({"textDocument": {"uri": self.document}, "position": position}));
        let request = json!({"id": id, "method": "textDocument/completion", "params": params});
        self.exchange(&[change, request], |answer| answer["id"] == id && !answer["result"].is_null())
    }

    /// The notification that replaces what was typed before by a new name, and that name.
    fn type_name(&mut self) -> (Value, String) {
        self.count += 1;
        let name = format!("typed{}", self.count);
        let change = json!({"text": format!("{}{name}{}", self.before, self.after)});
        let params = json!({"textDocument": {"uri": self.document, "version": self.count}, "contentChanges": [change]});
        (json!({"method": "textDocument/didChange", "params": params}), name)
    }

    /// Sends `messages`, and gives the seconds until the awaited answer has been read, though not yet parsed.
    fn exchange(&mut self, messages: &[Value], is_awaited: impl Fn(&Value) -> bool) -> Result<f64> {
        let frame = |message: &Value| {
            let mut message = message.clone();
            message["jsonrpc"] = "2.0".into();
            let body = message.to_string();
            format!("Content-Length: {}\r\n\r\n{body}", body.len())
        };
        let bytes: String = messages.iter().map(frame).collect();
        let start = Instant::now();
        let mut end = start;
        self.server.stdin.as_mut().expect("stdin is piped").write_all(bytes.as_bytes())?;
        let mut answer = Value::Null;
        while !is_awaited(&answer) {
            let (body, arrival) =
                self.answers.recv_timeout(PATIENCE).with_context(|| format!("the last answer was {answer}"))?;
            (answer, end) = (serde_json::from_slice(&body)?, arrival);
        }
        Ok((end - start).as_secs_f64())
    }
}

fn read(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let headers = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let mut body = vec![0; headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?];
    output.read_exact(&mut body).ok()?;
    Some(body)
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b':');
    let path = path.to_string_lossy().replace('\\', "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches(['/', '?']), ESCAPED))
}
