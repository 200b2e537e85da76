//! Finds the text that only speaks to players, so that the optimised program can do without it.

use super::Rulebook;
use super::rulebook::{Hook, Timing};
use super::tree::{Statement, StatementKind, Verb, walk_block};

/// Takes out the handlers whose bodies pass a test.
fn set_apart_where(book: &mut Rulebook, is_wanted: fn(&[Statement]) -> bool) {
    let is_announcer =
        |hook: &mut Hook| matches!(hook.timing, Some(Timing::Before | Timing::After)) && is_wanted(&hook.text.body);
    for (&verb, hooks) in &mut book.hooks {
        for hook in hooks.extract_if(.., is_announcer) {
            book.announcers.entry(verb).or_default().push(hook);
        }
    }
}

pub fn set_apart(book: &mut Rulebook) {
    set_apart_where(book, only_speaks);
}

/// This comes before anything asks what the handlers do. In play, these never fire.
pub fn set_promises_apart(book: &mut Rulebook) {
    set_apart_where(book, only_promises);
    for hook in book.announcers.values().flatten() {
        book.clauses[hook.clause.index()].role = model::ClauseRole::Declaration;
    }
}

impl Rulebook {
    pub fn is_announcer(&self, hook: &Hook) -> bool {
        self.announcers.values().flatten().any(|announcer| announcer.clause == hook.clause)
    }

    /// Whether any handler or forbid is set off by a verb, if only to speak or to promise.
    pub fn is_listened_for(&self, verb: Verb) -> bool {
        Self::events_of(verb).any(|verb| !self.hooks_on(verb).is_empty() || !self.announcers_on(verb).is_empty())
    }

    pub fn announcers_on(&self, verb: Verb) -> &[Hook] {
        self.announcers.get(&verb).map_or(&[], Vec::as_slice)
    }
}

impl Statement {
    /// Whether it is a `say` or a `promise`, or a branch or loop that does nothing else.
    pub fn only_speaks(&self) -> bool {
        only_speaks(std::slice::from_ref(self))
    }
}

fn only_speaks(block: &[Statement]) -> bool {
    use StatementKind::{As, ForEach, ForEachPlayer, If, Let, Need, Promise, Say};
    let (mut speaks, mut does_more) = (false, false);
    walk_block(block, &mut |statement| match statement.kind {
        Say(_) | Promise(_) => speaks = true,
        Let(..) | Need(_) | If { .. } | ForEach { .. } | ForEachPlayer(_) | As { .. } => {}
        _ => does_more = true,
    });
    speaks && !does_more
}

/// Whether some statements are promises, with nothing else but what leads to them.
pub fn only_promises(block: &[Statement]) -> bool {
    let (mut promises, mut says) = (false, false);
    walk_block(block, &mut |statement| match statement.kind {
        StatementKind::Promise(_) => promises = true,
        StatementKind::Say(_) => says = true,
        _ => {}
    });
    promises && !says && only_speaks(block)
}
