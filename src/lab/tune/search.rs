//! Spends a tuning's games on the values that are still in question.
//!
//! It plays the best mix so far and those that might yet beat it, as in Kalyanakrishnan's LUCB. New mixes come from
//! halving the gaps around the best along each dial, and from following two dials' slopes at once.

use super::grid::Grid;
use super::trials::{Trial, Trials, tolerance};
use crate::experiment::Experiment;
use crate::fixture::RoundKind;
use crate::session::{Batch, Session};
use model::ordering::Arrange;
use std::collections::BTreeSet;

/// The rest of the time, or of the games, confirms the winner.
const SHARE_FOR_SEARCH: f64 = 0.7;
const FIRST_ROUNDS: u64 = 12;
/// The present values have as many rounds as the best, up to this many.
const PRESENT_ROUNDS: u64 = 60;
const MOST_ROUNDS_AT_ONCE: u64 = 20_000;
const MOST_RIVALS: usize = 5;
/// A mix is given at least this share of the rounds so far, so that a long search looks at new mixes as closely as at old.
const LEAST_SHARE: u64 = 100;
const MOST_MIXES_TRIED: usize = 150;
/// The search does not try to tell apart mixes that differ by less than this, however short its time.
const WIDEST_TIE: f64 = 0.015;
/// How many values either way two dials' slopes are trusted for.
const SLOPE_REACH: usize = 12;

/// How far one sitting has got.
#[derive(Default)]
pub struct Search {
    winner: Option<usize>,
    precision: Option<f64>,
}

impl Search {
    pub(crate) fn next_games(&mut self, experiment: &Experiment, trials: &Trials, session: &Session) -> Option<Batch> {
        let (plan, most) =
            (experiment.plan(), session.most_games.map(|most| most.div_ceil(session.shard.count.into())));
        let so_far = || trials.confirmed.values().map(|trial| trial.scores[0].share().reach()).fold(1.0, f64::min);
        let precision = *self.precision.get_or_insert_with(|| session.precision(so_far()));
        let rounds_left = |share: f64| match most {
            _ if session.is_past(share) => 0,
            Some(most) => ((share * most as f64) as u64).saturating_sub(trials.games).div_ceil(plan.holders() as u64),
            None => u64::MAX,
        };
        let batch = |wanted: Vec<(usize, u64)>, kind, share| {
            let unplayed = |&(mix, rounds): &(usize, u64)| {
                let is_new =
                    move |games: &std::ops::Range<u64>| games.clone().any(|game| !session.has_played(game, plan));
                let all = session.shard.rounds().map(move |round| plan.trial_round(round, mix, kind));
                all.filter(is_new).take(rounds as usize).enumerate()
            };
            // In turn, so that a deadline cuts them all alike.
            let mut rounds: Vec<_> = wanted.iter().flat_map(unplayed).collect();
            rounds.arrange_by_key(|round| round.0);
            let games = rounds.into_iter().take(rounds_left(share).min(1 << 30) as usize).flat_map(|round| round.1);
            Some((Vec::from_iter(games), share)).filter(|batch| !batch.0.is_empty())
        };
        let is_out = |winner| trials.rejected.contains_key(&winner) || trials.has_failed(experiment, winner);
        if self.winner.is_none_or(is_out) {
            let tie = precision.min(WIDEST_TIE) / tolerance(experiment);
            let searching = batch(in_question(experiment, trials, tie), RoundKind::Main, SHARE_FOR_SEARCH);
            if searching.is_some() {
                return searching;
            }
            self.winner = trials.best(experiment, |_| true);
        }
        let winner = self.winner?;
        let trial = trials.confirmed.get(&winner);
        let is_known =
            |trial: &Trial| trial.scores[0].share().reach() <= precision && trial.will_do(experiment).is_some();
        if trial
            .is_some_and(|trial| trial.rounds >= 10 * FIRST_ROUNDS && (is_known(trial) || trial.scores[0].rounds == 0))
        {
            return None;
        }
        batch(vec![(winner, more_for(trial).max(10 * FIRST_ROUNDS))], RoundKind::Confirming, 1.0)
    }
}

fn more_for(trial: Option<&Trial>) -> u64 {
    trial.map_or(0, |trial| trial.rounds / 2).clamp(FIRST_ROUNDS, MOST_ROUNDS_AT_ONCE)
}

/// Each mix that should have more rounds, with how many. `tie` is in tolerances.
fn in_question(experiment: &Experiment, trials: &Trials, tie: f64) -> Vec<(usize, u64)> {
    let grid = Grid::of(experiment.plan());
    let is_new = |mix: &usize| !trials.searched.contains_key(mix) && !trials.rejected.contains_key(mix);
    let least = trials.games / experiment.plan().holders() as u64 / LEAST_SHARE;
    let rounds_for = |mix: usize| more_for(trials.searched.get(&mix)).max(least.min(MOST_ROUNDS_AT_ONCE));
    let with_rounds = |mixes: BTreeSet<usize>| Vec::from_iter(mixes.into_iter().map(|mix| (mix, rounds_for(mix))));
    let opening: BTreeSet<_> = grid.opening().into_iter().filter(is_new).collect();
    let Some(best) = trials.best(experiment, |_| true).filter(|_| opening.is_empty()) else {
        return with_rounds(opening);
    };
    let (trial, mut wanted) = (&trials.searched[&best], BTreeSet::new());
    if trial.rounds >= 3 * FIRST_ROUNDS && trials.searched.len() < MOST_MIXES_TRIED {
        wanted.extend(grid.dials().flat_map(|dial| between(experiment, trials, &grid, best, dial)).filter(is_new));
        wanted.extend(by_slopes(experiment, trials, &grid, best, tie).filter(is_new));
    }
    let miss = trial.miss(experiment);
    let mut rivals: Vec<_> = trials.sound().map(|(mix, trial)| (mix, trial.miss(experiment))).collect();
    rivals.retain(|&(mix, rival)| mix != best && rival.low + tie < miss.value && rival.high - rival.value > tie);
    rivals.arrange_by(|one, other| one.1.low.total_cmp(&other.1.low));
    wanted.extend(rivals.into_iter().take(MOST_RIVALS).map(|(mix, _)| mix));
    // A dozen unlucky rounds are no ground for an edit.
    let is_short = |&(mix, it): &(usize, &Trial)| mix != best && it.rounds < trial.rounds.min(PRESENT_ROUNDS);
    wanted.extend(trials.sound().filter(is_short).map(|(mix, _)| mix).find(|&mix| grid.is_present(mix)));
    let (mut wanted, doubt) = (with_rounds(wanted), miss.high - miss.value);
    // The best keeps pace with its rivals. More would only sharpen a figure that is already the sharpest.
    let pace = wanted.iter().map(|&(_, rounds)| rounds).max();
    if trial.rounds < 3 * FIRST_ROUNDS
        || (trial.scores[0].rounds > 0 && doubt > if pace.is_some() { tie } else { 1.5 * tie })
    {
        wanted.push((best, rounds_for(best).min(pace.unwrap_or(u64::MAX))));
    }
    wanted
}

/// The mixes that differ from one in a dial, and have been tried, by that dial's value.
fn line<'a>(trials: &'a Trials, grid: &Grid, mix: usize, dial: usize) -> Vec<(usize, Option<&'a Trial>)> {
    let tried =
        trials.sound().map(|(mix, trial)| (mix, Some(trial))).chain(trials.rejected.keys().map(|&mix| (mix, None)));
    let on_line = tried.filter(|&(other, _)| grid.is_in_line(mix, other, dial));
    let mut line: Vec<_> = on_line.map(|(other, trial)| (grid.value(other, dial), trial)).collect();
    line.arrange_by_key(|point| point.0);
    line
}

/// Along one dial: its ends, and the middle of each gap that is next to the best or has the aim in it.
fn between(experiment: &Experiment, trials: &Trials, grid: &Grid, best: usize, dial: usize) -> Vec<usize> {
    let (last, here) = (grid.sizes[dial] - 1, grid.value(best, dial));
    if !grid.is_ordered[dial] {
        return (0..=last).map(|value| grid.with(best, dial, value)).collect();
    }
    let crosses = |one: &Trial, other: &Trial| {
        let mut pairs = one.gaps(experiment).into_iter().zip(other.gaps(experiment));
        pairs.any(|(one, other)| one.estimate.value * other.estimate.value < 0.0)
    };
    let is_open = |pair: &&[(usize, Option<&Trial>)]| {
        pair[0].0 == here
            || pair[1].0 == here
            || pair[0].1.zip(pair[1].1).is_some_and(|(one, other)| crosses(one, other))
    };
    let line = line(trials, grid, best, dial);
    let middles = line.windows(2).filter(is_open).map(|pair| (pair[0].0 + pair[1].0) / 2);
    middles.chain([0, last]).map(|value| grid.with(best, dial, value)).collect()
}

/// The best mix that a change of two dials would give, if each gap went on as it does beside the best. Where there are
/// two aims, no one dial may help by itself.
fn by_slopes(experiment: &Experiment, trials: &Trials, grid: &Grid, best: usize, tie: f64) -> Option<usize> {
    let (trial, gaps) = (&trials.searched[&best], trials.searched[&best].gaps(experiment));
    let slopes = |dial: usize| -> Option<Vec<f64>> {
        let (line, here) = (line(trials, grid, best, dial), grid.value(best, dial));
        let sound = || line.iter().filter_map(|&(value, trial)| Some((value, trial?)));
        let before = sound().rfind(|point| point.0 + 1 < here).or_else(|| sound().next())?;
        let after = sound().find(|point| point.0 > here + 1).or_else(|| sound().next_back())?;
        let pairs = before.1.gaps(experiment).into_iter().zip(after.1.gaps(experiment));
        let slopes = pairs.map(|(low, high)| (high.estimate.value - low.estimate.value) / (after.0 - before.0) as f64);
        (grid.is_ordered[dial] && before.0 < after.0).then(|| slopes.collect())
    };
    let slopes: Vec<_> = grid.dials().filter_map(|dial| Some((dial, slopes(dial)?))).collect();
    let steps = |dial: usize| {
        let here = grid.value(best, dial);
        let values = here.saturating_sub(SLOPE_REACH)..grid.sizes[dial].min(here + SLOPE_REACH + 1);
        values.map(move |value| (value, value as f64 - here as f64))
    };
    let mut found = (trial.miss(experiment).low - tie, None);
    for (place, (one, one_slopes)) in slopes.iter().enumerate() {
        for (other, other_slopes) in &slopes[..place] {
            for ((x, across), (y, up)) in steps(*one).flat_map(|x| steps(*other).map(move |y| (x, y))) {
                let moved = |gap: usize| gaps[gap].estimate.value + across * one_slopes[gap] + up * other_slopes[gap];
                let miss = (0..gaps.len()).map(|gap| gaps[gap].miss(moved(gap).abs()).powi(2)).sum::<f64>().sqrt();
                // A slope is less to be trusted the further it is followed.
                let doubted = miss + 0.05 * (across.abs() + up.abs());
                let mix = grid.with(grid.with(best, *one, x), *other, y);
                if doubted < found.0 && !trials.searched.contains_key(&mix) && !trials.rejected.contains_key(&mix) {
                    found = (doubted, Some(mix));
                }
            }
        }
    }
    found.1
}
