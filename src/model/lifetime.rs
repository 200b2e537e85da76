//! How long a part of the state lasts before it goes back to its starting value.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    Chain,
    Turn,
    Round,
    Game,
    Match,
}
