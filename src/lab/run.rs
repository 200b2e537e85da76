//! The threads, time and programs that a run may use.

use bots::guest::Launcher;
use bots::{Limits, Resources};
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
