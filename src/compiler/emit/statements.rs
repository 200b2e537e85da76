//! Instructions for statements.

use super::emitter::Emitter;
use super::knowledge::{Knowledge, learn};
use crate::ir::{Label, Node, Statement, Term, Var};
use machine::program::{Instruction, Op, TRIED, extent, extent_of_sources};
use rustc_hash::FxHashSet;

impl Emitter<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for (index, statement) in statements.iter().enumerate() {
            match *statement {
                Statement::Source(span) => self.source = span,
                Statement::Label(label) => self.place(label),
                Statement::Entry(label) => {
                    self.known = Some(Knowledge::default());
                    self.place(label);
                }
                _ if self.known.is_none() => {}
                Statement::Loop { top, exit } => self.enter_loop(top, exit, &statements[index..]),
                _ => self.statement(statement),
            }
        }
    }

    fn enter_loop(&mut self, top: Label, exit: Label, from_here: &[Statement]) {
        let length = from_here.iter().position(|statement| matches!(statement, Statement::Label(end) if *end == exit));
        let body = &from_here[..length.unwrap_or(from_here.len())];
        let (mut written, mut moves_pieces, mut pauses) = (FxHashSet::default(), false, false);
        for statement in body {
            match *statement {
                Statement::Assign(var, _) | Statement::Snapshot { into: var, .. } => written.extend([var]),
                Statement::Remember { var, .. } | Statement::Forget { var, .. } => written.extend([var]),
                Statement::Next { cell, rest, .. } | Statement::NextWord { word: cell, rest, .. } => {
                    written.extend([cell, rest])
                }
                Statement::Restock { ref changed, .. } => written.extend(changed.iter().copied()),
                Statement::CopyList { into, .. } => written.extend([into]),
                Statement::Go { .. } | Statement::Swap(..) | Statement::Put { .. } | Statement::Remove(_) => {
                    moves_pieces = true;
                }
                Statement::Restack { is_done, .. } => {
                    written.insert(is_done);
                    moves_pieces = true;
                }
                Statement::FollowStack(var) => written.extend([var]),
                Statement::Ask(_) | Statement::Entry(_) | Statement::Call(_) => pauses = true,
                _ => {}
            }
        }
        let planes = self.terms.piece_planes;
        let changed = |var: Var| pauses || written.contains(&var) || (moves_pieces && var.0 < planes);
        self.forget(changed);
        for statement in body.iter().filter(|_| !pauses) {
            if let Statement::Offer { cells: Some(term), .. } = *statement {
                let term = self.simplified(term);
                self.hoist(term, &changed);
            }
        }
        self.place(top);
    }

    fn statement(&mut self, statement: &Statement) {
        self.known.iter_mut().for_each(Knowledge::forget_oldest);
        let bare = |op: Op| Instruction::new(op, &[]);
        let instruction = match *statement {
            Statement::Nothing | Statement::Source(_) | Statement::Label(_) => return,
            Statement::Gather(_) => unreachable!("gatherings have been written out"),
            Statement::Entry(_) | Statement::Loop { .. } => return,
            Statement::Goto(label) => return self.jump(label),
            Statement::Branch(condition, label) => {
                let condition = self.simplified(condition);
                return self.branch(condition, true, label);
            }
            Statement::Assign(var, term) => return self.assign(var, term),
            Statement::Next { cell, rest, exit } => {
                self.terms.singles.insert(cell);
                self.forget(|var| var == cell || var == rest);
                Instruction { to: cell, ..Instruction::new(Op::Next, &[rest]).wide(exit.0) }
            }
            Statement::NextWord { word, rest, first, exit } => {
                self.forget(|var| var == word || var == rest);
                Instruction { to: word, ..Instruction::new(Op::NextWord, &[rest]).small(first).wide(exit.0) }
            }
            Statement::Restock { change, clause, store, word, detail, ref changed } => {
                let restock = self.reading(Op::Restock, &[store, word, detail]);
                self.forget(|var| changed.binary_search(&var).is_ok());
                restock.small(change as u16).wide(clause.0.into())
            }
            Statement::CopyList { into, list, offset } => {
                let copy = self.reading(Op::CopyList, &[list, offset]).wide(self.terms.list_size as u32);
                self.forget(|var| var == into);
                Instruction { to: into, ..copy }
            }
            Statement::Assume(condition) => return self.learn_truth(condition, true),
            Statement::Tick => bare(Op::Tick),
            Statement::Overreach => bare(Op::Overreach),
            Statement::Call(site) => {
                self.known = Some(Knowledge::default());
                bare(Op::Call).wide(site)
            }
            Statement::Return => bare(Op::Return),
            Statement::AbandonCalls => bare(Op::AbandonCalls),
            Statement::FollowInCallers { change, a, b } => {
                self.reading(Op::FollowInCallers, &[a, b]).small(change as u16)
            }
            Statement::Go { from, to, blocked } => self.changing_pieces(Op::Go, &[from, to]).wide(blocked.0),
            Statement::Swap(a, b) => self.changing_pieces(Op::Swap, &[a, b]),
            Statement::Put { cells, owner, kind } => {
                Instruction { b: owner, c: kind, ..self.changing_pieces(Op::Put, &[cells]) }
            }
            Statement::Remove(cells) => self.changing_pieces(Op::Remove, &[cells]),
            Statement::Restack { change, pieces, place, order, is_done } => {
                let restack = self.changing_pieces(Op::Restack, &[pieces, place]);
                self.forget(|var| var == is_done);
                Instruction { to: is_done, ..restack.small(change as u16).wide(order.into()) }
            }
            Statement::FollowStack(pieces) => {
                self.forget(|var| var == pieces);
                Instruction { to: pieces, ..Instruction::new(Op::FollowStack, &[pieces]) }
            }
            Statement::Snapshot { into, cell, group } => {
                let snapshot = self.reading(Op::Snapshot, &[cell]).small(group);
                self.forget(|var| var == into);
                Instruction { to: into, ..snapshot }
            }
            Statement::Remember { history, player, correction, var } => {
                let remember = self.reading(Op::Remember, &[correction]);
                self.forget(|changed| changed == var);
                remember.small(player).wide(history.into())
            }
            Statement::Forget { history, var } => {
                self.forget(|changed| changed == var);
                bare(Op::Forget).wide(history.into())
            }
            Statement::SwapSeats => bare(Op::SwapSeats),
            Statement::Turn { player, phase } => bare(Op::Turn).small(player).wide(phase.into()),
            Statement::Finish(winner) => self.reading(Op::Finish, &[winner]),
            Statement::Ask(site) => {
                // Nothing worked out earlier may be used later, or a paused state would have to keep it.
                self.known = Some(Knowledge::default());
                bare(Op::Ask).wide(site)
            }
            Statement::Keep(term) => {
                self.reading(if self.terms.is_set(term) { Op::KeepCell } else { Op::KeepNumber }, &[term])
            }
            Statement::Offer { offer, cells: None } => bare(Op::OfferOne).wide(offer),
            Statement::Offer { offer, cells: Some(bits) } if !self.terms.is_set(bits) => {
                self.reading(Op::OfferWords, &[bits]).wide(offer)
            }
            Statement::Offer { offer, cells: Some(cells) } => self.offer(cells).wide(offer),
            Statement::Weigh(weight) => self.reading(Op::Weigh, &[weight]),
            Statement::Refuse { offer } => bare(Op::Refuse).wide(offer),
            Statement::Narrow { obliged, judging, amount } => {
                self.reading(Op::Narrow, &[amount]).small(judging as u16).wide(obliged.0)
            }
            Statement::BranchUnlessTrying { player, label } => {
                bare(Op::JumpUnlessTrying).small(TRIED + 1 + player).wide(label.0)
            }
            Statement::Confirm(holds) => self.reading(Op::Confirm, &[holds]),
            Statement::Attempt { obligation, times } => self.reading(Op::Attempt, &[times]).small(obligation),
            Statement::BranchOnOffers { any, label } => bare(Op::JumpIfOffers).small(any).wide(label.0),
            Statement::Decide { by_player, nothing } => {
                self.known = Some(Knowledge::default());
                bare(Op::Decide).small(by_player).wide(nothing.0)
            }
            Statement::DecideByTrial { confirmer, nothing } => {
                self.known = Some(Knowledge::default());
                bare(Op::Decide).small(confirmer.map_or(TRIED, |player| TRIED + 1 + player)).wide(nothing.0)
            }
            Statement::Answer(answer) => self.reading(Op::Answer, &[answer]),
            Statement::Trace { trace, a, b } => self.reading(Op::Trace, &[a, b]).wide(trace),
        };
        self.push(instruction);
    }

    fn reading(&mut self, op: Op, operands: &[Term]) -> Instruction<Var> {
        let operands: Vec<Term> = operands.iter().map(|&term| self.simplified(term)).collect();
        self.with_operands(op, &operands)
    }

    fn changing_pieces(&mut self, op: Op, operands: &[Term]) -> Instruction<Var> {
        let (instruction, planes) = (self.reading(op, operands), self.terms.piece_planes);
        self.forget(|var| var.0 < planes);
        instruction
    }

    fn offer(&mut self, cells: Term) -> Instruction<Var> {
        let cells = self.simplified(cells);
        if let Some(Node::Difference(a, b)) = self.pending(cells) {
            return self.with_operands(Op::OfferDifference, &[a, b]);
        }
        let [a, b] = self.as_pair(cells);
        let [a, b] = if a == b { [a, Term::ALL_CELLS] } else { [a, b] };
        let is_deep = self.comes_from_beneath(a) || self.comes_from_beneath(b);
        let shifted = if is_deep { None } else { self.with_shift(Op::OfferShift, a, b) };
        shifted.unwrap_or_else(|| self.with_operands(Op::OfferBoth, &[a, b]))
    }

    /// Whether a set is a shift up from deep in the stacks. As part of an offer, it would make every offer wider.
    fn comes_from_beneath(&self, set: Term) -> bool {
        let Some(Node::Shift(_, amount, mask)) = self.pending(set).filter(|_| self.terms.board.is_stacked()) else {
            return false;
        };
        let mask = self.terms.as_bits(mask).map_or(&[][..], |mask| mask.words());
        extent_of_sources(mask, mask.len(), amount) > extent(mask)
    }

    fn assign(&mut self, var: Var, term: Term) {
        let term = self.simplified(term);
        if *self.terms.node(term) == Node::Var(var) {
            return;
        }
        self.compute(term, var);
        self.forget(|changed| changed == var);
        let Some(known) = self.known.as_mut().filter(|_| self.optimises && !self.terms.depends(term, var)) else {
            return;
        };
        match self.terms.node(term) {
            Node::Number(_) | Node::Cells(_) | Node::Var(_) => learn(&mut known.copies, var, term),
            _ => learn(&mut known.computed, term, var),
        }
    }
}
