//! A view of a game, as people see it.

mod color;
mod english;
pub mod facts;
mod legend;
mod naming;
pub mod opening;
pub mod picture;
pub mod piles;
pub mod places;
pub mod print;
pub mod terminal;
pub mod words;
