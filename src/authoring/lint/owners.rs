//! `enemy neighbours(piece)` reads as the enemies among those cells, but means the cells as the enemy sees them.

use language::check::rulebook::LayerChange;
use language::check::tree::{Expr, ExprKind, NameId, Prefix};
use language::check::{BuiltIn, Rulebook, Type};
use model::source::Diagnostic;
use std::collections::BTreeSet;

pub fn idle_owners(book: &Rulebook) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    book.walk_exprs(&mut |expr| {
        let (word, pieces, cells) = match &expr.kind {
            ExprKind::Prefix(Prefix::My, cells) => ("my", "mine", cells),
            ExprKind::Prefix(Prefix::Enemy, cells) => ("enemy", "enemy", cells),
            _ => return,
        };
        if book.type_of(cells) == Type::Cells && is_alike_for_all(book, cells) {
            let message = format!("`{word}` does nothing here, as these cells are the same for every player");
            let hint = format!("for the pieces that stand on them, write `{pieces} and` in its place");
            warnings.push(Diagnostic::warning(expr.span, message).hint(hint));
        }
    });
    warnings
}

/// Only where that is sure.
fn is_alike_for_all(book: &Rulebook, expr: &Expr) -> bool {
    use BuiltIn::{Ahead, Cells, Column, Corners, Diagonals, Directions, Edges, Empty, Flood, Orthogonals, Pieces};
    use BuiltIn::{Row, Run, Touching, Within};
    let (mut waiting, mut seen, mut is_alike) = (vec![expr], BTreeSet::<NameId>::new(), true);
    while let Some(expr) = waiting.pop() {
        expr.walk(&mut |part| match &part.kind {
            ExprKind::Definition(name, _) if seen.insert(*name) => {
                for layer in book.definitions.get(name).iter().flat_map(|definition| &definition.layers) {
                    match &layer.change {
                        LayerChange::Meaning { when, value, .. } => waiting.extend(when.iter().chain([value])),
                        LayerChange::Addition { items, .. } => waiting.extend(items),
                    }
                }
            }
            ExprKind::BuiltIn(Ahead | Run | Flood | Within | Touching | Row | Column, _)
            | ExprKind::BuiltIn(Cells | Empty | Pieces | Corners | Edges | Directions | Orthogonals | Diagonals, _)
            | ExprKind::Definition(..)
            | ExprKind::Usual(_)
            | ExprKind::Number(_)
            | ExprKind::Local(_)
            | ExprKind::Cell(_)
            | ExprKind::List(_)
            | ExprKind::Infix(..)
            | ExprKind::Total(..) => {}
            ExprKind::BuiltIn(built_in, _) if built_in.as_way().is_some() => {}
            _ => is_alike = false,
        });
    }
    is_alike
}
