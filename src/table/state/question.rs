//! All that a bot is asked, in a form that can be sent to a worker.

use bots::{Bot, BotSpec, Limits, Observations};
use game::{Fault, Game, Position};
use model::platform::Platform;
use model::{Arg, Cell, Decision, MoveId, Seat, Word};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// For a hint, and for a bot that thinks by the clock.
const LONGEST_THOUGHT: Duration = Duration::from_secs(5);
/// A bot whose work is counted is never hurried, as its seed would then not fix its game. After this long, it fails.
const LONGEST_WORK: Duration = Duration::from_secs(120);

#[derive(Clone, Serialize, Deserialize)]
pub struct BotQuestion {
    pub bot: BotSpec,
    pub seed: u64,
    pub seat: u16,
    /// Whether the seat's bot is to begin afresh.
    pub is_first: bool,
    pub is_hint: bool,
    pub start: Option<Position>,
    pub decisions: Vec<SentDecision>,
    /// What is left on the seat's clock.
    pub clock: Option<Duration>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SentDecision(u16, Vec<SentArg>);

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SentArg {
    Cell(u16),
    Word(u16),
    Number(i32),
}

impl BotQuestion {
    pub fn new_bot(&self, game: &Game) -> Bot {
        Bot::new(game, self.bot, self.seed)
    }

    pub fn put_to(
        &self,
        bot: &mut Bot,
        game: &Game,
        platform: &dyn Platform,
        cancel: Option<Arc<AtomicBool>>,
    ) -> Result<Decision, Fault> {
        let (seat, decisions) = (Seat(self.seat), self.decisions.iter().map(Decision::from));
        let observed = match &self.start {
            None => Observations::of(game, seat, decisions)?,
            Some(position) => {
                let mut log = Observations::empty(seat).starting_from(game, position)?;
                decisions.for_each(|decision| log.note(decision));
                log
            }
        };
        let (is_counted, began) = (!self.is_hint && !self.bot.is_timed(), platform.now());
        // Learning stops at half of the time.
        let at_most = Some(if is_counted { 2 * LONGEST_WORK } else { LONGEST_THOUGHT });
        let decision =
            bot.choose_on(platform, &observed, &Limits { clock: self.clock, at_most, cancel, threads: None })?;
        if is_counted && platform.now() - began >= LONGEST_WORK {
            let message = format!("`{}` takes over two minutes for a decision here. Choose a quicker bot", self.bot);
            return Err(Fault { message, span: None });
        }
        Ok(decision)
    }
}

impl From<Decision> for SentDecision {
    fn from(decision: Decision) -> Self {
        let sent = |arg: &Arg| match *arg {
            Arg::Cell(cell) => SentArg::Cell(cell.0),
            Arg::Word(word) => SentArg::Word(word.0),
            Arg::Number(number) => SentArg::Number(number),
        };
        Self(decision.action.0, decision.args().iter().map(sent).collect())
    }
}

impl From<&SentDecision> for Decision {
    fn from(SentDecision(action, args): &SentDecision) -> Self {
        let arg = |sent: &SentArg| match *sent {
            SentArg::Cell(cell) => Arg::Cell(Cell(cell)),
            SentArg::Word(word) => Arg::Word(Word(word)),
            SentArg::Number(number) => Arg::Number(number),
        };
        Self::new(MoveId(*action), args.iter().map(arg))
    }
}
