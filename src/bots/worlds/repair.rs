//! Looks for worlds once all have been contradicted.

use super::{Candidates, World, Worlds, draw};
use crate::observations::Observations;
use game::Fault;
use model::Random;
use model::platform::Deadline;

/// The most replays to spend on one decision, looking for worlds once all have been contradicted.
const REPAIRS: usize = 2000;
/// How many worlds are enough, when they have to be found by repair.
const REPAIRED_POOL: usize = 12;

impl Worlds {
    /// Refills an empty pool: redraws a few guesses at a time, and keeps those that explain as much of the log.
    pub(super) fn repair(&mut self, log: &Observations, random: &mut Random, deadline: Deadline) -> Result<(), Fault> {
        let mut furthest = (0, 0);
        for _ in 0..REPAIRS {
            if self.pool.len() >= REPAIRED_POOL || deadline.has_passed() {
                break;
            }
            let (world, facts) = self.replay_with_redraws(log, random)?;
            if (world.cursor, facts) >= furthest {
                furthest = (world.cursor, facts);
                self.last_guesses.clone_from(&world.guesses);
            }
            if world.cursor == log.entries.len() {
                self.pool.push(world);
            }
        }
        Ok(())
    }

    /// Follows the log for as long as the last guesses, about two of them redrawn, agree with it.
    /// The number is how many facts were right in the step that went wrong.
    fn replay_with_redraws(&self, log: &Observations, random: &mut Random) -> Result<(World, usize), Fault> {
        let mut world = self.first_world()?;
        while let Some(Candidates { odds, is_unseen, .. }) = self.candidates(&world, log)? {
            let is_kept = random.below(self.last_guesses.len() as u32 + 1) >= 2;
            let earlier = self.last_guesses.get(world.guesses.len());
            let kept = earlier.filter(|&guess| is_kept && odds.iter().any(|(legal, _)| legal == guess));
            let decision = kept.copied().unwrap_or_else(|| draw(&odds, random));
            match self.step(&world, log, &decision, is_unseen) {
                Ok(next) => world = next,
                Err(facts) => {
                    world.guesses.extend(is_unseen.then_some(decision));
                    return Ok((world, facts));
                }
            }
        }
        Ok((world, 0))
    }
}
