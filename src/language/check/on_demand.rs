//! The prelude's `with` blocks, which count only in a game that uses what they are about.

use crate::syntax::ast::{Clause, ClauseKind, StatementKind};

/// `clauses` are those that count, the prelude's among them.
pub fn is_wanted(topic: &str, clauses: &[(usize, &Clause)]) -> bool {
    let own = || clauses.iter().map(|&(_, clause)| clause).filter(|clause| clause.span.file != 0);
    // A game's own name shadows the prelude's.
    let uses = |name: &str| {
        let declares = |file| own().any(|it| it.span.file <= file && declared_name(it) == Some(name));
        own().any(|clause| calls_or_redefines(clause, name) && !declares(clause.span.file))
    };
    let is_of_rounds =
        |it: &Clause| matches!(it.kind, ClauseKind::Round(_) | ClauseKind::Ending { is_of_round: true, .. });
    match topic {
        "rounds" => own().any(is_of_rounds) || uses("end_round"),
        "placings" => own().any(|clause| matches!(clause.kind, ClauseKind::Placings(_))) || uses("placing"),
        name => uses(name),
    }
}

fn declared_name(clause: &Clause) -> Option<&str> {
    match &clause.kind {
        ClauseKind::Action { name, .. } | ClauseKind::Let { name, .. } => Some(&name.text),
        _ => None,
    }
}

fn calls_or_redefines(clause: &Clause, wanted: &str) -> bool {
    matches!(&clause.kind, ClauseKind::Redefine { name, .. } if name.text == wanted)
        || clause.statements().any(|it| matches!(&it.kind, StatementKind::Call(call) if call.name.text == wanted))
}
