//! Finds what compiles but is probably not meant, by reading the rules and by playing them at random.

mod borrowed_causes;
mod copies;
mod dead_text;
mod endless;
mod files;
mod idle;
mod misfires;
mod names;
mod narrow_hooks;
mod outsiders;
mod parts;
mod rivals;
mod secrets;
mod tally;
mod tested;
mod trial;
mod watch;

pub use files::needed_rules;
pub use tally::TrialCount;

use game::Game;
use game::load::{GameChoice, Workspace};
use game::record::Opening;
use model::ordering::Arrange;
use model::source::{Diagnostic, Diagnostics, Severity, Span};
use rustc_hash::FxHashSet;

/// How the random games are played.
pub struct TrialPlan<'a> {
    pub games: u64,
    pub max_turns: u64,
    pub seed: u64,
    pub opening: Option<&'a Opening>,
    /// How the game was chosen, to find its files' tests.
    pub choice: &'a GameChoice,
    pub workspace: &'a Workspace,
    /// The game as typed after `houserules play`, for the command that shows a fault again.
    pub call: &'a str,
}

/// Warnings, and the error of a rule that failed as it ran; then how the games went.
pub fn check(game: &Game, plan: &TrialPlan) -> (Vec<Diagnostic>, TrialCount) {
    let files = files::FileFacts::of(game);
    let mut found = by_reading(game, &files);
    let (mut played, tally) = trial::run(game, &files, plan);
    // What reading has found says more about the cause.
    let is_told = |span: Span| found.iter().any(|read| read.span == Some(span));
    played.retain(|played| played.severity == Severity::Error || !played.span.is_some_and(is_told));
    found.extend(played);
    found.arrange_by_key(|diagnostic| diagnostic.severity != Severity::Error);
    (found, tally)
}

/// What can be found with no game played: the error of a set-up that fails, and then the warnings.
pub fn read(game: &Game) -> Diagnostics {
    let fault = game.start().err().map(|fault| Diagnostic::error(fault.span, fault.message));
    let list = fault.into_iter().chain(by_reading(game, &files::FileFacts::of(game))).collect();
    Diagnostics { files: game.recipe().files.clone(), list }
}

fn by_reading(game: &Game, files: &files::FileFacts) -> Vec<Diagnostic> {
    let (book, info) = (game.rulebook(), game.info());
    let mut found = [
        book.findings.clone(),
        copies::counted_twice(book, &game.recipe().files),
        info.warnings.clone(),
        names::unused(files, game),
        names::hiding_cells(book, info),
        names::misspelt_rules(files, book),
        dead_text::silenced_handlers(files, book),
        dead_text::unreached_moves(book),
        dead_text::trailing_needs(book),
        rivals::replacements(book),
        rivals::lost_meanings(files, book),
        narrow_hooks::warnings(files, book),
        outsiders::warnings(files, book),
        borrowed_causes::warnings(files, book),
    ]
    .concat();
    // A handler's text is checked once for each of its events.
    let mut told = FxHashSet::default();
    found.retain(|found| found.severity == Severity::Error || found.span.is_some_and(|span| files.watches(span)));
    found.retain(|found| told.insert((found.span, found.message.clone())));
    found
}
