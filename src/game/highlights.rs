//! The cells that a game's `highlight` clauses pick out.

use super::record::Match;
use super::{Game, State, Viewer};
use machine::interpreter::Goal;
use machine::program::Query;
use model::looks::Highlight;
use model::{Cell, Happening, Quoted};

impl Match {
    /// One that depends on a secret waits until the viewer sees everything.
    #[doc(hidden)]
    pub fn highlights_at(&self, moment: usize, viewer: Viewer) -> Vec<Highlight> {
        let (plain, state) = (self.plain(), &self.moments()[moment].plain_state);
        let has_ended = plain.result(state).is_some();
        let highlight = |&(query, entry): &(Query, u32)| {
            let Query::Highlight { player, index, is_secret } = query else { return None };
            let is_due = !plain.info().staging.highlights[index].is_at_the_end;
            let is_shown = has_ended || (is_due && (!is_secret || viewer == Viewer::Referee));
            is_shown.then(|| Some(Highlight { index, player, cells: plain.cells_said(state, entry)? }))?
        };
        plain.0.program.entries.queries.iter().filter_map(highlight).filter(|it| !it.cells.is_empty()).collect()
    }
}

impl Game {
    fn cells_said(&self, state: &State, entry: u32) -> Option<Vec<Cell>> {
        let log = self.runner_at(state)?.logging(|runner| {
            let answered = runner.machine_mut().run(entry, Goal::Decision);
            runner.checked(answered).map(drop)
        });
        log.ok()?.events.iter().find_map(|event| match &event.what {
            Happening::Said(saying) if let [Quoted::Cells(cells)] = &saying.values[..] => Some(cells.clone()),
            _ => None,
        })
    }
}
