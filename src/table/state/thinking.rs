//! Bots think away from the table, on a copy of what their seat has observed, so the table stays free meanwhile.

use super::Table;
use super::question::BotQuestion;
use bots::{Bot, BotSpec};
use game::{Fault, Game};
use model::platform::Platform;
use model::{Decision, Random, Seat};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct BotTask {
    pub game: Game,
    pub question: BotQuestion,
    pub is_outdated: Arc<AtomicBool>,
    /// It stays blank where a worker's copy does the thinking.
    bot: Bot,
}

pub struct BotDecision {
    task: BotTask,
    pub decision: Result<Decision, Fault>,
}

impl BotTask {
    /// The task that follows one more decision.
    pub fn after(mut self, decision: Decision) -> Self {
        self.question.decisions.push(decision.into());
        self
    }

    pub fn think(mut self, platform: &dyn Platform) -> BotDecision {
        let decision = self.question.put_to(&mut self.bot, &self.game, platform, Some(self.is_outdated.clone()));
        self.answered(decision)
    }

    pub fn answered(self, decision: Result<Decision, Fault>) -> BotDecision {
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
        let kept = self.bots[seat.index()].take();
        Some(self.task(BotQuestion { is_first: kept.is_none(), ..self.question(seat, spec, seed) }, kept))
    }

    /// A hint comes from a new bot with a fixed seed, so it depends on nothing but what the seat has seen.
    pub fn task_for_hint(&self, seat: Seat) -> BotTask {
        self.task(BotQuestion { is_hint: true, ..self.question(seat, BotSpec::MEDIUM, 0) }, None)
    }

    fn question(&self, seat: Seat, bot: BotSpec, seed: u64) -> BotQuestion {
        let (start, clock) = (self.played.start().cloned(), self.time_left(seat));
        let decisions = self.played.decisions().map(Into::into).collect();
        BotQuestion { bot, seed, seat: seat.0, is_first: true, is_hint: false, start, decisions, clock }
    }

    fn task(&self, question: BotQuestion, kept: Option<Bot>) -> BotTask {
        let game = self.played.game().clone();
        let bot = kept.unwrap_or_else(|| question.new_bot(&game));
        BotTask { game, question, is_outdated: self.is_outdated.clone(), bot }
    }

    /// Plays a bot's decision, unless the game has changed since it was asked.
    pub fn hear_bot(&mut self, BotDecision { task, decision }: BotDecision) {
        if task.is_outdated.load(Ordering::Relaxed) {
            return;
        }
        self.bots[usize::from(task.question.seat)] = Some(task.bot);
        if let Err(denial) = decision.map_err(|fault| self.refuse(fault)).and_then(|decision| self.play(&decision)) {
            self.halt(format!("The bot cannot go on: {}", denial.message));
        }
    }
}
