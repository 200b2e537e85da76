//! What helps people to write rules: tests, explanations, warnings, starting points and an editor's answers.

pub mod assist;
pub mod explain;
pub mod interplay;
pub mod line_diff;
pub mod lint;
mod promises;
mod silenced;
pub mod template;
pub mod testing;
