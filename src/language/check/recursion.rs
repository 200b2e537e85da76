//! Finds the definitions, actions and moves that lead back to themselves. Only a handler may do that.

use super::findings::Findings;
use super::rulebook::Rulebook;
use model::source::Diagnostic;
use model::{ClauseId, ClauseRole};

#[derive(Clone, Copy, PartialEq)]
enum Walked {
    NotYet,
    UnderWay,
    Done,
}

/// Marks at least one clause of every circle.
pub fn find(book: &mut Rulebook, findings: &mut Findings) {
    let mut visits = vec![Walked::NotYet; book.clauses.len()];
    for start in book.clause_ids() {
        let mut path: Vec<(ClauseId, Vec<ClauseId>)> = vec![(start, vec![start])];
        while let Some((clause, waiting)) = path.last_mut() {
            let user = *clause;
            let Some(next) = waiting.pop() else {
                visits[user.index()] = Walked::Done;
                path.pop();
                continue;
            };
            match visits[next.index()] {
                Walked::NotYet => {
                    visits[next.index()] = Walked::UnderWay;
                    path.push((next, used_by(book, next)));
                }
                Walked::UnderWay if book.circles.insert(next) => findings.add(circle(book, next, user)),
                _ => {}
            }
        }
    }
}

fn used_by(book: &Rulebook, clause: ClauseId) -> Vec<ClauseId> {
    let own = book.own_effects(clause);
    let moves = own.plays.iter().flat_map(|&group| book.members(group)).map(|id| book.moves[id].clause);
    book.clauses_used(own).chain(moves).collect()
}

fn circle(book: &Rulebook, clause: ClauseId, user: ClauseId) -> Diagnostic {
    let info = &book.clauses[clause.index()];
    let (problem, hint) = match info.role {
        ClauseRole::Action => ("calls itself", "to do something again, use `repeat`"),
        ClauseRole::Move => ("depends on itself", "to let a move be made again, use `then`"),
        _ => (
            "is defined in terms of itself",
            "a definition cannot use itself; in a `redefine`, `usual` is the earlier meaning",
        ),
    };
    let error = Diagnostic::error(info.span, format!("`{}` {problem}", info.subjects[0])).hint(hint);
    if user == clause { error } else { error.note(book.span_of(user), "by way of this") }
}
