//! Warns of a number that a count or a variable can never hold.

use crate::lower::evaluate::Evaluator;
use crate::lower::ground::Ground;
use language::check::tree::{Act, Expr, ExprKind, Infix, NameId, Prefix, StatementKind, Verb};
use language::check::{Primitive, Rulebook, Type};
use machine::program::Domain;
use model::NameKind;
use model::source::Diagnostic;
use std::ops::RangeInclusive;

/// Whether a number makes sense for a count with this range.
type Fits = fn(i64, &RangeInclusive<i64>) -> bool;

struct Bounded {
    name: NameId,
    range: RangeInclusive<i64>,
}

pub fn warnings(ground: &Ground, book: &Rulebook) -> Vec<Diagnostic> {
    let mut warnings: Vec<Diagnostic> = Vec::new();
    let mut check = |count: &Expr, number: &Expr, fits: Fits, outcome: &str| {
        let Some(Bounded { name, range }) = bounded(ground, book, count) else { return };
        let Some(value) = constant(ground, book, number).filter(|&value| !fits(value, &range)) else { return };
        let name = book.name(name);
        let hint = match name.kind {
            NameKind::Variable => format!("widen the range after `in`, or write `amend var {} in ...`", name.written),
            _ => format!("declare it with a bound, as in `{} up to {}`", name.written, value.max(range.end() + 1)),
        };
        let message = format!("`{}` counts from {} to {}, so {outcome}", name.written, range.start(), range.end());
        if warnings.iter().all(|earlier| earlier.span != Some(number.span)) {
            warnings.push(Diagnostic::warning(number.span, message).note(name.span, "it is declared here").hint(hint));
        }
    };
    book.walk_statements(&mut |_, statement| match &statement.kind {
        StatementKind::Act(Act { verb: Verb::Primitive(Primitive::Set), args, .. }) => {
            check(&args[0], &args[1], |value, range| range.contains(&value), "this is never stored");
        }
        StatementKind::Act(Act { verb: Verb::Primitive(Primitive::Add), args, .. }) => {
            check(
                &args[1],
                &args[0],
                |value, range| value <= range.end() - range.start(),
                "some of this is always lost",
            );
        }
        _ => {}
    });
    book.walk_exprs(&mut |expr| {
        let (fits, count, number): (Fits, _, _) = match &expr.kind {
            ExprKind::Infix(Infix::Is, count, number) => (|value, range| range.contains(&value), count, number),
            ExprKind::Infix(Infix::AtLeast, count, number) => (|value, range| value <= *range.end(), count, number),
            ExprKind::Infix(Infix::Greater, count, number) => (|value, range| value < *range.end(), count, number),
            _ => return,
        };
        // A set of holders has the sum of their counts.
        if !matches!(&count.kind, ExprKind::Of { holder, .. } if matches!(book.type_of(holder), Type::Cells | Type::Pieces | Type::Unknown)) {
            check(count, number, fits, "it never comes to this");
        }
    });
    warnings
}

fn bounded(ground: &Ground, book: &Rulebook, count: &Expr) -> Option<Bounded> {
    let schema = &ground.schema;
    match &count.kind {
        &ExprKind::State(name) if book.name(name).kind == NameKind::Variable => {
            match schema.variables[ground.slots[&name]].domain {
                Domain::Range(low, high) => Some(Bounded { name, range: low..=high }),
                _ => None,
            }
        }
        ExprKind::Prefix(Prefix::My, inner) => bounded(ground, book, inner),
        ExprKind::Of { thing, holder } => {
            let (name, bound) = match (book.type_of(thing), book.type_of(holder)) {
                (_, holder) if holder.is_player() => return bounded(ground, book, thing),
                (_, Type::Store { name, .. }) => (name?, schema.stores[ground.slots[&name?]].bound),
                (_, Type::Unknown) => return None,
                (Type::Word { name: Some(name), .. } | Type::Mark(Some(name)), _) => match book.name(name).kind {
                    NameKind::Tag => (name, schema.tags[ground.slots[&name]].bound),
                    NameKind::Mark => (name, schema.marks[ground.slots[&name]].bound),
                    _ => return None,
                },
                _ => return None,
            };
            Some(Bounded { name, range: 0..=bound })
        }
        _ => None,
    }
}

/// Only what is written out counts: an option may be meant to go past a bound at one of its settings.
fn constant(ground: &Ground, book: &Rulebook, number: &Expr) -> Option<i64> {
    let mut is_written_out = true;
    number.walk(&mut |part| {
        is_written_out &= matches!(part.kind, ExprKind::Number(_) | ExprKind::Prefix(..) | ExprKind::Infix(..))
    });
    let mut values = is_written_out.then(|| Evaluator::new(book, ground, false))?;
    let term = values.evaluate_number(number).ok()?;
    values.terms.as_number(term)
}
