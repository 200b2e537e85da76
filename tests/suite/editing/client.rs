//! An editor, as far as `houserules lsp` can tell.

use crate::support::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

/// Marks the cursor in a text.
pub const CURSOR: char = '‸';

pub struct Editor {
    pub folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    last_number: u64,
    /// The file that was opened last, and the cursor in it.
    here: Value,
}

impl Editor {
    pub fn new(folder: Folder) -> Self {
        Self::that_can(folder, json!({}))
    }

    pub fn that_can(folder: Folder, capabilities: Value) -> Self {
        let mut server = folder.command("lsp").spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { folder, server, output, last_number: 0, here: json!({}) };
        editor.ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities })).unwrap();
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path(name).to_string_lossy().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    /// Opens a file with this text, which need not be on disk.
    pub fn open(&mut self, name: &str, text: &str) -> &mut Self {
        let before = text.split(CURSOR).next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        let (uri, text) = (self.uri(name), text.replace(CURSOR, ""));
        self.last_number += 1;
        self.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "version": self.last_number, "text": text } }),
        );
        let range = json!({ "start": position, "end": position });
        self.here = json!({ "textDocument": { "uri": uri, "version": self.last_number }, "position": position, "range": range });
        self
    }

    #[track_caller]
    pub fn at_cursor(&mut self, method: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), self.here.clone()).unwrap()
    }

    pub fn rename(&mut self, new: &str) -> Result<Value, String> {
        let mut params = self.here.clone();
        params["newName"] = new.into();
        self.ask("textDocument/rename", params)
    }

    /// The next that are published for the file as it was last opened.
    pub fn diagnostics(&mut self) -> Vec<Value> {
        loop {
            let (message, about) = (self.read(), &self.here["textDocument"]);
            if message["params"]["uri"] == about["uri"] && message["params"]["version"] == about["version"] {
                return message["params"]["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.last_number += 1;
        self.write(json!({ "jsonrpc": "2.0", "id": self.last_number, "method": method, "params": params }));
        loop {
            let message = self.read();
            if message["id"] == self.last_number {
                return message["error"]["message"]
                    .as_str()
                    .map_or(Ok(message["result"].clone()), |error| Err(error.into()));
            }
        }
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.write(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// Whether the server ended well.
    pub fn quit(&mut self) -> bool {
        self.ask("shutdown", Value::Null).unwrap();
        self.exit() == Some(0)
    }

    pub fn exit(&mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }

    fn write(&mut self, message: Value) {
        let body = message.to_string();
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn read(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has stopped");
        }
        let mut body = vec![0; header.trim().trim_start_matches("Content-Length: ").parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }
}

impl Drop for Editor {
    /// With its input closed, the server clears up after itself.
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let _ = std::io::copy(&mut self.output, &mut std::io::sink());
        let _ = self.server.wait();
    }
}
