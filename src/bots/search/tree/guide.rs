//! What a lesson does for the tree search. Its policy gives each decision a prior, as in PUCT, and plays the playouts.
//! Where cells are filled, a playout counts for every cell that a player filled: that is Gelly and Silver's RAVE.
//! Elsewhere the evaluation cuts playouts short, and every decision at the root meets the same worlds and the same luck.

use super::node::TreeNode;
use super::select::Selector;
use crate::evaluation::{Actor, Evaluator, Lesson, MARGIN_PART, Mobility, Survey};
use crate::odds::{jitter, rough_exp};
use crate::offered::NO_CELL;
use crate::search::task::Task;
use crate::worth::seats;
use game::{Fault, Prompt, Runner, Status, scramble};
use model::{Player, Random, Seat};

/// After about this many playouts of its own, a decision trusts them as much as those that only filled its cell.
const RAVE_EQUIVALENCE: f32 = 900.0;
/// The prior counts as this many of the latter.
const PRIOR_ECHOES: f32 = 6.0;
/// How hard the prior pulls, and how much of it is spread evenly: where cells are filled, and elsewhere.
const EXPLORATION: [f32; 2] = [0.25, 0.6];
const EVEN_PART: [f32; 2] = [0.1, 0.4];
/// Where there is no luck, the margin only tells one win or one loss from another.
const SMALL_MARGIN_PART: f32 = 0.12;
/// With secrets, a playout goes on to the end if that is likely to be within this many decisions.
const WITHIN_REACH: f32 = 80.0;
/// What the end then counts for, against the evaluation.
const TRUST_IN_THE_END: f64 = 0.7;
const MOST_DECISIONS: usize = 200;
/// Stepping by this spreads any number of playouts evenly over the worlds.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

pub struct Guide<'a> {
    task: Task<'a>,
    survey: &'a Survey,
    actor: Actor<'a>,
    evaluator: Evaluator<'a>,
    is_certain: bool,
    /// For each player, the cells that they were the first to fill in this playout.
    filled: Vec<u64>,
    /// The luck of this playout, and the turn for which it was last drawn on.
    luck: u64,
    turn: u64,
    grown: usize,
    pub positions: u64,
}

impl<'a> Guide<'a> {
    pub fn new(task: Task<'a>, lesson: &'a Lesson, is_certain: bool) -> Self {
        let (game, survey) = (task.game, lesson.survey());
        let filled = vec![0; game.info().players.len() * game.program().board.width];
        let (actor, evaluator) = (lesson.actor(game), lesson.evaluator(game));
        Self { task, survey, actor, evaluator, is_certain, filled, luck: 0, turn: 0, grown: 0, positions: 0 }
    }

    /// Leaves the root with just the candidates as its children.
    pub fn open(&mut self, root: &mut TreeNode, runner: &Runner, selector: &mut Selector, random: &mut Random) {
        let Status::Decide(prompt) = runner.status() else { return };
        self.actor.last = self.task.last;
        let keyed = (0..).zip(runner.decisions()).filter(|(_, decision)| self.task.is_candidate(decision));
        let keyed: Vec<_> = keyed.map(|(index, _)| (selector.key(runner, index), index)).collect();
        root.children.retain(|child| keyed.iter().any(|&(key, _)| key == child.key));
        self.branch(root, runner, prompt.player, keyed.into_iter());
        root.children.iter_mut().for_each(|child| child.prior *= rough_exp(2.0 * self.task.blur * jitter(random)));
        (root.proof, root.is_scanned) = (None, false);
    }

    /// Whether its playouts have been so short that the effort allows more.
    pub fn has_work_left(&self) -> bool {
        !self.survey.is_filling && self.positions < self.task.positions()
    }

    /// Begins a playout. Gives the key of the root's child to try, and a fraction by which to draw the world.
    pub fn begin(&mut self, root: &TreeNode, seed: u64, random: &mut Random) -> Option<(u64, f64)> {
        self.filled.fill(0);
        self.positions += 1;
        let visits = root.children.iter().map(|child| child.visits as f32).sum();
        let child = self.most_promising(root.children.iter(), visits, self.task.seat)?;
        (self.luck, self.turn) =
            (scramble(seed, child.visits.into()), self.task.game.turns_played(&self.task.worlds[0].0));
        self.draw_luck(random);
        Some((child.key, ((seed % 1024) as f64 / 1024.0 + GOLDEN_RATIO * f64::from(child.visits)).fract()))
    }

    fn draw_luck(&self, random: &mut Random) {
        if !self.survey.is_filling {
            *random = Random::new(scramble(self.luck, self.turn));
        }
    }

    /// Notes a decision that has been made, and the last cell that it named.
    pub fn step(&mut self, runner: &Runner, cell: u16, random: &mut Random) {
        self.actor.last = cell;
        self.positions += 1;
        if std::mem::replace(&mut self.turn, runner.turns_played()) != self.turn {
            self.draw_luck(random);
        }
    }

    /// A node gets all its children at once, so it waits until it has been reached a few times.
    pub fn is_leaf(&self, node: &TreeNode, room: usize) -> bool {
        let wait = if self.has_blind_playouts() { 6 } else { 2 } + self.grown / 10_000;
        node.children.is_empty() && ((node.visits as usize) < wait || room == 0)
    }

    /// Where no piece is ever lost, random play spoils nothing, and is dozens of times as fast as the policy.
    fn has_blind_playouts(&self) -> bool {
        self.survey.is_filling && !self.survey.plays_to_the_end
    }

    /// Adds those of some choices, each a key and an index, that are not yet among a node's children.
    fn branch(
        &mut self,
        node: &mut TreeNode,
        runner: &Runner,
        player: Player,
        keyed: impl Iterator<Item = (u64, u32)>,
    ) {
        let new: Vec<_> = keyed.filter(|&(key, _)| node.sorted_child(key).is_none()).collect();
        if new.is_empty() {
            return;
        }
        self.actor.rate(runner, player);
        let (total, count) = (self.actor.odds.iter().sum::<f32>(), self.actor.odds.len() as f32);
        let even = EVEN_PART[usize::from(!self.survey.is_filling)];
        self.grown += new.len();
        node.children.extend(new.into_iter().map(|(key, index)| {
            let (chance, cell) = (self.actor.odds[index as usize] / total, self.actor.offers[index as usize].last);
            let echoed_reward = PRIOR_ECHOES * 0.55 * chance / (chance + 0.25 / count);
            let prior = (1.0 - even) * chance + even / count;
            TreeNode { prior, cell, echoes: PRIOR_ECHOES, echoed_reward, ..TreeNode::new(key) }
        }));
        node.children.sort_by_key(|child| child.key);
    }

    /// The index of the choice to try.
    pub fn select(
        &mut self,
        node: &mut TreeNode,
        runner: &mut Runner,
        prompt: Prompt,
        selector: &mut Selector,
        random: &mut Random,
    ) -> Result<u32, Fault> {
        if !self.is_certain {
            let mut keyed = selector.keyed(runner, random);
            self.branch(node, runner, prompt.player, keyed.clone());
            let place = |(key, _)| node.children.binary_search_by_key(&key, |child| child.key).ok();
            let offered = keyed.clone().filter_map(place).map(|place| &node.children[place]);
            let visits = offered.clone().map(|child| child.visits as f32).sum();
            let best = self.most_promising(offered, visits, prompt.seat).map(|child| child.key);
            return Ok(keyed.find(|&(key, _)| Some(key) == best).map_or(0, |(_, index)| index));
        }
        if node.children.is_empty() {
            self.branch(node, runner, prompt.player, (0..runner.choices()).map(|index| (index.into(), index)));
        }
        while let Some(child) = self.most_promising(node.children.iter(), node.visits as f32, prompt.seat) {
            let key = child.key;
            if child.visits > 0 || runner.allows(key as u32)? {
                return Ok(key as u32);
            }
            node.children.retain(|child| child.key != key);
        }
        Ok(0)
    }

    fn most_promising<'n>(
        &self,
        children: impl Iterator<Item = &'n TreeNode> + Clone,
        visits: f32,
        seat: Seat,
    ) -> Option<&'n TreeNode> {
        let is_filling = self.survey.is_filling;
        let urge = EXPLORATION[usize::from(!is_filling)] * (visits + 1.0).sqrt();
        let usual = if is_filling {
            0.0
        } else {
            children.clone().map(|child| child.reward as f32).sum::<f32>() / visits.max(1.0)
        };
        let mut best = (f32::MIN, None);
        for child in children {
            let (own, reward) = (child.visits as f32, child.reward as f32);
            let mean = if is_filling {
                let trust = 1.0 / (1.0 + child.echoes / RAVE_EQUIVALENCE);
                (reward + trust * child.echoed_reward) / (own + trust * child.echoes)
            } else {
                (reward + usual) / (own + 1.0)
            };
            let promise = if child.is_lost_for(seat) { -1.0 } else { mean + urge * child.prior / (own + 1.0) };
            best = if promise > best.0 { (promise, Some(child)) } else { best };
        }
        best.1
    }

    /// Lets a playout count for each of a node's children whose cell its player filled.
    pub fn echo(&mut self, node: &mut TreeNode, player: Player, cell: u16, reward: f32) {
        if !self.survey.is_filling {
            return;
        }
        let width = self.task.game.program().board.width;
        if cell != NO_CELL {
            self.filled
                .iter_mut()
                .skip(usize::from(cell / 64))
                .step_by(width)
                .for_each(|word| *word &= !(1 << (cell % 64)));
            self.filled[player.index() * width + usize::from(cell / 64)] |= 1 << (cell % 64);
        }
        let own = &self.filled[player.index() * width..][..width];
        for child in &mut node.children {
            let is_echoed =
                own.get(usize::from(child.cell / 64)).map_or(0, |word| word >> (child.cell % 64) & 1) as f32;
            child.echoes += is_echoed;
            child.echoed_reward += is_echoed * reward;
        }
    }

    /// Works out what the runner's position is worth to each seat.
    pub fn play_out(&mut self, runner: &mut Runner, random: &mut Random, rewards: &mut [f64]) -> Result<(), Fault> {
        let (game, survey) = (self.task.game, self.survey);
        let (program, cells) = (game.program(), game.info().cells.len());
        rewards.fill(0.0);
        if self.has_blind_playouts() {
            self.positions += runner.playout(random, 4 * cells as u64)?.decisions;
            for (filled, plane) in self.filled.chunks_mut(program.board.width).zip(&program.schema.owners) {
                filled.copy_from_slice(&runner.globals()[plane.register..][..filled.len()]);
            }
        } else if survey.is_filling {
            self.play(runner, random, u64::MAX, 3 * cells)?;
        } else {
            self.play(runner, random, game.turns_played(&self.task.worlds[0].0) + 1, MOST_DECISIONS)?;
            let left = survey.length * (1.0 - runner.turns_played() as f32 / survey.turns);
            if survey.plays_to_the_end || survey.has_deals || (game.info().has_secrets && left <= WITHIN_REACH) {
                self.add_rewards(runner, rewards, 1.0 - TRUST_IN_THE_END);
                self.play(runner, random, u64::MAX, MOST_DECISIONS)?;
                self.add_rewards(runner, rewards, TRUST_IN_THE_END);
                return Ok(());
            }
        }
        self.add_rewards(runner, rewards, 1.0);
        Ok(())
    }

    /// Follows the policy up to a turn, or the next deal. In the turn of the search itself, it looks at what each choice leads to.
    fn play(&mut self, runner: &mut Runner, random: &mut Random, last_turn: u64, most: usize) -> Result<(), Fault> {
        let (info, width) = (self.task.game.info(), self.task.game.program().board.width);
        for _ in 0..most {
            let (index, cell) = match runner.status() {
                _ if runner.turns_played() >= last_turn => break,
                Status::Over(_) => break,
                Status::Chance if self.survey.has_deals => break,
                Status::Chance => (runner.random_choice(random), NO_CELL),
                Status::Decide(prompt) => {
                    self.actor.rate(runner, prompt.player);
                    if last_turn != u64::MAX && !info.is_secret(&runner.decision(0)) {
                        self.positions += self.actor.foresee(runner, prompt, &mut self.evaluator)?;
                    }
                    let offered = self.actor.draw_legal(runner, random)?;
                    let (word, bit) = (usize::from(offered.last / 64), 1 << (offered.last % 64));
                    if word < width && self.filled.iter().skip(word).step_by(width).all(|cells| cells & bit == 0) {
                        self.filled[prompt.player.index() * width + word] |= bit;
                    }
                    (offered.index, offered.last)
                }
            };
            runner.take(index)?;
            self.step(runner, cell, random);
        }
        Ok(())
    }

    fn add_rewards(&mut self, runner: &mut Runner, rewards: &mut [f64], part: f64) {
        let is_filling = self.survey.is_filling;
        for (seat, reward) in seats(self.task.game).zip(rewards) {
            let worth = match runner.status() {
                _ if is_filling => self.evaluator.result(runner, seat, SMALL_MARGIN_PART),
                Status::Over(_) => self.evaluator.result(runner, seat, MARGIN_PART),
                _ => self.evaluator.share(runner, Mobility::default(), seat),
            };
            *reward += part * f64::from(worth);
        }
    }
}
