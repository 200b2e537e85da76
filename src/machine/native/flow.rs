//! Follows jumps and branches.
//!
//! Where paths meet, each stores what it holds and jumps to a shared block. But the commonest path goes on in a copy of
//! its own, so that a usual turn is one straight run that keeps its values in the processor's registers.

use super::builder::{Block, Scalar, Truth};
use super::calling::{STOPPED, handler_caller};
use super::path::{CodePath, WordPlace};
use super::places::{FUEL_LEFT, GOAL};
use super::translator::{PendingBlock, Translator};
use crate::program::{Op, Operand, Source};
use rustc_hash::FxHashSet;

/// How many paths may each have their own end of a site, so as to choose among rows that were never stored.
const MOST_COPIES_OF_A_DECIDE: u8 = 4;
const NEAR_A_DECIDE: u32 = 16;
const MOST_WORDS_HANDED_ON: usize = 4;
/// A branch that is taken less than once in so many is laid out of the way.
const RARE: u64 = 50;

/// One way on from an instruction.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    /// How often the sample took it.
    pub runs: u64,
}

impl Translator<'_> {
    pub fn write_paths(&mut self) {
        let entries = (0..self.program.code.len() as u32).filter(|&address| self.plan.is_entry[address as usize]);
        let all_bodies: FxHashSet<u32> = self.program.offers.iter().map(|offer| offer.body).collect();
        let (bodies, others): (Vec<u32>, Vec<u32>) = entries.partition(|address| all_bodies.contains(address));
        for (addresses, is_from_outside) in [(bodies, false), (others, true)] {
            for address in addresses {
                if is_from_outside {
                    self.shared_block(address, true);
                } else {
                    self.begin_body(address);
                }
            }
            while let Some(PendingBlock { address, block, path }) =
                self.order.pop().and_then(|(_, place)| self.waiting[place].take())
            {
                self.code.enter(block);
                self.path = path;
                self.write_path(address);
            }
        }
    }

    fn write_path(&mut self, mut address: u32) {
        if self.plan.is_loop_top[address as usize] {
            self.check_room(address);
        }
        loop {
            self.arrive(address);
            let Some(edge) = self.without_branches(address).or_else(|| self.translate(address)) else { return };
            if !self.goes_on_alone(address, edge) {
                return self.jump_to_shared(edge.to);
            }
            address = edge.to;
        }
    }

    /// Whether the path continues along an edge in code of its own.
    fn goes_on_alone(&mut self, from: u32, edge: Edge) -> bool {
        let (plan, to) = (self.plan, edge.to as usize);
        let is_loop = plan.is_loop_top[to] && self.instruction(edge.to).op != Op::Turn;
        let is_unseen = edge.runs == 0 && (plan.record(from).runs > 0 || edge.to <= from);
        if !plan.is_hot[to] || is_loop || is_unseen || (self.path.is_from_outside && plan.is_entry[to]) {
            return false;
        }
        if plan.ways_in[to] == 1 {
            return true;
        }
        let is_near_decide = plan.gathering[to].as_ref().is_some_and(|site| site.end - edge.to <= NEAR_A_DECIDE);
        let most_copies = match self.path.rows {
            Some(_) if is_near_decide && edge.runs > 0 => MOST_COPIES_OF_A_DECIDE,
            _ => u8::from(2 * edge.runs > plan.record(edge.to).runs),
        };
        let is_copied = self.copies[to] < most_copies;
        self.copies[to] += u8::from(is_copied);
        is_copied
    }

    fn shared_block(&mut self, address: u32, is_from_outside: bool) -> Block {
        if let Some(block) = self.shared[address as usize] {
            return block;
        }
        let (block, runs) = (self.code.block(), self.plan.record(address).runs);
        self.shared[address as usize] = Some(block);
        // One that a common path has a copy of matters less.
        let runs = if self.copies[address as usize] > 0 { runs / 4 } else { runs };
        self.postpone(runs, PendingBlock { address, block, path: CodePath { is_from_outside, ..CodePath::default() } });
        block
    }

    /// All of a turn waits for the choice, so its values do not go through memory.
    fn begin_body(&mut self, address: u32) {
        let offers = self.program.offers.iter().filter(|offer| offer.body == address);
        let words = |&(source, register): &(Source, u16)| {
            (register..).take(if source.operand() == Operand::Set { self.program.offer_width } else { 1 })
        };
        let registers: Vec<u16> = (offers.take(1).flat_map(|offer| &offer.deliveries).flat_map(words))
            .filter(|&register| !self.program.is_blank(register) && self.plan.liveness.is_live(register, address))
            .take(MOST_WORDS_HANDED_ON)
            .collect();
        let (shared, (block, words)) = (self.code.block(), self.code.block_taking(registers.len()));
        self.shared[address as usize] = Some(shared);
        self.bodies.insert(address, (block, registers.clone()));
        self.code.enter(shared);
        self.path = CodePath::default();
        self.jump_to_body(address);
        for (register, word) in registers.into_iter().zip(words) {
            self.write_later(WordPlace::Register(register), word);
        }
        let path = std::mem::take(&mut self.path);
        self.postpone(self.plan.record(address).runs, PendingBlock { address, block, path });
    }

    pub fn jump_to_body(&mut self, address: u32) {
        let Some((block, registers)) = self.bodies.get(&address).cloned() else { return self.jump_to_shared(address) };
        let words: Vec<Scalar> = registers.iter().map(|&register| self.number(register)).collect();
        self.forget(|place| matches!(place, WordPlace::Register(register) if registers.contains(&register)));
        self.store_all(address);
        self.code.jump(block, &words);
    }

    fn postpone(&mut self, runs: u64, waiting: PendingBlock) {
        self.order.push((runs, self.waiting.len()));
        self.waiting.push(Some(waiting));
    }

    pub fn jump_to_shared(&mut self, address: u32) {
        if !self.plan.is_hot[address as usize] {
            return self.hand_over(address);
        }
        self.store_all(address);
        let block = self.shared_block(address, self.path.is_from_outside);
        self.code.jump(block, &[]);
    }

    /// Writes what happens if a condition holds, which must end in a jump. The path goes on where it does not hold.
    pub fn aside(&mut self, condition: Truth, is_rare: bool, write: impl FnOnce(&mut Self)) {
        if condition == Truth::Known(false) {
            return;
        }
        let (aside, onward, path) = (self.code.block(), self.code.block(), self.path.clone());
        self.code.branch(condition, aside, onward);
        self.code.enter(aside);
        if is_rare {
            self.code.set_cold(aside);
        }
        write(self);
        self.code.enter(onward);
        self.path = path;
    }

    /// Takes an edge if a condition holds, after `prepare` has noted what that shows.
    pub fn branch_aside(&mut self, from: u32, condition: Truth, edge: Edge, prepare: impl FnOnce(&mut Self)) {
        self.aside(condition, edge.runs * RARE < self.plan.record(from).runs, |this| {
            prepare(this);
            if this.goes_on_alone(from, edge) {
                this.postpone(
                    edge.runs,
                    PendingBlock { address: edge.to, block: this.code.here(), path: this.path.clone() },
                );
            } else {
                this.jump_to_shared(edge.to);
            }
        });
    }

    /// The edges of the instruction at an address: its jump, and the way to the next.
    pub fn edges(&self, address: u32) -> [Edge; 2] {
        let record = self.plan.record(address);
        let jump = Edge { to: self.instruction(address).wide, runs: record.jumps };
        [jump, Edge { to: address + 1, runs: record.runs - record.jumps }]
    }

    /// Sets the rarer of two edges aside, and gives the other. `condition` says whether the first is taken, or is not.
    pub fn fork(&mut self, from: u32, edges: [Edge; 2], condition: impl FnOnce(&mut Self, bool) -> Truth) -> Edge {
        let is_first_rarer = edges[0].runs <= edges[1].runs;
        let [rarer, commoner] = if is_first_rarer { edges } else { [edges[1], edges[0]] };
        match condition(self, is_first_rarer) {
            Truth::Known(true) => return rarer,
            is_rarer => self.branch_aside(from, is_rarer, rarer, |_| {}),
        }
        commoner
    }

    /// Leaves the code, for the interpreter to do the instruction at an address.
    pub fn hand_over(&mut self, address: u32) {
        self.store_all(address);
        self.code.give_back(Scalar::Known(address.into()));
    }

    pub fn hand_over_if(&mut self, condition: Truth, address: u32) {
        self.aside(condition, true, |this| this.hand_over(address));
    }

    /// Has the interpreter's handler do an instruction, without leaving the code.
    pub fn call_handler(&mut self, address: u32) {
        let instruction = self.instruction(address);
        self.store_all(address);
        self.let_go_of_stored();
        let result = instruction.to..instruction.to + self.width as u16;
        self.forget(|place| match place {
            _ if !instruction.op.is_pure() => place != GOAL,
            WordPlace::Register(register) => result.contains(&register),
            WordPlace::Field(..) => place == FUEL_LEFT,
        });
        let arguments = [self.registers, self.core, self.surroundings, Scalar::Known(address.into())];
        let answer = self.code.call(handler_caller(), &arguments);
        let has_stopped = self.code.is_zero(answer, false);
        self.aside(has_stopped, true, |this| this.code.give_back(Scalar::Known(STOPPED)));
    }
}
