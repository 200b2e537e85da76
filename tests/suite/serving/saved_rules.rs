//! The rules of an opened save are edited in the files that they came from.

use super::client::{Served, Sitter};
use crate::support::Folder;
use serde_json::{Value, json};

const MINE: &str = "rule mine for checkers { }\n";

/// Adds a line to a file as the workshop shows it, and gives the path that it is saved to.
fn edit_and_save(host: &Sitter, name: &str) -> Value {
    let file = host.file(name);
    let text = format!("{}# edited\n", file["text"].as_str().unwrap());
    let path =
        host.ask("workshop/save", json!({ "name": name, "text": text, "stamp": file["stamp"] })).json()["path"].take();
    host.ask("workshop/apply", json!({ "drafts": {} })).json();
    assert_eq!(host.file(name)["in_play"], text);
    path
}

#[test]
fn each_file_is_saved_to_its_own_place_wherever_the_save_was_made() {
    let served = Served::new(Folder::new().with("served/sub/mine.rules", MINE));
    served
        .folder
        .run_with_input("play checkers --with served/sub/mine.rules --players human,human --save a.save", "b6-a5\n")
        .success();
    let from_the_terminal = served.resume(&served.folder.read("a.save"));
    assert_eq!(edit_and_save(&from_the_terminal, "sub/mine.rules"), "sub/mine.rules");
    let from_the_page = served.resume(&from_the_terminal.save());
    assert_eq!(edit_and_save(&from_the_page, "sub/mine.rules"), "sub/mine.rules");
    assert_eq!(edit_and_save(&from_the_page, "checkers.rules"), "games/checkers.rules");
    assert_eq!(served.folder.read("served/sub/mine.rules"), format!("{MINE}# edited\n# edited\n"));
    assert_eq!(from_the_page.scene()["at"], 1);
}

#[test]
fn a_save_plays_its_own_rules_whatever_has_become_of_their_files() {
    let served = Served::new(Folder::new().with("served/mine.rules", MINE));
    let save = served.table("mine.rules", ["here", "here"]).save();
    served.folder.write("served/mine.rules", "rule mine for checkers { after step { make piece king } }\n");
    let file = served.resume(&save).file("mine.rules");
    assert_eq!((&file["in_play"], &file["is_applied"]), (&json!(MINE), &json!(false)));

    std::fs::remove_file(served.folder.path("served/mine.rules")).unwrap();
    let host = served.resume(&save);
    assert_eq!(host.file("mine.rules")["is_stored"], false);
    assert_eq!(edit_and_save(&host, "mine.rules"), "mine.rules");
}

#[test]
fn the_example_game_of_a_verdict_has_only_real_files_and_passes_their_tests() {
    let game = "game picks extends tic_tac_toe\ntokens wit, grit\nlet powers = [wit, grit]\n\
        store kit of powers for each player\nsetup turn choose_power { choose power in powers; add power to my kit }\n\
        test \"the centre\" { play wit, wit, b2; snapshot }\n";
    let rule =
        "rule crown for picks { token crown; add crown to powers; after place when my kit has crown { win(me) } }\n";
    let served = Served::new(Folder::new().with("served/picks.rules", game).with("served/crown.rules", rule));
    served.folder.run("test served --update").success();
    served.folder.run("judge served/crown.rules --games 8 --think 8 --save a.save").success();
    let save = served.folder.read("a.save");
    assert!(save.contains("blank-picks.rules"));
    let host = served.host("resume", json!({ "name": "a.save", "bytes": save.as_bytes(), "seats": ["here", "here"] }));
    assert!(!host.ask("workshop/files", json!({})).body.contains("blank-picks"));
    let moves = host.scene()["at"].clone();
    assert_eq!(edit_and_save(&host, "crown.rules"), "crown.rules");
    assert_eq!(host.scene()["at"], moves);
    let results = host.ask("workshop/test", json!({ "drafts": {} })).json();
    assert!(results["failures"] == json!([]) && results["passed"].as_u64() > Some(1), "{results}");
    host.propose("rematch").json();
    assert!(!host.save().contains("blank-picks"));
}
