//! What must hold at the decisions of every shipped game, checked along seeded random games.

use houserules::internal::{Typist, short_forms};
use houserules::load::{self, GameChoice};
use houserules::record::{Match, Save, Seating};
use houserules::{Decision, Game, Position, Random, Seat, Viewer};
use std::collections::BTreeSet;
use std::sync::LazyLock;

const MOST_DECISIONS: usize = 70;
/// The costly checks look at one decision in this many. It is odd, so that they meet every player.
const STRIDE: usize = 7;

/// A random game of each shipped game.
static MATCHES: LazyLock<Vec<Match>> = LazyLock::new(|| {
    let games = load::shipped_games().into_iter().map(|game| load::game(&GameChoice::named(game.name)).unwrap());
    let matches: Vec<_> = games.map(|game| random_match(&game, 1)).collect();
    assert!(matches.len() >= 12);
    matches
});

fn random_match(game: &Game, seed: u64) -> Match {
    let (mut played, mut random) = (Match::new(game.clone(), seed, None).unwrap(), Random::new(seed));
    while played.prompt().is_some() && played.decisions_made() < MOST_DECISIONS {
        played.play(&game.random_decision(&played.now().state, &mut random).unwrap()).unwrap();
    }
    played
}

/// Calls `check` before every player's decision, with the match as it then stood and the decision that came next.
fn at_every_decision(mut check: impl FnMut(&Match, &Decision)) {
    for whole in MATCHES.iter() {
        let mut played = Match::new(whole.game().clone(), whole.seed(), None).unwrap();
        for moment in whole.moments().iter().filter(|moment| moment.prompt.is_some()) {
            check(&played, &moment.decision.unwrap());
            played.play(&moment.decision.unwrap()).unwrap();
        }
        assert_eq!(played.now().state, whole.now().state, "the same seed gives the same draws");
    }
}

#[test]
fn every_offered_decision_applies_and_no_other_does() {
    for played in MATCHES.iter() {
        let game = played.game();
        let made: BTreeSet<_> = played.decisions().chain([Decision::STOP, Decision::PASS]).collect();
        for moment in played.moments().iter().step_by(STRIDE) {
            let legal = game.legal(&moment.state).unwrap();
            for decision in legal.iter().chain(&made) {
                let name = || format!("{} in {}", game.decision_text(decision), game.info().name);
                assert_eq!(game.apply(&moment.state, decision).is_ok(), legal.contains(decision), "{}", name());
            }
        }
    }
}

#[test]
fn each_decisions_exact_and_short_texts_read_back_as_itself() {
    at_every_decision(|played, next| {
        if played.decisions_made() % STRIDE != 0 {
            return;
        }
        let (game, legal) = (played.game(), played.legal().unwrap());
        let exact: BTreeSet<_> = legal.iter().map(|decision| game.decision_text(decision)).collect();
        assert_eq!(exact.len(), legal.len());
        let short = short_forms(game, &played.view(Viewer::Seat(played.prompt().unwrap().seat)), &legal);
        for index in [legal.binary_search(next).unwrap(), legal.len() - 1] {
            for text in [&game.decision_text(&legal[index]), &short[index]] {
                let mut typist = Typist::default();
                typist.enter(played, text).unwrap();
                assert_eq!(typist.next(played), Ok(Some(legal[index])), "{text} in {}", game.info().name);
            }
        }
    });
}

#[test]
fn positions_survive_a_round_trip() {
    at_every_decision(|played, _| {
        let (game, state) = (played.game(), &played.now().state);
        let before = played.moments().iter().nth_back(1);
        let is_fresh_turn = before.is_none_or(|before| game.turns_played(&before.state) < played.turns_played());
        if is_fresh_turn && played.prompt().unwrap().starts_turn {
            let position = game.position(state);
            let read: Position = serde_json::from_str(&serde_json::to_string(&position).unwrap()).unwrap();
            let again = game.start_from(&read).unwrap();
            assert_eq!(game.position(&again), position);
            assert_eq!(game.legal(&again), game.legal(state), "{} from {position:?}", game.info().name);
        }
    });
}

#[test]
fn saves_survive_a_round_trip() {
    for played in MATCHES.iter() {
        let text = played.save_text(&Seating::default());
        let read = Save::read("save", &text).unwrap();
        assert_eq!(read.played.now().state, played.now().state);
        assert_eq!(read.played.save_text(&read.seating), text);
    }
}

/// Changes one player's secret decision, and plays the same moves on. Up to the game's end, the other seats must see the same.
#[test]
fn states_that_a_player_cannot_tell_apart_give_the_same_view() {
    let mut compared = 0;
    for played in MATCHES.iter() {
        let (game, decisions) = (played.game(), played.decisions().collect::<Vec<_>>());
        // What was picked of several things shows when it is used.
        let declared = |at: usize| &game.info().moves[decisions[at].action.index()];
        let is_secret = |&at: &usize| declared(at).is_secret && !declared(at).is_pick;
        let secrets = (0..decisions.len()).filter(is_secret).filter(|&at| played.moments()[at + 1].prompt.is_some());
        for (at, other) in secrets
            .flat_map(|at| game.legal(&played.moments()[at].state).unwrap().into_iter().map(move |other| (at, other)))
        {
            let mut twin = Match::from_decisions(game.clone(), played.seed(), None, &decisions[..at]).unwrap();
            let keeper = twin.prompt().unwrap().seat;
            twin.play(&other).unwrap();
            // In these games, what was chosen has effects in the open once the turn is over.
            let turn = game.turns_played(&played.moments()[at].state);
            let is_kept = |twin: &Match| {
                !["goofspiel", "battleship"].contains(&&*game.info().name) || twin.turns_played() == turn
            };
            while twin.prompt().is_some() && twin.decisions_made() < played.decisions_made() && is_kept(&twin) {
                let now = twin.decisions_made();
                for viewer in
                    (0..game.info().players.len() as u16).map(Seat).filter(|&seat| seat != keeper).map(Viewer::Seat)
                {
                    assert_eq!(twin.view_at(now, viewer), played.view_at(now, viewer));
                    assert_eq!(twin.events_at(now, viewer), played.events_at(now, viewer));
                    assert_eq!(twin.decision_at(now, viewer), played.decision_at(now, viewer));
                    compared += 1;
                }
                assert_eq!(twin.legal(), game.legal(&played.moments()[now].state));
                twin.play(&decisions[now]).unwrap();
            }
        }
    }
    assert!(compared > 100);
}
