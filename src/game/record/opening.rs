//! Decisions made in advance, such as a loadout that skips the set-up.

use super::notation::Typist;
use super::{Match, Moment, fault};
use crate::Fault;
use model::Decision;

/// The moves of `--opening`, as typed, with `;` between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening(pub String);

impl Opening {
    /// Plays the moves for whoever is asked. They cannot be undone.
    pub fn play(&self, played: &mut Match) -> Result<(), Fault> {
        let refuse = |reason| fault(format!("the opening cannot be played: {reason}"));
        let mut typist = Typist::default();
        typist.enter(played, &self.0).map_err(refuse)?;
        while let Some(decision) = typist.next(played).map_err(refuse)? {
            played.play(&decision)?;
        }
        // The next turn's first decision is the player's, even where all that they can do is decline it.
        let Moment { decision, prompt, .. } = played.now();
        if *decision == Some(Decision::STOP) && prompt.is_some_and(|prompt| prompt.starts_turn) {
            played.moments.pop();
        }
        played.opening = played.decisions_made();
        Ok(())
    }
}

impl Match {
    /// Every decision so far, chance's included.
    pub fn decisions(&self) -> impl Iterator<Item = Decision> {
        self.moments.iter().filter_map(|moment| moment.decision)
    }
}
