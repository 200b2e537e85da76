//! Builds `write`, `promise`, `changes`, and the texts of `say` and `because`.

use super::parts::{Pair, Parts};
use super::{Built, TreeBuilder, text, unescaped};
use crate::syntax::ast::{Block, Changed, Promise, Saying, StatementKind, Writing};
use crate::syntax::grammar::Rule;

impl TreeBuilder<'_> {
    pub(super) fn saying(&mut self, pair: &Pair) -> Built<Saying> {
        let parts = Parts::of(pair);
        let values = parts.all(Rule::quoted).map(|quoted| self.first_value(&Parts::of(&quoted)));
        Ok(Saying {
            values: values.collect::<Built<_>>()?,
            parts: parts.all(Rule::wording).map(|wording| unescaped(wording.as_str())).collect(),
        })
    }

    pub(super) fn promise(&mut self, parts: &Parts) -> Built<Promise> {
        Ok(Promise { condition: self.first_value(parts)?, reason: self.saying(&parts.last())? })
    }

    /// A promise must not cut a move's guard short, so one that stands in it is made once the move is chosen.
    pub(super) fn move_body(&mut self, parts: &Parts) -> Built<Block> {
        let mut body = Vec::from_iter(self.counted_parameter(parts)?);
        body.extend(self.body(parts)?);
        let is_promise = |kind: &StatementKind| matches!(kind, StatementKind::Promise(_));
        let guard = body.iter().take_while(|it| it.may_guard() || is_promise(&it.kind)).count();
        body[..guard].sort_by_key(|it| is_promise(&it.kind));
        Ok(body)
    }

    pub(super) fn changed(&self, pair: Pair) -> Changed {
        let parts = Parts::of(&pair);
        Changed { rule: self.name(parts.first()), words: parts.find(Rule::text).map(text) }
    }

    pub(super) fn writing(&mut self, pair: &Pair) -> Built<Writing> {
        let parts = Parts::of(pair);
        Ok(match pair.as_rule() {
            Rule::write_route => Writing::Route(self.first_value(&parts)?),
            Rule::write_warning => {
                Writing::Warning { text: text(parts.get(Rule::text)), condition: self.first_value(&parts)? }
            }
            _ => self.writing_of_names(pair),
        })
    }

    fn writing_of_names(&self, pair: &Pair) -> Writing {
        let parts = Parts::of(pair);
        let letter = |lettered: Pair| {
            let sides = Parts::of(&lettered);
            (text(sides.first()), self.name(sides.last()))
        };
        match pair.as_rule() {
            Rule::write_moves => Writing::Moves { unlettered: parts.has(Rule::kw_letter).then(|| self.names(&parts)) },
            Rule::write_cells => Writing::Cells { corner: parts.find(Rule::name).map(|corner| self.name(corner)) },
            Rule::write_columns => Writing::Columns { skipped: self.names(&parts) },
            Rule::write_tag => Writing::Header { name: text(parts.get(Rule::text)), value: text(parts.last()) },
            Rule::write_field => Writing::Field {
                name: self.name(parts.get(Rule::name)),
                is_inverted: parts.has(Rule::kw_no),
                number: parts.get(Rule::number).as_str().parse().unwrap_or(usize::MAX),
                letters: parts.all(Rule::lettered).map(letter).collect(),
            },
            _ if parts.has(Rule::name) => Writing::Spelling {
                names: parts.all(Rule::name).map(|name| self.name(name)).collect(),
                text: text(parts.last()),
            },
            _ => Writing::Sign { said: text(parts.first()), sign: text(parts.last()) },
        }
    }
}
