//! What the probed program and the lints that read its trail must agree on.

use super::rulebook::{Hook, Layer, LayerChange, Rulebook};
use super::tree::{Expr, ExprKind, Infix, Local, NameId, Prefix, Statement, StatementKind, Verb};
use super::{BuiltIn, Type};
use model::ClauseId;

/// A `redefine` with no `usual`, and an earlier change to the same name.
pub struct Eclipse {
    pub name: NameId,
    /// Their places among the name's layers.
    pub later: usize,
    pub earlier: usize,
    /// What the probed program notes where both apply. No clause has this number.
    pub note: ClauseId,
}

impl Verb {
    /// A different one for each verb.
    pub fn number(self) -> u32 {
        match self {
            Self::Primitive(primitive) => 3 * primitive as u32,
            Self::Action(name) => 3 * name.0 + 1,
            Self::Move(id) => 3 * u32::from(id.0) + 2,
        }
    }
}

impl Statement {
    /// Whether it only tells other rules of something, and changes nothing itself.
    pub fn is_notice(&self) -> bool {
        matches!(&self.kind, StatementKind::Act(act) if act.verb.is_notice())
    }
}

impl Hook {
    /// What must hold for it to do anything: its `when`, and any `need` or lone `if` that opens its body.
    pub fn conditions(&self) -> Vec<&Expr> {
        let mut conditions = Vec::from_iter(&self.text.when);
        let mut block = self.text.body.as_slice();
        while let [first, rest @ ..] = block {
            let (condition, onward) = match &first.kind {
                StatementKind::Need(condition) => (condition, rest),
                StatementKind::If { condition, then, otherwise } if rest.is_empty() && otherwise.is_empty() => {
                    (condition, then.as_slice())
                }
                _ => break,
            };
            conditions.push(condition);
            block = onward;
        }
        conditions
    }
}

impl Rulebook {
    /// The pieces and cells of its event that a hook singles out, as `when victim has keg` does `victim`.
    pub fn singled_out(&self, hook: &Hook) -> Vec<Local> {
        let (mut waiting, mut found) = (hook.conditions(), Vec::new());
        while let Some(condition) = waiting.pop() {
            match &condition.kind {
                ExprKind::Infix(Infix::And | Infix::Or, one, other) => waiting.extend([&**one, &**other]),
                ExprKind::Infix(Infix::Has | Infix::In | Infix::Is, thing, among) => {
                    let is_a_side =
                        matches!(among.kind, ExprKind::BuiltIn(BuiltIn::Mine | BuiltIn::Enemy | BuiltIn::Gone, _))
                            || matches!(&among.kind, ExprKind::Prefix(Prefix::My | Prefix::Enemy, all)
                            if matches!(all.kind, ExprKind::BuiltIn(BuiltIn::Pieces, _)));
                    if let ExprKind::Local(local) = thing.kind
                        && matches!(self.type_of(thing), Type::Piece | Type::Cell)
                        && !is_a_side
                    {
                        found.push(local);
                    }
                }
                _ => {}
            }
        }
        hook.bindings.iter().map(|binding| binding.0).filter(|local| found.contains(local)).collect()
    }

    pub fn eclipses(&self) -> Vec<Eclipse> {
        let mut found = Vec::new();
        for (&name, definition) in &self.definitions {
            for (later, _) in definition.layers.iter().enumerate().filter(|(_, layer)| layer.drops_earlier()) {
                for earlier in 1..later {
                    let Ok(note) = u16::try_from(self.clauses.len() + found.len()) else { return found };
                    found.push(Eclipse { name, later, earlier, note: ClauseId(note) });
                }
            }
        }
        found
    }
}

impl Layer {
    fn drops_earlier(&self) -> bool {
        let LayerChange::Meaning { value, .. } = &self.change else { return false };
        let mut uses_earlier = false;
        value.walk(&mut |part| uses_earlier |= matches!(part.kind, ExprKind::Usual(_)));
        !uses_earlier
    }
}
