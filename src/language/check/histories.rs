//! Decides which parts of the state a history sees.
//!
//! It sees what stands on the board and in stores. It also sees the variables that later house rules add, since the
//! rule that keeps the history cannot have meant to leave those out.

use super::built_in::Primitive;
use super::rulebook::{Declared, Rulebook, Timing};
use super::tree::{Act, NameId, StatementKind, Verb};
use super::types::Type;
use model::{ClauseRole, NameKind};
use rustc_hash::FxHashSet;

pub fn find_later_variables(book: &mut Rulebook) {
    let head = |name: NameId| book.files[usize::from(book.name(name).span.file)].head;
    let keepers: FxHashSet<u16> = book.names_of(NameKind::History).map(head).collect();
    let Some(&first_keeper) = keepers.iter().min() else { return };
    let clocks = clocks(book);
    let is_later =
        |&name: &NameId| head(name) > first_keeper && !keepers.contains(&head(name)) && !clocks.contains(&name);
    let later: FxHashSet<NameId> = book.names_of(NameKind::Variable).filter(is_later).collect();
    for (name, declared) in book.declarations.iter_mut().filter(|(_, declared)| declared.what == Declared::Var) {
        declared.is_added_later = later.contains(name);
    }
}

/// The variables that count every turn toward an ending, and that no move goes by. With one of these in it, no position
/// could ever come again, so it is bookkeeping whether or not it says so.
fn clocks(book: &Rulebook) -> FxHashSet<NameId> {
    let mut counted = FxHashSet::default();
    let on_moves = book.moves.keys().flat_map(|&id| book.hooks_on(Verb::Move(id))).filter(|hook| !hook.is_direct);
    for hook in book.hooks_on(Verb::Primitive(Primitive::Turn)).iter().chain(on_moves) {
        let is_every_time = hook.text.when.is_none() && hook.timing != Some(Timing::Instead);
        for statement in hook.text.body.iter().filter(|_| is_every_time) {
            if let StatementKind::Act(Act { verb: Verb::Primitive(Primitive::Add | Primitive::Take), args, .. }) =
                &statement.kind
                && book.type_of(&args[0]) == Type::Number
            {
                counted.extend(args[1].state_named());
            }
        }
    }
    let mut read_by_endings: FxHashSet<NameId> = FxHashSet::default();
    for (id, clause) in book.clause_ids().zip(&book.clauses) {
        let own = book.own_effects(id);
        let named: Vec<NameId> = own.names_read().chain(own.names_written()).collect();
        match clause.role {
            ClauseRole::Move | ClauseRole::Forbid | ClauseRole::Afterwards => counted.retain(|it| !named.contains(it)),
            role if role == ClauseRole::Ending || !own.ends.is_empty() => read_by_endings.extend(named),
            _ => {}
        }
    }
    &counted & &read_by_endings
}
