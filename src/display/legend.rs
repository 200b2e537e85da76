//! The name, symbol, colour and explanation of each player, kind, tag, mark and region: its `look`, or else a default.
//! The terminal, the picture and the page all go by it.

use crate::color::{Color, PAPER};
use crate::english::possessive;
use crate::naming::spoken;
use game::View;
use model::equipment::BoardStyle;
use model::ordering::IntoTree;
use model::{Info, NameInfo, NameKind, Player, Region, Word};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

pub struct Legend<'a> {
    pub(crate) info: &'a Info,
    /// The kinds of piece, in the order declared.
    pub(crate) kinds: Vec<&'a str>,
    declarations: BTreeMap<&'a str, &'a NameInfo>,
}

/// How one word is shown.
#[derive(Serialize)]
pub struct Emblem {
    pub name: String,
    pub symbol: String,
    pub color: Color,
    pub ink: Color,
    pub doc: String,
}

impl<'a> Legend<'a> {
    pub fn new(info: &'a Info) -> Self {
        use NameKind::{Kind, Mark, Region, Tag, Token};
        let drawn = info.names.iter().filter(|name| matches!(name.kind, Kind | Tag | Mark | Token | Region));
        let declarations: BTreeMap<_, _> = drawn.map(|name| (name.name.as_str(), name)).into_tree();
        let is_kind = |word: &&str| declarations.get(word).is_some_and(|name| name.kind == Kind);
        let kinds = info.words.iter().map(String::as_str).filter(is_kind).collect();
        Self { info, kinds, declarations }
    }

    pub fn players(&self) -> Vec<Emblem> {
        (0..self.info.players.len()).map(|index| self.player(Player(index as u16))).collect()
    }

    pub fn player(&self, player: Player) -> Emblem {
        let name = &self.info.players[player.index()];
        let has_two_sides = self.info.players.len() <= 2;
        let fallback = match player.index() {
            0 if has_two_sides => PAPER,
            1 if has_two_sides => Color([0x33, 0x30, 0x36]),
            index => Color::nth(index),
        };
        let color = self.color(name).or(Color::named(name)).unwrap_or(fallback);
        let number = if has_two_sides { String::new() } else { (player.index() + 1).to_string() };
        self.emblem(name, number, color)
    }

    /// A tag, mark, token or kind, as a small badge.
    pub fn badge(&self, word: Word) -> Emblem {
        let name = &self.info.words[word.index()];
        self.emblem(name, abbreviation(name), self.color(name).unwrap_or(Color::nth(word.index())))
    }

    pub fn region(&self, region: &Region) -> Emblem {
        let place = self.info.regions.iter().position(|other| other.name == region.name).unwrap_or(0);
        let fallback = match region.owner {
            // Black and white make poor tints.
            Some(owner) => Some(self.player(owner).color).filter(is_vivid).unwrap_or(Color::nth(owner.index())),
            None => Color::nth(place + 2),
        };
        let label = region.name.replace('_', " ").to_uppercase();
        let mut emblem = self.emblem(&region.name, label, self.color(&region.name).unwrap_or(fallback));
        if let Some(owner) = region.owner {
            emblem.name = format!("{} {}", possessive(&self.player(owner).name), emblem.name);
        }
        emblem
    }

    /// The tags and marks that are on the board.
    pub fn signs_in(&self, view: &View) -> BTreeSet<Word> {
        let tags = view.pieces.iter().flat_map(|piece| piece.tags.iter().copied());
        tags.chain(view.marks.iter().map(|mark| mark.mark)).into_tree()
    }

    /// Whether a word is a kind, tag, mark or token, and so has a badge.
    pub fn has_badge(&self, word: Word) -> bool {
        self.declarations.contains_key(self.info.words[word.index()].as_str())
    }

    pub fn is_kind(&self, word: Word) -> bool {
        self.kinds.contains(&self.info.words[word.index()].as_str())
    }

    /// A mark whose symbol is blank is a rule's bookkeeping, and is not drawn.
    pub fn is_blank(&self, mark: Word) -> bool {
        self.symbol(&self.info.words[mark.index()]).is_some_and(|symbol| symbol.trim().is_empty())
    }

    /// Whether the cells are pits, as they hold nothing but marks.
    pub(crate) fn has_pits(&self) -> bool {
        self.kinds.is_empty()
            && self.info.equipment.board == BoardStyle::Cells
            && self.info.cells.len() == self.info.own_cells().len()
    }

    pub(crate) fn color(&self, name: &str) -> Option<Color> {
        self.info.looks.get(name)?.color.map(Color)
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<&'a str> {
        self.info.looks.get(name)?.symbol.as_deref()
    }

    fn emblem(&self, name: &str, default_symbol: String, color: Color) -> Emblem {
        let symbol = self.symbol(name).map_or(default_symbol, str::to_string);
        Emblem { name: spoken(self.info, name), symbol, color, ink: color.ink(), doc: self.doc(name) }
    }

    /// A name's own documentation, or else that of the rule which declares it.
    fn doc(&self, name: &str) -> String {
        let Some(declaration) = self.declarations.get(name) else { return String::new() };
        let enclosing_rule = declaration.span.filter(|_| declaration.doc.is_empty()).and_then(|span| {
            self.info.rules.iter().find(|rule| {
                !rule.is_top_level
                    && rule.span.file == span.file
                    && (rule.span.start..rule.span.end).contains(&span.start)
            })
        });
        let namesake = || self.info.rules.iter().find(|rule| declaration.doc.is_empty() && rule.name == name);
        enclosing_rule.or_else(namesake).map_or(&declaration.doc, |rule| &rule.doc).replace('\n', " ")
    }
}

impl Emblem {
    /// The name, with the documentation if there is any.
    pub(crate) fn explanation(&self) -> String {
        if self.doc.is_empty() { self.name.clone() } else { format!("{}: {}", self.name, self.doc) }
    }
}

pub(crate) fn is_vivid(color: &Color) -> bool {
    let [red, green, blue] = color.0;
    red.max(green).max(blue) - red.min(green).min(blue) > 60
}

/// `Sh` for `shield`, and `LB` for `long_bow`.
pub(crate) fn abbreviation(name: &str) -> String {
    let capital = name.chars().take(1).flat_map(char::to_uppercase);
    match name.split_once('_') {
        Some((_, rest)) => capital.chain(rest.chars().take(1).flat_map(char::to_uppercase)).collect(),
        None => capital.chain(name.chars().skip(1).take(1)).collect(),
    }
}
