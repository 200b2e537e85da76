//! Which games make up each round, and how hard the bots think in them.

use super::JudgeSettings;
use super::dealer::Dealer;
use super::influence::influence;
use super::judged_game::{FinishedGame, JudgedGame};
use super::question::{JudgedRules, failure};
use crate::LabError;
use crate::run::Run;
use bots::worth::seats;
use bots::{BotSpec, Effort, Lesson, LessonLength, lesson};
use game::Game;
use model::{Player, Random, Seat};
use std::sync::Arc;
use std::time::Duration;

/// With less time than this, the bots learn only briefly.
const TIME_FOR_LESSONS: Duration = Duration::from_secs(25);
/// The bots think as hard as lets two cores play about this many games.
const GAMES_WANTED: f64 = 4000.0;
const EFFORTS: [u32; 10] = [4, 6, 10, 15, 25, 40, 60, 100, 200, 400];
/// The weaker bot does this many times less work, and misjudges positions by this much.
const WEAKNESS: u32 = 10;
const WEAK_BLUR: f32 = 0.5;
/// Enough that no two games are alike.
const STRONG_BLUR: f32 = 0.1;
/// The rule's part in a game is looked into in this many rounds.
const ROUNDS_LOOKED_INTO: u64 = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lineup {
    Strong,
    Weak,
    /// The stronger bot has this seat and its team-mates', and weaker ones the rest.
    Uneven(Seat),
}

/// Games that share their seeds and their picks.
pub struct Round {
    pub lineup: Lineup,
    /// One game, or for a pick one with each seat as its holder.
    pub with: Vec<FinishedGame>,
    /// The game without the rule, or with nobody holding it.
    pub without: Option<FinishedGame>,
}

pub struct Tournament<'a> {
    pub question: &'a JudgedRules,
    pub terms: JudgeSettings,
    pub run: Run<'a>,
    pub strong: Effort,
    weak: Effort,
    /// With the rule, and then without it.
    lessons: [Arc<Lesson>; 2],
}

impl<'a> Tournament<'a> {
    pub fn new(question: &'a JudgedRules, terms: JudgeSettings, run: Run<'a>) -> Result<Self, LabError> {
        let schooling = if terms.time < TIME_FOR_LESSONS { LessonLength::Brief } else { LessonLength::Full };
        let learn = |game| lesson(game, schooling, run.platform, run.deadline).map_err(|fault| failure(game, fault));
        let lessons = [learn(&question.with)?, learn(question.control())?];
        let playouts = terms.effort.unwrap_or_else(|| {
            let affordable = 2e9 * terms.time.as_secs_f64() / GAMES_WANTED / lessons[0].survey().cost_of_a_game();
            EFFORTS.into_iter().rfind(|&effort| f64::from(effort) <= affordable).unwrap_or(EFFORTS[0])
        });
        let strong = Effort { schooling: Some(schooling), blur: STRONG_BLUR, ..Effort::of(BotSpec::Think(playouts)) };
        let weak = Effort { playouts: (playouts / WEAKNESS).max(1), blur: WEAK_BLUR, ..strong };
        Ok(Self { question, terms, run, strong, weak, lessons })
    }

    /// `None` if the deadline passed first.
    pub fn play_round(&self, number: u64) -> Result<Option<Round>, LabError> {
        let (question, seed) = (self.question, Random::stream(self.terms.seed, number).next_seed());
        let lineup = match number % 6 {
            1 => Lineup::Weak,
            3 if question.pick.is_none() && question.with.info().sides.len() > 1 => {
                Lineup::Uneven(Seat((number / 6 % question.seats() as u64) as u16))
            }
            _ => Lineup::Strong,
        };
        let holders: Vec<_> =
            if question.pick.is_some() { seats(&question.with).map(Some).collect() } else { vec![None] };
        let mut round = Round { lineup, with: Vec::new(), without: None };
        for holder in holders {
            let Some(mut played) = self.play(&question.with, &self.lessons[0], holder, lineup, seed)? else {
                return Ok(None);
            };
            if question.rule.is_some() && number < ROUNDS_LOOKED_INTO {
                let found = influence(&question.with, &played, question.control(), self.dealer(None, seed));
                played.influence = Some(found.map_err(|fault| failure(question.control(), fault))?);
            }
            round.with.push(played);
        }
        if question.without.is_some() || (question.pick.is_some() && number.is_multiple_of(6)) {
            let Some(played) = self.play(question.control(), &self.lessons[1], None, lineup, seed)? else {
                return Ok(None);
            };
            round.without = Some(played);
        }
        Ok(Some(round))
    }

    /// About how many positions one core can look at in a share of the time.
    pub fn positions_in(&self, share: f64) -> u64 {
        (1e9 * self.terms.time.as_secs_f64() * share) as u64 / self.lessons[0].survey().cost
    }

    pub fn dealer(&self, holder: Option<Seat>, seed: u64) -> Dealer<'a> {
        Dealer::new(self.question.pick.as_ref(), holder, seed)
    }

    fn play(
        &self,
        game: &Game,
        lesson: &Lesson,
        holder: Option<Seat>,
        lineup: Lineup,
        seed: u64,
    ) -> Result<Option<FinishedGame>, LabError> {
        let is_strong = |seat: Seat| match lineup {
            Lineup::Uneven(strong) => game.info().side_of(Player(strong.0)).players.contains(&Player(seat.0)),
            _ => lineup == Lineup::Strong,
        };
        let efforts = seats(game).map(|seat| if is_strong(seat) { self.strong } else { self.weak }).collect();
        let judged = JudgedGame {
            game,
            lesson,
            dealer: self.dealer(holder, seed),
            efforts,
            seed,
            max_turns: self.terms.max_turns,
        };
        judged.play(self.run).map_err(|fault| failure(game, fault))
    }
}

impl JudgedRules {
    /// The game in which the rule has no part. For a pick it is the same one, with nobody dealt the rule.
    pub fn control(&self) -> &Game {
        self.without.as_ref().unwrap_or(&self.with)
    }
}
