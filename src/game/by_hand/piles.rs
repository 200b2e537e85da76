//! Things that go from pile to pile by hand. In a pile that is in order, they come off the top and go on it.

use super::editing::changed;
use super::words::{BOX, UNSEEN};
use crate::piles::UNDRAWN;
use crate::{Fault, Game, Position, State};
use model::{Decision, Random};

impl Game {
    pub(super) fn send(&self, position: &mut Position, thing: &str, from: &str, to: &str) -> Result<(), Fault> {
        // Only a bot's guess at a game is sent a thing that it did not see.
        let thing = if thing == UNSEEN { drawn(position, from, &mut Random::new(0))? } else { thing.to_owned() };
        for (store, change) in [(from, "-1"), (to, "1")].into_iter().filter(|(store, _)| *store != BOX) {
            let count = position.stores.entry(store.to_owned()).or_default().entry(thing.clone()).or_default();
            *count = changed(*count, change)?;
        }
        if let Some(pile) = position.state.piles.get_mut(from) {
            let topmost = |name: &str| pile.iter().rposition(|text| name_in(text) == name);
            if let Some(place) = topmost(&thing).or_else(|| topmost(UNDRAWN)) {
                pile.remove(place);
            }
        }
        if self.0.program.schema.stores.iter().any(|store| store.name == to && store.order.is_some()) {
            position.state.piles.entry(to.to_owned()).or_default().push(thing);
        }
        Ok(())
    }

    /// The same move, with a thing that is to be taken without looking now drawn.
    pub(crate) fn with_thing_drawn(
        &self,
        state: &State,
        made: Decision,
        random: &mut Random,
    ) -> Result<Decision, Fault> {
        match &self.hand_words(&made)[..] {
            [verb, thing, from, to] if verb == "send" && thing == UNSEEN => {
                let thing = drawn(&self.position(&State { turn_start: None, ..state.clone() }), from, random)?;
                self.hand_move(&format!("send {thing} {from} {to}"))
            }
            _ => Ok(made),
        }
    }
}

/// The top thing, or else one of those whose places chance has yet to give.
fn drawn(position: &Position, store: &str, random: &mut Random) -> Result<String, Fault> {
    let placed: Vec<&str> = position.state.piles.get(store).into_iter().flatten().map(|text| name_in(text)).collect();
    if let Some(&top) = placed.last().filter(|&&top| top != UNDRAWN) {
        return Ok(top.to_owned());
    }
    let mut loose: Vec<(&String, u32)> = Vec::new();
    for (name, &count) in position.stores.get(store).into_iter().flatten() {
        let copies = count.saturating_sub(placed.iter().filter(|&&other| other == name.as_str()).count() as u64);
        loose.extend((copies > 0).then_some((name, copies.min(u16::MAX.into()) as u32)));
    }
    if loose.is_empty() {
        return Err(Fault::new("there is nothing there to take"));
    }
    Ok(loose[random.by_weight(|| loose.iter().map(|&(_, copies)| copies))].0.clone())
}

/// `ace`, in `ace face down`.
fn name_in(text: &str) -> &str {
    text.split(' ').next().unwrap_or(text)
}
