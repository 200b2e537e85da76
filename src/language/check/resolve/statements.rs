//! Statements, guards and calls of actions.

use super::Resolver;
use crate::check::built_in::Primitive;
use crate::check::describe;
use crate::check::findings::wrong_count;
use crate::check::names::Space;
use crate::check::rulebook::Meant;
use crate::check::tree::{
    Act, Block, Expr, GuardItem, Local, NameId, Offered, PlayMode, Question, Statement, StatementKind, Verb,
};
use crate::syntax::ast::{self, ClauseKind};
use model::source::{Diagnostic, Span};
use model::{ClauseId, ClauseInfo, ClauseRole, MAX_ARGS, MoveId, NameKind};

impl<'a> Resolver<'a, '_> {
    pub(super) fn block(&mut self, block: &'a [ast::Statement]) -> Block {
        self.scoped(|this| {
            block.iter().map(|statement| Statement { kind: this.statement(statement), span: statement.span }).collect()
        })
    }

    fn statement(&mut self, statement: &'a ast::Statement) -> StatementKind {
        self.read_from(statement.span);
        match &statement.kind {
            ast::StatementKind::Let { name, value } => {
                let value = self.expr(value);
                StatementKind::Let(self.bind_to(name, &value), value)
            }
            ast::StatementKind::Roll { count, dice } => self.roll(count.as_ref(), dice, statement.span),
            ast::StatementKind::Call(call) if let Some(dice) = self.dice_in(call, statement) => {
                self.roll(None, dice, statement.span)
            }
            ast::StatementKind::Choose { binders, how_many, optional, secret, open, random } => {
                let id = self.question_id(statement.span, binders, *secret, *open);
                let guard = match how_many {
                    Some(how_many) => self.several(id, &binders[0], how_many),
                    None => self.choices(binders),
                };
                self.limit_choices(&guard);
                StatementKind::Choose(Question { id, guard, is_optional: *optional, is_random: *random })
            }
            ast::StatementKind::Need { condition, reason } => {
                if reason.is_some() {
                    let message = "this `need` cannot refuse a move, so nobody would see its reason";
                    let hint = "put it at the top of a move, before any action, or write a `forbid`";
                    self.findings.refuse(Diagnostic::error(statement.span, message).hint(hint));
                }
                StatementKind::Need(self.expr(condition))
            }
            ast::StatementKind::Call(call) => {
                let act = self.act(call, statement.span);
                let reason = statement.reason.as_ref().map(|reason| self.reason(reason, act.as_ref(), statement.span));
                act.map_or(StatementKind::Invalid, |act| {
                    StatementKind::Act(Act { reason, regardless: statement.regardless, ..act })
                })
            }
            ast::StatementKind::Send(sending) => StatementKind::Act(self.sending(sending, statement)),
            ast::StatementKind::Turn { things, is_face_down } => {
                StatementKind::Act(self.turning(things, *is_face_down))
            }
            ast::StatementKind::Promise(promise) => self.promise(promise, statement.span, false),
            ast::StatementKind::Say(saying) => StatementKind::Say(self.saying(saying)),
            ast::StatementKind::If { condition, then, otherwise } => StatementKind::If {
                condition: self.expr(condition),
                then: self.block(then),
                otherwise: self.block(otherwise),
            },
            ast::StatementKind::ForEach { binder, order, body } => self.scoped(|this| StatementKind::ForEach {
                binder: this.binder(binder),
                order: this.optional_expr(order),
                body: this.block(body),
            }),
            ast::StatementKind::ForEachPlayer(body) => StatementKind::ForEachPlayer(self.block(body)),
            ast::StatementKind::Together(body) => StatementKind::Together(self.block(body)),
            ast::StatementKind::Repeat { times, condition, body } => StatementKind::Repeat {
                times: self.expr(times),
                condition: self.optional_expr(condition),
                body: self.block(body),
            },
            ast::StatementKind::As { player, body } => {
                StatementKind::As { player: self.expr(player), body: self.block(body) }
            }
            ast::StatementKind::Without { tags, piece, body } => {
                StatementKind::Without { tags: self.expr(tags), piece: self.expr(piece), body: self.block(body) }
            }
            ast::StatementKind::Play { offers, mode } => {
                StatementKind::Play { offers: self.offers(offers), mode: *mode }
            }
            ast::StatementKind::Then { offers, optional } => {
                let mode = if *optional { PlayMode::May } else { PlayMode::Must };
                StatementKind::Then { offers: self.offers(offers), mode }
            }
            ast::StatementKind::NoMoreMoves => StatementKind::NoMoreMoves,
        }
    }

    fn bind_to(&mut self, name: &'a ast::Name, value: &Expr) -> Local {
        let local = self.bind(name);
        self.note_source(local, value);
        local
    }

    fn offers(&mut self, calls: &'a [ast::Call]) -> Vec<Offered> {
        calls.iter().filter_map(|call| self.offered(call)).collect()
    }

    /// A move's parameters, and the statements before its effects. It leaves their names bound.
    pub(super) fn guard(&mut self, declared: &'a ast::MoveClause) -> Vec<GuardItem> {
        let mut guard = self.choices(&declared.params);
        for statement in declared.split().0 {
            match &statement.kind {
                ast::StatementKind::Choose { binders, how_many: Some(how_many), secret, open, .. } => {
                    let (is_secret, is_open) = (*secret || (declared.is_secret && !open), *open || declared.is_open);
                    let id = self.question_id(statement.span, binders, is_secret, is_open);
                    guard.extend(self.several(id, &binders[0], how_many));
                }
                ast::StatementKind::Choose { binders, .. } => guard.extend(self.choices(binders)),
                ast::StatementKind::Let { name, value } => {
                    let value = self.expr(value);
                    guard.push(GuardItem::Let(self.bind_to(name, &value), value));
                }
                ast::StatementKind::Need { condition, reason } => {
                    let clause = self.guard_id(statement.span, reason.clone());
                    guard.push(GuardItem::Need(self.expr(condition), clause));
                }
                _ => {}
            }
        }
        self.limit_choices(&guard);
        guard
    }

    fn choices(&mut self, binders: &'a [ast::Binder]) -> Vec<GuardItem> {
        let choice = |binder: &'a ast::Binder| {
            let clause = self.guard_id(binder.span(), None);
            GuardItem::Choose(self.binder(binder), clause)
        };
        binders.iter().map(choice).collect()
    }

    fn limit_choices(&mut self, guard: &[GuardItem]) {
        let mut choices = guard.iter().filter(|item| matches!(item, GuardItem::Choose(..)));
        if let Some(extra) = choices.nth(MAX_ARGS).and_then(GuardItem::local) {
            let message = format!("one decision can choose at most {MAX_ARGS} things");
            let error = Diagnostic::error(self.book.locals[extra.index()].span, message);
            self.findings.refuse(error.hint("choose the rest in a later decision"));
        }
    }

    pub(super) fn guard_id(&mut self, span: Span, reason: Option<String>) -> ClauseId {
        self.read_from(span);
        *self.guard_ids.entry(span).or_insert_with(|| {
            let subjects = self.book.clauses[self.scope.clause.index()].subjects.clone();
            let (rule, role) = (self.scope.rule, ClauseRole::Guard);
            self.book.clauses.push(ClauseInfo { rule, role, subjects, doc: String::new(), reason, span });
            ClauseId(self.book.clauses.len() as u16 - 1)
        })
    }

    /// A `choose` among effects is a move of its own, named for what holds it.
    fn question_id(&mut self, span: Span, binders: &[ast::Binder], is_secret: bool, is_open: bool) -> MoveId {
        *self.question_ids.entry(span).or_insert_with(|| {
            let holder = &self.book.clauses[self.scope.clause.index()];
            let question = describe::question(holder, &self.book.rules[holder.rule], binders, is_secret, is_open);
            self.book.move_infos.push(question);
            MoveId(self.book.move_infos.len() as u16 - 1)
        })
    }

    fn act(&mut self, call: &'a ast::Call, span: Span) -> Option<Act> {
        let verb = self.action(&call.name);
        let Some((verb, (args, by))) = verb.and_then(|verb| Some((verb, self.in_order(call, verb, span)?))) else {
            self.arguments(call);
            return None;
        };
        if let Verb::Action(action) = verb {
            self.note_use(action);
        }
        let place = match verb {
            Verb::Primitive(Primitive::Set | Primitive::Clear) => Some(0),
            Verb::Primitive(Primitive::Add | Primitive::Take) => {
                matches!((&args[0].kind, &args[1].kind), (ast::ExprKind::Number(_), _) | (_, ast::ExprKind::Name(_)))
                    .then_some(1)
            }
            _ => None,
        };
        let resolve = |(index, arg)| if Some(index) == place { self.place(arg) } else { self.expr(arg) };
        let args = args.into_iter().enumerate().map(resolve).collect();
        Some(Act { verb, args, by: by.map(|by| self.expr(by)), reason: None, regardless: false })
    }

    /// What a statement calls. A move is never called, so it hides no action.
    fn action(&mut self, name: &ast::Name) -> Option<Verb> {
        let is_action = |this: &Self, id: NameId| this.book.name(id).kind == NameKind::Action;
        let nearest = self.find_verb(name, &[]).filter(|&id| is_action(self, id));
        let declared = self.declared.names.all(Space::Verb, &name.text);
        let in_prelude = declared.iter().copied().find(|&id| self.book.name(id).span.file == 0);
        let primitive = Primitive::named(&name.text).filter(|primitive| primitive.is_action());
        let later = declared.iter().copied().find(|&id| is_action(self, id) && name.span.file != 0);
        let verb =
            nearest.or(in_prelude).map(Verb::Action).or(primitive.map(Verb::Primitive)).or(later.map(Verb::Action));
        if let Some(Verb::Action(action)) = verb {
            self.book.mentions.push((name.span, Meant::Name(action)));
        } else if verb.is_none() {
            self.unknown_action(name);
        }
        verb
    }

    pub(super) fn action_params(&self, action: NameId) -> Vec<&'a str> {
        match &self.selection.clause(self.book.name(action).clause).kind {
            ClauseKind::Action { params, .. } => params.iter().map(|param| param.name.text.as_str()).collect(),
            _ => Vec::new(),
        }
    }

    /// A call's values in the order of the parameters, and its `by`.
    fn in_order(
        &mut self,
        call: &'a ast::Call,
        verb: Verb,
        span: Span,
    ) -> Option<(Vec<&'a ast::Expr>, Option<&'a ast::Expr>)> {
        let params = match verb {
            Verb::Primitive(primitive) => primitive.params().to_vec(),
            Verb::Action(action) => self.action_params(action),
            Verb::Move(_) => Vec::new(),
        };
        let labels = || params.iter().copied().chain(["by"]);
        let mut places = vec![None; params.len() + 1];
        let mut unlabelled = Vec::new();
        for argument in &call.args {
            let Some(label) = &argument.label else {
                unlabelled.push(&argument.value);
                continue;
            };
            let message = match labels().position(|name| name == label.text) {
                Some(place) if places[place].replace(&argument.value).is_none() => continue,
                Some(_) => format!("`{}` is given twice", label.text),
                None => format!("`{}` takes nothing named `{}`", call.name.text, label.text),
            };
            self.findings.add(Diagnostic::error(label.span, message).did_you_mean(&label.text, labels()));
            return None;
        }
        let by = places.pop().flatten();
        let given = places.iter().flatten().count() + unlabelled.len();
        if given != params.len() {
            self.findings.add(wrong_count(&call.name.text, &params, given, span));
            return None;
        }
        let mut unlabelled = unlabelled.into_iter();
        Some((places.into_iter().filter_map(|place| place.or_else(|| unlabelled.next())).collect(), by))
    }
}
