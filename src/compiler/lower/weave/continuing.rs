//! `then` and `no more moves`: how a move says what its chain does next.

use super::Weaver;
use crate::ir::{Label, Statement, Term, Var, VarKind};
use crate::lower::evaluate::guards::Fixed;
use crate::lower::evaluate::value::{Piece, Value, WordValue};
use crate::lower::halt::{Lowering, ill_typed, refuse_with_hint};
use language::check::tree::{Expr, ExprKind, GroupId, Offered, PlayMode};
use language::check::{Rulebook, Type};
use std::rc::Rc;

/// A group of moves, with the values that are fixed for it.
#[derive(Clone)]
pub struct Offering {
    pub group: GroupId,
    pub fixed: Vec<Fixed>,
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

/// What a `then` offers. It depends on the text alone, so that any chain can take it up.
#[derive(Clone, PartialEq)]
pub struct Continuation {
    offers: Vec<(GroupId, Vec<Load>)>,
    pub mode: PlayMode,
}

/// Which carrier takes a value, and which of its sets can hold it.
#[derive(Clone, Copy, PartialEq)]
struct Load {
    carrier: usize,
    may_be_pieces: bool,
    may_be_cells: bool,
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

impl Continuation {
    pub fn new(book: &Rulebook, offers: &[Offered], mode: PlayMode) -> Self {
        let carried = carried_values(offers);
        let load = |arg: &Expr| Load {
            carrier: carried.iter().position(|other| is_same_value(other, arg)).unwrap_or_default(),
            may_be_pieces: matches!(book.type_of(arg), Type::Piece | Type::Pieces | Type::Unknown),
            may_be_cells: !matches!(book.type_of(arg), Type::Piece | Type::Pieces),
        };
        Self {
            offers: offers.iter().map(|offered| (offered.group, offered.args.iter().map(load).collect())).collect(),
            mode,
        }
    }
}

/// The different values that a `then` passes on.
pub fn carried_values(offers: &[Offered]) -> Vec<&Expr> {
    let mut carried: Vec<&Expr> = Vec::new();
    for arg in offers.iter().flat_map(|offered| &offered.args) {
        if !carried.iter().any(|other| is_same_value(other, arg)) {
            carried.push(arg);
        }
    }
    carried
}

fn is_same_value(a: &Expr, b: &Expr) -> bool {
    a.id == b.id || matches!(a.kind, ExprKind::Local(local) if b.is_local(local))
}

impl Weaver<'_> {
    pub(super) fn new_carriers(&mut self) -> Rc<[Carrier]> {
        let count = self.chains.most_carried;
        let carrier = |_| Carrier {
            pieces: self.track(Term::NO_CELLS),
            cells: self.temporary(VarKind::Changing, Term::NO_CELLS),
            number: self.temporary(VarKind::Changing, Term::ZERO),
        };
        (0..count).map(carrier).collect()
    }

    pub(super) fn begin_leg(&mut self, chain: Option<usize>, carriers: Rc<[Carrier]>) -> Leg {
        // A carrier that no `then` fills must not bring an old value into a paused state.
        for carrier in carriers.iter() {
            self.fill(*carrier, [Term::NO_CELLS, Term::NO_CELLS, Term::ZERO]);
        }
        let [next, cancelled] = [(); 2].map(|()| self.temporary(VarKind::Changing, Term::ZERO));
        Leg { chain, next, cancelled, carriers }
    }

    fn fill(&mut self, carrier: Carrier, terms: [Term; 3]) {
        carrier.vars().into_iter().zip(terms).for_each(|(var, term)| self.assign(var, term));
    }

    /// Goes to the continuation that the move asked for, of those that it could.
    pub(super) fn end_leg(&mut self, leg: &Leg, possible: Vec<(usize, Label)>, exit: Label) {
        let (next, cancelled) = (self.values.terms.var(leg.next), self.values.terms.var(leg.cancelled));
        if !possible.is_empty() {
            self.emit(Statement::Branch(cancelled, exit));
        }
        for (continuation, label) in possible {
            let is_next = self.values.terms.equals(next, continuation as i64 + 1);
            self.emit(Statement::Branch(is_next, label));
        }
    }

    pub(super) fn cancel_chain(&mut self) {
        if let Some(leg) = &self.context.leg {
            self.assign(leg.cancelled, Term::TRUE);
        }
    }

    pub(super) fn then(&mut self, offers: &[Offered], mode: PlayMode) -> Lowering<()> {
        let Some(leg) = self.context.leg.clone() else {
            // A handler may also fire outside any move, where there is no chain to go on with.
            if self.context.situation.in_handler {
                return Ok(());
            }
            let hint = "to offer a move here, write `play`";
            return refuse_with_hint(None, "`then` goes on from a move that is not free", hint);
        };
        for (expr, &carrier) in carried_values(offers).into_iter().zip(leg.carriers.iter()) {
            let is_followed = matches!(self.book.type_of(expr), Type::Piece | Type::Pieces | Type::Unknown);
            let terms = match self.values.evaluate(expr)? {
                Value::Piece(Piece { at: set, .. }) | Value::Pieces(set) if is_followed => {
                    [set, Term::NO_CELLS, Term::ZERO]
                }
                Value::Piece(Piece { at: set, .. }) | Value::Pieces(set) | Value::Cell(set) | Value::Cells(set) => {
                    [Term::NO_CELLS, set, Term::ZERO]
                }
                Value::Number(number) | Value::Word(WordValue { id: number, .. }) => {
                    [Term::NO_CELLS, Term::NO_CELLS, number]
                }
                _ => return ill_typed(),
            };
            self.fill(carrier, terms);
        }
        let continuation = self.allow_continuation(&leg, Continuation::new(self.book, offers, mode));
        let number = self.values.terms.number(continuation as i64 + 1);
        self.assign(leg.next, number);
        Ok(())
    }

    /// A continuation's offers, held to what is in the carriers.
    pub(super) fn carried_offers(&mut self, continuation: &Continuation, carriers: &[Carrier]) -> Vec<Offering> {
        let terms = &mut self.values.terms;
        let mut fixed = |load: &Load| {
            let [pieces, cells, number] = carriers[load.carrier].vars().map(|var| terms.var(var));
            let pieces = if load.may_be_pieces { pieces } else { Term::NO_CELLS };
            let cells = terms.union(pieces, if load.may_be_cells { cells } else { Term::NO_CELLS });
            Fixed::Carried { cells, number }
        };
        let offering = |(group, loads): &(GroupId, Vec<Load>)| Offering {
            group: *group,
            fixed: loads.iter().map(&mut fixed).collect(),
        };
        continuation.offers.iter().map(offering).collect()
    }
}
