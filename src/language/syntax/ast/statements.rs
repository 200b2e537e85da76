//! What stands in a block.

use super::{Binder, Call, Expr, Name};
use model::source::Span;

/// What `deal` calls each thing that it draws. No rule can write this name, so it hides none.
pub const DEALT: &str = "dealt card";

/// How many a `choose` takes, where that is not one. With neither, it is `any number of`.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct HowMany {
    pub least: Option<Expr>,
    pub most: Option<Expr>,
}

pub type Block = Vec<Statement>;

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Statement {
    pub kind: StatementKind,
    /// The `because` after a call.
    pub reason: Option<Saying>,
    /// The `regardless` after a call.
    pub regardless: bool,
    pub span: Span,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub enum StatementKind {
    /// `let NAME = VALUE`
    Let {
        name: Name,
        value: Expr,
    },
    /// `may secretly|openly choose BINDERS at random`
    Choose {
        binders: Vec<Binder>,
        /// With this, there is one binder.
        how_many: Option<Box<HowMany>>,
        optional: bool,
        secret: bool,
        open: bool,
        random: bool,
    },
    /// `need COND because "REASON"`
    Need {
        condition: Expr,
        reason: Option<String>,
    },
    /// `NAME` or `NAME(ARGUMENTS)`. These are calls too, with the first word as the name:
    /// `add A to B`, `take A from B`, `set A to B`, `clear A`, `make A B`, `put A on B`, `show A to B`,
    /// `shuffle A`.
    Call(Call),
    Send(Box<Sending>),
    /// `turn THINGS face up|down`
    Turn {
        things: Expr,
        is_face_down: bool,
    },
    /// `if COND { } else { }`. An `else if` is an `otherwise` of one statement.
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    /// `for each BINDER by ORDER { BODY }`
    ForEach {
        binder: Binder,
        order: Option<Expr>,
        body: Block,
    },
    /// `for each player { BODY }`
    ForEachPlayer(Block),
    /// `together { BODY }`, whose body begins with a secret `choose`.
    Together(Block),
    /// `repeat TIMES while COND { BODY }`
    Repeat {
        times: Expr,
        condition: Option<Expr>,
        body: Block,
    },
    /// `as PLAYER { BODY }`
    As {
        player: Expr,
        body: Block,
    },
    /// `without TAGS on PIECE { BODY }`
    Without {
        tags: Expr,
        piece: Expr,
        body: Block,
    },
    /// `play A or B(ARGUMENTS)`, `may play ...` or `may also play ...`
    Play {
        offers: Vec<Call>,
        mode: PlayMode,
    },
    /// `then A or B(ARGUMENTS)` or `then may ...`
    Then {
        offers: Vec<Call>,
        optional: bool,
    },
    /// `roll COUNT into STORE`, or with no count `roll DICE`, which rolls them again.
    Roll {
        count: Option<Expr>,
        dice: Expr,
    },
    /// `say "TEXT"`
    Say(Saying),
    Promise(Promise),
    /// `no more moves`
    NoMoreMoves,
}

/// `send THINGS from STORE to STORE face up|down`, or `pay THINGS from STORE to STORE because "REASON"`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Sending {
    pub things: Expr,
    pub from: Option<Expr>,
    pub to: Option<Expr>,
    pub is_face_down: Option<bool>,
    pub is_payment: bool,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayMode {
    Must,
    May,
    MayAlso,
}

/// A text with `{VALUE}`s in it. The values stand between the parts.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Saying {
    pub parts: Vec<String>,
    pub values: Vec<Expr>,
}

/// `promise COND because "REASON"`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Promise {
    pub condition: Expr,
    pub reason: Saying,
}
