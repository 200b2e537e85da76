//! The words that can stand at the cursor, in this game.

use super::analysis::Analysis;
use super::context::short_name;
use super::hover::{kind_in_words, signature};
use super::symbols::{Category, Symbol};
use crate::testing::editing;
use game::load::{self, has_extension, is_test_or_template};
use language::check::rulebook::Meant;
use language::check::tree::{GroupId, Local, NameId};
use language::check::{BuiltIn, Primitive, Type};
use language::syntax::{Cursor, NameSlot};
use model::NameKind;
use model::source::Span;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::ops::Range;

#[derive(Default)]
pub struct Completions {
    /// The word that any of them replaces.
    pub word: Range<usize>,
    /// The likeliest first. They are not narrowed to what has been typed.
    pub items: Vec<Completion>,
}

#[derive(Serialize)]
pub struct Completion {
    pub word: String,
    pub category: Category,
    /// What it is or takes: "a tag", "capture(victim)".
    pub detail: String,
    pub doc: String,
}

impl Completion {
    fn bare(word: impl Into<String>, category: Category, detail: impl Into<String>) -> Self {
        Self { word: word.into(), category, detail: detail.into(), doc: String::new() }
    }
}

impl Analysis {
    pub fn completions(&self, offset: usize) -> Completions {
        let Some(cursor) = Cursor::at(&self.source(self.file).text, offset) else { return Completions::default() };
        let is_verb = |kind| matches!(kind, NameKind::Action | NameKind::Move);
        let mut items = match &cursor.slot {
            NameSlot::Value => {
                let built_ins = BuiltIn::written().map(|built_in| self.offer(Symbol::BuiltIn(built_in)));
                let declared = self.declared(|kind| !is_verb(kind));
                self.locals_at(&cursor).into_iter().chain(declared).chain(built_ins).collect()
            }
            NameSlot::Action => {
                self.declared(|kind| kind == NameKind::Action).chain(self.primitives(Primitive::is_action)).collect()
            }
            NameSlot::Event => {
                self.declared(is_verb).chain(self.groups()).chain(self.primitives(Primitive::can_be_hooked)).collect()
            }
            NameSlot::GivenBy(event) => self.given_by(event),
            NameSlot::Move => self.declared(|kind| kind == NameKind::Move).chain(self.groups()).collect(),
            NameSlot::Declared => self.declared(|kind| kind != NameKind::Action).chain(self.groups()).collect(),
            NameSlot::Rule => self.other_rules(offset),
            NameSlot::Game => self.games(),
            NameSlot::TestStep { has_begun } => {
                let is_in_positions =
                    |kind| !matches!(kind, NameKind::Action | NameKind::Definition | NameKind::Region);
                let names = self.declared(is_in_positions).chain(self.other_rules(offset)).filter(|_| *has_begun);
                names.chain(editing::keywords(*has_begun).into_iter().map(keyword)).collect()
            }
            NameSlot::Nothing => Vec::new(),
        };
        items.extend(cursor.keywords.into_iter().map(keyword));
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.word.clone()));
        Completions { word: cursor.word, items }
    }

    /// The checker is shown the line finished, and says what it could have used there.
    fn locals_at(&self, cursor: &Cursor) -> Vec<Completion> {
        let book = self.book_with(&cursor.finished_text);
        let in_scope = book.mentions.iter().filter_map(|(span, meant)| match meant {
            Meant::Nothing(locals) if (span.file, span.start as usize) == (self.file, cursor.blank_start) => {
                Some(locals)
            }
            _ => None,
        });
        let offer = |local: &Local| {
            let local = &book.locals[local.index()];
            Completion::bare(&local.text, Category::Variable, Type::describe(local.is))
        };
        in_scope.flatten().rev().map(offer).collect()
    }

    /// The last loaded first, and so the prelude's last.
    fn declared(&self, fits: impl Fn(NameKind) -> bool) -> impl Iterator<Item = Completion> {
        let ids = (0..self.book.names.len() as u32).rev().map(NameId);
        ids.filter(move |&id| fits(self.book.name(id).kind)).map(|id| self.offer(Symbol::Name(id)))
    }

    fn groups(&self) -> impl Iterator<Item = Completion> {
        let groups = (0..).map(GroupId).zip(&self.book.groups).filter(|(_, group)| group.own_move.is_none());
        groups.map(|(id, _)| self.offer(Symbol::Group(id)))
    }

    fn primitives(&self, fits: fn(Primitive) -> bool) -> impl Iterator<Item = Completion> {
        let fitting = Primitive::ALL.iter().filter(move |&&primitive| fits(primitive));
        fitting.map(|&primitive| self.offer(Symbol::Primitive(primitive)))
    }

    fn offer(&self, symbol: Symbol) -> Completion {
        let described = self.describe(symbol);
        let (word, category, detail) = match symbol {
            Symbol::Name(id) => {
                let (name, params) = (self.book.name(id), self.params_of(id));
                let detail =
                    if params.is_empty() { kind_in_words(name.kind) } else { signature(&name.written, &params) };
                (name.written.as_str(), Category::of(name.kind), detail)
            }
            Symbol::Group(group) => (&*self.book.groups[group.index()].name, Category::Move, "a group of moves".into()),
            Symbol::Primitive(verb) if verb.is_action() => (verb.name(), Category::Action, described.code),
            Symbol::Primitive(event) => (event.name(), Category::Event, described.code),
            Symbol::BuiltIn(built_in) => (built_in.name(), Category::Definition, described.code),
            other => (self.declaration_of(other).map_or("", |span| self.text(span)), Category::Rule, described.summary),
        };
        Completion { doc: described.doc, ..Completion::bare(word, category, detail) }
    }

    /// What a definition or an action takes, or what a move chooses.
    fn params_of(&self, id: NameId) -> Vec<&str> {
        let book = &self.book;
        let of_definition = book.definitions.get(&id).into_iter().flat_map(|definition| definition.params()).copied();
        let of_action = book.actions.get(&id).into_iter().flat_map(|action| &action.params).map(|param| param.local);
        let of_move = book.moves.values().filter(|declared| declared.name == id).flat_map(|declared| declared.locals());
        of_definition.chain(of_action).chain(of_move).map(|local| &*book.locals[local.index()].text).collect()
    }

    fn given_by(&self, event: &str) -> Vec<Completion> {
        let is_it = |id: &NameId| self.book.name(*id).written == event && !self.book.name(*id).is_word();
        let mut given = match (0..self.book.names.len() as u32).map(NameId).rfind(is_it) {
            Some(declared) => self.params_of(declared),
            None => Primitive::named(event).map_or(&["piece", "to"][..], Primitive::gives).to_vec(),
        };
        given.push("by");
        given.into_iter().map(|name| Completion::bare(name, Category::Variable, format!("given by {event}"))).collect()
    }

    /// Those that are loaded, then those that ship with the game.
    fn other_rules(&self, offset: usize) -> Vec<Completion> {
        let holds_cursor = |span: Span| span.file == self.file && (span.start..span.end).contains(&(offset as u32));
        let loaded = self.rules().filter(|rule| !holds_cursor(rule.span));
        let shipped = self.shipped_house_rules().filter(|file| !is_test_or_template(&file.name));
        let shipped = shipped.map(|file| Completion::bare(name_in_rules(&file.name), Category::Rule, "a house rule"));
        loaded.map(|rule| self.offer(Symbol::Rule(rule.name.span))).chain(shipped).collect()
    }

    fn games(&self) -> Vec<Completion> {
        let is_game = |name: &String| !name.contains('/') && has_extension(name, "rules") && name != "prelude.rules";
        let shipped = load::shipped_files().into_iter().map(|file| file.name).filter(is_game);
        let names =
            self.headers().map(|header| header.name.text.clone()).chain(shipped.map(|name| name_in_rules(&name)));
        names.map(|name| Completion::bare(name, Category::Game, "a game")).collect()
    }
}

fn name_in_rules(file: &str) -> String {
    short_name(file).replace('-', "_")
}

fn keyword(word: String) -> Completion {
    Completion::bare(word, Category::Keyword, "")
}
