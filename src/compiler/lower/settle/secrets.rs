//! Puts what the checker finds out about secrets into a game's description.

use crate::lower::ground::{Ground, Origin};
use language::check::{Rulebook, secrets};
use machine::program::{Secrecy, Store};
use model::{Info, Word};

pub fn describe(ground: &mut Ground, book: &Rulebook, info: &mut Info) {
    let found = secrets::find(book, &ground.hidden);
    found.decisions.iter().for_each(|id| info.moves[id.index()].is_secret = true);
    found.with_secret_options.iter().for_each(|id| info.moves[id.index()].has_secret_options = true);
    for (id, place, names) in found.with_words.into_iter().filter(|(.., names)| !names.is_empty()) {
        let words = names.into_iter().map(|name| Word(ground.words.from(Origin::Declared(name))));
        info.moves[id.index()].secret_choices.push((place, words.collect()));
    }
    if let Some(draw) = &book.draw {
        let is_unseen = |store: &&Store| store.has_faces || store.secrecy != Secrecy::Open;
        let is_secret =
            ground.schema.stores.iter().filter(is_unseen).flat_map(|it| &it.order).any(|it| it.undrawn.is_some());
        let declared = &mut info.moves[draw.question.id.index()];
        (declared.is_secret, declared.has_secret_options) = (is_secret, is_secret);
    }
    ground.unheeded = found.unheeded;
    info.open_refusers = found.open_refusers;
    for warning in found.warnings {
        if info.warnings.iter().all(|earlier| earlier.span != warning.span) {
            info.warnings.push(warning);
        }
    }
}
