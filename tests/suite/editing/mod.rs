//! `houserules lsp`.

mod client;

use crate::support::Folder;
use client::{CURSOR, Editor};
use serde_json::{Value, json};

const DUEL: &str = "game duel
players red, blue
board rectangle(1, 5)
pieces knight
setup { for each player { put knight on rank(1) } }
## Walk one cell.
move walk(piece in my pieces) in moves, strides { choose to in empty neighbours(piece); go(piece, to) }
";
const TIRING: &str = "rule tiring for duel { tag tired; after walk when to is a2 { add tired to piece } }
test \"it tires\" { play walk a1 a2; expect red knight with tired on a2 }
";

fn editor() -> Editor {
    Editor::new(Folder::new().with("duel.rules", DUEL).with("duel/tiring rule.rules", TIRING))
}

fn labels(editor: &mut Editor, text: &str) -> Vec<String> {
    let items = editor.open("mine.rules", text).at_cursor("completion");
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

/// Each as `file:line:column`, from 0.
fn places(found: &Value) -> Vec<String> {
    let place = |location: &Value| {
        let (file, start) =
            (location["uri"].as_str().unwrap().rsplit('/').next().unwrap(), &location["range"]["start"]);
        format!("{file}:{}:{}", start["line"], start["character"])
    };
    found.as_array().map_or_else(|| vec![place(found)], |all| all.iter().map(place).collect())
}

fn with_cursor(text: &str, before: &str) -> String {
    text.replacen(before, &format!("{before}{CURSOR}"), 1)
}

#[test]
fn diagnostics_count_columns_in_utf16_and_follow_other_open_files() {
    let mut editor = editor();
    let found =
        editor.open("mine.rules", "# one\r\nrule mine \"🎲é\" for duel { after wolk { draw } }\r\n").diagnostics();
    assert_eq!(
        found[0]["range"],
        json!({ "start": { "line": 1, "character": 33 }, "end": { "line": 1, "character": 37 } })
    );
    assert_eq!(found[0]["message"], "there is no action, move or event named `wolk`\nhint: did you mean `walk`?");

    editor.open("duel.rules", &DUEL.replace("walk", "wolk"));
    let found = editor.open("mine.rules", "rule mine for duel { tag idle; after wolk { draw } }").diagnostics();
    assert_eq!((found.len(), &found[0]["severity"]), (1, &json!(2)), "{found:?}");

    editor.open("duel.rules", &DUEL.replace("rank", "rang"));
    let found = editor.open("mine.rules", "rule mine for duel { }").diagnostics();
    assert_eq!(places(&found[0]["relatedInformation"][0]["location"]), ["duel.rules:4:40"]);

    let found = editor.open("duel.test.rules", "test \"a\" { expekt a draw }").diagnostics();
    assert!(found.iter().any(|problem| problem["range"]["start"]["character"] == 11), "{found:?}");
    assert!(editor.quit());
}

#[test]
fn completion_knows_what_can_stand_at_the_cursor_in_a_half_written_file() {
    let mut editor = editor();
    let cases = [
        ("rule mine for duel {\n  after ‸", "walk strides capture arrive turn", "knight jump when set"),
        ("rule mine for checkers {\n  instead of ju‸\n}", "jump leaps jump_over", "walk king"),
        ("rule mine { after jump when victim is king and ‸ }", "victim to king", "jump"),
        ("rule mine for duel { after capture(‸", "victim by", "knight"),
        ("rule mine for duel { after go in ‸", "walk strides", "capture"),
        ("rule mine for duel { after walk ‸", "when in", "walk tag"),
        ("rule mine for duel {\n  ‸\n}", "after forbid tag needs", "walk choose rule"),
        ("‸", "game rule test", "choose"),
        ("rule mine for duel { after walk {\n let far = 1\n ‸ } }", "go win choose if put", "far walk after"),
        ("rule mine for duel { after walk {\n let far = 1\n go(piece, ‸\n } }", "far to knight ahead my", "go"),
        ("rule mine for duel { after walk { if true { let far = 1 }; add ‸ } }", "to", "far"),
        ("rule mine for duel { move m { choose x in cells where ‸", "x", "strides"),
        ("rule mine for duel { after walk { then may ‸ } }", "walk strides", "go"),
        ("rule mine for duel { let f(x) = if x\n then 1\n else ‸ }", "x knight", "go"),
        ("rule mine for duel { redefine ‸", "ways score", "go"),
        ("rule mine for evasion_diamond { needs arm‸ }", "armor torus", "mine"),
        ("rule mine for check‸ { }", "checkers hex", "prelude"),
        ("rule mine for duel { }\ntest \"t\" {\n ‸\n}", "given play expect", "knight wins"),
        ("rule mine for duel { }\ntest \"t\" { expect red ‸ }", "knight wins", "ways"),
        ("rule mine for duel { tag ‸ }", "", "knight"),
        ("rule mine for duel { } # after ‸", "", "walk rule"),
    ];
    for (text, wanted, unwanted) in cases {
        let labels = labels(&mut editor, text);
        let has = |word: &&str| labels.iter().any(|label| label == word);
        let wrong = wanted.split_whitespace().filter(|word| !has(word)).chain(unwanted.split_whitespace().filter(has));
        assert_eq!(Vec::from_iter(wrong), [""; 0], "{text}\n{labels:?}");
    }
}

#[test]
fn hover_gives_the_rule_s_text_as_text_and_who_hooks_it() {
    let mut editor = editor();
    let mut hover = |text: &str| editor.open("mine.rules", text).at_cursor("hover")["contents"]["value"].to_string();
    let walk = hover("rule mine for duel { after wa‸lk { draw } }");
    for part in
        ["move walk(piece in my pieces)", "Walk one cell.", "a move, at duel.rules:7", "`after walk` at mine.rules:1"]
    {
        assert!(walk.contains(part), "{walk}");
    }
    assert!(hover("rule mine for duel { after walk when ‸to is a1 { draw } }").contains("a cell, at duel.rules:7"));
    assert!(hover("rule mine for duel { let x = ‸ahead(a1, up) }").contains("One step on."));
    assert!(hover("rule mine for duel { ‸must go if able }").contains("Obligations"));
    assert!(hover("rule mine for duel { let x = ‸backward }").contains("Lists of ways."));
    assert!(hover("rule mine for duel { }\ntest \"t\" { ‸expect a draw }").contains("Fails the test unless"));
    let confined = hover("rule mine for duel { move rest in ‸rests { draw }\n after go in rests { draw } }");
    assert!(confined.contains("`after go in rests` at mine.rules:2"), "{confined}");
    assert!(hover("## ![x](y) <b>\nrule ‸mine for duel { }").contains(r"!\\[x\\](y) \\<b\\>"));
}

#[test]
fn a_definition_in_a_shipped_game_is_a_file_that_can_be_read() {
    let mut editor = editor();
    let found = editor.open("mine.rules", "rule mine for checkers { after ju‸mp { win(me) }").at_cursor("definition");
    let path = found["uri"].as_str().unwrap().trim_start_matches(if cfg!(windows) { "file:///" } else { "file://" });
    let text = std::fs::read_to_string(path.replace("%3A", ":")).unwrap();
    let line = text.lines().nth(found["range"]["start"]["line"].as_u64().unwrap() as usize).unwrap();
    assert!(line.starts_with("move jump("), "{line}");
    assert!(editor.rename("leap").unwrap_err().contains("shipped"));
    assert!(editor.quit() && !std::path::Path::new(path).exists());
}

#[test]
fn hooks_and_references_are_found_in_house_rules_that_are_not_loaded() {
    let mut editor = editor();
    editor.open("duel.rules", &with_cursor(DUEL, "move wa"));
    assert_eq!(places(&editor.at_cursor("implementation")), ["tiring%20rule.rules:0:34"]);
    let uses = ["duel.rules:6:5", "tiring%20rule.rules:0:40", "tiring%20rule.rules:1:23"];
    assert_eq!(places(&editor.at_cursor("references")), uses);

    let hooks =
        editor.open("mine.rules", "rule mine for evasion_diamond { after capt‸ure { } }").at_cursor("implementation");
    assert!(places(&hooks).iter().any(|place| place.starts_with("armor.rules:")), "{hooks}");
}

#[test]
fn renaming_reaches_house_rules_and_tests_and_changes_no_meaning() {
    let mut editor = editor();
    let mut counts = |before: &str, new: &str| {
        let changes = editor.open("duel.rules", &with_cursor(DUEL, before)).rename(new)?["changes"].take();
        Ok::<_, String>(Vec::from_iter(
            changes.as_object().unwrap().values().map(|edits| edits.as_array().unwrap().len()),
        ))
    };
    assert_eq!(counts("pieces kni", "paladin"), Ok(vec![2, 1]));
    assert_eq!(counts("choose t", "target"), Ok(vec![2, 1]), "the hook's `to`, but not that of `add ... to`");
    assert_eq!(counts("stri", "paces"), Ok(vec![1]));
    assert!(counts("pieces kni", "tired").unwrap_err().contains("tiring rule.rules"));
    assert!(counts("choose t", "piece").unwrap_err().contains("change what a name there means"));
    assert!(counts("pieces kni", "two words").unwrap_err().contains("not a name"));
    assert!(counts("on ra", "line").unwrap_err().contains("built in"));

    let said = "rule mine for duel { var ‸n in 0..1; after turn { say \"n is {n}\" } }";
    let changes = editor.open("mine.rules", said).rename("m").unwrap();
    assert_eq!(changes["changes"][editor.uri("mine.rules")][1]["range"]["start"]["character"], 60);
}

#[test]
fn renaming_tells_files_with_the_same_text_apart() {
    let mut editor = editor();
    editor.folder.write("duel/copy.rules", TIRING);
    let mut changed = |name: &str, text: String, new: &str| {
        let changes = editor.open(name, &text).rename(new).unwrap()["changes"].take();
        Vec::from_iter(changes.as_object().unwrap().keys().map(|uri| uri.rsplit('/').next().unwrap().to_owned()))
    };
    let all = changed("duel.rules", with_cursor(DUEL, "pieces kni"), "paladin");
    assert_eq!(all, ["duel.rules", "copy.rules", "tiring%20rule.rules"]);
    assert_eq!(changed("duel/copy.rules", with_cursor(TIRING, "tag ti"), "weary"), ["copy.rules"]);
}

#[test]
fn an_editor_that_can_watch_files_is_asked_to() {
    let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::that_can(Folder::new().with("duel.rules", DUEL), capabilities);
    let registration = editor.read()["params"]["registrations"][0].take();
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");
    assert!(editor.open("mine.rules", TIRING).diagnostics().is_empty());
    editor.folder.write("duel.rules", DUEL.replace("walk", "stroll"));
    editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert!(editor.diagnostics()[0]["message"].as_str().unwrap().contains("walk"));
}

#[test]
fn the_status_says_whether_shutdown_came_before_exit() {
    assert_eq!(editor().exit(), Some(1));
    let mut editor = editor();
    editor.ask("shutdown", Value::Null).unwrap();
    editor.tell("textDocument/didClose", json!({}));
    assert!(editor.ask("textDocument/hover", json!({})).unwrap_err().contains("shut down"));
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn symbols_formatting_and_colours() {
    let mut editor = editor();
    let symbols = editor.open("mine.rules", TIRING).at_cursor("documentSymbol");
    let names =
        [&symbols[0], &symbols[0]["children"][0], &symbols[0]["children"][1], &symbols[1]].map(|it| &it["name"]);
    assert_eq!(names, ["tiring", "tired", "after walk when to is a2", "it tires"]);
    assert_eq!(
        editor.at_cursor("semanticTokens/full")["data"].as_array().unwrap()[..10],
        [0, 0, 4, 0, 0, 0, 5, 6, 1, 0]
    );

    let edits = editor.open("mine.rules", "rule mine{\r\ntag  a\r\n}").at_cursor("formatting");
    assert_eq!(
        (&edits[0]["newText"], &edits[0]["range"]["end"]["line"]),
        (&json!("rule mine {\r\n  tag a\r\n}\r\n"), &json!(2))
    );
    assert_eq!(editor.open("mine.rules", "rule mine{ tag").at_cursor("formatting"), json!([]));
}

#[test]
fn a_test_is_run_from_its_line_as_it_is_being_edited() {
    let mut editor = editor();
    let text = format!("{TIRING}test \"it\" {{ expect ‸9 legal moves }}");
    let lenses = editor.open("mine.rules", &text).at_cursor("codeLens");
    assert_eq!(editor.at_cursor("codeAction"), json!([lenses[1]["command"]]));
    let mut run = |lens: &Value| editor.ask("workspace/executeCommand", lens["command"].clone()).unwrap();
    assert_eq!(run(&lenses[0])["passed"], true);
    assert!(run(&lenses[1])["details"].as_str().unwrap().contains("9 legal moves"));
}

#[test]
fn every_question_is_answered_wherever_a_file_is_cut_short() {
    let mut editor = editor();
    let whole = format!("{DUEL}{}", TIRING.replace("it tires", "é🎲"));
    for (cut, _) in whole.char_indices().step_by(7) {
        editor.open("cut.rules", &format!("{}{CURSOR}", &whole[..cut]));
        assert!(editor.at_cursor("completion").is_array() && editor.at_cursor("documentSymbol").is_array());
        assert!(!editor.at_cursor("hover").is_array() && editor.at_cursor("references").is_array());
    }
    assert!(editor.ask("textDocument/nonsense", json!({})).unwrap_err().contains("no method"));
    assert!(editor.ask("textDocument/hover", json!({})).unwrap_err().contains("not open"));
}
