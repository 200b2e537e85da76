//! The threads, time and programs that a run may use.

use bots::guest::Launcher;
use bots::{Limits, Resources};
use model::platform::{Deadline, Platform};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How a run uses the machine. None of this changes a game that is played to its end.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub(super) platform: &'a dyn Platform,
    /// The games still under way when it passes are dropped.
    pub(super) deadline: Deadline<'a>,
    /// When it began, and how long it may take.
    time: Option<(Duration, Duration)>,
    threads: Option<usize>,
    pub(super) launcher: Option<&'a dyn Launcher>,
}

impl<'a> Run<'a> {
    /// With no deadline. By default there is one thread for each core.
    pub fn new(platform: &'a dyn Platform, threads: Option<usize>) -> Self {
        Self { platform, deadline: Deadline::never(platform), time: None, threads, launcher: None }
    }

    /// The limits bound the whole run, from now.
    pub fn within(platform: &'a dyn Platform, limits: &'a Limits) -> Self {
        Self { deadline: limits.start(platform), ..Self::new(platform, limits.threads) }
    }

    /// The same, but it stops after this long from now.
    pub fn for_at_most(self, time: Duration) -> Self {
        Self { deadline: self.deadline.within(time), time: Some((self.platform.now(), time)), ..self }
    }

    pub(super) fn time(self) -> Option<Duration> {
        self.time.map(|(_, time)| time)
    }

    /// The same, but it stops once a share of its time has gone.
    pub(super) fn until(self, share: f64) -> Self {
        Self { deadline: self.deadline.within(self.left_of(share)), ..self }
    }

    /// What is left of a share of its time.
    pub(super) fn left_of(self, share: f64) -> Option<Duration> {
        let gone = |began| self.platform.now().saturating_sub(began);
        self.time.map(|(began, time)| time.mul_f64(share).saturating_sub(gone(began)))
    }

    /// Lets the run start the programs that its plan names. The plan must come from the command line.
    pub fn launching(self, launcher: &'a dyn Launcher) -> Self {
        Self { launcher: Some(launcher), ..self }
    }

    /// The games already fill the cores, so each bot gets one thread.
    pub(super) fn means(self) -> Resources<'a> {
        Resources { platform: self.platform, deadline: self.deadline, threads: Some(1) }
    }

    pub(super) fn on_each_thread(self, job: &(dyn Fn(usize) + Sync)) {
        self.platform.run_jobs(self.threads.unwrap_or_else(|| self.platform.cores()).max(1), job);
    }
}

pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
