//! Things that go from pile to pile by hand, or are turned over. In a pile that is in order, they come off the top and go on it.

use super::editing::changed;
use super::words::{BOX, UNSEEN};
use crate::piles::UNDRAWN;
use crate::{Fault, Game, Position, State};
use machine::program::Secrecy;
use model::{Decision, Random};

impl Game {
    pub(super) fn send(&self, position: &mut Position, thing: &str, from: &str, to: &str) -> Result<(), Fault> {
        // Only a bot's guess at a game is sent a thing that it did not see.
        let thing = if thing == UNSEEN { drawn(position, from, None, &mut Random::new(0))? } else { thing.to_owned() };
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

    pub(super) fn turn_over(&self, position: &mut Position, thing: &str, store: &str, up: bool) -> Result<(), Fault> {
        let (place, secrecy) = self.to_turn_over(position, thing, store, up)?;
        let declared = self.0.program.schema.stores.iter().find(|it| it.name == store);
        let facing = match up {
            true if secrecy != Secrecy::Open => " face up",
            false if declared.is_some_and(|it| it.has_faces) && secrecy != Secrecy::Hidden => " face down",
            false if secrecy == Secrecy::Open => return Err(Fault::new("no card of that pile ever lies face down")),
            _ => "",
        };
        let Some(text) = position.state.piles.get_mut(store).map(|pile| &mut pile[place]) else { return Ok(()) };
        *text = format!("{}{facing}", if thing == UNSEEN { name_in(text) } else { thing });
        Ok(())
    }

    /// The topmost place in a pile that has such a thing the other way up, and who sees that pile.
    fn to_turn_over(&self, position: &Position, thing: &str, store: &str, up: bool) -> Result<(usize, Secrecy), Fault> {
        let declared = self.0.program.schema.stores.iter().find(|it| it.name == store && it.order.is_some());
        let declared =
            declared.ok_or_else(|| Fault::new("only in a pile that is in order can a card be turned over"))?;
        let (secrecy, pile) = (declared.secrecy, position.state.piles.get(store).map_or(&[][..], Vec::as_slice));
        let can_turn = |text: &String| {
            let is_down = text.contains(" face down") || name_in(text) == UNDRAWN;
            let is_up = text.contains(" face up") || (secrecy == Secrecy::Open && !is_down);
            if up { !is_up } else { is_up || (declared.has_faces && secrecy == Secrecy::OwnerOnly && !is_down) }
        };
        let topmost = |name: &str| pile.iter().rposition(|text| can_turn(text) && name_in(text) == name);
        // What chance has just drawn for an undrawn place goes there, and not to a twin further down.
        let place =
            if thing == UNSEEN { pile.iter().rposition(can_turn) } else { topmost(thing).max(topmost(UNDRAWN)) };
        let missing = || Fault::new(format!("there is nothing there to turn face {}", if up { "up" } else { "down" }));
        Ok((place.ok_or_else(missing)?, secrecy))
    }

    /// The same move, with a thing that is to be taken without looking now drawn.
    pub(crate) fn with_thing_drawn(
        &self,
        state: &State,
        made: Decision,
        random: &mut Random,
    ) -> Result<Decision, Fault> {
        let position = || self.position(&State { turn_start: None, ..state.clone() });
        match Vec::from_iter(self.hand_words(&made).iter().map(String::as_str))[..] {
            ["send", UNSEEN, from, to] => {
                self.hand_move(&format!("send {} {from} {to}", drawn(&position(), from, None, random)?))
            }
            ["show", UNSEEN, store] => {
                let position = position();
                let (place, _) = self.to_turn_over(&position, UNSEEN, store, true)?;
                self.hand_move(&format!("show {} {store}", drawn(&position, store, Some(place), random)?))
            }
            _ => Ok(made),
        }
    }
}

/// The thing in some place, by default the top; or else one of those whose places chance has yet to give.
fn drawn(position: &Position, store: &str, place: Option<usize>, random: &mut Random) -> Result<String, Fault> {
    let placed: Vec<&str> = position.state.piles.get(store).into_iter().flatten().map(|text| name_in(text)).collect();
    if let Some(&known) = place.map_or(placed.last(), |place| placed.get(place)).filter(|&&it| it != UNDRAWN) {
        return Ok(known.to_owned());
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
