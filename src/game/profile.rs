//! Which lines of the rules a game's time goes to.

use super::{Fault, Runner};
use machine::costs::costs;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// What one line of a rule file costs.
#[derive(Serialize)]
pub struct LineCost {
    pub file: String,
    pub line: usize,
    pub text: String,
    /// An estimate, in simple operations.
    pub work: u64,
    /// How many cells its loops went through one at a time.
    pub cells: u64,
    /// Why the longest of those could not be done a set at a time.
    pub why: Option<&'static str>,
}

impl Runner {
    /// The lines that cost anything in some play, the dearest first.
    #[doc(hidden)]
    pub fn profile(&mut self, play: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<Vec<LineCost>, Fault> {
        self.machine_mut().begin_profile();
        let played = play(self);
        let profile = self.machine_mut().end_profile();
        played?;
        let (mut costs, mut lines) = (costs(&self.game.0.program, &profile), BTreeMap::new());
        costs.sort_by_key(|cost| cost.cells.as_ref().map(|cells| cells.count));
        for cost in costs.into_iter().filter(|cost| cost.work > 0) {
            let file = &self.game.recipe().files[usize::from(cost.source.file)];
            let (line, _) = file.line_and_column(cost.source.start);
            let total = lines.entry((cost.source.file, line)).or_insert_with(|| {
                let text = file.text.lines().nth(line - 1).unwrap_or_default().trim().into();
                LineCost { file: file.name.clone(), line, text, work: 0, cells: 0, why: None }
            });
            total.work += cost.work;
            if let Some(cells) = cost.cells {
                (total.cells, total.why) = (total.cells + cells.count, Some(cells.why));
            }
        }
        let mut lines: Vec<LineCost> = lines.into_values().collect();
        lines.sort_by_key(|line| Reverse(line.work));
        Ok(lines)
    }
}
