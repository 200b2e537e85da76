//! Tiles in a position: `red ell turn:3 part:2` is the second cell of an ell that has been turned three times.
//!
//! One that is written by hand may leave both out, and then its cells say how the tile lies.

use super::{Fault, Game, Position};
use model::tiles::{Form, Pose, Tile};
use model::{Cell, PieceInfo, Word};
use std::collections::BTreeMap;

/// A piece of a tile whose text does not say which part it is.
struct LoosePart<'a> {
    name: &'a str,
    owner: &'a str,
    tile: &'a Tile,
    turn: Option<u8>,
}

impl Game {
    /// The words that follow a piece's kind and tags.
    pub(super) fn pose_words(&self, piece: &PieceInfo) -> Vec<String> {
        let (Pose { turn, part }, tile) = (piece.pose, piece.kind.and_then(|kind| self.info().tile(kind)));
        let part = tile.filter(|tile| tile.size() > 1).map(|_| format!("part:{}", part + 1));
        (turn > 0).then(|| format!("turn:{turn}")).into_iter().chain(part).collect()
    }

    /// `words` are those of a piece's text that hold a colon.
    pub(super) fn read_pose(&self, kind: Word, words: &[&str], bit: usize, state: &mut [u64]) -> Result<(), Fault> {
        let (planes, name) = (&self.0.program.schema.tiles, self.info().word(kind));
        let (turn, part) = (number_of("turn", words), number_of("part", words));
        let pose = Pose { turn: turn.unwrap_or(0), part: part.unwrap_or(1).wrapping_sub(1) };
        let is_understood = words.len() == turn.iter().chain(&part).count();
        match planes.tile(kind) {
            None if words.is_empty() => Ok(()),
            None => Err(Fault::new(format!("`{name}` has no shape, so it has no `{}`", words[0]))),
            Some(_) if is_understood && planes.write(state, bit, kind, pose) => Ok(()),
            Some(_) => Err(Fault::new(format!("`{name}` has no `{}`", words.join(" ")))),
        }
    }

    /// The texts, by cell, of the pieces that do not say which part of a tile they are, with that put in.
    pub(super) fn parts_filled_in<'a>(&self, position: &'a Position) -> Result<BTreeMap<&'a str, String>, Fault> {
        let info = self.info();
        let loose_part = |(name, text): (&'a String, &'a String)| {
            let words: Vec<&str> = text.split_whitespace().collect();
            let kind = words.get(1)?.replace('-', "_");
            let tile = info.equipment.tiles.iter().find(|tile| tile.size() > 1 && info.word(tile.word) == kind)?;
            let cell = info.cell_named(&name.trim().to_lowercase()).filter(|_| !text.contains("part:"))?;
            Some((cell, LoosePart { name, owner: words[0], tile, turn: number_of("turn", &words) }))
        };
        let mut loose: BTreeMap<Cell, LoosePart> = position.pieces.iter().filter_map(loose_part).collect();
        let mut filled = BTreeMap::new();
        while let Some((&first, &LoosePart { name, owner, tile, turn })) = loose.first_key_value() {
            let is_like = |cell: &Cell| {
                loose.get(cell).is_some_and(|it| (it.owner, it.tile.word, it.turn) == (owner, tile.word, turn))
            };
            let is_meant =
                |form: &&Form| turn.is_none_or(|turn| tile.form(turn).is_some_and(|it| it.turn == form.turn));
            let lying = tile.forms.iter().filter(is_meant).find_map(|form| {
                Some((form.turn, info.cells_under(form, first).filter(|cells| cells.iter().all(is_like))?))
            });
            let Some((lying, cells)) = lying else {
                let kind = info.word(tile.word);
                return Err(Fault::new(format!("the cells of the `{kind}` on {name} do not make its shape")));
            };
            for (part, cell) in (1..).zip(cells) {
                if let Some((name, text)) = loose.remove(&cell).and_then(|it| position.pieces.get_key_value(it.name)) {
                    let turn = if turn.is_none() { format!(" turn:{lying}") } else { String::new() };
                    filled.insert(name.as_str(), format!("{text}{turn} part:{part}"));
                }
            }
        }
        Ok(filled)
    }
}

fn number_of(name: &str, words: &[&str]) -> Option<u8> {
    words.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix(':')?.parse().ok())
}
