//! Brings back one game of a run, as a save.

use super::LabError;
use super::experiment::{Experiment, rules_error};
use super::game_record::GameRecord;
use super::play::GameInPlay;
use super::run::Run;
use game::record::{Ending, Match, Seating};
use game::{Fault, Game};
use model::platform::Platform;
use model::{Decision, Interruption, Player, Seat};

impl Experiment {
    /// It is played again from its seed, unless the record has its decisions.
    pub fn save_text(&self, platform: &dyn Platform, record: &GameRecord) -> Result<String, LabError> {
        let (plan, fixture) = (self.plan(), self.plan().fixture(record.game));
        let game = &self.variant(fixture)?.game;
        let failed = |fault| rules_error(game, fault, Some(record.game));
        let decisions = match &record.log {
            Some(log) => read_decisions(game, log).map_err(failed)?,
            None => {
                let again = GameInPlay::new(self, record.game, Run::new(platform, None))?.play()?;
                again.filter(|(again, _)| again.is_like(record)).map(|(_, decisions)| decisions)
            }
        };
        let message = format!("game {} does not play out as recorded; another version may have played it", record.game);
        let decisions = decisions.ok_or(LabError::Input(message))?;
        let mut played =
            Match::from_decisions(game.clone(), plan.chance_seed(fixture), None, &decisions).map_err(failed)?;
        let seats = &self.scoring.seats;
        let loser = record.forfeit.as_ref().and_then(|forfeit| seats.iter().position(|seat| *seat == forfeit.seat));
        played.end(loser.map_or(Ending::Unfinished, |seat| Ending::Resigned(Seat(seat as u16))));
        let players =
            (0..seats.len()).map(|seat| plan.players[fixture.bot_in(seat, seats.len())].to_string()).collect();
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
