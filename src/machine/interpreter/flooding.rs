//! Floods on a wide board. They go a word at a time, and only into the words that they reach.

use super::set::Registers;
use crate::program::Instruction;
use model::board::{Board, Way};

/// One for each word of a set, as far as the last that has a place.
#[derive(Default)]
pub struct WordFloods(Vec<WordSteps>);

#[derive(Default)]
struct WordSteps {
    by_way: [WordStep; 8],
    /// Steps that land in neither the word nor those beside it: each with its way, the word and the landings.
    far: Vec<(Way, usize, u64)>,
}

/// A step rotates a word. These are the bits of that which land in the word itself, in the one before and in the next.
#[derive(Clone, Copy, Default)]
struct WordStep {
    rotation: u32,
    within: u64,
    before: u64,
    after: u64,
}

impl WordFloods {
    pub fn new(board: &Board, width: usize) -> Self {
        let steps = |word: usize| {
            let mut steps = WordSteps::default();
            for way in board.ways() {
                let (stride, step) = (board.stride(way), &mut steps.by_way[usize::from(way.0)]);
                step.rotation = u32::from(stride.amount % 64);
                for (carry, bits) in [(0, u64::MAX << step.rotation), (1, !(u64::MAX << step.rotation))] {
                    let target = (word + usize::from(stride.amount / 64) + carry) % width;
                    match (target as isize - word as isize, stride.landings.words()[target] & bits) {
                        (_, 0) => {}
                        (0, landings) => step.within = landings,
                        (-1, landings) => step.before = landings,
                        (1, landings) => step.after = landings,
                        (_, landings) => steps.far.push((way, target, landings)),
                    }
                }
            }
            steps
        };
        let last = board.all.words()[..width].iter().rposition(|&places| places != 0);
        Self((0..=last.unwrap_or(0)).map(steps).collect())
    }

    /// Runs a `Flood`. `memory` is as for [`Geometry::flood`](super::geometry::Geometry::flood).
    pub fn run(&self, registers: &mut Registers, instruction: &Instruction<u16>, memory: &mut [u64]) {
        let (words, &Instruction { to, a, b, small, .. }) = (self.0.len(), instruction);
        let (from, rest) = memory.split_at_mut(memory.len() / 3);
        let (through, rim) = rest.split_at_mut(from.len());
        let (from, through, rim) = (&mut from[..words], &mut through[..words], &mut rim[..words]);
        let (mut lost, mut dirty) = (0, 0_u64);
        for word in (0..words).rev() {
            let [to, a, b] = [to, a, b].map(|set| usize::from(set.wrapping_add(word as u16)));
            let (start, open, flooded) = (registers[a], registers[b], rim[word] & through[word]);
            lost |= from[word] & !start | through[word] & !open;
            (from[word], through[word], rim[word], registers[to]) = (start, open, rim[word] | start, flooded);
            dirty = dirty << 1 | u64::from(rim[word] & open != flooded);
        }
        let flooded = &mut registers[usize::from(to)..][..words];
        if lost != 0 {
            dirty = 0;
            for word in (0..words).rev() {
                (rim[word], flooded[word]) = (from[word], 0);
                dirty = dirty << 1 | u64::from(from[word] & through[word] != 0);
            }
        }
        if dirty != 0 {
            self.spread(small as u8, through, rim, flooded, dirty);
        }
    }

    /// `dirty` has a bit for each word in which the rim has open cells that are not yet flooded.
    fn spread(&self, ways: u8, through: &[u64], rim: &mut [u64], flooded: &mut [u64], mut dirty: u64) {
        let (mut chosen, mut count) = ([0; 8], 0);
        for way in 0..8 {
            (chosen[count % 8], count) = (way, count + usize::from(ways >> way & 1));
        }
        while dirty != 0 {
            let word = dirty.trailing_zeros() as usize;
            let (WordSteps { by_way, far }, open) = (&self.0[word], through[word]);
            let (mut reached, mut inside, mut before, mut after) = (rim[word], flooded[word], 0, 0);
            while reached & open != inside {
                inside = reached & open;
                for step in chosen[..count].iter().map(|way| &by_way[way % 8]) {
                    let moved = inside.rotate_left(step.rotation);
                    reached |= moved & step.within;
                    (before, after) = (before | moved & step.before, after | moved & step.after);
                }
            }
            (rim[word], flooded[word], dirty) = (reached, inside, dirty & (dirty - 1));
            let mut reach = |word: usize, cells: u64| {
                dirty |= u64::from(cells & !rim[word] & through[word] != 0) << word;
                rim[word] |= cells;
            };
            reach(word.saturating_sub(1), before);
            reach((word + 1).min(through.len() - 1), after);
            for &(way, target, landings) in far.iter().filter(|(way, ..)| ways & way.bit() != 0) {
                reach(target, inside.rotate_left(by_way[usize::from(way.0)].rotation) & landings);
            }
        }
    }
}
