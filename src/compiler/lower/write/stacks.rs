//! Keeps each stack whole, with its top piece on the cell itself.
//!
//! The plain program moves a piece in parts, so as to report it. The optimised one has one instruction for all of that.

use super::Writer;
use crate::ir::{Interval, Label, Statement, Term, VarKind};
use crate::lower::evaluate::value::Value;
use crate::lower::halt::Lowering;
use machine::program::{PieceChange, StackChange, Traced};

impl Writer<'_> {
    /// The plain program takes just one piece, which must be one that is followed.
    pub fn go_on_top(&mut self, pieces: &Value, to: Term, skipped: Label) -> Lowering<()> {
        let (set, _) = self.values.set(pieces)?;
        if !self.values.is_plain {
            let (change, order) = if pieces.is_single() {
                (StackChange::CarryOne, 0)
            } else {
                (StackChange::Carry, self.reading_order())
            };
            let is_done = self.restack(change, set, to, order);
            self.jump_unless(is_done, skipped);
            return Ok(());
        }
        let (from, to) = (self.values.terms.grounded(set), self.values.terms.grounded(to));
        let to = self.keep_term(to);
        let leaves = self.values.terms.difference(from, to);
        let leaves = self.values.terms.any(leaves);
        self.jump_unless(leaves, skipped);
        self.make_room(to, skipped);
        self.take_out(set, to, skipped);
        Ok(())
    }

    pub fn tuck(&mut self, piece: Term, to: Term, skipped: Label) {
        if !self.values.is_plain && self.ground.board.is_stacked() {
            let is_done = self.restack(StackChange::Tuck, piece, to, 0);
            return self.jump_unless(is_done, skipped);
        }
        let room = self.values.terrain().room_on(to);
        let room = self.keep_term(room);
        self.take_out(piece, room, skipped);
    }

    /// Moves a piece to a free place, and closes the gap that it leaves.
    fn take_out(&mut self, piece: Term, to: Term, skipped: Label) {
        let from = self.keep_term(piece);
        self.emit(Statement::Go { from, to, blocked: skipped });
        let cell = self.values.terms.grounded(from);
        self.trace(Traced::Moved, cell, to);
        self.follow_move(from, to);
        self.close_gap(from);
    }

    /// Moves every piece on a cell of a stacked board down by one.
    pub fn make_room(&mut self, cell: Term, full: Label) {
        let (terms, done) = (&mut self.values.terms, self.code.label());
        let occupied = terms.occupied();
        let free = terms.difference(cell, occupied);
        let is_free = terms.any(free);
        self.emit(Statement::Branch(is_free, done));
        let has_room = self.restack(StackChange::Open, Term::NO_CELLS, cell, 0);
        self.jump_unless(has_room, full);
        self.emit(Statement::Label(done));
    }

    pub fn close_gap(&mut self, gap: Term) {
        if self.ground.board.is_stacked() {
            self.restack(StackChange::Close, Term::NO_CELLS, gap, 0);
        }
    }

    /// Gives whether it could be done.
    fn restack(&mut self, change: StackChange, pieces: Term, place: Term, order: u16) -> Term {
        let is_done = self.values.terms.new_number(VarKind::Fixed, Interval::TRUTH);
        self.emit(Statement::Restack { change, pieces, place, order, is_done });
        self.follow_in_callers(PieceChange::Restack, Term::NO_CELLS, Term::NO_CELLS);
        self.code.statements.extend(self.values.tracked.iter().map(|tracked| Statement::FollowStack(tracked.at)));
        self.values.terms.var(is_done)
    }
}
