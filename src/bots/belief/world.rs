//! One way in which a match may have gone, and how one fails to fit a log.

use crate::observations::Fact;
use game::State;
use model::{Arg, Decision};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Clone)]
pub struct World {
    /// On the optimised program, at the latest point up to which the world is known to fit.
    pub state: State,
    pub place: Place,
    /// The decisions that led there from the base, but for those made at once.
    pub history: Vec<Decision>,
    /// What it supposes each unseen decision since the base to have been. They may run on beyond its place.
    pub guesses: Vec<Guess>,
    pub weight: f64,
    pub audit: Option<Audit>,
    pub base: Arc<Base>,
    /// Points on the way from the base, so that a change to a late guess needs no long replay.
    pub milestones: Vec<Arc<Milestone>>,
    /// Whether it is still just like another of the pool.
    pub is_copy: bool,
}

pub struct Milestone {
    pub state: State,
    pub place: Place,
    /// The length of the history there.
    pub decisions: usize,
}

/// Where a world's guesses begin.
pub struct Base {
    pub state: State,
    pub reached: usize,
    /// Only a base at the start of the match has one: under fog, a later one is made up.
    pub audit: Option<Audit>,
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    /// How many cues and how many guesses are behind it.
    pub reached: usize,
    pub guessed: usize,
    /// How many decisions in a row have gone unnoticed, in fog.
    pub untold: u8,
}

#[derive(Clone, Copy)]
pub struct Guess {
    pub decision: Decision,
    /// Where it was among the choices when it was last made.
    pub index: u32,
    /// Whether it is what its cue hints at.
    pub is_hinted: bool,
}

/// How far a world has been followed on the plain program, which shows all that the seat would have observed.
#[derive(Clone)]
pub struct Audit {
    pub state: State,
    pub decisions: usize,
    pub entries: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hurdle {
    #[default]
    Decision,
    View,
    /// The seat would have other decisions than it has.
    Choices,
    Audit,
}

#[derive(Default)]
pub struct Mismatch {
    pub hurdle: Hurdle,
    /// The cues, or in an audit the entries, that were passed.
    pub passed: usize,
    /// How many guesses may be to blame.
    pub guessed: usize,
    pub faults: usize,
    /// The values that the log has and the world lacks, and those that the world has instead.
    pub wanted: Vec<Arg>,
    pub offered: Vec<Arg>,
    /// The state, if only its view was wrong.
    pub state: Option<Box<State>>,
}

impl World {
    pub fn at(base: Base) -> Self {
        let (state, place) = (base.state.clone(), Place { reached: base.reached, ..Place::default() });
        let (audit, base) = (base.audit.clone(), Arc::new(base));
        Self {
            state,
            place,
            history: Vec::new(),
            guesses: Vec::new(),
            weight: 1.0,
            audit,
            base,
            milestones: Vec::new(),
            is_copy: false,
        }
    }

    /// Goes back to its base, and keeps its guesses.
    pub fn rewind(&mut self) {
        self.state.clone_from(&self.base.state);
        self.place = Place { reached: self.base.reached, ..Place::default() };
        self.history.clear();
        self.milestones.clear();
        self.audit.clone_from(&self.base.audit);
    }

    /// Gives a guess of one value another. What followed from it is no longer known to fit.
    pub fn set_guess(&mut self, guess: usize, value: Arg) {
        let decision = &mut self.guesses[guess].decision;
        *decision = Decision::new(decision.action, [value]);
        self.doubt(guess);
    }

    /// Goes back to before a guess was made.
    pub fn doubt(&mut self, guess: usize) {
        if guess >= self.place.guessed {
            return;
        }
        self.milestones.retain(|milestone| milestone.place.guessed <= guess);
        let Some(milestone) = self.milestones.last() else { return self.rewind() };
        self.state.clone_from(&milestone.state);
        self.place = milestone.place;
        self.history.truncate(milestone.decisions);
        if self.audit.as_ref().is_some_and(|audit| audit.decisions > milestone.decisions) {
            self.audit.clone_from(&self.base.audit);
        }
    }
}

impl Guess {
    /// Its one value, if that may be changed for another.
    pub fn value(&self) -> Option<Arg> {
        if let (&[value @ (Arg::Word(_) | Arg::Number(_))], false) = (self.decision.args(), self.is_hinted) {
            Some(value)
        } else {
            None
        }
    }
}

impl Mismatch {
    pub fn between(hurdle: Hurdle, expected: &[Fact], found: &[Fact]) -> Self {
        let missing = |facts: &[Fact], others: &[Fact]| {
            let others: FxHashSet<u64> = others.iter().map(|fact| fact.digest).collect();
            facts.iter().filter(|fact| !others.contains(&fact.digest)).map(|fact| fact.about).collect::<Vec<_>>()
        };
        let (wanted, offered) = (missing(expected, found), missing(found, expected));
        let faults = wanted.len() + offered.len();
        let [wanted, offered] = [wanted, offered].map(|values| values.into_iter().flatten().collect());
        Self { hurdle, faults, wanted, offered, ..Self::default() }
    }

    /// The greater, the nearer the world came to fitting.
    pub fn merit(&self) -> (bool, usize, Hurdle, Reverse<usize>) {
        (self.hurdle == Hurdle::Audit, self.passed, self.hurdle, Reverse(self.faults))
    }
}
