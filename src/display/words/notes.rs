//! A plain sentence for each thing that a rule did, unless the move's own notation tells it.

use super::Wording;
use super::captures::captured_cells;
use super::english::{agreeing, amount, listed, possessive, sentence, with_article};
use crate::naming::is_hidden;
use game::record::notation::{journey, sign_of};
use game::record::{MadeDecision, Match, TurnPart};
use model::ordering::IntoTree;
use model::{Arg, Cell, ClauseId, ClauseRole, Decision, Event, Happening, PieceInfo, Player, Word};
use std::cell::LazyCell;
use std::collections::BTreeSet;

/// The actions whose failing to happen is news to a player.
const PIECE_ACTIONS: [(&str, &str); 5] =
    [("capture", "capture"), ("remove", "removal"), ("go", "move"), ("swap", "swap"), ("put", "placing")];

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

/// Facts in a row that differ only in their cell are told as one.
struct Fact {
    clause: ClauseId,
    subject: Subject,
    /// What is said of one subject, and of several.
    of_one: String,
    of_many: String,
}

enum Subject {
    Piece(PieceInfo),
    Cell(Cell),
    /// A piece that somebody is shown, described.
    Seen(String),
    None,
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
        let mut facts: Vec<Fact> = decided.and_then(|made| self.others_decision(made)).into_iter().collect();
        let news = part.events.iter().filter(is_news);
        facts.extend(news.filter_map(|event| self.fact(event, |cell| captured.contains(&cell))));
        let note = |alike: &[Fact]| Note {
            moment: part.moment,
            text: sentence(&self.told(alike)),
            rule: wording.rule_of(alike[0].clause),
        };
        facts.chunk_by(Fact::is_like).map(note).collect()
    }

    /// Chance's decision, or that of a player whose turn it is not.
    fn others_decision(&self, made: MadeDecision) -> Option<Fact> {
        let wording = self.wording;
        let text = match made.by {
            Some(player) if player == self.player || made.decision == Decision::STOP => return None,
            Some(player) => format!("{}: {}", wording.player(player), wording.decision(&made.decision)),
            None if made.at_once || made.decision.args().is_empty() => return None,
            None => format!("chance picks {}", wording.choices(&made.decision)),
        };
        Some(Fact::plain(made.clause, text))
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

    fn fact(&self, event: &Event, was_captured: impl Fn(Cell) -> bool) -> Option<Fact> {
        let (wording, info, clause) = (self.wording, self.wording.info, event.clause);
        let about = |subject, [one, many]: [&str; 2], rest: &str| Fact {
            clause,
            subject,
            of_one: format!("{one} {rest}"),
            of_many: format!("{many} {rest}"),
        };
        let of = |piece: &PieceInfo| Subject::Piece(piece.clone());
        let counted = |word: Word, change: i64| {
            let name = &info.words[word.index()];
            let is_fleeting = info.names.iter().any(|declared| declared.is_fleeting && declared.name == *name);
            (!is_fleeting && !is_hidden(info, name)).then(|| amount(change.unsigned_abs(), &wording.word(word)))
        };
        let gains = |change: i64| if change > 0 { ["gains", "gain"] } else { ["loses", "lose"] };
        Some(match &event.what {
            Happening::Said(saying) if sign_of(info, saying).is_none() => Fact::plain(clause, wording.saying(saying)),
            Happening::Moved { piece, to } => about(of(piece), ["moves", "move"], &format!("to {}", wording.cell(*to))),
            Happening::Swapped(one, other) => {
                let partner = format!("places with {} on {}", wording.piece(other), wording.cell(other.cell));
                about(of(one), ["changes", "change"], &partner)
            }
            Happening::Placed(piece) => about(of(piece), ["comes", "come"], "into play"),
            Happening::Removed(piece) if was_captured(piece.cell) => about(of(piece), ["is", "are"], "captured"),
            Happening::Removed(piece) => about(of(piece), ["leaves", "leave"], "the board"),
            Happening::Given(piece, to) => {
                about(of(piece), ["goes", "go"], &format!("over to {}", wording.player(*to)))
            }
            Happening::Made(piece, kind) => {
                about(of(piece), ["becomes", "each become"], &with_article(&wording.word(*kind)))
            }
            Happening::Tagged { piece, tag, change } => about(of(piece), gains(*change), &counted(*tag, *change)?),
            Happening::Marked { cell, mark, owner, change } => {
                let whose = owner.map(|owner| possessive(&wording.player(owner)) + " ").unwrap_or_default();
                about(Subject::Cell(*cell), gains(*change), &(whose + &counted(*mark, *change)?))
            }
            Happening::Stored { store, token, change } if !is_hidden(info, store) => {
                let verb = if change.abs() == 1 { "goes" } else { "go" };
                let (way, article) =
                    (if *change > 0 { "into" } else { "out of" }, if store.contains('.') { "" } else { "the " });
                Fact::plain(
                    clause,
                    format!("{} {verb} {way} {article}{}", counted(*token, *change)?, wording.name(store)),
                )
            }
            Happening::Shown { piece, to } => {
                let tags = piece.tags.iter().filter_map(|&tag| counted(tag, 1)).collect::<Vec<_>>();
                let worn = if tags.is_empty() { String::new() } else { format!(" ({})", tags.join(", ")) };
                let viewer = agreeing(&wording.player(*to), "is", "are");
                let seen = format!("{} on {}{worn}", wording.piece(piece), wording.cell(piece.cell));
                Fact { clause, subject: Subject::Seen(seen), of_one: format!("{viewer} shown"), of_many: String::new() }
            }
            Happening::Replaced(action) | Happening::Skipped(action) => {
                let noun = PIECE_ACTIONS.iter().find(|(name, _)| name == action).map(|(_, noun)| noun);
                let unexplained = noun.map(|noun| format!("the {noun} does not happen"));
                Fact::plain(clause, info.clauses[clause.index()].reason.clone().or(unexplained)?)
            }
            Happening::Eliminated(player) => {
                Fact::plain(clause, agreeing(&wording.player(*player), "is", "are") + " out")
            }
            Happening::SeatsSwapped => Fact::plain(clause, "the players change sides".to_owned()),
            _ => return None,
        })
    }

    fn told(&self, alike: &[Fact]) -> String {
        let (wording, first) = (self.wording, &alike[0]);
        let cells: Vec<Cell> = alike.iter().filter_map(|fact| fact.subject.cell()).collect();
        let place = wording.cells(&cells);
        match (&first.subject, cells.len()) {
            (Subject::None, _) => first.of_one.clone(),
            (Subject::Seen(_), _) => {
                let seen = alike
                    .iter()
                    .filter_map(|it| if let Subject::Seen(seen) = &it.subject { Some(seen.clone()) } else { None });
                format!("{} {}", first.of_one, listed(&seen.collect::<Vec<_>>()))
            }
            (Subject::Piece(piece), 1) => format!("{} on {place} {}", wording.piece(piece), first.of_one),
            (Subject::Piece(piece), _) => {
                format!("{} pieces on {place} {}", possessive(&wording.player(piece.owner)), first.of_many)
            }
            (Subject::Cell(_), 1) => format!("cell {place} {}", first.of_one),
            (Subject::Cell(_), _) => format!("cells {place} {}", first.of_many),
        }
    }
}

impl Fact {
    fn plain(clause: ClauseId, text: String) -> Self {
        Self { clause, subject: Subject::None, of_one: text, of_many: String::new() }
    }

    fn is_like(&self, next: &Self) -> bool {
        let are_subjects_alike = match (&self.subject, &next.subject) {
            (Subject::Piece(one), Subject::Piece(other)) => one.owner == other.owner && one.cell != other.cell,
            (Subject::Cell(one), Subject::Cell(other)) => one != other,
            (Subject::Seen(_), Subject::Seen(_)) => true,
            _ => false,
        };
        are_subjects_alike && self.clause == next.clause && self.of_one == next.of_one
    }
}

impl Subject {
    fn cell(&self) -> Option<Cell> {
        match self {
            Self::Piece(piece) => Some(piece.cell),
            Self::Cell(cell) => Some(*cell),
            Self::Seen(_) | Self::None => None,
        }
    }
}
