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
}

impl Editor {
    pub fn open(compiler: &Path, workspace: &Path, file: &Path, text: &str) -> Result<Editor> {
        let mut server = Command::new(compiler).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(server.stdout.take().expect("stdout is piped"));
        let mut editor = Editor { server, answers, document: uri(file), count: 0 };
        let (root, document) = (uri(workspace), json!({"uri": editor.document, "languageId": "hlsl", "version": 0, "text": text}));
        let settings = json!({"capabilities": {}, "rootUri": root, "workspaceFolders": [{"uri": root, "name": "bench"}]});
        editor.exchange(&[json!({"id": 0, "method": "initialize", "params": settings})], |answer| answer["id"] == 0)?;
        let opened = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}});
        editor.exchange(&[json!({"method": "initialized", "params": {}}), opened], |answer| answer["method"] == DIAGNOSTICS)?;
        Ok(editor)
    }

    /// Seconds from inserting `text` at `position` until the diagnostics arrive.
    pub fn diagnose(&mut self, position: &Value, text: &str) -> Result<f64> {
        let insertion = self.insertion(position, text);
        self.exchange(&[insertion], |answer| answer["method"] == DIAGNOSTICS)
    }

    /// Seconds from inserting `text` at `position` until the completions for that place arrive.
    pub fn complete(&mut self, position: &Value, text: &str) -> Result<f64> {
        let insertion = self.insertion(position, text);
        let (id, params) = (self.count, json!({"textDocument": {"uri": self.document}, "position": position}));
        let request = json!({"id": id, "method": "textDocument/completion", "params": params});
        self.exchange(&[insertion, request], |answer| answer["id"] == id && !answer["result"].is_null())
    }

    fn insertion(&mut self, position: &Value, text: &str) -> Value {
        self.count += 1;
        let change = json!({"range": {"start": position, "end": position}, "text": text});
        let params = json!({"textDocument": {"uri": self.document, "version": self.count}, "contentChanges": [change]});
        json!({"method": "textDocument/didChange", "params": params})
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

/// The protocol's position for the end of `text`.
pub fn position_after(text: &str) -> Value {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    json!({"line": text.matches('\n').count(), "character": last_line.encode_utf16().count()})
}
