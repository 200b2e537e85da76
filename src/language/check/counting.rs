//! Spells out `set`, `clear` and `add 3 to ...` as so many single adds and takes, wherever a rule could tell.
//!
//! So hooks and obligations see every change to a count. Where nothing listens, it is written at one stroke.

use super::built_in::{BuiltIn, Primitive};
use super::effects::{Owner, Part, Target, Update, Write};
use super::rulebook::{LocalName, Rulebook};
use super::tree::{Act, Binder, Block, Expr, ExprId, ExprKind, Infix, Local, Statement, StatementKind, Verb};
use super::types::{Sort, Sorts, Type};
use model::source::Span;
use model::{ClauseId, ClauseRole, NameKind};
use std::collections::{BTreeMap, BTreeSet};

pub fn spell_out(book: &mut Rulebook) {
    let (mut types, mut locals, mut blocks) = (Vec::new(), Vec::new(), BTreeMap::new());
    let mut clauses = BTreeSet::new();
    book.walk_statements(&mut |clause, statement| {
        if let StatementKind::Act(act) = &statement.kind
            && let Some(write) = book.write_of(act)
            && !matches!(write.change, Update::By { amount: None, .. })
            && is_heard(book, clause, &write)
        {
            let can_join_guard = matches!(book.clauses[clause.index()].role, ClauseRole::Move | ClauseRole::Action);
            let (span, call) = (statement.span, act);
            let mut writer = Speller { book, types: &mut types, locals: &mut locals, span, call, can_join_guard };
            blocks.insert(act.args[0].id, writer.write(&write));
            clauses.insert(clause);
        }
    });
    book.types.extend(types);
    book.locals.extend(locals);
    (book.spelt_out, book.clauses_spelt_out) = (blocks, clauses);
}

impl Rulebook {
    /// The single adds and takes that stand for a call, if any rule listens for them.
    pub fn spelling_out(&self, act: &Act) -> Option<&[Statement]> {
        self.spelt_out.get(&act.args.first()?.id).map(Vec::as_slice)
    }

    pub fn counts_one_by_one(&self, clause: ClauseId) -> bool {
        self.clauses_spelt_out.contains(&clause)
    }

    fn writes_tags(&self, write: &Write) -> bool {
        let is_tag = |part: &Part| part.name().is_some_and(|name| self.name(name).kind == NameKind::Tag);
        write.parts(self).iter().any(is_tag)
    }
}

fn is_heard(book: &Rulebook, clause: ClauseId, write: &Write) -> bool {
    let is_on_pieces = book.writes_tags(write);
    write.events(book).map(Verb::Primitive).any(|verb| {
        let hooks = book.hooks_on(verb).iter().chain(book.announcers_on(verb));
        let wider = book.hooks_on(Verb::Primitive(Primitive::Anything)).iter().filter(|_| is_on_pieces);
        let is_of_a_store =
            write.parts(book).iter().flat_map(|part| part.name()).any(|it| book.name(it).kind == NameKind::Store);
        let send = Verb::Primitive(Primitive::Send);
        let sends = book.hooks_on(send).iter().chain(book.announcers_on(send)).filter(|_| is_of_a_store);
        // A handler does not hear itself.
        hooks.chain(wider).chain(sends).any(|hook| hook.clause != clause)
            || book.musts.iter().any(|it| it.verbs.contains(&verb))
    })
}

struct Speller<'a> {
    book: &'a Rulebook,
    /// Of the expressions and locals that are new.
    types: &'a mut Vec<Type>,
    locals: &'a mut Vec<LocalName>,
    span: Span,
    call: &'a Act,
    can_join_guard: bool,
}

impl Speller<'_> {
    fn write(&mut self, write: &Write) -> Block {
        let mut block = Vec::new();
        let (item, holder) = match write.target {
            Target::Count { item, holder } => (item, holder),
            Target::Whole(whole) => return self.clear(whole, write.place.span),
            Target::Variable(_) | Target::NextPlayer => return block,
        };
        let number = match write.change {
            Update::To(number) | Update::By { amount: Some(number), .. } => self.kept(number.clone(), &mut block),
            _ => self.number(0),
        };
        let is_one_holder = self.book.is_one_holder(holder);
        let change = |this: &mut Self, owner: Option<Expr>| {
            let (mut item, mut holder) = (item.clone(), holder.clone());
            let owned = if matches!(this.type_of(&holder), Type::Store { .. }) { &mut holder } else { &mut item };
            if let Some(owner) = owner.filter(|_| !this.book.writes_tags(write)) {
                let kind = ExprKind::Of { thing: owned.clone().into(), holder: owner.into() };
                *owned = this.value(kind, this.type_of(owned));
            }
            let mut block = Vec::new();
            let (item, holder) = (this.kept(item, &mut block), this.kept(holder, &mut block));
            let each = |this: &mut Self, one: Expr| this.change(&item, &one, &number, write);
            block.extend(match write.change {
                Update::By { is_up, .. } if number.kind == ExprKind::Number(1) => {
                    vec![this.single(is_up, &item, &holder, this.span)]
                }
                _ if is_one_holder || !this.can_be_on_the_board(&item) => each(this, holder),
                _ => vec![this.for_each(holder, Type::Cell, each)],
            });
            block
        };
        block.extend(match write.owner {
            Owner::Me => change(self, None),
            Owner::Player(player) => change(self, Some(player.clone())),
            Owner::Enemies => {
                let [all, team] = [BuiltIn::Players, BuiltIn::Team]
                    .map(|list| self.value(ExprKind::BuiltIn(list, Vec::new()), Type::words(Sorts::PLAYERS)));
                let enemies = self.infix(Infix::Except, &all, &team, Type::words(Sorts::PLAYERS));
                vec![self.for_each(enemies, Type::PLAYER, |this, enemy| change(this, Some(enemy)))]
            }
        });
        block
    }

    /// Of one item, in one holder.
    fn change(&mut self, item: &Expr, holder: &Expr, number: &Expr, write: &Write) -> Block {
        let (mut block, zero) = (Vec::new(), self.number(0));
        let rise = match write.change {
            Update::By { is_up: true, .. } => number.clone(),
            Update::By { is_up: false, .. } => self.infix(Infix::Minus, &zero, number, Type::Number),
            Update::To(_) | Update::Cleared => {
                let old = self.room(false, item, holder);
                self.infix(Infix::Minus, number, &old, Type::Number)
            }
        };
        let rise = self.kept(rise, &mut block);
        for is_up in write.events(self.book).map(|event| event == Primitive::Add) {
            let times = if is_up { rise.clone() } else { self.infix(Infix::Minus, &zero, &rise, Type::Number) };
            let (mut then, one) = (Vec::new(), self.number(1));
            let (mut left, mut room) = (times.clone(), self.room(is_up, item, holder));
            // The first is attempted even at a bound, as a single one is. It stands outside the loop to join the guard.
            if self.can_join_guard {
                then.push(self.single(is_up, item, holder, self.span));
                left = self.infix(Infix::Minus, &times, &one, Type::Number);
            } else {
                room = self.value(ExprKind::BuiltIn(BuiltIn::Max, vec![room, one]), Type::Number);
            }
            let left = self.value(ExprKind::BuiltIn(BuiltIn::Min, vec![left, room]), Type::Number);
            let body = vec![self.single(is_up, item, holder, write.place.span)];
            then.push(self.statement(StatementKind::Repeat { times: left, condition: None, body }));
            let condition = self.infix(Infix::Greater, &times, &zero, Type::Truth);
            block.push(self.statement(StatementKind::If { condition, then, otherwise: Vec::new() }));
        }
        block
    }

    /// Everything in a store, or some tags or marks from all that have them.
    fn clear(&mut self, whole: &Expr, span: Span) -> Block {
        let mut block = Vec::new();
        let (is, whole) = (self.type_of(whole), self.kept(whole.clone(), &mut block));
        let empty = |this: &mut Self, item: &Expr, holder: &Expr| {
            let (times, body) = (this.room(false, item, holder), vec![this.single(false, item, holder, span)]);
            vec![this.statement(StatementKind::Repeat { times, condition: None, body })]
        };
        let everywhere = |this: &mut Self, item: Expr| {
            let holders = this.value(ExprKind::Holders(item.clone().into()), Type::Cells);
            vec![this.for_each(holders, Type::Cell, |this, holder| empty(this, &item, &holder))]
        };
        let statements = match is {
            Type::Store { holds, .. } => {
                vec![self.for_each(whole.clone(), Type::word(holds), |this, item| empty(this, &item, &whole))]
            }
            Type::Words { sorts, .. } => vec![self.for_each(whole, Type::word(sorts), everywhere)],
            _ => everywhere(self, whole),
        };
        block.extend(statements);
        block
    }

    fn can_be_on_the_board(&self, item: &Expr) -> bool {
        let is = self.type_of(item);
        is != Type::Number && is.sorts().is_none_or(|sorts| sorts.meets(Sorts::of(&[Sort::Tag, Sort::Mark])))
    }

    fn single(&self, is_up: bool, item: &Expr, holder: &Expr, span: Span) -> Statement {
        let verb = Verb::Primitive(if is_up { Primitive::Add } else { Primitive::Take });
        let act = Act {
            verb,
            args: vec![item.clone(), holder.clone()],
            by: self.call.by.clone(),
            reason: None,
            regardless: self.call.regardless,
        };
        Statement { kind: StatementKind::Act(act), span }
    }

    fn for_each(&mut self, domain: Expr, member: Type, body: impl FnOnce(&mut Self, Expr) -> Block) -> Statement {
        let (local, member) = self.local(member);
        let (binder, body) = (Binder { local, domain, filter: None }, body(self, member));
        self.statement(StatementKind::ForEach { binder, order: None, body })
    }

    /// The value as it is before anything has changed.
    fn kept(&mut self, value: Expr, block: &mut Block) -> Expr {
        if let ExprKind::Number(number) = value.kind {
            return self.number(number);
        }
        let (local, kept) = self.local(self.type_of(&value));
        block.push(self.statement(StatementKind::Let(local, value)));
        kept
    }

    fn local(&mut self, is: Type) -> (Local, Expr) {
        let local = Local((self.book.locals.len() + self.locals.len()) as u32);
        self.locals.push(LocalName { text: String::new(), span: Span::default(), is });
        (local, self.value(ExprKind::Local(local), is))
    }

    fn room(&mut self, is_up: bool, item: &Expr, holder: &Expr) -> Expr {
        self.value(ExprKind::Room { is_up, item: item.clone().into(), holder: holder.clone().into() }, Type::Number)
    }

    fn number(&mut self, number: i64) -> Expr {
        self.value(ExprKind::Number(number), Type::Number)
    }

    fn infix(&mut self, infix: Infix, a: &Expr, b: &Expr, is: Type) -> Expr {
        self.value(ExprKind::Infix(infix, a.clone().into(), b.clone().into()), is)
    }

    fn value(&mut self, kind: ExprKind, is: Type) -> Expr {
        self.types.push(is);
        Expr { kind, span: self.span, id: ExprId((self.book.types.len() + self.types.len()) as u32 - 1) }
    }

    fn type_of(&self, value: &Expr) -> Type {
        let known = &self.book.types;
        known.get(value.id.index()).copied().unwrap_or_else(|| self.types[value.id.index() - known.len()])
    }

    fn statement(&self, kind: StatementKind) -> Statement {
        Statement { kind, span: self.span }
    }
}
