//! `end round when` and `placings by`, which stand for uses of the prelude's names whatever a game shadows.

use super::Resolver;
use crate::check::built_in::BuiltIn;
use crate::check::rulebook::LayerChange;
use crate::check::tree::{Act, Block, ExprKind, Statement, StatementKind, Verb};
use crate::syntax::ast;
use model::source::{Diagnostic, Span};

impl<'a> Resolver<'a, '_> {
    pub(super) fn refuse_for_want_of_rounds(&mut self, span: Span) {
        let hint = "say what a round begins with in `round { ... }`, and when it is over with `end round when ...`";
        self.findings.refuse(Diagnostic::error(span, "this game has no rounds").hint(hint));
    }

    /// `end_round`, and then a body unless a rule has prevented that.
    pub(super) fn ending_the_round(&mut self, body: Block, span: Span) -> Block {
        let Some(names) = self.book.special.rounds else { return body };
        let act =
            Act { verb: Verb::Action(names.end_round), args: Vec::new(), by: None, reason: None, regardless: false };
        let condition = self.node(ExprKind::State(names.is_over), span);
        let rest = (!body.is_empty()).then(|| StatementKind::If { condition, then: body, otherwise: Vec::new() });
        [StatementKind::Act(act)].into_iter().chain(rest).map(|kind| Statement { kind, span }).collect()
    }

    pub(super) fn placings(&mut self, by: &'a ast::Expr) {
        let place = ExprKind::BuiltIn(BuiltIn::PlaceBy, vec![self.expr(by)]);
        let change = LayerChange::Meaning { params: Vec::new(), when: None, value: self.node(place, by.span) };
        self.add_layer(self.book.special.placing, change);
    }
}
