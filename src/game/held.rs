//! The text of a variable that holds a piece: its cell, or `north blue armor, gone from g6`.
//!
//! A position goes on with `, without armor` for what it seemed to lack, and `, number 2` if like pieces went from there.

use super::sight::Sight;
use super::{Fault, Game};
use machine::program::{Global, Variable};
use model::{PieceInfo, Word};

impl Game {
    /// `None` if it holds no piece. With no `sight`, it is the whole truth.
    pub(super) fn held_text(&self, variable: &Variable, words: &[u64], sight: Option<&Sight>) -> Option<String> {
        let (schema, board, parts) = (&self.0.program.schema, &self.0.program.board, variable.parts());
        let cell_in = |part: Global| board.cells_in(&words[part.register..][..board.width]).next();
        let cell = cell_in(parts[0]).or(cell_in(parts[1]))?;
        let name = &self.info().cells[cell.index()].name;
        let is_found = |sight: &Sight| schema.piece(words, board, cell).is_some_and(|piece| sight.finds(&piece));
        if sight.is_some_and(|sight| !sight.sees_cell(cell) || !(sight.sees_board_of(cell) || is_found(sight))) {
            return Some("unseen".into());
        } else if cell_in(parts[0]).is_some() {
            return Some(name.clone());
        }
        let was_in = |plane: Global| words[parts[2 + plane.var as usize / 64].register] >> (plane.var % 64) & 1 == 1;
        let mut planes = vec![0; schema.initial.len()];
        self.piece_planes().for_each(|plane| plane.write_bit(&mut planes, board.bit(cell), was_in(plane)));
        let piece = schema.piece(&planes, board, cell)?;
        if let Some(sight) = sight {
            return Some(format!("{}, gone from {name}", self.piece_text(&sight.piece(piece))));
        }
        let mut text = format!("{}, gone from {name}", self.piece_text(&piece));
        let hidden =
            || schema.withouts.iter().filter(|without| was_in(without.plane)).flat_map(|without| &without.tags);
        let lacked = schema
            .tags
            .iter()
            .map(|tag| tag.word)
            .filter(|tag| piece.tags.contains(tag) && hidden().any(|it| it == tag));
        lacked.for_each(|tag| text += &format!(", without {}", self.info().words[tag.index()]));
        let serial = schema.serial.iter().rev().fold(0, |higher, &plane| higher << 1 | u64::from(was_in(plane)));
        Some(if serial > 0 { format!("{text}, number {}", serial + 1) } else { text })
    }

    /// Its owner, its kind, then its tags.
    pub(super) fn piece_text(&self, piece: &PieceInfo) -> String {
        let kind_and_tags = piece.kind.iter().chain(&piece.tags).map(|word| self.info().words[word.index()].as_str());
        [self.info().players[piece.owner.index()].as_str()]
            .into_iter()
            .chain(kind_and_tags)
            .chain(self.pose_words(piece).iter().map(String::as_str))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The pieces have been read.
    pub(super) fn read_held(&self, variable: &Variable, text: &str, words: &mut [u64]) -> Result<(), Fault> {
        let (schema, parts) = (&self.0.program.schema, variable.parts());
        let mut phrases = text.split(',').map(str::trim);
        let first = phrases.next().unwrap_or_default();
        let Some(second) = phrases.next() else {
            let bit = self.bit(first)?;
            parts[0].write_bit(words, bit, true);
            let is_there = Global::default().has(words, bit);
            return if is_there { Ok(()) } else { Err(Fault::new(format!("there is no piece on {first}"))) };
        };
        let unread =
            |phrase| Fault::new(format!("`{phrase}` is not understood; write as in `north blue, gone from g6`"));
        let cell = second.strip_prefix("gone from ").ok_or_else(|| unread(second))?;
        let (bit, mut planes) = (self.bit(cell)?, vec![0; schema.initial.len()]);
        self.read_piece(cell, first, &mut planes)?;
        let piece =
            self.0.program.board.cell_at_bit(bit).and_then(|cell| schema.piece(&planes, &self.0.program.board, cell));
        let (worn, mut lacked) = (piece.map_or(Vec::new(), |piece| piece.tags), Vec::new());
        for phrase in phrases {
            let can_lack = |tag: &&_| schema.withouts.iter().any(|without| without.tags.contains(tag));
            let is_named = |tag: &&Word| phrase.strip_prefix("without ") == Some(&self.info().words[tag.index()]);
            let serial = phrase.strip_prefix("number ").and_then(|number| number.parse::<u64>().ok()?.checked_sub(1));
            match (
                worn.iter().filter(can_lack).find(is_named),
                serial.filter(|serial| serial >> schema.serial.len() == 0),
            ) {
                (Some(tag), _) => lacked.push(tag),
                (_, Some(serial)) => (0..)
                    .zip(&schema.serial)
                    .for_each(|(digit, plane)| plane.write_bit(&mut planes, bit, serial >> digit & 1 == 1)),
                _ => return Err(unread(phrase)),
            }
        }
        for without in &schema.withouts {
            let mut hidden = worn.iter().filter(|tag| without.tags.contains(tag)).peekable();
            without.plane.write_bit(
                &mut planes,
                bit,
                hidden.peek().is_some() && hidden.all(|tag| lacked.contains(&tag)),
            );
        }
        parts[1].write_bit(words, bit, true);
        for plane in self.piece_planes().filter(|plane| plane.has(&planes, bit)) {
            words[parts[2 + plane.var as usize / 64].register] |= 1 << (plane.var % 64);
        }
        Ok(())
    }

    fn piece_planes(&self) -> impl Iterator<Item = Global> {
        let program = &self.0.program;
        (0..program.schema.piece_planes)
            .map(|plane| Global { var: plane as u32, register: plane * program.board.width })
    }
}
