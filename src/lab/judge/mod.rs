//! Says whether a rule is any good, and why: it works out what to ask, plays until the answer is clear, and gives the
//! evidence.

mod evidence;
mod findings;
mod forcing;
mod planning;
mod reasons;
mod sentence;
mod tables;
mod verdict;
mod watching;

pub(crate) use evidence::Evidence;
pub(crate) use planning::Pace;
pub use planning::{BLANK_PICKS_FILE, plan};

use crate::LabError;
use crate::experiment::Experiment;
use crate::game_record::GameRecord;
use crate::report::{Answer, Standing, ends, rounded};
use crate::run::Run;
use bots::guest::Entrant;
use serde::Serialize;
use verdict::{Conclusion, Verdict};

/// The version of the JSON form.
const VERSION: u32 = 2;
/// More games would add little to a verdict whose interval reaches no further than this.
const SETTLED_REACH: f64 = 0.03;

/// A verdict with its evidence. As JSON it is what `judge --json` prints.
#[derive(Serialize)]
pub struct Judgement {
    version: u32,
    game: String,
    pub rule: Option<String>,
    /// Whether the score is a holder's, and not the first seat's.
    has_holder: bool,
    verdict: Verdict,
    /// The seat that it favours, or works against.
    seat: Option<String>,
    /// Where a pick stands among the others, and whether it is better or worse than none.
    in_line: Option<Standing>,
    matters: Option<bool>,
    score: f64,
    interval: [f64; 2],
    /// The games that the score comes from.
    games: u64,
    /// The score of a game that is fair.
    even: f64,
    bot: Entrant,
    lessons: usize,
    seed: u64,
    is_settled: bool,
    #[serde(flatten)]
    pub(crate) answer: Answer,
    /// A short game that the rule decided.
    #[serde(skip)]
    pub example: Option<GameRecord>,
}

impl Judgement {
    pub(crate) fn new(experiment: &Experiment, evidence: &Evidence, run: Run) -> Result<Self, LabError> {
        let (plan, conclusion) = (experiment.plan(), verdict::conclusion(experiment, evidence, run)?);
        let (game, rule) = (experiment.with().info().name.clone(), plan.versus.as_ref().map(|it| it.name.clone()));
        let (score, even) = (evidence.score(), evidence.even(experiment));
        let (bot, lessons, seed) = (plan.players[0].clone(), evidence.strong.score.lessons(), plan.seed);
        let sections = tables::sections(experiment, evidence, conclusion);
        let noun = if lessons == 1 { "lesson" } else { "lessons" };
        let answer = Answer {
            title: rule.as_ref().map_or(game.clone(), |rule| format!("{game} with {rule}")),
            setting: format!("{} games, by {bot} and by a weaker bot; {lessons} {noun}; seed {seed}.", evidence.games),
            sentence: sentence::sentence(experiment, evidence, conclusion),
            findings: findings::findings(
                experiment,
                evidence,
                conclusion,
                &sections,
                forcing::quick_win(experiment, run)?,
            ),
            sections,
        };
        Ok(Self {
            version: VERSION,
            game,
            rule,
            has_holder: plan.pick().is_some(),
            verdict: conclusion.verdict(),
            seat: conclusion.seat().map(|seat| experiment.scoring.seats[seat].clone()),
            in_line: verdict::in_line(experiment, evidence).map(|(standing, _)| standing),
            matters: verdict::matters(experiment, evidence),
            score: rounded(score.value),
            interval: ends(score),
            games: evidence.strong.score.games,
            even: rounded(even),
            bot,
            lessons,
            seed,
            is_settled: match conclusion {
                Conclusion::TooFewGames => false,
                Conclusion::Idle => true,
                _ => evidence.reach() <= SETTLED_REACH,
            },
            answer,
            example: evidence.examples[usize::from(plan.pick().is_none() || score.value >= even)].clone(),
        })
    }
}
