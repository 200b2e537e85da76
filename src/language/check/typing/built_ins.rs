//! The types of the built-in values and functions.

use super::Typer;
use super::wanted::Typed;
use crate::check::built_in::BuiltIn;
use crate::check::types::{Sort, Sorts, Type};

impl Typer<'_> {
    /// There are as many arguments as the built-in takes.
    pub(super) fn built_in(&mut self, built_in: BuiltIn, args: &[Typed]) -> Type {
        use BuiltIn::*;
        match built_in {
            True | False => Type::Truth,
            Me | NextPlayer => Type::word(Sorts::of(&[Sort::Player])),
            Nobody => Type::word(Sorts::of(&[Sort::Nobody])),
            Opponent => args.first().map_or(Type::PLAYER, |&player| self.player(player)),
            Players | Team | InPlay => Type::words(Sorts::of(&[Sort::Player])),
            Cells | Links | Empty | Corners | Edges | DarkCells | LightCells | LastRow | LastColumn | LastRank => {
                Type::Cells
            }
            Pieces | Mine | Enemy => Type::Pieces,
            Gone => Type::Gone,
            Box => Type::Store { holds: Sorts::ANY, name: None },
            Top | Bottom | Upward | FaceUp | FaceDown => self.part_of_pile(built_in, args),
            Right | UpRight | Up | UpLeft | Left | DownLeft | Down | DownRight => Type::WAY,
            Directions | Orthogonals | Diagonals | Forward | Backward | Sideways => Type::WAYS,
            Row | Column | Rank => match args[0].is {
                Type::Cell | Type::Piece => Type::Number,
                Type::Number | Type::Range | Type::Numbers | Type::EMPTY_LIST | Type::Jumble => Type::Cells,
                _ => self.mismatch(args[0], "a number, a range, or one cell"),
            },
            Opposite | Clockwise | Anticlockwise => match self.ways(args[0]) {
                Type::Word { .. } => Type::WAY,
                Type::Words { .. } => Type::WAYS,
                _ => Type::Unknown,
            },
            Ahead => match (self.set(args[0]), self.ways(args[1])) {
                (_, Type::Word { .. }) if args[0].is.is_single() => Type::Cell,
                (Type::Unknown, Type::Word { .. } | Type::Unknown) => Type::Unknown,
                (_, Type::Unknown) if args[0].is.is_single() => Type::Unknown,
                _ => Type::Cells,
            },
            Run => {
                self.set(args[0]);
                self.ways(args[1]);
                self.set(args[2])
            }
            Flood => {
                self.set(args[0]);
                args.get(2).filter(|along| along.is.as_set() != Some(Type::Cells)).map(|&ways| self.ways(ways));
                self.set(args[1])
            }
            Lines | Within => {
                self.set(args[0]);
                self.number(args[1]);
                if built_in == Lines { Type::Truth } else { Type::Cells }
            }
            InLines => {
                self.number(args[1]);
                self.set(args[0])
            }
            Touching | Stack => {
                self.set(args[0]);
                Type::set(built_in == Stack)
            }
            Along => {
                self.set(args[1]);
                self.number(args[2]);
                match self.set(args[0]) {
                    Type::Unknown => Type::Unknown,
                    _ if args[0].is.is_single() => Type::Cell,
                    _ => Type::Cells,
                }
            }
            Position => {
                match args[0].is {
                    Type::Word { .. } => self.words_of(args[1], Sorts::ANY, "a list of words"),
                    Type::Cell | Type::Piece => self.set(args[1]),
                    Type::Store { .. } if matches!(args[1].is, Type::Stores { .. }) => args[1].is,
                    Type::Number if matches!(args[1].is, Type::Store { holds: Sorts::NUMBERS, .. }) => args[1].is,
                    _ => self.mismatch(args[0], "one cell, piece or word"),
                };
                Type::Number
            }
            Between => {
                self.set(args[0]);
                self.set(args[1]);
                args.get(2)
                    .into_iter()
                    .for_each(|&ways| _ = self.words_of(ways, Sorts::WAYS, "a way, or a list of ways"));
                Type::Cells
            }
            Distance => {
                self.cell(args[0]);
                self.cell(args[1]);
                Type::Number
            }
            Mirror => match self.set(args[0]) {
                Type::Unknown => Type::Unknown,
                _ if args[0].is.is_single() => Type::Cell,
                _ => Type::Cells,
            },
            Count => {
                self.member(args[0]);
                Type::Number
            }
            Kinds if args[0].is.is_numeric() && args[0].is != Type::Number => Type::Numbers,
            Kinds => self.words_of(args[0], Sorts::ANY, "a pile or a list of cards").as_list(),
            Owner | Kind => {
                self.cell(args[0]);
                let tiles = if built_in == Kind { self.tile_types().sorts } else { Sorts::NONE };
                Type::word(
                    Sorts::of(&[if built_in == Owner { Sort::Player } else { Sort::Kind }, Sort::Nobody]).or(tiles),
                )
            }
            Cell => self.cell(args[0]),
            Piece => self.pieces_on(args[0]),
            Min | Max => {
                self.number(args[0]);
                self.number(args[1])
            }
            Highest => {
                self.score(args[0]);
                Type::PLAYER
            }
            PlaceBy => {
                self.score(args[0]);
                Type::Number
            }
            LeftOf => {
                self.number(args[1]);
                self.player(args[0])
            }
            Faces if matches!(args[0].is, Type::Store { .. }) => args[0].is.as_list(),
            Faces => self.mismatch(args[0], "a store"),
            Home => self.home(args[0], args[1]),
            Blanks => args[0].is,
            AllHighest => {
                self.score(args[0]);
                Type::words(Sorts::of(&[Sort::Player]))
            }
            Repeats => {
                if args[0].is != Type::History {
                    self.mismatch(args[0], "a history");
                }
                Type::Number
            }
            Middle => Type::Cell,
            Twin => {
                self.set(args[1]);
                match self.set(args[0]) {
                    Type::Unknown => Type::Unknown,
                    _ if args[0].is.is_single() => Type::Cell,
                    _ => Type::Cells,
                }
            }
            Walk => {
                self.set(args[0]);
                self.set(args[1]);
                if let Some(&steps) = args.get(2).filter(|steps| steps.is != Type::Range) {
                    self.number(steps);
                }
                Type::Cells
            }
            Shapes | Whole | Matches | Matching | Motif | Edge | Showing | Follow | Turns | Spots => {
                self.about_tiles(built_in, args)
            }
            Square | Rectangle | Hexagon | Rhombus | Triangle | Star | OpenSquares | OpenHexagons => {
                args.iter().for_each(|&size| _ = self.number(size));
                Type::Shape
            }
            SquareDrawing | HexDrawing | Graph | GraphDrawing => {
                if args[0].is != Type::Text {
                    self.mismatch(args[0], "a drawing between `\"\"\"` lines");
                }
                Type::Shape
            }
        }
    }
}
