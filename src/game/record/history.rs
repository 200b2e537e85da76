//! A game in progress, with everything that has happened in it.

use super::{TimeControl, TurnNumber, fault};
use crate::{Account, Fault, Game, Position, Prompt, State, Status, View, Viewer};
use model::{ClauseId, Decision, Event, Happening, Random, Seat};
use std::borrow::Cow;

/// A game in which nobody is ever asked anything would otherwise draw for ever.
const MOST_DRAWS_IN_A_ROW: usize = 10_000;
/// Who is written down as having moved something by hand. No player's name has a space.
const BY_HAND: &str = "by hand";
/// How many of its latest moments a lean match keeps the events of.
const RECENT_MOMENTS: usize = 1000;

/// A game with its seed and history. It makes chance's decisions itself, so it waits for a player or is over.
#[derive(Clone)]
pub struct Match {
    game: Game,
    plain: Game,
    seed: u64,
    start: Option<Position>,
    pub(super) moments: Vec<Moment>,
    /// How many decisions were made in advance, and cannot be undone.
    pub(super) opening: usize,
    /// The first moment since the last undo. Screens do not tell the secrets of earlier ones again.
    #[doc(hidden)]
    pub undone_to: usize,
    pub(super) ending: Option<Ending>,
    #[doc(hidden)]
    pub time_control: Option<TimeControl>,
    /// Whether old moments drop their events, which take most of a long game's memory. [`Self::all_events_at`] still
    /// gives them. No match that the library hands out is lean.
    #[doc(hidden)]
    pub is_lean: bool,
    /// Whether moments leave out which rules refused other moves, which takes most of the time to find out.
    pub(super) is_skimmed: bool,
}

/// The game at its start, or just after one decision.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The decision that led here; `None` at the start.
    pub decision: Option<Decision>,
    /// The question that it answered; `None` at the start and for chance.
    pub prompt: Option<Prompt>,
    /// The state on [`Match::game`].
    pub state: State,
    /// The same state on [`Match::plain`].
    pub plain_state: State,
    /// What led here, secrets included. [`Match::events_at`] gives what one viewer may know.
    pub events: Vec<Event>,
    shaping: Box<[ClauseId]>,
    /// Empty unless the game checks promises.
    #[doc(hidden)]
    pub readings: Box<[model::PromiseReading]>,
    /// How many decisions chance has made so far.
    draws: u32,
    /// That of the turn under way.
    #[doc(hidden)]
    pub number: TurnNumber,
}

impl Moment {
    /// The clauses that ran on the way here, and those that shaped a decision on the way or here.
    #[doc(hidden)]
    pub fn clauses_fired(&self) -> impl Iterator<Item = ClauseId> {
        let ran = self.events.iter().filter(|event| matches!(event.what, Happening::Fired | Happening::Skipped(_)));
        ran.map(|event| event.clause).chain(self.shaping.iter().copied())
    }

    /// The clause that ended the game, if it ended here.
    #[doc(hidden)]
    pub fn ending(&self) -> Option<ClauseId> {
        self.events.iter().find(|event| matches!(event.what, Happening::Finished(_))).map(|event| event.clause)
    }
}

/// A way in which people, rather than rules, end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Resigned(Seat),
    OutOfTime(Seat),
    AgreedDraw,
    /// Stopped at a limit on turns. It is never a draw, and can be resumed.
    Unfinished,
}

/// A decision as text, which outlives a change to the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// A player's name, `chance`, or `by hand`.
    pub by: String,
    pub text: String,
}

impl Match {
    /// Starts from the set-up or from a position.
    pub fn new(game: Game, seed: u64, start: Option<Position>) -> Result<Self, Fault> {
        Self::from_decisions(game, seed, start, &[])
    }

    /// A game that was played elsewhere. The decisions include chance's.
    pub fn from_decisions(
        game: Game,
        seed: u64,
        start: Option<Position>,
        decisions: &[Decision],
    ) -> Result<Self, Fault> {
        let mut new = Self::unplayed(game, seed, start)?;
        decisions.iter().try_for_each(|decision| new.push(decision))?;
        new.settle_chance()?;
        Ok(new)
    }

    /// The same, from the decisions' texts.
    #[doc(hidden)]
    pub fn from_written(game: Game, seed: u64, decisions: &[Written]) -> Result<Self, Fault> {
        let mut new = Self::unplayed(game, seed, None)?;
        decisions.iter().try_for_each(|written| new.push_written(written))?;
        new.settle_chance()?;
        Ok(new)
    }

    /// Stops at the first decision, even if it is chance's.
    #[doc(hidden)]
    pub fn unplayed(game: Game, seed: u64, start: Option<Position>) -> Result<Self, Fault> {
        let plain = game.plain().map_err(|diagnostics| match diagnostics.list.into_iter().next() {
            Some(first) => Fault { message: first.message, span: first.span },
            None => fault("the rules cannot be traced"),
        })?;
        let state = start.as_ref().map_or_else(|| game.start(), |position| game.start_from(position))?;
        let Account { state: plain_state, events, shaping, readings, .. } = plain.start_with_account(start.as_ref())?;
        let number = TurnNumber::first(&game, &state, &events, start.as_ref());
        let moments = vec![Moment {
            decision: None,
            prompt: None,
            state,
            plain_state,
            events,
            shaping,
            readings,
            draws: 0,
            number,
        }];
        Ok(Self {
            game,
            plain,
            seed,
            start,
            moments,
            opening: 0,
            undone_to: 0,
            ending: None,
            time_control: None,
            is_lean: false,
            is_skimmed: false,
        })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The same game on the program that reports events and refusals.
    pub fn plain(&self) -> &Game {
        &self.plain
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The position that it began from, unless it began from the set-up.
    pub fn start(&self) -> Option<&Position> {
        self.start.as_ref()
    }

    /// The start, then one for each decision.
    pub fn moments(&self) -> &[Moment] {
        &self.moments
    }

    pub fn now(&self) -> &Moment {
        &self.moments[self.decisions_made()]
    }

    /// Chance's included. It is also the index of the present moment.
    pub fn decisions_made(&self) -> usize {
        self.moments.len() - 1
    }

    pub fn turns_played(&self) -> u64 {
        self.game.turns_played(&self.now().state)
    }

    /// Who is asked what; `None` once the game has ended in any way.
    pub fn prompt(&self) -> Option<Prompt> {
        match (self.ending, self.game.status(&self.now().state)) {
            (None, Status::Decide(prompt)) => Some(prompt),
            _ => None,
        }
    }

    /// Whether the game has ended in any way.
    pub fn is_over(&self) -> bool {
        self.ending.is_some() || matches!(self.game.status(&self.now().state), Status::Over(_))
    }

    pub fn legal(&self) -> Result<Vec<Decision>, Fault> {
        self.prompt().map_or(Ok(Vec::new()), |_| self.game.legal(&self.now().state))
    }

    /// What a viewer sees now. A resignation turns the pieces over, as any other end does.
    pub fn view(&self, viewer: Viewer) -> View {
        self.view_at(self.decisions_made(), if self.is_decided() { Viewer::Referee } else { viewer })
    }

    /// What a viewer saw at a moment.
    pub fn view_at(&self, moment: usize, viewer: Viewer) -> View {
        let view = self.game.view(&self.moments[moment].state, viewer);
        // A resignation leaves the state as it was.
        if moment == self.decisions_made() { View { result: self.result(), ..view } } else { view }
    }

    /// What a viewer saw of the events that led to a moment.
    pub fn events_at(&self, moment: usize, viewer: Viewer) -> Vec<Event> {
        self.plain.visible_events(&self.moments[moment].plain_state, &self.all_events_at(moment), viewer)
    }

    /// The events that led to a moment, secrets included.
    #[doc(hidden)]
    pub fn all_events_at(&self, moment: usize) -> Cow<'_, [Event]> {
        let Moment { decision, events, .. } = &self.moments[moment];
        // A decision is itself an event, so an empty list is one that was dropped.
        let again = decision
            .filter(|_| events.is_empty())
            .and_then(|decision| self.plain.apply_traced(&self.moments[moment - 1].plain_state, &decision).ok());
        again.map_or(Cow::Borrowed(events), |(_, events)| Cow::Owned(events))
    }

    /// The decision that led to a moment, unless it is hidden from the viewer.
    pub fn decision_at(&self, moment: usize, viewer: Viewer) -> Option<Decision> {
        let Moment { decision, prompt, .. } = self.moments[moment];
        let is_own = prompt.is_some_and(|prompt| viewer == Viewer::Seat(prompt.seat)) && !self.is_by_hand(moment);
        let was_seen = |decision: &Decision| {
            let tells_it = |event: &Event| matches!(&event.what, model::Happening::Decided { decision: seen, .. } if seen == decision);
            self.events_at(moment, viewer).iter().any(tells_it)
        };
        decision.filter(|decision| is_own || !self.game.info().has_secrets || was_seen(decision))
    }

    /// Makes a player's decision, then any of chance's that follow. After an error nothing has changed.
    pub fn play(&mut self, decision: &Decision) -> Result<(), Fault> {
        if self.prompt().is_none() {
            return Err(fault("the game is over"));
        }
        let length = self.moments.len();
        self.push(decision).and_then(|()| self.settle_chance()).inspect_err(|_| self.moments.truncate(length))
    }

    /// Moves something, whatever the rules say. [`Game::hand_move`] reads such a move.
    #[doc(hidden)]
    pub fn move_by_hand(&mut self, made: Decision) -> Result<(), Fault> {
        // Chance's streams count up from 0, and the bots' down from the top.
        let mut random = Random::stream(self.seed, u64::MAX / 2 + self.moments.len() as u64);
        self.play(&self.game.with_thing_drawn(&self.now().state, made, &mut random)?)
    }

    /// Whether a moment came about by the host's hand.
    #[doc(hidden)]
    pub fn is_by_hand(&self, moment: usize) -> bool {
        self.moments[moment].decision.is_some_and(|decision| self.game.info().is_by_hand(&decision))
    }

    #[doc(hidden)]
    pub fn has_moves_by_hand(&self) -> bool {
        (0..self.moments.len()).any(|moment| self.is_by_hand(moment))
    }

    /// Makes one decision, a player's or chance's, and leaves any chance that follows undecided.
    #[doc(hidden)]
    pub fn push(&mut self, decision: &Decision) -> Result<(), Fault> {
        let now = self.now();
        let ending = self.interruptions().find(|(_, known)| known == decision).map(|(ending, _)| ending);
        let prompt = self.prompt().map(|prompt| match (ending, self.game.interrupter(&now.state, decision)) {
            (Some(Ending::Resigned(seat) | Ending::OutOfTime(seat)), Some((_, player))) => {
                Prompt { seat, player, ..prompt }
            }
            _ => prompt,
        });
        let is_legal_move = self.game.info().interruption(decision.action).is_none();
        let apply = if self.is_skimmed && is_legal_move { Game::apply_skimming } else { Game::apply_with_account };
        let state = apply(&self.game, &now.state, decision)?.state;
        let Account { state: plain_state, events, shaping, readings, .. } =
            apply(&self.plain, &now.plain_state, decision)?;
        let draws = now.draws + u32::from(prompt.is_none());
        let number = now.number.after(&self.game, &state, &events);
        self.moments.push(Moment {
            decision: Some(*decision),
            prompt,
            state,
            plain_state,
            events,
            shaping,
            readings,
            draws,
            number,
        });
        if ending.is_some() && self.is_over() {
            self.ending = ending;
        }
        let old = self.decisions_made().saturating_sub(RECENT_MOMENTS);
        if self.is_lean && old > 0 {
            self.moments[old].events = Vec::new();
        }
        Ok(())
    }

    /// The nth draw has a stream of its own, so it does not depend on how the game was saved and resumed.
    pub(super) fn settle_chance(&mut self) -> Result<(), Fault> {
        for _ in 0..MOST_DRAWS_IN_A_ROW {
            if self.game.status(&self.now().state) != Status::Chance {
                return Ok(());
            }
            let number = self.now().draws.into();
            let drawn = self.game.random_decision(&self.now().state, &mut Random::stream(self.seed, number))?;
            self.push(&drawn)?;
        }
        Err(fault(format!("chance has decided {MOST_DRAWS_IN_A_ROW} times in a row, and no player has been asked")))
    }

    /// Every decision so far, secret ones included.
    pub fn written(&self) -> Vec<Written> {
        let write = |moment: &Moment| {
            let decision = moment.decision?;
            let by = if self.game.info().is_by_hand(&decision) { BY_HAND } else { self.decider(moment.prompt) };
            Some(Written { by: by.to_owned(), text: self.game.decision_text(&decision) })
        };
        self.moments.iter().filter_map(write).collect()
    }

    fn decider(&self, prompt: Option<Prompt>) -> &str {
        prompt.map_or("chance", |prompt| &self.game.info().players[prompt.player.index()])
    }

    /// Makes exactly this decision, and leaves what follows to the next one written.
    pub(super) fn push_written(&mut self, written: &Written) -> Result<(), Fault> {
        let number = self.moments.len();
        let name = format!("move {number} ({}: {})", written.by, written.text);
        let mut legal = self.game.legal(&self.now().state)?;
        let decider = self.decider(self.prompt());
        let interruption = self.interruptions().find(|(_, decision)| self.game.decision_text(decision) == written.text);
        if legal.is_empty() {
            return Err(fault(format!("{name} comes after the end of the game")));
        } else if written.by == BY_HAND && self.prompt().is_some() {
            legal = Vec::from_iter(self.game.hand_move(&written.text).ok());
        } else if let Some((_, decision)) = interruption.filter(|_| self.prompt().is_some()) {
            legal = vec![decision];
        } else if decider != written.by {
            return Err(fault(format!("{name} comes where {decider} must decide")));
        }
        let decision = legal.iter().find(|decision| self.game.decision_text(decision) == written.text);
        let decision = decision.ok_or_else(|| fault(format!("{name} is not legal")))?;
        self.push(decision).map_err(|error| Fault { message: format!("{name} fails: {}", error.message), ..error })
    }

    /// The same decisions under other rules. The error names the first move that no longer fits.
    #[doc(hidden)]
    pub fn replayed_under(&self, game: Game) -> Result<Self, Fault> {
        let (new, obstacle) = self.replayed_as_far_as_possible(game)?;
        obstacle.map_or(Ok(new), |(_, fault)| Err(fault))
    }

    /// The same decisions under other rules, up to the first that no longer fits, with its number and its fault.
    #[doc(hidden)]
    pub fn replayed_as_far_as_possible(&self, game: Game) -> Result<(Self, Option<(usize, Fault)>), Fault> {
        let mut new = Self::unplayed(game, self.seed, self.start.clone())?;
        new.is_lean = self.is_lean;
        let obstacle = self.written().iter().try_for_each(|written| new.push_written(written)).err();
        let obstacle = obstacle.map(|fault| (new.moments.len(), fault));
        new.opening = self.opening.min(new.decisions_made());
        new.undone_to = self.undone_to.min(new.moments.len());
        new.time_control = self.time_control;
        new.settle_chance()?;
        if let Some(ending) = self.ending.filter(|_| obstacle.is_none()) {
            new.end(ending);
        }
        Ok((new, obstacle))
    }

    /// The same game so far, with other luck to come.
    #[doc(hidden)]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}
