//! Follows every world at once, with its exact odds, for as long as they are few.

use super::replay::{Due, Fit, Replay};
use super::world::{Guess, Mismatch, World};
use game::{State, Status};
use rustc_hash::FxHashMap;

/// The most worlds that are tried on the way from one view to the next.
const MOST_TRIED: usize = 600;

/// A world on its way, the choice that it is to make first, and about how many there are of its like.
struct Branch {
    world: World,
    first: Option<(Fit, bool)>,
    breadth: usize,
}

impl Replay<'_> {
    /// All the ways in which some worlds can go on to some number of cues. `None` if there are too many.
    pub fn list(&mut self, worlds: &[World], upto: usize) -> Option<Vec<World>> {
        let begin = |world: &World| Branch { world: world.clone(), first: None, breadth: worlds.len() };
        let (mut open, mut listed): (Vec<_>, Vec<World>) = (worlds.iter().rev().map(begin).collect(), Vec::new());
        let mut places: FxHashMap<State, usize> = FxHashMap::default();
        while let Some(branch) = open.pop() {
            if branch.breadth > MOST_TRIED {
                return None;
            }
            // Worlds that have come to one state by different ways are one.
            if let Ok(Some(world)) = self.follow(branch, upto, &mut open) {
                let place = *places.entry(world.state.clone()).or_insert(listed.len());
                match listed.get_mut(place) {
                    Some(twin) => twin.weight += world.weight,
                    None => listed.push(world),
                }
            }
        }
        let total: f64 = listed.iter().map(|world| world.weight).sum();
        listed.iter_mut().for_each(|world| world.weight = (world.weight / total).max(1e-30));
        Some(listed)
    }

    /// Takes a branch to the end, or else to where it forks into more.
    fn follow(&mut self, branch: Branch, upto: usize, open: &mut Vec<Branch>) -> Result<Option<World>, Mismatch> {
        let Branch { mut world, mut first, breadth } = branch;
        let mut place = world.place;
        self.runner.load(&world.state).or(Err(Mismatch::default()))?;
        loop {
            if let Some((Fit { index, decision, weight }, is_told)) = first {
                // Other players are supposed to choose evenly. The seat's own choice says nothing about the world.
                world.weight *= match self.runner.status() {
                    Status::Decide(prompt) if prompt.seat == self.seat => 1.0,
                    Status::Decide(_) => 1.0 / f64::from(self.runner.choices()),
                    _ => {
                        f64::from(weight)
                            / (0..self.runner.choices()).map(|it| f64::from(self.runner.weight(it))).sum::<f64>()
                    }
                };
                let cue = self.cues.list.get(place.reached).filter(|_| is_told);
                if cue.is_none_or(|cue| cue.told != decision) {
                    let is_hinted = cue.and_then(|cue| cue.hint).is_some_and(|hint| decision.args() == [hint]);
                    world.guesses.push(Guess { decision, index, is_hinted });
                    place.guessed += 1;
                }
                self.take(&mut world, &mut place, index, is_told)?;
            }
            let Due::Decision(cue) = self.due(&mut world, &mut place, upto)? else { break };
            let fits = self.fits(cue)?;
            first = Some((fits[0], cue.is_some()));
            if fits.len() > 1 {
                (world.state, world.place) = (self.runner.state(), place);
                let breadth = breadth * fits.len();
                let fork = |fit| Branch { world: world.clone(), first: Some((fit, cue.is_some())), breadth };
                open.extend(fits.into_iter().take(if breadth > MOST_TRIED { 1 } else { usize::MAX }).map(fork));
                return Ok(None);
            }
        }
        (world.state, world.place) = (self.runner.state(), place);
        Ok(Some(world))
    }
}
