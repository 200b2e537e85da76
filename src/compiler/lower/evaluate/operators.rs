//! Prefix and infix operators.

use super::Evaluator;
use super::collections::{are_compared_whole, are_numbers};
use super::expressions::Members;
use super::value::{FEW_WORDS, Piece, Record, Value, WordValue};
use crate::ir::{Term, Terms};
use crate::lower::ground::Origin;
use crate::lower::halt::{Lowering, ill_typed, refuse, refuse_with_hint};
use language::check::tree::{Expr, ExprKind, Infix, Prefix};
use language::check::{BuiltIn, Sort};
use language::edition::Change;
use machine::program::Arithmetic;
use model::Player;

impl Evaluator<'_> {
    pub(super) fn prefix(&mut self, prefix: Prefix, operand: &Expr) -> Lowering<Value> {
        let adjective = match prefix {
            Prefix::My if self.book.picked_among.contains(&operand.id) => BuiltIn::Mine,
            Prefix::Enemy if self.book.picked_among.contains(&operand.id) => BuiltIn::Enemy,
            Prefix::My => return self.belonging_to(self.scope.me, operand),
            Prefix::Enemy => {
                let mut all = None;
                for player in self.rivals() {
                    let value = self.belonging_to(player, operand)?;
                    all = Some(match all {
                        Some(Value::Number(_)) => {
                            let hint = "say whose, as in `... of opponent`, or add them up with `total`";
                            return refuse_with_hint(None, "each of several enemies has such a number", hint);
                        }
                        Some(all) => self.join(Infix::Or, &all, &value)?,
                        None => value,
                    });
                }
                return Ok(all.unwrap_or(Value::Pieces(Term::NO_CELLS)));
            }
            Prefix::Empty => {
                let (vacant, value) = (self.calculator().vacant_places()?, self.evaluate(operand)?);
                return self.join(Infix::And, &vacant, &value);
            }
            Prefix::Forward => BuiltIn::Forward,
            Prefix::Backward => BuiltIn::Backward,
            Prefix::Not | Prefix::Any | Prefix::No | Prefix::Minus => {
                let value = self.evaluate(operand)?;
                return self.unary(prefix, &value);
            }
        };
        let (adjective, value) = (self.call_built_in(adjective, &[])?, self.evaluate(operand)?);
        self.join(Infix::And, &adjective, &value)
    }

    fn unary(&mut self, prefix: Prefix, value: &Value) -> Lowering<Value> {
        Ok(match (prefix, value) {
            (Prefix::Minus, _) => {
                let number = self.number(value)?;
                Value::Number(self.terms.arithmetic(Arithmetic::Minus, Term::ZERO, number))
            }
            (Prefix::Not, Value::Truth(truth)) => Value::Truth(self.terms.not(*truth)),
            (Prefix::Not, _) => {
                let (cells, (set, _)) = (self.terrain().own_cells(), self.set(value)?);
                Value::Cells(self.terms.difference(cells, set))
            }
            _ => {
                let any = self.any(value)?;
                Value::Truth(if prefix == Prefix::No { self.terms.not(any) } else { any })
            }
        })
    }

    fn any(&mut self, value: &Value) -> Lowering<Term> {
        if let Value::Run(run) = value {
            let length = self.calculator().length(run);
            return Ok(self.terms.less(Term::ZERO, length));
        } else if let Some(parts) = self.packed_parts(value) {
            let present = self.calculator().occupied_by(&parts);
            return Ok(self.terms.any_bits(&present));
        }
        Ok(match self.members(value)? {
            Members::Cells { set, .. } => self.terms.any(set),
            Members::Listed(items) => items.iter().fold(Term::FALSE, |any, item| self.terms.either(any, item.1)),
            Members::Numbers(low, high) => self.calculator().at_most(low, high),
        })
    }

    /// Evaluates something as a player sees it, and keeps only that player's pieces.
    pub(super) fn belonging_to(&mut self, player: u16, expr: &Expr) -> Lowering<Value> {
        self.as_player(player, |this| {
            let value = this.evaluate(expr)?;
            let is_many = matches!(&value, Value::Word(word) if word.among.len() > FEW_WORDS && this.ground.sort_of(&value) == Some(Sort::Token));
            let words = if (value.is_words() && !is_many) || matches!(value, Value::Pile(_)) {
                this.calculator().cases(&value)?
            } else {
                Vec::new()
            };
            let sorts: Vec<Sort> = words.iter().map(|&(word, _)| this.ground.words.sort(word)).collect();
            if let ([(mark, Term::TRUE)], [Sort::Mark]) = (words.as_slice(), sorts.as_slice()) {
                this.ground.need_position()?;
                return Ok(Value::Mark(vec![(this.mark_of(*mark), Term::TRUE)]));
            }
            let are_pieces = !sorts.is_empty() && sorts.iter().all(|sort| matches!(sort, Sort::Kind | Sort::Tag));
            if !are_pieces && !matches!(value, Value::Pieces(_)) {
                return Ok(value);
            }
            let ((pieces, _), owned) = (this.set(&value)?, this.calculator().owned_by(player));
            Ok(Value::Pieces(this.terms.intersection(owned, pieces)))
        })
    }

    pub(super) fn infix(&mut self, infix: Infix, left: &Expr, right: &Expr) -> Lowering<Value> {
        let narrows =
            matches!(infix, Infix::And | Infix::Is | Infix::In) && !(is_complement(left) && is_complement(right));
        let a = self.operand(left, narrows)?;
        if let (Infix::And | Infix::Or, &Value::Truth(a)) = (infix, &a) {
            let settles = if infix == Infix::And { Term::FALSE } else { Term::TRUE };
            let b = if a == settles { a } else { self.condition(right)? };
            return Ok(Value::Truth(if infix == Infix::And { self.terms.both(a, b) } else { self.terms.either(a, b) }));
        }
        // To equal `empty` is to be all of its cells, and no more.
        let b = self.operand(right, narrows && (infix != Infix::Is || a.is_single()))?;
        let operation = match infix {
            Infix::And | Infix::Or | Infix::Except => return self.join(infix, &a, &b),
            Infix::Is | Infix::In if let Some(is_it) = self.is_that_one([left, right], &a, &b)? => {
                return Ok(Value::Truth(is_it));
            }
            Infix::Is | Infix::In if are_compared_whole(&a, &b) => {
                return self.compare_whole(&a, &b, infix == Infix::Is).map(Value::Truth);
            }
            Infix::Is | Infix::In => return self.is_among(&a, &b).map(Value::Truth),
            Infix::Has => return self.has(&a, &b).map(Value::Truth),
            Infix::Less | Infix::AtMost | Infix::Greater | Infix::AtLeast => {
                let (a, b) = self.comparable(&a, &b)?;
                let (a, b) = if matches!(infix, Infix::Less | Infix::AtMost) { (a, b) } else { (b, a) };
                let is_strict = matches!(infix, Infix::Less | Infix::Greater);
                return Ok(Value::Truth(if is_strict {
                    self.terms.less(a, b)
                } else {
                    self.calculator().at_most(a, b)
                }));
            }
            Infix::Range if a.is_single() => return self.terrain().stretch(&a, &b),
            Infix::Range => return Ok(Value::Range(self.number(&a)?, self.number(&b)?)),
            Infix::Plus => Arithmetic::Plus,
            Infix::Minus => Arithmetic::Minus,
            Infix::Times if b.is_from_stores() || (b.is_words() && self.number(&b).is_err()) => {
                return self.multiplied(&a, &b);
            }
            Infix::Times => Arithmetic::Times,
            Infix::Divide => Arithmetic::Divide,
            Infix::Mod => Arithmetic::Modulo,
        };
        let (a, b) = (self.number(&a)?, self.number(&b)?);
        let result = self.terms.arithmetic(operation, a, b);
        if self.terms.is_constant(a) && self.terms.is_constant(b) && !self.terms.is_constant(result) {
            return refuse(None, if b == Term::ZERO { "this divides by zero" } else { "this number is too large" });
        }
        Ok(Value::Number(result))
    }

    /// By themselves `empty` and `not S` are cells. Where they narrow something else, they cover links and stacks too.
    fn operand(&mut self, expr: &Expr, narrows: bool) -> Lowering<Value> {
        match &expr.kind {
            _ if !narrows || self.terrain().own_cells() == Term::ALL_CELLS => self.evaluate(expr),
            ExprKind::BuiltIn(BuiltIn::Empty, _) => self.calculator().vacant_places(),
            ExprKind::Prefix(Prefix::Not, inner) => match self.evaluate(inner)? {
                Value::Truth(truth) => Ok(Value::Truth(self.terms.not(truth))),
                value => self.set(&value).map(|(set, _)| Value::Cells(self.terms.complement(set))),
            },
            _ => self.evaluate(expr),
        }
    }

    /// `and`, `or` or `except`, on lists of words or on sets.
    fn join(&mut self, infix: Infix, a: &Value, b: &Value) -> Lowering<Value> {
        if matches!(a, Value::Row(_)) || matches!(b, Value::Row(_)) {
            return self.join_rows(infix, a, b);
        } else if let Some(pile) = self.join_piles(infix, a, b)? {
            return Ok(pile);
        }
        if are_numbers(a) || a.is_from_stores() {
            return self.join_numbers(infix, a, b);
        }
        // Two lone kinds or tags are their pieces: `king and mine`. With a list, or with ways, they are words.
        let is_list = |value: &Value| !matches!(self.ground.sort_of(value), Some(Sort::Kind | Sort::Tag | Sort::Mark));
        if a.is_words() && b.is_words() && (is_list(a) || (infix == Infix::Or && is_list(b))) {
            let (a, b) = (self.calculator().cases(a)?, self.calculator().cases(b)?);
            return Ok(self.calculator().combine_cases(&a, &b, |terms: &mut Terms, a, b| match infix {
                Infix::Or => terms.either(a, b),
                Infix::And => terms.both(a, b),
                _ => terms.select_truth(b, Term::FALSE, a),
            }));
        }
        let ((a, a_is_pieces), (b, b_is_pieces)) = (self.set(a)?, self.set(b)?);
        Ok(match infix {
            Infix::Or => Value::set(self.terms.union(a, b), a_is_pieces && b_is_pieces),
            Infix::And => Value::set(self.terms.intersection(a, b), a_is_pieces || b_is_pieces),
            _ => Value::set(self.terms.difference(a, b), a_is_pieces),
        })
    }

    /// `is` and `in`.
    pub fn is_among(&mut self, a: &Value, b: &Value) -> Lowering<Term> {
        Ok(match (a, b) {
            (Value::Number(a), Value::Number(b)) | (Value::Truth(a), Value::Truth(b)) => self.terms.equal(*a, *b),
            (Value::Number(number), Value::Range(low, high)) => self.calculator().is_between(*number, *low, *high),
            (Value::Number(_), Value::List(items)) => {
                let mut any = Term::FALSE;
                for (item, is_there) in items {
                    let is_it = self.is_among(a, item)?;
                    let here = self.terms.both(*is_there, is_it);
                    any = self.terms.either(any, here);
                }
                any
            }
            (Value::Number(_), Value::Word(_)) => self.is_among(b, a)?,
            (Value::Word(word), _) if self.may_be_number(word) || are_numbers(b) => self.is_face_among(a, b)?,
            (Value::Store(a), Value::Store(b)) => self.calculator().is_same_store(a, b),
            (Value::Store(store), Value::Row(piles)) => self.calculator().is_one_of(store, piles),
            (Value::Number(_), Value::Store(_) | Value::Pile(_) | Value::Packed(_) | Value::Run(_)) => {
                let numbers = self.calculator().cases(b)?;
                let numbers = self.calculator().cases_as_list(numbers);
                self.is_among(a, &numbers)?
            }
            (Value::Word(_), _) if b.is_from_stores() || matches!(b, Value::Word(_) | Value::List(_)) => {
                self.share_a_word(a, b)?
            }
            (Value::Piece(Piece { record: Record::Coming(_), .. }), Value::Gone) => Term::FALSE,
            (Value::Piece(piece), Value::Gone) if self.may_be_none(piece) => {
                let last = self.likeness_or_blank(piece);
                self.terms.any(last.cell)
            }
            (Value::Piece(a), Value::Piece(b)) if self.may_be_none(a) || self.may_be_none(b) => {
                let (were_a, were_b) = (self.likeness_or_blank(a), self.likeness_or_blank(b));
                let (are, were) = (self.terms.meets(a.at, b.at), self.are_same_remains(&were_a, &were_b));
                self.terms.either(are, were)
            }
            (Value::Piece(piece), Value::Gone) => {
                let is_there = self.terms.any(piece.at);
                self.terms.not(is_there)
            }
            (Value::Piece(a), Value::Piece(b)) if a == b && a.record != Record::None => {
                let cell = self.last_cell(a);
                self.terms.any(cell)
            }
            (Value::Cell(cell), Value::Piece(piece)) => {
                let place = self.last_cell(piece);
                self.terms.meets(*cell, place)
            }
            (Value::Piece(_), Value::Word(_))
                if self.book.edition.has(Change::NoPieceIsNobody)
                    && *b == self.calculator().word_from(Origin::Nobody) =>
            {
                let owner = self.owner_of(a)?;
                self.share_a_word(&owner, b)?
            }
            (Value::Cell(_) | Value::Piece(_), _) => {
                let (set, is_pieces) = self.set(b)?;
                self.is_in(a, set, is_pieces)
            }
            // A hook on `add` or `take` is given items and holders of every sort, and asks which it has.
            (Value::Number(_), Value::Mark(_)) | (Value::Word(_) | Value::Mark(_), Value::Number(_)) => Term::FALSE,
            (
                Value::Store(_),
                Value::Cell(_) | Value::Cells(_) | Value::Piece(_) | Value::Pieces(_) | Value::Word(_),
            ) => Term::FALSE,
            (Value::Mark(_) | Value::Word(_), Value::Mark(_)) | (Value::Mark(_), Value::Word(_) | Value::List(_)) => {
                self.is_mark_among(a, b)?
            }
            _ => return ill_typed(),
        })
    }

    fn may_be_number(&self, word: &WordValue) -> bool {
        word.among.iter().any(|&word| self.ground.words.sort(word) == Sort::Number)
    }

    /// For the face of a die that has both numbers and words.
    fn is_face_among(&mut self, face: &Value, things: &Value) -> Lowering<Term> {
        self.calculator().cases(face)?.into_iter().try_fold(Term::FALSE, |any, (word, is_it)| {
            let is_among = match (self.calculator().word(word), things) {
                (number @ Value::Number(_), Value::Word(_)) => {
                    let number = self.calculator().among_words(number);
                    self.share_a_word(&number, things)?
                }
                (Value::Word(_), _) if are_numbers(things) => Term::FALSE,
                (one, _) => self.is_among(&one, things)?,
            };
            let here = self.terms.both(is_it, is_among);
            Ok(self.terms.either(any, here))
        })
    }

    /// Whoever's a mark is, it is among the words that hold its name.
    fn is_mark_among(&mut self, a: &Value, b: &Value) -> Lowering<Term> {
        let marks = &self.ground.schema.marks;
        let is_owned = matches!(b, Value::Mark(_));
        let mut sides = Vec::new();
        for side in [a, b] {
            sides.push(match side {
                Value::Mark(cases) => {
                    cases.iter().map(|&(mark, is_it)| ((marks[mark].word.0, marks[mark].owner), is_it)).collect()
                }
                _ => self
                    .calculator()
                    .cases(side)?
                    .into_iter()
                    .map(|(word, is_it)| ((word, Some(Player(self.scope.me))), is_it))
                    .collect::<Vec<_>>(),
            });
        }
        let mut any = Term::FALSE;
        for &((word, owner), is_ours) in &sides[0] {
            for &(_, is_theirs) in sides[1]
                .iter()
                .filter(|((other, whose), _)| *other == word && (!is_owned || whose.is_none() || *whose == owner))
            {
                let both = self.terms.both(is_ours, is_theirs);
                any = self.terms.either(any, both);
            }
        }
        Ok(any)
    }

    fn share_a_word(&mut self, a: &Value, b: &Value) -> Lowering<Term> {
        if let Some(is_shared) = self.share_a_bit(a, b) {
            return Ok(is_shared);
        }
        let (ours, theirs) = (self.calculator().cases(a)?, self.calculator().cases(b)?);
        let shared = self.calculator().combine_cases(&ours, &theirs, Terms::both);
        self.any(&shared)
    }

    fn has(&mut self, holder: &Value, item: &Value) -> Lowering<Term> {
        match holder {
            _ if holder.is_from_stores() && (item.is_words() || item.is_from_stores()) => {
                self.share_a_word(holder, item)
            }
            _ if holder.is_from_stores() && are_numbers(item) => {
                let held = self.join_numbers(Infix::And, item, holder)?;
                self.any(&held)
            }
            _ if holder.is_from_stores() => self.is_among(item, holder),
            Value::List(_) if (item.is_words() || item.is_from_stores()) && holder.is_words() => {
                self.share_a_word(holder, item)
            }
            Value::Cell(_) | Value::Piece(_) => self.is_among(holder, item),
            _ => {
                let ((holders, _), (items, _)) = (self.set(holder)?, self.set(item)?);
                Ok(self.terms.meets(holders, items))
            }
        }
    }

    /// Two numbers that order the values.
    fn comparable(&mut self, a: &Value, b: &Value) -> Lowering<(Term, Term)> {
        Ok(match (a, b) {
            (Value::Word(a), Value::Word(b)) => (a.id, b.id),
            _ if a.is_single() && b.is_single() => {
                let table = self.terms.number_table(|cell| i64::from(cell.0) + 1);
                let (a, b) = (self.cell(a)?, self.cell(b)?);
                (self.terms.lookup(a, table), self.terms.lookup(b, table))
            }
            _ => (self.number(a)?, self.number(b)?),
        })
    }
}

fn is_complement(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::BuiltIn(BuiltIn::Empty, _) | ExprKind::Prefix(Prefix::Not, _))
}
