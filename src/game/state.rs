//! A game in progress, and what it waits for.

use machine::interpreter::{Breakdown, FUEL, Header, MAX_CHOICES, Progress, Trouble, TurnStart};
use machine::program::{Op, Program};
use model::source::Span;
use model::{Player, Seat};

/// A game in progress, paused at a decision or finished. It holds the secrets. Copying it is undo.
/// It belongs to the program that made it: a plain state does not fit the optimised program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) fingerprint: u64,
    pub(super) header: Header,
    pub(super) words: Box<[u64]>,
    /// Kept until a player decides, if the turn has changed anything by then: a position must hold none of that.
    pub(super) turn_start: Option<Box<TurnStart>>,
}

impl State {
    /// It is not while the set-up deals or rolls, nor once the game is over.
    #[doc(hidden)]
    pub fn is_in_a_turn(&self) -> bool {
        self.header.progress != Progress::BetweenTurns
    }
}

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
    /// Of several winners, it names one. See [`crate::Game::result`].
    Win { seat: Seat, player: Player },
    /// Or everybody has lost.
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

impl Fault {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None }
    }

    pub(super) fn halted(program: &Program, Breakdown { trouble, address }: Breakdown) -> Self {
        let message = match trouble {
            Trouble::DivisionByZero => "this rule divided by zero".into(),
            Trouble::Overreach => "play has spread past the reach of this open table; give it a greater one".into(),
            Trouble::Overflow => "a number in this rule grew too large".into(),
            Trouble::Endless => format!("this rule seems never to end: it was stopped after {FUEL} steps in one turn"),
            Trouble::Crowded => {
                "this rule put more into a store than there is room for: declare it with `up to N`".into()
            }
            Trouble::TooManyChoices => format!("this decision has too many choices: the limit is {MAX_CHOICES}"),
        };
        Self { message, span: program.sources.get(address as usize).copied().filter(|span| span.end > 0) }
    }
}

#[inline]
pub(super) fn status(program: &Program, header: &Header) -> Status {
    if let Some(outcome) = outcome(program, header) {
        return Status::Over(outcome);
    }
    let is_asking = program.code.get(header.resume as usize).is_some_and(|instruction| instruction.op == Op::Ask);
    let site = is_asking.then(|| program.site_at(header.resume));
    site.and_then(|site| Some((site, site.player?))).map_or(Status::Chance, |(site, player)| {
        Status::Decide(Prompt {
            seat: seat_of(program, header, player),
            player,
            starts_turn: header.progress != Progress::PlayerHasDecided,
            continues_chain: site.continues_chain,
            is_afterthought: site.is_afterthought,
        })
    })
}

#[inline]
pub(super) fn outcome(program: &Program, header: &Header) -> Option<Outcome> {
    let player = Player(header.result?.into());
    let is_won = player.index() < program.schema.owners.len();
    Some(if is_won { Outcome::Win { seat: seat_of(program, header, player), player } } else { Outcome::Draw })
}

#[inline]
fn seat_of(program: &Program, header: &Header, player: Player) -> Seat {
    let (players, rotation) = (program.schema.owners.len() as u16, u16::from(header.rotation));
    Seat(player.0.checked_sub(rotation).unwrap_or_else(|| player.0 + players - rotation))
}
