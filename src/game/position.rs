//! The JSON form that every game shares, and how a state is written in it.

use super::{Game, State};
use machine::program::{Counter, Domain, History, Numbers, Variable};
use model::equipment::Sheet;
use model::ordering::IntoTree;
use model::{PieceInfo, Player};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// The version of the format. A position that gives none was written by hand.
pub(super) const VERSION: u32 = 3;

/// The `result` of a game that everybody has lost.
pub(super) const ALL_LOST: &str = "nobody";

/// The whole truth between two turns, in the JSON form that every game shares.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Position {
    /// The player to move; `None` once the game is over.
    pub turn: Option<String>,
    /// By cell: the owner, the kind, then the tags.
    pub pieces: BTreeMap<String, String>,
    /// `bag`, or `black.rack`: the count of each token.
    pub stores: BTreeMap<String, BTreeMap<String, u64>>,
    /// The winner, the first of several, `draw`, or `nobody` where everybody has lost.
    pub result: Option<String>,
    pub state: Extras,
}

/// The rest of a position. What is left out has its starting value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Extras {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// `quiet_turns`, or `south.points`: a number, true or false, or a cell's or word's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub vars: BTreeMap<String, Value>,
    /// For a store that is in order, its things from the bottom up: `ace`, `ace face down`, or `?` for an undrawn one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub piles: BTreeMap<String, Vec<String>>,
    /// `seeds`, or `south.trap`: the count on each cell.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub marks: BTreeMap<String, BTreeMap<String, u64>>,
    /// A hash of each remembered position, oldest first.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub histories: BTreeMap<String, Vec<u32>>,
    /// The other half of each of those hashes. Where that is 0 or missing, the first half is all that is compared.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub history_checks: BTreeMap<String, Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<SetupProgress>,
    /// The number that the next move has on a score sheet, as a FEN gives it. It is no part of a state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// How often the seats have been swapped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seats_swapped: Option<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub eliminated: Vec<String>,
    /// Where there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub winners: Vec<String>,
    /// By player, where the rules set them. They are worked out afresh, and not read back.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub payoffs: BTreeMap<String, i64>,
}

/// The set-up turn that comes next, and how often it has been taken already.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetupProgress {
    pub turn: String,
    pub taken: u64,
}

impl Position {
    #[doc(hidden)]
    pub fn leave_endings_untested(&mut self) {
        self.state.version = Some(VERSION);
    }

    /// One that the program wrote has been remembered, and its endings have been tested.
    pub(crate) fn is_written_by_hand(&self) -> bool {
        self.state.version.is_none() && self.state.histories.is_empty()
    }
}

impl Game {
    /// The state as a position. It is exact when the game is finished, or until a player decides in the turn: it then
    /// holds nothing of that turn, not even what `before turn` or chance has done.
    pub fn position(&self, state: &State) -> Position {
        let (info, schema, board) = (self.info(), &self.0.program.schema, &self.0.program.board);
        let (mut header, mut words) = (state.header, self.globals(state));
        if let Some(start) = state.turn_start.as_ref().filter(|_| state.fingerprint == self.0.fingerprint) {
            (header.rotation, words) = (start.rotation, &start.globals);
        }
        let describe = |piece: PieceInfo| (info.cells[piece.cell.index()].name.clone(), self.piece_text(&piece));
        let stores = schema.stores.iter().map(|store| {
            (
                store.name.clone(),
                store.contents(words).map(|(token, count)| (info.words[token.index()].clone(), count)).into_tree(),
            )
        });
        let marks = schema.marks.iter().map(|mark| {
            let counts = board.cells().map(|cell| (cell, mark.count(words, board.bit(cell)))).filter(|cell| cell.1 > 0);
            (
                self.mark_name(mark),
                counts.map(|(cell, count)| (info.cells[cell.index()].name.clone(), count)).into_tree(),
            )
        });
        let is_filled = |entry: &(String, BTreeMap<String, u64>)| !entry.1.is_empty();
        let variables = schema.variables.iter().map(|variable| (variable, self.variable_value(variable, words)));
        let changed = variables.filter(|(variable, value)| *value != self.variable_value(variable, &schema.initial));
        let halves = |shift: u32| {
            let half =
                move |history: &History| history.digests(words).iter().map(|digest| (digest >> shift) as u32).collect();
            let all = schema.histories.iter().map(|history| (history.name.clone(), half(history)));
            all.filter(|(_, halves): &(_, Vec<u32>)| !halves.is_empty()).into_tree()
        };
        let taken = words[schema.setup_turns_taken.register];
        let names =
            |players: &[Player]| players.iter().map(|player| info.players[player.index()].clone()).collect::<Vec<_>>();
        let (result, eliminated) = (self.result(state), names(&self.eliminated(words)));
        let winners = result.iter().filter(|result| result.winners.len() > 1).flat_map(|result| names(&result.winners));
        let payoffs =
            result.iter().filter(|_| info.payoff_bound.is_some()).flat_map(|result| result.payoffs.iter().copied());
        let (winners, payoffs): (Vec<_>, BTreeMap<_, _>) =
            (winners.collect(), info.players.iter().cloned().zip(payoffs).into_tree());
        Position {
            turn: info.players.get(usize::from(header.turn)).filter(|_| header.result.is_none()).cloned(),
            pieces: board.cells().filter_map(|cell| schema.piece(words, board, cell)).map(describe).into_tree(),
            stores: stores.filter(is_filled).into_tree(),
            result: result.map(|result| match result.winners.first() {
                Some(first) => info.players[first.index()].clone(),
                None => if result.is_draw { "draw" } else { ALL_LOST }.into(),
            }),
            state: Extras {
                version: Some(VERSION),
                eliminated,
                winners,
                payoffs,
                vars: changed.map(|(variable, value)| (variable.name.clone(), value)).into_tree(),
                marks: marks.filter(is_filled).into_tree(),
                piles: self.written_piles(words),
                histories: halves(32),
                history_checks: halves(0),
                setup: self.setup_turn(state).map(|turn| SetupProgress { turn: turn.into(), taken }),
                round: None,
                seats_swapped: Some(header.rotation).filter(|&rotation| rotation > 0),
            },
        }
    }

    /// A state's named parts. One from another game has none, and reads as the empty board.
    pub(super) fn globals<'a>(&'a self, state: &'a State) -> &'a [u64] {
        if state.fingerprint == self.0.fingerprint { &state.words } else { &self.0.program.schema.initial }
    }

    pub(crate) fn has_same_parts(&self, one: &State, other: &State) -> bool {
        let length = self.0.program.schema.initial.len();
        self.globals(one)[..length] == self.globals(other)[..length]
    }

    pub(super) fn setup_turn(&self, state: &State) -> Option<&str> {
        let turn = self.0.program.schema.setup_turns.get(usize::from(state.header.phase));
        turn.filter(|_| state.header.result.is_none()).map(|turn| turn.0.as_str())
    }

    pub(super) fn mark_name(&self, mark: &Counter) -> String {
        let (info, name) = (self.info(), &self.info().words[mark.word.index()]);
        mark.owner.map_or(name.clone(), |owner| format!("{}.{name}", info.players[owner.index()]))
    }

    pub(super) fn variable_value(&self, variable: &Variable, words: &[u64]) -> Value {
        let (board, at) = (&self.0.program.board, variable.at.register);
        match variable.domain {
            Domain::Truth => (words[at] != 0).into(),
            Domain::Range(blank, _) if variable.numbers == Numbers::OrBlank && words[at] as i64 == blank => {
                Sheet::BLANK.into()
            }
            Domain::Range(..) => (words[at] as i64).into(),
            Domain::Words(_) => self.info().words[words[at] as usize].clone().into(),
            Domain::Piece { .. } => self.held_text(variable, words, None).into(),
            Domain::Cell => board
                .cells_in(&words[at..at + board.width])
                .next()
                .map(|cell| self.info().cells[cell.index()].name.clone())
                .into(),
        }
    }
}
