//! The lines that are worth going on from: for each thing that has been seen, the shortest line that shows it.

use super::fingerprint;
use super::line::PlayedLine;
use model::{Happening, Random};
use std::collections::BTreeMap;

/// The most lines that are kept for one stage of progress.
const SHELF_SIZE: usize = 300;

/// A stage that few lines have reached is picked as often as one that many have, so rare acts are followed up.
pub struct Archive<Stage>(BTreeMap<Stage, LineShelf>);

impl<Stage> Default for Archive<Stage> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

#[derive(Default)]
struct LineShelf {
    lines: Vec<PlayedLine>,
    /// The fewest plies in which each novelty has been seen.
    shortest: BTreeMap<u64, usize>,
}

impl<Stage: Ord> Archive<Stage> {
    /// Keeps a line that has just ended a turn, if that turn showed something new or showed it sooner.
    pub fn offer(&mut self, stage: Stage, line: &PlayedLine, random: &mut Random) {
        let shelf = self.0.entry(stage).or_default();
        let mut is_new = false;
        for novelty in novelties(line) {
            let shortest = shelf.shortest.entry(novelty).or_insert(usize::MAX);
            is_new |= line.0.len() < *shortest;
            *shortest = line.0.len().min(*shortest);
        }
        if is_new && shelf.lines.len() < SHELF_SIZE {
            shelf.lines.push(line.clone());
        } else if is_new {
            shelf.lines[random.below(SHELF_SIZE as u32) as usize] = line.clone();
        }
    }

    /// A line that has come far in few decisions, more often than not.
    pub fn pick(&self, random: &mut Random) -> Option<&PlayedLine> {
        self.0.values().nth(two_below(self.0.len(), random).into_iter().max()?)?.pick(random)
    }

    /// Forgets all but the furthest stages.
    pub fn keep_best(&mut self, stages: usize) {
        while self.0.len() > stages {
            self.0.pop_first();
        }
    }

    /// One of the lines that have come furthest.
    pub fn pick_best(&self, random: &mut Random) -> Option<&PlayedLine> {
        let from_the_top = two_below(self.0.len().min(3), random).into_iter().min()?;
        self.0.values().nth_back(from_the_top)?.pick(random)
    }
}

impl LineShelf {
    fn pick(&self, random: &mut Random) -> Option<&PlayedLine> {
        let lines = two_below(self.lines.len(), random).into_iter().filter_map(|index| self.lines.get(index));
        lines.min_by_key(|line| line.0.len())
    }
}

fn two_below(count: usize, random: &mut Random) -> [usize; 2] {
    [(); 2].map(|()| random.below(count as u32) as usize)
}

/// Who holds the rules' tags and tokens, where each kind of piece went in the last turn, and where each clause acted.
fn novelties(line: &PlayedLine) -> Vec<u64> {
    let last = line.last();
    let mut seen = vec![fingerprint(last.roster.handed_out)];
    for ply in &line.0[last.turn_began + 1..] {
        for event in &ply.events {
            if let Happening::Moved { to, .. } = event.what
                && let Some(piece) = last.roster.on(to)
            {
                let [one, other] = piece.concerns.map(u16::from);
                seen.push(fingerprint([1, piece.owner.0, piece.kind.map_or(0, |kind| kind.0), one, other, to.0]));
            }
        }
        for act in &ply.acts {
            let clause = act.kind.clause().map_or(0, |clause| clause.0);
            seen.push(fingerprint([2, clause, act.spots.first().map_or(0, |spot| spot.cell.0)]));
        }
    }
    seen
}
