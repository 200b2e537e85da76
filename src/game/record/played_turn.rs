//! A match's events, sorted into numbered turns.

use super::{Ending, Match, Moment, TurnNumber};
use model::{ClauseId, ClauseRole, Decision, Event, Happening, Info, Player};
use std::ops::Range;

pub struct PlayedTurn {
    pub number: TurnNumber,
    pub parts: Vec<TurnPart>,
}

/// A decision and what came of it, or what happened before a turn's first decision.
pub struct TurnPart {
    pub moment: usize,
    pub made: Option<MadeDecision>,
    pub events: Vec<Event>,
}

#[derive(Clone, Copy)]
pub struct MadeDecision {
    /// `None` for chance.
    pub by: Option<Player>,
    pub decision: Decision,
    pub at_once: bool,
    /// The clause that asked for it.
    pub clause: ClauseId,
}

impl Match {
    /// The turns, or parts of turns, in some moments.
    #[doc(hidden)]
    pub fn turns_in(&self, moments: Range<usize>, events_at: impl Fn(usize) -> Vec<Event>) -> Vec<PlayedTurn> {
        let mut turns = Vec::new();
        let mut turn = PlayedTurn { number: self.moments[moments.start.saturating_sub(1)].number, parts: Vec::new() };
        for moment in moments {
            let events = events_at(moment);
            // A game that ends as a turn begins was ended by the turn before.
            let ends_in = |later: &[Event]| {
                let next = later.iter().find(|event| {
                    matches!(event.what, Happening::Decided { .. } | Happening::Finished(_) | Happening::NewGame)
                });
                next.is_some_and(|event| !matches!(event.what, Happening::Decided { .. }))
            };
            for (index, event) in events.iter().enumerate() {
                match event.what {
                    Happening::TurnBegan(_) if ends_in(&events[index..]) => {}
                    Happening::TurnBegan(player) => {
                        let number = TurnNumber { player, ..self.moments[moment].number };
                        turns.push(std::mem::replace(&mut turn, PlayedTurn { number, parts: Vec::new() }));
                    }
                    Happening::Decided { by, decision, at_once } => {
                        let made = MadeDecision { by, decision, at_once, clause: event.clause };
                        turn.parts.push(TurnPart { moment, made: Some(made), events: Vec::new() });
                    }
                    _ => match turn.parts.last_mut().filter(|part| part.moment == moment) {
                        Some(part) => part.events.push(event.clone()),
                        None => turn.parts.push(TurnPart { moment, made: None, events: vec![event.clone()] }),
                    },
                }
            }
        }
        turns.push(turn);
        turns.retain(|turn| !turn.parts.is_empty());
        turns
    }

    /// That of the turn which is under way at a moment or, where the last turn ended the game, which would have come next.
    #[doc(hidden)]
    pub fn turn_to_play(&self, moment: usize) -> TurnNumber {
        let (Moment { number, state, .. }, events) = (&self.moments[moment], self.all_events_at(moment));
        let mut latest = events.iter().rev().take_while(|event| !matches!(event.what, Happening::Decided { .. }));
        let has_begun = latest.any(|event| matches!(event.what, Happening::TurnBegan(_)));
        if moment == 0 || has_begun || state.header.result.is_none() {
            return *number;
        }
        let player = Player((number.player.0 + 1) % self.game().info().players.len() as u16);
        TurnNumber { player, round: number.round.saturating_add((player.0 == 0).into()), ..*number }
    }

    /// The clause that asks for the present decision.
    #[doc(hidden)]
    pub fn asking_clause(&self) -> Option<ClauseId> {
        self.prompt().map(|_| self.plain().0.program.site_at(self.now().plain_state.header.resume).clause)
    }

    /// The choice of several things that the player to decide is making, for that player's eyes.
    pub fn picking(&self) -> Option<model::Picking> {
        self.prompt().and_then(|_| self.plain().picking(&self.now().plain_state))
    }

    /// How people ended the game, if they did.
    #[doc(hidden)]
    pub fn ended_by(&self) -> Option<Ending> {
        self.ending
    }
}

impl TurnPart {
    /// Whether an event comes from the text of the move that was made, and not from a rule that answered it.
    pub fn is_own(&self, info: &Info, event: &Event) -> bool {
        self.made.zip(info.clauses.get(event.clause.index())).is_some_and(|(made, clause)| {
            let name = &info.moves[made.decision.action.index()].name;
            clause.role == ClauseRole::Move && clause.subjects.first() == Some(name)
        })
    }
}
