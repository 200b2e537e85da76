//! Where a run stands, how far it is to go, and why it stopped.

/// The most loop steps between two decisions, or within one turn of a playout.
pub const FUEL: i64 = 4_000_000;
/// What one decision or turn costs in fuel, so that an endless run of them ends soon.
pub const DECISION_FUEL: i64 = 40;
/// The most choices that one decision may offer.
pub const MAX_CHOICES: usize = 1_000_000;

/// The part of a state that the rules cannot name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Header {
    /// The `Ask` or `Turn` at which the game is paused.
    pub resume: u32,
    pub turns: u32,
    pub phase: u16,
    pub turn: u8,
    /// Seat `n` plays player `n + rotation`.
    pub rotation: u8,
    pub progress: Progress,
    /// The winner's word, or that of `nobody`.
    pub result: Option<u8>,
}

/// What a turn can change, as it was before any of the turn had run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TurnStart {
    pub globals: Vec<u64>,
    pub rotation: u8,
}

/// How far the present turn has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Progress {
    #[default]
    BetweenTurns,
    Begun,
    ChanceHasDecided,
    PlayerHasDecided,
}

impl Progress {
    /// Whether a turn has begun, and no player has decided in it.
    #[inline(always)]
    pub fn awaits_first_decision(self) -> bool {
        matches!(self, Self::Begun | Self::ChanceHasDecided)
    }
}

/// Nobody is asked about an only choice, unless it is a player's first of the turn.
#[inline(always)]
pub fn is_made_at_once(total: u32, by_player: bool, progress: Progress) -> bool {
    (total == 1) & !(by_player & progress.awaits_first_decision())
}

/// How far to run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
#[repr(u8)]
pub enum Goal {
    Decision,
    /// To a decision, or the start of a turn if that comes first.
    TurnOrDecision,
    /// Decide at random, until the end or the last turn.
    Playout,
    /// A look-ahead: until a site's moves have been gathered.
    Offers,
    /// A playout, whose last choice has yet to pass its checks. This and those after it stop at an `Ask`.
    Trial,
    /// A look-ahead: to the next `Ask` or turn.
    Ask,
    /// As `Ask`, but it becomes `Offers` at a site that goes on with the chain which is being searched.
    Leg,
    /// A look-ahead: to a decision, even one with a single choice, or as far as `Ask` goes.
    Choices,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Decision,
    Turn,
    Ask,
    Finished,
    Answer(i64),
}

/// A run that could not go on, and the address at which it failed.
#[derive(Clone, Copy, Debug)]
pub struct Breakdown {
    pub trouble: Trouble,
    pub address: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Trouble {
    DivisionByZero,
    Overflow,
    Endless,
    TooManyChoices,
    Overreach,
    /// A store has no room for what it is given.
    Crowded,
}

/// Why the handlers returned.
#[derive(Clone, Copy)]
pub enum Exit {
    WindowUsedUp(u32),
    /// The instruction at this address must run again when there is room for another offer.
    OffersFull(u32),
    /// Look-aheads nest, so they start from the loop, where the stack is shallow.
    Narrow(u32),
    IsLegal(u32),
    /// The `Decide` at this address is to try a choice.
    Try(u32),
    /// The choice that is on trial has been played as far as this address.
    Tried(u32),
    Refused,
    /// The turn at this address has begun, and its first position is to be kept.
    TurnBegan(u32),
    Paused(Pause),
    BrokeDown(Breakdown),
}
