//! Changes to a game that are no moves, and need nobody's consent: a step taken back, and what the host moves by hand.

use super::Table;
use crate::denial::{Denial, Reply};
use display::words::sentence;
use game::Fault;
use game::record::Match;
use model::Decision;

impl Table {
    /// With a thing's name, it is the pick of that thing, and any later picks stand.
    pub fn take_back_step(&mut self, pick: Option<&str>) -> Reply<()> {
        let taken_back = match pick {
            Some(thing) => without_pick(&self.played, thing).map(|played| self.played = played),
            None => self.played.take_back_step(),
        };
        taken_back.map_err(|fault| Denial::input(format!("That cannot be taken back: {fault}.")))?;
        self.clock.iter_mut().for_each(|clock| clock.banked.forget_later(&self.played));
        self.step_changed(true);
        Ok(())
    }

    pub fn move_by_hand(&mut self, made: Decision) -> Reply<()> {
        self.played.move_by_hand(made).map_err(|fault| match fault.span {
            Some(_) => self.refuse(fault),
            None => Denial::input(sentence(&fault.message.replace('`', "").replace('_', " "))),
        })?;
        self.let_proposal_lapse();
        self.game_changed();
        Ok(())
    }
}

fn without_pick(played: &Match, thing: &str) -> Result<Match, Fault> {
    let (game, mut played, mut later) = (played.game(), played.clone(), Vec::new());
    loop {
        let is_pick = |decision: &Decision| game.info().moves[decision.action.index()].is_pick;
        let last = played.now().decision.filter(is_pick);
        let last = last.ok_or_else(|| Fault { message: "it has not just been picked".into(), span: None })?;
        played.take_back_step()?;
        if game.decision_text(&last).rsplit(' ').next() == Some(thing) {
            return later.iter().rev().try_for_each(|pick| played.play(pick)).map(|()| played);
        }
        later.push(last);
    }
}
