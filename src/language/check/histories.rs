//! Decides which parts of the state a history sees.
//!
//! It sees what stands on the board and in stores. It also sees the variables that later house rules add, since the
//! rule that keeps the history cannot have meant to leave those out.

use super::built_in::{BuiltIn, Primitive};
use super::effects::{Effects, Part, Target, Update};
use super::rulebook::{Declared, Rulebook, Timing};
use super::tree::{Act, Expr, ExprKind, Infix, Local, MOST_CALLS_DEEP, NameId, Statement, StatementKind, Verb};
use crate::edition;
use model::{ClauseId, ClauseRole, NameKind};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn find_later_variables(book: &mut Rulebook) {
    let work = |name: NameId| book.work_at(book.rules[book.name(name).rule].span);
    let keepers: Vec<_> = book.names_of(NameKind::History).map(work).collect();
    let Some(&first_keeper) = keepers.iter().min() else { return };
    let is_later =
        |&name: &NameId| work(name) > first_keeper && !keepers.contains(&work(name)) && !is_clock(book, name);
    let later: FxHashSet<NameId> = book.names_of(NameKind::Variable).filter(is_later).collect();
    for (name, declared) in book.declarations.iter_mut().filter(|(_, declared)| declared.what == Declared::Var) {
        declared.is_added_later = later.contains(name);
    }
}

/// Whether a variable counts every turn toward an ending, and no move goes by it. With one of these in it, no position
/// could ever come again, so it is bookkeeping whether or not it says so.
fn is_clock(book: &Rulebook, name: NameId) -> bool {
    if !book.edition.has(edition::Change::ClocksGoByEffects) {
        return is_spelt_as_clock(book, name);
    }
    let on_moves = book.moves.keys().flat_map(|&id| book.hooks_on(Verb::Move(id))).filter(|hook| !hook.is_direct);
    let on_turns = [Primitive::Turn, Primitive::Chain].into_iter().flat_map(|it| book.hooks_on(Verb::Primitive(it)));
    let hooks = on_turns.chain(on_moves).filter(|hook| hook.timing != Some(Timing::Instead));
    let mut every_turn = (hooks.map(|hook| (hook.text.when.as_ref(), &hook.text.body)))
        .chain(book.turns.last().map(|turn| (None, &turn.body)));
    let mut counter = TurnCount { book, name, values: FxHashMap::default(), depth: 0 };
    every_turn
        .any(|(when, body)| when.is_none_or(|when| counter.is_regular(when)) && counter.block(body) == Tick::Steps)
        && only_ends(book, book.clause_ids().map(|id| (id, book.effects(id))).filter(|it| it.1.reads_name(name)))
}

/// By each clause's own text alone.
fn is_spelt_as_clock(book: &Rulebook, name: NameId) -> bool {
    let on_moves = book.moves.keys().flat_map(|&id| book.hooks_on(Verb::Move(id))).filter(|hook| !hook.is_direct);
    let hooks = book.hooks_on(Verb::Primitive(Primitive::Turn)).iter().chain(on_moves);
    let hooks = hooks.filter(|hook| hook.text.when.is_none() && hook.timing != Some(Timing::Instead));
    let is_counted = hooks.flat_map(|hook| &hook.text.body).any(|statement| {
        matches!(&statement.kind, StatementKind::Act(Act { verb: Verb::Primitive(Primitive::Add | Primitive::Take), args, .. })
            if args[1].state_named() == Some(name))
    });
    let names_it = |own: &Effects| own.reads.union(&own.writes).any(|part| *part == Part::Named(name));
    is_counted && only_ends(book, book.clause_ids().map(|id| (id, book.own_effects(id))).filter(|it| names_it(it.1)))
}

/// Whether one of some clauses can end the game, and none has a say in which moves are legal.
fn only_ends<'a>(book: &Rulebook, clauses: impl Iterator<Item = (ClauseId, &'a Effects)>) -> bool {
    let mut leads_to_an_end = false;
    for (id, effects) in clauses {
        match book.clauses[id.index()].role {
            ClauseRole::Move | ClauseRole::Forbid | ClauseRole::Afterwards => return false,
            role => leads_to_an_end |= role == ClauseRole::Ending || !effects.ends.is_empty(),
        }
    }
    leads_to_an_end
}

/// What some statements are sure to do to a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tick {
    Nothing,
    Restarts,
    /// It goes on from its old value, unless it restarts.
    Steps,
}

struct TurnCount<'a> {
    book: &'a Rulebook,
    name: NameId,
    /// What each `let` and parameter was given.
    values: FxHashMap<Local, &'a Expr>,
    depth: usize,
}

impl<'a> TurnCount<'a> {
    fn block(&mut self, block: &'a [Statement]) -> Tick {
        let mut tick = Tick::Nothing;
        for statement in block {
            match &statement.kind {
                StatementKind::Let(local, value) => _ = self.values.insert(*local, value),
                StatementKind::Need(condition) if !self.is_regular(condition) => break,
                StatementKind::Act(act) => tick = tick.max(self.act(act)),
                StatementKind::ForEachPlayer(body) | StatementKind::As { body, .. } => {
                    tick = tick.max(self.block(body))
                }
                StatementKind::If { condition, then, otherwise } => {
                    let sides = [self.block(then), self.block(otherwise)];
                    if self.is_regular(condition) || !sides.contains(&Tick::Nothing) {
                        tick = tick.max(sides[0]).max(sides[1]);
                    }
                }
                _ => {}
            }
        }
        tick
    }

    fn act(&mut self, act: &'a Act) -> Tick {
        let book = self.book;
        if let Verb::Action(action) = act.verb
            && let action = &book.actions[&action]
            && book.effects(action.clause).writes.contains(&Part::Named(self.name))
        {
            self.values.extend(action.params.iter().map(|param| param.local).zip(&act.args));
            return self.deeper(Tick::Nothing, |this| this.block(&action.body));
        }
        let write = book.write_of(act).filter(|write| matches!(write.target, Target::Variable(it) if it == self.name));
        match write.map(|write| write.change) {
            None => Tick::Nothing,
            Some(Update::By { .. }) => Tick::Steps,
            Some(Update::To(value)) if self.goes_on_from_itself(value, false) => Tick::Steps,
            Some(Update::To(_) | Update::Cleared) => Tick::Restarts,
        }
    }

    /// Whether a value is the variable with something added or taken away, on some branch and within any limits.
    fn goes_on_from_itself(&mut self, value: &'a Expr, has_moved: bool) -> bool {
        let (parts, has_moved): (Vec<&Expr>, bool) = match &value.kind {
            _ if value.state_named() == Some(self.name) => return has_moved,
            ExprKind::Infix(Infix::Plus, a, b) => (vec![a, b], true),
            ExprKind::Infix(Infix::Minus, a, _) => (vec![a], true),
            ExprKind::BuiltIn(BuiltIn::Min | BuiltIn::Max, args) => (args.iter().collect(), has_moved),
            ExprKind::If(parts) => (parts[1..].iter().collect(), has_moved),
            ExprKind::Local(local) => (self.values.get(local).copied().into_iter().collect(), has_moved),
            ExprKind::Definition(name, args) => {
                let definition = &self.book.definitions[name];
                self.values.extend(definition.params().iter().copied().zip(args));
                (definition.layers.iter().flat_map(|layer| layer.change.values()).collect(), has_moved)
            }
            _ => return false,
        };
        self.deeper(false, |this| parts.into_iter().any(|part| this.goes_on_from_itself(part, has_moved)))
    }

    /// Whether a condition goes by nothing but the variable, whose turn it is, and what is settled before play.
    fn is_regular(&mut self, condition: &'a Expr) -> bool {
        let book = self.book;
        let is_settled = |name: NameId| {
            use NameKind::{Definition, Option, OptionValue, Player};
            name == self.name || matches!(book.name(name).kind, Definition | Option | OptionValue | Player)
        };
        let effects = book.effects_of_expr(condition);
        let mut given = Vec::new();
        condition.walk(&mut |part| {
            given.extend(if let ExprKind::Local(local) = &part.kind {
                Some(self.values.get(local).copied())
            } else {
                None
            })
        });
        effects.reads.iter().all(|part| *part == Part::Me || part.name().is_some_and(is_settled))
            && self.deeper(false, |this| given.into_iter().all(|value| value.is_some_and(|it| this.is_regular(it))))
    }

    fn deeper<T>(&mut self, too_deep: T, inside: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth > MOST_CALLS_DEEP {
            return too_deep;
        }
        self.depth += 1;
        let found = inside(self);
        self.depth -= 1;
        found
    }
}
