//! Buffers on top of the client, with edits of the workspace applied as a strict editor would.

use crate::client::{Client, uri_of};
use crate::common::Project;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct Editor<'a> {
    pub client: Client,
    project: &'a Project,
    buffers: BTreeMap<String, Buffer>,
}

struct Buffer {
    text: String,
    version: u64,
    /// The file's byte order mark, which saving writes again.
    mark: &'static str,
}

impl<'a> Editor<'a> {
    pub fn start(project: &'a Project) -> Self {
        let edits = json!({ "documentChanges": true, "resourceOperations": ["create", "rename"] });
        let capabilities =
            json!({ "workspace": { "workspaceEdit": edits }, "window": { "showDocument": { "support": true } } });
        let mut client = Client::with(project, json!({ "rootUri": uri_of(project), "capabilities": capabilities }));
        client.await_index();
        Self { client, project, buffers: BTreeMap::new() }
    }

    pub fn open(&mut self, path: &str) {
        if self.buffers.contains_key(path) {
            return;
        }
        let saved = self.project.read(path);
        let mark = if saved.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        self.client.open(path, &saved[mark.len()..]);
        self.buffers.insert(path.into(), Buffer { text: saved[mark.len()..].into(), version: 1, mark });
    }

    pub fn text(&self, path: &str) -> &str {
        &self.buffers[path].text
    }

    pub fn set_text(&mut self, path: &str, text: &str) {
        self.open(path);
        let buffer = self.buffers.get_mut(path).unwrap();
        buffer.text = text.into();
        buffer.version += 1;
        let document = json!({ "uri": self.client.uri(path), "version": buffer.version });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.client.notify("textDocument/didChange", change);
    }

    pub fn save_all(&mut self) {
        for (path, buffer) in &self.buffers {
            self.project.write(path, format!("{}{}", buffer.mark, buffer.text));
            self.client.notify("textDocument/didSave", json!({ "textDocument": { "uri": self.client.uri(path) } }));
        }
    }

    /// Every action for any part of a file.
    pub fn actions(&mut self, path: &str) -> Vec<Value> {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 999, "character": 0 } });
        let document = json!({ "uri": self.client.uri(path) });
        let params = json!({ "textDocument": document, "range": range, "context": { "diagnostics": [] } });
        self.client.request("textDocument/codeAction", params).as_array().cloned().unwrap_or_default()
    }

    #[track_caller]
    pub fn action(&mut self, path: &str, words: &str) -> Value {
        let actions = self.actions(path);
        let found = actions.iter().find(|action| action["title"].as_str().unwrap().contains(words));
        found.unwrap_or_else(|| panic!("not among {actions:#?}")).clone()
    }

    /// Refuses an edit for another version than the buffer's, and a position that its text does not have.
    pub fn apply(&mut self, edit: &Value) {
        let open_before: Vec<String> = self.buffers.keys().cloned().collect();
        for step in edit["documentChanges"].as_array().unwrap() {
            match step["kind"].as_str() {
                Some("create") => {
                    let path = self.path_of(&step["uri"]);
                    assert!(!self.project.root.join(&path).exists(), "{path} exists");
                    self.project.write(&path, "");
                }
                Some("rename") => self.rename(&self.path_of(&step["oldUri"]), &self.path_of(&step["newUri"])),
                _ => {
                    let path = self.path_of(&step["textDocument"]["uri"]);
                    let version = if open_before.contains(&path) { Some(self.buffers[&path].version) } else { None };
                    assert_eq!(step["textDocument"]["version"], json!(version), "{path}");
                    self.open(&path);
                    self.set_text(&path, &edited(self.text(&path), step["edits"].as_array().unwrap()));
                }
            }
        }
    }

    /// The texts that an edit without moves would leave, by path. It is checked like one that is applied.
    pub fn preview(&self, edit: &Value) -> BTreeMap<String, String> {
        let mut texts = BTreeMap::new();
        for step in edit["documentChanges"].as_array().unwrap().iter().filter(|step| step["kind"].is_null()) {
            let path = self.path_of(&step["textDocument"]["uri"]);
            let buffer = self.buffers.get(&path);
            assert_eq!(step["textDocument"]["version"], json!(buffer.map(|buffer| buffer.version)), "{path}");
            let saved = std::fs::read_to_string(self.project.root.join(&path)).unwrap_or_default();
            let text = buffer.map_or(saved.trim_start_matches('\u{feff}'), |buffer| &buffer.text);
            texts.insert(path, edited(text, step["edits"].as_array().unwrap()));
        }
        texts
    }

    fn rename(&mut self, from: &str, to: &str) {
        std::fs::rename(self.project.root.join(from), self.project.root.join(to)).unwrap();
        let is_moved = |path: &&String| *path == from || path.starts_with(&format!("{from}/"));
        for path in self.buffers.keys().filter(is_moved).cloned().collect::<Vec<_>>() {
            let buffer = self.buffers.remove(&path).unwrap();
            self.client.close(&path);
            self.set_text(&path.replacen(from, to, 1), &buffer.text);
        }
    }

    fn path_of(&self, uri: &Value) -> String {
        uri.as_str().unwrap().strip_prefix(&self.client.uri("")).unwrap().to_owned()
    }
}

fn edited(text: &str, edits: &[Value]) -> String {
    let span_of = |edit: &Value| offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
    let mut edits: Vec<&Value> = edits.iter().collect();
    edits.sort_by_key(|edit| span_of(edit).start);
    let (mut result, mut copied) = (String::new(), 0);
    for edit in edits {
        result += &text[copied..span_of(edit).start];
        result += edit["newText"].as_str().unwrap();
        copied = span_of(edit).end;
    }
    result + &text[copied..]
}

fn offset(text: &str, position: &Value) -> usize {
    let (line, column) = (position["line"].as_u64().unwrap() as usize, position["character"].as_u64().unwrap());
    let lines: Vec<&str> = text.split('\n').collect();
    let units: Vec<u16> = lines[line].trim_end_matches('\r').encode_utf16().collect();
    let start: usize = lines[..line].iter().map(|line| line.len() + 1).sum();
    start + String::from_utf16(&units[..column as usize]).unwrap().len()
}
