//! The decisions of an old line, to be made again in a new one as far as they fit.

use super::line::PlayedLine;
use super::pieces::Roster;
use game::Runner;
use model::{Cell, Decision, Random};
use std::collections::VecDeque;

/// How far ahead to look for a decision that is still legal.
const LOOK_AHEAD: usize = 8;

#[derive(Default)]
pub struct PastDecisions {
    cues: VecDeque<PastDecision>,
    /// Whether pieces take short cuts, and wait for one another, on their way to the decisions that matter.
    pub is_hurried: bool,
}

struct PastDecision {
    decision: Decision,
    /// The piece that it moved, and where to.
    walk: Option<(u32, Cell)>,
    matters: bool,
}

impl PastDecisions {
    /// A line's decisions from one ply on.
    pub fn of(line: &PlayedLine, first: usize) -> Self {
        let cues = line.0[first..]
            .iter()
            .filter_map(|ply| Some(PastDecision { decision: ply.chosen()?, walk: None, matters: false }));
        Self { cues: cues.collect(), is_hurried: false }
    }

    /// The same, but for the wanderings of most pieces that play no part in the turns that matter.
    pub fn hurried(line: &PlayedLine, first: usize, turns_that_matter: [u64; 2], random: &mut Random) -> Self {
        let mut cues = VecDeque::new();
        let mut cast = Vec::new();
        for pair in line.0[first - 1..].windows(2) {
            let Some(decision) = pair[1].chosen() else { continue };
            let named = || decision.cells().filter_map(|cell| pair[0].roster.on(cell)).map(|piece| piece.id);
            let now = |id: u32| pair[1].roster.pieces.iter().find(|piece| piece.id == id).map(|piece| (id, piece.cell));
            let walk = named().next().and_then(now).filter(|&(_, to)| decision.cells().next() != Some(to));
            let matters = turns_that_matter.contains(&pair[1].turn);
            if matters {
                let acted_on = pair[1].acts.iter().flat_map(|act| &act.spots).filter_map(|spot| spot.piece);
                cast.extend(named().chain(acted_on.map(|piece| piece.id)));
            }
            if matters || decision != Decision::STOP {
                cues.push_back(PastDecision { decision, walk, matters });
            }
        }
        let share_kept = random.below(3);
        cast.extend(line.last().roster.pieces.iter().map(|piece| piece.id).filter(|_| random.below(3) < share_kept));
        cues.retain(|cue| cue.matters || cue.walk.is_none_or(|(piece, _)| cast.contains(&piece)));
        Self { cues, is_hurried: true }
    }

    pub fn is_empty(&self) -> bool {
        self.cues.is_empty()
    }

    pub fn drop_one(&mut self, random: &mut Random) {
        self.cues.remove(random.below(self.cues.len() as u32) as usize);
    }

    /// The pieces that the cues still to come move or name.
    pub fn cast(&self, roster: &Roster) -> Vec<u32> {
        let named = self.cues.iter().filter(|cue| cue.matters).flat_map(|cue| cue.decision.cells());
        let in_place = named.filter_map(|cell| roster.on(cell)).map(|piece| piece.id);
        self.cues.iter().filter_map(|cue| cue.walk).map(|(piece, _)| piece).chain(in_place).collect()
    }

    /// The index of the decision to make now, if there is a cue for one.
    pub fn next(&mut self, runner: &Runner, roster: &Roster) -> Option<u32> {
        if self.is_hurried {
            return self.next_in_a_hurry(runner, roster);
        }
        let mut ahead = self.cues.iter().take(LOOK_AHEAD).enumerate();
        let found = ahead.find_map(|(place, cue)| Some((place, runner.find(&cue.decision)?)));
        self.cues.remove(found.map_or(0, |(place, _)| place));
        found.map(|(_, index)| index)
    }

    fn next_in_a_hurry(&mut self, runner: &Runner, roster: &Roster) -> Option<u32> {
        let legal: Vec<Decision> = (0..runner.choices()).map(|index| runner.decision(index)).collect();
        let mut place = 0;
        while let Some(cue) = self.cues.get(place) {
            let Some((id, _)) = cue.walk.filter(|_| !cue.matters) else {
                let (index, matters) = (legal.iter().position(|decision| *decision == cue.decision), cue.matters);
                // It waits for the others, who may still have their way to make.
                if index.is_some() && (!matters || place == 0) {
                    self.cues.remove(place);
                    return index.map(|index| index as u32);
                } else if matters {
                    return None;
                }
                place += 1;
                continue;
            };
            let from = roster.pieces.iter().find(|piece| piece.id == id).map(|piece| piece.cell);
            let is_walk_to = |to: Cell, decision: &Decision| {
                decision.cells().next() == from && decision.cells().next_back() == Some(to)
            };
            let on_the_way = self.cues.iter().take_while(|cue| !cue.matters).count();
            let mut stops = (place..on_the_way)
                .rev()
                .filter_map(|at| Some((at, self.cues[at].walk.filter(|walk| walk.0 == id)?.1)));
            // The furthest cell of its old path that the piece is on, or can reach at once.
            let reached = stops.find_map(|(at, to)| match from.is_none_or(|from| from == to) {
                true => Some((at, None)),
                false => (0..)
                    .zip(&legal)
                    .filter(|(_, it)| is_walk_to(to, it))
                    .min_by_key(|(_, it)| **it)
                    .map(|(index, _)| (at, Some(index))),
            });
            let Some((last, index)) = reached else {
                place += 1;
                continue;
            };
            let mut places = 0..;
            self.cues.retain(|cue| places.next() > Some(last) || cue.walk.is_none_or(|(piece, _)| piece != id));
            if index.is_some() {
                return index;
            }
        }
        None
    }
}
