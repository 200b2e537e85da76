//! What `page/worker.js` calls in the WebAssembly. It is little enough to need no binding tool.

use super::engine::{News, PageEngine, Settings};
use super::imports::tell_page;
use super::platform::Browser;
use super::workers::Letter;
use serde::Deserialize;
use serde_json::json;
use std::cell::RefCell;
use table::Worker;

thread_local! {
    static INBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static ENGINE: RefCell<Option<PageEngine>> = const { RefCell::new(None) };
    static WORKER: RefCell<(Worker, Browser)> = RefCell::default();
}

/// An engine is sent its settings and then news. One of its workers is sent only letters.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    Settings(Settings),
    News(News),
    Letter(Letter),
}

/// Where to write a message of this many bytes.
// SAFETY: nothing else that is linked has this name.
#[unsafe(no_mangle)]
extern "C" fn houserules_inbox(length: usize) -> *mut u8 {
    INBOX.with_borrow_mut(|inbox| {
        inbox.resize(length, 0);
        inbox.as_mut_ptr()
    })
}

/// Acts on the message in the inbox, and delivers what comes of it.
// SAFETY: nothing else that is linked has this name.
#[unsafe(no_mangle)]
extern "C" fn houserules_act() {
    std::panic::set_hook(Box::new(|panic| tell_page(&json!({ "crash": panic.to_string() }))));
    match serde_json::from_slice(&INBOX.take()).expect("the page sends messages") {
        Message::Settings(settings) => {
            let (engine, update) = PageEngine::start(settings);
            ENGINE.set(Some(engine));
            tell_page(&update);
        }
        Message::News(news) => {
            tell_page(&ENGINE.with_borrow_mut(|engine| engine.as_mut().expect("the settings come first").hear(news)));
        }
        Message::Letter(Letter { text, lessons }) => WORKER.with_borrow_mut(|(worker, browser)| {
            browser.workers.lessons.add(lessons);
            let known = browser.workers.lessons.count();
            tell_page(&match worker.reply_to(&text, browser) {
                Ok(reply) => json!({ "letter": browser.workers.lessons.letter(reply, known) }),
                Err(denial) => json!({ "crash": denial.message }),
            });
        }),
    }
}
