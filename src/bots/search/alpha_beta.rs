//! Principal variation search, with a transposition table, quiescence, killer moves, late-move reductions and verified
//! null moves. Every value is the thinking seat's share, which its allies raise and all others lower. Chance is averaged over.

use super::line::{DELAY_PENALTY, LONGEST_LINE, Line, Window, hastened};
use super::table::{Transposition, TranspositionTable};
use crate::evaluation::{Actor, Evaluator, Lesson, Survey};
use crate::offered::NO_CELL;
use crate::ordering::{ATTACK, MoveOrder, Ranked};
use crate::worth::{even_share, share};
use game::{Fault, Game, Prompt, Runner, Status, scramble};
use machine::interpreter::Waypoint;
use model::platform::Deadline;
use model::{Decision, Player, Random, Seat};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// How many attacks a line may go on with, once its depth is spent. After the first few, only the piece that has just
/// moved is attacked.
pub(super) const MOST_ATTACKS: i32 = 8;
const FREE_ATTACKS: i32 = 3;
/// How many choices are then tried for what an attack goes on to ask.
const MOST_FOLLOW_UPS: usize = 2;
/// Within a turn, a few decisions with no more choices than this cost no depth.
const NARROW_CHOICE: u32 = 4;
const MOST_SWIFT: u8 = 6;
/// With fewer choices than this, having to move may be a burden, so no turn is skipped and no choice left out.
pub(super) const WIDE_CHOICE: u32 = 14;
/// Of more outcomes than this, chance's are sampled.
const MOST_OUTCOMES: u32 = 6;
/// The depth of a position from which every line was followed to its end.
const SOLVED: i32 = i32::MAX;
const POSITIONS_BETWEEN_CLOCK_CHECKS: u64 = 32;

/// What one search leaves for the next.
#[derive(Default)]
pub struct Experience {
    pub(super) ordering: MoveOrder,
    table: TranspositionTable,
    /// The positions that the game has been in since chance last had a say. To come back to one is to get nowhere.
    pub positions: FxHashSet<u64>,
}

pub struct AlphaBeta<'a> {
    pub(super) game: &'a Game,
    pub(super) survey: &'a Survey,
    pub evaluator: Evaluator<'a>,
    pub actor: Actor<'a>,
    /// It skims.
    pub runner: Runner,
    pub experience: &'a mut Experience,
    pub(super) seat: Seat,
    deadline: Deadline<'a>,
    /// Room for each decision of the present line.
    pub(super) frames: Vec<Frame>,
    /// The words that tell states apart. Histories would make every line differ.
    hashed: Vec<Range<usize>>,
    pub positions: u64,
    pub(super) most_positions: u64,
    /// No line is lengthened beyond this ply.
    pub(super) longest: usize,
    pub(super) is_spent: bool,
    /// Whether any line of this pass stopped before the game did.
    pub(super) was_cut_off: bool,
}

#[derive(Default)]
pub(super) struct Frame {
    pub waypoint: Waypoint,
    pub choices: Vec<Ranked>,
    position: u64,
    /// The slots of the last two quiet choices that refuted a line here.
    pub killers: [Option<u16>; 2],
}

/// How the choices of one decision are to be tried.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub raises: bool,
    /// What is left of the depth after each.
    pub depth: i32,
    pub is_pressed: bool,
    /// The value of doing nothing, where only attacks are tried.
    pub standing: Option<f32>,
    pub most: usize,
}

impl<'a> AlphaBeta<'a> {
    pub fn new(game: &'a Game, lesson: &'a Lesson, experience: &'a mut Experience, deadline: Deadline<'a>) -> Self {
        Self {
            game,
            survey: lesson.survey(),
            evaluator: lesson.evaluator(game),
            actor: lesson.actor(game),
            runner: game.skimming_runner(),
            experience,
            seat: Seat(0),
            deadline,
            frames: vec![Frame::default()],
            hashed: game.spans(false),
            positions: 0,
            most_positions: 0,
            longest: 0,
            is_spent: false,
            was_cut_off: false,
        }
    }

    /// The value after a choice that has just been taken, and that is expected to be no better than an earlier one.
    pub(super) fn value_of_later(&mut self, line: Line, window: Window, raises: bool, less: i32) -> Result<f32, Fault> {
        if line.depth <= 0 {
            return self.value(line, window);
        }
        let mut value = self.value(Line { depth: line.depth - less, ..line }, window.edge(raises))?;
        if less > 0 && window.is_bettered_by(value, raises) {
            value = self.value(line, window.edge(raises))?;
        }
        if window.low < value && value < window.high { self.value(line, window) } else { Ok(value) }
    }

    /// Leaves the runner where it was.
    pub(super) fn value(&mut self, mut line: Line, window: Window) -> Result<f32, Fault> {
        self.positions += 1;
        self.is_spent |= self.positions >= self.most_positions
            || (self.positions.is_multiple_of(POSITIONS_BETWEEN_CLOCK_CHECKS) && self.deadline.has_passed());
        line.mobility = line.mobility.at(&self.runner);
        let is_luck_too_far = self.runner.turns_played() > line.turn || (line.depth < 0 && !line.has_attacked);
        let prompt = match self.runner.status() {
            Status::Over(_) => {
                let share = share(self.game, &mut self.runner, self.seat) as f32;
                return Ok(share + (2.0 * share - 1.0).trunc() * DELAY_PENALTY * (LONGEST_LINE + 1 - line.ply) as f32);
            }
            _ if self.is_spent || line.ply >= LONGEST_LINE || line.depth <= -MOST_ATTACKS => {
                return Ok(self.estimate(line));
            }
            Status::Chance if line.depth <= 0 && is_luck_too_far => return Ok(self.estimate(line)),
            Status::Chance => None,
            Status::Decide(prompt) => Some(prompt),
        };
        if self.frames.len() <= line.ply {
            self.frames.resize_with(line.ply + 1, Frame::default);
        }
        self.frames[line.ply].position = 0;
        let Some(prompt) = prompt else { return self.mean_value(line) };
        if prompt.starts_turn && line.depth >= 0 && self.has_come_back(line) {
            self.was_cut_off = true;
            return Ok(if self.game.info().sides.len() > 1 { even_share(self.game) as f32 } else { 0.0 });
        }
        self.best_value(line, window, prompt)
    }

    fn has_come_back(&mut self, line: Line) -> bool {
        let position = self.runner.digest(&self.survey.position);
        self.frames[line.ply].position = position;
        self.frames[line.since_chance..line.ply].iter().any(|frame| frame.position == position)
            || (line.since_chance == 0 && self.experience.positions.contains(&position))
    }

    pub(super) fn estimate(&mut self, line: Line) -> f32 {
        self.was_cut_off = true;
        Evaluator::share_from(self.evaluator.lead_in_pursuit(&self.runner, line.mobility, self.seat))
    }

    fn mean_value(&mut self, line: Line) -> Result<f32, Fault> {
        // An attack is followed through chance only to see the reply, for which one outcome will do.
        let most = if line.has_attacked || line.chances >= 2 { 1 } else { MOST_OUTCOMES };
        let is_sampled = self.runner.choices() > most;
        let mut random = Random::new(line.luck);
        self.was_cut_off |= is_sampled;
        self.runner.keep_in(&mut self.frames[line.ply].waypoint);
        let depth = line.depth - i32::from(line.depth == 0 && !line.has_attacked);
        let (ply, chances) = (line.ply + 1, line.chances.saturating_add(1));
        let (mut total, mut weights) = (0.0, 0.0);
        for outcome in 0..self.runner.choices().min(most) {
            let (index, weight) = if is_sampled {
                (self.runner.random_choice(&mut random), 1)
            } else {
                (outcome, self.runner.weight(outcome))
            };
            self.runner.take(index)?;
            let luck = scramble(line.luck, outcome.into());
            total += weight as f32
                * self.value(Line { depth, ply, chances, since_chance: ply, luck, ..line }, Window::WHOLE)?;
            weights += weight as f32;
            self.runner.return_to(&self.frames[line.ply].waypoint);
        }
        Ok(total / weights)
    }

    fn best_value(&mut self, line: Line, window: Window, prompt: Prompt) -> Result<f32, Fault> {
        // With secrets an afterthought is mostly a look, which tells nothing within one world.
        if prompt.is_afterthought
            && self.game.info().has_secrets
            && let Some(stop) = self.runner.find(&Decision::STOP)
        {
            return self.value_after(line, window, |runner| runner.take(stop));
        }
        let raises = self.survey.are_allies(self.runner.player_in(self.seat, self.game.program()), prompt.player);
        let choices = self.runner.choices();
        let is_pressed = prompt.starts_turn && line.depth >= -1 && self.evaluator.is_pressed(&self.runner);
        let is_aside =
            !prompt.starts_turn && (prompt.is_afterthought || choices <= NARROW_CHOICE) && line.swift < MOST_SWIFT;
        let is_aftermath = line.has_attacked && !prompt.starts_turn && !is_aside && line.depth <= 0;
        let is_swift =
            choices == 1 || is_aside || is_aftermath || (is_pressed && line.depth > 0 && line.ply < self.longest);
        let most = if is_aftermath { MOST_FOLLOW_UPS } else { usize::MAX };
        let mut manner = Manner { raises, depth: line.depth - i32::from(!is_swift), is_pressed, standing: None, most };
        if line.depth > 0 {
            return self.value_by_table(line, window, prompt, manner);
        }
        let is_cornered = choices <= NARROW_CHOICE && {
            self.list(line.ply, prompt.player, None, |_| true);
            self.frames[line.ply].choices.iter().all(|choice| choice.offered.victim != NO_CELL)
        };
        if is_swift || is_pressed || is_cornered {
            self.list(line.ply, prompt.player, None, |_| true);
        } else {
            let standing = self.estimate(line);
            if window.is_shut_by(standing, raises) {
                return Ok(standing);
            }
            manner.standing = Some(standing);
            let is_due = |victim| victim != NO_CELL && (line.depth > -FREE_ATTACKS || victim == line.landing);
            let has_extra_turns = self.survey.has_extra_turns;
            self.list(line.ply, prompt.player, None, |victim| has_extra_turns || is_due(victim));
            if has_extra_turns {
                self.find_extra_turns(line.ply, prompt.player)?;
                let choices = &mut self.frames[line.ply].choices;
                choices.retain(|choice| choice.rank >= ATTACK / 2);
                // What is there for the taking can be taken in any order.
                if choices.iter().all(|choice| choice.offered.victim == NO_CELL) {
                    manner.most = 1;
                }
            }
        }
        Ok(self.try_choices(line, window, prompt, manner)?.0)
    }

    /// The value a step on, at no cost in depth.
    fn value_after(
        &mut self,
        line: Line,
        window: Window,
        step: impl FnOnce(&mut Runner) -> Result<(), Fault>,
    ) -> Result<f32, Fault> {
        self.runner.keep_in(&mut self.frames[line.ply].waypoint);
        let value = step(&mut self.runner).and_then(|()| self.value(Line { ply: line.ply + 1, ..line }, window));
        self.runner.return_to(&self.frames[line.ply].waypoint);
        value
    }

    fn value_by_table(&mut self, line: Line, window: Window, prompt: Prompt, manner: Manner) -> Result<f32, Fault> {
        let digest = scramble(self.runner.digest(&self.hashed), self.seat.0.into());
        let (known, ply) = (self.experience.table.get(digest), line.ply as f32);
        if let Some(entry) = known.filter(|entry| entry.depth >= line.depth) {
            let (low, high) = (hastened(entry.low, -ply), hastened(entry.high, -ply));
            if low >= window.high || low == high || high <= window.low {
                self.was_cut_off |= entry.depth != SOLVED;
                return Ok(if low >= window.high { low } else { high });
            }
        }
        if !manner.is_pressed && self.is_safe_even_idle(line, window, prompt, manner.raises)? {
            return Ok(if manner.raises { window.high } else { window.low });
        }
        let was_cut_off = std::mem::take(&mut self.was_cut_off);
        self.list(line.ply, prompt.player, known.map(|entry| entry.best), |_| true);
        if self.survey.has_extra_turns {
            self.find_extra_turns(line.ply, prompt.player)?;
        }
        let (value, best) = self.try_choices(line, window, prompt, manner)?;
        if !self.is_spent {
            let low = if value > window.low { hastened(value, ply) } else { Window::WHOLE.low };
            let high = if value < window.high { hastened(value, ply) } else { Window::WHOLE.high };
            let depth = if self.was_cut_off { line.depth } else { SOLVED };
            let best = known.filter(|_| !window.is_bettered_by(value, manner.raises)).map_or(best, |entry| entry.best);
            self.experience.table.make_room(self.positions.min(self.most_positions) / 2);
            self.experience.table.put(Transposition { digest, low, high, depth, best });
        }
        self.was_cut_off |= was_cut_off;
        Ok(value)
    }

    /// Whether the chooser does well enough even if they skip their turn, and a shallower search agrees.
    fn is_safe_even_idle(&mut self, line: Line, window: Window, prompt: Prompt, raises: bool) -> Result<bool, Fault> {
        let is_tried = line.depth >= 2
            && window.is_edge()
            && prompt.starts_turn
            && !line.must_move
            && self.runner.choices() >= WIDE_CHOICE
            && self.game.info().players.len() == 2
            && !self.survey.has_chance
            && !self.survey.has_extra_turns
            && !self.runner.is_setting_up(self.game.program());
        if !is_tried || !window.is_shut_by(self.estimate(line), raises) {
            return Ok(false);
        }
        let shallow =
            Line { depth: (line.depth - 3 - line.depth / 6).max(0), must_move: true, has_attacked: false, ..line };
        // The rules may fail in a position that play cannot reach.
        let idle = self.value_after(shallow, window, |runner| runner.skip_to_turn_of(Player(prompt.player.0 ^ 1)));
        Ok(idle.is_ok_and(|idle| window.is_shut_by(idle, raises))
            && (shallow.depth == 0 || window.is_shut_by(self.best_value(shallow, window, prompt)?, raises)))
    }
}
