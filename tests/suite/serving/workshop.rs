//! Editing rule files, at a table and with none.

use super::client::{Served, Sitter};
use crate::support::Folder;
use serde_json::{Value, json};

const EARLY_KINGS: &str = "rule mine for checkers { after step { make piece king } }\n";

fn names(listing: &Value) -> Vec<&str> {
    listing["files"].as_array().unwrap().iter().map(|file| file["name"].as_str().unwrap()).collect()
}

#[test]
fn a_new_file_that_is_saved_before_it_is_applied_joins_the_game() {
    let served = Served::new(Folder::new());
    let fresh = served.table("checkers", ["here", "here"]);
    let resumed = served.resume(fresh.ask("table/save", json!({})).json()["text"].as_str().unwrap());
    for (host, name) in [(fresh, "one.rules"), (resumed, "other.rules")] {
        host.play("b6-a5");
        let saved = host.ask("workshop/save", json!({ "name": name, "text": "rule mine {" })).json();
        host.ask("workshop/apply", json!({ "drafts": {} })).is_refused(422, name);
        assert_eq!(names(&host.ask("workshop/files", json!({})).json()), ["checkers.rules", name]);
        host.ask("workshop/save", json!({ "name": name, "text": EARLY_KINGS, "stamp": saved["stamp"] })).json();
        host.ask("workshop/apply", json!({ "drafts": {} })).json();
        assert!(host.scene()["picture"].as_str().unwrap().contains("black king"));
    }
}

#[test]
fn files_that_do_not_load_are_listed_checked_and_saved_with_no_table() {
    let folder = Folder::new().with("served/games/checkers.rules", "game {").with("served/mine.rules", EARLY_KINGS);
    let served = Served::new(folder);
    assert_eq!(served.as_owner("gallery", json!({})).json()["files"], json!(["games/checkers.rules", "mine.rules"]));
    let choice = json!({ "game": "checkers", "with": ["mine.rules"] });
    let listing = served.as_owner("workshop/files", json!({ "choice": choice })).json();
    assert_eq!(names(&listing), ["checkers.rules", "mine.rules"]);
    let checked = served.as_owner("workshop/check", json!({ "choice": choice, "drafts": {}, "text": "" })).json();
    assert_eq!(checked["problems"][0]["place"]["file"], "checkers.rules");
    let mended = include_str!("../../../games/checkers.rules");
    let saving =
        json!({ "choice": choice, "name": "checkers.rules", "text": mended, "stamp": listing["files"][0]["stamp"] });
    assert_eq!(served.as_owner("workshop/save", saving).json()["path"], "games/checkers.rules");
    served.as_owner("describe", choice).json();
}

/// Makes a test of the last move in a file, and saves that file.
fn save_a_test(host: &Sitter, name: &str) -> String {
    let listing = host.ask("workshop/files", json!({})).json();
    let file = listing["files"].as_array().unwrap().iter().find(|file| file["name"] == name).unwrap();
    let request = json!({ "drafts": {}, "name": name, "text": file["text"], "stamp": file["stamp"] });
    let text = host.ask("workshop/add-test", request).json()["text"].clone();
    host.ask("workshop/save", json!({ "name": name, "text": text, "stamp": file["stamp"] })).json();
    text.as_str().unwrap().to_owned()
}

fn play_the_first_choices(host: &Sitter, count: usize) {
    for _ in 0..count {
        let seats = [json!({}), json!({ "seat": 0 }), json!({ "seat": 1 })];
        let mut scenes = seats.into_iter().map(|look| host.ask("table/scene", look).json());
        let scene = scenes.find(|scene| !scene["prompt"].is_null()).unwrap();
        let choice = &scene["prompt"]["choices"].as_array().unwrap().last().unwrap();
        let stop = (choice["after_stop"] == true).then_some("stop");
        let decisions: Vec<&str> = stop.into_iter().chain(choice["text"].as_str()).collect();
        host.ask("table/decide", json!({ "version": scene["version"], "decisions": decisions })).json();
    }
}

#[test]
fn a_test_that_is_made_passes_on_the_command_line_in_any_game() {
    let served = Served::new(Folder::new());
    for game in ["checkers", "equi", "evade", "evasion-diamond", "magic-hats", "oware"] {
        let name = format!("{game}-rule.rules");
        served.folder.write(&format!("served/{name}"), format!("rule mine for {} {{ }}\n", game.replace('-', "_")));
        let host = served.open(json!({ "choice": { "game": game, "with": [name] }, "seats": ["here", "here"] }));
        for count in [0, 1, 4, 4] {
            play_the_first_choices(&host, count);
            assert!(save_a_test(&host, &name).ends_with("  snapshot\n}\n"));
        }
    }
    assert!(served.folder.run("test served").success().ends_with("24 passed, 0 failed\n"));
}

#[test]
fn a_test_plays_the_whole_game_where_a_position_does_not_tell_enough() {
    let served = Served::new(Folder::new().with("served/sub/mine.rules", "rule mine for chess { }\n"));
    let host =
        served.open(json!({ "choice": { "game": "chess", "with": ["sub/mine.rules"] }, "seats": ["here", "here"] }));
    while host.scene()["is_over"] == false {
        ["g1-f3", "g8-f6", "f3-g1", "f6-g8"].into_iter().for_each(|line| host.play(line));
    }
    let text = save_a_test(&host, "sub/mine.rules");
    assert!(text.contains("play g1-f3") && text.contains("expect a draw"), "{text}");
    // A shipped file that is saved takes its snapshots along.
    assert!(save_a_test(&host, "chess.rules").contains("with ../sub/mine.rules"));
    served.folder.run("test served").success();
}

#[test]
fn a_snapshot_of_a_shipped_file_is_accepted_alone() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "here"]);
    let shipped = include_str!("../../../games/checkers.rules");
    let drafts = json!({ "checkers.rules": format!("{shipped}\nrule more {{ move wait {{ }} }}\n") });
    let changed = || {
        let report = host.ask("workshop/test", json!({ "drafts": drafts })).json();
        let exhibits =
            report["failures"].as_array().unwrap().iter().map(|failure| failure["exhibits"][0]["snapshot"].clone());
        exhibits.filter(|snapshot| !snapshot.is_null()).collect::<Vec<_>>()
    };
    let before = changed();
    host.ask("workshop/accept", before[0].clone()).json();
    assert_eq!(changed(), before[1..]);
}

#[test]
fn a_renamed_file_takes_its_snapshots_its_draft_and_its_tables_along() {
    let served =
        Served::new(Folder::new().with("served/user.rules", "game user extends checkers\ninclude early_kings\n"));
    let host = served.table("checkers", ["here", "here"]);
    for (name, status, words) in [
        ("9 lives", 422, "cannot be a name"),
        ("prelude", 422, "cannot be a name"),
        ("user", 409, "already"),
        ("forced capture", 422, "has a rule named"),
    ] {
        host.ask("workshop/new-rule", json!({ "name": name })).is_refused(status, words);
    }
    assert_eq!(host.ask("workshop/new-rule", json!({ "name": "Early kings" })).json()["name"], "early-kings.rules");
    host.ask("workshop/apply", json!({ "drafts": {} })).json();
    host.play("b6-a5");
    save_a_test(&host, "early-kings.rules");
    host.ask("workshop/draft", json!({ "name": "early-kings.rules", "text": EARLY_KINGS })).json();
    host.ask("workshop/rename", json!({ "name": "checkers.rules", "to": "mine" })).is_refused(422, "keeps its name");
    let renamed = host.ask("workshop/rename", json!({ "name": "early-kings.rules", "to": "crowns" })).json();
    assert_eq!(renamed, json!({ "name": "crowns.rules", "still_naming_it": ["user.rules"] }));
    served.restart(|| {});
    let listing = host.ask("workshop/files", json!({})).json();
    assert_eq!(names(&listing), ["checkers.rules", "crowns.rules"]);
    assert_eq!(listing["files"][1]["draft"]["text"], EARLY_KINGS);
    host.ask("workshop/apply", json!({ "drafts": {} })).json();
    assert_eq!(served.folder.run("test served/crowns.rules").success(), "1 passed, 0 failed\n");
    assert!(!served.folder.path("served/early-kings.snapshot").exists());
}

#[test]
fn playing_from_a_position_leaves_the_game_at_the_table_alone() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "here"]);
    host.play("b6-a5");
    let from = |piece: &str| json!({ "drafts": {}, "position": { "turn": "white", "pieces": { "c5": "black man", "d4": piece, "h8": "black man" } } });
    host.ask("workshop/position", from("white queen")).is_refused(422, "no kind of piece named `queen`");
    let key = host.ask("workshop/play", from("white man")).json()["key"].as_str().unwrap().to_owned();
    assert_eq!((key == host.key, &host.scene()["at"]), (false, &json!(1)));
    let again = served.post("workshop/play", &served.owner, &key, from("white king")).json();
    assert_eq!(again["key"], key);
    assert!(served.post("table/scene", "", &key, json!({})).body.contains("white king"));
    let played_on = served.owner_at(&again["key"]);
    played_on.play("d4xb6");
    assert_ne!(played_on.ask("workshop/play", from("white man")).json()["key"], key);
    assert_eq!(played_on.scene()["at"], 1);
}

#[test]
fn pending_snapshots_come_back_with_their_text_and_go_into_a_copy() {
    let served = Served::new(Folder::new().with("served/mine.rules", EARLY_KINGS));
    let host = served.table("mine.rules", ["here", "here"]);
    host.play("b6-a5");
    let stamp = host.file("mine.rules")["stamp"].clone();
    let request = json!({ "drafts": {}, "name": "mine.rules", "text": EARLY_KINGS, "stamp": stamp });
    let tested = host.ask("workshop/add-test", request).json()["text"].clone();
    let edit =
        |text: &Value| host.ask("workshop/draft", json!({ "name": "mine.rules", "text": text, "stamp": stamp })).json();
    let pending = || served.as_owner("work", json!({})).json()["drafts"].as_array().unwrap().len() == 2;
    // An undo, an edit that has nothing to do with the test, another undo, and a redo.
    for (text, has_snapshots) in
        [(Value::Null, false), (json!("# other"), false), (Value::Null, false), (tested.clone(), true)]
    {
        edit(&text);
        assert_eq!(pending(), has_snapshots);
    }
    host.ask("workshop/save", json!({ "name": "mine.rules", "text": tested, "as_copy": true })).json();
    assert_eq!(served.folder.run("test served/mine-copy-1.rules").success(), "1 passed, 0 failed\n");
}

#[test]
fn a_new_game_can_have_the_drafts_and_the_workshop_says_what_is_not_in_play() {
    let served = Served::new(Folder::new().with("served/mine.rules", "rule mine for checkers { }\n"));
    let first = served.table("mine.rules", ["here", "here"]);
    let stamp = first.file("mine.rules")["stamp"].clone();
    first.ask("workshop/draft", json!({ "name": "mine.rules", "text": EARLY_KINGS, "stamp": stamp })).json();
    assert_eq!(served.as_owner("describe", json!({ "game": "mine.rules" })).json()["drafted"], json!(["mine.rules"]));
    served.as_owner("describe", json!({ "game": "mine.rules", "whith": [] })).is_refused(400, "whith");
    for with_drafts in [true, false] {
        let host = served
            .open(json!({ "choice": { "game": "mine.rules" }, "seats": ["here", "here"], "with_drafts": with_drafts }));
        host.play("b6-a5");
        assert_eq!(host.scene()["picture"].as_str().unwrap().contains("black king"), with_drafts);
        assert_eq!(host.file("mine.rules")["is_applied"], with_drafts);
    }
    // A shipped file that is saved from elsewhere is what Apply would load.
    served
        .folder
        .write("served/games/checkers.rules", format!("{}# ours\n", include_str!("../../../games/checkers.rules")));
    assert_eq!(first.file("checkers.rules")["is_applied"], false);
}

#[test]
fn a_tuning_gives_the_edited_file_and_all_that_could_be_varied() {
    let game = "game toss\nplayers a, b\nmove flip { choose n in 1..4 at random; if n <= limit { win(a) } else { win(b) } }\n\
                let limit = 4\n";
    let served = Served::new(Folder::new().with("served/toss.rules", game));
    let host = served.open(json!({ "choice": { "game": "toss.rules" }, "seats": ["here", "here"] }));
    let request = json!({ "drafts": {}, "name": "toss.rules", "vary": ["limit=2"], "seconds": 2 });
    let tuning = host.ask("workshop/tune", request).json();
    assert_eq!(tuning["edits"][0]["after"], game.replace("limit = 4", "limit = 2"), "{tuning}");
    assert_eq!(tuning["dials"][2], json!({ "name": "limit", "value": "4", "line": "let limit = 4" }));
}

#[test]
fn a_verdict_is_on_a_whole_file_or_on_one_of_its_rules() {
    let idle = "rule idle for tic_tac_toe { }\n";
    let served = Served::new(
        Folder::new().with("served/pair.rules", format!("rule corner {{ forbid place(to) when to is b2 }}\n{idle}")),
    );
    let host =
        served.open(json!({ "choice": { "game": "tic-tac-toe", "with": ["pair.rules"] }, "seats": ["here", "here"] }));
    let judge = |drafts: Value, rule: Option<&str>| {
        let verdict = host
            .ask("workshop/judge", json!({ "drafts": drafts, "name": "pair.rules", "rule": rule, "seconds": 1 }))
            .json();
        json!([verdict["rule"], verdict["parts"]])
    };
    assert_eq!(judge(json!({}), None), json!(["pair.rules", ["corner", "idle"]]));
    assert_eq!(judge(json!({}), Some("corner")), json!(["corner", ["corner", "idle"]]));
    assert_eq!(judge(json!({ "pair.rules": idle }), None), json!(["idle", []]));
    let loose = format!("forbid place(to) when to is b2\n{idle}");
    assert_eq!(judge(json!({ "pair.rules": loose }), None), json!(["pair.rules", ["idle"]]));
}

#[test]
fn a_house_rule_is_taken_off_with_its_options_and_a_file_is_deleted_with_its_snapshots() {
    let served = Served::new(Folder::new().with("served/mine.rules", EARLY_KINGS));
    let host =
        served.open(json!({ "choice": { "game": "checkers", "with": ["mine.rules"] }, "seats": ["here", "here"] }));
    host.play("b6-a5");
    save_a_test(&host, "mine.rules");
    host.ask("workshop/delete", json!({ "name": "mine.rules", "stamp": "old" })).is_refused(409, "has changed on disk");
    host.ask("workshop/delete", json!({ "name": "mine.rules", "stamp": host.file("mine.rules")["stamp"] })).json();
    assert!(!served.folder.path("served/mine.rules").exists() && !served.folder.path("served/mine.snapshot").exists());
    host.ask("workshop/apply", json!({ "drafts": {} })).json();
    assert!(host.scene()["picture"].as_str().unwrap().contains("black king"));

    let choice = json!({ "game": "evade", "with": ["series"], "options": { "target": "20", "stall_limit": "9" } });
    let host = served.open(json!({ "choice": choice, "seats": ["here", "here"] }));
    let take_off = |name: &str| host.ask("workshop/take-off", json!({ "drafts": {}, "name": name }));
    take_off("evade.rules").is_refused(422, "not a house rule");
    let left = take_off("evade/series.rules").json()["choice"].take();
    assert_eq!(left, json!({ "game": "evade", "with": [], "without": [], "options": { "stall_limit": "9" } }));
    assert_eq!(names(&host.ask("workshop/files", json!({})).json()), ["evade.rules"]);
}

#[test]
fn the_drafts_are_tried_together_for_tests_that_fail_and_promises_that_break() {
    let corners = "rule corners for tic_tac_toe { move corner { need a1 in empty; put stone on a1 }\n  promise count of mine <= 1 + count of enemy because \"one stone a turn\"\n}\n\
        test \"a corner can be taken\" { play corner; expect cross stone on a1 }\n";
    let folder = Folder::new().with("served/corners.rules", corners).with("served/mine.rules", "rule mine { }\n");
    let served = Served::new(folder);
    let choice = json!({ "game": "tic-tac-toe", "with": ["corners.rules", "mine.rules"] });
    let host = served.open(json!({ "choice": choice, "seats": ["here", "here"] }));
    let drafts = |body: &str| json!({ "mine.rules": format!("rule mine {{ {body} }}") });
    let clashes = |body| host.ask("workshop/clashes", json!({ "drafts": drafts(body) })).json()["clashes"].take();
    assert_eq!(clashes(""), json!([]));

    let warning = clashes("forbid put(to) when to is a1")[0]["problem"].take();
    assert!(warning["message"].to_string().contains("beside `mine`, a test of `corners` fails"), "{warning}");
    assert_eq!([&warning["place"]["file"], &warning["place"]["line"]], [&json!("corners.rules"), &json!(4)]);

    let twins = "after place(to) when to is b2 { put stone on c3 and empty }";
    let broken = clashes(twins)[0].take();
    assert!(broken["problem"]["message"].to_string().contains("one stone a turn"), "{broken}");
    let shown = host.ask("workshop/show-game", json!({ "drafts": drafts(twins), "moves": broken["moves"] })).json();
    assert_eq!(served.owner_at(&shown["key"]).scene()["log"][0]["text"], "b2");
}

#[test]
fn the_reference_has_the_paragraphs_and_examples_of_every_page_on_the_language() {
    let served = Served::new(Folder::new());
    let reference = served.as_owner("workshop/reference", json!({ "choice": { "game": "hex" }, "drafts": {} })).json();
    let has = |topic: &str, words: &str| {
        let mut entries = reference["entries"].as_array().unwrap().iter();
        entries.any(|entry| entry["topic"] == topic && entry.to_string().contains(words))
    };
    assert!(has("Moves and turns", "`move NAME") && has("Cards", "deal") && has("Graphs", "board graph"));
    assert!(has("Declarations", "square(") && !reference.to_string().contains("](#"));
}
