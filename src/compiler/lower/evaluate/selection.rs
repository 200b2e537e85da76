//! A choice of several things: what there is to pick from, and what some picks come to.
//!
//! Picks are kept as counts, packed into a few numbers, or as a set of cells. So their order makes no difference.

use super::Evaluator;
use super::expressions::{Members, Passing};
use super::occurrences::Occurrence;
use super::value::{Packed, Pile, Value};
use crate::ir::{Candidate, Chosen, GuardStep, Interval, Term, Var, VarKind};
use crate::lower::halt::{Lowering, refuse};
use language::check::Primitive;
use language::check::tree::{GuardItem, Several};
use machine::program::Arithmetic;
use model::{Arg, ClauseId, MoveId, RefusalKind, Word};

/// How many bits of a number hold counts.
const BITS: u32 = 62;

pub struct Supply {
    pub least: Term,
    pub most: Option<Term>,
    /// How many there are to pick from.
    pub size: Term,
    pub stock: Stock,
    /// Where the things are single cards in one chunk of bits: their pile, and that chunk. Each pick is then a card's own bit.
    pub bits: Option<(Packed, usize)>,
}

pub enum Stock {
    /// With the pile that they are of, if they come in copies.
    Things(Vec<Thing>, Option<Pile>),
    Places {
        cells: Term,
        are_pieces: bool,
    },
}

/// A word or a number that can be picked, and where its count is kept.
pub struct Thing {
    pub name: Arg,
    pub copies: Term,
    /// Which of the numbers.
    pub part: usize,
    shift: u32,
    bits: u32,
}

/// Something that all the picks together must meet.
pub struct Condition {
    pub holds: Term,
    pub clause: ClauseId,
    pub kind: RefusalKind,
}

impl Thing {
    /// What one copy adds to its part.
    pub fn unit(&self) -> i64 {
        1 << self.shift
    }
}

impl Evaluator<'_> {
    pub fn supply(&mut self, several: &Several, of_move: Option<MoveId>) -> Lowering<Supply> {
        let least = several.least.as_ref().map_or(Ok(Term::ZERO), |least| self.evaluate_number(least))?;
        let most = several.most.as_ref().map(|most| self.evaluate_number(most)).transpose()?;
        let mut bits = None;
        let passing = match self.filtered_with_copies(&several.each, true)? {
            Passing::Packed(parts) => {
                let pile = self.calculator().together(&parts);
                bits = self.sole_chunk(&pile).map(|chunk| (pile.clone(), chunk));
                Passing::Pile(self.calculator().counted(&Value::Packed(pile))?)
            }
            passing => passing,
        };
        let (items, pile) = match passing {
            Passing::Packed(_) => unreachable!("its words were counted"),
            Passing::Once(Members::Cells { set, is_pieces }) => {
                let cells = self.open_to_aim(set, of_move)?;
                let stock = Stock::Places { cells, are_pieces: is_pieces };
                return Ok(Supply { least, most, size: self.terms.count(cells), stock, bits });
            }
            Passing::Once(Members::Listed(items)) => (items, None),
            Passing::Once(Members::Numbers(..)) => unreachable!("the range was unrolled"),
            Passing::Pile(pile) => {
                let items = pile.counts.iter().map(|&(word, copies)| (self.calculator().word(word), copies));
                (items.collect(), Some(pile))
            }
        };
        let (mut things, has_words) = (Vec::<Thing>::new(), items.iter().any(|item| matches!(item.0, Value::Word(_))));
        for (item, copies) in items {
            let item = if has_words { self.calculator().among_words(item) } else { item };
            let name = self.name_of_pick(&item).map_err(|halt| halt.at(several.each.domain.span))?;
            match things.iter_mut().find(|thing| thing.name == name) {
                Some(same) => same.copies = self.terms.plus(same.copies, copies),
                None => things.push(Thing { name, copies, part: 0, shift: 0, bits: 0 }),
            }
        }
        if let Some((packed, chunk)) = &bits {
            for thing in &mut things {
                let Arg::Word(word) = thing.name else { unreachable!("only cards have bits") };
                (thing.shift, thing.bits) = ((word.0 - self.terms.first_of_chunk(*chunk)).into(), 1);
            }
            return Ok(Supply {
                least,
                most,
                size: self.calculator().size(packed),
                stock: Stock::Things(things, pile),
                bits,
            });
        }
        let (mut part, mut shift, mut size) = (0, 0, Term::ZERO);
        let ceiling = most.map_or(i64::MAX, |most| self.terms.interval(most).high).min(i32::MAX.into());
        for thing in &mut things {
            let bits = self.terms.interval(thing.copies).high.min(ceiling).max(1).ilog2() + 1;
            if shift + bits > BITS {
                (part, shift) = (part + 1, 0);
            }
            (thing.part, thing.shift, thing.bits) = (part, shift, bits);
            (shift, size) = (shift + bits, self.terms.plus(size, thing.copies));
        }
        Ok(Supply { least, most, size, stock: Stock::Things(things, pile), bits: None })
    }

    fn sole_chunk(&self, pile: &Packed) -> Option<usize> {
        let (&first, &last) = pile.words.iter().min().zip(pile.words.iter().max()).filter(|_| pile.most == 1)?;
        let chunk = usize::from(first - self.terms.first_of_chunk(0)) / 64;
        (u32::from(last - self.terms.first_of_chunk(chunk)) < BITS).then_some(chunk)
    }

    /// Some bits of one chunk, as all the chunks.
    fn in_chunk(&self, chunk: usize, bits: Term) -> Vec<Term> {
        (0..self.terms.chunks).map(|other| if other == chunk { bits } else { Term::ZERO }).collect()
    }

    fn name_of_pick(&self, item: &Value) -> Lowering<Arg> {
        if let Value::Word(word) = item {
            return Ok(Arg::Word(Word(word.among[0])));
        }
        if let Value::Store(_) = item {
            return refuse(None, "piles are chosen one at a time");
        }
        let number = i32::try_from(self.fixed(self.number(item)?)?);
        number.map(Arg::Number).or_else(|_| refuse(None, "a number here is too large to choose"))
    }

    /// Some places, without those whose pieces the rules forbid aiming at.
    fn open_to_aim(&mut self, cells: Term, of_move: Option<MoveId>) -> Lowering<Term> {
        let declared = of_move.map(|id| &self.book.moves[&id]);
        let first = declared.filter(|it| it.has_params).and_then(|it| it.locals().next()).map(|it| self.local(it));
        let by = first.transpose()?.filter(|first| matches!(first, Value::Piece(_))).or_else(|| self.scope.by.clone());
        let var = self.terms.new_var(true, VarKind::Changing);
        let cell = Value::Cell(self.terms.var(var));
        let aim = Occurrence { args: vec![self.pieces_on(&cell)?], by, ..Occurrence::event(Primitive::Aim) };
        let mut open = cells;
        for (_, applies) in self.prohibitions(&aim)? {
            let occupied = self.terms.occupied();
            let targets = self.terms.intersection(cells, occupied);
            let barred = self.filter(var, targets, applies);
            open = self.terms.difference(open, barred);
        }
        Ok(open)
    }

    /// Whether there are enough to choose from.
    pub fn is_enough(&mut self, supply: &Supply) -> Term {
        let limits = [supply.size].into_iter().chain(supply.most);
        limits.fold(Term::TRUE, |all, limit| {
            let is_within = match self.terms.interval(supply.least).high <= self.terms.interval(limit).low {
                true => Term::TRUE,
                false => self.calculator().at_most(supply.least, limit),
            };
            self.terms.both(all, is_within)
        })
    }

    /// Variables that can hold any picks from a supply.
    pub fn new_picks(&mut self, supply: &Supply) -> Vec<Var> {
        match &supply.stock {
            Stock::Places { .. } => vec![self.terms.new_var(true, VarKind::Changing)],
            Stock::Things(things, _) => {
                let (parts, any) =
                    (things.last().map_or(0, |last| last.part + 1), Interval { low: 0, high: 1 << BITS });
                (0..parts).map(|_| self.terms.new_number(VarKind::Changing, any)).collect()
            }
        }
    }

    /// How many copies of a thing are among some picks.
    pub fn picked(&mut self, thing: &Thing, picks: &[Var]) -> Term {
        let (terms, Thing { part, shift, bits, .. }) = (&mut self.terms, thing);
        let [packed, bit, unit, base] = [
            terms.var(picks[*part]),
            terms.number((*shift).into()),
            terms.number(thing.unit()),
            terms.number(1 << bits),
        ];
        if *bits == 1 {
            return terms.arithmetic(Arithmetic::Bit, packed, bit);
        }
        let shifted = terms.arithmetic(Arithmetic::Divide, packed, unit);
        terms.arithmetic(Arithmetic::Modulo, shifted, base)
    }

    pub fn selection(&mut self, supply: &Supply, picks: &[Var]) -> Value {
        if let (Some((pile, chunk)), &[picks]) = (&supply.bits, picks) {
            let picks = self.terms.var(picks);
            return Value::Packed(Packed { digits: vec![self.in_chunk(*chunk, picks)], ..pile.clone() });
        }
        match &supply.stock {
            &Stock::Places { are_pieces, .. } => Value::set(self.terms.var(picks[0]), are_pieces),
            Stock::Things(things, Some(pile)) => {
                let counts =
                    pile.counts.iter().zip(things).map(|(&(word, _), thing)| (word, self.picked(thing, picks)));
                Value::Pile(Pile { counts: counts.collect(), ..pile.clone() })
            }
            Stock::Things(things, None) => {
                let mut items = Vec::new();
                for thing in things {
                    let (count, key) = (self.picked(thing, picks), self.key_of(thing));
                    let item = if let Arg::Word(word) = thing.name {
                        self.calculator().word(word.0)
                    } else {
                        Value::Number(key)
                    };
                    for earlier in 0..self.terms.interval(thing.copies).high {
                        let earlier = self.terms.number(earlier);
                        items.push((item.clone(), self.terms.less(earlier, count)));
                    }
                }
                Value::List(items)
            }
        }
    }

    /// What a decision that picks it hands over.
    pub fn key_of(&mut self, thing: &Thing) -> Term {
        self.terms.number(match thing.name {
            Arg::Word(word) => word.0.into(),
            Arg::Number(number) => number.into(),
            Arg::Cell(_) => unreachable!("cells are picked from a set"),
        })
    }

    /// What the rest of a guard, and the forbids that join it, ask of some picks. The plain program has one for each clause.
    pub fn conditions_on(
        &mut self,
        (several, rest): (&Several, &[GuardItem]),
        of_move: Option<MoveId>,
        supply: &Supply,
        picks: &[Var],
    ) -> Lowering<Vec<Condition>> {
        let selection = self.selection(supply, picks);
        let guard = self.with_local(several.local, selection, |this| this.guard(rest, of_move, false))?;
        let steps = guard.candidates.into_iter().next().map_or(vec![GuardStep::Need(Term::FALSE)], |only| only.steps);
        let mut conditions: Vec<Condition> = Vec::new();
        for step in steps {
            let (holds, clause, kind) = match step {
                GuardStep::Explained { condition, clause, kind, .. } => (condition, clause, kind),
                GuardStep::Need(condition) => (condition, several.clause, RefusalKind::Need),
                _ => unreachable!("no choice comes after one of several things"),
            };
            match conditions.iter_mut().find(|known| known.clause == clause) {
                // The move would not have been offered if that had failed.
                _ if of_move.is_some() && holds != Term::FALSE && !self.goes_by(holds, picks) => {}
                Some(known) => known.holds = self.terms.both(known.holds, holds),
                None => conditions.push(Condition { holds, clause, kind }),
            }
        }
        Ok(conditions)
    }

    fn goes_by(&self, term: Term, picks: &[Var]) -> bool {
        picks.iter().any(|&var| self.terms.depends(term, var))
    }

    /// Takes out of a move's guard what depends on picks that are yet to be made, and gives the clauses of that.
    pub(super) fn put_off(&self, candidate: &mut Candidate, picks: &[Var], own: ClauseId) -> Vec<ClauseId> {
        let mut clauses = Vec::new();
        candidate.steps.retain(|step| {
            let (condition, clause) = match *step {
                GuardStep::Explained { condition, clause, .. } => (condition, clause),
                GuardStep::Need(condition) => (condition, own),
                _ => return true,
            };
            clauses.extend(self.goes_by(condition, picks).then_some(clause));
            !self.goes_by(condition, picks)
        });
        candidate.attempts.iter_mut().filter(|it| self.goes_by(**it, picks)).for_each(|it| *it = Term::TRUE);
        clauses
    }

    /// Each next pick. `onward` has, for each condition, what can be added on a way to meeting it.
    pub fn next_picks(
        &mut self,
        several: &Several,
        supply: &Supply,
        picks: &[Var],
        onward: &[(&Condition, &[Var])],
    ) -> Vec<Candidate> {
        let blank = Candidate { steps: Vec::new(), args: Vec::new(), weight: Term::ONE, attempts: Vec::new() };
        // The plain program goes card by card, to say why each is refused.
        if let (Some((pile, chunk)), &[picks], false) = (&supply.bits, picks, self.is_plain) {
            let (var, taken) = (self.terms.new_word(VarKind::Changing, &pile.words), self.terms.var(picks));
            let left =
                onward.iter().fold(self.terms.clear_bits(pile.digits[0][*chunk], taken), |left, (_, helpful)| {
                    let helpful = self.terms.var(helpful[0]);
                    self.terms.and_bits(left, helpful)
                });
            let steps = vec![GuardStep::Each { var, chunks: self.in_chunk(*chunk, left) }];
            return vec![Candidate { steps, args: vec![Chosen::AnyWord(self.terms.var(var))], ..blank }];
        }
        match &supply.stock {
            &Stock::Places { cells, are_pieces } => {
                let (var, taken) = (self.terms.new_var(true, VarKind::Changing), self.terms.var(picks[0]));
                let (cell, from) = (self.terms.var(var), self.terms.difference(cells, taken));
                let args = vec![if are_pieces { Chosen::Piece(cell) } else { Chosen::Cell(cell) }];
                let mut candidate = Candidate { steps: vec![GuardStep::Pick { var, from }], args, ..blank };
                for (condition, helpful) in onward {
                    let helpful = self.terms.var(helpful[0]);
                    let helps = self.terms.meets(cell, helpful);
                    self.require(&mut candidate, helps, condition.clause, condition.kind);
                }
                vec![candidate]
            }
            Stock::Things(things, _) => {
                let candidate = |thing: &Thing| {
                    let (taken, key) = (self.picked(thing, picks), self.key_of(thing));
                    let args =
                        vec![if let Arg::Word(word) = thing.name { Chosen::Word(word.0) } else { Chosen::Number(key) }];
                    let weight = self.terms.arithmetic(Arithmetic::Minus, thing.copies, taken);
                    let (mut candidate, is_left) =
                        (Candidate { args, weight, ..blank.clone() }, self.terms.less(taken, thing.copies));
                    self.require(&mut candidate, is_left, several.clause, RefusalKind::Choice);
                    for (condition, helpful) in onward {
                        let helpful = self.picked(thing, helpful);
                        let helps = self.terms.less(Term::ZERO, helpful);
                        self.require(&mut candidate, helps, condition.clause, condition.kind);
                    }
                    candidate
                };
                things.iter().map(candidate).collect()
            }
        }
    }
}
