//! The parser that pest makes from `grammar/rules.pest`.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pairs;
use std::collections::BTreeSet;

#[derive(pest_derive::Parser)]
#[grammar = "../../grammar/rules.pest"]
struct Grammar;

/// Why the grammar stopped, at the furthest place that it reached.
pub enum ParseFailure {
    Unexpected {
        offset: usize,
        expected: Vec<Rule>,
    },
    /// The thread's stack ran low. Nothing need be wrong with the text.
    OutOfStack {
        offset: usize,
    },
}

/// Parses prepared text.
pub fn parse(rule: Rule, prepared: &str) -> Result<Pairs<'_, Rule>, ParseFailure> {
    Grammar::parse(rule, prepared).map_err(|error| {
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        match error.variant {
            ErrorVariant::ParsingError { positives, .. } => ParseFailure::Unexpected { offset, expected: positives },
            ErrorVariant::CustomError { .. } => ParseFailure::OutOfStack { offset },
        }
    })
}

/// The keywords that are not rules of their own, as they share one with others of their kind.
const SHARED_KEYWORDS: [&str; 24] = [
    "and", "where", "except", "mod", "is", "has", "can", "not", "sheet", "my", "enemy", "total", "pieces", "tag",
    "tags", "mark", "marks", "token", "tokens", "store", "stores", "var", "vars", "history",
];

/// The word that a `kw_` rule stands for.
pub fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_owned)
}

/// The words that are keywords wherever they are not names.
pub fn keywords() -> BTreeSet<String> {
    Rule::all_rules().iter().filter_map(|&rule| keyword(rule)).chain(SHARED_KEYWORDS.map(str::to_owned)).collect()
}

/// Where each pair of one rule starts.
pub fn starts_of(rule: Rule, pairs: &Pairs<Rule>) -> BTreeSet<usize> {
    pairs.clone().flatten().filter(|pair| pair.as_rule() == rule).map(|pair| pair.as_span().start()).collect()
}
