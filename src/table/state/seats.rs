//! Who holds each seat, and bots that stand in for people who have gone.

use super::Table;
use crate::denial::{Denial, Reply};
use crate::key::Key;
use bots::BotSpec;
use display::words::Wording;
use game::Viewer;
use model::Seat;

#[derive(Clone, PartialEq)]
pub enum Occupant {
    Person(Key),
    Bot(BotSpec),
    /// A bot plays until the person takes the seat back.
    StandIn {
        bot: BotSpec,
        person: Key,
    },
}

impl Occupant {
    /// That of the person who plays the seat now.
    pub fn key(&self) -> Option<&Key> {
        if let Self::Person(key) = self { Some(key) } else { None }
    }

    /// That of the person for whom a bot stands in.
    pub fn absent(&self) -> Option<&Key> {
        if let Self::StandIn { person, .. } = self { Some(person) } else { None }
    }

    pub fn bot(&self) -> Option<BotSpec> {
        match *self {
            Self::Person(_) => None,
            Self::Bot(bot) | Self::StandIn { bot, .. } => Some(bot),
        }
    }
}

impl Table {
    /// The host's, then the guests'.
    pub fn keys(&self) -> Vec<Key> {
        let seated = self.seats.iter().filter_map(|seat| seat.key().or(seat.absent()));
        std::iter::once(&self.host).chain(seated.filter(|key| **key != self.host)).cloned().collect()
    }

    pub fn has_guests(&self) -> bool {
        self.keys().len() > 1
    }

    /// The key of each seat that a person plays.
    pub fn people(&self) -> impl Iterator<Item = &Key> {
        self.seats.iter().filter_map(Occupant::key)
    }

    pub fn has_joined(&self, key: &Key) -> bool {
        self.joined.contains(key)
    }

    /// Notes that somebody has opened their link, which lets their clock run.
    pub fn welcome(&mut self, key: &Key) {
        if self.arrived.contains(key) {
            return;
        }
        self.arrived.push(key.clone());
        if !self.has_joined(key) {
            self.joined.push(key.clone());
        }
        self.touch();
        self.run_clock();
    }

    pub fn holds(&self, key: &Key, seat: Seat) -> bool {
        self.seats.get(seat.index()).and_then(Occupant::key) == Some(key)
    }

    pub fn seats_of(&self, key: &Key) -> Vec<Seat> {
        (0..self.seats.len() as u16).map(Seat).filter(|&seat| self.holds(key, seat)).collect()
    }

    /// Whether a key holds a seat that is still in the game.
    pub fn is_playing(&self, key: &Key) -> bool {
        self.seats_of(key).into_iter().any(|seat| !self.played.is_out(seat))
    }

    /// Whether a key holds a seat that is still in the game, or was until the decision that ended it.
    pub(super) fn played_to_the_end(&self, key: &Key) -> bool {
        let last = self.played.moments().iter().rposition(|moment| moment.prompt.is_some());
        let was_in = |last: usize| {
            let view = self.played.view_at(last - 1, Viewer::Onlooker);
            self.seats_of(key).iter().any(|seat| !view.eliminated.contains(&view.seats[seat.index()]))
        };
        self.is_playing(key) || last.filter(|_| self.is_over()).is_some_and(was_in)
    }

    /// Of several seats at one screen, it is the one that is to decide.
    pub fn seat_to_resign(&self, key: &Key) -> Option<Seat> {
        let deciding = self.prompt_for(key).ok().map(|prompt| prompt.seat);
        deciding.or(self.seats_of(key).into_iter().find(|&seat| !self.played.is_out(seat)))
    }

    /// The player in the first seat that a key holds.
    pub fn name_of(&self, key: &Key) -> String {
        let name = self.seats_of(key).first().map_or("", |&seat| self.played.name_of(seat));
        Wording::new(self.played.game()).name(name)
    }

    /// The host has a bot stand in for a person. With no bot, the host or that person ends its stay.
    pub fn stand_in(&mut self, key: &Key, seat: Seat, bot: Option<BotSpec>) -> Reply<()> {
        let occupant = self.seats.get(seat.index()).ok_or_else(|| Denial::input("There is no such seat."))?;
        let person = occupant.key().or(occupant.absent()).cloned();
        let person = person.ok_or_else(|| Denial::input("That seat is a bot's own."))?;
        if *key != self.host && (bot.is_some() || *key != person) {
            return Err(Denial::forbidden("Only the host can say who sits where."));
        }
        let name = Wording::new(self.played.game()).title(self.played.name_of(seat));
        let (occupant, text) = match bot {
            Some(bot) => (Occupant::StandIn { bot, person }, format!("The host has a bot play for {name}.")),
            None => (Occupant::Person(person), format!("A person plays {name} again.")),
        };
        if self.seats[seat.index()] != occupant {
            (self.seats[seat.index()], self.bots[seat.index()]) = (occupant, None);
            self.let_proposal_lapse();
            self.game_changed();
            self.tell_others(key, text);
        }
        Ok(())
    }
}
