//! The nouns that the compiler, the machine and their clients share.

pub mod board;
mod boards;
mod decision;
pub mod equipment;
mod event;
pub mod faces;
mod geography;
mod info;
mod lifetime;
pub mod looks;
mod notation;
pub mod ordering;
pub mod platform;
mod promise_reading;
mod random;
mod recursion;
mod saying;
pub mod source;
pub mod tiles;
pub mod trail;

pub use board::{CellInfo, Grid};
pub use boards::BoardInfo;
pub use decision::{Arg, Decision, MAX_ARGS, Picking};
pub use event::{Event, Happening, PieceInfo, Refusal, RefusalKind};
pub use info::{ClauseInfo, ClauseRole, Info, MoveInfo, NameInfo, NameKind, OptionInfo, Region, RuleInfo};
pub use info::{Interruption, Side};
pub use lifetime::Lifetime;
pub use looks::Look;
pub use notation::{Corner, FenField, Notation, Spelling};
pub use promise_reading::PromiseReading;
pub use random::Random;
pub use recursion::{with_deep_stack, with_room_to_recurse};
pub use saying::Quoted;
pub use saying::{Reason, Saying};

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u16);

        impl $name {
            /// Its place in the list that describes it.
            #[inline]
            pub fn index(self) -> usize {
                usize::from(self.0)
            }
        }
    };
}

index_type! {
    /// A cell, numbered row by row from the bottom left: an index into [`Info::cells`].
    Cell
}
index_type! {
    /// A side in the game: an index into [`Info::players`].
    Player
}
index_type! {
    /// A person or bot at the table. Seat `n` plays player `n` until a rule swaps the seats.
    Seat
}
index_type! {
    /// A player, way, kind, tag, mark, token or option value: an index into [`Info::words`].
    Word
}
index_type! {
    /// An index into [`Info::moves`].
    MoveId
}
index_type! {
    /// An index into [`Info::clauses`].
    ClauseId
}
