//! A minimal editor, which drives the real binary over stdio.

use crate::common::{BINARY, Project};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub child: Child,
    stdin: Option<ChildStdin>,
    messages: Receiver<Value>,
    /// Messages that arrived while another was awaited.
    passed: Vec<Value>,
    /// The latest diagnostics of each URI.
    pub shown: BTreeMap<String, Vec<Value>>,
    next_id: u64,
    root: String,
}

pub fn uri_of(project: &Project) -> String {
    tower_lsp::lsp_types::Url::from_file_path(&project.root).unwrap().to_string()
}

impl Client {
    pub fn start(project: &Project) -> Self {
        Self::with(project, json!({ "rootUri": uri_of(project), "capabilities": {} }))
    }

    pub fn with(project: &Project, params: Value) -> Self {
        let mut command = Command::new(BINARY);
        let mut child = command
            .args(["server", "--stdio"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (mut stdout, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while stdout.read_line(&mut header).is_ok_and(|read| read > 0) {
                let mut body =
                    vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse::<usize>().unwrap() + 2];
                stdout.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let mut client = Self {
            stdin: child.stdin.take(),
            child,
            messages,
            passed: Vec::new(),
            shown: BTreeMap::new(),
            next_id: 0,
            root: uri_of(project),
        };
        client.request("initialize", params);
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, path: &str) -> String {
        if path.contains(':') { path.to_owned() } else { format!("{}/{path}", self.root) }
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &str) {
        self.send_raw(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The whole response.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        let id = self.next_id;
        self.send_body(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string());
        self.wait(|message| message["id"] == id && message.get("method").is_none())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params);
        assert!(response.get("error").is_none(), "{response}");
        response["result"].take()
    }

    /// A request about a position in a document.
    pub fn ask(&mut self, method: &str, path: &str, line: u32, character: u32) -> Value {
        let at = json!({ "line": line, "character": character });
        let context = json!({ "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 });
        let params = json!({ "textDocument": { "uri": self.uri(path) }, "position": at, "range": { "start": at, "end": at }, "context": context, "newName": "renamed" });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The first message that fits. The server's own requests are answered on the way.
    pub fn wait(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        if let Some(at) = self.passed.iter().position(&fits) {
            return self.passed.remove(at);
        }
        loop {
            let message = self.receive().unwrap_or_else(|| panic!("no such message among {:#?}", self.passed));
            if fits(&message) {
                return message;
            }
            self.passed.push(message);
        }
    }

    fn receive(&mut self) -> Option<Value> {
        let message = self.messages.recv_timeout(PATIENCE).ok()?;
        if message.get("method").is_some() && message.get("id").is_some() {
            let result =
                if message["method"] == "window/showDocument" { json!({ "success": true }) } else { Value::Null };
            self.send_body(&json!({ "jsonrpc": "2.0", "id": message["id"], "result": result }).to_string());
        }
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            self.shown
                .insert(params["uri"].as_str().unwrap().into(), params["diagnostics"].as_array().unwrap().clone());
        }
        Some(message)
    }

    /// "path:line rule" for each error and warning that the client has now, in any file.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for (uri, diagnostics) in &self.shown {
            let path = uri.strip_prefix(&self.root).map_or(uri.as_str(), |path| &path[1..]);
            for found in diagnostics.iter().filter(|found| found["severity"].as_u64() < Some(3)) {
                let line = found["range"]["start"]["line"].as_u64().unwrap() + 1;
                problems.push(format!("{path}:{line} {}", found["code"].as_str().unwrap_or_default()));
            }
        }
        problems.sort();
        problems
    }

    #[track_caller]
    pub fn await_problems<T: AsRef<str>>(&mut self, expected: &[T]) {
        while !self.problems().iter().eq(expected.iter().map(AsRef::as_ref)) {
            let Some(message) = self.receive() else { panic!("the problems stay {:#?}", self.problems()) };
            self.passed.push(message);
        }
    }

    /// Returns once a sweep has taken in every edit so far.
    pub fn inventory(&mut self) -> Value {
        self.await_index();
        self.request("agentmd/inventory", json!({}))
    }

    pub fn take_passed(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.passed)
    }

    /// The next diagnostics of a file that fit. Earlier ones of that file are forgotten.
    pub fn published(&mut self, path: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let uri = self.uri(path);
        loop {
            let params =
                self.wait(|m| m["method"] == "textDocument/publishDiagnostics" && m["params"]["uri"] == uri)["params"]
                    .take();
            if fits(&params) {
                return params;
            }
        }
    }

    /// Waits until the file's errors and warnings are of exactly these rules.
    pub fn shows(&mut self, path: &str, rules: &[&str]) -> Value {
        self.published(path, |params| {
            let diagnostics = params["diagnostics"].as_array().unwrap().iter();
            diagnostics
                .filter(|d| d["severity"].as_u64() < Some(3))
                .map(|d| d["code"].as_str().unwrap_or_default())
                .eq(rules.iter().copied())
        })
    }

    pub fn open(&mut self, path: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(path), "languageId": "markdown", "version": 1, "text": text } }),
        );
    }

    pub fn edit(&mut self, path: &str, version: u64, [start, end]: [(usize, usize); 2], text: &str) {
        let range =
            json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } });
        let document = json!({ "uri": self.uri(path), "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": text }] }),
        );
    }

    pub fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(path) } }));
    }

    pub fn await_index(&mut self) {
        while self.request("agentmd/inventory", json!({}))["indexing"] == true {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn hang_up(&mut self) {
        self.stdin = None;
    }

    pub fn status(&mut self) -> i32 {
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
