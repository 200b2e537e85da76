//! The tables, on one thread that never waits: what must wait is kept, and the worker says when its time has come.

use super::platform::Browser;
use super::storage::{BrowserStorage, ROOT};
use super::workers::Letter;
use model::platform::Platform;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use table::{ApiCall, Denial, Lobby, LobbySettings, Reply, ServedFolder, Wait};

#[derive(Deserialize)]
pub struct Settings {
    /// What the browser has stored.
    entries: BTreeMap<String, String>,
    /// As text, since JavaScript would round it.
    seed: Option<String>,
    cores: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    Request(PageRequest),
    /// The time that the engine asked to be woken at has come.
    Time,
    Reply {
        from: u32,
        letter: Letter,
    },
    Crash {
        from: u32,
        cause: String,
    },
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
    /// When to send [`News::Time`].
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
    /// The requests that wait for workers.
    answering: Vec<Answering>,
}

struct HeldRequest {
    request: PageRequest,
    call: ApiCall,
    wait: Option<Wait>,
    until: Duration,
}

type Answering = Pin<Box<dyn Future<Output = PageAnswer>>>;

impl PageEngine {
    pub fn start(Settings { entries, seed, cores }: Settings) -> (Self, PageUpdate) {
        let (storage, browser) = (Arc::new(BrowserStorage::new(entries)), Arc::new(Browser::new(cores)));
        let settings = LobbySettings {
            folder: ServedFolder::new(storage.clone(), ROOT.as_ref()).expect("the storage has its root"),
            storage: storage.clone(),
            featured: None,
            seed: seed.and_then(|seed| seed.parse().ok()),
        };
        let lobby = Lobby::new(browser.clone(), settings).expect("a browser has random numbers");
        let report = PageUpdate { problems: lobby.restore(), changes: storage.take_changes(), ..PageUpdate::default() };
        (Self { lobby, storage, browser, held: Vec::new(), answering: Vec::new() }, report)
    }

    pub fn hear(&mut self, news: News) -> PageUpdate {
        let mut answers = Vec::new();
        match news {
            News::Request(request) => {
                let id = request.id;
                answers.extend(self.hold(request).err().map(|denial| PageAnswer::new(id, Err(denial))));
            }
            News::Time => self.browser.due_job().into_iter().for_each(|job| job()),
            News::Reply { from, letter } => self.browser.workers.hear(from, Ok(letter)),
            News::Crash { from, cause } => self.browser.workers.hear(from, Err(cause)),
        }
        self.poll_answers(&mut answers);
        while let Some(index) = self.held.iter().position(|held| held.is_ready(self.browser.now())) {
            let HeldRequest { request, call, .. } = self.held.remove(index);
            self.answering.push(Box::pin(async move {
                PageAnswer::new(request.id, call.answer_later(request.body.as_bytes()).await)
            }));
            self.poll_answers(&mut answers);
        }
        self.browser.workers.poll_tasks();
        let next_job = self.browser.next_job_is_due();
        let next = self.held.iter().map(|held| held.until).chain(next_job).min();
        let wake_in_ms = next.map(|time| time.saturating_sub(self.browser.now()).as_secs_f64() * 1000.0);
        PageUpdate { answers, changes: self.storage.take_changes(), wake_in_ms, problems: Vec::new() }
    }

    fn poll_answers(&mut self, answers: &mut Vec<PageAnswer>) {
        for mut answering in std::mem::take(&mut self.answering) {
            match answering.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(answer) => answers.push(answer),
                Poll::Pending => self.answering.push(answering),
            }
        }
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
