//! Goes through all the text of a rulebook.

use super::rulebook::{LayerChange, Rulebook};
use super::tree::{Expr, GuardItem, Statement, walk_block};
use model::ClauseId;

impl Rulebook {
    /// Every block of effects, with its clause. A handler has one for each of its events.
    pub fn blocks(&self) -> impl Iterator<Item = (ClauseId, &[Statement])> {
        let setup_turns = self.setup_turns.iter().map(|turn| &turn.script);
        let endings = self.endings.iter().map(|ending| &ending.script);
        let scripts = self.setups.iter().chain(setup_turns).chain(&self.turns).chain(endings).chain(&self.when_stuck);
        (scripts.map(|script| (script.clause, script.body.as_slice())))
            .chain(self.moves.values().map(|declared| (declared.clause, declared.effects.as_slice())))
            .chain(self.actions.values().map(|action| (action.clause, action.body.as_slice())))
            .chain(self.hooks.values().flatten().map(|hook| (hook.clause, hook.text.body.as_slice())))
    }

    pub fn walk_statements<'a>(&'a self, visit: &mut dyn FnMut(ClauseId, &'a Statement)) {
        for (clause, block) in self.blocks() {
            walk_block(block, &mut |statement| visit(clause, statement));
        }
    }

    /// Every expression that is worked out in play, and each part of it.
    pub fn walk_exprs<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        let mut whole: Vec<&Expr> = Vec::new();
        self.walk_statements(&mut |_, statement| whole.extend(statement.exprs()));
        whole.extend(self.moves.values().flat_map(|declared| &declared.guard).flat_map(GuardItem::exprs));
        whole.extend(self.hooks.values().flatten().flat_map(|hook| &hook.text.when));
        whole.extend(self.endings.iter().map(|ending| &ending.condition));
        whole.extend(self.afterwards.iter().map(|afterwards| &afterwards.condition));
        for layer in self.definitions.values().flat_map(|definition| &definition.layers) {
            if let LayerChange::Meaning { when, value, .. } = &layer.change {
                whole.extend(when.iter().chain([value]));
            }
        }
        whole.into_iter().for_each(|expr| expr.walk(visit));
    }
}
