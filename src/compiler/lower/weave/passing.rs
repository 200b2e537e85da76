//! Takes values apart into terms for a call, and puts them together again in the routine.

use super::Weaver;
use crate::ir::{Interval, Statement, Term, Var, VarKind};
use crate::lower::evaluate::value::{Case, Packed, Pile, Run, Spot, Value, WordValue};
use machine::program::Side;
use std::rc::Rc;

/// What a routine knows of a value without being told.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Skeleton {
    /// The very value at this earlier place.
    SameAs(usize),
    Number(Interval),
    Truth,
    Cell,
    Cells,
    Piece {
        may_be_none: bool,
    },
    Pieces,
    Word(Rc<[u16]>),
    /// With the tiles that it can be for, and their turns.
    Spot(Rc<[u16]>, Interval),
    /// With whether each item is sure to be there.
    List(Vec<(Skeleton, bool)>),
    Range(Interval, Interval),
    Store(Vec<(usize, bool)>),
    /// Each word with the copies that it can have, and the stores that they come from.
    Pile(Vec<(u16, Interval)>, Vec<(usize, bool)>),
    /// `digits` says which of its numbers can have a bit.
    Packed {
        words: Rc<[u16]>,
        digits: Vec<Vec<bool>>,
        most: u64,
        stores: Vec<(usize, bool)>,
    },
    Run {
        stores: Vec<(usize, bool)>,
        side: Side,
        is_one: bool,
    },
    Row(Vec<(usize, bool)>),
    Mark(Vec<(usize, bool)>),
    History(usize),
    /// `gone`, or something that no routine could use.
    Nothing,
}

/// The variables through which all routines take and give terms. Nothing stays in one for longer than the handover.
#[derive(Default)]
pub struct Handover {
    /// Numbers, then sets, then lists.
    vars: [Vec<Var>; 3],
    used: [usize; 3],
}

impl Weaver<'_> {
    /// Each side of a handover begins with this, and then sends or takes its terms in the same order.
    pub(super) fn begin_handover(&mut self) {
        self.routines.handover.used = [0; 3];
    }

    fn next_in_handover(&mut self, is_set: bool) -> Var {
        let Handover { vars, used } = &mut self.routines.handover;
        let (vars, used) = (&mut vars[usize::from(is_set)], &mut used[usize::from(is_set)]);
        if *used == vars.len() {
            vars.push(self.writer.values.terms.new_var(is_set, VarKind::Handover));
        }
        *used += 1;
        vars[*used - 1]
    }

    fn next_list_in_handover(&mut self) -> Var {
        let Handover { vars: [.., lists], used: [.., used] } = &mut self.routines.handover;
        if *used == lists.len() {
            lists.push(self.writer.values.terms.new_list(VarKind::Handover));
        }
        *used += 1;
        lists[*used - 1]
    }

    pub(super) fn send(&mut self, term: Term) {
        let var = self.next_in_handover(self.writer.values.terms.is_set(term));
        self.writer.assign(var, term);
    }

    /// The term is good only until the next handover.
    pub(super) fn take(&mut self, is_set: bool) -> Term {
        let var = self.next_in_handover(is_set);
        self.writer.values.terms.var(var)
    }

    pub(super) fn send_vars(&mut self, vars: &[Var]) {
        for &var in vars {
            let term = self.writer.values.terms.var(var);
            self.send(term);
        }
    }

    pub(super) fn take_into(&mut self, vars: &[Var]) {
        for &var in vars {
            let term = self.take(self.writer.values.terms.var_is_set(var));
            self.writer.assign(var, term);
        }
    }

    pub(super) fn take_and_keep(&mut self, is_set: bool) -> Term {
        let term = self.take(is_set);
        self.writer.keep_term(term)
    }

    /// If `is_exact` is off, the routine is not told what numbers to expect, and so serves more callers.
    pub(super) fn send_value(&mut self, value: &Value, is_exact: bool) -> Skeleton {
        let send_number = |this: &mut Self, number: Term| {
            this.send(number);
            if is_exact { this.writer.values.terms.interval(number) } else { Interval::ANY }
        };
        let (term, skeleton) = match value {
            Value::Truth(truth) => (*truth, Skeleton::Truth),
            Value::Cell(cell) => (*cell, Skeleton::Cell),
            Value::Cells(cells) => (*cells, Skeleton::Cells),
            Value::Pieces(pieces) => (*pieces, Skeleton::Pieces),
            Value::Word(word) => (word.id, Skeleton::Word(word.among.clone())),
            Value::Piece(piece) => {
                let likeness = self.writer.values.likeness_or_blank(piece);
                [piece.at, likeness.cell].into_iter().chain(likeness.planes).for_each(|term| self.send(term));
                return Skeleton::Piece { may_be_none: self.writer.values.may_be_none(piece) };
            }
            Value::Spot(spot) => {
                [spot.tile.id, spot.first, spot.cells].into_iter().for_each(|term| self.send(term));
                return Skeleton::Spot(spot.tile.among.clone(), send_number(self, spot.turn));
            }
            Value::Number(number) => return Skeleton::Number(send_number(self, *number)),
            Value::Range(low, high) => return Skeleton::Range(send_number(self, *low), send_number(self, *high)),
            Value::List(items) => {
                let item = |(item, is_there): &(Value, Term)| {
                    (self.send_value(item, is_exact), self.send_condition(*is_there))
                };
                return Skeleton::List(items.iter().map(item).collect());
            }
            Value::Store(stores) => return Skeleton::Store(self.send_cases(stores)),
            Value::Pile(Pile { counts, stores }) => {
                let counts = counts.iter().map(|&(word, count)| (word, send_number(self, count)));
                return Skeleton::Pile(counts.collect(), self.send_cases(stores));
            }
            Value::Packed(Packed { words, digits, most, stores }) => {
                digits.iter().flatten().filter(|&&bits| bits != Term::ZERO).for_each(|&bits| self.send(bits));
                let digits =
                    digits.iter().map(|digit| digit.iter().map(|&bits| bits != Term::ZERO).collect()).collect();
                return Skeleton::Packed { words: words.clone(), digits, most: *most, stores: self.send_cases(stores) };
            }
            &Value::Run(Run { ref stores, list, offset, side, low, high, is_one }) => {
                let into = self.next_list_in_handover();
                self.writer.emit(Statement::CopyList { into, list, offset });
                [low, high].into_iter().for_each(|end| self.send(end));
                return Skeleton::Run { stores: self.send_cases(stores), side, is_one };
            }
            Value::Row(piles) => return Skeleton::Row(self.send_cases(piles)),
            Value::Mark(marks) => return Skeleton::Mark(self.send_cases(marks)),
            Value::History(history) => return Skeleton::History(*history),
            Value::Gone | Value::Text(_) | Value::Shape(_) => return Skeleton::Nothing,
        };
        self.send(term);
        skeleton
    }

    /// Says whether it is sure to hold, in which case nothing is sent.
    fn send_condition(&mut self, condition: Term) -> bool {
        if condition != Term::TRUE {
            self.send(condition);
        }
        condition == Term::TRUE
    }

    fn send_cases(&mut self, cases: &[Case<usize>]) -> Vec<(usize, bool)> {
        cases.iter().map(|&(case, is_it)| (case, self.send_condition(is_it))).collect()
    }

    fn take_cases(&mut self, cases: &[(usize, bool)]) -> Vec<Case<usize>> {
        cases.iter().map(|&(case, is_sure)| (case, self.take_condition(is_sure))).collect()
    }

    fn take_condition(&mut self, is_sure: bool) -> Term {
        if is_sure { Term::TRUE } else { self.take_and_keep(false) }
    }

    pub(super) fn take_value(&mut self, skeleton: &Skeleton, earlier: &[Value]) -> Value {
        match skeleton {
            Skeleton::SameAs(place) => earlier[*place].clone(),
            Skeleton::Number(interval) => Value::Number(self.take_number(*interval)),
            Skeleton::Range(low, high) => Value::Range(self.take_number(*low), self.take_number(*high)),
            Skeleton::Spot(among, turns) => {
                let [id, first, cells] = [false, true, true].map(|is_set| self.take_and_keep(is_set));
                let (tile, turn) = (WordValue { id, among: among.clone() }, self.take_number(*turns));
                Value::Spot(Spot { tile, turn, first, cells }.into())
            }
            Skeleton::Truth => Value::Truth(self.take_and_keep(false)),
            Skeleton::Cell => Value::Cell(self.take_and_keep(true)),
            Skeleton::Cells => Value::Cells(self.take_and_keep(true)),
            Skeleton::Pieces => {
                let pieces = self.take(true);
                self.writer.keep(Value::Pieces(pieces))
            }
            &Skeleton::Piece { may_be_none } => {
                let at = self.take(true);
                let piece = self.writer.keep(Value::piece(at));
                self.writer.expect_removals();
                let remains = self.writer.remains_of_newest(may_be_none);
                self.take_into(&remains);
                piece
            }
            Skeleton::Word(among) => match (self.take_and_keep(false), &among[..]) {
                (_, &[only]) => self.writer.values.calculator().word(only),
                (id, _) => Value::Word(WordValue { id, among: among.clone() }),
            },
            Skeleton::List(items) => {
                let item = |(item, is_sure): &(Skeleton, bool)| {
                    (self.take_value(item, earlier), self.take_condition(*is_sure))
                };
                Value::List(items.iter().map(item).collect())
            }
            Skeleton::Store(stores) => Value::Store(self.take_cases(stores)),
            Skeleton::Pile(counts, stores) => Value::Pile(Pile {
                counts: counts.iter().map(|&(word, count)| (word, self.take_number(count))).collect(),
                stores: self.take_cases(stores),
            }),
            Skeleton::Packed { words, digits, most, stores } => {
                let mut bits = |&is_sent: &bool| if is_sent { self.take_and_keep(false) } else { Term::ZERO };
                let digits = digits.iter().map(|digit| digit.iter().map(&mut bits).collect()).collect();
                Value::Packed(Packed { words: words.clone(), digits, most: *most, stores: self.take_cases(stores) })
            }
            &Skeleton::Run { ref stores, side, is_one } => {
                let list = self.next_list_in_handover();
                let list = self.writer.values.terms.var(list);
                let list = self.writer.copy_list(list, Term::ZERO);
                let [low, high] = [(); 2].map(|()| self.take_and_keep(false));
                Value::Run(Run { stores: self.take_cases(stores), list, offset: Term::ZERO, side, low, high, is_one })
            }
            Skeleton::Row(piles) => Value::Row(self.take_cases(piles)),
            Skeleton::Mark(marks) => Value::Mark(self.take_cases(marks)),
            Skeleton::History(history) => Value::History(*history),
            Skeleton::Nothing => Value::Gone,
        }
    }

    fn take_number(&mut self, interval: Interval) -> Term {
        let number = self.take(false);
        if interval.low == interval.high {
            return self.writer.values.terms.number(interval.low);
        }
        let var = self.writer.values.terms.new_number(VarKind::Fixed, interval);
        self.writer.assign(var, number);
        self.writer.values.terms.var(var)
    }
}
