//! The tables, on one thread that never waits: what must wait is kept, and the worker says when its time has come.

use super::imports::{milliseconds, random_u32, seconds_since_1970};
use super::storage::{BrowserStorage, ROOT};
use model::platform::Platform;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use table::{ApiCall, Denial, Job, Lobby, LobbySettings, Reply, ServedFolder, TablePlatform, Wait, lock};

#[derive(Deserialize)]
pub struct Settings {
    /// What the browser has stored.
    entries: BTreeMap<String, String>,
    /// As text, since JavaScript would round it.
    seed: Option<String>,
}

#[derive(Deserialize)]
pub struct PageRequest {
    id: u64,
    route: String,
    seat: String,
    body: String,
}

#[derive(Default, Serialize)]
pub struct PageUpdate {
    answers: Vec<PageAnswer>,
    /// What to store. An entry with no text is removed.
    changes: BTreeMap<String, Option<String>>,
    /// When to call again with no request.
    wake_in_ms: Option<f64>,
    /// What was stored but cannot be opened.
    problems: Vec<String>,
}

#[derive(Serialize)]
struct PageAnswer {
    id: u64,
    status: u16,
    text: String,
}

pub struct PageEngine {
    lobby: Arc<Lobby>,
    storage: Arc<BrowserStorage>,
    browser: Arc<Browser>,
    held: Vec<HeldRequest>,
}

struct HeldRequest {
    request: PageRequest,
    call: ApiCall,
    wait: Option<Wait>,
    until: Duration,
}

#[derive(Default)]
struct Browser {
    /// Each with the time at which it is due.
    jobs: Mutex<Vec<(Duration, Job)>>,
}

impl PageEngine {
    pub fn start(Settings { entries, seed }: Settings) -> (Self, PageUpdate) {
        let (storage, browser) = (Arc::new(BrowserStorage::new(entries)), Arc::new(Browser::default()));
        let settings = LobbySettings {
            folder: ServedFolder::new(storage.clone(), ROOT.as_ref()).expect("the storage has its root"),
            storage: storage.clone(),
            featured: None,
            seed: seed.and_then(|seed| seed.parse().ok()),
        };
        let lobby = Lobby::new(browser.clone(), settings).expect("a browser has random numbers");
        let report = PageUpdate { problems: lobby.restore(), changes: storage.take_changes(), ..PageUpdate::default() };
        (Self { lobby, storage, browser, held: Vec::new() }, report)
    }

    /// With no request, it runs the job that is most overdue.
    pub fn hear(&mut self, request: Option<PageRequest>) -> PageUpdate {
        let mut answers = Vec::new();
        match request {
            Some(request) => {
                let id = request.id;
                answers.extend(self.hold(request).err().map(|denial| PageAnswer::new(id, Err(denial))));
            }
            None => self.browser.due_job().into_iter().for_each(|job| job()),
        }
        while let Some(index) = self.held.iter().position(|held| held.is_ready(self.browser.now())) {
            let HeldRequest { request, call, .. } = self.held.remove(index);
            answers.push(PageAnswer::new(request.id, call.answer(request.body.as_bytes())));
        }
        let next_job = lock(&self.browser.jobs).iter().map(|&(due, _)| due).min();
        let next = self.held.iter().map(|held| held.until).chain(next_job).min();
        let wake_in_ms = next.map(|time| time.saturating_sub(self.browser.now()).as_secs_f64() * 1000.0);
        PageUpdate { answers, changes: self.storage.take_changes(), wake_in_ms, problems: Vec::new() }
    }

    fn hold(&mut self, request: PageRequest) -> Reply<()> {
        let call = ApiCall::admit(&self.lobby, &request.route, &self.lobby.owner_key(), &request.seat)?;
        if request.body.len() > call.most_body_bytes() {
            return Err(Denial::new(413, format!("The request is over {} KiB.", call.most_body_bytes() >> 10)));
        }
        let wait = call.wait(request.body.as_bytes())?;
        let until = self.browser.now() + wait.as_ref().map_or(Duration::ZERO, |wait| wait.patience);
        self.held.push(HeldRequest { request, call, wait, until });
        Ok(())
    }
}

impl HeldRequest {
    fn is_ready(&self, now: Duration) -> bool {
        now >= self.until || self.wait.as_ref().is_none_or(Wait::is_over)
    }
}

impl PageAnswer {
    fn new(id: u64, reply: Reply<String>) -> Self {
        match reply {
            Ok(text) => Self { id, status: 200, text },
            Err(Denial { status, message }) => Self { id, status, text: message },
        }
    }
}

impl Browser {
    fn due_job(&self) -> Option<Job> {
        let mut jobs = lock(&self.jobs);
        let first = (0..jobs.len()).min_by_key(|&index| jobs[index].0).filter(|&index| jobs[index].0 <= self.now())?;
        Some(jobs.remove(first).1)
    }
}

impl Platform for Browser {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(milliseconds() / 1000.0)
    }

    fn cores(&self) -> usize {
        1
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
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
}
