//! Where a tile fits, and which cells it would cover there.

use super::Evaluator;
use super::occurrences::Occurrence;
use super::value::{Case, Spot, Value, WordValue};
use crate::ir::{Node, Term};
use crate::lower::halt::{Lowering, ill_typed, refuse_with_hint};
use language::check::tree::{Expr, ExprKind, Verb};
use language::check::{BuiltIn, Primitive};
use model::tiles::{Form, Tile, TilePart};
use model::{ClauseId, Word};

impl<'a> Evaluator<'a> {
    /// Each tile that a word can be.
    pub fn tile_cases(&mut self, word: &WordValue) -> Lowering<Vec<Case<&'a Tile>>> {
        let (ground, cases) = (self.ground, self.calculator().cases(&Value::Word(word.clone()))?);
        let tile = |word| ground.tiles.iter().find(|tile| tile.word == Word(word));
        let is_shapeless = |&(word, _): &Case<u16>| word != ground.words.nobody && tile(word).is_none();
        if let Some(&(word, _)) = cases.first().filter(|_| cases.iter().all(is_shapeless)) {
            let name = ground.words.name(word);
            return refuse_with_hint(
                None,
                format!("`{name}` has no shape"),
                format!("write `shape of {name} = \"X\"`"),
            );
        }
        Ok(cases.into_iter().filter_map(|(word, is_it)| Some((tile(word)?, is_it))).collect())
    }

    /// Each way that a tile can lie after a number of turns.
    pub fn form_cases(&mut self, tile: &'a Tile, turn: Term) -> Vec<Case<&'a Form>> {
        let mut cases: Vec<Case<&Form>> = tile.forms.iter().map(|form| (form, Term::FALSE)).collect();
        let turns = self.terms.interval(turn);
        for number in turns.low.max(0)..=turns.high.min(2 * i64::from(self.ground.board.grid.turns()) - 1) {
            let (is_it, own) = (self.terms.equals(turn, number), tile.form(number as u8).map(|form| form.turn));
            for (_, known) in cases.iter_mut().filter(|(form, _)| Some(form.turn) == own) {
                *known = self.terms.either(*known, is_it);
            }
        }
        cases.retain(|case| case.1 != Term::FALSE);
        cases
    }

    /// A set that goes by how a tile lies. It is empty for what is no tile.
    fn by_form(
        &mut self,
        tile: &WordValue,
        turn: Term,
        mut set: impl FnMut(&mut Self, &Form) -> Term,
    ) -> Lowering<Term> {
        let tiles = self.tile_cases(tile)?;
        let no_tile = (tiles.len() < tile.among.len()).then_some(Term::NO_CELLS);
        // Tiles of one outline, such as dominoes, share a case.
        let mut cases: Vec<Case<Term>> = Vec::new();
        for (tile, is_tile) in tiles {
            let mut own = None;
            for (form, is_form) in self.form_cases(tile, turn) {
                self.work.steps += form.parts.len();
                let this = set(self, form);
                own = Some(own.map_or(this, |others| self.terms.select(is_form, this, others)));
            }
            let own = own.unwrap_or(Term::NO_CELLS);
            match cases.iter_mut().find(|(known, _)| *known == own) {
                Some((_, is_among)) => *is_among = self.terms.either(*is_among, is_tile),
                None => cases.push((own, is_tile)),
            }
        }
        let all = cases.into_iter().fold(no_tile, |all, (own, is_among)| {
            Some(all.map_or(own, |others| self.terms.select(is_among, own, others)))
        });
        Ok(all.unwrap_or(Term::NO_CELLS))
    }

    /// The turns that give a tile different looks. `freedom` says whether it may be turned, and flipped.
    pub(super) fn turns(&mut self, tile: &Value, freedom: &Value) -> Lowering<Value> {
        let Value::Word(tile) = tile else { return ill_typed() };
        let freedom = self.fixed(self.number(freedom)?)?;
        let (tiles, mut turns) = (self.tile_cases(tile)?, Vec::new());
        for turn in 0..(freedom as u8 * self.ground.board.grid.turns()).max(1) {
            let having = tiles.iter().filter(|(tile, _)| tile.forms.iter().any(|form| form.turn == turn));
            let is_there = having.fold(Term::FALSE, |any, &(_, is_it)| self.terms.either(any, is_it));
            turns.push((Value::Number(self.terms.number(turn.into())), is_there));
        }
        turns.retain(|turn| turn.1 != Term::FALSE);
        Ok(Value::List(turns))
    }

    /// The cells on which a tile's first part can lie, so that all of it is in some room.
    pub(super) fn first_cells(&mut self, tile: &Value, turn: &Value, room: &Value) -> Lowering<Term> {
        let (Value::Word(tile), turn, room) = (tile, self.number(turn)?, self.cells(room)?) else { return ill_typed() };
        self.by_form(tile, turn, |this, form| {
            form.parts.iter().fold(Term::ALL_CELLS, |all, part| {
                let (amount, landings) = this.stride_to(part);
                let fitting = this.terms.shift_back(room, amount, landings);
                this.terms.intersection(all, fitting)
            })
        })
    }

    fn stride_to(&mut self, part: &TilePart) -> (u16, Term) {
        let stride = &self.ground.strides[&part.offset];
        (stride.amount, self.terms.intern(Node::Cells(stride.landings.clone())))
    }

    /// The cell of one part of a tile, from that of its first.
    pub fn cell_of_part(&mut self, first: Term, part: &TilePart) -> Term {
        let (amount, landings) = self.stride_to(part);
        self.terms.shift(first, amount, landings)
    }

    fn spot(&mut self, tile: &WordValue, turn: Term, first: Term) -> Lowering<Value> {
        let cells = self.by_form(tile, turn, |this, form| {
            form.parts.iter().fold(Term::NO_CELLS, |all, part| {
                let cell = this.cell_of_part(first, part);
                this.terms.union(all, cell)
            })
        })?;
        Ok(Value::Spot(Spot { tile: tile.clone(), turn, first, cells }.into()))
    }

    /// What was chosen from a domain, as the rules know it: the first cell of a spot stands for the whole.
    pub fn as_chosen(&mut self, domain: &Expr, chosen: Value) -> Lowering<Value> {
        let (ExprKind::BuiltIn(BuiltIn::Spots, args), &Value::Cell(first)) = (&domain.kind, &chosen) else {
            return Ok(chosen);
        };
        let (Value::Word(tile), turn) = (self.evaluate(&args[0])?, self.evaluate_number(&args[1])?) else {
            return ill_typed();
        };
        self.spot(&tile, turn, first)
    }

    /// Where `lay` puts a tile. On a lone cell, it lies as it was drawn.
    pub(super) fn spot_to_lay(&mut self, tile: &Value, at: &Value) -> Lowering<Value> {
        let Value::Word(tile) = tile else { return ill_typed() };
        match at {
            Value::Spot(spot) if spot.tile == *tile => Ok(at.clone()),
            Value::Spot(spot) => self.spot(tile, spot.turn, spot.first),
            _ if at.is_single() => {
                let first = self.cell(at)?;
                let first = self.terms.grounded(first);
                self.spot(tile, Term::ZERO, first)
            }
            _ => no_spot(),
        }
    }

    /// A piece that `put` or `make` gave a tile's kind would have no shape.
    pub(super) fn check_shapeless(&self, kind: &Value) -> Lowering<()> {
        let Value::Word(WordValue { among, .. }) = kind else { return Ok(()) };
        let Some(tile) = self.ground.tiles.iter().find(|tile| among.contains(&tile.word.0)) else { return Ok(()) };
        let name = self.ground.words.name(tile.word.0);
        refuse_with_hint(
            None,
            format!("`{name}` has a shape, so it must be laid"),
            format!("write `lay({name}, spot)`"),
        )
    }

    /// A tile cannot leave out one of its cells, so what forbids a piece on any of them forbids it.
    pub(super) fn prohibitions_on_parts(&mut self, laying: &Occurrence) -> Lowering<Vec<Case<ClauseId>>> {
        let ((var, cell), cells) = (self.cell_variable(), self.cells(&laying.args[1])?);
        let mut prohibitions = self.conditions_of(&laying.putting(cell, Value::piece(Term::NO_CELLS)), None)?;
        for (_, applies) in &mut prohibitions {
            let barred = self.filter(var, cells, *applies);
            *applies = self.terms.any(barred);
        }
        Ok(prohibitions)
    }
}

impl Occurrence {
    /// The coming of one of the pieces that a `lay` puts down.
    pub fn putting(&self, cell: Term, piece: Value) -> Self {
        let args = vec![self.args[0].clone(), Value::Cell(cell), piece];
        Self { verb: Verb::Primitive(Primitive::Put), args, by: self.by.clone() }
    }
}

pub(super) fn no_spot<T>() -> Lowering<T> {
    let hint = "choose one, as in `choose spot for tile turned in empty`";
    refuse_with_hint(None, "expected a spot for a tile, but these are just cells", hint)
}
