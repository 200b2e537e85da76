//! The states that a match with secrets might be in, given one seat's observations.
//!
//! While the possibilities are few it holds them all, with their exact odds. After that it is a particle filter with
//! Gilks and Berzuini's resample-move step: a world that is contradicted is mended, or else replaced by a changed copy
//! of one that fits.

mod cues;
mod fog;
mod listing;
mod mending;
mod replay;
mod resampling;
mod world;

pub use resampling::resample;

use crate::limits::Resources;
use crate::observations::{Observation, Observations, observe, plain_program};
use crate::odds::{fraction, index_at};
use cues::{Cues, News};
use game::{Fault, Game, Position, State, Viewer};
use mending::Patience;
use model::platform::Deadline;
use model::{Decision, Random, Seat};
use replay::Replay;
use world::{Audit, Base, Hurdle, Mismatch, World};

/// The most worlds to hold with their exact odds.
const MOST_LISTED: usize = 200;
/// The fewest and the most to hold once they are drawn at random, by the bot's effort.
const SAMPLED: (u32, u32) = (8, 48);
/// How many decisions may be replayed for each playout of the effort, and at least.
const STEPS_PER_PLAYOUT: u64 = 300;
const FEWEST_STEPS: u64 = 30_000;
/// What is spent on one world if none fits: some of it whatever the time.
const RESCUE_STEPS: [u64; 2] = [15_000, 120_000];
const TRIES: u32 = 80;
const WANDERINGS: u32 = 10;
/// How many worlds are audited when the log may hold what only the plain program shows, and how often each is from then on.
const AUDITS: u32 = 3;
/// Once this many worlds have had to be taken without passing, audits cost more than they are worth.
const MOST_FAILED_AUDITS: u32 = 12;
/// One world may take this part of the steps.
const WORLDS_PART: u64 = 3;
/// How much less likely a world is for having been made to fit.
const FORCED_WEIGHT: f64 = 0.2;
/// A subgame that began longer ago than this is too large to solve.
const LONGEST_SUBGAME: usize = 24;

pub(crate) struct Belief {
    game: Game,
    plain: Game,
    seat: Seat,
    cues: Cues,
    /// Either all fit the log, or none does.
    pool: Vec<World>,
    /// Whether the pool holds every world that fits.
    is_complete: bool,
    /// Whether a world has been found to fit on the optimised program, and not on the plain one.
    is_wary: bool,
    size: usize,
    steps: u64,
    /// The most steps for any one job, which is few where the rules are slow.
    ceiling: u64,
    failed_audits: u32,
    /// The last state in which the seat knew all, and no more than anybody else, with how many decisions led to it.
    common: Option<(State, usize)>,
    /// States that would give the seat its decisions, but do not show quite what it sees.
    near_misses: Vec<State>,
}

/// The game from the last point at which nobody knew more than anybody else.
#[derive(Clone, Copy)]
pub(crate) struct Subgame<'a> {
    pub state: &'a State,
    /// The decisions that led there, and those that may have led on to the present.
    pub before: &'a [Decision],
    pub since: &'a [Decision],
}

impl Belief {
    /// Everybody is taken to know all of the position that the match began `from`.
    pub fn new(game: &Game, seat: Seat, from: Option<&Position>, playouts: u32, ceiling: u64) -> Result<Self, Fault> {
        let plain = plain_program(game)?;
        let (state, events) = plain.start_traced(from)?;
        let seen = observe(&plain, seat, &state, &events);
        let reached = seen.iter().filter(|entry| matches!(entry, Observation::Decided { .. })).count();
        let audit = Some(Audit { state, decisions: 0, entries: seen.len() });
        let state = game.start_traced(from)?.0;
        Ok(Self {
            game: game.clone(),
            plain,
            seat,
            cues: Cues::default(),
            common: Some((state.clone(), 0)),
            pool: vec![World::at(Base { state, reached, audit })],
            is_complete: true,
            is_wary: false,
            size: (playouts / 8).clamp(SAMPLED.0, SAMPLED.1) as usize,
            steps: (u64::from(playouts) * STEPS_PER_PLAYOUT).max(FEWEST_STEPS).min(ceiling / 2),
            ceiling: ceiling / 2,
            failed_audits: 0,
            near_misses: Vec::new(),
        })
    }

    fn fitting(&self) -> impl Iterator<Item = &World> {
        self.pool.iter().filter(|world| world.place.reached == self.cues.list.len())
    }

    /// Each world's state and weight. If no world fits, those that come near stand in. There may be none.
    pub fn worlds(&self) -> Vec<(State, f64)> {
        let worlds: Vec<_> = self.fitting().map(|world| (world.state.clone(), world.weight)).collect();
        if worlds.is_empty() { self.near_misses.iter().map(|state| (state.clone(), 1.0)).collect() } else { worlds }
    }

    /// The latest state that is known to fit some of the log.
    pub fn last_known(&self) -> &State {
        &self.pool.iter().max_by_key(|world| world.place.reached).unwrap_or(&self.pool[0]).state
    }

    pub fn subgame(&self) -> Option<Subgame<'_>> {
        let ((state, length), world) = self.common.as_ref().zip(self.fitting().find(|world| world.audit.is_some()))?;
        let (before, since) = world.history.split_at_checked(*length)?;
        (since.len() <= LONGEST_SUBGAME).then_some(Subgame { state, before, since })
    }

    /// Brings the pool up to the end of the log.
    pub fn catch_up(&mut self, log: &Observations, random: &mut Random, means: Resources) {
        let news = self.cues.read_on(log);
        self.is_wary |= news.has_showing;
        self.replaying(log, random, |belief, replay| {
            if belief.is_complete {
                belief.list(replay, &news);
            }
            if !belief.is_complete {
                belief.sample(replay, &news, means);
            }
        });
    }

    fn replaying<T>(
        &mut self,
        log: &Observations,
        random: &mut Random,
        work: impl FnOnce(&mut Self, &mut Replay) -> T,
    ) -> T {
        let (game, plain, cues) = (&self.game.clone(), &self.plain.clone(), std::mem::take(&mut self.cues));
        let (runner, indices) = (game.runner(), vec![0; cues.list.len()]);
        let mut replay = Replay {
            game,
            plain,
            seat: self.seat,
            log,
            cues: &cues,
            random,
            runner,
            checks_every_view: false,
            steps: 0,
            indices,
        };
        let done = work(self, &mut replay);
        drop(replay);
        self.cues = cues;
        done
    }

    /// Follows every world from view to view, until they are too many.
    fn list(&mut self, replay: &mut Replay, news: &News) {
        while self.is_complete && self.pool[0].place.reached < replay.cues.list.len() {
            let upto = replay.cues.next_view(self.pool[0].place.reached);
            let mut listed = replay.list(&self.pool, upto).unwrap_or_default();
            if listed.len() > 1 && (self.is_wary || news.has_fresh_saying) {
                let count = listed.len();
                listed.retain_mut(|world| replay.audit(world).is_ok());
                self.is_wary |= listed.len() < count;
            }
            self.is_complete = (1..=MOST_LISTED).contains(&listed.len());
            if let [only] = &listed[..]
                && self.game.view(&only.state, Viewer::Seat(self.seat)) == self.game.view(&only.state, Viewer::Onlooker)
            {
                self.common = Some((only.state.clone(), only.history.len()));
            }
            if !listed.is_empty() {
                self.pool = listed;
            }
        }
        if !self.is_complete {
            let (start, weights) = (fraction(replay.random), self.pool.iter().map(|world| world.weight));
            let drawn =
                (0..self.size).map(|number| index_at(weights.clone(), (number as f64 + start) / self.size as f64));
            self.pool = drawn.map(|place| World { weight: 1.0, ..self.pool[place].clone() }).collect();
        }
    }

    fn sample(&mut self, replay: &mut Replay, news: &News, means: Resources) {
        let (is_foggy, deadline, end) =
            (self.game.info().unseen_move.is_some(), means.deadline, replay.cues.list.len());
        let audits = if self.is_wary && self.failed_audits < MOST_FAILED_AUDITS { AUDITS } else { 0 };
        let (tries, steps) = (if is_foggy { TRIES / 2 } else { TRIES }, self.steps);
        let patience =
            |replay: &Replay| Patience { tries, audits, last_step: replay.steps + steps / WORLDS_PART, deadline };
        let is_late = |replay: &Replay| deadline.has_passed() || replay.steps >= steps;
        let (mut fitted, mut strays, mut waiting) = (Vec::new(), Vec::new(), Vec::new());
        for mut world in std::mem::take(&mut self.pool) {
            if fitted.len() + strays.len() > 0 && is_late(replay) {
                // One that fits as it is costs next to nothing.
                if replay.run(&mut world, end, None).is_ok() { &mut fitted } else { &mut waiting }.push(world);
                continue;
            }
            let (before, patience) = (is_foggy.then(|| world.clone()), patience(replay));
            match replay.mend(&mut world, patience) {
                Ok(()) => fitted.push(world),
                Err(mismatch) if mismatch.hurdle == Hurdle::Audit && replay.run(&mut world, end, None).is_ok() => {
                    self.failed_audits += 1;
                    fitted.push(world);
                }
                Err(mismatch) => match before.and_then(|before| replay.force(before)) {
                    Some(forced) => fitted.push(World { weight: FORCED_WEIGHT, ..forced }),
                    None => strays.push((world, mismatch)),
                },
            }
        }
        if fitted.is_empty() {
            self.rescue(replay, [&mut fitted, &mut waiting], &mut strays, means);
        }
        if !self.is_wary && news.has_fresh_saying {
            self.is_wary = fitted.iter_mut().take(AUDITS as usize).any(|world| replay.audit(world).is_err());
        }
        self.near_misses.clear();
        if fitted.is_empty() {
            let is_usable = |state: &State| self.game.legal(state).is_ok_and(|legal| legal == replay.log.legal);
            self.near_misses =
                strays.iter_mut().filter_map(|(_, mismatch)| Some(*mismatch.state.take()?)).filter(is_usable).collect();
            self.pool = strays.into_iter().map(|(world, _)| world).chain(waiting).collect();
            return;
        }
        let originals = fitted.len();
        for number in originals..self.size {
            fitted.push(World { is_copy: true, ..fitted[number % originals].clone() });
        }
        for world in fitted.iter_mut().filter(|world| world.is_copy) {
            if !is_late(replay) {
                let patience = Patience { tries: WANDERINGS, audits: 0, ..patience(replay) };
                replay.wander(world, patience);
                world.is_copy = false;
            }
        }
        self.pool = fitted;
    }

    /// Goes on with the stray that came nearest, or under fog with the worlds that there was no time for.
    fn rescue(
        &self,
        replay: &mut Replay,
        [fitted, waiting]: [&mut Vec<World>; 2],
        strays: &mut Vec<(World, Mismatch)>,
        means: Resources,
    ) {
        if self.game.info().unseen_move.is_some() {
            fitted.extend(waiting.iter().find_map(|world| replay.force(world.clone())));
        }
        let Some(nearest) = (0..strays.len()).max_by_key(|&place| strays[place].1.merit()) else { return };
        for (steps, deadline) in RESCUE_STEPS.into_iter().zip([Deadline::never(means.platform), means.deadline]) {
            if fitted.is_empty() {
                let last_step = replay.steps + steps.min(self.ceiling);
                let patience = Patience { tries: 40 * TRIES, audits: 0, last_step, deadline };
                match replay.mend(&mut strays[nearest].0, patience) {
                    Ok(()) => fitted.push(strays.swap_remove(nearest).0),
                    Err(mismatch) => strays[nearest].1 = mismatch,
                }
            }
        }
    }

    /// Whether making a decision would show the seat something that it does not know.
    pub fn would_learn_from(&mut self, decision: &Decision, log: &Observations, random: &mut Random) -> bool {
        self.replaying(log, random, |belief, replay| {
            let (plain, seat, end) = (replay.plain, replay.seat, replay.cues.list.len());
            // Neighbours in a complete pool differ in little.
            let stride = belief.pool.len().div_ceil(SAMPLED.0 as usize) | 1;
            let worlds = belief.pool.iter_mut().filter(|world| world.place.reached == end).step_by(stride);
            let mut sights = worlds.filter_map(|world| {
                replay.audit(world).ok()?;
                let (after, events) = plain.apply_traced(&world.audit.as_ref()?.state, decision).ok()?;
                Some(
                    observe(plain, seat, &after, &events)
                        .into_iter()
                        .filter(Observation::is_showing)
                        .collect::<Vec<_>>(),
                )
            });
            sights.next().is_some_and(|first| sights.any(|other| other != first))
        })
    }
}
