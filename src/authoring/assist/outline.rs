//! A file's game, rules, clauses and tests, as a table of contents.

use super::hover::heading;
use super::symbols::Category;
use language::syntax::ast::{self, ClauseKind, Declared};
use language::syntax::parse;
use model::ordering::Arrange;
use model::source::Span;

pub struct Heading {
    pub title: String,
    pub category: Category,
    pub whole: Span,
    /// The part that names it.
    pub name: Span,
    pub parts: Vec<Heading>,
}

impl Heading {
    fn named(name: &ast::Name, category: Category, whole: Span) -> Self {
        Self { title: name.text.clone(), category, whole, name: name.span, parts: Vec::new() }
    }
}

pub fn outline(text: &str) -> Vec<Heading> {
    let tree = parse(text, 0).tree;
    let of_clauses = |clauses: &[ast::Clause]| clauses.iter().flat_map(|clause| of_clause(text, clause)).collect();
    let mut headings: Vec<Heading> = of_clauses(&tree.clauses);
    headings.extend(tree.game.iter().map(|header| Heading::named(&header.name, Category::Game, header.name.span)));
    for rule in &tree.rules {
        headings.push(Heading {
            parts: of_clauses(&rule.clauses),
            ..Heading::named(&rule.name, Category::Rule, rule.span)
        });
    }
    for test in &tree.tests {
        let name = ast::Name { text: test.name.clone(), span: heading_span(text, test.span) };
        headings.push(Heading::named(&name, Category::Test, test.span));
    }
    headings.arrange_by_key(|heading| heading.whole);
    headings
}

fn of_clause(text: &str, clause: &ast::Clause) -> Vec<Heading> {
    let (names, category): (Vec<&ast::Name>, _) = match &clause.kind {
        ClauseKind::Players(players) => (players.iter().map(|player| &player.name).collect(), Category::Word),
        ClauseKind::Declare(declared) => {
            let holds_a_value =
                matches!(declared.what, Declared::Store | Declared::Var | Declared::Sheet | Declared::History);
            (declared.names.iter().collect(), if holds_a_value { Category::Variable } else { Category::Word })
        }
        ClauseKind::Option { name, .. } => (vec![name], Category::Variable),
        ClauseKind::Let { name, .. } => (vec![name], Category::Definition),
        ClauseKind::Action { name, .. } => (vec![name], Category::Action),
        ClauseKind::Move(declared) => (vec![&declared.name], Category::Move),
        ClauseKind::Look { .. } | ClauseKind::Layout(_) | ClauseKind::Relation { .. } => return Vec::new(),
        _ => {
            let span = heading_span(text, clause.span);
            let name = ast::Name { text: text[span.start as usize..span.end as usize].into(), span };
            return vec![Heading::named(&name, Category::Event, clause.span)];
        }
    };
    names.into_iter().map(|name| Heading::named(name, category, clause.span)).collect()
}

fn heading_span(text: &str, whole: Span) -> Span {
    let written = text.get(whole.start as usize..whole.end as usize).unwrap_or_default();
    Span { end: whole.start + heading(written).len() as u32, ..whole }
}
