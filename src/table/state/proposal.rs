//! What needs people's consent: an undo, a draw or a rematch. Bots always consent.

use super::Table;
use crate::denial::{Denial, Reply};
use crate::key::Key;
use crate::saved_rules::without_blank_picks;
use game::record::{Ending, Match};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
        self.check_is_seated(key)?;
        let standing = self.proposal.clone().filter(|proposal| proposal.kind == kind);
        let new = || Proposal { id: self.version, kind, proposer: key.clone(), backers: Vec::new() };
        // To put another proposal in the place of one is to refuse it.
        self.check_may_answer(key)?;
        let mut proposal = standing.unwrap_or_else(new);
        if !proposal.backers.contains(key) {
            proposal.backers.push(key.clone());
        }
        // It is tried out first, so that nobody is asked to agree to what cannot be done.
        let granted = self.granted(kind, &proposal.proposer, seed)?;
        let displaced = self.proposal.take().filter(|other| other.kind != kind);
        self.proposal_news = displaced.map(|other| format!("The {} was set aside.", other.kind.offer()));
        if !self.people().filter(|person| self.has_a_say(person, kind)).all(|person| proposal.backers.contains(person))
        {
            self.proposal = Some(proposal);
            self.touch();
            return Ok(());
        }
        if kind == ProposalKind::Rematch {
            self.seats.rotate_left(1);
            self.begin(granted, self.project.clone());
        } else if kind == ProposalKind::Draw {
            self.end(Ending::AgreedDraw);
        } else {
            self.replace(granted)?;
        }
        self.proposal_news = (proposal.backers.len() > 1).then(|| format!("The {} was accepted.", kind.offer()));
        Ok(())
    }

    /// Refuses or withdraws the proposal that stands, if any does.
    pub fn turn_down(&mut self, key: &Key) -> Reply<()> {
        self.check_is_seated(key)?;
        self.check_may_answer(key)?;
        if let Some(proposal) = self.proposal.take() {
            let verb = if proposal.proposer == *key { "withdrew" } else { "refused" };
            self.proposal_news = Some(format!("{} {verb} the {}.", self.name_of(key), proposal.kind.offer()));
        }
        self.touch();
        Ok(())
    }

    /// A person's move is their answer to a proposal, but one may offer a draw and then move.
    /// `before` is the version at which the move was made.
    pub fn note_move_by(&mut self, key: &Key, before: u64) {
        let stands = |proposal: &Proposal| proposal.kind == ProposalKind::Draw && proposal.backers.contains(key);
        if !self.is_over() && self.game_began <= before {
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

    pub(super) fn let_all_but_a_rematch_lapse(&mut self) {
        if self.proposal.as_ref().is_some_and(|proposal| proposal.kind != ProposalKind::Rematch) {
            self.let_proposal_lapse();
        }
    }

    /// Whether a person's consent is needed. One who is out plays in a rematch, but has no part in the rest of this game.
    pub fn has_a_say(&self, key: &Key, kind: ProposalKind) -> bool {
        if kind == ProposalKind::Rematch {
            self.people().any(|person| person == key)
        } else {
            self.played_to_the_end(key)
        }
    }

    fn check_may_answer(&self, key: &Key) -> Reply<()> {
        match &self.proposal {
            Some(proposal) if proposal.proposer != *key && !self.has_a_say(key, proposal.kind) => {
                Err(Denial::forbidden(format!(
                    "You are out, so the {} is for the others to answer.",
                    proposal.kind.offer()
                )))
            }
            _ => Ok(()),
        }
    }

    fn check_is_seated(&self, key: &Key) -> Reply<()> {
        if self.seats_of(key).is_empty() && self.people().next().is_some() {
            return Err(Denial::forbidden("Only those who play have a say in this."));
        }
        Ok(())
    }

    /// The game as it would be after an undo or a rematch. The error says why a proposal cannot be granted.
    fn granted(&self, kind: ProposalKind, proposer: &Key, seed: u64) -> Reply<Match> {
        let mut played = self.played.clone();
        match kind {
            ProposalKind::Undo => {
                let undone = played.undo(|seat| self.holds(proposer, seat));
                undone.map_err(|fault| Denial::input(format!("No undo: {fault}.")))?;
                let later = self.played.moments().iter().skip(played.moments().len() + 1);
                let mut movers = later.filter_map(|moment| self.seats[moment.prompt?.seat.index()].key());
                if !self.played_to_the_end(proposer) && movers.any(|mover| mover != proposer) {
                    return Err(Denial::input("No undo: you are out, and the others have played on."));
                }
            }
            ProposalKind::Draw if self.is_over() => return Err(Denial::conflict("The game is over.")),
            ProposalKind::Draw if self.people().next().is_some() && !self.is_playing(proposer) => {
                return Err(Denial::forbidden("You are out, so a draw is for the others to agree."));
            }
            ProposalKind::Draw => {}
            ProposalKind::Rematch => {
                let game = without_blank_picks(played.game())?;
                played =
                    self.project.start(&game, seed, played.start().cloned()).map_err(|fault| self.refuse(fault))?;
                played.time_control = self.played.time_control;
            }
        }
        Ok(played)
    }
}
