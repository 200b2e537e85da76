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
fn they_agree_where_play_leaves_what_the_sample_saw() {
    // No sampled game gets as far as the 600th turn.
    let base = "game g\nplayers a, b\nboard square(6)\npieces man, king\ntag shiny\nmark trail for the turn\nvar n in 0..999\n\
        setup { for each player { put man on rank(1) } }\nafter turn { add 1 to n }\n\
        move step(piece in if n > 600 then pieces else mine) {\n\
          choose way in directions, to in reach(piece, way); need to is empty and to not in trail\n\
          go(piece, to); if n > 600 { make to king; add shiny to to }\n}\n\
        after step { put man on to and (if n > 600 then cells else empty) }\n\
        before turn when n > 600 { add trail to row(3) }\n";
    let late = |rule| {
        format!(
            "after step when n = {} {{ if to in row(2) {{ take shiny from column({}) }} }}\n",
            600 + rule,
            1 + rule % 6
        )
    };
    for rules in [0, 150] {
        let game = from_text(&format!("{base}{}", (0..rules).map(late).collect::<String>()));
        assert_eq!(game.program().code.len() > 1_000, rules > 0);
        assert_eq!(game.go_native(), HAS_NATIVE_CODE);
        let end = |game: &Game, seed| {
            let mut runner = game.runner();
            let playout = runner.playout_from(&game.start().unwrap(), &mut Random::new(seed), 800).unwrap();
            (playout.turns, runner.state())
        };
        for seed in 0..4 {
            assert_eq!(end(&game, seed).0, 800);
            assert_eq!(end(&game, seed), end(&in_gear(&game, Gear::Interpreter), seed), "{rules} rules");
        }
    }
}

#[test]
fn they_agree_on_lines_and_rays_of_one_word() {
    let boards =
        ["square(8)", "rectangle(9, 7)", "rectangle(10, 6)", "rectangle(3, 9)", "hexagon(4)", "square(6) without [c3]"];
    for (board, length) in boards.into_iter().zip([3, 5, 8, 4, 6, 2]) {
        let text = format!(
            "game g\nplayers a, b\nboard {board}\npiece stone\nvar n in 0..9999\n\
            move place(to in empty) {{\n put stone on to\n\
              for each way in directions {{ let line = run(to, way, enemy); if any (mine and ahead(line, way)) {{ give(line, me) }} }}\n}}\n\
            after turn {{ add count of slides(mine, directions) + count of run(mine, directions, enemy) to n }}\n\
            after turn {{ add count of (total ahead(run(mine, way, enemy), way) for each way in directions) to n }}\n\
            after turn when lines(mine, {length}) {{ add 1 to n }}\nend when no empty {{ draw }}"
        );
        assert_gears_agree(&from_text(&text), 6, &text);
    }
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
