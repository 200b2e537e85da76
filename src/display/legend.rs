//! The name, symbol, colour and explanation of each player, kind, tag, mark and region: its `look`, or else a default.
//! The terminal, the picture and the page all go by it.

use crate::color::{Color, PALETTE, PAPER, SLATE};
use crate::english::possessive;
use crate::naming::spoken;
use game::View;
use model::ordering::IntoTree;
use model::{Info, NameInfo, NameKind, Player, Region, Word};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

pub struct Legend<'a> {
    pub(crate) info: &'a Info,
    /// The kinds of piece, in the order declared.
    pub(crate) kinds: Vec<&'a str>,
    declarations: BTreeMap<&'a str, &'a NameInfo>,
    /// For what has no symbol of its own. No two kinds have the same, nor any two other things.
    letters: BTreeMap<&'a str, String>,
    player_colors: Vec<Color>,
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
        let drawn = info.words.iter().map(String::as_str).filter(|word| declarations.contains_key(word));
        let (kinds, others): (Vec<&str>, Vec<&str>) = drawn.partition(is_kind);
        let mut legend = Self { info, kinds, declarations, letters: BTreeMap::new(), player_colors: Vec::new() };
        legend.give_letters(&legend.kinds.clone(), true);
        legend.give_letters(&others, false);
        legend.give_players_colors();
        legend
    }

    fn give_letters(&mut self, names: &[&'a str], may_be_initials: bool) {
        let mut taken: BTreeSet<String> = names.iter().filter_map(|name| self.symbol(name)).map(Into::into).into_tree();
        for &name in names {
            let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
            let later = name.chars().skip(1).filter(|&letter| letter != '_').map(|letter| format!("{initial}{letter}"));
            let numbered = (2..).map(|number: u32| format!("{initial}{number}"));
            let wanted = may_be_initials.then(|| initial.clone()).into_iter().chain([abbreviation(name)]);
            let free = wanted.chain(later).chain(numbered).find(|it| !taken.contains(it)).unwrap_or_default();
            taken.extend(self.symbol(name).is_none().then(|| free.clone()));
            self.letters.insert(name, free);
        }
    }

    /// A player with no colour of their own gets one that no other has.
    fn give_players_colors(&mut self) {
        let own: Vec<Option<Color>> = self.info.players.iter().map(|name| self.color(name)).collect();
        for (index, color) in own.iter().enumerate() {
            let usual =
                if own.len() <= 2 { vec![[PAPER, SLATE][index], PAPER, SLATE] } else { vec![Color::nth(index)] };
            let is_free = |color: &Color| !own.contains(&Some(*color)) && !self.player_colors.contains(color);
            let free = usual.into_iter().chain(PALETTE.map(|(_, color)| color)).find(is_free);
            self.player_colors.push(color.or(free).unwrap_or(Color::nth(index)));
        }
    }

    pub fn players(&self) -> Vec<Emblem> {
        (0..self.info.players.len()).map(|index| self.player(Player(index as u16))).collect()
    }

    pub fn player(&self, player: Player) -> Emblem {
        let name = &self.info.players[player.index()];
        let has_two_sides = self.info.players.len() <= 2;
        let number = if has_two_sides { String::new() } else { (player.index() + 1).to_string() };
        self.emblem(name, number, self.player_colors[player.index()])
    }

    /// As in `South's`.
    pub(crate) fn whose(&self, player: Player) -> String {
        possessive(&self.player(player).name)
    }

    pub(crate) fn letters(&self, name: &str) -> String {
        self.letters.get(name).cloned().unwrap_or_else(|| abbreviation(name))
    }

    /// A tag, mark, token or kind, as a small badge.
    pub fn badge(&self, word: Word) -> Emblem {
        let name = &self.info.words[word.index()];
        self.emblem(name, self.letters(name), self.color(name).unwrap_or(Color::nth(word.index())))
    }

    pub fn region(&self, region: &Region) -> Emblem {
        let place = self.info.regions.iter().position(|other| other.name == region.name).unwrap_or(0);
        let fallback = match region.owner {
            // Black and white make poor tints.
            Some(owner) => Some(self.player(owner).color).filter(is_vivid).unwrap_or(Color::nth(owner.index())),
            None => Color::nth(place + 2),
        };
        let label = spoken(self.info, &region.name).to_uppercase();
        let mut emblem = self.emblem(&region.name, label, self.color(&region.name).unwrap_or(fallback));
        if let Some(owner) = region.owner {
            emblem.name = format!("{} {}", self.whose(owner), emblem.name);
        }
        emblem
    }

    pub(crate) fn is_outlined(&self, region: &Region) -> bool {
        self.info.looks.get(&region.name).is_some_and(|look| look.is_outlined)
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

    /// Its `look`'s, or else the one that it is named for.
    pub(crate) fn color(&self, name: &str) -> Option<Color> {
        self.info.looks.get(name).and_then(|look| look.color).map(Color).or_else(|| Color::named(name))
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
