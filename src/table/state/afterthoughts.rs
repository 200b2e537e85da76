//! Moves such as `may also play` offers. Declining one must not cost a click on every turn, so the page offers them
//! beforehand.

use super::Table;
use crate::denial::Reply;
use crate::key::Key;
use game::{Fault, Game, Status};
use model::ordering::Arrange;
use model::platform::{Deadline, Platform};
use model::{Decision, MoveId, Random};
use std::time::Duration;

const DECISIONS_SAMPLED: usize = 300;
const SAMPLING_TIME: Duration = Duration::from_millis(500);

/// The afterthoughts that turn up in a random game. It is not the game at the table, so it tells nothing of that.
/// One that it misses is asked about like any other decision.
pub fn find(game: &Game, platform: &dyn Platform) -> Vec<MoveId> {
    let (mut found, deadline) = (Vec::new(), Deadline::never(platform).within(SAMPLING_TIME));
    let mut sample = || -> Result<(), Fault> {
        let (mut state, mut random) = (game.start()?, Random::new(0));
        for _ in (0..DECISIONS_SAMPLED).take_while(|_| !deadline.has_passed()) {
            match game.status(&state) {
                Status::Over(_) => break,
                Status::Decide(prompt) if prompt.is_afterthought => {
                    found.extend(game.legal(&state)?.iter().map(|decision| decision.action))
                }
                _ => {}
            }
            state = game.apply(&state, &game.random_decision(&state, &mut random)?)?;
        }
        Ok(())
    };
    // A rule that fails is reported when the real game meets it.
    let _ = sample();
    found.arrange();
    found.dedup();
    found.retain(|action| !action.is_built_in());
    found
}

impl Table {
    /// Answers an afterthought that follows a person's move, as they wished, where that leaves nothing to ask.
    pub fn settle_afterthought(&mut self, key: &Key, is_wanted: bool) -> Reply<()> {
        if !self.prompt_for(key).is_ok_and(|prompt| prompt.is_afterthought) {
            return Ok(());
        }
        let mut offered = self.played.legal().map_err(|fault| self.refuse(fault))?;
        let may_stop = offered.contains(&Decision::STOP);
        offered.retain(|decision| *decision != Decision::STOP);
        let was_foreseen = offered.iter().all(|decision| self.afterthoughts.contains(&decision.action));
        match offered[..] {
            [only] if was_foreseen && is_wanted => self.play(&only),
            _ if was_foreseen && may_stop && !is_wanted => self.play(&Decision::STOP),
            _ => Ok(()),
        }
    }
}
