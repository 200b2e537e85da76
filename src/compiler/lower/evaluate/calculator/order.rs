//! Stretches of piles that are in order.

use super::Calculator;
use crate::ir::{Node, Term};
use crate::lower::evaluate::value::{Run, Value};
use crate::lower::halt::{Lowering, ill_typed, refuse_with_hint};
use language::check::BuiltIn;
use machine::program::list::PAST_THE_TOP;
use machine::program::{Arithmetic, ListQuestion, Side};

impl Calculator<'_> {
    pub fn run(&mut self, pile: &Value) -> Lowering<Run> {
        let ground = self.ground;
        match (pile, ground.schema.lists) {
            (Value::Run(run), _) => Ok(run.clone()),
            (Value::Store(stores), Some(lists)) if ground.is_ordered(stores) => {
                let offsets = stores.iter().zip(ground.stores(stores).flat_map(|store| &store.order));
                let offset = offsets.fold(None, |others, (&(_, is_it), order)| {
                    let own = self.terms.number((order.list - lists.register) as i64);
                    Some(others.map_or(own, |others| self.terms.select(is_it, own, others)))
                });
                let (list, high) = (self.global(lists), self.terms.number(PAST_THE_TOP));
                let (stores, offset) = (stores.clone(), offset.unwrap_or(Term::ZERO));
                Ok(Run { stores, list, offset, side: Side::Either, low: Term::ZERO, high, is_one: false })
            }
            (Value::Store(stores), _) => {
                let unordered = ground.stores(stores).find(|store| store.order.is_none());
                let name = unordered.map_or("box", |store| store.name.rsplit('.').next().unwrap_or_default());
                refuse_with_hint(None, format!("`{name}` has no order, and no faces"), "declare the store `in order`")
            }
            _ => {
                let hint =
                    "a list has none, and nor has what `where`, `and` or `except` picks out; take a part of a store";
                refuse_with_hint(None, "this has no order, and no faces", hint)
            }
        }
    }

    /// Whether it reads a store's own list, and not a copy.
    pub fn is_live(&mut self, run: &Run) -> bool {
        self.ground.schema.lists.is_some_and(|lists| self.global(lists) == run.list)
    }

    pub fn ask(&mut self, run: &Run, question: ListQuestion, word: Term) -> Term {
        self.ask_for_digit(run, question, word, 0)
    }

    pub(super) fn ask_for_digit(&mut self, run: &Run, question: ListQuestion, word: Term, digit: u8) -> Term {
        let about = [(run.high, 16), (word, 32), (run.low, 0)].into_iter().fold(Term::ZERO, |all, (part, shift)| {
            let shift = self.terms.number(shift);
            let part = self.terms.arithmetic(Arithmetic::Shift, part, shift);
            self.terms.or_bits(all, part)
        });
        self.terms.intern(Node::Listed {
            question: (question, run.side, digit),
            list: run.list,
            offset: run.offset,
            about,
        })
    }

    pub fn length(&mut self, run: &Run) -> Term {
        self.ask(run, ListQuestion::Size, Term::ZERO)
    }

    /// The word of the topmost thing, or `nobody`.
    pub fn top_word(&mut self, run: &Run) -> Term {
        let nobody = self.terms.number(self.ground.words.nobody.into());
        self.ask(run, ListQuestion::Top, nobody)
    }

    /// The thing of a run that a word is, which `may_be_none`.
    pub fn thing_of(&mut self, run: &Run, id: Term, may_be_none: bool) -> Value {
        let words = self.words_in(&run.stores);
        let among = words.iter().copied().chain((may_be_none || words.is_empty()).then_some(self.ground.words.nobody));
        self.word_among(id, among.collect())
    }

    /// The top or the bottom few.
    pub fn end(&mut self, run: Run, end: BuiltIn, few: Term) -> Run {
        let is_one = run.is_one || self.terms.interval(few).high <= 1;
        let few = if few == Term::ONE { few } else { self.terms.clamp(few, 0, PAST_THE_TOP) };
        if end == BuiltIn::Bottom {
            let high = self.terms.plus(run.low, few);
            return Run { high: self.terms.arithmetic(Arithmetic::Min, high, run.high), is_one, ..run };
        }
        let length = self.length(&run);
        let rest = self.terms.arithmetic(Arithmetic::Minus, length, few);
        let rest = self.terms.arithmetic(Arithmetic::Max, rest, Term::ZERO);
        Run { low: self.terms.plus(run.low, rest), is_one, ..run }
    }

    /// The one thing at a place in a run, from 0.
    pub fn at_place(&mut self, run: &Run, place: Term) -> Run {
        let low = self.terms.plus(run.low, place);
        Run { low, high: self.terms.plus(low, Term::ONE), is_one: true, ..run.clone() }
    }

    pub fn facing(&mut self, run: Run, side: Side) -> Run {
        if run.side != Side::Either {
            return if run.side == side { run } else { Run { high: Term::ZERO, ..run } };
        }
        let [low, high] = [run.low, run.high].map(|high| match self.terms.as_number(high) {
            Some(0 | PAST_THE_TOP) => high,
            _ => self.ask(&Run { side, low: Term::ZERO, high, ..run.clone() }, ListQuestion::Below, Term::ZERO),
        });
        Run { side, low, high, ..run }
    }

    /// From 1, at the bottom. It is 0 for a thing that is not there.
    pub fn position_in(&mut self, thing: &Value, run: &Run) -> Lowering<Term> {
        let id = self.id_in(thing, &run.stores)?;
        Ok(self.ask(run, ListQuestion::Position, id))
    }

    /// `top of`, `upward` and the like. The pile is the last value.
    pub fn part_of_pile(&mut self, part: BuiltIn, args: &[Value]) -> Lowering<Value> {
        let run = self.run(&args[args.len() - 1])?;
        Ok(Value::Run(match (part, args) {
            (BuiltIn::FaceUp, _) => self.facing(run, Side::FaceUp),
            (BuiltIn::FaceDown, _) => self.facing(run, Side::FaceDown),
            (BuiltIn::Upward, [thing, _]) => {
                let position = self.position_in(thing, &run)?;
                let (is_there, low) = (self.terms.less(Term::ZERO, position), self.terms.plus(run.low, position));
                let low = self.terms.arithmetic(Arithmetic::Minus, low, Term::ONE);
                Run { low: self.terms.select(is_there, low, run.high), ..run }
            }
            (_, &[Value::Number(few), _]) => self.end(run, part, few),
            (_, [_]) => {
                let run = if part == BuiltIn::Top { run } else { self.end(run, part, Term::ONE) };
                let id = self.top_word(&run);
                return Ok(self.thing_of(&run, id, true));
            }
            _ => return ill_typed(),
        }))
    }
}
