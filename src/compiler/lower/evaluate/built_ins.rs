//! The values and functions that the language provides. Those about the board are in `geometry`.

use super::Evaluator;
use super::expressions::Members;
use super::value::{Value, WordValue};
use crate::ir::{Node, Term};
use crate::lower::ground::Origin;
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::BuiltIn;
use language::check::tree::Expr;
use machine::program::{Arithmetic, Global};
use model::Grid;
use model::board::Shape;
use std::rc::Rc;

impl Evaluator<'_> {
    pub fn owner_of(&mut self, piece: &Value) -> Lowering<Value> {
        self.word_of_plane(piece, (0..).zip(self.ground.schema.owners.iter().copied()).collect())
    }

    /// There are as many arguments as the built-in takes.
    pub(super) fn call_built_in(&mut self, built_in: BuiltIn, exprs: &[Expr]) -> Lowering<Value> {
        use BuiltIn::*;
        if built_in.reads_position() {
            self.ground.need_position()?;
        }
        let args = if matches!(built_in, Highest | AllHighest | PlaceBy | Blanks | Walk) {
            Vec::new()
        } else {
            self.evaluate_all(exprs)?
        };
        let (me, players, schema) = (self.scope.me, self.ground.player_count(), &self.ground.schema);
        let ground = self.ground;
        Ok(match built_in {
            True => Value::Truth(Term::TRUE),
            False => Value::Truth(Term::FALSE),
            Gone => Value::Gone,
            Box => Value::Store(Vec::new()),
            Top | Bottom | Upward | FaceUp | FaceDown => self.calculator().part_of_pile(built_in, &args)?,
            Me => self.calculator().word(me),
            Nobody => self.calculator().word_from(Origin::Nobody),
            Players => self.calculator().word_list(0..players),
            Opponent if args.is_empty() => {
                let me = self.calculator().word(me);
                self.opponent_of(&me)?
            }
            LeftOf => self.left_of(&args[0], &args[1])?,
            PlaceBy => Value::Number(self.place_by(&exprs[0])?),
            Home => self.home_of(args)?,
            Faces => self.faces(&args[0])?,
            Blanks => self.boxes_that_are_blank(&exprs[0], true)?,
            Team => self.calculator().word_list((0..players).filter(|&other| ground.are_allies(me, other))),
            InPlay => self.calculator().in_play(),
            Opponent => self.opponent_of(&args[0])?,
            NextPlayer => {
                self.remarks.uses_next_player = true;
                Value::Word(WordValue {
                    id: self.calculator().global(schema.next_player),
                    among: (0..players).collect(),
                })
            }
            Pieces => Value::Pieces(self.terms.occupied()),
            Mine => Value::Pieces(self.calculator().owned_by(me)),
            Enemy => {
                let others = self.rivals().into_iter();
                Value::Pieces(others.fold(Term::NO_CELLS, |all, other| {
                    let theirs = self.calculator().owned_by(other);
                    self.terms.union(all, theirs)
                }))
            }
            Empty => {
                let (cells, occupied) = (self.terrain().own_cells(), self.terms.occupied());
                Value::Cells(self.terms.difference(cells, occupied))
            }
            Owner => self.owner_of(&args[0])?,
            Kind => {
                self.word_of_plane(&args[0], schema.kinds.iter().map(|kind| (kind.word.0, kind.plane)).collect())?
            }
            Count => Value::Number(self.count(&args[0])?),
            Kinds => self.kinds_of(&args[0])?,
            Cell => {
                let place = self.cell(&args[0])?;
                Value::Cell(self.terms.grounded(place))
            }
            Stack => self.stack(&args[0])?,
            Along => self.along_track(&args[0], &args[1], &args[2])?,
            Position => Value::Number(self.position(&args[0], &args[1])?),
            Piece => self.pieces_on(&args[0])?,
            Min | Max => {
                let (a, b) = (self.number(&args[0])?, self.number(&args[1])?);
                let operation = if built_in == Min { Arithmetic::Min } else { Arithmetic::Max };
                Value::Number(self.terms.arithmetic(operation, a, b))
            }
            Highest => self.highest(&exprs[0])?,
            AllHighest => self.all_highest(&exprs[0])?,
            Repeats => {
                let Value::History(history) = args[0] else { return ill_typed() };
                let correction = self.digest_correction()?;
                Value::Number(self.terms.intern(Node::Repeats { history: history as u16, player: me, correction }))
            }
            Square | Rectangle | Hexagon | Rhombus | Triangle | Star | SquareDrawing | HexDrawing | Graph
            | GraphDrawing | OpenSquares | OpenHexagons => Value::Shape(Rc::new(self.shape(built_in, &args)?)),
            Middle => self.origin()?,
            Twin => self.twin(&args[0], &args[1])?,
            Walk => self.walk(exprs)?,
            Shapes => self.calculator().word_list(ground.tiles.iter().map(|tile| tile.word.0)),
            Turns => self.turns(&args[0], &args[1])?,
            Spots => Value::Cells(self.first_cells(&args[0], &args[1], &args[2])?),
            _ if built_in.reads_tiles() => self.about_tiles(built_in, &args)?,
            _ => self.geometry(built_in, &args)?,
        })
    }

    fn shape(&self, built_in: BuiltIn, args: &[Value]) -> Lowering<Shape> {
        let size = |index: usize| self.fixed(self.number(&args[index])?);
        let shape = match (built_in, &args[0]) {
            (BuiltIn::Square, _) => Shape::rectangle(size(0)?, size(0)?),
            (BuiltIn::OpenSquares | BuiltIn::OpenHexagons, _) => {
                let grid = if built_in == BuiltIn::OpenSquares { Grid::Square } else { Grid::Hex };
                Shape::open(grid, (size(0)?, size(args.len() - 1)?), self.margin())
            }
            (BuiltIn::Rectangle, _) => Shape::rectangle(size(0)?, size(1)?),
            (BuiltIn::SquareDrawing, Value::Text(picture)) => Shape::drawing(Grid::Square, picture),
            (BuiltIn::HexDrawing, Value::Text(picture)) => Shape::drawing(Grid::Hex, picture),
            (BuiltIn::Graph, Value::Text(lines)) => Shape::graph(lines),
            (BuiltIn::GraphDrawing, Value::Text(picture)) => Shape::graph_drawing(picture),
            (BuiltIn::SquareDrawing | BuiltIn::HexDrawing | BuiltIn::Graph | BuiltIn::GraphDrawing, _) => {
                return ill_typed();
            }
            _ => Shape::hex(built_in.name(), size(0)?),
        };
        shape.or_else(|message| refuse(None, message))
    }

    /// The word whose plane holds a piece; `nobody` on an empty cell.
    fn word_of_plane(&mut self, piece: &Value, planes: Vec<(u16, Global)>) -> Lowering<Value> {
        self.cell(piece)?;
        let mut word = self.calculator().word_from(Origin::Nobody);
        for (case, plane) in planes.into_iter().rev() {
            let (plane, case) = (self.calculator().global(plane), self.calculator().word(case));
            let is_it = self.is_in(piece, plane, true);
            word = self.merge(is_it, case, word)?;
        }
        Ok(word)
    }

    pub(super) fn count(&mut self, things: &Value) -> Lowering<Term> {
        let counts: Vec<Term> = match things {
            Value::Run(run) => return Ok(self.calculator().length(run)),
            _ if let Some(parts) = self.packed_parts(things) => {
                parts.iter().map(|part| self.calculator().size(part)).collect()
            }
            Value::Store(_) => self.calculator().counted(things)?.counts.into_iter().map(|(_, count)| count).collect(),
            _ if let Some(pile) = self.pile(things)? => pile.counts.into_iter().map(|(_, count)| count).collect(),
            _ => match self.members(things)? {
                Members::Cells { set, .. } => return Ok(self.terms.count(set)),
                Members::Listed(items) => items.into_iter().map(|(_, is_there)| is_there).collect(),
                Members::Numbers(low, high) => {
                    let apart = self.terms.arithmetic(Arithmetic::Minus, high, low);
                    let count = self.terms.plus(apart, Term::ONE);
                    return Ok(self.terms.arithmetic(Arithmetic::Max, count, Term::ZERO));
                }
            },
        };
        Ok(counts.into_iter().fold(Term::ZERO, |sum, count| self.terms.plus(sum, count)))
    }
}
