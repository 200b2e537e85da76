//! The parser of one step.

#[derive(pest_derive::Parser)]
#[grammar = "../../grammar/tests.pest"]
pub struct StepParser;
