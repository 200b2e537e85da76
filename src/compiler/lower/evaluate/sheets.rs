//! Score sheets. Each box is a variable, whose lowest number stands for a blank.

use super::Evaluator;
use super::value::{Case, Value};
use crate::ir::Term;
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::tree::{Expr, ExprKind, Prefix};
use machine::program::{Domain, Variable};

/// A box's word, and its place among the variables.
pub struct SheetBox {
    word: u16,
    pub slot: usize,
}

impl Evaluator<'_> {
    /// The boxes of a sheet, whoever's it may be.
    fn all_boxes(&mut self, sheet: &Expr) -> Lowering<Vec<Case<SheetBox>>> {
        self.ground.need_position()?;
        let (owners, inner) = match &sheet.kind {
            ExprKind::State(name) => {
                let Some(words) = self.ground.boxes.get(name) else { return ill_typed() };
                let owner = if self.book.declarations[name].per_player { usize::from(self.scope.me) } else { 0 };
                let slots = self.ground.slots[name] + owner * words.len()..;
                return Ok(words
                    .iter()
                    .zip(slots)
                    .map(|(word, slot)| (SheetBox { word: word.0, slot }, Term::TRUE))
                    .collect());
            }
            ExprKind::Prefix(Prefix::My, inner) => return self.all_boxes(inner),
            ExprKind::Prefix(Prefix::Enemy, inner) => {
                (self.rivals().into_iter().map(|it| (it, Term::TRUE)).collect(), inner)
            }
            ExprKind::Of { thing, holder } => {
                let holder = self.evaluate(holder)?;
                (self.calculator().player_cases(&holder)?, thing)
            }
            _ => return ill_typed(),
        };
        let mut all = Vec::new();
        for (owner, is_owner) in owners {
            let theirs = self.as_player(owner, |this| this.all_boxes(inner))?;
            all.extend(theirs.into_iter().map(|(one, is_it)| (one, self.terms.both(is_owner, is_it))));
        }
        Ok(all)
    }

    /// The boxes of a sheet that some words name; with none, all of them.
    pub fn boxes(&mut self, words: Option<&Expr>, sheet: &Expr) -> Lowering<Vec<Case<SheetBox>>> {
        let all = self.all_boxes(sheet)?;
        let Some(words) = words else { return Ok(all) };
        let words = self.evaluate(words)?;
        let words = self.calculator().cases(&words)?;
        let is_missing = |&&(word, is_it): &&Case<u16>| is_it == Term::TRUE && all.iter().all(|one| one.0.word != word);
        if let Some(&(word, _)) = words.iter().find(is_missing) {
            return refuse(None, format!("this sheet has no box `{}`", self.ground.words.name(word)));
        }
        let named = |(one, is_its): Case<SheetBox>| {
            let &(_, is_named) = words.iter().find(|(word, _)| *word == one.word)?;
            Some((one, self.terms.both(is_its, is_named)))
        };
        Ok(all.into_iter().filter_map(named).collect())
    }

    /// Whether a box is blank, and its number, which is then 0.
    pub fn read_box(&mut self, slot: usize) -> (Term, Term) {
        let Variable { at, domain: Domain::Range(blank, _), .. } = self.ground.schema.variables[slot] else {
            unreachable!("a box holds a number")
        };
        let held = self.calculator().global(at);
        let is_blank = self.terms.equals(held, blank);
        (is_blank, self.terms.select(is_blank, Term::ZERO, held))
    }

    pub(super) fn sum_of_boxes(&mut self, words: &Expr, sheet: &Expr) -> Lowering<Term> {
        Ok(self.boxes(Some(words), sheet)?.into_iter().fold(Term::ZERO, |sum, (one, is_it)| {
            let (_, number) = self.read_box(one.slot);
            let number = self.terms.select(is_it, number, Term::ZERO);
            self.terms.plus(sum, number)
        }))
    }

    /// The list of those that are blank, or else of those that are not.
    pub(super) fn boxes_that_are_blank(&mut self, sheet: &Expr, are_blank: bool) -> Lowering<Value> {
        let boxes = self.all_boxes(sheet)?;
        let item = |(one, is_its): Case<SheetBox>| {
            let (is_blank, _) = self.read_box(one.slot);
            let is_wanted = if are_blank { is_blank } else { self.terms.not(is_blank) };
            (self.calculator().word(one.word), self.terms.both(is_its, is_wanted))
        };
        Ok(Value::List(boxes.into_iter().map(item).collect()))
    }
}
