//! Who may ask what, and which files are within reach.

use super::client::Served;
use crate::support::Folder;
use serde_json::json;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

const RULE: &str = "rule mine for checkers { }\n";

#[test]
fn it_listens_on_loopback_and_checks_host_and_origin() {
    let served = Served::new(Folder::new());
    assert!(served.host.starts_with("127.0.0.1:"));
    let ours = format!("Host: {}\r\n", served.host);
    let page = served.exchange("GET /", &ours, "");
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("content-security-policy: default-src 'none'"), "{page}");
    let status = |headers: &str| served.exchange("GET /", headers, "")[9..12].to_owned();
    assert_eq!(status("Host: localhost:1\r\n"), "200");
    assert_eq!(status(&format!("{ours}Origin: http://{}\r\n", served.host)), "200");
    for foreign in [
        "Host: other.test\r\n",
        "Host: localhost.other.test\r\n",
        &format!("{ours}Origin: http://other.test\r\n"),
        &format!("{ours}Origin: null\r\n"),
    ] {
        assert_eq!(status(foreign), "403", "{foreign}");
    }
    assert!(served.exchange("GET /../../../Cargo.toml", &ours, "").starts_with("HTTP/1.1 404"));
}

#[test]
fn only_the_owner_opens_games_and_reaches_files() {
    let served = Served::new(Folder::new());
    let guest = served.table("checkers", ["here", "link"]).guest();
    let workshop = [
        "files",
        "check",
        "apply",
        "save",
        "test-block",
        "test",
        "judge",
        "tune",
        "simulate",
        "draft",
        "new-rule",
        "rename",
        "position",
        "play",
        "add-test",
        "accept",
        "delete",
        "take-off",
    ]
    .map(|name| format!("workshop/{name}"));
    for route in workshop.iter().map(String::as_str).chain([
        "gallery",
        "describe",
        "open",
        "resume",
        "close",
        "describe-save",
        "new-game",
        "reopen",
        "work",
    ]) {
        guest.ask(route, json!({})).is_refused(403, "owner's link");
        served.post(route, &guest.key, &guest.key, json!({})).is_refused(403, "owner's link");
    }
    served.post("table/scene", "", "", json!({})).is_refused(404, "No game has this link");
    assert!(guest.scene()["sides"].as_array().unwrap().iter().all(|side| side["invitation"].is_null()));
    guest.try_to_play("b6-a5").is_refused(409, "not your move");
}

#[cfg(unix)]
#[test]
fn files_outside_the_folder_or_of_other_kinds_are_neither_read_nor_written() {
    let private = "game private_words\n";
    let folder = Folder::new().with("outside/secret.rules", private).with("served/notes.txt", private);
    folder.write("served/includes.rules", "game includes extends checkers\ninclude linked\n");
    for (target, link) in [
        ("outside/secret.rules", "linked.rules"),
        ("outside", "door"),
        ("served/notes.txt", "notes.rules"),
        ("outside/new.rules", "dangling.rules"),
    ] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(&format!("served/{link}"))).unwrap();
    }
    let served = Served::new(folder);
    let host = served.table("checkers", ["here", "here"]);
    let absolute = served.folder.path("outside/secret.rules").display().to_string();
    let names = ["../outside/secret.rules", &absolute, "linked.rules", "door/secret.rules", "notes.rules", "notes.txt"];
    for name in names.into_iter().chain(["includes.rules"]) {
        let reply = served.as_owner("describe", json!({ "game": name }));
        assert!(reply.status == 422 && !reply.body.contains("private_words"), "{name}: {reply:?}");
    }
    for name in names.into_iter().chain(["dangling.rules", "door/new.rules", "new/../../outside/new.rules"]) {
        host.ask("workshop/save", json!({ "name": name, "text": RULE })).is_refused(403, "inside the served folder");
        for (route, body) in [
            ("workshop/rename", json!({ "name": name, "to": "taken" })),
            ("workshop/delete", json!({ "name": name, "stamp": "" })),
            ("workshop/new-rule", json!({ "name": format!("../{name}") })),
            ("workshop/accept", json!({ "path": name, "title": "a", "text": "b" })),
        ] {
            assert_ne!(host.ask(route, body).status, 200, "{route} {name}");
        }
    }
    assert!(!served.as_owner("gallery", json!({})).body.contains("private"));
    assert_eq!([served.folder.read("outside/secret.rules"), served.folder.read("served/notes.txt")], [private; 2]);
    assert!(!served.folder.path("outside/new.rules").exists());
}

#[test]
fn saving_never_overwrites_a_change_on_disk() {
    let served = Served::new(Folder::new().with("served/mine.rules", RULE));
    let host = served.table("mine.rules", ["here", "here"]);
    let stamp = || host.ask("workshop/files", json!({})).json()["files"][1]["stamp"].clone();
    let save = |stamp| host.ask("workshop/save", json!({ "name": "mine.rules", "text": "# page\n", "stamp": stamp }));
    let old = stamp();
    served.folder.write("served/mine.rules", "# disk\n");
    save(old).is_refused(409, "has changed on disk");
    save(json!(null)).is_refused(409, "on disk already");
    assert_eq!(served.folder.read("served/mine.rules"), "# disk\n");
    save(stamp()).json();
    assert_eq!(served.folder.read("served/mine.rules"), "# page\n");
}

#[test]
fn a_shipped_file_is_saved_where_every_command_finds_it() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "here"]);
    let files = || host.ask("workshop/files", json!({})).json()["files"][0].clone();
    let text = files()["text"].as_str().unwrap().replace("\"Checkers\"", "\"Ours\"");
    let saved = host.ask("workshop/save", json!({ "name": "checkers.rules", "text": text })).json();
    assert_eq!((&saved["path"], &saved["stamp"]), (&json!("games/checkers.rules"), &files()["stamp"]));
    assert_eq!(served.table("checkers", ["here", "here"]).scene()["title"], "Ours");
}

#[test]
fn requests_and_open_games_are_bounded() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "here"]);
    host.ask("table/why", json!({ "cells": ["a".repeat(17_000)] })).is_refused(413, "over 16 KiB");
    host.ask("table/decide", json!({ "version": "one" })).is_refused(400, "cannot be read");
    let open = |seats| served.as_owner("open", json!({ "choice": { "game": "checkers" }, "seats": seats }));
    open(json!(["here"])).is_refused(422, "has 2 seats");
    open(json!(["here", "hardest"])).is_refused(422, "not a bot");
    for _ in 1..32 {
        open(json!(["here", "here"])).json();
    }
    open(json!(["here", "here"])).is_refused(429, "32 games are open");
    host.ask("table/resign", json!({})).json();
    open(json!(["here", "here"])).is_refused(429, "Close one in the gallery");
    host.ask("close", json!({})).json();
    open(json!(["here", "here"])).json();
}

#[test]
fn a_request_whose_headers_never_end_is_cut_off() {
    let served = Served::new(Folder::new());
    let mut stream = TcpStream::connect(&served.host).unwrap();
    stream.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n").unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).expect("the server should close the connection");
    assert!(!answer.contains("200"), "{answer}");
}
