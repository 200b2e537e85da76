//! Adds up a verdict's rounds.

use super::watching::Reasons;
use crate::experiment::Experiment;
use crate::fixture::{Fixture, RoundKind};
use crate::game_record::{GameRecord, Influence};
use crate::rounds::Round;
use crate::statistics::{Estimate, Reading, Sums};
use std::collections::BTreeMap;
use std::sync::OnceLock;

#[derive(Default)]
pub struct Evidence {
    pub(super) rounds: u64,
    /// Of every sort.
    pub(super) games: u64,
    pub(super) strong: Scores,
    pub(super) weak: Scores,
    all_sides: Sums,
    /// For each seat, where the rule binds everybody: its score, its wins and its payoff.
    pub(super) seats: Vec<[Compared; 3]>,
    /// For each seat, as the holder of a pick.
    pub(super) holders: Vec<HolderIn>,
    /// The holder's score when the rivals took a real pick in its place: any, and each.
    pub(super) against_others: Sums,
    pub(super) against: BTreeMap<String, Sums>,
    pub(super) draws: Compared,
    pub(super) unfinished: Compared,
    /// The stronger bot's score against the weaker.
    pub(super) skill: Compared,
    /// Turns, choices at a decision, changes of lead, and the holder's payoff.
    pub(super) amounts: [Compared; 4],
    /// Whether the rule changed the choices in a game, or more; and whether it changed the game's course.
    pub(super) touched: Sums,
    pub(super) steered: Sums,
    /// Whether it had a part in any random game, once that has been looked into.
    pub(super) acts_by_chance: OnceLock<bool>,
    /// The score of a seat that had another pick, when a rival did not.
    pub(super) others: BTreeMap<String, Sums>,
    /// The holder's score when they also had another pick.
    pub(super) partners: BTreeMap<String, Sums>,
    pub(super) reasons: Reasons,
    /// The shortest game that the rule lost for its holder; and that it won, or decided for anybody.
    pub(super) examples: [Option<GameRecord>; 2],
}

/// The holder's score or the first seat's, between bots of one strength.
#[derive(Default)]
pub(super) struct Scores {
    pub score: Sums,
    /// For a rule that binds everybody.
    pub gain: Sums,
}

/// A measure with and without the rule.
#[derive(Clone, Default)]
pub(super) struct Compared {
    pub with: Sums,
    pub without: Sums,
    pub change: Sums,
}

#[derive(Clone, Default)]
pub(super) struct HolderIn {
    pub score: Sums,
    /// The seat's score when nobody holds the pick.
    pub unheld: Sums,
    /// How much more the holder scores here than in the other seats; and how much more the pick adds here.
    pub lead: Sums,
    pub extra_gain: Sums,
}

/// A round's games, by what they are for.
struct Arms<'a> {
    lesson: u32,
    /// The games with the rule, each with its holder or else the first seat.
    with: Vec<(usize, &'a GameRecord)>,
    /// The game without the rule, or with nobody holding it.
    control: Option<&'a GameRecord>,
    /// Where the rule binds everybody: a game in which nobody holds it, and any game without it.
    bound: Option<(&'a GameRecord, Option<&'a GameRecord>)>,
}

impl<'a> Arms<'a> {
    fn of(experiment: &Experiment, round: &'a Round) -> Self {
        let (plan, lesson) = (experiment.plan(), round.fixture().lesson);
        let unheld =
            |side| round.games.iter().find(|(it, _)| it.side == side && it.holder.is_none()).map(|game| &game.1);
        let (with, without) = if plan.versus.is_some() { (unheld(1), unheld(0)) } else { (unheld(0), None) };
        let bound = with.map(|with| (with, without)).filter(|_| plan.pick().is_none_or(|pick| pick.binds_all));
        if plan.pick().is_none() {
            return Self { lesson, with: Vec::from_iter(with.map(|record| (0, record))), control: without, bound };
        }
        let held = round.games.iter().filter_map(|(fixture, record)| Some((fixture.holder?, record)));
        Self { lesson, with: held.collect(), control: with, bound }
    }

    fn each(&self, read: impl Fn(usize, &GameRecord) -> Reading) -> Vec<Reading> {
        self.with.iter().map(|&(seat, record)| read(seat, record)).collect()
    }

    fn compare(&self, compared: &mut Compared, read: &dyn Fn(usize, &GameRecord) -> Reading) {
        compared.with.add(self.lesson, self.each(read));
        if let Some(control) = self.control {
            compared.without.add(self.lesson, self.each(|seat, _| read(seat, control)));
            let changes = self.with.iter().map(|&(seat, record)| [record, control].map(|game| read(seat, game)));
            compared
                .change
                .add(self.lesson, changes.filter(|pair| pair[1].weight > 0).map(|[with, without]| with.above(without)));
        }
    }
}

impl Evidence {
    pub(crate) fn new(experiment: &Experiment) -> Self {
        let seats = experiment.scoring.seats.len();
        Self { seats: vec![Default::default(); seats], holders: vec![HolderIn::default(); seats], ..Self::default() }
    }

    pub(super) fn score(&self) -> Estimate {
        self.strong.score.share()
    }

    pub(super) fn even(&self, experiment: &Experiment) -> f64 {
        experiment.scoring.even_given(&self.all_sides)
    }

    /// Whether the bots had a rival, and anything to decide.
    pub(super) fn can_show_skill(&self, experiment: &Experiment) -> bool {
        let [_, _, changes_of_lead, _] = &self.amounts;
        !experiment.scoring.is_solitary() && changes_of_lead.with.rounds > 0
    }

    /// How far the intervals that the answer rests on reach.
    pub(super) fn reach(&self) -> f64 {
        let against_others = if self.against_others.rounds > 0 { self.against_others.share().reach() } else { 0.0 };
        self.score().reach().max(against_others / 1.5)
    }

    pub(crate) fn add(&mut self, experiment: &Experiment, round: &Round) {
        let (scoring, fixture, arms) = (&experiment.scoring, round.fixture(), Arms::of(experiment, round));
        self.rounds += 1;
        self.games += round.games.len() as u64;
        if !round.is_held(experiment.plan()) {
            return;
        }
        let score = arms.each(|seat, record| scoring.score(record, seat));
        let scores = match fixture.kind {
            RoundKind::Uneven(strong) => {
                let with = arms.with.iter().map(|&(_, record)| (strong, record)).collect();
                return self.skill.add_scores(experiment, &Arms { with, ..arms });
            }
            RoundKind::AgainstOthers => return self.add_against(experiment, fixture, &score),
            RoundKind::Weak => &mut self.weak,
            _ => &mut self.strong,
        };
        scores.score.add(arms.lesson, score.iter().copied());
        if let Some((with, Some(without))) = arms.bound {
            scores.gain.add(arms.lesson, [scoring.gain(with, without, 0)]);
        }
        if fixture.kind == RoundKind::Main {
            self.add_play(experiment, &arms);
            self.add_seats(experiment, &arms);
            if let Some(pick) = experiment.plan().pick() {
                if !pick.has_blank {
                    self.add_against(experiment, fixture, &score);
                }
                self.add_holders(experiment, &arms);
                self.add_picks(experiment, fixture, &arms);
            }
            self.reasons.add(experiment, arms.lesson, &arms.with);
            self.look_for_example(experiment, &arms);
        }
    }

    fn add_against(&mut self, experiment: &Experiment, fixture: Fixture, score: &[Reading]) {
        let each = self.against.entry(experiment.plan().stand_in(fixture).into()).or_default();
        for sums in [each, &mut self.against_others] {
            sums.add(fixture.lesson, score.iter().copied());
        }
    }

    fn add_play(&mut self, experiment: &Experiment, arms: &Arms) {
        let scoring = &experiment.scoring;
        self.all_sides.add(arms.lesson, arms.with.iter().flat_map(|(_, record)| scoring.all_sides(record)));
        arms.compare(&mut self.draws, &|_, record| Reading::of(record.is_drawn()));
        arms.compare(&mut self.unfinished, &|_, record| Reading::of(!record.finished));
        let [turns, choices, leads, payoff] = &mut self.amounts;
        arms.compare(turns, &|_, record| Reading::of(record.turns));
        arms.compare(choices, &|_, record| record.branching());
        arms.compare(leads, &|_, record| record.changes_of_lead.map(Reading::of).unwrap_or_default());
        if scoring.has_payoffs && experiment.plan().pick().is_some() {
            arms.compare(payoff, &|seat, record| Reading::of(scoring.payoff(record, seat)));
        }
        let influences = || arms.with.iter().filter_map(|(_, record)| influence_in(record));
        self.touched.add(arms.lesson, influences().map(|influence| Reading::of(influence > Influence::None)));
        self.steered.add(arms.lesson, influences().map(|influence| Reading::of(influence == Influence::Course)));
    }

    fn add_seats(&mut self, experiment: &Experiment, arms: &Arms) {
        let (Some((with, control)), scoring) = (arms.bound, &experiment.scoring) else { return };
        for (seat, [score, wins, payoff]) in self.seats.iter_mut().enumerate() {
            let arms = Arms { with: vec![(seat, with)], control, ..*arms };
            score.add_scores(experiment, &arms);
            if scoring.has_payoffs {
                arms.compare(wins, &|seat, record| Reading::of(record.is_won_by(&scoring.seats[seat])));
                arms.compare(payoff, &|seat, record| Reading::of(scoring.payoff(record, seat)));
            }
        }
    }

    fn add_holders(&mut self, experiment: &Experiment, arms: &Arms) {
        let scoring = &experiment.scoring;
        let leads = arms.each(|seat, record| scoring.lead(record, seat));
        let gains = arms.control.map(|control| arms.each(|seat, record| scoring.gain(record, control, seat)));
        for (holder, &(seat, record)) in self.holders.iter_mut().zip(&arms.with) {
            holder.score.add(arms.lesson, [scoring.score(record, seat)]);
            holder.unheld.add(arms.lesson, arms.control.map(|control| scoring.score(control, seat)));
            holder.lead.add(arms.lesson, [above_the_rest(&leads, seat)]);
            holder.extra_gain.add(arms.lesson, gains.as_ref().map(|gains| above_the_rest(gains, seat)));
        }
    }

    /// The rule sits in every seat in turn while the other picks stay, so it cancels out of their scores.
    fn add_picks(&mut self, experiment: &Experiment, fixture: Fixture, arms: &Arms) {
        let (dealer, mut others, mut partners) = (experiment.dealer(fixture), BTreeMap::new(), BTreeMap::new());
        for &(holder, record) in &arms.with {
            for (seat, picks) in record.picks.iter().enumerate() {
                for pick in picks.iter().filter(|pick| !dealer.is_subject(pick)) {
                    let sets_apart = record.picks.iter().any(|rivals| !rivals.contains(pick));
                    for (found, counts) in [(&mut others, sets_apart), (&mut partners, seat == holder)] {
                        let score = counts.then(|| experiment.scoring.score(record, seat));
                        found.entry(pick).or_insert_with(Vec::new).extend(score);
                    }
                }
            }
        }
        for (totals, found) in [(&mut self.others, others), (&mut self.partners, partners)] {
            found
                .into_iter()
                .for_each(|(pick, scores)| totals.entry(pick.clone()).or_default().add(arms.lesson, scores));
        }
    }

    /// The rule decided a game if it changed its course, and the result went with it.
    fn look_for_example(&mut self, experiment: &Experiment, arms: &Arms) {
        let scoring = &experiment.scoring;
        let leads = arms.each(|seat, record| scoring.lead(record, seat));
        for &(_, record) in &arms.with {
            let is_changed =
                |control| (0..scoring.seats.len()).any(|seat| scoring.gain(record, control, seat).total != 0);
            let kind = match experiment.plan().pick() {
                Some(_) if leads.iter().all(|lead| lead.total < 0) => 0,
                Some(_) if leads.iter().all(|lead| lead.total > 0) => 1,
                None if arms.control.is_some_and(is_changed) => 1,
                _ => continue,
            };
            let length = |record: &GameRecord| (record.turns, record.game);
            let is_shorter = self.examples[kind].as_ref().is_none_or(|example| length(record) < length(example));
            if is_shorter && record.finished && influence_in(record) == Some(Influence::Course) {
                self.examples[kind] = Some(record.clone());
            }
        }
    }
}

impl Compared {
    fn add_scores(&mut self, experiment: &Experiment, arms: &Arms) {
        let scoring = &experiment.scoring;
        self.with.add(arms.lesson, arms.each(|seat, record| scoring.score(record, seat)));
        if let Some(control) = arms.control {
            self.without.add(arms.lesson, arms.each(|seat, _| scoring.score(control, seat)));
            self.change.add(arms.lesson, arms.each(|seat, record| scoring.gain(record, control, seat)));
        }
    }
}

fn influence_in(record: &GameRecord) -> Option<Influence> {
    record.watched.as_ref()?.influence
}

/// How far one of some readings lies above the mean of the others.
fn above_the_rest(readings: &[Reading], place: usize) -> Reading {
    let count = readings.len() as i128;
    let (total, weight) = readings.iter().fold((0, 0), |sum, it| (sum.0 + it.total, sum.1 + it.weight));
    Reading { total: count * (count * readings[place].total - total), weight: (count - 1) * weight }
}
