//! Turns the syntax tree into the rulebook's, settling once what each name means.

mod boards;
mod clauses;
mod dice;
mod expressions;
mod hooks;
mod journeys;
mod looks;
mod obligations;
mod piles;
mod promises;
mod rounds;
mod several;
mod statements;
mod tables;
mod unknown;
mod wording;

use super::built_in::Primitive;
use super::declare::Declarations;
use super::findings::Findings;
use super::names::{Nearness, Space};
use super::rulebook::{LocalName, Meant, Rulebook};
use super::select::Selection;
use super::tree::{Expr, GroupId, Local, NameId};
use super::types::Type;
use crate::syntax::ast;
use model::source::{Diagnostic, Span};
use model::{ClauseId, MoveId};
use rustc_hash::FxHashMap;

struct Resolver<'a, 'b> {
    book: &'b mut Rulebook,
    selection: &'b Selection<'a>,
    declared: Declarations<'a>,
    findings: &'b mut Findings,
    scope: NameScope<'a>,
    /// A handler's text is resolved once for each of its events, but has these only once.
    guard_ids: FxHashMap<Span, ClauseId>,
    question_ids: FxHashMap<Span, MoveId>,
    /// What each name for some things has them from.
    sources: FxHashMap<Local, Expr>,
    /// Each `amend`, with its rule. Its text stands in another rule's clause, but sees its own rule's names.
    amendments: Vec<(Span, usize)>,
}

/// What the text being resolved can see.
struct NameScope<'a> {
    clause: ClauseId,
    /// The rule that wrote it.
    rule: usize,
    locals: Vec<(&'a str, Local)>,
    /// In a `redefine`, how many values the definition takes.
    usual_params: Option<usize>,
    absent: hooks::Absent<'a>,
}

pub fn resolve<'a>(
    book: &mut Rulebook,
    selection: &Selection<'a>,
    declared: Declarations<'a>,
    findings: &mut Findings,
) {
    let scope = NameScope::new(ClauseId(0), 0);
    let (guard_ids, question_ids, sources) = Default::default();
    let amendments = selection.clauses.iter().filter(|(_, clause)| matches!(clause.kind, ast::ClauseKind::Amend(_)));
    let amendments = amendments.map(|&(rule, clause)| (clause.span, rule)).collect();
    let mut resolver =
        Resolver { book, selection, declared, findings, scope, guard_ids, question_ids, sources, amendments };
    // A hook on a group needs all its members.
    for (id, clause) in selection.numbered() {
        resolver.enter(id);
        resolver.extend_group(clause);
    }
    for (id, clause) in selection.numbered() {
        resolver.enter(id);
        resolver.clause(clause);
    }
    resolver.add_draw();
}

impl NameScope<'_> {
    fn new(clause: ClauseId, rule: usize) -> Self {
        Self { clause, rule, locals: Vec::new(), usual_params: None, absent: hooks::Absent::default() }
    }

    fn local(&self, name: &str) -> Option<Local> {
        self.locals.iter().rev().find(|(known, _)| *known == name).map(|&(_, local)| local)
    }
}

impl<'a> Resolver<'a, '_> {
    fn enter(&mut self, clause: ClauseId) {
        self.scope = NameScope::new(clause, self.book.rule_number(clause));
    }

    /// Takes up the names of the rule that wrote the text at a place.
    fn read_from(&mut self, span: Span) {
        let amendment = self.amendments.iter().find(|(whole, _)| whole.contains(span));
        self.scope.rule = amendment.map_or(self.book.rule_number(self.scope.clause), |&(_, rule)| rule);
    }

    fn note_use(&mut self, name: NameId) {
        self.book.names[name.index()].is_used = true;
    }

    fn bind(&mut self, name: &'a ast::Name) -> Local {
        self.bind_as(&name.text, name.span)
    }

    fn bind_as(&mut self, text: &'a str, span: Span) -> Local {
        let local = Local(self.book.locals.len() as u32);
        self.book.locals.push(LocalName { text: text.into(), span, is: Type::Unknown });
        self.scope.locals.push((text, local));
        local
    }

    /// Forgets afterwards the names that `inside` binds.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.locals.len();
        let result = inside(self);
        self.scope.locals.truncate(outer);
        result
    }

    /// A declared name. It is an error if two other rules have it, and this one could mean either.
    fn find(&mut self, space: Space, text: &str, span: Span) -> Option<NameId> {
        let found = self.declared.names.find(self.book, space, text, self.scope.rule)?;
        if let Some(rival) = found.rival {
            let [one, other] = [found.name, rival].map(|name| self.book.name(name));
            let [first, second] = [one, other].map(|name| &self.book.rules[name.rule].name);
            let error = Diagnostic::error(span, format!("both `{first}` and `{second}` have a `{text}`"))
                .note(one.span, "one is here")
                .note(other.span, "the other is here")
                .hint(format!("say whose is meant, with `needs {first}` or `needs {second}`"));
            self.findings.refuse(error);
        }
        self.book.mentions.push((span, Meant::Name(found.name)));
        Some(found.name)
    }

    /// A declared action or move. A stranger's does not take a built-in name from a hook on the built-in's own values.
    fn find_verb(&mut self, name: &ast::Name, values_named: &[&str]) -> Option<NameId> {
        let edition = self.book.edition;
        if let Some(primitive) = Primitive::named(&name.text)
            && !(edition.reserves(&name.text) || edition.lacks_verb(&name.text))
            && let Some(found) = self.declared.names.find(self.book, Space::Verb, &name.text, self.scope.rule)
            && self.declared.names.nearness(self.book, found.name, self.scope.rule) == Nearness::Stranger
            && !values_named.is_empty()
            && values_named == primitive.params()
            && self.action_params(found.name) != primitive.params()
        {
            return None;
        }
        self.find(Space::Verb, &name.text, name.span)
    }

    /// The group with this name, or that of the move with it.
    fn known_group(&mut self, name: &ast::Name) -> Option<GroupId> {
        let as_move =
            self.find(Space::Verb, &name.text, name.span).filter(|id| self.declared.move_ids.contains_key(id));
        let text = as_move.map_or(&name.text, |id| &self.book.name(id).text);
        self.declared.groups.get(text).copied()
    }

    fn group(&mut self, name: &ast::Name) -> Option<GroupId> {
        let group = self.known_group(name);
        if group.is_none() {
            self.unknown_group(name);
        }
        group
    }

    fn groups(&mut self, names: &[ast::Name]) -> Vec<GroupId> {
        names.iter().filter_map(|name| self.group(name)).collect()
    }
}
