//! The browser's clock, randomness and workers, as lent to the tables.

use super::imports::{milliseconds, random_u32, seconds_since_1970};
use super::workers::BrowserWorkers;
use model::platform::Platform;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use table::{Job, TablePlatform, Workers, lock};

#[derive(Default)]
pub struct Browser {
    /// Each with the time at which it is due.
    jobs: Mutex<Vec<(Duration, Job)>>,
    pub workers: Arc<BrowserWorkers>,
}

impl Browser {
    pub fn new(cores: usize) -> Self {
        Self { jobs: Mutex::default(), workers: Arc::new(BrowserWorkers::new(cores)) }
    }

    pub fn next_job_is_due(&self) -> Option<Duration> {
        lock(&self.jobs).iter().map(|&(due, _)| due).min()
    }

    /// The one that is most overdue.
    pub fn due_job(&self) -> Option<Job> {
        let mut jobs = lock(&self.jobs);
        let first = (0..jobs.len()).min_by_key(|&index| jobs[index].0).filter(|&index| jobs[index].0 <= self.now())?;
        Some(jobs.remove(first).1)
    }
}

impl Platform for Browser {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(milliseconds() / 1000.0)
    }

    /// No two threads can share memory in a page that is opened from a file.
    fn cores(&self) -> usize {
        1
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }

    fn recall(&self, name: &str) -> Option<String> {
        self.workers.lessons.get(name)
    }

    fn remember(&self, name: &str, text: &str) {
        self.workers.lessons.add(vec![(name.into(), text.into())]);
    }
}

impl TablePlatform for Browser {
    fn random(&self) -> io::Result<u64> {
        Ok(u64::from(random_u32()) << 32 | u64::from(random_u32()))
    }

    fn date(&self) -> u64 {
        seconds_since_1970() as u64
    }

    fn run_later(&self, delay: Duration, job: Job) {
        lock(&self.jobs).push((self.now() + delay, job));
    }

    /// Every held request is looked at after each piece of work in any case.
    fn announce_change(&self) {}

    fn workers(&self) -> Option<Arc<dyn Workers>> {
        Some(self.workers.clone())
    }
}
