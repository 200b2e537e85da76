//! Mixed play: bluffs, and choices made at the same time as others'.
//!
//! The game is solved again from the last point at which nobody knew more than anybody else, by Tammelin's CFR+. Where
//! it is too large to follow to its end, it is cut off between two turns, and the evaluation stands for the rest.

use super::task::Task;
use crate::belief::Subgame;
use crate::evaluation::{Evaluator, Lesson, Mobility};
use crate::observations::{hash_of, observe, plain_program};
use crate::odds::{fraction, index_at};
use crate::worth::{seats, share};
use game::{Fault, Game, Runner, State, Status};
use model::{Decision, Random};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The fewest and the most lines that a bot may follow, by its effort.
const LINES: (u64, u64) = (400, 4000);
const ROUNDS: (u64, u64) = (100, 500);
/// How many nodes a round gets through in the time that it takes to look at a position.
const NODES_PER_POSITION: u64 = 60;
const LONGEST_LINE: usize = 200;
/// A decision with less of a chance than this is only what is left of the first rounds.
const NEGLIGIBLE: f64 = 0.02;

enum Node {
    /// What it is worth to each seat.
    Leaf(Vec<f32>),
    Chance(Vec<(Node, f32)>),
    /// With the place of its first decision among the regrets. Nodes that the seat cannot tell apart share it.
    Choice {
        seat: usize,
        first: usize,
        children: Vec<Node>,
    },
}

/// Lists every line.
struct Builder<'a> {
    game: &'a Game,
    plain: Game,
    runner: Runner,
    evaluator: Evaluator<'a>,
    last_turn: u64,
    room: u64,
    /// By all that a seat has observed.
    sets: FxHashMap<u64, Range<usize>>,
    decisions: usize,
    /// The set that the bot is in now, and its decisions.
    present: Option<(usize, Vec<Decision>)>,
}

struct Solver {
    regrets: Vec<f32>,
    strategy: Vec<f32>,
    /// The strategies so far, the later ones counting for more.
    total: Vec<f32>,
    round: f32,
}

/// `None` if nothing is hidden in the subgame, or it is too large.
pub(super) fn choose(task: Task, lesson: &Lesson, subgame: Subgame) -> Result<Option<Decision>, Fault> {
    let (game, lines) = (task.game, (task.positions() / 4).clamp(LINES.0, LINES.1));
    let Some(last_turn) = horizon(task, subgame, lines)? else { return Ok(None) };
    let plain = plain_program(game)?;
    let start = subgame.before.iter().try_fold(plain.start()?, |state, decision| plain.apply(&state, decision))?;
    let (runner, evaluator, sets) = (game.runner(), lesson.evaluator(game), FxHashMap::default());
    let mut builder =
        Builder { game, plain, runner, evaluator, last_turn, room: 6 * lines, sets, decisions: 0, present: None };
    let memories: Vec<u64> = seats(game).map(|seat| seat.0.into()).collect();
    let Some(root) = builder.grow(subgame.state, &start, &memories, Some(subgame.since), 0)? else { return Ok(None) };
    let Some((first, decisions)) = builder.present else { return Ok(None) };

    let blank = vec![0.0; builder.decisions];
    let mut solver = Solver { regrets: blank.clone(), strategy: blank.clone(), total: blank, round: 0.0 };
    let rounds = task.positions().saturating_mul(NODES_PER_POSITION) / (6 * lines - builder.room).max(1);
    for round in 1..=rounds.clamp(ROUNDS.0, ROUNDS.1) {
        solver.round = round as f32;
        for seat in 0..memories.len() {
            builder.sets.values().for_each(|set| solver.match_regrets(set.clone()));
            solver.walk(&root, seat, 1.0, 1.0);
        }
        if round >= ROUNDS.0 && task.means.deadline.has_passed() {
            break;
        }
    }
    let totals = &solver.total[first..][..decisions.len()];
    let (all, slip) = (f64::from(totals.iter().sum::<f32>()), f64::from(task.blur * task.blur) / totals.len() as f64);
    let chances = totals.iter().zip(&decisions).map(|(&total, decision)| {
        let chance = Some(f64::from(total) / all).filter(|&chance| chance >= NEGLIGIBLE / totals.len() as f64);
        if task.is_candidate(decision) { chance.unwrap_or(0.0) + slip } else { 0.0 }
    });
    let decision = decisions[index_at(chances, fraction(&mut Random::new(task.seed)))];
    Ok(Some(decision).filter(|decision| all > 0.0 && task.is_candidate(decision)))
}

/// The turn at which to cut the subgame off. Its size is reckoned from one line, by Knuth's method.
fn horizon(task: Task, subgame: Subgame, most_lines: u64) -> Result<Option<u64>, Fault> {
    let (info, mut runner, mut random) = (task.game.info(), task.game.runner(), Random::new(0));
    let (mut lines, mut has_secret, mut horizon) = (1, info.unseen_move.is_some(), None);
    let present = task.game.turns_played(&task.worlds[0].0);
    runner.load(subgame.state)?;
    for step in 0..LONGEST_LINE {
        if runner.choices() == 0 {
            return Ok(has_secret.then_some(u64::MAX));
        }
        lines *= u64::from(runner.choices());
        let told = subgame.since.get(step).map(|decision| runner.find(decision));
        let Some(index) = told.unwrap_or_else(|| Some(runner.random_choice(&mut random))) else { return Ok(None) };
        if lines > most_lines {
            break;
        }
        has_secret |= info.is_secret(&runner.decision(index));
        let turn = runner.turns_played();
        runner.take(index)?;
        if runner.turns_played() > turn.max(present) {
            horizon = Some(runner.turns_played());
        }
    }
    // The other searches see much further, so they give way only to a secret whose fruit lies within the horizon.
    runner.load(&task.worlds[0].0)?;
    Ok(horizon
        .filter(|_| !runner.is_setting_up(task.game.program()) && task.candidates.iter().any(|it| info.is_secret(it))))
}

impl Builder<'_> {
    /// `memories` stand for what each seat has observed, and `path` leads on to the present. `None` if there is no room.
    fn grow(
        &mut self,
        state: &State,
        plain: &State,
        memories: &[u64],
        path: Option<&[Decision]>,
        depth: usize,
    ) -> Result<Option<Node>, Fault> {
        let (odds, mut children) = (self.game.odds(state)?, Vec::new());
        let Some(room) = self.room.checked_sub(odds.len() as u64).filter(|_| depth < LONGEST_LINE) else {
            return Ok(None);
        };
        self.room = room;
        for (decision, _) in &odds {
            let next = self.game.apply(state, decision)?;
            if matches!(self.game.status(&next), Status::Over(_)) || self.game.turns_played(&next) >= self.last_turn {
                children.push(self.leaf(&next)?);
                continue;
            }
            let (after, events) = self.plain.apply_traced(plain, decision)?;
            let recall = |(seat, &memory)| {
                observe(&self.plain, seat, &after, &events).iter().fold(memory, |memory, seen| hash_of((memory, seen)))
            };
            let memories: Vec<_> = seats(self.game).zip(memories).map(recall).collect();
            let rest = path.and_then(|path| path.strip_prefix(&[*decision]));
            let Some(child) = self.grow(&next, &after, &memories, rest, depth + 1)? else { return Ok(None) };
            children.push(child);
        }
        let Status::Decide(prompt) = self.game.status(state) else {
            let total: f32 = odds.iter().map(|&(_, weight)| weight as f32).sum();
            return Ok(Some(Node::Chance(
                children.into_iter().zip(odds.iter().map(|it| it.1 as f32 / total)).collect(),
            )));
        };
        let (seat, fresh) = (prompt.seat.index(), self.decisions..self.decisions + odds.len());
        let first = self.sets.entry(hash_of((memories[seat], &odds))).or_insert(fresh).start;
        self.decisions = self.decisions.max(first + odds.len());
        if path == Some(&[]) {
            self.present = Some((first, odds.iter().map(|&(decision, _)| decision).collect()));
        }
        Ok(Some(Node::Choice { seat, first, children }))
    }

    fn leaf(&mut self, state: &State) -> Result<Node, Fault> {
        self.runner.load(state)?;
        let worth = |seat| match self.runner.status() {
            Status::Over(_) => share(self.game, &mut self.runner, seat) as f32,
            _ => self.evaluator.share(&self.runner, Mobility::default(), seat),
        };
        Ok(Node::Leaf(seats(self.game).map(worth).collect()))
    }
}

impl Solver {
    fn match_regrets(&mut self, set: Range<usize>) {
        let (regrets, strategy) = (&mut self.regrets[set.clone()], &mut self.strategy[set]);
        regrets.iter_mut().for_each(|regret| *regret = regret.max(0.0));
        let (total, even) = (regrets.iter().sum::<f32>(), 1.0 / regrets.len() as f32);
        for (chance, regret) in strategy.iter_mut().zip(regrets) {
            *chance = if total > 0.0 { *regret / total } else { even };
        }
    }

    /// A node's value to the seat that is learning, which reaches it with the chance `own`, and the rest with `others`.
    fn walk(&mut self, node: &Node, learner: usize, own: f32, others: f32) -> f32 {
        match *node {
            Node::Leaf(ref values) => values[learner],
            Node::Chance(ref children) => {
                children.iter().map(|(child, chance)| chance * self.walk(child, learner, own, others * chance)).sum()
            }
            Node::Choice { seat, first, ref children } => {
                let mut mean = 0.0;
                for (place, child) in (first..).zip(children) {
                    let chance = self.strategy[place];
                    if seat == learner {
                        let value = self.walk(child, learner, own * chance, others);
                        self.regrets[place] += others * value;
                        self.total[place] += self.round * own * chance;
                        mean += chance * value;
                    } else {
                        mean += chance * self.walk(child, learner, own, others * chance);
                    }
                }
                if seat == learner {
                    self.regrets[first..][..children.len()].iter_mut().for_each(|regret| *regret -= others * mean);
                }
                mean
            }
        }
    }
}
