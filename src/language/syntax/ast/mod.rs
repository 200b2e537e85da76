//! The syntax tree of a rule file. `docs/language.md` gives the meaning.

mod clauses;
mod equipment;
mod statements;
mod values;

pub use super::name::Name;
pub use clauses::*;
pub use equipment::*;
pub use statements::*;
pub use values::*;

use model::source::Span;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
#[cfg_attr(test, derive(Debug))]
pub struct File {
    /// The version of the language that it is written in.
    pub language: u64,
    /// `game NAME "Title" by "Credit" extends BASE`
    pub game: Option<GameHeader>,
    /// `include armor, torus`
    pub includes: Vec<Name>,
    /// The clauses outside any rule.
    pub clauses: Vec<Clause>,
    pub rules: Vec<Rule>,
    pub tests: Vec<Test>,
    /// The words of the text that was left out for its mistakes. It may have declared any of them.
    pub unread_names: BTreeSet<String>,
    /// Whether that text may have changed which files or rules are loaded, and so what any name means.
    pub is_outline_unread: bool,
}

#[derive(Clone, Default)]
#[cfg_attr(test, derive(Debug))]
pub struct GameHeader {
    pub doc: String,
    pub name: Name,
    pub title: Option<String>,
    pub credit: Option<String>,
    pub extends: Option<Name>,
}

/// `rule NAME "Title" by "Credit" for GAME { CLAUSES }`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Rule {
    pub doc: String,
    pub name: Name,
    pub title: Option<String>,
    pub credit: Option<String>,
    pub game: Option<Name>,
    pub clauses: Vec<Clause>,
    pub span: Span,
}

/// `test "NAME" { STEPS }`. The test runner reads the steps' text.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Test {
    pub name: String,
    /// Each step is one line without its comment, or more where it holds a `"""` drawing.
    pub steps: Vec<Name>,
    pub span: Span,
}
