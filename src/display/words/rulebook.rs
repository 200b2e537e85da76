//! A rulebook to learn a game from: its goal, its moves, and then the special rules in play.

use super::english::{agreeing, capitalised, listed, on_one_line, sentence};
use super::{Wording, endings, laying_out};
use crate::naming::is_hidden;
use crate::opening;
use crate::picture::Diagram;
use game::record::Match;
use game::{Game, Status, View, Viewer};
use language::check::Rulebook;
use language::check::rulebook::Timing;
use language::check::tree::Verb;
use model::{ClauseId, ClauseInfo, ClauseRole, Happening, NameKind, Word};
use std::collections::{BTreeMap, BTreeSet};

pub struct PlayersRulebook<'a> {
    pub wording: Wording<'a>,
    /// The board as play begins, unless the set-up fails.
    pub start: Option<View>,
    /// Who plays, and how the cells are named.
    pub facts: String,
    pub sections: BTreeMap<Section, Vec<RulebookEntry>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Ending,
    Signs,
    Setup,
    Moves,
    Play,
    Cards,
    SpecialRules,
    HouseRules,
    UnusedRules,
    Options,
}

#[derive(Default)]
pub struct RulebookEntry {
    /// It may be empty.
    pub title: String,
    pub credit: String,
    pub paragraphs: Vec<String>,
    /// The kind, tag, mark or token that stands for it on the board.
    pub sign: Option<Word>,
    /// The moves that it tells of, by name, and its rule.
    pub moves: Vec<String>,
    pub rule: Option<usize>,
    pub diagrams: Vec<Diagram>,
}

impl Section {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Ending => "How the game ends",
            Self::Signs => "On the board",
            Self::Setup => "Before play",
            Self::Moves => "Moves",
            Self::Play => "Rules of play",
            Self::Cards => "The cards",
            Self::SpecialRules => "Special rules",
            Self::HouseRules => "House rules, which prevail over those above",
            Self::UnusedRules => "Special rules that are not in this game",
            Self::Options => "Options",
        }
    }
}

impl<'a> PlayersRulebook<'a> {
    pub fn of(game: &'a Game) -> Self {
        Self::new(game, None)
    }

    /// Once the set-up is over, the special rules that the viewer has seen no sign of are listed apart.
    pub fn at_table(played: &'a Match, viewer: Viewer) -> Self {
        let (wording, view) = (Wording::new(played.game()), played.view_at(0, viewer));
        let events = (0..played.moments().len()).flat_map(|moment| played.events_at(moment, viewer));
        let changed = events.filter_map(|event| match event.what {
            Happening::Tagged { tag: word, .. } | Happening::Stored { token: word, .. } => Some(word),
            _ => None,
        });
        let worn = view.pieces.iter().flat_map(|piece| piece.tags.iter().copied());
        let held = view.stores.iter().flat_map(|(_, tokens)| tokens.iter().filter(|it| it.1 > 0).map(|it| it.0));
        let seen = changed.chain(worn).chain(held).filter_map(|word| wording.rule_of_word(word)).collect();
        Self::new(played.game(), Some(seen).filter(|_| played.now().number.round > 0))
    }

    fn new(game: &'a Game, rules_seen: Option<BTreeSet<usize>>) -> Self {
        let (wording, info) = (Wording::new(game), game.info());
        let start = opening::dealt(game).ok().map(|state| opening::sample_view(game, &state));
        let players = listed(&info.players.iter().map(|name| wording.title(name)).collect::<Vec<_>>());
        let players =
            if info.players.len() > 1 { format!("The players are {players}.") } else { "You play alone.".into() };
        let teams = info.sides.iter().filter(|side| side.players.len() > 1).map(|side| {
            format!("{} play together.", listed(&side.players.iter().map(|&it| wording.player(it)).collect::<Vec<_>>()))
        });
        let first = game.start().ok().map(|state| game.view(&state, Viewer::Onlooker));
        let first = first.filter(|it| info.players.len() > 1 && it.setup_turn.is_none() && it.status != Status::Chance);
        let first = first.map(|view| agreeing(&wording.player(view.turn), "moves", "move") + " first.");
        let facts = [players].into_iter().chain(teams).chain(first).chain(super::numbering(info));
        let facts = facts.collect::<Vec<_>>().join(" ");
        let mut book = Self { wording, start, facts, sections: BTreeMap::new() };
        book.add_signs();
        for (index, clause) in (0..).map(ClauseId).zip(&info.clauses) {
            let is_first_of_its_rule = || info.clauses[..index.index()].iter().all(|other| other.rule != clause.rule);
            match book.wording.rule_of(index) {
                _ if clause.span.file == 0 || clause.role == ClauseRole::Guard => {}
                None => book.add_clause(index),
                Some(rule) if is_first_of_its_rule() => book.add_rule(rule, rules_seen.as_ref()),
                Some(_) => {}
            }
        }
        book.add_piles();
        book.add_cards();
        book.add_options();
        book
    }

    fn add(&mut self, section: Section, entry: RulebookEntry) {
        self.sections.entry(section).or_default().push(entry);
    }

    fn add_piles(&mut self) {
        let paragraphs =
            if self.sections.contains_key(&Section::Setup) { Vec::new() } else { laying_out::piles(&self.wording) };
        if !paragraphs.is_empty() {
            let title = "At the first move".to_owned();
            self.add(Section::Setup, RulebookEntry { title, paragraphs, ..RulebookEntry::default() });
        }
    }

    fn add_cards(&mut self) {
        for card in self.wording.info.equipment.cards.iter().filter(|card| !card.title.is_empty() && card.copies > 0) {
            let (title, paragraphs) = (capitalised(&self.wording.word(card.word)), self.wording.card_paragraphs(card));
            self.add(Section::Cards, RulebookEntry { title, paragraphs, ..RulebookEntry::default() });
        }
    }

    fn add_signs(&mut self) {
        let info = self.wording.info;
        let has_several_kinds = info.names.iter().filter(|name| name.kind == NameKind::Kind).count() > 1;
        for name in info.names.iter().filter(|name| !name.is_fleeting && !is_hidden(info, &name.name)) {
            let sign = info.words.iter().position(|word| *word == name.name).map(|index| Word(index as u16));
            let is_worth_a_line = match name.kind {
                NameKind::Kind => has_several_kinds || !name.doc.is_empty(),
                // The comment above a table is about none of its words.
                NameKind::Token if self.wording.game.rulebook().is_from_table(&name.name) => false,
                NameKind::Tag | NameKind::Mark | NameKind::Token | NameKind::Store | NameKind::Region => {
                    !name.doc.is_empty() && sign.is_none_or(|word| self.wording.rule_of_word(word).is_none())
                }
                _ => false,
            };
            if is_worth_a_line {
                let entry = RulebookEntry {
                    title: self.wording.title(&name.name),
                    paragraphs: paragraphs(&name.doc),
                    sign,
                    ..RulebookEntry::default()
                };
                self.add(Section::Signs, entry);
            }
        }
    }

    /// One of the game's own clauses, outside any rule.
    fn add_clause(&mut self, id: ClauseId) {
        let (book, clause) = (self.wording.game.rulebook(), &self.wording.info.clauses[id.index()]);
        let is_superseded = book.turns.iter().rev().skip(1).any(|turn| turn.clause == id);
        if is_superseded || !is_for_players(book, id, clause) {
            return;
        }
        let title =
            clause.subjects.first().filter(|_| clause.role == ClauseRole::Move).map(|it| self.wording.title(it));
        let entry = RulebookEntry {
            title: title.unwrap_or_default(),
            paragraphs: clause_text(&self.wording, id),
            moves: moves_declared(clause).collect(),
            ..RulebookEntry::default()
        };
        if !entry.title.is_empty() || !entry.paragraphs.is_empty() {
            self.add(section_of(book, id), entry);
        }
    }

    fn add_rule(&mut self, rule: usize, rules_seen: Option<&BTreeSet<usize>>) {
        let (wording, info, book) = (&self.wording, self.wording.info, self.wording.game.rulebook());
        let clauses =
            (0..).map(ClauseId).zip(&info.clauses).filter(|(_, it)| it.rule == rule && it.role != ClauseRole::Guard);
        let clauses: Vec<(ClauseId, &ClauseInfo)> = clauses.collect();
        let (declared, mut text) = (&info.rules[rule], paragraphs(&info.rules[rule].doc));
        let is_documented = !text.is_empty();
        for &(id, clause) in clauses.iter().filter(|&&(id, clause)| is_for_players(book, id, clause)) {
            let adds_something = matches!(clause.role, ClauseRole::Move | ClauseRole::Must | ClauseRole::Ending);
            if !is_documented || (adds_something && !clause.doc.is_empty()) {
                text.extend(clause_text(wording, id));
            }
        }
        let overruling: BTreeSet<usize> = clauses.iter().flat_map(|&(id, _)| rules_that_overrule(book, id)).collect();
        let overruling = overruling.into_iter().filter(|&other| other != rule);
        text.extend(overruling.map(|other| format!("“{}” overrules this result.", wording.rule_title(other))));
        let own_word = book.names.iter().find(|name| name.rule == rule && name.is_word() && name.text == declared.name);
        let sign = own_word.and_then(|name| info.words.iter().position(|word| *word == name.text));
        let section = if !wording.is_special(rule) {
            clauses.iter().map(|&(id, _)| section_of(book, id)).min().unwrap_or(Section::Play)
        } else if sign.is_some() && rules_seen.is_some_and(|seen| !seen.contains(&rule)) {
            Section::UnusedRules
        } else if sign.is_some() || book.files[usize::from(declared.span.file)].is_of_game {
            Section::SpecialRules
        } else {
            Section::HouseRules
        };
        let moves = clauses.iter().flat_map(|(_, clause)| moves_declared(clause)).collect();
        let (title, credit, sign) = (wording.rule_title(rule), declared.credit.clone(), sign.map(|it| Word(it as u16)));
        self.add(
            section,
            RulebookEntry { title, credit, paragraphs: text, sign, moves, rule: Some(rule), diagrams: Vec::new() },
        );
    }

    fn add_options(&mut self) {
        for option in &self.wording.info.options {
            let value = self.wording.value(&option.value);
            let title = format!("{}: {value}", capitalised(&option.name.replace('_', " ")));
            self.add(
                Section::Options,
                RulebookEntry { title, paragraphs: paragraphs(&option.doc), ..RulebookEntry::default() },
            );
        }
        let dropped: Vec<String> =
            self.wording.game.recipe().without.iter().map(|it| it.replace(['_', '-'], " ")).collect();
        if !dropped.is_empty() {
            self.add(
                Section::Options,
                RulebookEntry { title: format!("Played without {}", listed(&dropped)), ..RulebookEntry::default() },
            );
        }
    }
}

/// The doc comments of definitions and actions are for those who write rules.
fn is_for_players(book: &Rulebook, id: ClauseId, clause: &ClauseInfo) -> bool {
    match clause.role {
        ClauseRole::Move => book.moves.values().any(|declared| declared.clause == id && !declared.is_dropped),
        ClauseRole::Declaration => clause.subjects.is_empty(),
        ClauseRole::Action => false,
        _ => true,
    }
}

fn moves_declared(clause: &ClauseInfo) -> impl Iterator<Item = String> {
    clause.subjects.iter().filter(|_| clause.role == ClauseRole::Move).cloned()
}

fn clause_text(wording: &Wording, id: ClauseId) -> Vec<String> {
    let clause = &wording.info.clauses[id.index()];
    match clause.doc.is_empty() {
        true => Vec::from_iter(clause.reason.as_deref().map(sentence).or_else(|| endings::rule(wording, id))),
        false => paragraphs(&clause.doc),
    }
}

fn paragraphs(doc: &str) -> Vec<String> {
    doc.split("\n\n").map(on_one_line).filter(|paragraph| !paragraph.is_empty()).collect()
}

fn section_of(book: &Rulebook, id: ClauseId) -> Section {
    let is_played_in_the_setup = || {
        let groups = book.setup_turns.iter().flat_map(|turn| &book.effects(turn.script.clause).plays);
        let mut moves = groups.flat_map(|&group| book.members(group));
        moves.any(|member| book.moves[member].clause == id && !book.members(Rulebook::MOVES).contains(member))
    };
    match book.clauses[id.index()].role {
        ClauseRole::Setup => Section::Setup,
        ClauseRole::Move if is_played_in_the_setup() => Section::Setup,
        ClauseRole::Move | ClauseRole::Turn => Section::Moves,
        ClauseRole::Ending | ClauseRole::Stuck => Section::Ending,
        _ if book.effects(id).raises.iter().any(|&verb| book.special.is_ending(verb)) => Section::Ending,
        _ => Section::Play,
    }
}

fn endings_raised(book: &Rulebook, id: ClauseId) -> impl Iterator<Item = Verb> {
    book.own_effects(id).raises.iter().copied().filter(|&verb| book.special.is_ending(verb))
}

/// Those that always replace a result which a clause gives.
fn rules_that_overrule(book: &Rulebook, id: ClauseId) -> impl Iterator<Item = usize> {
    let hooks =
        endings_raised(book, id).filter(|verb| matches!(verb, Verb::Action(_))).flat_map(|it| book.hooks_on(it));
    let replacements = hooks.filter(|hook| hook.timing == Some(Timing::Instead) && hook.text.when.is_none());
    replacements.map(|hook| book.clauses[hook.clause.index()].rule)
}
