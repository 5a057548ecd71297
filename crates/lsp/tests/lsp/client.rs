//! A small client, with a workspace in a temporary folder.

use std::{collections::BTreeMap, fs, time::Duration};

use ls_types::Uri;
use lsp_server::{Connection, Message, Notification, Request, Response};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    connection: Connection,
    folder: tempfile::TempDir,
    /// Each file's text as the editor has it.
    texts: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Value>,
}

impl Client {
    /// Writes the files, and opens the first.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let (server, connection) = Connection::memory();
        std::thread::spawn(move || hlslc_lsp::serve(&server).unwrap());
        let folder = tempfile::Builder::new().prefix("hlslc é [1] ").tempdir().unwrap();
        let mut client = Self { connection, folder, texts: BTreeMap::new(), diagnostics: BTreeMap::new() };
        files.iter().for_each(|(name, text)| client.write(name, text));
        let root = Uri::from_file_path(client.folder.path());
        client.request("initialize", json!({ "capabilities": {}, "rootUri": root })).unwrap();
        client.notify("initialized", json!({}));
        client.open(files[0].0);
        client
    }

    pub fn write(&mut self, name: &str, text: &str) {
        self.write_encoded(name, text, text.as_bytes());
    }

    /// Writes a file that an editor would show as `text`.
    pub fn write_encoded(&mut self, name: &str, text: &str, bytes: &[u8]) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self.texts.insert(name.into(), text.into());
    }

    /// Brackets are left unescaped, as Helix leaves them.
    pub fn document(&self, name: &str) -> Value {
        let uri = Uri::from_file_path(self.folder.path().join(name)).unwrap();
        json!({ "uri": uri.as_str().replace("%5B", "[").replace("%5D", "]") })
    }

    fn name_of(&self, uri: &str) -> String {
        let uri: Uri = uri.replace('[', "%5B").replace(']', "%5D").parse().unwrap();
        uri.to_file_path().unwrap().strip_prefix(self.folder.path()).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.into(), params).into()).unwrap();
    }

    pub fn open(&mut self, name: &str) {
        let uri = &self.document(name)["uri"];
        let document = json!({ "uri": uri, "languageId": "hlsl", "version": 0, "text": self.texts[name] });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let params = json!({ "textDocument": self.document(name), "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// Takes one message, and gives it if it is a response.
    fn receive(&mut self) -> Option<Response> {
        match self.connection.receiver.recv_timeout(PATIENCE) {
            Ok(Message::Response(response)) => return Some(response),
            Ok(Message::Notification(Notification { params, .. })) => {
                self.diagnostics.insert(self.name_of(params["uri"].as_str().unwrap()), params["diagnostics"].clone());
            }
            other => panic!("{other:?}; the diagnostics are {:#?}", self.diagnostic_lines()),
        }
        None
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.connection.sender.send(Request::new(0.into(), method.into(), params).into()).unwrap();
        std::iter::repeat_with(|| self.receive())
            .flatten()
            .next()
            .unwrap()
            .response_result
            .map_err(|error| error.message)
    }

    /// Asks about the place in a file that `|` marks in `excerpt`.
    pub fn ask(&mut self, method: &str, name: &str, excerpt: &str, mut params: Value) -> Result<Value, String> {
        let text = &self.texts[name];
        let start = text.find(&excerpt.replace('|', "")).unwrap_or_else(|| panic!("no {excerpt:?} in {name}"));
        let before = &text[..start + excerpt.find('|').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] = json!({ "line": before.matches('\n').count(), "character": character });
        params["textDocument"] = self.document(name);
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The text of a range within one line.
    pub fn text_in(&self, name: &str, range: &Value) -> String {
        let number = |end: &str, part: &str| range[end][part].as_u64().unwrap() as usize;
        let line: Vec<_> = self.texts[name].lines().nth(number("start", "line")).unwrap_or("").encode_utf16().collect();
        String::from_utf16(&line[number("start", "character")..number("end", "character")]).unwrap()
    }

    /// `file:line text`.
    pub fn place(&self, uri: &str, range: &Value) -> String {
        let name = self.name_of(uri);
        format!("{name}:{} {}", range["start"]["line"].as_u64().unwrap() + 1, self.text_in(&name, range))
    }

    fn diagnostic_lines(&self) -> Vec<String> {
        let lists = self.diagnostics.iter().map(|(name, list)| (self.document(name), list.as_array().unwrap()));
        let line = |document: &Value, diagnostic: &Value| {
            let place = self.place(document["uri"].as_str().unwrap(), &diagnostic["range"]);
            format!("{place}: {}", diagnostic["message"].as_str().unwrap())
        };
        lists.flat_map(|(document, list)| list.iter().map(move |diagnostic| line(&document, diagnostic))).collect()
    }

    /// Waits until the diagnostics on show start with these texts, one each.
    pub fn await_diagnostics(&mut self, expected: &[&str]) {
        loop {
            self.receive();
            let lines = self.diagnostic_lines();
            if lines.len() == expected.len() && lines.iter().zip(expected).all(|(line, start)| line.starts_with(start))
            {
                return;
            }
        }
    }
}
