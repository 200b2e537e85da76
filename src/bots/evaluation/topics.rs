//! What each parameter of an evaluation is about, and what is expected of it before any game has been played.

use crate::observations::hash_of;
use model::Player;
use std::mem::discriminant;

/// A weight in the middle of a game, and how much greater it is at the end.
pub type Weight = [f32; 2];

/// How far from its usual value a parameter may be expected to lie, on the scale of a lead.
pub const BROAD: f32 = 0.45;
pub const MIDDLING: f32 = 0.15;
pub const NARROW: f32 = 0.06;
pub const FINE: f32 = 0.03;

#[derive(Clone, Copy)]
pub struct Parameter {
    /// A hash of its topic. The topic holds only names, so it is the same in a variant of the game.
    pub name: u64,
    /// Another, which the parameters share that differ only in their cell or their pattern.
    pub family: u64,
    pub usual: Weight,
    pub spread: f32,
}

/// Where a part is `None`, the parameter is shared between all its values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Topic<'a> {
    pub subject: Subject<'a>,
    pub aspect: Aspect<'a>,
    pub player: Option<Player>,
    pub is_mover: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject<'a> {
    AnyPiece,
    /// Any store of a player's own.
    Belongings,
    /// A kind, tag, mark, store or variable.
    Named(&'a str),
    Score(usize),
    Decision(usize),
    Room,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Aspect<'a> {
    Amount,
    /// The amount, weighed by how many choices the kind gives.
    Strength,
    /// That a number is not at its starting value.
    Changed,
    Value(&'a str),
    On(&'a str),
    CountOn(usize, &'a str),
    Near(&'a str),
    Inside(&'a str),
    /// Under so many pieces.
    Beneath(u16),
    /// Under one of the player's pieces.
    Underfoot {
        is_own: Option<bool>,
    },
    Ring(u8),
    /// Counted from the player's own side.
    Rank(u8),
    /// The same, and the steps to the nearer end of the row.
    RankAndFile(u8, u8),
    Between {
        axis: usize,
        sides: [usize; 2],
    },
    /// The same, whichever way round, along any axis of one sort.
    Amid {
        is_diagonal: bool,
        sides: [usize; 2],
    },
}

impl Topic<'_> {
    pub fn parameter(self, spread: f32) -> Parameter {
        Parameter {
            name: hash_of(self),
            family: hash_of((self.subject, discriminant(&self.aspect))),
            usual: [0.0; 2],
            spread,
        }
    }
}
