//! Statements: what changes the state, asks for a decision, or jumps.

use super::guard::Gathering;
use super::terms::{Label, Term, Terms, Var};
use machine::program::{Entries, Judging, Offer, PieceChange, Schema, Site, StackChange, StoreChange, Trace};
use model::source::{Diagnostic, Span};
use model::{ClauseId, MoveId};
use std::collections::BTreeSet;
use std::rc::Rc;

pub const MAX_STATEMENTS: usize = 1_500_000;

/// A game as the lowering leaves it.
pub struct Lowered {
    pub terms: Terms,
    pub code: Code,
    pub schema: Schema,
    pub entries: Entries<Label>,
    pub is_plain: bool,
    /// Redefinitions whose condition was settled, as true, at load time.
    pub always_applied: Vec<ClauseId>,
    /// The largest share of a budget that it took.
    pub effort: f64,
}

#[derive(Default)]
pub struct Code {
    pub statements: Vec<Statement>,
    pub labels: u32,
    pub sites: Vec<Site<Label>>,
    pub offers: Vec<Offer<Var, Label>>,
    pub traces: Vec<Trace>,
    pub calls: Vec<CallSite>,
    /// Moves that go through their candidates one by one to test a condition.
    pub one_by_one: BTreeSet<MoveId>,
}

pub struct CallSite {
    pub routine: Label,
    /// The handlers that are running in the caller's own code.
    pub running: Vec<ClauseId>,
    pub followed: Vec<Followed>,
}

/// A caller's name for a piece or for some pieces.
pub struct Followed {
    pub at: Var,
    /// For one piece, its last cell and its planes.
    pub remains: Vec<Var>,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Nothing,
    /// The rule text that the statements after this come from.
    Source(Span),
    Label(Label),
    /// A label that control reaches from anywhere: from a later statement, a decision or outside.
    Entry(Label),
    /// The top of a loop that is entered only from above, and ends before `exit`.
    Loop {
        top: Label,
        exit: Label,
    },
    Goto(Label),
    /// Jumps if the condition holds.
    Branch(Term, Label),
    Assign(Var, Term),
    /// A condition that is sure to hold here.
    Assume(Term),
    /// Takes any one cell out of `rest`, or jumps if it is empty.
    Next {
        cell: Var,
        rest: Var,
        exit: Label,
    },
    /// Takes the lowest bit out of `rest`, as a word after `first`, or jumps if it has none.
    NextWord {
        word: Var,
        rest: Var,
        first: u16,
        exit: Label,
    },
    /// Counts against the budget of steps between two decisions.
    Tick,

    /// Fails, as play has spread past the reach of an open table.
    Overreach,
    /// By its place among the call sites. The caller's temporaries are put back afterwards.
    Call(u32),
    Return,
    AbandonCalls,
    /// Updates the callers' names for pieces.
    FollowInCallers {
        change: PieceChange,
        a: Term,
        b: Term,
    },

    /// Moves a piece, or jumps if it cannot be moved there.
    Go {
        from: Term,
        to: Term,
        blocked: Label,
    },
    Swap(Term, Term),
    Put {
        cells: Term,
        owner: Var,
        kind: Var,
    },
    Remove(Term),
    /// Changes the stack that `place` is in. `order` is a table of numbers.
    Restack {
        change: StackChange,
        pieces: Term,
        place: Term,
        order: u16,
        is_done: Var,
    },
    /// Makes a variable follow its pieces through the `Restack` just before.
    FollowStack(Var),
    /// Changes the store with a number, which must be a kept term. `changed` are the variables that it may change.
    Restock {
        change: StoreChange,
        clause: ClauseId,
        store: Term,
        word: Term,
        detail: Term,
        changed: Rc<[Var]>,
    },
    CopyList {
        into: Var,
        list: Term,
        offset: Term,
    },
    /// Packs one group of 64 planes at a cell into a number.
    Snapshot {
        into: Var,
        cell: Term,
        group: u16,
    },
    Remember {
        history: u16,
        player: u16,
        correction: Term,
        var: Var,
    },
    Forget {
        history: u16,
        var: Var,
    },
    SwapSeats,
    Turn {
        player: u16,
        phase: u16,
    },
    Finish(Term),

    /// Starts to gather the choices of a site. A state pauses here.
    Ask(u32),
    /// Stands for the loops, tests and offers that find these choices, until they are written out.
    Gather(Box<Gathering>),
    /// Saves a chosen cell or number for the next offer or refusal.
    Keep(Term),
    /// Offers one choice for each of the cells, or for each bit of a number, or just one.
    Offer {
        offer: u32,
        cells: Option<Term>,
    },
    Weigh(Term),
    Refuse {
        offer: u32,
    },
    /// Applies the site's look-ahead and obligations, and jumps if one took hold.
    Narrow {
        obliged: Label,
        judging: Judging,
        /// What there is to use up, where that is all there is to judge; otherwise 0.
        amount: Term,
    },
    /// Jumps unless a playout is trying a choice that this player's `Confirm` can judge.
    BranchUnlessTrying {
        player: u16,
        label: Label,
    },
    Confirm(Term),
    /// Counts toward an obligation that wants the most.
    Attempt {
        obligation: u16,
        times: Term,
    },
    BranchOnOffers {
        any: bool,
        label: Label,
    },
    /// Waits for a decision, or jumps if nothing was offered.
    Decide {
        by_player: bool,
        nothing: Label,
    },
    /// A player's `Decide`, at which a playout plays a choice before it judges it.
    DecideByTrial {
        /// The player whose `Confirm` asks just the site's checks.
        confirmer: Option<u16>,
        nothing: Label,
    },
    /// Ends a question put from outside, or by a look-ahead.
    Answer(Term),
    Trace {
        trace: u32,
        a: Term,
        b: Term,
    },
}

pub fn too_large(span: impl Into<Option<Span>>) -> Diagnostic {
    Diagnostic::error(span, "these rules grow too large when they are worked out")
        .hint("a definition is copied to each place that uses it; look for some that multiply")
}

impl Statement {
    /// The terms that it works out, a gathering's aside.
    pub fn terms_mut(&mut self) -> [Option<&mut Term>; 2] {
        use Statement::*;
        match self {
            Branch(a, _) | Assign(_, a) | Assume(a) | Remove(a) | Finish(a) | Keep(a) | Weigh(a) | Answer(a) => {
                [Some(a), None]
            }
            Put { cells: a, .. } | Snapshot { cell: a, .. } | Attempt { times: a, .. } => [Some(a), None],
            FollowInCallers { a, b, .. } | Go { from: a, to: b, .. } | Swap(a, b) | Trace { a, b, .. } => {
                [Some(a), Some(b)]
            }
            Restack { pieces, place, .. } => [Some(pieces), Some(place)],
            Remember { correction: a, .. } | Narrow { amount: a, .. } | Confirm(a) => [Some(a), None],
            Restock { word: a, detail: b, .. } | CopyList { list: a, offset: b, .. } => [Some(a), Some(b)],
            Offer { cells, .. } => [cells.as_mut(), None],
            _ => [None, None],
        }
    }
}

impl Code {
    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    /// Takes the lowest word out of a pile's bits, each with the word of its lowest, or jumps if there is none.
    pub fn next_word(&mut self, word: Var, rests: &[(Var, u16)], exit: Label) {
        let found = self.label();
        for (place, &(rest, first)) in (1..).zip(rests) {
            let onward = if place == rests.len() { exit } else { self.label() };
            self.statements.push(Statement::NextWord { word, rest, first, exit: onward });
            self.statements.push(Statement::Goto(found));
            self.statements.extend((onward != exit).then_some(Statement::Label(onward)));
        }
        self.statements.extend([Statement::Goto(exit), Statement::Label(found)]);
    }

    pub fn add_offer(&mut self, offer: Offer<Var, Label>) -> u32 {
        self.offers.push(offer);
        self.offers.len() as u32 - 1
    }

    pub fn add_trace(&mut self, trace: Trace) -> u32 {
        self.traces.push(trace);
        self.traces.len() as u32 - 1
    }
}
