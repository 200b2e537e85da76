//! Changes to a game that are no moves, and need nobody's consent: a step taken back, and what the host moves by hand.

use super::Table;
use crate::denial::{Denial, Reply};
use display::words::sentence;
use model::Decision;

impl Table {
    pub fn take_back_step(&mut self) -> Reply<()> {
        let taken_back = self.played.take_back_step();
        taken_back.map_err(|fault| Denial::input(format!("That cannot be taken back: {fault}.")))?;
        self.clock.iter_mut().for_each(|clock| clock.banked.forget_later(&self.played));
        self.game_changed();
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
