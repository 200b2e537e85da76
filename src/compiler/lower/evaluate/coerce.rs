//! Reads a value in the form that its place calls for.

use super::Evaluator;
use super::value::{Case, Value, WordValue};
use crate::ir::Term;
use crate::lower::halt::{Lowering, ill_typed, refuse_with_hint};
use language::check::Sort;
use language::check::tree::Expr;

impl Evaluator<'_> {
    pub fn condition(&mut self, expr: &Expr) -> Lowering<Term> {
        if let Value::Truth(truth) = self.evaluate(expr)? { Ok(truth) } else { ill_typed() }
    }

    pub fn optional_condition(&mut self, expr: &Option<Expr>) -> Lowering<Term> {
        expr.as_ref().map_or(Ok(Term::TRUE), |expr| self.condition(expr))
    }

    pub fn number(&self, value: &Value) -> Lowering<Term> {
        match value {
            Value::Number(number) => Ok(*number),
            Value::List(items) if items.is_empty() => Ok(Term::ZERO),
            _ => ill_typed(),
        }
    }

    pub fn evaluate_number(&mut self, expr: &Expr) -> Lowering<Term> {
        let value = self.evaluate(expr)?;
        self.number(&value)
    }

    /// A number that shapes the game itself, such as a board's size.
    pub fn fixed(&self, term: Term) -> Lowering<i64> {
        let hint = "it may use numbers and options, but nothing that changes in play, and no division by zero";
        let number = self.terms.as_number(term);
        number.map_or_else(|| refuse_with_hint(None, "this must be known before the game starts", hint), Ok)
    }

    /// The cell of a cell or a piece. A piece that is gone gives its last cell.
    pub fn cell(&mut self, value: &Value) -> Lowering<Term> {
        match value {
            Value::Cell(cell) => Ok(*cell),
            Value::Piece(piece) => Ok(self.last_cell(piece)),
            _ => ill_typed(),
        }
    }

    /// A value as a set of cells, and whether those stand for pieces.
    pub fn set(&mut self, value: &Value) -> Lowering<(Term, bool)> {
        let parts = match value {
            Value::Cell(cells) | Value::Cells(cells) => return Ok((*cells, false)),
            Value::Pieces(pieces) => return Ok((*pieces, true)),
            Value::Spot(spot) => return Ok((spot.cells, false)),
            Value::Piece(piece) => return Ok((piece.at, true)),
            Value::Mark(marks) => return Ok((self.marked_by_case(marks), false)),
            Value::Word(WordValue { among, .. }) if among.len() == 1 => return self.set_of_word(among[0]),
            Value::Word(_) => self
                .calculator()
                .cases(value)?
                .into_iter()
                .map(|(word, is_it)| (self.calculator().word(word), is_it))
                .collect(),
            Value::List(items) => items.clone(),
            Value::Pile(_) | Value::Packed(_) | Value::Run(_) => {
                return self.calculator().without_copies(value).and_then(|list| self.set(&list));
            }
            _ => return ill_typed(),
        };
        let (mut all, mut is_pieces) = (Term::NO_CELLS, true);
        for (part, is_there) in parts {
            let (set, these_are_pieces) = self.set(&part)?;
            let set = self.terms.select(is_there, set, Term::NO_CELLS);
            all = self.terms.union(all, set);
            is_pieces &= these_are_pieces;
        }
        Ok((all, is_pieces))
    }

    /// Cells to measure from: as [`Self::set`], but a piece that is gone still has its place.
    pub fn cells(&mut self, value: &Value) -> Lowering<Term> {
        if value.is_single() { self.cell(value) } else { Ok(self.set(value)?.0) }
    }

    fn set_of_word(&mut self, word: u16) -> Lowering<(Term, bool)> {
        self.ground.need_position()?;
        Ok(match self.ground.words.sort(word) {
            Sort::Player => (self.calculator().owned_by(word), true),
            Sort::Nobody => (Term::NO_CELLS, true),
            Sort::Kind => {
                let plane = self.ground.schema.kinds[self.ground.slot_of(word)].plane;
                (self.calculator().global(plane), true)
            }
            Sort::Tag => (self.tagged(word), true),
            Sort::Mark => (self.marked(self.mark_of(word)), false),
            Sort::Way | Sort::Token | Sort::OptionValue | Sort::Number => return ill_typed(),
        })
    }

    /// `if condition then a else b`.
    pub(super) fn merge(&mut self, condition: Term, a: Value, b: Value) -> Lowering<Value> {
        if a == b || self.terms.is_constant(condition) {
            return Ok(if condition == Term::FALSE { b } else { a });
        }
        if let Some(pile) = self.merge_piles(condition, &a, &b)? {
            return Ok(pile);
        }
        let failed = self.terms.not(condition);
        let is_numbers = |items: &[Case<Value>]| items.iter().all(|item| matches!(item.0, Value::Number(_)));
        Ok(match (&a, &b) {
            (Value::Number(a), Value::Number(b)) => Value::Number(self.terms.select(condition, *a, *b)),
            (Value::Truth(a), Value::Truth(b)) => Value::Truth(self.terms.select_truth(condition, *a, *b)),
            (Value::Piece(a), Value::Piece(b)) => self.either_piece(condition, a, b),
            (Value::Range(a_low, a_high), Value::Range(b_low, b_high)) => Value::Range(
                self.terms.select(condition, *a_low, *b_low),
                self.terms.select(condition, *a_high, *b_high),
            ),
            (Value::Word(a), Value::Word(b)) => {
                let are_alike = a.among == b.among;
                let others = b.among.iter().filter(|word| !are_alike && !a.among.contains(word));
                let among = a.among.iter().chain(others).copied().collect();
                Value::Word(WordValue { id: self.terms.select(condition, a.id, b.id), among })
            }
            (Value::Store(a), Value::Store(b)) => Value::Store(self.either_store(condition, a, b)),
            (Value::Row(_), _) | (_, Value::Row(_)) => self.row_of(&[(a, condition), (b, failed)])?,
            (Value::Mark(a), Value::Mark(b)) => {
                Value::Mark([self.calculator().only_if(condition, a), self.calculator().only_if(failed, b)].concat())
            }
            _ if a.is_words() && b.is_words() => {
                let (a, b) = (self.calculator().cases(&a)?, self.calculator().cases(&b)?);
                self.calculator().combine_cases(&a, &b, |terms, a, b| terms.select_truth(condition, a, b))
            }
            (Value::List(a), Value::List(b)) if is_numbers(a) && is_numbers(b) => {
                // Where one list is shorter, a zero that is not there keeps the parts of a score in their places.
                let item = |list: &[Case<Value>], place| {
                    list.get(place).cloned().unwrap_or((Value::Number(Term::ZERO), Term::FALSE))
                };
                let mut merged = Vec::new();
                for place in 0..a.len().max(b.len()) {
                    let ((a, is_in_a), (b, is_in_b)) = (item(a, place), item(b, place));
                    merged.push((self.merge(condition, a, b)?, self.terms.select_truth(condition, is_in_a, is_in_b)));
                }
                Value::List(merged)
            }
            _ if a.is_single() && b.is_single() => {
                let (a, b) = (self.cell(&a)?, self.cell(&b)?);
                Value::Cell(self.terms.select(condition, a, b))
            }
            _ => {
                let ((a, a_is_pieces), (b, b_is_pieces)) = (self.set(&a)?, self.set(&b)?);
                Value::set(self.terms.select(condition, a, b), a_is_pieces && b_is_pieces)
            }
        })
    }

    /// One value from a value for each case. The last stands in where no condition holds.
    pub(super) fn by_case<T>(
        &mut self,
        cases: Vec<Case<T>>,
        mut value: impl FnMut(&mut Self, T) -> Lowering<Value>,
    ) -> Lowering<Option<Value>> {
        let mut merged = None;
        for (case, condition) in cases.into_iter().rev() {
            let this = value(self, case)?;
            merged = Some(match merged {
                Some(others) => self.merge(condition, this, others)?,
                None => this,
            });
        }
        Ok(merged)
    }
}
