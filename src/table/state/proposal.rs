//! What needs every person's consent: an undo, a draw or a rematch. Bots always consent.

use super::Table;
use super::clock::RunningClocks;
use crate::denial::{Denial, Reply};
use crate::key::Key;
use game::record::{Clocks, Ending, Match};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProposalKind {
    Undo,
    Draw,
    Rematch,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Proposal {
    /// The table's version when it was made.
    pub id: u64,
    pub kind: ProposalKind,
    pub proposer: Key,
    /// The proposer is among them.
    pub backers: Vec<Key>,
}

impl ProposalKind {
    fn offer(self) -> &'static str {
        match self {
            Self::Undo => "request to undo",
            Self::Draw => "offer of a draw",
            Self::Rematch => "offer of a rematch",
        }
    }
}

impl Table {
    /// Makes a proposal, or backs the one that stands. `seed` is for a rematch.
    pub fn propose(&mut self, key: &Key, kind: ProposalKind, seed: u64) -> Reply<()> {
        self.check_has_a_say(key)?;
        let standing = self.proposal.clone().filter(|proposal| proposal.kind == kind);
        let new = || Proposal { id: self.version, kind, proposer: key.clone(), backers: Vec::new() };
        let mut proposal = standing.unwrap_or_else(new);
        if !proposal.backers.contains(key) {
            proposal.backers.push(key.clone());
        }
        // It is tried out first, so that nobody is asked to agree to what cannot be done.
        let granted = self.granted(kind, &proposal.proposer, seed)?;
        let displaced = self.proposal.take().filter(|other| other.kind != kind);
        self.proposal_news = displaced.map(|other| format!("The {} was set aside.", other.kind.offer()));
        let has_a_stake = |person: &&Key| kind != ProposalKind::Draw || self.is_playing(person);
        if !self.people().filter(has_a_stake).all(|person| proposal.backers.contains(person)) {
            self.proposal = Some(proposal);
            self.touch();
            return Ok(());
        }
        if kind == ProposalKind::Rematch {
            self.seats.rotate_left(1);
            self.clock = Clocks::new(&granted, Vec::new()).map(RunningClocks::stopped);
        }
        self.replace(granted);
        self.proposal_news = (proposal.backers.len() > 1).then(|| format!("The {} was accepted.", kind.offer()));
        Ok(())
    }

    /// Refuses or withdraws the proposal that stands, if any does.
    pub fn turn_down(&mut self, key: &Key) -> Reply<()> {
        self.check_has_a_say(key)?;
        if let Some(proposal) = self.proposal.take() {
            let verb = if proposal.proposer == *key { "withdrew" } else { "refused" };
            self.proposal_news = Some(format!("{} {verb} the {}.", self.name_of(key), proposal.kind.offer()));
        }
        self.touch();
        Ok(())
    }

    /// A person's move is their answer to a proposal, but one may offer a draw and then move.
    pub fn note_move_by(&mut self, key: &Key) {
        let stands = |proposal: &Proposal| proposal.kind == ProposalKind::Draw && proposal.backers.contains(key);
        if !self.is_over() {
            self.proposal_news = None;
        }
        if !self.proposal.as_ref().is_some_and(stands) {
            self.let_proposal_lapse();
        }
    }

    pub(super) fn let_proposal_lapse(&mut self) {
        if let Some(proposal) = self.proposal.take() {
            self.proposal_news = Some(format!("The {} has lapsed, as the game moved on.", proposal.kind.offer()));
        }
    }

    /// The player in the first seat that a key holds.
    pub fn name_of(&self, key: &Key) -> &str {
        self.seats_of(key).first().map_or("", |&seat| self.played.name_of(seat))
    }

    fn check_has_a_say(&self, key: &Key) -> Reply<()> {
        if self.seats_of(key).is_empty() && self.people().next().is_some() {
            return Err(Denial::forbidden("Only those who play have a say in this."));
        }
        Ok(())
    }

    /// The game as it would be with the proposal granted.
    fn granted(&self, kind: ProposalKind, proposer: &Key, seed: u64) -> Reply<Match> {
        let mut played = self.played.clone();
        match kind {
            ProposalKind::Undo => played
                .undo(|seat| self.holds(proposer, seat))
                .map_err(|fault| Denial::input(format!("No undo: {fault}.")))?,
            ProposalKind::Draw if self.is_over() => return Err(Denial::conflict("The game is over.")),
            ProposalKind::Draw if self.people().next().is_some() && !self.is_playing(proposer) => {
                return Err(Denial::forbidden("You are out, so a draw is for the others to agree."));
            }
            ProposalKind::Draw => played.end(Ending::AgreedDraw),
            ProposalKind::Rematch => {
                played = self
                    .project
                    .start(played.game(), seed, played.start().cloned())
                    .map_err(|fault| self.refuse(fault))?;
                played.time_control = self.played.time_control;
            }
        }
        Ok(played)
    }
}
