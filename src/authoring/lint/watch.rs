//! Follows one game along the probed program's trail, and tallies what each statement did.

use super::parts::{WatchedPart, WatchedParts};
use super::tally::FiringTally;
use game::Account;
use language::check::Primitive;
use language::check::tree::{StatementKind, Verb};
use model::source::Span;
use model::trail::Probe;
use model::{ClauseId, ClauseRole, Decision, Event, Happening};
use std::collections::BTreeMap;

/// A statement that has run no more often than this is still worth coming back to.
const SELDOM: u64 = 200;

pub struct Watch<'a, 'b> {
    parts: &'b WatchedParts<'a>,
    tally: &'b mut FiringTally,
    origin: GameOrigin,
    /// The blocks under way, the innermost last, each with its statement that is running.
    blocks: Vec<Option<Running<'a>>>,
    moves: Vec<MoveUnderWay>,
    state: Option<u64>,
    decision: Decision,
    /// For each handler that has fired, whether its piece was `me`'s the last time.
    sides: BTreeMap<ClauseId, bool>,
    /// The `then`s of this turn that wait for a move to go on with.
    thens: Vec<Span>,
    turn_setters: Vec<WatchedPart<'a>>,
    is_in_a_turn: bool,
    /// Whether a statement that seldom runs has done so.
    pub saw_something_rare: bool,
}

/// Where a game comes from.
#[derive(Clone, Copy)]
pub struct GameOrigin {
    /// The number of the random game that it is, or whose position it starts from.
    pub game: u64,
    /// Whether it was played from the set-up, so that all of it can really happen.
    pub is_whole: bool,
}

struct Running<'a> {
    part: WatchedPart<'a>,
    has_worked: bool,
    was_raised: bool,
    forbidden_by: Option<ClauseId>,
    /// The handler that it runs for, and whether that one's piece is `me`'s.
    side: Option<(ClauseId, bool)>,
}

struct MoveUnderWay {
    clause: ClauseId,
    decision: Decision,
    /// How many blocks were open when it began.
    depth: usize,
    has_worked: bool,
    /// Whether chance, or a rule that replaces or forbids, had a hand in it.
    was_crossed: bool,
    first_idle: Option<Span>,
}

impl<'a, 'b> Watch<'a, 'b> {
    pub fn new(parts: &'b WatchedParts<'a>, tally: &'b mut FiringTally, origin: GameOrigin) -> Self {
        let (blocks, moves, sides, thens, turn_setters) = Default::default();
        Self {
            parts,
            tally,
            origin,
            blocks,
            moves,
            state: None,
            decision: Decision::STOP,
            sides,
            thens,
            turn_setters,
            is_in_a_turn: false,
            saw_something_rare: false,
        }
    }

    pub fn read(&mut self, account: &Account) {
        account.shaping.iter().for_each(|&clause| self.fire(clause));
        let mut told = 0;
        for footprint in &account.trail {
            if self.state.replace(footprint.state).is_some_and(|before| before != footprint.state) {
                self.credit();
            }
            account.events[told..footprint.events].iter().for_each(|event| self.hear(event));
            told = footprint.events;
            self.pass(footprint.probe);
        }
        account.events[told..].iter().for_each(|event| self.hear(event));
    }

    fn fire(&mut self, clause: ClauseId) {
        match self.parts.book.clauses.get(clause.index()) {
            Some(clause) => self.tally.fired.insert(clause.span),
            None => self.tally.eclipses.insert(clause),
        };
    }

    fn running(&mut self) -> Option<&mut Running<'a>> {
        let is_in_the_move = self.moves.last().is_none_or(|made| made.depth < self.blocks.len());
        self.blocks.last_mut().filter(|_| is_in_the_move)?.as_mut()
    }

    /// Something has changed. That is the work of the statement that is running, and of those that hold or call it.
    fn credit(&mut self) {
        let floor = self.moves.last().map_or(0, |made| made.depth);
        let mut inner: Option<ClauseId> = None;
        for running in self.blocks[floor..].iter_mut().rev().flatten() {
            let calls_an_action = running.part.act().is_some_and(|act| matches!(act.verb, Verb::Action(_)));
            if inner.is_some_and(|inner| inner != running.part.clause) && !calls_an_action {
                return;
            }
            (running.has_worked, inner) = (true, Some(running.part.clause));
            self.tally.statements.entry(running.part.statement.span).or_default().has_worked |=
                running.part.act().is_some();
        }
        if let Some(made) = self.moves.last_mut() {
            made.has_worked |= inner.is_none_or(|inner| inner == made.clause);
        }
    }

    fn hear(&mut self, event: &Event) {
        let is_crossing =
            matches!(event.what, Happening::Replaced(_) | Happening::Skipped(_) | Happening::Decided { by: None, .. });
        self.moves.iter_mut().for_each(|made| made.was_crossed |= is_crossing);
        match event.what {
            Happening::Fired => self.fire(event.clause),
            Happening::Skipped(_) => {
                self.fire(event.clause);
                self.running().into_iter().for_each(|running| running.forbidden_by = Some(event.clause));
            }
            Happening::Decided { decision, .. } => self.decision = decision,
            Happening::TurnBegan(_) => {
                (self.blocks, self.moves, self.thens, self.turn_setters) = Default::default();
                self.is_in_a_turn = true;
            }
            Happening::Said(_) | Happening::Ending { .. } | Happening::ExtraTurn(_) | Happening::TurnSkipped(_) => {}
            _ => self.credit(),
        }
    }

    fn pass(&mut self, probe: Probe) {
        match probe {
            Probe::Block => self.blocks.push(None),
            Probe::Move(clause) => self.begin_move(clause),
            Probe::End if self.moves.last().is_some_and(|made| made.depth == self.blocks.len()) => self.end_move(),
            Probe::End => {
                self.end_statement();
                self.blocks.pop();
            }
            Probe::Statement(span) => {
                self.end_statement();
                span.and_then(|span| self.parts.statements.get(&span))
                    .into_iter()
                    .for_each(|&part| self.begin_statement(part));
            }
            Probe::Raised(verb) => {
                *self.tally.raised.entry(verb).or_default() += 1;
                self.running().into_iter().for_each(|running| running.was_raised = true);
            }
            Probe::Handles { handler, is_own } => {
                self.sides.insert(handler, is_own);
                self.tally.sides.entry(self.parts.book.span_of(handler)).or_default()[usize::from(is_own)] = true;
            }
            Probe::PassedOver(handler) => {
                let own: Vec<WatchedPart> =
                    self.blocks.iter().flatten().map(|it| it.part).filter(|it| it.clause == handler).collect();
                self.tally.passed_over.extend(self.parts.cause_of_chain(&own).map(|cause| (handler, cause)));
            }
        }
    }

    fn begin_statement(&mut self, part: WatchedPart<'a>) {
        let span = part.statement.span;
        let outer = self.blocks.iter().rev().flatten().next();
        let is_called = self.parts.book.clauses[part.clause.index()].role == ClauseRole::Action;
        let side = match outer.filter(|outer| is_called || outer.part.clause == part.clause) {
            Some(outer) => outer.side.filter(|_| !outer.part.changes_player()),
            None => self.sides.get(&part.clause).map(|&is_own| (part.clause, is_own)),
        };
        if let Some((handler, is_own)) = side {
            self.tally.sides.entry(span).or_default()[usize::from(is_own)] = true;
            self.tally.handled.insert(span, handler);
        }
        let record = self.tally.statements.entry(span).or_default();
        record.runs += 1;
        record.games += u64::from(record.last_game.replace(self.origin.game) != Some(self.origin.game));
        self.saw_something_rare |= record.runs <= SELDOM;
        match part.statement.kind {
            StatementKind::Then { .. } => self.thens.push(span),
            StatementKind::NoMoreMoves => record.has_worked |= !self.moves.is_empty(),
            _ if self.parts.sets_next_player(part) && self.is_in_a_turn => {
                let rivals = self
                    .turn_setters
                    .iter()
                    .filter(|it| self.parts.book.rule_number(it.clause) != self.parts.book.rule_number(part.clause));
                self.tally.turn_setters.extend(rivals.map(|rival| [rival.statement.span, span]));
                self.turn_setters.push(part);
            }
            _ => {}
        }
        if let Some(slot) = self.blocks.last_mut() {
            *slot = Some(Running { part, has_worked: false, was_raised: false, forbidden_by: None, side });
        }
    }

    fn end_statement(&mut self) {
        let ended = self.blocks.last_mut().and_then(Option::take).filter(|running| running.part.act().is_some());
        let Some(Running { part, has_worked, was_raised, forbidden_by, .. }) = ended else { return };
        let (span, makes_sure) = (part.statement.span, part.calls(&[Primitive::Set, Primitive::Clear]));
        let record = self.tally.statements.entry(span).or_default();
        record.was_raised |= was_raised;
        record.forbidden_by = record.forbidden_by.or(forbidden_by);
        let is_crossed = forbidden_by.is_some() || self.moves.iter().any(|made| made.was_crossed);
        if !has_worked && was_raised && !is_crossed && self.origin.is_whole && self.parts.goes_where_chosen(part) {
            self.tally.blocked.entry(span).or_insert(self.decision);
        }
        if let Some(made) = self.moves.last_mut().filter(|made| made.clause == part.clause) {
            made.has_worked |= makes_sure;
            made.first_idle = made.first_idle.or(Some(span));
        }
    }

    fn begin_move(&mut self, clause: ClauseId) {
        let offering = self.running().map(|running| running.part.statement.span);
        for span in self.thens.drain(..).chain(offering) {
            self.tally.statements.entry(span).or_default().has_worked = true;
        }
        // To offer a move is work too.
        self.credit();
        let (decision, depth) = (self.decision, self.blocks.len());
        self.moves.push(MoveUnderWay {
            clause,
            decision,
            depth,
            has_worked: false,
            was_crossed: false,
            first_idle: None,
        });
    }

    fn end_move(&mut self) {
        if let Some(made) =
            self.moves.pop().filter(|made| !made.has_worked && !made.was_crossed && self.origin.is_whole)
        {
            self.tally.free_passes.entry(made.clause).or_insert((made.decision, made.first_idle));
        }
    }
}
