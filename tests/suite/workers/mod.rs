//! The tables on a host that has workers and no threads, as the one-file page has.

mod host;

use crate::support::Folder;
use host::{Host, Lent};
use serde_json::{Value, json};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use table::{ApiCall, Lobby, LobbySettings, NoStorage, ServedFolder, lock};

const TOSS: &str = "game toss\nplayers a, b\nlet wins = 8\nvar turns in 0..9\n\
    move wait { add 1 to turns }\nmove dawdle { add 1 to turns }\n\
    end when turns = 2 { choose n in 1..10 at random; if n <= wins { win(a) } else { win(b) } }\n";
const RULES: &str = "rule late for toss { after dawdle { choose n in 1..9 at random; if n = 1 { win(b) } } }\n\
    rule early for toss { after wait { choose n in 1..9 at random; if n = 1 { win(a) } } }\n\
    rule shy for toss { forbid dawdle when turns = 0 }\n";
const BROKEN: &str =
    "rule broken for toss { after turn { choose n in 0..150 at random; set turns to turns + 0 * (9 / n) } }\n";

struct Page {
    host: Arc<Host>,
    lobby: Arc<Lobby>,
    folder: Folder,
}

impl Page {
    fn new(host: Host) -> Self {
        let folder = Folder::new().with("toss.rules", TOSS).with("more.rules", RULES).with("broken.rules", BROKEN);
        let served = ServedFolder::new(houserules::internal::workspace().files, &folder.path("")).unwrap();
        let storage = Arc::new(NoStorage(String::new()));
        let (host, settings) =
            (Arc::new(host), LobbySettings { folder: served, storage, featured: None, seed: Some(7) });
        Self { lobby: Lobby::new(Arc::new(Lent(host.clone())), settings).unwrap(), host, folder }
    }

    fn with_cores(cores: usize) -> Self {
        Self::new(Host { cores, ..Host::default() })
    }

    fn ask(&self, route: &str, seat: &str, body: Value) -> Result<Value, String> {
        let (call, body) =
            (ApiCall::admit(&self.lobby, route, &self.lobby.owner_key(), seat).unwrap(), body.to_string());
        let mut answer = pin!(call.answer_later(body.as_bytes()));
        loop {
            if let Poll::Ready(answer) = answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return answer.map(|text| serde_json::from_str(&text).unwrap()).map_err(|denial| denial.message);
            }
        }
    }

    fn study(&self, route: &str, rules: &str, mut body: Value) -> Result<Value, String> {
        (body["choice"], body["drafts"]) = (json!({ "game": "toss.rules", "with": [rules] }), json!({}));
        let answer = self.ask(&format!("workshop/{route}"), "", body);
        assert_eq!(self.workers(), 0);
        answer
    }

    fn simulate(&self) -> Result<Value, String> {
        self.study("simulate", "more.rules", json!({}))
    }

    /// Gives the host's key.
    fn open(&self, choice: Value, seats: [&str; 2]) -> String {
        let opened = self.ask("open", "", json!({ "choice": choice, "seats": seats })).unwrap();
        let key = opened["key"].as_str().unwrap();
        self.ask("table/scene", key, json!({})).unwrap();
        key.into()
    }

    /// Says whether there is more to do.
    fn step(&self) -> bool {
        let jobs = std::mem::take(&mut *lock(&self.host.jobs));
        jobs.into_iter().for_each(|job| job());
        let mut tasks = lock(&self.host.tasks);
        tasks.retain_mut(|task| task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        !tasks.is_empty() || !lock(&self.host.jobs).is_empty()
    }

    /// The moves of a save, once the bots have made all that they can.
    fn moves(&self, key: &str) -> String {
        while self.step() {}
        moves_in(self.ask("table/save", key, json!({})).unwrap()["text"].as_str().unwrap())
    }

    fn workers(&self) -> usize {
        lock(&self.host.hired).len()
    }
}

fn moves_in(save: &str) -> String {
    save.split_once("moves = [").unwrap().1.split_once(']').unwrap().0.into()
}

#[test]
fn any_number_of_workers_give_the_answers_of_one_thread() {
    let answers = |page: &Page| {
        [page.simulate().unwrap(), page.study("interplay", "more.rules", json!({ "name": "more.rules" })).unwrap()]
    };
    let (alone, page) = (answers(&Page::with_cores(0)), Page::with_cores(3));
    assert!(alone[0]["games"] == 400 && alone[1]["pairs"][2].is_object(), "{alone:?}");
    assert_eq!(answers(&page), alone);
    assert_eq!(page.host.last_hired.load(Relaxed), 6);
}

#[test]
fn a_worker_that_fails_loses_no_game_and_a_second_is_reported() {
    let simulated = |fails| Page::new(Host { cores: 3, fails: Some(fails), ..Host::default() }).simulate();
    assert_eq!(
        simulated(|worker, message| [(0, 0), (1, 2)].contains(&(worker, message))),
        Page::with_cores(0).simulate()
    );
    assert_eq!(simulated(|_, message| message == 2).unwrap_err(), "out of memory");
    assert_eq!(simulated(|_, _| true).unwrap_err(), "out of memory");
}

#[test]
fn a_rule_that_fails_in_a_worker_is_reported_as_on_one_thread() {
    let error = |cores| Page::with_cores(cores).study("simulate", "broken.rules", json!({})).unwrap_err();
    assert!(error(0).contains("broken.rules:1") && error(0).contains("of the run"), "{}", error(0));
    assert_eq!(error(3), error(0));
}

#[test]
fn a_seed_fixes_a_counted_bots_game_however_slow_the_worker() {
    let page = Page::new(Host::ticking(2, Duration::from_millis(1)));
    let moves = page.moves(&page.open(json!({ "game": "hex", "options": { "size": "4" } }), ["mcts:6000", "easy"]));
    page.folder.run("play hex --set size=4 --seed 7 --players mcts:6000,easy --save a.save").success();
    assert_eq!(moves, moves_in(&page.folder.read("a.save")));
    assert_eq!((page.host.last_hired.load(Relaxed), page.workers()), (1, 0));
}

#[test]
fn a_timed_search_is_made_on_every_core_and_is_stopped_with_its_game() {
    let page = Page::new(Host::ticking(3, Duration::from_millis(1)));
    let key = page.open(json!({ "game": "hex" }), ["mcts:20ms", "mcts:20ms"]);
    let has_asked_all = || page.workers() == 3 && lock(&page.host.hired).values().all(|hired| hired.messages > 1);
    while !has_asked_all() {
        assert!(page.step());
    }
    page.ask("close", &key, json!({})).unwrap();
    while page.step() {}
    assert_eq!(page.workers(), 0);
}

#[test]
fn a_bot_that_fails_or_would_never_answer_halts_its_table() {
    let trouble = |host, bot| {
        let page = Page::new(host);
        let key = page.open(json!({ "game": "hex" }), [bot, "here"]);
        assert_eq!((page.moves(&key).trim(), page.workers()), ("", 0));
        page.ask("table/scene", &key, json!({})).unwrap().to_string()
    };
    let failing = Host { cores: 2, fails: Some(|_, message| message == 1), ..Host::default() };
    assert!(trouble(failing, "mcts:1").contains("The bot cannot go on: out of memory"));
    let slow = Host::ticking(2, Duration::from_secs(1));
    assert!(trouble(slow, "mcts:4000000000").contains("takes over two minutes"));
}
