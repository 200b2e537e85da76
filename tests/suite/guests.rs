//! Programs in a seat. They are shell scripts, so that the tests need nothing installed.
#![cfg(unix)]

use crate::support::{Folder, repository};
use serde_json::Value;

/// The example in the docs, which also keeps what it is sent.
fn folder() -> Folder {
    let docs = std::fs::read_to_string(repository("docs/bots.md")).unwrap();
    let example = docs.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    Folder::new().with("first.sh", example).with("spy.sh", "tee -a heard.jsonl | sh first.sh")
}

fn heard(folder: &Folder) -> Vec<Value> {
    folder.read("heard.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_example_plays_whole_games_and_is_told_the_result() {
    let folder = folder();
    let text = folder.run("play tic-tac-toe --players 'run:sh spy.sh,run:sh first.sh' --save a.save").success();
    assert!(text.contains("Cross wins") && !text.contains("forfeits"), "{text}");
    let lines = heard(&folder);
    assert_eq!(lines[1]["seat"], "cross");
    assert_eq!(lines[1]["view"]["pieces"]["b1"], "nought stone");
    assert_eq!(lines[1]["legal"].as_array().unwrap().len(), 7);
    assert!(
        lines[1]["events"]
            .as_array()
            .unwrap()
            .iter()
            .any(|event| event["by"] == "nought" && event["move"] == "place b1")
    );
    let last = lines.last().unwrap();
    assert!(last["legal"].is_null() && last["result"] == "cross");
    assert_eq!(last["payoffs"], serde_json::json!({ "cross": 1, "nought": -1 }));

    let call = "simulate checkers --players 'run:sh first.sh,random' --swap-seats --games 2 --json";
    let report: Value = serde_json::from_str(&folder.run(call).success()).unwrap();
    assert!(report["games"] == 2 && report["forfeits"].is_null(), "{report}");
}

#[test]
fn a_program_is_sent_nothing_that_its_seat_may_not_see() {
    let sent = |command: &str, evaders: &str| {
        let folder = folder();
        let opening = format!("choose_evaders a1 d1; choose_evaders {evaders}; d1-d2; c6-c5");
        let games = if command == "simulate" { "--games 1" } else { "" };
        let flags = format!("--players 'run:sh spy.sh,run:sh first.sh' --seed 1 --max-turns 8 {games}");
        folder.run(&format!("{command} evade {flags} --opening '{opening}'")).success();
        folder.read("heard.jsonl")
    };
    for command in ["play", "simulate"] {
        let lines = sent(command, "a6 b6");
        assert!(lines.contains(r#""a6":"north ?""#), "{lines}");
        assert_eq!(lines, sent(command, "e6 f6"));
    }
}

#[test]
fn a_program_that_crashes_stalls_or_talks_nonsense_forfeits() {
    let lapses = [
        ("read line; exit 3", "stopped without answering (exit status: 3)"),
        ("exec sleep 600", "gave no answer in 0.5 s"),
        ("read line; echo 'place z9'", "answered `place z9`, and not a legal decision such as `place a1`"),
        ("exec yes", "answered `y`"),
    ];
    for (script, message) in lapses {
        let folder = Folder::new().with("bad.sh", script);
        let patience = if script.contains("sleep") { "0.5" } else { "600" };
        let players = format!("--players 'run:sh bad.sh,random' --patience {patience}");
        let text = folder.run(&format!("play tic-tac-toe {players}")).success();
        assert!(
            text.contains(&format!("cross forfeits: its program {message}")) && text.contains("Nought wins"),
            "{text}"
        );
        let ran = folder.run(&format!("simulate tic-tac-toe {players} --games 2 --results a.jsonl --json"));
        assert!(ran.stderr.contains(message), "{ran}");
        let report: Value = serde_json::from_str(&ran.success()).unwrap();
        assert!(report["wins"]["nought"] == 2 && report["forfeits"]["cross"] == 2, "{report}");
        assert!(folder.run("merge a.jsonl").success().contains("cross forfeited 2"));
    }
    assert!(Folder::new().run("play tic-tac-toe --players run:./absent,random").failure(1).contains("cannot start"));
}

#[test]
fn no_save_or_results_file_starts_a_program() {
    let folder = folder();
    folder.run("play tic-tac-toe --players 'run:sh spy.sh,random' --max-turns 2 --save a.save").success();
    folder.run("simulate tic-tac-toe --players 'run:sh spy.sh,random' --games 1 --results a.jsonl").success();
    std::fs::remove_file(folder.path("heard.jsonl")).unwrap();

    assert!(!folder.read("a.save").contains("spy.sh"));
    assert!(folder.run("play --resume a.save").failure(1).contains("--players"));
    let (save, results) = (folder.read("a.save"), folder.read("a.jsonl"));
    let unsigned: Vec<_> = save.lines().filter(|line| !line.starts_with("checksum")).collect();
    folder.write("b.save", unsigned.join("\n").replace("\"program\"", "\"run:sh spy.sh\""));
    assert!(folder.run("play --resume b.save").failure(1).contains("--players"));
    let (header, game) = results.split_once('\n').unwrap();
    let mut game: Value = serde_json::from_str(game).unwrap();
    game.as_object_mut().unwrap().remove("log");
    folder.write("b.jsonl", format!("{header}\n{game}\n"));
    assert!(folder.run("merge b.jsonl --save-game 1 --save c.save").failure(1).contains("only --players can start"));
    assert!(!folder.path("heard.jsonl").exists());
}
