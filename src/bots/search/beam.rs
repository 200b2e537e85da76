//! The search for someone who plays alone. It follows the most promising lines side by side, to the end of the game.

use super::task::Task;
use crate::evaluation::{Lesson, Mobility};
use crate::worth::share;
use game::{Fault, State, Status};
use machine::interpreter::Waypoint;
use model::Decision;
use rustc_hash::FxHashSet;

const LONGEST_LINE: usize = 400;
const FIRST_WIDTH: usize = 4;
const WIDEST: usize = 1 << 14;

#[derive(Clone, Copy)]
struct BeamStep {
    /// The line's place in the layer before.
    parent: usize,
    decision: Decision,
}

struct BeamLine {
    state: State,
    step: BeamStep,
    lead: f32,
}

/// The best line that one pass found.
struct BestLine {
    decisions: Vec<Decision>,
    share: f64,
}

/// `None` where chance has a say, so that no line can be counted on.
pub(super) fn choose(
    task: Task,
    lesson: &Lesson,
    plan: &mut Vec<(State, Decision)>,
) -> Result<Option<Decision>, Fault> {
    if let Some(place) = plan.iter().rposition(|(state, _)| *state == task.worlds[0].0) {
        plan.truncate(place + 1);
        return Ok(plan.pop().map(|(_, decision)| decision));
    }
    let (mut width, mut positions, mut best) = (FIRST_WIDTH, 0, None::<BestLine>);
    // A pass costs twice as much as the last.
    while width <= WIDEST && positions <= task.positions() / 2 {
        let Some(route) = pass(task, lesson, width, &mut positions)? else { break };
        let merit = |route: &BestLine| (route.share, route.decisions.len());
        best = best.filter(|best| merit(best) > merit(&route)).or(Some(route));
        if best.as_ref().is_some_and(|best| best.share == 1.0) {
            break;
        }
        width *= 2;
    }
    let Some(route) = best else { return Ok(None) };
    plan.clear();
    if route.share == 1.0 {
        let mut state = task.worlds[0].0.clone();
        for decision in &route.decisions {
            let next = task.game.apply(&state, decision)?;
            plan.insert(0, (std::mem::replace(&mut state, next), *decision));
        }
    }
    Ok(route.decisions.first().copied())
}

/// `None` if it met chance, or the deadline passed.
fn pass(task: Task, lesson: &Lesson, width: usize, positions: &mut u64) -> Result<Option<BestLine>, Fault> {
    let (game, seat) = (task.game, task.seat);
    let (mut runner, mut evaluator, mut here) = (game.runner(), lesson.evaluator(game), Waypoint::default());
    let (mut states, mut layers) = (vec![task.worlds[0].0.clone()], Vec::<Vec<BeamStep>>::new());
    let (hashed, mut seen, mut best) = (game.spans(true), FxHashSet::default(), None::<BestLine>);
    while !states.is_empty() && layers.len() < LONGEST_LINE {
        let mut lines = Vec::new();
        for (parent, state) in states.iter().enumerate() {
            runner.load(state)?;
            if runner.status() == Status::Chance || task.means.deadline.has_passed() {
                return Ok(None);
            }
            runner.keep_in(&mut here);
            for index in 0..runner.choices() {
                runner.return_to(&here);
                let step = BeamStep { parent, decision: runner.decision(index) };
                if layers.is_empty() && !task.is_candidate(&step.decision) {
                    continue;
                }
                runner.take(index)?;
                *positions += 1;
                if let Status::Over(_) = runner.status() {
                    // Of two lines that lose alike, the longer has come nearer.
                    let share = share(game, &mut runner, seat);
                    if best.as_ref().is_none_or(|best| (share, layers.len() + 1) > (best.share, best.decisions.len())) {
                        best = Some(BestLine { decisions: trace(&layers, step), share });
                    }
                    if share == 1.0 {
                        return Ok(best);
                    }
                } else if seen.insert(runner.digest(&hashed)) {
                    let lead = evaluator.lead(&runner, Mobility::default().at(&runner), seat)?;
                    lines.push(BeamLine { state: runner.state(), step, lead });
                }
            }
        }
        lines.sort_by(|one, other| other.lead.total_cmp(&one.lead));
        lines.truncate(width);
        layers.push(lines.iter().map(|line| line.step).collect());
        states = lines.into_iter().map(|line| line.state).collect();
    }
    let unfinished = layers.split_last().and_then(|(last, earlier)| Some(trace(earlier, *last.first()?)));
    Ok(best.or(unfinished.map(|decisions| BestLine { decisions, share: 0.0 })))
}

fn trace(layers: &[Vec<BeamStep>], mut step: BeamStep) -> Vec<Decision> {
    let mut decisions = vec![step.decision];
    for layer in layers.iter().rev() {
        step = layer[step.parent];
        decisions.push(step.decision);
    }
    decisions.reverse();
    decisions
}
