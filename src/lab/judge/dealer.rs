//! Makes the players' picks for them. Each pick goes by a lot that its name draws, and not by a stream of random
//! numbers, so that when one pick changes hands all the others stay as they were.

use crate::picks::lot;
use game::{Fault, Game, Runner, Status, scramble};
use model::{Arg, Decision, Info, Seat};
use std::collections::BTreeSet;

/// A rule that a player takes in set-up.
#[derive(Clone)]
pub struct Pick {
    /// The words or moves by which it is taken.
    pub names: BTreeSet<String>,
    /// Whether the game has been given picks that do nothing, for the holder's rivals to take in its place.
    pub has_blank: bool,
}

/// What the holder's rivals take in the rule's place.
pub const BLANK: &str = "blank_pick";
/// Is dealt like any real pick, and so gives the others something to be measured against.
pub const SPARE: &str = "spare_pick";

pub struct Dealer<'a> {
    pick: Option<&'a Pick>,
    holder: Option<Seat>,
    seed: u64,
    /// The picks so far, by name.
    pub dealt: Vec<(Seat, String)>,
}

/// The words that a decision names, or else its move.
pub fn names_in<'a>(info: &'a Info, decision: &Decision) -> Vec<&'a str> {
    let words = decision.args().iter().filter_map(|arg| if let Arg::Word(word) = arg { Some(word) } else { None });
    let words: Vec<_> = words.map(|word| info.words[word.index()].as_str()).collect();
    if words.is_empty() { vec![&info.moves[decision.action.index()].name] } else { words }
}

impl<'a> Dealer<'a> {
    pub fn new(pick: Option<&'a Pick>, holder: Option<Seat>, seed: u64) -> Self {
        Self { pick, holder, seed, dealt: Vec::new() }
    }

    /// `None` unless the runner is at a decision of the set-up that is between different things, and not just places.
    pub fn deal(&mut self, game: &Game, runner: &Runner) -> Result<Option<Decision>, Fault> {
        let seat = match runner.status() {
            Status::Decide(prompt) if runner.is_setting_up(game.program()) => prompt.seat,
            _ => return Ok(None),
        };
        let (info, legal) = (game.info(), game.legal(&runner.state())?);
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
            (self.priority(seat, names), lot(scramble(seed, taken as u64), &name), place)
        };
        let Some((names, decision)) = offers.iter().max_by_key(merit) else { return Ok(None) };
        self.dealt.extend(names.iter().map(|name| (seat, name.to_string())));
        Ok(Some(**decision))
    }

    /// Whether a name is the rule's, or the blank that stands in for it.
    pub fn is_subject(&self, name: &str) -> bool {
        self.pick.is_some_and(|pick| name == BLANK || pick.names.contains(name))
    }

    /// The holder takes the rule at the first chance, and the others its blank. Nobody takes either after that.
    fn priority(&self, seat: Seat, names: &[&str]) -> i32 {
        if !names.iter().any(|name| self.is_subject(name)) {
            return 0;
        }
        let has_one = self.dealt.iter().any(|(by, name)| *by == seat && self.is_subject(name));
        let is_due = names.contains(&BLANK) != (self.holder == Some(seat));
        if is_due && !has_one { 1 } else { -1 }
    }
}
