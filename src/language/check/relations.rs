//! What rules say about one another, kept for the lints.

use crate::syntax::ast::{Clause, ClauseKind, File, Name, Relation, StatementKind};
use model::source::Span;

/// One rule's word about another, which may not be loaded.
pub struct Mention {
    /// `None` for `goes first` or `goes last`.
    pub other: Option<String>,
    pub span: Span,
    pub manner: Stance,
}

#[derive(PartialEq)]
pub enum Stance {
    Needs,
    /// By `goes`, `with` or `changes`.
    Allows,
    /// With the names of the actions that the dropped rule or move called.
    Overrides(Vec<String>),
}

pub fn mentions(files: &[File]) -> Vec<Mention> {
    let rules = || files.iter().flat_map(|file| &file.rules);
    let clauses = || files.iter().flat_map(File::all_clauses);
    let calls_in = |name: &Name| {
        let is_the_move = |clause: &&Clause| matches!(&clause.kind, ClauseKind::Move(it) if it.name.text == name.text);
        let dropped: Vec<&Clause> = match rules().find(|rule| rule.name.text == name.text) {
            Some(rule) => rule.clauses.iter().collect(),
            None => clauses().filter(is_the_move).collect(),
        };
        let statements = dropped.into_iter().flat_map(Clause::statements);
        statements
            .filter_map(|it| if let StatementKind::Call(call) = &it.kind { Some(call.name.text.clone()) } else { None })
            .collect()
    };
    let mut mentions = Vec::new();
    for clause in clauses().filter(|clause| clause.span.file != 0) {
        let mut mention =
            |name: &Name, manner| mentions.push(Mention { other: Some(name.text.clone()), span: name.span, manner });
        clause.only_with.iter().for_each(|name| mention(name, Stance::Allows));
        match &clause.kind {
            ClauseKind::Relation { relation: Relation::Needs, rules } => {
                rules.iter().for_each(|name| mention(name, Stance::Needs))
            }
            ClauseKind::Relation { relation: Relation::Overrides, rules } => {
                rules.iter().for_each(|name| mention(name, Stance::Overrides(calls_in(name))));
            }
            ClauseKind::Changes(changed) => changed.iter().for_each(|it| mention(&it.rule, Stance::Allows)),
            ClauseKind::Goes(goes) if goes.rules.is_empty() => {
                mentions.push(Mention { other: None, span: clause.span, manner: Stance::Allows });
            }
            ClauseKind::Goes(goes) => goes.rules.iter().for_each(|name| mention(name, Stance::Allows)),
            _ => {}
        }
    }
    mentions.dedup_by_key(|mention| mention.span);
    mentions
}
