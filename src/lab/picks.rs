//! The choices that players make in set-up, and how `balance` draws them.

use game::scramble;
use model::{Arg, Decision, Info, Random};
use std::collections::{BTreeMap, BTreeSet};

/// A number that is the same whenever a name meets a seed, and unrelated to any other name's.
pub(super) fn lot(seed: u64, name: &str) -> u64 {
    name.bytes().map(u64::from).fold(scramble(0, seed), scramble)
}

/// What one seat has picked in a game of `balance`.
pub(super) struct SeatPicks {
    /// Follows the bot from seat to seat within a round, so that it makes the same picks in each.
    pub random: Random,
    picks: BTreeSet<String>,
    /// The picks that name nothing but cells.
    places: BTreeSet<String>,
}

impl SeatPicks {
    pub fn new(random: Random) -> Self {
        Self { random, picks: BTreeSet::new(), places: BTreeSet::new() }
    }

    pub fn note(&mut self, info: &Info, decision: &Decision) {
        let is_place = !decision.args().is_empty() && decision.cells().count() == decision.args().len();
        if is_place { &mut self.places } else { &mut self.picks }.extend(picks_in(info, decision));
    }

    /// Each seat's picks. Dozens of cells would bury the named picks, so they count only where there are no others.
    pub fn lists(seats: &[Self]) -> Vec<Vec<String>> {
        let all = |list: fn(&Self) -> &BTreeSet<String>| -> Vec<Vec<_>> {
            seats.iter().map(|seat| list(seat).iter().cloned().collect()).collect()
        };
        let lists = [all(|seat| &seat.picks), all(|seat| &seat.places)];
        lists.into_iter().find(|seats| seats.iter().any(|picks| !picks.is_empty())).unwrap_or_default()
    }
}

/// Gives each sort of decision the same chance, however many ways there are to make it. It also says how many sorts
/// there were.
pub(super) fn draw_by_sort<Sort: Ord>(
    legal: &[Decision],
    sort_of: impl Fn(&Decision) -> Sort,
    random: &mut Random,
) -> (Decision, u32) {
    let mut by_sort: BTreeMap<_, Vec<_>> = BTreeMap::new();
    legal.iter().for_each(|decision| by_sort.entry(sort_of(decision)).or_default().push(*decision));
    let groups: Vec<_> = by_sort.into_values().collect();
    let ways = &groups[random.below(groups.len() as u32) as usize];
    (ways[random.below(ways.len() as u32) as usize], groups.len() as u32)
}

/// The words that a decision names, or else its move.
pub(super) fn names_in<'a>(info: &'a Info, decision: &Decision) -> Vec<&'a str> {
    let words = decision.args().iter().filter_map(|arg| if let Arg::Word(word) = arg { Some(word) } else { None });
    let words: Vec<_> = words.map(|&word| info.word(word)).collect();
    if words.is_empty() { vec![&info.moves[decision.action.index()].name] } else { words }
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
