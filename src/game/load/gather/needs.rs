//! Loads the rules that others need, where they ship with the game.

use super::{GatherResult, Gatherer, pick};
use language::syntax::ast::{self, ClauseKind, Relation};
use std::collections::BTreeSet;

/// What one rule says of others.
pub(super) struct RuleNeeds {
    /// `None` for the clauses outside any rule.
    pub rule: Option<String>,
    pub needs: Vec<String>,
    overrides: Vec<String>,
}

impl RuleNeeds {
    pub fn of(tree: &ast::File) -> Vec<Self> {
        let rules = tree.rules.iter().map(|rule| Self::new(Some(rule.name.text.clone()), &rule.clauses));
        std::iter::once(Self::new(None, &tree.clauses)).chain(rules).collect()
    }

    fn new(rule: Option<String>, clauses: &[ast::Clause]) -> Self {
        let related = |wanted: Relation| {
            let names =
                clauses.iter().filter(|clause| clause.only_with.is_empty()).flat_map(|clause| match &clause.kind {
                    ClauseKind::Relation { relation, rules } if *relation == wanted => &rules[..],
                    _ => &[],
                });
            names.map(|name| name.text.clone()).collect()
        };
        Self { rule, needs: related(Relation::Needs), overrides: related(Relation::Overrides) }
    }
}

struct UnmetNeed {
    rule: String,
    /// The place in the load order of the first file that needs it.
    before: usize,
}

impl Gatherer<'_> {
    /// Puts each just before the first file that needs it. A need that is left unmet is for the compiler to report.
    pub(super) fn add_needed_rules(&mut self, without: &[String]) -> GatherResult<()> {
        let mut tried = BTreeSet::new();
        loop {
            let needs = self.unmet_needs(without);
            let files = if needs.is_empty() { Vec::new() } else { self.files_in(&self.house_rule_folders()) };
            let mut needs = needs.into_iter().filter(|need| tried.insert(need.rule.clone()));
            let Some((location, need)) = needs.find_map(|need| Some((pick(&need.rule, &files)?, need))) else {
                return Ok(());
            };
            let (index, known) = (self.open(location, None)?, self.order.len());
            if self.opened[index].declares(&need.rule) {
                self.add_rules(index, None)?;
                self.order[need.before..].rotate_left(known - need.before);
            }
        }
    }

    /// In load order. A rule that is dropped needs nothing, and is not brought back.
    fn unmet_needs(&self, without: &[String]) -> Vec<UnmetNeed> {
        let mut dropped = BTreeSet::new();
        dropped.extend(without.iter().map(|name| name.replace('-', "_")));
        let mut needs = Vec::new();
        // Last first, so that a rule that is itself overridden overrides nothing.
        for (before, &file) in self.order.iter().enumerate().rev() {
            for ties in self.opened[file].ties.iter().rev() {
                if !ties.rule.as_ref().is_some_and(|rule| dropped.contains(rule)) {
                    dropped.extend(ties.overrides.iter().cloned());
                    needs.extend(ties.needs.iter().rev().map(|rule| UnmetNeed { rule: rule.clone(), before }));
                }
            }
        }
        let mut settled = dropped;
        settled.extend(self.order.iter().flat_map(|&file| self.opened[file].rule_names()).map(str::to_owned));
        needs.into_iter().rev().filter(|need| !settled.contains(&need.rule)).collect()
    }
}
