//! The quick ways with shapes, floods, cards and many players are taken, and give what the slow ways do.

use crate::native::assert_gears_agree;
use crate::programs::assert_programs_agree;
use crate::support::{from_text, repository};
use houserules::{Game, Outcome, Random};

/// One of `tests/cases/speed`, which has been held to its plain program and to the interpreter.
fn checked(name: &str) -> Game {
    let game = from_text(&std::fs::read_to_string(repository(&format!("tests/cases/speed/{name}.rules"))).unwrap());
    assert_programs_agree(&game, 3, 40, name);
    assert_gears_agree(&game, 3, name);
    game
}

#[test]
fn shapes_are_fitted_to_all_cells_at_once() {
    for name in ["outlines", "hulls"] {
        assert!(!checked(name).listing().contains("Next "), "{name}");
    }
}

#[test]
fn a_flood_to_a_goal_keeps_its_route() {
    for name in ["fences", "currents"] {
        assert!(checked(name).listing().contains("Leads"), "{name}");
    }
}

#[test]
fn counts_keep_their_bounds_and_their_odds() {
    for name in ["counts", "hoard"] {
        checked(name);
    }
}

#[test]
fn a_deck_with_jokers_is_kept_as_bits() {
    let game = checked("jokers");
    assert!(game.program().schema.stores.iter().all(|store| store.parts().count() < 22));
}

#[test]
fn the_leaders_of_many_are_those_whom_nobody_beats() {
    let game = checked("leaders");
    let (start, mut runner, mut random) = (game.start().unwrap(), game.runner(), Random::new(1));
    for _ in 0..300 {
        assert_eq!(runner.playout_from(&start, &mut random, 20).unwrap().outcome, Some(Outcome::Draw));
    }
}

#[test]
fn the_code_for_each_of_many_players_stays_short() {
    let text = std::fs::read_to_string(repository("tests/cases/piles/many-players-52-cards.rules")).unwrap();
    let game = from_text(&text.replace("1..52", "1..500"));
    assert!(game.program().code.len() < 16 * 2000, "{}", game.program().code.len());
    assert_programs_agree(&game, 1, 100, "sixteen players");
}
