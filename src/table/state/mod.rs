//! One game in progress, with the people and bots who play it.

mod afterthoughts;
mod changes;
mod clock;
mod corrections;
mod kept;
mod proposal;
mod question;
mod seats;
mod thinking;
mod unseen;

pub use kept::KeptTable;
pub use proposal::{Proposal, ProposalKind};
pub use question::{BotQuestion, SentDecision};
pub use seats::Occupant;
pub use thinking::{BotDecision, BotTask};
pub use unseen::Unseen;

use crate::denial::{Denial, Reply};
use crate::key::Key;
use crate::platform::TablePlatform;
use crate::project::Project;
use bots::Bot;
use changes::RuleChange;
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
const VERSIONS_IN_A_TURN: u64 = 1000;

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
    /// The latest, oldest first.
    pub changes: Vec<RuleChange>,
    /// When the game last changed, in seconds since 1970.
    pub last_played: Option<u64>,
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
    pub unseen: Unseen,
    /// The texts of a turn's last step, which waits to be confirmed.
    pub held: Vec<String>,
    /// The version at which the present game began: the first, a rematch, or the next of a series.
    game_began: u64,
    /// Which game of a series that is.
    game_number: u32,
    platform: Arc<dyn TablePlatform>,
    /// The bots that have thought before, by seat.
    bots: Vec<Option<Bot>>,
    /// Set to cut short a bot that is thinking about an earlier version.
    is_outdated: Arc<AtomicBool>,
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
            last_played: Some(platform.date()),
            game_number: played.now().number.game,
            platform,
            bots: seats.iter().map(|_| None).collect(),
            played,
            project,
            joined: vec![host.clone()],
            arrived: vec![host.clone()],
            host,
            seats,
            proposal: None,
            proposal_news: None,
            changes: Vec::new(),
            storage_trouble: None,
            trouble: None,
            version: 0,
            game_version: 0,
            unseen: Unseen::default(),
            held: Vec::new(),
            game_began: 0,
            is_outdated: Arc::default(),
        }
    }

    /// Refuses a request that was made at some version, if another game has begun since.
    pub fn check_same_game(&self, version: Option<u64>) -> Reply<()> {
        if version.is_some_and(|version| version < self.game_began) {
            return Err(Denial::conflict("That was meant for the last game. Another has begun, so nothing was done."));
        }
        Ok(())
    }

    /// Refuses a request that was made at some version, if the game has changed since.
    pub fn check_same_position(&self, version: u64) -> Reply<()> {
        let is_current = (self.game_version..=self.version).contains(&version);
        if is_current { Ok(()) } else { Err(Denial::conflict("The game has moved on. Look again.")) }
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
        self.let_all_but_a_rematch_lapse();
        self.game_changed();
    }

    /// Puts another game before the same people.
    pub fn begin(&mut self, played: Match, project: Project) {
        self.clock = Clocks::new(&played, Vec::new()).map(RunningClocks::stopped);
        self.project = project;
        self.put(played);
        self.game_began = self.version;
    }

    /// Puts the same game back as it was earlier, or as it is under other rules.
    pub fn replace(&mut self, mut played: Match) -> Reply<()> {
        // The save and the record of a game that is decided tell its seed, which foretells every draw.
        if self.played.is_decided() && !played.is_decided() {
            played = played.with_seed(self.platform.random()?);
        }
        let goes_back = played.decisions_made() < self.played.decisions_made() || (self.is_over() && !played.is_over());
        if let Some(clock) = self.clock.as_mut().filter(|_| goes_back) {
            clock.stop(self.platform.now());
            clock.banked.rewind(&played);
        }
        self.put(played);
        Ok(())
    }

    fn put(&mut self, played: Match) {
        self.played = played;
        self.afterthoughts = afterthoughts::find(self.played.game(), &*self.platform);
        self.bots.fill_with(|| None);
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
        self.step_changed(false);
    }

    /// A step that `was_taken_back` leaves its turn under way, even if it was the first.
    fn step_changed(&mut self, was_taken_back: bool) {
        self.touch();
        self.held.clear();
        // In fog the version must not count the decisions that a turn took.
        let asked = self.played.prompt().filter(|_| self.played.game().info().unseen_move.is_some());
        let mut unseen = std::mem::take(&mut self.unseen);
        match asked {
            Some(prompt) if prompt.starts_turn && !was_taken_back => {
                self.version = self.version.next_multiple_of(VERSIONS_IN_A_TURN)
            }
            Some(prompt) if self.game_number == self.played.now().number.game => {
                unseen.add(self.game_version, self.seats[prompt.seat.index()].key());
                self.unseen = unseen;
            }
            _ => {}
        }
        self.game_version = self.version;
        self.trouble = None;
        self.last_played = Some(self.platform.date());
        let number = self.played.now().number.game;
        if std::mem::replace(&mut self.game_number, number) != number {
            self.game_began = self.version;
        }
        if self.is_over() || self.game_began == self.version {
            self.let_all_but_a_rematch_lapse();
        }
        std::mem::take(&mut self.is_outdated).store(true, Ordering::Relaxed);
        self.run_clock();
    }

    /// No clock runs before a game's first move, or for somebody who has not come.
    fn run_clock(&mut self) {
        let has_begun = self
            .played
            .moments()
            .windows(2)
            .any(|step| step[0].number.game == self.game_number && step[1].prompt.is_some());
        let is_here = |seat: &Seat| self.seats[seat.index()].key().is_none_or(|key| self.arrived.contains(key));
        let decider = self.played.prompt().map(|prompt| prompt.seat).filter(is_here);
        let running = decider.filter(|_| has_begun && self.trouble.is_none());
        self.clock.iter_mut().for_each(|clock| clock.hand_to(running, self.platform.now()));
    }
}
