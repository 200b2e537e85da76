//! Builds `look`, `layout` and `highlight`.

use super::parts::Parts;
use super::{Built, TreeBuilder, text};
use crate::syntax::ast::ClauseKind;
use crate::syntax::grammar::Rule;
use model::Look;
use model::looks::Arrangement;

impl TreeBuilder<'_> {
    pub(super) fn look(&self, parts: &Parts) -> Built<ClauseKind> {
        use Rule::{kw_color, kw_counted, kw_fanned, kw_held, kw_hidden, kw_name, kw_spread, kw_stacked, kw_symbol};
        let ways_to_lie = [kw_held, kw_fanned, kw_spread, kw_stacked, kw_counted];
        self.once_each(parts, &[&[kw_symbol], &[kw_color], &[kw_name], &[kw_hidden], &[Rule::kw_on], &ways_to_lie])?;
        let look = Look {
            symbol: parts.after(kw_symbol).map(text),
            color: None,
            pile: None,
            name: parts.after(kw_name).map(text),
            is_hidden: parts.has(kw_hidden),
            is_outlined: parts.has(Rule::kw_outlined),
            arrangement: parts.choice(&[
                (kw_held, Arrangement::Held),
                (Rule::kw_down, Arrangement::FannedDown),
                (kw_fanned, Arrangement::Fanned),
                (kw_spread, Arrangement::Spread),
                (kw_stacked, Arrangement::Stacked),
                (kw_counted, Arrangement::Counted),
            ]),
        };
        let pile = parts.after(Rule::kw_on).map(|pile| self.name(pile));
        Ok(ClauseKind::Look { names: self.names(parts), look, pile, color: parts.after(kw_color).map(text) })
    }

    pub(super) fn layout(&self, parts: &Parts) -> ClauseKind {
        ClauseKind::Layout(parts.all(Rule::layout_row).map(|row| self.names(&Parts::of(&row))).collect())
    }

    pub(super) fn highlight(&mut self, parts: &Parts) -> Built<ClauseKind> {
        self.once_each(parts, &[&[Rule::kw_at]])?;
        Ok(ClauseKind::Highlight {
            cells: self.first_value(parts)?,
            when: self.value_after(parts, Rule::kw_when)?,
            is_at_the_end: parts.has(Rule::kw_at),
            title: text(parts.get(Rule::text)),
            color: parts.after(Rule::kw_color).map(text),
        })
    }
}
