//! A verdict's, a tuning's or a simulation's games.

use super::brief::Brief;
use super::team::Team;
use crate::denial::{Denial, Reply};
use crate::platform::TablePlatform;
use lab::{Assignment, Completed, Experiment, LabError, LabWorkers, Outcome, Plan, Run};

/// Plays a plan on every core.
pub async fn study(platform: &dyn TablePlatform, plan: Plan, run: Run<'_>) -> Reply<(Experiment, Outcome)> {
    let Some(workers) = platform.workers().filter(|workers| workers.most() > 1) else {
        let experiment = Experiment::new(plan).map_err(Denial::input)?;
        return experiment.run(run).map(|outcome| (experiment, outcome)).map_err(Denial::input);
    };
    let mut team = Team::hire(workers.clone(), &Brief::Study(Box::new(plan.clone())), workers.most());
    let experiment = Experiment::shared(plan).map_err(Denial::input)?;
    let outcome = experiment.run_among(&mut team, run).await.map_err(Denial::input)?;
    Ok((experiment, outcome))
}

impl LabWorkers for Team {
    fn count(&self) -> usize {
        self.size()
    }

    async fn next(&mut self, assign: &mut dyn FnMut(u32) -> Option<Assignment>) -> Result<Option<Completed>, LabError> {
        Team::next(self, assign).await.map_err(|denial| LabError::Input(denial.message))
    }
}
