//! A recipe in which a rule still has its names, but does nothing. Beside the real game, it shows what that rule does.

use game::Recipe;
use language::syntax::{self, ast::ClauseKind};
use model::source::Span;

/// What is left of a silenced rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Left {
    Names,
    /// Enough to play the same game from its start.
    MovesAndSetup,
}

/// Silences one rule of a file, or with no name, all of that file. Every clause that is left stays at its place.
pub fn silenced(recipe: &Recipe, file: usize, rule: Option<&str>, left: Left) -> Recipe {
    use ClauseKind as Kind;
    let mut silenced = recipe.clone();
    let tree = syntax::parse_file(&recipe.files[file], 0).tree;
    let rules = tree.rules.iter().filter(|it| rule.is_none_or(|name| name == it.name.text));
    let outside = tree.clauses.iter().filter(|_| rule.is_none());
    for clause in rules.flat_map(|rule| &rule.clauses).chain(outside) {
        match &clause.kind {
            Kind::Declare(_) | Kind::Let { .. } | Kind::Option { .. } | Kind::Extend { .. } | Kind::Action { .. } => {}
            Kind::Players(_) | Kind::Board(_) | Kind::Cards(_) | Kind::Look { .. } | Kind::Write(_) => {}
            Kind::Layout(_) | Kind::Highlight { .. } => {}
            Kind::Relation { .. } | Kind::Goes(_) | Kind::Yields(_) | Kind::Changes(_) => {}
            Kind::Move(_) | Kind::Amend(_) | Kind::Turn(_) | Kind::Setup(_) | Kind::SetupTurn { .. }
                if left == Left::MovesAndSetup => {}
            // A move that is dropped may still be named. But to drop a name that is a rule's too drops that rule.
            Kind::Move(declared) if tree.rules.iter().all(|rule| rule.name.text != declared.name.text) => {
                silenced.without.push(declared.name.text.clone());
            }
            _ => blank(&mut silenced.files[file].text, clause.span),
        }
    }
    silenced
}

/// Takes a clause out of a text, and leaves the others at their places.
pub fn blank(text: &mut String, clause: Span) {
    let range = clause.start as usize..clause.end as usize;
    text.replace_range(range.clone(), &" ".repeat(range.len()));
}
