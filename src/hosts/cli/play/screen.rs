//! What is shown to whom. People who share a screen see each other's secrets never, and their own one at a time.

use super::keyboard::Keyboard;
use crate::hosts::cli::{Failure, output, story};
use game::Viewer;
use game::record::Match;
use model::Seat;

pub struct Screen {
    people: Vec<Seat>,
    /// Whose knowledge may stay on the screen.
    audience: Viewer,
    /// The last moment that the audience has been told of.
    told: usize,
    /// For each seat, the moments whose secrets it has been told.
    confided: Vec<usize>,
    /// The seat whose secrets are on the screen now.
    exposed: Option<Seat>,
    /// The moment whose board is on the screen.
    drawn: Option<usize>,
}

impl Screen {
    pub fn new(played: &Match, people: Vec<Seat>) -> Self {
        let audience = if let [only] = people[..] { Viewer::Seat(only) } else { Viewer::Onlooker };
        let confided = vec![played.decisions_made(); played.game().info().players.len()];
        // What chance did in the set-up is news to a game that has only just begun.
        let is_new = played.moments().iter().all(|moment| moment.prompt.is_none());
        let told = if is_new { 0 } else { played.decisions_made() };
        Self { people, audience, told, confided, exposed: None, drawn: None }
    }

    /// After an undo or a reload: what is past has been told, and the board must be drawn again.
    pub fn rewind(&mut self, played: &Match) {
        (self.told, self.drawn) = (played.decisions_made(), None);
        self.confided.iter_mut().for_each(|moment| *moment = played.decisions_made().min(*moment));
    }

    pub fn redraw(&mut self) {
        self.drawn = None;
    }

    /// Tells what has happened since it last did. Whoever has the screen to themselves hears their secrets too.
    pub fn tell(&mut self, played: &Match) -> Result<(), Failure> {
        let viewer = self.exposed.map_or(self.audience, Viewer::Seat);
        let untold = self.told + 1..played.moments().len();
        output::text(story::told(played, untold, viewer, |moment| played.told_at(moment, viewer)))?;
        self.told = played.decisions_made();
        self.exposed.iter().for_each(|seat| self.confided[seat.index()] = self.told);
        Ok(())
    }

    /// Whether secrets must be kept from somebody who is watching.
    fn is_shared(&self, played: &Match) -> bool {
        self.audience == Viewer::Onlooker && played.game().info().has_secrets
    }

    /// Whether a seat's choices can be named without showing its secrets to somebody else.
    pub fn may_name_choices(&self, played: &Match, seat: Seat) -> bool {
        !self.is_shared(played) || self.exposed == Some(seat) || !self.has_secrets_on_show(played, seat)
    }

    /// Gets the screen ready for a person's decision, and draws their board. False if the input has ended.
    pub fn present(&mut self, played: &Match, seat: Seat, keyboard: &mut Keyboard) -> Result<bool, Failure> {
        if self.is_shared(played) && keyboard.is_interactive() {
            // Whoever has just moved may have earned a look, and takes it before the keyboard is handed on.
            let mover = played.now().prompt.map(|prompt| prompt.seat).filter(|&mover| mover != seat);
            let owed = mover.filter(|&mover| self.people.contains(&mover) && !self.news_for(played, mover).is_empty());
            let needs_privacy = self.has_secrets_on_show(played, seat);
            for next in owed.map(Some).into_iter().chain([needs_privacy.then_some(seat)]) {
                if !self.hand_to(played, next, seat, keyboard)? {
                    return Ok(false);
                }
            }
        }
        if self.drawn != Some(played.decisions_made()) {
            self.draw(played, self.exposed.map_or(self.audience, Viewer::Seat))?;
        }
        Ok(true)
    }

    /// Hides one seat's secrets, and shows another's. The seat that is `deciding` keeps the screen if it has it.
    fn hand_to(
        &mut self,
        played: &Match,
        next: Option<Seat>,
        deciding: Seat,
        keyboard: &mut Keyboard,
    ) -> Result<bool, Failure> {
        if self.exposed == next || (next.is_none() && self.exposed == Some(deciding)) {
            return Ok(true);
        }
        if self.exposed.take().is_some() {
            if keyboard.read("Press Enter to hide the screen. ", Vec::new)?.is_none() {
                return Ok(false);
            }
            keyboard.wipe()?;
            self.recap(played)?;
        }
        let Some(seat) = next else { return Ok(true) };
        let prompt =
            format!("For {}'s eyes only. When the others have looked away, press Enter. ", played.name_of(seat));
        if keyboard.read(&prompt, Vec::new)?.is_none() {
            return Ok(false);
        }
        output::text(self.news_for(played, seat))?;
        (self.confided[seat.index()], self.exposed, self.drawn) = (played.decisions_made(), next, None);
        Ok(true)
    }

    /// Tells the last turn again, as anybody may know it.
    fn recap(&mut self, played: &Match) -> Result<(), Failure> {
        let turn = |moment: usize| played.game().turns_played(&played.moments()[moment].state);
        self.told =
            (0..self.told).rev().take_while(|&moment| turn(moment) + 1 >= played.turns_played()).last().unwrap_or(0);
        self.drawn = None;
        self.tell(played)
    }

    /// What a seat alone may know, and has not been told.
    fn news_for(&self, played: &Match, seat: Seat) -> String {
        let private = |moment: usize| {
            let public = played.events_at(moment, Viewer::Onlooker);
            let mut events = played.events_at(moment, Viewer::Seat(seat));
            events.retain(|event| !public.contains(event));
            events
        };
        let told = |moment| story::told(played, moment..moment + 1, Viewer::Seat(seat), private);
        (self.confided[seat.index()] + 1..=played.decisions_made()).map(told).collect()
    }

    fn has_secrets_on_show(&self, played: &Match, seat: Seat) -> bool {
        let moves = &played.game().info().moves;
        played.view(Viewer::Seat(seat)) != played.view(Viewer::Onlooker)
            || !self.news_for(played, seat).is_empty()
            || played.legal().iter().flatten().any(|decision| moves[decision.action.index()].is_secret)
    }

    /// Takes any secrets off the screen at once.
    pub fn conceal(&mut self, keyboard: &mut Keyboard) -> Result<(), Failure> {
        self.exposed.take().map_or(Ok(()), |_| keyboard.wipe())
    }

    /// The last board. A game that may be resumed leaves no secret on the screen.
    pub fn close(&mut self, played: &Match, keyboard: &mut Keyboard) -> Result<(), Failure> {
        if !played.is_decided() {
            self.conceal(keyboard)?;
        }
        if played.verdict().is_some() { self.draw(played, self.audience) } else { Ok(()) }
    }

    fn draw(&mut self, played: &Match, viewer: Viewer) -> Result<(), Failure> {
        self.drawn = Some(played.decisions_made());
        output::text(story::board(played, played.decisions_made(), &played.view(viewer), viewer))
    }
}
