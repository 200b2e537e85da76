//! A host whose workers are in this process.

use model::Random;
use model::platform::Platform;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use table::{Job, TablePlatform, Task, Worker, Workers, lock};

/// A worker's clock, which moves by one step whenever it is read, and its lessons.
#[derive(Default)]
pub struct Desk {
    pub step: Duration,
    pub readings: AtomicU32,
    pub lessons: Mutex<BTreeMap<String, String>>,
    pub learnt: Mutex<Vec<(String, String)>>,
}

/// Its workers work when they are sent a message, but their replies come in any order.
#[derive(Default)]
pub struct Host {
    /// With none, it has no workers.
    pub cores: usize,
    /// Whether a worker, by its number, fails at a message, by its number.
    pub fails: Option<fn(u32, u32) -> bool>,
    pub desk: Desk,
    pub hired: Mutex<BTreeMap<u32, Hired>>,
    pub last_hired: AtomicU32,
    pub draws: AtomicU64,
    pub jobs: Mutex<Vec<Job>>,
    pub tasks: Mutex<Vec<Task>>,
}

#[derive(Default)]
pub struct Hired {
    pub worker: Worker,
    pub desk: Desk,
    pub messages: u32,
    pub reply: Option<Result<String, String>>,
}

pub struct Lent(pub Arc<Host>);

impl Platform for Desk {
    fn now(&self) -> Duration {
        self.step * self.readings.fetch_add(1, Relaxed)
    }

    fn cores(&self) -> usize {
        1
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }

    fn recall(&self, name: &str) -> Option<String> {
        lock(&self.lessons).get(name).cloned()
    }

    fn remember(&self, name: &str, text: &str) {
        lock(&self.learnt).push((name.into(), text.into()));
    }
}

impl Platform for Lent {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn cores(&self) -> usize {
        1
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.desk.run_jobs(count, job);
    }

    fn recall(&self, name: &str) -> Option<String> {
        self.0.desk.recall(name)
    }
}

impl TablePlatform for Lent {
    fn random(&self) -> std::io::Result<u64> {
        Ok(Random::new(self.0.draws.fetch_add(1, Relaxed)).next_seed())
    }

    fn date(&self) -> u64 {
        0
    }

    fn run_later(&self, _: Duration, job: Job) {
        lock(&self.0.jobs).push(job);
    }

    fn announce_change(&self) {}

    fn workers(&self) -> Option<Arc<dyn Workers>> {
        (self.0.cores > 0).then(|| self.0.clone() as _)
    }
}

impl Host {
    pub fn ticking(cores: usize, step: Duration) -> Self {
        Self { cores, desk: Desk { step, ..Desk::default() }, ..Self::default() }
    }
}

impl Workers for Host {
    fn most(&self) -> usize {
        self.cores
    }

    fn hire(&self) -> u32 {
        let (number, desk) = (self.last_hired.fetch_add(1, Relaxed), Desk { step: self.desk.step, ..Desk::default() });
        lock(&self.hired).insert(number, Hired { desk, ..Hired::default() });
        number
    }

    fn send(&self, number: u32, message: &str) {
        let mut hired = lock(&self.hired);
        let Hired { worker, desk, messages, reply } = hired.get_mut(&number).unwrap();
        assert!(reply.is_none(), "a busy worker was sent more");
        lock(&desk.lessons).clone_from(&lock(&self.desk.lessons));
        *reply = Some(match self.fails.is_some_and(|fails| fails(number, *messages)) {
            true => Err("out of memory".into()),
            false => worker.reply_to(message, desk).map_err(|denial| denial.message),
        });
        *messages += 1;
    }

    fn take_reply(&self, number: u32) -> Option<Result<String, String>> {
        let mut hired = lock(&self.hired);
        let Hired { desk, reply, .. } = hired.get_mut(&number).unwrap();
        let reply = reply.take_if(|_| Random::new(self.draws.fetch_add(1, Relaxed)).below(3) == 0)?;
        for (name, text) in lock(&desk.learnt).drain(..) {
            lock(&self.desk.lessons).insert(name.clone(), text.clone());
            self.desk.remember(&name, &text);
        }
        Some(reply)
    }

    fn dismiss(&self, number: u32) {
        lock(&self.hired).remove(&number);
    }

    fn spawn(&self, task: Task) {
        lock(&self.tasks).push(task);
    }
}
