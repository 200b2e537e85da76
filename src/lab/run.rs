//! Plays many games at once.

use super::LabError;
use super::experiment::Experiment;
use super::game_record::GameRecord;
use super::play::Bout;
use bots::guest::Launcher;
use bots::{Limits, Means};
use model::platform::{Deadline, Platform};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How a run uses the machine. None of this changes a game that is played to its end.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub(super) platform: &'a dyn Platform,
    /// The games still under way when it passes are dropped.
    pub(super) deadline: Deadline<'a>,
    threads: Option<usize>,
    pub(super) launcher: Option<&'a dyn Launcher>,
}

impl<'a> Run<'a> {
    /// With no deadline. By default there is one thread for each core.
    pub fn new(platform: &'a dyn Platform, threads: Option<usize>) -> Self {
        Self { platform, deadline: Deadline::never(platform), threads, launcher: None }
    }

    /// The limits bound the whole run, from now.
    pub fn within(platform: &'a dyn Platform, limits: &'a Limits) -> Self {
        Self { platform, deadline: limits.start(platform), threads: limits.threads, launcher: None }
    }

    /// The same, but it stops after this long from now.
    pub fn for_at_most(self, time: std::time::Duration) -> Self {
        Self { deadline: self.deadline.within(time), ..self }
    }

    /// Lets the run start the programs that its plan names. The plan must come from the command line.
    pub fn launching(self, launcher: &'a dyn Launcher) -> Self {
        Self { launcher: Some(launcher), ..self }
    }

    /// The games already fill the cores, so each bot gets one thread.
    pub(super) fn means(self) -> Means<'a> {
        Means { platform: self.platform, deadline: self.deadline, threads: Some(1) }
    }

    pub(super) fn on_each_thread(self, job: &(dyn Fn(usize) + Sync)) {
        self.platform.run_jobs(self.threads.unwrap_or_else(|| self.platform.cores()).max(1), job);
    }

    /// Plays the games with these numbers, and hands over each record as its game ends.
    pub fn play(
        self,
        experiment: &Experiment,
        games: &mut (dyn Iterator<Item = u64> + Send),
        keep: &mut (dyn FnMut(GameRecord) -> Result<(), LabError> + Send),
    ) -> Result<(), LabError> {
        let (games, keep, first_error) = (Mutex::new(games), Mutex::new(keep), Mutex::new(None));
        let may_go_on = || !self.deadline.has_passed() && lock(&first_error).is_none();
        let next_game = || if may_go_on() { lock(&games).next() } else { None };
        let play_one = |number| match Bout::new(experiment, number, self).play()? {
            Some((record, _)) => lock(&keep)(record),
            None => Ok(()),
        };
        self.on_each_thread(&|_| {
            if let Err(error) = std::iter::from_fn(next_game).try_for_each(play_one) {
                lock(&first_error).get_or_insert(error);
            }
        });
        lock(&first_error).take().map_or(Ok(()), Err)
    }
}

pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
