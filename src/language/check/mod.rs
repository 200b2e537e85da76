//! Stacks the files of a recipe into one rulebook, and checks all of its text, whatever the options.
//!
//! `select` says which rules count, `declare` which names there are, `resolve` what each use of a name means, and
//! `typing` what each expression is. `effects` says what each clause does. The smaller passes each settle one thing about
//! the tree that those have made. A mistake leaves an `Invalid` node, so there is a tree for an editor to work on.

mod account;
mod amend;
mod announcers;
mod boards;
mod built_in;
mod counting;
mod declare;
mod describe;
pub mod effects;
mod files;
mod findings;
mod histories;
mod leaps;
mod left_out;
mod names;
mod notices;
mod on_demand;
mod order;
mod owners;
mod paths;
pub mod piles;
pub mod probes;
pub mod promises;
mod recursion;
pub mod relations;
mod resolve;
pub mod rulebook;
pub mod secrets;
mod select;
mod sequels;
mod special;
pub mod tables;
pub mod tree;
mod types;
mod typing;
mod walk;
mod yielding;

pub use announcers::only_promises;
pub use built_in::{BuiltIn, Primitive};
pub use rulebook::Rulebook;
pub use special::Special;
pub use types::{Sort, Type};

use crate::edition::{Change, Edition};
use crate::syntax::ast::File;
use findings::Findings;
use model::source::{Diagnostic, SourceFile, Span};
use std::collections::BTreeSet;

/// Clauses, moves and words are numbered by a `u16`.
const MAX_CLAUSES: usize = 60_000;
const MAX_NAMES: usize = 60_000;

pub struct CheckedRules {
    pub book: Rulebook,
    /// The errors that stop the game from loading, such as an unknown name. The book has the other findings.
    pub refusals: Vec<Diagnostic>,
}

/// Fails only where it cannot be said which rules count.
pub fn check(sources: &[SourceFile], trees: &[File], without: &[String]) -> Result<CheckedRules, Vec<Diagnostic>> {
    let mut selection = select::select(trees, without)?;
    let mut first = selection.clone();
    first.clauses.retain(|(_, clause)| clause.only_with_changes.is_empty());
    let checked = check_selected(sources, trees, first.clone())?;
    let yielded = yielding::find(&checked.book, &first);
    selection.clauses.retain(|&(rule, clause)| yielding::is_called_for(&checked.book, &first, rule, clause));
    if yielded.is_empty() && selection.clauses.len() == first.clauses.len() {
        return Ok(checked);
    }
    yielded.into_iter().for_each(|(rule, why)| selection.set_aside(rule, why));
    let mut rest = check_selected(sources, trees, selection)?;
    // A name that only such a rule uses has a use.
    let used: BTreeSet<Span> = checked.book.names.iter().filter(|name| name.is_used).map(|name| name.span).collect();
    rest.book.names.iter_mut().for_each(|name| name.is_used |= used.contains(&name.span));
    Ok(rest)
}

fn check_selected(
    sources: &[SourceFile],
    trees: &[File],
    selection: select::Selection,
) -> Result<CheckedRules, Vec<Diagnostic>> {
    let mut findings = Findings::default();
    let mut book = Rulebook {
        header: selection.header.clone(),
        edition: Edition::of_prelude(trees[0].language),
        files: files::roles(sources, trees),
        rules: selection.rules.clone(),
        set_aside: selection.set_aside.clone(),
        relations: relations::mentions(trees),
        clauses: selection.clauses.iter().map(|&(rule, clause)| describe::clause(rule, clause)).collect(),
        move_infos: describe::built_in_moves(),
        ..Rulebook::default()
    };
    check_size(&book)?;
    let amended = amend::amend(&book, &selection, &mut findings);
    let selection = amended.put_into(selection);
    let declared = declare::declare(&mut book, &selection, sources, &mut findings);
    check_size(&book)?;
    book.special = book.find_special();
    resolve::resolve(&mut book, &selection, declared, &mut findings);
    check_size(&book)?;
    order::settle(&mut book, &selection, &mut findings);
    typing::check_types(&mut book, &mut findings);
    announcers::set_promises_apart(&mut book);
    effects::find(&mut book);
    recursion::find(&mut book, &mut findings);
    let outspoken = notices::moves_that_say_what_they_pass(&book);
    if book.edition.has(Change::LeapsJumpOver) {
        leaps::complete(&mut book, &mut findings);
    }
    if book.edition.has(Change::HistoriesSeeLaterVariables) {
        histories::find_later_variables(&mut book);
    }
    notices::complete(&mut book, &outspoken);
    if book.edition.has(Change::HooksSeeEveryCount) {
        counting::spell_out(&mut book);
    }
    if book.edition.has(Change::ChoicesHeedForbids) {
        book.sequels = sequels::find(&book);
    }
    announcers::set_apart(&mut book);
    book.findings = findings.others;
    Ok(CheckedRules { book, refusals: findings.refusals })
}

fn check_size(book: &Rulebook) -> Result<(), Vec<Diagnostic>> {
    if let Some(extra) = book.clauses.get(MAX_CLAUSES) {
        let message = format!("these rules have more than {MAX_CLAUSES} clauses and conditions");
        return Err(vec![Diagnostic::error(extra.span, message)]);
    }
    if let Some(extra) = book.names.get(MAX_NAMES) {
        return Err(vec![Diagnostic::error(extra.span, format!("these rules declare more than {MAX_NAMES} names"))]);
    }
    Ok(())
}
