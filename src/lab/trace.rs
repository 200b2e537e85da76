//! Replays a game on the plain program, to see which rules took part.

use super::game_record::RuleActivity;
use display::places;
use game::{Account, Fault, Game};
use model::ordering::IntoTree;
use model::{Cell, ClauseId, Decision, Happening, Info};
use std::collections::{BTreeMap, BTreeSet};

/// The most characters of a clause that name an ending.
const ENDING_LENGTH: usize = 60;

pub(super) fn watch(plain: &Game, decisions: &[Decision]) -> Result<RuleActivity, Fault> {
    let info = plain.info();
    let mut seen = RuleActivity::default();
    let mut account = plain.start_with_account(None)?;
    seen.note(plain, &account);
    seen.cells.clear();
    for decision in decisions {
        account = plain.apply_with_account(&account.state, decision)?;
        seen.note(plain, &account);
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
