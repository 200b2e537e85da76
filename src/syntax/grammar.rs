//! The parser that pest makes from `grammar/rules.pest`.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pairs;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/rules.pest"]
struct Grammar;

/// The furthest place that the grammar reached, and what could have come there.
pub struct Failure {
    pub offset: usize,
    pub expected: Vec<Rule>,
}

/// Parses a file's prepared text.
pub fn parse(prepared: &str) -> Result<Pairs<'_, Rule>, Failure> {
    Grammar::parse(Rule::file, prepared).map_err(|error| {
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        let expected = match error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives,
            ErrorVariant::CustomError { .. } => Vec::new(),
        };
        Failure { offset, expected }
    })
}
