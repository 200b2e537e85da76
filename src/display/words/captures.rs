//! The pieces that each player has captured.

use super::Wording;
use game::record::Match;
use model::{Cell, Event, Happening, Player, Word};
use std::collections::{BTreeMap, BTreeSet};

pub struct Captured {
    pub by: Player,
    pub owner: Player,
    /// `None` where the viewer did not see it.
    pub kind: Option<Word>,
    pub count: u32,
}

/// In the game under way at a moment. Between two players, whatever one loses counts for the other.
pub fn captured(played: &Match, moment: usize, events_at: impl Fn(usize) -> Vec<Event>) -> Vec<Captured> {
    let (wording, moments) = (Wording::new(played.game()), played.moments());
    let mut counts = BTreeMap::<_, u32>::new();
    for index in (1..=moment).filter(|&index| moments[index - 1].number.game == moments[moment].number.game) {
        let cells = captured_cells(&wording, &played.all_events_at(index));
        for event in if cells.is_empty() { Vec::new() } else { events_at(index) } {
            let Happening::Removed(piece) = event.what else { continue };
            let is_duel = wording.info.players.len() == 2;
            let by = if is_duel { Player(1 - piece.owner.0) } else { moments[index - 1].number.player };
            if cells.contains(&piece.cell) && by != piece.owner {
                *counts.entry((by, piece.owner, piece.kind)).or_default() += 1;
            }
        }
    }
    counts.into_iter().map(|((by, owner, kind), count)| Captured { by, owner, kind, count }).collect()
}

/// Where pieces left the board through `capture`, and not by a bare `remove`.
pub(super) fn captured_cells(wording: &Wording, events: &[Event]) -> BTreeSet<Cell> {
    let (mut cells, mut is_capturing) = (BTreeSet::new(), false);
    for event in events {
        match &event.what {
            Happening::Fired if wording.is_action(event.clause, |special| special.capture) => is_capturing = true,
            Happening::Removed(piece) if std::mem::take(&mut is_capturing) => _ = cells.insert(piece.cell),
            _ => {}
        }
    }
    cells
}
