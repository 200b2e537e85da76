//! Moves as a score sheet has them: `Nf3+`, `O-O`, `11x18x25`, `c3xe5xg7`, `d4`.

use super::fit::{has_destination, journey, without_ways, word_of};
use super::{Alphabet, short_forms};
use crate::record::{Match, PlayedTurn, TurnPart};
use crate::{Game, View, Viewer};
use model::{Arg, Cell, Decision, Happening, Info, PieceInfo, Saying};

pub enum Phrase {
    /// A move, or a chain of them, that cells and letters can tell.
    Path(String),
    Other {
        decision: Decision,
        /// Whether its first cell is where the move before it ended.
        follows_on: bool,
    },
}

/// What a turn's own player decided, as a viewer saw it.
pub fn phrases(played: &Match, alphabet: &Alphabet, turn: &PlayedTurn, viewer: Viewer) -> Vec<Phrase> {
    let (game, info) = (played.game(), alphabet.info);
    let (mut phrases, mut reached) = (Vec::new(), None);
    for part in &turn.parts {
        let own = part.made.filter(|made| made.by == Some(turn.number.player) && made.decision != Decision::STOP);
        let Some(made) = own.filter(|made| !info.is_by_hand(&made.decision)) else { continue };
        let (decision, before) = (made.decision, part.moment.saturating_sub(1));
        let Some((from, to)) = whole_journey(info, &decision) else {
            match (phrases.last_mut(), promotion(alphabet, &decision, reached)) {
                (Some(Phrase::Path(text)), Some(letter)) => *text += &format!("={letter}"),
                _ => {
                    let other =
                        Phrase::Other { decision, follows_on: reached.is_some() && reached == decision.cells().next() };
                    let is_put = |cell| {
                        part.events.iter().any(|it| matches!(&it.what, Happening::Placed(piece) if piece.cell == cell))
                    };
                    let text = placing(alphabet, &decision).or_else(|| dropping(alphabet, &decision, is_put));
                    phrases.push(text.map_or(other, Phrase::Path));
                }
            }
            reached = None;
            continue;
        };
        let view = played.view_at(before, viewer);
        let mover = mover(part, from).or(piece_on(&view, from));
        let is_rival = |piece: &PieceInfo| piece.owner != mover.map_or(turn.number.player, |mover| mover.owner);
        let is_victim = |piece: &PieceInfo| is_rival(piece) || decision.cells().skip(1).any(|cell| cell == piece.cell);
        let removes = part.events.iter().any(
            |event| matches!(&event.what, Happening::Removed(piece) if is_victim(piece) && part.is_own(info, event)),
        );
        let captures = removes || decision.cells().skip(1).filter_map(|cell| piece_on(&view, cell)).any(is_rival);
        match phrases.last_mut() {
            Some(Phrase::Path(text)) if reached == Some(from) && info.notation.unlettered.is_none() => {
                *text += &format!("{}{}", joint(captures), alphabet.cell_text(to));
            }
            _ => {
                let needs_rivals = info.notation.unlettered.is_some() && !made.at_once;
                let is_rival =
                    |other: &Decision| journey(info, other).is_some_and(|ends| ends.1 == to && ends.0 != from);
                let legal =
                    needs_rivals.then(|| game.legal_among(&played.moments()[before].state, is_rival).ok()).flatten();
                let leg = WrittenLeg { decision, from, to, mover, captures };
                phrases.push(Phrase::Path(leg.text(alphabet, &view, legal.as_deref())));
            }
        }
        reached = Some(to);
    }
    let said = turn.parts.iter().flat_map(|part| &part.events).flat_map(|event| match &event.what {
        Happening::Said(saying) => vec![saying],
        Happening::Ending { reasons, .. } => reasons.iter().map(|reason| &reason.saying).collect(),
        _ => Vec::new(),
    });
    if let (Some(Phrase::Path(text)), Some(sign)) =
        (phrases.last_mut(), said.filter_map(|it| sign_of(info, it)).next_back())
    {
        *text += sign;
    }
    phrases
}

/// What is written after a move of which this is said.
pub fn sign_of<'a>(info: &'a Info, saying: &Saying) -> Option<&'a str> {
    info.notation.signs.get(saying.fixed_text()?).map(String::as_str)
}

/// As [`short_forms`], but by letter in a game whose moves are written so.
pub fn standard_forms(game: &Game, view: &View, legal: &[Decision]) -> Vec<String> {
    let (info, mut forms) = (game.info(), short_forms(game, view, legal));
    if info.notation.unlettered.is_none() {
        return forms;
    }
    let alphabet = Alphabet::new(info);
    // A form with a space needs its move's name.
    for (form, &decision) in forms.iter_mut().zip(legal).filter(|(form, _)| !form.contains(' ')) {
        if let Some((from, to)) = whole_journey(info, &decision) {
            let leg = WrittenLeg { decision, from, to, mover: piece_on(view, from), captures: form.contains('x') };
            *form = leg.text(&alphabet, view, Some(legal));
        }
    }
    forms
}

struct WrittenLeg<'a> {
    decision: Decision,
    from: Cell,
    to: Cell,
    mover: Option<&'a PieceInfo>,
    captures: bool,
}

impl WrittenLeg<'_> {
    /// Without the `legal` decisions, which show what can be left out, both cells are given.
    fn text(&self, alphabet: &Alphabet, view: &View, legal: Option<&[Decision]>) -> String {
        let (info, to) = (alphabet.info, alphabet.cell_text(self.to));
        if let Some(name) = special_name(info, &self.decision) {
            return name.to_owned();
        }
        let kind = self.mover.and_then(|mover| mover.kind).filter(|_| info.notation.unlettered.is_some());
        let letter =
            String::from_iter(kind.filter(|&it| !alphabet.is_unlettered(it)).and_then(|it| alphabet.letter(it)));
        let Some(legal) = legal.filter(|_| kind.is_some()) else {
            return format!("{letter}{}{}{to}", alphabet.cell_text(self.from), joint(self.captures));
        };
        let rivals: Vec<(&str, &str)> = (legal.iter().filter_map(|other| journey(info, other)))
            .filter(|&(from, to)| to == self.to && from != self.from)
            .filter(|&(from, _)| piece_on(view, from).is_some_and(|piece| piece.kind == kind))
            .map(|(from, _)| alphabet.column_and_row(from))
            .collect();
        let (column, row) = alphabet.column_and_row(self.from);
        let shares_column = rivals.iter().any(|&(other, _)| other == column);
        let shares_row = rivals.iter().any(|&(_, other)| other == row);
        let needs_column = match letter.is_empty() {
            true => self.captures || shares_column || column != alphabet.column_and_row(self.to).0,
            false => !rivals.is_empty() && (!shares_column || shares_row),
        };
        let only_if = |is_needed: bool, text| if is_needed { text } else { "" };
        [&letter, only_if(needs_column, column), only_if(shares_column, row), only_if(self.captures, "x"), &to].concat()
    }
}

fn joint(captures: bool) -> char {
    if captures { 'x' } else { '-' }
}

fn piece_on(view: &View, cell: Cell) -> Option<&PieceInfo> {
    view.pieces.iter().find(|piece| piece.cell == cell)
}

fn mover(part: &TurnPart, from: Cell) -> Option<&PieceInfo> {
    part.events.iter().find_map(|event| match &event.what {
        Happening::Moved { piece, .. } if piece.cell == from => Some(piece),
        _ => None,
    })
}

/// That of a move which chooses no word that its two ends cannot tell.
fn whole_journey(info: &Info, decision: &Decision) -> Option<(Cell, Cell)> {
    let is_wordless = without_ways(info, decision).all(|arg| !matches!(arg, Arg::Word(_)));
    journey(info, decision).filter(|_| is_wordless && !info.moves[decision.action.index()].is_free)
}

fn placing(alphabet: &Alphabet, decision: &Decision) -> Option<String> {
    let info = alphabet.info;
    match decision.args() {
        _ if let Some(name) = special_name(info, decision) => Some(name.to_owned()),
        [Arg::Cell(to)] if has_destination(info, decision) && !info.moves[decision.action.index()].is_free => {
            Some(alphabet.cell_text(*to))
        }
        _ => None,
    }
}

/// `N@f6`, for a move that chooses a kind and a cell, and puts a piece there.
fn dropping(alphabet: &Alphabet, decision: &Decision, is_put: impl Fn(Cell) -> bool) -> Option<String> {
    let (&[Arg::Word(kind), Arg::Cell(cell)] | &[Arg::Cell(cell), Arg::Word(kind)]) = decision.args() else {
        return None;
    };
    let letter = alphabet.letter(kind).filter(|_| alphabet.info.notation.unlettered.is_some() && is_put(cell))?;
    Some(format!("{letter}@{}", alphabet.cell_text(cell)))
}

/// The letter of the kind that is chosen for the piece which has just moved.
fn promotion(alphabet: &Alphabet, decision: &Decision, reached: Option<Cell>) -> Option<char> {
    alphabet.info.notation.unlettered.as_ref().and(reached)?;
    match *decision.args() {
        [Arg::Cell(cell), Arg::Word(kind)] if Some(cell) == reached => alphabet.letter(kind),
        [Arg::Word(kind)] => alphabet.letter(kind),
        _ => None,
    }
}

fn special_name<'a>(info: &'a Info, decision: &Decision) -> Option<&'a str> {
    let chooses = |word: &String| decision.args().iter().any(|arg| word_of(info, arg).as_ref() == Some(word));
    let name = &info.moves[decision.action.index()].name;
    let spelling = info.notation.spellings.iter().rfind(|it| it.name == *name && it.words.iter().all(chooses));
    spelling.map(|spelling| spelling.text.as_str())
}
