//! What is said about a word: what it is, the rule's own text, and who hooks it.

use super::analysis::Analysis;
use super::reference::entry_for;
use super::symbols::Symbol;
use language::check::Type;
use language::check::tree::{Local, NameId};
use language::syntax::{self, Class};
use model::NameKind;
use model::source::Span;
use serde::Serialize;

const MOST_LINES_QUOTED: usize = 24;
const MOST_HOOKS_LISTED: usize = 12;

#[derive(Default, Serialize)]
pub struct Hover {
    #[serde(skip)]
    pub word: Span,
    /// "a tag of `armor`, at armor.rules:3"
    pub summary: String,
    pub doc: String,
    /// In the rule language.
    pub code: String,
    /// The first line and the place of each clause that hooks it.
    pub hooks: Vec<String>,
}

impl Analysis {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let Some((word, symbol)) = self.symbol_at(offset) else { return self.hover_on_keyword(offset) };
        let hooks = self.hooks_on(symbol);
        let listed = hooks.iter().take(MOST_HOOKS_LISTED);
        let mut listed: Vec<String> =
            listed.map(|&hook| format!("`{}` at {}", heading(self.text(hook)), self.cite(hook))).collect();
        listed.extend((hooks.len() > listed.len()).then(|| format!("and {} more", hooks.len() - listed.len())));
        Some(Hover { word, hooks: listed, ..self.describe(symbol) })
    }

    fn hover_on_keyword(&self, offset: usize) -> Option<Hover> {
        let is_it =
            |(range, class): &(std::ops::Range<usize>, Class)| *class == Class::Keyword && range.contains(&offset);
        let (range, _) = syntax::highlight(&self.source(self.file).text).into_iter().find(is_it)?;
        let word = Span { file: self.file, start: range.start as u32, end: range.end as u32 };
        Some(Hover { word, summary: "a keyword".into(), ..from_reference(self.text(word))? })
    }

    pub(super) fn describe(&self, symbol: Symbol) -> Hover {
        let (what, doc, code) = match symbol {
            Symbol::Name(name) => return self.describe_name(name),
            Symbol::Local(local) => {
                let code = self.declaration_of(symbol).map(|span| self.line_of(span));
                (self.type_of_local(self.origin_of(local)).describe(), String::new(), code.unwrap_or_default())
            }
            Symbol::Group(group) => {
                let members = self.book.members(group).iter().map(|id| &*self.book.move_infos[id.index()].name);
                ("a group of moves", format!("It holds {}.", Vec::from_iter(members).join(", ")), String::new())
            }
            Symbol::Primitive(primitive) => {
                let what = if primitive.is_action() { "a built-in action" } else { "an event" };
                (what, primitive.doc().into(), signature(primitive.name(), primitive.gives()))
            }
            Symbol::BuiltIn(built_in) => {
                let doc = from_reference(built_in.name()).unwrap_or_default().doc;
                ("built in", doc, signature(built_in.name(), built_in.params()))
            }
            Symbol::Rule(name) => match self.rules().find(|rule| rule.name.span == name) {
                Some(rule) => ("a rule", rule.doc.clone(), self.quote(rule.span)),
                None => ("a rule", String::new(), String::new()),
            },
            Symbol::Game(name) => {
                let header = self.headers().find(|header| header.name.span == name);
                ("a game", header.map(|header| header.doc.clone()).unwrap_or_default(), self.line_of(name))
            }
            Symbol::File(file) => match self.trees[usize::from(file)].rules.first() {
                Some(rule) => return self.describe(Symbol::Rule(rule.name.span)),
                None => ("a rule file", String::new(), String::new()),
            },
        };
        let place = self.declaration_of(symbol).map(|span| format!(", at {}", self.cite(span)));
        Hover { summary: format!("{what}{}", place.unwrap_or_default()), doc, code, ..Hover::default() }
    }

    fn describe_name(&self, id: NameId) -> Hover {
        let name = self.book.name(id);
        let (clause, rule) = (&self.book.clauses[name.clause.index()], &self.book.rules[name.rule]);
        let owner = if rule.is_top_level { String::new() } else { format!(" of `{}`", rule.name) };
        let is_row = self.book.tables.iter().any(|table| table.titles.contains_key(&id));
        let doc = if clause.doc.is_empty() && !rule.is_top_level { &rule.doc } else { &clause.doc };
        Hover {
            summary: format!("{}{owner}, at {}", kind_in_words(name.kind), self.cite(name.span)),
            doc: doc.clone(),
            code: if is_row { self.line_of(name.span) } else { self.quote(clause.span) },
            ..Hover::default()
        }
    }

    /// A parameter has no type of its own, but an action's may be declared a piece.
    fn type_of_local(&self, local: Local) -> Type {
        let mut params = self.book.actions.values().flat_map(|action| &action.params);
        let is_piece = params.any(|param| param.local == local && param.is_piece);
        if is_piece { Type::Piece } else { self.book.locals[local.index()].is }
    }

    fn line_of(&self, span: Span) -> String {
        let text = &self.source(span.file).text;
        let start = text[..span.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
        text[start..].lines().next().unwrap_or_default().trim().into()
    }

    /// A clause as it is written, without the indentation of its first line.
    fn quote(&self, span: Span) -> String {
        let line_before = self.source(span.file).text[..span.start as usize].rsplit('\n').next().unwrap_or_default();
        let margin = &line_before[..line_before.len() - line_before.trim_start().len()];
        let mut lines = self.text(span).trim_end().lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
        let mut quoted: Vec<&str> = lines.by_ref().take(MOST_LINES_QUOTED).collect();
        quoted.extend(lines.next().map(|_| "  ..."));
        quoted.join("\n")
    }
}

/// A clause up to its block, or to the end of its first line.
pub(super) fn heading(clause: &str) -> &str {
    clause.split(['{', '\n']).next().unwrap_or_default().trim()
}

pub(super) fn signature(name: &str, params: &[impl AsRef<str>]) -> String {
    let params: Vec<&str> = params.iter().map(AsRef::as_ref).collect();
    if params.is_empty() { name.into() } else { format!("{name}({})", params.join(", ")) }
}

fn from_reference(word: &str) -> Option<Hover> {
    entry_for(word).map(|entry| Hover { code: entry.forms.join("\n"), doc: entry.meaning, ..Hover::default() })
}

pub(super) fn kind_in_words(kind: NameKind) -> String {
    let noun = match kind {
        NameKind::Kind => "kind of piece".into(),
        NameKind::OptionValue => "option's value".into(),
        other => format!("{other:?}").to_lowercase(),
    };
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'o']) { "an" } else { "a" })
}
