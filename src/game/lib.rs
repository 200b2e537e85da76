//! The library's API: compile a game, list its decisions, apply them, and look at the result.

mod account;
mod by_hand;
pub mod compile;
mod held;
mod highlights;
mod imagining;
mod interrupting;
mod laid;
pub mod load;
pub mod numeric;
mod parts;
mod piles;
pub mod playout_totals;
mod position;
mod probe;
mod probed;
pub mod profile;
mod promises;
mod reading;
pub mod record;
mod result;
mod runner;
mod searching;
mod sight;
mod skimming;
mod state;
mod still;
mod turns;
mod view;

pub use account::Account;
pub use compile::Recipe;
pub use imagining::SeenRefusals;
pub use parts::CountedPart;
pub use piles::{PileView, ThingView};
pub use position::{Extras, Position, SetupProgress};
pub use probe::scramble;
pub use probed::Reach;
pub use result::GameResult;
pub use runner::{Playout, Runner};
pub use sight::Viewer;
pub use state::{Fault, Outcome, Prompt, State, Status};
pub use turns::{Step, Turn};
pub use view::{MarkInfo, View};

use compiler::Form;
use language::check::Rulebook;
use machine::Engine;
use machine::interpreter::{Goal, MAX_CHOICES, Machine};
use machine::program::Program;
use model::source::Diagnostics;
use model::{Arg, Decision, Event, Info, Picking, Random, Refusal};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A compiled game. Cloning is cheap, and it can be shared between threads.
#[derive(Clone)]
pub struct Game(Arc<Compiled>);

struct Compiled {
    recipe: Arc<Recipe>,
    book: Arc<Rulebook>,
    form: Form,
    info: Info,
    program: Arc<Program>,
    /// Marks this program's states.
    fingerprint: u64,
    engine: Engine,
    plain: OnceLock<Result<Game, Diagnostics>>,
    idle_machines: Mutex<Vec<Machine>>,
    annex: OnceLock<Box<dyn std::any::Any + Send + Sync>>,
}

impl Game {
    /// The files and options that it was compiled from.
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// Its names, board, options and rules.
    #[inline]
    pub fn info(&self) -> &Info {
        &self.0.info
    }

    /// The compiled program as text, and the moves whose guards go cell by cell.
    pub fn listing(&self) -> String {
        self.0.program.listing(self.info(), &self.recipe().files)
    }

    /// The most bytes that a state takes. One that is paused inside a called handler takes a little more. Where a turn changes things before its first decision, it takes up to twice that.
    pub fn state_size(&self) -> usize {
        let program = &self.0.program;
        size_of::<State>() + 8 * (program.schema.initial.len() + program.frames.iter().map(Vec::len).max().unwrap_or(0))
    }

    /// Runs the set-up as far as the first decision.
    pub fn start(&self) -> Result<State, Fault> {
        Ok(self.start_traced(None)?.0)
    }

    /// Begins the turn that a position waits for.
    pub fn start_from(&self, position: &Position) -> Result<State, Fault> {
        Ok(self.start_traced(Some(position))?.0)
    }

    /// As [`Self::start`] or [`Self::start_from`], with what happened. Only the plain program reports events.
    pub fn start_traced(&self, from: Option<&Position>) -> Result<(State, Vec<Event>), Fault> {
        self.start_with_account(from).map(|account| (account.state, account.events))
    }

    #[doc(hidden)]
    pub fn start_with_account(&self, from: Option<&Position>) -> Result<Account, Fault> {
        let (state, mut runner) = (self.state_before_turn(from)?, self.runner());
        let log = runner.logging(|runner| runner.resume(&state, Goal::Decision).map(drop))?;
        Account::new(self, &runner, log)
    }

    /// Who is to decide, or how the game ended.
    pub fn status(&self, state: &State) -> Status {
        state::status(&self.0.program, &state.header)
    }

    /// How many turns have been completed, set-up turns included.
    pub fn turns_played(&self, state: &State) -> u64 {
        state.header.turns.into()
    }

    /// The legal decisions, sorted; none if the game is over.
    pub fn legal(&self, state: &State) -> Result<Vec<Decision>, Fault> {
        // `into_iter` would shrink the list in place, and leave a hole in the heap that the next list never quite fits.
        Ok(self.odds(state)?.iter().map(|choice| choice.0).collect())
    }

    /// The legal decisions with their weights. A player's all weigh 1.
    pub fn odds(&self, state: &State) -> Result<Vec<(Decision, u32)>, Fault> {
        let runner = self.loaded(state)?;
        if runner.choices() as usize > MAX_CHOICES {
            return Err(runner.too_many_choices());
        }
        let mut odds: Vec<_> = runner.odds().collect();
        odds.sort_unstable();
        Ok(odds)
    }

    /// One legal decision, drawn by weight: chance's move, or a random player's. The same on either program.
    pub fn random_decision(&self, state: &State, random: &mut Random) -> Result<Decision, Fault> {
        let odds = self.odds(state)?;
        let drawn = odds.get(random.by_weight(|| odds.iter().map(|choice| choice.1)));
        drawn.map(|choice| choice.0).ok_or_else(|| Fault::new("the game is over"))
    }

    /// Makes a legal decision, and runs on to the next.
    pub fn apply(&self, state: &State, decision: &Decision) -> Result<State, Fault> {
        Ok(self.apply_traced(state, decision)?.0)
    }

    /// As [`Self::apply`], with what happened. Only the plain program reports events.
    pub fn apply_traced(&self, state: &State, decision: &Decision) -> Result<(State, Vec<Event>), Fault> {
        self.apply_with_account(state, decision).map(|account| (account.state, account.events))
    }

    #[doc(hidden)]
    pub fn apply_with_account(&self, state: &State, decision: &Decision) -> Result<Account, Fault> {
        if self.info().is_by_hand(decision) {
            return self.move_by_hand(state, decision);
        }
        if let Some(interrupted) = self.interrupt(state, decision) {
            return interrupted;
        }
        self.take_in(&mut self.loaded(state)?, decision)
    }

    fn take_in(&self, runner: &mut Runner, decision: &Decision) -> Result<Account, Fault> {
        let illegal = || Fault::new(format!("`{}` is not legal here", self.decision_text(decision)));
        let index = runner.find(decision).ok_or_else(illegal)?;
        let log = runner.logging(|runner| runner.take(index))?;
        Account::new(self, runner, log)
    }

    /// The candidates that were tried and refused at this decision. Only the plain program reports them. They
    /// tell the whole truth, secrets included.
    pub fn refusals(&self, state: &State) -> Result<Vec<Refusal>, Fault> {
        let mut runner = self.runner();
        let here = runner.logging(|runner| runner.load(state))?.refusals;
        let is_asked = matches!(self.status(state), Status::Decide(_));
        let Some(stuck_at) = is_asked.then(|| self.0.program.site_at(state.header.resume).stuck_at).flatten() else {
            return Ok(here);
        };
        let at_the_moves = runner.logging(|runner| runner.gather_at(stuck_at));
        Ok(at_the_moves.map_or(here, |log| log.refusals))
    }

    /// The choice of several things that a state waits in the middle of, or at the start of. Only the plain program
    /// reports it. What has been picked may be a secret of the player who is choosing.
    pub fn picking(&self, state: &State) -> Option<Picking> {
        let is_asked = matches!(self.status(state), Status::Decide(_)) && self.info().moves.iter().any(|it| it.is_pick);
        is_asked.then(|| self.runner().logging(|runner| runner.load(state)).ok()?.picking)?
    }

    /// A decision's one exact text: `step c3 up_right d4`, `stop`, `pass`.
    pub fn decision_text(&self, decision: &Decision) -> String {
        let info = self.info();
        if info.is_by_hand(decision) {
            return self.hand_words(decision).join(" ");
        }
        let args = decision.args().iter().map(|arg| match *arg {
            Arg::Cell(cell) => info.cells.get(cell.index()).map(|cell| cell.name.clone()),
            Arg::Word(word) => info.words.get(word.index()).cloned(),
            Arg::Number(number) => Some(number.to_string()),
        });
        let name = info.moves.get(decision.action.index()).map(|declared| declared.name.clone());
        [name].into_iter().chain(args).map(|word| word.unwrap_or_else(|| "?".into())).collect::<Vec<_>>().join(" ")
    }

    /// A machine of one's own, for bots and benchmarks.
    pub fn runner(&self) -> Runner {
        let idle = self.0.idle_machines.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Runner::new(self.clone(), idle.unwrap_or_else(|| self.0.engine.machine()))
    }

    /// Compiles it to native code now, as a long run would do by itself, and says whether it then runs on that.
    pub fn go_native(&self) -> bool {
        self.0.engine.go_native()
    }

    /// Whether it has changed to native code.
    pub fn is_native(&self) -> bool {
        self.0.engine.is_native()
    }

    fn loaded(&self, state: &State) -> Result<Runner, Fault> {
        let mut runner = self.runner();
        runner.load(state)?;
        Ok(runner)
    }
}
