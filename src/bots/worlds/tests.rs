//! The worlds of games in which no guess made at random would fit.

use super::Worlds;
use crate::{Bot, BotSpec, Limits, Observations};
use game::load::GameChoice;
use game::record::Match;
use game::{Game, Viewer};
use houserules::internal::System;
use houserules::load;
use model::platform::Deadline;
use model::{Arg, Decision, Random, Seat};
use std::collections::BTreeSet;

fn game(name: &str, with: &[&str]) -> Game {
    load::game(&GameChoice { with: with.iter().map(|rule| rule.to_string()).collect(), ..GameChoice::named(name) })
        .unwrap()
}

/// Plays at random, and at each of the first seat's turns hands over its worlds.
fn follow(game: &Game, seed: u64, turns: u64, mut check: impl FnMut(&Match, &Worlds)) {
    let (mut played, mut random) = (Match::new(game.clone(), seed, None).unwrap(), Random::new(seed));
    let mut worlds = Worlds::new(game, Seat(0), 1).unwrap();
    while let Some(prompt) = played.prompt().filter(|_| played.turns_played() < turns) {
        if prompt.seat == Seat(0) {
            let log = Observations::of(game, Seat(0), played.decisions()).unwrap();
            worlds.catch_up(&log, &mut random, Deadline::never(&System)).unwrap();
            assert!(!worlds.pool.is_empty(), "no world after {} turns", played.turns_played());
            for world in &worlds.pool {
                assert_eq!(game.view(&world.state, Viewer::Seat(Seat(0))), played.view(Viewer::Seat(Seat(0))));
            }
            check(&played, &worlds);
        }
        played.play(&game.random_decision(&played.now().state, &mut random).unwrap()).unwrap();
    }
}

#[test]
fn each_deal_allows_every_card_that_was_played_to_the_end_of_a_hand() {
    let whist = game("whist", &[]);
    for seed in 0..3 {
        follow(&whist, seed, 52, |played, worlds| {
            let lays =
                played.moments().iter().filter(|moment| moment.prompt.is_some()).filter_map(|moment| moment.decision);
            let lays: Vec<_> = lays.collect();
            for world in &worlds.pool {
                let decisions = [&world.guesses[..], &lays].concat();
                Match::from_decisions(whist.clone(), 0, None, &decisions).unwrap();
            }
            let hands: BTreeSet<_> = worlds.pool.iter().map(|world| whist.position(&world.state).stores).collect();
            assert!(played.turns_played() > 36 || hands.len() > 3, "only {} deals", hands.len());
        });
    }
}

#[test]
fn a_world_is_kept_all_through_a_game_in_fog() {
    let chess = game("chess", &["fog"]);
    for seed in 0..2 {
        follow(&chess, seed, 50, |played, worlds| {
            let pieces = played.view(Viewer::Referee).pieces.len();
            assert!(worlds.pool.iter().all(|world| chess.view(&world.state, Viewer::Referee).pieces.len() == pieces));
        });
    }
}

/// What some bots decide, given the decisions so far.
fn answers(game: &Game, decisions: &[Decision]) -> Vec<Decision> {
    let log = Observations::of(game, Seat(0), decisions.iter().copied()).unwrap();
    let answer = |spec| Bot::new(game, spec, 1).choose_on(&System, &log, &Limits::default()).unwrap();
    [BotSpec::Iterations(20), BotSpec::EASY].map(answer).into()
}

#[test]
fn the_cards_in_other_hands_make_no_difference_to_a_bot() {
    let whist = game("whist", &[]);
    let deal: Vec<_> = Match::new(whist.clone(), 1, None).unwrap().decisions().collect();
    let mut other = deal.clone();
    other[13..39].reverse();
    assert!(other != deal && matches!(deal[13].args(), [Arg::Word(_)]));
    assert_eq!(answers(&whist, &deal), answers(&whist, &other));
}

#[test]
fn what_moved_in_the_fog_makes_no_difference_to_a_bot() {
    let chess = game("chess", &["fog"]);
    let after = |moves: &str| {
        let mut played = Match::new(chess.clone(), 1, None).unwrap();
        game::record::Opening(moves.into()).play(&mut played).unwrap();
        answers(&chess, &played.decisions().collect::<Vec<_>>())
    };
    assert_eq!(after("a2-a3; g8-f6; h2-h3; e7-e6"), after("a2-a3; d7-d6; h2-h3; b8-c6"));
}
