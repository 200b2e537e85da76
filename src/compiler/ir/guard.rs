//! A guard, unrolled over everything that is known at load time.

use super::{Term, Var};
use model::{ClauseId, RefusalKind};

/// One way through a guard: one direction, say, for all pieces at once.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub steps: Vec<GuardStep>,
    pub args: Vec<Chosen>,
    /// How likely chance is to take it.
    pub weight: Term,
    /// Under what condition it attempts each of the game's obligations.
    pub attempts: Vec<Term>,
}

impl Candidate {
    /// Whether it ends at a need that can never be met.
    pub fn is_dead(&self) -> bool {
        matches!(
            self.steps.last(),
            Some(GuardStep::Need(Term::FALSE) | GuardStep::Explained { condition: Term::FALSE, .. })
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum GuardStep {
    /// Each cell of a set in turn.
    Pick {
        var: Var,
        from: Term,
    },
    /// Each number of a range in turn.
    Count {
        var: Var,
        low: Term,
        high: Term,
    },
    Need(Term),
    /// A need that the plain program explains, with the values chosen so far.
    Explained {
        condition: Term,
        clause: ClauseId,
        kind: RefusalKind,
        chosen: Vec<Chosen>,
    },
}

/// A chosen value. A cell is a picked variable, perhaps shifted, or a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chosen {
    Cell(Term),
    Piece(Term),
    Word(u16),
    Number(Term),
}
