//! How well the start of a typed line fits one decision.

use super::typed::{TypedWord, WordKind};
use model::ordering::Arrange;
use model::tiles::Placement;
use model::{Arg, Cell, Decision, Info};
use std::borrow::Cow;

/// The costs of the liberties that a reading may take. The cheapest reading of a line wins.
pub mod cost {
    pub const IMPLIED_STOP: u32 = 1;
    /// A name that is exactly that of a shared cell, taken for another board's.
    pub const OTHER_BOARD: u32 = 1;
    /// A `-` or `x` between two moves, or none within a chain.
    pub const ODD_JOINT: u32 = 2;
    /// Leaving out a word that it chose, or some of its cells.
    pub const PART_LEFT_OUT: u32 = 4;
    pub const CELLS_REVERSED: u32 = 6;
}

const WAYS: [&str; 8] = ["up", "down", "left", "right", "up_left", "up_right", "down_left", "down_right"];

/// Some tokens, read as one decision.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub length: usize,
    pub cost: u32,
    /// Whether its first cell was left out, being where the last leg ended.
    pub is_leg: bool,
}

/// Each way in which the first tokens can stand for a decision. `reached` is where the line's last move ended.
pub fn fits(info: &Info, decision: &Decision, tokens: &[TypedWord], reached: Option<Cell>) -> Vec<Fit> {
    if info.boards.len() == 1 && info.equipment.tiles.is_empty() {
        return fits_as_chosen(info, decision, tokens, reached);
    }
    let placement = info.placement(decision);
    let cells: Vec<Cell> = decision.cells().chain(placement.iter().flat_map(|it| it.cells.iter().copied())).collect();
    let (tokens, liberty) = on_its_boards(info, &cells, tokens);
    let mut found = fits_as_chosen(info, decision, &tokens, reached);
    if let Some(covering) = placement.and_then(|placement| fit_by_cover(info, decision, &placement, &tokens)) {
        found.retain(|fit| fit.length != covering.length || fit.cost < covering.cost);
        found.extend(found.iter().all(|fit| fit.length != covering.length).then_some(covering));
        found.arrange_by_key(|fit| fit.length);
    }
    found
        .iter_mut()
        .filter(|fit| liberty.is_some_and(|at| at < fit.length))
        .for_each(|fit| fit.cost += cost::OTHER_BOARD);
    found
}

/// The tokens, with each bare name taken for whichever of a decision's cells has it. The number is the place of the
/// first that was exactly another cell's name.
fn on_its_boards<'a>(info: &Info, cells: &[Cell], tokens: &'a [TypedWord]) -> (Cow<'a, [TypedWord]>, Option<usize>) {
    let (mut meant, mut liberty, mut taken) = (Cow::Borrowed(tokens), None, Vec::new());
    for (place, token) in tokens.iter().enumerate().filter(|_| info.boards.len() > 1) {
        let Some(first) = token.cell() else { continue };
        let named = || cells.iter().copied().filter(|&cell| info.has_label(cell, &token.text));
        let cell = named().find(|cell| !taken.contains(cell)).or_else(|| named().next()).unwrap_or(first);
        if cell != first {
            meant.to_mut()[place].kind = WordKind::Cell(cell);
            liberty = liberty.or(info.board_of(first).prefix.is_empty().then_some(place));
        }
        taken.push(cell);
    }
    (meant, liberty)
}

/// A tile may be placed by naming the cells that it covers, or enough of them, and not its turn.
fn fit_by_cover(info: &Info, decision: &Decision, placement: &Placement, tokens: &[TypedWord]) -> Option<Fit> {
    let action = &info.moves[decision.action.index()];
    let is_own_word =
        |text: &str| decision.args().iter().any(|arg| matches!(arg, Arg::Word(it) if info.word(*it) == text));
    let (mut left, mut length) = (placement.cells.clone(), 0);
    for token in tokens {
        match token.kind {
            WordKind::Cell(cell) if left.contains(&cell) => left.retain(|&other| other != cell),
            WordKind::Name if (length == 0 && token.text == action.name) || is_own_word(&token.text) => {}
            WordKind::Break => break,
            _ => return None,
        }
        length += 1;
    }
    let cost = if left.is_empty() && placement.cells.len() > 1 { 0 } else { cost::PART_LEFT_OUT };
    (left.len() < placement.cells.len()).then_some(Fit { length, cost, is_leg: false })
}

fn fits_as_chosen(info: &Info, decision: &Decision, tokens: &[TypedWord], reached: Option<Cell>) -> Vec<Fit> {
    let action = &info.moves[decision.action.index()];
    let could_be = |cell, arg: &Arg| *arg == Arg::Cell(cell) || matches!(arg, Arg::Number(_));
    if tokens.first().and_then(TypedWord::cell).is_some_and(|cell| !decision.args().iter().any(|it| could_be(cell, it)))
    {
        return Vec::new();
    }
    let cells: Vec<Cell> = decision.cells().collect();
    let mut words: Vec<String> = decision.args().iter().filter_map(|arg| word_of(info, arg)).collect();
    let mut needed: Vec<String> = without_ways(info, decision).filter_map(|arg| word_of(info, arg)).collect();
    let (mut typed, mut is_named, mut found) = (Vec::new(), false, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            WordKind::Cell(cell) if cells.contains(&cell) && typed.len() < cells.len() => typed.push(cell),
            WordKind::Name if index == 0 && token.text == action.name => is_named = true,
            // Where cells have numbers, a number may be either.
            WordKind::Name | WordKind::Cell(_) if words.contains(&token.text) => {
                let first = words.iter().position(|word| *word == token.text);
                // Two numbers, or two ways, must come in their order.
                words.drain(..=first.unwrap_or_default());
                if let Some(at) = needed.iter().position(|word| *word == token.text) {
                    needed.remove(at);
                }
            }
            _ => break,
        }
        let next = tokens.get(index + 1);
        let starts_a_move =
            |text: &String| info.moves.iter().any(|action| action.name == *text) && !info.words.contains(text);
        let is_last = next.is_none_or(|next| next.kind == WordKind::Break || starts_a_move(&next.text));
        let ends_at = |last: &Cell| cells.len() > 1 && cells.last() == Some(last);
        let (cost, is_leg) = match typed.as_slice() {
            all if all == cells && (index > 0 || !is_named || decision.args().is_empty()) => (0, false),
            [from, to] if *from == cells[0] && ends_at(to) => (0, false),
            [to] if ends_at(to) && reached == Some(cells[0]) => (0, true),
            [to] if is_last && ends_at(to) => (cost::PART_LEFT_OUT, false),
            [from] if is_last && is_named && *from == cells[0] => (cost::PART_LEFT_OUT, false),
            [] if is_last => (cost::PART_LEFT_OUT, false),
            [one, other] if [*other, *one] == *cells && !has_destination(info, decision) => {
                (cost::CELLS_REVERSED, false)
            }
            _ => continue,
        };
        // Only two cells imply a way, so one that is typed next is meant for this decision.
        let is_way_next = next.is_some_and(|next| WAYS.contains(&next.text.as_str()));
        if is_way_next && cells.len() < 2 && is_named && words.iter().any(|word| WAYS.contains(&word.as_str())) {
            continue;
        }
        if needed.is_empty() || is_last {
            let cost = cost + if needed.is_empty() { 0 } else { cost::PART_LEFT_OUT };
            found.push(Fit { length: index + 1, cost, is_leg });
        }
    }
    found
}

/// Whether it chooses a `to`, the name that the built-in actions give to where a piece goes.
pub fn has_destination(info: &Info, decision: &Decision) -> bool {
    info.moves[decision.action.index()].params.iter().any(|param| param == "to")
}

/// Where it takes a piece from, and where to.
pub fn journey(info: &Info, decision: &Decision) -> Option<(Cell, Cell)> {
    let mut cells = decision.cells();
    cells.next().zip(cells.next_back()).filter(|_| has_destination(info, decision))
}

/// The text of a value that is not a cell.
pub fn word_of(info: &Info, arg: &Arg) -> Option<String> {
    match *arg {
        Arg::Cell(_) => None,
        Arg::Word(word) => Some(info.word(word).to_owned()),
        Arg::Number(number) => Some(number.to_string()),
    }
}

/// The values that it chose, but for its ways.
pub fn without_ways<'a>(info: &'a Info, decision: &'a Decision) -> impl Iterator<Item = &'a Arg> {
    decision.args().iter().filter(|arg| !is_way(info, arg))
}

/// Whether a chosen value is a direction, which the cells usually imply.
pub fn is_way(info: &Info, arg: &Arg) -> bool {
    matches!(arg, Arg::Word(word) if WAYS.contains(&info.word(*word)))
}
