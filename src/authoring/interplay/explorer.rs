//! Makes new lines from old. Each attempt takes a line that got somewhere, and lengthens, alters or shortens it.

use super::Mishap;
use super::cues::PastDecisions;
use super::line::{PlayedLine, Watcher};
use super::party::RuleProfile;
use super::steer::{Compass, Leanings};
use game::{Fault, Game, Status};
use model::{Decision, Random};
use std::ops::Range;

/// A longer game would be no use as an example.
const LONGEST_LINE: usize = 400;
/// Seeds below this are easy to type.
const SEEDS: u32 = 100_000;

pub struct Explorer<'a> {
    game: &'a Game,
    pub watcher: Watcher<'a>,
    compass: Compass<'a>,
    pub random: Random,
    /// The opening, which every line starts with.
    pub root: PlayedLine,
    /// How many decisions have been tried.
    pub spent: u64,
}

/// A line, and how to play on from it.
pub struct Attempt {
    pub line: PlayedLine,
    /// Whether the first decision is chosen afresh.
    is_altered: bool,
    cues: PastDecisions,
    /// How many turns to play after the cues.
    more_turns: u32,
    pub most_plies: usize,
    /// Whether it plays as a random player does, with no leanings.
    is_blind: bool,
    /// `None` until it has begun.
    leanings: Option<Leanings>,
}

impl<'a> Explorer<'a> {
    /// With a seed, chance decides as it does in a match, and the line that starts with no draws may take any seed.
    /// Without one, the explorer picks chance's outcomes as it likes.
    pub fn new(
        plain: &'a Game,
        profiles: &'a [RuleProfile; 2],
        random: Random,
        seed: Option<u64>,
    ) -> Result<Self, Mishap> {
        let mut watcher = Watcher::new(plain, profiles, seed);
        let root = watcher.start().map_err(|fault| Mishap { fault, decisions: Vec::new(), seed: 0 })?;
        Ok(Self { game: plain, watcher, compass: Compass::new(plain.info(), profiles), random, root, spent: 0 })
    }

    pub fn stand_at(&mut self, line: &PlayedLine) -> Result<(), Mishap> {
        self.watcher.runner.load(&line.last().state).map_err(|fault| self.mishap(fault, line, None))
    }

    /// Makes one more decision, if it is legal. The runner must stand at the line's end.
    pub fn follow(&mut self, line: &mut PlayedLine, decision: &Decision) -> Result<bool, Mishap> {
        let index = self.watcher.runner.find(decision);
        index.map_or(Ok(false), |index| self.decide(line, index).map(|()| true))
    }

    fn from(&self, line: PlayedLine) -> Attempt {
        let most_plies = self.root.0.len() + LONGEST_LINE;
        let cues = PastDecisions::default();
        Attempt { line, is_altered: false, cues, more_turns: 0, most_plies, is_blind: false, leanings: None }
    }

    /// A whole game at random, for what happens only late.
    pub fn blind(&self, turns: u32) -> Attempt {
        Attempt { more_turns: turns, most_plies: usize::MAX, is_blind: true, ..self.from(self.root.clone()) }
    }

    /// A line, and a turn or two more. What has just brought it on may do so again.
    pub fn onward(&mut self, old: &PlayedLine) -> Attempt {
        let repeated = old.0.len().saturating_sub(self.random.below(4) as usize).max(self.root.0.len());
        Attempt { cues: PastDecisions::of(old, repeated), more_turns: self.random.below(2), ..self.from(old.clone()) }
    }

    /// A line again, but for some of its plies.
    pub fn without(&self, old: &PlayedLine, plies: Range<usize>) -> Attempt {
        Attempt {
            cues: PastDecisions::of(old, plies.end),
            most_plies: old.0.len(),
            ..self.from(old.before(plies.start))
        }
    }

    /// With no old line, it starts afresh. Given the turns that matter in one, it mostly tries to shorten that.
    pub fn vary(&mut self, old: Option<&PlayedLine>, turns_that_matter: Option<[u64; 2]>) -> Attempt {
        let fresh = self.from(self.root.clone());
        let random = &mut self.random;
        let Some(old) = old.filter(|old| old.0.len() > self.root.0.len()) else {
            let longest = if random.below(10) == 0 { 150 } else { 20 };
            return Attempt { more_turns: 4 + random.below(longest), ..fresh };
        };
        let free = self.root.0.len()..old.0.len();
        let any_ply = free.start + random.below(free.len() as u32) as usize;
        match (turns_that_matter, random.below(10)) {
            (Some(turns), 0..=4) => {
                let first = if random.below(2) == 0 { free.start } else { any_ply };
                let cues = PastDecisions::hurried(old, first, turns, random);
                Attempt { line: old.before(first), cues, most_plies: free.end, ..fresh }
            }
            (Some(_), 5 | 6) => {
                let mut cues = PastDecisions::of(old, any_ply + 1);
                (0..random.below(3)).for_each(|_| cues.drop_one(random));
                Attempt { line: old.before(any_ply), cues, most_plies: free.end, ..fresh }
            }
            (_, 7) => {
                // One more decision just before an act may bring the other rule into it.
                let ply = free.end.saturating_sub(1 + random.below(3) as usize).max(free.start);
                let (line, cues) = (old.before(ply), PastDecisions::of(old, ply));
                Attempt { line, is_altered: true, cues, more_turns: random.below(2), ..fresh }
            }
            (_, 0..=6) => {
                let kept = free.end.saturating_sub(random.below(6) as usize).max(free.start);
                Attempt { line: old.before(kept), more_turns: 1 + random.below(8), ..fresh }
            }
            _ => {
                // Giving a rule's tag to another piece often makes the same moves meet.
                let hands_out = |ply: &usize| old.0[*ply].decision.is_some_and(|it| self.compass.names_own_word(&it));
                let handing: Vec<usize> = free.filter(hands_out).collect();
                let ply = handing.get(random.below(2 * handing.len() as u32) as usize).copied().unwrap_or(any_ply);
                let (line, cues) = (old.before(ply), PastDecisions::of(old, ply + 1));
                Attempt { line, is_altered: true, cues, more_turns: random.below(3), ..fresh }
            }
        }
    }

    /// Makes an attempt's next decision, and says whether it had one to make.
    pub fn advance(&mut self, attempt: &mut Attempt) -> Result<bool, Mishap> {
        let Attempt { line, cues, .. } = attempt;
        let info = self.game.info();
        if attempt.leanings.is_none() {
            self.spent += 1;
            self.stand_at(line)?;
            if let Some(seed) = &mut self.watcher.seed {
                *seed = self.random.below(SEEDS).into();
            }
        } else if line.last().ends_turn && cues.is_empty() {
            let Some(left) = attempt.more_turns.checked_sub(1) else { return Ok(false) };
            attempt.more_turns = left;
        }
        if self.watcher.runner.choices() == 0 || line.0.len() >= attempt.most_plies {
            return Ok(false);
        }
        // A rule that works only once may have to wait for its moment.
        let leanings = attempt.leanings.take().filter(|_| cues.is_hurried || self.random.below(8) > 0);
        let leanings = attempt.leanings.insert(leanings.unwrap_or_else(|| match cues.is_hurried {
            true => Leanings::IDLE,
            false => Leanings::draw(&mut self.random, info.cells.len()),
        }));
        let (runner, roster) = (&self.watcher.runner, &line.last().roster);
        let index = if let Some(luck) = self.watcher.next_luck(line).filter(|_| runner.status() == Status::Chance) {
            let drawn = self.game.random_decision(&line.last().state, &mut Random::stream(luck.seed, luck.draws));
            runner.find(&drawn.map_err(|fault| self.mishap(fault, line, None))?).unwrap_or_default()
        } else if attempt.is_blind {
            runner.random_choice(&mut self.random)
        } else {
            let cued = if std::mem::take(&mut attempt.is_altered) { None } else { cues.next(runner, roster) };
            cued.unwrap_or_else(|| {
                let singled_out =
                    if cues.is_hurried { cues.cast(roster) } else { recent_movers(line, info.players.len()) };
                self.compass.choose(runner, roster, &singled_out, leanings, &mut self.random)
            })
        };
        self.decide(line, index).map(|()| true)
    }

    fn decide(&mut self, line: &mut PlayedLine, index: u32) -> Result<(), Mishap> {
        let decision = self.watcher.runner.decision(index);
        self.spent += 1;
        self.watcher.extend(line, index).map_err(|fault| self.mishap(fault, line, Some(decision)))
    }

    fn mishap(&self, fault: Fault, line: &PlayedLine, last: Option<Decision>) -> Mishap {
        let seed = self.watcher.next_luck(line).map_or(0, |luck| luck.seed);
        Mishap { fault, decisions: line.decisions().chain(last).collect(), seed }
    }
}

/// The pieces that the last few decisions named first.
fn recent_movers(line: &PlayedLine, count: usize) -> Vec<u32> {
    let movers = line.0.windows(2).rev().filter_map(|pair| pair[0].roster.on(pair[1].decision?.cells().next()?));
    movers.take(count).map(|piece| piece.id).collect()
}
