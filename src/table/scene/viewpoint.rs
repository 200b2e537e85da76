//! Whose eyes a page looks through, and what those eyes may see.

use display::words::Wording;
use game::record::{Match, Moment};
use game::{Prompt, Status, View, Viewer};
use model::{Decision, Event, Happening, Seat};
use serde::Serialize;

pub struct Viewpoint<'a> {
    pub played: &'a Match,
    viewer: Viewer,
    /// The seat's last move. What it alone was told before that is not told again: remembering is part of the game.
    fresh_from: usize,
}

/// The step that people who share a screen must take before the next of them can decide.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Handover {
    Close,
    Open { seat: u16, player: String },
}

impl<'a> Viewpoint<'a> {
    /// The viewpoint for the holder of some seats. Where they are several, secrets show only for the seat `asked` for.
    pub fn choose(played: &'a Match, held: &[Seat], asked: Option<Seat>) -> (Self, Option<Handover>) {
        if played.is_decided() {
            return (Self::new(played, Viewer::Referee), None);
        }
        let of = |seat: Seat| Self::new(played, Viewer::Seat(seat));
        let decider = played.prompt().map(|prompt| prompt.seat).filter(|seat| held.contains(seat));
        if let [only] = held {
            return (of(*only), None);
        }
        let unveiled = asked.filter(|seat| held.contains(seat)).map(of).filter(Viewpoint::has_secrets);
        match (unveiled, decider.map(of)) {
            (Some(viewpoint), _) if viewpoint.seat() == decider => (viewpoint, None),
            (Some(viewpoint), _) => (viewpoint, Some(Handover::Close)),
            (None, Some(viewpoint)) if !viewpoint.has_secrets() => (viewpoint, None),
            (None, _) => {
                let open = |seat: Seat| Handover::Open {
                    seat: seat.0,
                    player: Wording::new(played.game()).title(played.name_of(seat)),
                };
                (Self::new(played, Viewer::Onlooker), decider.map(open))
            }
        }
    }

    fn new(played: &'a Match, viewer: Viewer) -> Self {
        let last_move = played.moments().iter().rposition(|moment| {
            moment.decision != Some(Decision::STOP)
                && moment.prompt.is_some_and(|prompt| viewer == Viewer::Seat(prompt.seat))
        });
        Self { played, viewer, fresh_from: last_move.unwrap_or(0).max(played.undone_to) }
    }

    pub fn viewer(&self) -> Viewer {
        self.viewer
    }

    pub fn seat(&self) -> Option<Seat> {
        if let Viewer::Seat(seat) = self.viewer { Some(seat) } else { None }
    }

    /// Whether it may know that a player was asked. In mid-turn that can depend on a secret, as a promotion in fog does.
    pub fn notices(&self, prompt: Prompt) -> bool {
        prompt.starts_turn
            || [Viewer::Referee, Viewer::Seat(prompt.seat)].contains(&self.viewer)
            || !self.played.game().info().has_secret_options()
    }

    /// In fog, another player's turn is shown only once it is whole.
    pub fn last_moment(&self) -> usize {
        let (game, moments) = (self.played.game(), self.played.moments());
        let is_shown = |moment: &Moment| match game.status(&moment.state) {
            Status::Decide(prompt) => self.notices(prompt),
            status => status != Status::Chance,
        };
        let is_foggy = game.info().unseen_move.is_some() && !self.played.is_over();
        moments.iter().rposition(is_shown).filter(|_| is_foggy).unwrap_or(moments.len() - 1)
    }

    pub fn events_at(&self, moment: usize) -> Vec<Event> {
        // In fog an onlooker is told nothing, not even this seat's own moves.
        let is_stale = moment < self.fresh_from && self.played.game().info().unseen_move.is_none();
        self.played.told_at(moment, if is_stale { Viewer::Onlooker } else { self.viewer })
    }

    /// The view at a moment, with the pieces face up that the seat has just been shown.
    pub fn view_at(&self, moment: usize) -> View {
        let mut view = self.played.view_at(moment, self.viewer);
        let Some(seat) = self.seat().filter(|_| self.played.game().info().has_secrets) else { return view };
        let mut shown = Vec::new();
        for event in (self.fresh_from..=moment).flat_map(|moment| self.events_at(moment)) {
            match event.what {
                Happening::Shown { piece, to } if to == view.seats[seat.index()] => shown.push(piece),
                Happening::Swapped(one, other) => shown.retain(|seen| seen.cell != one.cell && seen.cell != other.cell),
                Happening::Moved { piece, .. }
                | Happening::Removed(piece)
                | Happening::Given(piece, _)
                | Happening::Made(piece, _)
                | Happening::Tagged { piece, .. } => shown.retain(|seen| seen.cell != piece.cell),
                Happening::NewGame => shown.clear(),
                _ => {}
            }
        }
        for piece in &mut view.pieces {
            if let Some(seen) = shown.iter().rfind(|seen| seen.cell == piece.cell) {
                piece.clone_from(seen);
            }
        }
        view
    }

    /// Whether this seat's screen would show anything that an onlooker's would not.
    fn has_secrets(&self) -> bool {
        let (played, now) = (self.played, self.played.decisions_made());
        let differs = |moment| self.events_at(moment) != played.told_at(moment, Viewer::Onlooker);
        played.game().info().has_secrets
            && (self.view_at(now) != played.view_at(now, Viewer::Onlooker) || (self.fresh_from..=now).any(differs))
    }
}
