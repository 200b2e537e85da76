//! The forms of expression, and those that go through the members of something.

use super::Evaluator;
use super::value::{Case, Packed, Pile, Value, WordValue};
use crate::ir::{Fold, Term, Var, VarKind};
use crate::lift::over_cells;
use crate::lower::ground::{Origin, Setting};
use crate::lower::halt::{Lowering, ill_typed, refuse, refuse_with_hint};
use language::check::Sort;
use language::check::tree::{Binder, Expr, ExprKind, Local, NameId};
use machine::program::{Arithmetic, Domain};
use model::NameKind;

/// What a binder ranges over.
pub enum Members {
    Cells { set: Term, is_pieces: bool },
    Listed(Vec<Case<Value>>),
    Numbers(Term, Term),
}

/// What passes a binder's `where`.
pub enum Passing {
    Once(Members),
    Pile(Pile),
    /// The piles that add up to it.
    Packed(Vec<Packed>),
}

impl Evaluator<'_> {
    pub fn evaluate(&mut self, expr: &Expr) -> Lowering<Value> {
        self.step(expr.span, |this| this.value_of(expr))
    }

    pub fn evaluate_all(&mut self, exprs: &[Expr]) -> Lowering<Vec<Value>> {
        exprs.iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn value_of(&mut self, expr: &Expr) -> Lowering<Value> {
        match &expr.kind {
            ExprKind::Number(number) => Ok(Value::Number(self.terms.number(*number))),
            ExprKind::Text(text) => Ok(Value::Text(text.as_str().into())),
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Cell(name) => self.named_cell(name),
            ExprKind::Board(name) => self.board(*name),
            ExprKind::Word(name) => Ok(self.calculator().word_from(Origin::Declared(*name))),
            ExprKind::Option(name) => self.setting(*name),
            ExprKind::State(_) if self.book.sheet_named(expr).is_some() => self.boxes_that_are_blank(expr, false),
            ExprKind::State(name) => self.state(*name),
            ExprKind::Definition(name, args) => {
                let args = self.evaluate_all(args)?;
                self.definition(*name, &args)
            }
            ExprKind::Usual(args) => self.usual(args),
            ExprKind::BuiltIn(built_in, args) => self.call_built_in(*built_in, args),
            ExprKind::Of { thing, holder } if self.book.sheet_named(holder).is_some() => {
                self.sum_of_boxes(thing, holder).map(Value::Number)
            }
            ExprKind::Of { thing, holder } => self.of(thing, holder),
            ExprKind::Room { is_up, item, holder } => {
                let (item, holder) = (self.evaluate(item)?, self.evaluate(holder)?);
                self.room_for(&item, &holder, *is_up).map(Value::Number)
            }
            ExprKind::Holders(item) => {
                let item = self.evaluate(item)?;
                self.holders(&item)
            }
            &ExprKind::Column { column, card } => {
                let card = self.local(card)?;
                self.cell_of_table(&self.book.columns[column], &card)
            }
            ExprKind::Copies { cards, counts } => self.all_copies(cards, counts),

            ExprKind::List(items) => match self.evaluate_all(items).map(|items| self.calculator().list_of(items))? {
                Value::List(items) if items.iter().any(|item| matches!(item.0, Value::Row(_))) => self.row_of(&items),
                list => Ok(list),
            },
            ExprKind::Prefix(prefix, operand) => self.prefix(*prefix, operand),
            ExprKind::Infix(infix, a, b) => self.infix(*infix, a, b),
            ExprKind::If(parts) => match self.condition(&parts[0])? {
                Term::TRUE => self.evaluate(&parts[1]),
                Term::FALSE => self.evaluate(&parts[2]),
                condition => {
                    let (then, otherwise) = (self.evaluate(&parts[1])?, self.evaluate(&parts[2])?);
                    self.merge(condition, then, otherwise)
                }
            },
            ExprKind::Filter(binder) => {
                self.evaluate(&binder.domain).and_then(|domain| self.filter_value(&domain, binder))
            }
            ExprKind::Total(value, binder) => self.total(value, binder),
            ExprKind::Can { player, offered, legally } => self.can(player, offered, *legally),
            ExprKind::Invalid => ill_typed(),
        }
    }

    fn setting(&mut self, option: NameId) -> Lowering<Value> {
        Ok(match self.ground.settings.get(&option) {
            Some(&Setting::Number(number)) => Value::Number(self.terms.number(number)),
            Some(&Setting::Truth(truth)) => Value::Truth(self.terms.number(truth.into())),
            Some(&Setting::Word(origin)) => self.calculator().word_from(origin),
            None => {
                let message = format!("the option `{}` is used before it is declared", self.book.name(option).written);
                return refuse_with_hint(None, message, "declare it first");
            }
        })
    }

    fn state(&mut self, name: NameId) -> Lowering<Value> {
        self.ground.need_position()?;
        let slot = self.slot_for_me(name);
        Ok(match self.book.name(name).kind {
            NameKind::Store if let Some(size) = self.ground.rows.get(&name) => {
                Value::Row((slot..slot + size).map(|pile| (pile, Term::TRUE)).collect())
            }
            NameKind::Store => Value::Store(vec![(slot, Term::TRUE)]),
            NameKind::History => Value::History(slot),
            _ => {
                let variable = &self.ground.schema.variables[slot];
                let term = self.calculator().global(variable.at);
                match &variable.domain {
                    Domain::Truth => Value::Truth(term),
                    Domain::Range(..) => Value::Number(term),
                    Domain::Cell => Value::Cell(term),
                    Domain::Piece { last_cell, planes } => self.held_piece(term, *last_cell, planes),
                    Domain::Words(words) => {
                        Value::Word(WordValue { id: term, among: words.iter().map(|word| word.0).collect() })
                    }
                }
            }
        })
    }

    /// The place in the schema of a declared name, or of my one if each player has one.
    pub fn slot_for_me(&self, name: NameId) -> usize {
        let earlier = if self.book.declarations[&name].per_player { usize::from(self.scope.me) } else { 0 };
        self.ground.slots[&name] + earlier * self.ground.rows.get(&name).unwrap_or(&1)
    }

    fn of(&mut self, thing: &Expr, holder: &Expr) -> Lowering<Value> {
        let holder = self.evaluate(holder)?;
        if self.ground.is_player(&holder) {
            let cases = self.calculator().player_cases(&holder)?;
            let theirs = self.by_case(cases, |this, player| this.belonging_to(player, thing))?;
            return theirs.map_or_else(|| refuse(None, "nobody has nothing"), Ok);
        }
        match self.evaluate(thing)? {
            Value::Row(row) => self.pile_at(&row, self.number(&holder)?),
            item @ Value::Number(_) if matches!(holder, Value::Store(_)) => {
                self.count_in(&item, &holder).map(Value::Number)
            }
            item @ Value::Word(_) if self.is_counted_in_pile(&item, &holder) => self.copies_in(&item, &holder),
            item @ (Value::Word(_) | Value::Mark(_)) => self.count_in(&item, &holder).map(Value::Number),
            items @ (Value::List(_) | Value::Range(..) | Value::Pile(_) | Value::Packed(_) | Value::Run(_)) => {
                self.sum_in(&items, &holder).map(Value::Number)
            }
            _ => ill_typed(),
        }
    }

    pub fn members(&mut self, value: &Value) -> Lowering<Members> {
        let is_numbers = |items: &[Case<Value>]| items.iter().all(|item| matches!(item.0, Value::Number(_)));
        let are_words = match value {
            Value::Word(_) => self.ground.sort_of(value) == Some(Sort::Way) || self.ground.is_player(value),
            _ => value.is_words() || value.is_from_stores(),
        };
        Ok(match value {
            Value::Range(low, high) => Members::Numbers(*low, *high),
            Value::Row(piles) => Members::Listed(
                piles.iter().map(|&(pile, is_there)| (Value::Store(vec![(pile, Term::TRUE)]), is_there)).collect(),
            ),
            Value::List(items) if is_numbers(items) => Members::Listed(items.clone()),
            _ if are_words => {
                let cases = self.calculator().cases(value)?;
                Members::Listed(
                    cases.into_iter().map(|(word, is_there)| (self.calculator().word(word), is_there)).collect(),
                )
            }
            _ => {
                let (set, is_pieces) = self.set(value)?;
                Members::Cells { set, is_pieces }
            }
        })
    }

    /// The members of a binder's domain that pass its `where`. A range stays a range only if `unroll` is off.
    pub fn filtered(&mut self, binder: &Binder, unroll: bool) -> Lowering<Members> {
        let domain = self.evaluate(&binder.domain)?;
        self.filtered_from(&domain, binder, unroll)
    }

    /// The same, for where each copy counts.
    pub fn filtered_with_copies(&mut self, binder: &Binder, unroll: bool) -> Lowering<Passing> {
        let domain = self.evaluate(&binder.domain)?;
        self.passing_from(&domain, binder, unroll)
    }

    pub fn passing_from(&mut self, domain: &Value, binder: &Binder, unroll: bool) -> Lowering<Passing> {
        if let Some(parts) = self.calculator().parts_to_loop_over(domain) {
            return self.passing_packed(parts, binder).map(Passing::Packed);
        }
        Ok(match self.pile(domain)? {
            Some(pile) => Passing::Pile(self.passing(pile, binder)?),
            None => Passing::Once(self.filtered_from(domain, binder, unroll)?),
        })
    }

    /// `DOMAIN where ...`
    pub fn filter_value(&mut self, domain: &Value, binder: &Binder) -> Lowering<Value> {
        Ok(match self.passing_from(domain, binder, true)? {
            Passing::Pile(pile) => Value::Pile(pile),
            Passing::Packed(parts) => self.calculator().packed_value(parts),
            Passing::Once(Members::Listed(piles)) if matches!(piles.first(), Some((Value::Store(_), _))) => {
                self.row_of(&piles)?
            }
            Passing::Once(Members::Cells { set, is_pieces }) => Value::set(set, is_pieces),
            Passing::Once(Members::Listed(items)) => Value::List(items),
            Passing::Once(Members::Numbers(low, high)) => Value::Range(low, high),
        })
    }

    fn filtered_from(&mut self, domain: &Value, binder: &Binder, unroll: bool) -> Lowering<Members> {
        let items = match self.members(domain)? {
            Members::Cells { set, is_pieces } => {
                let (var, passes) =
                    self.for_one_cell(binder.local, is_pieces, |this| this.optional_condition(&binder.filter))?;
                return Ok(Members::Cells { set: self.filter(var, set, passes), is_pieces });
            }
            numbers @ Members::Numbers(..) if !unroll => return Ok(numbers),
            Members::Numbers(low, high) => {
                self.calculator().unrolled(low, high).map_err(|halt| halt.at(binder.domain.span))?
            }
            Members::Listed(items) => items,
        };
        let mut kept = Vec::new();
        for (item, is_there) in items {
            let passes = self.with_local(binder.local, item.clone(), |this| this.optional_condition(&binder.filter))?;
            kept.push((item, self.terms.both(is_there, passes)));
        }
        kept.retain(|item| item.1 != Term::FALSE);
        Ok(Members::Listed(kept))
    }

    pub fn filter(&mut self, var: Var, set: Term, passes: Term) -> Term {
        over_cells(&mut self.terms, Fold::Filter, var, set, passes)
    }

    /// Evaluates something with a local standing for any one cell.
    pub fn for_one_cell<T>(
        &mut self,
        local: Local,
        is_piece: bool,
        inside: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<(Var, T)> {
        let var = self.terms.new_var(true, VarKind::Changing);
        self.terms.loop_sources.insert(var, self.scope.source);
        let value = Value::single(self.terms.var(var), is_piece);
        Ok((var, self.with_local(local, value, inside)?))
    }

    fn total(&mut self, expr: &Expr, binder: &Binder) -> Lowering<Value> {
        let part = |this: &mut Self| match this.evaluate(expr)? {
            Value::Number(number) => Ok((number, false)),
            value => this.set(&value),
        };
        let (members, copies) = match self.filtered_with_copies(binder, true)? {
            Passing::Once(members) => (members, Vec::new()),
            Passing::Packed(parts) if parts.iter().all(|part| part.words.is_empty()) => {
                return Ok(Value::List(Vec::new()));
            }
            Passing::Packed(parts) => {
                let (total, is_pieces) = self.total_packed(&parts, binder.local, part)?;
                return Ok(if self.terms.is_set(total) { Value::set(total, is_pieces) } else { Value::Number(total) });
            }
            Passing::Pile(pile) => {
                let items = self
                    .calculator()
                    .present(&pile)
                    .into_iter()
                    .map(|(word, is_there)| (self.calculator().word(word), is_there));
                (Members::Listed(items.collect()), pile.counts)
            }
        };
        let (total, is_pieces) = match members {
            Members::Cells { set, is_pieces } => {
                let (var, (body, is_pieces)) = self.for_one_cell(binder.local, is_pieces, part)?;
                let fold = if self.terms.is_set(body) { Fold::Union } else { Fold::Sum };
                (over_cells(&mut self.terms, fold, var, set, body), is_pieces)
            }
            Members::Numbers(..) => unreachable!("the range was unrolled"),
            Members::Listed(items) => {
                let mut total: Option<(Term, bool)> = None;
                for (place, (item, mut is_there)) in items.into_iter().enumerate() {
                    let (mut value, is_pieces) = self.with_local(binder.local, item, part)?;
                    if let Some(&(_, copies)) = copies.get(place).filter(|_| !self.terms.is_set(value)) {
                        is_there = if self.terms.is_constant(value) { Term::TRUE } else { is_there };
                        value = self.terms.arithmetic(Arithmetic::Times, copies, value);
                    }
                    let value = self.terms.select(is_there, value, self.terms.nothing_like(value));
                    total = Some(match total {
                        None => (value, is_pieces),
                        Some((sum, _)) if self.terms.is_set(sum) != self.terms.is_set(value) => return ill_typed(),
                        Some((sum, _)) if !self.terms.is_set(sum) => (self.terms.plus(sum, value), false),
                        Some((all, were_pieces)) => (self.terms.union(all, value), were_pieces && is_pieces),
                    });
                }
                // An empty list serves as a set or as zero.
                let Some(total) = total else { return Ok(Value::List(Vec::new())) };
                total
            }
        };
        Ok(if self.terms.is_set(total) { Value::set(total, is_pieces) } else { Value::Number(total) })
    }
}
