//! Native code and the interpreter play the same games, and break down in the same places.

use crate::programs::{BOARDS_OF_EVERY_WIDTH, LARGE_GAME};
use crate::random_rules::random_rules;
use crate::support::{Folder, cases_that_play, from_text, run, shipped_games_and_house_rules, stacked};
use houserules::internal::{Gear, compile_with_calls, in_gear};
use houserules::{Fault, Game, Random, State};

const HAS_NATIVE_CODE: bool = cfg!(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64")));

#[derive(Debug, PartialEq)]
struct Reached {
    state: State,
    choices: u32,
    decisions: u64,
}

#[test]
fn they_agree_on_every_shipped_game_and_house_rule() {
    for (name, game) in shipped_games_and_house_rules() {
        let is_native = assert_gears_agree(&game, 4, &name);
        assert_eq!(is_native, HAS_NATIVE_CODE, "{name}");
    }
}

#[test]
fn they_agree_on_random_rules() {
    for seed in 0..std::env::var("RANDOM_RULE_SETS").map_or(60, |count| count.parse().unwrap()) {
        let text = random_rules(seed);
        let game = from_text(&text);
        let game = if seed % 4 == 0 { compile_with_calls(game.recipe().clone()).unwrap() } else { game };
        assert_eq!(assert_gears_agree(&game, 4, &text), HAS_NATIVE_CODE, "{text}");
    }
}

#[test]
fn they_agree_on_picks_rounds_and_dice() {
    for (name, game) in cases_that_play(&["several", "rounds", "dice"]) {
        assert_gears_agree(&game, 3, &name);
    }
}

#[test]
fn they_agree_at_every_width_of_board() {
    for (board, _) in [("square(8)", 64), ("square(11)", 128)].into_iter().chain(BOARDS_OF_EVERY_WIDTH) {
        let is_native = assert_gears_agree(&from_text(&format!("{LARGE_GAME}\nboard {board}")), 2, board);
        assert_eq!(is_native, HAS_NATIVE_CODE, "{board}");
    }
}

#[test]
fn they_break_down_alike() {
    let late = "count of pieces = 9";
    let troubles = [
        ("after turn { set n to 100 / (9 - count of pieces) }".to_owned(), "zero"),
        ("after turn { set n to min(1, count of pieces * 1100000000000000000) }".to_owned(), "large"),
        (format!("after turn when {late} {{ repeat 5000000 {{ set n to 1 - n }} }}"), "never to end"),
        (format!("move guess(x in 1..1100, y in 1..1000) {{ need {late} }}"), "choices"),
    ];
    for (rule, cause) in troubles {
        let base = "game g\nplayers a, b\nboard square(4)\npiece stone\nvar n in 0..99\nmove place(to in empty) { put stone on to }";
        let game = from_text(&format!("{base}\n{rule}"));
        assert_gears_agree(&game, 2, &rule);
        let fault = play(&game, 0).1.expect_err(&rule);
        assert!(fault.to_string().contains(cause), "{fault}");
    }
}

#[test]
fn they_agree_on_negative_numbers_and_on_many_choices() {
    let text = "game g\nplayers a, b\nboard square(6)\npiece stone\nvar n in -999..999\n\
        move place(to in empty, other in cells) { choose k in n..n + 9; put stone on to; set n to k / 3 - k mod 7 + 50 / (-2 - row of other) }\n\
        end when no empty { draw }";
    assert_gears_agree(&from_text(text), 4, text);
}

#[test]
fn a_long_run_changes_gear_without_changing_its_games() {
    let game = stacked("connect-four", &[]);
    let ends = |game: &Game| {
        let (start, mut runner, mut random) = (game.start().unwrap(), game.runner(), Random::new(1));
        let end = |_| runner.load(&start).and_then(|()| runner.playout(&mut random, 50)).unwrap().turns;
        (0..8000).map(end).collect::<Vec<_>>()
    };
    assert!(!game.is_native());
    assert_eq!(ends(&game), ends(&in_gear(&game, Gear::Interpreter)));
    assert_eq!(game.is_native(), HAS_NATIVE_CODE);
}

#[test]
fn a_playout_from_a_state_is_the_one_that_follows_loading_it() {
    for name in ["connect-four", "evasion-diamond", "backgammon", "kuhn-poker"] {
        let game = stacked(name, &[]);
        game.go_native();
        let (mut paused, mut straight) = (game.runner(), game.runner());
        let (mut state, mut random) = (game.start().unwrap(), Random::new(1));
        for turns in [0, 1, 2, 5, 20, 1000, 1] {
            let mut same_random = random.clone();
            paused.load(&state).unwrap();
            let one = paused.playout(&mut random, turns).unwrap();
            let other = straight.playout_from(&state, &mut same_random, turns).unwrap();
            assert_eq!(
                (one.outcome, one.decisions, one.turns),
                (other.outcome, other.decisions, other.turns),
                "{name}"
            );
            state = paused.state();
            assert_eq!(straight.state(), state, "{name}");
        }
    }
}

#[test]
fn a_flag_forces_the_interpreter() {
    assert_eq!(run("bench hex --seconds 0.01").stdout.contains("native code"), HAS_NATIVE_CODE);
    assert!(run("bench hex --seconds 0.01 --interpret").stdout.contains("the interpreter"));
}

#[test]
fn a_profile_names_the_dearest_line_and_why_it_goes_cell_by_cell() {
    let rules = "game g\nplayers a, b\nboard square(8)\npiece stone\nmove place(to in empty) { put stone on to }\n\
        end when no empty { draw }\nend when any cell in mine where count of flood(cell, mine) > 30 { win(me) }\n";
    let ran = Folder::new().with("g.rules", rules).run("bench g.rules --profile --seconds 0.05");
    let profile: Vec<&str> = ran.stdout.lines().skip_while(|line| !line.starts_with("Where")).collect();
    assert!(profile[1].contains("g.rules:7  end when any cell"), "{ran}");
    assert!(profile[2].contains("cell by cell") && profile[2].contains("a flood of its own"), "{ran}");
}

/// Says whether there was native code to compare.
pub fn assert_gears_agree(game: &Game, games: u64, context: &str) -> bool {
    let (interpreted, is_native) = (in_gear(game, Gear::Interpreter), game.go_native());
    for seed in 0..games {
        assert_eq!(play(game, seed), play(&interpreted, seed), "seed {seed} of\n{context}");
    }
    is_native
}

/// Single decisions, as a search makes them, between playouts.
fn play(game: &Game, seed: u64) -> (Vec<Reached>, Result<(), Fault>) {
    let (mut runner, mut random, mut seen) = (game.runner(), Random::new(seed), Vec::new());
    let result = game.start().and_then(|start| {
        runner.load(&start)?;
        for turns in [1, 2, 5, 20, 150] {
            for _ in 0..3 {
                if runner.choices() > 0 {
                    runner.take(runner.random_choice(&mut random))?;
                    runner.load(&runner.state())?;
                }
            }
            let playout = runner.playout(&mut random, turns)?;
            seen.push(Reached { state: runner.state(), choices: runner.choices(), decisions: playout.decisions });
        }
        Ok(())
    });
    (seen, result)
}
