//! A bot at the table: it follows its seat's log, and answers when asked.

use super::effort::Effort;
use super::learning::{Lesson, POSITIONS_PER_PLAYOUT, lesson};
use super::limits::{Limits, Resources};
use super::observations::{Bookmark, Observation, Observations};
use super::pick::{self, RatedDecision};
use super::search::{SearchRoot, TreeSearch};
use super::select::Selector;
use super::spec::BotSpec;
use super::think::{Thinker, ThinkingTask};
use super::tree::TreeNode;
use super::worlds::Worlds;
use super::worth::share;
use game::{Fault, Game, State, Status};
use model::platform::{Deadline, Platform};
use model::{Decision, Random, Seat};
use std::mem;
use std::sync::{Mutex, OnceLock, PoisonError};

/// The most nodes in all of a bot's trees together. A node takes about 100 bytes.
const MOST_NODES: usize = 600_000;
/// After this many free moves in a row the bot gets on with the game, so that it cannot go round in circles.
const MOST_FREE_MOVES: u32 = 8;

/// A computer player. Keep one for a whole match, and it reuses its work from one decision to the next.
pub struct Bot {
    game: Game,
    effort: Effort,
    random: Random,
    free_moves_in_a_row: u32,
    memory: Option<Memory>,
}

/// What a bot has made of its log so far.
struct Memory {
    seat: Seat,
    read: Bookmark,
    belief: Belief,
    /// One for each thread.
    trees: Vec<TreeNode>,
    thinker: Thinker,
}

enum Belief {
    Exact(State),
    Uncertain(Worlds),
}

impl Bot {
    /// `game` should be the optimised program. The seed is the bot's own, and must not be the match's.
    pub fn new(game: &Game, spec: BotSpec, seed: u64) -> Self {
        Self::with_effort(game, Effort::of(spec), seed)
    }

    #[doc(hidden)]
    pub fn with_effort(game: &Game, effort: Effort, seed: u64) -> Self {
        Self { game: game.clone(), effort, random: Random::new(seed), free_moves_in_a_row: 0, memory: None }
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

    #[doc(hidden)]
    pub fn choose_with(&mut self, log: &Observations, mut means: Resources) -> Result<Decision, Fault> {
        // Learning may take half of the time that there is, and none of the bot's own.
        let study_deadline = means.deadline.halfway();
        let learn = |schooling| lesson(&self.game, schooling, means.platform, study_deadline);
        let lesson = self.effort.schooling.map(learn).transpose()?;
        means.deadline = means.deadline.within(self.effort.time);
        let mut memory = self.recall(log, means.deadline)?;
        let mut legal = match &memory.belief {
            Belief::Exact(state) if matches!(self.game.status(state), Status::Decide(prompt) if prompt.seat == log.seat) => {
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
        let considered = match self.effort.playouts {
            0 => None,
            _ => self.consider(&mut memory, legal.clone(), lesson.as_deref(), means)?,
        };
        let decision = considered.unwrap_or_else(|| legal[self.random.below(legal.len() as u32) as usize]);
        self.free_moves_in_a_row = if self.is_free(&decision) { self.free_moves_in_a_row + 1 } else { 0 };
        self.memory = Some(memory);
        Ok(decision)
    }

    fn is_free(&self, decision: &Decision) -> bool {
        self.game.info().moves[decision.action.index()].is_free
    }

    /// The bot's memory, brought up to the end of the log.
    fn recall(&mut self, log: &Observations, deadline: Deadline) -> Result<Memory, Fault> {
        let kept = self.memory.take().filter(|memory| memory.seat == log.seat && log.goes_on_from(memory.read));
        let mut memory = match kept {
            Some(memory) => memory,
            None => Memory::new(&self.game, log.seat, self.effort.playouts)?,
        };
        let news = &log.entries[memory.read.length..];
        match &mut memory.belief {
            Belief::Exact(state) => follow(&self.game, state, &mut memory.trees, news)?,
            Belief::Uncertain(_) if self.effort.playouts == 0 => {}
            Belief::Uncertain(worlds) => {
                worlds.catch_up(log, &mut self.random, deadline)?;
                // What was learnt in worlds that have since been ruled out would mislead.
                memory.trees.clear();
            }
        }
        memory.read = log.bookmark();
        Ok(memory)
    }

    /// The best of the legal decisions; `None` if no world that fits the log could be found.
    fn consider(
        &mut self,
        memory: &mut Memory,
        mut legal: Vec<Decision>,
        lesson: Option<&Lesson>,
        means: Resources,
    ) -> Result<Option<Decision>, Fault> {
        let worlds = memory.belief.worlds();
        let Some((likeliest, _)) = worlds.iter().max_by(|one, other| one.1.total_cmp(&other.1)) else {
            return Ok(None);
        };
        let idle: Vec<_> = legal.iter().copied().filter(|decision| self.is_idle(decision, &worlds)).collect();
        if let Belief::Uncertain(pool) = &memory.belief {
            if let Some(look) = idle.iter().find(|decision| pool.would_learn_from(decision)) {
                return Ok(Some(*look));
            }
            narrow(&mut legal, |decision| self.always_ends(decision, &worlds, memory.seat, 1.0));
            narrow(&mut legal, |decision| !self.always_ends(decision, &worlds, memory.seat, 0.0));
        }
        narrow(&mut legal, |decision| !idle.contains(decision));
        if let [only] = legal[..] {
            return Ok(Some(only));
        }
        if let Some((lesson, Belief::Exact(state))) = lesson.map(|lesson| (lesson, &memory.belief)) {
            let problem = ThinkingTask {
                game: &self.game,
                lesson,
                state,
                seat: memory.seat,
                candidates: &legal,
                positions: u64::from(self.effort.playouts) * POSITIONS_PER_PLAYOUT,
                blur: self.effort.blur,
                seed: self.random.next_seed(),
                deadline: means.deadline,
            };
            return memory.thinker.choose(problem).map(Some);
        }
        let grounds = SearchRoot { seat: memory.seat, worlds: &worlds, lesson };
        self.search(&mut memory.trees, grounds, means)?;
        let mut runner = self.game.runner();
        runner.load(likeliest)?;
        let indices = (0..runner.choices()).filter(|&index| legal.binary_search(&runner.decision(index)).is_ok());
        let selector = Selector::new(self.game.info(), memory.seat, grounds.is_certain(&self.game));
        let key = |index| selector.key(&runner, index);
        let findings: Vec<_> =
            indices.map(|index| RatedDecision::gather(runner.decision(index), key(index), &memory.trees)).collect();
        Ok(pick::best(&self.game, memory.seat, &findings))
    }

    /// Whether a decision is a free move that changes nothing, or an afterthought that comes to the same as stopping.
    fn is_idle(&self, decision: &Decision, worlds: &[(State, f64)]) -> bool {
        let game = &self.game;
        worlds.iter().all(|(state, _)| match game.status(state) {
            Status::Decide(prompt) if prompt.is_afterthought && *decision != Decision::STOP => {
                let after =
                    |decision| game.apply(state, decision).map(|next| (game.status(&next), game.position(&next)));
                after(decision) == after(&Decision::STOP)
            }
            _ => self.is_free(decision) && game.apply(state, decision).is_ok_and(|next| next == *state),
        })
    }

    /// Whether a decision ends the game at once in every world, and leaves a seat with a certain share.
    fn always_ends(&self, decision: &Decision, worlds: &[(State, f64)], seat: Seat, wanted: f64) -> bool {
        let mut runner = self.game.runner();
        worlds.iter().all(|(state, _)| {
            let is_taken =
                runner.load(state).is_ok() && runner.find(decision).is_some_and(|index| runner.take(index).is_ok());
            is_taken && share(&self.game, &mut runner, seat) == wanted
        })
    }

    /// Grows one tree on each thread.
    fn search(&mut self, trees: &mut Vec<TreeNode>, grounds: SearchRoot, means: Resources) -> Result<(), Fault> {
        let playouts = self.effort.playouts;
        let threads = self.effort.time.map_or(1, |_| means.threads.unwrap_or_else(|| means.platform.cores()).max(1));
        trees.resize_with(threads, TreeNode::default);
        let (game, seed) = (&self.game, self.random.next_seed());
        let (trees, first_fault) = (Vec::from_iter(trees.iter_mut().map(Mutex::new)), OnceLock::new());
        means.platform.run_jobs(threads, &|number| {
            let mut tree = trees[number].lock().unwrap_or_else(PoisonError::into_inner);
            let room = (MOST_NODES / threads).saturating_sub(tree.size());
            let mut search = TreeSearch::new(game, grounds, seed.wrapping_add(number as u64), room, means.deadline);
            if let Err(fault) = search.run(&mut tree, playouts) {
                first_fault.get_or_init(|| fault);
            }
        });
        first_fault.into_inner().map_or(Ok(()), Err)
    }
}

impl Memory {
    fn new(game: &Game, seat: Seat, playouts: u32) -> Result<Self, Fault> {
        let belief = if game.info().has_secrets {
            Belief::Uncertain(Worlds::new(game, seat, playouts)?)
        } else {
            Belief::Exact(game.start()?)
        };
        Ok(Self { seat, read: Bookmark::default(), belief, trees: Vec::new(), thinker: Thinker::default() })
    }
}

impl Belief {
    fn worlds(&self) -> Vec<(State, f64)> {
        match self {
            Self::Exact(state) => vec![(state.clone(), 1.0)],
            Self::Uncertain(worlds) => worlds.states(),
        }
    }
}

/// Plays the new decisions of a game without secrets, keeping the part of each tree that lies under them.
fn follow(game: &Game, state: &mut State, trees: &mut [TreeNode], news: &[Observation]) -> Result<(), Fault> {
    let mut runner = game.runner();
    runner.load(state)?;
    for entry in news {
        if let Observation::Began(position) = entry {
            runner.load(&game.start_from(position)?)?;
            trees.fill_with(TreeNode::default);
            continue;
        }
        if let Observation::Open(decision) = entry
            && game.info().interruption(decision.action).is_some()
        {
            runner.load(&game.apply(&runner.state(), decision)?)?;
            trees.fill_with(TreeNode::default);
            continue;
        }
        let index = if let Observation::Open(decision) = entry { runner.find(decision) } else { None };
        let index = index.ok_or_else(|| Fault { message: "the bot's log is of another game".into(), span: None })?;
        runner.take(index)?;
        for tree in trees.iter_mut() {
            *tree = mem::take(tree).into_child(index.into());
        }
    }
    *state = runner.state();
    Ok(())
}

/// Keeps the decisions that pass a test, if any do.
fn narrow(decisions: &mut Vec<Decision>, is_wanted: impl Fn(&Decision) -> bool) {
    let wanted: Vec<_> = decisions.iter().copied().filter(is_wanted).collect();
    if !wanted.is_empty() {
        *decisions = wanted;
    }
}
