//! Rows of piles.

use super::Evaluator;
use super::value::{Case, Value};
use crate::ir::Term;
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::tree::Infix;
use machine::program::Arithmetic;

/// A row from which nothing was kept is an empty list.
fn piles_of(value: &Value) -> Lowering<&[Case<usize>]> {
    match value {
        Value::Row(piles) | Value::Store(piles) => Ok(piles),
        Value::List(items) if items.is_empty() => Ok(&[]),
        _ => ill_typed(),
    }
}

impl Evaluator<'_> {
    /// The piles of some rows and stores, each of which counts on a condition.
    pub(super) fn row_of(&mut self, items: &[Case<Value>]) -> Lowering<Value> {
        let mut piles = Vec::new();
        for (item, is_there) in items {
            piles.extend(self.calculator().only_if(*is_there, piles_of(item)?));
        }
        Ok(self.calculator().row(piles))
    }

    pub(super) fn join_rows(&mut self, infix: Infix, a: &Value, b: &Value) -> Lowering<Value> {
        let (mut ours, theirs) = (piles_of(a)?.to_vec(), piles_of(b)?);
        if infix == Infix::Or {
            return Ok(self.calculator().row([&ours, theirs].concat()));
        }
        for (store, is_there) in &mut ours {
            let is_theirs = self.calculator().is_one_of(&[(*store, Term::TRUE)], theirs);
            let stays = if infix == Infix::And { is_theirs } else { self.terms.not(is_theirs) };
            *is_there = self.terms.both(*is_there, stays);
        }
        Ok(self.calculator().row(ours))
    }

    /// Each pile's place in the row, from 1, if it is there.
    fn places(&mut self, row: &[Case<usize>]) -> Vec<Term> {
        let count = |so_far: &mut Term, &(_, is_there): &Case<usize>| {
            *so_far = self.terms.plus(*so_far, is_there);
            Some(*so_far)
        };
        row.iter().scan(Term::ZERO, count).collect()
    }

    /// `columns(3)`. Past either end it is the pile at that end.
    pub(super) fn pile_at(&mut self, row: &[Case<usize>], place: Term) -> Lowering<Value> {
        if let Some(place) = self.terms.as_number(place).filter(|place| !(1..=row.len() as i64).contains(place)) {
            return refuse(None, format!("this row has {} piles, so there is no pile {place}", row.len()));
        }
        let places = self.places(row);
        let place = self.terms.arithmetic(Arithmetic::Max, place, Term::ONE);
        let place = self.terms.arithmetic(Arithmetic::Min, place, places.last().copied().unwrap_or(Term::ONE));
        let case = |(&(store, is_there), own): (&Case<usize>, Term)| {
            let is_it = self.terms.equal(own, place);
            (store, self.terms.both(is_there, is_it))
        };
        Ok(Value::Store(row.iter().zip(places).map(case).filter(|case| case.1 != Term::FALSE).collect()))
    }

    pub(super) fn position_in_row(&mut self, store: &[Case<usize>], row: &[Case<usize>]) -> Term {
        let places = self.places(row);
        row.iter().zip(places).fold(Term::ZERO, |others, (pile, place)| {
            let is_it = self.calculator().is_one_of(store, std::slice::from_ref(pile));
            self.terms.select(is_it, place, others)
        })
    }
}
