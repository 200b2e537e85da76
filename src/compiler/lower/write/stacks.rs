//! Keeps each stack whole, with its top piece on the cell itself.

use super::{Loops, Writer};
use crate::ir::{Label, Statement, Term, VarKind};
use crate::lower::halt::Lowering;
use machine::program::Traced;

impl Writer<'_> {
    /// `piece` must be one that is followed.
    pub fn go_on_top(&mut self, piece: Term, to: Term, skipped: Label) -> Lowering<()> {
        let (from, to) = (self.values.terrain().grounded(piece), self.values.terrain().grounded(to));
        let to = self.keep_term(to);
        let leaves = self.values.terms.difference(from, to);
        let leaves = self.values.terms.any(leaves);
        self.jump_unless(leaves, skipped);
        self.make_room(to, skipped)?;
        self.take_out(piece, to, skipped)
    }

    pub fn tuck(&mut self, piece: Term, to: Term, skipped: Label) -> Lowering<()> {
        let room = self.values.terrain().room_on(to);
        let room = self.keep_term(room);
        self.take_out(piece, room, skipped)
    }

    /// Moves a piece to a free place, and closes the gap that it leaves.
    fn take_out(&mut self, piece: Term, to: Term, skipped: Label) -> Lowering<()> {
        let from = self.keep_term(piece);
        self.emit(Statement::Go { from, to, blocked: skipped });
        let cell = self.values.terrain().grounded(from);
        self.trace(Traced::Moved, cell, to);
        self.follow_move(from, to);
        self.close_gap(from)
    }

    /// Moves every piece on a cell down by one.
    pub fn make_room(&mut self, cell: Term, full: Label) -> Lowering<()> {
        let room = self.values.terrain().room_on(cell);
        let has_room = self.values.terms.any(room);
        self.jump_unless(has_room, full);
        self.pass_gap(room, |this, gap| this.values.terrain().over(gap))
    }

    pub fn close_gap(&mut self, gap: Term) -> Lowering<()> {
        self.pass_gap(gap, |this, gap| this.values.terrain().under(gap))
    }

    /// Moves the piece that is `next` to a gap into it, for as long as there is one.
    fn pass_gap(&mut self, first: Term, next: impl Fn(&mut Self, Term) -> Term) -> Lowering<()> {
        if !self.ground.board.is_stacked() {
            return Ok(());
        }
        let gap = self.temporary(VarKind::Changing, first);
        self.looping(|this, exit| {
            let to = this.values.terms.var(gap);
            let (beside, occupied) = (next(this, to), this.values.terms.occupied());
            let from = this.values.terms.intersection(beside, occupied);
            let from = this.keep_term(from);
            this.emit(Statement::Go { from, to, blocked: exit });
            this.follow_move(from, to);
            this.assign(gap, from);
            Ok(())
        })
    }
}
