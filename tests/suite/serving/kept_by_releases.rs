//! The tables, drafts and links that releases stored.
#![cfg(unix)]

use super::client::Served;
use crate::samples;
use crate::support::repository;
use serde_json::{Value, json};
use std::os::unix::fs::PermissionsExt;

/// A server on a release's folder, and what that release said of it.
fn served_by(release: &str, folders: &[&str]) -> (Served, Value) {
    let folder = samples::copy_of(release, folders);
    std::fs::create_dir_all(folder.path("served")).unwrap();
    std::fs::rename(folder.path("kept"), folder.path("served/.houserules")).unwrap();
    std::fs::set_permissions(folder.path("served/.houserules"), std::fs::Permissions::from_mode(0o700)).unwrap();
    let keys = samples::json(&folder.read("served/.houserules/keys.txt"));
    let served = Served::new(folder);
    assert_eq!(served.owner, keys["owner"]);
    (served, keys)
}

#[test]
fn what_the_second_release_kept_goes_on() {
    let (served, keys) = served_by("release-2", &["kept"]);
    let guest = served.owner_at(&keys["guest"]);
    assert_eq!(guest.scene()["sides"][0]["clock_ms"], keys["clock_ms"]);
    guest.play("f6-f5");
    let files = served.owner_at(&keys["host"]).ask("workshop/files", json!({})).json();
    assert!(files.to_string().contains("rule unfinished"), "{files}");
}

#[test]
fn the_third_releases_tables_go_on() {
    let (served, keys) = served_by("release-3", &["kept", "served"]);
    for (name, table) in keys["tables"].as_object().unwrap() {
        let host = served.owner_at(&table["host"]);
        let scene = host.scene();
        assert_eq!(
            [&scene["at"], &scene["is_over"], &scene["awaits_me"], &scene["proposal"]["what"]],
            [&table["entries"], &table["is_over"], &table["awaits_me"], &table["proposal"]],
            "{name}"
        );
        match name.as_str() {
            "finished" => assert_eq!(host.propose("undo").status, 200),
            "one is out" => host.play("2"),
            "series" | "dice" => served.owner_at(&table["guest"]).play_any(),
            _ => host.play_any(),
        }
    }
    assert!(!served.kill().contains("warning"));
}

#[test]
fn the_third_releases_drafts_are_saved_with_their_snapshots() {
    let (served, keys) = served_by("release-3", &["kept", "served"]);
    let [drafted, of_a_save] = ["drafted", "opened save"].map(|name| served.owner_at(&keys["tables"][name]["host"]));
    let edited = of_a_save.file("checkers.rules")["draft"]["text"].to_string();
    assert!(edited.contains("# edited at an opened save"), "{edited}");
    assert_eq!(drafted.file("crowns.rules")["is_applied"], true);
    let draft = &of_a_save.file("crowns.rules")["draft"];
    of_a_save
        .ask("workshop/save", json!({ "name": "crowns.rules", "text": draft["text"], "stamp": draft["stamp"] }))
        .json();
    assert_eq!(served.folder.run("test served/crowns.rules").success(), "1 passed, 0 failed\n");
}

/// The browser's tests open the link that holds it.
#[test]
fn the_third_releases_shared_game_is_played() {
    let served = Served::new(crate::support::Folder::new());
    let parcel = std::fs::read_to_string(repository("tests/compat/release-3/shared/parcel.json")).unwrap();
    let choice = served.as_owner("receive", samples::json(&parcel)).json()["choice"].take();
    let host = served.open(json!({ "choice": choice, "seats": ["here", "here"] }));
    host.play("b6-a5");
    assert!(host.scene()["picture"].as_str().unwrap().contains("black king"));
}

#[test]
fn the_fourth_releases_tables_and_draft_go_on() {
    let (served, keys) = served_by("release-4", &["kept", "served"]);
    for (name, table) in keys["tables"].as_object().unwrap() {
        let host = served.owner_at(&table["host"]);
        assert_eq!(host.scene()["at"], table["entries"], "{name}");
        host.play_any();
    }
    let draft = served.owner_at(&keys["tables"]["cards"]["host"]).file("boats.csv")["draft"]["text"].to_string();
    assert!(draft.contains("Clipper"), "{draft}");
    assert!(!served.kill().contains("warning"));
}

#[test]
fn the_fourth_releases_shared_game_brings_its_cards() {
    let served = Served::new(crate::support::Folder::new());
    let parcel = std::fs::read_to_string(repository("tests/compat/release-4/shared/parcel.json")).unwrap();
    let choice = served.as_owner("receive", samples::json(&parcel)).json()["choice"].take();
    let host = served.open(json!({ "choice": choice, "seats": ["here", "here"] }));
    host.play("fish");
    let rulebook = host.ask("table/rulebook", json!({})).json().to_string();
    assert!(rulebook.contains("Tall Ship"), "{rulebook}");
}
