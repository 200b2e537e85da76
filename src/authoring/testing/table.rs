//! The game that one test plays.

use super::steps::TestScript;
use super::vocabulary::Vocabulary;
use super::{drawing, facts, given};
use crate::explain::why_not;
use display::words::transcript::sentences;
use game::record::Ending;
use game::record::Match;
use game::record::notation::{Misread, TypedLine, Typist, short_forms};
use game::{Fault, Game, Position, Status, Viewer};
use language::syntax::ast::Name;
use model::equipment::BoardStyle;
use model::ordering::Arrange;
use model::source::{Diagnostic, Span};
use model::{Arg, Decision, Event, Interruption, NameKind, Player, Seat};

/// What stops a test in its tracks.
pub enum Stumble {
    /// The test is at fault.
    Test(Diagnostic),
    /// A rule failed as it ran.
    Rules(Fault),
}

impl From<Diagnostic> for Stumble {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Test(diagnostic)
    }
}

impl From<Fault> for Stumble {
    fn from(fault: Fault) -> Self {
        Self::Rules(fault)
    }
}

pub struct TestTable<'a> {
    pub played: Match,
    pub vocabulary: Vocabulary<'a>,
    typist: Typist,
    /// The first moment of the last `play`, and of the next snapshot.
    play_began: usize,
    snapshot_begins: usize,
    last_play: Span,
}

impl<'a> TestTable<'a> {
    pub fn set_up(game: &'a Game, script: &TestScript, own_text: &str) -> Result<Self, Stumble> {
        let start = game.start()?;
        let names =
            game.rulebook().names.iter().filter(|name| name.text != name.written && name.kind != NameKind::Move);
        let own = names.filter(|name| game.recipe().files[usize::from(name.span.file)].text == own_text);
        let renamed = own.map(|name| (name.written.clone(), name.text.clone())).collect();
        let vocabulary = Vocabulary { info: game.info(), everything: game.view(&start, Viewer::Referee), renamed };
        let mut base = Position { turn: game.info().players.first().cloned(), ..Position::default() };
        if script.from_the_start {
            let laid_out = game.position(&start);
            (base.pieces, base.stores, base.state.marks) = (laid_out.pieces, laid_out.stores, laid_out.state.marks);
            base.state.piles = laid_out.state.piles;
        }
        let is_given = script.from_the_start || !script.given.is_empty();
        let mut position = is_given.then(|| given::position(&vocabulary, base, &script.given)).transpose()?;
        // A test gives only what matters to it, and what it leaves out may look like the end of the game.
        let is_over = |position: &Position| game.start_from(position).is_ok_and(|state| game.result(&state).is_some());
        if let Some(sketch) = position.as_mut().filter(|position| script.plays_on() && is_over(position)) {
            sketch.leave_endings_untested();
        }
        let played = Match::unplayed(game.clone(), 0, position).map_err(|fault| match script.given.as_slice() {
            [first, .., last] if fault.span.is_none() => {
                Diagnostic::error(first.span.to(last.span), fault.message).into()
            }
            [only] if fault.span.is_none() => Diagnostic::error(only.span, fault.message).into(),
            _ => Stumble::Rules(fault),
        })?;
        let typist = Typist::default();
        Ok(Self { played, vocabulary, typist, play_began: 0, snapshot_begins: 0, last_play: Span::default() })
    }

    pub fn play(&mut self, moves: &[Name], step: Span) -> Result<(), Stumble> {
        if self.status() == Status::Chance {
            let outcomes = some_of(&self.legal_texts()?);
            let error = Diagnostic::error(step, "chance decides before this move");
            return Err(error.hint(format!("add a step `chance OUTCOME`, with one of: {outcomes}")).into());
        }
        (self.play_began, self.last_play) = (self.played.moments().len(), step);
        for typed in moves {
            let entered = self.typist.enter(&self.played, &typed.text);
            entered.map_err(|misread| Diagnostic::error(typed.span, misread.to_string()))?;
        }
        self.play_on()
    }

    pub fn draw(&mut self, outcome: &Name) -> Result<(), Stumble> {
        if self.status() != Status::Chance {
            let now = facts::status_text(self.vocabulary.info, self.status());
            let error = Diagnostic::error(outcome.span, format!("chance has nothing to decide here: {now}"));
            return Err(error.hint("a draw with only one outcome is made at once, and needs no step").into());
        }
        match self.outcomes(outcome)?.as_slice() {
            [(only, _)] => self.played.push(only)?,
            found => {
                let problem = if found.is_empty() { "is not a possible outcome" } else { "fits several outcomes" };
                let error = Diagnostic::error(outcome.span, format!("`{}` {problem}", outcome.text));
                return Err(error.hint(format!("chance can pick: {}", some_of(&self.legal_texts()?))).into());
            }
        }
        self.play_on()
    }

    pub fn end(&mut self, interruption: Interruption, player: Option<&Name>, step: Span) -> Result<(), Stumble> {
        let player = player.map(|name| self.vocabulary.player(name)).transpose()?.unwrap_or(Player(0));
        if self.played.prompt().is_none() {
            let now = facts::result_text(self.vocabulary.info, &self.played.view(Viewer::Referee));
            return Err(Diagnostic::error(step, format!("no player is waiting to decide here: {now}")).into());
        }
        self.play_began = self.played.moments().len();
        // The test says what chance does next, so the match must not.
        if let Some(decision) = self.played.game().interrupting(interruption, player) {
            return Ok(self.played.push(&decision)?);
        }
        let seats = self.played.view(Viewer::Referee).seats;
        let seat = Seat(seats.iter().position(|&playing| playing == player).unwrap_or_default() as u16);
        self.played.end(match interruption {
            Interruption::Resign => Ending::Resigned(seat),
            Interruption::OutOfTime => Ending::OutOfTime(seat),
            Interruption::AgreeDraw => Ending::AgreedDraw,
            Interruption::ByHand => unreachable!("a test has no words for it"),
        });
        Ok(())
    }

    /// Plays what has been typed, as far as the next draw.
    fn play_on(&mut self) -> Result<(), Stumble> {
        match self.typist.play_up_to_chance(&mut self.played) {
            Ok(()) if self.played.is_over() => self.check_all_played(),
            Ok(()) => Ok(()),
            Err(Misread::Fault(fault)) if fault.span.is_some() => Err(fault.into()),
            Err(misread) => {
                let refused = why_not(&self.played, &misread, Viewer::Referee)?;
                Err(Diagnostic::error(self.last_play, refused.to_string()).into())
            }
        }
    }

    pub fn check_all_played(&self) -> Result<(), Stumble> {
        let Some(rest) = self.typist.unplayed() else { return Ok(()) };
        let now = facts::status_text(self.vocabulary.info, self.status());
        Err(Diagnostic::error(self.last_play, format!("{rest} was never played: before it, {now}")).into())
    }

    fn status(&self) -> Status {
        self.played.game().status(&self.played.now().state)
    }

    pub fn odds(&self) -> Result<Vec<(Decision, u32)>, Fault> {
        self.played.game().odds(&self.played.now().state)
    }

    /// The outcomes that hold every cell and word typed, in that order.
    pub fn outcomes(&self, typed: &Name) -> Result<Vec<(Decision, u32)>, Stumble> {
        let (game, info) = (self.played.game(), self.vocabulary.info);
        let parsed = TypedLine::parse(info, &typed.text)
            .map_err(|misread| Diagnostic::error(typed.span, misread.to_string()))?;
        let fits = |decision: &Decision| {
            let text = game.decision_text(decision);
            let (mut words, mut args) = (text.split(' '), decision.args().iter());
            parsed.is_among(&text)
                || (parsed.names().into_iter().all(|name| words.any(|word| word == name))
                    && parsed.cells().into_iter().all(|cell| args.any(|arg| *arg == Arg::Cell(cell))))
        };
        Ok(self.odds()?.into_iter().filter(|(decision, _)| fits(decision)).collect())
    }

    /// The next decision's choices, as they would be typed. Chance's come with their odds.
    pub fn legal_texts(&self) -> Result<Vec<String>, Fault> {
        let (game, odds) = (self.played.game(), self.odds()?);
        if self.status() != Status::Chance {
            return Ok(short_forms(game, &self.played.view(Viewer::Referee), &self.played.legal()?));
        }
        let all: u64 = odds.iter().map(|(_, weight)| u64::from(*weight)).sum();
        Ok(odds.iter().map(|(outcome, weight)| format!("{} ({weight}/{all})", game.decision_text(outcome))).collect())
    }

    pub fn viewer(&self, player: &Name) -> Result<Viewer, Diagnostic> {
        let player = self.vocabulary.player(player)?;
        let seat = self.played.view(Viewer::Referee).seats.iter().position(|&playing| playing == player);
        Ok(seat.map_or(Viewer::Onlooker, |seat| Viewer::Seat(Seat(seat as u16))))
    }

    pub fn moment_before_last_play(&self) -> Option<usize> {
        self.play_began.checked_sub(1)
    }

    pub fn last_play(&self, viewer: Viewer) -> Vec<Event> {
        self.events_since(self.play_began, viewer)
    }

    fn events_since(&self, first: usize, viewer: Viewer) -> Vec<Event> {
        (first..self.played.moments().len()).flat_map(|moment| self.played.events_at(moment, viewer)).collect()
    }

    /// The board and all that it holds, as a viewer sees it.
    pub fn board(&self, viewer: Viewer) -> Vec<String> {
        let (info, view) = (self.vocabulary.info, self.played.view(viewer));
        let mut lines =
            if info.equipment.board == BoardStyle::Absent { Vec::new() } else { drawing::draw(info, &view.pieces) };
        lines.extend(facts::all(info, &view, &self.vocabulary.everything));
        lines.extend((!self.played.is_over()).then(|| facts::turn_text(info, &view)));
        lines
    }

    pub fn snapshot(&mut self, viewer: Viewer) -> Result<String, Fault> {
        let events = self.events_since(self.snapshot_begins, viewer);
        self.snapshot_begins = self.played.moments().len();
        let may_see_moves =
            self.played.prompt().is_none_or(|prompt| [Viewer::Referee, Viewer::Seat(prompt.seat)].contains(&viewer));
        let mut legal = if may_see_moves { self.legal_texts()? } else { Vec::new() };
        // The engine's order follows the order of declarations, which should not matter to a snapshot.
        legal.arrange();
        let sections = [
            ("events".to_owned(), sentences(self.played.plain(), &events)),
            ("board".to_owned(), self.board(viewer)),
            (
                facts::result_text(self.vocabulary.info, &self.played.view(Viewer::Referee)),
                legal.chunks(8).map(|row| row.join(", ")).collect(),
            ),
        ];
        let section = |(heading, lines): &(String, Vec<String>)| {
            lines.iter().fold(format!("{heading}\n"), |text, line| format!("{text}  {line}\n"))
        };
        Ok(sections.iter().map(section).collect())
    }
}

/// The first few of a list.
pub fn some_of(texts: &[String]) -> String {
    const MOST_SHOWN: usize = 30;
    match texts.len() {
        0 => "none".into(),
        1..=MOST_SHOWN => texts.join(", "),
        all => format!("{} and {} more", texts[..MOST_SHOWN].join(", "), all - MOST_SHOWN),
    }
}
