//! Alpha-beta search, a decision deeper each time. Every value is the thinking seat's share, which its allies
//! raise and all others lower. Chance is averaged over.

use super::ThinkingTask;
use super::ordering::{MoveOrder, Ranked};
use super::table::{Transposition, TranspositionTable};
use crate::learning::{Evaluator, Mobility};
use crate::worth::share;
use game::{Fault, Prompt, Runner, Status, scramble};
use machine::interpreter::Waypoint;
use model::ordering::Arrange;
use model::{Decision, Random};
use std::ops::Range;

/// The most decisions in a line.
const LONGEST_LINE: usize = 96;
/// How many attacks a line may go on with, once its depth is spent.
const MOST_ATTACKS: i32 = 4;
/// How many choices are then tried for what an attack goes on to ask.
const MOST_FOLLOW_UPS: u32 = 2;
/// A chain with no more choices than this goes on at no cost in depth.
const NARROW_CHAIN: u32 = 4;
/// Of more outcomes than this, chance's are sampled.
const MOST_OUTCOMES: u32 = 6;
/// Quiet choices after this many are first searched less deeply.
const EARLY_CHOICES: u32 = 4;
/// How much further ahead a free move must leave the seat, on the evaluator's scale.
const FREE_MOVE_MARGIN: f32 = 0.15;
/// Below the root, only this many free moves are tried.
const MOST_FREE_MOVES: u32 = 2;
/// What a win loses for each decision that it is away.
const DELAY_PENALTY: f32 = 1e-4;
const SURE_WIN: f32 = 1.0 + DELAY_PENALTY / 2.0;
const SURE_LOSS: f32 = -DELAY_PENALTY / 2.0;
const POSITIONS_BETWEEN_CLOCK_CHECKS: u64 = 32;

struct AlphaBeta<'a> {
    problem: ThinkingTask<'a>,
    evaluator: Evaluator<'a>,
    runner: Runner,
    ordering: &'a mut MoveOrder,
    table: TranspositionTable,
    /// Room for each decision of the present line.
    frames: Vec<Frame>,
    /// The words that tell positions apart. Histories would make every line differ.
    hashed: Vec<Range<usize>>,
    positions: u64,
    is_spent: bool,
    /// Whether any line of this pass stopped before the game did.
    was_cut_off: bool,
}

#[derive(Default)]
struct Frame {
    waypoint: Waypoint,
    choices: Vec<Ranked>,
}

/// A choice at the root.
struct RootChoice {
    index: u32,
    is_free: bool,
    /// From the latest pass.
    value: f32,
}

/// Where a search stands in a line.
#[derive(Clone, Copy)]
struct PlaceInLine {
    /// From 0 down, only attacks are tried.
    depth: i32,
    ply: usize,
    mobility: Mobility,
    /// Whether this turn has attacked. It is then followed to its end, so that the reply is seen.
    has_attacked: bool,
}

/// The values that would change the choice of a decision.
#[derive(Clone, Copy)]
struct Window {
    low: f32,
    high: f32,
}

impl Window {
    const WHOLE: Self = Self { low: -1.0, high: 2.0 };

    /// Tells only whether a value is better for the chooser than what they have.
    fn edge(self, raises: bool) -> Self {
        if raises { Self { high: self.low.next_up(), ..self } } else { Self { low: self.high.next_down(), ..self } }
    }

    fn is_bettered_by(self, value: f32, raises: bool) -> bool {
        if raises { value > self.low } else { value < self.high }
    }

    fn narrow(&mut self, value: f32, raises: bool) {
        if raises { self.low = self.low.max(value) } else { self.high = self.high.min(value) }
    }

    fn is_shut(self) -> bool {
        self.low >= self.high
    }
}

pub(super) fn choose(problem: ThinkingTask, ordering: &mut MoveOrder) -> Result<Decision, Fault> {
    ordering.age();
    let mut search = AlphaBeta {
        problem,
        evaluator: problem.lesson.evaluator(problem.game),
        runner: problem.game.runner(),
        ordering,
        table: TranspositionTable::default(),
        frames: Vec::new(),
        hashed: problem.game.spans(false),
        positions: 0,
        is_spent: false,
        was_cut_off: false,
    };
    search.runner.load(problem.state)?;
    let index = search.deepen()?;
    Ok(search.runner.decision(index))
}

impl AlphaBeta<'_> {
    fn deepen(&mut self) -> Result<u32, Fault> {
        let (mut root, mobility) = (Waypoint::default(), Mobility::default().at(&self.runner));
        self.runner.keep_in(&mut root);
        let mut ranking = self.candidates(&root, mobility)?;
        for depth in 0..LONGEST_LINE as i32 {
            let (mut window, mut best) = (Window::WHOLE, 0);
            self.was_cut_off = false;
            for (place, candidate) in ranking.iter_mut().enumerate() {
                self.runner.take(candidate.index)?;
                // A free move is followed as far as any other, and must be clearly better, since it can wait.
                let child =
                    PlaceInLine { depth: depth + i32::from(candidate.is_free), ply: 1, mobility, has_attacked: false };
                let found = self.value_of_choice(child, window, true, place as u32, false)?;
                let toll = if candidate.is_free { (FREE_MOVE_MARGIN * found * (1.0 - found)).max(0.0) } else { 0.0 };
                self.runner.return_to(&root);
                // The first pass is always finished, so that no choice goes unseen.
                if self.is_spent && (depth > 0 || self.problem.deadline.has_passed()) {
                    break;
                }
                candidate.value = found - toll;
                if candidate.value > window.low {
                    (window.low, best) = (candidate.value, place);
                }
            }
            ranking[..=best].rotate_right(1);
            if self.is_spent || !self.was_cut_off || !(SURE_LOSS..SURE_WIN).contains(&window.low) {
                break;
            }
            ranking[1..].arrange_by(|one, other| other.value.total_cmp(&one.value));
        }
        Ok(ranking.first().map_or(0, |first| first.index))
    }

    /// The choices at the root. Of dozens of free moves, each with all the other moves behind it, only those that
    /// look best are kept.
    fn candidates(&mut self, root: &Waypoint, mobility: Mobility) -> Result<Vec<RootChoice>, Fault> {
        let candidate = |(decision, index): (Decision, u32)| {
            let is_free = self.problem.game.info().moves[decision.action.index()].is_free;
            self.problem.candidates.binary_search(&decision).is_ok().then_some(RootChoice {
                index,
                is_free,
                value: 0.0,
            })
        };
        let (mut free, mut all): (Vec<_>, Vec<_>) =
            self.runner.decisions().zip(0..).filter_map(candidate).partition(|candidate| candidate.is_free);
        let most = (self.problem.positions.ilog2() as usize).saturating_sub(6).max(1);
        if free.len() > most {
            for candidate in &mut free {
                self.runner.take(candidate.index)?;
                candidate.value = self.value(
                    PlaceInLine { depth: -MOST_ATTACKS, ply: 1, mobility, has_attacked: false },
                    Window::WHOLE,
                )?;
                self.runner.return_to(root);
            }
            free.arrange_by(|one, other| other.value.total_cmp(&one.value));
        }
        all.extend(free.into_iter().take(most));
        Ok(all)
    }

    /// The value after a choice that has just been taken. Later choices are expected to be no better.
    fn value_of_choice(
        &mut self,
        child: PlaceInLine,
        window: Window,
        raises: bool,
        place: u32,
        is_late: bool,
    ) -> Result<f32, Fault> {
        if place == 0 || child.depth <= 0 {
            return self.value(child, window);
        }
        let reduced = PlaceInLine { depth: child.depth - i32::from(is_late), ..child };
        let value = self.value(reduced, window.edge(raises))?;
        let is_exact_enough = !is_late && (value <= window.low || value >= window.high);
        if is_exact_enough || !window.is_bettered_by(value, raises) { Ok(value) } else { self.value(child, window) }
    }

    /// Leaves the runner where it was.
    fn value(&mut self, mut node: PlaceInLine, window: Window) -> Result<f32, Fault> {
        self.positions += 1;
        self.is_spent |= self.positions >= self.problem.positions
            || (self.positions.is_multiple_of(POSITIONS_BETWEEN_CLOCK_CHECKS) && self.problem.deadline.has_passed());
        node.mobility = node.mobility.at(&self.runner);
        let prompt = match self.runner.status() {
            Status::Over(_) => {
                let share = share(self.problem.game, &mut self.runner, self.problem.seat) as f32;
                return Ok(share + (2.0 * share - 1.0).trunc() * DELAY_PENALTY * (LONGEST_LINE + 1 - node.ply) as f32);
            }
            _ if self.is_spent || node.ply >= LONGEST_LINE || node.depth <= -MOST_ATTACKS => {
                return self.estimate(node);
            }
            Status::Chance if node.depth < 0 && !node.has_attacked => return self.estimate(node),
            Status::Chance => None,
            Status::Decide(prompt) => Some(prompt),
        };
        if self.frames.len() <= node.ply {
            self.frames.resize_with(node.ply + 1, Frame::default);
        }
        match prompt {
            Some(prompt) => self.best_value(node, window, prompt),
            None => self.mean_value(node),
        }
    }

    fn estimate(&mut self, node: PlaceInLine) -> Result<f32, Fault> {
        self.was_cut_off = true;
        let lead = self.evaluator.lead(&self.runner, node.mobility, self.problem.seat)?;
        let luck = scramble(self.problem.seed, self.runner.digest(&self.hashed)) as i32 as f32 / i32::MAX as f32;
        Ok(Evaluator::share_from(lead + self.problem.blur * luck))
    }

    fn mean_value(&mut self, node: PlaceInLine) -> Result<f32, Fault> {
        // An attack is followed through chance only to see the reply, for which one outcome will do.
        let most = if node.has_attacked { 1 } else { MOST_OUTCOMES };
        let is_sampled = self.runner.choices() > most;
        // The same luck for every line, so that they differ only by their merits.
        let mut random = Random::stream(self.problem.seed, node.ply as u64);
        self.was_cut_off |= is_sampled;
        self.runner.keep_in(&mut self.frames[node.ply].waypoint);
        let child = PlaceInLine {
            depth: node.depth - i32::from(node.depth == 0 && !node.has_attacked),
            ply: node.ply + 1,
            ..node
        };
        let (mut total, mut weights) = (0.0, 0.0);
        for outcome in 0..self.runner.choices().min(most) {
            let (index, weight) = if is_sampled {
                (self.runner.random_choice(&mut random), 1)
            } else {
                (outcome, self.runner.weight(outcome))
            };
            self.runner.take(index)?;
            total += weight as f32 * self.value(child, Window::WHOLE)?;
            weights += weight as f32;
            self.runner.return_to(&self.frames[node.ply].waypoint);
        }
        Ok(total / weights)
    }

    fn best_value(&mut self, node: PlaceInLine, asked: Window, prompt: Prompt) -> Result<f32, Fault> {
        let program = self.problem.game.program();
        let own = self.runner.player_in(self.problem.seat, program);
        let raises = self.problem.lesson.survey().are_allies(own, prompt.player);
        let choices = self.runner.choices();
        let is_swift = choices == 1 || prompt.is_afterthought || (prompt.continues_chain && choices <= NARROW_CHAIN);
        let is_aftermath = node.has_attacked && !prompt.starts_turn && !is_swift && node.depth <= 0;
        let is_swift = is_swift || is_aftermath;
        let is_cornered =
            || choices <= NARROW_CHAIN && MoveOrder::are_all_attacks(self.problem.game, &self.runner, prompt.player);
        let is_quiet = node.depth <= 0 && !is_swift && !is_cornered();
        let (mut window, mut best) = (asked, if raises { Window::WHOLE.low } else { Window::WHOLE.high });
        let (mut digest, mut hint) = (0, None);
        if is_quiet {
            best = self.estimate(node)?;
            window.narrow(best, raises);
            if window.is_shut() {
                return Ok(best);
            }
        } else if node.depth > 0 {
            digest = self.runner.digest(&self.hashed);
            let known = self.table.get(digest);
            hint = known.map(|entry| entry.best);
            if let Some(entry) = known.filter(|entry| entry.depth >= node.depth as u32) {
                self.was_cut_off = true;
                if entry.low >= window.high || entry.low == entry.high {
                    return Ok(entry.low);
                } else if entry.high <= window.low {
                    return Ok(entry.high);
                }
            }
        }
        self.ordering.list(self.problem.game, &self.runner, prompt.player, hint, &mut self.frames[node.ply].choices);
        let child = PlaceInLine { depth: node.depth - i32::from(!is_swift), ply: node.ply + 1, ..node };
        let (mut place, mut best_index, mut free_moves) = (0, 0, 0);
        while let Some(choice) = MoveOrder::next(&mut self.frames[node.ply].choices) {
            if is_quiet && !choice.is_urgent() {
                break;
            }
            free_moves += u32::from(choice.is_free);
            if choice.is_free && free_moves > MOST_FREE_MOVES {
                continue;
            }
            if is_aftermath && place >= MOST_FOLLOW_UPS {
                break;
            }
            let has_attacked = choice.is_attack || (node.has_attacked && !prompt.starts_turn);
            let child = PlaceInLine { has_attacked, ..child };
            if place == 0 {
                self.runner.keep_in(&mut self.frames[node.ply].waypoint);
            }
            self.runner.take(choice.index)?;
            let is_late = place >= EARLY_CHOICES && child.depth >= 2 && !choice.is_urgent();
            let value = self.value_of_choice(child, window, raises, place, is_late)?;
            self.runner.return_to(&self.frames[node.ply].waypoint);
            if (raises && value > best) || (!raises && value < best) {
                (best, best_index) = (value, choice.index);
            }
            window.narrow(value, raises);
            if window.is_shut() {
                self.ordering.praise(choice, node.depth.max(0) as u32);
                break;
            } else if self.is_spent {
                break;
            }
            place += 1;
        }
        if node.depth > 0 && !self.is_spent {
            let low = if best > asked.low { best } else { Window::WHOLE.low };
            let high = if best < asked.high { best } else { Window::WHOLE.high };
            self.table.make_room(self.positions / 2);
            self.table.put(Transposition { digest, low, high, depth: node.depth as u32, best: best_index });
        }
        Ok(best)
    }
}
