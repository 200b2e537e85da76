//! The rules of secrecy: what is hidden from one viewer, and what lies in fog.

use super::{Game, State};
use machine::interpreter::Goal;
use machine::program::{Query, Schema, Secrecy};
use model::board::{Board, Place};
use model::tiles::Pose;
use model::{Cell, ClauseId, Decision, Event, Happening, PieceInfo, Player, Seat, Word};

/// Who is looking. Once the game is over, everybody sees everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Seat(Seat),
    /// Sees only what is open to all.
    Onlooker,
    /// Sees everything.
    Referee,
}

pub(super) struct Sight<'a> {
    pub schema: &'a Schema,
    board: &'a Board,
    pub player: Option<Player>,
    sees_all: bool,
    /// By cell. It is empty where there is no fog.
    is_seen: Vec<bool>,
}

impl Game {
    pub(super) fn sight(&self, state: &State, viewer: Viewer) -> Sight<'_> {
        let player = if let Viewer::Seat(seat) = viewer { Some(self.player_in(state, seat)) } else { None };
        let (schema, sees_all) = (&self.0.program.schema, viewer == Viewer::Referee || state.header.result.is_some());
        // An onlooker sees what every player does.
        let watchers =
            (0..schema.owners.len() as u16).map(Player).filter(|&other| player.is_none_or(|own| own == other));
        let sights =
            watchers.filter(|_| schema.sight.is_some() && !sees_all).map(|watcher| self.seen_by(state, watcher));
        let is_seen =
            sights.reduce(|ours, theirs| ours.into_iter().zip(theirs).map(|(ours, theirs)| ours && theirs).collect());
        Sight { schema, board: &self.0.program.board, player, sees_all, is_seen: is_seen.unwrap_or_default() }
    }

    /// If `visible` fails as it runs, the player sees only their own pieces.
    fn seen_by(&self, state: &State, player: Player) -> Vec<bool> {
        let (program, mut runner) = (&self.0.program, self.runner_at(state));
        if let (Some(runner), Some(entry)) = (&mut runner, program.entries.of(Query::Sight(player))) {
            _ = runner.machine_mut().run(entry, Goal::Decision);
        }
        let words = runner.as_ref().map_or(self.globals(state), |runner| runner.machine().globals());
        let sets = || program.schema.sight.into_iter().chain([program.schema.owners[player.index()]]);
        let is_in_sight = |place| sets().any(|set| set.has(words, program.board.bit(place)));
        let is_seen = |place| match self.info().cells[Cell::index(place)].place {
            Place::Link { cell, other, .. } => [place, cell].into_iter().chain(other).any(is_in_sight),
            _ => is_in_sight(place) || is_in_sight(program.board.cell_of(place)),
        };
        program.board.cells().map(is_seen).collect()
    }

    /// What a viewer may learn of the events that led to `after`: hidden facts are blanked or dropped, and a
    /// secret decision keeps its move but loses its values.
    pub fn visible_events(&self, after: &State, events: &[Event], viewer: Viewer) -> Vec<Event> {
        let sight = self.sight(after, viewer);
        let (mut is_own_doing, mut is_anothers) = (false, false);
        let shown = |event: &Event| {
            if let Happening::Decided { by, decision, at_once } = event.what
                && self.info().is_by_hand(&decision)
            {
                let decision = self.hand_move_as_seen(after, &sight, decision);
                return Some(Event::new(event.clause, Happening::Decided { by, decision, at_once }));
            }
            is_own_doing = match event.what {
                Happening::Decided { by: by @ Some(_), .. } => by == sight.player,
                Happening::TurnBegan(_) => false,
                _ => is_own_doing,
            };
            is_anothers |= matches!(event.what, Happening::Decided { by: Some(_), .. }) && !is_own_doing;
            let what = self.through_fog(&sight, event, is_own_doing)?;
            // In fog, the rule that did something can tell which move was made.
            let clause = if sight.is_seen.is_empty() || !is_anothers { event.clause } else { ClauseId(0) };
            Some(Event::new(clause, self.visible(&sight, what)?))
        };
        events.iter().filter_map(shown).collect()
    }

    /// Of what others do in fog, a player learns only that they took a turn, and what befell the player's own pieces.
    fn through_fog(&self, sight: &Sight, event: &Event, is_own_doing: bool) -> Option<Happening> {
        let happening = event.what.clone();
        let Some(unseen) = self.info().unseen_move.filter(|_| !sight.is_seen.is_empty()) else {
            return Some(happening);
        };
        let is_known = |owner: Option<Player>, cell| {
            (owner.is_some() && owner == sight.player) || (is_own_doing && sight.sees_cell(cell))
        };
        let knows = |piece: &PieceInfo| is_known(Some(piece.owner), piece.cell);
        let is_told = match &happening {
            &Happening::Decided { by: by @ Some(_), decision, .. }
                if !is_own_doing && self.info().interruption(decision.action).is_none() =>
            {
                let told = Happening::Decided { by, decision: Decision::new(unseen, []), at_once: false };
                return Some(told).filter(|_| !event.is_later_decision);
            }
            Happening::Moved { piece, to } => knows(piece) && is_known(Some(piece.owner), *to),
            Happening::Swapped(one, other) => knows(one) && knows(other),
            Happening::Placed(piece) | Happening::Removed(piece) | Happening::Tagged { piece, .. } => knows(piece),
            Happening::Given(piece, _) | Happening::Made(piece, _) => knows(piece),
            &Happening::Marked { cell, owner, .. } => is_known(owner, cell),
            Happening::Said(_) => is_own_doing,
            _ => true,
        };
        is_told.then_some(happening)
    }

    fn visible(&self, sight: &Sight, happening: Happening) -> Option<Happening> {
        let schema = sight.schema;
        let is_seen = match &happening {
            _ if sight.sees_all => return Some(happening),
            // Which rules ran can depend on a secret, even where they changed nothing that can be seen.
            Happening::Fired | Happening::Replaced(_) | Happening::Skipped(_) => !self.info().has_secrets,
            Happening::Ending { .. } => !self.info().has_secrets,
            Happening::Moved { piece, to } => {
                let arrived = PieceInfo { cell: *to, ..piece.clone() };
                match (sight.finds(piece), sight.finds(&arrived)) {
                    (true, false) => return Some(Happening::Removed(sight.piece(piece.clone()))),
                    (false, true) => return Some(Happening::Placed(sight.piece(arrived))),
                    (is_seen, _) => is_seen,
                }
            }
            Happening::Swapped(one, other) => sight.finds(one) && sight.finds(other),
            Happening::Placed(piece) | Happening::Removed(piece) | Happening::Given(piece, _) => sight.finds(piece),
            Happening::Made(piece, kind) => sight.finds(piece) && sight.sees_kind(*kind, piece.owner),
            Happening::Tagged { piece, tag, .. } => sight.finds(piece) && sight.sees_tag(*tag, piece.owner),
            Happening::Marked { mark, owner, .. } => {
                schema.marks.iter().any(|declared| declared.word == *mark && sight.sees(declared.secrecy, *owner))
            }
            Happening::Stored { store, .. } | Happening::StoredFaceDown { store, .. } => sight.sees_store(store),
            Happening::Turned { store, is_face_down: true, .. } => sight.sees_store(store),
            Happening::Shown { to, .. } | Happening::ShownThing { to, .. } => Some(*to) == sight.player,
            _ => true,
        };
        is_seen.then_some(())?;
        Some(match happening {
            Happening::Decided { by, decision, at_once } if by.is_none() || by != sight.player => {
                let info = self.info();
                // That there was no other choice can tell what a hand or a deck holds.
                let would_tell =
                    by.map_or(info.moves[decision.action.index()].has_secret_options, |_| info.has_secret_options());
                Happening::Decided { by, decision: info.as_told(&decision), at_once: at_once && !would_tell }
            }
            Happening::Moved { piece, to } => Happening::Moved { piece: sight.piece(piece), to },
            Happening::Swapped(a, b) => Happening::Swapped(sight.piece(a), sight.piece(b)),
            Happening::Placed(piece) => Happening::Placed(sight.piece(piece)),
            Happening::Removed(piece) => Happening::Removed(sight.piece(piece)),
            Happening::Given(piece, player) => Happening::Given(sight.piece(piece), player),
            Happening::Made(piece, kind) => Happening::Made(sight.piece(piece), kind),
            Happening::Tagged { piece, tag, change } => Happening::Tagged { piece: sight.piece(piece), tag, change },
            Happening::StoredFaceDown { store, change, .. } => Happening::StoredFaceDown { store, token: None, change },
            other => other,
        })
    }
}

impl Sight<'_> {
    pub fn sees_cell(&self, cell: Cell) -> bool {
        self.is_seen.get(cell.index()).is_none_or(|&is_seen| is_seen)
    }

    /// Whether all that stands on a place's board is in view, fog aside.
    pub fn sees_board_of(&self, place: Cell) -> bool {
        let part = self.board.part_of(place);
        self.sees(self.schema.boards[part], self.board.parts[part].owner)
    }

    /// On a board that is hidden from others, a player still finds their own pieces.
    pub fn finds(&self, piece: &PieceInfo) -> bool {
        self.sees_board_of(piece.cell)
            || self.sees(self.schema.boards[self.board.part_of(piece.cell)], Some(piece.owner))
    }

    pub fn sees(&self, secrecy: Secrecy, owner: Option<Player>) -> bool {
        self.sees_all
            || secrecy == Secrecy::Open
            || (secrecy == Secrecy::OwnerOnly && owner.is_some() && owner == self.player)
    }

    fn sees_store(&self, name: &str) -> bool {
        self.schema.stores.iter().any(|store| store.name == name && self.sees(store.secrecy, store.owner))
    }

    fn sees_kind(&self, word: Word, owner: Player) -> bool {
        self.schema.kinds.iter().any(|kind| kind.word == word && self.sees(kind.secrecy, Some(owner)))
    }

    fn sees_tag(&self, word: Word, owner: Player) -> bool {
        self.schema.tags.iter().any(|tag| tag.word == word && self.sees(tag.secrecy, Some(owner)))
    }

    pub fn piece(&self, mut piece: PieceInfo) -> PieceInfo {
        piece.kind = piece.kind.filter(|&kind| self.sees_kind(kind, piece.owner));
        piece.pose = piece.kind.map_or(Pose::default(), |_| piece.pose);
        piece.tags.retain(|&tag| self.sees_tag(tag, piece.owner));
        piece
    }
}
