//! A game's rules as stacked and checked. Every later stage reads this, and none reads the syntax tree.

mod behaviour;
mod equipment;
mod queries;

pub use crate::syntax::ast::{Declared, Timing};
pub use behaviour::*;
pub use equipment::*;

use crate::check::account::Accounts;
use crate::check::promises::{IntendedChange, Promised};
use crate::check::relations::Mention;
use crate::check::special::Special;
use crate::check::tables::{Column, Table};
use crate::check::tree::{Block, Expr, ExprId, Local, NameId, Verb};
use crate::check::types::Type;
use crate::edition::Edition;
use crate::syntax::ast::GameHeader;
use model::source::{Diagnostic, Span};
use model::{ClauseId, ClauseInfo, MoveId, MoveInfo, NameKind, Notation, RuleInfo};
use std::collections::{BTreeMap, BTreeSet};

/// Each list is in the order in which its members take effect.
#[derive(Default)]
pub struct Rulebook {
    pub header: GameHeader,
    pub edition: Edition,
    pub files: Vec<FileRole>,
    pub rules: Vec<RuleInfo>,
    /// The rules that yielded, each with why.
    pub set_aside: Vec<(usize, String)>,
    pub relations: Vec<Mention>,
    /// One for each clause, and then one for each `need` and `choose`.
    pub clauses: Vec<ClauseInfo>,
    /// `stop`, `pass`, the named moves, and then each `choose` that asks a question of its own.
    pub move_infos: Vec<MoveInfo>,
    pub names: Vec<DeclaredName>,
    pub locals: Vec<LocalName>,
    pub groups: Vec<MoveGroup>,
    /// What each use of a name meant, for an editor. Text that is checked several times is listed as often.
    pub mentions: Vec<(Span, Meant)>,
    pub order: RunningOrder,

    /// Of these three, the last counts: of boards, the last of each name.
    pub seatings: Vec<Vec<Side>>,
    pub boards: Vec<BoardPlan>,
    pub turns: Vec<Script>,

    pub options: Vec<OptionDeclaration>,
    pub teams: Vec<NameId>,
    pub tables: Vec<Table>,
    pub columns: Vec<Column>,
    /// For each tile, the last that speaks of it counts.
    pub shapes: Vec<ShapePlan>,
    pub declarations: BTreeMap<NameId, Declaration>,
    pub bounds: Vec<Bound>,
    pub hidings: Vec<Hiding>,
    /// The clauses that say what is hidden, visible or chosen in secret.
    pub(super) hiders: BTreeSet<ClauseId>,
    pub appearances: Vec<Appearance>,
    pub board_color: Option<[u8; 3]>,
    /// The rows of the last `layout`.
    pub layout: Vec<Vec<Laid>>,
    pub highlights: Vec<HighlightClause>,
    pub definitions: BTreeMap<NameId, Definition>,
    pub actions: BTreeMap<NameId, Action>,
    pub moves: BTreeMap<MoveId, Move>,
    pub hooks: BTreeMap<Verb, Vec<Hook>>,
    /// The handlers that only `say` or `promise` things. No program but the plain one has them.
    pub announcers: BTreeMap<Verb, Vec<Hook>>,
    pub notation: Notation,
    /// The track of a `write cells along`, and the condition of each `write warning`.
    pub route: Option<(ClauseId, Expr)>,
    pub warnings: Vec<(ClauseId, Expr)>,
    pub musts: Vec<Must>,
    pub withouts: Vec<Without>,
    /// What a `choose` among effects passes and aims at, by the first value that it chooses.
    pub notices: BTreeMap<Local, Block>,
    /// Likewise, the actions on what it chose. They are looked through, and never run.
    pub sequels: BTreeMap<Local, Block>,
    /// What a `send` says besides its values, by the first of those.
    pub(super) manners: BTreeMap<ExprId, Manner>,
    /// In a game that shuffles, how chance says what an undrawn thing is.
    pub draw: Option<Draw>,
    pub setups: Vec<Script>,
    pub setup_turns: Vec<SetupTurn>,
    /// What each round begins with.
    pub rounds: Vec<Script>,
    pub endings: Vec<Ending>,
    pub when_stuck: Vec<Script>,
    pub afterwards: Vec<Afterwards>,
    /// Every promise, be it a statement or a clause.
    pub promises: Vec<Promised>,
    /// The promises that are clauses, each as one statement.
    pub turn_promises: Vec<Script>,
    pub changes: Vec<IntendedChange>,
    pub special: Special,

    /// By expression. One in a definition that is used with several types has the type that covers them all.
    pub types: Vec<Type>,
    /// The stores that each name for a pile can stand for, where its type does not say.
    pub(super) stores_of_locals: BTreeMap<Local, Vec<NameId>>,
    pub(super) accounts: Accounts,
    /// By the first value of the call that each stands for.
    pub(super) spelt_out: BTreeMap<ExprId, Block>,
    pub(super) clauses_spelt_out: BTreeSet<ClauseId>,
    /// The cells after a `my` or an `enemy` that picks pieces among them.
    pub picked_among: BTreeSet<ExprId>,
    /// The values after an `is`, which asks of a store which one it is, where `=` asks what it holds.
    pub after_is: BTreeSet<ExprId>,
    /// At least one clause of every circle of definitions, actions or moves that lead back to themselves.
    pub circles: BTreeSet<ClauseId>,
    /// Errors that stop the game only if it reaches them, and warnings. `check` shows them all.
    pub findings: Vec<Diagnostic>,
}

/// Each clause's place in line. The lower goes first.
#[derive(Default)]
pub struct RunningOrder {
    /// For what all happens in turn. Unless a rule says otherwise, it is the load order.
    pub of_effects: Vec<usize>,
    /// For what replaces something: `instead of` and `redefine`. Unless a rule says otherwise, the last loaded is first.
    pub of_replacements: Vec<usize>,
}

/// How a file came to be loaded.
#[derive(Clone, Copy)]
pub struct FileRole {
    /// The file that was asked for: this one, or the one whose includes led to it.
    pub head: u16,
    /// Whether that file is a game's.
    pub is_of_game: bool,
}

#[derive(Clone)]
pub struct DeclaredName {
    /// As it is known outside the rules. Where two rules have one name, the later has its rule's name in front.
    pub text: String,
    /// As its own rule writes it.
    pub written: String,
    pub span: Span,
    pub kind: NameKind,
    pub clause: ClauseId,
    pub rule: usize,
    /// Whether any text uses it as a value, or calls it.
    pub is_used: bool,
}

pub struct LocalName {
    pub text: String,
    pub span: Span,
    /// Unknown for a parameter, whose type goes by the call.
    pub is: Type,
}

pub enum Meant {
    Name(NameId),
    Local(Local),
    /// With the locals that could have been used there.
    Nothing(Vec<Local>),
}

impl DeclaredName {
    pub fn is_word(&self) -> bool {
        use NameKind::{Kind, Mark, OptionValue, Player, Tag, Token};
        matches!(self.kind, Player | Kind | Tag | Mark | Token | OptionValue)
    }

    pub fn is_definition(&self) -> bool {
        matches!(self.kind, NameKind::Definition | NameKind::Region)
    }
}
