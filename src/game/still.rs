//! How a game looked in the middle of what one decision set off, such as a trick before it was gathered.

use super::{Game, State, View, Viewer};
use model::{Decision, Event, Happening};

impl Game {
    /// The view just before one of a decision's events, which `pick` finds among those that the viewer sees. Only the
    /// plain program has any.
    #[doc(hidden)]
    pub fn still(
        &self,
        state: &State,
        decision: &Decision,
        viewer: Viewer,
        pick: impl FnOnce(&[Event]) -> Option<usize>,
    ) -> Option<View> {
        let run = |still_at| {
            let mut runner = self.loaded(state).ok()?;
            let index = runner.find(decision)?;
            let log = runner.logging(|runner| {
                runner.machine_mut().core.log.still_at = still_at;
                runner.take(index)
            });
            Some((log.ok()?, runner.state()))
        };
        let (log, mut after) = run(None)?;
        let seen = |length: usize| self.visible_events(&after, &log.events[..length], viewer);
        let picked = pick(&seen(log.events.len()))?;
        let place = Vec::from_iter(1..=log.events.len()).partition_point(|&length| seen(length).len() <= picked);
        // Most changes to stores leave no trace to take it at, so then it is taken at the last other event.
        let is_a_change =
            |event: &Event| matches!(event.what, Happening::Stored { .. } | Happening::StoredFaceDown { .. });
        let earlier = log.events[..place].iter().rposition(|event| !is_a_change(event));
        let still_at = |place| run(Some(place)).map(|(log, _)| log.still).filter(|still| !still.is_empty());
        let still = still_at(place).or_else(|| still_at(earlier?))?;
        after.words[..still.len()].copy_from_slice(&still);
        Some(self.view(&after, viewer))
    }
}
