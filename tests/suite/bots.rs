//! The bots: how well they play, and that they know no more than their seat does.

use crate::support::{Folder, repository};
use houserules::bots::{Bot, BotSpec, Limits, Observations};
use houserules::load::{self, GameChoice};
use houserules::record::{Match, Opening};
use houserules::{Game, Seat};
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;

fn fixture(name: &str) -> String {
    repository(&format!("tests/lab/{name}.rules")).display().to_string()
}

fn game_from(text: &str) -> Game {
    let folder = Folder::new().with("game.rules", text);
    load::game(&GameChoice::named(folder.path("game.rules").display().to_string())).unwrap()
}

fn after(game: &Game, moves: &str) -> Match {
    let mut played = Match::new(game.clone(), 1, None).unwrap();
    Opening(moves.into()).play(&mut played).unwrap();
    played
}

fn opened(game: &str, moves: &str) -> Match {
    after(&load::game(&GameChoice::named(game)).unwrap(), moves)
}

fn log(played: &Match) -> Observations {
    Observations::of(played.game(), played.prompt().unwrap().seat, played.decisions()).unwrap()
}

fn answer(played: &Match, playouts: u32, seed: u64) -> String {
    let mut bot = Bot::new(played.game(), BotSpec::Iterations(playouts), seed);
    played.game().decision_text(&bot.choose(&log(played), &Limits::default()).unwrap())
}

fn simulate(game: &str, flags: &str) -> Value {
    let folder = Folder::new().with("game.rules", game);
    let game = if game.contains('\n') { "game.rules" } else { game };
    serde_json::from_str(&folder.run(&format!("simulate '{game}' {flags} --watch 0 --json")).success()).unwrap()
}

#[test]
fn a_bot_takes_a_win_and_blocks_a_loss() {
    for seed in 0..10 {
        assert_eq!(answer(&opened(&fixture("noughts"), "a1; a2; b1; b2"), 1, seed), "place c1");
        assert_eq!(answer(&opened(&fixture("noughts"), "a1; b2; b1"), 20, seed), "place c1");
    }
}

#[test]
fn a_bot_never_loses_three_in_a_row() {
    for (players, loser) in [("mcts:5000,random", "nought"), ("random,mcts:5000", "cross")] {
        assert_eq!(simulate(&fixture("noughts"), &format!("--players {players} --games 40"))["wins"][loser], 0);
    }
    assert_eq!(simulate("tic-tac-toe", "--players random,mcts:5000 --games 1000")["wins"]["cross"], 0);
    assert_eq!(simulate(&fixture("noughts"), "--players mcts:5000 --games 10")["draws"], 10);
}

#[test]
fn a_bot_beats_random_play_from_either_seat() {
    for game in ["checkers", "evasion-grid", "evasion-diamond"] {
        let report = simulate(game, "--players mcts:100,random --swap-seats --games 4");
        let results = report["results"].as_array().unwrap();
        let bot = results.iter().find(|figure| figure["name"] == "bot 1 (mcts:100) wins").unwrap();
        assert_eq!(bot["games"], 4, "{game}");
    }
}

#[test]
fn a_bot_plays_for_itself_among_three() {
    let game = "game heap\nplayers ann, bob, cy\nboard square(2)\npieces pawn\nvar left in 0..9 = 9\n\
                move grab { choose some in 1..3 where some <= left; take some from left }\n\
                end when left = 0 { win(me) }\n";
    let wins = &simulate(game, "--players random,mcts:200,random --games 100")["wins"];
    assert!(wins["bob"].as_u64().unwrap() > 60, "{wins}");
}

#[test]
fn a_bot_wins_monty_hall_two_times_in_three() {
    let wins = simulate(&fixture("monty"), "--players mcts:200,random --games 600")["wins"]["guest"].as_u64().unwrap();
    assert!((365..=435).contains(&wins), "{wins} of 600");
}

#[test]
fn the_opponents_evaders_make_no_difference_to_a_bot() {
    let games = ["a6 b6", "c6 f6"].map(|evaders| {
        opened("evade", &format!("choose_evaders a1 d1; choose_evaders {evaders}; d1-d2; c6-c5; a1-a2; c5-c4"))
    });
    assert_eq!(log(&games[0]), log(&games[1]));
    for seed in 0..3 {
        assert_eq!(answer(&games[0], 100, seed), answer(&games[1], 100, seed));
    }
}

#[test]
fn a_bot_does_not_throw_away_a_won_game_by_freezing_with_its_evader() {
    // The Evader on a5 stands beside two enemies, and steps home to a6.
    let moves = "choose_evaders a1 b1; choose_evaders e6 f6; a1-a2; a6-b5; a2-a3; f6-f5; a3-a4; f5-f6; a4-a5; f6-f5";
    let mut played = opened("evade", moves);
    while played.prompt().unwrap().seat != Seat(0) {
        played.play(&houserules::Decision::STOP).unwrap();
    }
    for seed in 0..5 {
        assert_eq!(answer(&played, 50, seed), "step a5 up a6");
    }
}

#[test]
fn a_secret_does_not_blind_a_bot_to_a_reply_that_wins_at_once() {
    let game = "game bait\nplayers one, two\nboard square(8)\npieces stone\nmark x for each player\nhide x from others\n\
                setup turn dig { secretly choose spot in row(1); add x to spot }\n\
                move decline { draw }\n\
                move bite { as opponent { choose to in cells; if to is h8 { win(me) } else { lose(me) } } }\n";
    for seed in 0..5 {
        assert_eq!(answer(&after(&game_from(game), "a1; b1"), 20, seed), "decline");
    }
}

#[test]
fn a_bot_finds_a_world_among_more_than_it_can_hold() {
    // There are 4096 codes. Only the one that has been read out wins.
    let game = "game safe\nplayers thief, owner\nboard rectangle(6, 1)\npieces pawn\n\
                mark digit up to 4\nhide digit from everyone\nmark told up to 4\n\
                setup { for each dial in cells { secretly choose n in 1..4 at random; set digit of dial to n } }\n\
                turn {\n for each dial in cells { set told of dial to digit of dial }\n\
                choose guess in 1..4\n if guess = digit of a1 { win(thief) } else { win(owner) }\n}\n";
    assert_eq!(simulate(game, "--players mcts:50,random --games 10")["wins"]["thief"], 10);
}

#[test]
fn free_moves_do_not_send_a_bot_round_in_circles() {
    let game = "game fidget\nplayers one, two\nboard square(2)\npieces stone\nvar lamp\n\
                free move flick { set lamp to not lamp }\nmove place(to in empty) { put stone on to }\n\
                end when no empty { win(me) }\n";
    let report = simulate(game, "--players mcts:50 --games 10");
    assert_eq!(report["wins"]["two"], 10);
    let mut played = after(&game_from(game), "a1");
    let mut bot = Bot::new(played.game(), BotSpec::Iterations(50), 1);
    for _ in 0..40 {
        if !played.is_over() {
            played.play(&bot.choose(&log(&played), &Limits::default()).unwrap()).unwrap();
        }
    }
    assert!(played.is_over());
}

#[test]
fn a_bot_that_is_cancelled_or_out_of_time_still_answers() {
    let played = opened("evasion-grid", "a1-a2");
    let cancelled = Limits { cancel: Some(Arc::new(true.into())), ..Limits::default() };
    let flagging = Limits { clock: Some(Duration::from_millis(40)), threads: Some(2), ..Limits::default() };
    for limits in [cancelled, flagging] {
        let mut bot = Bot::new(played.game(), "mcts:1000m".parse().unwrap(), 1);
        assert!(played.legal().unwrap().contains(&bot.choose(&log(&played), &limits).unwrap()));
    }
}

#[test]
fn a_bot_follows_an_undo() {
    let (long, short) = (opened(&fixture("noughts"), "a1; a2; b1; b2"), opened(&fixture("noughts"), "a1; b2; a2"));
    let mut bot = Bot::new(long.game(), BotSpec::Iterations(100), 1);
    let texts =
        [&long, &short].map(|played| long.game().decision_text(&bot.choose(&log(played), &Limits::default()).unwrap()));
    assert_eq!(texts, ["place c1", "place a3"]);
}

#[test]
fn a_bot_plays_on_from_a_position() {
    let position = r#"{"turn": "nought", "pieces": {"a1": "cross stone", "b1": "cross stone", "b2": "nought stone"}}"#;
    let folder = Folder::new().with("start.json", position);
    folder
        .run(&format!("play '{}' --position start.json --players medium,medium --save a.save", fixture("noughts")))
        .success();
    assert!(folder.read("a.save").contains("nought: place c1"));
}
