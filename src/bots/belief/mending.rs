//! Brings a world that has been contradicted back to fit, by changing a guess or two at a time.
//!
//! Nothing here knows of suits or ships. Where the log has what a world lacks, either the thing that it names is
//! elsewhere, or one of those that the world has instead should be. Exchanging such things finds both.

use super::replay::{Redraw, Replay};
use super::world::{Guess, Hurdle, Mismatch, World};
use model::Arg;
use model::platform::Deadline;

/// One change in this many is kept although it leaves a few more faults, to get out of a corner.
const DETOUR_EVERY: u32 = 12;
const DETOUR_FAULTS: usize = 2;
/// How many choices there are at a dead end is a weaker guide, so there it is one in this many.
const DEAD_END_DETOUR_EVERY: u32 = 3;
/// What was guessed lately has been put to the fewest tests, so most changes are among this many last guesses.
const RECENT: usize = 16;

/// How hard to try.
#[derive(Clone, Copy)]
pub struct Patience<'a> {
    /// How many changes in a row may bring the world no nearer.
    pub tries: u32,
    /// How many audits it may have. After those, a world that fits on the optimised program will do.
    pub audits: u32,
    /// The count of steps at which to stop.
    pub last_step: u64,
    pub deadline: Deadline<'a>,
}

impl Replay<'_> {
    /// Brings a world to the end of the log, or else as near as it can.
    pub fn mend(&mut self, world: &mut World, mut patience: Patience) -> Result<(), Mismatch> {
        let Err(mut mismatch) = self.trial(world, None, &mut patience.audits) else { return Ok(()) };
        let (mut record, mut tries) = (mismatch.merit(), 0);
        while tries < patience.tries && self.steps < patience.last_step && !patience.deadline.has_passed() {
            let mut other = world.clone();
            let redraw = self.vary(&mut other, &mismatch);
            let Err(next) = self.trial(&mut other, redraw, &mut patience.audits) else {
                *world = other;
                return Ok(());
            };
            let is_detour = (next.hurdle, next.passed) == (mismatch.hurdle, mismatch.passed)
                && match next.hurdle {
                    Hurdle::Decision => self.random.below(DEAD_END_DETOUR_EVERY) == 0,
                    _ => next.faults <= mismatch.faults + DETOUR_FAULTS && self.random.below(DETOUR_EVERY) == 0,
                };
            (record, tries) = if next.merit() > record { (next.merit(), 0) } else { (record, tries + 1) };
            if next.merit() >= mismatch.merit() || is_detour {
                (*world, mismatch) = (other, next);
            }
        }
        Err(mismatch)
    }

    /// Tries some changes to a world that fits, and keeps those after which it still does: Metropolis's method.
    pub fn wander(&mut self, world: &mut World, mut patience: Patience) {
        for _ in 0..patience.tries {
            if self.steps >= patience.last_step || patience.deadline.has_passed() {
                break;
            }
            let mut other = world.clone();
            let redraw = self.vary(&mut other, &Mismatch { guessed: world.place.guessed, ..Mismatch::default() });
            if self.trial(&mut other, redraw, &mut patience.audits).is_ok() {
                *world = other;
            }
        }
    }

    fn trial(&mut self, world: &mut World, redraw: Option<Redraw>, audits: &mut u32) -> Result<(), Mismatch> {
        self.run(world, self.cues.list.len(), redraw)?;
        let Some(left) = audits.checked_sub(1) else { return Ok(()) };
        *audits = left;
        // It fits so far as the optimised program can tell, but must not be taken to.
        self.audit(world).inspect_err(|_| world.rewind())
    }

    fn one_of<T: Copy>(&mut self, things: &[T]) -> Option<T> {
        things.get(self.random.below(things.len() as u32) as usize).copied()
    }

    /// Changes a guess that may be to blame, or gives one that is to be made afresh.
    fn vary(&mut self, world: &mut World, mismatch: &Mismatch) -> Option<Redraw> {
        let guesses = &world.guesses[..mismatch.guessed.min(world.guesses.len())];
        if let Some(redraw) = self.other_thing(guesses, mismatch) {
            world.doubt(redraw.guess);
            return Some(redraw);
        }
        let mut open: Vec<_> = (0..guesses.len()).filter(|&place| guesses[place].value().is_some()).collect();
        // A deal that was made all at once has no recent part.
        let is_after_play = |last: &usize| {
            world.milestones.iter().any(|it| it.place.guessed <= *last && it.decisions > it.place.guessed)
        };
        let is_drawn_on = open.last().is_some_and(is_after_play);
        if is_drawn_on && self.random.below(4) > 0 {
            open.drain(..open.len().saturating_sub(RECENT));
        }
        let among = |is_wanted: &dyn Fn(Arg) -> bool| {
            open.iter().copied().filter(|&place| guesses[place].value().is_some_and(is_wanted)).collect::<Vec<_>>()
        };
        let blamed =
            self.one_of(&among(&|value| mismatch.offered.contains(&value) && !mismatch.wanted.contains(&value)));
        let spare =
            self.one_of(&among(&|value| !self.cues.named.contains(&value) && !mismatch.offered.contains(&value)));
        let [any, other] = [(); 2].map(|()| self.one_of(&among(&|_| true)));
        let (cells, things): (Vec<Arg>, Vec<Arg>) =
            mismatch.wanted.iter().partition(|value| matches!(value, Arg::Cell(_)));
        let (wanted, value_of) = (self.one_of(&things), |place: Option<usize>| guesses[place?].value());
        let exchange = match (blamed, self.random.below(8)) {
            (Some(_), 0..3) if wanted.is_some() => blamed.zip(wanted),
            (Some(_), 0..5) => blamed.zip(value_of(spare.or(other))),
            (Some(guess), 5 | 6) => {
                world.doubt(guess);
                return Some(Redraw { guess, near: None, thing: None });
            }
            (None, 0..3) if wanted.is_some() => any.zip(wanted),
            (_, 3..5 | 7) => any.zip(value_of(other)),
            _ => None,
        };
        if let Some((guess, value)) = exchange {
            self.exchange(world, guess, value);
            return None;
        }
        let cell = self.one_of(&cells).and_then(|cell| if let Arg::Cell(cell) = cell { Some(cell) } else { None });
        let board = &self.game.program().board;
        let distance = |guess: &Guess| guess.decision.cells().filter_map(|own| Some(board.distance(own, cell?))).min();
        let guess = match self.random.below(4) {
            0 if cell.is_some() => {
                (0..guesses.len()).rev().min_by_key(|&place| distance(&guesses[place]).unwrap_or(i64::MAX))
            }
            0 | 1 if open.is_empty() => {
                guesses.len().checked_sub(1 + self.random.below(3).min(self.random.below(3)) as usize)
            }
            _ => self.one_of(&open).filter(|_| self.random.below(4) > 0),
        };
        let guess = guess.unwrap_or_else(|| self.random.below(guesses.len() as u32) as usize);
        world.doubt(guess);
        Some(Redraw { guess, near: cell.filter(|_| self.random.below(4) > 0), thing: None })
    }

    /// Half of the time, if the last guess put a thing on the board and the dispute is over that and some other thing,
    /// asks for the other.
    fn other_thing(&mut self, guesses: &[Guess], mismatch: &Mismatch) -> Option<Redraw> {
        let last = guesses.last().map(|guess| guess.decision).filter(|last| last.cells().next().is_some())?;
        let disputed = mismatch.wanted.iter().chain(&mismatch.offered).filter(|it| matches!(it, Arg::Word(_)));
        let (own, others): (Vec<Arg>, Vec<Arg>) = disputed.partition(|&&thing| thing == last.args()[0]);
        let is_tried = mismatch.hurdle == Hurdle::View && !own.is_empty() && self.random.below(2) == 0;
        let thing = self.one_of(&others).filter(|_| is_tried)?;
        Some(Redraw { guess: guesses.len() - 1, near: None, thing: Some(thing) })
    }

    /// Gives a guess a value, and its old one to the last guess that had that. Or else it does so wherever either
    /// value was guessed, as when a card is dealt and then passed on.
    fn exchange(&mut self, world: &mut World, guess: usize, value: Arg) {
        let Some(old) = world.guesses[guess].value() else { return };
        let copies = |wanted| world.guesses.iter().filter(|guess| guess.value() == Some(wanted)).count();
        let is_unique = copies(old).max(copies(value)) <= 2;
        let is_everywhere = is_unique && self.random.below(2) == 0;
        let holder = world.guesses.iter().rposition(|guess| guess.value() == Some(value));
        // Of a thing with many copies, there is most likely another to be had.
        let holder = holder.filter(|_| is_unique || self.random.below(3) == 0);
        for place in 0..world.guesses.len() {
            let has = |wanted| is_everywhere && world.guesses[place].value() == Some(wanted);
            if place == guess || has(old) {
                world.set_guess(place, value);
            } else if Some(place) == holder || has(value) {
                world.set_guess(place, old);
            }
        }
    }
}
