//! Builds a table of cards, in whichever way it is given.

use super::parts::{Pair, Parts};
use super::{Built, TreeBuilder, text};
use crate::syntax::ast::{Name, Rows, TableClause};
use crate::syntax::grammar::Rule;
use crate::syntax::sheet::Spreadsheet;

impl TreeBuilder<'_> {
    pub(super) fn table(&mut self, parts: &Parts) -> Built<TableClause> {
        let rows = if let Some(path) = parts.find(Rule::text) {
            Rows::File(Name { span: self.span(&path), text: text(path) })
        } else if parts.has(Rule::row) {
            let line = |row: Pair| {
                let span = self.span(&row);
                (&self.text[span.start as usize..span.end as usize], span)
            };
            Rows::Written(Spreadsheet::of_lines(&parts.all(Rule::row).map(line).collect::<Vec<_>>())?)
        } else {
            let copies = parts.find(Rule::number).map(|number| self.name(number));
            Rows::Multiplied { attributes: self.binders(parts)?, copies }
        };
        Ok(TableClause { name: self.name(parts.first()), rows })
    }
}
