//! Says what a game is played with.

use crate::lower::ground::Ground;
use language::check::Rulebook;
use model::NameKind;
use model::equipment::{BoardStyle, Card, Equipment, StoreStyle};

pub fn equipment(ground: &Ground, book: &Rulebook, cards: Vec<Card>) -> Equipment {
    let board = &ground.board;
    let joined = board.own_cells().filter(|_| board.graph.is_some()).flat_map(|cell| {
        board
            .ways()
            .filter_map(move |way| board.next(cell, way))
            .filter(move |&other| cell < other)
            .map(move |other| (cell, other))
    });
    let style_of = |store| {
        let holds_cards = ground.schema.stores[ground.slots[&store]]
            .tokens
            .iter()
            .any(|token| cards.iter().any(|card| card.word == token.0));
        let style = book.declarations[&store].style.or(holds_cards.then_some(StoreStyle::Cards))?;
        Some((book.name(store).text.clone(), style))
    };
    Equipment {
        board: match book.boards.last() {
            None => BoardStyle::Absent,
            Some(_) if board.graph.is_some() => BoardStyle::Graph,
            Some(plan) => plan.style,
        },
        lines: joined.collect(),
        stores: book.names_of(NameKind::Store).filter_map(style_of).collect(),
        cards,
    }
}
