//! `think` and the levels: how well they play, and what they keep.

use crate::support::{Folder, repository};
use serde_json::Value;

fn simulate(arguments: &str) -> Value {
    serde_json::from_str(&Folder::new().run(&format!("simulate {arguments} --watch 0 --json")).success()).unwrap()
}

/// The first bot's score, over games from every seat.
fn score(game: &str, players: &str, games: u32) -> f64 {
    let report = simulate(&format!("{game} --players {players} --swap-seats --games {games}"));
    let wins = |bot: &str| {
        let is_its = |figure: &&Value| figure["name"].as_str().unwrap().starts_with(bot);
        report["results"].as_array().unwrap().iter().find(is_its).unwrap()["value"].as_f64().unwrap()
    };
    (1.0 + wins("bot 1") - wins("bot 2")) / 2.0
}

#[test]
fn it_beats_plain_tree_search_at_games_of_moving_and_of_filling() {
    for game in ["breakthrough", "hex --set size=7"] {
        assert!(score(game, "think:50,mcts:50", 10) >= 0.8, "{game}");
    }
}

#[test]
fn it_fences_off_room_where_that_wins() {
    assert!(score("amazons", "think:100,mcts:100", 6) >= 0.8);
}

#[test]
fn it_learns_to_lose_where_that_wins() {
    assert!(score("checkers --with misere", "medium,random", 6) > 0.8);
}

#[test]
fn it_finds_the_goal_in_a_game_that_random_play_never_ends() {
    let report = simulate("chinese-checkers --players medium --games 2 --max-turns 400");
    assert_eq!(report["unfinished"], 0);
}

#[test]
fn the_levels_are_in_order() {
    let ataxx = format!("'{}'", repository("tests/lab/ataxx.rules").display());
    assert!(score(&ataxx, "easy,random", 10) >= 0.8);
    assert!(score(&ataxx, "medium,easy", 6) >= 0.8);
}

#[test]
fn it_never_loses_at_tic_tac_toe() {
    let report = simulate("tic-tac-toe --players random,think:300 --games 300");
    assert_eq!(report["wins"]["cross"], 0);
}

#[test]
fn a_seed_fixes_a_run_whether_the_cache_is_empty_full_damaged_or_unusable() {
    let folder = Folder::new().with("blocked", "a file where the folder should be");
    let play = |cache: &str| {
        let mut command = folder.command("simulate hex --set size=3 --with misere --players think:1 --games 30 --json");
        let output = command.env("HOUSERULES_CACHE", folder.path(cache)).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
        output.stdout
    };
    let fresh = play("cache");
    let kept: Vec<_> = std::fs::read_dir(folder.path("cache")).unwrap().map(|entry| entry.unwrap().path()).collect();
    let [lesson] = &kept[..] else { panic!("{kept:?}") };
    let (text, written) = (std::fs::read_to_string(lesson).unwrap(), lesson.metadata().unwrap().modified().unwrap());
    assert_eq!(play("cache"), fresh);
    assert_eq!(lesson.metadata().unwrap().modified().unwrap(), written, "it learnt the game again");
    for damaged in [text.replacen("[", "[1,", 1), text[..text.len() / 2].into(), text.replace(":1,", ":999,")] {
        std::fs::write(lesson, damaged).unwrap();
        assert_eq!(play("cache"), fresh);
        assert_eq!(std::fs::read_to_string(lesson).unwrap(), text);
    }
    assert_eq!(play("blocked"), fresh);
}

#[test]
fn it_solves_peg_solitaire() {
    let report = simulate("peg-solitaire --players think:1000 --games 1");
    assert_eq!(report["wins"]["solver"], 1);
    assert_eq!(simulate("peg-solitaire --players random --games 5")["lost"], 5);
}

#[test]
fn a_win_counts_for_each_of_its_winners_and_payoffs_are_reported() {
    let report = simulate("whist --players random --games 200");
    let (wins, payoffs) = (&report["wins"], &report["payoffs"]);
    assert!(wins["north"] == wins["south"] && wins["east"] == wins["west"], "{report}");
    assert_eq!(wins["north"].as_u64().unwrap() + wins["east"].as_u64().unwrap(), 200);
    assert_eq!(payoffs[0]["value"].as_f64().unwrap(), -payoffs[1]["value"].as_f64().unwrap());
}

#[test]
fn bots_play_for_the_payoff() {
    let random_play = 0.125;
    for bot in ["mcts:100", "think:100"] {
        let report = simulate(&format!("kuhn-poker --players {bot},random --games 1000"));
        assert!(report["payoffs"][0]["interval"][0].as_f64().unwrap() > random_play, "{report}");
    }
}

/// If this fails, a bot plays other games than before. Where that is meant, raise `BOTS` in `src/lab/results.rs`, and
/// add what this prints to `tests/compat/bots` under the new number.
#[test]
fn every_bot_plays_as_it_did_when_bots_got_its_number() {
    let (folder, mut number, mut games) = (crate::samples::copy_of("release-2", &["games"]), 0, String::new());
    for (run, (game, players)) in [
        ("connect-four", "think:5,mcts:20"),
        ("tic-tac-toe", "easy,medium"),
        ("kuhn-poker", "think:5,mcts:20"),
        ("goofspiel --set size=4", "think:5,random"),
    ]
    .into_iter()
    .enumerate()
    {
        folder
            .run(&format!("simulate {game} --players {players} --games 2 --threads 1 --results {run}.jsonl"))
            .success();
        let header = crate::samples::json(folder.read(&format!("{run}.jsonl")).lines().next().unwrap());
        number = header["engine"]["bots"].as_u64().unwrap();
        for played in 1..=2 {
            folder.run(&format!("merge {run}.jsonl --save-game {played} --save {run}-{played}.save")).success();
            let save = folder.read(&format!("{run}-{played}.save"));
            let moves = save.lines().skip_while(|line| !line.starts_with("moves")).take_while(|line| *line != "]");
            games += &format!("{game}, {players}: {}\n", moves.skip(1).map(str::trim).collect::<String>());
        }
    }
    let kept = std::fs::read_to_string(crate::support::repository(&format!("tests/compat/bots/{number}.txt")));
    assert!(kept.is_ok_and(|kept| kept == games), "the bots numbered {number} now play:\n{games}");
}
