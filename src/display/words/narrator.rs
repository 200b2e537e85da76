//! The one sentence for each thing that can happen. The log and the transcript choose among them, and frame them.

use super::Wording;
use super::english::{agreeing, amount, listed, possessive, with_article};
use crate::naming::is_hidden;
use model::{Cell, ClauseId, Event, Happening, PieceInfo, Player, Word};

/// The actions whose failing to happen is news to a player.
const PIECE_ACTIONS: [(&str, &str); 5] =
    [("capture", "capture"), ("remove", "removal"), ("go", "move"), ("swap", "swap"), ("put", "placing")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    /// In the names that `look` gives, without the rules' bookkeeping.
    Players,
    /// In the rule files' own names. Users' snapshots hold this text, so it must stay as it is.
    Rules,
}

pub(super) struct Narrator<'a> {
    pub wording: &'a Wording<'a>,
    pub voice: Voice,
}

/// Those in a row that differ only in their cell can be told as one.
pub(super) struct Sentence {
    pub clause: ClauseId,
    about: About,
    /// What is said of one subject, and of several.
    of_one: String,
    of_many: String,
}

enum About {
    Piece(PieceInfo),
    Cell(Cell),
    /// A piece that somebody is shown, described.
    Seen(String),
    Nothing,
}

impl Narrator<'_> {
    /// `None` for a decision, a `say`, the game's end, and what this voice passes over.
    pub fn sentence(&self, event: &Event, was_captured: impl Fn(Cell) -> bool) -> Option<Sentence> {
        let (info, clause, for_players) = (self.wording.info, event.clause, self.voice == Voice::Players);
        let plain = |text: String| Sentence::plain(clause, text);
        let about = |about, [one, many]: [&str; 2], rest: &str| Sentence {
            clause,
            about,
            of_one: format!("{one} {rest}"),
            of_many: format!("{many} {rest}"),
        };
        let of = |piece: &PieceInfo| About::Piece(piece.clone());
        let gains = |change: i64| if change > 0 { ["gains", "gain"] } else { ["loses", "lose"] };
        Some(match &event.what {
            Happening::Moved { piece, to } if for_players => {
                about(of(piece), ["moves", "move"], &format!("to {}", self.cell(*to)))
            }
            Happening::Moved { piece, to } => {
                plain(format!("{} moves from {} to {}", self.piece(piece), self.cell(piece.cell), self.cell(*to)))
            }
            Happening::Swapped(one, other) => {
                about(of(one), ["changes", "change"], &format!("places with {}", self.on(other)))
            }
            Happening::Placed(piece) if for_players => about(of(piece), ["comes", "come"], "into play"),
            Happening::Placed(piece) => plain(format!("{} is put on {}", self.piece(piece), self.cell(piece.cell))),
            Happening::Removed(piece) if was_captured(piece.cell) => about(of(piece), ["is", "are"], "captured"),
            Happening::Removed(piece) => about(of(piece), ["leaves", "leave"], "the board"),
            Happening::Given(piece, to) => about(of(piece), ["goes", "go"], &format!("over to {}", self.player(*to))),
            Happening::Made(piece, kind) if piece.kind != Some(*kind) => {
                let (kind, verbs) = (self.word(*kind), ["becomes", "each become"]);
                let has_a_capital = !for_players && kind.starts_with(char::is_uppercase);
                about(of(piece), verbs, &if has_a_capital { format!("a {kind}") } else { with_article(&kind) })
            }
            Happening::Tagged { piece, tag, change } => about(of(piece), gains(*change), &self.counted(*tag, *change)?),
            Happening::Marked { mark, .. } if self.is_fleeting(*mark) => return None,
            Happening::Marked { cell, mark, owner, change } => {
                let whose = owner.map(|owner| self.owned_by(owner) + " ").unwrap_or_default();
                about(About::Cell(*cell), gains(*change), &(whose + &self.counted(*mark, *change)?))
            }
            Happening::Stored { store, token, change } if !for_players => {
                let way = if *change > 0 { "into" } else { "out of" };
                plain(format!("{} goes {way} {}", self.counted(*token, *change)?, self.store(store)))
            }
            Happening::StoredFaceDown { store, token, change } if !for_players => {
                let way = if *change > 0 { "face down into" } else { "out of" };
                plain(format!("{} goes {way} {}", self.thing(*token)?, self.store(store)))
            }
            Happening::Turned { store, token, is_face_down } if !(for_players && is_hidden(info, store)) => {
                let face = if *is_face_down { "down" } else { "up" };
                plain(format!("{} is turned face {face} in {}", self.thing(*token)?, self.store(store)))
            }
            Happening::Shuffled(store) if !(for_players && is_hidden(info, store)) => {
                plain(format!("{} is shuffled", self.store(store)))
            }
            Happening::ShownThing { store, token, to } if for_players => {
                let place = store.as_ref().map(|store| format!(", in {},", self.store(store))).unwrap_or_default();
                Sentence { about: About::Seen(self.thing(Some(*token))?), ..plain(self.is(*to, "shown") + &place) }
            }
            Happening::ShownThing { store, token, to } => {
                let place = store.as_ref().map(|store| format!(" in {}", self.store(store))).unwrap_or_default();
                plain(format!("{} {}{place}", self.is(*to, "shown"), self.counted(*token, 1)?))
            }
            Happening::Shown { piece, to } => {
                let tags: Vec<_> = piece.tags.iter().filter_map(|&tag| self.counted(tag, 1)).collect();
                let worn = match self.voice {
                    Voice::Players if !tags.is_empty() => format!(" ({})", tags.join(", ")),
                    _ => tags.iter().map(|tag| format!(", with {tag}")).collect(),
                };
                Sentence { about: About::Seen(self.on(piece) + &worn), ..plain(self.is(*to, "shown")) }
            }
            Happening::Replaced(action) | Happening::Skipped(action) if for_players => {
                let noun = PIECE_ACTIONS.iter().find(|(name, _)| name == action).map(|(_, noun)| noun);
                let unexplained = noun.map(|noun| format!("the {noun} does not happen"));
                plain(info.clauses[clause.index()].reason.clone().or(unexplained)?)
            }
            Happening::Replaced(action) => plain(format!("The {action} is replaced")),
            Happening::Skipped(action) => plain(format!("The {action} is forbidden, and does not happen")),
            Happening::Eliminated(player) => plain(self.is(*player, "out")),
            Happening::ExtraTurn(player) if for_players => {
                plain(agreeing(&self.player(*player), "has", "have") + " another turn")
            }
            Happening::TurnSkipped(player) if for_players => {
                plain(agreeing(&self.player(*player), "misses", "miss") + " a turn")
            }
            Happening::SeatsSwapped => plain("The players change sides".to_owned()),
            _ => return None,
        })
    }

    /// One sentence, or several that are alike, with no full stop.
    pub fn told(&self, alike: &[Sentence]) -> String {
        let Sentence { about, of_one, of_many, .. } = &alike[0];
        let subjects = alike.iter().filter_map(|sentence| match &sentence.about {
            About::Piece(PieceInfo { cell, .. }) | About::Cell(cell) => Some(self.cell(*cell)),
            About::Seen(seen) => Some(seen.clone()),
            About::Nothing => None,
        });
        let subjects = listed(&subjects.collect::<Vec<_>>());
        match (about, alike.len()) {
            (About::Nothing, _) => of_one.clone(),
            (About::Seen(_), _) => format!("{of_one} {subjects}"),
            (About::Piece(piece), 1) => format!("{} {of_one}", self.on(piece)),
            (About::Piece(piece), _) => format!("{} pieces on {subjects} {of_many}", self.owned_by(piece.owner)),
            (About::Cell(_), _) if self.voice == Voice::Rules => format!("{subjects} {of_one}"),
            (About::Cell(_), 1) => format!("cell {subjects} {of_one}"),
            (About::Cell(_), _) => format!("cells {subjects} {of_many}"),
        }
    }

    fn store(&self, name: &str) -> String {
        let as_written = if name.contains('.') { name.replacen('.', "'s ", 1) } else { format!("the {name}") };
        self.either(|| self.wording.place(name), &as_written)
    }

    fn thing(&self, word: Option<Word>) -> Option<String> {
        let Some(word) = word else { return Some("a card".into()) };
        self.counted(word, 1).map(|as_written| self.either(|| self.wording.thing(word), &as_written))
    }

    /// `None` for what players are not shown.
    fn counted(&self, word: Word, change: i64) -> Option<String> {
        let (info, count) = (self.wording.info, change.unsigned_abs());
        match self.voice {
            Voice::Players if self.is_fleeting(word) || is_hidden(info, info.word(word)) => None,
            Voice::Players => Some(amount(count, &self.word(word))),
            Voice::Rules if count == 1 => Some(self.word(word)),
            Voice::Rules => Some(format!("{count} {}", self.word(word))),
        }
    }

    /// What lasts only for a chain is a rule's own bookkeeping.
    pub fn is_fleeting(&self, word: Word) -> bool {
        let info = self.wording.info;
        info.names.iter().any(|declared| declared.is_fleeting && declared.name == info.word(word))
    }

    fn on(&self, piece: &PieceInfo) -> String {
        format!("{} on {}", self.piece(piece), self.cell(piece.cell))
    }

    fn is(&self, player: Player, what: &str) -> String {
        let name = self.player(player);
        format!("{} {what}", self.either(|| agreeing(&name, "is", "are"), &format!("{name} is")))
    }

    fn owned_by(&self, player: Player) -> String {
        let name = self.player(player);
        self.either(|| possessive(&name), &format!("{name}'s"))
    }

    fn player(&self, player: Player) -> String {
        self.either(|| self.wording.player(player), self.wording.info.player(player))
    }

    fn word(&self, word: Word) -> String {
        self.either(|| self.wording.word(word), self.wording.info.word(word))
    }

    fn cell(&self, cell: Cell) -> String {
        self.either(|| self.wording.cell(cell), self.wording.info.cell(cell))
    }

    fn piece(&self, piece: &PieceInfo) -> String {
        self.either(|| self.wording.piece(piece), &self.wording.info.piece(piece))
    }

    fn either(&self, for_players: impl FnOnce() -> String, as_written: &str) -> String {
        if self.voice == Voice::Players { for_players() } else { as_written.to_owned() }
    }
}

impl Sentence {
    pub fn plain(clause: ClauseId, text: String) -> Self {
        Self { clause, about: About::Nothing, of_one: text, of_many: String::new() }
    }

    pub fn is_like(&self, next: &Self) -> bool {
        let are_subjects_alike = match (&self.about, &next.about) {
            (About::Piece(one), About::Piece(other)) => one.owner == other.owner && one.cell != other.cell,
            (About::Cell(one), About::Cell(other)) => one != other,
            (About::Seen(_), About::Seen(_)) => true,
            _ => false,
        };
        are_subjects_alike && self.clause == next.clause && self.of_one == next.of_one
    }
}
