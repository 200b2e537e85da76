//! All that the program knows of earlier releases, so that what they stored opens as it was.
//!
//! A save holds its rules' text, prelude included, and the prelude's `language` line says what that text meant. Rule
//! files are loaded with today's prelude, so they have today's meaning whatever their own first line says.

/// The meaning that a game's text has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edition {
    language: u64,
}

/// A way in which the same text came to mean something else. Each has a test of its name in `tests/editions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// A move whose every action is forbidden is refused. It used to be legal, and do nothing.
    FutileMovesAreRefused,
    /// Resigning, a flag fall and an agreed draw are events, after which three players go on as two.
    PeopleRaiseEvents,
    /// `win` and `lose` take a list of players.
    ResultsTakeLists,
    /// A move in `leaps` raises `jump_over` by itself.
    LeapsJumpOver,
    /// A history sees the variables that later house rules add.
    HistoriesSeeLaterVariables,
    // Those above came with language 2, and those below with language 3.
    /// A leap raises `jump_over` for the cells between those that it chose too.
    LeapsPassEveryCell,
    /// What an action does counts for the move that calls it: for `must`, for `forbid`, and as its journey.
    CallsCountAsTheBody,
    /// An action in a handler is `by:` the piece that set the handler off. It used to be by none.
    HandlersInheritTheCause,
    /// Hooks on `add` and `take` see every change to a count, by `set` and `clear` too.
    HooksSeeEveryCount,
    /// A handler that is all one `if` has that for its `when`.
    HandlersBeginAtTheirIf,
    /// Of a declared action, `anything` sees only the parameters that are declared as pieces.
    AnythingGoesByPieceParameters,
    /// `enemy neighbours(x)` is the enemies on those cells. It used to be all the cells.
    OwnersPickPieces,
    /// Histories overlook a count of the turns however it is kept, and not only where a handler says `add`.
    ClocksGoByEffects,
}

impl Change {
    /// The first version of the language that has it.
    fn language(self) -> u64 {
        if self <= Self::HistoriesSeeLaterVariables { 2 } else { 3 }
    }
}

impl Edition {
    pub const TODAY: Self = Self { language: 3 };

    /// That of a game whose prelude gives this version of the language.
    pub fn of_prelude(language: u64) -> Self {
        Self { language }
    }

    pub const fn language(self) -> u64 {
        self.language
    }

    /// Whether the text has the newer meaning.
    pub fn has(self, change: Change) -> bool {
        self.language >= change.language()
    }
}

impl Default for Edition {
    fn default() -> Self {
        Self::TODAY
    }
}
