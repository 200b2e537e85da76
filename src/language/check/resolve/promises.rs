//! `promise` and `changes`.

use super::Resolver;
use crate::check::promises::{IntendedChange, Promised};
use crate::check::rulebook::Script;
use crate::check::tree::{Promise, Statement, StatementKind};
use crate::syntax::ast;
use model::source::Span;

impl<'a> Resolver<'a, '_> {
    pub(super) fn promise(&mut self, written: &'a ast::Promise, span: Span, is_clause: bool) -> StatementKind {
        // A handler's text is resolved once for each of its events.
        if self.book.promises.iter().all(|known| known.span != span) {
            let reason = written.reason.parts.clone();
            self.book.promises.push(Promised { span, rule: self.scope.rule, reason, is_clause });
        }
        StatementKind::Promise(Promise {
            condition: self.expr(&written.condition),
            reason: self.saying(&written.reason),
        })
    }

    pub(super) fn turn_promise(&mut self, written: &'a ast::Promise, span: Span) {
        let body = vec![Statement { kind: self.promise(written, span, true), span }];
        self.book.turn_promises.push(Script { clause: self.scope.clause, body });
    }

    pub(super) fn changes(&mut self, changed: &[ast::Changed]) {
        let change = |it: &ast::Changed| IntendedChange {
            span: it.rule.span,
            rule: it.rule.text.clone(),
            words: it.words.clone(),
        };
        self.book.changes.extend(changed.iter().map(change));
    }
}
