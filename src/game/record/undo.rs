//! Taking moves back, without a look at a secret or a second draw.

use super::{Match, Moment, fault};
use crate::{Fault, State, Viewer};
use model::{Decision, Event, Happening, Seat};

/// How many decisions may be replayed to show that an undo gives nothing away.
const REPLAY_BUDGET: usize = 200_000;

impl Match {
    /// Goes back to before the last move of a seat that `is_person`: to the start of the turn, if it was their turn.
    /// After a resignation, a flag fall or an agreed draw, it takes back only that, and it never reaches back past one.
    /// The error says why it cannot be done.
    pub fn undo(&mut self, is_person: impl Fn(Seat) -> bool) -> Result<(), Fault> {
        if self.ending.is_some() && self.is_decided() {
            if self.game().info().has_secrets {
                return Err(fault("the end of the game showed every secret, and undo cannot hide them again"));
            }
            let was_ruled_on = self.game().status(&self.now().state).outcome().is_some();
            self.moments.truncate(self.moments.len() - usize::from(was_ruled_on));
            self.ending = None;
            return Ok(());
        }
        let (kept, seat) = self.undo_point(is_person)?;
        let undone = &self.moments[kept + 1..];
        if undone.iter().any(|moment| moment.prompt.is_none()) {
            return Err(fault("chance has had its say since that move, and undo gives no second draw"));
        }
        if self.game().info().has_secrets && self.may_have_revealed(kept, Viewer::Seat(seat)) {
            return Err(fault("that move told something about a secret, and undo cannot hide it again"));
        }
        self.moments.truncate(kept + 1);
        (self.ending, self.undone_to) = (None, kept + 1);
        Ok(())
    }

    /// The moment to go back to, and the seat whose decision followed it.
    fn undo_point(&self, is_person: impl Fn(Seat) -> bool) -> Result<(usize, Seat), Fault> {
        let last_where = |is_it: &dyn Fn(Decision, Seat) -> bool| {
            (self.opening + 1..self.moments.len()).rev().find_map(|index| {
                let Moment { decision, prompt, .. } = self.moments[index];
                is_it(decision?, prompt?.seat).then_some((index, prompt?.seat))
            })
        };
        let own = last_where(&|decision, seat| decision != Decision::STOP && is_person(seat));
        let interruption = last_where(&|decision, _| self.game().info().interruption(decision.action).is_some());
        if let Some((index, seat)) = interruption.filter(|&(index, _)| own.is_none_or(|(own, _)| own <= index)) {
            let is_undoable = own == interruption || last_where(&|_, _| true) == interruption;
            let too_late =
                || fault("play has gone on since a resignation, a flag fall or an agreed draw, and undo stops there");
            return is_undoable.then_some((index - 1, seat)).ok_or_else(too_late);
        }
        let (last, seat) = own.ok_or_else(|| fault("there is no move to undo"))?;
        let turn = |index: usize| self.game().turns_played(&self.moments[index - 1].state);
        let is_same_go = |&index: &usize| {
            turn(index) == turn(last) && self.moments[index].prompt.is_some_and(|prompt| prompt.seat == seat)
        };
        let floor = interruption.map_or(self.opening, |(index, _)| index);
        Ok(((floor + 1..=last).rev().take_while(is_same_go).last().unwrap_or(last) - 1, seat))
    }

    /// Whether what followed a moment showed a secret, or would have looked otherwise had a secret been different.
    fn may_have_revealed(&self, kept: usize, viewer: Viewer) -> bool {
        let is_showing = |event: &Event| matches!(event.what, Happening::Shown { .. });
        let shows_a_piece = |moment| self.all_events_at(moment).iter().any(is_showing);
        if self.prompt().is_none() || (kept + 1..self.moments.len()).any(shows_a_piece) {
            return true;
        }
        let mut budget = REPLAY_BUDGET;
        let mut unseen = (1..self.moments.len()).filter(|&index| self.decision_at(index, Viewer::Onlooker).is_none());
        unseen.any(|secret| {
            let before = &self.moments[secret - 1].state;
            let is_own = self.decision_at(secret, viewer).is_some();
            // Players learn nothing from a secret that they have only just chosen themselves.
            !(is_own && secret > kept)
                && self.game().legal(before).into_iter().flatten().any(|other| {
                    budget = budget.saturating_sub(self.moments.len() - secret);
                    let otherwise = self.game().apply(before, &other);
                    budget == 0
                        || otherwise.is_ok_and(|state| self.first_difference(state, secret, viewer) > Some(kept))
                })
        })
    }

    /// The first moment at which a viewer could tell another state of that moment from the true one.
    fn first_difference(&self, mut state: State, from: usize, viewer: Viewer) -> Option<usize> {
        (from..self.moments.len()).find(|&index| {
            if let Some(decision) = self.moments[index].decision.filter(|_| index > from) {
                let Ok(next) = self.game().apply(&state, &decision) else { return true };
                state = next;
            }
            self.game().view(&state, viewer) != self.view_at(index, viewer)
        })
    }
}
