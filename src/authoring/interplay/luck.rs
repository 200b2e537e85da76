//! The search picks chance's outcomes as it likes. To play its game again takes a seed that picks the same.

use game::{Game, Status};
use model::{Decision, Random};

const MOST_SEEDS: u64 = 2_000_000;

/// A game as `--seed` and `--opening` give it.
pub struct SeededGame {
    pub seed: u64,
    pub by_players: Vec<Decision>,
}

/// `None` where no seed was found. The last decision is not made, so it may be one at which a rule fails.
pub fn replay(game: &Game, decisions: &[Decision], favoured_seed: u64) -> Option<SeededGame> {
    let (mut state, mut by_players, mut draws) = (game.start().ok()?, Vec::new(), Vec::new());
    for (index, decision) in decisions.iter().enumerate() {
        match game.status(&state) {
            Status::Chance => draws.push((game.odds(&state).ok()?, *decision)),
            _ => by_players.push(*decision),
        }
        if index + 1 < decisions.len() {
            state = game.apply(&state, decision).ok()?;
        }
    }
    // A match takes its nth draw from the nth stream of its seed.
    let fits = |&seed: &u64| {
        (0..).zip(&draws).all(|(number, (odds, wanted))| {
            let drawn = Random::stream(seed, number).by_weight(|| odds.iter().map(|(_, weight)| *weight));
            odds.get(drawn).is_some_and(|(outcome, _)| outcome == wanted)
        })
    };
    let seed = std::iter::once(favoured_seed).chain(0..MOST_SEEDS).find(fits)?;
    Some(SeededGame { seed, by_players })
}
