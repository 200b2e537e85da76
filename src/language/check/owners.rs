//! Tells `enemy home`, the cells as the enemy sees them, from `enemy neighbours(x)`, the enemies on those cells.

use super::rulebook::Rulebook;
use super::tree::{Expr, ExprKind, NameId};
use crate::edition::Change;
use rustc_hash::FxHashSet;

impl Rulebook {
    /// Whether `my` or `enemy` picks pieces among some cells, as it does where they are the same for every player.
    ///
    /// What a function is given does not count: `enemy neighbours(my king)` are beside my king. Nor do redefinitions,
    /// so that no stranger's rule can change what a phrase means.
    pub(super) fn picks_pieces(&self, cells: &Expr) -> bool {
        if cells.state_named().is_some() || !self.edition.has(Change::OwnersPickPieces) {
            return false;
        }
        let first_meaning = |name: &NameId| {
            self.definitions.get(name).and_then(|it| it.layers.first()).map_or(Vec::new(), |it| it.change.values())
        };
        let (mut waiting, mut is_alike) = match &cells.kind {
            ExprKind::Definition(name, _) => (first_meaning(name), true),
            ExprKind::BuiltIn(..) => (Vec::new(), !self.goes_by_player(cells)),
            _ => (vec![cells], true),
        };
        let mut seen = FxHashSet::default();
        while let Some(value) = waiting.pop() {
            value.walk(&mut |part| match &part.kind {
                ExprKind::Definition(name, _) if seen.insert(*name) => waiting.extend(first_meaning(name)),
                ExprKind::Usual(_) => is_alike = false,
                _ => is_alike &= !self.goes_by_player(part),
            });
        }
        is_alike
    }
}
