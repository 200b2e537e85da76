//! Expressions and statements once they are checked: every name is an id, and every built-in an enum.

use super::built_in::{BuiltIn, Primitive};
use model::source::Span;
use model::{ClauseId, MoveId};

pub use crate::syntax::ast::{Infix, PlayMode, Prefix};

/// How many actions deep a move is looked into, to say before it is made what it does.
pub const MOST_CALLS_DEEP: usize = 8;

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id_type! {
    /// Something that a rule file declares.
    NameId
}
id_type! {
    /// A parameter, a chosen value or a `let` among statements.
    Local
}
id_type! {
    /// A group of moves. Each move is also a group, of itself alone.
    GroupId
}
id_type! {
    /// An expression, for looking up its type.
    ExprId
}

/// What can happen, and so be hooked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verb {
    Primitive(Primitive),
    Action(NameId),
    Move(MoveId),
}

impl Verb {
    pub fn is_notice(self) -> bool {
        matches!(self, Self::Primitive(primitive) if primitive.is_notice())
    }
}

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub id: ExprId,
}

#[derive(Clone, PartialEq)]
pub enum ExprKind {
    Number(i64),
    Text(String),
    Local(Local),
    /// By name, as the board may depend on the options.
    Cell(String),
    /// The cells of a named board: mine, if each player has one.
    Board(NameId),
    /// A player, kind, tag, mark, token or option's value.
    Word(NameId),
    Option(NameId),
    /// A variable, store or history.
    State(NameId),
    Definition(NameId, Vec<Expr>),
    /// The meaning that a `redefine` replaces. With no arguments, it takes the redefinition's own.
    Usual(Vec<Expr>),
    BuiltIn(BuiltIn, Vec<Expr>),
    /// A thing as a player has it, or the count of an item in a holder. The type of the holder says which.
    Of {
        thing: Box<Expr>,
        holder: Box<Expr>,
    },
    /// How many more of an item a holder could gain, or could lose, whatever `without` hides. No file can write it.
    Room {
        is_up: bool,
        item: Box<Expr>,
        holder: Box<Expr>,
    },
    /// All that have a tag or a mark, whatever `without` hides. No file can write it.
    Holders(Box<Expr>),
    /// A card's cell in one of the rulebook's columns.
    Column {
        column: usize,
        card: Local,
    },
    /// The cards of a table, each as many times as its count says. No file can write it.
    Copies {
        cards: Vec<Expr>,
        counts: Vec<Expr>,
    },
    List(Vec<Expr>),
    Prefix(Prefix, Box<Expr>),
    Infix(Infix, Box<Expr>, Box<Expr>),
    If(Box<[Expr; 3]>),
    Filter(Box<Binder>),
    Total(Box<Expr>, Box<Binder>),
    Can {
        player: Box<Expr>,
        offered: Offered,
        /// Whether obligations and `afterwards` count too.
        legally: bool,
    },
    /// A mistake, which has been reported.
    Invalid,
}

/// `NAME in DOMAIN where FILTER`
#[derive(Clone, PartialEq)]
pub struct Binder {
    pub local: Local,
    pub domain: Expr,
    pub filter: Option<Expr>,
}

/// A group of moves, with the first values that they must choose.
#[derive(Clone, PartialEq)]
pub struct Offered {
    pub group: GroupId,
    pub args: Vec<Expr>,
}

/// One part of a decision. A part that can refuse has a clause of its own, to be cited.
pub enum GuardItem {
    Choose(Binder, ClauseId),
    /// No choice comes after it. The needs that do are conditions on all that it chooses.
    Several(Box<Several>),
    Let(Local, Expr),
    Need(Expr, ClauseId),
}

/// `choose 3 NAME in DOMAIN where FILTER`, and the like.
pub struct Several {
    /// The decision that picks one of them.
    pub id: MoveId,
    /// The name for them all.
    pub local: Local,
    /// What each may be.
    pub each: Binder,
    pub clause: ClauseId,
    pub least: Option<Expr>,
    pub most: Option<Expr>,
}

pub type Block = Vec<Statement>;

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Let(Local, Expr),
    Choose(Question),
    Need(Expr),
    Act(Act),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    ForEach {
        binder: Binder,
        order: Option<Expr>,
        body: Block,
    },
    ForEachPlayer(Block),
    /// Its first statement is what each player chooses.
    Together(Block),
    Repeat {
        times: Expr,
        condition: Option<Expr>,
        body: Block,
    },
    As {
        player: Expr,
        body: Block,
    },
    Without {
        tags: Expr,
        piece: Expr,
        body: Block,
    },
    Play {
        offers: Vec<Offered>,
        mode: PlayMode,
    },
    Then {
        offers: Vec<Offered>,
        mode: PlayMode,
    },
    NoMoreMoves,
    Say(Saying),
    Promise(Promise),
    /// A mistake, which has been reported.
    Invalid,
}

/// A `choose` among effects.
pub struct Question {
    pub id: MoveId,
    pub guard: Vec<GuardItem>,
    pub is_optional: bool,
    pub is_random: bool,
}

/// A call of an action, with its values in the order of its parameters.
pub struct Act {
    pub verb: Verb,
    pub args: Vec<Expr>,
    pub by: Option<Expr>,
    /// Why the game ends, if this call ends it.
    pub reason: Option<Saying>,
    /// Whether no `forbid` or `instead of` has a say in it, or in the actions inside it.
    pub regardless: bool,
}

/// Words for the players. The values stand between the parts.
pub struct Saying {
    pub parts: Vec<String>,
    pub values: Vec<Expr>,
}

/// What should hold. No program has code for it but one that checks promises.
pub struct Promise {
    pub condition: Expr,
    pub reason: Saying,
}

/// Two expressions are equal if they say the same, wherever they stand.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Expr {
    /// Visits this and every expression inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.parts().into_iter().for_each(|part| part.walk(visit));
    }

    /// The expressions that it is made of.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Definition(_, args) | ExprKind::Usual(args) | ExprKind::BuiltIn(_, args) => args.iter().collect(),
            ExprKind::List(items) => items.iter().collect(),
            ExprKind::Copies { cards, counts } => cards.iter().chain(counts).collect(),
            ExprKind::Of { thing: a, holder: b }
            | ExprKind::Room { item: a, holder: b, .. }
            | ExprKind::Infix(_, a, b) => vec![a, b],
            ExprKind::Prefix(_, operand) | ExprKind::Holders(operand) => vec![operand],
            ExprKind::If(parts) => parts.iter().collect(),
            ExprKind::Filter(binder) => binder.exprs().collect(),
            ExprKind::Total(value, binder) => binder.exprs().chain([&**value]).collect(),
            ExprKind::Can { player, offered, .. } => offered.args.iter().chain([&**player]).collect(),
            _ => Vec::new(),
        }
    }

    pub fn mentions(&self, local: Local) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= part.is_local(local));
        found
    }

    /// The variable, store or history that it names, whoever's that is.
    pub fn state_named(&self) -> Option<NameId> {
        match &self.kind {
            ExprKind::State(name) => Some(*name),
            ExprKind::Prefix(Prefix::My | Prefix::Enemy, inner) | ExprKind::Of { thing: inner, .. } => {
                inner.state_named()
            }
            _ => None,
        }
    }

    pub fn is_nobody(&self) -> bool {
        matches!(self.kind, ExprKind::BuiltIn(BuiltIn::Nobody, _))
    }

    pub fn is_local(&self, local: Local) -> bool {
        matches!(self.kind, ExprKind::Local(own) if own == local)
    }
}

impl Binder {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        [&self.domain].into_iter().chain(&self.filter)
    }
}

impl GuardItem {
    /// The name that it gives a value to.
    pub fn local(&self) -> Option<Local> {
        match self {
            Self::Choose(Binder { local, .. }, _) | Self::Let(local, _) => Some(*local),
            Self::Several(several) => Some(several.local),
            Self::Need(..) => None,
        }
    }

    /// That name, and the value that it is, or is chosen from.
    pub fn binding(&self) -> Option<(Local, &Expr)> {
        Some((self.local()?, self.exprs()[0]))
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Choose(binder, _) => binder.exprs().collect(),
            Self::Several(several) => several.each.exprs().chain(&several.least).chain(&several.most).collect(),
            Self::Let(_, expr) | Self::Need(expr, _) => vec![expr],
        }
    }
}

/// A guard's items before its choice of several things, that choice, and the items after it.
pub fn split_at_several(guard: &[GuardItem]) -> (&[GuardItem], Option<&Several>, &[GuardItem]) {
    for (place, item) in guard.iter().enumerate() {
        if let GuardItem::Several(several) = item {
            return (&guard[..place], Some(several), &guard[place + 1..]);
        }
    }
    (guard, None, &[])
}

impl Statement {
    /// Its own expressions, without those of its blocks.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            StatementKind::Let(_, expr) | StatementKind::Need(expr) => vec![expr],
            StatementKind::If { condition: expr, .. } | StatementKind::As { player: expr, .. } => vec![expr],
            StatementKind::Choose(question) => question.guard.iter().flat_map(GuardItem::exprs).collect(),
            StatementKind::Act(act) => {
                act.args.iter().chain(&act.by).chain(act.reason.iter().flat_map(|reason| &reason.values)).collect()
            }
            StatementKind::Say(saying) => saying.values.iter().collect(),
            StatementKind::Promise(it) => [&it.condition].into_iter().chain(&it.reason.values).collect(),
            StatementKind::ForEach { binder, order, .. } => binder.exprs().chain(order).collect(),
            StatementKind::Repeat { times, condition, .. } => [times].into_iter().chain(condition).collect(),
            StatementKind::Without { tags, piece, .. } => vec![tags, piece],
            StatementKind::Play { offers, .. } | StatementKind::Then { offers, .. } => {
                offers.iter().flat_map(|offered| &offered.args).collect()
            }
            StatementKind::ForEachPlayer(_)
            | StatementKind::Together(_)
            | StatementKind::NoMoreMoves
            | StatementKind::Invalid => Vec::new(),
        }
    }

    pub fn blocks(&self) -> [&[Statement]; 2] {
        match &self.kind {
            StatementKind::If { then, otherwise, .. } => [then, otherwise],
            StatementKind::ForEach { body, .. }
            | StatementKind::ForEachPlayer(body)
            | StatementKind::Together(body)
            | StatementKind::Repeat { body, .. }
            | StatementKind::As { body, .. }
            | StatementKind::Without { body, .. } => [body, &[]],
            _ => [&[], &[]],
        }
    }
}

/// Visits every statement of a block, and of the blocks inside it.
pub fn walk_block<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        for inner in statement.blocks() {
            walk_block(inner, visit);
        }
    }
}
