//! Under fog so much goes unseen that every guessed history is soon contradicted. A world that is goes on all the
//! same, with less weight: its pieces are moved about until it shows what the seat sees.

use super::{World, Worlds};
use crate::observations::{Observation, Observations, observe};
use game::{View, Viewer};
use model::{Cell, Decision, PieceInfo, Random};

/// How much less likely a world is for having been made to fit.
const REPAIRED_WEIGHT: f64 = 0.05;

impl Worlds {
    /// The world after a decision, if that is foggy and can be made to fit the log.
    pub(super) fn step_through_fog(
        &self,
        world: &World,
        log: &Observations,
        decision: &Decision,
        random: &mut Random,
    ) -> Option<World> {
        self.game.info().unseen_move?;
        let (plain, events) = self.plain.apply_traced(&world.plain, decision).ok()?;
        let (seen, expected) = (observe(&self.plain, self.seat, &plain, &events), &log.entries[world.cursor..]);
        let (Observation::Saw(_), told) = seen.split_last()? else { return None };
        let Observation::Saw(view) = expected.strip_prefix(told)?.first()? else { return None };
        let pieces = self.rearranged(self.plain.view(&plain, Viewer::Referee).pieces, view, random);
        let state = self.game.with_pieces(&self.game.apply(&world.state, decision).ok()?, &pieces, view);
        let plain = self.plain.with_pieces(&plain, &pieces, view);
        let (cursor, weight) = (world.cursor + seen.len(), world.weight * REPAIRED_WEIGHT);
        (self.plain.view(&plain, Viewer::Seat(self.seat)) == **view).then(|| World {
            state,
            plain,
            cursor,
            weight,
            guesses: Vec::new(),
            untold: 0,
        })
    }

    /// The pieces in view, and as many of the supposed ones as may still lie in the fog.
    fn rearranged(&self, mut supposed: Vec<PieceInfo>, view: &View, random: &mut Random) -> Vec<PieceInfo> {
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
            let nearest = free.min_by_key(|&&cell| 2 * board.distance(cell, piece.cell) + i64::from(random.below(3)));
            pieces.extend(nearest.map(|&cell| PieceInfo { cell, ..piece }));
        }
        pieces
    }
}
