//! One game of a trial.

use super::dealer::Dealer;
use crate::referee::{Contestant, Referee};
use crate::run::Run;
use bots::guest::GuestReply;
use bots::worth::{even_share, seats};
use bots::{Bot, Effort, Lesson, Mobility};
use game::{Fault, Game, Runner, Status};
use model::{Decision, Random, Seat};

/// The lead has changed once the first seat's likely share has gone from this far on one side of even to the other.
const CLEAR_LEAD: f32 = 0.15;

/// A game that is about to be played.
pub struct JudgedGame<'a> {
    pub game: &'a Game,
    pub lesson: &'a Lesson,
    pub dealer: Dealer<'a>,
    /// For each seat.
    pub efforts: Vec<Effort>,
    pub seed: u64,
    pub max_turns: u64,
}

#[derive(Default)]
pub struct FinishedGame {
    pub end: GameEnd,
    pub turns: u64,
    /// The mean number at a decision.
    pub choices: f64,
    pub changes_of_lead: u32,
    pub steps: Vec<MadeChoice>,
    /// Each seat's picks, but for the rule and its blank.
    pub picks: Vec<Vec<String>>,
    /// How much the rule was seen to do, where that was looked into.
    pub influence: Option<Influence>,
}

#[derive(Clone, Copy)]
pub struct MadeChoice {
    pub decision: Decision,
    pub choices: u32,
    pub is_dealt: bool,
    pub is_in_setup: bool,
}

/// How a game came out.
#[derive(Default, PartialEq)]
pub struct GameEnd {
    /// For each seat, 1 for a win and 0 for a loss. A draw or an unfinished game is an even share.
    pub shares: Vec<f64>,
    pub payoffs: Vec<i64>,
    pub is_over: bool,
    pub is_drawn: bool,
}

impl GameEnd {
    pub fn of(game: &Game, runner: &Runner) -> Self {
        let result = game.result(&runner.state());
        let players = || seats(game).map(|seat| runner.player_in(seat, game.program()));
        let decided = result.as_ref().filter(|result| !result.is_draw);
        let share = |player| decided.map_or(even_score(game), |result| result.winners.contains(&player).into());
        Self {
            shares: players().map(share).collect(),
            payoffs: players()
                .map(|player| result.as_ref().map_or(0, |result| result.payoffs[player.index()]))
                .collect(),
            is_over: result.is_some(),
            is_drawn: result.is_some() && decided.is_none(),
        }
    }
}

pub fn even_score(game: &Game) -> f64 {
    1.0 / game.info().sides.len().max(2) as f64
}

impl JudgedGame<'_> {
    /// `None` if the deadline passed first.
    pub fn play(mut self, run: Run) -> Result<Option<FinishedGame>, Fault> {
        let game = self.game;
        let bot = |(seat, effort): (Seat, &Effort)| {
            let seed = Random::stream(self.seed, 1 + u64::from(seat.0)).next_seed();
            Contestant::bot(Bot::with_effort(game, *effort, seed), seat)
        };
        let mut referee = Referee::new(game, seats(game).zip(&self.efforts).map(bot).collect(), self.seed)?;
        let (mut played, mut evaluator) = (FinishedGame::default(), self.lesson.evaluator(game));
        let (mut mobility, mut was_ahead, mut asked) = (Mobility::default(), None, Vec::new());
        while referee.goes_on(self.max_turns) && !run.deadline.has_passed() {
            let (choices, is_in_setup) = (referee.runner.choices(), referee.runner.is_setting_up(game.program()));
            let dealt = self.dealer.deal(game, &referee.runner)?;
            let decision = match (dealt, referee.runner.status()) {
                (Some(decision), _) => decision,
                (None, Status::Decide(prompt)) => {
                    asked.push(f64::from(choices));
                    mobility = mobility.at(&referee.runner);
                    if prompt.starts_turn && prompt.seat == Seat(0) && !is_in_setup {
                        let lead = evaluator.share(&referee.runner, mobility, Seat(0))? - even_share(game) as f32;
                        let is_ahead = (lead.abs() > CLEAR_LEAD).then_some(lead > 0.0).or(was_ahead);
                        played.changes_of_lead += u32::from(was_ahead.is_some() && is_ahead != was_ahead);
                        was_ahead = is_ahead;
                    }
                    let GuestReply::Decided(decision) = referee.ask(prompt.seat, run.means())? else { break };
                    decision
                }
                (None, _) => referee.draw()?,
            };
            referee.play(&decision)?;
            played.steps.push(MadeChoice { decision, choices, is_dealt: dealt.is_some(), is_in_setup });
        }
        let picks_of = |seat| {
            let own = self.dealer.dealt.iter().filter(|(by, name)| *by == seat && !self.dealer.is_subject(name));
            own.map(|(_, name)| name.clone()).collect()
        };
        Ok((!run.deadline.has_passed()).then(|| FinishedGame {
            end: GameEnd::of(game, &referee.runner),
            turns: referee.runner.turns_played(),
            choices: asked.iter().sum::<f64>() / asked.len().max(1) as f64,
            picks: seats(game).map(picks_of).collect(),
            ..played
        }))
    }
}

/// The part that a rule had in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Influence {
    /// Every choice and the result were the same.
    None,
    /// It added or took away choices, but the game could have gone just as it did.
    Choices,
    /// The game could not have gone or ended as it did.
    Course,
}
