//! What everybody is told of a move by hand.

use super::Wording;
use super::english::{amount, possessive, sentence};
use super::things::Transfer;
use model::{Decision, Word};

/// The decision is as the viewer saw it.
pub fn by_hand(wording: &Wording, decision: &Decision) -> String {
    let words = wording.game.hand_words(decision);
    let value = |text: &str| wording.value(text);
    let count = |name: &str, cell: &str, change: &str| {
        let change: i64 = change.parse().unwrap_or_default();
        let (what, cell) = (amount(change.unsigned_abs(), &wording.name(name)), value(cell));
        if change < 0 { format!("takes {what} off {cell}") } else { format!("puts {what} on {cell}") }
    };
    let what = |thing: &str, from: Option<&str>, to: Option<&str>| {
        let thing = wording.info.words.iter().position(|word| word == thing).map(|index| Word(index as u16));
        Transfer { things: vec![thing], from, to, is_drawn: false }.what(wording)
    };
    let deed = match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["move", from, to] => format!("moves the piece on {} to {}", value(from), value(to)),
        ["put", owner, kind, cell] => {
            format!("puts {} {} on {}", possessive(&value(owner)), wording.name(kind), value(cell))
        }
        ["remove", cell] => format!("takes the piece off {}", value(cell)),
        ["spin", cell] => format!("turns the tile on {}", value(cell)),
        ["flip", cell] => format!("turns over the tile on {}", value(cell)),
        [verb @ ("show" | "hide"), thing, store] => {
            let face = if verb == "show" { "up" } else { "down" };
            format!("turns {} face {face} in {}", what(thing, Some(store), None), wording.place(store))
        }
        ["tag" | "mark", cell, name, change] => count(name, cell, change),
        ["send", thing, from, to] => {
            let [from, to] = [from, to].map(|store| Some(store).filter(|&store| store != "-"));
            let [source, target] = [from, to].map(|store| store.map_or("the box".to_owned(), |it| wording.place(it)));
            format!("moves {} from {source} to {target}", what(thing, from, to))
        }
        ["set", variable, to] => format!("sets {} to {}", wording.name(variable), value(to)),
        ["turn", player] => format!("gives the turn to {}", value(player)),
        _ => "changes something that is hidden".to_owned(),
    };
    sentence(&format!("the host {deed}"))
}
