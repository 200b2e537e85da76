//! What a finished game is worth to a seat.

use game::{Game, Outcome, Runner, Status};
use model::{Player, Seat};

/// From 0 for the worst payoff to 1 for the best. A game that has not ended is worth an even share.
pub fn share(game: &Game, runner: &mut Runner, seat: Seat) -> f64 {
    match (runner.status(), f64::from(runner.share(seat))) {
        (Status::Over(Outcome::Win { .. }), share) => share,
        (_, 0.5) => even_share(game),
        (_, share) => share,
    }
}

/// What a draw is worth: an even share of a win, or half where there are payoffs or only one side.
pub fn even_share(game: &Game) -> f64 {
    if game.info().payoff_bound.is_some() { 0.5 } else { 1.0 / game.info().sides.len().max(2) as f64 }
}

/// Whether naming one winner or none says all that there is to say of any result.
pub(crate) fn has_plain_results(game: &Game) -> bool {
    let (info, has_lists) = (game.info(), game.program().schema.winners.is_some());
    info.payoff_bound.is_none() && info.sides.len() == info.players.len() && info.sides.len() > 1 && !has_lists
}

pub fn seats(game: &Game) -> impl Iterator<Item = Seat> + use<> {
    (0..game.info().players.len() as u16).map(Seat)
}

/// Whether two seats are on one side, as the seats now are.
pub(crate) fn are_allies(game: &Game, runner: &Runner, one: Seat, other: Seat) -> bool {
    let player = |seat| -> Player { runner.player_in(seat, game.program()) };
    one == other || game.info().side_of(player(one)).players.contains(&player(other))
}
