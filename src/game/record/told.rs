//! What a viewer is told in a log: the events that they see, and the things that they see go by face down.

use super::Match;
use crate::Viewer;
use model::{Event, Happening};

impl Match {
    /// As [`Self::events_at`], with what comes or goes unseen in a store whose size shows. That is left out where one
    /// decision both fills and empties a store, since its size then does not tell how much. These counts go by sort, so
    /// only their sums may be shown.
    #[doc(hidden)]
    pub fn told_at(&self, moment: usize, viewer: Viewer) -> Vec<Event> {
        let (game, after, all) = (self.plain(), &self.moments[moment].plain_state, self.all_events_at(moment));
        if !game.info().has_secrets || game.info().unseen_move.is_some() {
            return self.events_at(moment, viewer);
        }
        let sight = game.sight(after, viewer);
        let is_closed = |name: &str| {
            sight.schema.stores.iter().any(|it| it.name == name && it.shows_size && !sight.sees(it.secrecy, it.owner))
        };
        let mut told = Vec::new();
        let decisions = all.chunk_by(|_, next| !matches!(next.what, Happening::Decided { .. }));
        for (event, alongside) in
            decisions.flat_map(apart_from_a_draw).flat_map(|events| events.iter().map(move |event| (event, events)))
        {
            let unseen = change_in(event).filter(|&(store, change)| {
                let mut changes = alongside.iter().filter_map(change_in);
                is_closed(store) && changes.all(|(other, more)| other != store || more.signum() == change.signum())
            });
            let Some((store, change)) = unseen else {
                told.extend(game.visible_events(after, std::slice::from_ref(event), viewer));
                continue;
            };
            told.push(Event::new(
                event.clause,
                Happening::StoredFaceDown { store: store.to_owned(), token: None, change },
            ));
        }
        told
    }
}

/// A decision's events, up to where the thing that chance drew has arrived, and after. Everybody sees that one is drawn.
fn apart_from_a_draw(events: &[Event]) -> [&[Event]; 2] {
    let is_chance = matches!(events[0].what, Happening::Decided { by: None, .. });
    let arrival = (0..events.len()).filter(|&place| change_in(&events[place]).is_some()).nth(1);
    events.split_at(arrival.filter(|_| is_chance).map_or(0, |place| place + 1)).into()
}

fn change_in(event: &Event) -> Option<(&str, i64)> {
    match &event.what {
        Happening::Stored { store, change, .. } | Happening::StoredFaceDown { store, change, .. } => {
            Some((store, *change))
        }
        _ => None,
    }
}
