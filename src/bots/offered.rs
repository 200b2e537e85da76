//! A runner's choices, in the little detail that a search needs. Spelling out each decision would cost more than making it.

use game::{Fault, Runner, Status, scramble};
use machine::program::{Program, Source};
use model::{Arg, Decision, MAX_ARGS, Player, Random};

/// In place of a cell's bit, where there is no such cell.
pub const NO_CELL: u16 = u16::MAX;

/// One choice. Its cells are given by their bits.
#[derive(Clone, Copy)]
pub struct Offered {
    pub index: u32,
    pub action: u16,
    /// The first and the last cell that it names.
    pub first: u16,
    pub last: u16,
    /// A cell that it names, on which another player's piece stands.
    pub victim: u16,
    /// Hashes of the first value that is not a cell, and of the others together. Each is 0 if there is none.
    pub values: [u32; 2],
}

impl Offered {
    /// A decision that no runner offers, with no victim.
    pub fn of(program: &Program, decision: &Decision, names: &[u32]) -> Self {
        let (mut bits, mut values) = (decision.cells().map(|cell| program.board.bit(cell) as u16), [0; 2]);
        for arg in decision.args() {
            match *arg {
                Arg::Word(word) => add_value(&mut values, names[word.index()]),
                Arg::Number(number) => add_value(&mut values, number.cast_unsigned()),
                Arg::Cell(_) => {}
            }
        }
        let first = bits.next().unwrap_or(NO_CELL);
        Self {
            index: 0,
            action: decision.action.0,
            first,
            last: bits.next_back().unwrap_or(first),
            victim: NO_CELL,
            values,
        }
    }
}

#[inline(always)]
fn add_value(values: &mut [u32; 2], value: u32) {
    let place = usize::from(values[0] != 0);
    values[place] = scramble(values[place].into(), value.into()) as u32 | 1;
}

/// Tells of each choice, in the order of their indices. A word's hash is taken from `names`, if that has it.
#[inline(always)]
pub fn each_offer(program: &Program, runner: &Runner, player: Player, names: &[u32], tell: impl FnMut(Offered)) {
    some_offers(program, runner, (player, false), names, tell);
}

/// The same, or only of those that have a victim. Most have none, and are passed over a word at a time.
#[inline(always)]
pub fn some_offers(
    program: &Program,
    runner: &Runner,
    (player, only_attacks): (Player, bool),
    names: &[u32],
    mut tell: impl FnMut(Offered),
) {
    let (words, own) = (runner.globals(), program.schema.owners[player.index()].register);
    let rivals = |word: usize| words[word] & !words[own + word];
    let is_rivals = |bit: usize| rivals(bit / 64) >> (bit % 64) & 1 == 1;
    let last_bit = (64 * program.board.width - 1) as u16;
    for (mut first_index, offer, kept, set) in runner.offers().sets(program) {
        // Each cell is so much of the picked bit, and so much more.
        let (mut cells, mut count, mut picks_a_word) = ([(0_u16, 0_u16); MAX_ARGS], 0, false);
        for source in &offer.args {
            let cell = match *source {
                Source::Picked(rotation) => (u16::MAX, rotation),
                Source::KeptCell { index, rotation } => (0, kept[usize::from(index)] as u16 + rotation),
                _ => {
                    picks_a_word |= matches!(source, Source::PickedWord { .. });
                    continue;
                }
            };
            (cells[count], count) = (cell, count + 1);
        }
        let name = |word: u16| names.get(usize::from(word)).copied().unwrap_or(word.into());
        let values_with = |picked: u16| {
            let mut values = [0; 2];
            for source in &offer.args {
                let value = match *source {
                    Source::Picked(_) | Source::KeptCell { .. } => continue,
                    Source::KeptNumber(index) => kept[usize::from(index)].cast_unsigned(),
                    Source::Number(number) => number.cast_unsigned(),
                    Source::Word(word) => name(word),
                    Source::PickedWord { first, .. } => name(first + picked),
                    Source::KeptWord { index, .. } => name(kept[usize::from(index)] as u16),
                };
                add_value(&mut values, value);
            }
            values
        };
        let mut shared_values = None;
        for (base, word) in (0..).step_by(64).zip(set.iter().copied()).filter(|&(_, word)| word != 0) {
            let attacks = |&(mask, more): &(u16, u16)| {
                let [low, high] = [0, 64].map(|on| usize::from(((base & mask) + more + on) & last_bit));
                let onward = (u128::from(rivals(high / 64)) << 64 | u128::from(rivals(low / 64))) >> (low % 64);
                if mask == 0 { (onward as u64 & 1).wrapping_neg() } else { onward as u64 }
            };
            let wanted = if only_attacks { cells[..count].iter().map(attacks).fold(0, |all, it| all | it) } else { !0 };
            let (mut rest, mut index) = (word & wanted, first_index);
            while rest != 0 {
                if only_attacks {
                    index = first_index + (word & (!rest & (rest - 1))).count_ones();
                }
                let picked: u16 = base + rest.trailing_zeros() as u16;
                let (mut first, mut last, mut victim) = (NO_CELL, NO_CELL, NO_CELL);
                for &(mask, more) in &cells[..count] {
                    last = ((picked & mask) + more) & last_bit;
                    first = if first == NO_CELL { last } else { first };
                    victim = if is_rivals(last.into()) { last } else { victim };
                }
                let values = if picks_a_word {
                    values_with(picked)
                } else {
                    *shared_values.get_or_insert_with(|| values_with(0))
                };
                tell(Offered { index, action: offer.action.0, first, last, victim, values });
                (index, rest) = (index + 1, rest & (rest - 1));
            }
            first_index = if only_attacks { first_index + word.count_ones() } else { index };
        }
    }
}

/// The place among the schema's kinds of the piece on a cell.
#[inline(always)]
pub fn kind_at(program: &Program, words: &[u64], bit: u16) -> Option<usize> {
    program.schema.kinds.iter().position(|kind| bit != NO_CELL && kind.plane.has(words, bit.into()))
}

/// Whether the decision that a player has just made has earned them another turn.
pub fn goes_again(runner: &Runner, player: Player) -> bool {
    matches!(runner.status(), Status::Decide(next) if next.starts_turn && next.player == player)
}

/// A legal choice drawn by weight, from a runner that may skim.
pub fn random_legal(runner: &mut Runner, random: &mut Random) -> Result<u32, Fault> {
    loop {
        let index = runner.random_choice(random);
        if runner.allows(index)? {
            return Ok(index);
        }
    }
}
