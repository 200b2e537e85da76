//! The files that were parsed last. Loading reads each twice, and `tune`, `--mutate` and an editor load a game again
//! and again with one file changed.

use super::{Parsed, ast};
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MOST_FILES: usize = 48;
const MOST_BYTES_EACH: usize = 32_000;

struct Kept {
    /// It is in every span.
    file: u16,
    text: String,
    tree: ast::File,
}

/// The last to be used is first.
fn kept() -> MutexGuard<'static, VecDeque<Kept>> {
    static KEPT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn recall(text: &str, file: u16) -> Option<Parsed> {
    let mut kept = kept();
    let place = kept.iter().position(|it| it.file == file && it.text == text)?;
    let found = kept.remove(place)?;
    let tree = found.tree.clone();
    kept.push_front(found);
    Some(Parsed { tree, errors: Vec::new() })
}

/// One with a mistake is not kept, as that may be only that the thread's stack ran low.
pub(super) fn keep(text: &str, file: u16, parsed: &Parsed) {
    if parsed.errors.is_empty() && text.len() <= MOST_BYTES_EACH {
        let mut kept = kept();
        kept.push_front(Kept { file, text: text.to_owned(), tree: parsed.tree.clone() });
        kept.truncate(MOST_FILES);
    }
}
