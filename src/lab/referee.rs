//! Runs one game between bots and programs, and tells each only what its seat may know.

use bots::guest::{Guest, GuestReply};
use bots::{Bot, Observations, Resources};
use game::{Fault, Game, GameResult, Runner, State, Status};
use model::{Decision, Event, Interruption, Random, Seat};

/// A turn with more decisions than this is taken never to end, and leaves its game unfinished.
const LONGEST_TURN: u32 = 10_000;

/// Whoever sits in a seat.
pub(super) enum Contestant {
    Random(Random),
    /// The bot is made when it is first asked, since it may have to learn the game.
    Bot(Option<Box<Bot>>, Observations),
    Guest(Guest),
}

pub(super) struct Referee<'a> {
    pub game: &'a Game,
    pub runner: Runner,
    pub decisions: Vec<Decision>,
    contestants: Vec<Contestant>,
    /// The plain program and its state, where somebody needs its events to learn what their seat has seen.
    plain: Option<(Game, State)>,
    chance_seed: u64,
    draws: u64,
    decisions_in_turn: u32,
}

impl<'a> Referee<'a> {
    pub fn new(game: &'a Game, contestants: Vec<Contestant>, chance_seed: u64) -> Result<Self, Fault> {
        let needs_events = contestants.iter().any(|contestant| match contestant {
            Contestant::Random(_) => false,
            Contestant::Bot(..) => game.info().has_secrets,
            Contestant::Guest(_) => true,
        });
        let (runner, decisions) = (game.runner(), Vec::new());
        let mut referee =
            Self { game, runner, decisions, contestants, plain: None, chance_seed, draws: 0, decisions_in_turn: 0 };
        referee.runner.load(&game.start()?)?;
        if needs_events {
            let plain = game.plain().map_err(|errors| Fault { message: errors.to_string(), span: None })?;
            let (state, events) = plain.start_traced(None)?;
            referee.witness(plain, state, &events)?;
        }
        Ok(referee)
    }

    pub fn goes_on(&self, max_turns: u64) -> bool {
        !self.is_over() && self.runner.turns_played() < max_turns && self.decisions_in_turn < LONGEST_TURN
    }

    fn is_over(&self) -> bool {
        matches!(self.runner.status(), Status::Over(_))
    }

    /// What chance does next. The nth draw has the same luck in every game with this seed.
    pub fn draw(&mut self) -> Result<Decision, Fault> {
        self.draws += 1;
        self.game.random_decision(&self.runner.state(), &mut Random::stream(self.chance_seed, self.draws - 1))
    }

    pub fn ask(
        &mut self,
        seat: Seat,
        means: Resources,
        new_bot: &mut dyn FnMut() -> Result<Bot, Fault>,
    ) -> Result<GuestReply, Fault> {
        match &mut self.contestants[seat.index()] {
            Contestant::Random(random) => {
                Ok(GuestReply::Decided(self.runner.decision(self.runner.random_choice(random))))
            }
            Contestant::Bot(kept, log) => {
                let bot = kept.take().map_or_else(|| new_bot().map(Box::new), Ok)?;
                kept.insert(bot).choose_with(log, means).map(GuestReply::Decided)
            }
            Contestant::Guest(guest) => guest.choose(self.game, &self.runner.state(), None),
        }
    }

    /// Asks and plays in one step, if the seat's player is a random one. That is the lab's quickest game.
    pub fn play_at_random(&mut self, seat: Seat) -> Result<bool, Fault> {
        let Contestant::Random(random) = &mut self.contestants[seat.index()] else { return Ok(false) };
        let index = self.runner.random_choice(random);
        self.take(index).map(|()| true)
    }

    pub fn play(&mut self, decision: &Decision) -> Result<(), Fault> {
        let not_legal =
            || Fault { message: format!("`{}` is not legal here", self.game.decision_text(decision)), span: None };
        self.take(self.runner.find(decision).ok_or_else(not_legal)?)
    }

    fn take(&mut self, index: u32) -> Result<(), Fault> {
        let (decision, turn) = (self.runner.decision(index), self.runner.turns_played());
        self.runner.take(index)?;
        self.announce(decision, turn)
    }

    /// Resigns for a seat, if the rules have a say in that. If they have none, the game is simply lost.
    pub fn resign(&mut self, seat: Seat) -> Result<bool, Fault> {
        let player = self.runner.player_in(seat, self.game.program());
        let Some(decision) = self.game.interrupting(Interruption::Resign, player) else { return Ok(false) };
        let turn = self.runner.turns_played();
        self.runner.load(&self.game.apply(&self.runner.state(), &decision)?)?;
        self.announce(decision, turn).map(|()| true)
    }

    /// `turn` is how many turns had been played before the decision.
    fn announce(&mut self, decision: Decision, turn: u64) -> Result<(), Fault> {
        self.decisions.push(decision);
        self.decisions_in_turn = if self.runner.turns_played() == turn { self.decisions_in_turn + 1 } else { 0 };
        if !self.game.info().has_secrets {
            for contestant in &mut self.contestants {
                if let Contestant::Bot(_, log) = contestant {
                    log.note(decision);
                }
            }
        }
        let Some((plain, before)) = self.plain.take() else { return Ok(()) };
        let (after, events) = plain.apply_traced(&before, &decision)?;
        self.witness(plain, after, &events)
    }

    fn witness(&mut self, plain: Game, after: State, events: &[Event]) -> Result<(), Fault> {
        for contestant in &mut self.contestants {
            match contestant {
                Contestant::Bot(_, log) if self.game.info().has_secrets => log.witness(&plain, &after, events)?,
                Contestant::Guest(guest) => guest.witness(&plain, &after, events),
                _ => {}
            }
        }
        self.plain = Some((plain, after));
        Ok(())
    }

    /// Tells the programs the result, and ends them.
    pub fn dismiss(&mut self, result: Option<&GameResult>) {
        for contestant in self.contestants.drain(..) {
            if let Contestant::Guest(guest) = contestant {
                guest.dismiss(self.game, &self.runner.state(), result);
            }
        }
    }
}
