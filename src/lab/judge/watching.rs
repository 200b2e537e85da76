//! Adds up what a rule's clauses and moves did in the games that were watched.

use crate::experiment::Experiment;
use crate::game_record::{ClauseUse, GameRecord, RuleActivity};
use crate::statistics::{Reading, Sums};
use std::collections::BTreeMap;

/// Whose wins are looked at. Which seat a rule favours is known only at the end, so all are kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Viewpoint {
    Holder,
    Seat(usize),
    /// For each clause, whoever first set it off.
    Doer,
}

/// The games that were watched.
#[derive(Default)]
pub struct Reasons {
    pub games: u64,
    pub clauses: BTreeMap<String, ClauseTally>,
    pub results: BTreeMap<Viewpoint, Results>,
}

#[derive(Default)]
pub struct ClauseTally {
    pub games: u64,
    pub times: u64,
    pub first_turns: u64,
    /// In the games in which it did not act, and in those in which it did.
    pub scores: BTreeMap<Viewpoint, [Sums; 2]>,
}

#[derive(Default)]
pub struct Results {
    /// The turns that the lost games took, and those that were won.
    pub turns: [Sums; 2],
    /// How many of the lost games ended in each way, and of those that were won.
    pub endings: [BTreeMap<String, u64>; 2],
}

impl Reasons {
    /// `games` are a round's with the rule, each with its holder if it has one.
    pub fn add(&mut self, experiment: &Experiment, lesson: u32, games: &[(usize, &GameRecord)]) {
        let (Some(contrast), scoring) = (&experiment.contrast, &experiment.scoring) else { return };
        let has_holder = experiment.plan().pick().is_some();
        let watched = games.iter().filter_map(|&(holder, record)| Some((holder, record, record.watched.as_ref()?)));
        let watched: Vec<(usize, &GameRecord, &RuleActivity)> = watched.collect();
        let seats = scoring.sides.iter().map(|side| Viewpoint::Seat(side.1)).chain([Viewpoint::Doer]);
        let viewpoints: Vec<_> = if has_holder { vec![Viewpoint::Holder] } else { seats.collect() };
        let seat_of = |viewpoint, holder, used: Option<&ClauseUse>| match viewpoint {
            Viewpoint::Holder => Some(holder),
            Viewpoint::Seat(seat) => Some(seat),
            Viewpoint::Doer => used?.seat.filter(|&seat| seat < scoring.seats.len()),
        };
        self.games += watched.len() as u64;
        for name in contrast.clauses.values() {
            let tally = self.clauses.entry(name.clone()).or_default();
            for used in watched.iter().filter_map(|(_, _, seen)| seen.clauses.get(name)) {
                tally.games += 1;
                tally.times += u64::from(used.times);
                tally.first_turns += u64::from(used.turn);
            }
            for &viewpoint in &viewpoints {
                for (sums, has_acted) in tally.scores.entry(viewpoint).or_default().iter_mut().zip([false, true]) {
                    let score = |&(holder, record, seen): &(usize, &GameRecord, &RuleActivity)| {
                        let used = Some(seen.clauses.get(name)).filter(|used| used.is_some() == has_acted)?;
                        Some(scoring.score(record, seat_of(viewpoint, holder, used)?))
                    };
                    sums.add(lesson, watched.iter().filter_map(score));
                }
            }
        }
        for &(holder, record, seen) in watched.iter().filter(|game| game.1.is_decided()) {
            for (viewpoint, seat) in viewpoints.iter().filter_map(|&it| Some((it, seat_of(it, holder, None)?))) {
                let (results, is_won) =
                    (self.results.entry(viewpoint).or_default(), scoring.lead(record, seat).total > 0);
                results.turns[usize::from(is_won)].add(lesson, [Reading::of(record.turns)]);
                if let Some(ending) = &seen.ending {
                    *results.endings[usize::from(is_won)].entry(ending.clone()).or_default() += 1;
                }
            }
        }
    }
}
