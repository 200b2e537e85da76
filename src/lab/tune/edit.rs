//! The change to the rule files that gives them a mix of values.

use super::dials::place_of;
use crate::plan::{Plan, TextPlace, rewrite};
use game::Game;

/// One of the recipe's files, before and after.
pub struct EditedFile {
    /// In the recipe's list of files.
    pub place: usize,
    pub name: String,
    pub before: String,
    pub after: String,
}

/// An option gets a new default.
pub(super) fn edited_files(game: &Game, plan: &Plan, mix: usize) -> Vec<EditedFile> {
    let (book, mut files) = (game.rulebook(), plan.rules.files.clone());
    let changes = plan.values_in(mix).filter_map(|(dial, value)| {
        if let Some(place) = dial.place {
            return Some((place, value.clone()));
        }
        let known = game.info().options.iter().find(|option| option.name == dial.option)?;
        let option = book.options.iter().rfind(|option| book.name(option.name).text == dial.option)?;
        // A half is set through another option.
        if known.default == *value || value.contains('.') {
            return None;
        }
        let values = place_of(option.values.span);
        Some(match &option.default {
            Some(default) => (place_of(default.span), value.clone()),
            None => (TextPlace { start: values.end, ..values }, format!(" default {value}")),
        })
    });
    rewrite(&mut files, changes.collect());
    let pairs = plan.rules.files.iter().zip(files).enumerate().filter(|(_, (old, new))| old.text != new.text);
    pairs
        .map(|(place, (old, new))| EditedFile { place, name: new.name, before: old.text.clone(), after: new.text })
        .collect()
}
