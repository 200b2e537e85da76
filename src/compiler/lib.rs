//! From a checked rulebook to a program: `lower` makes statements and terms of it, `optimise` rewrites those to work on
//! whole sets, and `emit` makes instructions of them.

mod emit;
mod ir;
mod lift;
mod lower;
mod optimise;

pub use lower::settle::plain_spelling;

use language::check::Rulebook;
use lower::Halt;
use machine::program::Program;
use model::Info;
use model::source::{Diagnostic, Severity};
use std::collections::BTreeMap;

/// Which of a game's programs to make. They all mean the same.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Form {
    /// Goes cell by cell, and reports events and refusals.
    pub is_plain: bool,
    /// A plain program that also leaves a trail through the text.
    pub is_probed: bool,
    /// Calls handlers and actions even where a copy would be small, to test the calls.
    pub calls_everything: bool,
    /// Whether the plain program also reads the promises. No game that is played for its own sake does.
    pub checks_promises: bool,
}

pub struct Compilation {
    pub program: Program,
    pub info: Info,
    /// The largest share of a budget that it took.
    pub effort: f64,
}

pub fn compile(
    book: &Rulebook,
    options: &BTreeMap<String, String>,
    form: Form,
) -> Result<Compilation, Vec<Diagnostic>> {
    let (ground, info) = lower::settle::settle(book, options).map_err(|halt| errors(book, halt))?;
    let mut lowered = lower::weave::weave(book, &ground, form).map_err(|halt| errors(book, halt))?;
    if form.is_plain {
        lowered.terms.share_large_groups();
    } else {
        optimise::optimise(&mut lowered).map_err(|error| vec![error])?;
    }
    let effort = lowered.effort.max(lowered.terms.effort());
    let program = emit::emit(lowered).map_err(|error| vec![error])?;
    Ok(Compilation { effort: effort.max(emit::effort(&program)), program, info })
}

fn errors(book: &Rulebook, halt: Halt) -> Vec<Diagnostic> {
    let mut errors: Vec<_> = book.findings.iter().filter(|found| found.severity == Severity::Error).cloned().collect();
    match halt {
        Halt::Refused(error) => errors.push(*error),
        // The checker lets pass what is right in some cases, such as a word that may be a tag or a token.
        Halt::IllTyped(span) if errors.is_empty() => {
            let mut error = Diagnostic::error(span, "in some cases, this is not the sort of value that is wanted");
            let doubts = book.findings.iter().filter_map(|doubt| Some((doubt.span?, doubt.message.clone())));
            error.notes.extend(doubts.take(1));
            errors.push(error.hint("look at what the options, or the words of a list, can make it"));
        }
        Halt::IllTyped(_) => {}
    }
    errors
}
