//! What a compiled game says about itself.

use super::board::{CellInfo, Grid, Place};
use super::equipment::Equipment;
use super::looks::{Look, Staging};
use super::{Arg, BoardInfo, Cell, ClauseId, Decision, MoveId, Notation, PieceInfo, Player, Word};
use crate::source::{Diagnostic, Span};
use std::collections::BTreeMap;

/// A game's description, with its rules as now stacked.
#[derive(Clone, Debug, Default)]
pub struct Info {
    /// As typed on the command line, with hyphens.
    pub name: String,
    pub title: String,
    pub credit: String,
    pub doc: String,
    pub players: Vec<String>,
    pub grid: Grid,
    /// The board's cells, and then any links between them or places beneath the tops of their stacks.
    pub cells: Vec<CellInfo>,
    /// Which cells make which board. There is at least one.
    pub boards: Vec<BoardInfo>,
    pub regions: Vec<Region>,
    /// The players come first, so that player `n` is word `n`.
    pub words: Vec<String>,
    /// `look` clauses, by the name that they describe.
    pub looks: BTreeMap<String, Look>,
    #[doc(hidden)]
    pub staging: Staging,
    #[doc(hidden)]
    pub notation: Notation,
    pub options: Vec<OptionInfo>,
    /// In load order. The clauses outside any rule make a rule named for their file's game.
    pub rules: Vec<RuleInfo>,
    pub clauses: Vec<ClauseInfo>,
    /// `stop`, `pass`, the named moves, and each `choose` that asks a question of its own.
    pub moves: Vec<MoveInfo>,
    /// Everything that a house rule can use or hook, built-in names included.
    pub names: Vec<NameInfo>,
    pub has_secrets: bool,
    #[doc(hidden)]
    pub equipment: Equipment,
    /// Every player is in one. Somebody who plays alone is a side of one, with that player's name.
    #[doc(hidden)]
    pub sides: Vec<Side>,
    /// Whether the rules say who comes second, third and so on.
    #[doc(hidden)]
    pub has_placings: bool,
    /// The largest payoff that the rules can give or take, where they `redefine payoff` or have placings.
    #[doc(hidden)]
    pub payoff_bound: Option<i64>,
    /// Under fog, the move that stands for all that another player decides in a turn.
    #[doc(hidden)]
    pub unseen_move: Option<MoveId>,
    /// The moves that record what is moved by hand, and an ending by the players where the rules have a say in it.
    #[doc(hidden)]
    pub interruptions: Vec<(Interruption, MoveId)>,
    /// In a game with secrets, the clauses whose refusals a player is told as they are.
    #[doc(hidden)]
    pub open_refusers: Vec<ClauseId>,
    /// What the compiler doubted, for `check` to show.
    #[doc(hidden)]
    pub warnings: Vec<Diagnostic>,
}

impl Info {
    /// Whether the other players learn only that a decision was made, and not what it chose.
    pub fn is_secret(&self, decision: &Decision) -> bool {
        self.moves.get(decision.action.index()).is_some_and(|declared| {
            let is_hidden = |(place, words): &(usize, Vec<Word>)| {
                matches!(decision.args().get(*place), Some(Arg::Word(word)) if words.contains(word))
            };
            declared.is_secret || declared.secret_choices.iter().any(is_hidden)
        })
    }

    /// A decision as the other players are told it: a secret one keeps only what it chose `openly`.
    #[doc(hidden)]
    pub fn as_told(&self, decision: &Decision) -> Decision {
        if !self.is_secret(decision) {
            return *decision;
        }
        let open = self.moves[decision.action.index()].open_choices.iter();
        Decision::new(decision.action, open.filter_map(|&place| decision.args().get(place).copied()))
    }

    /// Whether it could give a secret away that a player had but one choice, or was asked again in a turn.
    #[doc(hidden)]
    pub fn has_secret_options(&self) -> bool {
        self.unseen_move.is_some() || self.moves.iter().any(|declared| declared.has_secret_options)
    }

    /// Whether a decision is one that a viewer could have been told of in this form.
    #[doc(hidden)]
    pub fn could_be(&self, told: &Decision, decision: &Decision) -> bool {
        told == decision || Some(told.action) == self.unseen_move || *told == self.as_told(decision)
    }

    #[doc(hidden)]
    pub fn player(&self, player: Player) -> &str {
        &self.players[player.index()]
    }

    #[doc(hidden)]
    pub fn word(&self, word: Word) -> &str {
        &self.words[word.index()]
    }

    #[doc(hidden)]
    pub fn cell(&self, cell: Cell) -> &str {
        &self.cells[cell.index()].name
    }

    /// `south's blue`, or `south's piece` where the kind is hidden.
    #[doc(hidden)]
    pub fn piece(&self, piece: &PieceInfo) -> String {
        format!("{}'s {}", self.player(piece.owner), piece.kind.map_or("piece", |kind| self.word(kind)))
    }

    pub fn cell_named(&self, name: &str) -> Option<Cell> {
        let is_it = |cell: &CellInfo| cell.name == name || cell.alias.as_deref() == Some(name);
        self.cells.iter().position(is_it).map(|index| Cell(index as u16))
    }

    /// Without links, and without the places beneath the tops of stacks.
    #[doc(hidden)]
    pub fn own_cells(&self) -> &[CellInfo] {
        &self.cells[..self.cells.partition_point(|cell| cell.place == Place::Cell)]
    }

    /// A player with any team-mates.
    #[doc(hidden)]
    pub fn side_of(&self, player: Player) -> &Side {
        self.sides.iter().find(|side| side.players.contains(&player)).expect("every player is on a side")
    }

    #[doc(hidden)]
    pub fn interruption(&self, action: MoveId) -> Option<Interruption> {
        self.interruptions.iter().find(|(_, id)| *id == action).map(|&(interruption, _)| interruption)
    }

    #[doc(hidden)]
    pub fn is_by_hand(&self, decision: &Decision) -> bool {
        self.interruption(decision.action) == Some(Interruption::ByHand)
    }

    pub fn player_named(&self, name: &str) -> Option<Player> {
        self.players.iter().position(|player| player == name).map(|index| Player(index as u16))
    }
}

#[derive(Clone, Debug)]
pub struct Side {
    pub name: String,
    pub players: Vec<Player>,
}

/// A way for people, rather than rules, to end a game or to change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interruption {
    Resign,
    OutOfTime,
    AgreeDraw,
    /// The host moves something, and no rule has a say.
    ByHand,
}

/// A `region`. One that depends on the player is listed once for each.
#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    pub owner: Option<Player>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct OptionInfo {
    pub name: String,
    pub doc: String,
    pub value: String,
    pub default: String,
    /// The values to choose from; empty where it takes a `range`.
    pub choices: Vec<String>,
    pub range: Option<(i64, i64)>,
}

#[derive(Clone, Debug)]
pub struct RuleInfo {
    pub name: String,
    /// As its file gives them, or else empty.
    pub title: String,
    pub credit: String,
    pub doc: String,
    pub span: Span,
    /// Whether it stands for a file's clauses outside any rule.
    pub is_top_level: bool,
}

/// A clause, or a `need` or `choose` within one.
#[derive(Clone, Debug)]
pub struct ClauseInfo {
    /// An index into [`Info::rules`].
    pub rule: usize,
    pub role: ClauseRole,
    /// What it declares or hooks: a move's name, a handler's events.
    pub subjects: Vec<String>,
    pub doc: String,
    /// Its `because` text.
    pub reason: Option<String>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClauseRole {
    /// A declaration, a definition, an option, a look: nothing that fires.
    Declaration,
    Setup,
    Turn,
    Move,
    Action,
    Before,
    After,
    Instead,
    Forbid,
    Must,
    Afterwards,
    Ending,
    Stuck,
    /// A `redefine` with a `when`. It fires when it is used while its condition holds.
    Redefinition,
    /// A `need` or a `choose`. It shows in refusals only.
    Guard,
}

#[derive(Clone, Debug, Default)]
pub struct MoveInfo {
    /// A `choose` outside a move's guard takes the name of its action, move, set-up turn or rule.
    pub name: String,
    pub doc: String,
    /// The names of the values that it chooses.
    pub params: Vec<String>,
    pub is_free: bool,
    /// Other players learn that it was made, but not what it chose.
    pub is_secret: bool,
    /// It is secret too if, at one of these places, it chooses one of these hidden words. See [`Info::is_secret`].
    #[doc(hidden)]
    pub secret_choices: Vec<(usize, Vec<Word>)>,
    /// The places of what it chooses `openly`.
    #[doc(hidden)]
    pub open_choices: Vec<usize>,
    /// Whether what it can choose depends on a secret.
    #[doc(hidden)]
    pub has_secret_options: bool,
    /// Whether it picks one of several things that are chosen together.
    #[doc(hidden)]
    pub is_pick: bool,
    /// Where it chooses a spot for a tile: the places of the tile, its turn and its first cell.
    #[doc(hidden)]
    pub placing: Option<[usize; 3]>,
}

impl MoveId {
    /// Whether this is `stop` or `pass`.
    pub fn is_built_in(self) -> bool {
        self.0 < 2
    }
}

#[derive(Clone, Debug)]
pub struct NameInfo {
    /// Where two rules have a name of their own in common, the later has its rule's name in front.
    pub name: String,
    pub kind: NameKind,
    pub params: Vec<String>,
    pub doc: String,
    /// `None` for a built-in name.
    pub span: Option<Span>,
    /// Whether the compiler met a use of it.
    pub is_used: bool,
    /// Whether it lasts only `for the chain`.
    pub is_fleeting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    Player,
    Kind,
    Tag,
    Mark,
    Token,
    Store,
    Variable,
    History,
    Option,
    OptionValue,
    Definition,
    Region,
    Move,
    Group,
    Action,
    Event,
}
