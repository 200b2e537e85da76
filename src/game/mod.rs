//! The library's API: compile a game, list its decisions, apply them, and look at the result.
//! SKELETON: the signatures are fixed; the bodies and the split into files come with the compiler.
#![allow(unused)]

use crate::model::*;
use crate::source::{Diagnostics, SourceFile, Span};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Everything that fixes a game's rules. It names no file on disk, so a save can hold it whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// In load order: the prelude, a base game, its includes, a game that extends it, its includes, house rules.
    pub files: Vec<SourceFile>,
    /// Rules or moves to drop. Hyphens and underscores are alike.
    pub without: Vec<String>,
    pub options: BTreeMap<String, String>,
}

/// A compiled game. Cloning is cheap, and it can be shared between threads.
#[derive(Clone)]
pub struct Game(std::sync::Arc<()>);

/// A game in progress, paused at a decision or finished. It holds the secrets. Copying it is undo.
/// It belongs to the program that made it: a plain state does not fit the optimised program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State(Box<[u64]>);

/// What a state waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    Decide(Prompt),
    Chance,
    Over(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Prompt {
    pub seat: Seat,
    pub player: Player,
    /// Whether it is the first decision of a turn.
    pub starts_turn: bool,
    /// Whether it comes after a `then`, in mid-chain.
    pub continues_chain: bool,
    /// A `may also play`: a screen answers `stop` unless the person asked for it along with their move.
    pub is_afterthought: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Win { seat: Seat, player: Player },
    Draw,
}

/// A rule failed as it ran (a division by zero, a budget), or a decision or position does not fit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub message: String,
    /// The rule at fault, in the recipe's files.
    pub span: Option<Span>,
}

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
    /// Every visible variable, named as in a position, with its value as text.
    pub variables: Vec<(String, String)>,
    /// Each player's `score`; empty where the game defines none, or it depends on a secret.
    pub scores: Vec<Vec<i64>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MarkInfo {
    pub cell: Cell,
    pub mark: Word,
    pub owner: Option<Player>,
    pub count: u64,
}

/// Who is looking. Once the game is over, everybody sees everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Seat(Seat),
    /// Sees only what is open to all.
    Onlooker,
    /// Sees everything.
    Referee,
}

/// The whole truth between two turns, in the JSON form that every game shares.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    pub turn: Option<String>,
    pub pieces: BTreeMap<String, String>,
    pub stores: BTreeMap<String, BTreeMap<String, u64>>,
    pub result: Option<String>,
    pub state: Extras,
}

/// The rest of a position. What is left out has its starting value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extras {
    /// `quiet_turns`, or `south.points`: a number, true or false, or a cell's or word's name.
    pub vars: BTreeMap<String, serde_json::Value>,
    /// `seeds`, or `south.trap`: the count on each cell.
    pub marks: BTreeMap<String, BTreeMap<String, u64>>,
    // Also the set-up turn under way, histories, and whether the seats are swapped.
}

/// One way to play a whole turn.
#[derive(Clone, Debug)]
pub struct Turn {
    pub steps: Vec<Step>,
    pub position: Position,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// `None` for chance.
    pub by: Option<Player>,
    pub decision: Decision,
    /// For chance only.
    pub probability: Option<f64>,
}

/// The end of a random playout.
#[derive(Clone, Copy, Debug)]
pub struct Playout {
    /// `None` where it ran out of turns.
    pub outcome: Option<Outcome>,
    pub decisions: u64,
    pub turns: u64,
}

impl Game {
    pub fn compile(recipe: Recipe) -> Result<Game, Diagnostics> {
        todo!()
    }
    /// The same game on the plain program, which goes cell by cell and reports events and refusals. Compiled once.
    pub fn plain(&self) -> Result<Game, Diagnostics> {
        todo!()
    }
    pub fn recipe(&self) -> &Recipe {
        todo!()
    }
    pub fn info(&self) -> &Info {
        todo!()
    }
    /// The compiled program as text, and the clauses whose guards go cell by cell.
    pub fn listing(&self) -> String {
        todo!()
    }
    /// The size of a state in bytes.
    pub fn state_size(&self) -> usize {
        todo!()
    }

    /// Runs the set-up as far as the first decision.
    pub fn start(&self) -> Result<State, Fault> {
        todo!()
    }
    /// Begins the turn that a position waits for.
    pub fn start_from(&self, position: &Position) -> Result<State, Fault> {
        todo!()
    }
    pub fn status(&self, state: &State) -> Status {
        todo!()
    }
    /// The legal decisions, sorted; none if the game is over.
    pub fn legal(&self, state: &State) -> Result<Vec<Decision>, Fault> {
        todo!()
    }
    /// The legal decisions with their weights. A player's all weigh 1.
    pub fn odds(&self, state: &State) -> Result<Vec<(Decision, u32)>, Fault> {
        todo!()
    }
    /// One legal decision, drawn by weight: chance's move, or a random player's. The same on either program.
    pub fn random_decision(&self, state: &State, random: &mut Random) -> Result<Decision, Fault> {
        todo!()
    }
    /// Makes a legal decision, and runs on to the next.
    pub fn apply(&self, state: &State, decision: &Decision) -> Result<State, Fault> {
        todo!()
    }
    /// How many turns have been completed, set-up turns included.
    pub fn turns_played(&self, state: &State) -> u64 {
        todo!()
    }
    pub fn view(&self, state: &State, viewer: Viewer) -> View {
        todo!()
    }
    /// The state as a position. It is exact when the state is at the start of a turn or finished.
    pub fn position(&self, state: &State) -> Position {
        todo!()
    }
    /// Each distinct position that the next whole turn can reach from a position, or from the start.
    pub fn turns(&self, from: Option<&Position>) -> Result<Vec<Turn>, Fault> {
        todo!()
    }
    pub fn perft(&self, from: Option<&Position>, depth: u32) -> Result<u64, Fault> {
        todo!()
    }
    /// A decision's one exact text: `step c3 up_right d4`, `stop`, `pass`.
    pub fn decision_text(&self, decision: &Decision) -> String {
        todo!()
    }

    /// As `start` or `start_from`, with what happened. Only the plain program reports events.
    pub fn start_traced(&self, from: Option<&Position>) -> Result<(State, Vec<Event>), Fault> {
        todo!()
    }
    /// As `apply`, with what happened. Only the plain program reports events.
    pub fn apply_traced(&self, state: &State, decision: &Decision) -> Result<(State, Vec<Event>), Fault> {
        todo!()
    }
    /// The candidates that were tried and refused at this decision. Only the plain program reports them.
    pub fn refusals(&self, state: &State) -> Result<Vec<Refusal>, Fault> {
        todo!()
    }
    /// The `redefine ... when` clauses that applied while the legal decisions were worked out. Plain program only.
    pub fn redefinitions_used(&self, state: &State) -> Result<Vec<ClauseId>, Fault> {
        todo!()
    }
    /// What a viewer may learn of the events that led to `after`: hidden facts are blanked or dropped, and a
    /// secret decision keeps its move but loses its values.
    pub fn visible_events(&self, after: &State, events: &[Event], viewer: Viewer) -> Vec<Event> {
        todo!()
    }

    /// A machine of one's own, for bots and benchmarks.
    pub fn runner(&self) -> Runner {
        todo!()
    }
}

/// Plays one game at a time without allocating. It names a decision by its index, from 0 up to
/// [`Runner::choices`]. The order is fixed for one state of one program, but is not that of [`Game::legal`].
pub struct Runner(());

impl Runner {
    pub fn load(&mut self, state: &State) -> Result<(), Fault> {
        todo!()
    }
    pub fn state(&self) -> State {
        todo!()
    }
    pub fn status(&self) -> Status {
        todo!()
    }
    pub fn turns_played(&self) -> u64 {
        todo!()
    }
    /// How many decisions are legal.
    pub fn choices(&self) -> u32 {
        todo!()
    }
    pub fn decision(&self, index: u32) -> Decision {
        todo!()
    }
    pub fn find(&self, decision: &Decision) -> Option<u32> {
        todo!()
    }
    /// An index drawn by weight.
    pub fn random_choice(&self, random: &mut Random) -> u32 {
        todo!()
    }
    pub fn take(&mut self, index: u32) -> Result<(), Fault> {
        todo!()
    }
    /// Plays at random to the end, or for at most `max_turns` more turns.
    pub fn playout(&mut self, random: &mut Random, max_turns: u64) -> Result<Playout, Fault> {
        todo!()
    }
}
