//! Bots in games with secrets: the worlds that they imagine, and how they mix their play.

use crate::support::{Folder, bots_choice};
use houserules::bots::{BotSpec, Observations, resample};
use houserules::load::{self, GameChoice};
use houserules::record::{Match, Opening};
use houserules::{Decision, Game, Random, Seat};
use std::collections::BTreeSet;

fn game(name: &str, with: &[&str]) -> Game {
    let with = with.iter().map(|rule| rule.to_string()).collect();
    load::game(&GameChoice { with, ..GameChoice::named(name) }).unwrap()
}

fn game_from(text: &str) -> Game {
    let folder = Folder::new().with("game.rules", text);
    game(&folder.path("game.rules").display().to_string(), &[])
}

fn at_random(game: &Game, turns: u64) -> Match {
    let (mut played, mut random) = (Match::new(game.clone(), 1, None).unwrap(), Random::new(1));
    while !played.is_over() && played.turns_played() < turns {
        played.play(&game.random_decision(&played.now().state, &mut random).unwrap()).unwrap();
    }
    played
}

/// How many different matches some draws give. Each must look to the first seat just as the real one does.
fn distinct_worlds(played: &Match, draws: u64) -> usize {
    let log = |decisions: &[Decision]| Observations::of(played.game(), Seat(0), decisions.iter().copied()).unwrap();
    let real = Vec::from_iter(played.decisions());
    let worlds: BTreeSet<_> = (0..draws).map(|seed| resample(played, Seat(0), seed).unwrap()).collect();
    assert!(worlds.iter().all(|world| log(world) == log(&real)));
    worlds.iter().filter(|world| **world != real).count()
}

#[test]
fn an_imagined_deal_allows_every_card_that_was_played() {
    let whist = game("whist", &[]);
    for turns in [0, 18, 41] {
        assert_eq!(distinct_worlds(&at_random(&whist, turns), 3), 3, "after {turns} turns");
    }
}

#[test]
fn an_imagined_game_in_fog_shows_all_that_was_seen() {
    assert_eq!(distinct_worlds(&at_random(&game("chess", &["fog"]), 12), 2), 2);
}

/// What some bots decide, given the decisions so far.
fn answers(game: &Game, decisions: &[Decision]) -> [Decision; 2] {
    let log = Observations::of(game, Seat(0), decisions.iter().copied()).unwrap();
    [BotSpec::Iterations(20), BotSpec::EASY].map(|spec| bots_choice(game, spec, 1, &log))
}

#[test]
fn the_cards_in_other_hands_make_no_difference_to_a_bot() {
    let whist = game("whist", &[]);
    let played = at_random(&whist, 0);
    assert_eq!(
        answers(&whist, &Vec::from_iter(played.decisions())),
        answers(&whist, &resample(&played, Seat(0), 1).unwrap())
    );
}

#[test]
fn what_moved_in_the_fog_makes_no_difference_to_a_bot() {
    let chess = game("chess", &["fog"]);
    let after = |moves: &str| {
        let mut played = Match::new(chess.clone(), 1, None).unwrap();
        Opening(moves.into()).play(&mut played).unwrap();
        answers(&chess, &Vec::from_iter(played.decisions()))
    };
    assert_eq!(after("a2-a3; g8-f6; h2-h3; e7-e6"), after("a2-a3; d7-d6; h2-h3; b8-c6"));
}

/// How often `think` makes a decision after some others, given by their texts.
fn chance_of(game: &Game, before: &[&str], wanted: &str) -> f64 {
    const DRAWS: u32 = 200;
    let (mut state, mut decisions) = (game.start().unwrap(), Vec::new());
    for text in before {
        decisions.extend(game.legal(&state).unwrap().into_iter().find(|it| game.decision_text(it).ends_with(text)));
        state = game.apply(&state, decisions.last().unwrap()).unwrap();
    }
    let houserules::Status::Decide(prompt) = game.status(&state) else { panic!("nobody decides after {before:?}") };
    let log = Observations::of(game, prompt.seat, decisions).unwrap();
    let decide = |seed: u32| bots_choice(game, BotSpec::Think(20), seed.into(), &log);
    (0..DRAWS).filter(|&seed| game.decision_text(&decide(seed)).ends_with(wanted)).count() as f64 / f64::from(DRAWS)
}

#[test]
fn it_bluffs_and_calls_at_kuhn_poker_as_the_equilibrium_does() {
    let kuhn = game("kuhn-poker", &[]);
    for (before, wanted, chance) in [
        (["queen", "jack", "check"], "bet", 1.0 / 3.0),
        (["jack", "queen", "bet"], "call", 1.0 / 3.0),
        (["jack", "queen", "check"], "bet", 0.0),
        (["jack", "king", "check"], "bet", 1.0),
        (["king", "jack", "bet"], "call", 0.0),
    ] {
        let found = chance_of(&kuhn, &before, wanted);
        assert!((found - chance).abs() < 0.1, "{wanted} after {before:?}: {found}");
    }
}

#[test]
fn it_mixes_a_choice_that_is_made_at_the_same_time_as_anothers() {
    // The guesser gains three for a match on 1, and one for a match on 2, so the hider should take 1 a time in three.
    let pennies = game_from(
        "game pennies\nplayers hider, guesser\nvar coin in 1..2 for each player\n\
         turn { together { choose side in 1..2; set my coin to side }\n\
         if coin of hider = coin of guesser { win(guesser) } else { win(hider) } }\n\
         redefine payoff(outcome) as outcome * (if coin of hider = 1 and coin of guesser = 1 then 3 else 1)\n",
    );
    assert!((chance_of(&pennies, &[], "1") - 1.0 / 3.0).abs() < 0.1);
}

#[test]
fn a_bot_hears_what_the_rules_say() {
    let game = game_from(
        "game oracle\nplayers seeker\nvar code in 1..9\nhide code from everyone\n\
         setup { secretly choose n in 1..9 at random; set code to n; say \"It is {revealed(code)}\" }\n\
         move guess(n in 1..9) { if n = code { win(me) } else { lose(me) } }\n",
    );
    for seed in 0..4 {
        let mut played = Match::new(game.clone(), seed, None).unwrap();
        played.play(&answers(&game, &Vec::from_iter(played.decisions()))[0]).unwrap();
        assert_eq!(played.result().unwrap().winners.len(), 1);
    }
}
