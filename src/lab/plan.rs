//! What a run is to play, and how its games are numbered and shared out.

use bots::BotSpec;
use bots::guest::Entrant;
use game::Recipe;
use model::source::SourceFile;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// Everything that fixes a run. With a game's number it fixes that game, unless a bot thinks by the clock.
///
/// Games are numbered from 1, and come in rounds that share a seed: each seating of the bots, without and then
/// with the rule under test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub rules: Recipe,
    pub versus: Option<Versus>,
    /// Options that take each mix of their values in turn, from one round to the next.
    pub vary: Vec<Variation>,
    /// The decisions that begin every game, as typed.
    pub opening: Vec<String>,
    pub players: Vec<Entrant>,
    /// Whether the bots move round the table from one game of a round to the next.
    pub swap_seats: bool,
    /// Whether set-up choices are drawn at random, and ranked along with the options.
    pub balance: bool,
    /// Whether the sides are dealt different picks, and each seat has the same seed all through a round.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paired: bool,
    /// With `versus`, this many are played on each side.
    pub games: u64,
    pub seed: u64,
    pub max_turns: u64,
    /// How many games, from the first, are watched for rules, endings and cells. Watching is slow.
    pub watch: u64,
}

/// The rule under test, and the game with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Versus {
    pub name: String,
    pub rules: Recipe,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variation {
    pub option: String,
    pub values: Vec<String>,
}

/// Where a game stands in its run.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlaceInRun {
    /// From 0.
    pub round: u64,
    /// How many seats along the bots have moved.
    pub rotation: usize,
    /// 1 with the rule under test, and otherwise 0.
    pub side: usize,
    /// Which mix of the varied options.
    pub mix: usize,
}

impl Plan {
    pub const MAX_TURNS: u64 = 1000;
    pub const WATCH: u64 = 2000;
    /// Keeps every sum of squares in a tally within its integer.
    pub const MOST_GAMES: u64 = 1_000_000_000_000;

    /// A plain run, with each bot in its own seat.
    pub fn new(rules: Recipe, players: Vec<BotSpec>, games: u64, seed: u64) -> Self {
        Self {
            rules,
            versus: None,
            vary: Vec::new(),
            opening: Vec::new(),
            players: players.into_iter().map(Entrant::Bot).collect(),
            swap_seats: false,
            balance: false,
            paired: false,
            games,
            seed,
            max_turns: Self::MAX_TURNS,
            watch: Self::WATCH,
        }
    }

    /// The number of the last game.
    pub fn total_games(&self) -> u64 {
        self.games.saturating_mul(self.sides().count() as u64)
    }

    /// The rules without, and then with, the rule under test.
    pub(super) fn sides(&self) -> impl Iterator<Item = &Recipe> {
        [&self.rules].into_iter().chain(self.versus.as_ref().map(|versus| &versus.rules))
    }

    pub(super) fn round_size(&self) -> u64 {
        (self.sides().count() * self.rotations()) as u64
    }

    fn rotations(&self) -> usize {
        if self.swap_seats { self.players.len().max(1) } else { 1 }
    }

    pub(super) fn mixes(&self) -> usize {
        self.vary.iter().fold(1, |product, variation| product.saturating_mul(variation.values.len()))
    }

    /// Each varied option with its value in one mix.
    pub(super) fn options_in(&self, mut mix: usize) -> impl Iterator<Item = (&String, &String)> {
        self.vary.iter().map(move |Variation { option, values }| {
            let value = &values[mix % values.len()];
            mix /= values.len();
            (option, value)
        })
    }

    pub(super) fn slot(&self, game: u64) -> PlaceInRun {
        let (round, place) = ((game - 1) / self.round_size(), ((game - 1) % self.round_size()) as usize);
        let sides = self.sides().count();
        PlaceInRun { round, rotation: place / sides, side: place % sides, mix: (round % self.mixes() as u64) as usize }
    }

    pub(super) fn is_watched(&self, game: u64) -> bool {
        (game - 1) / (self.sides().count() as u64) < self.watch
    }

    /// This plan under the rules that a run began with, if only the program's own files have changed since.
    pub fn under_rules_of(mut self, begun: &Plan) -> Self {
        let shipped = game::load::shipped_files();
        let is_same = |(old, new): (&SourceFile, &SourceFile)| {
            old.text == new.text || (old.name == new.name && shipped.iter().any(|file| file.text == new.text))
        };
        let own = [&mut self.rules].into_iter().chain(self.versus.as_mut().map(|versus| &mut versus.rules));
        for (new, old) in own.zip(begun.sides()) {
            if old.files.len() == new.files.len() && old.files.iter().zip(&new.files).all(is_same) {
                new.files.clone_from(&old.files);
            }
        }
        self
    }

    /// The first way in which another plan differs, in words. Where the rule files were kept does not count.
    pub(super) fn difference(&self, other: &Plan) -> Option<&'static str> {
        fn texts(plan: &Plan) -> impl Iterator<Item = (Vec<&String>, &Vec<String>)> {
            plan.sides().map(|recipe| (recipe.files.iter().map(|file| &file.text).collect(), &recipe.without))
        }
        let differences = [
            (self.balance != other.balance, "another command"),
            (self.paired != other.paired, "another way of dealing picks"),
            (texts(self).ne(texts(other)), "other rules"),
            (self.rules.options != other.rules.options || self.vary != other.vary, "other options"),
            (self.opening != other.opening, "another --opening"),
            (self.players != other.players, "other --players"),
            (self.swap_seats != other.swap_seats, "another choice of --swap-seats"),
            (self.games != other.games, "another number of --games"),
            (self.seed != other.seed, "another --seed"),
            (self.max_turns != other.max_turns, "another --max-turns"),
            (self.watch != other.watch, "another --watch"),
        ];
        differences.into_iter().find_map(|(differs, how)| differs.then_some(how))
    }
}

impl PlaceInRun {
    /// Which of the plan's players sits in a seat.
    pub fn bot_in(self, seat: usize, seats: usize) -> usize {
        (seat + self.rotation) % seats
    }
}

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

    /// The numbers of its games, in order.
    pub fn games(self, plan: &Plan) -> impl Iterator<Item = u64> + Send + use<> {
        let size = plan.round_size();
        let first = u64::from(self.number - 1);
        (0..self.size(plan)).map(move |place| (first + place / size * u64::from(self.count)) * size + place % size + 1)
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

#[cfg(test)]
mod tests {
    use super::{BotSpec, Plan, Recipe, Shard};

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
