//! Says what a game is played with.

use crate::lower::ground::Ground;
use language::check::Rulebook;
use model::NameKind;
use model::equipment::{BoardStyle, Card, Equipment, Sheet, StoreStyle};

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
    let sheet = |name| {
        let boxes = &ground.schema.variables[ground.slots[&name]..][..ground.boxes.get(&name)?.len()];
        let boxes = boxes.iter().filter_map(|it| it.name.rsplit('.').next()).map(str::to_owned);
        Some(Sheet { name: book.name(name).text.clone(), boxes: boxes.collect() })
    };
    Equipment {
        board: match book.boards_in_play().first() {
            None => BoardStyle::Absent,
            Some(_) if board.graph.is_some() => BoardStyle::Graph,
            Some(plan) => plan.style,
        },
        lines: joined.collect(),
        sheets: book.names_of(NameKind::Variable).filter_map(sheet).collect(),
        tiles: ground.tiles.clone(),
        stores: book.names_of(NameKind::Store).filter_map(style_of).collect(),
        cards,
    }
}
