//! Adds up game records. Its size depends on the game and on the limit on turns, not on the number of games.

use super::experiment::Experiment;
use super::game_record::GameRecord;
use super::plan::Plan;
use super::statistics::Sums;
use model::ordering::Arrange;
use std::collections::BTreeMap;

/// A game's branching is kept in hundredths, so that it adds up exactly.
pub(super) const BRANCHING_UNIT: u64 = 100;

pub struct Tally {
    plan: Plan,
    seats: Vec<String>,
    /// How many teams there are, counting a player who is in none.
    teams: usize,
    /// The games of rounds that are not yet whole.
    waiting: BTreeMap<u64, Vec<GameRecord>>,
    /// Without, and then with, the rule under test.
    pub(super) sides: Vec<SideTally>,
    /// What the rule under test added to each of `measures`.
    pub(super) changes: Vec<Sums>,
    /// Each seat's score.
    pub(super) scores: Vec<Sums>,
    /// The score of those who held some picks.
    pub(super) holdings: BTreeMap<Holding, Holders>,
    /// For each mix of options, the first seat's score.
    pub(super) mixes: Vec<Mix>,
}

/// The games played under one set of rules.
#[derive(Clone, Default)]
pub(super) struct SideTally {
    pub games: u64,
    /// The total of each of `measures`.
    pub measures: Vec<Sums>,
    pub wins: Vec<u64>,
    pub wins_by_bot: Vec<u64>,
    pub wins_by_first_mover: u64,
    pub draws: u64,
    pub lost: u64,
    /// For each seat, where the rules give payoffs.
    pub payoffs: Vec<Sums>,
    pub unfinished: u64,
    pub forfeits: BTreeMap<String, u64>,
    /// How many games lasted each number of turns.
    pub lengths: BTreeMap<u32, u64>,
    pub watched: u64,
    pub endings: BTreeMap<String, Usage>,
    pub rules: BTreeMap<String, Usage>,
    pub moves: BTreeMap<String, Usage>,
    pub cells: BTreeMap<String, Usage>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub times: u64,
    pub games: u64,
}

/// Picks that one seat had. A pick that every seat had cancels out, and is not counted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holding {
    One(String),
    Pair(String, String),
    /// It had the first and not the second, and a rival had the second and not the first.
    Against(String, String),
}

#[derive(Default)]
pub(super) struct Holders {
    pub score: Sums,
    /// How often the holder sat in each seat, since some seats win more than others anyway.
    pub seats: BTreeMap<usize, u64>,
}

#[derive(Clone, Default)]
pub(super) struct Mix {
    pub score: Sums,
    pub turns: Sums,
}

impl Tally {
    pub fn new(experiment: &Experiment) -> Self {
        let (plan, seats) = (experiment.plan().clone(), experiment.seats().to_vec());
        let changes = vec![Sums::default(); measures(&GameRecord::default(), &seats).len()];
        let wins = vec![0; seats.len()];
        let side = SideTally { measures: changes.clone(), wins_by_bot: wins.clone(), wins, ..SideTally::default() };
        Self {
            teams: experiment.info().sides.len(),
            waiting: BTreeMap::new(),
            sides: vec![side; plan.sides().count()],
            changes,
            scores: vec![Sums::default(); seats.len()],
            holdings: BTreeMap::new(),
            mixes: vec![Mix::default(); plan.mixes()],
            plan,
            seats,
        }
    }

    pub fn add(&mut self, mut record: GameRecord) {
        let slot = self.plan.slot(record.game);
        let side = &mut self.sides[slot.side];
        side.add(&record);
        for (seat, _) in self.seats.iter().enumerate().filter(|(_, seat)| record.is_won_by(seat)) {
            side.wins[seat] += 1;
            side.wins_by_bot[slot.bot_in(seat, self.seats.len())] += 1;
        }
        (record.watched, record.log) = (None, None);
        let mut round = self.waiting.remove(&slot.round).unwrap_or_default();
        round.push(record);
        if round.len() as u64 == self.plan.round_size() {
            self.add_round(&round);
        } else {
            self.waiting.insert(slot.round, round);
        }
    }

    /// Counts the rounds that will never be whole.
    pub(super) fn close(&mut self) {
        std::mem::take(&mut self.waiting).values().for_each(|round| self.add_round(round));
    }

    /// A win scores this much, and a draw or an unfinished game scores 1 for everybody.
    pub(super) fn win_score(&self) -> f64 {
        self.teams.max(2) as f64
    }

    fn score(&self, record: &GameRecord, seat: usize) -> i64 {
        let is_decided = record.finished && !record.is_drawn();
        if is_decided { i64::from(record.is_won_by(&self.seats[seat])) * self.win_score() as i64 } else { 1 }
    }

    fn add_round(&mut self, round: &[GameRecord]) {
        let on_side = |side| round.iter().filter(|record| self.plan.slot(record.game).side == side).collect::<Vec<_>>();
        let sides = [on_side(0), on_side(1)];
        let rows =
            |records: &[&GameRecord]| records.iter().map(|record| measures(record, &self.seats)).collect::<Vec<_>>();
        for (side, records) in self.sides.iter_mut().zip(&sides) {
            add_columns(&mut side.measures, &rows(records));
        }
        let change = |with: &&GameRecord| {
            let without = sides[0].iter().find(|without| without.game + 1 == with.game)?;
            let pairs = measures(with, &self.seats).into_iter().zip(measures(without, &self.seats));
            Some(pairs.map(|(with, without)| with - without).collect())
        };
        add_columns(&mut self.changes, &sides[1].iter().filter_map(change).collect::<Vec<_>>());
        if self.plan.balance {
            self.add_choices(round);
        }
    }

    fn add_choices(&mut self, round: &[GameRecord]) {
        let seats = 0..self.seats.len();
        let scores: Vec<Vec<_>> =
            round.iter().map(|record| seats.clone().map(|seat| self.score(record, seat)).collect()).collect();
        add_columns(&mut self.scores, &scores);
        let mix = &mut self.mixes[self.plan.slot(round[0].game).mix];
        mix.score.add_round(round.len() as u64, scores.iter().map(|scores| scores[0]).sum());
        mix.turns.add_round(round.len() as u64, round.iter().map(|record| i64::from(record.turns)).sum());
        let mut sittings: BTreeMap<Holding, Vec<(usize, i64)>> = BTreeMap::new();
        for (record, scores) in round.iter().zip(&scores) {
            for (seat, &score) in scores.iter().enumerate().take(record.picks.len()) {
                for holding in holdings(&record.picks, seat) {
                    sittings.entry(holding).or_default().push((seat, score));
                }
            }
        }
        for (holding, sittings) in sittings {
            let holders = self.holdings.entry(holding).or_default();
            holders.score.add_round(sittings.len() as u64, sittings.iter().map(|&(_, score)| score).sum());
            sittings.iter().for_each(|&(seat, _)| *holders.seats.entry(seat).or_default() += 1);
        }
    }
}

impl SideTally {
    fn add(&mut self, record: &GameRecord) {
        self.games += 1;
        self.draws += u64::from(record.is_drawn());
        self.lost += u64::from(record.lost);
        self.unfinished += u64::from(!record.finished);
        self.wins_by_first_mover += u64::from(record.first.as_ref().is_some_and(|first| record.is_won_by(first)));
        self.payoffs.resize(self.payoffs.len().max(record.payoffs.len()), Sums::default());
        self.payoffs.iter_mut().zip(&record.payoffs).for_each(|(sums, &payoff)| sums.add_round(1, payoff));
        record.forfeit.iter().for_each(|forfeit| *self.forfeits.entry(forfeit.seat.clone()).or_default() += 1);
        *self.lengths.entry(record.turns).or_default() += 1;
        if let Some(seen) = &record.watched {
            self.watched += 1;
            add_usage(&mut self.endings, seen.ending.iter().map(|ending| (ending, &1)));
            add_usage(&mut self.rules, &seen.rules);
            add_usage(&mut self.moves, &seen.moves);
            add_usage(&mut self.cells, &seen.cells);
        }
    }
}

/// What is compared between two sets of rules: each seat's win, a draw, no ending, the turns and the branching.
fn measures(record: &GameRecord, seats: &[String]) -> Vec<i64> {
    let wins = seats.iter().map(|seat| record.is_won_by(seat));
    let results = wins.chain([record.is_drawn(), !record.finished]);
    let branching = record.choices.saturating_mul(BRANCHING_UNIT) / u64::from(record.decisions.max(1));
    results.map(i64::from).chain([record.turns.into(), branching.min(1 << 40) as i64]).collect()
}

/// Adds a round, given a row of figures for each of its games.
fn add_columns(columns: &mut [Sums], rows: &[Vec<i64>]) {
    for (column, sums) in columns.iter_mut().enumerate() {
        sums.add_round(rows.len() as u64, rows.iter().map(|row| row[column]).sum());
    }
}

fn add_usage<'a>(usage: &mut BTreeMap<String, Usage>, counts: impl IntoIterator<Item = (&'a String, &'a u32)>) {
    for (name, &times) in counts {
        let usage = usage.entry(name.clone()).or_default();
        usage.times += u64::from(times);
        usage.games += 1;
    }
}

fn holdings(picks: &[Vec<String>], seat: usize) -> Vec<Holding> {
    let own = &picks[seat];
    let rivals = || picks.iter().enumerate().filter(|&(other, _)| other != seat).map(|(_, picks)| picks);
    let sets_apart =
        |held: &[&String]| picks.len() == 1 || rivals().any(|rival| held.iter().any(|pick| !rival.contains(pick)));
    let mut holdings = Vec::new();
    for (place, pick) in own.iter().enumerate() {
        holdings.extend(sets_apart(&[pick]).then(|| Holding::One(pick.clone())));
        let partners = own[place + 1..].iter().filter(|partner| sets_apart(&[pick, partner]));
        holdings.extend(partners.map(|partner| Holding::Pair(pick.clone(), partner.clone())));
        let answers = rivals().filter(|rival| !rival.contains(pick)).flatten().filter(|answer| !own.contains(answer));
        holdings.extend(answers.map(|answer| Holding::Against(pick.clone(), answer.clone())));
    }
    holdings.arrange();
    holdings.dedup();
    holdings
}
