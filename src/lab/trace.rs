//! Replays a game on the plain program, to see which rules took part.

use super::contrast::head_of;
use super::game_record::{ClauseUse, RuleActivity};
use display::places;
use game::{Account, Fault, Game, Status};
use model::ordering::IntoTree;
use model::{Cell, ClauseId, Decision, Event, Happening, Info};
use std::collections::{BTreeMap, BTreeSet};

/// `clauses` are those to be followed one by one, with their names.
pub(super) fn watch(
    plain: &Game,
    decisions: &[Decision],
    clauses: &BTreeMap<ClauseId, String>,
) -> Result<RuleActivity, Fault> {
    let info = plain.info();
    let mut seen = RuleActivity::default();
    let mut account = plain.start_with_account(None)?;
    seen.note(plain, &account);
    seen.follow(plain, &account, clauses, (1, None));
    seen.cells.clear();
    let mut mover = None;
    for decision in decisions {
        if let Status::Decide(prompt) = plain.status(&account.state) {
            mover = Some(prompt.seat.index());
        }
        let turn = plain.turns_played(&account.state) as u32 + 1;
        account = plain.apply_with_account(&account.state, decision)?;
        seen.note(plain, &account);
        seen.follow(plain, &account, clauses, (turn, mover));
    }
    // Where no piece ever moves, as when seeds are sown, the cells that the players chose say the most.
    if seen.cells.is_empty() {
        decisions.iter().flat_map(Decision::cells).for_each(|cell| seen.visit(info, cell));
    }
    Ok(seen)
}

impl RuleActivity {
    fn note(&mut self, plain: &Game, account: &Account) {
        let info = plain.info();
        for event in &account.events {
            match &event.what {
                Happening::Decided { by: Some(_), decision, .. } => {
                    count(&mut self.moves, &info.moves[decision.action.index()].name);
                }
                Happening::Moved { to, .. } => self.visit(info, *to),
                Happening::Placed(piece) => self.visit(info, piece.cell),
                Happening::Swapped(one, other) => [one, other].iter().for_each(|piece| self.visit(info, piece.cell)),
                Happening::Marked { cell, change: 1.., .. } if places::link(info, *cell).is_some() => {
                    self.visit(info, *cell)
                }
                Happening::Finished(_) => self.ending = Some(ending_name(plain, event.clause)),
                _ => {}
            }
        }
        let clauses = account.events.iter().map(|event| &event.clause).chain(&account.shaping);
        let rules: BTreeSet<_> = clauses.map(|clause| info.clauses[clause.index()].rule).into_tree();
        for rule in rules.into_iter().map(|rule| &info.rules[rule]).filter(|rule| !rule.is_top_level) {
            count(&mut self.rules, &rule.name);
        }
    }

    /// `doer` is the turn and the seat of the decision that the account is of.
    fn follow(
        &mut self,
        plain: &Game,
        account: &Account,
        names: &BTreeMap<ClauseId, String>,
        doer: (u32, Option<usize>),
    ) {
        if names.is_empty() {
            return;
        }
        let of_event = |event: &Event| match &event.what {
            Happening::Decided { decision, .. } => {
                plain.rulebook().moves.get(&decision.action).map_or(event.clause, |declared| declared.clause)
            }
            _ => event.clause,
        };
        // What shapes the choices does so for whoever is asked next.
        let asked = match plain.status(&account.state) {
            Status::Decide(prompt) if doer.1.is_some() => (doer.0, Some(prompt.seat.index())),
            _ => doer,
        };
        let mut acted: BTreeMap<_, _> = account.shaping.iter().map(|&clause| (clause, asked)).into_tree();
        acted.extend(account.events.iter().map(|event| (of_event(event), doer)));
        for (name, (turn, seat)) in acted.into_iter().filter_map(|(clause, doer)| Some((names.get(&clause)?, doer))) {
            self.clauses.entry(name.clone()).or_insert(ClauseUse { times: 0, turn, seat }).times += 1;
        }
    }

    fn visit(&mut self, info: &Info, cell: Cell) {
        count(&mut self.cells, &info.cells[places::ground(info, cell).index()].name);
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
    let info = plain.info();
    format!("{}: {}", info.rules[info.clauses[clause.index()].rule].name, head_of(plain, clause))
}
