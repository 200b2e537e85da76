//! Adds up the games of each mix of values, and says how far each is from the aim.

use super::grid::Grid;
use crate::LabError;
use crate::experiment::Experiment;
use crate::fixture::RoundKind;
use crate::inquiry::ScoreAim;
use crate::report::Standing;
use crate::rounds::Round;
use crate::statistics::{Estimate, Reading, Sums};
use std::collections::BTreeMap;

/// Games that never end are even, and so is a card that nobody can afford. Neither will do.
const MOST_UNFINISHED: f64 = 0.3;
const LEAST_HELD: f64 = 0.2;
/// Of two mixes that come as near to the aim, the smaller edit is better. This is its weight, in tolerances.
const EDIT_WEIGHT: f64 = 0.04;

#[derive(Default)]
pub struct Trials {
    pub(super) searched: BTreeMap<usize, Trial>,
    pub(super) confirmed: BTreeMap<usize, Trial>,
    /// The mixes that do not compile, or failed in play.
    pub(super) rejected: BTreeMap<usize, LabError>,
    pub(super) games: u64,
}

/// The games of one mix.
#[derive(Default)]
pub(super) struct Trial {
    pub rounds: u64,
    /// The holder's score, or else each side's.
    pub scores: Vec<Sums>,
    all_sides: Sums,
    pub turns: Sums,
    pub draws: Sums,
    pub unfinished: Sums,
    /// Whether the pick came to its holder.
    pub held: Sums,
}

/// How far one figure is from its aim, in tolerances: from -1 to 1 will do.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub estimate: Estimate,
    /// Whether any place from -1 to 1 is as good as the middle.
    pub is_band: bool,
}

impl Trials {
    pub(crate) fn add(&mut self, experiment: &Experiment, round: &Round) {
        let (scoring, fixture, has_pick) = (&experiment.scoring, round.fixture(), experiment.plan().pick().is_some());
        let trials = if fixture.kind == RoundKind::Confirming { &mut self.confirmed } else { &mut self.searched };
        let (trial, lesson) = (trials.entry(fixture.mix).or_default(), fixture.lesson);
        self.games += round.games.len() as u64;
        trial.rounds += 1;
        trial.scores.resize(if has_pick { 1 } else { scoring.sides.len() }, Sums::default());
        trial.turns.add(lesson, round.records().map(|record| Reading::of(record.turns)));
        trial.draws.add(lesson, round.records().map(|record| Reading::of(record.is_drawn())));
        trial.unfinished.add(lesson, round.records().map(|record| Reading::of(!record.finished)));
        trial.held.add(lesson, [Reading::of(round.is_held(experiment.plan()))]);
        if round.is_held(experiment.plan()) {
            trial.all_sides.add(lesson, round.records().flat_map(|record| scoring.all_sides(record)));
            for (sums, &(_, seat)) in trial.scores.iter_mut().zip(&scoring.sides) {
                sums.add(
                    lesson,
                    round.games.iter().map(|(game, record)| scoring.score(record, game.holder.unwrap_or(seat))),
                );
            }
        }
    }

    pub(crate) fn reject(&mut self, mix: usize, error: LabError) {
        self.rejected.entry(mix).or_insert(error);
    }

    /// The mixes that have been searched, and can be played.
    pub(super) fn sound(&self) -> impl Iterator<Item = (usize, &Trial)> {
        self.searched.iter().filter(|(mix, _)| !self.rejected.contains_key(mix)).map(|(&mix, trial)| (mix, trial))
    }

    /// Whether a mix clearly missed the aim on fresh seeds.
    pub(super) fn has_failed(&self, experiment: &Experiment, mix: usize) -> bool {
        self.confirmed.get(&mix).is_some_and(|trial| trial.will_do(experiment) == Some(false))
    }

    /// The mixes that may yet meet the aim.
    pub(super) fn hopeful(&self, experiment: &Experiment) -> impl Iterator<Item = usize> {
        let is_hopeful = move |&(mix, trial): &(usize, &Trial)| match self.confirmed.get(&mix) {
            Some(_) => !self.has_failed(experiment, mix),
            None => trial.will_do(experiment) != Some(false),
        };
        self.sound().filter(is_hopeful).map(|(mix, _)| mix)
    }

    /// Of those that pass a test, the nearest to the aim by the search's games. Few games count against a mix, or luck
    /// would choose it. One that has failed gives way to any that may not.
    pub(super) fn best(&self, experiment: &Experiment, is_allowed: impl Fn(usize) -> bool) -> Option<usize> {
        let grid = Grid::of(experiment.plan());
        let merit = |(mix, trial): (usize, &Trial)| {
            let miss = trial.miss(experiment);
            (mix, miss.value + 0.5 * (miss.high - miss.value) + EDIT_WEIGHT * grid.edit_size(mix))
        };
        let has_hope = !self.confirmed.is_empty() && self.hopeful(experiment).any(&is_allowed);
        let is_running = |mix| is_allowed(mix) && !(has_hope && self.has_failed(experiment, mix));
        let merits = self.sound().filter(|&(mix, _)| is_running(mix)).map(merit);
        let (nearest, _) = merits.min_by(|one, other| one.1.total_cmp(&other.1))?;
        Some(self.as_good_unedited(experiment, nearest).filter(|&mix| is_running(mix)).unwrap_or(nearest))
    }

    /// The present values, unless a mix is worth the edit. On a flat curve some other is always a little nearer by luck.
    pub(super) fn as_good_unedited(&self, experiment: &Experiment, mix: usize) -> Option<usize> {
        let grid = Grid::of(experiment.plan());
        let (present, trial) = self.sound().find(|&(mix, _)| grid.is_present(mix))?;
        (!self.searched.get(&mix)?.is_worth_an_edit_from(trial, experiment)).then_some(present)
    }
}

impl Trial {
    /// The score that is aimed at.
    pub fn target(&self, experiment: &Experiment) -> f64 {
        match experiment.plan().tuning().map(|tuning| tuning.aim.score) {
            Some(ScoreAim::Percent(percent)) => f64::from(percent) / 100.0,
            _ => experiment.scoring.even_given(&self.all_sides),
        }
    }

    /// The scores' first, and always in the same order.
    pub fn gaps(&self, experiment: &Experiment) -> Vec<Gap> {
        let (plan, mut gaps) = (experiment.plan(), Vec::new());
        let Some(aim) = plan.tuning().map(|tuning| &tuning.aim) else { return gaps };
        let mut add = |estimate: Estimate, middle: f64, tolerance: f64, is_band| {
            gaps.push(Gap { estimate: estimate.map(|value| (value - middle) / tolerance), is_band });
        };
        let aimed = match aim.score {
            ScoreAim::Even if self.scores.len() > 2 => self.scores.len(),
            ScoreAim::Any => 0,
            _ => 1,
        };
        self.scores[..aimed]
            .iter()
            .for_each(|score| add(score.share(), self.target(experiment), tolerance(experiment), false));
        match aim.turns.map(|turns| turns.map(f64::from)) {
            Some([least, most]) if least < most => {
                add(self.turns.mean(), (least + most) / 2.0, (most - least) / 2.0, true)
            }
            Some([turns, _]) => add(self.turns.mean(), turns, turns / 10.0, false),
            None => {}
        }
        let excess = |share: f64, most: f64| {
            let value = (share - most + 0.1).max(0.0);
            Estimate { value, low: value, high: value }
        };
        add(excess(self.unfinished.average(), MOST_UNFINISHED), 0.0, 0.1, true);
        if plan.pick().is_some_and(|pick| pick.is_in_play) {
            add(excess(1.0 - self.held.average(), 1.0 - LEAST_HELD), 0.0, 0.1, true);
        }
        gaps
    }

    /// How far it is from the aim in all, in tolerances. Its low end may be less than nothing, which says that it is
    /// little known.
    pub fn miss(&self, experiment: &Experiment) -> Estimate {
        let gaps = self.gaps(experiment);
        let length =
            |size: &dyn Fn(&Gap) -> f64| gaps.iter().map(|gap| gap.miss(size(gap)).powi(2)).sum::<f64>().sqrt();
        let value = length(&|gap| gap.estimate.value.abs());
        let high = length(&|gap| gap.estimate.high.max(-gap.estimate.low));
        let low = length(&|gap| gap.estimate.low.max(-gap.estimate.high).max(0.0));
        Estimate { value, low: if low > 0.0 { low } else { (2.0 * value - high).min(0.0) }, high }
    }

    /// Whether the present values may not do, and this is clearly nearer to the aim than they are.
    fn is_worth_an_edit_from(&self, present: &Self, experiment: &Experiment) -> bool {
        let (own, other) = (self.miss(experiment), present.miss(experiment));
        let noise = ((own.high - own.value).powi(2) + (other.high - other.value).powi(2)).sqrt();
        match present.will_do(experiment) {
            Some(true) => false,
            Some(false) if self.will_do(experiment) == Some(true) => true,
            _ => other.value - own.value > noise,
        }
    }

    /// Whether it meets the aim; `None` if there are too few games to tell.
    pub fn will_do(&self, experiment: &Experiment) -> Option<bool> {
        let gaps = self.gaps(experiment);
        let standings: Vec<_> = gaps.iter().map(|gap| Standing::of(gap.estimate, 0.0, 1.0, 1)).collect();
        let is_out = |gap: &Gap| gap.estimate.low > 1.0 || gap.estimate.high < -1.0;
        let is_miss = gaps
            .iter()
            .zip(&standings)
            .any(|(gap, standing)| if gap.is_band { is_out(gap) } else { standing.is_apart() });
        (is_miss || standings.iter().all(|standing| *standing == Standing::Near)).then_some(!is_miss)
    }
}

impl Gap {
    /// What a gap of some size counts for.
    pub fn miss(&self, size: f64) -> f64 {
        if self.is_band && size <= 1.0 { 0.0 } else { size }
    }
}

/// How far from its aim a score may be.
pub(super) fn tolerance(experiment: &Experiment) -> f64 {
    let within = experiment.plan().tuning().and_then(|tuning| tuning.aim.within);
    within.map_or(experiment.scoring.margin(), |points| f64::from(points.max(1)) / 100.0)
}
