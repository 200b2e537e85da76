//! The types in statements and guards.

use super::Typer;
use super::wanted::Typed;
use crate::check::tree::{Expr, GuardItem, Offered, Saying, Several, Statement, StatementKind, Verb};
use crate::check::types::{Sort, Sorts, Type};

impl Typer<'_> {
    pub(super) fn block(&mut self, block: &[Statement]) {
        for statement in block {
            self.at(statement.span, |this| this.statement(statement));
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Let(local, value) => self.locals[local.index()] = self.expr(value),
            StatementKind::Choose(question) => self.guard(&question.guard),
            StatementKind::Need(condition) | StatementKind::If { condition, .. } => self.condition(condition),
            StatementKind::Act(act) => {
                self.act(act, statement.span);
                act.reason.iter().for_each(|reason| self.saying(reason));
            }
            StatementKind::Say(saying) => self.saying(saying),
            StatementKind::Promise(promise) => {
                self.condition(&promise.condition);
                self.saying(&promise.reason);
            }
            StatementKind::ForEach { binder, order, .. } => {
                self.binder(binder);
                order.iter().for_each(|order| self.number_expr(order));
            }
            StatementKind::Repeat { times, condition, .. } => {
                self.number_expr(times);
                self.optional_condition(condition);
            }
            StatementKind::As { player, .. } => {
                let player = self.typed(player);
                self.player(player);
            }
            StatementKind::Without { tags, piece, .. } => self.without(tags, piece),
            StatementKind::Play { offers, .. } => offers.iter().for_each(|offered| _ = self.offered(offered)),
            StatementKind::Then { offers, .. } => {
                for value in offers.iter().flat_map(|offered| self.offered(offered)).collect::<Vec<_>>() {
                    if !value.is.is_places()
                        && !matches!(value.is, Type::Number | Type::Word { .. } | Type::Store { .. })
                    {
                        self.mismatch(value, "a piece, a cell, a number or a word");
                    }
                }
            }
            StatementKind::ForEachPlayer(_)
            | StatementKind::Together(_)
            | StatementKind::NoMoreMoves
            | StatementKind::Invalid => {}
        }
        for block in statement.blocks() {
            self.block(block);
        }
    }

    pub(super) fn without(&mut self, tags: &Expr, pieces: &Expr) {
        let (tags, pieces) = (self.typed(tags), self.typed(pieces));
        self.words_of(tags, Sorts::of(&[Sort::Tag]), "a tag or a list of tags");
        self.pieces_on(pieces);
    }

    fn saying(&mut self, saying: &Saying) {
        for value in &saying.values {
            let value = self.typed(value);
            let is_in_a_row =
                matches!(value.is, Type::Store { name: Some(name), .. } if self.book.declarations[&name].row.is_some());
            if !value.is.is_places() && !is_in_a_row && !matches!(value.is, Type::Number | Type::Word { .. }) {
                self.mismatch(value, "a number, a word or some cells");
            }
        }
    }

    pub(super) fn guard(&mut self, guard: &[GuardItem]) {
        let mut chosen: Option<&Several> = None;
        for item in guard {
            match item {
                GuardItem::Choose(binder, _) => _ = self.binder(binder),
                GuardItem::Several(several) => {
                    several.least.iter().chain(&several.most).for_each(|number| self.number_expr(number));
                    self.locals[several.local.index()] = self.binder(&several.each).several();
                    chosen = Some(several);
                }
                GuardItem::Need(condition, clause) if let Some(several) = chosen.filter(|it| it.clause == *clause) => {
                    let (known, name) = (self.findings.others.len(), &self.book.locals[several.local.index()].text);
                    self.condition(condition);
                    for finding in &mut self.findings.others[known..] {
                        *finding =
                            finding.clone().hint(format!("`{name}` is all that is chosen, and `it` is each one"));
                    }
                }
                GuardItem::Let(local, value) => self.locals[local.index()] = self.expr(value),
                GuardItem::Need(condition, _) => self.condition(condition),
            }
        }
    }

    /// Checks the values that fix a move's first choices, and gives their types.
    pub(super) fn offered(&mut self, offered: &Offered) -> Vec<Typed> {
        let args: Vec<Typed> = offered.args.iter().map(|arg| self.typed(arg)).collect();
        for id in self.book.members(offered.group).iter().filter(|_| !args.is_empty()) {
            let declared = &self.book.moves[id];
            let given = self.known.given.get(&Verb::Move(*id)).cloned().unwrap_or_default();
            let named = declared.guard.iter().filter(|item| item.local().is_some()).enumerate();
            let chosen = named.filter(|(_, item)| matches!(item, GuardItem::Choose(..)));
            let chosen: Vec<Type> =
                chosen.map(|(place, _)| given.get(place).copied().unwrap_or(Type::Unknown)).collect();
            if let Some(extra) = args.get(chosen.len()) {
                let name = &self.book.name(declared.name).written;
                self.error(extra.span, format!("`{name}` does not choose this many things"));
            }
            for (&own, &arg) in chosen.iter().zip(&args) {
                self.is_among(Typed { is: if own == Type::Piece { Type::Cell } else { own }, ..arg }, arg);
            }
        }
        args
    }
}
