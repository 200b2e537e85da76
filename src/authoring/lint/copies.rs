//! A loop over a pile meets each copy, so one that also goes by the number of copies counts them twice.

use language::check::tree::{Binder, Expr, ExprKind, StatementKind, Verb, walk_block};
use language::check::{BuiltIn, Primitive, Rulebook, Type};
use model::source::{Diagnostic, SourceFile};

pub fn counted_twice(book: &Rulebook, files: &[SourceFile]) -> Vec<Diagnostic> {
    let mut amounts: Vec<(&Binder, &Expr)> = Vec::new();
    book.walk_exprs(&mut |expr| match &expr.kind {
        ExprKind::Total(value, binder) => amounts.push((binder, value)),
        ExprKind::BuiltIn(BuiltIn::Count, args) if let ExprKind::Filter(binder) = &args[0].kind => {
            amounts.extend(binder.filter.iter().map(|filter| (&**binder, filter)));
        }
        _ => {}
    });
    book.walk_statements(&mut |_, statement| {
        let StatementKind::ForEach { binder, body, .. } = &statement.kind else { return };
        walk_block(body, &mut |inner| match &inner.kind {
            StatementKind::Repeat { times: amount, .. } | StatementKind::Let(_, amount) => {
                amounts.push((binder, amount))
            }
            StatementKind::Act(act) if matches!(act.verb, Verb::Primitive(Primitive::Add | Primitive::Take)) => {
                amounts.push((binder, &act.args[0]));
            }
            _ => {}
        });
    });
    let text = |expr: &Expr| {
        let written = files[usize::from(expr.span.file)].text.get(expr.span.start as usize..expr.span.end as usize);
        written.unwrap_or_default().replace(['(', ')', ' '], "")
    };
    let mut warnings = Vec::new();
    for (binder, amount) in amounts {
        let mut pile = &binder.domain;
        while let ExprKind::Filter(inner) = &pile.kind {
            pile = &inner.domain;
        }
        amount.walk(&mut |part| {
            if let ExprKind::Of { thing, holder } = &part.kind
                && thing.is_local(binder.local)
                && matches!(book.type_of(holder), Type::Store { .. })
                && text(holder) == text(pile)
            {
                let message = "this counts the copies twice, as each copy in the pile is already gone through";
                let hint =
                    "leave this count out, or go through each sort once, as in `for each card in kinds of my hand`";
                warnings.push(Diagnostic::warning(part.span, message).hint(hint));
            }
        });
    }
    warnings
}
