//! What the plain program reports as it runs.

use super::tiles::Pose;
use super::{Cell, ClauseId, Decision, Player, Reason, Saying, Word};

/// One thing that happened. Events tell the whole truth, secrets included: see `Game::visible_events`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    /// The clause whose text caused it. For a prelude action, the clause that called it.
    pub clause: ClauseId,
    pub what: Happening,
    /// Whether it is a player's decision, and not the first of its turn.
    #[doc(hidden)]
    pub is_later_decision: bool,
}

impl Event {
    #[doc(hidden)]
    pub fn new(clause: ClauseId, what: Happening) -> Self {
        Self { clause, what, is_later_decision: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Happening {
    /// The clause ran, or took hold: a handler, an action, an ending, a redefinition that applied.
    Fired,
    /// An `instead of` ran in place of the named action or move.
    Replaced(String),
    /// A `forbid` skipped the named action.
    Skipped(String),
    TurnBegan(Player),
    /// The player is about to take a turn that `extra_turn` gave.
    ExtraTurn(Player),
    /// The player loses a turn to `skip_turn`.
    TurnSkipped(Player),
    /// A decision was made: by chance where there is no player, and `at_once` where it was the only choice.
    Decided {
        by: Option<Player>,
        decision: Decision,
        at_once: bool,
    },
    Moved {
        piece: PieceInfo,
        to: Cell,
    },
    Swapped(PieceInfo, PieceInfo),
    Placed(PieceInfo),
    Removed(PieceInfo),
    /// The piece as it was, and its new owner.
    Given(PieceInfo, Player),
    /// The piece as it was, and its new kind.
    Made(PieceInfo, Word),
    /// A piece's count of a tag went up or down.
    Tagged {
        piece: PieceInfo,
        tag: Word,
        change: i64,
    },
    /// A cell's count of a mark went up or down. `owner` is set where each player has that mark.
    Marked {
        cell: Cell,
        mark: Word,
        owner: Option<Player>,
        change: i64,
    },
    /// A store's count of a token went up or down. The store is named as in a position.
    Stored {
        store: String,
        token: Word,
        change: i64,
    },
    /// As `Stored`, for a thing that lies face down in a pile that is not hidden whole. No player is told which it is.
    StoredFaceDown {
        store: String,
        token: Option<Word>,
        change: i64,
    },
    /// A thing in a pile was turned over.
    Turned {
        store: String,
        token: Option<Word>,
        is_face_down: bool,
    },
    Shuffled(String),
    /// One player was shown a thing, with the store that it lies in if the rule names one.
    ShownThing {
        store: Option<String>,
        token: Word,
        to: Player,
    },
    /// One player was shown a piece, secrets and all.
    Shown {
        piece: PieceInfo,
        to: Player,
    },
    /// The player takes no more turns, and the rest play on.
    Eliminated(Player),
    /// A rule said something to everybody.
    Said(Saying),
    /// A rule set out to end the game, for these reasons. Another rule may yet replace or forbid that.
    Ending {
        /// `nobody` for a draw.
        winner: Word,
        reasons: Vec<Reason>,
    },
    SeatsSwapped,
    NewGame,
    /// The game ended, with this winner or in a draw.
    Finished(Option<Player>),
}

/// A piece on a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PieceInfo {
    pub cell: Cell,
    pub owner: Player,
    /// `None` where it is hidden from the viewer.
    pub kind: Option<Word>,
    /// A tag that is worn twice is listed twice.
    pub tags: Vec<Word>,
    /// Which part of a tile it is, if its kind has a shape.
    pub pose: Pose,
}

/// Why a candidate is not among the legal decisions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The move, with the values that had been chosen when it was refused: perhaps not all, perhaps none.
    pub candidate: Decision,
    pub clause: ClauseId,
    pub kind: RefusalKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RefusalKind {
    /// A `need` failed.
    Need,
    /// A `choose` had nothing to choose from, or its `where` failed.
    Choice,
    Forbidden,
    /// A `must` left other moves only.
    Obligation,
    Afterwards,
}
