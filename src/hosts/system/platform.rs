//! The system's clock and threads.

use model::platform::Platform;
use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

pub struct System;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

impl Platform for System {
    fn now(&self) -> Duration {
        START.elapsed()
    }

    fn cores(&self) -> usize {
        thread::available_parallelism().map_or(1, NonZero::get)
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        thread::scope(|scope| {
            // This thread takes the first job, and any for which the system has no thread to give.
            let gets_a_thread = |number| thread::Builder::new().spawn_scoped(scope, move || job(number)).is_ok();
            let own: Vec<usize> = (0..count).filter(|&number| number == 0 || !gets_a_thread(number)).collect();
            own.into_iter().for_each(job);
        });
    }

    fn recall(&self, name: &str) -> Option<String> {
        super::cache::read(name)
    }

    fn remember(&self, name: &str, text: &str) {
        super::cache::write(name, text);
    }
}
