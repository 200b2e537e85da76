//! Why a request was not granted: a status, and a sentence that the page shows as it is.

use game::{Fault, Game};
use model::source::Diagnostics;
use std::fmt::Display;

pub type Reply<T> = Result<T, Denial>;

#[derive(Debug)]
pub struct Denial {
    /// As HTTP numbers them.
    pub status: u16,
    pub message: String,
}

impl Denial {
    pub fn new(status: u16, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    /// The request is understood, but a move, a rule file or a value in it is at fault.
    pub fn input(message: impl Display) -> Self {
        Self::new(422, message)
    }

    pub fn forbidden(message: impl Display) -> Self {
        Self::new(403, message)
    }

    /// The game or the file has changed since the page last saw it.
    pub fn conflict(message: impl Display) -> Self {
        Self::new(409, message)
    }

    pub fn busy(message: impl Display) -> Self {
        Self::new(429, message)
    }

    pub fn unreadable(error: serde_json::Error) -> Self {
        Self::new(400, format!("The request cannot be read: {error}."))
    }

    pub fn no_such_route() -> Self {
        Self::new(404, "There is no such page.")
    }

    pub fn no_such_table() -> Self {
        Self::new(404, "No game has this link. It may have been closed.")
    }

    /// A fault at run time, with the place of the rule that caused it.
    pub fn fault(game: &Game, fault: Fault) -> Self {
        let place = fault.span.and_then(|span| {
            let file = game.recipe().files.get(usize::from(span.file))?;
            Some(format!(" ({}:{})", file.name, file.line_and_column(span.start).0))
        });
        Self::input(format!("{}{}", fault.message, place.unwrap_or_default()))
    }
}

impl From<Diagnostics> for Denial {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::input(diagnostics.to_string().trim_end())
    }
}

impl From<std::io::Error> for Denial {
    fn from(error: std::io::Error) -> Self {
        Self::new(500, error)
    }
}
