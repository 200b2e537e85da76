//! Instructions for terms that go through a set cell by cell.

use super::emitter::Emitter;
use crate::ir::{Fold, Label, Node, Term, Var};
use machine::program::{Arithmetic, Instruction, Op};

impl Emitter<'_> {
    pub(super) fn fold(&mut self, fold: Fold, var: Var, over: Term, body: Term) -> Instruction<Var> {
        if fold == Fold::Filter {
            let cell = self.terms.var(var);
            let kept = self.terms.select(body, cell, Term::NO_CELLS);
            return self.fold(Fold::Union, var, over, kept);
        } else if fold == Fold::Closure {
            return self.closure(var, over, body);
        }
        let total = self.temporary(self.terms.is_set(body));
        let (exit, so_far) = (self.new_label(), self.terms.var(total));
        let start = if fold == Fold::Least { self.terms.number(i64::MAX) } else { self.terms.nothing_like(body) };
        self.compute(start, total);
        self.for_each_cell(var, over, body, exit, |this, value, _| {
            let step = match fold {
                Fold::Filter | Fold::Union | Fold::Closure => this.union(so_far, value),
                Fold::Sum => this.arithmetic(Arithmetic::Plus, so_far, value),
                Fold::Least => this.arithmetic(Arithmetic::Min, so_far, value),
            };
            this.push(Instruction { to: total, ..step });
        });
        self.place(exit);
        self.copy(so_far)
    }

    /// Each cell that is new joins those that the loop has still to go through.
    fn closure(&mut self, var: Var, over: Term, body: Term) -> Instruction<Var> {
        let (reached, new, exit) = (self.temporary(true), self.temporary(true), self.new_label());
        self.compute(over, reached);
        let so_far = self.terms.var(reached);
        self.for_each_cell(var, so_far, body, exit, |this, onward, rest| {
            let onward = this.value(onward);
            this.push(Instruction { to: new, ..Instruction::new(Op::Difference, &[onward, reached]) });
            for set in [reached, rest] {
                this.push(Instruction { to: set, ..Instruction::new(Op::Union, &[set, new]) });
            }
        });
        self.place(exit);
        self.copy(so_far)
    }

    pub(super) fn each(&mut self, fold: Fold, var: Var, first: u16, over: Term, body: Term) -> Instruction<Var> {
        let (total, rest) = (self.temporary(self.terms.is_set(body)), self.temporary(false));
        let (top, exit, so_far) = (self.new_label(), self.new_label(), self.terms.var(total));
        self.compute(self.terms.nothing_like(body), total);
        self.compute(over, rest);
        self.forget(|changed| changed == var);
        self.hoist(body, &|changed| changed == var);
        self.place(top);
        self.push(Instruction { to: var, ..Instruction::new(Op::NextWord, &[rest]).small(first).wide(exit.0) });
        let step = match fold {
            Fold::Filter => {
                self.branch(body, false, top);
                let word = self.terms.var(var);
                let bit = self.terms.bit_in_chunk(word, first);
                let passed = self.terms.arithmetic(Arithmetic::Shift, Term::ONE, bit);
                self.arithmetic(Arithmetic::BitOr, so_far, passed)
            }
            Fold::Union => self.union(so_far, body),
            Fold::Sum => self.arithmetic(Arithmetic::Plus, so_far, body),
            Fold::Least | Fold::Closure => unreachable!("these go only through cells"),
        };
        self.push(Instruction { to: total, ..step });
        self.jump(top);
        self.place(exit);
        self.copy(so_far)
    }

    /// Jumps if whether a set has a cell is `wanted`, stopping at the first that it finds. False if it needs no loop.
    pub(super) fn search(&mut self, set: Term, wanted: bool, label: Label) -> bool {
        let Some(Node::Fold { fold: Fold::Union, var, over, body }) = self.pending(set) else { return false };
        if self.terms.can_fail(body) {
            return false;
        }
        let onward = self.new_label();
        let (found, none) = if wanted { (label, onward) } else { (onward, label) };
        self.for_each_cell(var, over, body, none, |this, cells, _| {
            let any = if cells == this.terms.var(var) { Term::TRUE } else { this.terms.any(cells) };
            this.branch(any, true, found);
        });
        self.place(onward);
        true
    }

    /// Has `use_value` deal with each value of `body`, apart from those that a condition rules out. It is also given the
    /// cells that are still to come.
    fn for_each_cell(
        &mut self,
        var: Var,
        over: Term,
        body: Term,
        exit: Label,
        use_value: impl FnOnce(&mut Self, Term, Var),
    ) {
        let (rest, top, outer_source) = (self.temporary(true), self.new_label(), self.source);
        self.terms.singles.insert(var);
        self.compute(over, rest);
        self.forget(|changed| changed == var);
        self.hoist(body, &|changed| changed == var);
        self.source = self.terms.loop_sources.get(&var).copied().filter(|_| self.optimises).unwrap_or(outer_source);
        self.place(top);
        self.push(Instruction { to: var, ..Instruction::new(Op::Next, &[rest]).wide(exit.0) });
        let value = match *self.terms.node(body) {
            Node::If(test, value, Term::NO_CELLS) => {
                self.branch(test, false, top);
                value
            }
            _ => body,
        };
        use_value(self, value, rest);
        self.jump(top);
        self.source = outer_source;
    }

    /// Whether it would be a loss to work it out in vain. Joining the digits of a pile is none, however many they are.
    fn is_dear_to_guess(&self, mut term: Term) -> bool {
        while let Node::Arithmetic(Arithmetic::BitOr, rest, digit) = *self.terms.node(term)
            && self.terms.cost(digit) == 0
        {
            term = rest;
        }
        self.terms.is_costly(term)
    }

    /// Works out, before a loop, the cheap parts of a term that the loop does not change.
    pub(super) fn hoist(&mut self, term: Term, changed: &dyn Fn(Var) -> bool) {
        let mut waiting = vec![term];
        for _ in 0..64 {
            let Some(term) = waiting.pop() else { return };
            let Some(node) = self.pending(term).filter(|node| !matches!(node, Node::Fold { .. } | Node::Each { .. }))
            else {
                continue;
            };
            if self.terms.reads(term).iter().any(|&var| changed(var)) || self.is_dear_to_guess(term) {
                waiting.extend(node.children());
            } else {
                self.value(term);
            }
        }
    }
}
