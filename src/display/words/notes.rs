//! What the log says of a turn besides its moves: each thing that a rule did, unless the notation tells it.

use super::captures::captured_cells;
use super::english::{agreeing, listed, sentence};
use super::narrator::{Narrator, Sentence, Voice};
use super::things::{MOST_COPIES, Transfer};
use super::{Wording, by_hand};
use crate::naming::is_hidden;
use game::record::notation::{journey, sign_of};
use game::record::{MadeDecision, Match, PlayedTurn, TurnPart};
use model::equipment::StoreStyle;
use model::ordering::IntoTree;
use model::{Arg, ClauseId, ClauseRole, Decision, Event, Happening, Player, Word};
use std::cell::LazyCell;
use std::collections::BTreeSet;

pub struct Note {
    pub moment: usize,
    pub text: String,
    /// An index into the game's rules.
    pub rule: Option<usize>,
    /// Whether it came before the turn's first move, as a roll does.
    pub is_early: bool,
    /// Whether a rule said it in its own words.
    pub is_said: bool,
}

pub(super) struct NoteTaker<'a> {
    pub played: &'a Match,
    pub wording: &'a Wording<'a>,
    /// Whose turn it is.
    pub player: Player,
    /// Whether the turn is written with an `x`.
    pub shows_capture: bool,
}

enum News<'a> {
    /// Several that are alike make one sentence.
    Told(Vec<Sentence>),
    Said(String),
    Sent(Transfer<'a>),
}

/// Some news, with the part of the turn that it is in and the rule that made it.
type Item<'a> = (usize, Option<usize>, News<'a>);

impl NoteTaker<'_> {
    pub fn notes(&self, turn: &PlayedTurn) -> Vec<Note> {
        let (mut items, mut latest_move) = (Vec::<Item>::new(), 0);
        for (index, part) in turn.parts.iter().enumerate() {
            if part.made.is_some_and(|made| made.by.is_some()) {
                latest_move = index;
            }
            for (rule, news) in self.news(part) {
                // Cards that are drawn move by move are told together, but not two rolls.
                let is_a_draw = matches!(&news, News::Sent(sent) if sent.is_drawn && sent.from.is_some());
                let since = if is_a_draw { 0 } else { latest_move };
                let mut recent = items.iter_mut().rev().take_while(|(earlier, ..)| *earlier >= since).peekable();
                let left_over = match (news, recent.peek_mut()) {
                    (News::Told(next), Some((_, _, News::Told(alike)))) if alike[alike.len() - 1].is_like(&next[0]) => {
                        alike.extend(next);
                        None
                    }
                    (News::Sent(sent), _) => add_to_its_like(sent, recent).map(News::Sent),
                    (other, _) => Some(other),
                };
                items.extend(left_over.map(|news| (index, rule, news)));
            }
        }
        let is_own = |made: MadeDecision| made.by == Some(self.player) && !self.wording.info.is_by_hand(&made.decision);
        let first_move = turn.parts.iter().position(|part| part.made.is_some_and(is_own)).unwrap_or(0);
        let narrator = Narrator { wording: self.wording, voice: Voice::Players };
        let note = |(index, rule, news): Item| {
            let (moment, is_early, is_said) =
                (turn.parts[index].moment, index < first_move, matches!(news, News::Said(_)));
            let text = match news {
                News::Told(alike) => narrator.told(&alike),
                News::Said(text) => text,
                News::Sent(transfer) => transfer.told(self.wording, self.player),
            };
            Note { moment, text: sentence(&text), rule, is_early, is_said }
        };
        let mut notes: Vec<Note> = items.into_iter().map(note).collect();
        // Another player's secret picks all read alike.
        notes.dedup_by(|next, one| next.text == one.text && one.text.ends_with(" in secret."));
        notes
    }

    fn news<'p>(&self, part: &'p TurnPart) -> Vec<(Option<usize>, News<'p>)> {
        let wording = self.wording;
        let clauses_that = |did: fn(&Happening) -> bool| -> BTreeSet<ClauseId> {
            part.events.iter().filter(|event| did(&event.what)).map(|event| event.clause).into_tree()
        };
        // A clause that speaks for itself needs no sentences made up for it.
        let speakers = clauses_that(|what| matches!(what, Happening::Said(_)));
        let doers = clauses_that(|what| !matches!(what, Happening::Fired | Happening::Replaced(_)));
        let captured = LazyCell::new(|| captured_cells(wording, &self.played.all_events_at(part.moment)));
        let narrator = Narrator { wording, voice: Voice::Players };
        let decided = part.made.filter(|made| !speakers.contains(&made.clause));
        let mut all = Vec::from_iter(decided.and_then(|made| self.others_decision(part, made)));
        let (mut events, mut has_yet_to_send) = (part.events.iter().peekable(), true);
        while let Some(event) = events.next() {
            let (is_spoken_for, mut rule) = (speakers.contains(&event.clause), wording.rule_of(event.clause));
            let news = match &event.what {
                Happening::Said(saying) if sign_of(wording.info, saying).is_none() => {
                    Some(News::Said(wording.saying(saying)))
                }
                _ if let Some((store, token, change)) = stored(event) => {
                    let is_the_arrival = |next: &&Event| {
                        let is_alike = |other: Option<Word>| other.zip(token).is_none_or(|(one, other)| one == other);
                        stored(next).is_some_and(|(_, other, more)| is_alike(other) && more == -change && more > 0)
                    };
                    let (from, to, token) = match events.next_if(is_the_arrival).and_then(stored) {
                        Some((to, arrived, _)) => (Some(store), Some(to), token.or(arrived)),
                        None if change > 0 => (None, Some(store), token),
                        None => (Some(store), None, token),
                    };
                    // What chance picks in secret is the first thing that then moves.
                    let is_first = std::mem::take(&mut has_yet_to_send);
                    let is_drawn = part.made.filter(|made| made.by.is_none()).is_some_and(|made| {
                        (is_first && made.decision.args().is_empty()) || token.is_some_and(|it| self.chose(made, it))
                    });
                    let things = vec![token; change.unsigned_abs().min(MOST_COPIES) as usize];
                    let transfer = Transfer { things, from, to, is_drawn };
                    let is_told = !is_spoken_for && !token.is_some_and(|token| narrator.is_fleeting(token));
                    (is_told && self.is_news(part, event, &transfer)).then_some(News::Sent(transfer))
                }
                // What is done in its place says enough.
                Happening::Replaced(_) if doers.contains(&event.clause) => None,
                what => {
                    let is_of_turns = matches!(what, Happening::ExtraTurn(_) | Happening::TurnSkipped(_));
                    rule = rule.filter(|_| !is_of_turns);
                    let is_news = is_of_turns
                        || matches!(
                            what,
                            Happening::Shown { .. }
                                | Happening::ShownThing { .. }
                                | Happening::SeatsSwapped
                                | Happening::Eliminated(_)
                        )
                        || !(is_spoken_for || self.goes_without_saying(part, event));
                    let told = is_news.then(|| narrator.sentence(event, |cell| captured.contains(&cell))).flatten();
                    told.map(|sentence| News::Told(vec![sentence]))
                }
            };
            all.extend(news.map(|news| (rule, news)));
        }
        all
    }

    /// The host's move, chance's decision, or that of a player whose turn it is not.
    fn others_decision(&self, part: &TurnPart, made: MadeDecision) -> Option<(Option<usize>, News<'static>)> {
        let wording = self.wording;
        let is_stored =
            |event: &Event| matches!(event.what, Happening::Stored { token, .. } if self.chose(made, token));
        let text = match made.by {
            _ if wording.info.is_by_hand(&made.decision) => {
                return Some((None, News::Told(vec![Sentence::plain(made.clause, by_hand(wording, &made.decision))])));
            }
            Some(player) if player == self.player || made.decision == Decision::STOP => return None,
            Some(player) if wording.info.moves[made.decision.action.index()].is_pick => {
                let what = made.decision.args().first().map_or("in secret".to_owned(), |&thing| wording.arg(thing));
                format!("{} {what}", agreeing(&wording.player(player), "picks", "pick"))
            }
            Some(player) => format!("{}: {}", wording.player(player), wording.decision(&made.decision)),
            None if made.at_once || made.decision.args().is_empty() || part.events.iter().any(is_stored) => {
                return None;
            }
            None => {
                let picked: Vec<String> = made.decision.args().iter().map(|&arg| wording.arg(arg)).collect();
                format!("chance picks {}", listed(&picked))
            }
        };
        Some((wording.rule_of(made.clause), News::Told(vec![Sentence::plain(made.clause, text)])))
    }

    /// A die or a numbered card is chosen as a number.
    fn chose(&self, made: MadeDecision, thing: Word) -> bool {
        let as_number = self.wording.info.word(thing).parse().ok().map(Arg::Number);
        made.decision.args().iter().any(|&arg| arg == Arg::Word(thing) || Some(arg) == as_number)
    }

    fn is_news(&self, part: &TurnPart, event: &Event, transfer: &Transfer) -> bool {
        let (info, mut things) = (self.wording.info, transfer.things.iter().flatten());
        let mut names = transfer.from.into_iter().chain(transfer.to).chain(things.clone().map(|&it| info.word(it)));
        let own = part.made.filter(|made| made.by.is_some() && made.clause == event.clause || part.is_own(info, event));
        match transfer.style(self.wording) {
            _ if self.wording.role(event.clause) == Some(ClauseRole::Setup) => false,
            _ if names.any(|name| is_hidden(info, name)) => false,
            // Half of a journey, whose other end is not known.
            _ if transfer.things.contains(&None) && (transfer.from.is_none() || transfer.to.is_none()) => false,
            _ if transfer.is_drawn => true,
            // A die that is used up, or a trick that is cleared away.
            Some(style)
                if transfer.to.is_none() && (style == StoreStyle::Dice || self.goes_without_saying(part, event)) =>
            {
                false
            }
            Some(_) => !own.is_some_and(|made| things.any(|&thing| self.chose(made, thing))),
            // How many a roll brings is not in the move's name.
            None => part.made.is_some_and(|made| made.by.is_none()) || !self.goes_without_saying(part, event),
        }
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

/// The store, the thing if it is seen, and how many come or go.
fn stored(event: &Event) -> Option<(&str, Option<Word>, i64)> {
    match &event.what {
        Happening::Stored { store, token, change } => Some((store.as_str(), Some(*token), *change)),
        Happening::StoredFaceDown { store, token, change } => Some((store.as_str(), *token, *change)),
        _ => None,
    }
}

/// Each card of a deal is drawn by itself, and told with the rest. It gives back what nothing just before it is like.
fn add_to_its_like<'a: 'b, 'b>(
    sent: Transfer<'a>,
    latest_first: impl Iterator<Item = &'b mut Item<'a>>,
) -> Option<Transfer<'a>> {
    let mut transfers = latest_first.map_while(|(_, _, news)| if let News::Sent(it) = news { Some(it) } else { None });
    let Some(earlier) = transfers.find(|earlier| earlier.is_like(&sent)) else { return Some(sent) };
    earlier.things.extend(sent.things);
    None
}
