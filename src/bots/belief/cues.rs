//! A log, as the decisions that a world must account for.

use crate::observations::{Observation, Observations};
use model::{Arg, Decision, Player};
use rustc_hash::{FxHashMap, FxHashSet};

/// A saying that has been heard more often than this has shown by now whether it tells a secret.
const FAMILIAR: u32 = 3;

pub struct Cue {
    /// `None` for chance.
    pub by: Option<Player>,
    pub told: Decision,
    /// The first thing that the seat saw come of it. That is most likely what an unseen draw drew.
    pub hint: Option<Arg>,
    /// The entry of the log that holds the view at the pause after it.
    pub view: Option<usize>,
}

#[derive(Default)]
pub struct Cues {
    pub list: Vec<Cue>,
    /// Every value that has come to light.
    pub named: FxHashSet<Arg>,
    sayings: FxHashMap<Vec<String>, u32>,
    read: usize,
}

/// What some new entries hold that only the plain program can check.
#[derive(Default)]
pub struct News {
    pub has_showing: bool,
    pub has_fresh_saying: bool,
}

impl Cues {
    pub fn read_on(&mut self, log: &Observations) -> News {
        let mut news = News::default();
        for (place, entry) in log.entries.iter().enumerate().skip(self.read) {
            match (entry, self.list.last_mut()) {
                (&Observation::Decided { by, decision }, _) => {
                    self.named.extend(decision.args());
                    self.list.push(Cue { by, told: decision, hint: None, view: None });
                }
                (&Observation::Got(word), Some(cue)) => {
                    self.named.insert(Arg::Word(word));
                    cue.hint = cue.hint.or(Some(Arg::Word(word)).filter(|_| cue.by.is_none()));
                }
                (Observation::Saw(_), Some(cue)) => cue.view = Some(place),
                (Observation::Said(saying), _) => {
                    let count = self.sayings.entry(saying.parts.clone()).or_default();
                    *count += 1;
                    news.has_fresh_saying |= *count <= FAMILIAR;
                }
                (entry, _) => news.has_showing |= entry.is_showing(),
            }
        }
        self.read = log.entries.len();
        news
    }

    /// How many cues there are up to the first view after some number of them, or else in all.
    pub fn next_view(&self, reached: usize) -> usize {
        self.list[reached..]
            .iter()
            .position(|cue| cue.view.is_some())
            .map_or(self.list.len(), |more| reached + more + 1)
    }
}
