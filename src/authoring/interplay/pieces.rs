//! Follows each piece from cell to cell, which events alone do not.

use super::fingerprint;
use model::{Cell, Happening, PieceInfo, Player, Word};

/// How many of the cells that the rules have marked are kept in mind.
const MOST_MARKED: usize = 6;

#[derive(Clone, Default)]
pub struct Roster {
    pub pieces: Vec<FollowedPieces>,
    /// The cells on which either rule last put a mark of its own.
    pub marked: Vec<Cell>,
    /// For each rule, a fingerprint of who has been given its tags and tokens; 0 if nobody has.
    pub handed_out: [u64; 2],
    placed: u32,
}

#[derive(Clone, Copy)]
pub struct FollowedPieces {
    pub id: u32,
    pub cell: Cell,
    pub owner: Player,
    pub kind: Option<Word>,
    /// For each rule, whether this piece has worn its tag, is of its kind, or has been acted on by it.
    pub concerns: [bool; 2],
}

/// A cell that something happened on, with the piece that it happened to.
#[derive(Clone, Copy)]
pub struct PieceSpot {
    pub cell: Cell,
    pub piece: Option<FollowedPieces>,
}

impl Roster {
    pub fn on(&self, cell: Cell) -> Option<&FollowedPieces> {
        self.pieces.iter().find(|piece| piece.cell == cell)
    }

    pub fn spot(&self, cell: Cell) -> PieceSpot {
        PieceSpot { cell, piece: self.on(cell).copied() }
    }

    pub fn note_concern(&mut self, id: u32, side: usize) {
        self.pieces.iter_mut().filter(|piece| piece.id == id).for_each(|piece| piece.concerns[side] = true);
    }

    /// Brings the roster up to date with an event, and gives the spots that it touched.
    pub fn follow(&mut self, what: &Happening, owns: impl Fn(&Word) -> [bool; 2] + Copy) -> Vec<PieceSpot> {
        let alone = |spot| vec![spot];
        match what {
            Happening::Decided { decision, .. } => decision.cells().map(|cell| self.spot(cell)).collect(),
            Happening::Moved { piece, to } => {
                let from = self.change(piece.cell, |moved| moved.cell = *to);
                vec![from, self.spot(*to)]
            }
            Happening::Swapped(one, other) => {
                let spots = vec![self.spot(one.cell), self.spot(other.cell)];
                for piece in self.pieces.iter_mut().filter(|piece| [one.cell, other.cell].contains(&piece.cell)) {
                    piece.cell = if piece.cell == one.cell { other.cell } else { one.cell };
                }
                spots
            }
            Happening::Placed(PieceInfo { cell, owner, kind, .. }) => {
                self.placed += 1;
                let concerns = kind.as_ref().map_or([false; 2], owns);
                self.pieces.push(FollowedPieces { id: self.placed, cell: *cell, owner: *owner, kind: *kind, concerns });
                alone(self.spot(*cell))
            }
            Happening::Removed(piece) => {
                let spot = self.spot(piece.cell);
                self.pieces.retain(|other| other.cell != piece.cell);
                alone(spot)
            }
            Happening::Given(piece, owner) => alone(self.change(piece.cell, |given| given.owner = *owner)),
            Happening::Made(piece, kind) => {
                self.hand_to_piece(piece, owns(kind));
                alone(self.change(piece.cell, |made| made.kind = Some(*kind)))
            }
            Happening::Tagged { piece, tag, change } => {
                self.hand_to_piece(piece, owns(tag).map(|is_own| is_own && *change > 0));
                alone(self.spot(piece.cell))
            }
            Happening::Shown { piece, .. } => alone(self.spot(piece.cell)),
            Happening::Marked { cell, mark, change, .. } => {
                self.marked.retain(|other| other != cell);
                if *change > 0 && owns(mark).contains(&true) {
                    self.marked.insert(0, *cell);
                    self.marked.truncate(MOST_MARKED);
                }
                alone(PieceSpot { cell: *cell, piece: None })
            }
            Happening::Stored { store, token, change } if *change > 0 => {
                self.hand_out(owns(token), fingerprint(store.bytes()));
                Vec::new()
            }
            Happening::NewGame => {
                *self = Self { placed: self.placed, ..Self::default() };
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    /// Gives the spot as it was.
    fn change(&mut self, cell: Cell, change: impl FnOnce(&mut FollowedPieces)) -> PieceSpot {
        let spot = self.spot(cell);
        self.pieces.iter_mut().find(|piece| piece.cell == cell).map(change);
        spot
    }

    fn hand_to_piece(&mut self, piece: &PieceInfo, sides: [bool; 2]) {
        let Some(&FollowedPieces { id, .. }) = self.on(piece.cell) else { return };
        self.hand_out(sides, fingerprint([id]));
        (0..2).filter(|&side| sides[side]).for_each(|side| self.note_concern(id, side));
    }

    fn hand_out(&mut self, sides: [bool; 2], to: u64) {
        (0..2).filter(|&side| sides[side]).for_each(|side| self.handed_out[side] = to | 1);
    }
}
