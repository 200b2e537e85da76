//! The ways in which a search moves a runner, and which the rules of play do not give.

use super::{Fault, Runner, Status};
use machine::costs::costs;
use machine::interpreter::{Goal, Offers, Pause, Progress, is_made_at_once};
use model::{ClauseId, Player};

/// The most turns and questions in a row in which nothing is on offer.
const MOST_IDLE_STEPS: u32 = 100_000;

impl Runner {
    #[doc(hidden)]
    #[inline]
    pub fn offers(&self) -> &Offers {
        &self.machine().core.offers
    }

    /// Each `afterwards` of the present decision, with the code that answers it.
    #[doc(hidden)]
    pub fn checks(&self) -> &[(ClauseId, u32)] {
        &self.game.0.program.site_at(self.machine().core.header.resume).checks
    }

    /// Drops the turn that is under way, and begins a player's.
    #[doc(hidden)]
    pub fn skip_to_turn_of(&mut self, player: Player) -> Result<(), Fault> {
        let program = &self.game.0.program;
        let entry = program.entries.turns[program.schema.setup_turns.len()][player.index()];
        self.machine_mut().core.header.progress = Progress::BetweenTurns;
        let paused = self.machine_mut().run(entry, Goal::Decision);
        self.checked(paused).map(drop)
    }

    /// As [`Self::take`], but it stops at a decision that would be made at once, too.
    #[doc(hidden)]
    pub fn take_singly(&mut self, index: u32) -> Result<(), Fault> {
        let mut pause = self.take_until(index, Goal::Choices)?;
        for _ in 0..MOST_IDLE_STEPS {
            let address = match pause {
                Pause::Turn => self.machine().core.header.resume,
                Pause::Ask => self.machine().core.header.resume + 1,
                _ => return Ok(()),
            };
            let paused = self.machine_mut().run(address, Goal::Choices);
            pause = self.checked(paused)?;
        }
        Err(Fault::new("the game goes on with nothing to decide"))
    }

    /// Whether only [`Self::take_singly`] would have stopped here.
    #[doc(hidden)]
    pub fn is_made_at_once(&self) -> bool {
        is_made_at_once(self.choices(), self.status() != Status::Chance, self.machine().core.header.progress)
    }

    /// Whether a player's decision now would not be the first of a turn.
    #[doc(hidden)]
    pub fn is_later_decision(&self) -> bool {
        !self.machine().core.header.progress.awaits_first_decision()
    }

    /// What some play costs, in simple operations. It is counted, so it is the same on every machine.
    #[doc(hidden)]
    pub fn work_in(&mut self, play: &mut dyn FnMut(&mut Self) -> Result<(), Fault>) -> Result<u64, Fault> {
        self.machine_mut().begin_profile();
        let played = play(self);
        let profile = self.machine_mut().end_profile();
        played.map(|()| costs(&self.game.0.program, &profile).iter().map(|cost| cost.work).sum())
    }
}
