//! Gathers records into rounds, which are what every figure adds up.

use super::fixture::Fixture;
use super::game_record::GameRecord;
use super::plan::Plan;
use model::ordering::Arrange;
use std::collections::BTreeMap;

/// Games that share a seed, in the order of their numbers. There is at least one.
pub(super) struct Round {
    pub games: Vec<(Fixture, GameRecord)>,
}

/// The rounds that are not yet whole, by their first games' numbers.
#[derive(Default)]
pub(super) struct Rounds(BTreeMap<u64, Vec<(Fixture, GameRecord)>>);

impl Round {
    /// That of its first game.
    pub fn fixture(&self) -> Fixture {
        self.games[0].0
    }

    pub fn records(&self) -> impl Iterator<Item = &GameRecord> + Clone {
        self.games.iter().map(|(_, record)| record)
    }

    /// Whether the pick, if there is one, came to its holder in any of the games. It may not have been on offer.
    pub fn is_held(&self, plan: &Plan) -> bool {
        let held = |(fixture, record): &'_ (Fixture, GameRecord)| {
            let picks = fixture.holder.and_then(|holder| record.picks.get(holder));
            plan.pick().is_none_or(|pick| picks.is_some_and(|picks| pick.is_among(picks)))
        };
        self.games.iter().any(held)
    }

    fn new(mut games: Vec<(Fixture, GameRecord)>) -> Self {
        games.arrange_by_key(|(_, record)| record.game);
        Self { games }
    }
}

impl Rounds {
    /// The record's round, if that is now whole.
    pub fn add(&mut self, plan: &Plan, record: GameRecord) -> Option<Round> {
        let numbers = Some(plan.round_around(record.game)).filter(|numbers| numbers.contains(&record.game))?;
        let games = self.0.entry(numbers.start).or_default();
        games.push((plan.fixture(record.game), record));
        (games.len() as u64 == numbers.end - numbers.start).then(|| self.0.remove(&numbers.start).map(Round::new))?
    }

    pub fn into_unfinished(self) -> impl Iterator<Item = Round> {
        self.0.into_values().map(Round::new)
    }
}
