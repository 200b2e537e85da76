//! A game's rules as stacked and checked. Every later stage reads this, and none reads the syntax tree.

use super::account::Accounts;
use super::built_in::Primitive;
use super::promises::{IntendedChange, Promised};
use super::relations::Mention;
use super::special::Special;
use super::tables::{Column, Entry, Face, Table};
use super::tree::{Block, Expr, ExprId, GroupId, GuardItem, Local, NameId, Question, Verb};
use super::types::Type;
use crate::edition::{Change, Edition};
use crate::syntax::ast::GameHeader;
pub use crate::syntax::ast::{Declared, Timing};
use model::board::Links;
use model::board::Way;
use model::equipment::{BoardStyle, StoreStyle};
use model::looks::HighlightInfo;
use model::source::{Diagnostic, Span};
use model::{ClauseId, ClauseInfo, Lifetime, Look, MoveId, MoveInfo, NameKind, Notation, RuleInfo};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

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
    pub names: Vec<Name>,
    pub locals: Vec<LocalName>,
    pub groups: Vec<Group>,
    /// What each use of a name meant, for an editor. Text that is checked several times is listed as often.
    pub mentions: Vec<(Span, Meant)>,
    pub order: Order,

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
    pub sequels: Sequels,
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
pub struct Order {
    /// For what all happens in turn. Unless a rule says otherwise, it is the load order.
    pub of_effects: Vec<usize>,
    /// For what replaces something: `instead of` and `redefine`. Unless a rule says otherwise, the last loaded is first.
    pub of_replacements: Vec<usize>,
}

/// How a file came to be loaded.
#[derive(Clone, Copy, Debug)]
pub struct FileRole {
    /// The file that was asked for: this one, or the one whose includes led to it.
    pub head: u16,
    /// Whether that file is a game's.
    pub is_of_game: bool,
}

#[derive(Clone, Debug)]
pub struct Name {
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

#[derive(Debug)]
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

pub struct Group {
    pub name: String,
    /// Without the moves that were dropped.
    pub members: Vec<MoveId>,
    /// The move that it is named for.
    pub own_move: Option<MoveId>,
}

pub struct Side {
    pub span: Span,
    pub facing: Option<Way>,
    pub when: Option<Expr>,
}

pub struct BoardPlan {
    pub clause: ClauseId,
    pub name: Option<NameId>,
    pub per_player: bool,
    pub shape: Expr,
    pub only: Option<Expr>,
    pub without: Option<Expr>,
    pub links: Links,
    /// Of its stacks.
    pub height: Option<Expr>,
    pub style: BoardStyle,
}

/// A `shape` clause.
pub struct ShapePlan {
    pub clause: ClauseId,
    pub tiles: Expr,
    /// Each of them in turn, in the parts below.
    pub tile: Local,
    pub drawing: Option<Expr>,
    pub motifs: Option<Expr>,
    pub edges: Option<Expr>,
    pub joins: Option<Expr>,
}

pub struct OptionDeclaration {
    pub name: NameId,
    pub values: Expr,
    pub default: Option<Expr>,
    /// The option whose `.5` makes this one true.
    pub half_of: Option<NameId>,
}

pub struct Declaration {
    pub what: Declared,
    pub values: Option<Expr>,
    pub initial: Option<Expr>,
    pub per_player: bool,
    pub lifetime: Lifetime,
    /// Whether histories are told to overlook it.
    pub is_bookkeeping: bool,
    /// Whether it is a variable that a house rule added to a game with a history.
    pub is_added_later: bool,
    pub style: Option<StoreStyle>,
    pub is_ordered: bool,
    /// For a row of piles, how many they are.
    pub row: Option<Expr>,
}

/// An `up to`. The highest for each name counts.
pub struct Bound {
    pub subject: Subject,
    pub most: Expr,
}

pub struct Hiding {
    pub subject: Subject,
    pub from_owner_too: bool,
    /// Whether the size of a store stays in view.
    pub only_contents: bool,
}

pub struct Appearance {
    pub subject: Subject,
    pub look: Look,
}

/// One thing in a `layout`.
#[derive(Clone, Copy)]
pub enum Laid {
    /// `board` or `gap`.
    Word(&'static str),
    Named(Subject),
}

impl Laid {
    pub fn subject(self) -> Option<Subject> {
        if let Self::Named(subject) = self { Some(subject) } else { None }
    }
}

pub struct HighlightClause {
    pub clause: ClauseId,
    pub cells: Expr,
    pub when: Option<Expr>,
    pub info: HighlightInfo,
}

/// A name that a clause speaks of. The name of a list stands for each of its members.
#[derive(Clone, Copy)]
pub struct Subject {
    pub name: NameId,
    pub span: Span,
}

/// A `let` or `region` with all that later rules did to it.
#[derive(Default)]
pub struct Definition {
    /// The first is its own text.
    pub layers: Vec<Layer>,
}

pub struct Layer {
    pub clause: ClauseId,
    pub change: LayerChange,
}

pub enum LayerChange {
    Meaning { params: Vec<Local>, when: Option<Expr>, value: Expr },
    Addition { items: Vec<Expr>, list: Span },
}

pub struct Action {
    pub clause: ClauseId,
    pub params: Vec<Parameter>,
    pub body: Block,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub local: Local,
    pub is_piece: bool,
}

#[derive(Default)]
pub struct Sequels {
    /// By a question's first name: the actions on what it chose, which are looked through and never run.
    pub of_choices: BTreeMap<Local, Block>,
    /// The forbids that read a secret. To heed one would give that away.
    pub secret_forbids: BTreeSet<ClauseId>,
}

pub struct Move {
    pub clause: ClauseId,
    pub name: NameId,
    pub is_free: bool,
    /// Whether `overrides` or `--without` took it out of every group.
    pub is_dropped: bool,
    /// Whether its first choice is a parameter, which makes that the piece that acts.
    pub has_params: bool,
    pub guard: Vec<GuardItem>,
    pub effects: Block,
}

/// A handler or a forbid, on one verb.
#[derive(Clone)]
pub struct Hook {
    pub clause: ClauseId,
    /// `None` for a forbid.
    pub timing: Option<Timing>,
    /// Whether that name was the verb's own, and not a group's or `move`.
    pub is_direct: bool,
    /// The groups after `in`; none for anywhere.
    pub within: Vec<GroupId>,
    /// For one that fires while it is running: how many times over it may be.
    pub repeats: Option<i64>,
    pub bindings: Vec<(Local, Given)>,
    pub text: Arc<HookText>,
}

pub struct HookText {
    pub when: Option<Expr>,
    pub body: Block,
}

/// One of the values that an event gives its hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Value(usize),
    By,
}

pub struct Must {
    pub clause: ClauseId,
    pub span: Span,
    /// Any of these meets it.
    pub verbs: Vec<Verb>,
    pub through: Vec<GroupId>,
    pub most: bool,
    /// For `must use up`, in place of verbs.
    pub amount: Option<Expr>,
    pub weight: Option<Weight>,
}

/// What one attempt counts for, in `must ... the most by`.
pub struct Weight {
    pub bindings: Vec<(Local, Given)>,
    pub value: Expr,
}

/// A `without` that stands as a clause.
pub struct Without {
    pub clause: ClauseId,
    pub tags: Expr,
    pub pieces: Expr,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// Whether it leaves out `from`, so that the things must say where they lie.
    pub has_no_source: bool,
    pub is_to_bottom: bool,
    pub is_face_down: Option<bool>,
    /// For a `pay`, the clause that refuses a move which cannot.
    pub payment: Option<ClauseId>,
}

pub struct Draw {
    /// The name by which the question is given the things to choose among.
    pub undrawn: Local,
    pub question: Question,
}

pub struct Script {
    pub clause: ClauseId,
    pub body: Block,
}

pub struct SetupTurn {
    pub name: String,
    pub rounds: Option<Expr>,
    pub script: Script,
}

pub struct Ending {
    /// Whether it waits for every other ending, and for `when stuck`.
    pub is_last: bool,
    /// Whether it ends only the round. Its script begins by doing so.
    pub is_of_round: bool,
    pub condition: Expr,
    pub script: Script,
}

pub struct Afterwards {
    pub clause: ClauseId,
    pub condition: Expr,
    /// Whether it judges only the moves that go on with a chain.
    pub is_for_chains: bool,
}

impl Rulebook {
    /// The group that a move joins unless it says otherwise, and that a turn plays.
    pub const MOVES: GroupId = GroupId(0);

    pub fn name(&self, name: NameId) -> &Name {
        &self.names[name.index()]
    }

    pub fn names_of(&self, kind: NameKind) -> impl Iterator<Item = NameId> {
        (0..).map(NameId).zip(&self.names).filter(move |(_, name)| name.kind == kind).map(|(id, _)| id)
    }

    pub fn column_named(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| self.name(column.getter).text == name)
    }

    /// Whether a name is a card's, or that of a word in a cell.
    pub fn is_from_table(&self, name: &str) -> bool {
        let is_it = |id: &NameId| self.name(*id).text == name;
        let mut values = self.columns.iter().flat_map(|it| it.entries.values()).flat_map(|entry| &entry.values);
        self.tables.iter().flat_map(|table| &table.cards).any(is_it)
            || values.any(|face| matches!(face, Face::Word(id) if is_it(id)))
    }

    /// One cell of a table, by the names of its card and its column.
    pub fn entry(&self, card: &str, column: &str) -> Option<&Entry> {
        self.column_named(column)?.entries.iter().find(|(name, _)| self.name(**name).text == card).map(|found| found.1)
    }

    pub fn span_of(&self, clause: ClauseId) -> Span {
        self.clauses[clause.index()].span
    }

    pub fn members(&self, group: GroupId) -> &[MoveId] {
        &self.groups[group.index()].members
    }

    pub fn hooks_on(&self, verb: Verb) -> &[Hook] {
        self.hooks.get(&verb).map_or(&[], Vec::as_slice)
    }

    /// The hooks on a verb, and on the wider events that it can be.
    pub fn hooks_set_off_by(&self, verb: Verb) -> impl Iterator<Item = &Hook> {
        Self::events_of(verb).flat_map(|verb| self.hooks_on(verb))
    }

    /// A verb, and the wider events that it can be.
    pub(super) fn events_of(verb: Verb) -> impl Iterator<Item = Verb> {
        let wider: &[Primitive] = match verb {
            Verb::Move(_) => &[],
            Verb::Primitive(Primitive::Go | Primitive::Swap | Primitive::Tuck) => {
                &[Primitive::Anything, Primitive::Leave, Primitive::Arrive, Primitive::Enter]
            }
            Verb::Primitive(Primitive::Put | Primitive::Restore) => {
                &[Primitive::Anything, Primitive::Arrive, Primitive::Enter]
            }
            Verb::Primitive(Primitive::Lay) => &[Primitive::Put, Primitive::Arrive, Primitive::Enter],
            Verb::Primitive(Primitive::JumpOver) => &[Primitive::Cross, Primitive::Enter],
            Verb::Primitive(Primitive::Cross) => &[Primitive::Enter],
            Verb::Primitive(Primitive::Send) => &[Primitive::Take, Primitive::Add],
            Verb::Primitive(Primitive::Add | Primitive::Take) => &[Primitive::Anything, Primitive::Send],
            Verb::Primitive(Primitive::Shuffle) => &[],
            Verb::Primitive(Primitive::ExtraTurn | Primitive::SkipTurn | Primitive::HandOver | Primitive::Roll) => &[],
            Verb::Primitive(Primitive::Eliminate) => &[Primitive::Finish],
            Verb::Primitive(Primitive::Finish | Primitive::Aim | Primitive::Resign | Primitive::OutOfTime) => &[],
            Verb::Primitive(primitive) if primitive.gives().is_empty() => &[],
            _ => &[Primitive::Anything],
        };
        [verb].into_iter().chain(wider.iter().map(|&event| Verb::Primitive(event)))
    }

    /// Whether a verb ends the game for a player, and so can be given several.
    pub fn names_a_result(&self, verb: Verb) -> bool {
        match verb {
            Verb::Action(name) => {
                self.edition.has(Change::ResultsTakeLists)
                    && [self.special.win, self.special.lose].contains(&Some(name))
            }
            _ => verb == Verb::Primitive(Primitive::Finish),
        }
    }

    /// One of the prelude's definitions, if a rule has given it a meaning, with the last clause that did.
    pub fn redefined(&self, name: Option<NameId>) -> Option<(NameId, ClauseId)> {
        let [_, .., last] = self.definitions[&name?].layers.as_slice() else { return None };
        Some((name?, last.clause))
    }

    /// Whether any statement calls a built-in action.
    pub fn calls(&self, primitive: Primitive) -> bool {
        self.clause_ids().any(|clause| self.own_effects(clause).raises.contains(&Verb::Primitive(primitive)))
    }

    pub(super) fn find_special(&self) -> Special {
        let in_prelude = |kind, text: &str| {
            self.names_of(kind).find(|&id| self.name(id).span.file == 0 && self.name(id).written == text)
        };
        Special::find(in_prelude, |text| self.groups.iter().position(|it| it.name == text).map(|id| GroupId(id as u32)))
    }

    /// The score sheet that a value names, whoever's that is.
    pub fn sheet_named(&self, value: &Expr) -> Option<NameId> {
        value.state_named().filter(|name| self.declarations.get(name).is_some_and(|it| it.what == Declared::Sheet))
    }

    pub fn keeps_score(&self) -> bool {
        self.special.scores().any(|name| self.redefined(Some(name)).is_some())
    }

    /// Whether a clause declares one of the special actions, or a game's own action in its place.
    pub fn declares(&self, clause: ClauseId, special: Option<NameId>) -> bool {
        let Some(special) = special.map(|name| self.name(name)) else { return false };
        let mut names = self.actions.iter().filter(|(_, action)| action.clause == clause);
        names.any(|(&name, _)| self.name(name).written == special.written)
    }

    pub fn may_forbid_an_action(&self) -> bool {
        let mut on_actions = self.hooks.range(..Verb::Move(MoveId(0))).flat_map(|(_, hooks)| hooks);
        on_actions.any(|hook| hook.timing.is_none())
    }

    pub fn type_of(&self, expr: &Expr) -> Type {
        self.types[expr.id.index()]
    }

    pub fn clause_ids(&self) -> impl Iterator<Item = ClauseId> + use<> {
        (0..self.clauses.len() as u16).map(ClauseId)
    }

    pub fn verb_name(&self, verb: Verb) -> &str {
        match verb {
            Verb::Primitive(primitive) => primitive.name(),
            Verb::Action(name) => &self.name(name).text,
            Verb::Move(id) => &self.move_infos[id.index()].name,
        }
    }

    /// Whether each of an action's parameters takes a piece.
    pub fn piece_params(&self, verb: Verb) -> Vec<bool> {
        match verb {
            Verb::Primitive(Primitive::Aim) => vec![true],
            Verb::Primitive(primitive) => {
                primitive.params().iter().map(|&name| matches!(name, "piece" | "other")).collect()
            }
            Verb::Action(name) => self.actions[&name].params.iter().map(|param| param.is_piece).collect(),
            Verb::Move(_) => Vec::new(),
        }
    }
}

impl Definition {
    pub fn params(&self) -> &[Local] {
        match self.layers.first().map(|layer| &layer.change) {
            Some(LayerChange::Meaning { params, .. }) => params,
            _ => &[],
        }
    }
}

impl LayerChange {
    pub fn values(&self) -> Vec<&Expr> {
        match self {
            Self::Meaning { when, value, .. } => when.iter().chain([value]).collect(),
            Self::Addition { items, .. } => items.iter().collect(),
        }
    }
}

impl Move {
    /// The names that its guard gives values to, which are the values that its hooks are given.
    pub fn locals(&self) -> impl Iterator<Item = Local> {
        self.guard.iter().filter_map(GuardItem::local)
    }
}

impl Name {
    pub fn is_word(&self) -> bool {
        use NameKind::{Kind, Mark, OptionValue, Player, Tag, Token};
        matches!(self.kind, Player | Kind | Tag | Mark | Token | OptionValue)
    }

    pub fn is_definition(&self) -> bool {
        matches!(self.kind, NameKind::Definition | NameKind::Region)
    }
}
