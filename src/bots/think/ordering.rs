//! Which decisions a search tries first: those that have done well elsewhere.

use game::{Game, Runner, scramble};
use machine::program::Program;
use model::{Arg, Decision, Player};

const SLOTS: usize = 4096;
const FIRST: u32 = u32::MAX;
/// Puts a decision that names a rival's piece before the quiet ones.
const ATTACK: u32 = 1 << 28;

pub struct MoveOrder {
    /// How much each decision has refuted, by a hash of it and its player.
    merits: Vec<u32>,
}

/// One of a runner's choices.
#[derive(Clone, Copy)]
pub(crate) struct Ranked {
    pub index: u32,
    pub is_free: bool,
    /// Whether it names a rival's piece.
    pub is_attack: bool,
    slot: u32,
    rank: u32,
}

impl Default for MoveOrder {
    fn default() -> Self {
        Self { merits: vec![0; SLOTS] }
    }
}

impl Ranked {
    /// Whether it names a rival's piece, or was the best here before.
    pub fn is_urgent(self) -> bool {
        self.rank >= ATTACK
    }
}

impl MoveOrder {
    /// Lists a player's choices. `hint` goes first.
    pub fn list(&self, game: &Game, runner: &Runner, player: Player, hint: Option<u32>, list: &mut Vec<Ranked>) {
        let (program, moves) = (game.program(), &game.info().moves);
        list.clear();
        runner.decisions().for_each(|decision| {
            let index = list.len() as u32;
            let slot = slot_of(&decision, player);
            let is_attack = attacks(program, runner.globals(), &decision, player);
            let urgency = if is_attack { ATTACK } else { 0 };
            let rank = if hint == Some(index) { FIRST } else { urgency + self.merits[slot as usize] };
            list.push(Ranked { index, is_free: moves[decision.action.index()].is_free, is_attack, slot, rank });
        });
    }

    /// Whether a player has no quiet choice, as where a capture is forced.
    pub fn are_all_attacks(game: &Game, runner: &Runner, player: Player) -> bool {
        runner.decisions().all(|decision| attacks(game.program(), runner.globals(), &decision, player))
    }

    /// Takes the most promising choice out of a list. Most lists are left after one or two, so none is sorted.
    pub fn next(list: &mut Vec<Ranked>) -> Option<Ranked> {
        let best = (0..list.len()).max_by_key(|&place| list[place].rank)?;
        Some(list.swap_remove(best))
    }

    pub fn praise(&mut self, choice: Ranked, depth: u32) {
        let merit = &mut self.merits[choice.slot as usize];
        *merit = (*merit + depth * depth + 1).min(ATTACK - 1);
    }

    /// Lets what was found for earlier positions count for less.
    pub fn age(&mut self) {
        self.merits.iter_mut().for_each(|merit| *merit /= 2);
    }
}

fn slot_of(decision: &Decision, player: Player) -> u32 {
    let value = |arg: &Arg| match *arg {
        Arg::Cell(cell) => u64::from(cell.0),
        Arg::Word(word) => u64::from(word.0),
        Arg::Number(number) => u64::from(number.cast_unsigned()),
    };
    let packed = decision.args().iter().fold(u64::from(decision.action.0), |all, arg| all.rotate_left(11) ^ value(arg));
    (scramble(player.0.into(), packed) % SLOTS as u64) as u32
}

fn attacks(program: &Program, words: &[u64], decision: &Decision, player: Player) -> bool {
    let own = program.schema.owners[player.index()];
    let is_rivals = |bit: usize| words[bit / 64] >> (bit % 64) & 1 == 1 && !own.has(words, bit);
    decision.cells().any(|cell| is_rivals(program.board.bit(cell)))
}
