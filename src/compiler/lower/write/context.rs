//! Where in the game the code being written runs.

use crate::ir::Var;
use crate::lower::evaluate::guarded::Guarded;
use model::ClauseId;
use model::source::Span;
use std::rc::Rc;

/// It is put back when a scope ends.
#[derive(Clone, Default)]
pub struct Context {
    /// The innermost clause outside the prelude.
    pub clause: Option<ClauseId>,
    pub running_handlers: Vec<ClauseId>,
    /// The calls whose forbids were judged in the guard.
    pub guarded: Guarded,
    /// Whether this is the text of a move's effects or of an action that they call, and not of what they set off.
    pub in_own_body: bool,
    pub leg: Option<Leg>,
    /// A `may` whose `stop` leaves the loop around it, and the variable that says so.
    pub stop_flag: Option<(Span, Var)>,
    pub situation: Situation,
}

/// The part of the context that a routine takes from its caller.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Situation {
    pub in_turn: bool,
    pub in_move: bool,
    pub in_handler: bool,
    pub in_routine: bool,
}

/// The move under way.
#[derive(Clone)]
pub struct Leg {
    /// Its chain's place among those being written. In a routine that is not known.
    pub chain: Option<usize>,
    /// The number of the continuation that it goes on to, counting from 1.
    pub next: Var,
    pub cancelled: Var,
    pub carriers: Rc<[Carrier]>,
}

/// The variables that take one value from a `then` to the next decision.
#[derive(Clone, Copy)]
pub struct Carrier {
    /// This one follows its pieces.
    pub pieces: Var,
    pub cells: Var,
    pub number: Var,
}

impl Leg {
    pub fn vars(&self) -> Vec<Var> {
        [self.next, self.cancelled].into_iter().chain(self.carriers.iter().flat_map(|carrier| carrier.vars())).collect()
    }
}

impl Carrier {
    pub fn vars(self) -> [Var; 3] {
        [self.pieces, self.cells, self.number]
    }
}
