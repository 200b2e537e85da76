//! Under fog so much goes unseen that every guessed history is soon contradicted beyond mending. Such a world goes on
//! all the same, with no history: its pieces are moved about until it shows what the seat sees.

use super::replay::Replay;
use super::world::{Base, World};
use crate::observations::Observation;
use game::{View, Viewer};
use model::{Cell, PieceInfo};

/// How many ways from one view to the next are tried, before the nearest is made to fit.
const TRIES: usize = 12;

impl Replay<'_> {
    /// The world at the end of the log, if it can be made to fit.
    pub fn force(&mut self, mut world: World) -> Option<World> {
        while world.place.reached < self.cues.list.len() {
            let upto = self.cues.next_view(world.place.reached);
            world.guesses.truncate(world.place.guessed);
            let mut nearest = None;
            for _ in 0..TRIES {
                let mut next = world.clone();
                match self.run(&mut next, upto, None) {
                    Ok(()) => {
                        (world, nearest) = (next, None);
                        break;
                    }
                    Err(mismatch) => {
                        let near =
                            mismatch.state.filter(|_| mismatch.passed == upto).map(|state| (mismatch.faults, *state));
                        nearest = nearest.into_iter().chain(near).min_by_key(|(faults, _)| *faults);
                    }
                }
            }
            if world.place.reached < upto {
                let ((_, state), entry) = nearest.zip(self.cues.list[upto - 1].view)?;
                let Observation::Saw(view) = &self.log.entries[entry] else { return None };
                let pieces = self.rearranged(self.game.view(&state, Viewer::Referee).pieces, view);
                world =
                    World::at(Base { state: self.game.with_pieces(&state, &pieces, view), reached: upto, audit: None });
                self.run(&mut world, upto, None).ok().filter(|()| world.history.is_empty())?;
            }
        }
        Some(world)
    }

    /// The pieces in view, and as many of the supposed ones as may still lie in the fog.
    fn rearranged(&mut self, mut supposed: Vec<PieceInfo>, view: &View) -> Vec<PieceInfo> {
        let board = &self.game.program().board;
        let mut pieces = Vec::new();
        let is_like = |seen: &PieceInfo, piece: &PieceInfo| {
            piece.owner == seen.owner && seen.kind.is_none_or(|kind| piece.kind == Some(kind))
        };
        let mut in_view: Vec<_> = view.pieces.iter().collect();
        // Those that are where they were supposed to be claim their twins first.
        in_view.sort_by_key(|seen| !supposed.iter().any(|piece| piece.cell == seen.cell && is_like(seen, piece)));
        for seen in in_view {
            let twins = (0..supposed.len()).filter(|&place| is_like(seen, &supposed[place]));
            let twin = twins.min_by_key(|&place| board.distance(supposed[place].cell, seen.cell));
            let kind = seen.kind.or(twin.and_then(|place| supposed[place].kind));
            twin.map(|place| supposed.swap_remove(place));
            pieces.push(PieceInfo { kind, ..seen.clone() });
        }
        supposed.retain(|piece| piece.owner != view.seats[self.seat.index()]);
        let is_foggy = |cell: Cell| view.unseen.contains(&board.cell_of(cell));
        let (hidden, exposed): (Vec<_>, Vec<_>) = supposed.into_iter().partition(|piece| is_foggy(piece.cell));
        pieces.extend(hidden);
        for piece in exposed {
            let free = view.unseen.iter().filter(|&&cell| pieces.iter().all(|other| other.cell != cell));
            let nearest =
                free.min_by_key(|&&cell| 2 * board.distance(cell, piece.cell) + i64::from(self.random.below(3)));
            pieces.extend(nearest.map(|&cell| PieceInfo { cell, ..piece }));
        }
        pieces
    }
}
