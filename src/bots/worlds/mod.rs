//! The states that a match with secrets might be in, given one seat's observations.
//!
//! This is a particle filter. While the possibilities are few it holds them all, with their exact odds.

mod deals;
mod fog;
mod repair;
#[cfg(test)]
mod tests;

use super::observations::{Observation, Observations, has_deck, observe, plain_program};
use game::{Fault, Game, State, Status};
use model::platform::Deadline;
use model::{Decision, Random, Seat};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// The most worlds to keep.
const POOL: usize = 128;
/// Under fog or with a deck, a world takes far longer to follow. A bot keeps between these many, by its effort.
const SLOW_POOL: RangeInclusive<u32> = 6..=40;
/// Under fog, the most decisions that a world may suppose another player to make unnoticed, one after another.
const MOST_UNTOLD: u8 = 16;

/// A weighted pool of worlds that agree with a log.
pub(super) struct Worlds {
    game: Game,
    plain: Game,
    seat: Seat,
    pool: Vec<World>,
    /// How many worlds to keep, under fog or with a deck.
    dear_pool: usize,
    /// With a deck, the guesses of each world that is kept, whether or not they still fit.
    deals: Vec<Vec<Decision>>,
    /// The guesses of the world that lasted longest, from which to look for new ones.
    last_guesses: Vec<Decision>,
}

#[derive(Clone)]
struct World {
    /// On the optimised program, for searching.
    state: State,
    /// On the plain program, which says what the seat would have observed.
    plain: State,
    /// How many of the log's entries it has accounted for.
    cursor: usize,
    weight: f64,
    /// What it supposes each unseen decision to have been.
    guesses: Vec<Decision>,
    /// How many decisions in a row it has made of which the seat learnt nothing.
    untold: u8,
}

/// The decisions that fit an entry of the log, in one world.
struct Candidates {
    odds: Vec<(Decision, u32)>,
    /// How likely it was that one of them would be made.
    likelihood: f64,
    is_unseen: bool,
}

impl Worlds {
    pub fn new(game: &Game, seat: Seat, playouts: u32) -> Result<Self, Fault> {
        let plain = plain_program(game)?;
        let dear_pool = (playouts / 8).clamp(*SLOW_POOL.start(), *SLOW_POOL.end()) as usize;
        let (pool, deals, last_guesses) = (Vec::new(), Vec::new(), Vec::new());
        let mut worlds = Self { game: game.clone(), plain, seat, pool, dear_pool, deals, last_guesses };
        worlds.pool.push(worlds.first_world()?);
        Ok(worlds)
    }

    /// Each world's state and weight. There are none if no world could be found in time.
    pub fn states(&self) -> Vec<(State, f64)> {
        self.pool.iter().map(|world| (world.state.clone(), world.weight)).collect()
    }

    /// Brings the pool up to the end of the log.
    pub fn catch_up(&mut self, log: &Observations, random: &mut Random, deadline: Deadline) -> Result<(), Fault> {
        let (end, is_foggy) = (log.entries.len(), self.game.info().unseen_move.is_some());
        if !is_foggy && deals::is_dealt(&self.game, log) {
            return self.redeal(log, random, deadline);
        }
        let most = if is_foggy { self.dear_pool } else { POOL };
        while let Some(cursor) = self.pool.iter().map(|world| world.cursor).min().filter(|&cursor| cursor < end) {
            let (behind, mut next): (Vec<_>, Vec<_>) = self.pool.drain(..).partition(|world| world.cursor == cursor);
            self.last_guesses.clone_from(&behind[0].guesses);
            for world in &behind {
                let tries = if deadline.has_passed() { 1 } else { (2 * most).div_ceil(behind.len()) };
                next.extend(self.successors(world, log, tries, random)?);
            }
            self.pool = thin(merge_twins(next), most, random);
        }
        if self.pool.is_empty() && !is_foggy && has_deck(&self.game) {
            self.redeal(log, random, deadline)?;
        }
        if self.pool.is_empty() {
            self.repair(log, random, deadline)?;
        }
        Ok(())
    }

    /// Whether making a decision would tell the seat something that it does not know.
    pub fn would_learn_from(&self, decision: &Decision) -> bool {
        let shown_in = |world: &World| {
            let (after, events) = self.plain.apply_traced(&world.plain, decision).ok()?;
            let mut seen = observe(&self.plain, self.seat, &after, &events);
            seen.retain(|entry| matches!(entry, Observation::Shown(_)));
            Some(seen)
        };
        let mut sights = self.pool.iter().filter_map(shown_in);
        sights.next().is_some_and(|first| sights.any(|other| other != first))
    }

    fn first_world(&self) -> Result<World, Fault> {
        let (plain, events) = self.plain.start_traced(None)?;
        let cursor = observe(&self.plain, self.seat, &plain, &events).len();
        Ok(World { state: self.game.start()?, plain, cursor, weight: 1.0, guesses: Vec::new(), untold: 0 })
    }

    /// The ways in which a world can account for the log's next decision: all of them, or `most` drawn by weight.
    fn successors(
        &self,
        world: &World,
        log: &Observations,
        most: usize,
        random: &mut Random,
    ) -> Result<Vec<World>, Fault> {
        let Some(Candidates { mut odds, likelihood, is_unseen }) = self.candidates(world, log)? else {
            return Ok(Vec::new());
        };
        if odds.len() > most {
            odds = (0..most).map(|_| (draw(&odds, random), 1)).collect();
        }
        let total = total_weight(&odds);
        let mut successors = Vec::new();
        for (decision, weight) in &odds {
            let next = self.step(world, log, decision, is_unseen).ok();
            let next = next.or_else(|| self.step_through_fog(world, log, decision, random));
            successors.extend(
                next.map(|next| World { weight: next.weight * likelihood * f64::from(*weight) / total, ..next }),
            );
        }
        Ok(successors)
    }

    fn candidates(&self, world: &World, log: &Observations) -> Result<Option<Candidates>, Fault> {
        let is_untold =
            matches!(self.game.status(&world.state), Status::Decide(it) if it.seat != self.seat && !it.starts_turn);
        if is_untold && self.game.info().unseen_move.is_some() {
            let odds = self.game.odds(&world.state)?;
            return Ok((world.untold < MOST_UNTOLD).then_some(Candidates { odds, likelihood: 1.0, is_unseen: true }));
        }
        let Some(Observation::Decided { decision: seen, .. }) = log.entries.get(world.cursor) else { return Ok(None) };
        if self.game.info().interruption(seen.action).is_some() {
            return Ok(Some(Candidates { odds: vec![(*seen, 1)], likelihood: 1.0, is_unseen: false }));
        }
        let mut odds = self.game.odds(&world.state)?;
        let total = total_weight(&odds);
        odds.retain(|(legal, _)| self.game.info().could_be(seen, legal));
        let Some(&(first, _)) = odds.first() else { return Ok(None) };
        // Other players are supposed to choose evenly. The seat's own choice says nothing about the world.
        let is_own = matches!(self.game.status(&world.state), Status::Decide(prompt) if prompt.seat == self.seat);
        let likelihood = if is_own { 1.0 } else { total_weight(&odds) / total };
        Ok(Some(Candidates { odds, likelihood, is_unseen: first != *seen }))
    }

    /// The world after a decision. If the log contradicts it, the error is how many facts it got right.
    /// The match went on, so a fault is a contradiction too.
    fn step(&self, world: &World, log: &Observations, decision: &Decision, is_unseen: bool) -> Result<World, usize> {
        let (plain, events) = self.plain.apply_traced(&world.plain, decision).or(Err(0_usize))?;
        let (seen, expected) = (observe(&self.plain, self.seat, &plain, &events), &log.entries[world.cursor..]);
        if !expected.starts_with(&seen) {
            return Err(seen.iter().zip(expected).map(|(seen, expected)| seen.facts_shared_with(expected)).sum());
        }
        let guesses = world.guesses.iter().copied().chain(is_unseen.then_some(*decision)).collect();
        let state = self.game.apply(&world.state, decision).or(Err(0_usize))?;
        let untold = if seen.is_empty() { world.untold + 1 } else { 0 };
        Ok(World { state, plain, cursor: world.cursor + seen.len(), weight: world.weight, guesses, untold })
    }
}

fn total_weight(odds: &[(Decision, u32)]) -> f64 {
    odds.iter().map(|&(_, weight)| f64::from(weight)).sum()
}

fn draw(odds: &[(Decision, u32)], random: &mut Random) -> Decision {
    odds[draw_index(odds.iter().map(|&(_, weight)| f64::from(weight)), random)].0
}

/// An index drawn by weight, from a list that is not empty.
pub(super) fn draw_index(weights: impl ExactSizeIterator<Item = f64> + Clone, random: &mut Random) -> usize {
    let last = weights.len() - 1;
    let mut left = fraction(random) * weights.clone().sum::<f64>();
    let is_reached = |weight| {
        left -= weight;
        left < 0.0
    };
    weights.into_iter().position(is_reached).unwrap_or(last)
}

fn fraction(random: &mut Random) -> f64 {
    f64::from(random.below(u32::MAX)) / f64::from(u32::MAX)
}

/// Joins the worlds that have come to the same state by different ways.
fn merge_twins(worlds: Vec<World>) -> Vec<World> {
    let mut places: FxHashMap<(usize, State), usize> = FxHashMap::default();
    let mut merged: Vec<World> = Vec::new();
    for world in worlds {
        let place = *places.entry((world.cursor, world.state.clone())).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(twin) => twin.weight += world.weight,
            None => merged.push(world),
        }
    }
    merged
}

/// Scales the weights to add up to 1, and cuts a pool that is too large by systematic resampling.
fn thin(mut worlds: Vec<World>, most: usize, random: &mut Random) -> Vec<World> {
    let total: f64 = worlds.iter().map(|world| world.weight).sum();
    for world in &mut worlds {
        world.weight = (world.weight / total).max(1e-30);
    }
    if worlds.len() > most {
        let mut reached = fraction(random);
        worlds.retain_mut(|world| {
            reached += world.weight * most as f64;
            world.weight = reached.floor() / most as f64;
            reached = reached.fract();
            world.weight > 0.0
        });
    }
    worlds
}
