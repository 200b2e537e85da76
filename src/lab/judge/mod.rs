//! Says whether a rule is any good: it works out what to ask, plays until the answer is clear, and gives the evidence.
//!
//! Games come in rounds that share their seeds and picks. The rounds are counted in order, so a seed fixes the
//! evidence, and only how much of it there is depends on the clock.

mod confidence;
mod dealer;
mod evidence;
mod findings;
mod forcing;
mod influence;
mod judged_game;
mod question;
mod round;
mod tables;
mod verdict;

pub use question::{BLANK_PICKS_FILE, JudgeTask};
pub use verdict::Verdict;

use super::LabError;
use super::report::{FigureTable, by_key, rounded};
use super::run::{Run, lock};
use bots::BotSpec;
use evidence::Evidence;
use game::record::{Match, Seating};
use question::JudgedRules;
use round::Tournament;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

/// The version of the JSON form.
const VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub struct JudgeSettings {
    /// The bots think as hard as lets enough games fit into this long. The run's own deadline is what stops it.
    pub time: Duration,
    pub seed: u64,
    /// Stop once the stronger bots have played this many.
    pub most_games: Option<u64>,
    /// The stronger bots' effort, as in `think:N`.
    pub effort: Option<u32>,
    pub max_turns: u64,
}

/// A verdict with its evidence. As JSON it is what `judge --json` prints.
#[derive(Serialize)]
pub struct Judgement {
    version: u32,
    pub(super) game: String,
    pub rule: Option<String>,
    /// Whether the score is a holder's, and not the first seat's.
    has_holder: bool,
    verdict: Verdict,
    pub(super) sentence: String,
    score: f64,
    interval: [f64; 2],
    /// The games that the score comes from.
    games: u64,
    /// The score of a game that is fair.
    even: f64,
    bot: BotSpec,
    seed: u64,
    /// Whether it stopped because the answer was clear.
    is_settled: bool,
    pub(super) findings: Vec<String>,
    #[serde(flatten, serialize_with = "by_key")]
    pub(super) sections: Vec<FigureTable>,
    #[serde(skip)]
    pub(super) setting: String,
    /// The save of a short game that the rule decided.
    #[serde(skip)]
    pub example: Option<String>,
}

/// The rounds that have been played, and those that wait for an earlier one.
struct RoundQueue {
    evidence: Evidence,
    waiting: BTreeMap<u64, round::Round>,
    is_settled: bool,
    error: Option<LabError>,
}

/// `progress` is told the number of games so far.
pub fn judge(
    case: JudgeTask,
    terms: JudgeSettings,
    run: Run,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Judgement, LabError> {
    let question = JudgedRules::new(case)?;
    let trial = Tournament::new(&question, terms, run)?;
    let forced = forcing::quick_win(&trial)?;
    let queue =
        RoundQueue { evidence: Evidence::new(&question), waiting: BTreeMap::new(), is_settled: false, error: None };
    let (queue, next, is_closed) = (Mutex::new(queue), AtomicU64::new(0), AtomicBool::new(false));
    run.on_each_thread(&|_| {
        while !is_closed.load(Ordering::Relaxed) && !run.deadline.has_passed() {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let played = trial.play_round(number);
            let mut queue = lock(&queue);
            match played {
                Ok(round) => queue.waiting.extend(round.map(|round| (number, round))),
                Err(error) => drop(queue.error.get_or_insert(error)),
            }
            is_closed.store(queue.catch_up(&question, terms), Ordering::Relaxed);
            progress(queue.evidence.games);
        }
    });
    let mut queue = lock(&queue);
    queue.error.take().map_or_else(|| Judgement::new(&trial, &queue, forced), Err)
}

impl RoundQueue {
    /// Counts the rounds whose turn has come, and says whether there are enough. Leaving out the games that the
    /// deadline cut short, but not those after them, would favour short games.
    fn catch_up(&mut self, question: &JudgedRules, terms: JudgeSettings) -> bool {
        loop {
            let is_full = terms.most_games.is_some_and(|most| self.evidence.strong.games >= most);
            if self.is_settled || is_full || self.error.is_some() {
                return true;
            }
            let Some(round) = self.waiting.remove(&self.evidence.rounds) else { return false };
            self.evidence.add(round);
            self.is_settled = verdict::is_settled(question, &self.evidence);
        }
    }
}

impl Judgement {
    fn new(trial: &Tournament, queue: &RoundQueue, forced: Option<String>) -> Result<Self, LabError> {
        let (question, evidence) = (trial.question, &queue.evidence);
        let (ruling, score) = (verdict::ruling(question, evidence), evidence.strong.score.share());
        let sections = tables::sections(question, evidence);
        let bot = BotSpec::Think(trial.strong.playouts);
        let example = evidence.example.as_ref().map(|decisions| {
            let played = Match::from_decisions(question.with.clone(), trial.terms.seed, None, decisions);
            let players = vec![bot.to_string(); question.seats()];
            played.map(|played| played.save_text(&Seating { players, ..Seating::default() }))
        });
        let (games, seed) = (evidence.games, trial.terms.seed);
        let ending = if queue.is_settled { "; it stopped once the answer was clear" } else { "" };
        Ok(Self {
            version: VERSION,
            game: question.with.info().name.clone(),
            rule: question.rule.clone(),
            has_holder: question.pick.is_some(),
            verdict: ruling.verdict(),
            sentence: findings::sentence(question, evidence, ruling),
            score: rounded(score.value),
            interval: [rounded(score.low), rounded(score.high)],
            games: evidence.strong.games,
            even: rounded(evidence.even()),
            bot,
            seed,
            is_settled: queue.is_settled,
            findings: findings::findings(question, evidence, &sections, forced),
            sections,
            setting: format!("{games} games, by {bot} and by a weaker bot; seed {seed}{ending}."),
            example: example.transpose().map_err(|fault| question.failure(fault))?,
        })
    }

    pub(super) fn title(&self) -> String {
        self.rule.as_ref().map_or(self.game.clone(), |rule| format!("{} with {rule}", self.game))
    }
}
