//! `think` and the levels: how well they play, and what they keep.

use crate::support::{Folder, bots_choice, repository};
use houserules::bots::{BotSpec, Observations};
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
        let mut command = folder.command("simulate hex --set size=3 --players think:1 --games 30 --json");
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
    for damaged in [text.replacen("[", "[[1,1],", 1), text[..text.len() / 2].into(), text.replacen(":3,", ":999,", 1)] {
        std::fs::write(lesson, damaged).unwrap();
        assert_eq!(play("cache"), fresh);
        assert_eq!(std::fs::read_to_string(lesson).unwrap(), text);
    }
    assert_eq!(play("blocked"), fresh);
}

#[test]
fn a_variant_starts_from_its_parents_lesson() {
    let folder = Folder::new();
    let kept_after = |with: &str| {
        let mut command = folder.command(&format!("simulate hex --set size=3 {with} --players think:1 --games 1"));
        assert!(command.env("HOUSERULES_CACHE", folder.path("cache")).output().unwrap().status.success());
        std::fs::read_dir(folder.path("cache")).unwrap().count()
    };
    assert_eq!([kept_after("--with pie"), kept_after("")], [2, 2]);
}

/// The moves of a game that `play` saved, from a position.
fn moves_of(arguments: &str, position: &str) -> String {
    let folder = Folder::new().with("start.json", position);
    folder.run(&format!("play {arguments} --position start.json --save a.save")).success();
    let save = folder.read("a.save");
    save.lines().skip_while(|line| !line.starts_with("moves")).take_while(|line| *line != "]").collect()
}

#[test]
fn a_bot_that_has_lost_at_go_does_not_fill_its_own_eyes() {
    let stones =
        |owner: &str, cells: &str| Vec::from_iter(cells.split(' ').map(|cell| format!(r#""{cell}": "{owner} stone""#)));
    let pieces =
        [stones("black", "a1 a3 a5 b1 b2 b3 b4 b5"), stones("white", "c1 c2 c3 c4 c5 d1 d2 d3 d4 d5 e1 e3 e5")];
    let position = format!(r#"{{"turn": "black", "pieces": {{{}}}}}"#, pieces.concat().join(", "));
    let moves = moves_of("go --set size=5 --players medium,medium --seed 1", &position);
    assert!(moves.contains("black: pass") && !moves.contains("place"), "{moves}");
}

#[test]
fn a_beginner_opens_go_away_from_the_edge() {
    let go = houserules::load::game(&houserules::load::GameChoice::named("go")).unwrap();
    let log = Observations::of(&go, houserules::Seat(0), []).unwrap();
    for seed in 0..20 {
        let opening = go.decision_text(&bots_choice(&go, BotSpec::EASY, seed, &log));
        let cell = opening.strip_prefix("place ").unwrap();
        assert!(!cell.contains(['a', 'j', '1', '9']), "{opening}");
    }
}

#[test]
fn it_hunts_down_a_bare_king() {
    let position = r#"{"turn": "white", "pieces": {"a1": "white king", "b1": "white queen", "e5": "black king"}}"#;
    let folder = Folder::new().with("start.json", position);
    let said = folder.run("play chess --position start.json --players medium,easy --seed 1 --max-turns 80").success();
    assert!(said.contains("checkmate"), "{said}");
}

#[test]
fn it_solves_peg_solitaire() {
    let report = simulate("peg-solitaire --players think:1000 --games 1");
    assert_eq!(report["wins"]["solver"], 1);
    assert_eq!(simulate("peg-solitaire --players random --games 5")["lost"], 5);
}

#[test]
fn it_solves_a_puzzle_that_a_brief_lesson_cannot_teach() {
    assert_eq!(simulate("peg-solitaire --with bullseye --players medium --games 1")["wins"]["solver"], 1);
}

#[test]
fn it_sees_the_boxes_that_a_line_gives_away() {
    assert!(score("dots-and-boxes", "medium,mcts:300", 4) >= 0.75);
}

#[test]
fn it_plays_for_the_placings_in_a_game_that_is_too_long_to_practise_whole() {
    let game = "game toll\nplayers ann, bob, cy\nvar points in 0..999 for each player\nvar turns in 0..999 as bookkeeping\n\
                move owe(some in 0..3) { add some to my points }\nafter turn { add 1 to turns }\n\
                placings by lowest points\nend when turns = 450 { count_up }\n";
    let folder = Folder::new().with("toll.rules", game);
    let report =
        folder.run("simulate toll.rules --players random,think:1,random --games 10 --watch 0 --json").success();
    assert!(crate::samples::json(&report)["wins"]["bob"].as_u64().unwrap() >= 9, "{report}");
}

#[test]
fn bench_times_the_search_if_it_is_asked() {
    let speed = |flags| {
        let report = Folder::new().run(&format!("bench tic-tac-toe --seconds 0.02 --json {flags}")).success();
        crate::samples::json(&report)["positions_per_second"].as_f64()
    };
    assert!(speed("--think").unwrap() > 0.0 && speed("").is_none());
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
    let random_play = -0.125;
    for bot in ["mcts:100", "think:20"] {
        let report = simulate(&format!("kuhn-poker --players random,{bot} --games 1000"));
        assert!(report["payoffs"][1]["interval"][0].as_f64().unwrap() > random_play, "{report}");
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
