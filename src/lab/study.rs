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

/// How far one sitting has got.
#[derive(Default)]
pub(super) struct Progress {
    has_asked_for_all: bool,
    judging: judge::Pace,
    search: tune::Search,
}

type GameNumbers = Box<dyn Iterator<Item = u64> + Send>;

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
        let (experiment, mut progress) = (self.experiment, Progress::default());
        while let Some((mut games, share_of_time)) = self.next_games(&mut progress, session)? {
            let run = session.run.until(share_of_time);
            session.play(experiment, run, &mut *games, &mut |number, record| self.receive(number, record))?;
        }
        Ok(())
    }

    /// Some games to play next, and the share of the session's time by which they must be done.
    pub(super) fn next_games(
        &self,
        progress: &mut Progress,
        session: &Session,
    ) -> Result<Option<(GameNumbers, f64)>, LabError> {
        let batch = match &self.fold {
            Fold::Tally(_) => {
                let games: GameNumbers = Box::new(session.shard.games(self.experiment.plan()));
                return Ok((!std::mem::replace(&mut progress.has_asked_for_all, true)).then_some((games, 1.0)));
            }
            Fold::Evidence(evidence) => progress.judging.next_games(self.experiment, evidence, session)?,
            Fold::Trials(trials) => progress.search.next_games(self.experiment, trials, session),
        };
        Ok(batch.map(|(games, share_of_time)| (Box::new(games.into_iter()) as GameNumbers, share_of_time)))
    }

    /// Takes a game's record, or else why it could not be played. That ends any run but a tuning.
    pub(super) fn receive(&mut self, number: u64, record: Result<GameRecord, LabError>) -> Result<(), LabError> {
        match (record, &mut self.fold) {
            (Ok(record), _) => self.add(record),
            (Err(error), Fold::Trials(trials)) => trials.reject(self.experiment.plan().fixture(number).mix, error),
            (Err(error), _) => return Err(error),
        }
        Ok(())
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
