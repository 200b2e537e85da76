//! What a position is worth, and how likely each decision is to be good, under the rules as stacked.
//!
//! Both are weighted sums of features that come from the rules' own declarations. Many features are tied to one
//! parameter, such as the worth of a kind of piece wherever it stands, so that a few hundred games teach something.

mod actor;
mod census;
mod evaluator;
mod features;
mod landmarks;
mod lesson;
mod measures;
mod policy;
mod room;
mod surroundings;
mod survey;
mod topics;
mod weight_sharing;

pub(crate) use actor::{Actor, MARGIN_PART};
pub use evaluator::{Evaluator, Mobility};
pub(crate) use lesson::FeatureSet;
pub use lesson::Lesson;
pub(crate) use policy::POLICY_SLOTS;
pub(crate) use survey::POSITIONS_PER_PLAYOUT;
pub use survey::Survey;
pub(crate) use topics::{NARROW, Parameter, Weight};
