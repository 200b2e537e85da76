//! Which decisions a search tries first: by Schaeffer's history heuristic, those that have done well elsewhere.

use crate::offered::{Offered, some_offers};
use game::Runner;
use machine::program::Program;
use model::Player;

const SLOTS: usize = 4096;
/// The rank of the choice that was the best here before.
pub const FIRST: i32 = 1 << 30;
/// That of one that names a rival's piece.
pub const ATTACK: i32 = 1 << 28;
/// That of one that has just refuted another line at the same depth.
pub const KILLER: i32 = 1 << 26;
const GREATEST_MERIT: i32 = 1 << 22;

pub struct MoveOrder {
    /// How much each decision has refuted, by a hash of it and its player.
    merits: Vec<i32>,
}

#[derive(Clone, Copy)]
pub struct Ranked {
    pub offered: Offered,
    pub slot: u16,
    pub rank: i32,
}

impl Default for MoveOrder {
    fn default() -> Self {
        Self { merits: vec![0; SLOTS] }
    }
}

impl Ranked {
    pub fn is_urgent(&self) -> bool {
        self.rank >= KILLER / 2
    }
}

impl MoveOrder {
    /// Lists a player's choices, or just those that name a rival's piece. `urgency` adds to the rank of each, or leaves
    /// it out.
    #[inline(always)]
    pub fn list(
        &self,
        (program, names): (&Program, &[u32]),
        runner: &Runner,
        (player, only_attacks): (Player, bool),
        list: &mut Vec<Ranked>,
        mut urgency: impl FnMut(&mut Offered, u16) -> Option<i32>,
    ) {
        list.clear();
        some_offers(program, runner, (player, only_attacks), names, |mut offered| {
            let slot = slot_of(&offered, player);
            if let Some(urgency) = urgency(&mut offered, slot) {
                list.push(Ranked { offered, slot, rank: urgency + self.merits[usize::from(slot)] });
            }
        });
    }

    /// Takes the most promising choice out of a list. Most lists are left after one or two, so none is sorted.
    pub fn next(list: &mut Vec<Ranked>) -> Option<Ranked> {
        // With the place in the low half, no branch depends on the ranks.
        let best = list.iter().zip(0..).map(|(choice, place)| i64::from(choice.rank) << 32 | place).max()?;
        Some(list.swap_remove(best as u32 as usize))
    }

    pub fn praise(&mut self, slot: u16, depth: i32) {
        self.add(slot, depth * depth + 1);
    }

    /// For a choice that was tried in vain before another refuted the line.
    pub fn blame(&mut self, slot: u16, depth: i32) {
        self.add(slot, -depth);
    }

    fn add(&mut self, slot: u16, amount: i32) {
        let merit = &mut self.merits[usize::from(slot)];
        *merit = (*merit + amount).clamp(-GREATEST_MERIT, GREATEST_MERIT);
    }

    /// Lets what was found for earlier positions count for less.
    pub fn age(&mut self) {
        self.merits.iter_mut().for_each(|merit| *merit /= 4);
    }
}

#[inline(always)]
fn slot_of(offered: &Offered, player: Player) -> u16 {
    let Offered { action, first, last, values, .. } = *offered;
    let packed = [action, first, last, player.0].into_iter().fold(0, |all, part| all << 16 | u64::from(part));
    let mixed = (packed ^ u64::from(values[0]) << 7 ^ u64::from(values[1]) << 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 31).wrapping_mul(0xd1b5_4a32_d192_ed03) >> (64 - SLOTS.ilog2())) as u16
}
