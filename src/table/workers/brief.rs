//! A worker's first message, which says what its errands will be about.

use game::Recipe;
use lab::Plan;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Brief {
    Study(Box<Plan>),
    /// The rules of one file, each beside each of the others.
    Pairs {
        rules: Recipe,
        file: String,
    },
    /// A table's bots, and whether any of them takes a lesson.
    Bots {
        rules: Recipe,
        learns: bool,
    },
}

/// Both ends are the same program, so what one writes the other can read.
pub fn message(content: &impl Serialize) -> String {
    serde_json::to_string(content).expect("a message is plain data")
}
