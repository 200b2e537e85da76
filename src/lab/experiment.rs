//! A plan, checked and compiled.

use super::LabError;
use super::contrast::{Contrast, changes_winning};
use super::fixture::{Fixture, RoundKind};
use super::plan::Plan;
use super::players::Carried;
use super::run::{Run, lock};
use super::scoring::Scoring;
use super::takes::Takes;
use bots::Lesson;
use game::{Fault, Game, Recipe};
use model::Info;
use model::source::{Diagnostic, Diagnostics};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

/// A plan that is ready to be played.
pub struct Experiment {
    plan: Plan,
    /// For each side, the game under its first mix; or in a tuning, as it now is.
    firsts: Vec<Arc<Variant>>,
    /// By side and mix, each compiled when it is first needed.
    variants: Mutex<BTreeMap<(usize, usize), Arc<Compiled>>>,
    pub(super) scoring: Scoring,
    pub(super) takes: Takes,
    /// In a verdict on a rule.
    pub(super) contrast: Option<Contrast>,
    /// Whether there are two sides, which are won in the same way.
    pub(super) is_won_alike: bool,
    /// Whether workers have copies of it.
    pub(super) shares_lessons: bool,
}

type Compiled = OnceLock<Result<Arc<Variant>, LabError>>;

/// One set of rules that the run plays.
pub(super) struct Variant {
    pub game: Game,
    carried: Carried,
}

impl Experiment {
    pub fn new(plan: Plan) -> Result<Self, LabError> {
        if let Some(flaw) = plan.flaw() {
            return Err(LabError::Plan(flaw));
        }
        let is_tuning = plan.tuning().is_some();
        let first = |rules: &Recipe| Variant::new(if is_tuning { rules.clone() } else { plan.mixed(rules, 0) }, &plan);
        let firsts: Vec<_> = plan.sides().map(first).collect::<Result<_, _>>()?;
        let (without, with) = (&firsts[0].game, &firsts[firsts.len() - 1].game);
        let has_payoffs = firsts.iter().any(|variant| variant.game.info().payoff_bound.is_some());
        let needs_takes = plan.ranks_cards || plan.pick().is_some_and(|pick| pick.is_in_play);
        let takes = needs_takes.then(|| Takes::survey(with)).transpose();
        let known = firsts.iter().enumerate().filter(|_| !is_tuning);
        let experiment = Self {
            variants: Mutex::new(known.map(|(side, first)| ((side, 0), Arc::new(Ok(first.clone()).into()))).collect()),
            scoring: Scoring::new(if plan.inquiry.is_some() { with } else { without }.info(), has_payoffs),
            takes: takes.map_err(|fault| rules_error(with, fault, None))?.unwrap_or_default(),
            contrast: (plan.inquiry.is_some() && plan.versus.is_some()).then(|| Contrast::new(with, without)),
            is_won_alike: plan.versus.is_some() && !changes_winning(with, without) && !changes_winning(without, with),
            shares_lessons: false,
            firsts,
            plan,
        };
        for side in (0..experiment.firsts.len()).filter(|_| !is_tuning) {
            experiment.games_on(side)?;
        }
        Ok(experiment)
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The game without the rule under test.
    pub(super) fn without(&self) -> &Game {
        &self.firsts[0].game
    }

    /// The game with the rule under test, or else the only one.
    pub(super) fn with(&self) -> &Game {
        &self.firsts[self.firsts.len() - 1].game
    }

    /// The game in which a rule has no part. For a pick it is the same one, with nobody dealt the rule.
    pub(super) fn control(&self) -> &Game {
        if self.plan.pick().is_some() { self.with() } else { self.without() }
    }

    /// The game under each mix, on one side.
    pub(super) fn games_on(&self, side: usize) -> Result<Vec<Game>, LabError> {
        let game = |mix| Ok(self.variant(Fixture { side, mix, ..Fixture::default() })?.game.clone());
        (0..self.plan.mixes()).map(game).collect()
    }

    pub(super) fn variant(&self, Fixture { side, mix, .. }: Fixture) -> Result<Arc<Variant>, LabError> {
        let compiled = lock(&self.variants).entry((side, mix)).or_default().clone();
        let rules = self.plan.sides().nth(side).unwrap_or(&self.plan.rules);
        compiled.get_or_init(|| Variant::new(self.plan.mixed(rules, mix), &self.plan)).clone()
    }

    /// What the bots know in a game, if the plan settles that.
    ///
    /// Rules that are compared have the same players: a lesson is learnt with the rule, or at a tuning's present values,
    /// and carried over to the rest. It cannot be carried to another board, or to another way of winning.
    pub(super) fn lesson(&self, variant: &Variant, fixture: Fixture, run: Run) -> Result<Option<Arc<Lesson>>, Fault> {
        let Some(lessons) = &self.plan.lessons else { return Ok(None) };
        let teacher = match self.plan.tuning() {
            Some(_) => (fixture.kind != RoundKind::Confirming).then(|| self.firsts[0].clone()),
            None if fixture.side == 0 && self.is_won_alike => self.variant(Fixture { side: 1, ..fixture }).ok(),
            None => None,
        };
        let learn = |game: &Game| {
            if self.shares_lessons {
                bots::keep_every_lesson(game);
            }
            lessons.learn(game, fixture.lesson, run)
        };
        match teacher.filter(|teacher| teacher.game.info().cells == variant.game.info().cells) {
            Some(teacher) => {
                let lesson = learn(&teacher.game)?;
                variant.carried.to(&variant.game, &lesson, fixture.lesson, run).map(Some)
            }
            None => learn(&variant.game).map(Some),
        }
    }
}

impl Variant {
    fn new(rules: Recipe, plan: &Plan) -> Result<Arc<Self>, LabError> {
        let game = Game::compile(rules)?;
        let Info { name, players, .. } = game.info();
        if players.len() != plan.players.len() {
            let (seats, bots) = (players.join(", "), plan.players.len());
            return Err(LabError::Plan(format!(
                "{name} has {} seats ({seats}), but the run has bots for {bots}",
                players.len()
            )));
        }
        Ok(Arc::new(Self { game, carried: Carried::default() }))
    }
}

/// A fault in play, with the rule's line and any number that the game has in its run.
pub(super) fn rules_error(game: &Game, fault: Fault, number: Option<u64>) -> LabError {
    let when = number.map_or("a trial game".into(), |number| format!("game {number} of the run"));
    let list = vec![Diagnostic::error(fault.span, format!("{} (in {when})", fault.message))];
    LabError::Rules(Diagnostics { files: game.recipe().files.clone(), list })
}
