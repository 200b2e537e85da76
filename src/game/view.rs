//! What each viewer may know.

use super::{Game, GameResult, PileView, State, Status, Viewer};
use machine::interpreter::{Goal, Pause};
use machine::program::{Domain, Query, Secrecy, Variable};
use model::{Cell, PieceInfo, Player, Seat, Word};

/// What one viewer knows of a state. The hidden state cannot be reached from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub status: Status,
    /// Whose turn it is, though another player may be deciding.
    pub turn: Player,
    /// The name of the set-up turn under way.
    pub setup_turn: Option<String>,
    /// The player that each seat now plays.
    pub seats: Vec<Player>,
    pub pieces: Vec<PieceInfo>,
    pub marks: Vec<MarkInfo>,
    /// Every visible store, named as in a position, with its tokens.
    pub stores: Vec<(String, Vec<(Word, u64)>)>,
    /// Every store that the viewer knows of, with how its things lie.
    pub piles: Vec<PileView>,
    /// Every visible variable, named as in a position, with its value as text.
    pub variables: Vec<(String, String)>,
    /// Each player's `score`; empty where the game defines none, or it depends on a secret and the viewer does not see all.
    pub scores: Vec<Vec<i64>>,
    /// The players whose score is half a point more.
    pub extra_halves: Vec<Player>,
    /// How much cannot be seen in each store of which only the contents are hidden, or which has things face down.
    pub closed_stores: Vec<(String, u64)>,
    /// The cells that lie in fog.
    pub unseen: Vec<Cell>,
    pub eliminated: Vec<Player>,
    pub result: Option<GameResult>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MarkInfo {
    pub cell: Cell,
    pub mark: Word,
    pub owner: Option<Player>,
    pub count: u64,
}

impl View {
    /// A player's score with any half point, and then the numbers that break ties.
    pub fn exact_score(&self, player: Player) -> Vec<f64> {
        let half = if self.extra_halves.contains(&player) { 0.5 } else { 0.0 };
        let parts = self.scores.get(player.index()).into_iter().flatten();
        parts.zip([half].into_iter().chain(std::iter::repeat(0.0))).map(|(&part, half)| part as f64 + half).collect()
    }

    /// The same, as people write it.
    pub fn score_texts(&self, player: Player) -> Vec<String> {
        self.exact_score(player).iter().map(f64::to_string).collect()
    }
}

impl Game {
    /// What a viewer knows of a state.
    pub fn view(&self, state: &State, viewer: Viewer) -> View {
        let (sight, board, words) = (self.sight(state, viewer), &self.0.program.board, self.globals(state));
        let schema = sight.schema;
        let marks = schema.marks.iter().filter(|mark| sight.sees(mark.secrecy, mark.owner)).flat_map(|mark| {
            let info =
                |cell| MarkInfo { cell, mark: mark.word, owner: mark.owner, count: mark.count(words, board.bit(cell)) };
            board.cells().map(info).filter(|mark| mark.count > 0 && sight.sees_cell(mark.cell))
        });
        let (mut piles, mut stores, mut closed_stores) = (Vec::new(), Vec::new(), Vec::new());
        for (store, pile) in schema.stores.iter().filter_map(|store| Some((store, sight.pile(store, words)?))) {
            let is_open = sight.sees(store.secrecy, store.owner);
            let sees_every_thing = is_open && (!pile.is_ordered || sight.sees(Secrecy::Hidden, None));
            let seen = if sees_every_thing { store.contents(words).collect() } else { pile.seen() };
            stores.extend((is_open || !seen.is_empty()).then(|| (store.name.clone(), seen)));
            let is_closed = if is_open { !sees_every_thing && pile.unseen() > 0 } else { store.shows_size };
            closed_stores.extend(is_closed.then(|| (store.name.clone(), pile.unseen())));
            piles.push(pile);
        }
        let variables = schema.variables.iter().filter(|variable| sight.sees(variable.secrecy, variable.owner));
        let text = |variable: &Variable| match self.variable_value(variable, words) {
            _ if let Domain::Piece { .. } = variable.domain => {
                self.held_text(variable, words, Some(&sight)).unwrap_or("none".into())
            }
            serde_json::Value::String(text) => text,
            serde_json::Value::Null => "none".into(),
            other => other.to_string(),
        };
        View {
            status: self.status(state),
            turn: Player(state.header.turn.into()),
            setup_turn: self.setup_turn(state).map(str::to_owned),
            seats: (0..schema.owners.len() as u16).map(|seat| self.player_in(state, Seat(seat))).collect(),
            pieces: board
                .cells()
                .filter(|&cell| sight.sees_cell(cell))
                .filter_map(|cell| schema.piece(words, board, cell))
                .filter(|piece| sight.finds(piece))
                .map(|piece| sight.piece(piece))
                .collect(),
            marks: marks.collect(),
            stores,
            piles,
            variables: variables.map(|variable| (variable.name.clone(), text(variable))).collect(),
            scores: self.scores(state, sight.sees(Secrecy::Hidden, None)).unwrap_or_default(),
            extra_halves: self.extra_halves(state),
            closed_stores,
            unseen: board.own_cells().filter(|&cell| !sight.sees_cell(cell)).collect(),
            eliminated: self.eliminated(words),
            result: self.result(state),
        }
    }

    #[doc(hidden)]
    pub fn player_in(&self, state: &State, seat: Seat) -> Player {
        self.player_after(state.header.rotation, seat)
    }

    pub(super) fn player_after(&self, rotation: u8, seat: Seat) -> Player {
        Player(((seat.index() + usize::from(rotation)) % self.info().players.len()) as u16)
    }

    fn extra_halves(&self, state: &State) -> Vec<Player> {
        let has_half = |&player: &Player| {
            let entry = self.0.program.entries.of(Query::ExtraHalf(player));
            let answer = entry.and_then(|entry| self.runner_at(state)?.machine_mut().run(entry, Goal::Decision).ok());
            answer == Some(Pause::Answer(1))
        };
        (0..self.info().players.len() as u16).map(Player).filter(has_half).collect()
    }

    fn scores(&self, state: &State, sees_all: bool) -> Option<Vec<Vec<i64>>> {
        let mut entries = self.0.program.entries.scores.clone();
        for &(query, entry) in self.0.program.entries.queries.iter().filter(|_| sees_all) {
            if let Query::SecretScore { player, .. } = query {
                entries[player.index()].push(entry);
            }
        }
        if entries.iter().any(Vec::is_empty) {
            return None;
        }
        let mut runner = self.runner_at(state)?;
        let mut answer = |&entry| match runner.machine_mut().run(entry, Goal::Decision) {
            Ok(Pause::Answer(score)) => Some(score),
            _ => None,
        };
        entries.iter().map(|parts| parts.iter().map(&mut answer).collect()).collect()
    }
}
