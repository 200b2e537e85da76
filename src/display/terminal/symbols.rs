//! The legend in characters: what has no symbol of its own gets a letter that nothing else has.

use super::ink::{BOLD, DIM, Ink, chip};
use crate::legend::Legend;
use anstyle::Style;
use game::{MarkInfo, View};
use model::board::Way;
use model::equipment::BoardStyle;
use model::tiles::Motif;
use model::{Cell, Info, NameKind, PieceInfo};
use std::collections::{BTreeMap, BTreeSet};

const REGION_GLYPHS: &str = ":+~^=',";
/// A piece shows this many tags. The panel lists them all.
const MOST_TAGS: usize = 2;

pub struct Symbols<'a> {
    info: &'a Info,
    view: &'a View,
    pub legend: Legend<'a>,
    by_name: BTreeMap<&'a str, Ink>,
    /// Where there is one kind of piece, its owner says it all.
    pub shows_kinds: bool,
}

impl<'a> Symbols<'a> {
    pub fn new(info: &'a Info, view: &'a View) -> Self {
        let named = |kind| -> Vec<&str> {
            info.names.iter().filter(|name| name.kind == kind).map(|name| name.name.as_str()).collect()
        };
        let legend = Legend::new(info);
        let kinds = info.kinds();
        let mut symbols = Self { info, view, legend, by_name: BTreeMap::new(), shows_kinds: kinds.len() > 1 };
        let players: Vec<&str> = info.players.iter().map(String::as_str).collect();
        let player_letters = if symbols.shows_kinds { str::to_lowercase } else { str::to_uppercase };
        let colors: Vec<Style> = symbols.legend.players().iter().map(|player| chip(player.color)).collect();
        symbols.assign(&players, player_letters, |index| colors[index]);
        symbols.assign(&kinds, str::to_uppercase, |_| Style::new());
        symbols.assign(&[named(NameKind::Tag), named(NameKind::Mark)].concat(), str::to_lowercase, |_| BOLD);
        symbols.assign(&motif_words(info), str::to_lowercase, |_| BOLD);
        let mut regions: Vec<&str> = info.regions.iter().map(|region| region.name.as_str()).collect();
        regions.dedup();
        symbols.assign(&regions, |_| REGION_GLYPHS.to_owned(), |_| DIM);
        symbols
    }

    /// Gives each name the first of its letters that no other of these names has.
    fn assign(&mut self, names: &[&'a str], letters: fn(&str) -> String, style: impl Fn(usize) -> Style) {
        let given = |name: &str| self.legend.symbol(name).map(str::to_owned);
        let mut taken: Vec<String> = names.iter().filter_map(|name| given(name)).collect();
        for (index, name) in names.iter().enumerate() {
            let symbol = given(name).filter(|symbol| !symbol.trim().is_empty()).unwrap_or_else(|| {
                let choices = letters(name).replace('_', "") + &letters("abcdefghijklmnopqrstuvwxyz");
                let free = choices.chars().map(String::from).find(|letter| !taken.contains(letter));
                free.unwrap_or_else(|| "#".to_owned())
            });
            let shown: String = symbol.chars().take(3).collect();
            self.by_name.insert(name, Ink::new(&shown, self.legend.color(name).map_or_else(|| style(index), chip)));
            taken.push(symbol);
        }
    }

    pub fn of(&self, name: &str) -> Ink {
        self.by_name.get(name).cloned().unwrap_or_else(|| Ink::plain("#"))
    }

    pub fn fog() -> Ink {
        Ink::new("░", DIM)
    }

    /// Its owner, its kind, then its tags.
    pub fn piece(&self, piece: &PieceInfo) -> Ink {
        let owner = self.of(self.info.player(piece.owner));
        let kind = match piece.kind {
            _ if !self.shows_kinds => Ink::default(),
            Some(kind) => self.of(self.info.word(kind)),
            None => Ink::plain("?"),
        };
        let mut tags = piece.tags.clone();
        tags.dedup();
        let shown = tags.iter().take(MOST_TAGS).map(|&tag| self.of(self.info.word(tag)));
        shown.fold(owner.clone().then(kind.or_styled_like(&owner)), Ink::then)
    }

    /// As [`Self::piece`], on the board, where a tile gives what it shows. A stroke joins it to a part on its right.
    pub fn laid(&self, piece: &PieceInfo) -> Ink {
        match self.info.part_of(piece).and_then(|part| Some((part.motif?, part.bonds))) {
            Some((motif, bonds)) => {
                self.motif(motif).then(Ink::plain(if bonds & Way(0).bit() != 0 { "-" } else { "" }))
            }
            None => self.piece(piece),
        }
    }

    pub fn motif(&self, motif: Motif) -> Ink {
        match motif {
            Motif::Word(word) => self.of(self.info.word(word)),
            Motif::Number(number) => Ink::new(&number.to_string(), BOLD),
        }
    }

    /// A mark that piles up anywhere is shown by its count.
    pub fn mark(&self, mark: &MarkInfo) -> Ink {
        let owner = mark.owner.map(|owner| self.of(self.info.player(owner))).unwrap_or_default();
        owner.then(match self.piles_up(mark) {
            true => Ink::new(&mark.count.to_string(), BOLD),
            false => self.of(self.info.word(mark.mark)),
        })
    }

    pub fn piles_up(&self, mark: &MarkInfo) -> bool {
        self.view.marks.iter().any(|other| other.mark == mark.mark && other.count > 1)
    }

    /// The smallest region that holds a cell.
    pub fn region(&self, cell: Cell) -> Option<&'a str> {
        // Along points a region's sign stands for a hollow, which one that is outlined is not.
        let has_points = self.info.equipment.board == BoardStyle::Points;
        let holding = self.info.regions.iter().filter(|region| region.cells.contains(&cell));
        let holding = holding.filter(|region| !(has_points && self.legend.is_outlined(region)));
        holding.min_by_key(|region| region.cells.len()).map(|region| region.name.as_str())
    }
}

/// The words that tiles show.
pub fn motif_words(info: &Info) -> Vec<&str> {
    let parts = info.equipment.tiles.iter().flat_map(|tile| &tile.forms[0].parts);
    let motifs = parts.flat_map(|part| part.edges.iter().flatten().map(|edge| edge.motif).chain(part.motif));
    let words = motifs.filter_map(|motif| if let Motif::Word(word) = motif { Some(word) } else { None });
    words.collect::<BTreeSet<_>>().into_iter().map(|word| info.word(word)).collect()
}
