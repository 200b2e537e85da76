//! Builds `choose`, of one thing or of several.

use super::parts::Parts;
use super::{Built, TreeBuilder};
use crate::syntax::ast::{Binder, Expr, ExprKind, HowMany, Infix, Statement, StatementKind};
use crate::syntax::grammar::Rule;
use model::source::Diagnostic;

impl TreeBuilder<'_> {
    pub(super) fn choice(&mut self, parts: &Parts) -> Built<StatementKind> {
        let (optional, random) = (parts.has(Rule::kw_may), parts.has(Rule::kw_random));
        let (binders, how_many) = match parts.find(Rule::several) {
            Some(several) => self.several(&Parts::of(&several), random)?,
            None => (self.binders(parts)?, None),
        };
        let (secret, open) = (parts.has(Rule::kw_secretly), parts.has(Rule::kw_openly));
        Ok(StatementKind::Choose { binders, how_many, optional, secret, open, random })
    }

    /// A move's last parameter, if it is several things, as the `choose` that it is short for.
    pub(super) fn counted_parameter(&mut self, parts: &Parts) -> Built<Option<Statement>> {
        let Some(several) = parts.find(Rule::several) else { return Ok(None) };
        let (binders, how_many) = self.several(&Parts::of(&several), false)?;
        let kind =
            StatementKind::Choose { binders, how_many, optional: false, secret: false, open: false, random: false };
        Ok(Some(Statement { kind, reason: None, regardless: false, span: self.span(&several) }))
    }

    fn several(&mut self, parts: &Parts, is_random: bool) -> Built<(Vec<Binder>, Option<Box<HowMany>>)> {
        let number = parts.find(Rule::expression).map(|number| self.expression(number)).transpose()?;
        let (least, most, is_exact) = match number {
            number if parts.has(Rule::kw_up) => (None, number, false),
            number if parts.has(Rule::kw_least) => (number, None, false),
            Some(Expr { kind: ExprKind::Infix(Infix::Range, least, most), .. }) => (Some(*least), Some(*most), false),
            number => (number.clone(), number.clone(), number.is_some()),
        };
        if is_random && !is_exact {
            let error = Diagnostic::error(self.span(&parts.first()), "chance must be told how many to choose");
            return Err(error.hint("choose the number first, as in `choose n in 0..4 at random`"));
        }
        Ok((self.binders(parts)?, Some(Box::new(HowMany { least, most }))))
    }
}
