//! Cards and dice, a pile to a line, from the bottom up.

use super::ink::{BOLD, DIM, Ink};
use crate::naming::spoken;
use crate::piles::{MOST_ALIKE, style_of};
use anstyle::AnsiColor;
use game::{PileView, ThingView, View};
use model::Info;
use model::equipment::StoreStyle;
use model::faces::Face;

const WIDTH: usize = 72;

pub fn lines(info: &Info, view: &View, style: StoreStyle) -> Vec<Ink> {
    let is_listed = |pile: &&PileView| style_of(info, &pile.name) == Some(style) && !pile.things.is_empty();
    let piles: Vec<&PileView> = view.piles.iter().filter(is_listed).collect();
    let name = |pile: &PileView| Ink::plain(&(spoken(info, &pile.name) + ":"));
    let is_obvious = matches!(&piles[..], [only] if only.name == "dice");
    let indent = if is_obvious { 0 } else { piles.iter().map(|pile| name(pile).width() + 1).max().unwrap_or(0) };
    let mut lines = Vec::new();
    for pile in &piles {
        let mut line = if is_obvious { Ink::default() } else { name(pile) };
        let runs = pile.things.chunk_by(|one, other| one.word.is_none() && other.word.is_none());
        for item in runs.flat_map(|run| copies(info, style, run[0], run.iter().map(|thing| thing.copies).sum())) {
            if line.width() > indent && line.width() + item.width() >= WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            line.put(indent.max(line.width() + usize::from(line.width() > 0)), item);
        }
        lines.push(line);
    }
    lines
}

/// A card with no short form goes by the name that is typed to play it.
fn copies(info: &Info, style: StoreStyle, thing: ThingView, count: u64) -> Vec<Ink> {
    let Some(word) = thing.word else { return vec![Ink::new(&format!("{count} unseen"), DIM)] };
    let (face, name) = (Face::of(info, word, None), &info.words[word.index()]);
    let is_red = face.color.is_some_and(|[red, green, blue]| red / 2 > green.max(blue));
    let ink = match style {
        StoreStyle::Dice => Ink::new(&format!("[{name}]"), BOLD),
        StoreStyle::Cards => {
            let style = if is_red { AnsiColor::Red.on_default().bold() } else { BOLD };
            let short = face.short().unwrap_or_else(|| name.clone());
            if thing.is_face_down { Ink::new(&format!("({short})"), DIM) } else { Ink::new(&short, style) }
        }
    };
    let most = if style == StoreStyle::Cards && face.short().is_none() { 2 } else { MOST_ALIKE };
    if count > most { vec![ink.then(Ink::plain(&format!("×{count}")))] } else { vec![ink; count as usize] }
}
