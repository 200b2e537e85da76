//! Follows a game without judging every move at each turn, which is most of the work of a rule such as `afterwards`.

use super::{Account, Fault, Game, Runner, State};
use model::Decision;

impl Game {
    /// As [`Self::apply_with_account`], for a decision that is known to be legal. The account is short of refusals.
    pub(crate) fn apply_skimming(&self, state: &State, decision: &Decision) -> Result<Account, Fault> {
        self.skimming(state, |runner| self.take_in(runner, decision))
    }

    /// Some of the legal decisions, sorted.
    pub(crate) fn legal_among(
        &self,
        state: &State,
        is_wanted: impl Fn(&Decision) -> bool,
    ) -> Result<Vec<Decision>, Fault> {
        self.skimming(state, |runner| {
            let wanted: Vec<_> = (0..).zip(runner.decisions()).filter(|(_, decision)| is_wanted(decision)).collect();
            let mut legal = Vec::new();
            for (index, decision) in wanted {
                legal.extend(runner.allows(index)?.then_some(decision));
            }
            legal.sort_unstable();
            Ok(legal)
        })
    }

    /// Whether the decision that a player is asked can be declined, obligations aside.
    pub(crate) fn may_stop(&self, state: &State) -> bool {
        self.0.program.site_at(state.header.resume).is_optional
    }

    fn skimming<T>(&self, state: &State, work: impl FnOnce(&mut Runner) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut runner = self.skimming_runner();
        runner.load(state).and_then(|()| work(&mut runner))
    }

    /// A runner whose choices may include some that an `afterwards` refuses. See [`Runner::allows`].
    #[doc(hidden)]
    pub fn skimming_runner(&self) -> Runner {
        let mut runner = self.runner();
        runner.machine_mut().core.is_skimming = true;
        runner
    }
}

impl Runner {
    /// Whether a choice is legal. At least one is, and all are unless the runner skims.
    #[doc(hidden)]
    pub fn allows(&mut self, index: u32) -> Result<bool, Fault> {
        let passes = self.machine_mut().passes_checks(index);
        self.checked(passes)
    }
}
