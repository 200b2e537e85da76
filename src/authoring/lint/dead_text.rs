//! Text that can never do anything.

use super::files::FileFacts;
use language::check::Rulebook;
use language::check::relations::{Mention, Stance};
use language::check::rulebook::Hook;
use language::check::tree::{GroupId, Statement, StatementKind, Verb};
use model::source::Diagnostic;
use model::{ClauseId, MoveId};

pub fn silenced_handlers(files: &FileFacts, book: &Rulebook) -> Vec<Diagnostic> {
    let warnings = book.all_hooks().filter_map(|(verb, hook)| {
        let (lost, cause) = what_silences(book, verb, hook)?;
        let (own, rule) = (book.span_of(hook.clause), book.rule_of(hook.clause));
        let warning = match files.watches(cause.span) && cause.span.file != own.file {
            true => {
                Diagnostic::warning(cause.span, format!("this silences a handler that `{}` has on `{lost}`", rule.name))
                    .note(own, "the handler is here")
            }
            false => Diagnostic::warning(own, format!("this never fires, as `{lost}` never happens"))
                .note(cause.span, "because of this"),
        };
        Some(warning.hint(format!("to change `{lost}` and keep the handlers on it, use `amend` or `instead of`")))
    });
    warnings.collect()
}

/// The move or action that a hook waits for in vain, and the `overrides` that took it away.
fn what_silences<'a>(book: &'a Rulebook, verb: Verb, hook: &Hook) -> Option<(&'a str, &'a Mention)> {
    let dropped = |id: MoveId| {
        let name = book
            .moves
            .get(&id)
            .filter(|declared| declared.is_dropped)
            .map(|declared| &book.name(declared.name).written)?;
        let drops_it =
            |mention: &&Mention| matches!(mention.manner, Stance::Overrides(_)) && mention.other.as_ref() == Some(name);
        Some((name.as_str(), book.relations.iter().find(drops_it)?))
    };
    let within = hook.within.iter().find_map(|group| dropped(book.groups[group.index()].own_move?));
    match verb {
        Verb::Move(id) if hook.is_direct => dropped(id),
        Verb::Action(name) if !live_clauses(book).any(|clause| book.own_effects(clause).raises.contains(&verb)) => {
            let name = &book.name(name).written;
            let called_it =
                |mention: &&Mention| matches!(&mention.manner, Stance::Overrides(calls) if calls.contains(name));
            Some((name, book.relations.iter().find(called_it)?))
        }
        _ => within,
    }
}

/// All but the moves that were dropped.
fn live_clauses(book: &Rulebook) -> impl Iterator<Item = ClauseId> {
    let dropped: Vec<ClauseId> =
        book.moves.values().filter(|declared| declared.is_dropped).map(|declared| declared.clause).collect();
    book.clause_ids().filter(move |clause| !dropped.contains(clause))
}

pub fn unreached_moves(book: &Rulebook) -> Vec<Diagnostic> {
    let is_replaced = |clause: &ClauseId| book.turns.iter().rev().skip(1).any(|turn| turn.clause == *clause);
    let mut sources: Vec<ClauseId> = live_clauses(book).filter(|clause| !is_replaced(clause)).collect();
    sources.retain(|clause| book.moves.values().all(|declared| declared.clause != *clause));
    let mut groups: Vec<GroupId> = book.turns.is_empty().then_some(Rulebook::MOVES).into_iter().collect();
    let mut unreached: Vec<MoveId> = book.moves_in_force().map(|(id, _)| id).collect();
    while !(sources.is_empty() && groups.is_empty()) {
        for own in sources.drain(..).map(|clause| book.own_effects(clause)) {
            groups.extend(own.plays.iter().chain(&own.goes_on_to).chain(&own.asks_about));
        }
        for id in groups.drain(..).flat_map(|group| book.members(group)) {
            sources.extend(unreached.extract_if(.., |other| other == id).map(|id| book.moves[&id].clause));
        }
    }
    let warning = |id: MoveId| {
        let name = book.name(book.moves[&id].name);
        let group = book.groups.iter().find(|group| group.own_move.is_none() && group.members.contains(&id));
        let place = group.map_or(String::new(), |group| format!(", or its group `{}`", group.name));
        let warning =
            Diagnostic::warning(name.span, format!("no `play` or `then` ever offers `{}`{place}", name.written));
        warning.hint("put it in a group that is played, such as `moves`, or offer it with `play`")
    };
    unreached.into_iter().map(warning).collect()
}

pub fn trailing_needs(book: &Rulebook) -> Vec<Diagnostic> {
    let mut blocks: Vec<&[Statement]> = book.blocks().map(|(_, block)| block).collect();
    book.walk_statements(&mut |_, statement| blocks.extend(statement.blocks()));
    let does_nothing =
        |statement: &&Statement| matches!(statement.kind, StatementKind::Need(_) | StatementKind::Let(..));
    let last = blocks.into_iter().flat_map(|block| block.iter().rev().take_while(does_nothing));
    let warning = |need: &Statement| {
        let warning = Diagnostic::warning(
            need.span,
            "this `need` refuses nothing, as it only skips what follows, and nothing does",
        );
        warning.hint("put it before the move's first action; to judge the position after the move, write `afterwards`")
    };
    last.filter(|statement| matches!(statement.kind, StatementKind::Need(_))).map(warning).collect()
}
