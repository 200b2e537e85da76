//! Says what a game is played with.

use super::rows::pile_names;
use crate::lower::ground::{Ground, Origin};
use language::check::Rulebook;

use model::equipment::{BoardStyle, Card, Equipment, Sheet, StoreStyle};
use model::{NameKind, Word};
use rustc_hash::FxHashSet;

pub fn equipment(ground: &Ground, book: &Rulebook, cards: Vec<Card>) -> Equipment {
    let board = &ground.board;
    let joined = board.own_cells().filter(|_| board.graph.is_some()).flat_map(|cell| {
        board
            .ways()
            .filter_map(move |way| board.next(cell, way))
            .filter(move |&other| cell < other)
            .map(move |other| (cell, other))
    });

    let card_words: FxHashSet<Word> = cards.iter().map(|card| card.word).collect();
    let styled = |store| {
        let (declared, words) = (&book.declarations[&store], &ground.schema.stores[ground.slots[&store]].words);
        let are_cards =
            declared.is_ordered || declared.row.is_some() || words.iter().any(|word| card_words.contains(word));
        let style = declared.style.or(are_cards.then_some(StoreStyle::Cards));
        pile_names(ground, book, store).into_iter().filter_map(move |name| Some((name, style?)))
    };
    let sheet = |name| {
        let boxes = &ground.schema.variables[ground.slots[&name]..][..ground.boxes.get(&name)?.len()];
        let boxes = boxes.iter().filter_map(|it| it.name.rsplit('.').next()).map(str::to_owned);
        Some(Sheet { name: book.name(name).text.clone(), boxes: boxes.collect() })
    };
    let rows = book.names_of(NameKind::Store).filter(|store| ground.rows.contains_key(store));
    let chosen = ground.schema.stores.iter().enumerate().filter(|_| !ground.rows.is_empty());
    Equipment {
        board: match book.boards_in_play().first() {
            None => BoardStyle::Absent,
            Some(_) if board.graph.is_some() => BoardStyle::Graph,
            Some(plan) => plan.style,
        },
        lines: joined.collect(),
        sheets: book.names_of(NameKind::Variable).filter_map(sheet).collect(),
        tiles: ground.tiles.clone(),
        stores: book.names_of(NameKind::Store).flat_map(styled).collect(),
        rows: rows.map(|row| (book.name(row).text.clone(), pile_names(ground, book, row))).collect(),
        pile_words: chosen
            .map(|(place, store)| (Word(ground.words.from(Origin::Store(place))), store.name.clone()))
            .collect(),
        cards,
    }
}
