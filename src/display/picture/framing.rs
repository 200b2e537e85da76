//! How a view is to be drawn.

use model::looks::Highlight;
use model::{Event, Player};

/// What a picture shows besides the view.
#[derive(Default)]
pub struct Framing<'a> {
    /// Draws the board as seen from the far side.
    pub flipped: bool,
    /// Who sits at the near side, if not the first player.
    pub near: Option<Player>,
    /// Lays the table out for a phone.
    pub is_narrow: bool,
    /// The events of the last move, whose path is drawn.
    pub last_move: &'a [Event],
    /// Those of a move that is yet to be made, which arrows foretell.
    pub next_move: &'a [Event],
    pub highlights: &'a [Highlight],
    /// The handles of what has been picked so far, in a choice of several things.
    pub picked: &'a [String],
    /// Lines of text under the board.
    pub captions: &'a [String],
}
