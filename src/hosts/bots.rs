//! Opponents that play any game from its rules alone, knowing only what their seat has observed.

pub use bots::{BotSpec, Level, Limits, Observations};

use game::Game;

/// A computer player. Keep one for a whole match, and it reuses its work from one decision to the next.
#[cfg_attr(not(feature = "system"), expect(dead_code))]
pub struct Bot(bots::Bot);

impl Bot {
    /// `game` should be the optimised program. The seed is the bot's own, and must not be the match's.
    pub fn new(game: &Game, spec: BotSpec, seed: u64) -> Self {
        Self(bots::Bot::new(game, spec, seed))
    }

    /// The decision for the seat whose log this is. After an undo, or given another seat's log, the bot starts afresh.
    #[cfg(feature = "system")]
    pub fn choose(&mut self, log: &Observations, limits: &Limits) -> Result<model::Decision, game::Fault> {
        self.0.choose_on(&crate::hosts::system::System, log, limits)
    }
}

/// The decisions of another match, in which a seat would have observed just what it has in this one. What the seat has
/// not seen is drawn afresh, as a bot would imagine it.
#[cfg(feature = "system")]
pub fn resample(
    played: &game::record::Match,
    seat: model::Seat,
    seed: u64,
) -> Result<Vec<model::Decision>, game::Fault> {
    let (decisions, deadline) =
        (Vec::from_iter(played.decisions()), model::platform::Deadline::never(&crate::hosts::system::System));
    bots::resample(played.game(), (played.start(), &decisions), seat, seed, deadline)
}
