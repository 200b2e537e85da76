//! Says how a game is drawn.

use super::names_in;
use super::rows::pile_names;
use crate::lower::evaluate::Evaluator;
use crate::lower::halt::{Lowering, refuse_with_hint};
use language::check::rulebook::{Laid, Subject};
use language::check::tree::NameId;
use model::looks::{BOARD, Staging};
use model::{Look, NameKind};
use std::collections::BTreeMap;

/// A look that is given to a list goes to each member, unless the member has its own.
pub fn looks(values: &mut Evaluator) -> Lowering<BTreeMap<String, Look>> {
    let book = values.book;
    let (of_lists, own): (Vec<_>, Vec<_>) =
        book.appearances.iter().partition(|appearance| book.name(appearance.subject.name).kind == NameKind::Definition);
    let mut looks = BTreeMap::<String, Look>::new();
    for appearance in of_lists.into_iter().chain(own) {
        let itself = vec![appearance.subject.name];
        let names = match book.name(appearance.subject.name).kind {
            _ if appearance.look.arrangement.is_some() => places_in(values, appearance.subject)?,
            NameKind::Definition => names_in(values, appearance.subject).unwrap_or(itself),
            _ => itself,
        };
        names
            .into_iter()
            .for_each(|name| looks.entry(book.name(name).text.clone()).or_default().amend(&appearance.look));
    }
    // To name a rule's bookkeeping is to ask for it to be shown.
    for (&name, _) in book.declarations.iter().filter(|(_, declared)| declared.is_bookkeeping) {
        let look = looks.entry(book.name(name).text.clone()).or_default();
        look.is_hidden |= look.name.is_none();
    }
    for &row in values.ground.rows.keys() {
        let Some(look) = looks.get(&book.name(row).text).cloned() else { continue };
        for (place, pile) in (1..).zip(pile_names(values.ground, book, row)) {
            looks.insert(pile, Look { name: look.name.as_ref().map(|name| format!("{name} {place}")), ..look.clone() });
        }
    }
    if book.board_color.is_some() {
        looks.entry(BOARD.to_owned()).or_default().color = book.board_color;
    }
    Ok(looks)
}

pub fn staging(values: &mut Evaluator) -> Lowering<Staging> {
    let book = values.book;
    let mut rows = vec![Vec::new(); book.layout.len()];
    for (row, written) in rows.iter_mut().zip(&book.layout) {
        for &laid in written {
            match laid {
                Laid::Word(word) => row.push(word.to_owned()),
                Laid::Named(subject) => {
                    row.extend(places_in(values, subject)?.into_iter().map(|name| book.name(name).text.clone()));
                }
            }
        }
    }
    Ok(Staging { rows, highlights: book.highlights.iter().map(|highlight| highlight.info.clone()).collect() })
}

/// A store, a variable or a board, or the stores that a definition lists.
fn places_in(values: &mut Evaluator, subject: Subject) -> Lowering<Vec<NameId>> {
    let book = values.book;
    let is_board = book.boards.iter().any(|board| board.name == Some(subject.name));
    if is_board || book.name(subject.name).kind != NameKind::Definition {
        return Ok(vec![subject.name]);
    }
    match book.stores_listed(subject.name) {
        Some(stores) => Ok(stores),
        None => refuse_with_hint(subject.span, "this is not a list of stores", "write it as `let NAME = [a, b]`"),
    }
}
