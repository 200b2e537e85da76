//! Finds how many words of each set can be other than 0, and how many are ever read.
//!
//! `machine/program/extents.rs` says what is gained by that.

use super::line::Line;
use crate::ir::{Followed, Lowered, Terms, Var, VarKind, tops};
use machine::program::{Instruction, Op, Operand, Source, extent, extent_of_sources};
use model::board::Bits;
use rustc_hash::FxHashMap;

pub(super) struct Extents {
    /// That of the tops of stacks. It is the board's width where no set is to be narrower.
    pub flat_width: usize,
    /// For each variable that is a set, how many of its words are kept. The rest stay 0.
    pub of_vars: Vec<usize>,
}

/// For each variable, every place that it can hold.
struct Bounds<'a> {
    lowered: &'a Lowered,
    of_vars: Vec<Bits>,
    of_tables: FxHashMap<u16, Bits>,
    tops: Bits,
}

pub(super) fn find(lines: &[Line], lowered: &Lowered) -> Extents {
    let (terms, board) = (&lowered.terms, &*lowered.terms.board);
    let may_narrow = !lowered.is_plain && board.is_stacked() && board.width > 2;
    let flat_width = if may_narrow { extent(tops(board).words()) } else { board.width };
    if flat_width == board.width {
        return Extents { flat_width, of_vars: vec![board.width; terms.vars.len()] };
    }
    let code: Vec<Instruction<Var>> = lines.iter().map(|line| line.instruction).collect();
    let mut bounds = Bounds::new(lowered);
    while bounds.sweep(&code) {}
    Extents { flat_width, of_vars: bounds.cut_to_what_is_read(&code) }
}

impl<'a> Bounds<'a> {
    fn new(lowered: &'a Lowered) -> Self {
        let (terms, board) = (&lowered.terms, &*lowered.terms.board);
        let none = board.set([]);
        let at_first = |&(_, kind): &(bool, VarKind)| match kind {
            VarKind::Global(_) => board.all.clone(),
            VarKind::Constant(term) => terms.as_bits(term).unwrap_or(&none).clone(),
            _ => none.clone(),
        };
        let mut of_vars: Vec<Bits> = terms.vars.iter().map(at_first).collect();
        followed(lowered).for_each(|var| of_vars[var.0 as usize] = board.all.clone());
        Self { lowered, of_vars, of_tables: FxHashMap::default(), tops: tops(board) }
    }

    fn of(&self, var: Var) -> &Bits {
        &self.of_vars[var.0 as usize]
    }

    fn common(&self, a: Var, b: Var) -> Bits {
        self.of(a).zip(self.of(b), |a, b| a & b)
    }

    fn either(&self, a: Var, b: Var) -> Bits {
        self.of(a).zip(self.of(b), |a, b| a | b)
    }

    /// One pass over the code. Says whether any bound grew.
    fn sweep(&mut self, code: &[Instruction<Var>]) -> bool {
        let (lowered, mut has_grown, mut kept) = (self.lowered, false, Vec::new());
        let all = &lowered.terms.board.all;
        for &instruction in code {
            let op = instruction.op;
            if op.gives() == Some(Operand::Set) {
                let places = self.result(instruction);
                has_grown |= self.widen(instruction.to, &places);
            } else if matches!(op, Op::KeepCell | Op::KeepNumber) {
                kept.push(instruction.a);
            } else if op.offers() {
                let (offer, offered) = (&lowered.code.offers[instruction.wide as usize], self.result(instruction));
                for &(source, var) in &offer.deliveries {
                    let places = match source {
                        Source::Picked(rotation) => offered.rotate(rotation),
                        Source::KeptCell { index, rotation } if kept.len() == usize::from(offer.kept) => {
                            self.of(kept[usize::from(index)]).rotate(rotation)
                        }
                        _ => all.clone(),
                    };
                    has_grown |= self.widen(var, &places.zip(all, |a, b| a & b));
                }
                kept.clear();
            }
        }
        has_grown
    }

    fn widen(&mut self, var: Var, places: &Bits) -> bool {
        let bound = &mut self.of_vars[var.0 as usize];
        let grows = !places.is_subset(bound);
        if grows {
            *bound = bound.zip(places, |a, b| a | b);
        }
        grows
    }

    /// What an instruction can give or offer.
    fn result(&mut self, Instruction { op, a, b, c, small, .. }: Instruction<Var>) -> Bits {
        let terms = &self.lowered.terms;
        match op {
            Op::CopySet | Op::Difference | Op::OfferDifference | Op::KeepIfMeets | Op::First | Op::Next => {
                self.of(a).clone()
            }
            Op::Intersection | Op::OfferBoth => self.common(a, b),
            Op::Union | Op::ExclusiveUnion | Op::SelectSet => self.either(a, b),
            Op::Shift => self.of(c).clone(),
            Op::ShiftAnd | Op::OfferShift => self.common(b, c),
            Op::ShiftOr => self.either(b, c),
            Op::LessShift | Op::Flood | Op::Spread => self.of(b).clone(),
            Op::Run | Op::Past | Op::Sight => self.tops.clone(),
            Op::Map => self.of_tables.entry(small).or_insert_with(|| all_rows(terms, small)).clone(),
            _ => terms.board.all.clone(),
        }
    }

    /// A set that is worked out word by word is worked out no further than it is read.
    fn cut_to_what_is_read(&self, code: &[Instruction<Var>]) -> Vec<usize> {
        let (terms, whole) =
            (&self.lowered.terms, self.of_vars.iter().map(|it| extent(it.words())).collect::<Vec<_>>());
        let whole_of = |var: Var| whole[var.0 as usize];
        let mut extents = vec![1; whole.len()];
        let need = |extents: &mut [usize], var: Var, words: usize| {
            let (known, words) = (&mut extents[var.0 as usize], words.min(whole_of(var)));
            words > std::mem::replace(known, words.max(*known))
        };
        let delivered = self.lowered.code.offers.iter().flat_map(|offer| &offer.deliveries).map(|it| it.1);
        let globals = (0..).zip(&terms.vars).filter(|(_, var)| matches!(var.1, VarKind::Global(_))).map(|it| Var(it.0));
        for var in followed(self.lowered).chain(delivered).chain(globals) {
            need(&mut extents, var, usize::MAX);
        }
        let mut wordwise = Vec::new();
        for &Instruction { op, to, a, b, c, small, .. } in code {
            let meeting = |a, b| extent(self.common(a, b).words());
            let sources = |words| extent_of_sources(self.of(c).words(), words, small);
            let needs = match op {
                Op::CopySet | Op::Intersection | Op::Union | Op::Difference | Op::ExclusiveUnion | Op::SelectSet => {
                    wordwise.push((to, [a, if op == Op::CopySet { a } else { b }]));
                    continue;
                }
                Op::Map => vec![(a, usize::MAX), (to, whole_of(a))],
                Op::Shift | Op::ShiftAnd | Op::ShiftOr | Op::LessShift => {
                    // Past the mask, the result is `b` or nothing.
                    let (shifted, sources) = (extent(self.of(c).words()), sources(whole_of(to)));
                    wordwise.push((to, [b, b]));
                    vec![(to, shifted.max(sources)), (a, sources)]
                }
                Op::OfferShift => vec![(a, sources(meeting(b, c))), (b, meeting(b, c))],
                Op::Meets | Op::CountBoth | Op::JumpIfMeets | Op::OfferBoth => {
                    vec![(a, meeting(a, b)), (b, meeting(a, b))]
                }
                Op::JumpIfOutside | Op::OfferDifference => vec![(a, usize::MAX), (b, whole_of(a))],
                Op::KeepIfMeets => vec![(to, usize::MAX), (a, usize::MAX), (b, meeting(b, c)), (c, meeting(b, c))],
                _ => [to, a, b, c].map(|var| (var, usize::MAX)).into(),
            };
            needs.into_iter().for_each(|(var, words)| _ = need(&mut extents, var, words));
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &(to, operands) in wordwise.iter().rev() {
                let words = extents[to.0 as usize];
                operands.into_iter().for_each(|operand| has_grown |= need(&mut extents, operand, words));
            }
        }
        extents
    }
}

/// The variables that a call changes for its caller.
fn followed(lowered: &Lowered) -> impl Iterator<Item = Var> {
    let pieces = lowered.code.calls.iter().flat_map(|call| &call.followed);
    pieces.flat_map(|Followed { at, remains }| remains.iter().chain([at]).copied())
}

fn all_rows(terms: &Terms, table: u16) -> Bits {
    let rows = terms.set_tables[usize::from(table)].iter();
    rows.fold(terms.board.set([]), |all, row| if row.is_subset(&all) { all } else { all.zip(row, |a, b| a | b) })
}
