//! How a game looks when it is about to be played.

use super::naming::shown;
use game::{Fault, Game, State, Status, View, Viewer};
use model::{Random, Seat};

/// Chance that goes on for longer than this is no deal.
const LONGEST_DEAL: usize = 1000;

/// The start, with any cards dealt and any dice rolled. The luck is the same each time.
pub fn dealt(game: &Game) -> Result<State, Fault> {
    dealt_with(game, 3)
}

pub(crate) fn dealt_with(game: &Game, seed: u64) -> Result<State, Fault> {
    let (mut state, mut random) = (game.start()?, Random::new(seed));
    for _ in 0..LONGEST_DEAL {
        if game.info().equipment.stores.is_empty() || game.status(&state) != Status::Chance {
            break;
        }
        state = game.apply(&state, &game.random_decision(&state, &mut random)?)?;
    }
    Ok(state)
}

/// An onlooker would see only the backs of cards, or only fog, so such a game is shown as its first player sees it.
pub fn sample_view(game: &Game, state: &State) -> View {
    let info = game.info();
    let needs_a_seat = !info.equipment.stores.is_empty() || info.unseen_move.is_some();
    shown(info, game.view(state, if needs_a_seat { Viewer::Seat(Seat(0)) } else { Viewer::Onlooker }))
}
