//! Makes Ctrl-C wait until a file is in place, so that no temporary one is left behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
/// The signal that has come, or 0.
static HELD: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static WRITING: Mutex<()> = Mutex::new(());

/// Only a program may call this: a library leaves signals to its caller.
#[cfg(feature = "cli")]
pub fn hold_during_writes() {
    use signal_hook::{consts, flag};
    for signal in [consts::SIGINT, consts::SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
        // Failing that, the signal ends the program at once, which still loses no file.
        let _ = flag::register_conditional_default(signal, IS_IDLE.clone())
            .and_then(|_| flag::register_usize(signal, HELD.clone(), signal as usize));
    }
    // With any handler, a write past the limit on a file's size fails as one to a full disk does.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}

/// A shell has its background jobs ignore Ctrl-C, and that must stay so.
#[cfg(all(feature = "cli", unix))]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeroes make a valid `sigaction`, and with no new action the call only writes the present one there.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(all(feature = "cli", not(unix)))]
fn is_ignored(_signal: i32) -> bool {
    false
}

pub fn uninterrupted(write: impl FnOnce() -> std::io::Result<()>) -> std::io::Result<()> {
    let _alone = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    IS_IDLE.store(false, SeqCst);
    let written = write();
    IS_IDLE.store(true, SeqCst);
    match HELD.load(SeqCst) {
        0 => written,
        signal => signal_hook::low_level::emulate_default_handler(signal as i32),
    }
}
