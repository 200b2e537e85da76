//! A playout judges only the moves that it draws. Its games must still come with the odds that the plain program gives.

use crate::native::assert_gears_agree;
use crate::programs::assert_programs_agree;
use crate::support::from_text;
use houserules::{Game, Random, State, Status};
use std::collections::BTreeMap;

const PLAYOUTS: u32 = 3000;

const PLACING: &str = "game g\nplayers a, b\nboard rectangle(4, 1)\npiece stone\nvar n in 0..9\n";

const RACE: &str = "game g\nplayers a, b\nboard rectangle(9, 1)\npiece man\nstore dice of 1..3\n\
    setup { as a { put man on [a1, b1, c1] }; as b { put man on [f1, i1] }; add [1, 2, 3] to dice }\n\
    turn { play moves; clear dice }\nmust use up dice\n";

fn placing(rules: &str) -> String {
    format!("{PLACING}{rules}")
}

/// A race in which a move ends with these statements.
fn race(ending: &str, more: &str) -> String {
    let guard = "choose pips in dice, to in along(piece, [a1..i1], pips); need to is empty";
    format!("{RACE}move advance(piece in mine) {{ {guard}; go(piece, to); take pips from dice; {ending} }}\n{more}")
}

fn add_odds(plain: &Game, state: &State, turns: u64, share: f64, odds: &mut BTreeMap<String, f64>) {
    if plain.turns_played(state) >= turns || matches!(plain.status(state), Status::Over(_)) {
        *odds.entry(format!("{:?}", plain.position(state))).or_default() += share;
        return;
    }
    let decisions = plain.odds(state).unwrap();
    let all: u32 = decisions.iter().map(|(_, weight)| weight).sum();
    for (decision, weight) in &decisions {
        let next = plain.apply(state, decision).unwrap();
        add_odds(plain, &next, turns, share * f64::from(*weight) / f64::from(all), odds);
    }
}

/// On the interpreter and in native code.
fn assert_playouts_are_fair(text: &str, turns: u64) {
    let (game, mut odds, mut counts) = (from_text(text), BTreeMap::new(), BTreeMap::<String, f64>::new());
    let plain = game.plain().unwrap();
    add_odds(&plain, &plain.start().unwrap(), turns, 1.0, &mut odds);
    assert!(odds.len() > 1, "there is nothing to draw in\n{text}");
    assert_gears_agree(&game, 8, text);
    let (start, mut runner, mut random) = (game.start().unwrap(), game.runner(), Random::new(1));
    let mut ends = std::collections::HashMap::<State, f64>::new();
    for _ in 0..PLAYOUTS {
        runner.playout_from(&start, &mut random, turns).unwrap();
        *ends.entry(runner.state()).or_default() += 1.0;
    }
    for (end, count) in ends {
        let position = format!("{:?}", game.position(&end));
        assert!(odds.contains_key(&position), "no game leads to {position} in\n{text}");
        *counts.entry(position).or_default() += count;
    }
    for (position, share) in odds {
        let (expected, count) = (share * f64::from(PLAYOUTS), counts.get(&position).copied().unwrap_or(0.0));
        let is_near = (count - expected).abs() <= 4.0 * (expected * (1.0 - share)).sqrt() + 2.0;
        assert!(is_near, "{count} playouts, not {expected:.0}, lead to {position} in\n{text}");
    }
}

#[test]
fn a_refused_move_leaves_no_trace() {
    let place = "move place(to in empty) { put stone on to; add column of to to n";
    for rest in [
        "}\nafterwards n != 3",
        // It is judged at a question, at the end of the game, inside a call, and before a turn that is owed.
        "; choose k in 0..1; add k to n }\nafterwards n != 2",
        "; if to is b1 or to is c1 { win(me) } }\nafterwards n != 2",
        "}\nafter put(kind, cell) repeatedly when cell is a1 or cell is b1 { put stone on ahead(cell, right) }\nafterwards n != 2",
        "; if to is a1 { extra_turn(me) } }\nafterwards n != 3",
    ] {
        assert_playouts_are_fair(&placing(&format!("{place}{rest}")), 2);
    }
}

#[test]
fn stop_and_free_moves_are_drawn_among_the_moves_that_pass() {
    let chain = "move place(to in empty) { put stone on to; then may moves }\n";
    assert_playouts_are_fair(&placing(&format!("{chain}afterwards no (mine and b1) for the chain")), 1);
    let free = "free move tick { need n < 1; add 1 to n }\nafterwards no (mine and [b1, c1])";
    assert_playouts_are_fair(&placing(&format!("{chain}{free}")), 1);
}

#[test]
fn a_player_whose_moves_all_fail_is_stuck_whatever_is_free() {
    let rules = "move place(to in empty) { put stone on to }\nfree move tick { need n < 1; add 1 to n }\n\
        afterwards no (mine and [b1, c1])\nwhen stuck { lose(me) }";
    assert_playouts_are_fair(&placing(rules), 3);
}

#[test]
fn only_a_move_that_passes_can_meet_an_obligation() {
    for must in ["must capture if able", "must capture the most"] {
        let rules = format!(
            "move place(to in empty) {{ put stone on to }}\nmove grab(victim in enemy) {{ capture(victim); add 1 to n }}\n\
            afterwards no (mine and b1) and (n = 0 or any (pieces and a1))\n{must}"
        );
        assert_playouts_are_fair(&placing(&rules), 4);
    }
}

#[test]
fn a_full_history_is_put_back_after_a_refusal() {
    let rules = "setup { as a { put stone on a1 }; as b { put stone on d1 } }\nhistory seen up to 3\n\
        move slide(piece in mine) { choose to in empty; go(piece, to); if to is a1 { clear seen }; remember(seen) }\n\
        afterwards repeats(seen) < 2";
    assert_playouts_are_fair(&placing(rules), 9);
}

#[test]
fn a_line_of_dice_is_drawn_as_its_moves_would_be_one_by_one() {
    for (ending, more) in [
        ("then moves", ""),
        ("if any dice { then may moves }", ""),
        // A move that uses nothing, one that gives a die back, a question within a move, and an early end.
        (
            "then moves",
            "var is_done\nmove lift(piece in enemy) { need not is_done; set is_done to true; remove(piece); then moves }",
        ),
        ("if to is d1 { add 1 to dice }; then moves", ""),
        ("if to is d1 { choose other in enemy; remove(other) }; then moves", ""),
        ("if to is g1 { win(me) }; then moves", ""),
    ] {
        assert_playouts_are_fair(&race(ending, more), 1);
    }
}

#[test]
fn moves_that_the_checks_cannot_see_pass_or_fail_together() {
    let text = placing(
        "move place(to in empty) { put stone on to }\nmove earn { add 1 to n }\nmove spend { set n to 0 }\n\
        afterwards n < 2\nafter turn when count of pieces = 2 { add 1 to n }",
    );
    assert_programs_agree(&from_text(&text), 6, 20, &text);
    let text = placing(
        "mark spot\nmove place(to in empty) { put stone on to }\nmove paint(to in cells) { add spot to to }\n\
        afterwards count of mine = 1\nend when count of spot = 4 { draw }",
    );
    let game = from_text(&text);
    assert_eq!(game.legal(&game.start().unwrap()).unwrap().len(), 4, "nothing may be painted first");
    assert_programs_agree(&game, 6, 20, &text);
}

#[test]
fn a_question_about_one_move_judges_enough_of_them() {
    let text = placing(
        "move place(to in empty) { put stone on to }\nmove lift(piece in pieces) { remove(piece) }\n\
        afterwards no (mine and a1) and any (pieces and [b1, d1])\n\
        after turn { set n to (if opponent can legally play lift then 1 else 0) + (if opponent can legally play place then 2 else 0) }",
    );
    assert_programs_agree(&from_text(&text), 8, 20, &text);
}

#[test]
fn pieces_of_many_kinds_each_move_their_own_way() {
    let text = "game g\nplayers a, b\nboard square(5)\npieces foot, horse, tower, lord, stump\n\
        setup { for each player {\n\
          put foot on rank(2); put horse on rank(1) and column(1); put tower on rank(1) and column(2)\n\
          put lord on rank(1) and column(3); put stump on rank(1) and column(4..5)\n\
        } }\n\
        let targets(some) = if some is foot then ahead(some, forward) else\n\
          slides(some and (tower or lord), orthogonals) or neighbours(some except (horse or tower)) or\n\
          ahead(ahead(some and horse, diagonals), orthogonals)\n\
        move step(piece in mine) {\n\
          choose to in targets(piece) except mine\n\
          need piece is not stump or to is empty\n\
          capture(to); go(piece, to)\n\
          if piece is foot and to in last_rank { make piece horse }\n\
        }\n\
        afterwards no (my lord and neighbours(enemy lord))";
    let game = from_text(text);
    assert_programs_agree(&game, 3, 60, text);
    assert_gears_agree(&game, 2, text);
}
