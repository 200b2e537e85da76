//! Replays a game on the plain program, to see which rules took part.

use super::game_record::Sightings;
use crate::game::{Fault, Game, State};
use crate::model::{Cell, ClauseId, ClauseRole, Decision, Event, Happening, Info, RefusalKind};
use std::collections::{BTreeMap, BTreeSet};

/// The most characters of a clause that name an ending.
const ENDING_LENGTH: usize = 60;

pub(super) fn watch(plain: &Game, decisions: &[Decision]) -> Result<Sightings, Fault> {
    let info = plain.info();
    let mut seen = Sightings::default();
    let (mut state, events) = plain.start_traced(None)?;
    seen.note(plain, &events, Vec::new());
    seen.cells.clear();
    for decision in decisions {
        let narrowing = clauses_that_shape_the_choice(plain, &state)?;
        let (after, events) = plain.apply_traced(&state, decision)?;
        seen.note(plain, &events, narrowing);
        state = after;
    }
    // Where no piece ever moves, as when seeds are sown, the cells that the players chose say the most.
    if seen.cells.is_empty() {
        decisions.iter().flat_map(Decision::cells).for_each(|cell| seen.visit(info, cell));
    }
    Ok(seen)
}

/// Prohibitions, obligations and redefinitions do their work before a decision, and leave no event.
fn clauses_that_shape_the_choice(plain: &Game, state: &State) -> Result<Vec<ClauseId>, Fault> {
    let has = |roles: &[ClauseRole]| plain.info().clauses.iter().any(|clause| roles.contains(&clause.role));
    let mut clauses = if has(&[ClauseRole::Redefinition]) { plain.redefinitions_used(state)? } else { Vec::new() };
    if has(&[ClauseRole::Forbid, ClauseRole::Must, ClauseRole::Afterwards]) {
        let refusals = plain.refusals(state)?.into_iter();
        let by_rules = refusals.filter(|refusal| !matches!(refusal.kind, RefusalKind::Need | RefusalKind::Choice));
        clauses.extend(by_rules.map(|refusal| refusal.clause));
    }
    Ok(clauses)
}

impl Sightings {
    fn note(&mut self, plain: &Game, events: &[Event], mut clauses: Vec<ClauseId>) {
        let info = plain.info();
        for event in events {
            clauses.push(event.clause);
            match &event.what {
                Happening::Decided { by: Some(_), decision, .. } => {
                    count(&mut self.moves, &info.moves[decision.action.index()].name);
                }
                Happening::Moved { to, .. } => self.visit(info, *to),
                Happening::Placed(piece) => self.visit(info, piece.cell),
                Happening::Swapped(one, other) => [one, other].iter().for_each(|piece| self.visit(info, piece.cell)),
                Happening::Finished(_) => self.ending = Some(ending_name(plain, event.clause)),
                _ => {}
            }
        }
        let rules: BTreeSet<_> = clauses.iter().map(|clause| info.clauses[clause.index()].rule).collect();
        for rule in rules.into_iter().map(|rule| &info.rules[rule]).filter(|rule| !rule.is_top_level) {
            count(&mut self.rules, &rule.name);
        }
    }

    fn visit(&mut self, info: &Info, cell: Cell) {
        count(&mut self.cells, &info.cells[cell.index()].name);
    }
}

fn count(counts: &mut BTreeMap<String, u32>, name: &str) {
    match counts.get_mut(name) {
        Some(count) => *count = count.saturating_add(1),
        None => drop(counts.insert(name.to_string(), 1)),
    }
}

/// The rule's name and the head of its clause: `victory: after remove(piece) when piece is white`.
fn ending_name(plain: &Game, clause: ClauseId) -> String {
    let clause = &plain.info().clauses[clause.index()];
    let file = plain.recipe().files.get(usize::from(clause.span.file));
    let text = file.and_then(|file| file.text.get(clause.span.start as usize..clause.span.end as usize)).unwrap_or("");
    let code = text.lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
    let mut head = code.collect::<Vec<_>>().join(" ").split('{').next().unwrap_or("").trim().to_string();
    if let Some((cut, _)) = head.char_indices().nth(ENDING_LENGTH) {
        head.replace_range(cut.., "...");
    }
    format!("{}: {head}", plain.info().rules[clause.rule].name)
}
