//! How a run's games are shared out, and which of them have been played.

use super::plan::Plan;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// One of several equal parts of a run: every `count`th round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    pub(super) number: u32,
    pub(super) count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The numbers of its games, in order, in a run that has a set end.
    pub(super) fn games(self, plan: &Plan) -> impl Iterator<Item = u64> + Send + use<> {
        let size = plan.round_size();
        let first = u64::from(self.number - 1);
        (0..self.size(plan)).map(move |place| (first + place / size * u64::from(self.count)) * size + place % size + 1)
    }

    /// Its rounds, in order and without end.
    pub(super) fn rounds(self) -> impl Iterator<Item = u64> + Clone + Send {
        (u64::from(self.number - 1)..).step_by(self.count as usize)
    }

    /// How many games it has.
    pub fn size(self, plan: &Plan) -> u64 {
        let (size, total) = (plan.round_size(), plan.total_games());
        let lap = size * u64::from(self.count);
        total / lap * size + (total % lap).saturating_sub(u64::from(self.number - 1) * size).min(size)
    }

    /// Where a game comes among its games, from 0; `None` if it is not one of them.
    pub(super) fn place_of(self, game: u64, plan: &Plan) -> Option<u64> {
        let index = game.checked_sub(1).filter(|&index| index < plan.total_games())?;
        let (size, count) = (plan.round_size(), u64::from(self.count));
        (index / size % count == u64::from(self.number - 1)).then_some(index / size / count * size + index % size)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let shard = parts.map(|(number, count)| Self { number, count });
        let fits = |shard: &Self| (1..=shard.count).contains(&shard.number);
        shard.filter(fits).ok_or_else(|| "a shard is I/N, with I from 1 to N, as in 3/8".to_string())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

/// Which of a shard's games have been played, as runs of places, so that it stays small.
#[derive(Default)]
pub struct PlayedGames {
    /// From the first place of each run to the place after its last.
    runs: BTreeMap<u64, u64>,
}

impl PlayedGames {
    pub fn count(&self) -> u64 {
        self.runs.iter().map(|(start, end)| end - start).sum()
    }

    pub(super) fn contains(&self, place: u64) -> bool {
        self.runs.range(..=place).next_back().is_some_and(|(_, &end)| place < end)
    }

    /// Whether the place was new.
    pub(super) fn insert(&mut self, place: u64) -> bool {
        if self.contains(place) {
            return false;
        }
        let end = self.runs.remove(&(place + 1)).unwrap_or(place + 1);
        let before = self.runs.range(..place).next_back().filter(|&(_, &end)| end == place);
        self.runs.insert(before.map_or(place, |(&start, _)| start), end);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::{Plan, Shard};
    use bots::BotSpec;
    use game::Recipe;

    #[test]
    fn the_shards_hold_every_game_once() {
        for (games, count, swap_seats) in [(1, 3, false), (10, 3, false), (11, 4, true), (2, 5, true), (30, 2, true)] {
            let plan = Plan { swap_seats, ..Plan::new(Recipe::default(), vec![BotSpec::Random; 3], games, 1) };
            let mut all = Vec::new();
            for shard in (1..=count).map(|number| Shard { number, count }) {
                for (place, game) in shard.games(&plan).enumerate() {
                    assert_eq!(shard.place_of(game, &plan), Some(place as u64));
                    all.push(game);
                }
            }
            all.sort_unstable();
            assert_eq!(all, (1..=games).collect::<Vec<_>>());
        }
    }
}
