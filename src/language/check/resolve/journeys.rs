//! Which of a move's values are the piece that goes and its cell. Hooks on a group need that before any body is checked.

use super::Resolver;
use crate::check::built_in::Primitive;
use crate::check::names::Space;
use crate::check::tree::MOST_CALLS_DEEP;
use crate::edition::Change;
use crate::syntax::ast::{self, ClauseKind, ExprKind, StatementKind};

/// Each name in scope, with the place among the move's values of the one that it stands for.
type Places<'a> = Vec<(&'a str, Option<usize>)>;

impl<'a> Resolver<'a, '_> {
    /// By its first `go`, in its own body or in an action that this calls.
    pub(super) fn journey(&self, declared: &'a ast::MoveClause) -> Option<[Option<usize>; 2]> {
        let rule = self.book.name(self.declared.name_at[&declared.name.span]).rule;
        let places = declared.guard_names().into_iter().zip((0..).map(Some)).collect();
        self.first_go(declared.split().1, places, rule, 0)
    }

    fn first_go(
        &self,
        block: &'a [ast::Statement],
        mut places: Places<'a>,
        rule: usize,
        depth: usize,
    ) -> Option<[Option<usize>; 2]> {
        let looks_into_calls = depth < MOST_CALLS_DEEP && self.book.edition.has(Change::CallsCountAsTheBody);
        block.iter().find_map(|statement| match &statement.kind {
            StatementKind::Let { name, value } => {
                places.push((&name.text, place_of(value, &places)));
                None
            }
            StatementKind::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().find_map(|block| self.first_go(block, places.clone(), rule, depth))
            }
            StatementKind::Call(call) => {
                let given = |(place, param): (usize, &str)| {
                    let labelled = call.args.iter().find(|arg| arg.label.as_ref().is_some_and(|it| it.text == param));
                    place_of(&labelled.or(call.args.get(place).filter(|arg| arg.label.is_none()))?.value, &places)
                };
                let found = self.declared.names.find(self.book, Space::Verb, &call.name.text, rule);
                let action = found.map(|found| self.book.name(found.name));
                match action.map(|action| (action.rule, &self.selection.clause(action.clause).kind)) {
                    Some((rule, ClauseKind::Action { params, body, .. })) if looks_into_calls => {
                        let names = params.iter().map(|param| param.name.text.as_str());
                        self.first_go(body, names.clone().zip(names.enumerate().map(given)).collect(), rule, depth + 1)
                    }
                    _ if Primitive::named(&call.name.text) == Some(Primitive::Go) => {
                        Some([0, 1].map(|place| given((place, Primitive::Go.params()[place]))))
                    }
                    _ => None,
                }
            }
            _ => None,
        })
    }
}

fn place_of(value: &ast::Expr, places: &Places) -> Option<usize> {
    let ExprKind::Name(name) = &value.kind else { return None };
    places.iter().rfind(|(known, _)| known == name)?.1
}
