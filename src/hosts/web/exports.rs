//! What `page/worker.js` calls in the WebAssembly. It is little enough to need no binding tool.

use super::engine::PageEngine;
use super::imports::deliver;
use std::cell::RefCell;

thread_local! {
    static INBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static ENGINE: RefCell<Option<PageEngine>> = const { RefCell::new(None) };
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

/// Acts on the message in the inbox, and delivers what comes of it. The first one starts the engine.
// SAFETY: nothing else that is linked has this name.
#[unsafe(no_mangle)]
extern "C" fn houserules_act() {
    let message = INBOX.take();
    let report = ENGINE.with_borrow_mut(|engine| match engine {
        Some(engine) => engine.hear(serde_json::from_slice(&message).expect("the worker sends messages")),
        None => {
            std::panic::set_hook(Box::new(|panic| send(&serde_json::json!({ "crash": panic.to_string() }))));
            let (started, report) =
                PageEngine::start(serde_json::from_slice(&message).expect("the worker sends settings"));
            *engine = Some(started);
            report
        }
    });
    send(&report);
}

fn send(report: &impl serde::Serialize) {
    let json = serde_json::to_vec(report).expect("a report is plain data");
    deliver(json.as_ptr(), json.len());
}
