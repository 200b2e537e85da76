//! A server of the test's own, and requests to it.

use crate::support::Folder;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

pub struct Served {
    pub folder: Folder,
    /// `127.0.0.1:PORT`
    pub host: String,
    pub owner: String,
    server: RefCell<Child>,
}

#[derive(Debug, PartialEq)]
pub struct Reply {
    pub status: u16,
    pub body: String,
}

/// Somebody with a link to a table.
pub struct Sitter<'a> {
    served: &'a Served,
    pub key: String,
    is_owner: bool,
}

impl Served {
    /// Serves the folder's `served`, so that the rest of it is outside.
    pub fn new(folder: Folder) -> Self {
        std::fs::create_dir_all(folder.path("served")).unwrap();
        let (server, link) = start(&folder);
        let (host, owner) = link.trim_start_matches("http://").split_once("/#owner=").unwrap();
        Self { folder, host: host.into(), owner: owner.into(), server: server.into() }
    }

    /// Kills the server with no warning, does something, and starts another in the same folder.
    pub fn restart(&self, meanwhile: impl FnOnce()) {
        self.kill();
        meanwhile();
        let (server, link) = start(&self.folder);
        *self.server.borrow_mut() = server;
        assert_eq!(link, format!("http://{}/#owner={}", self.host, self.owner));
    }

    /// Starts another in the same folder, whatever link it prints.
    pub fn start_anew(&mut self) {
        self.kill();
        let (server, link) = start(&self.folder);
        let (host, owner) = link.trim_start_matches("http://").split_once("/#owner=").unwrap();
        (self.host, self.owner, self.server) = (host.into(), owner.into(), server.into());
    }

    /// Ends the server, and gives what it wrote to standard error.
    pub fn kill(&self) -> String {
        let (mut server, mut notes) = (self.server.borrow_mut(), String::new());
        let _ = server.kill();
        let _ = server.wait();
        let _ = server.stderr.as_mut().unwrap().read_to_string(&mut notes);
        notes
    }

    /// The whole answer, headers included, to a request such as `GET /`.
    pub fn exchange(&self, request: &str, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let whole =
            format!("{request} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}");
        stream.write_all(whole.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    pub fn post(&self, route: &str, owner: &str, seat: &str, body: Value) -> Reply {
        let headers = format!("Host: {}\r\nHouserules-Owner: {owner}\r\nHouserules-Seat: {seat}\r\n", self.host);
        let answer = self.exchange(&format!("POST /api/{route}"), &headers, &body.to_string());
        Reply { status: answer[9..12].parse().unwrap(), body: answer.split_once("\r\n\r\n").unwrap().1.into() }
    }

    pub fn as_owner(&self, route: &str, body: Value) -> Reply {
        self.post(route, &self.owner, "", body)
    }

    /// The host of a new table.
    pub fn open(&self, request: Value) -> Sitter<'_> {
        self.host("open", request)
    }

    pub fn resume(&self, save: &str) -> Sitter<'_> {
        self.host("resume", json!({ "name": "a.save", "bytes": save.as_bytes() }))
    }

    pub fn host(&self, route: &str, request: Value) -> Sitter<'_> {
        self.owner_at(&self.as_owner(route, request).json()["key"])
    }

    pub fn owner_at(&self, key: &Value) -> Sitter<'_> {
        Sitter { served: self, key: key.as_str().unwrap().into(), is_owner: true }
    }

    pub fn table(&self, game: &str, seats: [&str; 2]) -> Sitter<'_> {
        self.open(json!({ "choice": { "game": game }, "seats": seats }))
    }
}

/// A server, and the link that it prints.
pub fn start(folder: &Folder) -> (Child, String) {
    let mut server = folder.command("serve served --port 0 --seed 1").spawn().unwrap();
    let mut link = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut link).unwrap();
    (server, link.trim().into())
}

impl Drop for Served {
    fn drop(&mut self) {
        self.kill();
    }
}

impl<'a> Sitter<'a> {
    pub fn ask(&self, route: &str, body: Value) -> Reply {
        self.served.post(route, if self.is_owner { &self.served.owner } else { "" }, &self.key, body)
    }

    pub fn scene(&self) -> Value {
        self.ask("table/scene", json!({})).json()
    }

    /// The first scene that passes a test, as the table changes.
    pub fn scene_when(&self, is_it: impl Fn(&Value) -> bool) -> Value {
        let next = |scene: &Value| self.ask("table/scene", json!({ "after": scene["version"] })).json();
        let mut scene = self.scene();
        for _ in 0..20 {
            if is_it(&scene) {
                return scene;
            }
            scene = next(&scene);
        }
        panic!("the table stopped at: {}", scene["headline"]);
    }

    pub fn try_to_play(&self, typed: &str) -> Reply {
        self.ask("table/decide", json!({ "version": self.scene()["version"], "typed": typed }))
    }

    pub fn play(&self, typed: &str) {
        self.try_to_play(typed).json();
    }

    /// Makes the first choice that is offered.
    pub fn play_any(&self) {
        let scene = self.scene();
        let choice = &scene["prompt"]["choices"][0];
        let stop = (choice["after_stop"] == true).then_some("stop");
        let decisions: Vec<&str> = stop.into_iter().chain(choice["text"].as_str()).collect();
        self.ask("table/decide", json!({ "version": scene["version"], "decisions": decisions })).json();
    }

    pub fn propose(&self, what: &str) -> Reply {
        self.ask("table/propose", json!({ "what": what }))
    }

    pub fn save(&self) -> String {
        self.ask("table/save", json!({})).json()["text"].as_str().unwrap().into()
    }

    /// The workshop's entry for a file.
    pub fn file(&self, name: &str) -> Value {
        let listing = self.ask("workshop/files", json!({})).json();
        let found = listing["files"].as_array().unwrap().iter().find(|file| file["name"] == name);
        found.unwrap_or_else(|| panic!("the workshop has no {name}")).clone()
    }

    /// Whoever is sent the link to the second seat.
    pub fn guest(&self) -> Sitter<'a> {
        self.guest_in(1)
    }

    pub fn guest_in(&self, seat: usize) -> Sitter<'a> {
        let key = self.scene()["sides"][seat]["invitation"].as_str().unwrap().into();
        Sitter { served: self.served, key, is_owner: false }
    }
}

impl Reply {
    #[track_caller]
    pub fn json(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "{self:?}");
    }
}
