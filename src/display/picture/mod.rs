//! A view as one typed scene in millimetres, from which the page, `render` and the printed sheets are all drawn.
//!
//! `scene`, `path`, `lettering` and `arranging` are the stuff of a scene, and only `svg` writes markup. `board` draws a
//! board with the files for its styles, `fans` a pile of `things`, and `spread` and `tabletop` say where each lies.

mod arranging;
pub(crate) mod backs;
pub(crate) mod board;
mod captions;
pub(crate) mod cards;
mod columns;
mod diagram;
mod fans;
mod figure;
mod framing;
mod grid;
mod highlights;
mod last_move;
pub(crate) mod layout;
pub(crate) mod lettering;
mod lines;
mod links;
mod marks;
pub(crate) mod path;
pub(crate) mod pieces;
mod piles;
mod points;
mod regions;
pub(crate) mod scene;
mod score_sheets;
mod spread;
mod svg;
mod tabletop;
pub(crate) mod things;
pub(crate) mod tiles;
mod whole;
mod written_cards;

pub use crate::legend::{Emblem, Legend};
pub use captions::captions;
pub use diagram::Diagram;
pub use framing::Framing;
pub use layout::BoardLayout;
pub use piles::{TablePile, table_piles};
pub use scene::Scene;
pub use score_sheets::{box_handle, box_value};
pub use tiles::parts_svg;
pub use whole::{badge_svg, piece_svg, scene, svg};
