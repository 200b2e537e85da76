//! The shortest natural way to write each legal decision.

use super::TypedLine;
use super::fit::{fits, has_destination, without_ways, word_of};
use crate::{Game, View};
use model::{Arg, Cell, Decision, Info};

/// Each form is checked against every other decision, so longer lists keep their exact texts.
const MOST_SHORTENED: usize = 1000;

/// For each of the legal decisions, a text that reads back as it and as no other: `c3-d4`, `c3xe5`, `d4`, `equip armor e2`.
pub fn short_forms(game: &Game, view: &View, legal: &[Decision]) -> Vec<String> {
    let info = game.info();
    let is_unique = |text: &String| {
        let Ok(TypedLine(tokens)) = TypedLine::parse(info, text) else { return false };
        let fits_whole = |other: &&Decision| {
            fits(info, other, &tokens, None).iter().any(|fit| fit.length == tokens.len() && fit.cost == 0)
        };
        legal.iter().filter(fits_whole).count() == 1
    };
    let shorten = |decision: &Decision| {
        let namings = [Info::label, Info::cell].into_iter().take(info.boards.len());
        let forms = namings.filter(|_| legal.len() <= MOST_SHORTENED).map(|name| forms(game, view, decision, name));
        forms.flatten().find(is_unique).unwrap_or_else(|| game.decision_text(decision))
    };
    legal.iter().map(shorten).collect()
}

/// Shortest first. `name` gives a cell's, with or without its board.
fn forms(game: &Game, view: &View, decision: &Decision, name: fn(&Info, Cell) -> &str) -> Vec<String> {
    let info = game.info();
    let action = &info.moves[decision.action.index()];
    let cells: Vec<Cell> = decision.cells().collect();
    let text = |arg: &Arg| match arg {
        Arg::Cell(cell) => Some(name(info, *cell).to_owned()),
        other => word_of(info, other),
    };
    let named = |rest: Vec<String>| [vec![action.name.clone()], rest].concat().join(" ");
    let words = without_ways(info, decision).filter_map(|arg| word_of(info, arg));
    let path = match cells[..] {
        [only] if decision.args().len() == 1 => name(info, only).to_owned(),
        [from, .., to] if has_destination(info, decision) => {
            let owner = |cell: &Cell| view.pieces.iter().find(|piece| piece.cell == *cell).map(|piece| piece.owner);
            let meets_a_rival = cells[1..].iter().any(|cell| owner(cell).is_some() && owner(cell) != owner(&from));
            format!("{}{}{}", name(info, from), if meets_a_rival { 'x' } else { '-' }, name(info, to))
        }
        _ => return vec![named(without_ways(info, decision).filter_map(text).collect())],
    };
    let bare: Vec<String> = [path].into_iter().chain(words).collect();
    let is_plain_move = !action.is_free && (cells.len() > 1 || has_destination(info, decision));
    is_plain_move.then(|| bare.join(" ")).into_iter().chain([named(bare)]).collect()
}
