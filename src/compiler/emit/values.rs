//! Instructions for terms: the widest instruction that fits each shape.

use super::emitter::Emitter;
use super::knowledge::{learn, recall};
use crate::ir::{Label, Node, Term, Var, VarKind};
use crate::lift::{tabulate, tabulate_shifts};
use machine::program::NO_MOVE;
use machine::program::{Arithmetic, Instruction, Op, Ray};

const FEWEST_STEPS_LOOKED_UP: u32 = 5;

impl Emitter<'_> {
    /// A term with the known constants and copies put in.
    pub(super) fn simplified(&mut self, mut term: Term) -> Term {
        let Some(known) = &self.known else { return term };
        let copies: Vec<_> = known.copies.iter().copied().filter(|copy| self.terms.depends(term, copy.0)).collect();
        for (var, value) in copies {
            let var = self.terms.var(var);
            term = self.terms.replace(term, var, value);
        }
        term
    }

    /// A variable that holds the term's value.
    pub(super) fn value(&mut self, term: Term) -> Var {
        if let Some(var) = self.ready(term) {
            return var;
        }
        self.work_out_companions(term);
        self.ready(term).unwrap_or_else(|| self.new_value(term))
    }

    fn new_value(&mut self, term: Term) -> Var {
        let var = self.temporary(self.terms.is_set(term));
        if self.terms.is_constant(term) {
            self.terms.vars[var.0 as usize].1 = VarKind::Constant(term);
            self.constants.insert(term, var);
            return var;
        }
        self.compute(term, var);
        if let Some(known) = &mut self.known {
            learn(&mut known.computed, term, var);
        }
        var
    }

    pub(super) fn ready(&self, term: Term) -> Option<Var> {
        match *self.terms.node(term) {
            Node::Var(var) => Some(var),
            Node::Number(_) | Node::Cells(_) => self.constants.get(&term).copied(),
            _ => self.known.as_ref().map_or(Some(Var::default()), |known| recall(&known.computed, term)),
        }
    }

    /// The node of a term that is still to be worked out, so that its parts can join a wider instruction.
    pub(super) fn pending(&self, term: Term) -> Option<Node> {
        (self.optimises && self.ready(term).is_none()).then(|| self.terms.node(term).clone())
    }

    pub(super) fn with_operands(&mut self, op: Op, operands: &[Term]) -> Instruction<Var> {
        let operands: Vec<Var> = operands.iter().map(|&term| self.value(term)).collect();
        Instruction::new(op, &operands)
    }

    /// Two sets whose intersection is this one.
    pub(super) fn as_pair(&self, set: Term) -> [Term; 2] {
        if let Some(Node::Intersection(a, b)) = self.pending(set) { [a, b] } else { [set, set] }
    }

    /// `other` joined with a shift, in one instruction, if either side is one.
    pub(super) fn with_shift(&mut self, op: Op, a: Term, b: Term) -> Option<Instruction<Var>> {
        [(b, a), (a, b)].into_iter().find_map(|(shift, other)| match self.pending(shift)? {
            Node::Shift(set, amount, mask) => Some(self.with_operands(op, &[set, other, mask]).small(amount)),
            _ => None,
        })
    }

    pub(super) fn compute(&mut self, term: Term, to: Var) {
        let instruction = match self.ready(term).is_some() || self.terms.is_constant(term) {
            true => self.copy(term),
            false => self.instruction_for(term),
        };
        self.push(Instruction { to, ..instruction });
    }

    pub(super) fn copy(&mut self, term: Term) -> Instruction<Var> {
        self.with_operands(if self.terms.is_set(term) { Op::CopySet } else { Op::Copy }, &[term])
    }

    fn instruction_for(&mut self, term: Term) -> Instruction<Var> {
        match self.terms.node(term).clone() {
            Node::Number(_) | Node::Cells(_) | Node::Var(_) => self.copy(term),
            Node::Intersection(a, b) => {
                self.with_shift(Op::ShiftAnd, a, b).unwrap_or_else(|| self.with_operands(Op::Intersection, &[a, b]))
            }
            Node::Union(..)
                if self.optimises
                    && let Some(lookup) = tabulate_shifts(self.terms, term) =>
            {
                self.instruction_for(lookup)
            }
            Node::Union(a, b) => self.union(a, b),
            Node::Difference(a, b) if let Some(Node::Shift(set, amount, mask)) = self.pending(b) => {
                self.with_operands(Op::LessShift, &[set, a, mask]).small(amount)
            }
            Node::Difference(a, b) => self.with_operands(Op::Difference, &[a, b]),
            Node::ExclusiveUnion(a, b) => self.with_operands(Op::ExclusiveUnion, &[a, b]),
            Node::Shift(set, amount, mask) => self.with_operands(Op::Shift, &[set, mask, mask]).small(amount),
            Node::Ray { kind, from, through, ways } => {
                let op = match kind {
                    Ray::Run => Op::Run,
                    Ray::Past => Op::Past,
                    Ray::Sight => Op::Sight,
                };
                self.with_operands(op, &[from, through]).small(ways).wide(self.terms.is_single(from).into())
            }
            Node::Flood { from, through, ways } => {
                let flood = self.with_operands(Op::Flood, &[from, through]).small(ways);
                self.floods += 1;
                flood.wide(self.floods as u32 - 1)
            }
            Node::Spread { from, through, table } => self.with_operands(Op::Spread, &[from, through]).small(table),
            Node::Map(set, table) => {
                self.with_operands(Op::Map, &[set]).small(table).wide(self.terms.is_single(set).into())
            }
            Node::First(set, table) => self.with_operands(Op::First, &[set]).small(table),
            Node::Follow(set, from, to) => self.with_operands(Op::Follow, &[set, from, to]),
            Node::Any(set) if self.flood_and_goal(set).is_some() => self.lazily(term, Term::TRUE, Term::FALSE),
            Node::Any(set) => self.with_operands(Op::Meets, &self.as_pair(set)),
            Node::Count(set) => self.with_operands(Op::CountBoth, &self.as_pair(set)),
            Node::Lookup(cell, table) => self.with_operands(Op::Lookup, &[cell]).small(table),
            Node::Entry(place, table) => self.with_operands(Op::Entry, &[place]).small(table),
            Node::Distance(a, b) => self.with_operands(Op::Distance, &[a, b]),
            Node::Lines(set, length) => self.with_operands(Op::Lines, &[set]).small(length),
            Node::Correct { cells, earlier, register } => {
                self.with_operands(Op::Correct, &[cells, earlier]).wide(register)
            }
            Node::Repeats { history, player, correction } => {
                self.with_operands(Op::Repeats, &[correction]).small(player).wide(history.into())
            }
            Node::IsLegal { player, action } => {
                Instruction::new(Op::IsLegal, &[]).small(player).wide(action.map_or(NO_MOVE, |action| action.0.into()))
            }
            Node::TimesRunning(handler) => Instruction::new(Op::TimesRunning, &[]).small(handler.0),
            Node::Not(truth) => self.arithmetic(Arithmetic::Equal, truth, Term::FALSE),
            Node::Both(a, b) if self.is_worth_skipping(b) => self.lazily(a, b, Term::FALSE),
            Node::Either(a, b) if self.is_worth_skipping(b) => self.lazily(a, Term::TRUE, b),
            Node::Both(a, b) => self.arithmetic(Arithmetic::BitAnd, a, b),
            Node::Either(a, b) => self.arithmetic(Arithmetic::BitOr, a, b),
            Node::Arithmetic(operation, a, b) => self.arithmetic(operation, a, b),
            Node::If(..) if let Some(lookup) = self.as_lookup(term) => self.instruction_for(lookup),
            Node::If(test, a, b) if self.is_worth_skipping(a) || self.is_worth_skipping(b) => self.lazily(test, a, b),
            Node::If(test, kept, Term::NO_CELLS) if let Some(Node::Any(set)) = self.pending(test) => {
                let [a, b] = self.as_pair(set);
                self.with_operands(Op::KeepIfMeets, &[kept, a, b])
            }
            Node::If(test, a, b) => {
                self.with_operands(if self.terms.is_set(a) { Op::SelectSet } else { Op::Select }, &[a, b, test])
            }
            Node::Fold { fold, var, over, body } => self.fold(fold, var, over, body),
            Node::Each { fold, var, first, over, body } => self.each(fold, var, first, over, body),
            Node::Listed { question: (question, side, digit), list, offset, about } => {
                self.with_operands(Op::AskList, &[list, offset, about]).small(question.number(side, digit))
            }
            Node::Noted(truth, clause) => {
                let note = self.with_operands(Op::Note, &[truth]).small(clause.0);
                self.push(note);
                self.copy(truth)
            }
        }
    }

    /// Cases that one cell settles, such as the way round a ring, as a look-up.
    fn as_lookup(&mut self, term: Term) -> Option<Term> {
        let &[var] = self.terms.reads(term) else { return None };
        let is_worth = self.optimises && self.terms.board.width == 1 && self.terms.cost(term) >= FEWEST_STEPS_LOOKED_UP;
        if !(is_worth && self.terms.is_set(term) && self.terms.singles.contains(&var)) {
            return None;
        }
        let cell = self.terms.var(var);
        let keeps_nothing = self.terms.replace(term, cell, Term::NO_CELLS) == Term::NO_CELLS;
        keeps_nothing.then(|| tabulate(self.terms, term, &[var])).filter(|&lookup| lookup != term)
    }

    pub(super) fn union(&mut self, a: Term, b: Term) -> Instruction<Var> {
        self.with_shift(Op::ShiftOr, a, b).unwrap_or_else(|| self.with_operands(Op::Union, &[a, b]))
    }

    pub(super) fn arithmetic(&mut self, operation: Arithmetic, a: Term, b: Term) -> Instruction<Var> {
        if operation == Arithmetic::Min
            && let Some(Node::Arithmetic(Arithmetic::Max, sum, low)) = self.pending(a)
            && let Some(Node::Arithmetic(Arithmetic::Plus, value, amount)) = self.pending(sum)
            && let Some(amount) = self.terms.as_number(amount).and_then(|amount| i32::try_from(amount).ok())
        {
            return self.with_operands(Op::AddWithin, &[value, low, b]).wide(amount as u32);
        }
        let is_small = |term| {
            [self.terms.interval(term).low, self.terms.interval(term).high]
                .iter()
                .all(|&end| i32::try_from(end).is_ok())
        };
        let cannot_overflow =
            is_small(a) && is_small(b) && !matches!(operation, Arithmetic::Divide | Arithmetic::Modulo);
        self.with_operands(Op::Arithmetic, &[a, b]).small(operation as u16).wide(cannot_overflow.into())
    }

    fn is_worth_skipping(&self, term: Term) -> bool {
        self.terms.is_costly(term) && self.ready(term).is_none()
    }

    /// Works out only the side that the test chooses.
    fn lazily(&mut self, mut test: Term, mut then: Term, mut otherwise: Term) -> Instruction<Var> {
        let (result, done) = (self.temporary(self.terms.is_set(then)), self.new_label());
        loop {
            // A side that the other builds on is needed either way. Copying it would double the code at each level.
            for (part, whole) in [(otherwise, then), (then, otherwise)] {
                if self.terms.is_costly(part) && !self.terms.can_fail(part) && self.terms.always_needs(whole, part) {
                    self.value(part);
                }
            }
            let skip = self.new_label();
            self.branch(test, false, skip);
            self.compute(then, result);
            self.jump(done);
            self.place(skip);
            match self.pending(otherwise) {
                Some(Node::If(next, a, b)) if self.is_worth_skipping(a) || self.is_worth_skipping(b) => {
                    (test, then, otherwise) = (next, a, b);
                }
                _ => break,
            }
        }
        self.compute(otherwise, result);
        self.place(done);
        let result = self.terms.var(result);
        self.copy(result)
    }

    /// Jumps if the condition is `wanted`.
    pub(super) fn branch(&mut self, condition: Term, wanted: bool, label: Label) {
        let Some(known) = &self.known else { return };
        let settled = self.terms.as_number(condition).map(|truth| truth != 0).or(recall(&known.truths, condition));
        if let Some(truth) = settled {
            return if truth == wanted {
                self.jump(label)
            };
        }
        let node = self.terms.node(condition).clone();
        let (op, operands, wanted_of_op) = match node {
            Node::Both(..) | Node::Arithmetic(..) if self.terms.companions.contains_key(&condition) => {
                (Op::JumpIfEqual, [condition, Term::FALSE], !wanted)
            }
            Node::Not(inner) => return self.branch(inner, !wanted, label),
            Node::Both(a, b) | Node::Either(a, b) => {
                let settles = matches!(node, Node::Either(..));
                let early = if settles == wanted { label } else { self.new_label() };
                self.branch(a, settles, early);
                self.branch(b, wanted, label);
                if early != label {
                    self.place(early);
                }
                return self.learn_truth(condition, !wanted);
            }
            Node::Any(set) if self.search(set, wanted, label) => return self.learn_truth(condition, !wanted),
            Node::Any(set) if let Some((flood, goal)) = self.flood_and_goal(set) => {
                let found = if wanted { label } else { self.new_label() };
                self.jump_if_route(&flood, goal, found);
                let jump = self.with_operands(Op::JumpIfMeets, &self.as_pair(set));
                self.push(jump.small(wanted).wide(label.0));
                if found != label {
                    self.place(found);
                }
                return self.learn_truth(condition, !wanted);
            }
            Node::Any(set) if let Some(Node::Difference(a, b)) = self.pending(set) => {
                (Op::JumpIfOutside, [a, b], wanted)
            }
            Node::Any(set) => (Op::JumpIfMeets, self.as_pair(set), wanted),
            Node::Arithmetic(Arithmetic::Equal, a, b) => (Op::JumpIfEqual, [a, b], wanted),
            Node::Arithmetic(Arithmetic::Less, a, b) => (Op::JumpIfLess, [a, b], wanted),
            _ => (Op::JumpIfEqual, [condition, Term::FALSE], !wanted),
        };
        let jump = self.with_operands(op, &operands).small(wanted_of_op).wide(label.0);
        self.push(jump);
        self.learn_truth(condition, !wanted);
    }

    pub(super) fn learn_truth(&mut self, condition: Term, truth: bool) {
        if let (Some(known), true) = (&mut self.known, self.optimises) {
            learn(&mut known.truths, condition, truth);
        }
    }
}
