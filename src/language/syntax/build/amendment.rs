//! Builds what follows `amend`.

use super::parts::{Pair, Parts};
use super::{Built, TreeBuilder};
use crate::syntax::ast::{Amendment, MoveAmendment};
use crate::syntax::grammar::Rule;
use model::source::Diagnostic;

impl TreeBuilder<'_> {
    pub(super) fn amendment(&mut self, pair: Pair) -> Built<Amendment> {
        let parts = Parts::of(&pair);
        let read = if pair.as_rule() == Rule::amend_move { Self::move_body } else { Self::body };
        let body = parts.has(Rule::block).then(|| read(self, &parts)).transpose()?;
        let manner = |keyword: Rule| {
            let said = parts.all(Rule::manner).map(|manner| Parts::of(&manner)).find(|manner| manner.has(keyword));
            said.map(|manner| !manner.has(Rule::kw_not))
        };
        if matches!(parts.last().as_rule(), Rule::name | Rule::names)
            && !parts.has(Rule::manner)
            && !parts.has(Rule::kw_in)
        {
            let error = Diagnostic::error(self.span(&pair), "this amendment changes nothing");
            return Err(
                error.hint("write the parts that change, as in `amend secret move bid` or `amend var lives = 5`")
            );
        }
        Ok(match pair.as_rule() {
            Rule::amend_move => Amendment::Move(MoveAmendment {
                name: self.name(parts.get(Rule::name)),
                is_free: manner(Rule::kw_free),
                is_secret: manner(Rule::kw_secret).or(manner(Rule::kw_open).filter(|&is_open| is_open).map(|_| false)),
                is_open: manner(Rule::kw_open)
                    .or(manner(Rule::kw_secret).filter(|&is_secret| is_secret).map(|_| false)),
                params: parts.has(Rule::open_paren).then(|| self.binders(&parts)).transpose()?,
                groups: parts.has(Rule::kw_in).then(|| self.names(&parts)),
                body,
            }),
            Rule::amend_setup_turn => Amendment::SetupTurn {
                name: self.name(parts.get(Rule::name)),
                rounds: self.value_after(&parts, Rule::kw_for)?,
                body,
            },
            Rule::amend_option => {
                let (values, default) = self.values_and_default(&parts)?;
                Amendment::Option { name: self.name(parts.get(Rule::name)), values, default }
            }
            _ => Amendment::Declare(self.declaration(&parts)?),
        })
    }
}
