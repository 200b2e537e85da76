//! How a game looked in the middle of what one decision set off, such as a trick before it was gathered.

use super::{Game, State, View, Viewer};
use model::{Decision, Event};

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
        let still = Some(run(Some(place))?.0.still).filter(|still| !still.is_empty())?;
        after.words[..still.len()].copy_from_slice(&still);
        Some(self.view(&after, viewer))
    }
}
