//! Why a command stopped, and the exit status that says so.

use game::load::FileError;
use game::record::Match;
use game::{Fault, Game};
use model::Decision;
use model::source::{Diagnostic, Diagnostics};
use std::fmt::Display;
use std::io;

#[derive(Debug)]
pub enum Failure {
    /// A file or a move is at fault: status 1.
    Input(String),
    /// Rule files are at fault: status 1.
    Rules(Diagnostics),
    /// The input is at fault, and the command has already said how: status 1.
    Reported,
    /// The call is wrong: status 2.
    Usage(String),
    /// Nobody is reading any more: status 0, and no message.
    PipeClosed,
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    /// A fault at run time, shown with the line of the rule that caused it.
    pub fn fault(game: &Game, fault: Fault) -> Self {
        let list = vec![Diagnostic::error(fault.span, fault.message)];
        Self::Rules(Diagnostics { files: game.recipe().files.clone(), list })
    }

    /// A fault in a match, or in the decision that was being made, with the flags that reproduce it.
    pub fn fault_in(played: &Match, decision: Option<&Decision>, fault: Fault) -> Self {
        let game = played.game();
        let by_players = played.moments().iter().filter_map(|moment| moment.prompt.and(moment.decision.as_ref()));
        let moves: Vec<String> = by_players.chain(decision).map(|decision| game.decision_text(decision)).collect();
        let hint = format!("to reproduce it, add --seed {} --opening \"{}\"", played.seed(), moves.join("; "));
        let list = vec![Diagnostic::error(fault.span, fault.message).hint(hint)];
        Self::Rules(Diagnostics { files: game.recipe().files.clone(), list })
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Rules(diagnostics)
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::input(error)
    }
}

/// For errors in writing to standard output. An error about a file should name the file instead.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::input(format!("cannot write the output: {error}")),
        }
    }
}
