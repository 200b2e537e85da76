//! A number for every decision, which depends on the rules and on no state.
//!
//! A decision's number tells its move and the values that mostly fix it: `jump b6 down_right c5 d4` is `jump b6 d4`.
//! Where several legal decisions share a number, further actions tell them apart, one value at a time.

use crate::Game;
use language::check::tree::StatementKind;
use machine::program::Source;
use model::board::{Place, Way};
use model::source::Diagnostics;
use model::{Arg, Cell, Decision, Info, MoveId, Word};
use std::collections::{BTreeMap, BTreeSet};

const MOST_ACTIONS_PER_MOVE: usize = 1 << 18;
/// Of a number that is worked out in play, those below this have an action each, and all others share one.
const SMALL_NUMBERS: i32 = 32;

pub struct Numbering {
    blocks: Vec<Block>,
    /// What follows the blocks: each of these values, and then the lower and the upper half of any others.
    details: Vec<Arg>,
    first_detail: usize,
    pub count: usize,
}

/// The numbers of one move.
struct Block {
    action: MoveId,
    first: usize,
    digits: Vec<Digit>,
}

/// One of a move's values, as a digit of its number.
struct Digit {
    place: usize,
    /// In order.
    values: Vec<Arg>,
    /// Whether there is one more for all other values.
    is_open: bool,
}

/// What the compiled offers show that one of a move's values can be.
#[derive(Default)]
struct Domain {
    values: BTreeSet<Arg>,
    is_cell: bool,
    is_open: bool,
}

impl Numbering {
    /// For the players' decisions, or for chance's.
    pub fn new(game: &Game, is_for_chance: bool) -> Result<Self, Diagnostics> {
        let (info, mut by_chance, mut chance_may_stop) = (game.info(), BTreeSet::new(), false);
        game.rulebook().walk_statements(&mut |_, statement| {
            if let StatementKind::Choose(question) = &statement.kind {
                by_chance.extend(question.is_random.then_some(question.id));
                chance_may_stop |= question.is_random && question.is_optional;
            }
        });
        by_chance.extend(game.rulebook().draw.iter().map(|draw| draw.question.id));
        let mut moves: BTreeMap<MoveId, Vec<Domain>> = BTreeMap::new();
        // The plain program, so that a better optimiser changes no number.
        let plain = game.plain()?;
        let program = &plain.0.program;
        for offer in program.offers.iter().filter(|offer| offer.refusal.is_none()) {
            if by_chance.contains(&offer.action) == is_for_chance
                || (chance_may_stop && offer.action == Decision::STOP.action)
            {
                let domains = moves.entry(offer.action).or_default();
                domains.resize_with(domains.len().max(offer.args.len()), Domain::default);
                domains
                    .iter_mut()
                    .zip(&offer.args)
                    .for_each(|(domain, &source)| domain.admit(source, &program.number_tables));
            }
        }
        Ok(Self::of_moves(info, moves))
    }

    fn of_moves(info: &Info, moves: BTreeMap<MoveId, Vec<Domain>>) -> Self {
        let in_sight =
            (0..).map(Cell).zip(&info.cells).filter(|(_, cell)| !matches!(cell.place, Place::Beneath { .. }));
        let cells: Vec<Arg> = in_sight.map(|(cell, _)| Arg::Cell(cell)).collect();
        let (mut blocks, mut details, mut count, mut has_halves) = (Vec::new(), BTreeSet::new(), 0, false);
        for (action, mut domains) in moves {
            for domain in domains.iter_mut().filter(|domain| domain.is_cell) {
                domain.values.extend(&cells);
                domain.is_open = cells.len() < info.cells.len();
            }
            let block = Block { action, first: count, digits: digits(info, &domains) };
            for (place, domain) in domains.iter().enumerate() {
                if domain.is_open || block.digits.iter().all(|digit| digit.place != place) {
                    details.extend(domain.values.iter().filter(|value| !matches!(value, Arg::Number(_))));
                    has_halves |= domain.is_open || domain.values.iter().any(|value| matches!(value, Arg::Number(_)));
                }
            }
            count += block.digits.iter().map(Digit::base).product::<usize>();
            blocks.push(block);
        }
        let (details, first_detail) = (Vec::from_iter(details), count);
        Self { blocks, count: count + details.len() + 2 * usize::from(has_halves), details, first_detail }
    }

    /// The action of each candidate. Once one has been taken, the candidates are those that had it.
    pub fn actions(&self, candidates: &[Decision], has_begun: bool) -> Vec<usize> {
        if !has_begun {
            return candidates.iter().map(|decision| self.first_action(decision)).collect();
        }
        let differ = |&place: &usize| candidates.iter().any(|other| other.args()[place] != candidates[0].args()[place]);
        let Some(place) = (0..candidates[0].args().len()).find(differ) else { return Vec::new() };
        let values: BTreeSet<Arg> = candidates.iter().map(|decision| decision.args()[place]).collect();
        let middle = values.iter().nth(values.len() / 2);
        let half = |value: &Arg| self.details.len() + usize::from(Some(value) >= middle);
        let detail = |value: &Arg| self.details.binary_search(value).unwrap_or_else(|_| half(value));
        candidates.iter().map(|decision| self.first_detail + detail(&decision.args()[place])).collect()
    }

    fn first_action(&self, decision: &Decision) -> usize {
        let block = self.blocks.iter().find(|block| block.action == decision.action).expect("it was offered");
        let append = |number: usize, digit: &Digit| {
            let value = digit.values.binary_search(&decision.args()[digit.place]).unwrap_or(digit.values.len());
            number * digit.base() + value
        };
        block.first + block.digits.iter().fold(0, append)
    }

    /// What an action means in any state: `jump b6 d4`, `by c5`. `None` if there is no such action.
    pub fn text(&self, info: &Info, action: usize) -> Option<String> {
        if action >= self.first_detail {
            let detail =
                self.details.get(action - self.first_detail).map(|&value| format!("by {}", text_of(info, value)));
            let half = if action + 1 == self.count { "by the upper half" } else { "by the lower half" };
            return detail.or((action < self.count).then(|| half.into()));
        }
        let block = &self.blocks[self.blocks.partition_point(|block| block.first <= action) - 1];
        let (mut rest, mut words) = (action - block.first, Vec::new());
        for digit in block.digits.iter().rev() {
            words.push(digit.values.get(rest % digit.base()).map_or("other".into(), |&value| text_of(info, value)));
            rest /= digit.base();
        }
        words.push(info.moves[block.action.index()].name.clone());
        words.reverse();
        Some(words.join(" "))
    }
}

impl Domain {
    fn admit(&mut self, source: Source, tables: &[Vec<i64>]) {
        match source {
            Source::PickedWord { among, .. } | Source::KeptWord { among, .. } => {
                self.values.extend(tables[usize::from(among)].iter().map(|&word| Arg::Word(Word(word as u16))));
            }
            Source::Word(word) => self.values.extend([Arg::Word(Word(word))]),
            Source::Number(number) => self.values.extend([Arg::Number(number)]),
            Source::KeptNumber(_) => {
                self.is_open = true;
                self.values.extend((0..SMALL_NUMBERS).map(Arg::Number));
            }
            _ => self.is_cell = true,
        }
    }
}

impl Digit {
    fn base(&self) -> usize {
        self.values.len() + usize::from(self.is_open)
    }
}

/// Between a first and a last cell, the way and the other cells nearly always follow from those two.
fn digits(info: &Info, domains: &[Domain]) -> Vec<Digit> {
    let cells: Vec<usize> = (0..domains.len()).filter(|&place| domains[place].is_cell).collect();
    let is_way = |value: &Arg| matches!(value, Arg::Word(word) if Way::named(&info.words[word.index()]).is_some());
    let follows = |place: usize| match cells[..] {
        [first, .., last] if domains[place].is_cell => place != first && place != last,
        [_, _, ..] => domains[place].values.iter().all(is_way),
        _ => false,
    };
    let (mut digits, mut count) = (Vec::new(), 1);
    for (place, domain) in domains.iter().enumerate().filter(|(place, _)| !follows(*place)) {
        let digit = Digit { place, values: domain.values.iter().copied().collect(), is_open: domain.is_open };
        if count * digit.base() <= MOST_ACTIONS_PER_MOVE {
            count *= digit.base();
            digits.push(digit);
        }
    }
    digits
}

fn text_of(info: &Info, value: Arg) -> String {
    match value {
        Arg::Cell(cell) => info.cells[cell.index()].name.clone(),
        Arg::Word(word) => info.words[word.index()].clone(),
        Arg::Number(number) => number.to_string(),
    }
}
