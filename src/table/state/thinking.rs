//! Bots think away from the table, on a copy of what their seat has observed, so the table stays free meanwhile.

use super::Table;
use bots::{Bot, BotSpec, Limits, Observations};
use game::{Fault, Game, Position};
use model::platform::Platform;
use model::{Decision, Random, Seat};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const LONGEST_THOUGHT: Duration = Duration::from_secs(5);

pub struct BotTask {
    game: Game,
    seat: Seat,
    start: Option<Position>,
    decisions: Vec<Decision>,
    bot: Bot,
    limits: Limits,
    is_outdated: Arc<AtomicBool>,
}

pub struct BotDecision {
    task: BotTask,
    pub decision: Result<Decision, Fault>,
}

impl BotTask {
    /// The task that follows one more decision.
    pub fn after(mut self, decision: Decision) -> Self {
        self.decisions.push(decision);
        self
    }

    pub fn think(mut self, platform: &dyn Platform) -> BotDecision {
        let observed = match &self.start {
            None => Observations::of(&self.game, self.seat, self.decisions.iter().copied()),
            Some(position) => Observations::empty(self.seat).starting_from(&self.game, position).map(|mut log| {
                self.decisions.iter().for_each(|&decision| log.note(decision));
                log
            }),
        };
        let decision = observed.and_then(|observed| self.bot.choose_on(platform, &observed, &self.limits));
        BotDecision { task: self, decision }
    }
}

impl Table {
    pub fn awaits_bot(&self) -> bool {
        self.bot_to_move().is_some()
    }

    fn bot_to_move(&self) -> Option<(Seat, BotSpec)> {
        let seat = self.played.prompt().filter(|_| self.trouble.is_none())?.seat;
        Some((seat, self.seats[seat.index()].bot()?))
    }

    pub fn task_for_bot(&mut self) -> Option<BotTask> {
        let (seat, spec) = self.bot_to_move()?;
        let seed = Random::stream(self.played.seed(), u64::MAX - u64::from(seat.0)).next_seed();
        let bot = self.bots[seat.index()].take().unwrap_or_else(|| Bot::new(self.played.game(), spec, seed));
        Some(self.task(seat, bot))
    }

    /// A hint comes from a new bot with a fixed seed, so it depends on nothing but what the seat has seen.
    pub fn task_for_hint(&self, seat: Seat) -> BotTask {
        self.task(seat, Bot::new(self.played.game(), BotSpec::MEDIUM, 0))
    }

    fn task(&self, seat: Seat, bot: Bot) -> BotTask {
        let limits = Limits {
            clock: self.time_left(seat),
            at_most: Some(LONGEST_THOUGHT),
            cancel: Some(self.is_outdated.clone()),
            threads: None,
        };
        let decisions = self.played.decisions().collect();
        BotTask {
            game: self.played.game().clone(),
            seat,
            start: self.played.start().cloned(),
            decisions,
            bot,
            limits,
            is_outdated: self.is_outdated.clone(),
        }
    }

    /// Plays a bot's decision, unless the game has changed since it was asked.
    pub fn hear_bot(&mut self, BotDecision { task, decision }: BotDecision) {
        if task.is_outdated.load(Ordering::Relaxed) {
            return;
        }
        self.bots[task.seat.index()] = Some(task.bot);
        if let Err(denial) = decision.map_err(|fault| self.refuse(fault)).and_then(|decision| self.play(&decision)) {
            self.halt(format!("The bot cannot go on: {}", denial.message));
        }
    }
}
