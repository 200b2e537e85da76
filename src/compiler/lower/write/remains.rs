//! Pieces that last: the variables that hold one, what is kept of one that is removed, and `restore`.

use super::Writer;
use crate::ir::{Label, Statement, Term, Var};
use crate::lower::evaluate::counts::Item;
use crate::lower::evaluate::pieces::{Remains, Tracked};
use crate::lower::evaluate::value::{Likeness, Piece, Record, Value};
use crate::lower::halt::{Lowering, ill_typed};
use language::edition::Change;
use machine::program::{Arithmetic, Domain, Global, PieceChange, Traced, Variable};

impl<'a> Writer<'a> {
    pub fn piece_variables(&self) -> impl Iterator<Item = &'a Variable> + use<'a> {
        self.ground.schema.variables.iter().filter(|variable| matches!(variable.domain, Domain::Piece { .. }))
    }

    /// They are in scope everywhere, and so follow their pieces as any name does.
    pub fn follow_piece_variables(&mut self) {
        for variable in self.piece_variables() {
            let vars: Vec<Var> = variable.parts().iter().map(|part| Var(part.var)).collect();
            let remains = Remains { cell: vars[1], planes: vars[2..].into(), are_possible: true, may_be_none: true };
            self.values.terms.singles.extend(&vars[..2]);
            self.values.tracked.push(Tracked { at: vars[0], remains: Some(remains) });
        }
    }

    pub fn hold(&mut self, variable: &Variable, value: &Value) -> Lowering<()> {
        let piece = self.values.pieces_on(value)?;
        let Value::Piece(mut piece) = self.keep(piece) else { return ill_typed() };
        // One that is yet to be put on the board is not gone.
        if let Record::Coming(_) = piece.record {
            piece.record = Record::None;
        }
        let Likeness { cell, planes } = self.values.likeness_or_blank(&piece);
        let parts = variable.parts().into_iter().zip([piece.at, cell].into_iter().chain(planes));
        parts.for_each(|(part, term)| self.assign(Var(part.var), term));
        Ok(())
    }

    /// Whether what is kept of a piece depends on the others, so that they must be removed one at a time.
    pub fn writes_on_remains(&self) -> bool {
        !self.ground.schema.withouts.is_empty() || !self.ground.schema.serial.is_empty()
    }

    /// A piece that is removed inside a `without` block is gone without those tags.
    fn strip_masked_tags(&mut self, pieces: Term) {
        if !self.book.edition.has(Change::GoneWithoutMaskedTags) {
            return;
        }
        for mask in self.values.scope.masks.clone() {
            let stripped = self.values.terms.intersection(pieces, mask.pieces);
            for &tag in mask.tags.iter() {
                for &plane in &self.values.counter(Item::Tag(tag)).planes {
                    let wearers = self.values.calculator().global(plane);
                    let others = self.values.terms.difference(wearers, stripped);
                    self.assign(Var(plane.var), others);
                }
            }
        }
    }

    /// Just before one piece is removed, so that all its names come to know it.
    pub fn write_on_remains(&mut self, piece: Term) -> Lowering<()> {
        let schema = &self.ground.schema;
        for (place, without) in schema.withouts.iter().enumerate() {
            let deprived = self.values.pieces_deprived(place)?;
            let deprived = self.values.terms.intersection(piece, deprived);
            self.assign(Var(without.plane.var), deprived);
        }
        self.strip_masked_tags(piece);
        let serial = if schema.serial.is_empty() { Term::ZERO } else { self.unused_serial(piece) };
        for (digit, plane) in (0..).zip(&schema.serial) {
            let terms = &mut self.values.terms;
            let digit = terms.number(digit);
            let is_set = terms.arithmetic(Arithmetic::Bit, serial, digit);
            let cells = terms.select(is_set, piece, Term::NO_CELLS);
            self.assign(Var(plane.var), cells);
        }
        Ok(())
    }

    /// The lowest number that no variable's piece has, of those that are gone from a cell.
    fn unused_serial(&mut self, cell: Term) -> Term {
        let mut taken = Vec::new();
        for place in 0..self.piece_variables().count() {
            let held = self.remains_at(place);
            let serial = self.ground.schema.serial.iter().rev().fold(Term::ZERO, |higher, plane| {
                let (digit, doubled) =
                    (self.values.was_in_plane(&held, plane.var), self.values.terms.plus(higher, higher));
                self.values.terms.plus(doubled, digit)
            });
            taken.push((self.values.terms.meets(held.cell, cell), serial));
        }
        let terms = &mut self.values.terms;
        let unused = (0..taken.len() as i64).rev().fold(terms.number(taken.len() as i64), |higher, number| {
            let is_taken = taken.iter().fold(Term::FALSE, |any, &(is_here, serial)| {
                let has_it = terms.equals(serial, number);
                let has_it = terms.both(is_here, has_it);
                terms.either(any, has_it)
            });
            let number = terms.number(number);
            terms.select(is_taken, higher, number)
        });
        self.keep_term(unused)
    }

    fn remains_at(&mut self, place: usize) -> Likeness {
        self.values.likeness_or_blank(&Piece { at: Term::NO_CELLS, record: Record::Tracked(place) })
    }

    /// Whether there is anything to bring back.
    pub fn has_remains(&mut self, piece: &Value) -> Term {
        let Value::Piece(piece @ Piece { record: Record::Tracked(_), .. }) = piece else { return Term::FALSE };
        let last = self.values.likeness_or_blank(piece);
        self.values.terms.any(last.cell)
    }

    pub fn restore(&mut self, piece: &Value, to: &Value, skipped: Label) -> Lowering<()> {
        let (Value::Piece(named), schema) = (piece, &self.ground.schema) else { return ill_typed() };
        let (Likeness { cell, planes }, to) = (self.values.likeness_or_blank(named), self.values.cell(to)?);
        let planes = planes.into_iter().map(|bits| self.keep_term(bits)).collect();
        let (was, to) = (Likeness { cell: self.keep_term(cell), planes }, self.keep_term(to));
        let is_still_gone = self.has_remains(piece);
        self.jump_unless(is_still_gone, skipped);
        if self.ground.board.is_stacked() {
            self.make_room(to, skipped);
        }
        let terms = &mut self.values.terms;
        let occupied = terms.occupied();
        let free = terms.difference(to, occupied);
        let is_free = terms.any(free);
        self.jump_unless(is_free, skipped);
        for plane in 0..schema.piece_planes as u32 {
            let was_in_it = self.values.was_in_plane(&was, plane);
            let terms = &mut self.values.terms;
            let (old, cells) = (terms.var(Var(plane)), terms.select(was_in_it, to, Term::NO_CELLS));
            let new = terms.union(old, cells);
            self.assign(Var(plane), new);
        }
        self.follow_return(&was, to);
        schema.withouts.iter().map(|without| &without.plane).chain(&schema.serial).for_each(|&plane| self.reset(plane));
        self.trace(Traced::Placed, to, Term::ZERO);
        Ok(())
    }

    /// Every name for the piece follows it again.
    fn follow_return(&mut self, was: &Likeness, to: Term) {
        self.follow_in_callers(PieceChange::Return, was.cell, to);
        for (place, tracked) in self.values.tracked.clone().into_iter().enumerate() {
            let theirs = self.remains_at(place);
            let (is_it, others) = (self.values.are_same_remains(&theirs, was), self.code.label());
            if is_it != Term::FALSE {
                self.jump_unless(is_it, others);
                self.assign(tracked.at, to);
                for var in tracked.remains_vars() {
                    self.assign(var, if self.values.terms.var_is_set(var) { Term::NO_CELLS } else { Term::ZERO });
                }
                self.emit(Statement::Label(others));
            }
        }
    }

    /// A tag that runs out does so on the pieces that are gone too.
    pub fn expire_on_remains(&mut self, plane: Global) {
        for place in 0..self.piece_variables().count() {
            let (held, group) = (self.remains_at(place), plane.var as usize / 64);
            let had_it = self.values.was_in_plane(&held, plane.var);
            let terms = &mut self.values.terms;
            let bit = terms.number(1 << (plane.var % 64));
            let bit = terms.select(had_it, bit, Term::ZERO);
            let rest = terms.arithmetic(Arithmetic::Minus, held.planes[group], bit);
            self.assign(self.values.tracked[place].remains_vars()[1 + group], rest);
        }
    }
}
