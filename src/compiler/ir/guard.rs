//! A guard, unrolled over everything that is known at load time.

use super::terms::{Label, Term, Var};
use machine::program::Offer;
use model::source::Span;
use model::{ClauseId, MoveId, RefusalKind};
use std::rc::Rc;

/// Some of a decision's choices, to be offered together.
#[derive(Clone, Debug)]
pub struct Gathering {
    /// Conditions and sets that are worked out once, before all the rest.
    pub kept: Vec<(Var, Term)>,
    pub prospects: Vec<Prospect>,
    pub is_weighed: bool,
    pub source: Span,
}

/// A candidate that is ready to be offered.
#[derive(Clone, Debug)]
pub struct Prospect {
    pub candidate: Candidate,
    pub destination: Rc<Destination>,
    /// One bit for each demand that it meets.
    pub attempts: u32,
    /// The variable of its last pick, and the set that is offered whole in its place.
    pub offered: Option<(Var, Term)>,
}

/// Where a choice leads, and the variables that receive its values.
#[derive(Debug)]
pub struct Destination {
    pub action: MoveId,
    pub body: Label,
    pub vars: Vec<Var>,
    /// The move's text.
    pub source: Option<Span>,
}

impl Destination {
    pub fn bare_offer(&self) -> Offer<Var, Label> {
        let Self { action, body, .. } = *self;
        Offer { action, args: Vec::new(), deliveries: Vec::new(), kept: 0, attempts: 0, body, refusal: None }
    }
}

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

    pub fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        let args = self.args.iter_mut().filter_map(|arg| match arg {
            Chosen::Cell(term) | Chosen::Piece(term) | Chosen::Number(term) | Chosen::AnyWord(term) => Some(term),
            Chosen::Word(_) => None,
        });
        self.steps.iter_mut().flat_map(GuardStep::terms_mut).chain(args).chain([&mut self.weight])
    }
}

impl GuardStep {
    pub fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        let (terms, more): (_, &mut [Term]) = match self {
            Self::Pick { from: term, .. } | Self::Need(term) | Self::Explained { condition: term, .. } => {
                ([Some(term), None], &mut [])
            }
            Self::Count { low, high, .. } => ([Some(low), Some(high)], &mut []),
            Self::Each { chunks, .. } => ([None, None], chunks),
        };
        terms.into_iter().flatten().chain(more)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// Each word of a pile in turn.
    Each {
        var: Var,
        chunks: Vec<Term>,
    },
    Need(Term),
    /// A need that the plain program explains, with the values chosen so far.
    Explained {
        condition: Term,
        clause: ClauseId,
        source: Span,
        kind: RefusalKind,
        chosen: Vec<Chosen>,
    },
}

/// A chosen value. A cell is a picked variable, perhaps shifted, or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chosen {
    Cell(Term),
    Piece(Term),
    Word(u16),
    /// The variable of an [`GuardStep::Each`].
    AnyWord(Term),
    Number(Term),
}
