//! What an expression can be.

use super::tree::NameId;
use model::NameKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Truth,
    Cell,
    Piece,
    Cells,
    Pieces,
    /// One word. `name` is set if it can only be that one.
    Word {
        sorts: Sorts,
        name: Option<NameId>,
    },
    /// A list of words. One with no sorts is empty, and also serves as a set or as zero.
    Words {
        sorts: Sorts,
        /// Whether it is sure to have words of each of those sorts, and not only able to.
        has_each: bool,
    },
    Numbers,
    Truths,
    Range,
    /// `name` is set if it can only be that one, for some player.
    Store {
        holds: Sorts,
        name: Option<NameId>,
    },
    /// A row of piles, or some of them.
    Stores {
        holds: Sorts,
        name: Option<NameId>,
    },
    /// One player's mark.
    Mark(Option<NameId>),
    History,
    Gone,
    Text,
    Shape,
    /// A list that mixes things that have no use together.
    Jumble,
    /// It has a mistake in it, or is a value that nothing ever gives. Anything may be done with it.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Player,
    Way,
    Kind,
    Tag,
    Mark,
    Token,
    OptionValue,
    Nobody,
    /// In a store.
    Number,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sorts(u16);

impl Sort {
    const ALL: [Self; 9] = [
        Self::Player,
        Self::Way,
        Self::Kind,
        Self::Tag,
        Self::Mark,
        Self::Token,
        Self::OptionValue,
        Self::Nobody,
        Self::Number,
    ];

    pub fn of(kind: NameKind) -> Self {
        match kind {
            NameKind::Player => Self::Player,
            NameKind::Kind => Self::Kind,
            NameKind::Tag => Self::Tag,
            NameKind::Mark => Self::Mark,
            NameKind::Token => Self::Token,
            _ => Self::OptionValue,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Player | Self::Nobody => "a player",
            Self::Way => "a way",
            Self::Kind => "a kind of piece",
            Self::Tag => "a tag",
            Self::Mark => "a mark",
            Self::Token => "a token",
            Self::OptionValue => "an option's value",
            Self::Number => "a number",
        }
    }
}

impl Sorts {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(u8::MAX as u16);

    pub const NUMBERS: Self = Self::of(&[Sort::Number]);
    /// Of a die that has both numbers and words. Which one of its faces is, is known only in play.
    pub const FACES: Self = Self::of(&[Sort::Number, Sort::Token]);
    pub const PLAYERS: Self = Self::of(&[Sort::Player, Sort::Nobody]);
    pub const WAYS: Self = Self::of(&[Sort::Way]);
    /// Those that stand for pieces or cells.
    pub const ON_BOARD: Self = Self::of(&[Sort::Player, Sort::Nobody, Sort::Kind, Sort::Tag, Sort::Mark]);

    pub const fn of(sorts: &[Sort]) -> Self {
        match sorts {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn except(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, sort: Sort) -> bool {
        self.meets(Self::of(&[sort]))
    }

    pub fn meets(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }

    pub fn are_within(self, other: Self) -> bool {
        self.except(other) == Self::NONE
    }

    pub fn first(self) -> Option<Sort> {
        Sort::ALL.into_iter().find(|&sort| self.has(sort))
    }

    pub fn are_mixed(self) -> bool {
        self.except(Self::of(&[Sort::Nobody])).0.count_ones() > 1
    }
}

impl Type {
    pub const PLAYER: Self = Self::word(Sorts::PLAYERS);
    pub const WAY: Self = Self::word(Sorts::WAYS);
    pub const WAYS: Self = Self::words(Sorts::WAYS);
    pub const EMPTY_LIST: Self = Self::words(Sorts::NONE);

    pub const fn word(sorts: Sorts) -> Self {
        Self::Word { sorts, name: None }
    }

    pub const fn words(sorts: Sorts) -> Self {
        Self::Words { sorts, has_each: true }
    }

    pub fn set(is_pieces: bool) -> Self {
        if is_pieces { Self::Pieces } else { Self::Cells }
    }

    pub fn is_single(self) -> bool {
        matches!(self, Self::Cell | Self::Piece)
    }

    pub fn is_places(self) -> bool {
        matches!(self, Self::Cell | Self::Piece | Self::Cells | Self::Pieces)
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Numbers | Self::Range | Self::Store { holds: Sorts::NUMBERS, .. })
    }

    pub fn is_player(self) -> bool {
        matches!(self, Self::Word { sorts, .. } if sorts.are_within(Sorts::PLAYERS))
    }

    /// The type of some things that each have this one.
    pub fn several(self) -> Self {
        match self {
            Self::Number => Self::Numbers,
            Self::Word { sorts, .. } => Self::Words { sorts, has_each: !sorts.are_mixed() },
            Self::Cell => Self::Cells,
            Self::Store { holds, name } => Self::Stores { holds, name },
            Self::Piece => Self::Pieces,
            _ => Self::Unknown,
        }
    }

    /// A store as the list of what it holds.
    pub fn as_list(self) -> Self {
        match self {
            Self::Store { holds: Sorts::NUMBERS, .. } => Self::Numbers,
            Self::Store { holds: Sorts::FACES, .. } => Self::Unknown,
            Self::Store { holds, .. } => Self::Words { sorts: holds, has_each: false },
            _ => self,
        }
    }

    /// The sorts of a word, or of a list of words.
    pub fn sorts(self) -> Option<Sorts> {
        match self {
            Self::Word { sorts, .. } | Self::Words { sorts, .. } => Some(sorts),
            _ => None,
        }
    }

    /// The sorts of its words that are sure to be out of place where only `allowed` are wanted.
    pub fn misfits(self, allowed: Sorts) -> Sorts {
        match self {
            Self::Words { sorts, has_each: true } => sorts.except(allowed),
            Self::Word { sorts, .. } | Self::Words { sorts, .. } | Self::Store { holds: sorts, .. } => {
                if sorts.meets(allowed) { Sorts::NONE } else { sorts }
            }
            _ => Sorts::NONE,
        }
    }

    /// The set that it can stand for.
    pub fn as_set(self) -> Option<Self> {
        match self {
            Self::Cell | Self::Cells | Self::Mark(_) => Some(Self::Cells),
            Self::Piece | Self::Pieces => Some(Self::Pieces),
            Self::Word { sorts, .. } | Self::Words { sorts, .. } if self.misfits(Sorts::ON_BOARD) == Sorts::NONE => {
                Some(Self::set(!sorts.has(Sort::Mark)))
            }
            Self::Unknown => Some(Self::Unknown),
            _ => None,
        }
    }

    /// The type of a value that is this in one case and `other` in another.
    pub fn merge(self, other: Self) -> Option<Self> {
        Some(match (self, other) {
            _ if self == other => self,
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            (Self::Word { sorts: a, .. }, Self::Word { sorts: b, .. }) => Self::word(a.or(b)),
            (Self::Store { holds: a, .. }, Self::Store { holds: b, .. }) => Self::Store { holds: a.or(b), name: None },
            (Self::Stores { holds: a, .. }, Self::Stores { holds: b, .. }) => {
                Self::Stores { holds: a.or(b), name: None }
            }
            (Self::Store { .. }, Self::Words { .. } | Self::Numbers)
            | (Self::Words { .. } | Self::Numbers, Self::Store { .. }) => self.as_list().merge(other.as_list())?,
            _ if let (Some(a), Some(b)) = (self.sorts(), other.sorts()) => {
                Self::Words { sorts: a.or(b), has_each: !a.or(b).are_mixed() }
            }
            _ if self.is_single() && other.is_single() => Self::Cell,
            _ => Self::set([self.as_set()?, other.as_set()?] == [Self::Pieces; 2]),
        })
    }

    /// The type of a list with one more item.
    pub fn with_item(self, item: Self) -> Self {
        let item = item.as_list();
        match (self, item) {
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            (Self::EMPTY_LIST | Self::Numbers, Self::Number | Self::Numbers) => Self::Numbers,
            (Self::EMPTY_LIST | Self::Truths, Self::Truth) => Self::Truths,
            (Self::Words { sorts, has_each }, _) if let Some(more) = item.sorts() => {
                let is_sure = matches!(item, Self::Words { has_each: true, .. }) || !more.are_mixed();
                Self::Words { sorts: sorts.or(more), has_each: has_each && is_sure }
            }
            _ => match (self.as_set(), item.as_set()) {
                (Some(a), Some(b)) => Self::set(a == Self::Pieces && b == Self::Pieces),
                _ => Self::Jumble,
            },
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Truth => "a condition",
            Self::Cell => "a cell",
            Self::Piece => "a piece",
            Self::Cells => "a set of cells",
            Self::Pieces => "a set of pieces",
            Self::Word { sorts, .. } => sorts.first().map_or("a word", Sort::describe),
            Self::Words { sorts: Sorts::WAYS, .. } => "a list of ways",
            Self::Words { .. } | Self::Numbers | Self::Truths | Self::Jumble => "a list",
            Self::Range => "a range of numbers",
            Self::Store { .. } => "a store",
            Self::Stores { .. } => "a row of piles",
            Self::Mark(_) => "a mark",
            Self::History => "a history",
            Self::Gone => "the word `gone`",
            Self::Text => "text",
            Self::Shape => "a board",
            Self::Unknown => "a value",
        }
    }
}
