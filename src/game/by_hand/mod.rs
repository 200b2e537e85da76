//! What a host moves by hand, so that a playtest need not stop for a rule that is half written.
//!
//! Each such move is a [`Decision`] that is never legal and always applies, so whatever replays decisions replays it.
//! `words` gives it a text, `editing`, `piles` and `tiles` make it on a position, and `telling` says who may know of it.

mod editing;
mod piles;
mod telling;
mod tiles;
mod words;

use super::{Account, Fault, Game, Position, State};
use machine::interpreter::Goal;
use model::{ClauseId, Decision, Event, Happening, Player};

impl Game {
    /// No rule hears of it, and the decision that was waiting goes on waiting, unless the turn is given to somebody.
    pub(super) fn move_by_hand(&self, state: &State, decision: &Decision) -> Result<Account, Fault> {
        if state.header.result.is_some() {
            return Err(Fault::new("the game is over"));
        }
        let words = self.hand_words(decision);
        let changed = match Vec::from_iter(words.iter().map(String::as_str))[..] {
            ["turn", player] => self.with_turn_given(state, player)?,
            ref words => self.with_things_moved(state, words)?,
        };
        let mut runner = self.runner();
        let mut log = runner.logging(|runner| runner.resume(&changed, Goal::Decision).map(drop))?;
        if runner.status().outcome().is_some() {
            return Err(Fault::new("the game would end at once, as the player to move could do nothing"));
        }
        if self.0.form.is_plain {
            let by = Some(Player(state.header.turn.into()));
            log.events
                .insert(0, Event::new(ClauseId(0), Happening::Decided { by, decision: *decision, at_once: false }));
        }
        Account::new(self, &runner, log)
    }

    fn with_turn_given(&self, state: &State, player: &str) -> Result<State, Fault> {
        let position = Position { turn: Some(player.to_owned()), ..self.between_turns(self.position(state)) };
        let mut next = self.state_before_turn(Some(&position))?;
        next.header.turns = state.header.turns.saturating_add(1);
        Ok(next)
    }

    /// A position holds less than a paused state, so only the registers in which two of them differ are copied.
    fn with_things_moved(&self, state: &State, words: &[&str]) -> Result<State, Fault> {
        let mut changed = State { turn_start: None, ..state.clone() };
        let mut position = self.position(&changed);
        let old = self.state_before_turn(Some(&position))?.words;
        match self.tile_moved(state, words)? {
            Some(tile) => tile.apply_to(&mut position)?,
            None => self.edit(&mut position, words)?,
        }
        let new = self.state_before_turn(Some(&position))?.words;
        for (register, (old, new)) in old.iter().zip(&new).enumerate() {
            if old != new {
                changed.words[register] = *new;
            }
        }
        // A player who had to pass may now have a move.
        changed.header.resume = self.0.program.site_at(state.header.resume).stuck_at.unwrap_or(state.header.resume);
        Ok(changed)
    }
}
