//! `without` as a clause: the pieces that seem to lack a tag, wherever it is read.

use super::{Evaluator, Mask, Scope};
use crate::ir::{Node, Term};
use crate::lower::evaluate::counts::Item;
use crate::lower::halt::Lowering;
use model::Word;
use rustc_hash::FxHashMap;

/// Each clause's pieces, under each set of `without` blocks that it has been needed in.
pub type Known = FxHashMap<(usize, Vec<Mask>), Term>;

impl Evaluator<'_> {
    /// The pieces that a clause holds for, with each player as `me`.
    pub fn pieces_without(&mut self, place: usize) -> Lowering<Term> {
        let (without, key) = (&self.book.withouts[place], (place, self.scope.masks.clone()));
        if let Some(&known) = self.withouts.get(&key) {
            return Ok(known);
        }
        let mut all = Term::NO_CELLS;
        for player in 0..self.ground.player_count() {
            let theirs = self.scoped(|this| {
                this.scope =
                    Scope { masks: key.1.clone(), ignores_withouts: true, ..Scope::new(player, this.scope.source) };
                this.enter_clause(without.clause, []);
                let value = this.evaluate(&without.pieces)?;
                let pieces = this.pieces_on(&value)?;
                Ok(this.set(&pieces)?.0)
            })?;
            all = self.terms.union(all, theirs);
        }
        self.withouts.insert(key, all);
        Ok(all)
    }

    /// Those of a clause's pieces from which it hides something.
    pub fn pieces_deprived(&mut self, place: usize) -> Lowering<Term> {
        let wearers = self.ground.schema.withouts[place].tags.iter().fold(Term::NO_CELLS, |all, tag| {
            let wearers = self.holding(Item::Tag(tag.0), false);
            self.terms.union(all, wearers)
        });
        let pieces = self.pieces_without(place)?;
        Ok(self.terms.intersection(wearers, pieces))
    }

    /// One of a tag's planes, as the clauses leave it.
    pub(super) fn less_withouts(&mut self, tag: u16, mut plane: Term) -> Term {
        let withouts = self.ground.schema.withouts.iter().enumerate();
        for (place, without) in withouts.filter(|(_, without)| without.tags.contains(&Word(tag))) {
            // A mistake in the clause is reported before any code is written.
            let Some(Ok(mut pieces)) = (!self.scope.ignores_withouts).then(|| self.pieces_without(place)) else {
                continue;
            };
            if self.is_plain {
                let hides = self.terms.meets(plane, pieces);
                let hides = self.terms.intern(Node::Noted(hides, self.book.withouts[place].clause));
                pieces = self.terms.select(hides, pieces, Term::NO_CELLS);
            }
            let gone = self.calculator().global(without.plane);
            let pieces = self.terms.union(pieces, gone);
            plane = self.terms.difference(plane, pieces);
        }
        plane
    }

    /// Whether a set is the plane that says of a piece that is gone what a clause hid from it.
    pub(super) fn is_plane_of_without(&self, set: Term) -> bool {
        let mut withouts = self.ground.schema.withouts.iter();
        matches!(*self.terms.node(set), Node::Var(var) if withouts.any(|without| without.plane.var == var.0))
    }
}
