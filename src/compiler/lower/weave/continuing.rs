//! `then` and `no more moves`: how a move says what its chain does next.

use super::Weaver;
use crate::ir::{Label, Statement, Term, VarKind};
use crate::lower::evaluate::guards::Fixed;
use crate::lower::evaluate::value::{Piece, Value, WordValue};
use crate::lower::halt::{Lowering, ill_typed, refuse_with_hint};
use crate::lower::write::{Carrier, Leg};
use language::check::tree::{Expr, ExprKind, GroupId, Offered, PlayMode};
use language::check::{Rulebook, Type};
use std::rc::Rc;

/// A group of moves, with the values that are fixed for it.
#[derive(Clone)]
pub struct Offering {
    pub group: GroupId,
    pub fixed: Vec<Fixed>,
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
            pieces: self.writer.track(Term::NO_CELLS),
            cells: self.writer.temporary(VarKind::Changing, Term::NO_CELLS),
            number: self.writer.temporary(VarKind::Changing, Term::ZERO),
        };
        (0..count).map(carrier).collect()
    }

    pub(super) fn begin_leg(&mut self, chain: Option<usize>, carriers: Rc<[Carrier]>) -> Leg {
        // A carrier that no `then` fills must not bring an old value into a paused state.
        for carrier in carriers.iter() {
            self.fill(*carrier, [Term::NO_CELLS, Term::NO_CELLS, Term::ZERO]);
        }
        let [next, cancelled] = [(); 2].map(|()| self.writer.temporary(VarKind::Changing, Term::ZERO));
        Leg { chain, next, cancelled, carriers }
    }

    fn fill(&mut self, carrier: Carrier, terms: [Term; 3]) {
        carrier.vars().into_iter().zip(terms).for_each(|(var, term)| self.writer.assign(var, term));
    }

    /// Goes to the continuation that the move asked for, of those that it could.
    pub(super) fn end_leg(&mut self, leg: &Leg, possible: Vec<(usize, Label)>, exit: Label) {
        let (next, cancelled) = (self.writer.values.terms.var(leg.next), self.writer.values.terms.var(leg.cancelled));
        if !possible.is_empty() {
            self.writer.emit(Statement::Branch(cancelled, exit));
        }
        for (continuation, label) in possible {
            let is_next = self.writer.values.terms.equals(next, continuation as i64 + 1);
            self.writer.emit(Statement::Branch(is_next, label));
        }
    }

    pub(super) fn cancel_chain(&mut self) {
        if let Some(leg) = &self.writer.context.leg {
            self.writer.assign(leg.cancelled, Term::TRUE);
        }
    }

    pub(super) fn then(&mut self, offers: &[Offered], mode: PlayMode) -> Lowering<()> {
        let Some(leg) = self.writer.context.leg.clone() else {
            // A handler may also fire outside any move, where there is no chain to go on with.
            if self.writer.context.situation.in_handler {
                return Ok(());
            }
            let hint = "to offer a move here, write `play`";
            return refuse_with_hint(None, "`then` goes on from a move that is not free", hint);
        };
        for (expr, &carrier) in carried_values(offers).into_iter().zip(leg.carriers.iter()) {
            let is_followed = matches!(self.book.type_of(expr), Type::Piece | Type::Pieces | Type::Unknown);
            let terms = match self.writer.values.evaluate(expr)? {
                Value::Piece(Piece { at: set, .. }) | Value::Pieces(set) if is_followed => {
                    [set, Term::NO_CELLS, Term::ZERO]
                }
                Value::Piece(Piece { at: set, .. }) | Value::Pieces(set) | Value::Cell(set) | Value::Cells(set) => {
                    [Term::NO_CELLS, set, Term::ZERO]
                }
                Value::Spot(spot) => [Term::NO_CELLS, spot.first, Term::ZERO],
                Value::Number(number) | Value::Word(WordValue { id: number, .. }) => {
                    [Term::NO_CELLS, Term::NO_CELLS, number]
                }
                Value::Store(stores) => {
                    [Term::NO_CELLS, Term::NO_CELLS, self.writer.values.calculator().word_of_store(&stores)]
                }
                _ => return ill_typed(),
            };
            self.fill(carrier, terms);
        }
        let continuation = self.allow_continuation(&leg, Continuation::new(self.book, offers, mode));
        let number = self.writer.values.terms.number(continuation as i64 + 1);
        self.writer.assign(leg.next, number);
        Ok(())
    }

    /// A continuation's offers, held to what is in the carriers.
    pub(super) fn carried_offers(&mut self, continuation: &Continuation, carriers: &[Carrier]) -> Vec<Offering> {
        let terms = &mut self.writer.values.terms;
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
