//! Finds the best of a seat's decisions, in the worlds that it believes in.
//!
//! Each search is tried where what it relies on holds, and hands on to the next where it does not.

mod alpha_beta;
mod beam;
mod choices;
mod equilibrium;
mod line;
mod root;
mod table;
mod task;
mod tree;

pub(crate) use alpha_beta::{AlphaBeta, Experience};
pub(crate) use task::Task;
pub(crate) use tree::TreeNode;

use crate::belief::Subgame;
use crate::evaluation::Survey;
use game::{Fault, State};
use model::Decision;

/// What a bot keeps from one decision to the next.
#[derive(Default)]
pub struct SearchMemory {
    pub experience: Experience,
    /// One for each thread.
    pub trees: Vec<TreeNode>,
    /// See [`crate::Bot::support`].
    pub support: Vec<(Decision, i64)>,
    /// For someone who plays alone, the states on the way that they mean to go, each with its decision. The next is last.
    plan: Vec<(State, Decision)>,
    /// How many the searches have reached so far, those of playouts included.
    pub positions: u64,
}

pub fn choose(task: Task, subgame: Option<Subgame>, memory: &mut SearchMemory) -> Result<Decision, Fault> {
    let Some(lesson) = task.lesson else { return tree::choose(task, memory) };
    let (info, survey) = (task.game.info(), lesson.survey());
    if let Some(subgame) = subgame
        && let Some(decision) = equilibrium::choose(task, lesson, subgame)?
    {
        return Ok(decision);
    }
    if info.players.len() == 1
        && task.worlds.len() == 1
        && !survey.has_chance
        && let Some(decision) = beam::choose(task, lesson, memory)?
    {
        return Ok(decision);
    }
    if !survey.plays_out {
        return root::choose(task, lesson, memory);
    }
    let onward = if info.players.len() == 1 { onward(task, survey, &memory.experience)? } else { Vec::new() };
    match onward[..] {
        [] => tree::choose(task, memory),
        [only] => Ok(only),
        _ => tree::choose(Task { candidates: &onward, ..task }, memory),
    }
}

/// The candidates that do not lead back to an earlier position. To playouts, going round in a circle costs nothing.
fn onward(task: Task, survey: &Survey, experience: &Experience) -> Result<Vec<Decision>, Fault> {
    let (mut runner, mut onward) = (task.game.runner(), Vec::new());
    for decision in task.candidates {
        runner.load(&task.game.apply(&task.worlds[0].0, decision)?)?;
        onward.extend((!experience.positions.contains(&runner.digest(&survey.position))).then_some(*decision));
    }
    Ok(onward)
}
