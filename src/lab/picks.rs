//! The choices that players make in set-up.

use game::scramble;
use model::{Arg, Decision, Info, Random};
use std::collections::BTreeMap;

/// A number that is the same whenever a name meets a seed, and unrelated to any other name's.
pub(super) fn lot(seed: u64, name: &str) -> u64 {
    name.bytes().map(u64::from).fold(scramble(0, seed), scramble)
}

/// Gives each pick the same chance, however many ways there are to make it.
pub(super) fn pick_at_random(info: &Info, legal: Vec<Decision>, random: &mut Random) -> Decision {
    let mut by_pick: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for decision in legal {
        by_pick.entry(picks_in(info, &decision)).or_default().push(decision);
    }
    let groups: Vec<_> = by_pick.into_values().collect();
    let ways = &groups[random.below(groups.len() as u32) as usize];
    ways[random.below(ways.len() as u32) as usize]
}

/// What a set-up decision picks: its words; failing those its numbers, or each of its cells, or the move itself.
pub(super) fn picks_in(info: &Info, decision: &Decision) -> Vec<String> {
    let name = &info.moves[decision.action.index()].name;
    let (mut words, mut numbers, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    for arg in decision.args() {
        match *arg {
            Arg::Word(word) => words.push(info.words[word.index()].clone()),
            Arg::Number(number) => numbers.push(format!("{name} {number}")),
            Arg::Cell(cell) => cells.push(format!("{name} {}", info.cells[cell.index()].name)),
        }
    }
    [words, numbers, cells].into_iter().find(|picks| !picks.is_empty()).unwrap_or_else(|| vec![name.clone()])
}
