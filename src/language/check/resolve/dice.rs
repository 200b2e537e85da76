//! Spells out `roll`: the dice leave their store, and chance chooses a face for each that goes into it.

use super::Resolver;
use crate::check::built_in::{BuiltIn, Primitive};
use crate::check::tree::{
    Act, Binder, Expr, ExprKind, GuardItem, Infix, Local, Prefix, Question, Statement, StatementKind, Verb,
};
use crate::syntax::ast;
use model::source::{Diagnostic, Span};
use model::{MoveId, MoveInfo, NameKind};

/// No rule can write this name, so it hides none.
const ROLLED: &str = "rolled die";

impl<'a> Resolver<'a, '_> {
    /// The block begins with the event `roll`, whose handlers go around the rest.
    pub(super) fn roll(&mut self, count: &'a Option<ast::Expr>, dice: &'a ast::Expr, span: Span) -> StatementKind {
        let (count, dice) = (self.optional_expr(count), self.expr(dice));
        let (store, count, picked_up) = match (count, self.store_under(&dice)) {
            (Some(count), _) => (dice, count, None),
            (None, None) if !matches!(dice.kind, ExprKind::Local(_)) => return self.not_dice(&dice),
            (None, store) => {
                let all = self.node(ExprKind::List(vec![dice.clone()]), dice.span);
                let count = self.node(ExprKind::BuiltIn(BuiltIn::Count, vec![all.clone()]), dice.span);
                (store.unwrap_or(dice), count, Some(all))
            }
        };
        let [times, face] = self.scoped(|this| ["", ROLLED].map(|name| this.bind_as(name, Span::default())));
        let [times_read, face_read] = [times, face].map(|local| self.node(ExprKind::Local(local), span));
        let faces = self.node(ExprKind::BuiltIn(BuiltIn::Faces, vec![store.clone()]), store.span);
        let guard =
            vec![GuardItem::Choose(Binder { local: face, domain: faces, filter: None }, self.guard_id(span, None))];
        let question = Question { id: self.roll_id(span), guard, is_optional: false, is_random: true };
        let statement = |kind| Statement { kind, span };
        let call = |primitive, dice: Option<Expr>| {
            let args = dice.into_iter().chain([store.clone()]).collect();
            let act = Act { verb: Verb::Primitive(primitive), args, by: None, reason: None, regardless: false };
            statement(StatementKind::Act(act))
        };
        let body = vec![statement(StatementKind::Choose(question)), call(Primitive::Add, Some(face_read))];
        let mut then = vec![call(Primitive::Roll, None), statement(StatementKind::Let(times, count))];
        then.extend(picked_up.map(|dice| call(Primitive::Take, Some(dice))));
        then.push(statement(StatementKind::Repeat { times: times_read, condition: None, body }));
        let condition = self.node(ExprKind::BuiltIn(BuiltIn::True, Vec::new()), span);
        StatementKind::If { condition, then, otherwise: Vec::new() }
    }

    fn not_dice(&mut self, value: &Expr) -> StatementKind {
        let error = Diagnostic::error(value.span, "expected a store of dice, or some of the dice in one");
        let hint = "`roll 5 dice` rolls new dice into a store, and `roll dice except kept` rolls some of them again";
        if value.kind != ExprKind::Invalid {
            self.findings.refuse(error.hint(hint));
        }
        StatementKind::Invalid
    }

    fn roll_id(&mut self, span: Span) -> MoveId {
        *self.question_ids.entry(span).or_insert_with(|| {
            let (name, doc) = (Primitive::Roll.name().into(), "A die is rolled.".into());
            self.book.move_infos.push(MoveInfo { name, doc, params: vec![ROLLED.into()], ..MoveInfo::default() });
            MoveId(self.book.move_infos.len() as u16 - 1)
        })
    }

    /// Notes the store that a name's things are in, if the text shows it.
    pub(super) fn note_source(&mut self, local: Local, things: &Expr) {
        let store = self.store_under(things);
        self.sources.extend(store.map(|store| (local, store)));
    }

    /// The store that a value is, or is a part of.
    fn store_under(&self, things: &Expr) -> Option<Expr> {
        match &things.kind {
            ExprKind::Local(local) => self.sources.get(local).cloned(),
            ExprKind::Filter(binder) => self.store_under(&binder.domain),
            ExprKind::Infix(Infix::And | Infix::Except, whole, _) => self.store_under(whole),
            ExprKind::Prefix(Prefix::Enemy, _) => None,
            _ => things.state_named().filter(|&it| self.book.name(it).kind == NameKind::Store).map(|_| things.clone()),
        }
    }
}
