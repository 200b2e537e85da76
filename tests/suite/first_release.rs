//! The first release's games, and files that its program wrote. They are in `tests/compat/release-1`.

use crate::samples::{self, assert_keeps, assert_keeps_figures, files_in, json};
use crate::support::{Folder, repository};
use houserules::load::{GameChoice, Loader};
use std::path::PathBuf;

fn sample(name: &str) -> PathBuf {
    repository("tests/compat/release-1").join(name)
}

fn copy_of(names: &[&str]) -> Folder {
    samples::copy_of("release-1", names)
}

#[test]
fn its_games_pass_their_own_tests() {
    assert_eq!(copy_of(&["games"]).run("test games").success(), "318 passed, 0 failed\n");
}

#[test]
fn its_games_are_read_from_the_samples_and_never_from_the_program() {
    let loader = Loader { folder: sample(""), ..Loader::default() };
    let names = files_in(&sample("games")).into_iter().map(|file| file.to_string_lossy().into_owned());
    let rule_files: Vec<_> = names.filter(|name| name.ends_with(".rules") && !name.contains(".test.")).collect();
    assert_eq!(rule_files.len(), 64);
    for name in rule_files.iter().filter(|name| *name != "prelude.rules" && !name.starts_with("any")) {
        let sources = loader.sources(&GameChoice::named(format!("games/{name}"))).unwrap();
        for (file, path) in sources.recipe.files.iter().zip(sources.paths) {
            let path = path.unwrap_or_else(|| panic!("{name} takes {} from the program", file.name));
            assert!(path.starts_with(sample("games")) && std::fs::read_to_string(path).unwrap() == file.text);
        }
    }
}

#[test]
fn copies_of_its_house_rules_pass_their_tests_on_the_games_in_the_program() {
    let folder = Folder::new();
    let is_house_rule = |file: &PathBuf| file.iter().count() == 2 && !file.to_string_lossy().contains(".test.");
    for file in files_in(&sample("games")).into_iter().filter(is_house_rule) {
        // The blank line keeps the loader from taking a copy for the shipped file itself.
        let text = std::fs::read_to_string(sample("games").join(&file)).unwrap() + "\n";
        folder.write(&format!("mine/{}", file.display()), text);
    }
    assert_eq!(folder.run("test mine").success(), "141 passed, 0 failed\n");
}

#[test]
fn its_saves_replay_to_the_same_position_and_result() {
    let folder = copy_of(&["saves", "positions"]);
    let endings = folder.read("saves/endings.txt");
    assert_eq!(endings.lines().count(), 23);
    for (save, ending) in endings.lines().map(|line| line.split_once(".save ").unwrap()) {
        let old = json(&folder.read(&format!("positions/{save}.json")));
        let new = json(&folder.run(&format!("replay saves/{save}.save --position")).success());
        assert_keeps(&old, &new, save);
        assert_eq!(old["pieces"], new["pieces"], "{save}");
        let story = folder.run(&format!("replay saves/{save}.save")).success();
        let verdict = ending.trim_end_matches('.').rsplit(". ").next().unwrap().replace("The game is a draw", "draw");
        assert!(story.lines().last().unwrap().to_lowercase().starts_with(&verdict.to_lowercase()), "{save}: {story}");
    }
}

#[test]
fn its_paused_games_go_on() {
    let folder = copy_of(&["saves"]);
    let resume = |save: &str, moves: &str| {
        folder.run_with_input(&format!("play --resume saves/{save}.save"), moves).success();
        json(&folder.run(&format!("replay saves/{save}.save --position")).success())
    };
    assert_eq!(resume("chess-repeating", "f6-g8\n")["result"], "draw");
    assert_eq!(resume("evade-paused", "a1-a2\n")["pieces"]["a2"], "south evader");
    folder.run_with_input("play --resume saves/magic-hats-paused.save", "d2xf4\n").success();
    assert!(folder.read("saves/magic-hats-paused.save").contains("chance: win_hat zotting"));
}

#[test]
fn its_positions_open_on_its_games_and_on_those_in_the_program() {
    let counts = [
        ("chess", "chess", 25),
        ("chess", "chess-repeating", 27),
        ("chinese-checkers", "chinese-checkers", 55),
        ("evade", "evade-paused", 16),
        ("evasion-diamond", "evasion-diamond", 7),
        ("evasion-grid", "evasion-grid", 2),
        ("magic-hats", "magic-hats-paused", 144),
        ("oware", "oware", 2),
        ("international-draughts", "international-draughts", 0),
    ];
    for folder in [copy_of(&["positions", "games"]), copy_of(&["positions"])] {
        for (game, position, turns) in counts {
            let printed = folder.run(&format!("perft {game} 1 --position positions/{position}.json")).success();
            assert_eq!(printed, format!("{turns}\n"), "{position}");
        }
    }
}

#[test]
fn its_position_keeps_the_history_that_makes_a_draw() {
    let turns = copy_of(&["positions", "games"]).run("turns chess --position positions/chess-repeating.json --json");
    assert_eq!(turns.success().matches(r#""result":"draw""#).count(), 1);
}

#[test]
fn its_presets_choose_the_same_games() {
    for folder in [copy_of(&["presets", "games"]), copy_of(&["presets"])] {
        for (preset, turns) in [("evade-series", 15), ("evasion", 3763), ("small-equi", 21)] {
            assert_eq!(folder.run(&format!("perft presets/{preset}.toml 1")).success(), format!("{turns}\n"));
        }
    }
}

#[test]
fn its_results_give_the_same_figures() {
    let folder = copy_of(&["results"]);
    for (name, files) in [("shards", "shard-1 shard-2"), ("balance", "balance"), ("versus", "versus")] {
        let files: Vec<_> = files.split(' ').map(|file| format!("results/{file}.jsonl")).collect();
        let new = json(&folder.run(&format!("merge {} --json", files.join(" "))).success());
        assert_keeps_figures(&folder, &files[0], &format!("results/{name}.json"), &new);
    }
}

#[test]
fn its_run_that_was_cut_short_resumes_to_the_same_figures() {
    let folder = copy_of(&["results", "games"]);
    let call = "simulate tic-tac-toe --players random --games 12 --results results/cut-short.jsonl --resume --json";
    assert_keeps(&json(&folder.read("results/cut-short.json")), &json(&folder.run(call).success()), "resumed");
}

/// If this fails, the bots play differently. Where that is meant, `BOTS` and `PLAIN_BOTS` in `src/lab/results.rs` must go up.
#[test]
fn its_bots_games_play_out_again_from_their_seeds() {
    let folder = copy_of(&["results"]);
    for game in 1..=8 {
        let call = format!("merge results/shard-1.jsonl results/shard-2.jsonl --save-game {game} --save {game}.save");
        folder.run(&call).success();
    }
}
