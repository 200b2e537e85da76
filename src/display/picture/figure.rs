//! The drawing of one thing.

use super::scene::{Item, Point};

/// Centred on the origin.
pub struct Figure {
    pub size: Point,
    pub items: Vec<Item>,
    /// Whether its neighbours may cover all but its corner.
    pub may_overlap: bool,
    pub explanation: String,
}
