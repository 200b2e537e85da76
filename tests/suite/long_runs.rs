//! Results files: resuming, sharding, merging, and writing a game out.

use crate::lab::lab_folder;
use crate::support::{repository, run, variants};
use std::process::Command;

const BALANCE: &str = "balance race.rules --with rocket.rules --vary first --players random --games 101";
const SIMULATE: &str = "simulate noughts.rules --players mcts:5,random --games 20";

#[test]
fn merged_shards_equal_the_single_run() {
    let versus = "simulate race.rules --versus rocket.rules --swap-seats --players random --games 31";
    for command in [BALANCE, versus, "balance market.rules --players random --games 40"] {
        let folder = lab_folder();
        for shard in 1..=3 {
            folder.run(&format!("{command} --shard {shard}/3 --results {shard}.jsonl")).success();
        }
        let merged = folder.run("merge 3.jsonl 1.jsonl 2.jsonl --json").success();
        assert_eq!(merged, folder.run(&format!("{command} --json")).success());
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_run_under_gnu_parallel() {
    let folder = lab_folder();
    let mut parallel = Command::new("parallel");
    parallel.current_dir(folder.path("")).args(["--quote", env!("CARGO_BIN_EXE_houserules")]).args(BALANCE.split(' '));
    parallel.args("--threads 1 --shard {}/4 --results {}.jsonl ::: 1 2 3 4".split(' '));
    assert!(parallel.output().unwrap().status.success());
    assert_eq!(folder.run("merge 1.jsonl 2.jsonl 3.jsonl 4.jsonl").success(), folder.run(BALANCE).success());
}

#[test]
fn a_run_that_was_cut_off_anywhere_resumes_to_the_same_result() {
    let folder = lab_folder();
    let whole = folder.run(&format!("{BALANCE} --results whole.jsonl")).success();
    let file = folder.read("whole.jsonl");
    let header = file.find('\n').unwrap();
    for cut in [0, 30, header, header + 1, header + 40, (header + file.len()) / 2, file.len() - 1, file.len()] {
        folder.write("cut.jsonl", &file[..cut]);
        assert_eq!(folder.run(&format!("{BALANCE} --results cut.jsonl --resume")).success(), whole, "cut at {cut}");
        assert_eq!(folder.run("merge cut.jsonl").success(), whole, "cut at {cut}");
    }
}

#[test]
fn a_killed_run_keeps_its_finished_games() {
    let folder = lab_folder().with("a.jsonl", "");
    let endless = "simulate noughts.rules --players random --games 1000000000 --results a.jsonl";
    let mut child = folder.command(endless).spawn().unwrap();
    while folder.read("a.jsonl").lines().count() < 10 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let second = folder.run(&format!("{endless} --resume"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(second.failure(1).contains("another run is writing"));
    let games =
        folder.read("a.jsonl").lines().filter(|line| line.starts_with("{\"game\":") && line.ends_with('}')).count();
    assert!(folder.run("merge a.jsonl --partial --json").success().contains(&format!("\"games\":{games},\"wins\"")));
}

#[test]
fn results_that_do_not_belong_together_are_refused() {
    let folder = lab_folder().with("idle.rules", "rule idle { var unused }").with("notes.txt", "notes\n");
    let runs = [
        ("1", "1/4"),
        ("2", "2/4"),
        ("twin", "1/4"),
        ("half", "1/2"),
        ("seed", "2/4 --seed 9"),
        ("rules", "2/4 --with idle.rules"),
    ];
    for (name, shard) in runs {
        folder.run(&format!("{SIMULATE} --threads 1 --results {name}.jsonl --shard {shard}")).success();
    }
    let first = folder.read("1.jsonl");
    let lines: Vec<_> = first.lines().collect();
    folder.write("short.jsonl", lines[..3].join("\n"));
    folder.write("twice.jsonl", format!("{first}{}\n", lines[1]));
    folder.write("damaged.jsonl", first.replacen("\"turns\":", "\"turns\":-", 1));
    folder.write("newer.jsonl", first.replacen("\"version\":3", "\"version\":4", 1));
    folder.write("first.jsonl", first.replacen("\"first\":\"", "\"first\":\"no", 1));
    folder.write("picks.jsonl", first.replacen("\"turns\":", "\"picks\":[[]],\"turns\":", 1));
    folder.write("bots.jsonl", folder.read("2.jsonl").replacen("\"bots\":", "\"bots\":9", 1));
    let calls = [
        "merge first.jsonl".into(),
        "merge picks.jsonl".into(),
        "merge 1.jsonl bots.jsonl".into(),
        format!("{SIMULATE} --shard 2/4 --results bots.jsonl --resume"),
        "merge 1.jsonl twin.jsonl".into(),
        "merge 1.jsonl half.jsonl".into(),
        "merge 1.jsonl seed.jsonl".into(),
        "merge 1.jsonl rules.jsonl".into(),
        "merge short.jsonl 2.jsonl".into(),
        "merge twice.jsonl".into(),
        "merge damaged.jsonl".into(),
        "merge newer.jsonl".into(),
        "merge notes.txt".into(),
        format!("{SIMULATE} --shard 1/4 --results 1.jsonl"),
        format!("{SIMULATE} --shard 2/4 --results 1.jsonl --resume"),
        format!("{SIMULATE} --shard 1/4 --results 1.jsonl --resume --max-turns 3"),
        format!("{SIMULATE} --results notes.txt --resume"),
    ];
    let said = calls.map(|call: String| format!("$ {call}\n{}", folder.run(&call).failure(1))).join("\n");
    insta::assert_snapshot!(said.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    assert_eq!((folder.read("1.jsonl"), folder.read("notes.txt")), (first, "notes\n".into()));
}

#[test]
fn any_game_of_a_run_can_be_saved_and_replayed() {
    for players in ["mcts:5,random", "mcts:1ms"] {
        let folder = lab_folder();
        let flags = format!("--players {players} --games 8 --threads 1 --results a.jsonl");
        folder.run(&format!("simulate race.rules {flags} --save-game 7 --save during.save")).success();
        folder.run("merge a.jsonl --save-game 7 --save later.save").success();
        assert_eq!(folder.read("during.save"), folder.read("later.save"));
        let record: serde_json::Value = serde_json::from_str(folder.read("a.jsonl").lines().nth(7).unwrap()).unwrap();
        let story = folder.run("replay later.save").success().to_lowercase();
        assert!(story.contains(&format!("{} wins", record["winner"].as_str().unwrap())), "{story}");
    }
}

#[test]
fn results_of_format_1_still_open_however_they_were_saved() {
    let path = repository("tests/compat/results-1.jsonl");
    let report = run(&format!("merge '{}' --json", path.display())).success();
    let figures: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!((&figures["games"], &figures["choices"][0]["name"]), (&12.into(), &"rocket".into()));
    let resaved = format!("\u{feff}{}", std::fs::read_to_string(path).unwrap().trim_end().replace('\n', " \r\n"));
    assert_eq!(lab_folder().with("a.jsonl", resaved).run("merge a.jsonl --json").success(), report);
}

#[test]
fn results_read_the_same_however_they_were_saved() {
    let folder = lab_folder();
    let whole = folder.run(&format!("{SIMULATE} --results whole.jsonl")).success();
    let text = folder.read("whole.jsonl");
    for (name, bytes) in variants(&text).into_iter().chain([("CR", text.replace('\n', "\r").into())]) {
        folder.write("a.jsonl", &bytes);
        assert_eq!(folder.run("merge a.jsonl").success(), whole, "{name}");
        folder.write("a.jsonl", &bytes[..bytes.len() - 40]);
        assert!(folder.run("merge a.jsonl").failure(1).contains("has 19 of its 20 games"), "{name}");
        let resumed = folder.run(&format!("{SIMULATE} --results a.jsonl --resume"));
        if name.contains("UTF-16") {
            assert!(resumed.failure(1).contains("save it as UTF-8"));
        } else {
            assert_eq!([resumed.success(), folder.run("merge a.jsonl").success()], [whole.as_str(); 2], "{name}");
        }
    }
}
