//! Tells whether a position has been seen before.

use super::Registers;
use crate::program::Program;

pub fn remember(program: &Program, registers: &mut Registers, history: usize, player: u16) {
    let hash = hash(program, registers, player);
    program.schema.histories[history].push(registers, hash);
}

pub fn repeats(program: &Program, registers: &Registers, history: usize, player: u16) -> i64 {
    let hash = hash(program, registers, player);
    program.schema.histories[history].hashes(registers).filter(|&seen| seen == hash).count() as i64
}

/// Stored positions hold these hashes, so they depend on names and cells, never on the layout in bits.
fn hash(program: &Program, registers: &Registers, player: u16) -> u32 {
    let mut hash = mix(player.into());
    for &(register, is_set, name) in &program.schema.hashed {
        if is_set {
            let cells = program.board.cells_in(&registers[register..][..program.board.width]);
            hash = cells.fold(hash, |hash, cell| hash ^ mix(name ^ u64::from(cell.0)));
        } else if registers[register] != 0 {
            hash ^= mix(name ^ registers[register]);
        }
    }
    (hash >> 32) as u32
}

fn mix(value: u64) -> u64 {
    let folded = u128::from(value ^ 0x9e37_79b9_7f4a_7c15) * u128::from(value.rotate_left(29) ^ 0xd1b5_4a32_d192_ed03);
    ((folded >> 64) as u64 ^ folded as u64).wrapping_mul(0x2545_f491_4f6c_dd1d)
}
