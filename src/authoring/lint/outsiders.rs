//! A house rule's move that is made like those of a group but has not joined it, so that the group's hooks miss it.

use super::files::FileFacts;
use language::check::Rulebook;
use language::check::tree::{GroupId, NameId};
use model::MoveId;
use model::source::Diagnostic;

pub fn warnings(files: &FileFacts, book: &Rulebook) -> Vec<Diagnostic> {
    let (added, own): (Vec<_>, Vec<_>) = book
        .moves_in_force()
        .map(|(id, _)| id)
        .partition(|id| files.is_house_rule(book.span_of(book.moves[id].clause)));
    added.into_iter().filter(|&id| is_in_no_group(book, id)).filter_map(|id| warning(book, &own, id)).collect()
}

/// One that has been put in any group is taken to be where it is meant to be.
fn is_in_no_group(book: &Rulebook, id: MoveId) -> bool {
    let mut groups = (0..).map(GroupId).zip(&book.groups).filter(|(_, group)| group.own_move.is_none());
    groups.all(|(number, group)| group.members.contains(&id) == (number == Rulebook::MOVES))
}

fn warning(book: &Rulebook, own: &[MoveId], id: MoveId) -> Option<Diagnostic> {
    let (declared, effects) = (&book.moves[&id], book.effects(book.moves[&id].clause));
    let hooks = effects.raises.iter().flat_map(|&verb| book.hooks_on(verb));
    let mut missed = hooks.filter(|hook| hook.within.iter().all(|&group| !book.members(group).contains(&id)));
    missed.find_map(|hook| {
        let mut groups = hook.within.iter().filter(|group| book.groups[group.index()].own_move.is_none());
        let (group, hallmark) = groups.find_map(|&group| {
            Some((group, effects.names_read().find(|&name| is_hallmark(book, own, group, name))?))
        })?;
        let (name, group) = (book.name(declared.name), &book.groups[group.index()].name);
        let rule = &book.rule_of(hook.clause).name;
        let message = format!(
            "`{}` uses `{}` as the moves in `{group}` do, but is not one of them, so `{rule}` does not apply to it",
            name.written,
            book.name(hallmark).written
        );
        let hint = format!("declare it `in moves, {group}`; if it is meant to differ, name a new group there instead");
        Some(Diagnostic::warning(name.span, message).note(book.span_of(hook.clause), "the hook is here").hint(hint))
    })
}

/// Whether a definition is used by each of the game's own moves in a group, and by none of its others.
fn is_hallmark(book: &Rulebook, own: &[MoveId], group: GroupId, name: NameId) -> bool {
    let uses_it = |id: &MoveId| book.effects(book.moves[id].clause).reads_name(name);
    book.definitions.contains_key(&name)
        && own.iter().any(uses_it)
        && own.iter().all(|id| uses_it(id) == book.members(group).contains(id))
}
