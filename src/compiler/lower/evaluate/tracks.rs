//! Lists of cells in an order, for pieces to go along.

use super::Evaluator;
use super::terrain::Track;
use super::value::Value;
use crate::ir::Term;
use crate::lower::halt::Lowering;
use machine::program::Arithmetic;
use rustc_hash::FxHashMap;

impl Evaluator<'_> {
    /// So many steps on, or back. Past an end there is no cell.
    pub(super) fn along_track(&mut self, from: &Value, track: &Value, steps: &Value) -> Lowering<Value> {
        let (Track { cells, is_ring }, set, mut steps) =
            (self.terrain().track(track)?, self.cells(from)?, self.number(steps)?);
        let (length, mut range) = (cells.len() as i64, self.terms.interval(steps));
        if is_ring && (range.low <= -length || range.high >= length) {
            let length = self.terms.number(length);
            steps = self.terms.arithmetic(Arithmetic::Modulo, steps, length);
            range = self.terms.interval(steps);
        }
        let mut reached = Term::NO_CELLS;
        for case in range.low.max(1 - length)..=range.high.min(length - 1) {
            let landing =
                |place: i64| cells.get(usize::try_from(if is_ring { place.rem_euclid(length) } else { place }).ok()?);
            let pairs: Vec<_> =
                (0..).zip(&cells).filter_map(|(place, &cell)| Some((cell, *landing(place + case)?))).collect();
            self.work.steps += pairs.len();
            let (is_it, landings) = (self.terms.equals(steps, case), self.terms.related(set, &pairs));
            reached = self.terms.select(is_it, landings, reached);
        }
        Ok(if from.is_single() { Value::Cell(reached) } else { Value::Cells(reached) })
    }

    /// The place of a cell on a track, or of a word in a list, from 1. It is 0 for what is not there.
    pub(super) fn position(&mut self, thing: &Value, list: &Value) -> Lowering<Term> {
        if thing.is_single() {
            let (cells, cell, board) = (self.terrain().track(list)?.cells, self.cell(thing)?, &self.ground.board);
            let place_of =
                |cell| cells.iter().position(|&known| known == board.cell_of(cell)).map_or(0, |place| place as i64 + 1);
            let table = self.terms.number_table(place_of);
            return Ok(self.terms.lookup(cell, table));
        }
        match (thing, list) {
            (Value::Store(store), Value::Row(row)) => return Ok(self.position_in_row(store, row)),
            (_, Value::Store(_) | Value::Run(_)) if let Ok(run) = self.calculator().run(list) => {
                return self.calculator().position_in(thing, &run);
            }
            _ => {}
        }
        let cases = self.calculator().cases(list)?;
        if let (Value::Word(word), true) = (thing, cases.iter().all(|case| case.1 == Term::TRUE)) {
            let places: FxHashMap<u16, i64> = cases.iter().map(|case| case.0).zip(1..).collect();
            return Ok(self.calculator().by_word(word, |word| places.get(&word).copied().unwrap_or(0)));
        }
        let (mut place, mut found) = (Term::ZERO, Term::ZERO);
        for (word, is_there) in cases {
            let word = self.calculator().word(word);
            place = self.terms.plus(place, is_there);
            let is_it = self.is_among(thing, &word)?;
            let is_it = self.terms.both(is_there, is_it);
            found = self.terms.select(is_it, place, found);
        }
        Ok(found)
    }
}
