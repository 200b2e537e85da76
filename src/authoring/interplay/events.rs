//! Tells from the events of one decision what the two rules did.

use super::act::{ActKind, RuleAct};
use super::party::{RuleProfile, owners};
use super::pieces::{PieceSpot, Roster};
use game::{Game, State};
use language::check::effects::Part;
use model::{ClauseId, ClauseInfo, ClauseRole, Decision, Event, Happening, NameKind};
use std::cell::OnceCell;

pub struct EventReader<'a> {
    pub game: &'a Game,
    pub profiles: &'a [RuleProfile; 2],
    /// Before the decision and after it.
    pub states: [&'a State; 2],
    pub ply: usize,
    /// The places among the events of handlers that fired, and called nothing.
    pub idle: &'a [usize],
}

#[derive(Default)]
pub struct EventSummary {
    pub acts: Vec<RuleAct>,
    /// How many events were those of other named rules.
    pub clutter: usize,
}

impl EventReader<'_> {
    /// Brings the roster up to date on the way.
    pub fn read(&self, events: &[Event], roster: &mut Roster, mut turn: u64) -> EventSummary {
        let info = self.game.info();
        let mut summary = EventSummary::default();
        let changed = OnceCell::new();
        // Where the last thing happened, which is what an `after` handler answers.
        let mut last_spots: Vec<PieceSpot> = Vec::new();
        // Calls whose first effect is yet to come.
        let mut calls: Vec<RuleAct> = Vec::new();
        for (index, event) in events.iter().enumerate() {
            let mut spots = roster.follow(&event.what, owners(self.profiles));
            let mut side = self.profiles.iter().position(|profile| profile.owns(info, event.clause));
            let clause = info.clauses.get(event.clause.index());
            let is_answer = clause.is_some_and(|clause| clause.role == ClauseRole::After);
            let kind = match &event.what {
                Happening::TurnBegan(_) => {
                    summary.acts.append(&mut calls);
                    turn += 1;
                    continue;
                }
                Happening::ExtraTurn(_) | Happening::TurnSkipped(_) => continue,
                Happening::Fired => {
                    let Some(side) = side.filter(|_| clause.is_some_and(is_handler)) else { continue };
                    let act = |kind, spots| RuleAct { side, kind, turn, ply: self.ply, spots };
                    let is_words = |event: &&Event| matches!(event.what, Happening::Said(_) | Happening::Ending { .. });
                    let later = if self.idle.contains(&index) { &[] } else { &events[index + 1..] };
                    // A forbid on `arrive` or `leave` stops an action that it does not name.
                    let stopped = later.first().filter(|next| matches!(next.what, Happening::Skipped(_)));
                    let called = || self.called_by(event.clause, later.iter().find(|it| !is_words(it)));
                    if let Some(action) = stopped.map(|next| next.clause).or_else(called) {
                        let kind = ActKind::Calls { handler: event.clause, action, event: index };
                        calls.push(act(kind, if is_answer { last_spots.clone() } else { Vec::new() }));
                    } else if self.works_unseen(event.clause, &changed) {
                        summary.acts.push(act(ActKind::RunsUnseen(event.clause), Vec::new()));
                    }
                    continue;
                }
                Happening::Decided { decision: Decision::STOP, .. } | Happening::Said(_) | Happening::Ending { .. } => {
                    continue;
                }
                Happening::Decided { decision, .. } => {
                    // A `turn` offers everybody's moves, and makes none of them its own.
                    let offers_it = side.filter(|_| clause.is_none_or(|clause| clause.role != ClauseRole::Turn));
                    side = self.profiles.iter().position(|it| it.own_moves.contains(&decision.action)).or(offers_it);
                    ActKind::Causes(event.clause, index)
                }
                Happening::Marked { mark, .. } if self.is_fleeting(&info.words[mark.index()]) => {
                    spots.clear();
                    ActKind::RunsUnseen(event.clause)
                }
                Happening::Finished(_) if is_answer => {
                    spots.clone_from(&last_spots);
                    ActKind::Causes(event.clause, index)
                }
                _ => ActKind::Causes(event.clause, index),
            };
            if !spots.is_empty() {
                last_spots.clone_from(&spots);
            }
            if !matches!(event.what, Happening::Replaced(_)) {
                // An effect of the caller's own speaks for the call.
                let others = calls.drain(..).filter(|call| Some(call.side) != side);
                summary.acts.extend(others.map(|call| RuleAct { spots: [&spots[..], &call.spots].concat(), ..call }));
            }
            match side {
                Some(side) => summary.acts.push(RuleAct { side, kind, turn, ply: self.ply, spots }),
                None => {
                    summary.clutter +=
                        usize::from(kind.shows() && clause.is_some_and(|it| !info.rules[it.rule].is_top_level))
                }
            }
        }
        summary.acts.append(&mut calls);
        summary
    }

    /// The action that a handler began with, or the clause that caught that action, going by the next event.
    fn called_by(&self, handler: ClauseId, next: Option<&Event>) -> Option<ClauseId> {
        use ClauseRole::{Action, Before, Forbid, Instead};
        let next = next.filter(|next| matches!(next.what, Happening::Fired | Happening::Skipped(_)))?;
        let clause = self.game.info().clauses.get(next.clause.index())?;
        // What the handler hooks may just be going ahead.
        let book = self.game.rulebook();
        let is_called = |action: &String| {
            !book.clauses[handler.index()].subjects.contains(action)
                && book.own_effects(handler).raises.iter().any(|verb| book.verb_name(*verb) == action)
        };
        (matches!(clause.role, Action | Before | Forbid | Instead) && clause.subjects.iter().any(is_called))
            .then_some(next.clause)
    }

    fn is_fleeting(&self, mark: &str) -> bool {
        self.game.info().names.iter().any(|name| name.is_fleeting && name.name == mark)
    }

    /// Without their owners' names.
    fn changed_variables(&self) -> Vec<String> {
        let [before, after] = self.states.map(|state| self.game.position(state).state.vars);
        let changed = before.keys().chain(after.keys()).filter(|name| before.get(*name) != after.get(*name));
        changed.filter_map(|name| name.rsplit('.').next().map(str::to_owned)).collect()
    }

    /// Whether a handler that ran has done something for which there is no event.
    fn works_unseen(&self, handler: ClauseId, changed: &OnceCell<Vec<String>>) -> bool {
        let book = self.game.rulebook();
        let effects = book.effects(handler);
        let mut variables =
            effects.names_written().map(|name| book.name(name)).filter(|name| name.kind == NameKind::Variable);
        effects.ends_chain
            || effects.writes.contains(&Part::Turns)
            || variables.any(|name| changed.get_or_init(|| self.changed_variables()).contains(&name.text))
    }
}

/// An `instead of` always leaves an event of its own.
fn is_handler(clause: &ClauseInfo) -> bool {
    matches!(clause.role, ClauseRole::Before | ClauseRole::After | ClauseRole::Stuck | ClauseRole::Ending)
}
