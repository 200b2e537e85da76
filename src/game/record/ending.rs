//! The ways in which people, rather than rules, end a game.

use super::{Ending, Match};
use crate::{GameResult, Outcome};
use model::{Decision, Interruption, Player, Seat};

impl Match {
    /// Ends the game, unless it has ended already. The rules may have a say: a series goes on with its next game, and
    /// where there are three sides or more the rest play on. A rule that fails as it runs has no say.
    pub fn end(&mut self, ending: Ending) {
        if self.prompt().is_none() {
            return;
        }
        let (before, length) = (self.now().state.clone(), self.moments.len());
        self.ending = Some(ending);
        let plain_result = self.result();
        self.ending = None;
        let was_ruled_on = self.decision_for(ending).is_some_and(|decision| self.play(&decision).is_ok());
        let is_as_usual =
            self.is_over() && self.result() == plain_result && self.game().has_same_parts(&before, &self.now().state);
        if !was_ruled_on || is_as_usual {
            self.moments.truncate(length);
            self.ending = Some(ending);
        }
    }

    fn decision_for(&self, ending: Ending) -> Option<Decision> {
        let (interruption, seat) = match ending {
            Ending::Resigned(seat) => (Interruption::Resign, seat),
            Ending::OutOfTime(seat) => (Interruption::OutOfTime, seat),
            Ending::AgreedDraw => (Interruption::AgreeDraw, Seat(0)),
            Ending::Unfinished => return None,
        };
        self.game().interrupting(interruption, self.player_in(seat))
    }

    /// Every interruption that the rules have a say in.
    pub(super) fn interruptions(&self) -> impl Iterator<Item = (Ending, Decision)> {
        let seats = (0..self.game().info().players.len() as u16).map(Seat);
        let endings =
            seats.flat_map(|seat| [Ending::Resigned(seat), Ending::OutOfTime(seat)]).chain([Ending::AgreedDraw]);
        endings.filter_map(|ending| Some((ending, self.decision_for(ending)?)))
    }

    /// Who has won, and what each player gains. There is no result where [`Self::outcome`] has none.
    pub fn result(&self) -> Option<GameResult> {
        let (game, state) = (self.game(), &self.now().state);
        let standings = match self.ending {
            _ if game.status(state).outcome().is_some() => return game.result(state),
            Some(Ending::AgreedDraw) => game.drawn(game.globals(state)),
            Some(Ending::Resigned(loser) | Ending::OutOfTime(loser)) if game.info().sides.len() <= 2 => {
                return Some(game.result_without(state, loser));
            }
            _ => return None,
        };
        Some(game.result_with(state, standings))
    }

    /// Lets an unfinished game go on.
    #[doc(hidden)]
    pub fn resume(&mut self) {
        self.ending.take_if(|ending| *ending == Ending::Unfinished);
    }

    /// Whether the game is over for good, so that nothing is secret any more.
    #[doc(hidden)]
    pub fn is_decided(&self) -> bool {
        self.outcome().is_some() || self.ending.is_some_and(|ending| ending != Ending::Unfinished)
    }

    /// The result in short. There is none while the game goes on, or if it is unfinished.
    pub fn outcome(&self) -> Option<Outcome> {
        let Some(&player) = self.result()?.winners.first() else { return Some(Outcome::Draw) };
        let mut seats = (0..self.game().info().players.len() as u16).map(Seat);
        seats.find(|&seat| self.player_in(seat) == player).map(|seat| Outcome::Win { seat, player })
    }

    /// How the game ended, in words; `None` while it goes on.
    pub fn verdict(&self) -> Option<String> {
        let cause = self.ending.map(|ending| match ending {
            Ending::Resigned(seat) => format!("{} resigns.", self.name_of(seat)),
            Ending::OutOfTime(seat) => format!("{} is out of time.", self.name_of(seat)),
            Ending::AgreedDraw => "The players agree.".to_owned(),
            Ending::Unfinished => format!("The game is unfinished after {} turns.", self.turns_played()),
        });
        let result = self.result().map(|result| match result.winners.as_slice() {
            [] if result.is_draw => "The game is a draw.".to_owned(),
            [] => "The game is lost.".to_owned(),
            [only] => format!("{} wins.", self.game().info().player(*only)),
            several => format!(
                "{} win.",
                several.iter().map(|&player| self.game().info().player(player)).collect::<Vec<_>>().join(" and ")
            ),
        });
        cause.into_iter().chain(result).reduce(|cause, result| format!("{cause} {result}"))
    }

    /// Whether a seat takes no more turns, though the others may play on.
    #[doc(hidden)]
    pub fn is_out(&self, seat: Seat) -> bool {
        self.game().is_eliminated(&self.now().state, self.player_in(seat))
    }

    /// The name of the player whom a seat now plays.
    #[doc(hidden)]
    pub fn name_of(&self, seat: Seat) -> &str {
        &self.game().info().players[self.player_in(seat).index()]
    }

    fn player_in(&self, seat: Seat) -> Player {
        self.game().player_in(&self.now().state, seat)
    }
}
