//! Goes through all the text of a rulebook.

use super::rulebook::Rulebook;
use super::tree::{Expr, ExprKind, GuardItem, NameId, Question, Statement, StatementKind, walk_block};
use model::{ClauseId, NameKind};

impl Rulebook {
    /// Every block of effects, with its clause. A handler has one for each of its events.
    pub fn blocks(&self) -> impl Iterator<Item = (ClauseId, &[Statement])> {
        let setup_turns = self.setup_turns.iter().map(|turn| &turn.script);
        let endings = self.endings.iter().map(|ending| &ending.script);
        let openings = self.setups.iter().chain(setup_turns).chain(&self.rounds);
        let scripts = openings.chain(&self.turns).chain(endings).chain(&self.when_stuck);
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

    /// Every `choose` among effects, with the rest of its block.
    pub(super) fn questions(&self) -> Vec<(&Question, &[Statement])> {
        let (mut found, mut waiting) = (Vec::new(), Vec::from_iter(self.blocks().map(|(_, block)| block)));
        while let Some(block) = waiting.pop() {
            for (place, statement) in block.iter().enumerate() {
                waiting.extend(statement.blocks());
                if let StatementKind::Choose(question) = &statement.kind {
                    found.push((question, &block[place + 1..]));
                }
            }
        }
        found
    }

    /// Every expression that is worked out in play and stands in no block, with its clause.
    pub fn values(&self) -> impl Iterator<Item = (ClauseId, &Expr)> {
        let mut all: Vec<(ClauseId, &Expr)> = Vec::new();
        for declared in self.moves.values() {
            all.extend(declared.guard.iter().flat_map(GuardItem::exprs).map(|value| (declared.clause, value)));
        }
        for layer in self.definitions.values().flat_map(|definition| &definition.layers) {
            all.extend(layer.change.values().into_iter().map(|value| (layer.clause, value)));
        }
        all.extend(self.hooks.values().flatten().filter_map(|hook| Some((hook.clause, hook.text.when.as_ref()?))));
        all.extend(self.endings.iter().map(|ending| (ending.script.clause, &ending.condition)));
        all.extend(self.afterwards.iter().map(|afterwards| (afterwards.clause, &afterwards.condition)));
        all.extend(self.musts.iter().filter_map(|must| Some((must.clause, must.amount.as_ref()?))));
        all.extend(self.musts.iter().filter_map(|must| Some((must.clause, &must.weight.as_ref()?.value))));
        all.extend(self.withouts.iter().flat_map(|it| [(it.clause, &it.tags), (it.clause, &it.pieces)]));
        all.extend(
            self.highlights.iter().flat_map(|it| it.when.iter().chain([&it.cells]).map(|value| (it.clause, value))),
        );
        all.extend(self.warnings.iter().chain(&self.route).map(|(clause, value)| (*clause, value)));
        all.into_iter()
    }

    /// The stores in a definition that only lists some, with any that later rules add to it.
    pub fn stores_listed(&self, name: NameId) -> Option<Vec<NameId>> {
        let mut stores = Vec::new();
        let mut waiting: Vec<&Expr> =
            self.definitions.get(&name)?.layers.iter().flat_map(|it| it.change.values()).collect();
        waiting.reverse();
        while let Some(item) = waiting.pop() {
            match &item.kind {
                ExprKind::List(items) => waiting.extend(items.iter().rev()),
                &ExprKind::State(store) if self.name(store).kind == NameKind::Store => stores.push(store),
                _ => return None,
            }
        }
        Some(stores)
    }

    /// Every expression that is worked out in play, and each part of it.
    pub fn walk_exprs<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.walk_statements(&mut |_, statement| statement.exprs().into_iter().for_each(|expr| expr.walk(visit)));
        self.values().for_each(|(_, expr)| expr.walk(visit));
    }
}
