//! What the built-in actions do, once every handler has had its say.

use super::Weaver;
use crate::ir::{Label, Node, Statement, Term, Var};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::{Record, Value};
use crate::lower::halt::Lowering;
use crate::lower::write::{Change, Writes};
use language::check::Primitive;
use language::check::tree::Verb;
use machine::program::{Global, Traced, Variable};
use model::Lifetime;

impl Weaver<'_> {
    /// Jumps to `skipped` if the action cannot be done, so that no `after` fires.
    pub(super) fn primitive(&mut self, primitive: Primitive, occurrence: &Occurrence, skipped: Label) -> Lowering<()> {
        let args = occurrence.args.as_slice();
        match primitive {
            Primitive::Go if self.ground.board.is_stacked() => {
                let (to, _) = self.writer.values.set(&args[1])?;
                self.writer.go_on_top(&args[0], to, skipped)?;
            }
            Primitive::Tuck => {
                let ((piece, _), (to, _)) = (self.writer.values.set(&args[0])?, self.writer.values.set(&args[1])?);
                self.writer.tuck(piece, to, skipped);
            }
            Primitive::Eliminate => self.writer.eliminate(&args[0], skipped)?,
            Primitive::Go => {
                let ((from, _), to) = (self.writer.values.set(&args[0])?, self.kept_set(&args[1])?);
                self.writer.emit(Statement::Go { from, to, blocked: skipped });
                self.writer.trace(Traced::Moved, from, to);
                self.writer.follow_move(from, to);
            }
            Primitive::Swap => self.swap(&args[0], &args[1], skipped)?,
            Primitive::Remove => {
                let is_named = matches!(&args[0], Value::Piece(piece) if piece.record != Record::None)
                    && !self.ground.board.is_stacked();
                let pieces = if is_named { self.writer.values.set(&args[0])?.0 } else { self.kept_set(&args[0])? };
                self.skip_unless_any(occurrence.verb, pieces, skipped);
                self.writer.trace(Traced::Removed, pieces, Term::ZERO);
                self.writer.write_on_remains(pieces)?;
                self.writer.remove_tracked(pieces);
                self.writer.close_gap(pieces);
            }
            Primitive::Give => {
                let owners = (0..).zip(self.ground.schema.owners.iter().copied()).collect();
                self.change_plane(occurrence, owners, Traced::Given, skipped)?;
            }
            Primitive::Make => {
                let kinds = self.ground.schema.kinds.iter().map(|kind| (kind.word.0, kind.plane)).collect();
                self.change_plane(occurrence, kinds, Traced::Made, skipped)?;
                self.unshape();
            }
            Primitive::Restore => self.writer.restore(&args[0], &args[1], skipped)?,
            Primitive::ExtraTurn => self.give_turns(&args[0], 1)?,
            Primitive::SkipTurn => self.give_turns(&args[0], -1)?,
            Primitive::ReversePlay => self.reverse_play()?,
            Primitive::Put => self.put(occurrence, skipped)?,
            Primitive::Lay => self.lay(occurrence, skipped)?,
            Primitive::Shuffle if let Value::Store(stores) = &args[0] => self.shuffle(stores)?,
            Primitive::Add | Primitive::Take if let Value::Store(stores) = &args[1] => {
                if self.writer.values.is_watched(occurrence.verb) {
                    let count = self.writer.values.count_in(&args[0], &args[1])?;
                    let left = if primitive == Primitive::Add {
                        self.writer.values.calculator().room_in(stores, count)
                    } else {
                        count
                    };
                    let is_at_limit = self.writer.values.terms.equal(left, Term::ZERO);
                    self.writer.emit(Statement::Branch(is_at_limit, skipped));
                }
                self.move_in_bulk(occurrence, &args[0], Term::ONE)?;
            }
            Primitive::Add | Primitive::Take => {
                let item = self.writer.values.item_of(occurrence)?;
                if self.writer.values.is_watched(occurrence.verb) {
                    let count = self.writer.values.count_of(item, &args[1], false)?;
                    let limit =
                        if primitive == Primitive::Add { self.writer.values.bound_of(item, &args[1]) } else { 0 };
                    let is_at_limit = self.writer.values.terms.equals(count, limit);
                    self.writer.emit(Statement::Branch(is_at_limit, skipped));
                }
                let amount = self.writer.values.terms.number(if primitive == Primitive::Add { 1 } else { -1 });
                self.writer.change_count(item, &args[1], &Change::By(amount))?;
            }
            Primitive::Finish => self.writer.finish(word_id(&args[0])),
            Primitive::NewGame => {
                self.writer.trace(Traced::NewGame, Term::NO_CELLS, Term::ZERO);
                self.writer.emit(Statement::Remove(Term::ALL_CELLS));
                self.writer.piece_variables().flat_map(Variable::parts).for_each(|part| self.writer.reset(part));
                self.writer.expire(Lifetime::Game);
                self.writer.reset(self.ground.schema.next_player);
                let schema = &self.ground.schema;
                let parts = [
                    Some(schema.setup_turns_taken),
                    schema.eliminated,
                    schema.winners,
                    schema.is_interrupted,
                    schema.is_next_named,
                ];
                parts.into_iter().flatten().for_each(|part| self.writer.reset(part));
                self.writer.emit(if self.writer.context.situation.in_routine || schema.is_interrupted.is_some() {
                    Statement::AbandonCalls
                } else {
                    Statement::Nothing
                });
                self.writer.emit(Statement::Tick);
                self.writer.emit(Statement::Goto(self.outline.restart));
            }
            Primitive::SwapSeats => {
                self.writer.trace(Traced::SeatsSwapped, Term::NO_CELLS, Term::ZERO);
                self.writer.emit(Statement::SwapSeats);
            }
            _ => {}
        }
        let marks_a_cell = primitive == Primitive::Add && matches!(args[1], Value::Cell(_) | Value::Cells(_));
        if marks_a_cell || matches!(primitive, Primitive::Go | Primitive::Tuck | Primitive::Put | Primitive::Restore) {
            self.check_reach();
        }
        Ok(())
    }

    fn kept_set(&mut self, value: &Value) -> Lowering<Term> {
        let (set, _) = self.writer.values.set(value)?;
        Ok(self.writer.keep_term(set))
    }

    /// Where nothing listens, an action on nothing is harmless.
    fn skip_unless_any(&mut self, verb: Verb, set: Term, skipped: Label) {
        if self.writer.values.is_watched(verb) {
            let any = self.writer.values.terms.any(set);
            self.writer.jump_unless(any, skipped);
        }
    }

    fn swap(&mut self, one: &Value, other: &Value, skipped: Label) -> Lowering<()> {
        let (a, b) = (self.kept_set(one)?, self.kept_set(other)?);
        for (one, other) in [(a, b), (b, a)] {
            let rest = self.writer.values.terms.difference(one, other);
            let is_another = self.writer.values.terms.any(rest);
            self.writer.jump_unless(is_another, skipped);
        }
        self.writer.trace(Traced::Swapped, a, b);
        self.writer.emit(Statement::Swap(a, b));
        self.writer.follow_swap(a, b);
        Ok(())
    }

    /// Puts pieces in the plane of one word, and takes them out of the others.
    fn change_plane(
        &mut self,
        occurrence: &Occurrence,
        planes: Vec<(u16, Global)>,
        what: Traced,
        skipped: Label,
    ) -> Lowering<()> {
        let (pieces, word) = (self.kept_set(&occurrence.args[0])?, word_id(&occurrence.args[1]));
        let is_nobody = self.writer.values.terms.equals(word, self.ground.words.nobody.into());
        self.writer.emit(Statement::Branch(is_nobody, skipped));
        let (already, _) = self.writer.values.set(&occurrence.args[1])?;
        let changing = self.writer.values.terms.difference(pieces, already);
        self.skip_unless_any(occurrence.verb, changing, skipped);
        self.writer.trace(what, pieces, word);
        for &(case, global) in planes.iter().filter(|_| planes.len() > 1) {
            let plane = self.writer.values.calculator().global(global);
            let terms = &mut self.writer.values.terms;
            let is_it = terms.equals(word, case.into());
            let (with, without) = (terms.union(plane, pieces), terms.difference(plane, pieces));
            let new = terms.select(is_it, with, without);
            self.writer.assign(Var(global.var), new);
        }
        Ok(())
    }

    fn put(&mut self, occurrence: &Occurrence, skipped: Label) -> Lowering<()> {
        let ground = self.ground;
        let ((mut cells, _), occupied) =
            (self.writer.values.set(&occurrence.args[1])?, self.writer.values.terms.occupied());
        if ground.board.is_stacked() {
            let is_no_kind = self.writer.values.terms.equals(word_id(&occurrence.args[0]), ground.words.nobody.into());
            self.writer.emit(Statement::Branch(is_no_kind, skipped));
            cells = self.writer.values.terms.grounded(cells);
            self.writer.make_room(cells, skipped);
        }
        let free = self.writer.values.terms.difference(cells, occupied);
        self.skip_unless_any(occurrence.verb, free, skipped);
        let owner = Var(ground.schema.owners[usize::from(self.writer.me())].var);
        for (kind, is_it) in self.writer.values.calculator().cases(&occurrence.args[0])? {
            self.when(is_it, |this| {
                this.writer.emit(match kind == ground.words.nobody {
                    true => Statement::Goto(skipped),
                    false => {
                        Statement::Put { cells, owner, kind: Var(ground.schema.kinds[ground.slot_of(kind)].plane.var) }
                    }
                });
                Ok(())
            })?;
        }
        self.writer.trace(Traced::Placed, cells, Term::ZERO);
        if let Some(Value::Piece(piece)) = occurrence.args.get(2)
            && let Node::Var(at) = *self.writer.values.terms.node(piece.at)
        {
            self.writer.assign(at, cells);
        }
        Ok(())
    }
}

fn word_id(value: &Value) -> Term {
    if let Value::Word(word) = value { word.id } else { Term::ZERO }
}
