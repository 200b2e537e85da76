//! Gives a flat run of operands and operators its shape, by precedence.

use super::parts::{Pair, Parts};
use super::{Built, TreeBuilder, check_depth, text};
use crate::syntax::ast::{Argument, Binder, Call, Expr, ExprKind, Infix, Name, Prefix};
use crate::syntax::grammar::Rule;
use crate::syntax::spots;
use model::source::Diagnostic;
use pest::iterators::Pairs;

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Where,
    Or,
    And,
    Comparison,
    Except,
    Range,
    Sum,
    Product,
    Prefix,
}

/// What is left to read of one expression.
struct OperandRun<'a> {
    rest: Pairs<'a, Rule>,
    /// The level of an `else` branch: `Or` in a binder's domain, whose `where` belongs to the binder.
    loosest: Precedence,
}

impl TreeBuilder<'_> {
    pub(super) fn expression(&mut self, pair: Pair) -> Built<Expr> {
        self.climb(&mut OperandRun { rest: pair.into_inner(), loosest: Precedence::Where }, Precedence::Where)
    }

    pub(super) fn first_value(&mut self, parts: &Parts) -> Built<Expr> {
        self.expression(parts.get(Rule::expression))
    }

    pub(super) fn value_after(&mut self, parts: &Parts, keyword: Rule) -> Built<Option<Expr>> {
        parts.after(keyword).map(|value| self.expression(value)).transpose()
    }

    /// Of an option. `in 4..12 = 8` gives a default, as it gives a variable's starting value.
    pub(super) fn values_and_default(&mut self, parts: &Parts) -> Built<(Option<Expr>, Option<Expr>)> {
        Ok(match (self.value_after(parts, Rule::kw_in)?, self.value_after(parts, Rule::kw_default)?) {
            (Some(Expr { kind: ExprKind::Infix(Infix::Is, values, default), .. }), None) => {
                (Some(*values), Some(*default))
            }
            written => written,
        })
    }

    pub(super) fn binders(&mut self, parts: &Parts) -> Built<Vec<Binder>> {
        let mut binders = Vec::new();
        for pair in parts.all(Rule::binder) {
            let parts = Parts::of(&pair);
            let binder = self.plain_binder(&parts)?;
            match parts.find(Rule::kw_for).zip(parts.after(Rule::kw_for)) {
                Some((keyword, tile)) => {
                    let freedom = i64::from(parts.has(Rule::kw_turned)) + i64::from(parts.has(Rule::kw_flipped));
                    binders.extend(spots::spelt_out(binder, &self.name(tile), freedom, self.span(&keyword)));
                }
                None => binders.push(binder),
            }
        }
        spots::choose_tiles_once(&mut binders, &mut Vec::new());
        Ok(binders)
    }

    pub(super) fn binder(&mut self, pair: Pair) -> Built<Binder> {
        let parts = Parts::of(&pair);
        if let Some(keyword) = parts.find(Rule::kw_for) {
            let error = Diagnostic::error(self.span(&keyword), "a spot for a tile can only be chosen");
            return Err(error.hint("write it after `choose`, or among a move's parameters"));
        }
        self.plain_binder(&parts)
    }

    fn plain_binder(&mut self, parts: &Parts) -> Built<Binder> {
        let mut run = OperandRun { rest: parts.last().into_inner(), loosest: Precedence::Where };
        self.bind(self.name(parts.first()), &mut run)
    }

    /// Reads the `DOMAIN where FILTER` of a binder.
    fn bind(&mut self, name: Name, run: &mut OperandRun) -> Built<Binder> {
        let outer = std::mem::replace(&mut run.loosest, Precedence::Or);
        let domain = self.climb(run, Precedence::Or)?;
        run.loosest = outer;
        Ok(Binder { name, domain, filter: self.filter(run)? })
    }

    /// Reads a `where`, if one is next. It runs to the end of the expression.
    fn filter(&mut self, run: &mut OperandRun) -> Built<Option<Expr>> {
        if run.rest.peek().is_none_or(|next| next.as_str() != "where") {
            return Ok(None);
        }
        run.rest.next();
        self.climb(run, Precedence::Where).map(Some)
    }

    /// Reads an operand, and every following operator that binds at least as tightly as `level`.
    fn climb(&mut self, run: &mut OperandRun, level: Precedence) -> Built<Expr> {
        let opens_with_binder = run.opens_with_binder();
        let first = run.rest.next().expect("the grammar demands an operand");
        self.below(1, self.span(&first), |builder| {
            let outer_deepest = std::mem::replace(&mut builder.deepest, builder.depth);
            let mut left = builder.operand(first, run)?;
            let mut last_level = None;
            while let Some(operator) = run.rest.peek().filter(|operator| level_of(operator) >= level) {
                let (span, found) = (builder.span(&operator), level_of(&operator));
                if last_level.replace(found) == Some(found) && matches!(found, Precedence::Comparison | Precedence::Range) {
                    let message = format!("`{}` cannot follow another of its kind", operator.as_str().trim_end());
                    return Err(
                        Diagnostic::error(span, message).hint("join two conditions with `and`; to count the pieces in some cells, write `count of (PIECES and CELLS)`")
                    );
                }
                // Each operator pushes all that came before it one level down.
                builder.deepest += 1;
                check_depth(builder.deepest, span)?;
                left = match builder.filter(run)? {
                    Some(condition) => filtered(left, opens_with_binder, condition),
                    None => builder.operation(left, run)?,
                };
            }
            builder.deepest = builder.deepest.max(outer_deepest);
            Ok(left)
        })
    }

    fn operation(&mut self, left: Expr, run: &mut OperandRun) -> Built<Expr> {
        let operator = run.rest.next().expect("an operator was seen");
        if operator.as_rule() == Rule::can {
            let span = left.span.to(self.span(&operator));
            let (player, parts) = (Box::new(left), Parts::of(&operator));
            let kind = match parts.has(Rule::kw_legally) {
                true => ExprKind::CanPlay(player, self.name(parts.last())),
                false => ExprKind::Can(player, self.call(parts.last())?),
            };
            return Ok(Expr { kind, span });
        }
        let right = self.climb(run, level_of(&operator).tighter())?;
        let (infix, is_negated) = meaning(operator.as_str());
        let (span, left, right) = (left.span.to(right.span), Box::new(left), Box::new(right));
        let kind = match operator.as_str().split(' ').next() {
            Some("of") => ExprKind::Of(left, right),
            Some("is") => ExprKind::Is(left, right),
            _ => ExprKind::Infix(infix, left, right),
        };
        let plain = Expr { kind, span };
        Ok(if is_negated { Expr { kind: ExprKind::Prefix(Prefix::Not, Box::new(plain)), span } } else { plain })
    }

    fn operand(&mut self, pair: Pair, run: &mut OperandRun) -> Built<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(pair.as_str().to_owned()),
            Rule::number => ExprKind::Number(
                pair.as_str().parse().map_err(|_| Diagnostic::error(span, "this number is too large"))?,
            ),
            Rule::text => ExprKind::Text(text(pair)),
            Rule::drawing => ExprKind::Text(pair.as_str()[3..pair.as_str().len() - 3].to_owned()),
            Rule::list => ExprKind::List(self.values(&Parts::of(&pair))?),
            Rule::group => self.first_value(&Parts::of(&pair))?.kind,
            Rule::call => ExprKind::Call(self.call(pair)?),
            _ => return self.prefix(pair, run),
        };
        Ok(Expr { kind, span })
    }

    fn values(&mut self, parts: &Parts) -> Built<Vec<Expr>> {
        parts.all(Rule::expression).map(|value| self.expression(value)).collect()
    }

    /// Reads what a prefix applies to.
    fn prefix(&mut self, pair: Pair, run: &mut OperandRun) -> Built<Expr> {
        let (start, parts) = (self.span(&pair), Parts::of(&pair));
        let (end, kind) = match pair.as_rule() {
            Rule::conditional => {
                let mut branches = self.values(&parts)?;
                branches.push(self.climb(run, run.loosest)?);
                (
                    branches[2].span,
                    ExprKind::If(
                        branches.try_into().unwrap_or_else(|_| unreachable!("the grammar demands three parts")),
                    ),
                )
            }
            Rule::total => {
                let value = self.first_value(&parts)?;
                let binder = self.bind(self.name(parts.get(Rule::name)), run)?;
                (binder.span(), ExprKind::Total(Box::new(value), Box::new(binder)))
            }
            Rule::function_of | Rule::few_of => {
                let few = parts.find(Rule::lone_number).or(parts.find(Rule::word)).map(|few| self.expression(few));
                let (few, value) = (few.transpose()?, self.climb(run, Precedence::Prefix)?);
                let (name, end) = (self.name(parts.first()), value.span);
                let args = few.into_iter().chain([value]).map(|value| Argument { label: None, value }).collect();
                (end, ExprKind::Call(Call { name, args }))
            }
            _ => {
                let (prefix, operand) = match pair.as_str() {
                    "any" => (Prefix::Any, self.quantified(run)?),
                    "no" => (Prefix::No, self.quantified(run)?),
                    "not" => (Prefix::Not, self.climb(run, Precedence::Comparison)?),
                    word => (adjective(word), self.climb(run, Precedence::Prefix)?),
                };
                (operand.span, ExprKind::Prefix(prefix, Box::new(operand)))
            }
        };
        Ok(Expr { kind, span: start.to(end) })
    }

    /// What follows `any` or `no`: a set, with or without a binder and a `where`.
    fn quantified(&mut self, run: &mut OperandRun) -> Built<Expr> {
        if !run.opens_with_binder() {
            let set = self.climb(run, Precedence::Except)?;
            return Ok(match self.filter(run)? {
                Some(condition) => filtered(set, false, condition),
                None => set,
            });
        }
        let name = self.name(run.rest.next().expect("a name was seen"));
        run.rest.next();
        // The domain takes in `and` and `or` only on the way to this binder's own `where`.
        let next_claim = run.rest.clone().find(|pair| matches!(pair.as_str(), "where" | "any" | "no"));
        let binder = match next_claim.is_some_and(|pair| pair.as_str() == "where") {
            true => self.bind(name, run)?,
            false => Binder { name, domain: self.climb(run, Precedence::Except)?, filter: self.filter(run)? },
        };
        Ok(Expr { span: binder.span(), kind: ExprKind::Filter(Box::new(binder)) })
    }
}

impl OperandRun<'_> {
    /// Whether `NAME in` comes next.
    fn opens_with_binder(&self) -> bool {
        let mut rest = self.rest.clone();
        rest.next().is_some_and(|first| first.as_rule() == Rule::name)
            && rest.next().is_some_and(|next| next.as_str() == "in")
    }
}

impl Precedence {
    fn tighter(self) -> Self {
        match self {
            Self::Where => Self::Or,
            Self::Or => Self::And,
            Self::And => Self::Comparison,
            Self::Comparison => Self::Except,
            Self::Except => Self::Range,
            Self::Range => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product | Self::Prefix => Self::Prefix,
        }
    }
}

fn level_of(operator: &Pair) -> Precedence {
    match operator.as_str() {
        "where" => Precedence::Where,
        "or" => Precedence::Or,
        "and" => Precedence::And,
        ".." => Precedence::Range,
        "except" => Precedence::Except,
        "of" => Precedence::Prefix,
        "+" | "-" => Precedence::Sum,
        "*" | "/" | "mod" => Precedence::Product,
        _ => Precedence::Comparison,
    }
}

/// An operator's plain form, and whether it is negated.
fn meaning(operator: &str) -> (Infix, bool) {
    let infix = match operator.split(' ').find(|word| !matches!(*word, "" | "not")).unwrap_or(operator) {
        "or" => Infix::Or,
        "and" => Infix::And,
        "in" => Infix::In,
        "has" => Infix::Has,
        "<" => Infix::Less,
        "<=" => Infix::AtMost,
        ">" => Infix::Greater,
        ">=" => Infix::AtLeast,
        ".." => Infix::Range,
        "except" => Infix::Except,
        "+" => Infix::Plus,
        "-" => Infix::Minus,
        "*" => Infix::Times,
        "/" => Infix::Divide,
        "mod" => Infix::Mod,
        _ => Infix::Is,
    };
    (infix, operator == "!=" || operator.contains(' '))
}

fn adjective(word: &str) -> Prefix {
    match word {
        "my" => Prefix::My,
        "enemy" => Prefix::Enemy,
        "empty" => Prefix::Empty,
        "forward" => Prefix::Forward,
        "backward" => Prefix::Backward,
        _ => Prefix::Minus,
    }
}

/// `SET where CONDITION`. Only at the `where` does a leading `x in` turn out to be a binder.
fn filtered(mut set: Expr, opens_with_binder: bool, condition: Expr) -> Expr {
    let span = set.span.to(condition.span);
    let name = if opens_with_binder { take_binder(&mut set) } else { None };
    let name = name.unwrap_or_else(|| Name { text: "it".to_owned(), span: set.span });
    Expr { kind: ExprKind::Filter(Box::new(Binder { name, domain: set, filter: Some(condition) })), span }
}

/// Turns `(x in a) or b` into `a or b`, and gives `x`.
fn take_binder(set: &mut Expr) -> Option<Name> {
    let ExprKind::Infix(infix, left, right) = &mut set.kind else { return None };
    if let (Infix::In, ExprKind::Name(text)) = (infix, &left.kind) {
        let name = Name { text: text.clone(), span: left.span };
        *set = (**right).clone();
        return Some(name);
    }
    let name = take_binder(left)?;
    set.span.start = left.span.start;
    Some(name)
}
