//! Rows of piles: how long each is, and what its piles are called.

use super::fixed_within;
use crate::lower::evaluate::Evaluator;
use crate::lower::ground::Ground;
use crate::lower::halt::{Lowering, refuse};
use language::check::Rulebook;
use language::check::tree::NameId;
use model::NameKind;

const MAX_ROW: i64 = 100;

/// Where there are rows, a decision can choose a store, and so each has a word.
pub fn settle_rows(ground: &mut Ground, book: &Rulebook) -> Lowering<()> {
    for (&name, size) in book.declarations.iter().filter_map(|(name, declared)| Some((name, declared.row.as_ref()?))) {
        let size = fixed_within(&mut Evaluator::new(book, ground, false), size, MAX_ROW)?;
        ground.rows.insert(name, size as usize);
    }
    if ground.rows.is_empty() {
        return Ok(());
    }
    let mut names = Vec::new();
    for id in book.names_of(NameKind::Store) {
        let owners = (0..ground.player_count()).map(|player| format!("{}_", ground.words.name(player)));
        for owner in if book.declarations[&id].per_player { owners.collect() } else { vec![String::new()] } {
            names.extend(pile_names(ground, book, id).into_iter().map(|name| (id, format!("{owner}{name}"))));
        }
    }
    for (store, (id, name)) in names.into_iter().enumerate() {
        if ground.words.names.contains(&name) {
            return refuse(book.name(id).span, format!("a pile here would be called `{name}`, but that name is taken"));
        }
        ground.words.add_store(&name, store);
    }
    Ok(())
}

/// A store's name or, for a row of `columns`, `column_1` and so on.
pub fn pile_names(ground: &Ground, book: &Rulebook, store: NameId) -> Vec<String> {
    let name = &book.name(store).text;
    let one = name.strip_suffix('s').filter(|one| !one.is_empty() && !one.ends_with('s')).unwrap_or(name);
    ground
        .rows
        .get(&store)
        .map_or(vec![name.clone()], |&size| (1..=size).map(|place| format!("{one}_{place}")).collect())
}
