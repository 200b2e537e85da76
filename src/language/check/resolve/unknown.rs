//! The errors about names that mean nothing, with what was probably meant.

use super::Resolver;
use crate::check::built_in::{BuiltIn, Primitive};
use crate::check::names::Space;
use crate::check::rulebook::Meant;
use crate::syntax::ast::{self, ClauseKind};
use model::NameKind;
use model::source::{Diagnostic, Span};

impl Resolver<'_, '_> {
    pub(super) fn unknown_value(&mut self, name: &str, span: Span) {
        if self.findings.is_full() || self.findings.is_table_unread {
            return;
        }
        self.book.mentions.push((span, Meant::Nothing(self.scope.locals.iter().map(|&(_, local)| local).collect())));
        let locals = self.scope.locals.iter().map(|&(text, _)| text);
        let values = self.book.names.iter().filter(|known| Space::of(known.kind) != Space::Verb);
        let built_ins = BuiltIn::written().map(|known| known.name());
        let known = locals.chain(values.map(|known| known.written.as_str())).chain(built_ins);
        let error = Diagnostic::error(span, format!("nothing is named `{name}` here"));
        let error = match name.as_bytes() {
            b"usual" => error.hint("`usual` has a meaning only in a `redefine`"),
            [letter @ b'a'..=b'z'] => {
                let column = letter - b'a' + 1;
                error.hint(format!("{}; for that column, write `column({column})`", self.how_to_declare(name)))
            }
            _ if self.declared.groups.contains_key(name) => error.hint(format!("`{name}` is a move, and not a value")),
            _ => error.hint(self.how_to_declare(name)).did_you_mean(name, known),
        };
        self.refuse_name(name, span, error);
    }

    fn refuse_name(&mut self, name: &str, span: Span, error: Diagnostic) {
        self.findings.refuse(self.selection.lost_name(name, span).unwrap_or(error));
    }

    fn how_to_declare(&self, name: &str) -> String {
        let declare = format!("declare it, as in `tag {name}` or `let {name} = ...`");
        match &self.selection.clause(self.scope.clause).kind {
            ClauseKind::Option { .. } => format!("if it is one of the option's values, put `{name}` in its list"),
            ClauseKind::Handler { trigger, .. } | ClauseKind::Forbid { trigger, .. }
                if let event = &trigger.events[0]
                    && event.params.is_empty()
                    && self.gives_values(&event.name.text) =>
            {
                format!("name the action's values, as in `{}({name})`; or {declare}", event.name.text)
            }
            _ => declare,
        }
    }

    fn gives_values(&self, event: &str) -> bool {
        match self.declared.names.find(self.book, Space::Verb, event, self.scope.rule) {
            Some(found) => self.book.name(found.name).kind == NameKind::Action,
            None => Primitive::named(event).is_some_and(|primitive| !primitive.gives().is_empty()),
        }
    }

    pub(super) fn unknown_action(&mut self, name: &ast::Name) {
        let error = Diagnostic::error(name.span, format!("there is no action named `{}`", name.text));
        if self.declared.groups.contains_key(&name.text) {
            return self
                .findings
                .refuse(error.hint(format!("that is a move: to offer it, write `play {}`", name.text)));
        }
        self.unknown_verb(error, name, false);
    }

    pub(super) fn unknown_event(&mut self, name: &ast::Name) {
        let error = Diagnostic::error(name.span, format!("there is no action, move or event named `{}`", name.text));
        self.unknown_verb(error, name, true);
    }

    fn unknown_verb(&mut self, error: Diagnostic, name: &ast::Name, is_hook: bool) {
        if self.findings.is_full() {
            return;
        }
        let actions = self.book.names_of(NameKind::Action).map(|action| self.book.name(action).written.as_str());
        let groups = self.book.groups.iter().filter(|_| is_hook).map(|group| group.name.as_str());
        let primitives = Primitive::ALL.iter().filter(|known| is_hook || known.is_action()).map(|known| known.name());
        let error = error.hint("`houserules rules GAME` lists the names to use");
        let error = error.did_you_mean(&name.text, actions.chain(groups).chain(primitives));
        self.refuse_name(&name.text, name.span, error);
    }

    pub(super) fn unknown_group(&mut self, name: &ast::Name) {
        if self.findings.is_full() {
            return;
        }
        let error = Diagnostic::error(name.span, format!("there is no move or group of moves named `{}`", name.text));
        let error = error.did_you_mean(&name.text, self.book.groups.iter().map(|group| group.name.as_str()));
        self.refuse_name(&name.text, name.span, error);
    }
}
