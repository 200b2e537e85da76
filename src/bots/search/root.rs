//! Alpha-beta at the root, a decision deeper each time.
//!
//! A first pass looks at every choice in many worlds. If they agree, or nearly, the search goes on in one of them, and
//! corrects each choice by what the others showed. If not, it goes on in them all, as perfect-information Monte Carlo does.

use super::SearchMemory;
use super::alpha_beta::{AlphaBeta, MOST_ATTACKS};
use super::choices::reduction;
use super::line::{LONGEST_LINE, Line, Window, is_sure};
use super::task::Task;
use crate::evaluation::{Evaluator, Lesson, Mobility};
use crate::odds::{fraction, index_at, jitter};
use crate::offered::{NO_CELL, Offered};
use game::{Fault, Prompt, Status};
use machine::interpreter::Waypoint;
use model::ordering::Arrange;
use model::{Decision, Random};

/// How much further ahead a free move must leave the seat, since it can wait.
const FREE_MOVE_MARGIN: f32 = 0.15;
/// A secret choice in the set-up is blurred by at least this much, so that it cannot be guessed.
const SECRET_BLUR: f32 = 0.4;
/// With a lead of this much either way, the blur would drown the small steps that end the game.
const DECISIVE_LEAD: f32 = 1.5;
/// The first pass may look at this many positions more, so that no choice goes unseen.
const FIRST_PASS: u64 = 3000;
const WORLDS: (usize, usize) = (8, 48);
/// The worlds agree if a choice's values differ from their mean by less than this as a rule, and by less than this always.
const AGREEMENT: (f32, f32) = (0.02, 0.2);
/// A choice is searched in every world only if it is better by this much in one of a few.
const CLEARLY_BETTER: f32 = 0.01;
const SCREENING_WORLDS: usize = 3;
/// In practice a player compares this many choices, in about this many positions.
const PRACTICE_BREADTH: usize = 24;
const PRACTICE_POSITIONS: u64 = 60;
const PRACTICE_BLUR: f32 = 0.05;

struct RootChoice {
    offered: Offered,
    is_free: bool,
    /// What is added to its lead.
    offset: f32,
    /// From the latest pass, with the offset.
    value: f32,
    /// Its value in each world, from the latest pass that went through them all.
    values: Vec<f32>,
}

struct Root {
    /// The best is first.
    choices: Vec<RootChoice>,
    /// Where each choice leads, but for its depth and its cells.
    line: Line,
    worlds: Vec<RootWorld>,
}

struct RootWorld {
    waypoint: Waypoint,
    weight: f32,
    /// For each index in the first world, that of the same decision here. It is empty if they are the same.
    indices: Vec<u32>,
}

/// A share, with something added to its lead.
fn shifted(value: f32, offset: f32) -> f32 {
    if value <= 0.0 || value >= 1.0 { value } else { Evaluator::share_from(Evaluator::lead_from(value) + offset) }
}

pub(super) fn choose(task: Task, lesson: &Lesson, memory: &mut SearchMemory) -> Result<Decision, Fault> {
    let experience = &mut memory.experience;
    experience.ordering.age();
    let (mut search, mut random) =
        (AlphaBeta::new(task.game, lesson, experience, task.means.deadline), Random::new(task.seed));
    let first = index_at(task.worlds.iter().map(|world| world.1), fraction(&mut random));
    search.runner.load(&task.worlds[first].0)?;
    let Status::Decide(prompt) = search.runner.status() else { return Ok(task.candidates[0]) };
    let decisions: Vec<_> = search.runner.decisions().collect();
    let mut root = search.root(prompt, Mobility::default(), &mut random, 0.0);
    root.choices.retain(|choice| task.is_candidate(&decisions[choice.offered.index as usize]));
    let is_secret = search.runner.is_setting_up(task.game.program()) && task.game.info().is_secret(&task.candidates[0]);
    let is_decided = search.evaluator.lead(&search.runner, root.line.mobility, task.seat).abs() > DECISIVE_LEAD;
    let blur = if is_secret { task.blur.max(SECRET_BLUR) } else { task.blur * if is_decided { 0.3 } else { 1.0 } };
    root.choices.iter_mut().for_each(|choice| choice.offset += blur * jitter(&mut random));

    let worlds = (task.positions() / root.choices.len().max(1) as u64).clamp(WORLDS.0 as u64, WORLDS.1 as u64) as usize;
    root.worlds[0].weight = task.worlds[first].1 as f32;
    for (state, weight) in task.worlds.iter().cycle().skip(first).take(worlds.min(task.worlds.len())).skip(1) {
        search.runner.load(state)?;
        root.worlds.push(search.world_like(&decisions, *weight as f32));
    }
    search.most_positions = ((task.positions() + FIRST_PASS) * root.worlds.len() as u64).min(task.ceiling);
    search.keep_few_free_moves(&mut root, (task.positions().ilog2() as usize).saturating_sub(6).max(1))?;
    if root.worlds.len() == 1 {
        search.pass(&mut root, 0)?;
    } else {
        search.pass_through_worlds(&mut root, 0)?;
        let all = search.positions;
        search.positions /= root.worlds.len() as u64;
        memory.positions += all - search.positions;
        root.merge_worlds_that_agree();
    }
    search.most_positions = task.positions();
    search.deepen(&mut root, task.positions())?;
    memory.positions += search.positions;
    Ok(root.choices.first().map_or(task.candidates[0], |best| decisions[best.offered.index as usize]))
}

impl Root {
    fn mean(&self, values: &[f32]) -> f32 {
        let (total, weights) = self.worlds.iter().zip(values).fold((0.0, 0.0), |(total, weights), (world, value)| {
            (total + world.weight * value, weights + world.weight)
        });
        total / weights
    }

    fn merge_worlds_that_agree(&mut self) {
        let doubt = |choice: &RootChoice| {
            let mean = self.mean(&choice.values);
            self.mean(&choice.values.iter().map(|value| (value - mean).abs()).collect::<Vec<_>>())
        };
        let doubts: Vec<_> = self.choices.iter().filter(|choice| !choice.values.is_empty()).map(doubt).collect();
        if doubts.iter().sum::<f32>() < AGREEMENT.0 * doubts.len() as f32
            && doubts.iter().all(|&doubt| doubt < AGREEMENT.1)
        {
            let mut choices = std::mem::take(&mut self.choices);
            for choice in choices.iter_mut().filter(|choice| !choice.values.is_empty()) {
                choice.offset +=
                    Evaluator::lead_from(self.mean(&choice.values)) - Evaluator::lead_from(choice.values[0]);
            }
            self.choices = choices;
            self.worlds.truncate(1);
        }
    }

    /// Puts one choice first, and the others in the order of their values.
    fn put_first(&mut self, best: usize) {
        if let Some(choices) = self.choices.get_mut(..=best) {
            choices.rotate_right(1);
            self.choices[1..].arrange_by(|one, other| other.value.total_cmp(&one.value));
        }
    }
}

impl AlphaBeta<'_> {
    /// The quick choice of a player who is practising, and its value to them.
    pub fn glance(&mut self, prompt: Prompt, mobility: Mobility, random: &mut Random) -> Result<(Offered, f32), Fault> {
        let mut root = self.root(prompt, mobility, random, 1.0);
        for mut choice in std::mem::take(&mut root.choices) {
            if root.choices.len() < PRACTICE_BREADTH && self.runner.allows(choice.offered.index)? {
                choice.offset += PRACTICE_BLUR * jitter(random);
                root.choices.push(choice);
            }
        }
        let began = self.positions;
        (self.most_positions, self.is_spent) = (began + 8 * PRACTICE_POSITIONS, false);
        // Where luck follows every move, more games teach more than a longer look does.
        if self.survey.has_chance && !self.survey.has_captures || self.survey.cost > 2000 {
            self.pass(&mut root, -MOST_ATTACKS)?;
        } else {
            self.pass(&mut root, 0)?;
            self.deepen(&mut root, began + PRACTICE_POSITIONS / 3)?;
        }
        self.runner.return_to(&root.worlds[0].waypoint);
        let best = &root.choices[0];
        Ok((best.offered, shifted(best.value, -best.offset).clamp(0.0, 1.0)))
    }

    /// The runner's choices, in the order of their promise, to which `noise` adds some at random.
    fn root(&mut self, prompt: Prompt, mobility: Mobility, random: &mut Random, noise: f32) -> Root {
        self.seat = prompt.seat;
        self.list(0, prompt.player, None, |_| true);
        self.rank_by_policy(0, prompt.player);
        let listed = &mut self.frames[0].choices;
        listed.iter_mut().for_each(|choice| choice.rank += (50.0 * noise * jitter(random)) as i32);
        listed.sort_unstable_by_key(|choice| (-choice.rank, choice.offered.index));
        let choice = |offered: Offered| {
            let is_free = self.game.info().moves[usize::from(offered.action)].is_free;
            let offset = if is_free { -FREE_MOVE_MARGIN } else { 0.0 };
            RootChoice { offered, is_free, offset, value: Window::WHOLE.low, values: Vec::new() }
        };
        let choices = listed.iter().map(|listed| choice(listed.offered)).collect();
        let (mobility, turn) = (mobility.at(&self.runner), self.runner.turns_played());
        let line = Line { ply: 1, mobility, turn, luck: random.next_seed(), ..Line::default() };
        Root { choices, line, worlds: vec![self.world_like(&[], 1.0)] }
    }

    /// The runner's world. `decisions` are those of the first.
    fn world_like(&self, decisions: &[Decision], weight: f32) -> RootWorld {
        let mut world = RootWorld { waypoint: Waypoint::default(), weight, indices: Vec::new() };
        self.runner.keep_in(&mut world.waypoint);
        if !self.runner.decisions().take(decisions.len()).eq(decisions.iter().copied()) {
            world.indices = decisions.iter().map(|decision| self.runner.find(decision).unwrap_or(0)).collect();
        }
        world
    }

    /// Takes a choice in a world, and gives the line that it begins.
    fn enter(&mut self, root: &Root, choice: usize, world: usize, depth: i32) -> Result<Line, Fault> {
        let (RootChoice { offered, is_free, .. }, world) = (&root.choices[choice], &root.worlds[world]);
        self.runner.return_to(&world.waypoint);
        self.runner.take(world.indices.get(offered.index as usize).copied().unwrap_or(offered.index))?;
        self.longest = 2 * depth.max(0) as usize + 4;
        // A free move is followed as far as any other.
        let depth = depth + i32::from(*is_free && depth >= 0);
        Ok(Line { depth, landing: offered.last, has_attacked: offered.victim != NO_CELL, ..root.line })
    }

    /// Of dozens of free moves, each with all the other moves behind it, only those that look best are kept.
    fn keep_few_free_moves(&mut self, root: &mut Root, most: usize) -> Result<(), Fault> {
        let mut free: Vec<_> = (0..root.choices.len()).filter(|&place| root.choices[place].is_free).collect();
        if free.len() > most {
            for &place in &free {
                let line = self.enter(root, place, 0, -MOST_ATTACKS)?;
                root.choices[place].value = self.value(line, Window::WHOLE)?;
            }
            free.arrange_by(|&one, &other| root.choices[other].value.total_cmp(&root.choices[one].value));
            let dropped: Vec<_> = free[most..].iter().map(|&place| root.choices[place].offered.index).collect();
            root.choices.retain(|choice| !dropped.contains(&choice.offered.index));
        }
        Ok(())
    }

    /// Makes deeper passes, each begun before some number of positions have been looked at.
    fn deepen(&mut self, root: &mut Root, enough: u64) -> Result<(), Fault> {
        for depth in 1..LONGEST_LINE as i32 {
            let is_settled = root.choices.len() < 2 || is_sure(root.choices[0].value);
            if is_settled || self.is_spent || self.positions >= enough || !std::mem::take(&mut self.was_cut_off) {
                break;
            }
            if root.worlds.len() == 1 { self.pass(root, depth) } else { self.pass_through_worlds(root, depth) }?;
        }
        Ok(())
    }

    fn pass(&mut self, root: &mut Root, depth: i32) -> Result<(), Fault> {
        let mut best = 0;
        for place in 0..root.choices.len() {
            let (line, offset) = (self.enter(root, place, 0, depth)?, root.choices[place].offset);
            let found = if place == 0 {
                self.value(line, Window::WHOLE)?
            } else {
                let window = Window { low: shifted(root.choices[best].value, -offset), ..Window::WHOLE };
                let is_plain = !line.has_attacked && !root.choices[place].is_free;
                let less = if is_plain { reduction(depth - 1, place).min(1) } else { 0 };
                Some(self.value_of_later(line, window, true, less)?).filter(|&found| found > window.low).unwrap_or(-1.0)
            };
            if self.is_spent && (place > 0 || depth > 0) {
                break;
            }
            // One that is only known to be no better keeps its place in the order.
            if found > Window::WHOLE.low {
                (root.choices[place].value, best) = (shifted(found, offset), place);
            }
        }
        root.put_first(best);
        Ok(())
    }

    fn pass_through_worlds(&mut self, root: &mut Root, depth: i32) -> Result<(), Fault> {
        let mut best = 0;
        for place in 0..root.choices.len() {
            if depth > 0 && place > 0 && !self.is_ever_better(root, [place, best], depth)? {
                continue;
            }
            let mut values = Vec::new();
            for world in 0..root.worlds.len() {
                let line = self.enter(root, place, world, depth)?;
                values.push(self.value(line, Window::WHOLE)?);
            }
            if self.is_spent {
                break;
            }
            let value = shifted(root.mean(&values), root.choices[place].offset);
            (root.choices[place].value, root.choices[place].values) = (value, values);
            best = if value > root.choices[best].value { place } else { best };
        }
        root.put_first(best);
        Ok(())
    }

    /// Whether a choice beats the best so far in any of the worlds in which that does worst.
    fn is_ever_better(&mut self, root: &Root, [place, best]: [usize; 2], depth: i32) -> Result<bool, Fault> {
        let (values, mut worlds) = (&root.choices[best].values, Vec::from_iter(0..root.worlds.len()));
        worlds.arrange_by(|&one, &other| values[one].total_cmp(&values[other]));
        for world in worlds.into_iter().take(SCREENING_WORLDS) {
            let window = Window { low: values[world] + CLEARLY_BETTER, ..Window::WHOLE }.edge(true);
            let line = self.enter(root, place, world, depth)?;
            if self.value(line, window)? > window.low || self.is_spent {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
