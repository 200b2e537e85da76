//! Replaces branches that cannot be guessed by running both sides, and keeping the results of the right one.

use super::builder::Truth;
use super::flow::Edge;
use super::translator::Translator;
use super::wide::WIDEST_IN_HAND;
use crate::program::{Arithmetic, Instruction, Op, Operand};

/// A wrong guess costs about as much as so many simple operations.
const SURPRISE_COST: i64 = 130;
const LONGEST: u32 = 48;

impl Translator<'_> {
    /// Translates the stretch that begins at an address, if it gains by having no branches, and gives the way on.
    pub fn without_branches(&mut self, start: u32) -> Option<Edge> {
        let end = self.best_end(start)?;
        for address in start..end {
            self.rejoin(address);
            self.arrive(address);
            let instruction = self.instruction(address);
            if !instruction.op.jumps() {
                self.work(address).expect("an instruction that has a cost has a translation");
                continue;
            }
            let [jumps, stays] = match instruction.op {
                Op::Jump => [Truth::Known(true), Truth::Known(false)],
                _ => [true, false].map(|jumps| self.test(instruction, jumps)),
            };
            self.skipping.push((instruction.wide, self.code.both(self.is_running, jumps)));
            self.is_running = self.code.both(self.is_running, stays);
        }
        self.rejoin(end);
        let stays = std::mem::replace(&mut self.is_running, Truth::Known(true));
        let (leaving, runs) = (std::mem::take(&mut self.skipping), self.plan.record(start).runs);
        let Some(&(to, _)) = leaving.first() else { return Some(Edge { to: end, runs }) };
        let leaves = leaving.iter().fold(Truth::Known(false), |any, &(_, jumps)| self.code.either(any, jumps));
        let left = self.runs_past(start, end).min(runs);
        let edges = [Edge { to, runs: left }, Edge { to: end, runs: runs - left }];
        Some(self.fork(start, edges, |_, is_leaving| if is_leaving { leaves } else { stays }))
    }

    /// The jumps to an address are no longer skipping.
    fn rejoin(&mut self, address: u32) {
        for (_, jumped) in self.skipping.extract_if(.., |&mut (to, _)| to == address) {
            self.is_running = self.code.either(self.is_running, jumped);
        }
        if self.skipping.is_empty() {
            self.is_running = Truth::Known(true);
        }
    }

    /// A stretch may end wherever the jumps that go past its end all go to one place.
    fn best_end(&self, start: u32) -> Option<u32> {
        let runs = self.plan.record(start).runs as i64;
        if !self.instruction(start).op.tests() || self.plan.record(start).surprises as i64 * SURPRISE_COST < 2 * runs {
            return None;
        }
        let (mut gain, mut best, mut targets) = (0, (0, None), Vec::new());
        for address in (start..self.program.code.len() as u32).take(LONGEST as usize) {
            let (instruction, record) = (self.instruction(address), self.plan.record(address));
            let Some(cost) =
                self.cost(address).filter(|_| !self.plan.is_loop_top[address as usize] || address == start)
            else {
                break;
            };
            if instruction.op.jumps() {
                if instruction.wide <= address {
                    break;
                }
                targets.push(instruction.wide);
                // Other paths may run it too.
                gain += SURPRISE_COST * record.surprises as i64 * runs / runs.max(record.runs as i64).max(1);
            }
            let is_state =
                instruction.op.gives().is_some() && usize::from(instruction.to) < self.program.schema.initial.len();
            let selecting = if is_state || instruction.op.jumps() { 3 } else { 0 };
            gain -= cost * (runs - record.runs as i64).max(0) + selecting * runs;
            let end = address + 1;
            targets.retain(|&target| target > end);
            let left = (self.runs_past(start, end) as i64).min(runs);
            let net = gain - SURPRISE_COST * left.min(runs - left) * 5 / 4;
            if net > best.0 && targets.iter().all(|&target| target == targets[0]) {
                best = (net, Some(end));
            }
            if targets.is_empty() {
                break;
            }
        }
        best.1
    }

    /// How often the sample jumped from within a stretch to beyond its end.
    fn runs_past(&self, start: u32, end: u32) -> u64 {
        let leaves = |&address: &u32| self.instruction(address).op.jumps() && self.instruction(address).wide > end;
        (start..end).filter(leaves).map(|address| self.plan.record(address).jumps).sum()
    }

    /// In simple operations. `None` for an instruction that cannot be run where it should have been skipped.
    fn cost(&self, address: u32) -> Option<i64> {
        let instruction = self.instruction(address);
        let width = self.program.width_of(instruction) as i64;
        if width > WIDEST_IN_HAND as i64 && (instruction.op.offers() || instruction.op.reads().contains(&Operand::Set))
        {
            return None;
        }
        let is_gathering = self.plan.gathering[address as usize].is_some();
        Some(match instruction.op {
            Op::Jump => 0,
            // The choice between the moves on either side of it would be just as hard to guess.
            Op::JumpIfOffers if self.plan.record(address).surprises > 0 => return None,
            Op::Copy | Op::JumpIfEqual | Op::JumpIfLess | Op::JumpIfOffers => 1,
            Op::Select => 2,
            Op::Entry => 3,
            Op::Arithmetic => match Arithmetic::ALL[usize::from(instruction.small)] {
                Arithmetic::Divide | Arithmetic::Modulo => return None,
                Arithmetic::Plus | Arithmetic::Minus | Arithmetic::Times if instruction.wide == 0 => return None,
                _ => 2,
            },
            Op::AddWithin if self.adds_within_constants(instruction) => 5,
            Op::CopySet | Op::Intersection | Op::Union | Op::Difference | Op::ExclusiveUnion => width,
            Op::JumpIfMeets | Op::JumpIfOutside => 2 * width,
            Op::Shift | Op::ShiftAnd | Op::ShiftOr | Op::LessShift | Op::SelectSet | Op::KeepIfMeets => 3 * width,
            Op::Meets | Op::CountBoth | Op::Follow | Op::Lookup => 4 * width,
            Op::Map if instruction.wide != 0 && width == 1 => 3,
            Op::Put => 8 * width,
            Op::Remove => 3 * width * self.planes(address)?.len() as i64,
            Op::OfferOne | Op::OfferBoth | Op::OfferDifference | Op::OfferShift if is_gathering => 8 + 4 * width,
            Op::Weigh if is_gathering && self.instruction(address - 1).op.offers() => 6,
            _ => return None,
        })
    }

    fn adds_within_constants(&self, instruction: Instruction<u16>) -> bool {
        [instruction.b, instruction.c].into_iter().all(|register| {
            let constant = usize::from(register).checked_sub(self.program.changing);
            constant.is_some_and(|constant| i32::try_from(self.program.constants[constant] as i64).is_ok())
        })
    }
}
