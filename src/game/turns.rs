//! Every way that a whole turn can go.

use super::{Fault, Game, Position, Runner, State, Status};
use machine::interpreter::{Checkpoint, Choice, Goal, MAX_CHOICES, Pause};
use model::{Decision, Player};
use rustc_hash::FxHashSet;
use std::collections::HashSet;

/// The budgets for listing one turn: decisions tried, memory held, and decisions one after another.
const MAX_TRIES: usize = 1_000_000;
const MAX_BYTES: usize = 300_000_000;
const MAX_CHAIN: usize = 1_000;
const MAX_PERFT_DEPTH: u32 = 500;

/// One way to play a whole turn.
#[derive(Clone, Debug)]
pub struct Turn {
    pub steps: Vec<Step>,
    pub position: Position,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// `None` for chance.
    pub by: Option<Player>,
    pub decision: Decision,
    /// For chance only.
    pub probability: Option<f64>,
}

/// A decision whose choices are being tried one by one.
struct Fork {
    checkpoint: Checkpoint,
    next: u32,
    /// Of all the choices together. It is worked out only where steps are wanted.
    weight: f64,
}

impl Fork {
    fn at(runner: &Runner, wants_steps: bool) -> Result<Self, Fault> {
        if runner.choices() as usize > MAX_CHOICES {
            return Err(runner.too_many_choices());
        }
        let checkpoint = runner.machine().checkpoint();
        let weight_of = |choice| f64::from(checkpoint.offers.weight(choice));
        let weight = if wants_steps { checkpoint.offers.choices().map(weight_of).sum() } else { 0.0 };
        Ok(Self { checkpoint, next: 0, weight })
    }

    /// The runner must have gone back to the choice.
    fn step(&self, runner: &Runner, choice: Choice) -> Step {
        let decision = runner.decision(0);
        if let Status::Decide(prompt) = runner.status() {
            return Step { by: Some(prompt.player), decision, probability: None };
        }
        Step { by: None, decision, probability: Some(f64::from(self.checkpoint.offers.weight(choice)) / self.weight) }
    }
}

impl Game {
    /// Each distinct position that the next whole turn can reach from a position, or from the start.
    pub fn turns(&self, from: Option<&Position>) -> Result<Vec<Turn>, Fault> {
        let mut ends = Vec::new();
        let mut runner = self.runner();
        explore(&mut runner, &self.state_before_turn(from)?, true, &mut |state, steps| {
            ends.push((state.clone(), steps.to_vec()))
        })?;
        let (mut turns, mut seen) = (Vec::new(), HashSet::new());
        for (state, steps) in ends {
            // The next turn may end the game before anything is decided: its player has no move, say.
            let settled = begin_turn(&mut runner, &state)?.unwrap_or_else(|| runner.state());
            let position = self.position(&settled);
            if seen.insert(position.clone()) {
                turns.push(Turn { steps, position });
            }
        }
        Ok(turns)
    }

    /// The number of sequences of `depth` whole turns, counted as [`Self::turns`] counts them.
    pub fn perft(&self, from: Option<&Position>, depth: u32) -> Result<u64, Fault> {
        if depth > MAX_PERFT_DEPTH {
            return Err(Fault::new(format!("the depth can be at most {MAX_PERFT_DEPTH}")));
        }
        let (mut runner, mut total) = (self.runner(), 0);
        let mut waiting = vec![(self.state_before_turn(from)?, depth)];
        while let Some((state, depth)) = waiting.pop() {
            match depth {
                0 => total += 1,
                1 => explore(&mut runner, &state, false, &mut |_, _| total += 1)?,
                _ => explore(&mut runner, &state, false, &mut |state, _| waiting.push((state.clone(), depth - 1)))?,
            }
        }
        Ok(total)
    }
}

/// Runs to a turn's first decision, and gives the state at that turn's start; `None` if the game ends first.
fn begin_turn(runner: &mut Runner, state: &State) -> Result<Option<State>, Fault> {
    let mut start = state.clone();
    for _ in 0..MAX_TRIES {
        match runner.resume(&start, Goal::TurnOrDecision)? {
            Pause::Turn => start = runner.state(),
            Pause::Finished => return Ok(None),
            _ => return Ok(Some(start)),
        }
    }
    Err(Fault::new("turn follows turn, but nobody ever has anything to decide"))
}

/// Calls `reach` once for each distinct state at the end of the next turn, with the steps if they are wanted.
fn explore(
    runner: &mut Runner,
    from: &State,
    wants_steps: bool,
    reach: &mut dyn FnMut(&State, &[Step]),
) -> Result<(), Fault> {
    if begin_turn(runner, from)?.is_none() {
        return Ok(());
    }
    let mut forks = vec![Fork::at(runner, wants_steps)?];
    let (mut seen, mut steps, mut tries, mut bytes) = (FxHashSet::default(), Vec::new(), 0, 0);
    while let Some(fork) = forks.last_mut() {
        if fork.next == fork.checkpoint.offers.total {
            forks.pop();
            continue;
        }
        let choice = fork.checkpoint.offers.locate(fork.next);
        fork.next += 1;
        runner.machine_mut().go_back(&fork.checkpoint, choice);
        if wants_steps {
            let step = fork.step(runner, choice);
            steps.truncate(forks.len() - 1);
            steps.push(step);
        }
        let pause = runner.take_until(0, Goal::TurnOrDecision)?;
        let state = runner.state();
        tries += 1;
        if tries > MAX_TRIES || bytes > MAX_BYTES || forks.len() > MAX_CHAIN {
            return Err(Fault::new(format!(
                "this turn can go too many ways to list: the limits are {MAX_TRIES} decisions, {MAX_CHAIN} in a row, and {} MB",
                MAX_BYTES / 1_000_000
            )));
        }
        if seen.contains(&state) {
            continue;
        }
        match pause {
            Pause::Decision => forks.push(Fork::at(runner, wants_steps)?),
            _ => reach(&state, &steps),
        }
        // The set doubles as it grows, and the caller keeps a copy of each end with its steps.
        bytes += 3 * size_of::<State>() + 2 * size_of_val(&*state.words) + size_of_val(steps.as_slice());
        seen.insert(state);
    }
    Ok(())
}
