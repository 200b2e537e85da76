//! Work that is saved by what the sample always saw. The code checks that it still holds, and hands over if not.

use super::builder::{Builder, Scalar, Truth, ZERO};
use super::path::WordPlace;
use super::sets::SetWords;
use super::translator::Translator;
use crate::program::{Instruction, Operand};

/// So many runs of an instruction show what is usual there.
const FEWEST_RUNS: u64 = 40;
/// Beyond so many, planes are changed where they lie.
const MOST_PLANES_IN_HAND: usize = 4;

impl Translator<'_> {
    /// At an `Ask`: a mark that lasts a turn is mostly gone by the next, and the work on it then folds away.
    pub fn expect_no_fleeting_marks(&mut self, address: u32) {
        let (plan, width) = (self.plan, self.program.board.width as u16);
        let (record, site) = (plan.record(address), plan.gathering[address as usize].clone().unwrap_or_default());
        let reads = |register: u16, at: u32| {
            let Instruction { op, a, b, c, .. } = self.instruction(at);
            let mut operands = op.reads().iter().zip([a, b, c]);
            operands.any(|(&operand, first)| operand == Operand::Set && (first..first + width).contains(&register))
        };
        let is_empty = |&(place, register): &(usize, u16)| {
            record.runs >= FEWEST_RUNS
                && record.planes_with >> place & 1 == 0
                && site.clone().any(|at| reads(register, at))
        };
        let empty: Vec<u16> = plan.fleeting_words.iter().copied().enumerate().filter(is_empty).map(|it| it.1).collect();
        let words: SetWords = empty.iter().map(|&register| self.number(register)).collect();
        let is_unusual = self.code.is_empty(&words, false);
        self.hand_over_if(is_unusual, address);
        empty.into_iter().for_each(|register| self.know(WordPlace::Register(register), ZERO));
    }

    /// For a `Put`. Where they always were, the next turn need not wait to hear so.
    pub fn those_empty(&mut self, address: u32, cells: SetWords) -> SetWords {
        let (record, occupied) = (self.plan.record(address), self.set(0));
        if record.runs < FEWEST_RUNS || record.planes_with != 0 || !self.skipping.is_empty() {
            return self.code.difference(&cells, &occupied);
        }
        let is_unusual = self.code.meets(&cells, &occupied);
        self.hand_over_if(is_unusual, address);
        cells
    }

    /// Only the planes in which the sample's pieces differed are worked on.
    pub fn go(&mut self, address: u32) {
        let (Instruction { a, b, .. }, [blocked, moved]) = (self.instruction(address), self.edges(address));
        let (from, to, occupied) = (self.set(a), self.set(b), self.set(0));
        let planes = self.planes(address).map(|planes| planes.skip(1).collect::<Vec<_>>());
        let [always, never, sometimes] = self.sorted(address, planes.as_deref().unwrap_or_default(), moved.runs);
        // A piece that is in some plane is on the board.
        let there = (always.is_empty() || blocked.runs > 0).then(|| self.code.intersection(&from, &occupied));
        for needed in there.into_iter().chain([self.code.difference(&to, &occupied)]) {
            let is_missing = self.code.is_empty(&needed, true);
            self.branch_aside(address, is_missing, blocked, |_| {});
        }
        if planes.is_none() {
            return self.call_handler(address);
        }
        for &plane in &always {
            let plane = self.set(plane);
            let there = self.code.intersection(&plane, &from);
            let is_missing = self.code.is_empty(&there, true);
            self.hand_over_if(is_missing, address);
        }
        let others = never.iter().fold(vec![ZERO; self.width], |all, &plane| {
            let plane = self.set(plane);
            self.code.union(&all, &plane)
        });
        let is_unusual = self.code.meets(&others, &from);
        self.hand_over_if(is_unusual, address);

        let both = self.code.union(&from, &to);
        for &plane in [0].iter().chain(&always) {
            self.change(plane, |code, plane| code.wordwise(plane, &both, Builder::xor));
            let now = self.set(plane);
            self.path.meetings.push([now, to.clone()]);
        }
        for &plane in &sometimes {
            if sometimes.len() <= MOST_PLANES_IN_HAND {
                self.change(plane, |code, plane| follow(code, plane, &from, &both));
                continue;
            }
            let old = self.set(plane);
            let is_among = self.code.meets(&old, &from);
            let flipped = self.code.only_if(is_among, &both);
            // A word that is read twice goes straight from memory into both instructions.
            (plane..).take(self.width).for_each(|register| self.let_go_of(WordPlace::Register(register)));
            self.change(plane, |code, plane| code.wordwise(plane, &flipped, Builder::xor));
        }
    }

    /// The planes that the sample's pieces were always in, never in, and sometimes in. Where they always had one owner,
    /// the other owners' are left out, since those never overlap.
    fn sorted(&self, address: u32, planes: &[u16], moves: u64) -> [Vec<u16>; 3] {
        let (record, owners) = (self.plan.record(address), &self.program.schema.owners);
        let is_among = |seen: u64, plane: u16| {
            let place = u32::from(plane) / self.width as u32;
            moves < FEWEST_RUNS || seen.checked_shr(place).is_none_or(|bits| bits & 1 == 1)
        };
        let is_owners = |plane: u16| owners.iter().any(|owner| owner.register == usize::from(plane));
        let has_one_owner = planes.iter().any(|&plane| is_owners(plane) && !is_among(record.planes_without, plane));
        let [mut always, mut never, mut sometimes] = [const { Vec::new() }; 3];
        for &plane in planes {
            match (is_among(record.planes_with, plane), is_among(record.planes_without, plane)) {
                (true, true) => sometimes.push(plane),
                (true, false) => always.push(plane),
                _ if has_one_owner && is_owners(plane) => {}
                _ => never.push(plane),
            }
        }
        [always, never, sometimes]
    }

    /// Whether two sets have a cell in common, or have none.
    pub fn meets(&mut self, a: u16, b: u16, wanted: bool) -> Truth {
        let (a, b) = (self.set(a), self.set(b));
        if self.path.meetings.iter().any(|pair| pair.contains(&a) && pair.contains(&b)) {
            return Truth::Known(wanted);
        }
        let both = self.code.intersection(&a, &b);
        self.code.is_empty(&both, !wanted)
    }
}

/// `both` is the cell that is left and the one that is reached.
pub fn follow(code: &mut Builder, pieces: &[Scalar], from: &[Scalar], both: &[Scalar]) -> SetWords {
    let (moved, is_among) = (code.wordwise(pieces, both, Builder::xor), code.meets(pieces, from));
    code.select_set(is_among, &moved, pieces)
}
