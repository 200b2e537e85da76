//! Builds blocks and statements.

use super::parts::{Pair, Parts};
use super::{Built, TreeBuilder, text};
use crate::syntax::ast::{
    Argument, Binder, Block, Call, DEALT, Expr, ExprKind, Infix, Name, PlayMode, Sending, Statement, StatementKind,
};
use crate::syntax::grammar::Rule;
use model::source::{Diagnostic, Span};

impl TreeBuilder<'_> {
    /// The block among the parts.
    pub(super) fn body(&mut self, parts: &Parts) -> Built<Block> {
        let block = parts.get(Rule::block);
        let span = self.span(&block);
        self.below(1, span, |builder| Ok(builder.each(block.into_inner(), Rule::lone_statement, Self::statement)))
    }

    fn statement(&mut self, pair: Pair) -> Built<Statement> {
        let (span, parts) = (self.span(&pair), &Parts::of(&pair));
        let optional = parts.has(Rule::kw_may);
        let kind = match pair.as_rule() {
            Rule::binding => {
                StatementKind::Let { name: self.name(parts.get(Rule::name)), value: self.first_value(parts)? }
            }
            Rule::choose => self.choice(parts)?,
            Rule::roll => {
                let first = self.first_value(parts)?;
                match parts.all(Rule::expression).nth(1) {
                    Some(store) => StatementKind::Roll { count: Some(first), dice: self.expression(store)? },
                    None => StatementKind::Roll { count: None, dice: first },
                }
            }
            Rule::need => StatementKind::Need {
                condition: self.first_value(parts)?,
                reason: parts.after(Rule::kw_because).map(text),
            },
            Rule::branches => return self.branches(parts),
            Rule::for_each if parts.has(Rule::kw_player) => StatementKind::ForEachPlayer(self.body(parts)?),
            Rule::for_each => StatementKind::ForEach {
                binder: self.binder(parts.get(Rule::binder))?,
                order: self.value_after(parts, Rule::kw_by)?,
                body: self.body(parts)?,
            },
            Rule::repeat => StatementKind::Repeat {
                times: self.first_value(parts)?,
                condition: self.value_after(parts, Rule::kw_while)?,
                body: self.body(parts)?,
            },
            Rule::together => self.together(parts, span)?,
            Rule::deal => self.deal(parts, span)?,
            Rule::send | Rule::pay => StatementKind::Send(self.sending(parts)?.into()),
            Rule::turn_over => {
                StatementKind::Turn { things: self.first_value(parts)?, is_face_down: parts.has(Rule::kw_down) }
            }
            Rule::as_player => StatementKind::As { player: self.first_value(parts)?, body: self.body(parts)? },
            Rule::without => StatementKind::Without {
                tags: self.first_value(parts)?,
                piece: self.value_after(parts, Rule::kw_on)?.expect("the grammar demands a piece"),
                body: self.body(parts)?,
            },
            Rule::play => StatementKind::Play {
                offers: self.offers(parts)?,
                mode: parts
                    .choice(&[(Rule::kw_also, PlayMode::MayAlso), (Rule::kw_may, PlayMode::May)])
                    .unwrap_or(PlayMode::Must),
            },
            Rule::then => StatementKind::Then { offers: self.offers(parts)?, optional },
            Rule::no_more_moves => StatementKind::NoMoreMoves,
            Rule::phrase => StatementKind::Call(Call {
                name: self.name(parts.first()),
                args: (parts.all(Rule::expression).chain(parts.all(Rule::word)))
                    .map(|value| Ok(Argument { label: None, value: self.expression(value)? }))
                    .collect::<Built<_>>()?,
            }),
            Rule::promise => StatementKind::Promise(self.promise(parts)?),
            Rule::say => StatementKind::Say(self.saying(&parts.last())?),
            _ => StatementKind::Call(self.call(parts.first())?),
        };
        let reason = parts.find(Rule::saying).filter(|_| pair.as_rule() == Rule::explained);
        let reason = reason.map(|reason| self.saying(&reason)).transpose()?;
        Ok(Statement { kind, reason, regardless: parts.has(Rule::kw_regardless), span })
    }

    fn together(&mut self, parts: &Parts, span: Span) -> Built<StatementKind> {
        let mut body = self.body(parts)?;
        match body.first_mut().map(|first| &mut first.kind) {
            Some(StatementKind::Choose { secret, random: false, .. }) => *secret = true,
            _ => {
                let error = Diagnostic::error(span, "`together` must begin with what each player chooses");
                return Err(error.hint("write `together { choose bid in my hand; ... }`"));
            }
        }
        Ok(StatementKind::Together(body))
    }

    /// `deal N from A to B` is short for `repeat N { choose it in A at random; send it from A to B }`. Where `A` is in
    /// order, the choice is its top.
    fn deal(&mut self, parts: &Parts, span: Span) -> Built<StatementKind> {
        let (sending, keyword) = (self.sending(parts)?, self.span(&parts.first()));
        let (times, domain) = (sending.things, sending.from.clone().expect("the grammar demands a store"));
        let binders = vec![Binder { name: Name { text: DEALT.into(), span: keyword }, domain, filter: None }];
        let things = Expr { kind: ExprKind::Name(DEALT.into()), span: keyword };
        let body = [
            StatementKind::Choose {
                binders,
                how_many: None,
                optional: false,
                secret: false,
                open: false,
                random: true,
            },
            StatementKind::Send(Sending { things, ..sending }.into()),
        ];
        let body = body.map(|kind| Statement { kind, reason: None, regardless: false, span }).into();
        Ok(StatementKind::Repeat { times, condition: None, body })
    }

    fn sending(&mut self, parts: &Parts) -> Built<Sending> {
        let mut things = self.first_value(parts)?;
        if let Some(copies) = parts.find(Rule::lone_number) {
            let copies = self.expression(copies)?;
            let span = copies.span.to(things.span);
            things = Expr { kind: ExprKind::Infix(Infix::Times, copies.into(), things.into()), span };
        }
        Ok(Sending {
            things,
            from: self.value_after(parts, Rule::kw_from)?,
            to: self.value_after(parts, Rule::kw_to)?,
            is_face_down: parts.has(Rule::kw_face).then(|| parts.has(Rule::kw_down)),
            is_payment: parts.has(Rule::kw_pay),
            reason: parts.after(Rule::kw_because).map(text),
        })
    }

    /// `if ... else if ... else ...`, built from the last branch back to the first.
    fn branches(&mut self, parts: &Parts) -> Built<Statement> {
        let end = self.span(&parts.last());
        let branches: Vec<_> = parts.all(Rule::branch).collect();
        let mut otherwise = Block::new();
        if parts.has(Rule::block) {
            otherwise = self.below(branches.len() - 1, end, |builder| builder.body(parts))?;
        }
        for (levels, branch) in branches.iter().enumerate().rev() {
            let (span, branch) = (self.span(branch).to(end), Parts::of(branch));
            let (condition, then) =
                self.below(levels, span, |builder| Ok((builder.first_value(&branch)?, builder.body(&branch)?)))?;
            otherwise = vec![Statement {
                kind: StatementKind::If { condition, then, otherwise },
                reason: None,
                regardless: false,
                span,
            }];
        }
        Ok(otherwise.remove(0))
    }

    fn offers(&mut self, parts: &Parts) -> Built<Vec<Call>> {
        parts.all(Rule::call).map(|call| self.call(call)).collect()
    }

    pub(super) fn call(&mut self, pair: Pair) -> Built<Call> {
        let parts = Parts::of(&pair);
        let args = parts.all(Rule::argument).map(|argument| {
            let sides = Parts::of(&argument);
            let label = sides.find(Rule::name).map(|label| self.name(label));
            Ok(Argument { label, value: self.first_value(&sides)? })
        });
        Ok(Call { args: args.collect::<Built<_>>()?, name: self.name(parts.first()) })
    }
}
