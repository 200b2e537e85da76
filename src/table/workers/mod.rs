//! Uses every core where the host has workers and no threads, as in the one-file page.
//!
//! A `team` of workers is given a `brief`, and then errands, all as text. `studies`, `pairs` and `thinkers` each send one
//! kind of errand and merge the replies, and `worker` is the other end.

mod brief;
mod pairs;
mod studies;
mod team;
mod thinkers;
mod worker;

pub use pairs::search_pairs;
pub use studies::study;
pub use thinkers::Thinkers;
pub use worker::Worker;
