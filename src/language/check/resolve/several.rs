//! `choose` with a number: which part of its `where` is about each thing, and which about them all.

use super::Resolver;
use crate::check::tree::{Binder, Expr, ExprKind, GuardItem, Infix, Prefix, Several};
use crate::syntax::ast;
use model::MoveId;

impl<'a> Resolver<'a, '_> {
    /// The choice, and the need for any condition on all that it chooses. It leaves their name bound.
    pub(super) fn several(
        &mut self,
        id: MoveId,
        binder: &'a ast::Binder,
        how_many: &'a ast::HowMany,
    ) -> Vec<GuardItem> {
        self.book.move_infos[id.index()].is_pick = true;
        let clause = self.guard_id(binder.span(), None);
        let (least, most) = (self.optional_expr(&how_many.least), self.optional_expr(&how_many.most));
        let (domain, local) = (self.expr(&binder.domain), self.bind(&binder.name));
        self.note_source(local, &domain);
        let (it, filter) = self.scoped(|this| (this.bind_as("it", domain.span), this.optional_expr(&binder.filter)));
        let (mut of_each, mut of_all, mut waiting) = (None, None, Vec::from_iter(filter));
        while let Some(part) = waiting.pop() {
            let (is_of_all, span) = (part.mentions(local), part.span);
            let part = match part.kind {
                ExprKind::Infix(Infix::And, first, second) if is_of_all => {
                    waiting.extend([*second, *first]);
                    continue;
                }
                _ if is_of_all && part.mentions(it) => {
                    let fails = self.node(ExprKind::Prefix(Prefix::Not, part.into()), span);
                    let all =
                        Binder { local: it, domain: self.node(ExprKind::Local(local), span), filter: Some(fails) };
                    let failing = self.node(ExprKind::Filter(all.into()), span);
                    self.node(ExprKind::Prefix(Prefix::No, failing.into()), span)
                }
                _ => part,
            };
            self.add_condition(if is_of_all { &mut of_all } else { &mut of_each }, part);
        }
        let several = Several { id, local, each: Binder { local: it, domain, filter: of_each }, clause, least, most };
        let need = of_all.map(|condition| GuardItem::Need(condition, clause));
        [GuardItem::Several(several.into())].into_iter().chain(need).collect()
    }

    pub(super) fn add_condition(&mut self, conditions: &mut Option<Expr>, new: Expr) {
        let span = new.span;
        *conditions = Some(match conditions.take() {
            Some(earlier) => self.node(ExprKind::Infix(Infix::And, earlier.into(), new.into()), span),
            None => new,
        });
    }
}
