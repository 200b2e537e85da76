//! One game in progress, with the people and bots who play it.

mod afterthoughts;
mod clock;
mod kept;
mod proposal;
mod thinking;

pub use proposal::{Proposal, ProposalKind};

use crate::denial::{Denial, Reply};
use crate::key::Key;
use crate::platform::TablePlatform;
use crate::project::Project;
use bots::{Bot, BotSpec};
use clock::RunningClocks;
use game::record::{Clocks, Ending, Match};
use game::{Fault, Prompt};
use model::{Decision, MoveId, Seat};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const MOST_TURNS_BETWEEN_BOTS: u64 = 1000;
/// Every moment is kept, for stepping through the game.
const MOST_DECISIONS: usize = 20_000;

pub struct Table {
    pub played: Match,
    pub project: Project,
    /// The key of whoever opened the table, who may hold any number of seats.
    pub host: Key,
    pub seats: Vec<Occupant>,
    clock: Option<RunningClocks>,
    /// Whoever has ever opened their link.
    joined: Vec<Key>,
    /// Whoever has done so since the server started. Only their clocks run.
    arrived: Vec<Key>,
    pub proposal: Option<Proposal>,
    /// What became of the last proposal.
    pub proposal_news: Option<String>,
    /// Why the table would not outlast its server.
    pub storage_trouble: Option<String>,
    /// The moves that a person is offered along with their move, not after it.
    pub afterthoughts: Vec<MoveId>,
    /// Why the bots cannot go on.
    pub trouble: Option<String>,
    /// Goes up with every change.
    pub version: u64,
    /// The version at which the game itself last changed.
    pub game_version: u64,
    platform: Arc<dyn TablePlatform>,
    /// The bots that have thought before, by seat.
    minds: Vec<Option<Bot>>,
    /// Set to cut short a bot that is thinking about an earlier version.
    is_outdated: Arc<AtomicBool>,
}

#[derive(Clone, PartialEq)]
pub enum Occupant {
    Person(Key),
    Bot(BotSpec),
}

impl Occupant {
    pub fn key(&self) -> Option<&Key> {
        if let Self::Person(key) = self { Some(key) } else { None }
    }
}

impl Table {
    /// `times_left` are those of a save, if any.
    pub fn new(
        platform: Arc<dyn TablePlatform>,
        played: Match,
        project: Project,
        host: Key,
        seats: Vec<Occupant>,
        times_left: Vec<Duration>,
    ) -> Self {
        Self {
            clock: Clocks::new(&played, times_left).map(RunningClocks::stopped),
            afterthoughts: afterthoughts::find(played.game(), &*platform),
            platform,
            minds: seats.iter().map(|_| None).collect(),
            played,
            project,
            joined: vec![host.clone()],
            arrived: vec![host.clone()],
            host,
            seats,
            proposal: None,
            proposal_news: None,
            storage_trouble: None,
            trouble: None,
            version: 0,
            game_version: 0,
            is_outdated: Arc::default(),
        }
    }

    /// The host's, then the guests'.
    pub fn keys(&self) -> Vec<Key> {
        let guests = self.people().filter(|key| **key != self.host);
        std::iter::once(&self.host).chain(guests).cloned().collect()
    }

    /// The key of each seat that is not a bot's.
    pub fn people(&self) -> impl Iterator<Item = &Key> {
        self.seats.iter().filter_map(Occupant::key)
    }

    pub fn has_joined(&self, key: &Key) -> bool {
        self.joined.contains(key)
    }

    /// Notes that somebody has opened their link, which lets their clock run.
    pub fn welcome(&mut self, key: &Key) {
        if self.arrived.contains(key) {
            return;
        }
        self.arrived.push(key.clone());
        if !self.has_joined(key) {
            self.joined.push(key.clone());
        }
        self.touch();
        self.run_clock();
    }

    pub fn holds(&self, key: &Key, seat: Seat) -> bool {
        matches!(&self.seats[seat.index()], Occupant::Person(holder) if holder == key)
    }

    pub fn seats_of(&self, key: &Key) -> Vec<Seat> {
        (0..self.seats.len() as u16).map(Seat).filter(|&seat| self.holds(key, seat)).collect()
    }

    /// Whether a key holds a seat that is still in the game.
    pub fn is_playing(&self, key: &Key) -> bool {
        self.seats_of(key).into_iter().any(|seat| !self.played.is_out(seat))
    }

    /// The decision that waits for this key's holder.
    pub fn prompt_for(&self, key: &Key) -> Reply<Prompt> {
        let prompt = self.played.prompt().ok_or_else(|| Denial::conflict("The game is over."))?;
        if self.holds(key, prompt.seat) { Ok(prompt) } else { Err(Denial::conflict("It is not your move.")) }
    }

    pub fn is_over(&self) -> bool {
        self.played.is_over()
    }

    /// Whether the whole state may go to a key's holder: nothing is hidden, or all of it is theirs.
    pub fn is_open_to(&self, key: &Key) -> bool {
        !self.played.game().info().has_secrets
            || self.played.is_decided()
            || self.seats_of(key).len() == self.seats.len()
    }

    pub fn play(&mut self, decision: &Decision) -> Reply<()> {
        self.played.play(decision).map_err(|fault| self.refuse(fault))?;
        if let Some(clock) = &mut self.clock {
            clock.stop(self.platform.now()).into_iter().for_each(|seat| clock.banked.reward(seat, &self.played));
            clock.banked.record(&self.played);
        }
        let has_run_long = self.people().next().is_none() && self.played.turns_played() >= MOST_TURNS_BETWEEN_BOTS;
        if has_run_long || self.played.decisions_made() >= MOST_DECISIONS {
            self.played.end(Ending::Unfinished);
        }
        self.game_changed();
        Ok(())
    }

    pub fn end(&mut self, ending: Ending) {
        self.played.end(ending);
        if let Some(clock) = &mut self.clock {
            clock.stop(self.platform.now());
            clock.banked.raise_flags(&self.played);
        }
        self.game_changed();
    }

    /// Puts another game, or the same one under other rules, before the same people.
    pub fn replace(&mut self, played: Match) {
        let goes_back = played.decisions_made() < self.played.decisions_made() || (self.is_over() && !played.is_over());
        if let Some(clock) = self.clock.as_mut().filter(|_| goes_back) {
            clock.stop(self.platform.now());
            clock.banked.rewind(&played);
        }
        self.played = played;
        self.afterthoughts = afterthoughts::find(self.played.game(), &*self.platform);
        self.minds.fill_with(|| None);
        self.let_proposal_lapse();
        self.game_changed();
    }

    pub fn close(&mut self) {
        self.halt("This game has been closed.".into());
    }

    /// Stops the bots until the game is changed in some other way.
    pub fn halt(&mut self, trouble: String) {
        self.game_changed();
        self.trouble = Some(trouble);
        self.run_clock();
    }

    pub fn check_clock(&mut self) {
        let is_out = self.flag_falls().is_some_and(|time| time <= self.platform.now());
        if let Some(prompt) = self.played.prompt().filter(|_| is_out) {
            self.end(Ending::OutOfTime(prompt.seat));
        }
    }

    pub fn time_left(&self, seat: Seat) -> Option<Duration> {
        Some(self.clock.as_ref()?.left(seat, self.platform.now()))
    }

    pub fn flag_falls(&self) -> Option<Duration> {
        self.clock.as_ref()?.flag_falls()
    }

    /// A fault's message can quote the state, so in a game with secrets only its place is told.
    pub fn refuse(&self, fault: Fault) -> Denial {
        let is_safe = !self.played.game().info().has_secrets || fault.span.is_none();
        let message = if is_safe { fault.message } else { "A rule has failed".into() };
        Denial::fault(self.played.game(), Fault { message, span: fault.span })
    }

    /// Has a change that is not to the game itself shown and kept.
    pub fn touch(&mut self) {
        self.version += 1;
    }

    fn game_changed(&mut self) {
        self.touch();
        self.game_version = self.version;
        self.trouble = None;
        if self.is_over() && self.proposal.as_ref().is_some_and(|proposal| proposal.kind != ProposalKind::Rematch) {
            self.let_proposal_lapse();
        }
        std::mem::take(&mut self.is_outdated).store(true, Ordering::Relaxed);
        self.run_clock();
    }

    /// No clock runs before the first move, or for somebody who has not come.
    fn run_clock(&mut self) {
        let has_begun = self.played.moments().iter().any(|moment| moment.prompt.is_some());
        let is_here = |seat: &Seat| self.seats[seat.index()].key().is_none_or(|key| self.arrived.contains(key));
        let decider = self.played.prompt().map(|prompt| prompt.seat).filter(is_here);
        let running = decider.filter(|_| has_begun && self.trouble.is_none());
        self.clock.iter_mut().for_each(|clock| clock.hand_to(running, self.platform.now()));
    }
}
