//! Plays many games at once, and any one of them again.

use super::LabError;
use super::experiment::{Experiment, rules_error};
use super::game_record::GameRecord;
use super::play::GameInPlay;
use super::run::{Run, lock};
use game::record::{Ending, Match, Seating};
use game::{Fault, Game};
use model::platform::Platform;
use model::{Decision, Interruption, Player, Seat};
use std::sync::Mutex;

impl Run<'_> {
    /// Plays the games with these numbers, and hands over each record as its game ends.
    pub fn play(
        self,
        experiment: &Experiment,
        games: &mut (dyn Iterator<Item = u64> + Send),
        keep: &mut (dyn FnMut(GameRecord) -> Result<(), LabError> + Send),
    ) -> Result<(), LabError> {
        let (games, keep, first_error) = (Mutex::new(games), Mutex::new(keep), Mutex::new(None));
        let may_go_on = || !self.deadline.has_passed() && lock(&first_error).is_none();
        let next_game = || if may_go_on() { lock(&games).next() } else { None };
        let play_one = |number| match GameInPlay::new(experiment, number, self).play()? {
            Some((record, _)) => lock(&keep)(record),
            None => Ok(()),
        };
        self.on_each_thread(&|_| {
            if let Err(error) = std::iter::from_fn(next_game).try_for_each(play_one) {
                lock(&first_error).get_or_insert(error);
            }
        });
        lock(&first_error).take().map_or(Ok(()), Err)
    }
}

impl Experiment {
    /// A recorded game as a save. It is played again from its seed, unless the record has its decisions.
    pub fn save_text(&self, platform: &dyn Platform, record: &GameRecord) -> Result<String, LabError> {
        let slot = self.plan().slot(record.game);
        let game = &self.variant(slot).game;
        let failed = |fault| rules_error(game, fault, record.game);
        let in_play = GameInPlay::new(self, record.game, Run::new(platform, None));
        let seed = in_play.chance_seed();
        let decisions = match &record.log {
            Some(log) => read_decisions(game, log).map_err(failed)?,
            None => in_play.play()?.filter(|(again, _)| again.is_like(record)).map(|(_, decisions)| decisions),
        };
        let message = format!("game {} does not play out as recorded; another version may have played it", record.game);
        let decisions = decisions.ok_or(LabError::Input(message))?;
        let mut played = Match::from_decisions(game.clone(), seed, None, &decisions).map_err(failed)?;
        let loser =
            record.forfeit.as_ref().and_then(|forfeit| self.seats().iter().position(|seat| *seat == forfeit.seat));
        played.end(loser.map_or(Ending::Unfinished, |seat| Ending::Resigned(Seat(seat as u16))));
        let seats = self.plan().players.len();
        let players = (0..seats).map(|seat| self.plan().players[slot.bot_in(seat, seats)].to_string()).collect();
        Ok(played.save_text(&Seating { players, ..Seating::default() }))
    }
}

/// The decisions that some exact texts stand for; `None` if one of them is not legal.
fn read_decisions(game: &Game, texts: &[String]) -> Result<Option<Vec<Decision>>, Fault> {
    let mut state = game.start()?;
    let mut decisions = Vec::new();
    for text in texts {
        let players = (0..game.info().players.len() as u16).map(Player);
        let mut legal = game.legal(&state)?;
        legal.extend(players.filter_map(|player| game.interrupting(Interruption::Resign, player)));
        let Some(decision) = legal.into_iter().find(|decision| game.decision_text(decision) == *text) else {
            return Ok(None);
        };
        state = game.apply(&state, &decision)?;
        decisions.push(decision);
    }
    Ok(Some(decisions))
}
