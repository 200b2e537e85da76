//! The search for someone who plays alone. It follows the most promising lines side by side, to the end of the game.
//!
//! A puzzle is won or lost in its first moves, so one wide search is paid for with the effort of all the decisions that
//! it settles. No width makes up for a lesson that misleads, and practice at a puzzle seldom wins. So simple aims
//! compete with the lesson in narrow beams, and those that get furthest guide the wider ones.

use super::SearchMemory;
use super::task::Task;
use crate::evaluation::{Lesson, MARGIN_PART, Mobility};
use crate::worth::share;
use game::{Fault, Status};
use machine::interpreter::Waypoint;
use model::Decision;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

const LONGEST_LINE: usize = 400;
const FIRST_WIDTH: usize = 4;
const GROWTH: usize = 4;
const MOST_AIMS: u64 = 24;
const WIDEST: usize = 1 << 14;
/// One search may have the effort of this many decisions.
const MOST_PLANNED: u64 = 32;

#[derive(Clone, Copy)]
struct BeamStep {
    /// The line's place in the layer before.
    parent: usize,
    decision: Decision,
}

struct BeamLine {
    step: BeamStep,
    /// Its decision's place among the parent's choices.
    index: u32,
    lead: f32,
}

/// The best line that one pass found.
struct BestLine {
    decisions: Vec<Decision>,
    /// What it ends in, with the margin on the score. It is 1 only for a win.
    worth: f32,
    /// Whether the pass left no line out, so that a wider one would find no more.
    is_whole: bool,
}

impl BestLine {
    /// Of two lines that lose alike, the longer has come nearer.
    fn merit(&self) -> (u32, usize) {
        (self.worth.to_bits(), self.decisions.len())
    }
}

/// `None` where chance has a say, so that no line can be counted on.
pub(super) fn choose(task: Task, lesson: &Lesson, memory: &mut SearchMemory) -> Result<Option<Decision>, Fault> {
    let plan = &mut memory.plan;
    if let Some(place) = plan.iter().rposition(|(state, it)| *state == task.worlds[0].0 && task.is_candidate(it)) {
        plan.truncate(place + 1);
        return Ok(plan.pop().map(|(_, decision)| decision));
    }
    let mut positions = 0;
    let found = widen(task, lesson, &mut positions)?;
    memory.positions += positions;
    let Some(route) = found else { return Ok(None) };
    let paid_for = if route.worth == 1.0 { u64::MAX } else { positions / task.positions() };
    let mut state = task.worlds[0].0.clone();
    plan.clear();
    for (decision, _) in route.decisions.iter().zip(0..paid_for) {
        let next = task.game.apply(&state, decision)?;
        plan.insert(0, (std::mem::replace(&mut state, next), *decision));
    }
    Ok(route.decisions.first().copied())
}

/// Makes ever wider passes with ever fewer guides, until one wins or the effort is spent.
fn widen(task: Task, lesson: &Lesson, positions: &mut u64) -> Result<Option<BestLine>, Fault> {
    let Some(mut best) = pass(task, lesson, FIRST_WIDTH, positions)? else { return Ok(None) };
    let (cost_of_a_line, mut width) = ((*positions / FIRST_WIDTH as u64).max(1), GROWTH * FIRST_WIDTH);
    let allowance = ((best.decisions.len() as u64).min(MOST_PLANNED) * task.positions()).min(task.ceiling);
    let is_settled = |best: &BestLine| best.is_whole || best.worth == 1.0;
    let rivals = if is_settled(&best) { 0 } else { allowance / 4 / cost_of_a_line / width as u64 };
    let aims: Vec<_> = lesson.simple_aims().take(rivals.min(MOST_AIMS) as usize).collect();
    let mut guides: Vec<_> = [lesson].into_iter().chain(&aims).map(|guide| (guide, best.merit())).collect();
    while !is_settled(&best) && width <= WIDEST {
        let affordable = allowance.saturating_sub(*positions) / cost_of_a_line / guides.len() as u64;
        // Where there is room for this round but not for the next, this one takes it all.
        let is_last = affordable < (GROWTH * width) as u64;
        if is_last && affordable < width as u64 / 2 {
            break;
        }
        for (guide, merit) in &mut guides {
            let width = if is_last { WIDEST.min(affordable as usize) } else { width };
            let Some(route) = pass(task, guide, width, positions)? else { return Ok(Some(best)) };
            *merit = route.merit();
            best = if *merit >= best.merit() { route } else { best };
            if is_settled(&best) {
                break;
            }
        }
        guides.sort_by_key(|&(_, merit)| Reverse(merit));
        guides.truncate(guides.len().div_ceil(GROWTH));
        width *= GROWTH;
    }
    Ok(Some(best))
}

/// `None` if it met chance, or the deadline passed.
fn pass(task: Task, lesson: &Lesson, width: usize, positions: &mut u64) -> Result<Option<BestLine>, Fault> {
    let (game, seat) = (task.game, task.seat);
    let (mut runner, mut evaluator, mut layers) = (game.runner(), lesson.evaluator(game), Vec::<Vec<BeamStep>>::new());
    let (mut ends, mut next_ends, mut lines) = (vec![Waypoint::default()], Vec::new(), Vec::new());
    let (hashed, mut seen, mut is_whole) = (game.spans(true), FxHashSet::default(), true);
    let mut best = None::<(f32, Vec<Decision>)>;
    runner.load(&task.worlds[0].0)?;
    runner.keep_in(&mut ends[0]);
    while !ends.is_empty() && layers.len() < LONGEST_LINE {
        for (parent, end) in ends.iter().enumerate() {
            runner.return_to(end);
            if runner.status() == Status::Chance || task.means.deadline.has_passed() {
                return Ok(None);
            }
            for index in 0..runner.choices() {
                runner.return_to(end);
                let step = BeamStep { parent, decision: runner.decision(index) };
                if layers.is_empty() && !task.is_candidate(&step.decision) {
                    continue;
                }
                runner.take(index)?;
                *positions += 1;
                if let Status::Over(_) = runner.status() {
                    if share(game, &mut runner, seat) == 1.0 {
                        return Ok(Some(BestLine { decisions: trace(&layers, step), worth: 1.0, is_whole }));
                    }
                    let worth = evaluator.result(&mut runner, seat, MARGIN_PART);
                    if best.as_ref().is_none_or(|best| (worth, layers.len() + 1) > (best.0, best.1.len())) {
                        best = Some((worth, trace(&layers, step)));
                    }
                } else if seen.insert(runner.digest(&hashed)) {
                    let lead = evaluator.lead(&runner, Mobility::default().at(&runner), seat);
                    lines.push(BeamLine { step, index, lead });
                }
            }
        }
        is_whole &= lines.len() <= width;
        lines.sort_by(|one, other| other.lead.total_cmp(&one.lead));
        lines.truncate(width);
        next_ends.resize_with(lines.len(), Waypoint::default);
        for (line, end) in lines.iter().zip(&mut next_ends) {
            runner.return_to(&ends[line.step.parent]);
            runner.take(line.index)?;
            runner.keep_in(end);
        }
        layers.push(lines.drain(..).map(|line| line.step).collect());
        std::mem::swap(&mut ends, &mut next_ends);
    }
    let unfinished = layers.split_last().and_then(|(last, earlier)| Some((0.0, trace(earlier, *last.first()?))));
    Ok(best.or(unfinished).map(|(worth, decisions)| BestLine { decisions, worth, is_whole }))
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
