//! A house rule that hooks one move or action by name, while something else that is loaded does the same thing.

use super::files::FileFacts;
use language::check::rulebook::Hook;
use language::check::tree::{GroupId, GuardItem, Verb};
use language::check::{Primitive, Rulebook};
use model::source::{Diagnostic, Span};
use model::{ClauseId, ClauseRole, MoveId};
use std::collections::BTreeSet;

/// What a hook misses.
struct MissedMove {
    hooked: String,
    other: ClauseId,
    hint: String,
}

pub fn warnings(files: &FileFacts, book: &Rulebook) -> Vec<Diagnostic> {
    let hooks = book.all_hooks().filter(|(_, hook)| hook.is_direct && files.is_house_rule(book.span_of(hook.clause)));
    let warnings = hooks.filter_map(|(verb, hook)| {
        let MissedMove { hooked, other, hint } = match verb {
            Verb::Move(id) => twin_move(files, book, id, hook),
            _ if !hook.within.is_empty() => twin_in_group(book, verb, hook),
            Verb::Primitive(Primitive::Go) => swapper(book, hook),
            _ => None,
        }?;
        let (own, theirs) = (head_of(book, hook.clause), head_of(book, other));
        let [rule, other_rule] = [hook.clause, other].map(|clause| &book.rule_of(clause).name);
        let twin =
            book.clauses[other.index()].subjects.first().filter(|_| book.moves.values().any(|it| it.clause == other));
        let message =
            format!("`{rule}` hooks `{hooked}`, but not `{}`, which does the same", twin.unwrap_or(other_rule));
        let warning = match files.watches(own) {
            true => Diagnostic::warning(own, message).note(theirs, "it slips past"),
            false => Diagnostic::warning(theirs, message).note(own, "the hook is here"),
        };
        Some(warning.hint(hint))
    });
    warnings.collect()
}

/// The start of a clause, so that a message does not quote all of it.
fn head_of(book: &Rulebook, clause: ClauseId) -> Span {
    let declared = book.moves.values().find(|declared| declared.clause == clause);
    declared.map_or(book.span_of(clause), |declared| book.name(declared.name).span)
}

/// The moves of other rules that are in force, but for those that the hook's own rule has a hook on.
fn overlooked<'a>(book: &'a Rulebook, hook: &'a Hook) -> impl Iterator<Item = MoveId> {
    let is_known = move |id: MoveId| {
        let is_on_it = |other: &Hook| {
            book.rule_number(other.clause) == book.rule_number(hook.clause)
                && (other.is_direct || other.clause == hook.clause)
        };
        book.rule_number(book.moves[&id].clause) == book.rule_number(hook.clause)
            || book.hooks_on(Verb::Move(id)).iter().any(is_on_it)
    };
    book.moves_in_force().map(|(id, _)| id).filter(move |&id| !is_known(id))
}

/// A group, other than `moves`, that holds both.
fn shared_group(book: &Rulebook, one: MoveId, other: MoveId) -> Option<&str> {
    let mut groups =
        (0..).map(GroupId).zip(&book.groups).filter(|(id, _)| *id != Rulebook::MOVES).map(|(_, group)| group);
    groups.find(|group| group.members.contains(&one) && group.members.contains(&other)).map(|group| group.name.as_str())
}

fn twin_move(files: &FileFacts, book: &Rulebook, hooked: MoveId, hook: &Hook) -> Option<MissedMove> {
    // A rule's own action is only a way to write its move.
    let raises = |id: MoveId| -> BTreeSet<Verb> {
        let own_rule = book.name(book.moves[&id].name).rule;
        let is_shared = |verb: &Verb| !matches!(verb, Verb::Action(name) if book.name(*name).rule == own_rule);
        book.effects(book.moves[&id].clause).raises.iter().copied().filter(is_shared).collect()
    };
    let is_own = book.rule_number(book.moves[&hooked].clause) == book.rule_number(hook.clause);
    // Moves that take a piece somewhere are alike whatever else they choose.
    let choices =
        |id: MoveId| book.moves[&id].guard.iter().filter(|item| matches!(item, GuardItem::Choose(..))).count();
    let travels = raises(hooked).contains(&Verb::Primitive(Primitive::Go));
    let is_alike = |&other: &MoveId| {
        let does_the_same = !raises(hooked).is_empty() && raises(hooked).is_subset(&raises(other));
        !is_own && does_the_same && (travels || choices(other) == choices(hooked))
    };
    overlooked(book, hook).filter(is_alike).find_map(|other| {
        let (name, clause) = (book.verb_name(Verb::Move(hooked)), book.moves[&other].clause);
        let hint = match shared_group(book, hooked, other) {
            Some(group) => format!("hook the group `{group}`, which holds both"),
            None if files.is_house_rule(book.span_of(clause)) && raises(hooked) == raises(other) => {
                format!("hook what happens, such as `arrive` or `capture`; if only this move is meant, add `in {name}` to that")
            }
            None => return None,
        };
        Some(MissedMove { hooked: name.into(), other: clause, hint })
    })
}

fn twin_in_group(book: &Rulebook, verb: Verb, hook: &Hook) -> Option<MissedMove> {
    let is_covered = |id: &MoveId| hook.within.iter().any(|&group| book.members(group).contains(id));
    let mut others = overlooked(book, hook)
        .filter(|id| !is_covered(id) && book.effects(book.moves[id].clause).raises.contains(&verb));
    others.find_map(|other| {
        let named = hook.within.iter().filter_map(|group| book.groups[group.index()].own_move);
        named.into_iter().find_map(|hooked| {
            let hint = format!("write `in {}`, the group that holds both", shared_group(book, hooked, other)?);
            let hooked = format!("{} in {}", book.verb_name(verb), book.verb_name(Verb::Move(hooked)));
            Some(MissedMove { hooked, other: book.moves[&other].clause, hint })
        })
    })
}

fn swapper(book: &Rulebook, hook: &Hook) -> Option<MissedMove> {
    let swap = Verb::Primitive(Primitive::Swap);
    let has_thought_of_it =
        book.hooks_on(swap).iter().any(|other| book.rule_number(other.clause) == book.rule_number(hook.clause));
    let swaps = |&clause: &ClauseId| {
        book.rule_number(clause) != book.rule_number(hook.clause)
            && book.clauses[clause.index()].role != ClauseRole::Action
            && book.effects(clause).raises.contains(&swap)
    };
    let other = book.clause_ids().find(swaps).filter(|_| !has_thought_of_it)?;
    Some(MissedMove {
        hooked: "go".into(),
        other,
        hint: "a swap is no `go`; hook `arrive` or `leave`, which cover both".into(),
    })
}
