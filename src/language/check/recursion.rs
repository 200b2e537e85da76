//! Finds the definitions, actions and moves that lead back to themselves. Only a handler may do that.

use super::findings::Findings;
use super::rulebook::Rulebook;
use super::tree::Verb;
use model::source::Diagnostic;
use model::{ClauseId, ClauseRole};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    UnderWay,
    Done,
}

/// Marks at least one clause of every circle.
pub fn find(book: &mut Rulebook, findings: &mut Findings) {
    let mut visits = vec![Visit::NotYet; book.summaries.len()];
    for start in (0..book.summaries.len()).map(|index| ClauseId(index as u16)) {
        let mut path: Vec<(ClauseId, Vec<ClauseId>)> = vec![(start, vec![start])];
        while let Some((clause, waiting)) = path.last_mut() {
            let user = *clause;
            let Some(next) = waiting.pop() else {
                visits[user.index()] = Visit::Done;
                path.pop();
                continue;
            };
            match visits[next.index()] {
                Visit::NotYet => {
                    visits[next.index()] = Visit::UnderWay;
                    path.push((next, used_by(book, next)));
                }
                Visit::UnderWay if !book.summary(next).is_recursive => {
                    book.summaries[next.index()].is_recursive = true;
                    findings.add(circle(book, next, user));
                }
                _ => {}
            }
        }
    }
}

fn used_by(book: &Rulebook, clause: ClauseId) -> Vec<ClauseId> {
    let summary = book.summary(clause);
    let definitions = summary.reads.iter().filter_map(|name| book.definitions.get(name));
    let layers = definitions.flat_map(|definition| &definition.layers).map(|layer| layer.clause);
    let actions = summary.raises.iter().filter_map(|verb| match verb {
        Verb::Action(name) => Some(book.actions[name].clause),
        _ => None,
    });
    let moves = summary.plays.iter().flat_map(|&group| book.members(group)).map(|id| book.moves[id].clause);
    layers.chain(actions).chain(moves).collect()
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
