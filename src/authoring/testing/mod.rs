//! Runs the `test` blocks of rule files. `docs/testing.md` describes them.

mod claims;
mod coverage;
mod drawing;
pub mod editing;
mod exhibit;
mod facts;
mod files;
mod games;
mod given;
mod grammar;
mod illustrating;
mod parse;
mod pattern;
mod played;
mod report;
mod script;
mod snapshots;
pub mod stack;
mod steps;
mod suite;
mod syntax_error;
mod table;
mod vocabulary;
mod write;

pub use coverage::PlayedTest;
pub use exhibit::{Exhibit, Remedy};
pub use files::{files_under, own_test_files};
pub use illustrating::illustrate;
pub use report::{TestFailure, TestReport};
pub use snapshots::{SnapshotChanges, with_changes};
pub use suite::{TestSettings, run};
pub use write::{TestStyle, choice_steps, write_test, write_test_in};
