//! The workers in which a table's bots live, so that the table answers while they think.
//!
//! One worker has them all, and what they remember. A tree search that goes by the clock is made in the others too.

use super::brief::Brief;
use super::team::Team;
use crate::denial::Reply;
use crate::platform::Workers;
use crate::state::{BotDecision, BotQuestion, BotTask, SentDecision};
use bots::{Bot, BotSpec, Effort};
use game::{Fault, Game, scramble};
use model::Decision;
use model::platform::Platform;
use model::source::Span;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::Poll;
use std::time::Duration;

/// A worker that is not ready this soon after the first was asked would keep the others waiting.
const LATEST_START: Duration = Duration::from_millis(50);

pub struct Thinkers {
    game: Game,
    workers: Arc<dyn Workers>,
    team: Team,
}

/// What one worker's bot makes of a question.
#[derive(Serialize, Deserialize)]
pub enum Opinion {
    Decided { decision: SentDecision, support: Vec<(SentDecision, i64)> },
    Failed { message: String, span: Option<(u16, u32, u32)> },
}

impl Thinkers {
    /// Whether a bot is worth a worker.
    pub fn are_for(bot: BotSpec) -> bool {
        bot != BotSpec::Random
    }

    /// They begin to learn at once.
    pub fn hire(workers: Arc<dyn Workers>, game: &Game, bots: &[BotSpec]) -> Self {
        let learns = bots.iter().any(|&bot| Effort::of(bot).schooling.is_some());
        let team = Team::hire(workers.clone(), &Brief::Bots { rules: game.recipe().clone(), learns }, 1);
        Self { game: game.clone(), workers, team }
    }

    pub fn play(&self, game: &Game) -> bool {
        self.game.recipe() == game.recipe()
    }

    /// Keeps only the worker that a seed's game depends on.
    pub fn rest(&mut self) {
        self.team.resize(1);
    }

    /// They are given back, unless they have failed or had to be stopped because the game has changed.
    pub async fn think(mut self, task: BotTask, platform: &dyn Platform) -> (BotDecision, Option<Self>) {
        let answer = {
            let (is_outdated, mut asking) = (&task.is_outdated, pin!(self.ask(&task.question, platform)));
            poll_fn(|context| match is_outdated.load(Ordering::Relaxed) {
                true => Poll::Ready(Err("the game has changed".to_owned())),
                false => Future::poll(asking.as_mut(), context).map_err(|denial| denial.message),
            })
            .await
        };
        match answer {
            Ok(decision) => (task.answered(decision), Some(self)),
            Err(message) => (task.answered(Err(Fault { message, span: None })), None),
        }
    }

    async fn ask(&mut self, question: &BotQuestion, platform: &dyn Platform) -> Reply<Result<Decision, Fault>> {
        let (is_timed, mut asked, mut began) = (question.bot.is_timed(), Vec::<u32>::new(), None::<Duration>);
        let mut assign = |worker: u32| {
            let is_in_time = platform.now() < *began.get_or_insert_with(|| platform.now()) + LATEST_START;
            (asked.is_empty() || (is_timed && is_in_time && !asked.contains(&worker))).then(|| {
                asked.push(worker);
                let seed = if is_timed { scramble(question.seed, worker.into()) } else { question.seed };
                BotQuestion { seed, ..question.clone() }
            })
        };
        let (mut decisions, mut totals, mut fault) = (Vec::new(), BTreeMap::<Decision, i64>::new(), None);
        while let Some(opinion) = self.team.next(&mut assign).await? {
            match opinion {
                Opinion::Decided { decision, support } => {
                    decisions.push(Decision::from(&decision));
                    support.iter().for_each(|(sent, amount)| *totals.entry(sent.into()).or_default() += amount);
                }
                Opinion::Failed { message, span } => {
                    fault = Some(Fault { message, span: span.map(|(file, start, end)| Span { file, start, end }) });
                }
            }
        }
        if is_timed && !totals.is_empty() {
            self.team.resize(self.workers.most());
        }
        let best = decisions.into_iter().max_by_key(|decision| totals.get(decision));
        Ok(fault.map_or_else(|| Ok(best.expect("a worker was asked, and did not fail")), Err))
    }
}

impl Opinion {
    /// A worker's part. It keeps its bots by seat.
    pub fn on(question: &BotQuestion, game: &Game, bots: &mut BTreeMap<u16, Bot>, platform: &dyn Platform) -> Self {
        let kept = bots.remove(&question.seat).filter(|_| !question.is_first);
        let bot = bots.entry(question.seat).or_insert(kept.unwrap_or_else(|| question.new_bot(game)));
        match question.put_to(bot, game, platform, None) {
            Ok(decision) => {
                let support = bot.support().iter().map(|&(candidate, amount)| (candidate.into(), amount));
                Self::Decided { decision: decision.into(), support: support.collect() }
            }
            Err(Fault { message, span }) => {
                Self::Failed { message, span: span.map(|span| (span.file, span.start, span.end)) }
            }
        }
    }
}
