//! The names that the language itself provides.

use model::board::Way;

/// Declares an enum from a table that gives each variant's name and parameters.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $enum:ident; $($variant:ident $name:literal [$($param:literal),*];)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $enum {
            $($variant,)*
        }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.name() == name)
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn params(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$($param),*],)*
                }
            }
        }
    };
}

vocabulary! {
    /// An action that the machine performs itself; or, from `setup` on, an event that the game raises.
    Primitive;
    Go "go" ["piece", "to"];
    Swap "swap" ["piece", "other"];
    Remove "remove" ["piece"];
    Give "give" ["piece", "player"];
    Put "put" ["kind", "to"];
    Make "make" ["piece", "kind"];
    Add "add" ["item", "target"];
    Take "take" ["item", "target"];
    Finish "finish" ["winner"];
    NewGame "new_game" [];
    SwapSeats "swap_seats" [];
    JumpOver "jump_over" ["cell"];
    Tuck "tuck" ["piece", "to"];
    Eliminate "eliminate" ["player"];
    Restore "restore" ["piece", "to"];
    ExtraTurn "extra_turn" ["player"];
    SkipTurn "skip_turn" ["player"];
    ReversePlay "reverse_play" [];
    Cross "cross" ["cell"];
    Aim "aim" ["target"];
    Lay "lay" ["tile", "spot"];
    Send "send" ["thing", "from", "to"];
    Shuffle "shuffle" ["store"];
    TurnUp "turn_up" ["things"];
    TurnDown "turn_down" ["things"];
    Set "set" ["variable", "value"];
    Clear "clear" ["variable"];
    Show "show" ["pieces", "player"];
    Remember "remember" ["history"];
    Setup "setup" [];
    Turn "turn" [];
    Chain "chain" [];
    Move "move" [];
    Pass "pass" [];
    Anything "anything" ["target"];
    Leave "leave" ["piece", "cell"];
    Arrive "arrive" ["piece", "cell"];
    Resign "resign" ["player"];
    OutOfTime "out_of_time" ["player"];
    AgreeDraw "agree_draw" [];
    Enter "enter" ["piece", "cell"];
    HandOver "hand_over" ["player"];
    Round "round" [];
    Roll "roll" ["dice"];
}

impl Primitive {
    /// Whether a statement can call it.
    pub fn is_action(self) -> bool {
        self < Self::Setup
    }

    /// Whether it changes nothing, and only tells the rules what a move is about.
    pub fn is_notice(self) -> bool {
        matches!(self, Self::JumpOver | Self::Cross | Self::Aim | Self::Roll)
    }

    pub fn can_be_hooked(self) -> bool {
        !matches!(self, Self::Set | Self::Clear | Self::Show | Self::Remember | Self::TurnUp | Self::TurnDown)
    }

    /// The names of the values that its hooks are given: its parameters, and then any that it works out.
    pub fn gives(self) -> &'static [&'static str] {
        match self {
            Self::Go | Self::Tuck => &["piece", "to", "from"],
            Self::Put => &["kind", "to", "piece"],
            Self::JumpOver => &["cell", "to"],
            Self::Leave => &["piece", "cell", "to"],
            Self::Arrive => &["piece", "cell", "from"],
            _ => self.params(),
        }
    }

    pub fn doc(self) -> &'static str {
        match self {
            Self::Go => "Moves a piece to an empty cell, or to the top of a stack.",
            Self::Swap => "Exchanges two pieces.",
            Self::Remove => "Takes a piece off the board.",
            Self::Give => "Changes a piece's owner.",
            Self::Put => "Places a new piece on an empty cell.",
            Self::Make => "Changes a piece's kind.",
            Self::Add => "Adds a tag, mark or token.",
            Self::Take => "Takes away a tag, mark or token.",
            Self::Finish => "Ends the game. The winner may be nobody.",
            Self::NewGame => "Abandons the game and sets up another.",
            Self::SwapSeats => "The people at the table change sides.",
            Self::JumpOver => "Says that a leap passes over a cell.",
            Self::Tuck => "Moves a piece to the bottom of a stack.",
            Self::Eliminate => "Puts a player out. The rest play on, until one side is left.",
            Self::Restore => "Puts a piece that is gone back on an empty cell, as it was.",
            Self::ExtraTurn => "Gives a player one more turn in a row.",
            Self::SkipTurn => "Takes away a player's next turn.",
            Self::ReversePlay => "Makes play go the other way round the table.",
            Self::Round => "A round, from its deal to its end.",
            Self::Roll => "Some dice being rolled into a store.",
            Self::Cross => "Says that a leap, slide, shot or push passes a cell.",
            Self::Aim => "Says that a piece is chosen, as a target or a model.",
            Self::Lay => "Places a tile, as one piece on each cell that it covers.",
            Self::Enter => "A piece or a shot coming onto a cell, or passing it.",
            Self::HandOver => "Play passing to another player, before any turn of theirs is skipped.",
            Self::Resign => "A player giving up.",
            Self::OutOfTime => "A player's clock running out.",
            Self::AgreeDraw => "The players agreeing to a draw.",
            Self::Leave => "A piece moving off a cell, by whatever means.",
            Self::Arrive => "A piece coming onto a cell, by whatever means.",
            Self::Set => "Sets a variable or a count.",
            Self::Clear => "Resets a variable, or empties a tag, mark, store or history.",
            Self::Send => "Moves a thing from one store to another, or from or to the box.",
            Self::Shuffle => "Puts a pile in an order that nobody knows.",
            Self::TurnUp => "Turns things in a pile face up.",
            Self::TurnDown => "Turns things in a pile face down.",
            Self::Show => "Gives a player one look at some pieces, or at things in a store.",
            Self::Remember => "Adds the position to a history.",
            Self::Setup => "The set-up.",
            Self::Turn => "An ordinary turn.",
            Self::Chain => "A move with all its continuations.",
            Self::Move => "Any move but a free one.",
            Self::Pass => "The turn of a player who has no move.",
            Self::Anything => "Any action, for each piece that it acts on.",
        }
    }
}

vocabulary! {
    /// A value or a function that needs no declaration.
    BuiltIn;
    True "true" [];
    False "false" [];
    Me "me" [];
    Opponent "opponent" [];
    Players "players" [];
    Nobody "nobody" [];
    NextPlayer "next_player" [];
    Cells "cells" [];
    Empty "empty" [];
    Pieces "pieces" [];
    Mine "mine" [];
    Enemy "enemy" [];
    Gone "gone" [];
    Corners "corners" [];
    Edges "edges" [];
    DarkCells "dark_cells" [];
    LightCells "light_cells" [];
    LastRow "last_row" [];
    LastColumn "last_column" [];
    LastRank "last_rank" [];
    Right "right" [];
    UpRight "up_right" [];
    Up "up" [];
    UpLeft "up_left" [];
    Left "left" [];
    DownLeft "down_left" [];
    Down "down" [];
    DownRight "down_right" [];
    Directions "directions" [];
    Orthogonals "orthogonals" [];
    Diagonals "diagonals" [];
    Forward "forward" [];
    Backward "backward" [];
    Sideways "sideways" [];
    Row "row" ["number"];
    Column "column" ["number"];
    Rank "rank" ["number"];
    Opposite "opposite" ["way"];
    Ahead "ahead" ["cells", "ways"];
    Run "run" ["cells", "ways", "through"];
    Flood "flood" ["cells", "through", "ways"];
    Lines "lines" ["cells", "length"];
    Within "within" ["cell", "steps"];
    Distance "distance" ["cell", "other"];
    Mirror "mirror" ["cell"];
    Count "count" ["things"];
    Kinds "kinds" ["things"];
    Owner "owner" ["piece"];
    Kind "kind" ["piece"];
    Cell "cell" ["piece"];
    Piece "piece" ["cell"];
    Min "min" ["number", "other"];
    Max "max" ["number", "other"];
    Highest "highest" ["value"];
    AllHighest "all_highest" ["value"];
    Repeats "repeats" ["history"];
    Square "square" ["size"];
    Rectangle "rectangle" ["columns", "rows"];
    Hexagon "hexagon" ["size"];
    Rhombus "rhombus" ["size"];
    Triangle "triangle" ["size"];
    Star "star" ["size"];
    SquareDrawing "square_drawing" ["drawing"];
    HexDrawing "hex_drawing" ["drawing"];
    Graph "graph" ["lines"];
    GraphDrawing "graph_drawing" ["drawing"];
    Links "links" [];
    Touching "touching" ["places"];
    Stack "stack" ["cells"];
    Along "along" ["cells", "track", "steps"];
    Position "position" ["thing", "list"];
    InLines "in_lines" ["cells", "length"];
    Team "team" [];
    InPlay "in_play" [];
    Clockwise "clockwise" ["way"];
    Anticlockwise "anticlockwise" ["way"];
    Between "between" ["cell", "other", "ways"];
    LeftOf "left_of" ["player", "seats"];
    PlaceBy "place_by" ["value"];
    Faces "faces" ["store"];
    Blanks "blanks" ["sheet"];
    OpenSquares "open_squares" ["reach"];
    OpenHexagons "open_hexagons" ["reach"];
    Middle "origin" [];
    Twin "twin" ["cells", "board"];
    Walk "walk" ["from", "step", "steps"];
    Shapes "shapes" [];
    Whole "whole" ["cells"];
    Matches "matches" ["spot"];
    Matching "matching" ["spot"];
    Motif "motif" ["cell"];
    Edge "edge" ["cell", "way"];
    Showing "showing" ["motif"];
    Follow "follow" ["cells", "motif"];
    Turns "turns for" ["tile", "freedom"];
    Spots "spots for" ["tile", "turn", "room"];
    Home "store of" ["things", "source"];
    Box "box" [];
    Top "top" ["pile"];
    Bottom "bottom" ["pile"];
    Upward "upward" ["thing", "pile"];
    FaceUp "face_up" ["pile"];
    FaceDown "face_down" ["pile"];
}

impl BuiltIn {
    /// Some take another number of values than their parameters say.
    pub fn takes(self, count: usize) -> bool {
        count == self.params().len()
            || matches!((self, count), (Self::Opponent | Self::Follow, 1) | (Self::Flood | Self::Between, 2))
            || matches!((self, count), (Self::OpenSquares | Self::Walk | Self::Showing | Self::Top | Self::Bottom, 2))
    }

    /// Those that a rule file can name. The rest stand for parts of a longer phrase.
    pub fn written() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|known| !known.name().contains(' '))
    }

    /// Whether a word that is listed under this name declares itself, as it did before there was such a built-in.
    pub fn gives_way(self) -> bool {
        self > Self::Between
    }

    /// Whether it gives a part of the pile that is its last value.
    pub fn is_part_of_a_pile(self) -> bool {
        matches!(self, Self::Top | Self::Bottom | Self::Upward | Self::FaceUp | Self::FaceDown)
    }

    pub fn reads_tiles(self) -> bool {
        use BuiltIn::{Edge, Follow, Matches, Matching, Motif, Showing, Whole};
        matches!(self, Whole | Matches | Matching | Motif | Edge | Showing | Follow)
    }

    pub fn as_way(self) -> Option<Way> {
        Way::named(self.name())
    }

    pub fn reads_position(self) -> bool {
        use BuiltIn::{Empty, Enemy, InPlay, Kind, Mine, NextPlayer, Owner, Piece, Pieces, Repeats, Stack};
        matches!(self, NextPlayer | Pieces | Empty | Mine | Enemy | Owner | Kind | Piece | Repeats | Stack | InPlay)
            || self.reads_tiles()
    }
}

/// A link's name ends in a point of the compass.
pub fn looks_like_cell(name: &str) -> bool {
    let name =
        ["ne", "nw", "se", "sw", "n", "e", "s", "w"].iter().find_map(|way| name.strip_suffix(way)).unwrap_or(name);
    let column = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (1..=3).contains(&column.len()) && column != name && column.bytes().all(|byte| byte.is_ascii_lowercase())
}
