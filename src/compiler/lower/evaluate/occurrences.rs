//! What a call of an action amounts to, before it is done.

use super::Evaluator;
use super::counts::Item;
use super::value::{Case, FEW_WORDS, Value};
use crate::ir::{Fold, Term, VarKind};
use crate::lower::halt::{Lowering, ill_typed};
use language::check::rulebook::{Given, Weight};
use language::check::tree::{Act, Verb};
use language::check::{Primitive, Type};
use model::MoveId;

const MAX_WEIGHT: i64 = 1_000_000;

/// One action, move or event, with its values.
#[derive(Clone)]
pub struct Occurrence {
    pub verb: Verb,
    pub args: Vec<Value>,
    pub by: Option<Value>,
}

impl Occurrence {
    pub fn event(primitive: Primitive) -> Self {
        Self { verb: Verb::Primitive(primitive), args: Vec::new(), by: None }
    }

    pub fn is(&self, primitive: Primitive) -> bool {
        self.verb == Verb::Primitive(primitive)
    }

    pub fn given(&self, given: Given) -> Value {
        match given {
            Given::Value(place) => self.args[place].clone(),
            Given::By => self.by.clone().unwrap_or(Value::piece(Term::NO_CELLS)),
        }
    }

    pub fn passes_a_cell(&self) -> bool {
        self.is(Primitive::JumpOver) || self.is(Primitive::Cross)
    }
}

impl Evaluator<'_> {
    /// Whether a call only writes, so that no rule can hook it.
    pub fn is_plain_write(&mut self, act: &Act) -> Lowering<bool> {
        Ok(match act.verb {
            Verb::Primitive(Primitive::Add | Primitive::Take) => {
                matches!(self.evaluate(&act.args[0])?, Value::Number(_))
                    && (self.book.type_of(&act.args[1]) == Type::Number
                        || !matches!(self.evaluate(&act.args[1])?, Value::Store(_)))
            }
            Verb::Primitive(primitive) => !primitive.can_be_hooked(),
            Verb::Action(_) | Verb::Move(_) => false,
        })
    }

    /// Runs `inside` as part of a call, which may be made `regardless`.
    pub(super) fn in_call<T>(&mut self, act: &Act, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.is_regardless;
        self.scope.is_regardless |= act.regardless;
        let result = inside(self);
        self.scope.is_regardless = outer;
        result
    }

    /// The making of the move whose guard has bound its names.
    pub fn move_occurrence(&self, id: MoveId) -> Lowering<Occurrence> {
        let declared = &self.book.moves[&id];
        let args: Vec<Value> = declared.locals().map(|local| self.local(local)).collect::<Lowering<_>>()?;
        let by = args.first().filter(|first| declared.has_params && matches!(first, Value::Piece(_))).cloned();
        Ok(Occurrence { verb: Verb::Move(id), args, by })
    }

    /// The piece that a call is by.
    pub fn actor(&mut self, act: &Act) -> Lowering<Option<Value>> {
        Ok(match &act.by {
            Some(expr) if expr.is_nobody() => None,
            Some(expr) => {
                let value = self.evaluate(expr)?;
                self.cell(&value)?;
                Some(self.pieces_on(&value)?)
            }
            None => self.scope.by.clone(),
        })
    }

    /// A call's values as they are now, with the pieces on the cells that are given for pieces.
    pub fn occurrence(&mut self, act: &Act) -> Lowering<Occurrence> {
        let by = self.actor(act)?;
        let mut args = self.evaluate_all(&act.args)?;
        for (arg, is_piece) in args.iter_mut().zip(self.book.piece_params(act.verb)) {
            if is_piece {
                *arg = self.pieces_on(arg)?;
            }
        }
        if let Verb::Primitive(primitive) = act.verb {
            self.settle_arguments(primitive, &mut args)?;
        }
        // No piece aims at itself.
        if let (Verb::Primitive(Primitive::Aim), Some(Value::Piece(by))) = (act.verb, &by) {
            let (targets, is_single) = (self.set(&args[0])?.0, args[0].is_single());
            let others = self.terms.difference(targets, by.at);
            args[0] = if is_single { Value::piece(others) } else { Value::Pieces(others) };
        }
        Ok(Occurrence { verb: act.verb, args, by })
    }

    fn settle_arguments(&mut self, primitive: Primitive, args: &mut [Value]) -> Lowering<()> {
        match (primitive, args) {
            (Primitive::Go, [_, Value::Cell(_)]) | (Primitive::Swap, [_, Value::Piece(_)]) => {}
            (Primitive::Go | Primitive::Swap, _) => return ill_typed(),
            (Primitive::Restore, [piece, _]) if !matches!(piece, Value::Piece(_)) => return ill_typed(),
            (Primitive::Tuck | Primitive::Restore, [_, to]) => {
                let place = self.cell(to)?;
                *to = Value::Cell(self.terms.grounded(place));
            }
            (Primitive::Finish, [Value::List(_)]) => {}
            (Primitive::Give, [_, player])
            | (Primitive::Finish | Primitive::Eliminate | Primitive::ExtraTurn | Primitive::SkipTurn, [player]) => {
                _ = self.calculator().player_cases(player)?
            }
            (Primitive::JumpOver | Primitive::Cross, places) => {
                for place in places {
                    *place = self.as_place(place)?;
                }
            }
            (Primitive::Lay, [tile, at]) => *at = self.spot_to_lay(tile, at)?,
            (Primitive::Make, [_, kind]) => {
                self.check_shapeless(kind)?;
                self.calculator().check_kind(kind)?;
            }
            (Primitive::Put, [kind, to]) => {
                self.check_shapeless(kind)?;
                self.calculator().check_kind(kind)?;
                *to = self.as_place(to)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The cell or cells of something, whatever stands there.
    fn as_place(&mut self, value: &Value) -> Lowering<Value> {
        let cells = self.cells(value)?;
        Ok(if value.is_single() { Value::Cell(cells) } else { Value::Cells(cells) })
    }

    /// An `add` or a `take` is one occurrence for each item that it can be about.
    pub fn for_each_item(&mut self, whole: Occurrence) -> Lowering<Vec<Case<Occurrence>>> {
        if !whole.is(Primitive::Add) && !whole.is(Primitive::Take) {
            return Ok(vec![(whole, Term::TRUE)]);
        }
        let target = &whole.args[1];
        if let (Value::Word(word), Value::Store(stores)) = (&whole.args[0], target)
            && word.among.len() > FEW_WORDS
            && let fits = self.calculator().can_hold(stores, &whole.args[0])?
            && fits != Term::FALSE
            && self.calculator().is_packed(target)
        {
            return Ok(vec![(whole, fits)]);
        }
        let mut occurrences = Vec::new();
        for (item, is_it) in self.items_to_change(&whole.args[0], target)? {
            let args = match item {
                Item::Token(token) => vec![self.calculator().word(token), target.clone()],
                Item::Tag(tag) => vec![self.calculator().word(tag), self.pieces_on(target)?],
                Item::Mark(mark) => {
                    let counter = &self.ground.schema.marks[mark];
                    let is_anothers = counter.owner.is_some_and(|owner| owner.0 != self.scope.me);
                    vec![
                        if is_anothers {
                            Value::Mark(vec![(mark, Term::TRUE)])
                        } else {
                            self.calculator().word(counter.word.0)
                        },
                        self.as_place(target)?,
                    ]
                }
            };
            occurrences.push((Occurrence { args, ..whole.clone() }, is_it));
        }
        Ok(occurrences)
    }

    /// The item of one such occurrence.
    pub fn item_of(&mut self, occurrence: &Occurrence) -> Lowering<Item> {
        Ok(self.items(&occurrence.args[0], &occurrence.args[1])?[0].0)
    }

    /// The place of the argument that the action is repeated over if it is a set.
    pub fn subject(&self, verb: Verb) -> Option<usize> {
        match verb {
            Verb::Primitive(Primitive::Put | Primitive::Add | Primitive::Take) => Some(1),
            Verb::Primitive(Primitive::JumpOver | Primitive::Cross) => Some(0),
            Verb::Primitive(Primitive::Restore) => None,
            _ => self.book.piece_params(verb).iter().position(|&is_piece| is_piece),
        }
    }

    /// What a call weighs toward an obligation: the sum for each thing that it acts on.
    pub fn weight_of(&mut self, whole: &Occurrence, weight: &Weight) -> Lowering<Term> {
        let (mut one, var) = (whole.clone(), self.terms.new_var(true, VarKind::Changing));
        let mut things = None;
        if let Some(place) = self.subject(whole.verb).filter(|&place| !matches!(whole.args[place], Value::Store(_))) {
            let (set, is_pieces) = self.set(&whole.args[place])?;
            (things, one.args[place]) = (Some(set), Value::single(self.terms.var(var), is_pieces));
        }
        one.args.extend(self.extra_values(&one)?);
        let each = self.scoped(|this| {
            this.locals.extend(weight.bindings.iter().map(|&(local, given)| (local, one.given(given))));
            this.evaluate_number(&weight.value)
        })?;
        let each = self.terms.clamp(each, 0, MAX_WEIGHT);
        Ok(things.map_or(each, |things| self.terms.fold(Fold::Sum, var, things, each)))
    }

    /// The values that an action on one thing gives its hooks, besides its arguments.
    pub fn extra_values(&mut self, occurrence: &Occurrence) -> Lowering<Vec<Value>> {
        Ok(match occurrence.verb {
            Verb::Primitive(Primitive::Go | Primitive::Tuck) => {
                let from = self.cell(&occurrence.args[0])?;
                vec![Value::Cell(self.terms.grounded(from))]
            }
            Verb::Primitive(Primitive::Swap) => {
                vec![Value::Cell(self.cell(&occurrence.args[0])?), Value::Cell(self.cell(&occurrence.args[1])?)]
            }
            Verb::Primitive(Primitive::JumpOver) if occurrence.args.len() == 1 => vec![Value::Cell(Term::NO_CELLS)],
            Verb::Primitive(Primitive::Put) => vec![Value::piece(Term::NO_CELLS)],
            _ => Vec::new(),
        })
    }
}
