//! The search for one pair: it keeps the lines in which the two meet, depend on their order, or fail to act.

use super::act::{Closeness, Meeting, RuleAct};
use super::archive::Archive;
use super::explorer::{Attempt, Explorer};
use super::line::{Headway, PlayedLine};
use super::omissions::{Omission, OmissionFinder};
use super::order::Reordering;
use super::party::{Party, RuleProfile};
use super::{InterplayPlan, Mishap};
use model::platform::Deadline;
use model::{Cell, ClauseId, Random};
use std::collections::{BTreeMap, BTreeSet};

/// How often each question is sure to be asked of each kind of act.
const SURE_TRIALS: u32 = 8;

pub struct PairSearch<'a> {
    inquiry: &'a InterplayPlan<'a>,
    explorer: Explorer<'a>,
    finder: OmissionFinder<'a>,
    reordering: Option<&'a Reordering>,
    archive: Archive<Headway>,
    /// How often in a row each occasion has shown nothing.
    trials: BTreeMap<Occasion, u32>,
    /// Decisions tried by the time that an example was last bettered.
    spent_at_best: u64,
    haul: Haul,
}

#[derive(Default)]
pub struct Haul {
    /// The closest meeting, and the plainest game that goes otherwise in the other load order.
    pub closest: Option<Example>,
    pub order_witness: Option<Example>,
    /// By [`Omission::sort`].
    pub omissions: BTreeMap<(usize, bool), (Omission, Example)>,
    pub has_acted: [bool; 2],
    pub was_cut_short: bool,
}

/// A line whose last turn is of interest.
#[derive(Clone)]
pub struct Example {
    pub line: PlayedLine,
    pub meeting: Option<Meeting>,
}

/// What takes more play to find out about a turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sought {
    Order,
    Slip,
    HoldingBack,
}

/// A kind of act about which a question is asked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occasion {
    question: Sought,
    side: usize,
    cell: Option<Cell>,
    clause: Option<ClauseId>,
    /// Whether it is on a piece that concerns the other rule, which it may have kept from acting.
    concerns_the_other: bool,
    closeness: Option<Closeness>,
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
        inquiry: &'a InterplayPlan,
        pair: [&'a Party; 2],
        profiles: &'a [RuleProfile; 2],
        reordering: Option<&'a Reordering>,
        random: Random,
    ) -> Result<Self, Mishap> {
        let mut search = Self {
            inquiry,
            explorer: Explorer::new(inquiry.plain, profiles, random, None)?,
            finder: OmissionFinder::new(inquiry.plain, pair, profiles),
            reordering,
            archive: Archive::default(),
            trials: BTreeMap::new(),
            spent_at_best: 0,
            haul: Haul::default(),
        };
        let mut line = search.explorer.root.clone();
        for decision in inquiry.opening {
            if !search.explorer.follow(&mut line, decision)? {
                break;
            }
            search.take_stock(&line)?;
        }
        // An example must hold the whole opening.
        for example in search.haul.closest.iter_mut().chain(&mut search.haul.order_witness) {
            example.line = line.clone();
        }
        search.haul.omissions.retain(|_, (_, example)| example.line.0.len() == line.0.len());
        search.archive = Archive::default();
        search.explorer.root = line;
        Ok(search)
    }

    pub fn run(mut self, deadline: Deadline) -> Result<Haul, Mishap> {
        while !self.is_done() && !self.haul.was_cut_short {
            let mut attempt = self.vary();
            while !deadline.has_passed() && self.explorer.advance(&mut attempt)? {
                self.take_stock(&attempt.line)?;
            }
            self.haul.was_cut_short = deadline.has_passed();
        }
        Ok(self.haul)
    }

    /// The best kind of meeting ends the search early, once the examples have stopped getting shorter.
    fn is_done(&self) -> bool {
        let effort = self.inquiry.effort;
        let is_closest = self.haul.closest.as_ref().and_then(Example::closeness) >= Some(Closeness::Piece);
        let spent = self.explorer.spent;
        let is_order_known = self.haul.order_witness.is_some() || self.reordering.is_none();
        let is_all_known = is_order_known && !self.finder.may_slip() || spent > effort / 2;
        spent >= effort || is_closest && is_all_known && spent - self.spent_at_best > effort / 4
    }

    fn vary(&mut self) -> Attempt {
        let is_late = self.explorer.spent > self.inquiry.effort / 5 * 4;
        let random = &mut self.explorer.random;
        let omissions = self.haul.omissions.values().map(|(_, example)| example);
        let examples: Vec<_> = self.haul.closest.iter().chain(&self.haul.order_witness).chain(omissions).collect();
        let example =
            examples.get(random.below(examples.len() as u32) as usize).filter(|_| is_late || random.below(4) == 0);
        let old = example
            .map(|example| &example.line)
            .or_else(|| (random.below(8) > 0).then(|| self.archive.pick(random))?);
        self.explorer.vary(old, example.map(|example| example.turns_that_matter()))
    }

    fn take_stock(&mut self, line: &PlayedLine) -> Result<(), Mishap> {
        let last = line.last();
        last.acts.iter().for_each(|act| self.haul.has_acted[act.side] = true);
        if last.ends_turn {
            self.archive.offer(last.progress, line, &mut self.explorer.random);
            self.keep_if_closest(line);
            self.keep_if_order_matters(line);
            (0..2).try_for_each(|side| self.keep_if_omitted(line, side))?;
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
            self.spent_at_best = self.explorer.spent;
        }
    }

    /// The two need not both act: the one that goes first may leave the other nothing to do.
    fn keep_if_order_matters(&mut self, line: &PlayedLine) {
        let Some(reordering) = self.reordering else { return };
        let witness = self.haul.order_witness.as_ref();
        if witness.is_some_and(|witness| witness.line.bulk() <= line.bulk()) {
            return;
        }
        let occasions = occasions(line, Sought::Order, |_| true);
        if !self.is_worth_trying(&occasions) {
            return;
        }
        self.explorer.spent += line.0.len() as u64 / 2;
        let matters = reordering.changes(self.inquiry.plain, line);
        self.note_trial(occasions, matters);
        if matters {
            self.haul.order_witness = Some(Example { line: line.clone(), meeting: line.last().meeting });
        }
    }

    /// Looks for what the rule on one side fails to do in a turn in which the other acts.
    fn keep_if_omitted(&mut self, line: &PlayedLine, side: usize) -> Result<(), Mishap> {
        for is_held_back in [false, true] {
            let known = self.haul.omissions.get(&(side, is_held_back));
            if known.is_some_and(|(_, example)| example.line.bulk() <= line.bulk()) {
                continue;
            }
            let is_cause =
                |act: &RuleAct| act.side != side && !act.kind.prevents() && line.is_move(act) != is_held_back;
            let occasions = occasions(line, if is_held_back { Sought::HoldingBack } else { Sought::Slip }, is_cause);
            if !self.is_worth_trying(&occasions) {
                continue;
            }
            self.explorer.spent += 1;
            let kind = match is_held_back {
                true => self.finder.holding_back(line, side),
                false => self.finder.slip(&mut self.explorer, line, side)?,
            };
            self.explorer.stand_at(line)?;
            self.note_trial(occasions, kind.is_some());
            if let Some(kind) = kind {
                let example = Example { line: line.clone(), meeting: None };
                self.haul.omissions.insert((side, is_held_back), (Omission { side, kind }, example));
            }
        }
        Ok(())
    }

    /// An occasion that has shown nothing is tried ever more rarely.
    fn is_worth_trying(&mut self, occasions: &BTreeSet<Occasion>) -> bool {
        let fewest = occasions.iter().map(|occasion| self.trials.get(occasion).copied().unwrap_or_default()).min();
        fewest.is_some_and(|fewest| self.explorer.random.below(1 + fewest.saturating_sub(SURE_TRIALS).pow(2)) == 0)
    }

    fn note_trial(&mut self, occasions: BTreeSet<Occasion>, has_found: bool) {
        for occasion in occasions {
            let trials = self.trials.entry(occasion).or_default();
            *trials = if has_found { 0 } else { (*trials + 1).min(u16::MAX.into()) };
        }
        if has_found {
            self.spent_at_best = self.explorer.spent;
        }
    }
}

/// For some of the acts in a line's last turn.
fn occasions(line: &PlayedLine, question: Sought, is_wanted: impl Fn(&RuleAct) -> bool) -> BTreeSet<Occasion> {
    let (last, turn) = (line.last(), line.last().turn_began + 1..line.0.len());
    let occasion = |act: &RuleAct| Occasion {
        question,
        side: act.side,
        clause: act.kind.clause(),
        concerns_the_other: act.spots.iter().filter_map(|spot| spot.piece).any(|piece| piece.concerns[1 - act.side]),
        closeness: last.meeting.map(|meeting| meeting.closeness),
        // A slip shows only beside another move, so each place is an occasion of its own.
        cell: act.spots.last().map(|spot| spot.cell).filter(|_| question == Sought::Slip),
    };
    line.0[turn].iter().flat_map(|ply| &ply.acts).filter(|act| is_wanted(act)).map(occasion).collect()
}
