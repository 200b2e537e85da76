//! What a name is called on a screen, and whether it is shown at all.

use super::english::{capitalised, possessive};
use game::View;
use model::{Info, Word};

/// A view without the rules' bookkeeping.
pub fn shown(info: &Info, mut view: View) -> View {
    let is_shown = |word: Word| !is_hidden(info, &info.words[word.index()]);
    view.marks.retain(|mark| is_shown(mark.mark));
    view.pieces.iter_mut().for_each(|piece| piece.tags.retain(|&tag| is_shown(tag)));
    view.stores.retain(|(name, _)| !is_hidden(info, name));
    view.stores.iter_mut().for_each(|(_, tokens)| tokens.retain(|&(token, _)| is_shown(token)));
    view.closed_stores.retain(|(name, _)| !is_hidden(info, name));
    view.piles.retain(|pile| !is_hidden(info, &pile.name));
    view.piles.iter_mut().for_each(|pile| pile.things.retain(|thing| thing.word.is_none_or(is_shown)));
    view.variables.retain(|(name, _)| !is_hidden(info, name));
    view
}

/// The name may have its owner in front, as in a position.
pub fn is_hidden(info: &Info, name: &str) -> bool {
    let look = info.looks.get(name.rsplit('.').next().unwrap_or(name));
    look.is_some_and(|look| look.is_hidden || look.symbol.as_ref().is_some_and(|symbol| symbol.trim().is_empty()))
}

/// A `look`'s name, or the title of a rule that is called the same, or else the name itself with spaces. That of a
/// player's store or variable starts with its owner: `South's rack`.
pub fn spoken(info: &Info, name: &str) -> String {
    if let Some((owner, name)) = name.split_once('.') {
        return format!("{} {}", possessive(&capitalised(&spoken(info, owner))), spoken(info, name));
    }
    let title = || info.rules.iter().find(|rule| rule.name == name && !rule.is_top_level).map(|rule| &rule.title);
    let given = info.looks.get(name).and_then(|look| look.name.as_ref()).or_else(title);
    given.filter(|given| !given.is_empty()).cloned().unwrap_or_else(|| name.replace('_', " "))
}
