//! Spells out `roll`: the dice leave their store, and chance chooses a face for each that goes into it.

use super::Resolver;
use crate::check::built_in::{BuiltIn, Primitive};
use crate::check::names::Space;
use crate::check::tree::{
    Act, Binder, Expr, ExprKind, GuardItem, Local, NameId, Prefix, Question, Statement, StatementKind, Verb,
};
use crate::syntax::ast;
use model::source::{Diagnostic, Span};
use model::{MoveId, MoveInfo, NameKind};

/// No rule can write this name, so it hides none.
const ROLLED: &str = "rolled die";

impl<'a> Resolver<'a, '_> {
    /// The block begins with the event `roll`, whose handlers go around the rest.
    pub(super) fn roll(&mut self, count: Option<&'a ast::Expr>, dice: &'a ast::Expr, span: Span) -> StatementKind {
        let (count, dice, mut first) = (count.map(|count| self.expr(count)), self.expr(dice), None);
        let (store, count, picked_up) = match count {
            Some(count) => (dice, count, None),
            None => {
                let whole = dice.whole_pile();
                let Some(source) = self.source_of(whole) else { return self.not_dice(&dice) };
                let store = if whole.state_named().is_some() {
                    source
                } else {
                    let home = self.node(ExprKind::BuiltIn(BuiltIn::Home, vec![whole.clone(), source]), dice.span);
                    let local = self.scoped(|this| this.bind_as("", Span::default()));
                    first = Some(StatementKind::Let(local, home));
                    self.node(ExprKind::Local(local), span)
                };
                let all = self.node(ExprKind::List(vec![dice.clone()]), dice.span);
                (store, self.node(ExprKind::BuiltIn(BuiltIn::Count, vec![all.clone()]), dice.span), Some(all))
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
        let rolling = StatementKind::If { condition: condition.clone(), then, otherwise: Vec::new() };
        match first {
            Some(first) => {
                StatementKind::If { condition, then: [first, rolling].map(statement).into(), otherwise: Vec::new() }
            }
            None => rolling,
        }
    }

    /// `roll (dice)` looks like a call, and is one only where a rule has an action of that name.
    pub(super) fn dice_in(&self, call: &'a ast::Call, statement: &ast::Statement) -> Option<&'a ast::Expr> {
        let [ast::Argument { label: None, value }] = &call.args[..] else { return None };
        let is_action = |name: &NameId| self.book.name(*name).kind == NameKind::Action;
        let is_roll = call.name.text == Primitive::Roll.name() && statement.reason.is_none() && !statement.regardless;
        (is_roll && !self.declared.names.all(Space::Verb, &call.name.text).iter().any(is_action)).then_some(value)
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

    /// Notes what a name's things are picked out of. One thing does not know where it lies, as a pile does.
    pub(super) fn note_source(&mut self, local: Local, things: &Expr) {
        let source = self.source_of(things.whole_pile());
        self.sources.extend(source.map(|source| (local, source)));
    }

    /// What a whole value comes from, if that can be a store.
    fn source_of(&self, whole: &Expr) -> Option<Expr> {
        let can_be_a_store = match &whole.kind {
            ExprKind::Local(local) => return Some(self.sources.get(local).unwrap_or(whole).clone()),
            ExprKind::Definition(..) | ExprKind::If(_) => true,
            ExprKind::Prefix(Prefix::Enemy, _) => false,
            ExprKind::Prefix(Prefix::My, inner) | ExprKind::Of { thing: inner, .. } => self.source_of(inner).is_some(),
            _ => whole.state_named().is_some_and(|name| self.book.name(name).kind == NameKind::Store),
        };
        can_be_a_store.then(|| whole.clone())
    }
}
