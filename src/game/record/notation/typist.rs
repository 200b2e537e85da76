//! Turns typed lines into decisions, one at a time, as a game goes on around them.

use super::algebraic::spell_out;
use super::chain_ends::{chain_through, trip_through};
use super::fit::{fits, journey};
use super::reading::{LineCursor, made_at_once, read};
use super::typed::{TypedWord, WordKind};
use super::{Misread, TypedLine};
use crate::record::Match;
use crate::{Fault, Prompt, Status};
use model::{Cell, Decision, Info};
use std::collections::VecDeque;

/// A game in which every turn can only be declined would otherwise be declined for ever.
const MOST_DECLINED: usize = 1000;

/// Give it a line with [`Typist::enter`]. Then, whenever a person must decide, play what [`Typist::next`] gives
/// before asking for more. A chain may be interrupted by chance or by the opponent, so a line is not played in one go.
#[derive(Clone, Default)]
pub struct Typist {
    /// The parts of the line, between its `;`s, that have not been begun.
    waiting: VecDeque<Vec<TypedWord>>,
    part: Vec<TypedWord>,
    cursor: LineCursor,
    /// Who began the part, and in which turn.
    author: Option<(Prompt, u64)>,
    planned: VecDeque<Decision>,
    /// How many decisions the part has given since the person was last asked.
    given: usize,
    /// The last moment that the plan accounts for.
    foreseen: usize,
    /// Whether the plan was made without a look at what the engine goes on to decide.
    is_untried: bool,
    /// Whether a move in standard notation must be whole, and mean what it does there.
    is_strict: bool,
}

impl Typist {
    /// For a game's record, where nobody can be asked what they meant.
    #[doc(hidden)]
    pub fn strict() -> Self {
        Self { is_strict: true, ..Self::default() }
    }

    pub fn enter(&mut self, played: &Match, line: &str) -> Result<(), Misread> {
        let (info, mover) = (played.game().info(), played.prompt().map_or(played.now().number.player, |it| it.player));
        let TypedLine(mut tokens) = TypedLine::parse(info, line)?;
        for token in &mut tokens {
            if let WordKind::Point(number) = token.kind
                && let Some(&cell) = info.notation.routes[mover.index()].iter().nth_back(number)
            {
                (token.kind, token.text) = (WordKind::Cell(cell), info.cells[cell.index()].name.clone());
            }
        }
        let parts = tokens.split(|token| token.kind == WordKind::Break).filter(|part| !part.is_empty());
        self.waiting.extend(parts.map(<[TypedWord]>::to_vec));
        Ok(())
    }

    /// The decision to make now, or `None` if the person must be asked. After an error the line is forgotten.
    pub fn next(&mut self, played: &Match) -> Result<Option<Decision>, Misread> {
        let declined = played.moments().iter().rev().take_while(|moment| moment.decision == Some(Decision::STOP));
        if declined.take(MOST_DECLINED).count() == MOST_DECLINED {
            return Err(Misread::Fault(crate::record::fault(format!(
                "nobody could do anything but stop, {MOST_DECLINED} times in a row"
            ))));
        }
        if self.is_interrupted(played) {
            return self.interruption(played).inspect_err(|_| self.waiting.clear());
        }
        self.advance(played).inspect_err(|_| *self = Self { is_strict: self.is_strict, ..Self::default() })
    }

    /// Plays as much of the line as it can, without drawing for chance.
    #[doc(hidden)]
    pub fn play_up_to_chance(&mut self, played: &mut Match) -> Result<(), Misread> {
        while let Some(decision) = self.next(played)? {
            played.push(&decision)?;
        }
        Ok(())
    }

    /// The next part of the line that is still to be played.
    #[doc(hidden)]
    pub fn unplayed(&self) -> Option<TypedLine> {
        let begun = self.part.get(self.cursor.at..).filter(|rest| !rest.is_empty());
        begun.or(self.waiting.front().map(Vec::as_slice)).map(|tokens| TypedLine(tokens.to_vec()))
    }

    fn advance(&mut self, played: &Match) -> Result<Option<Decision>, Misread> {
        loop {
            if let Some(decision) = self.planned.pop_front() {
                self.given += 1;
                if self.author.map(|(author, _)| author.seat) == played.prompt().map(|asked| asked.seat) {
                    self.foreseen = played.decisions_made() + 1;
                }
                return Ok(Some(decision));
            }
            let Some(prompt) = played.prompt() else {
                self.skip_what_was_made(played);
                return Ok(None);
            };
            let is_same_turn = self.author.is_some_and(|(_, turn)| turn == played.turns_played());
            let is_author = is_same_turn && self.author.is_some_and(|(author, _)| author.seat == prompt.seat);
            self.catch_up(played);
            if self.cursor.at < self.part.len() {
                if is_author {
                    self.plan(played)?;
                    continue;
                } else if !self.spells_out_what_was_made(played, self.cursor.at) {
                    let rest = TypedLine(self.part[self.cursor.at..].to_vec());
                    return Err(Misread::Fault(crate::record::fault(format!(
                        "{rest} was not played: the turn was over by then"
                    ))));
                }
                self.cursor.at = self.part.len();
            }
            let legal = if played.game().may_stop(&played.now().state) { played.legal()? } else { Vec::new() };
            let chain_was_typed_whole = is_author && prompt.continues_chain && self.cursor.further_legs > 0;
            // One pick by itself leaves room for more.
            let picks_were_typed_whole = std::mem::take(&mut self.given) > 1
                && is_author
                && played.picking().is_some_and(|picking| !picking.picked.is_empty());
            let was_typed_whole = chain_was_typed_whole || picks_were_typed_whole;
            let may_decline = legal.contains(&Decision::STOP) && (prompt.is_afterthought || was_typed_whole);
            let Some(part) = self.waiting.pop_front() else {
                return Ok((may_decline || legal == [Decision::STOP]).then(|| self.decline(played)));
            };
            let before = (std::mem::replace(&mut self.part, part), self.cursor.clone(), self.author);
            (self.cursor, self.author) = (LineCursor::default(), Some((prompt, played.turns_played())));
            let Err(misread) = self.plan(played) else { continue };
            let part = std::mem::take(&mut self.part);
            self.cursor = LineCursor { at: 0, ..before.1 };
            (self.part, self.author) = (part, before.2);
            if !matches!(misread, Misread::Illegal { .. }) {
                return Err(misread);
            } else if self.spells_out_what_was_made(played, 0) {
                self.part.clear();
            } else if may_decline {
                self.waiting.push_front(std::mem::take(&mut self.part));
                return Ok(Some(self.decline(played)));
            } else {
                return Err(misread);
            }
        }
    }

    fn plan(&mut self, played: &Match) -> Result<(), Misread> {
        let (plain, state, at) = (played.plain(), &played.now().plain_state, self.cursor.at);
        let legal = &legal_near(played, &self.part[at..])?;
        let part = [&self.part[..at], &spell_out(played, legal, &self.part[at..], self.is_strict)?].concat();
        if let Some(decision) = self.sole_fit(plain.info(), legal, &part) {
            self.cursor = LineCursor { at: part.len(), reached: decision.cells().next_back(), ..LineCursor::default() };
            (self.planned, self.part, self.is_untried) = ([decision].into(), part, true);
            self.foreseen = played.decisions_made();
            return Ok(());
        }
        let reading = read(plain, state, &part, self.cursor.clone());
        let may_be_ends = match &reading {
            Ok(reading) => {
                let goes_on = matches!(plain.status(&reading.state), Status::Decide(prompt) if prompt.continues_chain);
                let went_on = reading.cursor.made_at_once.iter().any(|made| journey(plain.info(), made).is_some());
                self.is_strict && (goes_on || went_on)
            }
            Err(misread) => matches!(misread, Misread::Illegal { .. }),
        };
        let cells: Vec<Cell> = part.iter().filter_map(TypedWord::cell).collect();
        let is_path = at == 0 && cells.len() == part.len() && cells.len() > 1;
        let notation = &plain.info().notation;
        let chain = match reading {
            _ if !is_path || plain.info().has_secrets => None,
            Err(Misread::Illegal { .. } | Misread::Ambiguous { .. }) if !notation.routes.is_empty() => {
                trip_through(plain, state, &cells)?
            }
            _ if may_be_ends && notation.is_standard => chain_through(plain, state, &cells)?,
            _ => None,
        };
        self.is_untried = chain.is_some();
        (self.planned, self.cursor) = match chain {
            Some(decisions) => (decisions.into(), LineCursor { at: part.len(), ..LineCursor::default() }),
            None => reading.map(|reading| (reading.decisions.into(), reading.cursor))?,
        };
        self.part = part;
        self.foreseen = played.decisions_made();
        Ok(())
    }

    /// Most parts fit one decision and no other, and then nothing need be tried out. An `x` may stand for a whole chain.
    fn sole_fit(&self, info: &Info, legal: &[Decision], part: &[TypedWord]) -> Option<Decision> {
        let is_plain = part.iter().skip(1).all(|word| word.cell().is_none() || word.joint == Some('-'));
        if self.cursor.at > 0 || !is_plain || legal.contains(&Decision::STOP) {
            return None;
        }
        let mut all = legal.iter().flat_map(|it| fits(info, it, part, None).into_iter().map(move |fit| (*it, fit)));
        all.next().filter(|(_, fit)| fit.length == part.len() && all.next().is_none()).map(|(decision, _)| decision)
    }

    /// Drops the parts that only name what was made at once, where the turn went to chance or the game ended with it.
    fn skip_what_was_made(&mut self, played: &Match) {
        while self.cursor.at >= self.part.len() && !self.waiting.is_empty() && !played.game().info().has_secrets {
            let mut skipped = self.clone();
            skipped.catch_up(played);
            skipped.part = skipped.waiting.pop_front().unwrap_or_default();
            if !skipped.spells_out_what_was_made(played, 0) {
                return;
            }
            skipped.cursor.at = skipped.part.len();
            *self = skipped;
        }
    }

    fn is_interrupted(&self, played: &Match) -> bool {
        let (Some((author, turn)), Some(asked)) = (self.author, played.prompt()) else { return false };
        self.planned.is_empty()
            && self.cursor.at < self.part.len()
            && turn == played.turns_played()
            && author.seat != asked.seat
    }

    /// Another person decides in the middle of this line, from a line of their own. A mistake costs only theirs.
    fn interruption(&mut self, played: &Match) -> Result<Option<Decision>, Misread> {
        let Some(part) = self.waiting.pop_front() else { return Ok(None) };
        let part = spell_out(played, &played.legal()?, &part, self.is_strict)?;
        let reading = read(played.plain(), &played.now().plain_state, &part, LineCursor::default())?;
        self.planned = reading.decisions.into();
        Ok(self.planned.pop_front())
    }

    /// Notes the decisions that the engine has made for the author since the plan ran out.
    fn catch_up(&mut self, played: &Match) {
        let Some((author, _)) = self.author else { return };
        // With secrets the plan could not try its last decision out.
        let is_untried = std::mem::take(&mut self.is_untried) || played.game().info().has_secrets;
        let is_untried = is_untried && self.cursor.made_at_once.is_empty();
        for moment in played.moments().iter().skip(self.foreseen + usize::from(!is_untried)) {
            self.cursor.made_at_once.extend(made_at_once(&moment.events, author.player));
        }
        self.foreseen = played.decisions_made();
    }

    /// A `stop` that nobody typed. A script may still spell it out on its next line.
    fn decline(&mut self, played: &Match) -> Decision {
        self.cursor.made_at_once.push(Decision::STOP);
        self.cursor.further_legs = 0;
        self.foreseen = played.decisions_made();
        Decision::STOP
    }

    /// Whether the part, from a token on, only names decisions that have been made for the author.
    fn spells_out_what_was_made(&mut self, played: &Match, mut at: usize) -> bool {
        while at < self.part.len() && !self.cursor.made_at_once.is_empty() {
            let made = self.cursor.made_at_once.remove(0);
            let longest = fits(played.game().info(), &made, &self.part[at..], self.cursor.reached).pop();
            at += longest.map_or(0, |fit| fit.length);
            self.cursor.reached = made.cells().next_back();
        }
        at == self.part.len()
    }
}

/// The legal decisions that some words could be about.
fn legal_near(played: &Match, words: &[TypedWord]) -> Result<Vec<Decision>, Fault> {
    let cell = |word: &TypedWord| if let WordKind::Algebraic(typed) = word.kind { Some(typed.to) } else { word.cell() };
    let cells: Vec<Cell> = words.iter().filter_map(cell).collect();
    let info = played.game().info();
    let may_be_any = info.boards.len() > 1 || !info.equipment.tiles.is_empty();
    let is_named = may_be_any || words.first().is_some_and(|first| first.kind == WordKind::Name);
    let is_near = |it: &Decision| is_named || it.cells().next().is_none() || it.cells().any(|own| cells.contains(&own));
    played.game().legal_among(&played.now().state, is_near)
}
