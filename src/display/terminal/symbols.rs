//! A symbol and a colour for everything on the board: the rule file's `look`, or else one made up from its name.

use super::ink::{BOLD, DIM, Ink, chip};
use anstyle::Style;
use game::{MarkInfo, View};
use model::{Cell, Info, NameKind, PieceInfo};
use std::collections::BTreeMap;

const PLAYER_COLOURS: [[u8; 3]; 8] = [
    [255, 175, 95],
    [95, 215, 215],
    [175, 135, 255],
    [135, 215, 95],
    [255, 135, 175],
    [215, 215, 135],
    [95, 135, 175],
    [175, 175, 175],
];
const COLOUR_WORDS: [(&str, [u8; 3]); 8] = [
    ("black", [30, 30, 30]),
    ("dark", [30, 30, 30]),
    ("white", [255, 255, 255]),
    ("light", [255, 255, 255]),
    ("red", [215, 0, 0]),
    ("green", [0, 135, 0]),
    ("blue", [0, 95, 215]),
    ("yellow", [255, 215, 0]),
];
const REGION_GLYPHS: &str = ":+~^=',";
/// A piece shows this many tags. The panel lists them all.
const MOST_TAGS: usize = 2;

pub struct Symbols<'a> {
    info: &'a Info,
    view: &'a View,
    by_name: BTreeMap<&'a str, Ink>,
    /// Where there is one kind of piece, its owner says it all.
    pub shows_kinds: bool,
}

impl<'a> Symbols<'a> {
    pub fn new(info: &'a Info, view: &'a View) -> Self {
        let named = |kind| -> Vec<&str> {
            info.names.iter().filter(|name| name.kind == kind).map(|name| name.name.as_str()).collect()
        };
        let kinds = named(NameKind::Kind);
        let mut symbols = Self { info, view, by_name: BTreeMap::new(), shows_kinds: kinds.len() > 1 };
        let players: Vec<&str> = info.players.iter().map(String::as_str).collect();
        let player_letters = if symbols.shows_kinds { str::to_lowercase } else { str::to_uppercase };
        symbols.assign(&players, player_letters, |index, name| {
            let word = COLOUR_WORDS.iter().find(|(word, _)| *word == name);
            chip(word.map_or(PLAYER_COLOURS[index % PLAYER_COLOURS.len()], |(_, colour)| *colour))
        });
        symbols.assign(&kinds, str::to_uppercase, |_, _| Style::new());
        symbols.assign(&[named(NameKind::Tag), named(NameKind::Mark)].concat(), str::to_lowercase, |_, _| BOLD);
        let mut regions: Vec<&str> = info.regions.iter().map(|region| region.name.as_str()).collect();
        regions.dedup();
        symbols.assign(&regions, |_| REGION_GLYPHS.to_owned(), |_, _| DIM);
        symbols
    }

    /// Gives each name the first of its letters that no other of these names has.
    fn assign(&mut self, names: &[&'a str], letters: fn(&str) -> String, style: impl Fn(usize, &str) -> Style) {
        let look = |name: &str| self.info.looks.get(name).cloned().unwrap_or_default();
        let mut taken: Vec<String> = names.iter().filter_map(|name| look(name).symbol).collect();
        for (index, name) in names.iter().enumerate() {
            let symbol = look(name).symbol.filter(|symbol| !symbol.trim().is_empty()).unwrap_or_else(|| {
                let choices = letters(name).replace('_', "") + &letters("abcdefghijklmnopqrstuvwxyz");
                let free = choices.chars().map(String::from).find(|letter| !taken.contains(letter));
                free.unwrap_or_else(|| "#".to_owned())
            });
            let shown: String = symbol.chars().take(3).collect();
            self.by_name.insert(name, Ink::new(&shown, look(name).color.map_or_else(|| style(index, name), chip)));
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
        let holding = self.info.regions.iter().filter(|region| region.cells.contains(&cell));
        holding.min_by_key(|region| region.cells.len()).map(|region| region.name.as_str())
    }
}
