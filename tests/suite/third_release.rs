//! Files that the program of 0.1.0 wrote, as it was released. They are in `tests/compat/release-3`.

use crate::samples::{self, assert_keeps, assert_keeps_figures, json};
use crate::support::Folder;

fn copy_of(names: &[&str]) -> Folder {
    samples::copy_of("release-3", names)
}

#[test]
fn its_saves_replay_to_the_same_position_and_result() {
    let folder = copy_of(&["saves", "positions", "printed"]);
    let endings = folder.read("printed/endings.txt");
    assert_eq!(endings.lines().count(), 12);
    for (save, ending) in endings.lines().map(|line| line.split_once(".save ").unwrap()) {
        let old = json(&folder.read(&format!("positions/{save}.json")));
        let new = json(&folder.run(&format!("replay saves/{save}.save --position")).success());
        assert_keeps(&old, &new, save);
        assert_eq!((&old["pieces"], &old["stores"]), (&new["pieces"], &new["stores"]), "{save}");
        let story = folder.run(&format!("replay saves/{save}.save")).success();
        assert!(story.lines().last().unwrap().starts_with(ending.split(':').next().unwrap()), "{save}: {story}");
    }
}

#[test]
fn its_positions_open_on_the_games_in_the_program() {
    let folder = copy_of(&["positions", "printed"]);
    for line in folder.read("printed/perfts.txt").lines() {
        let (count, call) = line.split_once(' ').unwrap();
        let wind = if call.contains("tailwind") { " --set wind=returning" } else { "" };
        assert_eq!(folder.run(&format!("{call}{wind}")).success().trim(), count, "{call}");
    }
}

#[test]
fn its_short_digests_still_make_a_repetition_and_a_ko() {
    let folder = copy_of(&["positions"]);
    let turns = folder.run("turns chess --position positions/chess-repeating.json --json").success();
    assert_eq!(turns.matches(r#""result":"draw""#).count(), 1);
    let turns = folder.run("turns go --set size=13 --position positions/go-ko.json --json").success();
    assert!(turns.contains("place e5") && !turns.contains("place b2"), "{turns}");
}

#[test]
fn its_go_stones_stay_on_their_points() {
    let folder = copy_of(&["positions", "presets"]);
    for start in ["go --set size=13 --position positions/go-ko.json", "presets/go.toml"] {
        let turns = json(&folder.run(&format!("turns {start} --json")).success());
        let pieces = &turns["turns"][0]["position"]["pieces"];
        assert_eq!((&pieces["j9"], &pieces["l11"]), (&"black stone".into(), &"white stone".into()), "{start}");
    }
}

#[test]
fn a_snapshot_of_a_set_position_still_holds() {
    assert!(copy_of(&["rules"]).run("test rules").success().contains("1 passed, 0 failed"));
}

#[test]
fn its_results_give_the_same_figures_and_games() {
    let folder = copy_of(&["results"]);
    for name in ["think", "mcts"] {
        let new = json(&folder.run(&format!("merge results/{name}.jsonl --json")).success());
        assert_keeps_figures(&folder, &format!("results/{name}.jsonl"), &format!("results/{name}.json"), &new);
    }
    folder.run("merge results/mcts.jsonl --save-game 1 --save mcts.save").success();
}

#[test]
fn its_runs_go_on_under_the_rules_that_they_began_with_unless_their_bots_have_changed() {
    let folder = copy_of(&["results"]);
    let begun: String = folder.read("results/mcts.jsonl").split_inclusive('\n').take(3).collect();
    folder.write("begun.jsonl", begun);
    let call = "simulate connect-four --players mcts:20,random --games 6 --results begun.jsonl --resume --json";
    assert_keeps(&json(&folder.read("results/mcts.json")), &json(&folder.run(call).success()), "resumed");
    let call =
        "simulate tic-tac-toe --players think:5,random --games 6 --swap-seats --results results/think.jsonl --resume";
    assert!(folder.run(call).failure(1).contains("bots play differently"));
}
