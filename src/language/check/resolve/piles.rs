//! `send`, `pay` and `turn ... face up`, which are always the built-in actions, whatever a game calls its own.

use super::Resolver;
use crate::check::built_in::{BuiltIn, Primitive};
use crate::check::rulebook::{Draw, Manner};
use crate::check::tree::{Act, Binder, Expr, ExprKind, GuardItem, Question, StatementKind, Verb};
use crate::syntax::ast::{self, DEALT};
use model::source::Span;
use model::{MoveId, MoveInfo};

impl<'a> Resolver<'a, '_> {
    pub(super) fn sending(&mut self, sending: &'a ast::Sending, statement: &ast::Statement) -> Act {
        let (things, span) = (self.expr(&sending.things), statement.span);
        let (from, to) = (self.store_or_box(&sending.from, span), self.store_or_box(&sending.to, span));
        let is_dealt = matches!(&sending.things.kind, ast::ExprKind::Name(name) if name == DEALT);
        let from = if is_dealt { from.whole_pile().clone() } else { from };
        let (to, is_to_bottom) = match to.kind {
            ExprKind::BuiltIn(end @ (BuiltIn::Top | BuiltIn::Bottom), mut pile) if pile.len() == 1 => {
                (pile.remove(0), end == BuiltIn::Bottom)
            }
            kind => (Expr { kind, ..to }, false),
        };
        let reason = || sending.reason.clone().or_else(|| Some("you cannot pay for that".into()));
        let payment = sending.is_payment.then(|| self.guard_id(span, reason()));
        let manner =
            Manner { has_no_source: sending.from.is_none(), is_to_bottom, is_face_down: sending.is_face_down, payment };
        self.book.manners.insert(things.id, manner);
        let verb = Verb::Primitive(Primitive::Send);
        Act { verb, args: vec![things, from, to], by: None, reason: None, regardless: statement.regardless }
    }

    pub(super) fn turning(&mut self, things: &'a ast::Expr, is_face_down: bool) -> Act {
        let verb = Verb::Primitive(if is_face_down { Primitive::TurnDown } else { Primitive::TurnUp });
        Act { verb, args: vec![self.expr(things)], by: None, reason: None, regardless: false }
    }

    fn store_or_box(&mut self, store: &'a Option<ast::Expr>, span: Span) -> Expr {
        match store {
            Some(store) => self.expr(store),
            None => self.node(ExprKind::BuiltIn(BuiltIn::Box, Vec::new()), span),
        }
    }

    /// One question serves every draw from a shuffled pile.
    pub(super) fn add_draw(&mut self) {
        let mut shuffle = None;
        self.book.walk_statements(&mut |clause, statement| {
            if matches!(&statement.kind, StatementKind::Act(act) if act.verb == Verb::Primitive(Primitive::Shuffle)) {
                shuffle.get_or_insert((clause, statement.span));
            }
        });
        let Some((clause, span)) = shuffle else { return };
        let [undrawn, local] = ["", DEALT].map(|name| self.bind_as(name, Span::default()));
        let binder = Binder { local, domain: self.node(ExprKind::Local(undrawn), span), filter: None };
        let (id, guard) = (MoveId(self.book.move_infos.len() as u16), vec![GuardItem::Choose(binder, clause)]);
        self.book.move_infos.push(MoveInfo { name: "deal".into(), params: vec![DEALT.into()], ..MoveInfo::default() });
        self.book.draw = Some(Draw { undrawn, question: Question { id, guard, is_optional: false, is_random: true } });
    }
}
