//! Keeps values safe from later changes, and makes a named piece follow its piece through moves, swaps and removal.
//!
//! Each action updates the names that are in scope. Updates that nothing reads are dropped later.

use super::Writer;
use crate::ir::{Node, Statement, Term, Terms, Var, VarKind};
use crate::lower::evaluate::pieces::{Remains, Tracked};
use crate::lower::evaluate::value::{Piece, Pile, Record, Spot, Value, WordValue};
use machine::program::{Arithmetic, PieceChange};

impl Writer<'_> {
    /// The value as it is now.
    pub fn keep(&mut self, value: Value) -> Value {
        match value {
            Value::Number(number) => Value::Number(self.keep_term(number)),
            Value::Truth(truth) => Value::Truth(self.keep_term(truth)),
            Value::Cell(cell) => Value::Cell(self.keep_term(cell)),
            Value::Cells(cells) => Value::Cells(self.keep_term(cells)),
            Value::Spot(spot) => {
                let [id, turn, first, cells] =
                    [spot.tile.id, spot.turn, spot.first, spot.cells].map(|it| self.keep_term(it));
                Value::Spot(Spot { tile: WordValue { id, among: spot.tile.among.clone() }, turn, first, cells }.into())
            }
            Value::Range(low, high) => Value::Range(self.keep_term(low), self.keep_term(high)),
            Value::Word(WordValue { id, among }) => Value::Word(WordValue { id: self.keep_term(id), among }),
            Value::List(items) => Value::List(
                items.into_iter().map(|(item, is_there)| (self.keep(item), self.keep_term(is_there))).collect(),
            ),
            Value::Pile(Pile { counts, stores }) => Value::Pile(Pile {
                counts: counts.into_iter().map(|(word, count)| (word, self.keep_term(count))).collect(),
                stores: self.keep_cases(stores),
            }),
            Value::Packed(pile) => Value::Packed(self.keep_packed(pile)),
            Value::Run(run) => Value::Run(self.keep_run(run)),
            Value::Row(piles) => Value::Row(self.keep_cases(piles)),
            Value::Store(stores) => Value::Store(self.keep_cases(stores)),
            Value::Pieces(pieces) => {
                let at = self.track(pieces);
                Value::Pieces(self.values.terms.var(at))
            }
            Value::Piece(Piece { at, record: Record::None }) => {
                let at = self.temporary(VarKind::Changing, at);
                self.track_piece(at)
            }
            Value::Piece(Piece { at, record: Record::Held(likeness) }) => {
                let piece = self.keep(Value::piece(at));
                let (vars, terms) =
                    (self.remains_of_newest(true), [&likeness.cell].into_iter().chain(&likeness.planes));
                vars.into_iter().zip(terms).for_each(|(var, &term)| self.assign(var, term));
                piece
            }
            _ => value,
        }
    }

    pub fn keep_term(&mut self, term: Term) -> Term {
        match *self.values.terms.node(term) {
            Node::Number(_) | Node::Cells(_) => term,
            Node::Var(var) if self.values.terms.var_kind(var) == VarKind::Fixed => term,
            _ => {
                let var = self.temporary(VarKind::Fixed, term);
                if self.values.terms.is_single(term) {
                    self.values.terms.singles.insert(var);
                }
                self.values.terms.var(var)
            }
        }
    }

    /// A new variable that follows these pieces.
    pub fn track(&mut self, pieces: Term) -> Var {
        let at = self.temporary(VarKind::Changing, pieces);
        self.values.tracked.push(Tracked { at, remains: None });
        at
    }

    /// The piece in a variable, which follows it from now on.
    pub fn track_piece(&mut self, at: Var) -> Value {
        self.values.terms.singles.insert(at);
        let cell = self.temporary(VarKind::Changing, Term::NO_CELLS);
        let groups = 0..self.ground.schema.piece_planes.div_ceil(64);
        let planes = groups.map(|_| self.temporary(VarKind::Changing, Term::ZERO)).collect();
        let record = Record::Tracked(self.values.tracked.len());
        self.values
            .tracked
            .push(Tracked { at, remains: Some(Remains { cell, planes, are_possible: false, may_be_none: false }) });
        Value::Piece(Piece { at: self.values.terms.var(at), record })
    }

    /// The variables for the remains of the piece that was last tracked, which the caller fills.
    pub fn remains_of_newest(&mut self, may_be_none: bool) -> Vec<Var> {
        let Some(tracked) = self.values.tracked.last_mut() else { return Vec::new() };
        tracked
            .remains
            .iter_mut()
            .for_each(|remains| (remains.are_possible, remains.may_be_none) = (true, may_be_none));
        tracked.remains_vars()
    }

    /// Before a loop too: a removal late in its body comes before the start of its next round.
    pub fn expect_removals(&mut self) {
        for remains in self.values.tracked.iter_mut().flat_map(|tracked| &mut tracked.remains) {
            remains.are_possible = true;
        }
    }

    /// Assigns each tracked variable. The one that `subject` reads goes last, as the others' new values may read it.
    fn update_tracked(&mut self, subject: Term, new: impl Fn(&mut Terms, Term) -> Term) {
        let mut vars: Vec<Var> = self.values.tracked.iter().map(|tracked| tracked.at).collect();
        vars.sort_by_key(|&var| self.values.terms.depends(subject, var));
        for var in vars {
            let old = self.values.terms.var(var);
            let new = new(&mut self.values.terms, old);
            self.assign(var, new);
        }
    }

    pub fn follow_in_callers(&mut self, change: PieceChange, a: Term, b: Term) {
        if self.context.situation.in_routine {
            self.emit(Statement::FollowInCallers { change, a, b });
        }
    }

    pub fn follow_move(&mut self, from: Term, to: Term) {
        self.follow_in_callers(PieceChange::Move, from, to);
        self.update_tracked(from, |terms, old| if old == from { to } else { terms.follow(old, from, to) });
    }

    /// The cells must be kept terms.
    pub fn follow_swap(&mut self, a: Term, b: Term) {
        self.follow_in_callers(PieceChange::Swap, a, b);
        self.update_tracked(a, |terms, old| {
            let (has_a, has_b) = (terms.meets(old, a), terms.meets(old, b));
            let (to_b, to_a) = (terms.follow(old, a, b), terms.follow(old, b, a));
            let swapped = terms.select(has_a, to_b, to_a);
            let holds_both_or_neither = terms.equal(has_a, has_b);
            terms.select(holds_both_or_neither, old, swapped)
        });
    }

    pub fn remove_tracked(&mut self, cells: Term) {
        self.expect_removals();
        for Tracked { at, remains } in self.values.tracked.clone() {
            let Some(Remains { cell, planes, .. }) = remains else { continue };
            let terms = &mut self.values.terms;
            let (at, earlier) = (terms.var(at), terms.var(cell));
            let hit = terms.intersection(at, cells);
            let last = terms.union(earlier, hit);
            self.assign(cell, last);
            for (group, bits) in (0..).zip(planes) {
                let terms = &mut self.values.terms;
                let into = terms.new_var(false, VarKind::Fixed);
                let (earlier, now) = (terms.var(bits), terms.var(into));
                let all = terms.arithmetic(Arithmetic::BitOr, earlier, now);
                self.emit(Statement::Snapshot { into, cell: hit, group });
                self.assign(bits, all);
            }
        }
        self.follow_in_callers(PieceChange::Removal, cells, cells);
        self.emit(Statement::Remove(cells));
        self.update_tracked(cells, |terms, old| terms.difference(old, cells));
    }
}
