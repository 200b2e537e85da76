//! Cards and dice, a pile to a line.

use super::ink::{BOLD, DIM, Ink};
use crate::naming::spoken;
use crate::piles::{MOST_ALIKE, ShownPile, piles};
use anstyle::AnsiColor;
use game::View;
use model::equipment::StoreStyle;
use model::faces::Face;
use model::{Info, Word};

const WIDTH: usize = 72;

pub fn lines(info: &Info, view: &View, style: StoreStyle) -> Vec<Ink> {
    let piles: Vec<ShownPile> =
        piles(info, view).into_iter().filter(|it| it.style == style && !it.is_empty()).collect();
    let name = |pile: &ShownPile| Ink::plain(&(spoken(info, pile.store) + ":"));
    let is_obvious = matches!(&piles[..], [only] if only.store == "dice");
    let indent = if is_obvious { 0 } else { piles.iter().map(|pile| name(pile).width() + 1).max().unwrap_or(0) };
    let mut lines = Vec::new();
    for pile in &piles {
        let mut line = if is_obvious { Ink::default() } else { name(pile) };
        let unseen = (pile.face_down > 0).then(|| Ink::new(&format!("{} unseen", pile.face_down), DIM));
        for item in pile.open.iter().flat_map(|&(word, count)| copies(info, pile, word, count)).chain(unseen) {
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
fn copies(info: &Info, pile: &ShownPile, word: Word, count: u64) -> Vec<Ink> {
    let (face, name) = (Face::of(info, word, None), &info.words[word.index()]);
    let is_red = face.color.is_some_and(|[red, green, blue]| red / 2 > green.max(blue));
    let ink = match pile.style {
        StoreStyle::Dice => Ink::new(&format!("[{name}]"), BOLD),
        StoreStyle::Cards => {
            let style = if is_red { AnsiColor::Red.on_default().bold() } else { BOLD };
            Ink::new(&face.short().unwrap_or_else(|| name.clone()), style)
        }
    };
    if count > MOST_ALIKE { vec![ink.then(Ink::plain(&format!("×{count}")))] } else { vec![ink; count as usize] }
}
