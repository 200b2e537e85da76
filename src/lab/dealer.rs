//! Makes the players' picks for them in an inquiry. Each pick goes by a lot that its name draws, and not by a stream of
//! random numbers, so that when one pick changes hands all the others stay as they were.

use super::inquiry::{BLANK, Pick};
use super::picks::{lot, names_in};
use super::takes::Takes;
use game::{Fault, Game, Runner, Status, scramble};
use model::{Decision, Seat};

/// A card is taken at this many of the first chances. One copy would often be lost among the rest.
const COPIES_DEALT: usize = 3;
/// More picks than any set-up asks for, unless it never ends.
const MOST_PICKS: usize = 1000;

#[derive(Clone, Default)]
pub(super) struct Dealer<'a> {
    pub pick: Option<&'a Pick>,
    pub holder: Option<usize>,
    /// What the other seats take in the pick's place.
    pub stand_in: &'a str,
    /// For a pick that is taken in play.
    pub takes: Option<&'a Takes>,
    pub seed: u64,
    /// The picks so far, by name.
    pub dealt: Vec<(Seat, String)>,
}

impl Dealer<'_> {
    /// `None` where the decision is the player's own. In set-up, that is so only between places.
    pub fn deal(&mut self, game: &Game, runner: &Runner) -> Result<Option<Decision>, Fault> {
        let Status::Decide(prompt) = runner.status() else { return Ok(None) };
        let (info, seat) = (game.info(), prompt.seat);
        if !runner.is_setting_up(game.program()) {
            return Ok(self.deal_card(game, runner, seat));
        }
        let legal = game.legal(&runner.state())?;
        let offers: Vec<_> = legal.iter().map(|decision| (names_in(info, decision), decision)).collect();
        if offers.iter().all(|(names, _)| *names == offers[0].0) {
            return Ok(None);
        }
        let seed = scramble(self.seed, seat.0.into());
        let merit = |(names, decision): &&(Vec<&str>, &Decision)| {
            let is_subject = names.iter().any(|name| self.is_subject(name));
            let taken = self.dealt.iter().filter(|(by, name)| *by == seat && names.contains(&name.as_str())).count();
            let name = if is_subject { BLANK.to_owned() } else { names.join(" ") };
            let place = decision.cells().fold(lot(seed, &name), |digest, cell| scramble(digest, cell.0.into()));
            // The holder takes the rule at the first chance, and the others its stand-in. Nobody takes either after that.
            let is_due = self.count_for(seat) == 0 && names.iter().any(|name| self.is_meant_for(seat, name));
            let priority = if is_due { 1 } else { -i32::from(is_subject) };
            (priority, lot(scramble(seed, taken as u64), &name), place)
        };
        let Some((names, decision)) = offers.iter().max_by_key(merit) else { return Ok(None) };
        self.dealt.extend(names.iter().map(|name| (seat, name.to_string())));
        Ok(Some(**decision))
    }

    /// Makes the picks that come next, if any do.
    pub fn deal_on(&mut self, game: &Game, runner: &mut Runner) -> Result<(), Fault> {
        while self.dealt.len() < MOST_PICKS
            && let Some(index) = self.deal(game, runner)?.and_then(|decision| runner.find(&decision))
        {
            runner.take(index)?;
        }
        Ok(())
    }

    /// Whether a name is the rule's, or one that stands in for it.
    pub fn is_subject(&self, name: &str) -> bool {
        self.pick.is_some_and(|pick| name == BLANK || name == self.stand_in || pick.names.contains(name))
    }

    pub fn picks_of(&self, seat: Seat) -> Vec<String> {
        self.dealt.iter().filter(|(by, _)| *by == seat).map(|(_, name)| name.clone()).collect()
    }

    fn deal_card(&mut self, game: &Game, runner: &Runner, seat: Seat) -> Option<Decision> {
        let takes = self.takes.filter(|_| self.holder.is_some() && self.count_for(seat) < COPIES_DEALT)?;
        let offers = runner.decisions().filter_map(|decision| Some((decision, takes.card_in(game, &decision)?)));
        let (decision, name) = offers.filter(|(_, name)| self.is_meant_for(seat, name)).min()?;
        self.dealt.push((seat, name.to_owned()));
        Some(decision)
    }

    fn is_meant_for(&self, seat: Seat, name: &str) -> bool {
        let is_holder = self.holder == Some(seat.index());
        self.pick.is_some_and(|pick| if is_holder { pick.names.contains(name) } else { name == self.stand_in })
    }

    fn count_for(&self, seat: Seat) -> usize {
        self.dealt.iter().filter(|(by, name)| *by == seat && self.is_subject(name)).count()
    }
}
