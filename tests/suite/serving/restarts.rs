//! Tables outlast their server.

use super::client::{Served, start};
use crate::support::Folder;
use serde_json::json;

const KEPT: &str = "served/.houserules/table-1.json";

#[test]
fn a_game_with_secrets_goes_on_by_the_same_links_after_a_kill() {
    let served = Served::new(Folder::new());
    let host = served.table("evade", ["here", "link"]);
    let guest = host.guest();
    host.play("b1 e1");
    guest.play("a6 b6");
    host.play("a1-a2; check");
    guest.ask("table/propose", json!({ "what": "draw" })).json();
    let scenes = || {
        [&host, &guest].map(|seat| {
            let mut scene = seat.scene();
            scene["version"].take();
            scene
        })
    };
    let before = scenes();
    served.restart(|| {});
    assert_eq!(scenes(), before);
    guest.play("f6-f5");
}

#[test]
fn the_luck_to_come_the_bots_and_unsaved_rules_are_kept() {
    let served = Served::new(Folder::new());
    let hats = [(); 2].map(|()| served.table("magic-hats", ["here", "here"]));
    let capture = |seat: usize| ["b6-c5", "e3-d4", "c5xe3"].map(|line| hats[seat].play(line));
    capture(0);
    let host = served.table("checkers", ["here", "random"]);
    host.ask("workshop/apply", json!({ "drafts": { "k.rules": "rule k { after step { make piece king } }" } })).json();
    served.restart(|| {});
    capture(1);
    assert_eq!(hats[0].scene()["log"], hats[1].scene()["log"]);
    host.play("b6-a5");
    let scene = host.scene_when(|scene| scene["at"] == 2);
    assert!(scene["picture"].as_str().unwrap().contains("white king"));
    host.ask("workshop/apply", json!({ "drafts": {} })).json();
}

#[test]
fn clocks_are_kept_and_wait_for_their_players_to_come_back() {
    let served = Served::new(Folder::new());
    let timed = json!({ "choice": { "game": "checkers" }, "seats": ["here", "link"], "clock_seconds": 300, "increment_seconds": 100 });
    let host = served.open(timed);
    let guest = host.guest();
    host.play("b6-a5");
    guest.play("c3-d4");
    host.play("a7-b6");
    let black = host.scene()["sides"][0]["clock_ms"].clone();
    served.restart(|| {});
    let sides = host.scene()["sides"].clone();
    assert_eq!((&sides[0]["clock_ms"], &sides[1]["is_clock_running"]), (&black, &json!(false)));
    assert_eq!(guest.scene()["sides"][1]["is_clock_running"], true);
    for seat in [&host, &guest] {
        seat.ask("table/propose", json!({ "what": "undo" })).json();
    }
    assert!(host.scene()["sides"][0]["clock_ms"].as_u64() <= Some(300_000) && black.as_u64() > Some(300_000));
}

#[test]
fn closing_a_table_removes_it() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "here"]);
    assert!(served.folder.path(KEPT).exists());
    host.ask("close", json!({})).json();
    assert!(!served.folder.path(KEPT).exists());
    served.restart(|| {});
    host.ask("table/scene", json!({})).is_refused(404, "No game has this link");
}

#[test]
fn a_table_that_is_damaged_or_newer_is_named_and_left_alone() {
    let served = Served::new(Folder::new());
    let tables = [(); 3].map(|()| served.table("checkers", ["here", "here"]));
    let (whole, newer) = (served.folder.read(KEPT), "served/.houserules/table-3.json");
    served.restart(|| {
        served.folder.write(KEPT, &whole[..100]);
        served.folder.write(newer, r#"{"version": 2, "content": 0}"#);
    });
    tables[1].play("b6-a5");
    served.table("checkers", ["here", "here"]);
    let notes = served.kill();
    assert!(notes.contains("table-1.json cannot be opened") && notes.contains("needs a newer Houserules"), "{notes}");
    assert_eq!(served.folder.read(KEPT), whole[..100]);
    assert!(served.folder.read(newer).contains(r#""version": 2"#));
}

#[test]
fn a_second_server_in_the_folder_keeps_nothing_and_says_so() {
    let served = Served::new(Folder::new());
    let (mut second, link) = start(&served.folder);
    second.kill().unwrap();
    let notes = String::from_utf8(second.wait_with_output().unwrap().stderr).unwrap();
    assert!(notes.contains("another `houserules serve` is using it") && !link.contains(&served.owner), "{notes}");
    served.restart(|| {});
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_what_is_kept_and_a_folder_that_is_not_private_is_not_trusted() {
    use std::os::unix::fs::PermissionsExt;
    let served = Served::new(Folder::new());
    served.table("evade", ["here", "link"]);
    let private = served.folder.path("served/.houserules");
    for path in private.read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([private.clone()]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    let planted =
        Folder::new().with("served/.houserules/owner.json", served.folder.read("served/.houserules/owner.json"));
    std::fs::set_permissions(planted.path("served/.houserules"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let other = Served::new(planted);
    assert_ne!(other.owner, served.owner);

    let host = other.table("checkers", ["here", "here"]);
    host.play("b6-a5");
    let before = host.scene();
    other.restart(|| {});
    assert!(before["warning"].is_null() && host.scene()["picture"] == before["picture"]);
    assert_eq!(other.folder.path("served/.houserules").read_dir().unwrap().count(), 1);
    let apart = other.folder.path("user-data/houserules/served").read_dir().unwrap().next().unwrap().unwrap();
    assert_eq!(apart.metadata().unwrap().permissions().mode() & 0o077, 0);
    assert!(other.kill().contains(&format!("kept in {}", apart.path().display())));
}

/// NFS locks no other.
#[cfg(target_os = "linux")]
#[test]
fn the_lock_is_held_by_a_file_that_is_open_for_writing() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new().with("served/a.txt", "");
    let (mut server, _) = start(&folder);
    let mut open = std::fs::read_dir(format!("/proc/{}/fd", server.id())).unwrap().map(|entry| entry.unwrap().path());
    let lock = open.find(|path| path.read_link().is_ok_and(|file| file.ends_with(".houserules/lock")));
    let mode = lock.and_then(|link| link.symlink_metadata().ok()).map(|link| link.permissions().mode());
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_ne!(mode.unwrap() & 0o200, 0);
}

#[test]
fn a_save_can_seat_a_guest() {
    let served = Served::new(Folder::new());
    let first = served.table("checkers", ["here", "easy"]);
    let save = first.ask("table/save", json!({})).json();
    let mut request = json!({ "name": "a.save", "bytes": save["text"].as_str().unwrap().as_bytes() });
    assert_eq!(served.as_owner("describe-save", request.clone()).json()["seats"], json!(["here", "easy"]));
    request["seats"] = json!(["here", "link"]);
    let host = served.host("resume", request);
    host.play("b6-a5");
    host.guest().play("c3-d4");
}

#[test]
fn the_time_spent_on_a_move_is_not_given_back() {
    let served = Served::new(Folder::new());
    let host =
        served.open(json!({ "choice": { "game": "checkers" }, "seats": ["here", "here"], "clock_seconds": 300 }));
    host.play("b6-a5");
    // With no request to prompt it, the table is kept again.
    let seconds_kept =
        || crate::samples::json(&served.folder.read(KEPT))["content"]["clocks"]["left"][1]["secs"].as_u64();
    while seconds_kept() > Some(297) {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    served.restart(|| {});
    assert!(host.scene()["sides"][1]["clock_ms"].as_u64().unwrap() < 298_000);
}

#[test]
fn an_owners_key_or_a_draft_that_is_damaged_or_newer_is_named_and_left_alone() {
    for unreadable in [r#"{"version": 1, "con"#, r#"{"version": 2, "content": 0}"#] {
        let mut served = Served::new(Folder::new());
        let key = json!(served.table("checkers", ["here", "here"]).key);
        let edit = |served: &Served, text: Option<&str>| {
            served.owner_at(&key).ask("workshop/draft", json!({ "name": "checkers.rules", "text": text })).json();
        };
        edit(&served, Some("# one"));
        served.kill();
        let names = crate::samples::files_in(&served.folder.path("served/.houserules"));
        let draft = names.iter().find(|name| name.to_string_lossy().starts_with("draft-")).unwrap();
        let paths =
            ["owner.json".as_ref(), draft.as_path()].map(|name| format!("served/.houserules/{}", name.display()));
        paths.iter().for_each(|path| served.folder.write(path, unreadable));

        served.start_anew();
        [Some("# two"), None, Some("# three")].into_iter().for_each(|text| edit(&served, text));
        let notes = served.kill();
        assert!(notes.contains("owner.json cannot be read") && notes.contains(&*draft.to_string_lossy()), "{notes}");
        assert_eq!(paths.map(|path| served.folder.read(&path)), [unreadable; 2]);
        served.start_anew();
        assert_eq!(served.owner_at(&key).file("checkers.rules")["draft"]["text"], "# three");
    }
}

#[test]
fn a_guest_too_is_told_while_the_table_cannot_be_kept() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "link"]);
    let guest = host.guest();
    assert!(guest.scene()["warning"].is_null());
    std::fs::remove_file(served.folder.path(KEPT)).unwrap();
    std::fs::create_dir(served.folder.path(KEPT)).unwrap();
    host.play("b6-a5");
    let warning = guest.scene()["warning"].to_string();
    assert!(warning.contains("cannot be written to the host's disk") && !warning.contains("served"), "{warning}");
    std::fs::remove_dir(served.folder.path(KEPT)).unwrap();
    guest.play("c3-d4");
    assert!(guest.scene()["warning"].is_null());
}

#[test]
fn a_table_that_was_closed_opens_again_with_its_links() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "link"]);
    let guest = host.guest();
    host.play("b6-a5");
    host.ask("close", json!({})).json();
    served.as_owner("reopen", json!({ "key": guest.key })).is_refused(404, "No game has this link");
    served.as_owner("reopen", json!({ "key": host.key })).json();
    served.as_owner("reopen", json!({ "key": host.key })).is_refused(404, "No game has this link");
    served.restart(|| {});
    guest.play("c3-d4");
}
