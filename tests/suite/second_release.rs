//! The second release's games, house rules written for it, and files that its program wrote. They are in
//! `tests/compat/release-2`.

use crate::samples::{self, assert_keeps, assert_keeps_figures, files_in, json};
use crate::support::Folder;

fn copy_of(names: &[&str]) -> Folder {
    samples::copy_of("release-2", names)
}

/// The names of a folder's files that end so, without the ending.
fn names(folder: &Folder, inner: &str, ending: &str) -> Vec<String> {
    let files = files_in(&folder.path(inner));
    let names: Vec<_> = files.iter().filter_map(|file| Some(file.to_str()?.strip_suffix(ending)?.to_owned())).collect();
    assert!(!names.is_empty());
    names
}

#[test]
fn its_games_pass_their_own_tests() {
    let folder = copy_of(&["games", "printed"]);
    assert_eq!(folder.run("test games").success(), folder.read("printed/games.txt"));
}

#[test]
fn house_rules_written_for_it_pass_their_tests_on_the_games_in_the_program() {
    let folder = copy_of(&["strangers", "printed"]);
    assert_eq!(folder.run("test strangers").success(), folder.read("printed/strangers.txt"));
    folder.run("simulate evasion-diamond --with strangers/ --players random --games 20").success();
}

#[test]
fn its_saves_replay_to_the_same_position() {
    let folder = copy_of(&["saves", "positions"]);
    for save in names(&folder, "saves", ".save") {
        let old = json(&folder.read(&format!("positions/{save}.json")));
        let new = json(&folder.run(&format!("replay saves/{save}.save --position")).success());
        assert_keeps(&old, &new, &save);
        assert_eq!(old["pieces"], new["pieces"], "{save}");
    }
}

#[test]
fn its_positions_open_on_its_games_and_on_those_in_the_program() {
    for folder in [copy_of(&["positions", "printed", "games"]), copy_of(&["positions", "printed"])] {
        for line in folder.read("printed/perfts.txt").lines() {
            let (count, call) = line.split_once(' ').unwrap();
            assert_eq!(folder.run(call).success().trim(), count, "{call}");
        }
    }
}

#[test]
fn its_results_give_the_same_figures() {
    let folder = copy_of(&["results"]);
    for name in names(&folder, "results", ".jsonl") {
        let new = json(&folder.run(&format!("merge results/{name}.jsonl --json")).success());
        assert_keeps_figures(&folder, &format!("results/{name}.jsonl"), &format!("results/{name}.json"), &new);
    }
}
