//! `goes before`, `goes after`, `goes first` and `goes last`: the order in which rules have their say.

use super::findings::Findings;
use super::rulebook::{Rulebook, RunningOrder};
use super::select::Selection;
use crate::syntax::ast::{ClauseKind, Goes};
use model::ClauseId;
use model::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

/// One rule's word on where it goes.
struct PlaceInLine {
    rule: usize,
    is_early: bool,
    /// `None` for all the others.
    other: Option<usize>,
    span: Span,
}

pub fn settle(book: &mut Rulebook, selection: &Selection, findings: &mut Findings) {
    let claims = claims(book, selection);
    let owners: Vec<usize> = selection.clauses.iter().map(|&(rule, _)| rule).collect();
    let mut places = |line: Vec<usize>| {
        let line = lined_up(line, &owners, &claims).unwrap_or_else(|(line, span)| {
            let error = Diagnostic::error(span, "this order and the others that are asked for go round in a circle");
            findings.refuse(error.hint("leave out one `goes`"));
            line
        });
        let mut places = vec![0; line.len()];
        line.into_iter().enumerate().for_each(|(place, clause)| places[clause] = place);
        places
    };
    let order = RunningOrder {
        of_effects: places((0..owners.len()).collect()),
        of_replacements: places((0..owners.len()).rev().collect()),
    };
    let place = |clause: ClauseId| order.of_effects[clause.index()];
    book.setups.sort_by_key(|script| place(script.clause));
    book.rounds.sort_by_key(|script| place(script.clause));
    book.setup_turns.sort_by_key(|turn| place(turn.script.clause));
    book.when_stuck.sort_by_key(|script| place(script.clause));
    book.endings.sort_by_key(|ending| (ending.is_last, place(ending.script.clause)));
    for definition in book.definitions.values_mut().filter(|definition| definition.layers.len() > 1) {
        definition.layers[1..].sort_by_key(|layer| std::cmp::Reverse(order.of_replacements[layer.clause.index()]));
    }
    book.order = order;
}

/// An order against a rule that is not loaded asks for nothing.
fn claims(book: &Rulebook, selection: &Selection) -> Vec<PlaceInLine> {
    let named = book.rules.iter().enumerate().filter(|(_, rule)| !rule.is_top_level);
    let rules: FxHashMap<&str, usize> = named.map(|(index, rule)| (rule.name.as_str(), index)).collect();
    let mut claims = Vec::new();
    for &(rule, clause) in &selection.clauses {
        let ClauseKind::Goes(Goes { is_early, rules: others }) = &clause.kind else { continue };
        let claim = |other, span| PlaceInLine { rule, is_early: *is_early, other, span };
        if others.is_empty() {
            claims.push(claim(None, clause.span));
        }
        claims.extend(others.iter().filter_map(|name| Some(claim(Some(*rules.get(name.text.as_str())?), name.span))));
    }
    claims.sort_by_key(|claim| claim.other.is_some());
    claims
}

/// The rule that asks is the one that moves, so that the others keep their order wherever they can.
fn lined_up(mut line: Vec<usize>, owners: &[usize], claims: &[PlaceInLine]) -> Result<Vec<usize>, (Vec<usize>, Span)> {
    for claim in claims {
        let is_other =
            |clause: &usize| owners[*clause] != claim.rule && claim.other.is_none_or(|other| owners[*clause] == other);
        let passed = match claim.is_early {
            true => line.iter().position(is_other).map(|first| first..line.len()),
            false => line.iter().rposition(is_other).map(|last| 0..last + 1),
        };
        line[passed.unwrap_or_default()].sort_by_key(|&clause| (owners[clause] == claim.rule) != claim.is_early);
    }
    // One move may have undone another.
    let mut waits_for: FxHashMap<usize, Vec<(usize, Span)>> = FxHashMap::default();
    for (claim, other) in claims.iter().filter_map(|claim| Some((claim, claim.other?))) {
        let (earlier, later) = if claim.is_early { (claim.rule, other) } else { (other, claim.rule) };
        waits_for.entry(later).or_default().push((earlier, claim.span));
    }
    let mut left: FxHashMap<usize, usize> = FxHashMap::default();
    owners.iter().for_each(|&rule| *left.entry(rule).or_default() += 1);
    let (mut done, mut waiting) = (Vec::new(), Vec::new());
    for &clause in &line {
        waiting.push(clause);
        let hindrance = |left: &FxHashMap<usize, usize>, clause: usize| {
            let earlier = waits_for.get(&owners[clause]).into_iter().flatten();
            earlier.filter(|(rule, _)| left.get(rule).is_some_and(|&count| count > 0)).map(|&(_, span)| span).next()
        };
        while let Some(ready) = waiting.iter().position(|&clause| hindrance(&left, clause).is_none()) {
            let clause = waiting.remove(ready);
            left.entry(owners[clause]).and_modify(|count| *count -= 1);
            done.push(clause);
        }
        if let (true, Some(&stuck)) = (Some(&clause) == line.last(), waiting.last()) {
            return Err((line.clone(), hindrance(&left, stuck).unwrap_or_default()));
        }
    }
    Ok(done)
}
