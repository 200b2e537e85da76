//! Files that the program of 0.2.0 wrote. They are in `tests/compat/release-4`.

use crate::samples::{self, assert_keeps, json};
use crate::support::Folder;

fn copy_of(names: &[&str]) -> Folder {
    samples::copy_of("release-4", names)
}

/// The CSV file and the picture are not beside them.
#[test]
fn its_saves_replay_to_the_same_position() {
    let folder = copy_of(&["saves", "positions"]);
    let saves = samples::files_in(&folder.path("saves"));
    assert_eq!(saves.len(), 14);
    for name in saves.iter().map(|save| save.file_stem().unwrap().to_str().unwrap()) {
        let new = folder.run(&format!("replay saves/{name}.save --position --secrets")).success();
        assert_keeps(&json(&folder.read(&format!("positions/{name}.json"))), &json(&new), name);
    }
}

#[test]
fn its_positions_open_on_the_games_in_the_program() {
    let folder = copy_of(&["positions", "printed", "served"]);
    for line in folder.read("printed/perfts.txt").lines() {
        let (count, call) = line.split_once(' ').unwrap();
        assert_eq!(folder.run(call).success().trim(), count, "{call}");
    }
}

#[test]
fn its_presets_and_snapshots_still_hold() {
    let folder = copy_of(&["presets", "served"]);
    assert!(folder.run("test served").success().contains("2 passed, 0 failed"));
    let first_turn =
        |preset| json(&folder.run(&format!("turns presets/{preset}.toml --json")).success())["turns"][0].take();
    assert_eq!(first_turn("go")["position"]["pieces"]["j9"], "black stone");
    let played = folder.run("play presets/harbour.toml --players random,random --max-turns 1").success();
    assert!(played.contains("Harbour"), "{played}");
}

#[test]
fn its_results_give_the_same_figures() {
    let folder = copy_of(&["results"]);
    for name in ["simulate", "balance", "judge", "tune"] {
        let mut old = json(&folder.read(&format!("results/{name}.json")));
        old.as_object_mut().unwrap().retain(|key, _| key != "example");
        assert_keeps(&old, &json(&folder.run(&format!("merge results/{name}.jsonl --json")).success()), name);
    }
}
