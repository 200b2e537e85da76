//! The workers that `page/engine.js` starts for an engine, and the lessons that go between them.

use super::imports::tell_page;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::{Context, Waker};
use table::{Task, Workers, lock};

/// Each compiles the rules for itself, and takes some tens of megabytes.
const MOST_WORKERS: usize = 16;

/// A message to a worker or from one, with the lessons that its reader may lack.
#[derive(Serialize, Deserialize)]
pub struct Letter {
    pub text: String,
    pub lessons: Vec<(String, String)>,
}

/// Texts by name, in the order in which they came.
#[derive(Default)]
pub struct Lessons(Mutex<Vec<(String, String)>>);

#[derive(Default)]
pub struct BrowserWorkers {
    cores: usize,
    pub lessons: Lessons,
    last_hired: AtomicU32,
    hired: Mutex<BTreeMap<u32, Hired>>,
    tasks: Mutex<Vec<Task>>,
}

#[derive(Default)]
struct Hired {
    lessons_sent: usize,
    reply: Option<Result<String, String>>,
}

impl Lessons {
    pub fn get(&self, name: &str) -> Option<String> {
        lock(&self.0).iter().find(|lesson| lesson.0 == name).map(|lesson| lesson.1.clone())
    }

    pub fn add(&self, lessons: Vec<(String, String)>) {
        let mut known = lock(&self.0);
        for lesson in lessons {
            if known.iter().all(|other| other.0 != lesson.0) {
                known.push(lesson);
            }
        }
    }

    pub fn count(&self) -> usize {
        lock(&self.0).len()
    }

    /// A letter with all but the first so many.
    pub fn letter(&self, text: String, known: usize) -> Letter {
        Letter { text, lessons: lock(&self.0)[known..].to_vec() }
    }
}

impl BrowserWorkers {
    pub fn new(cores: usize) -> Self {
        Self { cores, ..Self::default() }
    }

    /// A worker's reply, or why it has failed.
    pub fn hear(&self, worker: u32, reply: Result<Letter, String>) {
        let reply = reply.map(|Letter { text, lessons }| {
            self.lessons.add(lessons);
            text
        });
        lock(&self.hired).entry(worker).and_modify(|hired| hired.reply = Some(reply));
    }

    pub fn poll_tasks(&self) {
        let mut tasks = std::mem::take(&mut *lock(&self.tasks));
        tasks.retain_mut(|task| task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        lock(&self.tasks).append(&mut tasks);
    }
}

impl Workers for BrowserWorkers {
    fn most(&self) -> usize {
        self.cores.clamp(1, MOST_WORKERS)
    }

    fn hire(&self) -> u32 {
        let worker = self.last_hired.fetch_add(1, Ordering::Relaxed) + 1;
        lock(&self.hired).insert(worker, Hired::default());
        worker
    }

    fn send(&self, worker: u32, message: &str) {
        if let Some(hired) = lock(&self.hired).get_mut(&worker) {
            let known = std::mem::replace(&mut hired.lessons_sent, self.lessons.count());
            tell_page(&json!({ "to": worker, "letter": self.lessons.letter(message.into(), known) }));
        }
    }

    fn take_reply(&self, worker: u32) -> Option<Result<String, String>> {
        lock(&self.hired).get_mut(&worker)?.reply.take()
    }

    fn dismiss(&self, worker: u32) {
        lock(&self.hired).remove(&worker);
        tell_page(&json!({ "dismiss": worker }));
    }

    fn spawn(&self, task: Task) {
        lock(&self.tasks).push(task);
    }
}
