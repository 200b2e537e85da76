//! The clauses that a game or a rule is made of.

use super::{
    Binder, Block, BoardClause, Declaration, Expr, Name, PlayerEntry, Promise, ShapeClause, TableClause, Writing,
};
use model::source::Span;

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Clause {
    /// The `##` lines above it, joined by newlines.
    pub doc: String,
    pub kind: ClauseKind,
    /// The rules named by the `with` blocks around it. It counts only if they are all loaded.
    pub only_with: Vec<Name>,
    /// For each `with changes in` around it, the aspects of which a house rule must change one.
    pub only_with_changes: Vec<Vec<GameAspect>>,
    pub span: Span,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub enum ClauseKind {
    /// `players black facing down, white facing up when COND`
    Players(Vec<PlayerEntry>),
    Board(BoardClause),
    Cards(TableClause),
    Shape(ShapeClause),
    /// `option NAME in VALUES default VALUE`
    Option {
        name: Name,
        values: Expr,
        default: Option<Expr>,
        /// The number option whose half this one is.
        half_of: Option<Name>,
    },
    Declare(Declaration),
    /// `let NAME(PARAMS) = VALUE`, `region NAME = VALUE` or `team NAME = VALUE`
    Let {
        name: Name,
        params: Vec<Name>,
        value: Expr,
        is_region: bool,
        is_team: bool,
    },
    /// `redefine NAME(PARAMS) when COND as VALUE`
    Redefine {
        name: Name,
        params: Vec<Name>,
        when: Option<Expr>,
        value: Expr,
    },
    /// `add ITEM, ITEM to LIST_OR_GROUP`
    Extend {
        items: Vec<Name>,
        list: Name,
    },
    Move(MoveClause),
    /// `action NAME(PARAM, PARAM: TYPE) { BODY }`
    Action {
        name: Name,
        params: Vec<Param>,
        body: Block,
    },
    /// `setup { BODY }`
    Setup(Block),
    /// `setup turn NAME for N rounds { BODY }`
    SetupTurn {
        name: Name,
        rounds: Option<Expr>,
        body: Block,
    },
    /// `turn { BODY }`
    Turn(Block),
    /// `round { BODY }`
    Round(Block),
    /// `placings by VALUE`. With `lowest`, the value has been negated.
    Placings(Expr),
    /// `before|after|instead of TRIGGER { BODY }`
    Handler {
        timing: Timing,
        trigger: Trigger,
        body: Block,
    },
    /// `forbid TRIGGER because "REASON"`
    Forbid {
        trigger: Trigger,
        reason: Option<String>,
    },
    /// `must ACTION if able through MOVE, MOVE`, or `must ACTION(PATTERNS) the most by WEIGHT`
    Must {
        action: Name,
        params: Vec<PatternParam>,
        weight: Option<Expr>,
        through: Vec<Name>,
        most: bool,
    },
    /// `must use up AMOUNT`
    UseUp(Expr),
    /// `without TAGS on PIECES`
    Without {
        tags: Expr,
        pieces: Expr,
    },
    /// `afterwards COND for the chain because "REASON"`
    Afterwards {
        condition: Expr,
        is_for_chains: bool,
        reason: Option<String>,
    },
    /// `end when COND { BODY }`, or `end round when COND { BODY }`
    Ending {
        is_last: bool,
        is_of_round: bool,
        condition: Expr,
        body: Block,
    },
    /// `when stuck { BODY }`
    Stuck(Block),
    /// `hide contents of NAME, NAME from others|everyone`
    Hide {
        names: Vec<Name>,
        from_owner_too: bool,
        only_contents: bool,
    },
    /// `look NAME, NAME symbol "K" color "#c00" name "Mad Hatter" hidden`
    Look {
        names: Vec<Name>,
        /// All but its colour and its pile, which are yet to be read.
        look: model::Look,
        pile: Option<Name>,
        color: Option<String>,
    },
    /// `layout [NAME, NAME], [NAME]`
    Layout(Vec<Vec<Name>>),
    /// `highlight CELLS when COND at the end as "Name" color "#c00"`
    Highlight {
        cells: Expr,
        when: Option<Expr>,
        is_at_the_end: bool,
        title: String,
        color: Option<String>,
    },
    Write(Writing),
    Promise(Promise),
    /// `changes RULE, RULE "WORDS"`
    Changes(Vec<Changed>),
    /// `needs|excludes|overrides RULE, RULE`
    Relation {
        relation: Relation,
        rules: Vec<Name>,
    },
    /// `yields to changes in ASPECT, ASPECT`
    Yields(Vec<GameAspect>),
    Goes(Goes),
    Amend(Amendment),
}

/// `goes before|after RULE, RULE`, or with no rules `goes first|last`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Goes {
    pub is_early: bool,
    pub rules: Vec<Name>,
}

/// `amend`, and then a clause with only the parts that change.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub enum Amendment {
    Move(MoveAmendment),
    SetupTurn { name: Name, rounds: Option<Expr>, body: Option<Block> },
    Option { name: Name, values: Option<Expr>, default: Option<Expr> },
    Declare(Declaration),
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct MoveAmendment {
    pub name: Name,
    pub is_free: Option<bool>,
    pub is_secret: Option<bool>,
    pub is_open: Option<bool>,
    pub params: Option<Vec<Binder>>,
    pub groups: Option<Vec<Name>>,
    pub body: Option<Block>,
}

impl Amendment {
    /// What it amends.
    pub fn names(&self) -> &[Name] {
        match self {
            Self::Move(MoveAmendment { name, .. }) | Self::SetupTurn { name, .. } | Self::Option { name, .. } => {
                std::slice::from_ref(name)
            }
            Self::Declare(declared) => &declared.names,
        }
    }
}

impl MoveAmendment {
    /// Whether it says only `free`, `secret` or `open`, which can be said of a whole group.
    pub fn is_only_manner(&self) -> bool {
        self.params.is_none() && self.groups.is_none() && self.body.is_none()
    }
}

/// A side of a game that a house rule can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameAspect {
    Winning,
    Moving,
    Board,
}

/// `free secret|open move NAME(BINDERS) in GROUP, GROUP { BODY }`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct MoveClause {
    pub name: Name,
    pub is_free: bool,
    pub is_secret: bool,
    pub is_open: bool,
    pub params: Vec<Binder>,
    pub groups: Vec<Name>,
    pub body: Block,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Param {
    pub name: Name,
    pub type_name: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Before,
    After,
    Instead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Needs,
    Excludes,
    Overrides,
}

/// `EVENT(PATTERNS), EVENT(PATTERNS) in MOVE, MOVE repeatedly up to N when COND`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Trigger {
    pub events: Vec<EventPattern>,
    pub within: Vec<Name>,
    /// How many times over it may be running. With no `up to`, that is the largest number.
    pub repeats: Option<i64>,
    pub when: Option<Expr>,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct EventPattern {
    pub name: Name,
    pub params: Vec<PatternParam>,
}

/// `victim`, or `by: attacker`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct PatternParam {
    pub label: Option<Name>,
    pub name: Name,
}

/// One of the rules after `changes`, with words of the name of one of its tests, or of the reason for a promise.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Changed {
    pub rule: Name,
    pub words: Option<String>,
}
