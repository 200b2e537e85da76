//! What a rule does, and how close the acts of two rules come.

use super::pieces::PieceSpot;
use model::{ClauseId, Decision};

/// One thing that one of the two rules did.
#[derive(Clone)]
pub struct RuleAct {
    /// Which of the two.
    pub side: usize,
    pub kind: ActKind,
    /// How many turns had been completed.
    pub turn: u64,
    /// The number of the decision that it came with, from 1.
    pub ply: usize,
    pub spots: Vec<PieceSpot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActKind {
    /// It caused the event with this index among its ply's.
    Causes(ClauseId, usize),
    /// A handler called an action, and the events that follow are another clause's.
    Calls { handler: ClauseId, action: ClauseId, event: usize },
    /// A handler changed a count, or something else that no event tells.
    RunsUnseen(ClauseId),
    /// A `forbid`, `must` or `afterwards` refused a candidate.
    Refuses(ClauseId, Decision),
    /// The decision that was made is legal only by its redefinition.
    Allows(Decision),
    /// A decision would be legal but for its redefinition.
    Withholds(Decision),
    /// The turn would end in another position but for its redefinition.
    Alters,
}

/// From the least telling way to meet to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// In one turn, where one of them did nothing that shows.
    Unseen,
    CellInOtherTurns,
    Turn,
    PieceInOtherTurns,
    Move,
    Cell,
    Piece,
    /// One forbids an action in the middle of what the other does, and the rest goes ahead.
    Skip,
}

#[derive(Clone, Copy)]
pub struct Meeting {
    pub closeness: Closeness,
    /// The piece or cell that they share, as the later act found it.
    pub spot: Option<PieceSpot>,
    /// The turns of the earlier act and the later.
    pub turns: [u64; 2],
}

impl ActKind {
    pub fn clause(self) -> Option<ClauseId> {
        match self {
            Self::Causes(clause, _) | Self::RunsUnseen(clause) | Self::Refuses(clause, _) => Some(clause),
            Self::Calls { handler, .. } => Some(handler),
            Self::Allows(_) | Self::Withholds(_) | Self::Alters => None,
        }
    }

    pub fn shows(self) -> bool {
        !matches!(self, Self::RunsUnseen(_))
    }

    /// Whether it is about a move that was not made.
    pub fn prevents(self) -> bool {
        matches!(self, Self::Refuses(..) | Self::Withholds(_))
    }
}

impl RuleAct {
    /// How this act meets an earlier one of the other rule, if it does.
    pub fn meeting(&self, earlier: &RuleAct) -> Option<Meeting> {
        let shared = |is_same: fn(&PieceSpot, &PieceSpot) -> bool| {
            self.spots.iter().find(|spot| earlier.spots.iter().any(|other| is_same(spot, other))).copied()
        };
        let piece = shared(|one, other| one.piece.zip(other.piece).is_some_and(|(one, other)| one.id == other.id));
        let cell = shared(|one, other| one.cell == other.cell);
        let kinds = [earlier.kind, self.kind];
        let closeness = match (self.turn == earlier.turn, piece, cell) {
            (true, Some(_), _) => Closeness::Piece,
            (true, _, Some(_)) => Closeness::Cell,
            (true, ..) if !kinds.iter().all(|kind| kind.shows()) => Closeness::Unseen,
            (true, ..) if self.ply == earlier.ply && !kinds.iter().any(|kind| kind.prevents()) => Closeness::Move,
            (true, ..) => Closeness::Turn,
            (false, Some(_), _) => Closeness::PieceInOtherTurns,
            (false, _, Some(_)) => Closeness::CellInOtherTurns,
            (false, None, None) => return None,
        };
        let turns = [earlier.turn, self.turn];
        Some(Meeting { closeness, spot: piece.or(cell), turns })
    }
}
