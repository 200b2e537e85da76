//! The search for one pair. Each attempt takes a line that got somewhere, and lengthens, alters or shortens it.

use super::act::{Closeness, Meeting};
use super::archive::Archive;
use super::cues::Cues;
use super::line::{PlayedLine, Watcher};
use super::order::Reordering;
use super::party::Profile;
use super::steer::{Compass, Leanings};
use super::{Inquiry, Mishap};
use game::Fault;
use model::platform::Deadline;
use model::{ClauseId, Decision, Random};
use std::collections::{BTreeMap, BTreeSet};

/// A longer game would be no use as an example.
const LONGEST_LINE: usize = 400;
/// How often each kind of act is sure to be tried in the other load order.
const ORDER_TRIALS: u32 = 8;

pub struct PairSearch<'a> {
    inquiry: &'a Inquiry<'a>,
    watcher: Watcher<'a>,
    compass: Compass<'a>,
    reordering: Option<&'a Reordering>,
    random: Random,
    /// The opening, which every line starts with.
    root: PlayedLine,
    archive: Archive,
    order_trials: BTreeMap<Occasion, u32>,
    /// Decisions tried so far, and by the time that an example was last bettered.
    spent: u64,
    spent_at_best: u64,
    haul: Haul,
}

#[derive(Default)]
pub struct Haul {
    /// The closest meeting, and the plainest game that goes otherwise in the other load order.
    pub closest: Option<Example>,
    pub order_witness: Option<Example>,
    pub has_acted: [bool; 2],
    pub was_cut_short: bool,
}

/// A line whose last turn is of interest.
#[derive(Clone)]
pub struct Example {
    pub line: PlayedLine,
    pub meeting: Option<Meeting>,
}

/// A kind of act that may depend on the load order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occasion {
    clause: Option<ClauseId>,
    /// Whether it is on a piece that concerns the other rule, which it may have kept from acting.
    concerns_the_other: bool,
    closeness: Option<Closeness>,
}

/// How to play on from the part of an old line that is kept.
struct Retry {
    line: PlayedLine,
    /// Whether the first decision is chosen afresh.
    is_altered: bool,
    cues: Cues,
    /// How many turns to play after the cues.
    more_turns: u32,
    most_plies: usize,
}

impl Example {
    pub fn closeness(&self) -> Option<Closeness> {
        self.meeting.map(|meeting| meeting.closeness)
    }

    /// As counts of the turns completed before them.
    pub fn turns_that_matter(&self) -> [u64; 2] {
        self.meeting.map_or([self.line.last().turn; 2], |meeting| meeting.turns)
    }
}

impl<'a> PairSearch<'a> {
    pub fn new(
        inquiry: &'a Inquiry,
        profiles: &'a [Profile; 2],
        reordering: Option<&'a Reordering>,
        random: Random,
    ) -> Result<Self, Mishap> {
        let mut watcher = Watcher::new(inquiry.plain, profiles);
        let root = watcher.start().map_err(|fault| Mishap { fault, decisions: Vec::new() })?;
        let mut search = Self {
            inquiry,
            watcher,
            compass: Compass::new(inquiry.plain.info(), profiles),
            reordering,
            random,
            root: root.clone(),
            archive: Archive::default(),
            order_trials: BTreeMap::new(),
            spent: 0,
            spent_at_best: 0,
            haul: Haul::default(),
        };
        let mut line = root;
        for decision in inquiry.opening {
            let Some(index) = search.watcher.runner.find(decision) else { break };
            search.decide(&mut line, index)?;
        }
        // An example must hold the whole opening.
        for example in search.haul.closest.iter_mut().chain(&mut search.haul.order_witness) {
            example.line = line.clone();
        }
        search.archive = Archive::default();
        search.root = line;
        Ok(search)
    }

    pub fn run(mut self, deadline: Deadline) -> Result<Haul, Mishap> {
        while !self.is_done() && !self.haul.was_cut_short {
            let retry = self.vary();
            self.spent += 1;
            self.play(retry, deadline)?;
        }
        Ok(self.haul)
    }

    /// The best kind of meeting ends the search early, once the examples have stopped getting shorter.
    fn is_done(&self) -> bool {
        let effort = self.inquiry.effort;
        let is_closest = self.haul.closest.as_ref().and_then(Example::closeness) >= Some(Closeness::Piece);
        let is_order_known = self.haul.order_witness.is_some() || self.reordering.is_none() || self.spent > effort / 2;
        self.spent >= effort || is_closest && is_order_known && self.spent - self.spent_at_best > effort / 4
    }

    fn vary(&mut self) -> Retry {
        let random = &mut self.random;
        let is_late = self.spent > self.inquiry.effort / 5 * 4;
        let examples: Vec<_> = self.haul.closest.iter().chain(&self.haul.order_witness).collect();
        let example =
            examples.get(random.below(examples.len() as u32) as usize).filter(|_| is_late || random.below(4) == 0);
        let old = example
            .map(|example| &example.line)
            .or_else(|| (random.below(8) > 0).then(|| self.archive.pick(random))?);
        let most_plies = self.root.0.len() + LONGEST_LINE;
        let from = |line| Retry { line, is_altered: false, cues: Cues::default(), more_turns: 0, most_plies };
        let Some(old) = old.filter(|old| old.0.len() > self.root.0.len()) else {
            let longest = if random.below(10) == 0 { 150 } else { 20 };
            return Retry { more_turns: 4 + random.below(longest), ..from(self.root.clone()) };
        };
        let free = self.root.0.len()..old.0.len();
        let any_ply = free.start + random.below(free.len() as u32) as usize;
        let before = |ply: usize| from(PlayedLine(old.0[..ply].to_vec()));
        match (example, random.below(10)) {
            (Some(example), 0..=4) => {
                let first = if random.below(2) == 0 { free.start } else { any_ply };
                let cues = Cues::hurried(old, first, example.turns_that_matter(), random);
                Retry { cues, most_plies: free.end, ..before(first) }
            }
            (Some(_), 5 | 6) => {
                let mut cues = Cues::of(old, any_ply + 1);
                (0..random.below(3)).for_each(|_| cues.drop_one(random));
                Retry { cues, most_plies: free.end, ..before(any_ply) }
            }
            (_, 7) => {
                // One more decision just before an act may bring the other rule into it.
                let ply = free.end.saturating_sub(1 + random.below(3) as usize).max(free.start);
                Retry { is_altered: true, cues: Cues::of(old, ply), more_turns: random.below(2), ..before(ply) }
            }
            (_, 0..=6) => {
                let kept = free.end.saturating_sub(random.below(6) as usize).max(free.start);
                Retry { more_turns: 1 + random.below(8), ..before(kept) }
            }
            _ => {
                // Giving a rule's tag to another piece often makes the same moves meet.
                let hands_out = |ply: &usize| old.0[*ply].decision.is_some_and(|it| self.compass.names_own_word(&it));
                let handing: Vec<usize> = free.filter(hands_out).collect();
                let ply = handing.get(random.below(2 * handing.len() as u32) as usize).copied().unwrap_or(any_ply);
                Retry { is_altered: true, cues: Cues::of(old, ply + 1), more_turns: random.below(3), ..before(ply) }
            }
        }
    }

    fn play(&mut self, retry: Retry, deadline: Deadline) -> Result<(), Mishap> {
        let Retry { mut line, mut is_altered, mut cues, mut more_turns, most_plies } = retry;
        let info = self.inquiry.plain.info();
        let mut leanings =
            if cues.is_hurried { Leanings::IDLE } else { Leanings::draw(&mut self.random, info.cells.len()) };
        self.watcher.runner.load(&line.last().state).map_err(|fault| mishap(fault, &line, None))?;
        self.haul.was_cut_short = deadline.has_passed();
        while self.watcher.runner.choices() > 0 && line.0.len() < most_plies && !deadline.has_passed() {
            // A rule that works only once may have to wait for its moment.
            if !cues.is_hurried && self.random.below(8) == 0 {
                leanings = Leanings::draw(&mut self.random, info.cells.len());
            }
            let (runner, roster) = (&self.watcher.runner, &line.last().roster);
            let cued = if std::mem::take(&mut is_altered) { None } else { cues.next(runner, roster) };
            let index = cued.unwrap_or_else(|| {
                let singled_out =
                    if cues.is_hurried { cues.cast(roster) } else { recent_movers(&line, info.players.len()) };
                self.compass.choose(runner, roster, &singled_out, &leanings, &mut self.random)
            });
            self.decide(&mut line, index)?;
            if line.last().ends_turn && cues.is_empty() {
                let Some(left) = more_turns.checked_sub(1) else { break };
                more_turns = left;
            }
        }
        Ok(())
    }

    fn decide(&mut self, line: &mut PlayedLine, index: u32) -> Result<(), Mishap> {
        let decision = self.watcher.runner.decision(index);
        self.watcher.extend(line, index).map_err(|fault| mishap(fault, line, Some(decision)))?;
        self.spent += 1;
        let last = line.last();
        last.acts.iter().for_each(|act| self.haul.has_acted[act.side] = true);
        if last.ends_turn {
            self.archive.offer(line, &mut self.random);
            self.keep_if_closest(line);
            self.keep_if_order_matters(line);
        }
        Ok(())
    }

    fn keep_if_closest(&mut self, line: &PlayedLine) {
        let Some(meeting) = line.last().meeting else { return };
        let is_bettered = |best: &Example| match Some(meeting.closeness).cmp(&best.closeness()) {
            std::cmp::Ordering::Equal => line.bulk() < best.line.bulk(),
            order => order.is_gt(),
        };
        if self.haul.closest.as_ref().is_none_or(is_bettered) {
            self.haul.closest = Some(Example { line: line.clone(), meeting: Some(meeting) });
            self.spent_at_best = self.spent;
        }
    }

    /// The two need not both act: the one that goes first may leave the other nothing to do.
    fn keep_if_order_matters(&mut self, line: &PlayedLine) {
        let (Some(reordering), meeting) = (self.reordering, line.last().meeting) else { return };
        let witness = self.haul.order_witness.as_ref();
        if witness.is_some_and(|witness| witness.line.bulk() <= line.bulk()) {
            return;
        }
        let acts = line.0[line.last().turn_began + 1..].iter().flat_map(|ply| &ply.acts);
        let occasions: Vec<_> = acts
            .map(|act| Occasion {
                clause: act.kind.clause(),
                concerns_the_other: act
                    .spots
                    .iter()
                    .filter_map(|spot| spot.piece)
                    .any(|piece| piece.concerns[1 - act.side]),
                closeness: meeting.map(|meeting| meeting.closeness),
            })
            .collect();
        let trials = |occasion: &Occasion| self.order_trials.get(occasion).copied().unwrap_or_default();
        // An occasion that has shown nothing is tried ever more rarely.
        let Some(fewest) = occasions.iter().map(trials).min() else { return };
        if self.random.below(1 + fewest.saturating_sub(ORDER_TRIALS).pow(2)) > 0 {
            return;
        }
        self.spent += line.0.len() as u64 / 2;
        let matters = reordering.changes(self.inquiry.plain, line);
        for occasion in BTreeSet::from_iter(occasions) {
            let trials = self.order_trials.entry(occasion).or_default();
            *trials = if matters { 0 } else { (*trials + 1).min(u16::MAX.into()) };
        }
        if matters {
            self.haul.order_witness = Some(Example { line: line.clone(), meeting });
            self.spent_at_best = self.spent;
        }
    }
}

/// The pieces that the last few decisions named first.
fn recent_movers(line: &PlayedLine, count: usize) -> Vec<u32> {
    let movers = line.0.windows(2).rev().filter_map(|pair| pair[0].roster.on(pair[1].decision?.cells().next()?));
    movers.take(count).map(|piece| piece.id).collect()
}

fn mishap(fault: Fault, line: &PlayedLine, last: Option<Decision>) -> Mishap {
    Mishap { fault, decisions: line.decisions().chain(last).collect() }
}
