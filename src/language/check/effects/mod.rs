//! What each clause reads, writes, raises, reveals and ends. Whatever needs to know asks here, and never the text.
//!
//! An account says what some text may do, whatever the options and whichever way its conditions go.

mod aliases;
mod calls;
mod gather;
mod writes;

pub use super::account::{Effects, GameEnd, Part};
pub use calls::ReachedCall;
pub use writes::{Owner, Target, Update, Write};

use super::account::Accounts;
use super::rulebook::Rulebook;
use super::tree::{Expr, GroupId, GuardItem, Statement, Verb};
use model::ClauseId;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::OnceLock;

pub fn find(book: &mut Rulebook) {
    book.stores_of_locals = aliases::stores_of_locals(book);
    let mut own = vec![Effects::default(); book.clauses.len()];
    book.values().for_each(|(clause, value)| own[clause.index()].add_value(book, value));
    book.blocks().for_each(|(clause, block)| own[clause.index()].add_block(book, block));
    for declared in book.moves.values() {
        own[declared.clause.index()].chooses |= declared.guard.iter().any(|it| matches!(it, GuardItem::Several(_)));
    }
    // A call of one of these has said how it ends the game, which their text cannot.
    book.special.endings().for_each(|name| own[book.name(name).clause.index()].ends.clear());
    book.accounts = Accounts { whole: own.iter().map(|_| OnceLock::new()).collect(), own };
}

impl Rulebook {
    /// What a clause does, through its conditions and the actions, definitions and `can` that it uses. The handlers that
    /// it sets off and the moves that it offers are clauses of their own.
    pub fn effects(&self, clause: ClauseId) -> &Effects {
        self.accounts.whole[clause.index()].get_or_init(|| self.followed(self.own_effects(clause).clone()))
    }

    /// What a clause's own text does. Two spellings of one rule differ in this, so most questions are for `effects`.
    pub fn own_effects(&self, clause: ClauseId) -> &Effects {
        &self.accounts.own[clause.index()]
    }

    /// As [`Self::effects`], for one value. What its locals were made from is not counted.
    pub fn effects_of_expr(&self, expr: &Expr) -> Effects {
        let mut own = Effects::default();
        own.add_value(self, expr);
        self.followed(own)
    }

    /// As [`Self::effects`], for some statements.
    pub fn effects_of_block(&self, block: &[Statement]) -> Effects {
        let mut own = Effects::default();
        own.add_block(self, block);
        self.followed(own)
    }

    /// Whether a rule has a say in who knows what: it hides, reveals, or changes what is visible or secret.
    fn bears_on_sight(&self, rule: usize) -> bool {
        let mut clauses = self.clause_ids().filter(|id| self.clauses[id.index()].rule == rule);
        clauses.any(|id| self.hiders.contains(&id) || !self.effects(id).reveals.is_empty())
    }

    /// Whether the players know other things under these rules than under some earlier ones.
    pub fn changes_sight(&self, earlier: &Rulebook, had_secrets: bool) -> bool {
        fn bearers(book: &Rulebook) -> Vec<&String> {
            book.rules
                .iter()
                .enumerate()
                .filter(|&(rule, _)| book.bears_on_sight(rule))
                .map(|(_, rule)| &rule.name)
                .collect()
        }
        if had_secrets {
            return bearers(self) != bearers(earlier);
        }
        // To hide only what a rule brings takes nothing from anybody's sight.
        let was_seen = |name| earlier.names.iter().any(|known| known.text == self.name(name).text);
        self.redefined(self.special.visible).is_some()
            || self.hidings.iter().any(|hiding| was_seen(hiding.subject.name))
    }

    /// The clauses of the actions that some text calls, and of each layer of the definitions that it reads.
    pub fn clauses_used<'a>(&'a self, effects: &'a Effects) -> impl Iterator<Item = ClauseId> {
        let definitions = effects.names_read().filter_map(|name| self.definitions.get(&name));
        let layers = definitions.flat_map(|definition| &definition.layers).map(|layer| layer.clause);
        layers.chain(effects.actions().map(|name| self.actions[&name].clause))
    }

    /// To read a tag is to read the `without` clauses that can hide it.
    fn withouts_met(&self, effects: &Effects) -> impl Iterator<Item = ClauseId> {
        let is_met = |tags| writes::held_by(self, tags).iter().any(|tag| effects.reads.contains(tag));
        self.withouts.iter().filter(move |without| is_met(&without.tags)).map(|without| without.clause)
    }

    /// What `can` reads: the guards of a group's moves, and the forbids that may join them.
    fn guards_of(&self, group: GroupId) -> Effects {
        let mut read = Effects::default();
        for (id, declared) in self.members(group).iter().filter_map(|id| self.moves.get_key_value(id)) {
            let verbs = self.own_effects(declared.clause).raises.iter().copied().chain([Verb::Move(*id)]);
            let forbids = verbs.flat_map(|verb| self.hooks_set_off_by(verb)).filter(|hook| hook.timing.is_none());
            let guard = declared.guard.iter().flat_map(GuardItem::exprs);
            guard.chain(forbids.flat_map(|hook| &hook.text.when)).for_each(|value| read.add_value(self, value));
        }
        read
    }

    fn followed(&self, mut whole: Effects) -> Effects {
        let next = |effects: &Effects| -> Vec<ClauseId> {
            self.clauses_used(effects).chain(self.withouts_met(effects)).collect()
        };
        let (mut waiting, mut seen, mut asked) = (next(&whole), FxHashSet::default(), BTreeSet::new());
        loop {
            if let Some(clause) = waiting.pop() {
                if seen.insert(clause) {
                    whole.include(self.own_effects(clause));
                    waiting.extend(next(self.own_effects(clause)));
                }
            } else if let Some(group) = whole.asks_about.iter().copied().find(|&group| asked.insert(group)) {
                let guards = self.guards_of(group);
                whole.include(&guards);
                waiting.extend(next(&guards));
            } else {
                break;
            }
        }
        if whole.reveals.iter().any(|part| part.name().is_some_and(|name| self.definitions.contains_key(&name))) {
            let told = Effects { reads: whole.reveals.clone(), ..Effects::default() };
            whole.reveals = self.followed(told).reads;
        }
        whole
    }
}
