//! Everybody is told that something was moved by hand, and as much more as they can see.

use super::words::{BOX, UNSEEN};
use crate::sight::Sight;
use crate::{Game, State, Viewer};
use model::Decision;

impl Game {
    /// A move as one viewer is told it. `state` is that before it or after it.
    pub(crate) fn hand_move_as_seen(&self, state: &State, sight: &Sight, made: Decision) -> Decision {
        let (info, schema, words) = (self.info(), sight.schema, self.hand_words(&made));
        let is_clear = |cell: &str| info.cell_named(cell).is_some_and(|cell| sight.sees_cell(cell));
        let sees_cell = |cell: &str| is_clear(cell) && info.cell_named(cell).is_some_and(|it| sight.sees_board_of(it));
        let store = |name: &str| schema.stores.iter().find(|it| it.name == name && sight.sees(it.secrecy, it.owner));
        let is_seen = match Vec::from_iter(words.iter().map(String::as_str))[..] {
            ["move", from, to] => sees_cell(from) && sees_cell(to),
            ["remove" | "spin" | "flip", cell] => sees_cell(cell),
            ["put", owner, kind, cell] => {
                let mut kinds = schema.kinds.iter().filter(|it| info.word(it.word) == kind);
                sees_cell(cell) && kinds.all(|it| sight.sees(it.secrecy, info.player_named(owner)))
            }
            ["tag", cell, tag, _] => {
                let piece = info.cell_named(cell).and_then(|it| schema.piece(&state.words, &self.0.program.board, it));
                let (mut tags, owner) =
                    (schema.tags.iter().filter(|it| info.word(it.word) == tag), piece.map(|it| it.owner));
                sees_cell(cell) && tags.all(|it| sight.sees(it.secrecy, owner))
            }
            ["mark", cell, mark, _] => {
                let mut marks = schema.marks.iter().filter(|it| self.mark_name(it) == mark);
                is_clear(cell) && marks.all(|it| sight.sees(it.secrecy, it.owner))
            }
            ["set", name, _] => {
                schema.variables.iter().filter(|it| it.name == name).all(|it| sight.sees(it.secrecy, it.owner))
            }
            // What comes out of a pile with faces may have lain face down.
            ["send", _, from, to] if store(to).is_none() && store(from).is_none_or(|it| it.has_faces) => {
                return self.hand_move(&format!("send {UNSEEN} {from} {to}")).unwrap_or(made);
            }
            ["hide", _, pile] if store(pile).is_none() => {
                return self.hand_move(&format!("hide {UNSEEN} {pile}")).unwrap_or(made);
            }
            _ => true,
        };
        if is_seen { made } else { self.hand_move("unseen").unwrap_or(made) }
    }

    /// Whether a viewer sees all that a move touches, so that its being refused would tell them nothing.
    #[doc(hidden)]
    pub fn is_within_reach(&self, state: &State, viewer: Viewer, made: Decision) -> bool {
        let sight = self.sight(state, viewer);
        match &self.hand_words(&made)[..] {
            [verb, thing, from, ..] if ["send", "show", "hide"].contains(&verb.as_str()) => {
                let source = sight.schema.stores.iter().find(|store| store.name == *from);
                let pile = source.and_then(|store| sight.pile(store, &state.words));
                // To name a card that is to be shown could ask for its twin among the unseen.
                let seen = pile.filter(|pile| verb != "show" || pile.unseen() == 0).map(|pile| pile.seen());
                let is_seen =
                    seen.is_some_and(|seen| seen.iter().any(|&(word, _)| self.info().word(word) == thing.as_str()));
                thing == UNSEEN || from == BOX || is_seen
            }
            [verb] => verb != "unseen",
            _ => self.hand_move_as_seen(state, &sight, made) == made,
        }
    }
}
