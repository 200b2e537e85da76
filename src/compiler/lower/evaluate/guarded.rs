//! The calls of a move whose forbids have joined its guard, and so are not judged again.

use model::source::Span;
use std::rc::Rc;

/// Each is given by the calls that lead to it, its own last: an action may be called from several places.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Guarded(Rc<Vec<Vec<Span>>>);

impl Guarded {
    pub fn add(&mut self, path: Vec<Span>) {
        if !self.0.contains(&path) {
            Rc::make_mut(&mut self.0).push(path);
        }
    }

    pub fn has(&self, call: Span) -> bool {
        self.0.iter().any(|path| *path == [call])
    }

    /// Those in the body of the action that a call calls.
    pub fn inside(&self, call: Span) -> Self {
        let rests = self.0.iter().filter_map(|path| path.strip_prefix(&[call]).filter(|rest| !rest.is_empty()));
        Self(Rc::new(rests.map(<[Span]>::to_vec).collect()))
    }
}
