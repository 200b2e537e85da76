//! Adds up the records of `simulate` and `balance`. Its size depends on the game, and hardly on the number of games.

use super::experiment::Experiment;
use super::game_record::{GameRecord, RuleActivity};
use super::rankings::Rankings;
use super::rounds::Round;
use super::statistics::{Reading, Sums};
use std::collections::BTreeMap;

/// Picks one table of counts out of what was seen in a game.
type Counts = fn(&RuleActivity) -> Vec<(&String, u32)>;

pub(super) struct Tally {
    /// Without, and then with, the rule under test.
    pub sides: Vec<SideTally>,
    /// What the rule under test added to each of `measures`, and to each seat's payoff.
    pub changes: Vec<Sums>,
    pub payoff_changes: Vec<Sums>,
    pub rankings: Rankings,
}

/// The games played under one set of rules.
#[derive(Clone, Default)]
pub(super) struct SideTally {
    pub games: u64,
    /// Each of `measures`.
    pub measures: Vec<Sums>,
    pub wins_by_bot: Vec<Sums>,
    pub wins_by_first_mover: Sums,
    pub lost: Sums,
    /// For each team or lone player: its part of all the wins, or its score where there are payoffs.
    pub standings: Vec<Sums>,
    /// For each seat, where the rules give payoffs.
    pub payoffs: Vec<Sums>,
    pub forfeits: BTreeMap<String, u64>,
    /// How many games lasted each number of turns.
    pub lengths: BTreeMap<u32, u64>,
    pub watched: Sums,
    pub endings: BTreeMap<String, Usage>,
    pub rules: BTreeMap<String, Usage>,
    pub moves: BTreeMap<String, Usage>,
    pub cells: BTreeMap<String, u64>,
}

#[derive(Clone, Default)]
pub(super) struct Usage {
    pub times: u64,
    /// Whether it was used, in the rounds where it ever was.
    pub games: Sums,
}

impl Tally {
    pub fn new(experiment: &Experiment) -> Self {
        let (scoring, sums) = (&experiment.scoring, |count| vec![Sums::default(); count]);
        let (seats, changes) = (scoring.seats.len(), sums(measures(&GameRecord::default(), &scoring.seats).len()));
        let side = SideTally {
            measures: changes.clone(),
            wins_by_bot: sums(seats),
            standings: sums(scoring.sides.len()),
            payoffs: sums(seats),
            ..SideTally::default()
        };
        let sides = vec![side; experiment.plan().sides().count()];
        Self { sides, changes, payoff_changes: sums(seats), rankings: Rankings::new(experiment) }
    }

    pub fn add(&mut self, experiment: &Experiment, round: &Round) {
        let (scoring, lesson) = (&experiment.scoring, round.fixture().lesson);
        for (number, side) in self.sides.iter_mut().enumerate() {
            side.add(experiment, round, number);
        }
        let is_pair =
            |pair: &&[(_, GameRecord)]| pair[0].1.game + 1 == pair[1].1.game && pair[1].1.game.is_multiple_of(2);
        let pairs = round.games.windows(2).filter(|_| self.sides.len() > 1).filter(is_pair);
        let pairs: Vec<_> = pairs.map(|pair| (&pair[1].1, &pair[0].1)).collect();
        let change = |(with, without): &(&GameRecord, &GameRecord)| {
            let both = measures(with, &scoring.seats).into_iter().zip(measures(without, &scoring.seats));
            both.map(|(with, without)| with.above(without)).collect()
        };
        add_columns(&mut self.changes, lesson, &pairs.iter().map(change).collect::<Vec<_>>());
        for (seat, sums) in self.payoff_changes.iter_mut().enumerate().filter(|_| scoring.has_payoffs) {
            let gains = pairs.iter().map(|(with, without)| scoring.payoff(with, seat) - scoring.payoff(without, seat));
            sums.add(lesson, gains.map(Reading::of));
        }
        if experiment.plan().balance {
            self.rankings.add(scoring, round);
        }
    }
}

impl SideTally {
    fn add(&mut self, experiment: &Experiment, round: &Round, side: usize) {
        let (scoring, lesson) = (&experiment.scoring, round.fixture().lesson);
        let (seats, games) = (&scoring.seats, || round.games.iter().filter(|(fixture, _)| fixture.side == side));
        let records: Vec<_> = games().map(|(_, record)| record).collect();
        let each =
            |read: &dyn Fn(&GameRecord) -> Reading| records.iter().map(|record| read(record)).collect::<Vec<_>>();
        add_columns(
            &mut self.measures,
            lesson,
            &records.iter().map(|record| measures(record, seats)).collect::<Vec<_>>(),
        );
        self.lost.add(lesson, each(&|record| Reading::of(record.lost)));
        let has_first_won = |record: &GameRecord| record.first.as_ref().is_some_and(|first| record.is_won_by(first));
        self.wins_by_first_mover.add(lesson, each(&|record| Reading::of(has_first_won(record))));
        for (bot, sums) in self.wins_by_bot.iter_mut().enumerate() {
            let seat_in = |rotation| &seats[(bot + seats.len() - rotation) % seats.len()];
            sums.add(lesson, games().map(|(fixture, record)| Reading::of(record.is_won_by(seat_in(fixture.rotation)))));
        }
        for (sums, &(_, seat)) in self.standings.iter_mut().zip(&scoring.sides) {
            let part_of_wins = |record: &GameRecord| Reading {
                total: record.is_won_by(&seats[seat]).into(),
                weight: scoring.sides.iter().filter(|side| record.is_won_by(&seats[side.1])).count() as i128,
            };
            let score = |record: &GameRecord| scoring.score(record, seat);
            sums.add(lesson, if scoring.goes_by_payoff() { each(&score) } else { each(&part_of_wins) });
        }
        for (seat, sums) in self.payoffs.iter_mut().enumerate() {
            sums.add(lesson, records.iter().filter_map(|record| record.payoffs.get(seat).copied()).map(Reading::of));
        }
        for record in &records {
            self.games += 1;
            record.forfeit.iter().for_each(|forfeit| *self.forfeits.entry(forfeit.seat.clone()).or_default() += 1);
            *self.lengths.entry(record.turns).or_default() += 1;
        }
        self.add_watched(lesson, &records.iter().filter_map(|record| record.watched.as_ref()).collect::<Vec<_>>());
    }

    fn add_watched(&mut self, lesson: u32, games: &[&RuleActivity]) {
        self.watched.add(lesson, games.iter().map(|_| Reading::of(1)));
        let tables: [(_, Counts); 3] = [
            (&mut self.endings, |seen| seen.ending.iter().map(|ending| (ending, 1)).collect()),
            (&mut self.rules, |seen| seen.rules.iter().map(|(name, &times)| (name, times)).collect()),
            (&mut self.moves, |seen| seen.moves.iter().map(|(name, &times)| (name, times)).collect()),
        ];
        for (table, counts) in tables {
            let mut found: BTreeMap<_, Vec<u64>> = BTreeMap::new();
            for (name, times) in games.iter().flat_map(|seen| counts(seen)) {
                found.entry(name).or_default().push(times.into());
            }
            for (name, times) in found {
                let usage = table.entry(name.clone()).or_default();
                usage.times += times.iter().sum::<u64>();
                usage.games.add(lesson, (0..games.len()).map(|game| Reading::of(game < times.len())));
            }
        }
        for (cell, &times) in games.iter().flat_map(|seen| &seen.cells) {
            *self.cells.entry(cell.clone()).or_default() += u64::from(times);
        }
    }
}

/// What is compared between two sets of rules: each seat's win, a draw, no ending, the turns and the branching.
fn measures(record: &GameRecord, seats: &[String]) -> Vec<Reading> {
    let wins = seats.iter().map(|seat| record.is_won_by(seat));
    let results = wins.chain([record.is_drawn(), !record.finished]).map(Reading::of);
    results.chain([Reading::of(record.turns), record.branching()]).collect()
}

/// Adds a round, given a row of readings for each of its games.
fn add_columns(columns: &mut [Sums], lesson: u32, rows: &[Vec<Reading>]) {
    for (column, sums) in columns.iter_mut().enumerate() {
        sums.add(lesson, rows.iter().map(|row| row[column]));
    }
}
