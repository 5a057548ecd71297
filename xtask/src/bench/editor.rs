//! Just enough of a language client to time `hlslc lsp` from a keystroke to the last byte of its answer.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const DIAGNOSTICS: &str = "textDocument/publishDiagnostics";

/// A server with one open document.
pub struct Editor {
    server: Child,
    answers: BufReader<ChildStdout>,
    document: String,
    /// Numbers both the requests and the document's versions.
    count: u32,
    /// Where typing starts, and how much has been typed there.
    line: usize,
    column: usize,
    typed: usize,
}

impl Editor {
    /// Opens `file`, with an empty statement at `offset` to type into.
    pub fn open(compiler: &Path, workspace: &Path, file: &Path, offset: usize) -> Result<Editor> {
        let mut text = String::from_utf8_lossy(&std::fs::read(file)?).into_owned();
        text.insert(offset, ';');
        let line = text[..offset].matches('\n').count();
        let column = text[..offset].rsplit('\n').next().unwrap_or_default().encode_utf16().count();

        let mut server = Command::new(compiler).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(server.stdout.take().expect("stdout is piped"));
        let mut editor = Editor { server, answers, document: uri(file), count: 0, line, column, typed: 0 };
        let (root, document) = (uri(workspace), json!({"uri": editor.document, "languageId": "hlsl", "version": 0, "text": text}));
        let settings = json!({"capabilities": {}, "rootUri": root, "workspaceFolders": [{"uri": root, "name": "bench"}]});
        editor.exchange(&[json!({"id": 0, "method": "initialize", "params": settings})], |answer| answer["id"] == 0)?;
        let opened = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}});
        editor.exchange(&[json!({"method": "initialized", "params": {}}), opened], |answer| answer["method"] == DIAGNOSTICS)?;
        Ok(editor)
    }

    /// Seconds from typing a name that is not declared until the diagnostics that mention it arrive.
    pub fn diagnose(&mut self) -> Result<f64> {
        let (change, name) = self.type_name();
        self.exchange(&[change], |answer| answer["method"] == DIAGNOSTICS && answer.to_string().contains(&name))
    }

    /// Seconds from typing a name until its completions arrive.
    pub fn complete(&mut self) -> Result<f64> {
        let (change, _) = self.type_name();
        let (id, params) = (self.count, json!({"textDocument": {"uri": self.document}, "position": self.cursor()}));
        let request = json!({"id": id, "method": "textDocument/completion", "params": params});
        self.exchange(&[change, request], |answer| answer["id"] == id && !answer["result"].is_null())
    }

    /// The notification that replaces what was typed before by a new name, and that name.
    fn type_name(&mut self) -> (Value, String) {
        self.count += 1;
        let (name, end) = (format!("typed{}", self.count), self.cursor());
        self.typed = 0;
        let change = json!({"range": {"start": self.cursor(), "end": end}, "text": name});
        self.typed = name.len();
        let params = json!({"textDocument": {"uri": self.document, "version": self.count}, "contentChanges": [change]});
        (json!({"method": "textDocument/didChange", "params": params}), name)
    }

    fn cursor(&self) -> Value {
        json!({"line": self.line, "character": self.column + self.typed})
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
        self.server.stdin.as_mut().expect("stdin is piped").write_all(bytes.as_bytes())?;
        loop {
            let (body, seconds) = (self.read()?, start.elapsed().as_secs_f64());
            let answer: Value = serde_json::from_slice(&body)?;
            if is_awaited(&answer) {
                return Ok(seconds);
            }
            anyhow::ensure!(answer["id"].is_null() || !answer["method"].is_null(), "unexpected answer: {answer}");
        }
    }

    fn read(&mut self) -> Result<Vec<u8>> {
        let mut headers = (&mut self.answers).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let length = headers.by_ref().filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last();
        let mut body = vec![0; length.context("the language server has stopped")?];
        self.answers.read_exact(&mut body)?;
        Ok(body)
    }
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
