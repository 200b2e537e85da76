//! A run's records as they come in, whichever command, shard or sitting they come from.

use super::LabError;
use super::experiment::Experiment;
use super::game_record::GameRecord;
use super::judge::{self, Evidence, Judgement};
use super::report::Report;
use super::rounds::Rounds;
use super::run::Run;
use super::session::Session;
use super::shard::{PlayedGames, Shard};
use super::tally::Tally;
use super::tune::{self, Trials, Tuned};
use serde::Serialize;

/// The commands differ only in which games they ask for next, and in what they say.
pub struct Study<'a> {
    experiment: &'a Experiment,
    rounds: Rounds,
    fold: Fold,
}

enum Fold {
    Tally(Tally),
    Evidence(Box<Evidence>),
    Trials(Trials),
}

/// What a run comes to. As JSON it is what `--json` prints.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Outcome {
    Report(Box<Report>),
    Judgement(Box<Judgement>),
    Tuned(Box<Tuned>),
}

impl<'a> Study<'a> {
    pub fn new(experiment: &'a Experiment) -> Self {
        let fold = match experiment.plan() {
            plan if plan.is_verdict() => Fold::Evidence(Box::new(Evidence::new(experiment))),
            plan if plan.tuning().is_some() => Fold::Trials(Trials::default()),
            _ => Fold::Tally(Tally::new(experiment)),
        };
        Self { experiment, rounds: Rounds::default(), fold }
    }

    /// The order in which records are added makes no difference.
    pub fn add(&mut self, record: GameRecord) {
        let experiment = self.experiment;
        match (self.rounds.add(experiment.plan(), record), &mut self.fold) {
            (Some(round), Fold::Tally(tally)) => tally.add(experiment, &round),
            (Some(round), Fold::Evidence(evidence)) => evidence.add(experiment, &round),
            (Some(round), Fold::Trials(trials)) => trials.add(experiment, &round),
            (None, _) => {}
        }
    }

    /// Plays the games that are still wanted, for as long as the session allows.
    pub fn go_on(&mut self, session: &mut Session) -> Result<(), LabError> {
        let experiment = self.experiment;
        let (mut judging, mut search) = (judge::Pace::default(), tune::Search::default());
        loop {
            let batch = match &self.fold {
                Fold::Tally(_) => {
                    let (mut games, run) = (session.shard.games(experiment.plan()), session.run);
                    return session.play(experiment, run, &mut games, &mut |_, record| record.map(|it| self.add(it)));
                }
                Fold::Evidence(evidence) => judging.next_games(experiment, evidence, session)?,
                Fold::Trials(trials) => search.next_games(experiment, trials, session),
            };
            let Some((games, share_of_time)) = batch else { return Ok(()) };
            let mut receive = |number, record| {
                match (record, &mut self.fold) {
                    (Ok(record), _) => self.add(record),
                    (Err(error), Fold::Trials(trials)) => trials.reject(experiment.plan().fixture(number).mix, error),
                    (Err(error), _) => return Err(error),
                }
                Ok(())
            };
            session.play(experiment, session.run.until(share_of_time), &mut games.into_iter(), &mut receive)?;
        }
    }

    /// A verdict goes on to search a little, for which it has what is left of `run`.
    pub fn conclude(self, run: Run) -> Result<Outcome, LabError> {
        let experiment = self.experiment;
        Ok(match self.fold {
            Fold::Tally(mut tally) => {
                self.rounds.into_unfinished().for_each(|round| tally.add(experiment, &round));
                Outcome::Report(Box::new(Report::new(experiment, &tally)?))
            }
            Fold::Evidence(evidence) => Outcome::Judgement(Box::new(Judgement::new(experiment, &evidence, run)?)),
            Fold::Trials(trials) => Outcome::Tuned(Box::new(Tuned::new(experiment, &trials)?)),
        })
    }
}

impl Experiment {
    /// A whole run at one sitting, with no files.
    pub fn run(&self, run: Run) -> Result<Outcome, LabError> {
        let mut study = Study::new(self);
        let (shard, played) = (Shard::WHOLE, PlayedGames::default());
        study.go_on(&mut Session { run, shard, played, most_games: None, keep: &mut |_| Ok(()) })?;
        study.conclude(run)
    }
}
