//! What the log says of a turn besides its moves: each thing that a rule did, unless the notation tells it.

use super::Wording;
use super::captures::captured_cells;
use super::english::sentence;
use super::narrator::{Narrator, Sentence, Voice};
use game::record::notation::{journey, sign_of};
use game::record::{MadeDecision, Match, TurnPart};
use model::ordering::IntoTree;
use model::{Arg, ClauseId, ClauseRole, Decision, Event, Happening, Player};
use std::cell::LazyCell;
use std::collections::BTreeSet;

pub struct Note {
    pub moment: usize,
    pub text: String,
    /// An index into the game's rules.
    pub rule: Option<usize>,
}

pub(super) struct NoteTaker<'a> {
    pub played: &'a Match,
    pub wording: &'a Wording<'a>,
    /// Whose turn it is.
    pub player: Player,
    /// Whether the turn is written with an `x`.
    pub shows_capture: bool,
}

impl NoteTaker<'_> {
    pub fn notes(&self, part: &TurnPart) -> Vec<Note> {
        let wording = self.wording;
        let clauses_that = |did: fn(&Happening) -> bool| -> BTreeSet<ClauseId> {
            part.events.iter().filter(|event| did(&event.what)).map(|event| event.clause).into_tree()
        };
        // A clause that speaks for itself needs no sentences made up for it.
        let speakers = clauses_that(|what| matches!(what, Happening::Said(_)));
        let doers = clauses_that(|what| !matches!(what, Happening::Fired | Happening::Replaced(_)));
        let is_news = |event: &&Event| match event.what {
            Happening::Said(_) | Happening::Shown { .. } | Happening::SeatsSwapped | Happening::Eliminated(_) => true,
            // What is done in its place says enough.
            Happening::Replaced(_) if doers.contains(&event.clause) => false,
            _ => !speakers.contains(&event.clause) && !self.goes_without_saying(part, event),
        };
        let captured = LazyCell::new(|| captured_cells(wording, &self.played.all_events_at(part.moment)));
        let decided = part.made.filter(|made| !speakers.contains(&made.clause));
        let narrator = Narrator { wording, voice: Voice::Players };
        let news = part.events.iter().filter(is_news).filter_map(|event| match &event.what {
            Happening::Said(saying) if sign_of(wording.info, saying).is_none() => {
                Some(Sentence::plain(event.clause, wording.saying(saying)))
            }
            _ => narrator.sentence(event, |cell| captured.contains(&cell)),
        });
        let all: Vec<Sentence> = decided.and_then(|made| self.others_decision(made)).into_iter().chain(news).collect();
        let note = |alike: &[Sentence]| Note {
            moment: part.moment,
            text: sentence(&narrator.told(alike)),
            rule: wording.rule_of(alike[0].clause),
        };
        all.chunk_by(Sentence::is_like).map(note).collect()
    }

    /// Chance's decision, or that of a player whose turn it is not.
    fn others_decision(&self, made: MadeDecision) -> Option<Sentence> {
        let wording = self.wording;
        let text = match made.by {
            Some(player) if player == self.player || made.decision == Decision::STOP => return None,
            Some(player) => format!("{}: {}", wording.player(player), wording.decision(&made.decision)),
            None if made.at_once || made.decision.args().is_empty() => return None,
            None => format!("chance picks {}", wording.choices(&made.decision)),
        };
        Some(Sentence::plain(made.clause, text))
    }

    fn goes_without_saying(&self, part: &TurnPart, event: &Event) -> bool {
        let (wording, info) = (self.wording, self.wording.info);
        let (rule, role) = (wording.rule_of(event.clause), wording.role(event.clause));
        let is_own = part.is_own(info, event);
        let is_a_basic_move = is_own && !rule.is_some_and(|rule| wording.is_special(rule));
        let is_basic =
            is_a_basic_move || (rule.is_none() && matches!(role, Some(ClauseRole::Move | ClauseRole::Action)));
        let decision = part.made.map(|made| made.decision).filter(|_| is_own);
        let chose = |arg: Arg| decision.is_some_and(|decision| decision.args().contains(&arg));
        match &event.what {
            _ if role == Some(ClauseRole::Setup) => true,
            Happening::Removed(piece) => {
                let is_the_usual_capture = is_own || (rule.is_none() && piece.owner != self.player);
                (self.shows_capture && is_the_usual_capture) || (is_a_basic_move && chose(Arg::Cell(piece.cell)))
            }
            _ if is_basic => true,
            Happening::Moved { piece, to } => decision.and_then(|it| journey(info, &it)) == Some((piece.cell, *to)),
            Happening::Placed(piece) => chose(Arg::Cell(piece.cell)),
            Happening::Made(piece, kind) => piece.kind == Some(*kind) || chose(Arg::Word(*kind)),
            _ => false,
        }
    }
}
