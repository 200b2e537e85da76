//! The syntax tree of a rule file. `docs/language.md` gives the meaning.

pub use super::name::Name;
use super::sheet::Sheet;
use model::Lifetime;
use model::board::Links;
use model::equipment::{BoardStyle, StoreStyle};
use model::source::Span;
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct File {
    /// The version of the language that it is written in.
    pub language: u64,
    /// `game NAME "Title" by "Credit" extends BASE`
    pub game: Option<GameHeader>,
    /// `include armor, torus`
    pub includes: Vec<Name>,
    /// The clauses outside any rule.
    pub clauses: Vec<Clause>,
    pub rules: Vec<Rule>,
    pub tests: Vec<Test>,
    /// The words of the text that was left out for its mistakes. It may have declared any of them.
    pub unread_names: BTreeSet<String>,
    /// Whether that text may have changed which files or rules are loaded, and so what any name means.
    pub is_outline_unread: bool,
}

#[derive(Clone, Debug, Default)]
pub struct GameHeader {
    pub doc: String,
    pub name: Name,
    pub title: Option<String>,
    pub credit: Option<String>,
    pub extends: Option<Name>,
}

/// `rule NAME "Title" by "Credit" for GAME { CLAUSES }`
#[derive(Clone, Debug)]
pub struct Rule {
    pub doc: String,
    pub name: Name,
    pub title: Option<String>,
    pub credit: Option<String>,
    pub game: Option<Name>,
    pub clauses: Vec<Clause>,
    pub span: Span,
}

/// `test "NAME" { STEPS }`. The test runner reads the steps' text.
#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    /// Each step is one line without its comment, or more where it holds a `"""` drawing.
    pub steps: Vec<Name>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Clause {
    /// The `##` lines above it, joined by newlines.
    pub doc: String,
    pub kind: ClauseKind,
    /// The rules named by the `with` blocks around it. It counts only if they are all loaded.
    pub only_with: Vec<Name>,
    /// For each `with changes in` around it, the aspects of which a house rule must change one.
    pub only_with_changes: Vec<Vec<Aspect>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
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
    Yields(Vec<Aspect>),
    Goes(Goes),
    Amend(Amendment),
}

/// `board NAME SHAPE only CELLS without CELLS with links|sides stacked up to N drawn as STYLE for each player`
#[derive(Clone, Debug)]
pub struct BoardClause {
    pub name: Option<Name>,
    pub per_player: bool,
    pub shape: Expr,
    pub only: Option<Expr>,
    pub without: Option<Expr>,
    pub links: Links,
    pub height: Option<Expr>,
    pub style: BoardStyle,
}

/// Rows for a table of cards.
#[derive(Clone, Debug)]
pub struct TableClause {
    pub name: Name,
    pub rows: Rows,
}

#[derive(Clone, Debug)]
pub enum Rows {
    /// `cards suit in [...], rank in [...], N copies`, or `NAME with suit in ...`
    Multiplied { attributes: Vec<Binder>, copies: Option<Name> },
    /// `NAME table`, and lines between bars
    Written(Sheet),
    /// `NAME from "cards.csv"`
    File(Name),
}

/// `shape of TILES = DRAWING showing MOTIFS with edges MOTIFS joining SIDES`. In the parts, `it` is each tile.
/// `shape NAME ...` is short for `piece NAME` and `shape of NAME ...`.
#[derive(Clone, Debug)]
pub struct ShapeClause {
    pub tiles: Expr,
    pub drawing: Option<Expr>,
    pub motifs: Option<Expr>,
    pub edges: Option<Expr>,
    pub joins: Option<Expr>,
}

/// `goes before|after RULE, RULE`, or with no rules `goes first|last`
#[derive(Clone, Debug)]
pub struct Goes {
    pub is_early: bool,
    pub rules: Vec<Name>,
}

/// `amend`, and then a clause with only the parts that change.
#[derive(Clone, Debug)]
pub enum Amendment {
    Move(MoveAmendment),
    SetupTurn { name: Name, rounds: Option<Expr>, body: Option<Block> },
    Option { name: Name, values: Option<Expr>, default: Option<Expr> },
    Declare(Declaration),
}

#[derive(Clone, Debug)]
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
pub enum Aspect {
    Winning,
    Moving,
    Board,
}

#[derive(Clone, Debug)]
pub struct PlayerEntry {
    pub name: Name,
    pub facing: Option<Name>,
    pub when: Option<Expr>,
}

/// `WORD NAME, NAME of|in VALUES up to N = INITIAL for each player for the LIFETIME as bookkeeping`.
/// The parts after the names are optional, and come in any order.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub what: Declared,
    pub names: Vec<Name>,
    pub values: Option<Expr>,
    pub up_to: Option<Expr>,
    pub initial: Option<Expr>,
    pub per_player: bool,
    pub lifetime: Option<Lifetime>,
    pub is_bookkeeping: bool,
    /// `as cards` or `as dice`
    pub style: Option<StoreStyle>,
    /// `in order`
    pub is_ordered: bool,
    /// `in a row of N`
    pub row: Option<Expr>,
}

/// The word may be singular or plural: `piece`, `pieces`, `tag`, `tags`...
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    Piece,
    Tag,
    Mark,
    Token,
    Store,
    Var,
    Sheet,
    History,
}

/// `free secret|open move NAME(BINDERS) in GROUP, GROUP { BODY }`
#[derive(Clone, Debug)]
pub struct MoveClause {
    pub name: Name,
    pub is_free: bool,
    pub is_secret: bool,
    pub is_open: bool,
    pub params: Vec<Binder>,
    pub groups: Vec<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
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
#[derive(Clone, Debug)]
pub struct Trigger {
    pub events: Vec<EventPattern>,
    pub within: Vec<Name>,
    /// How many times over it may be running. With no `up to`, that is the largest number.
    pub repeats: Option<i64>,
    pub when: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct EventPattern {
    pub name: Name,
    pub params: Vec<PatternParam>,
}

/// `victim`, or `by: attacker`
#[derive(Clone, Debug)]
pub struct PatternParam {
    pub label: Option<Name>,
    pub name: Name,
}

/// `NAME in DOMAIN where FILTER`
#[derive(Clone, Debug)]
pub struct Binder {
    pub name: Name,
    pub domain: Expr,
    pub filter: Option<Expr>,
}

/// What `deal` calls each thing that it draws. No rule can write this name, so it hides none.
pub const DEALT: &str = "dealt card";

/// How many a `choose` takes, where that is not one. With neither, it is `any number of`.
#[derive(Clone, Debug)]
pub struct HowMany {
    pub least: Option<Expr>,
    pub most: Option<Expr>,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// The `because` after a call.
    pub reason: Option<Saying>,
    /// The `regardless` after a call.
    pub regardless: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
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
#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Name,
    pub args: Vec<Argument>,
}

/// `VALUE` or `LABEL: VALUE`
#[derive(Clone, Debug)]
pub struct Argument {
    pub label: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(i64),
    /// `"text"`, or a drawing between `"""` lines, given raw.
    Text(String),
    Name(String),
    /// `[A, B]`
    List(Vec<Expr>),
    /// `NAME(ARGUMENTS)`, or `NAME of ARGUMENT`
    Call(Call),
    /// `my X`, `enemy X`, `empty X`, `forward X`, `backward X`, `not X`, `any X`, `no X`, `-X`
    Prefix(Prefix, Box<Expr>),
    Infix(Infix, Box<Expr>, Box<Expr>),
    /// `A is B`. It is `A = B`, unless `B` describes each member of `A`, as in `row(1) is empty`.
    Is(Box<Expr>, Box<Expr>),
    /// `A of B`, where `A` is more than a name
    Of(Box<Expr>, Box<Expr>),
    /// `if COND then A else B`
    If(Box<[Expr; 3]>),
    /// `NAME in DOMAIN where COND`. In `DOMAIN where COND` the name is `it`.
    Filter(Box<Binder>),
    /// `total VALUE for each BINDER`
    Total(Box<Expr>, Box<Binder>),
    /// `PLAYER can MOVE` or `PLAYER can MOVE(ARGUMENTS)`
    Can(Box<Expr>, Call),
    /// `PLAYER can legally play MOVE`
    CanPlay(Box<Expr>, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    My,
    Enemy,
    Empty,
    Forward,
    Backward,
    Not,
    Any,
    No,
    Minus,
}

/// `A is not B`, `A not in B`, `A has no B` and `A != B` are `Not` around the plain form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Or,
    And,
    /// `is`, and `=`
    Is,
    In,
    Has,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// `..`
    Range,
    Except,
    Plus,
    Minus,
    Times,
    Divide,
    Mod,
}

/// A text with `{VALUE}`s in it. The values stand between the parts.
#[derive(Clone, Debug)]
pub struct Saying {
    pub parts: Vec<String>,
    pub values: Vec<Expr>,
}

/// `promise COND because "REASON"`
#[derive(Clone, Debug)]
pub struct Promise {
    pub condition: Expr,
    pub reason: Saying,
}

/// One of the rules after `changes`, with words of the name of one of its tests, or of the reason for a promise.
#[derive(Clone, Debug)]
pub struct Changed {
    pub rule: Name,
    pub words: Option<String>,
}

/// What follows `write`.
#[derive(Clone, Debug)]
pub enum Writing {
    /// `moves by letter except KINDS`, or with `None`, `moves by cell`
    Moves { unlettered: Option<Vec<Name>> },
    /// `cells by number from CORNER`, or with `None`, `cells by name`
    Cells { corner: Option<Name> },
    /// `cells along TRACK`
    Route(Expr),
    /// `warning "TEXT" when COND`
    Warning { text: String, condition: Expr },
    /// `columns without LETTERS`
    Columns { skipped: Vec<Name> },
    /// `header "NAME" as "VALUE"`
    Header { name: String, value: String },
    /// `no NAME in field N as "K" on CELL, "Q" on CELL`
    Field { name: Name, is_inverted: bool, number: usize, letters: Vec<(String, Name)> },
    /// `"WHAT IS SAID" as "SIGN"`
    Sign { said: String, sign: String },
    /// `KIND as "N"`, or `MOVE WORDS as "O-O"`
    Spelling { names: Vec<Name>, text: String },
}
