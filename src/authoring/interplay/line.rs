//! A game from the start, with what the two rules did at each decision.

use super::act::{ActKind, Closeness, Meeting, RuleAct};
use super::events::EventReader;
use super::party::{RuleProfile, owners};
use super::pieces::{PieceSpot, Roster};
use game::{Account, Fault, Game, Runner, State, Status};
use model::{ClauseId, Decision, Event, Happening, PromiseReading, Refusal, RefusalKind};
use std::rc::Rc;

/// A rule may refuse hundreds of candidates at once, and each is held against every act of the other.
const MOST_REFUSALS: usize = 12;
/// Acts are held against those of this many decisions before them.
const MEMORY: usize = 60;

/// The start, then one ply for each decision. Lines share the plies that they have in common.
#[derive(Clone)]
pub struct PlayedLine(pub Vec<Rc<Ply>>);

/// The game just after one decision.
pub struct Ply {
    /// `None` at the start.
    pub decision: Option<Decision>,
    pub state: State,
    pub events: Vec<Event>,
    pub readings: Vec<PromiseReading>,
    pub roster: Roster,
    pub acts: Vec<RuleAct>,
    /// What the two rules refuse at the next decision.
    pub refusals: Vec<Refusal>,
    /// Set once a seed has decided for chance.
    luck: Option<Luck>,
    is_drawn: bool,
    /// How many turns had been completed before the decision.
    pub turn: u64,
    /// The index of the ply at which the decision's turn began.
    pub turn_began: usize,
    pub ends_turn: bool,
    /// The closest meeting in this turn so far.
    pub meeting: Option<Meeting>,
    pub progress: Headway,
    /// How many events of other house rules there have been, which a reader must see past.
    clutter: usize,
}

/// What fixes chance's next outcome.
#[derive(Clone, Copy)]
pub struct Luck {
    pub seed: u64,
    pub draws: u64,
}

impl Ply {
    /// Its decision, unless a seed made it.
    pub fn chosen(&self) -> Option<Decision> {
        self.decision.filter(|_| !self.is_drawn)
    }
}

/// How far a line has come towards a meeting. Further compares greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Headway {
    pub closest: Option<Closeness>,
    /// How many of the flags below are set.
    stages: usize,
    pub has_acted: [bool; 2],
    is_handed_out: [bool; 2],
}

impl PlayedLine {
    pub fn last(&self) -> &Ply {
        &self.0[self.0.len() - 1]
    }

    pub fn decisions(&self) -> impl Iterator<Item = Decision> {
        self.0.iter().filter_map(|ply| ply.decision)
    }

    pub fn before(&self, ply: usize) -> Self {
        Self(self.0[..ply].to_vec())
    }

    /// The seed that has decided for chance, if any has.
    pub fn seed(&self) -> Option<u64> {
        self.last().luck.map(|luck| luck.seed)
    }

    /// How much there is to read.
    pub fn bulk(&self) -> usize {
        2 * self.0.len() + self.last().clutter
    }

    pub fn acts(&self) -> impl Iterator<Item = &RuleAct> {
        self.0.iter().flat_map(|ply| &ply.acts)
    }

    /// Whether an act is the making of one of its rule's moves, and not an answer to something.
    pub fn is_move(&self, act: &RuleAct) -> bool {
        match act.kind {
            ActKind::Allows(_) => true,
            ActKind::Causes(_, at) => matches!(self.0[act.ply].events[at].what, Happening::Decided { .. }),
            _ => false,
        }
    }

    /// The index of the ply at which the turn of the next decision began.
    fn turn_under_way(&self) -> usize {
        if self.last().ends_turn { self.0.len() - 1 } else { self.last().turn_began }
    }
}

/// Plays lines on the plain program, and watches two rules.
pub struct Watcher<'a> {
    game: &'a Game,
    profiles: &'a [RuleProfile; 2],
    pub runner: Runner,
    /// For a line in which chance has not yet decided. With none, chance's outcomes are chosen like any others.
    pub seed: Option<u64>,
    /// How many candidates and events it has gone through.
    pub looked_at: u64,
}

impl<'a> Watcher<'a> {
    pub fn new(plain: &'a Game, profiles: &'a [RuleProfile; 2], seed: Option<u64>) -> Self {
        Self { game: plain, profiles, runner: plain.runner(), seed, looked_at: 0 }
    }

    pub fn next_luck(&self, line: &PlayedLine) -> Option<Luck> {
        line.last().luck.or(self.seed.map(|seed| Luck { seed, draws: 0 }))
    }

    /// Laying out the pieces is no act.
    pub fn start(&mut self) -> Result<PlayedLine, Fault> {
        let Account { state, events, readings, .. } = self.game.start_with_account(None)?;
        let mut roster = Roster::default();
        events.iter().for_each(|event| drop(roster.follow(&event.what, owners(self.profiles))));
        roster.handed_out = [0; 2];
        let refusals = self.refusals_at(&state)?;
        Ok(PlayedLine(vec![Rc::new(Ply {
            decision: None,
            state,
            events,
            readings: readings.into(),
            luck: None,
            is_drawn: false,
            roster,
            acts: Vec::new(),
            refusals,
            turn: 0,
            turn_began: 0,
            ends_turn: true,
            meeting: None,
            progress: Headway::default(),
            clutter: 0,
        })]))
    }

    /// Makes one more decision. The runner must stand at the line's end.
    pub fn extend(&mut self, line: &mut PlayedLine, index: u32) -> Result<(), Fault> {
        let (before, number) = (line.last(), line.0.len());
        let (decision, turn) = (self.runner.decision(index), self.runner.turns_played());
        let drawn = self.next_luck(line).filter(|_| self.runner.status() == Status::Chance);
        let mut log = self.runner.logging(|runner| runner.take(index))?;
        let state = self.runner.state();
        log.readings.extend(self.game.last_readings(&state, log.events.len())?);
        self.looked_at += u64::from(self.runner.choices()) + (log.refusals.len() + log.events.len()) as u64;
        let mut on_the_way = self.own_refusals(log.refusals);
        let refusals = if on_the_way.is_empty() { Vec::new() } else { self.refusals_at(&state)? };
        on_the_way.retain(|refusal| !refusals.contains(refusal));
        let mut ply = Ply {
            decision: Some(decision),
            ends_turn: self.runner.turns_played() > turn || matches!(self.runner.status(), Status::Over(_)),
            state,
            events: log.events,
            readings: log.readings,
            luck: drawn.map(|luck| Luck { draws: luck.draws + 1, ..luck }).or(before.luck),
            is_drawn: drawn.is_some(),
            roster: before.roster.clone(),
            acts: Vec::new(),
            refusals,
            turn,
            turn_began: line.turn_under_way(),
            meeting: before.meeting.filter(|_| !before.ends_turn),
            progress: before.progress,
            clutter: before.clutter,
        };
        ply.acts
            .extend(before.refusals.iter().flat_map(|refusal| self.refusal_act(refusal, &before.roster, turn, number)));
        let states = [&before.state, &ply.state];
        let reader = EventReader { game: self.game, profiles: self.profiles, states, ply: number, idle: &log.idle };
        let summary = reader.read(&ply.events, &mut ply.roster, turn);
        ply.acts.extend(summary.acts);
        ply.clutter += summary.clutter;
        // These are of a decision that was left with one choice or none, and so was not asked.
        ply.acts.extend(on_the_way.iter().flat_map(|refusal| self.refusal_act(refusal, &ply.roster, turn, number)));
        if ply.ends_turn {
            ply.acts.extend((0..2).filter_map(|side| self.redefinition_act(side, line, decision, turn)));
        }
        take_stock(&mut ply, line);
        line.0.push(Rc::new(ply));
        Ok(())
    }

    fn side_of(&self, clause: ClauseId) -> Option<usize> {
        self.profiles.iter().position(|profile| profile.owns(self.game.info(), clause))
    }

    fn refusals_at(&mut self, state: &State) -> Result<Vec<Refusal>, Fault> {
        let all = self.runner.logging(|runner| runner.load(state))?.refusals;
        Ok(self.own_refusals(all))
    }

    fn own_refusals(&self, all: Vec<Refusal>) -> Vec<Refusal> {
        let is_ruled_out = |refusal: &Refusal| !matches!(refusal.kind, RefusalKind::Need | RefusalKind::Choice);
        let own = all.iter().filter(|refusal| is_ruled_out(refusal) && self.side_of(refusal.clause).is_some());
        own.take(MOST_REFUSALS).cloned().collect()
    }

    fn refusal_act(&self, refusal: &Refusal, roster: &Roster, turn: u64, ply: usize) -> Option<RuleAct> {
        let kind = ActKind::Refuses(refusal.clause, refusal.candidate);
        Some(RuleAct {
            side: self.side_of(refusal.clause)?,
            kind,
            turn,
            ply,
            spots: spots_of(&refusal.candidate, roster),
        })
    }

    fn redefinition_act(&self, side: usize, line: &PlayedLine, last: Decision, turn: u64) -> Option<RuleAct> {
        let redefinitions = self.profiles[side].redefinitions.as_ref()?;
        let began = line.turn_under_way();
        let decisions: Vec<_> = line.0[began + 1..].iter().filter_map(|ply| ply.decision).chain([last]).collect();
        let effect = redefinitions.effect_on(&self.game.position(&line.0[began].state), &decisions)?;
        let spots = match effect.kind {
            ActKind::Allows(decision) | ActKind::Withholds(decision) => {
                spots_of(&decision, &line.0[began + effect.at].roster)
            }
            _ => Vec::new(),
        };
        Some(RuleAct { side, kind: effect.kind, turn, ply: began + effect.at + 1, spots })
    }
}

fn spots_of(decision: &Decision, roster: &Roster) -> Vec<PieceSpot> {
    decision.cells().map(|cell| roster.spot(cell)).collect()
}

/// Holds a new ply's acts against the earlier ones.
fn take_stock(ply: &mut Ply, line: &PlayedLine) {
    let recent = &line.0[line.0.len().saturating_sub(MEMORY)..];
    for (index, act) in ply.acts.iter().enumerate() {
        let earlier = recent.iter().flat_map(|ply| &ply.acts).chain(&ply.acts[..index]);
        for meeting in earlier.filter(|other| other.side != act.side).filter_map(|other| act.meeting(other)) {
            if ply.meeting.is_none_or(|closest| meeting.closeness > closest.closeness) {
                ply.meeting = Some(meeting);
            }
        }
        let is_skip =
            matches!(act.kind, ActKind::Causes(_, at) if matches!(ply.events[at].what, Happening::Skipped(_)));
        if is_skip && ply.acts[..index].last().is_some_and(|last| last.side != act.side && !last.kind.prevents()) {
            ply.meeting = Some(Meeting { closeness: Closeness::Skip, spot: None, turns: [act.turn; 2] });
        }
        ply.progress.has_acted[act.side] |= act.kind.shows();
        act.spots.iter().filter_map(|spot| spot.piece).for_each(|piece| ply.roster.note_concern(piece.id, act.side));
    }
    let progress = &mut ply.progress;
    progress.closest =
        progress.closest.max(ply.meeting.map(|meeting| meeting.closeness).filter(|&it| it > Closeness::Unseen));
    progress.is_handed_out = ply.roster.handed_out.map(|to| to != 0);
    progress.stages = progress.has_acted.iter().chain(&progress.is_handed_out).filter(|&&flag| flag).count();
}
