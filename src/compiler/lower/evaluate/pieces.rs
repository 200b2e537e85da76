//! Reads a named piece, which follows its piece, and is still known by its remains once it is gone.

use super::Evaluator;
use super::value::{Likeness, Piece, Record, Value};
use crate::ir::{Node, Term, Var};
use crate::lower::halt::{Lowering, ill_typed};
use machine::program::{Arithmetic, Global};

/// A piece, or a set of pieces, in scope.
#[derive(Clone)]
pub struct Tracked {
    pub at: Var,
    /// For one piece: what it was when it was removed.
    pub remains: Option<Remains>,
}

/// The variables of a [`Likeness`].
#[derive(Clone)]
pub struct Remains {
    pub cell: Var,
    pub planes: Vec<Var>,
    /// Whether any removal can have happened by this point.
    pub are_possible: bool,
    /// Whether it came from a variable, which may never have held a piece.
    pub may_be_none: bool,
}

impl Tracked {
    pub fn remains_vars(&self) -> Vec<Var> {
        self.remains.iter().flat_map(|remains| [&remains.cell].into_iter().chain(&remains.planes)).copied().collect()
    }
}

impl Evaluator<'_> {
    /// The piece on a cell, or the pieces on a set of cells.
    pub fn pieces_on(&mut self, value: &Value) -> Lowering<Value> {
        if let Value::Piece(_) = value {
            return Ok(value.clone());
        }
        if self.ground.is_player(value) {
            return ill_typed();
        }
        let ((cells, _), occupied) = (self.set(value)?, self.terms.occupied());
        let pieces = self.terms.intersection(cells, occupied);
        Ok(if value.is_single() { Value::piece(pieces) } else { Value::Pieces(pieces) })
    }

    /// `None` if it cannot be off the board.
    pub fn likeness(&mut self, piece: &Piece) -> Option<Likeness> {
        let place = match &piece.record {
            Record::None => return None,
            Record::Coming(likeness) | Record::Held(likeness) => return Some(Likeness::clone(likeness)),
            Record::Tracked(place) => *place,
        };
        let remains = self.tracked.get(place)?.remains.as_ref().filter(|remains| remains.are_possible)?;
        let planes = remains.planes.iter().map(|&bits| self.terms.var(bits)).collect();
        Some(Likeness { cell: self.terms.var(remains.cell), planes })
    }

    /// The piece in a variable.
    pub(super) fn held_piece(&mut self, at: Term, last_cell: Global, planes: &[Global]) -> Value {
        let (cell, planes) =
            (self.calculator().global(last_cell), planes.iter().map(|&bits| self.calculator().global(bits)).collect());
        Value::Piece(Piece { at, record: Record::Held(Likeness { cell, planes }.into()) })
    }

    /// As [`Self::likeness`], and empty where it cannot be off the board.
    pub fn likeness_or_blank(&mut self, piece: &Piece) -> Likeness {
        let planes = vec![Term::ZERO; self.ground.schema.piece_planes.div_ceil(64)];
        self.likeness(piece).unwrap_or(Likeness { cell: Term::NO_CELLS, planes })
    }

    pub fn may_be_none(&self, piece: &Piece) -> bool {
        match piece.record {
            Record::Tracked(place) => {
                self.tracked.get(place).and_then(|it| it.remains.as_ref()).is_some_and(|it| it.may_be_none)
            }
            Record::Held(_) => true,
            Record::None | Record::Coming(_) => false,
        }
    }

    /// `if condition then a else b`, where a variable's piece may be one that is gone.
    pub(super) fn either_piece(&mut self, condition: Term, a: &Piece, b: &Piece) -> Value {
        let at = self.terms.select(condition, a.at, b.at);
        if !self.may_be_none(a) && !self.may_be_none(b) {
            return Value::piece(at);
        }
        let (a, b) = (self.likeness_or_blank(a), self.likeness_or_blank(b));
        let planes = a.planes.iter().zip(&b.planes).map(|(&a, &b)| self.terms.select(condition, a, b)).collect();
        let cell = self.terms.select(condition, a.cell, b.cell);
        Value::Piece(Piece { at, record: Record::Held(Likeness { cell, planes }.into()) })
    }

    /// Whether two are the remains of one piece.
    pub fn are_same_remains(&mut self, a: &Likeness, b: &Likeness) -> Term {
        let same_cell = self.terms.meets(a.cell, b.cell);
        a.planes.iter().zip(&b.planes).fold(same_cell, |same, (&a, &b)| {
            let same_planes = self.terms.equal(a, b);
            self.terms.both(same, same_planes)
        })
    }

    /// Whether a piece that is gone was in a plane.
    pub fn was_in_plane(&mut self, likeness: &Likeness, plane: u32) -> Term {
        let bit = self.terms.number((plane % 64).into());
        self.terms.arithmetic(Arithmetic::Bit, likeness.planes[plane as usize / 64], bit)
    }

    /// My piece of some kind, just before it is put on a cell.
    pub(super) fn coming_piece(&mut self, kind: &Value, cell: Term) -> Value {
        let schema = &self.ground.schema;
        let mut planes = vec![(0, Term::TRUE), (schema.owners[usize::from(self.scope.me)].var, Term::TRUE)];
        if let Value::Word(word) = kind {
            planes.extend(
                schema.kinds.iter().map(|kind| (kind.plane.var, self.terms.equals(word.id, kind.word.0.into()))),
            );
        }
        let mut groups = vec![Term::ZERO; schema.piece_planes.div_ceil(64)];
        for (plane, is_in_it) in planes {
            let (group, bit) = (&mut groups[plane as usize / 64], self.terms.number(1 << (plane % 64)));
            let bit = self.terms.select(is_in_it, bit, Term::ZERO);
            *group = self.terms.arithmetic(Arithmetic::BitOr, *group, bit);
        }
        Value::Piece(Piece { at: Term::NO_CELLS, record: Record::Coming(Likeness { cell, planes: groups }.into()) })
    }

    pub(super) fn last_cell(&mut self, piece: &Piece) -> Term {
        self.likeness(piece).map_or(piece.at, |likeness| self.terms.union(piece.at, likeness.cell))
    }

    /// Whether a cell or piece is in a set. A piece that is gone is judged as it last was.
    pub(super) fn is_in(&mut self, single: &Value, set: Term, is_pieces: bool) -> Term {
        let piece = match single {
            Value::Piece(piece) => piece,
            Value::Cell(cell) => return self.terms.meets(*cell, set),
            _ => return Term::FALSE,
        };
        let (Some(likeness), true) = (self.likeness(piece), is_pieces) else {
            let cell = self.last_cell(piece);
            return self.terms.meets(cell, set);
        };
        let (is_now, was) = (self.terms.meets(piece.at, set), self.was_in(&likeness, set, 8));
        self.terms.either(is_now, was)
    }

    fn was_in(&mut self, likeness: &Likeness, set: Term, depth: u8) -> Term {
        let side = |this: &mut Self, set| this.was_in(likeness, set, depth - 1);
        match *self.terms.node(set) {
            Node::Var(Var(plane)) if plane < self.terms.piece_planes => self.was_in_plane(likeness, plane),
            Node::Union(_, hidden) if self.is_plane_of_without(hidden) => self.was_in(likeness, hidden, depth),
            Node::Union(a, b) => {
                let (a, b) = (self.was_in(likeness, a, depth), self.was_in(likeness, b, depth));
                self.terms.either(a, b)
            }
            Node::Intersection(a, b) if depth > 0 => {
                let (a, b) = (side(self, a), side(self, b));
                self.terms.both(a, b)
            }
            Node::Difference(a, b) if depth > 0 => {
                let (a, b) = (side(self, a), side(self, b));
                self.terms.select_truth(b, Term::FALSE, a)
            }
            Node::If(test, a, b) if depth > 0 => {
                let (a, b) = (side(self, a), side(self, b));
                self.terms.select_truth(test, a, b)
            }
            _ => self.terms.meets(likeness.cell, set),
        }
    }
}
