//! What each word of a file stands for, and where that was declared.

use super::analysis::Analysis;
use super::context::short_name;
use crate::testing::editing;
use game::load::typed_form;
use language::check::rulebook::{DeclaredName, Given, Meant, Move};
use language::check::tree::{GroupId, Local, NameId, Verb};
use language::check::{BuiltIn, Primitive};
use language::syntax::ast::{self, ClauseKind};
use language::syntax::{self, Class};
use model::ordering::Arrange;
use model::source::Span;
use model::{MoveId, NameKind};
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Name(NameId),
    Local(Local),
    Group(GroupId),
    Primitive(Primitive),
    BuiltIn(BuiltIn),
    /// By the place of its name.
    Rule(Span),
    Game(Span),
    File(u16),
}

/// What sort of thing something is, as far as an editor's icons go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Game,
    Rule,
    Word,
    Variable,
    Definition,
    Action,
    Move,
    Event,
    Test,
    Keyword,
}

impl Category {
    pub(super) fn of(kind: NameKind) -> Self {
        match kind {
            NameKind::Store | NameKind::Variable | NameKind::History | NameKind::Option => Self::Variable,
            NameKind::Definition | NameKind::Region => Self::Definition,
            NameKind::Move | NameKind::Group => Self::Move,
            NameKind::Action => Self::Action,
            NameKind::Event => Self::Event,
            _ => Self::Word,
        }
    }
}

impl Analysis {
    /// The word that an offset of the edited file is in or at the end of, and what it stands for.
    pub(super) fn symbol_at(&self, offset: usize) -> Option<(Span, Symbol)> {
        let touches = |span: Span| (span.start as usize..=span.end as usize).contains(&offset);
        self.symbols_in(self.file).into_iter().find(|(span, _)| touches(*span))
    }

    /// Every word of a file that stands for something, in order.
    pub(super) fn symbols_in(&self, file: u16) -> Vec<(Span, Symbol)> {
        let (text, tree) = (&self.source(file).text, &self.trees[usize::from(file)]);
        if self.source(file).is_attachment() {
            return Vec::new();
        }
        let settled = self.settled_in(file);
        let steps: Vec<&ast::Name> = tree.tests.iter().flat_map(|test| &test.steps).collect();
        let step_keywords: Vec<u32> = steps.iter().flat_map(|step| editing::keyword_starts(step)).collect();
        let symbol = |span: Span, class: Class| {
            let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
            let step = steps.get(steps.partition_point(|step| step.span.end <= span.start));
            match step.filter(|step| step.span.contains(span)) {
                _ if settled.contains_key(&span) => settled.get(&span).copied(),
                // A label, as in `by: piece`, is not a use of a name.
                _ if !class.is_name() || after.starts_with(':') => None,
                Some(_) if step_keywords.binary_search(&span.start).is_ok() => None,
                Some(_) if before.ends_with('-') || after.starts_with('-') => None,
                Some(step) => self.guess_in_step(span, &step.text, before, after),
                None => self.guess(span, class == Class::Call),
            }
        };
        let mut words = Vec::new();
        for (range, class) in syntax::highlight(text) {
            let span = Span { file, start: range.start as u32, end: range.end as u32 };
            words.extend(symbol(span, class).map(|symbol| (span, symbol)));
            if class == Class::Text && self.text(span).contains('{') {
                words.extend(settled.iter().filter(|(quoted, _)| span.contains(**quoted)).map(|(&at, &it)| (at, it)));
            }
        }
        words.arrange_by_key(|&(span, _)| span);
        words
    }

    /// The words whose meaning the checker or the file's outline has settled.
    fn settled_in(&self, file: u16) -> FxHashMap<Span, Symbol> {
        let (book, tree) = (&self.book, &self.trees[usize::from(file)]);
        let mut settled = FxHashMap::default();
        let mut note = |span: Span, symbol: Option<Symbol>| {
            settled.extend(symbol.filter(|_| span.file == file).map(|symbol| (span, symbol)));
        };
        for (local, declared) in (0..).map(Local).zip(&book.locals) {
            note(declared.span, (self.text(declared.span) == declared.text).then_some(Symbol::Local(local)));
        }
        for (span, meant) in &book.mentions {
            match *meant {
                Meant::Name(name) => note(*span, Some(Symbol::Name(name))),
                Meant::Local(local) => note(*span, Some(Symbol::Local(local))),
                Meant::Nothing(_) => {}
            }
        }
        // A deck declares names that are written nowhere.
        for (id, name) in (0..).map(NameId).zip(&book.names).filter(|(_, name)| self.text(name.span) == name.written) {
            note(name.span, Some(Symbol::Name(id)));
        }

        let headers = tree.game.iter().flat_map(|header| [Some(&header.name), header.extends.as_ref()]);
        for game in headers.chain(tree.rules.iter().map(|rule| rule.game.as_ref())).flatten() {
            note(game.span, self.game_named(&game.text));
        }
        tree.includes.iter().for_each(|name| note(name.span, self.file_named(&name.text)));
        tree.rules.iter().for_each(|rule| note(rule.name.span, Some(Symbol::Rule(rule.name.span))));
        for clause in tree.all_clauses() {
            let (rules, groups): (&[ast::Name], &[ast::Name]) = match &clause.kind {
                ClauseKind::Relation { rules, .. } | ClauseKind::Goes(ast::Goes { rules, .. }) => (rules, &[]),
                ClauseKind::Move(declared) => (&[], &declared.groups),
                _ => (&[], &[]),
            };
            rules.iter().chain(&clause.only_with).for_each(|rule| note(rule.span, self.rule_named(&rule.text)));
            groups.iter().for_each(|group| note(group.span, self.group_named(&group.text)));
        }
        settled
    }

    /// Goes by the word alone: for what is built in, and for text that the checker did not read.
    fn guess(&self, span: Span, is_call: bool) -> Option<Symbol> {
        let word = self.text(span);
        let (value, verb) = (BuiltIn::named(word).map(Symbol::BuiltIn), Primitive::named(word).map(Symbol::Primitive));
        let function = value.filter(|_| is_call || self.source(span.file).text[span.end as usize..].starts_with(" of"));
        function.or(self.name_called(span, |_| true)).or(self.group_named(word)).or(value).or(verb)
    }

    fn guess_in_step(&self, span: Span, step: &str, before: &str, after: &str) -> Option<Symbol> {
        let word = self.text(span);
        let is_about_a_rule =
            before.ends_with("refused by ") || after.starts_with(" fired") || after.starts_with(" did ");
        let is_about_a_move = step.starts_with("play") || step.contains("legal") || step.contains("refused");
        let opens_an_item =
            before.trim_end().ends_with(',') || ["play ", "expect "].iter().any(|it| before.ends_with(it));
        let is_a_move = |name: &DeclaredName| name.kind == NameKind::Move;
        let [a_move, a_value] = [true, false].map(|wanted| self.name_called(span, |name| is_a_move(name) == wanted));
        match step.split_whitespace().next() {
            Some("game") => self.game_named(word),
            Some("with") => self.file_named(word),
            Some("without") => self.rule_named(word).or(a_move),
            _ if is_about_a_rule => self.rule_named(word).or(a_move),
            _ if is_about_a_move && opens_an_item => a_move.or(a_value),
            _ => a_value.or(a_move),
        }
    }

    /// The file's own, or else the last to be declared.
    fn name_called(&self, span: Span, fits: impl Fn(&DeclaredName) -> bool) -> Option<Symbol> {
        let names = (0..).map(NameId).zip(&self.book.names);
        let namesakes = names.filter(|(_, name)| name.written == self.text(span) && fits(name));
        namesakes.max_by_key(|(_, name)| name.span.file == span.file).map(|(id, _)| Symbol::Name(id))
    }

    fn group_named(&self, word: &str) -> Option<Symbol> {
        let (id, group) = (0..).map(GroupId).zip(&self.book.groups).find(|(_, group)| group.name == word)?;
        let own_move = group.own_move.and_then(|own| self.book.moves.get(&own));
        Some(own_move.map_or(Symbol::Group(id), |own| Symbol::Name(own.name)))
    }

    fn rule_named(&self, word: &str) -> Option<Symbol> {
        self.rules().find(|rule| rule.name.text == word).map(|rule| Symbol::Rule(rule.name.span))
    }

    fn game_named(&self, word: &str) -> Option<Symbol> {
        self.headers().find(|header| header.name.text == word).map(|header| Symbol::Game(header.name.span))
    }

    fn file_named(&self, word: &str) -> Option<Symbol> {
        let index = self.files.iter().position(|file| short_name(&file.name) == typed_form(word))?;
        Some(Symbol::File(index as u16))
    }

    /// Where it is declared; `None` if it is built in.
    pub(super) fn declaration_of(&self, symbol: Symbol) -> Option<Span> {
        match symbol {
            Symbol::Name(name) => Some(self.book.name(name).span),
            Symbol::Local(local) => Some(self.book.locals[self.origin_of(local).index()].span),
            Symbol::Rule(span) | Symbol::Game(span) => Some(span),
            Symbol::File(file) => Some(Span { file, start: 0, end: 0 }),
            Symbol::Group(group) => self.trees.iter().flat_map(ast::File::all_clauses).find_map(|clause| {
                let ClauseKind::Move(declared) = &clause.kind else { return None };
                let name = &self.book.groups[group.index()].name;
                declared.groups.iter().find(|joined| joined.text == *name && name != "moves").map(|joined| joined.span)
            }),
            Symbol::Primitive(_) | Symbol::BuiltIn(_) => None,
        }
    }

    /// A handler on a move sees that move's names without declaring them.
    pub(super) fn origin_of(&self, local: Local) -> Local {
        let named = |local: Local| &self.book.locals[local.index()];
        let in_move = |(&id, declared): (&MoveId, &Move)| {
            let mut bindings =
                (self.book.hooks_on(Verb::Move(id)).iter().chain(self.book.announcers_on(Verb::Move(id))))
                    .flat_map(|hook| &hook.bindings);
            let (_, Given::Value(place)) = bindings.find(|(bound, _)| *bound == local)? else { return None };
            declared.locals().nth(*place).filter(|&chosen| named(chosen).text == named(local).text)
        };
        if self.text(named(local).span) == named(local).text {
            return local;
        }
        self.book.moves.iter().find_map(in_move).unwrap_or(local)
    }

    /// Where the thing at an offset of the edited file is declared.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        self.declaration_of(self.symbol_at(offset)?.1)
    }

    /// The clauses that hook, oblige, redefine or amend something, in load order.
    pub(super) fn hooks_on(&self, symbol: Symbol) -> Vec<Span> {
        let book = &self.book;
        let verbs: Vec<Verb> = match symbol {
            Symbol::Primitive(primitive) => vec![Verb::Primitive(primitive)],
            Symbol::Group(group) => book.members(group).iter().map(|&id| Verb::Move(id)).collect(),
            Symbol::Name(name) if book.actions.contains_key(&name) => vec![Verb::Action(name)],
            Symbol::Name(name) => {
                book.moves.iter().filter(|(_, declared)| declared.name == name).map(|(&id, _)| Verb::Move(id)).collect()
            }
            _ => Vec::new(),
        };
        let handlers = verbs
            .iter()
            .flat_map(|&verb| book.hooks_set_off_by(verb).chain(book.announcers_on(verb)))
            .map(|hook| hook.clause);
        let musts = book.musts.iter().filter(|must| must.verbs.iter().any(|verb| verbs.contains(verb)));
        let mut spans: Vec<Span> = handlers.chain(musts.map(|must| must.clause)).map(|id| book.span_of(id)).collect();
        if let Symbol::Group(group) = symbol {
            let confined = book.hooks.values().flatten().filter(|hook| hook.within.contains(&group));
            spans.extend(confined.map(|hook| book.span_of(hook.clause)));
        }
        if let Symbol::Name(name) = symbol {
            let layers =
                book.definitions.get(&name).into_iter().flat_map(|definition| definition.layers.iter().skip(1));
            spans.extend(layers.map(|layer| book.span_of(layer.clause)));
            let amends_it = |clause: &&ast::Clause| {
                matches!(&clause.kind, ClauseKind::Amend(amendment)
                    if amendment.names().iter().any(|amended| amended.text == book.name(name).written))
            };
            spans
                .extend(self.trees.iter().flat_map(ast::File::all_clauses).filter(amends_it).map(|clause| clause.span));
        }
        spans.arrange();
        spans.dedup();
        spans
    }
}
