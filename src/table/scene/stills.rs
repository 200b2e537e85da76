//! Views of a game that are those of no moment: part of the way through one, or just after a step that waits to be confirmed.

use super::viewpoint::Viewpoint;
use display::piles::style_of;
use game::record::Match;
use game::{State, Status, View};
use model::{Arg, Decision, Event, Happening, Info};
use std::ops::Range;

/// A turn whose last step has yet to be played.
pub struct Unconfirmed {
    pub decisions: Vec<Decision>,
    /// On the plain program.
    pub state: State,
    pub awaits_chance: bool,
}

/// `None` unless these decisions end a turn of several steps, and nothing is drawn on the way. In a game with secrets,
/// the answer is itself one.
pub fn unconfirmed(played: &Match, texts: &[String]) -> Option<Unconfirmed> {
    let (game, asked) = (played.plain(), played.prompt()?);
    let (mut state, mut events, mut decisions) = (played.now().plain_state.clone(), Vec::new(), Vec::new());
    for text in texts {
        matches!(game.status(&state), Status::Decide(prompt) if prompt.seat == asked.seat).then_some(())?;
        let decision = game.legal(&state).ok()?.into_iter().find(|decision| game.decision_text(decision) == *text)?;
        let (next, more) = game.apply_traced(&state, &decision).ok()?;
        state = next;
        events.extend(more);
        decisions.push(decision);
    }
    let end = events.iter().position(|event| matches!(event.what, Happening::TurnBegan(_)))?;
    let is_a_step = |event: &&Event| matches!(event.what, Happening::Decided { by, decision, .. } if by == Some(asked.player) && decision != Decision::STOP);
    let steps = events[..end].iter().filter(is_a_step).count() + usize::from(played.has_step_to_take_back());
    let status = game.status(&state);
    // To stop or to pass is itself to confirm.
    let is_held = steps > 1 && !decisions.last()?.action.is_built_in() && status.outcome().is_none();
    is_held.then_some(Unconfirmed { decisions, state, awaits_chance: status == Status::Chance })
}

/// The first of some events that clears away what nobody has had a look at: the last position of a game, or a card or
/// a die that has only just come.
pub fn clearing(info: &Info, events: &[Event]) -> Option<usize> {
    let (mut chosen, mut come) = (Vec::new(), Vec::new());
    let swept = events.iter().position(|event| match &event.what {
        Happening::Decided { decision, .. } => {
            chosen.extend_from_slice(decision.args());
            false
        }
        Happening::Stored { store, token, change: 1.. } => {
            let as_number = info.word(*token).parse().ok().map(Arg::Number);
            let was_chosen = chosen.iter().any(|&arg| arg == Arg::Word(*token) || Some(arg) == as_number);
            come.extend((was_chosen && style_of(info, store).is_some()).then_some((store, *token)));
            false
        }
        Happening::Stored { store, token, .. } => come.contains(&(store, *token)),
        _ => false,
    });
    // A trick is gathered card by card.
    let is_taking = |event: &&Event| matches!(event.what, Happening::Stored { .. } | Happening::Fired);
    let swept = swept.map(|swept| {
        let same_clause =
            events[..swept].iter().rev().take_while(|it| is_taking(it) && it.clause == events[swept].clause);
        let is_leaving = |it: &Event| matches!(it.what, Happening::Stored { change: ..0, .. });
        (swept - same_clause.count()..swept).find(|&index| is_leaving(&events[index])).unwrap_or(swept)
    });
    events.iter().position(|event| event.what == Happening::NewGame).or(swept)
}

/// The view just before the first such clearing in some moments.
pub fn before_clearing(viewpoint: &Viewpoint, mut moments: Range<usize>) -> Option<View> {
    let (played, info) = (viewpoint.played, viewpoint.played.game().info());
    let moment = moments.find(|&moment| clearing(info, &viewpoint.events_at(moment)).is_some())?;
    let (before, decision) = (&played.moments()[moment - 1].plain_state, played.moments()[moment].decision?);
    // A resignation clears the board as it stood.
    let still = played.plain().still(before, &decision, viewpoint.viewer(), |events| clearing(info, events));
    still.or_else(|| Some(viewpoint.view_at(moment - 1)))
}
