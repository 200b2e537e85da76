//! Lays a tile, and keeps play within the reach of an open table.

use super::Weaver;
use crate::ir::{Label, Statement, Term, Var};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::{Spot, Value};
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::write::{Loops, Writes};
use language::check::Primitive;
use language::check::rulebook::Timing;
use language::check::tree::Verb;
use machine::program::Traced;
use model::tiles::{Form, Pose};
use std::collections::BTreeMap;

impl Weaver<'_> {
    /// The handlers on `put` and `arrive` hear of each piece, before any is down or after all are.
    pub(super) fn lay(&mut self, laying: &Occurrence, skipped: Label) -> Lowering<()> {
        let Value::Spot(spot) = &laying.args[1] else { return ill_typed() };
        let is_watched = self.writer.values.is_watched(Verb::Primitive(Primitive::Put));
        let each_cell = |this: &mut Self, body: &dyn Fn(&mut Self, Term) -> Lowering<()>| {
            let cells = if is_watched { spot.cells } else { Term::NO_CELLS };
            this.for_each_single(&Value::Cells(cells), &mut |this, cell| {
                let cell = this.writer.values.cell(&cell)?;
                body(this, cell)
            })
        };
        if self.book.hooks_set_off_by(Verb::Primitive(Primitive::Put)).any(|hook| hook.timing == Some(Timing::Before)) {
            each_cell(self, &|this, cell| {
                this.run_handlers(&laying.putting(cell, Value::piece(Term::NO_CELLS)), Timing::Before, None)
            })?;
        }
        self.put_down(spot, skipped)?;
        self.check_reach();
        each_cell(self, &|this, cell| {
            this.writer.trace(Traced::Placed, cell, Term::ZERO);
            Ok(())
        })?;
        each_cell(self, &|this, cell| {
            let piece = this.writer.values.pieces_on(&Value::Cell(cell))?;
            let piece = this.writer.keep(piece);
            this.follow_up(&laying.putting(cell, piece))
        })
    }

    fn put_down(&mut self, spot: &Spot, skipped: Label) -> Lowering<()> {
        let (ground, tiles) = (self.ground, self.writer.values.tile_cases(&spot.tile)?);
        let room = self.writer.values.terrain().room_on(spot.cells);
        let size_of =
            |word| tiles.iter().find(|(tile, _)| tile.word.0 == word).map_or(-1, |(tile, _)| tile.size() as i64);
        let size = self.writer.values.calculator().by_word(&spot.tile, size_of);
        let terms = &mut self.writer.values.terms;
        let room = terms.count(room);
        let fits = terms.equal(room, size);
        self.writer.jump_unless(fits, skipped);
        if ground.board.is_stacked() {
            self.for_each_single(&Value::Cells(spot.cells), &mut |this, cell| {
                let cell = this.writer.values.cell(&cell)?;
                this.writer.make_room(cell, skipped);
                Ok(())
            })?;
        }
        let (owner, done) = (Var(ground.schema.owners[usize::from(self.writer.me())].var), self.writer.code.label());
        for (tile, is_it) in tiles {
            self.when(is_it, |this| {
                let kind = Var(ground.schema.kinds[ground.slot_of(tile.word.0)].plane.var);
                this.writer.emit(Statement::Put { cells: spot.cells, owner, kind });
                this.writer.values.form_cases(tile, spot.turn).into_iter().try_for_each(|(form, is_it)| {
                    this.when_then(is_it, done, |this| {
                        this.write_form(form, spot.first);
                        Ok(())
                    })
                })
            })?;
        }
        self.writer.emit(Statement::Label(done));
        Ok(())
    }

    fn write_form(&mut self, form: &Form, first: Term) {
        let (values, mut gains) = (&mut self.writer.values, BTreeMap::new());
        for (number, part) in (0..).zip(&form.parts) {
            let cell = values.cell_of_part(first, part);
            for plane in self.ground.schema.tiles.holding(Pose { turn: form.turn, part: number }, part) {
                let gained = gains.entry(Var(plane.var)).or_insert(Term::NO_CELLS);
                *gained = values.terms.union(*gained, cell);
            }
        }
        for (plane, gained) in gains {
            let old = self.writer.values.terms.var(plane);
            let new = self.writer.values.terms.union(old, gained);
            self.writer.assign(plane, new);
        }
    }

    /// Pieces that are made another kind are no longer parts of a tile.
    pub(super) fn unshape(&mut self) {
        let schema = &self.ground.schema;
        let kinds = schema.kinds.iter().filter(|kind| schema.tiles.tile(kind.word).is_some());
        let tiles = self.union_of(kinds.map(|kind| Var(kind.plane.var)));
        for plane in schema.tiles.all().map(|plane| Var(plane.var)) {
            let old = self.writer.values.terms.var(plane);
            let new = self.writer.values.terms.intersection(old, tiles);
            self.writer.assign(plane, new);
        }
    }

    fn union_of(&mut self, planes: impl Iterator<Item = Var>) -> Term {
        let terms = &mut self.writer.values.terms;
        planes.fold(Term::NO_CELLS, |all, plane| {
            let plane = terms.var(plane);
            terms.union(all, plane)
        })
    }

    /// Fails if a piece or a mark lies in an open table's margin, from where a move could be missed.
    pub(super) fn check_reach(&mut self) {
        let (book, ground) = (self.book, self.ground);
        let Some(&beyond) = ground.board.margin.first() else { return };
        let marks = ground.schema.marks.iter().flat_map(|mark| &mark.planes);
        let used = self.union_of([Var(0)].into_iter().chain(marks.map(|plane| Var(plane.var))));
        let margin = self.writer.values.terms.cells(ground.board.margin.iter().copied());
        let (is_past, within) = (self.writer.values.terms.meets(used, margin), self.writer.code.label());
        let table = &ground.board.parts[ground.board.part_of(beyond)].name;
        let plan = book.boards.iter().rfind(|plan| plan.name.map_or("", |name| &book.name(name).text) == table);
        self.writer.jump_unless(is_past, within);
        self.writer.code.statements.extend(plan.map(|plan| Statement::Source(plan.shape.span)));
        self.writer.code.statements.extend([Statement::Overreach, Statement::Label(within)]);
        self.writer.emit_source();
    }
}
