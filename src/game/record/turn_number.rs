//! Where a turn stands on a score sheet.

use crate::{Game, Position, State};
use model::{Event, Happening, Player};

/// Turns are numbered by round, as on a score sheet. A round ends when somebody comes to move again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnNumber {
    /// In a series, from 1.
    pub game: u32,
    /// 0 during the set-up.
    pub round: u32,
    pub player: Player,
    /// A bit for each player who has had a turn in this round.
    pub(super) have_moved: u32,
}

impl TurnNumber {
    pub(super) fn first(game: &Game, state: &State, events: &[Event], start: Option<&Position>) -> Self {
        let setup = Self { game: 1, round: 0, player: Player(0), have_moved: 0 };
        let mut first = setup.after(game, state, events);
        if let Some(start) = start {
            if start.state.setup.is_none() {
                let player =
                    start.turn.as_ref().and_then(|name| game.info().player_named(name)).unwrap_or(first.player);
                first = Self {
                    round: start.state.round.unwrap_or(1).max(1),
                    player,
                    have_moved: 1u32.rotate_left(player.0.into()),
                    ..first
                };
            }
            first.have_moved |= first.have_moved.saturating_sub(1);
        }
        first
    }

    /// `events` are those that led to the state.
    pub(super) fn after(mut self, game: &Game, state: &State, events: &[Event]) -> Self {
        let mut games = events.rsplit(|event| event.what == Happening::NewGame);
        let has_begun = games.next().unwrap_or_default().iter().any(|it| matches!(it.what, Happening::TurnBegan(_)));
        if games.next().is_some() {
            (self.game, self.round) = (self.game + 1, 0);
        }
        if has_begun { self.next(game, state) } else { self }
    }

    fn next(self, game: &Game, state: &State) -> Self {
        let player = Player(state.header.turn.into());
        let bit = 1u32.rotate_left(player.0.into());
        if game.setup_turn(state).is_some() {
            Self { round: 0, player, ..self }
        } else if self.round == 0 || self.have_moved & bit != 0 {
            Self { round: self.round.saturating_add(1), player, have_moved: bit, ..self }
        } else {
            Self { player, have_moved: self.have_moved | bit, ..self }
        }
    }
}
