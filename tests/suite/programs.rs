//! The plain and the optimised program agree at every decision, and stacked rules play together.

use crate::random_rules::random_rules;
use crate::support::{cases_that_play, from_text, shipped_games_and_house_rules, stacked};
use houserules::internal::{Gear, in_gear};
use houserules::load::{self, ShippedGame};
use houserules::{Game, Outcome, Random, Seat, State, Status, Viewer};
use std::collections::BTreeMap;

/// Playouts are compared from one decision in this many.
const PLAYOUT_STRIDE: usize = 17;
const PLAYOUT_TURNS: u64 = 12;
/// How many states the plain program may go through to find the one that a playout reached.
const MOST_SEARCHED: usize = 300;

#[test]
fn both_programs_agree_on_every_shipped_game_and_house_rule() {
    for (name, game) in shipped_games_and_house_rules() {
        assert_programs_agree(&game, 2, 150, &name);
    }
}

#[test]
fn both_programs_agree_on_random_rules() {
    let mut decisions = 0;
    let count = std::env::var("RANDOM_RULE_SETS").map_or(100, |count| count.parse().unwrap());
    for seed in 0..count {
        let text = random_rules(seed);
        let game = from_text(&text);
        decisions += assert_programs_agree(&game, 2, 30, &text);
    }
    assert!(decisions > 10 * count, "the random games are too short to show anything: {decisions} decisions");
}

#[test]
fn both_programs_agree_on_picks_rounds_and_dice() {
    for (name, game) in cases_that_play(&["several", "rounds", "dice"]) {
        assert_programs_agree(&game, 3, 60, &name);
    }
}

#[test]
fn both_programs_agree_at_every_width_of_board() {
    for (board, bits) in BOARDS_OF_EVERY_WIDTH {
        let game = from_text(&format!("{LARGE_GAME}\nboard {board}"));
        assert!(game.listing().contains(&format!("; {bits} bits to a set")), "{board}");
        assert_eq!(assert_programs_agree(&game, 1, 40, board), 40);
    }
}

/// With the bits to a set that each needs.
pub const BOARDS_OF_EVERY_WIDTH: [(&str, u32); 5] =
    [("rhombus(14)", 256), ("square(21)", 512), ("hexagon(17)", 1024), ("square(40)", 2048), ("triangle(56)", 4096)];

/// It uses most instructions on sets, with few pieces, so that going cell by cell stays quick.
pub const LARGE_GAME: &str = "game large
players a, b
pieces man, king
tag hat up to 3
mark trail
history seen up to 4
setup { for each player { put man on rank(2) and edges; put king on corners and rank(1) } }
move slide(piece in my pieces) {
  choose to in slides(piece, directions) except mine where distance(piece, to) mod 9 = 1
  if to is enemy { give(to, me) } else { add trail to piece; go(piece, to); add hat to piece }
}
move trade(piece in my man, other in enemy man) { swap(piece, other) }
move sow(to in empty neighbours(flood(my king, trail or mine))) { put man on [to, mirror(to)] }
move cull(piece in my hat) { need count of my man > 3 or lines(mine, 3); remove(piece) }
after turn { for each piece in my hat by -hat of piece { take hat from piece }; remember(seen) }
afterwards repeats(seen) < 3
";

#[test]
fn counts_are_compared_and_added_a_set_at_a_time() {
    let conditions = [
        "count of (neighbours(to) and mine) in 1..2",
        "count of (neighbours(to) and mine) >= count of (ahead(to, orthogonals) and enemy)",
        "count of run(to, left, pieces) + count of run(to, right, pieces) < 3",
        "count of (to or run(to, diagonals, empty)) != 3",
        "seeds of to + row of to > 3",
        "seeds of to <= n",
        "(if to in edges then seeds of to else 2) = 2",
        "distance(to, last) <= (if n > 2 then 1 else 3)",
    ];
    for condition in conditions {
        let game = from_text(&format!(
            "game g\nplayers a, b\nboard square(5)\npiece stone\nmark seeds up to 5\nvar n in 0..7\nvar last in cells\n\
            move place(to in empty) {{ need {condition}; put stone on to; set last to to }}\n\
            move drop(to in empty corners) {{ put stone on to }}\n\
            move sow(to in column(2)) {{ add 1 to seeds of neighbours(to); take 1 from seeds of to }}\n\
            after turn {{ set n to (total seeds of cell for each cell in empty) mod 8 }}"
        ));
        assert!(!game.listing().contains("Next"), "{condition}");
        assert_programs_agree(&game, 3, 40, condition);
    }
}

#[test]
fn every_pair_of_special_rules_plays_to_an_end() {
    let shipped = shipped("evasion-diamond");
    let rules: Vec<_> = shipped.house_rules.iter().filter(|rule| !rule.is_for_any_game).collect();
    let game = stacked(
        &shipped.name,
        &rules.iter().filter(|rule| !rule.is_included).map(|rule| &*rule.name).collect::<Vec<_>>(),
    );
    assert!(rules.len() >= 15);
    let (mut random, mut finished, mut played) = (Random::new(1), 0, 0);
    for (place, one) in rules.iter().enumerate() {
        for other in &rules[place + 1..] {
            // Both players take both rules, so that each meets the other as friend and as enemy.
            let names = [&one.name, &other.name].map(|name| name.replace('-', "_"));
            let (mut state, mut picked) = (game.start().unwrap(), 0);
            while game.view(&state, Viewer::Referee).setup_turn.is_some() {
                let mut legal = game.legal(&state).unwrap();
                let is_wanted =
                    |text: String| text.split(' ').nth(1).is_some_and(|word| names.iter().any(|name| name == word));
                if legal.iter().any(|decision| is_wanted(game.decision_text(decision))) {
                    legal.retain(|decision| is_wanted(game.decision_text(decision)));
                    picked += 1;
                }
                state = game.apply(&state, &legal[random.below(legal.len() as u32) as usize]).unwrap();
            }
            assert_eq!(picked, 4, "{names:?}");
            let mut runner = game.runner();
            for _ in 0..5 {
                runner.load(&state).unwrap();
                finished += u32::from(runner.playout(&mut random, 1000).unwrap().outcome.is_some());
                played += 1;
            }
        }
    }
    assert!(finished * 100 >= played * 95, "only {finished} of {played} games ended");
}

#[test]
fn every_allowed_pair_of_hat_variants_plays_to_an_end() {
    let shipped = shipped("magic-hats");
    let variants: Vec<_> = shipped
        .house_rules
        .iter()
        .filter(|rule| !rule.is_included && !rule.is_for_any_game)
        .map(|rule| &*rule.name)
        .collect();
    assert!(variants.len() >= 7);
    let mut random = Random::new(1);
    for (place, &one) in variants.iter().enumerate() {
        for &other in variants[place + 1..].iter().filter(|other| !(one.ends_with("draft") && other.ends_with("draft")))
        {
            let game = stacked(&shipped.name, &[one, other]);
            let (start, mut runner) = (game.start().unwrap(), game.runner());
            for _ in 0..20 {
                runner.load(&start).unwrap();
                assert!(runner.playout(&mut random, 5000).unwrap().outcome.is_some(), "{one} with {other}");
            }
        }
    }
}

#[test]
fn playouts_give_the_known_odds_of_tic_tac_toe() {
    let game = stacked("tic-tac-toe", &[]);
    let (start, mut runner, mut random) = (game.start().unwrap(), game.runner(), Random::new(1));
    let (mut first_wins, mut draws, mut decisions) = (0, 0, 0);
    for _ in 0..20_000 {
        runner.load(&start).unwrap();
        let playout = runner.playout(&mut random, 100).unwrap();
        assert_eq!(playout.decisions, playout.turns);
        first_wins += i32::from(matches!(playout.outcome, Some(Outcome::Win { seat: Seat(0), .. })));
        draws += i32::from(playout.outcome == Some(Outcome::Draw));
        decisions += playout.decisions;
    }
    // 737/1260 and 8/63 of the games, which last 7.626 turns on average.
    assert!((first_wins - 11_698).abs() < 250 && (draws - 2_540).abs() < 170, "{first_wins} {draws}");
    assert!(decisions.abs_diff(152_524) < 700, "{decisions}");
}

#[test]
fn a_playout_draws_evenly_among_the_moves_that_afterwards_allows() {
    let text = "game g\nplayers a, b\nboard rectangle(8, 2)\npieces stone\n\
        move place(to in empty rank(1)) { put stone on to }\nafterwards no (my pieces and column(2..6))";
    let game = from_text(text);
    let (start, mut runner, mut random) = (game.start().unwrap(), game.runner(), Random::new(1));
    let mut counts = BTreeMap::new();
    for _ in 0..3000 {
        runner.load(&start).unwrap();
        runner.playout(&mut random, 2).unwrap();
        assert_eq!(runner.choices(), 2, "a playout that stops leaves every legal move on offer");
        let pieces = game.position(&runner.state()).pieces;
        *counts.entry(pieces.into_keys().find(|cell| cell.ends_with('2')).unwrap()).or_insert(0) += 1;
    }
    assert_eq!(counts.keys().collect::<Vec<_>>(), ["a2", "g2", "h2"]);
    assert!(counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
}

fn shipped(name: &str) -> ShippedGame {
    load::shipped_games().into_iter().find(|game| game.name == name).unwrap()
}

/// Gives the number of decisions compared.
pub fn assert_programs_agree(fast: &Game, games: u64, most_decisions: u32, context: &str) -> u64 {
    let (plain, mut compared) = (fast.plain().unwrap_or_else(|error| panic!("{error}\n{context}")), 0);
    let portable = in_gear(fast, Gear::Portable);
    for seed in 0..games {
        let (mut random, mut history) = (Random::new(seed), Vec::new());
        let (mut ours, mut theirs) = (fast.start(), plain.start());
        for _ in 0..most_decisions {
            // The plain program goes cell by cell, so nested `where`s can use up its steps alone: see docs/limits.md.
            if context.starts_with("game random")
                && theirs.as_ref().is_err_and(|it| it.message.contains("never to end"))
            {
                break;
            }
            assert_eq!(ours.is_ok(), theirs.is_ok(), "{ours:?} {theirs:?} after {history:?} in\n{context}");
            let (Ok(state), Ok(plain_state)) = (&ours, &theirs) else { break };
            let listed = |game: &Game, state| -> Vec<_> {
                game.odds(state)
                    .unwrap()
                    .iter()
                    .map(|(decision, weight)| (game.decision_text(decision), *weight))
                    .collect()
            };
            assert_eq!(fast.position(state), plain.position(plain_state), "after {history:?} in\n{context}");
            assert_eq!(
                fast.view(state, Viewer::Referee),
                plain.view(plain_state, Viewer::Referee),
                "after {history:?} in\n{context}"
            );
            assert_eq!(listed(fast, state), listed(&plain, plain_state), "after {history:?} in\n{context}");
            assert_eq!(portable.odds(state), fast.odds(state), "after {history:?} in\n{context}");
            if let Status::Over(_) = fast.status(state) {
                break;
            }
            if history.len() % PLAYOUT_STRIDE == 0 {
                let context = format!("a playout after {history:?} in\n{context}");
                assert_playouts_agree(fast, &portable, state, seed, &context);
                assert_a_playout_is_legal(fast, state, &plain, plain_state, seed, &context);
            }
            let decision = fast.random_decision(state, &mut random).unwrap();
            history.push(fast.decision_text(&decision));
            assert_eq!(portable.apply(state, &decision), fast.apply(state, &decision), "{history:?} in\n{context}");
            (ours, theirs) = (fast.apply(state, &decision), plain.apply(plain_state, &decision));
            compared += 1;
        }
    }
    compared
}

/// Where some playouts in a row lead; `None` if a rule fails on the way.
fn after_playouts(game: &Game, from: &State, seed: u64, playouts: u64, turns: u64) -> Option<State> {
    let (mut runner, mut random) = (game.runner(), Random::new(seed));
    runner.load(from).unwrap();
    for _ in 0..playouts {
        runner.playout(&mut random, turns).ok()?;
    }
    Some(runner.state())
}

/// As under `afterwards` and `must use up`, or where a move's picks must meet a condition together.
fn tries_moves_ahead(game: &Game) -> bool {
    game.program().sites.iter().any(|site| !site.checks.is_empty() || site.obligations.iter().any(|it| it.has_amount))
}

/// One long playout is the same on either processor's handlers, and the same as many of one turn.
fn assert_playouts_agree(fast: &Game, portable: &Game, state: &State, seed: u64, context: &str) {
    let whole = after_playouts(fast, state, seed, 1, PLAYOUT_TURNS);
    assert_eq!(after_playouts(portable, state, seed, 1, PLAYOUT_TURNS), whole, "{context}");
    // Where moves are tried ahead, a playout draws its first choice in one way and the later ones in another.
    if !tries_moves_ahead(fast) {
        assert_eq!(after_playouts(fast, state, seed, PLAYOUT_TURNS, 1), whole, "{context}");
    }
}

/// The plain program can reach what a playout does, in its first turn and in its second.
fn assert_a_playout_is_legal(fast: &Game, state: &State, plain: &Game, plain_state: &State, seed: u64, context: &str) {
    let mut from = plain_state.clone();
    for turns in 1..=2 {
        let mut runner = fast.runner();
        if runner.playout_from(state, &mut Random::new(seed), turns).is_err() {
            return;
        }
        let (position, turn) = (fast.position(&runner.state()), plain.turns_played(&from));
        let (mut waiting, mut searched) = (vec![from], 0);
        from = loop {
            let next = waiting.pop().unwrap_or_else(|| panic!("no turn leads to {position:?}: {context}"));
            if plain.turns_played(&next) > turn || matches!(plain.status(&next), Status::Over(_)) {
                if plain.position(&next) == position {
                    break next;
                }
                continue;
            }
            let legal = plain.legal(&next).unwrap();
            searched += legal.len();
            if searched > MOST_SEARCHED {
                return;
            }
            let Ok(later) = legal.iter().map(|decision| plain.apply(&next, decision)).collect::<Result<Vec<_>, _>>()
            else {
                return;
            };
            waiting.extend(later);
        };
    }
}
