//! Taking moves back, without a look at a secret or a second draw.

use super::{Match, Moment, fault};
use crate::{Fault, State, Status, Viewer};
use model::{Decision, Event, Happening, Seat};

/// How many decisions may be replayed to show that an undo gives nothing away.
const REPLAY_BUDGET: usize = 200_000;

impl Match {
    /// Goes back to before the last move of a seat that `is_person`: to the start of the turn, if it was their turn.
    /// After a resignation, a flag fall, an agreed draw or a move by hand, it takes back only that, and it never
    /// reaches back past one.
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
        self.go_back(kept, seat)
    }

    /// Whether the player who is asked is part of the way through a turn, with no chance and no look since their last step.
    #[doc(hidden)]
    pub fn has_step_to_take_back(&self) -> bool {
        self.is_step(self.decisions_made())
    }

    /// Takes that step back. Nobody else has acted on it, so it needs nobody's consent.
    #[doc(hidden)]
    pub fn take_back_step(&mut self) -> Result<(), Fault> {
        let asked = self.prompt().filter(|_| self.has_step_to_take_back());
        let seat = asked.ok_or_else(|| fault("there is no step of this turn to take back"))?.seat;
        // A screen declines a decision along with making the next.
        let declined = (0..self.decisions_made()).rev();
        let declined = declined.take_while(|&it| self.is_step(it) && self.moments[it].decision == Some(Decision::STOP));
        let (kept, undone_to) = (self.decisions_made() - declined.count() - 1, self.undone_to);
        if self.has_lifted_fog(kept, Viewer::Seat(seat)) {
            return Err(fault("that step showed what lay in the fog"));
        }
        self.go_back(kept, seat)?;
        // In fog, nothing on the others' screens may tell that a turn has several steps.
        if self.game().info().unseen_move.is_some() {
            self.undone_to = undone_to;
        }
        Ok(())
    }

    /// Whether the player who is asked could see how these decisions turn out, and learn nothing of a secret.
    #[doc(hidden)]
    pub fn could_try(&self, decisions: &[Decision]) -> bool {
        let Some(viewer) = self.prompt().map(|prompt| Viewer::Seat(prompt.seat)) else { return false };
        let kept = self.decisions_made();
        let tells_nothing = |mut ahead: Self| {
            decisions.iter().all(|decision| ahead.push(decision).is_ok())
                && !ahead.has_lifted_fog(kept, viewer)
                && !ahead.may_have_revealed(kept, viewer)
        };
        !self.game().info().has_secrets || tells_nothing(self.clone())
    }

    /// Whether a cell has come into sight since a moment.
    fn has_lifted_fog(&self, since: usize, viewer: Viewer) -> bool {
        let unseen = self.view_at(since, viewer).unseen;
        let mut later = (since + 1..self.moments.len()).map(|moment| self.view_at(moment, viewer).unseen);
        !unseen.is_empty() && later.any(|later| unseen.iter().any(|cell| !later.contains(cell)))
    }

    fn is_step(&self, moment: usize) -> bool {
        let (Moment { decision: Some(decision), prompt: Some(made), .. }, info) =
            (&self.moments[moment], self.game().info())
        else {
            return false;
        };
        let is_final = |event: &Event| match event.what {
            Happening::Decided { by, .. } => by != Some(made.player),
            _ => matches!(event.what, Happening::Shown { .. } | Happening::TurnBegan(_) | Happening::NewGame),
        };
        moment > self.opening
            && info.interruption(decision.action).is_none()
            && self.prompt().is_some_and(|asked| asked.seat == made.seat)
            && !self.all_events_at(moment).iter().any(is_final)
    }

    fn go_back(&mut self, kept: usize, seat: Seat) -> Result<(), Fault> {
        // The host could as well move it back.
        let is_by_hand = self.is_by_hand(kept + 1);
        let (info, undone) = (self.game().info(), &self.moments[kept + 1..]);
        // Nothing comes of a pick until the last.
        let is_pick = |moment: &Moment| moment.decision.is_some_and(|it| info.moves[it.action.index()].is_pick);
        let is_mid_choice =
            undone.iter().all(is_pick) && self.picking().is_some_and(|it| it.picked.len() >= undone.len());
        if info.has_secrets && !is_by_hand && !is_mid_choice && self.may_have_revealed(kept, Viewer::Seat(seat)) {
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
            let since = match self.is_by_hand(index) {
                true => "something was moved by hand",
                false => "a resignation, a flag fall or an agreed draw",
            };
            let too_late = || fault(format!("play has gone on since {since}, and undo stops there"));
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
        let is_showing = |event: &Event| matches!(event.what, Happening::Shown { .. } | Happening::ShownThing { .. });
        let shows_a_piece = |moment| self.all_events_at(moment).iter().any(is_showing);
        if self.is_over() || (kept + 1..self.moments.len()).any(shows_a_piece) {
            return true;
        }
        let mut budget = REPLAY_BUDGET;
        let mut unseen = (1..self.moments.len())
            .filter(|&index| !self.is_by_hand(index) && self.decision_at(index, Viewer::Onlooker).is_none());
        unseen.any(|secret| {
            let before = &self.moments[secret - 1].state;
            let is_own = self.decision_at(secret, viewer).is_some();
            // Players learn nothing from a secret that they have only just chosen themselves.
            !(is_own && secret > kept)
                && self.game().legal(before).into_iter().flatten().any(|other| {
                    budget = budget.saturating_sub(self.moments.len() - secret);
                    let otherwise = self.game().apply(before, &other);
                    budget == 0
                        || otherwise.is_ok_and(|state| self.first_difference(state, secret, kept, viewer) > Some(kept))
                })
        })
    }

    /// The first moment at which a viewer could tell another state of that moment from the true one. Past `kept`, what
    /// they are offered counts too.
    fn first_difference(&self, mut state: State, from: usize, kept: usize, viewer: Viewer) -> Option<usize> {
        (from..self.moments.len()).find(|&index| {
            if let Some(decision) = self.moments[index].decision.filter(|_| index > from) {
                let Ok(next) = self.game().apply(&state, &decision) else { return true };
                state = next;
            }
            let (game, real) = (self.game(), &self.moments[index].state);
            let is_asked = matches!(game.status(real), Status::Decide(it) if viewer == Viewer::Seat(it.seat));
            game.view(&state, viewer) != self.view_at(index, viewer)
                || (index > kept && is_asked && game.legal(&state).ok() != game.legal(real).ok())
        })
    }
}
