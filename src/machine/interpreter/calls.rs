//! The calls under way.
//!
//! Each is a frame of words: the caller's temporaries, and then the address of its `Call`. The pieces that a caller has
//! names for come first in its frame, where each move, swap and removal keeps them up to date.

use super::set::Registers;
use super::stacks::Restacking;
use crate::program::{Call, Instruction, PieceChange, Program};
use model::ClauseId;

#[derive(Clone, Default)]
pub struct CallStack(pub Vec<u64>);

impl CallStack {
    /// Gives the routine's address.
    pub fn push(&mut self, program: &Program, registers: &Registers, address: u32) -> u32 {
        let call = program.call_at(address);
        self.0.extend(call.saved.iter().map(|&register| registers[usize::from(register)]));
        self.0.push(address.into());
        call.routine
    }

    /// Gives the address to go on from.
    pub fn pop(&mut self, program: &Program, registers: &mut Registers) -> u32 {
        let address = self.0.pop().expect("a routine is reached only by a call") as u32;
        let saved = &program.call_at(address).saved;
        for (&register, word) in saved.iter().zip(self.0.drain(self.0.len() - saved.len()..)) {
            registers[usize::from(register)] = word;
        }
        address + 1
    }

    pub fn times_running(&mut self, program: &Program, handler: ClauseId) -> i64 {
        self.frames(program).filter(|(call, _)| call.running.contains(&handler)).count() as i64
    }

    /// What it costs to go through the frames.
    pub fn fuel(&self) -> i64 {
        self.0.len() as i64 / 64
    }

    /// Runs a `FollowInCallers`. A removal has not yet happened, so that its piece's planes can be read.
    pub fn follow(
        &mut self,
        program: &Program,
        registers: &Registers,
        instruction: &Instruction<u16>,
        restacking: &Restacking,
    ) {
        let width = program.board.width;
        let [a, b] = [instruction.a, instruction.b].map(|register| &registers[usize::from(register)..][..width]);
        let planes = &registers[..width * program.schema.piece_planes];
        let remains_length = width + program.schema.piece_planes.div_ceil(64);
        for (call, mut frame) in self.frames(program) {
            for &has_remains in &call.followed {
                let piece;
                (piece, frame) = frame.split_at_mut(width + if has_remains { remains_length } else { 0 });
                let (at, remains) = piece.split_at_mut(width);
                match PieceChange::ALL[usize::from(instruction.small)] {
                    PieceChange::Move if meets(at, a) => exchange(at, a, b),
                    PieceChange::Swap if meets(at, a) != meets(at, b) => exchange(at, a, b),
                    PieceChange::Removal if meets(at, a) => remove(at, a, remains, planes),
                    PieceChange::Return if is_back(remains, a, b, planes) => {
                        at.copy_from_slice(b);
                        remains.fill(0);
                    }
                    PieceChange::Restack => restacking.follow(at),
                    _ => {}
                }
            }
        }
    }

    /// From the innermost out.
    fn frames<'a>(&'a mut self, program: &'a Program) -> impl Iterator<Item = (&'a Call, &'a mut [u64])> {
        let mut rest = self.0.as_mut_slice();
        std::iter::from_fn(move || {
            let (address, below) = std::mem::take(&mut rest).split_last_mut()?;
            let call = program.call_at(*address as u32);
            let frame;
            (rest, frame) = below.split_at_mut(below.len() - call.saved.len());
            Some((call, frame))
        })
    }
}

fn meets(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

fn exchange(at: &mut [u64], a: &[u64], b: &[u64]) {
    for (word, (a, b)) in at.iter_mut().zip(a.iter().zip(b)) {
        *word ^= a | b;
    }
}

/// `remains` is empty, or else a piece's last cell and then one bit for each of its planes.
fn remove(at: &mut [u64], removed: &[u64], remains: &mut [u64], planes: &[u64]) {
    if let Some((cell, bits)) = remains.split_at_mut_checked(at.len()) {
        cell.copy_from_slice(at);
        for (number, plane) in planes.chunks(at.len()).enumerate() {
            bits[number / 64] |= u64::from(meets(plane, at)) << (number % 64);
        }
    }
    for (word, removed) in at.iter_mut().zip(removed) {
        *word &= !removed;
    }
}

/// Whether some remains are those of the piece that was gone from one cell, and now stands on another.
fn is_back(remains: &[u64], from: &[u64], on: &[u64], planes: &[u64]) -> bool {
    remains.split_at_checked(from.len()).is_some_and(|(cell, bits)| {
        let was_in = |number: usize| bits[number / 64] >> (number % 64) & 1 == 1;
        cell == from && planes.chunks(from.len()).enumerate().all(|(number, plane)| meets(plane, on) == was_in(number))
    })
}
