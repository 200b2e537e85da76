//! Which rules took part in a game.

use super::{Match, Moment};
use crate::{ClauseId, Fault, Happening, RefusalKind};

impl Match {
    /// The clauses that ran on the way to a moment, and those that shape its decision.
    pub(crate) fn clauses_fired(&self, moment: &Moment) -> Result<Vec<ClauseId>, Fault> {
        let ran = moment.events.iter().filter(|event| matches!(event.what, Happening::Fired | Happening::Skipped(_)));
        let refusals = self.plain().refusals(&moment.plain_state)?.into_iter();
        let by_rule = refusals.filter(|refusal| !matches!(refusal.kind, RefusalKind::Need | RefusalKind::Choice));
        let used = self.plain().redefinitions_used(&moment.plain_state)?;
        Ok(ran.map(|event| event.clause).chain(by_rule.map(|refusal| refusal.clause)).chain(used).collect())
    }
}
