//! All that the program knows of earlier releases, so that what they stored opens as it was.
//!
//! A save holds its rules' text, prelude included, and the prelude's `language` line says what that text meant. Rule
//! files are loaded with today's prelude, so they have today's meaning whatever their own first line says.

use model::board::Spot;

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
    /// A game's own name shadows any built-in one, in its includes too. See [`Edition::reserves`].
    OwnNamesShadow,
    /// A position that is written by hand is remembered, and its endings are tested, before play starts from it.
    StartingPositionsCount,
    /// A history tells positions apart by 63 bits. With 32, it now and then took two for the same.
    DigestsAreLong,
    /// `count_up` gives a list of winners where some, but not all, tie for first.
    TiesShareTheWin,
    /// A player who is out has lost, even if the rest draw.
    DrawsLeaveOutTheEliminated,
    /// A store or a list counts each copy in it, where it used to be a set.
    PilesKeepCopies,
    /// `stop` leaves a `repeat` that would only ask the same again.
    StopLeavesRepeat,
    /// A piece that is removed inside a `without` block is gone without those tags.
    GoneWithoutMaskedTags,
    /// A `choose` among effects leaves out what a `forbid` would bar the statements after it from using.
    ChoicesHeedForbids,
    /// `PIECE is nobody` holds where there is no such piece. It used never to hold.
    NoPieceIsNobody,
    /// A leap passes a cell that it names with `let` only if it goes on from there.
    LeapsPassOnlyTheirWay,
    /// A thing that is dealt stays where it is if its `take` or its `add` cannot happen. Each used to go its own way.
    SendsAreWhole,
    /// For histories and `yields`, each house rule is later than those before it, and a game is one with its includes.
    /// They used to go by files.
    LaterGoesByRule,
}

/// The names of language 1 and its prelude.
const FIRST_NAMES: &str = "go swap remove give put make add take finish new_game swap_seats set clear show remember setup \
    turn chain move pass anything true false me opponent players nobody next_player cells empty pieces mine enemy gone \
    corners edges dark_cells light_cells last_row last_column last_rank right up_right up up_left left down_left down \
    down_right directions orthogonals diagonals forward backward sideways row column rank opposite ahead run flood lines \
    within distance mirror count owner kind cell piece min max highest repeats square rectangle hexagon rhombus triangle \
    star square_drawing hex_drawing ways reach landings slides sight neighbours score leader capture win lose draw count_up";
/// The actions and events that language 2 added.
const SECOND_VERBS: &str = "jump_over tuck eliminate leave arrive resign out_of_time agree_draw";

/// The release and the bots that wrote a results file which names neither.
pub const UNNAMED_ENGINE: (&str, u32) = ("0.1.0", 1);

/// The first versions of positions and presets that were written when columns could skip a letter.
pub const POSITIONS_SKIP_LETTERS: u32 = 3;
pub const PRESETS_SKIP_LETTERS: u64 = 2;

/// A text from before then, with each cell in it under today's name.
pub fn relettered(text: &str, skipped: &[char]) -> String {
    let rename = |part: &str| {
        let word = part.trim_end_matches(|letter: char| !is_in_word(letter));
        let renamed = Spot::named(&word.to_lowercase()).map(|spot| spot.name_without(skipped) + &part[word.len()..]);
        renamed.filter(|_| !skipped.is_empty()).unwrap_or_else(|| part.to_owned())
    };
    text.split_inclusive(|letter| !is_in_word(letter)).map(rename).collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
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

    /// Whether a name means the built-in one even where the game declares it in a later include, or a local has it.
    pub fn reserves(self, name: &str) -> bool {
        !self.has(Change::OwnNamesShadow) && FIRST_NAMES.split(' ').any(|first| first == name)
    }

    /// Whether a built-in action or event is younger than the text, so that any rule's own name comes before it.
    pub fn lacks_verb(self, name: &str) -> bool {
        let is_second = self.language >= 2 && SECOND_VERBS.split(' ').any(|second| second == name);
        !self.has(Change::OwnNamesShadow) && !self.reserves(name) && !is_second
    }
}

impl Default for Edition {
    fn default() -> Self {
        Self::TODAY
    }
}
