//! The searches that use a lesson, where nothing is hidden.

mod alpha_beta;
mod beam;
mod filling;
mod ordering;
mod table;

use super::learning::Lesson;
use game::{Fault, Game, State};
use model::platform::Deadline;
use model::{Decision, Seat};
pub(super) use ordering::{MoveOrder, Ranked};

/// One decision to be thought about.
#[derive(Clone, Copy)]
pub(super) struct ThinkingTask<'a> {
    pub game: &'a Game,
    pub lesson: &'a Lesson,
    pub state: &'a State,
    pub seat: Seat,
    /// Sorted, and not empty.
    pub candidates: &'a [Decision],
    /// How many positions may be looked at.
    pub positions: u64,
    /// How far out a position's lead may be, at random.
    pub blur: f32,
    pub seed: u64,
    pub deadline: Deadline<'a>,
}

/// What a bot keeps from one decision to the next.
#[derive(Default)]
pub(super) struct Thinker {
    ordering: MoveOrder,
    /// For someone who plays alone, the states on a way to win, each with its decision. The next is last.
    plan: Vec<(State, Decision)>,
}

impl Thinker {
    pub fn choose(&mut self, problem: ThinkingTask) -> Result<Decision, Fault> {
        let survey = problem.lesson.survey();
        if problem.game.info().players.len() == 1
            && let Some(decision) = beam::choose(problem, &mut self.plan)?
        {
            return Ok(decision);
        }
        if survey.is_filling {
            return filling::choose(problem);
        }
        alpha_beta::choose(problem, &mut self.ordering)
    }
}
