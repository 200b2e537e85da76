//! A compiled game: instructions over one file of 64-bit registers, and the tables that they use.
//!
//! The registers hold the state, then the temporaries, then the constants.

mod extents;
mod footprint;
mod global;
mod instruction;
pub mod list;
mod listing;
mod opcodes;
mod schema;
mod store;
mod tally;
mod tiles;

pub use extents::{extent, extent_of_sources};
pub use footprint::Footprint;
pub use global::{Global, Secrecy};
pub use instruction::{Arithmetic, Instruction, Judging, PieceChange, Ray, StackChange};
pub use list::{Facing, ListQuestion, Side, Thing};
pub(super) use opcodes::with_opcodes;
pub use opcodes::{Op, Operand};
pub use schema::{Counter, Domain, Hashed, History, Kind, Numbers, Schema, Variable, Without};
pub use store::{Crowded, Order, Store, StoreChange};
#[cfg(feature = "native")]
pub(crate) use tally::LowDigits;
pub use tally::Tally;

pub use tiles::{SidePlanes, TilePlanes};

use model::board::Board;
use model::source::Span;
use model::trail::Probe;
use model::{Arg, ClauseId, Interruption, MoveId, Player, RefusalKind, Word};
use std::sync::Arc;

/// Registers are numbered by a `u16`, and one number is kept for [`Program::spare_register`].
pub const REGISTERS: usize = u16::MAX as usize;

pub struct Program {
    pub board: Arc<Board>,
    pub schema: Schema,
    pub code: Vec<Instruction<u16>>,
    /// The rule text behind each instruction.
    pub sources: Vec<Span>,
    /// How many registers the state and the temporaries take.
    pub changing: usize,
    pub constants: Vec<u64>,
    /// For each register that is not a constant, whether it is a word of a set that is always 0.
    pub blanks: Vec<bool>,
    /// The words that hold the tops of stacks. It is the board's width where every instruction works on whole sets.
    pub flat_width: usize,
    /// The words of each set that is offered.
    pub offer_width: usize,
    pub sites: Vec<Site<u32>>,
    /// For each site, the temporaries that a paused state must keep.
    pub frames: Vec<Vec<u16>>,
    /// For each site, those and the others that are needed while its choices are judged.
    pub held: Vec<Vec<u16>>,
    pub offers: Vec<Offer<u16, u32>>,
    pub traces: Vec<Trace>,
    pub calls: Vec<Call>,
    /// Indexed by bit, a set's words together.
    pub set_tables: Vec<Vec<u64>>,
    pub number_tables: Vec<Vec<i64>>,
    pub floods: usize,
    pub entries: Entries<u32>,
    pub is_plain: bool,
    /// Redefinitions whose condition was settled, as true, at load time.
    pub always_applied: Vec<ClauseId>,
    /// Moves that go through their candidates one by one to test a condition.
    pub one_by_one: Vec<MoveId>,
}

/// Where a run can start.
#[derive(Default)]
pub struct Entries<L> {
    pub start: L,
    /// For each set-up turn and then the ordinary turn, for each player.
    pub turns: Vec<Vec<L>>,
    /// For each player, each part of the score.
    pub scores: Vec<Vec<L>>,
    /// Only those that the game has a use for.
    pub queries: Vec<(Query, L)>,
}

/// In an `IsLegal`, it asks only whether the game would go on.
pub const NO_MOVE: u32 = u32::MAX;

/// In a `Decide`, it lets a playout try a choice before judging it. One more, plus a player, says that the `Confirm` at
/// the end of that player's turn asks all of its checks.
pub const TRIED: u16 = 2;

/// Something that is put to a paused or finished game from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// `outcome` is 1 for a winner, -1 for a loser and 0 in a draw. With placings it is the sides behind, less those ahead.
    Payoff { player: Player, outcome: i8 },
    /// The player's place by the rules' own measure, whoever is named the winner.
    Placing(Player),
    /// Whether the player's score is half a point more.
    ExtraHalf(Player),
    /// One part of a score that depends on a secret, and so is not among [`Entries::scores`].
    SecretScore { player: Player, part: usize },
    /// It leaves the cells that the player sees in [`Schema::sight`].
    Sight(Player),
    /// What is left of the amount that an obligation wants used up.
    Amount { player: Player, obligation: usize },
    /// Whether a `write warning`, by its place among them, holds with this player to move.
    Warning { player: Player, index: usize },
    /// Says the cells of a `highlight`, by its place among them. Only the plain program has these.
    Highlight { player: Player, index: usize, is_secret: bool },
    /// It answers only if the decision that was interrupted is to be asked again.
    Interruption(Interruption, Player),
    /// Logs how the promises stand in a game that has ended in this player's turn.
    Promises(Player),
    /// Takes the position as one that this player's turn has just left: remembers it, tests its endings, and goes on.
    LeftBy(Player),
}

impl Entries<u32> {
    pub fn of(&self, query: Query) -> Option<u32> {
        self.queries.iter().find(|(known, _)| *known == query).map(|&(_, address)| address)
    }
}

/// A place where the game waits for a decision.
#[derive(Clone, Debug)]
pub struct Site<L> {
    /// `None` for chance.
    pub player: Option<Player>,
    pub clause: ClauseId,
    /// The `play` that it belongs to, named by its first site.
    pub chain: u32,
    pub continues_chain: bool,
    /// Whether it interrupts a move, or one of that move's handlers.
    pub is_inside_move: bool,
    pub is_optional: bool,
    pub is_afterthought: bool,
    /// Each `afterwards`, with the code that answers it.
    pub checks: Vec<(ClauseId, L)>,
    pub obligations: Vec<Obligation>,
    /// Where it offers `pass`: the decision that found no move, and so knows why.
    pub stuck_at: Option<L>,
}

#[derive(Clone, Debug)]
pub struct Obligation {
    pub clause: ClauseId,
    /// Each `must ... through` that was merged into it, with the moves that it looks through.
    pub through: Vec<(ClauseId, MoveId)>,
    /// The moves that may lead to more attempts than their offers show, in order.
    pub onward: Vec<MoveId>,
    pub most: bool,
    /// Whether it is a `must use up`.
    pub has_amount: bool,
    /// Whether its attempts count for different amounts, which may be nothing.
    pub is_weighed: bool,
}

impl Obligation {
    pub fn looks_ahead(&self) -> bool {
        self.most || !self.through.is_empty()
    }

    /// Whether a move that attempts nothing itself must be played ahead. `through` names only a line's first move.
    pub fn looks_through(&self, action: MoveId, is_later_in_line: bool) -> bool {
        self.through.iter().any(|&(_, through)| through == action)
            || ((self.most || is_later_in_line) && self.onward.binary_search(&action).is_ok())
    }
}

/// A place that calls a routine.
pub struct Call {
    pub routine: u32,
    /// The registers that the caller needs afterwards.
    pub saved: Vec<u16>,
    /// Those begin with its pieces. For each, whether its remains come after it.
    pub followed: Vec<bool>,
    /// The handlers that are running in the caller's own code.
    pub running: Vec<ClauseId>,
}

/// How to read one offered choice, and where to go if it is taken.
#[derive(Clone, Debug)]
pub struct Offer<R, L> {
    pub action: MoveId,
    pub args: Vec<Source>,
    /// The values that the move's body reads, with their registers.
    pub deliveries: Vec<(Source, R)>,
    /// How many values were kept for it.
    pub kept: u8,
    /// One bit for each obligation that it attempts.
    pub attempts: u32,
    pub body: L,
    /// Set where this describes a refused candidate, and not a choice.
    pub refusal: Option<(ClauseId, RefusalKind)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The cell that was picked from the offered set, rotated.
    Picked(u16),
    KeptCell {
        index: u8,
        rotation: u16,
    },
    KeptNumber(u8),
    /// The bit that was picked from the offered number, after this first word.
    PickedWord {
        first: u16,
        among: u16,
    },
    /// `among` is the table that lists each word that it can be.
    KeptWord {
        index: u8,
        among: u16,
    },
    Number(i32),
    Word(u16),
}

impl Source {
    #[cfg(feature = "native")]
    pub fn operand(self) -> Operand {
        if matches!(self, Self::Picked(_) | Self::KeptCell { .. }) { Operand::Set } else { Operand::Number }
    }
}

/// What a `Trace` instruction reports. Its operands give the cells and amounts.
#[derive(Clone, Debug)]
pub struct Trace {
    pub clause: ClauseId,
    pub what: Traced,
}

#[derive(Clone, Debug)]
pub enum Traced {
    Fired,
    /// The clause that fired has come to its end.
    Done,
    Replaced(String),
    Skipped(String),
    TurnBegan(Player),
    ExtraTurn(Player),
    TurnSkipped(Player),
    Moved,
    Swapped,
    Placed,
    Removed,
    Given,
    Made,
    Tagged(Word),
    Marked(Word, Option<Player>),
    Stored(String, Word),
    Shown,
    ShownThing(Option<String>, Player),
    Eliminated,
    SeatsSwapped,
    NewGame,
    Finished,
    Spoken(Spoken),
    Probe(Probe),
}

/// A part of a `say` or a `because`. The values that a text quotes come before it.
#[derive(Clone, Debug)]
pub enum Spoken {
    Number,
    Word,
    Cells,
    Said(Vec<String>),
    Reason(Vec<String>),
    ReasonLapsed,
    /// With the promise's margin.
    Promise {
        promise: Span,
        opens_turn: bool,
    },
    /// The reason of the promise that was just read.
    Broken(Vec<String>),
    Ending,
    /// A choice of several things tells its fewest, then its most, and then what has been picked.
    LeastPicks,
    MostPicks,
    /// With the number of its copies.
    Picked(Arg),
    PickedCells,
}

impl Program {
    /// The first of the registers that the program never reads.
    pub fn spare_register(&self) -> u16 {
        (self.changing + self.constants.len()) as u16
    }

    /// The site whose `Ask` is at this address.
    #[inline(always)]
    pub fn site_at(&self, address: u32) -> &Site<u32> {
        &self.sites[self.code[address as usize].wide as usize]
    }

    /// The store with a number, if a `Restock` has nothing to do there but change a count.
    #[inline(always)]
    pub(crate) fn only_recounted(&self, restock: &Instruction<u16>, store: u64) -> Option<&Store> {
        let is_count = restock.small == StoreChange::Count as u16 && !self.is_plain;
        self.schema.stores.get(store as usize).filter(|store| is_count && store.order.is_none())
    }

    pub fn call_at(&self, address: u32) -> &Call {
        &self.calls[self.code[address as usize].wide as usize]
    }

    /// The temporaries that a state paused at this address keeps.
    pub fn frame_at(&self, address: u32, is_finished: bool) -> &[u16] {
        let instruction = self.code[address as usize];
        if instruction.op == Op::Ask && !is_finished { &self.frames[instruction.wide as usize] } else { &[] }
    }
}
