//! What a `send`, a `pay` or a swap of stores amounts to, before it is done.

use super::Evaluator;
use super::occurrences::Occurrence;
use super::value::{Case, Stores, Value};
use crate::ir::Term;
use crate::lower::halt::{Lowering, ill_typed, refuse_with_hint};
use language::check::piles::Sending;
use language::check::tree::{Act, Expr, ExprKind, Statement, Verb};
use language::check::{BuiltIn, Primitive, Type};
use machine::program::{Arithmetic, Store};

/// Some things, and the one store that they lie in.
#[derive(Clone)]
pub struct Lot {
    pub things: Value,
    pub from: Stores,
}

pub struct Payment {
    things: Value,
    from: Value,
    is_made: Term,
}

impl Occurrence {
    pub fn sending(thing: &Value, from: &Stores, to: &Stores, by: Option<Value>) -> Self {
        let args = vec![thing.clone(), Value::Store(from.clone()), Value::Store(to.clone())];
        Self { verb: Verb::Primitive(Primitive::Send), args, by }
    }

    /// The `take` or the `add` that is part of a `send`, unless that end is the box. A third value tells it from one
    /// that stands alone, and so is a `send` itself.
    pub fn half(&self, half: Primitive) -> Option<Self> {
        let store = self.args.get(if half == Primitive::Take { 1 } else { 2 }).filter(|_| self.is(Primitive::Send))?;
        let args = vec![self.args[0].clone(), store.clone(), Value::Gone];
        (*store != Value::Store(Vec::new())).then(|| Self { verb: Verb::Primitive(half), args, by: self.by.clone() })
    }

    /// The `send` that an `add` or a `take` is, if it stands alone and is about a store.
    pub fn as_sending(&self) -> Option<Self> {
        let [thing, Value::Store(store)] = &self.args[..] else { return None };
        let ends = match self.verb {
            Verb::Primitive(Primitive::Add) => [&Vec::new(), store],
            Verb::Primitive(Primitive::Take) => [store, &Vec::new()],
            _ => return None,
        };
        Some(Self::sending(thing, ends[0], ends[1], self.by.clone()))
    }

    /// Whether it meets a `must` on any of these.
    pub fn is_any_of(&self, verbs: &[Verb]) -> bool {
        let others = [self.half(Primitive::Take), self.half(Primitive::Add), self.as_sending()];
        verbs.contains(&self.verb) || others.iter().flatten().any(|other| verbs.contains(&other.verb))
    }
}

impl Evaluator<'_> {
    pub fn store(&mut self, store: &Expr) -> Lowering<Stores> {
        if let Value::Store(stores) = self.evaluate(store)? { Ok(stores) } else { ill_typed() }
    }

    /// Whether it moves a number between variables.
    pub fn is_of_numbers(&self, sending: &Sending) -> bool {
        [sending.from, sending.to].iter().any(|end| self.book.type_of(end) == Type::Number)
    }

    /// Here `top of` a pile is still a part of that pile, and not only a word.
    pub fn things(&mut self, things: &Expr) -> Lowering<Value> {
        match &things.kind {
            ExprKind::BuiltIn(end @ (BuiltIn::Top | BuiltIn::Bottom), pile) if pile.len() == 1 => {
                let pile = self.evaluate(&pile[0])?;
                let run = self.calculator().run(&pile).map_err(|halt| halt.at(things.span))?;
                Ok(Value::Run(self.calculator().end(run, *end, Term::ONE)))
            }
            _ => self.evaluate(things),
        }
    }

    pub fn lots_sent(&mut self, sending: &Sending) -> Lowering<Vec<Case<Lot>>> {
        self.lots(sending.things, Some(sending.from).filter(|_| !sending.manner.has_no_source))
    }

    /// With no `from`, the things must say where they lie, and may be in several stores.
    pub fn lots(&mut self, things: &Expr, from: Option<&Expr>) -> Lowering<Vec<Case<Lot>>> {
        let value = self.things(things)?;
        if let Some(from) = from {
            return Ok(vec![(Lot { things: value, from: self.store(from)? }, Term::TRUE)]);
        }
        let hint = "say which store they are in, with `from`, or list the parts: `[my hand, my deck]`; for new things, write `add`";
        self.lots_of(value, Term::TRUE)
            .map_or_else(|| refuse_with_hint(things.span, "this does not say where it lies", hint), Ok)
    }

    /// The one store that some dice lie in, by the first of some values that knows it.
    pub(super) fn home_of(&mut self, values: Vec<Value>) -> Lowering<Value> {
        let mut lots = values.into_iter().filter_map(|things| self.lots_of(things, Term::TRUE));
        let hint = "roll a store, or dice that are picked out of one";
        let from = lots.find(|lots| lots.len() == 1).map(|mut lots| Value::Store(lots.remove(0).0.from));
        from.map_or_else(|| refuse_with_hint(None, "this does not say which store the dice lie in", hint), Ok)
    }

    pub fn lots_of(&mut self, things: Value, is_there: Term) -> Option<Vec<Case<Lot>>> {
        let parts: Vec<Case<Value>> = match things {
            Value::List(items) => items,
            Value::Row(piles) => {
                piles.into_iter().map(|(pile, is_it)| (Value::Store(vec![(pile, Term::TRUE)]), is_it)).collect()
            }
            _ => {
                let from = match &things {
                    Value::Store(stores) => stores.clone(),
                    Value::Pile(pile) => pile.stores.clone(),
                    Value::Packed(pile) => pile.stores.clone(),
                    Value::Run(run) => run.stores.clone(),
                    _ => return None,
                };
                let is_one_store =
                    from.len() == 1 || (!from.is_empty() && from.iter().all(|case| case.1 != Term::TRUE));
                return is_one_store.then(|| vec![(Lot { things, from }, is_there)]);
            }
        };
        let lots = parts.into_iter().map(|(part, is_listed)| {
            let is_there = self.terms.both(is_there, is_listed);
            self.lots_of(part, is_there)
        });
        Some(lots.collect::<Option<Vec<_>>>()?.concat())
    }

    /// How many of some copies of a thing can go: those that are there, and that there is room for.
    pub fn sendable(&mut self, thing: &Value, copies: Term, from: &Stores, to: &Stores) -> Lowering<Term> {
        let [mut held, there] = [from, to].map(|store| match store.is_empty() {
            true => Ok(Term::ZERO),
            false => self.count_in(thing, &Value::Store(store.clone())),
        });
        // For one copy it is enough to know that there is any, which takes no adding up of digits.
        if let (Value::Word(_), Term::ONE, source) = (thing, copies, Value::Store(from.clone()))
            && self.calculator().is_packed(&source)
        {
            held = self.share_a_bit(thing, &source).map_or(held, Ok);
        }
        let mut calculator = self.calculator();
        let (is_new, stays, fits) =
            (calculator.is_box(from), calculator.is_one_of(from, to), calculator.can_hold(to, thing)?);
        let room = calculator.room_in(to, there?);
        let (held, room) = (self.terms.select(is_new, copies, held?), self.terms.select(stays, copies, room));
        let most = [held, room].into_iter().fold(copies, |most, limit| {
            match self.terms.interval(most).high <= self.terms.interval(limit).low {
                true => most,
                false => self.terms.arithmetic(Arithmetic::Min, most, limit),
            }
        });
        Ok(self.terms.select(fits, most, Term::ZERO))
    }

    pub fn can_send(&mut self, thing: &Value, from: &Stores, to: &Stores) -> Lowering<Term> {
        let copies = self.sendable(thing, Term::ONE, from, to)?;
        Ok(self.terms.less(Term::ZERO, copies))
    }

    /// One occurrence for each sort of thing that a call would send, as the position stands.
    pub(super) fn sends(&mut self, act: &Act) -> Lowering<Vec<Case<Occurrence>>> {
        let (mut sends, by) = (Vec::new(), self.actor(act)?);
        for sending in self.book.sendings(act).iter().filter(|it| !self.is_of_numbers(it)).collect::<Vec<_>>() {
            let to = self.store(sending.to)?;
            for (Lot { things, from }, is_there) in self.lots_sent(sending)? {
                let each = match &things {
                    Value::Run(run) if run.is_one => {
                        let (id, length) = (self.calculator().top_word(run), self.calculator().length(run));
                        vec![(self.calculator().thing_of(run, id, false), length)]
                    }
                    _ => self.tally(&things)?,
                };
                for (thing, copies) in each {
                    let (is_any, can_go) = (self.terms.less(Term::ZERO, copies), self.can_send(&thing, &from, &to)?);
                    let happens = [is_any, can_go].into_iter().fold(is_there, |all, part| self.terms.both(all, part));
                    sends.push((Occurrence::sending(&thing, &from, &to, by.clone()), happens));
                }
            }
        }
        Ok(sends)
    }

    /// Whether a `pay` can be made in full. If it `is_foreseen` on some condition, so must the move's earlier ones be.
    pub fn can_pay(&mut self, sending: &Sending, is_foreseen: Option<Term>) -> Lowering<Term> {
        let (things, from) = (self.things(sending.things)?, self.evaluate(sending.from)?);
        let mut owed = vec![(things.clone(), Term::TRUE)];
        for earlier in self.payments.iter().filter(|earlier| is_foreseen.is_some() && earlier.from == from) {
            owed.push((earlier.things.clone(), earlier.is_made));
        }
        self.payments.extend(is_foreseen.map(|is_made| Payment { things, from: from.clone(), is_made }));
        match from {
            Value::Number(held) => {
                let mut sum = Term::ZERO;
                for (amount, is_made) in owed {
                    let amount = self.terms.arithmetic(Arithmetic::Max, self.number(&amount)?, Term::ZERO);
                    let amount = self.terms.select(is_made, amount, Term::ZERO);
                    sum = self.terms.plus(sum, amount);
                }
                Ok(self.calculator().at_most(sum, held))
            }
            Value::Store(ref stores) => {
                let (is_free, is_held) =
                    (self.calculator().is_box(stores), self.compare_whole(&Value::List(owed), &from, false)?);
                Ok(self.terms.either(is_free, is_held))
            }
            _ => ill_typed(),
        }
    }

    /// The tops and bottoms that a statement looks at, and that chance may have to draw first.
    pub fn ends_to_draw<'s>(&self, statement: &'s Statement) -> Vec<&'s Expr> {
        let is_lazy = |store: &Store| store.order.as_ref().is_some_and(|order| order.is_lazy);
        if !self.ground.schema.stores.iter().any(is_lazy) {
            return Vec::new();
        }
        let mut ends = self.book.ends_needed(statement);
        ends.retain(|end| {
            self.book.stores_in(end).iter().any(|name| is_lazy(&self.ground.schema.stores[self.ground.slots[name]]))
        });
        ends
    }
}
