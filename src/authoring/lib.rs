//! What helps people to write rules: tests, explanations, warnings, starting points and an editor's answers.

pub mod assist;
pub mod explain;
pub mod interplay;
pub mod line_diff;
pub mod lint;
pub mod mutate;
pub mod promises;
mod roam;
mod silenced;
pub mod template;
pub mod testing;
