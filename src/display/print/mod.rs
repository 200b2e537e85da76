//! A game as one page of HTML, which a browser prints at true size on A4 or Letter.
//!
//! `census` counts the things that the rules use, with `sample` and `dice`, and `kit` draws each. `sheets` lays them out on paper, `decks` for
//! virtual tabletops, and `document` writes the file. `manifest` knows what an earlier print held.

mod census;
mod component;
mod decks;
mod dice;
mod document;
mod kit;
mod manifest;
mod reference;
mod sample;
mod sheets;

pub use decks::DeckImage;
pub use document::{Printout, is_printout};
pub use kit::{CELL_SIZES, Kit};
pub use manifest::Manifest;
