//! Follows a log in one world. It does so on the optimised program, which checks the decisions and the views. That is
//! many times as quick as an audit on the plain program, and seldom misses anything.

use super::cues::{Cue, Cues};
use super::world::{Guess, Hurdle, Milestone, Mismatch, Place, World};
use crate::observations::{Fact, Observation, Observations, observe};
use game::{Game, Runner, Status, Viewer};
use model::{Arg, Cell, Decision, Random, Seat};
use std::sync::Arc;

/// Under fog, the most decisions that a world may suppose another player to make unnoticed, one after another.
const MOST_UNTOLD: u8 = 16;
/// What it costs to look at a view, or to audit a decision, in decisions.
const DEAR_STEP: u64 = 25;
const CUES_BETWEEN_MILESTONES: usize = 16;
const MOST_RERUNS: usize = 3;
/// How often a choice is drawn in the hope that it fits, before they are all listed.
const BLIND_DRAWS: usize = 4;

pub struct Replay<'a> {
    pub game: &'a Game,
    pub plain: &'a Game,
    pub seat: Seat,
    pub log: &'a Observations,
    pub cues: &'a Cues,
    pub random: &'a mut Random,
    pub runner: Runner,
    /// Otherwise only the last view is checked.
    pub checks_every_view: bool,
    /// The work so far, in decisions.
    pub steps: u64,
    /// For each cue, where its decision was last found among the choices.
    pub indices: Vec<u32>,
}

/// A guess that is to be made afresh, near a cell or of a thing if that may help.
#[derive(Clone, Copy)]
pub struct Redraw {
    pub guess: usize,
    pub near: Option<Cell>,
    pub thing: Option<Arg>,
}

/// What a world must do next.
pub enum Due<'a> {
    Nothing,
    /// A decision. Under fog, there is no cue for one of which the seat is not told.
    Decision(Option<&'a Cue>),
}

/// A choice that fits a cue.
#[derive(Clone, Copy)]
pub struct Fit {
    pub index: u32,
    pub decision: Decision,
    pub weight: u32,
}

impl<'a> Replay<'a> {
    /// Brings a world up to some number of cues, making the guesses that are missing or no longer legal. If it does not
    /// fit, it keeps those guesses, and its place is no further on.
    pub fn run(&mut self, world: &mut World, upto: usize, mut redraw: Option<Redraw>) -> Result<(), Mismatch> {
        let mut reruns = 0;
        loop {
            let (mut place, lengths) = (world.place, (world.history.len(), world.milestones.len()));
            let mut first_swapped = usize::MAX;
            let mut swaps = (reruns < MOST_RERUNS).then_some(&mut first_swapped);
            let result = self.attempt(world, &mut place, upto, redraw.take(), &mut swaps);
            if result.is_ok() && first_swapped == usize::MAX {
                (world.state, world.place) = (self.runner.state(), place);
                return Ok(());
            }
            world.history.truncate(lengths.0);
            world.milestones.truncate(lengths.1);
            if first_swapped != usize::MAX {
                world.doubt(first_swapped);
                reruns += 1;
                continue;
            }
            return result.map_err(|mismatch| Mismatch { passed: place.reached, guessed: place.guessed, ..mismatch });
        }
    }

    fn attempt(
        &mut self,
        world: &mut World,
        place: &mut Place,
        upto: usize,
        redraw: Option<Redraw>,
        swaps: &mut Option<&mut usize>,
    ) -> Result<(), Mismatch> {
        self.runner.load(&world.state).or(Err(Mismatch::default()))?;
        while let Due::Decision(cue) = self.due(world, place, upto)? {
            let latest = world.milestones.last().map_or(world.base.reached, |milestone| milestone.place.reached);
            if place.reached >= latest + CUES_BETWEEN_MILESTONES && !self.runner.is_made_at_once() {
                let (state, decisions) = (self.runner.state(), world.history.len());
                world.milestones.push(Arc::new(Milestone { state, place: *place, decisions }));
            }
            let redraw = redraw.filter(|redraw| redraw.guess == place.guessed);
            let could_be = |guess: &&Guess| {
                cue.is_none_or(|cue| {
                    cue.told != guess.decision && self.game.info().could_be(&cue.told, &guess.decision)
                })
            };
            let old = world.guesses.get(place.guessed).filter(could_be).copied();
            let kept = old.filter(|_| redraw.is_none()).and_then(|old| self.locate(&old.decision, old.index));
            let index = if let Some(index) = kept {
                world.guesses[place.guessed].index = index;
                place.guessed += 1;
                index
            } else if let Some(index) = cue.and_then(|cue| self.locate(&cue.told, self.indices[place.reached])) {
                self.indices[place.reached] = index;
                index
            } else {
                let hint = cue.and_then(|cue| cue.hint).filter(|_| redraw.is_none());
                let hinted = cue.zip(hint).and_then(|(cue, hint)| self.hinted(cue, hint));
                let fit = hinted.map_or_else(|| self.draw(cue, old, redraw), Ok)?;
                let mut guess = Guess { decision: fit.decision, index: fit.index, is_hinted: hinted.is_some() };
                // What the seat drew was guessed to lie elsewhere. The two change places, which leaves the same deck.
                let holder = world.guesses[..place.guessed].iter().rposition(|it| hint.is_some() && it.value() == hint);
                if let (Some(holder), Some(hint), Some(value), Some(first_swapped)) =
                    (holder, hint, guess.value(), &mut *swaps)
                {
                    world.guesses[holder].decision = Decision::new(world.guesses[holder].decision.action, [value]);
                    guess = Guess { decision: Decision::new(fit.decision.action, [hint]), is_hinted: true, ..guess };
                    **first_swapped = holder.min(**first_swapped);
                }
                world.guesses.resize(world.guesses.len().max(place.guessed + 1), guess);
                world.guesses[place.guessed] = guess;
                place.guessed += 1;
                fit.index
            };
            self.take(world, place, index, cue.is_some())?;
        }
        Ok(())
    }

    /// Checks what there is to check where the runner stands.
    pub fn due(&mut self, world: &mut World, place: &mut Place, upto: usize) -> Result<Due<'a>, Mismatch> {
        let (info, cues, status) = (self.game.info(), &self.cues.list[..upto], self.runner.status());
        let prompt = if let Status::Decide(prompt) = status { Some(prompt) } else { None };
        if info.unseen_move.is_some()
            && prompt.is_some_and(|it| it.seat != self.seat)
            && self.runner.is_later_decision()
        {
            return if place.untold < MOST_UNTOLD { Ok(Due::Decision(None)) } else { Err(Mismatch::default()) };
        }
        let is_pause = !self.runner.is_made_at_once();
        if is_pause && (place.reached == upto || self.checks_every_view) {
            self.compare(place.reached)?;
        }
        match cues.get(place.reached) {
            None if is_pause => Ok(Due::Nothing),
            None => Err(self.dead_end(None)),
            Some(cue) if info.interruption(cue.told.action).is_some() => {
                let interrupted = self.game.apply(&self.runner.state(), &cue.told);
                interrupted.and_then(|state| self.runner.load(&state)).or(Err(Mismatch::default()))?;
                world.history.push(cue.told);
                place.reached += 1;
                self.due(world, place, upto)
            }
            Some(cue) if cue.by != prompt.map(|prompt| prompt.player) || self.runner.choices() == 0 => {
                Err(Mismatch { wanted: cue.told.args().to_vec(), faults: usize::MAX, ..Mismatch::default() })
            }
            cue => Ok(Due::Decision(cue)),
        }
    }

    /// Makes a choice. The match went on, so a fault is a mismatch too.
    pub fn take(&mut self, world: &mut World, place: &mut Place, index: u32, is_told: bool) -> Result<(), Mismatch> {
        if !self.runner.is_made_at_once() {
            world.history.push(self.runner.decision(index));
        }
        self.steps += 1;
        place.reached += usize::from(is_told);
        place.untold = if is_told { 0 } else { place.untold + 1 };
        self.runner.take_singly(index).or(Err(Mismatch { faults: usize::MAX, ..Mismatch::default() }))
    }

    fn locate(&self, decision: &Decision, likely: u32) -> Option<u32> {
        let is_there = likely < self.runner.choices() && self.runner.decision(likely) == *decision;
        if is_there { Some(likely) } else { self.runner.find(decision) }
    }

    /// The choices that a cue could stand for. There is at least one.
    pub fn fits(&mut self, cue: Option<&Cue>) -> Result<Vec<Fit>, Mismatch> {
        let (info, runner) = (self.game.info(), &self.runner);
        let is_chance = runner.status() == Status::Chance;
        let weight = |index| if is_chance { runner.weight(index) } else { 1 };
        let fitting =
            (0..).zip(runner.decisions()).filter(|(_, it)| cue.is_none_or(|cue| info.could_be(&cue.told, it)));
        let fits: Vec<_> = fitting.map(|(index, decision)| Fit { index, decision, weight: weight(index) }).collect();
        self.steps += fits.len() as u64 / 16;
        if fits.is_empty() { Err(self.dead_end(cue)) } else { Ok(fits) }
    }

    /// The fewer choices there are that should not be, the nearer the world has come.
    fn dead_end(&self, cue: Option<&Cue>) -> Mismatch {
        let offered = self.runner.decisions().flat_map(|decision| decision.args().to_vec()).collect();
        let wanted = cue.map_or(Vec::new(), |cue| cue.told.args().to_vec());
        Mismatch { faults: self.runner.choices() as usize, wanted, offered, ..Mismatch::default() }
    }

    /// The choice of just one value, if that fits a cue.
    fn hinted(&self, cue: &Cue, hint: Arg) -> Option<Fit> {
        let decision = Decision::new(cue.told.action, [hint]);
        let index = self.runner.find(&decision).filter(|_| self.game.info().could_be(&cue.told, &decision))?;
        Some(Fit { index, decision, weight: 1 })
    }

    /// One of the choices that a cue could stand for, by its weight. Most do, so it is seldom worth listing them.
    /// `listed` is empty until it has been.
    fn any_fit(&mut self, cue: Option<&Cue>, listed: &mut Vec<Fit>) -> Result<Fit, Mismatch> {
        for _ in (0..BLIND_DRAWS).take_while(|_| listed.is_empty() && self.runner.choices() > 0) {
            let index = self.runner.random_choice(self.random);
            let decision = self.runner.decision(index);
            if cue.is_none_or(|cue| self.game.info().could_be(&cue.told, &decision)) {
                return Ok(Fit { index, decision, weight: 1 });
            }
        }
        if listed.is_empty() {
            *listed = self.fits(cue)?;
        }
        Ok(listed[self.random.by_weight(|| listed.iter().map(|fit| fit.weight)).min(listed.len() - 1)])
    }

    /// In place of a guess on the board, one of the same thing is preferred, or what the redraw asks for.
    fn draw(&mut self, cue: Option<&Cue>, old: Option<Guess>, redraw: Option<Redraw>) -> Result<Fit, Mismatch> {
        let mut listed = Vec::new();
        let mut best = self.any_fit(cue, &mut listed)?;
        let Some(old) = old.map(|old| old.decision).filter(|old| old.cells().next().is_some()) else { return Ok(best) };
        let (board, near) = (&self.game.program().board, redraw.and_then(|redraw| redraw.near));
        let thing = redraw.and_then(|it| it.thing).or(Some(old.args()[0]).filter(|it| matches!(it, Arg::Word(_))));
        let cost = |fit: &Fit| {
            let is_other = thing.is_some() && fit.decision.args().first() != thing.as_ref();
            (is_other, near.zip(fit.decision.cells().next_back()).map_or(0, |(near, cell)| board.distance(near, cell)))
        };
        let (entrants, mut least) = ([12, 40, 200][self.random.below(3) as usize], cost(&best));
        for drawn in 1..entrants {
            if least == (false, 0) {
                break;
            }
            let fit = self.any_fit(cue, &mut listed)?;
            self.steps += u64::from(drawn % 8 == 0);
            if cost(&fit) < least {
                (best, least) = (fit, cost(&fit));
            }
        }
        Ok(best)
    }

    /// Sets the runner's state against what the seat saw after some number of cues.
    fn compare(&mut self, reached: usize) -> Result<(), Mismatch> {
        let entry = reached.checked_sub(1).and_then(|last| self.cues.list[last].view);
        if let Some(expected @ Observation::Saw(view)) = entry.map(|entry| &self.log.entries[entry]) {
            let state = self.runner.state();
            let found = self.game.view(&state, Viewer::Seat(self.seat));
            self.steps += DEAR_STEP;
            if found != **view {
                let found = Observation::Saw(Box::new(found));
                return Err(Mismatch {
                    state: Some(state.into()),
                    ..Mismatch::between(Hurdle::View, &expected.facts(), &found.facts())
                });
            }
        }
        let (legal, runner) = (&self.log.legal, &self.runner);
        let are_same = || {
            runner.choices() as usize == legal.len() && runner.decisions().all(|it| legal.binary_search(&it).is_ok())
        };
        if reached == self.cues.list.len() && !legal.is_empty() && !are_same() {
            let [expected, found] =
                [legal.clone(), runner.decisions().collect()].map(|all| all.iter().map(Fact::of).collect::<Vec<_>>());
            return Err(Mismatch::between(Hurdle::Choices, &expected, &found));
        }
        Ok(())
    }

    /// Checks that a world shows the seat just what the log does, and no more, as far as its history goes.
    pub fn audit(&mut self, world: &mut World) -> Result<(), Mismatch> {
        let Some(audit) = &mut world.audit else { return Ok(()) };
        for decision in &world.history[audit.decisions..] {
            let failure = Mismatch {
                hurdle: Hurdle::Audit,
                passed: audit.entries,
                guessed: world.place.guessed,
                ..Mismatch::default()
            };
            let Ok((state, events)) = self.plain.apply_traced(&audit.state, decision) else { return Err(failure) };
            let (found, expected) =
                (observe(self.plain, self.seat, &state, &events), &self.log.entries[audit.entries..]);
            self.steps += DEAR_STEP;
            if !expected.starts_with(&found) {
                let facts = |entries: &[Observation]| {
                    entries.iter().take(found.len()).flat_map(Observation::facts).collect::<Vec<_>>()
                };
                let Mismatch { faults, wanted, offered, .. } =
                    Mismatch::between(Hurdle::Audit, &facts(expected), &facts(&found));
                return Err(Mismatch { faults, wanted, offered, ..failure });
            }
            (audit.state, audit.decisions, audit.entries) = (state, audit.decisions + 1, audit.entries + found.len());
        }
        if world.place.reached == self.cues.list.len() && audit.entries < self.log.entries.len() {
            return Err(Mismatch {
                hurdle: Hurdle::Audit,
                passed: audit.entries,
                guessed: world.place.guessed,
                ..Mismatch::default()
            });
        }
        Ok(())
    }
}
