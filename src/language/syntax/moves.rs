//! The parts of a move, as it is written.

use super::ast::{Binder, MoveClause, Statement, StatementKind};

impl Statement {
    /// Whether it is part of a move's guard, if it comes before any effect.
    pub(super) fn may_guard(&self) -> bool {
        match self.kind {
            StatementKind::Choose { how_many: Some(_), optional, random, .. } => !(optional || random),
            StatementKind::Choose { optional, secret, random, .. } => !(optional || secret || random),
            StatementKind::Let { .. } | StatementKind::Need { .. } => true,
            _ => false,
        }
    }
}

impl MoveClause {
    /// Its guard and its effects. A choice of several things is a guard's last choice.
    pub fn split(&self) -> (&[Statement], &[Statement]) {
        let mut has_several = false;
        let is_of_guard = |statement: &&Statement| match &statement.kind {
            StatementKind::Choose { how_many, .. } if std::mem::replace(&mut has_several, how_many.is_some()) => false,
            _ => statement.may_guard(),
        };
        self.body.split_at(self.body.iter().take_while(is_of_guard).count())
    }

    /// Everything that its own decision chooses, in order.
    pub fn binders(&self) -> impl Iterator<Item = &Binder> {
        let chosen = self.split().0.iter().flat_map(|statement| match &statement.kind {
            StatementKind::Choose { binders, how_many: None, .. } => binders.as_slice(),
            _ => &[],
        });
        self.params.iter().chain(chosen)
    }

    /// The places of those that it chooses `openly`.
    pub fn open_choices(&self) -> Vec<usize> {
        let chosen = self.split().0.iter().flat_map(|statement| match &statement.kind {
            StatementKind::Choose { binders, open, how_many: None, .. } => vec![*open; binders.len()],
            _ => Vec::new(),
        });
        let all = self.params.iter().map(|_| false).chain(chosen);
        all.enumerate().filter(|&(_, is_open)| is_open || self.is_open).map(|(place, _)| place).collect()
    }

    /// The names that its guard gives values to, in order.
    pub fn guard_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.params.iter().map(|param| param.name.text.as_str()).collect();
        for statement in self.split().0 {
            match &statement.kind {
                StatementKind::Choose { binders, .. } => names.extend(binders.iter().map(|it| it.name.text.as_str())),
                StatementKind::Let { name, .. } => names.push(&name.text),
                _ => {}
            }
        }
        names
    }
}
