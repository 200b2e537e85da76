//! A bot at the table: it follows its seat's log, and answers when asked.

use crate::effort::Effort;
use crate::evaluation::Lesson;
use crate::learning::{LessonLength, lesson};
use crate::limits::{Limits, Resources};
use crate::memory::{Knowledge, Memory};
use crate::observations::Observations;
use crate::search::{self, Task};
use crate::spec::BotSpec;
use crate::worth::share;
use game::{Fault, Game, State, Status};
use model::platform::Platform;
use model::{Decision, Random, Seat};
use std::sync::Arc;

/// After this many free moves in a row the bot gets on with the game, so that it cannot go round in circles.
const MOST_FREE_MOVES: u32 = 8;
/// A free move is tried in this many worlds, to see whether it changes anything.
const WORLDS_TRIED: usize = 3;

/// A computer player. Keep one for a whole match, and it reuses its work from one decision to the next.
pub struct Bot {
    game: Game,
    effort: Effort,
    /// One that it was given, in place of the game's own.
    lesson: Option<Arc<Lesson>>,
    random: Random,
    free_moves_in_a_row: u32,
    memory: Option<Memory>,
}

impl Bot {
    /// `game` should be the optimised program. The seed is the bot's own, and must not be the match's.
    pub fn new(game: &Game, spec: BotSpec, seed: u64) -> Self {
        Self::with_effort(game, Effort::of(spec), seed)
    }

    #[doc(hidden)]
    pub fn with_effort(game: &Game, effort: Effort, seed: u64) -> Self {
        Self {
            game: game.clone(),
            effort,
            lesson: None,
            random: Random::new(seed),
            free_moves_in_a_row: 0,
            memory: None,
        }
    }

    /// The lesson must be of this game, or have been carried to it.
    #[doc(hidden)]
    pub fn with_lesson(game: &Game, effort: Effort, lesson: Arc<Lesson>, seed: u64) -> Self {
        Self { lesson: Some(lesson), ..Self::with_effort(game, effort, seed) }
    }

    /// The decision for the seat whose log this is. After an undo, or given another seat's log, the bot starts afresh.
    #[doc(hidden)]
    pub fn choose_on(
        &mut self,
        platform: &dyn Platform,
        log: &Observations,
        limits: &Limits,
    ) -> Result<Decision, Fault> {
        self.choose_with(log, Resources { platform, deadline: limits.start(platform), threads: limits.threads })
    }

    /// How much the last decision's search favoured each candidate, if it was a tree search. The figures of bots that
    /// were asked the same thing add up, as those of one bot's threads do.
    #[doc(hidden)]
    pub fn support(&self) -> &[(Decision, i64)] {
        self.memory.as_ref().map_or(&[], |memory| &memory.search.support)
    }

    #[doc(hidden)]
    pub fn choose_with(&mut self, log: &Observations, mut means: Resources) -> Result<Decision, Fault> {
        // Learning may take half of the time that there is, and none of the bot's own.
        let learn = |length| lesson(&self.game, length, means.platform, means.deadline.halfway());
        let lesson = self.lesson.clone().map(Ok).or_else(|| self.effort.schooling.map(learn)).transpose()?;
        means.deadline = means.deadline.within(self.effort.time);
        let threads = self.effort.time.map_or(1, |_| means.threads.unwrap_or_else(|| means.platform.cores()).max(1));
        means.threads = Some(threads);

        let kept = self.memory.take().filter(|memory| memory.seat == log.seat && log.goes_on_from(memory.read));
        let ceiling = self.effort.ceiling_at(lesson.as_ref().map(|lesson| lesson.survey().cost));
        let mut memory = kept.map_or_else(|| Memory::new(&self.game, log.seat, self.effort.playouts, ceiling), Ok)?;
        memory.search.support.clear();
        if self.effort.playouts > 0 || !self.game.info().has_secrets {
            memory.catch_up(&self.game, log, lesson.as_deref().map(Lesson::survey), &mut self.random, means)?;
        }
        let mut legal = match &memory.knowledge {
            Knowledge::Exact(state) if matches!(self.game.status(state), Status::Decide(prompt) if prompt.seat == log.seat) => {
                self.game.legal(state)?
            }
            _ => log.legal.clone(),
        };
        if legal.is_empty() {
            return Err(Fault { message: "the bot's seat has nothing to decide now".into(), span: None });
        }
        if self.free_moves_in_a_row >= MOST_FREE_MOVES {
            narrow(&mut legal, |decision| !self.is_free(decision));
        }
        let decision = match self.effort.playouts {
            0 => legal[self.random.below(legal.len() as u32) as usize],
            _ => self.consider(&mut memory, log, legal, lesson.as_deref(), means)?,
        };
        self.free_moves_in_a_row = if self.is_free(&decision) { self.free_moves_in_a_row + 1 } else { 0 };
        self.memory = Some(memory);
        Ok(decision)
    }

    fn is_free(&self, decision: &Decision) -> bool {
        self.game.info().moves[decision.action.index()].is_free
    }

    /// The best of some legal decisions.
    fn consider(
        &mut self,
        memory: &mut Memory,
        log: &Observations,
        mut legal: Vec<Decision>,
        learnt: Option<&Lesson>,
        means: Resources,
    ) -> Result<Decision, Fault> {
        let (game, seat, worlds) = (&self.game, memory.seat, memory.worlds());
        if let (Knowledge::Uncertain(belief), []) = (&memory.knowledge, &worlds[..]) {
            let brief = learnt
                .is_none()
                .then(|| lesson(game, LessonLength::Brief, means.platform, means.deadline))
                .transpose()?;
            let best =
                learnt.or(brief.as_deref()).and_then(|it| it.actor(game).favourite(belief.last_known(), seat, &legal));
            return Ok(best.unwrap_or(legal[0]));
        }
        let idle: Vec<_> = legal.iter().copied().filter(|decision| self.is_idle(decision, &worlds)).collect();
        if let Knowledge::Uncertain(belief) = &mut memory.knowledge {
            if let Some(look) = idle.iter().find(|decision| belief.would_learn_from(decision, log, &mut self.random)) {
                return Ok(*look);
            }
            let endings = self.sure_endings(&legal, &worlds, seat)?;
            narrow(&mut legal, |decision| endings.contains(&(*decision, true)));
            narrow(&mut legal, |decision| !endings.contains(&(*decision, false)));
        }
        narrow(&mut legal, |decision| !idle.contains(decision));
        if let [only] = legal[..] {
            return Ok(only);
        }
        let task = Task {
            game,
            lesson: learnt,
            seat,
            worlds: &worlds,
            candidates: &legal,
            last: memory.last,
            playouts: learnt.map_or(self.effort.playouts, |lesson| self.effort.playouts_in(lesson.survey())),
            ceiling: self.effort.ceiling_at(learnt.map(|lesson| lesson.survey().greatest_cost)),
            blur: self.effort.blur,
            seed: self.random.next_seed(),
            means,
        };
        let subgame = if let Knowledge::Uncertain(belief) = &memory.knowledge { belief.subgame() } else { None };
        search::choose(task, subgame, &mut memory.search)
    }

    /// Whether a decision is a free move that changes nothing, or an afterthought that comes to the same as stopping.
    fn is_idle(&self, decision: &Decision, worlds: &[(State, f64)]) -> bool {
        let game = &self.game;
        worlds.iter().step_by(worlds.len().div_ceil(WORLDS_TRIED)).all(|(state, _)| match game.status(state) {
            Status::Decide(prompt) if prompt.is_afterthought && *decision != Decision::STOP => {
                let after =
                    |decision| game.apply(state, decision).map(|next| (game.status(&next), game.position(&next)));
                after(decision) == after(&Decision::STOP)
            }
            _ => self.is_free(decision) && game.apply(state, decision).is_ok_and(|next| next == *state),
        })
    }

    /// The decisions that end the game at once in every world, in the best way for a seat (`true`) or in the worst.
    fn sure_endings(
        &self,
        legal: &[Decision],
        worlds: &[(State, f64)],
        seat: Seat,
    ) -> Result<Vec<(Decision, bool)>, Fault> {
        let (mut runner, mut here) = (self.game.runner(), Default::default());
        let mut endings: Vec<_> = legal.iter().flat_map(|&decision| [(decision, false), (decision, true)]).collect();
        for (state, _) in worlds {
            if endings.is_empty() {
                break;
            }
            runner.load(state)?;
            runner.keep_in(&mut here);
            let is_open = |decision: &Decision| endings.binary_search_by_key(decision, |ending| ending.0).is_ok();
            let asked: Vec<_> = (0..).zip(runner.decisions()).filter(|(_, decision)| is_open(decision)).collect();
            let mut found = Vec::new();
            for (index, decision) in asked {
                let worth = if runner.take(index).is_ok() { share(&self.game, &mut runner, seat) } else { 0.5 };
                found.extend((worth == 0.0 || worth == 1.0).then_some((decision, worth == 1.0)));
                runner.return_to(&here);
            }
            endings.retain(|ending| found.contains(ending));
        }
        Ok(endings)
    }
}

/// Keeps the decisions that pass a test, if any do.
fn narrow(decisions: &mut Vec<Decision>, is_wanted: impl Fn(&Decision) -> bool) {
    let wanted: Vec<_> = decisions.iter().copied().filter(is_wanted).collect();
    if !wanted.is_empty() {
        *decisions = wanted;
    }
}
