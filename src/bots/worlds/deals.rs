//! Finds deals of a deck that fit a log. Hardly any deal drawn at random does, so each is mended by swapping cards.
//!
//! Nothing here knows of suits or tricks. Where the log has a decision that a deal does not allow, either the card that it
//! names is elsewhere, or one of the cards that are on offer instead should be. Swapping such cards finds both.

use super::{World, Worlds};
use crate::observations::{Observation, Observations, has_deck};
use game::{Fault, Game, Runner};
use model::platform::Deadline;
use model::{Arg, Decision, Event, Happening, Random};
use std::cmp::Reverse;

/// A game in which chance makes this many unseen decisions in a row has been dealt.
const FEWEST_CARDS: usize = 4;
/// The most replays to spend on one deal at one decision. If they are too few, the next decision goes on from there.
const MOST_REPLAYS: usize = 600;

/// A decision in the log.
struct LoggedDecision {
    told: Decision,
    /// What the seat saw come of it.
    got: Vec<Arg>,
}

/// A replay that could not go on.
struct FailedReplay {
    /// How many of the cues it got past.
    reached: usize,
    wanted: Vec<Arg>,
    offered: Vec<Arg>,
}

pub(super) fn is_dealt(game: &Game, log: &Observations) -> bool {
    let draws = log.entries.iter().filter_map(|entry| match entry {
        Observation::Decided { by, decision } => Some(by.is_none() && decision.args().is_empty()),
        _ => None,
    });
    has_deck(game) && draws.collect::<Vec<_>>().windows(FEWEST_CARDS).any(|some| some.iter().all(|&is_draw| is_draw))
}

impl Worlds {
    /// Makes the pool of those deals that can be brought to fit the whole log.
    pub(super) fn redeal(&mut self, log: &Observations, random: &mut Random, deadline: Deadline) -> Result<(), Fault> {
        let (cues, mut runner, mut deals) = (cues(log), self.plain.runner(), std::mem::take(&mut self.deals));
        deals.resize(self.dear_pool, Vec::new());
        self.pool.clear();
        for deal in &mut deals {
            if (self.pool.is_empty() || !deadline.has_passed())
                && self.mend(deal, &cues, &mut runner, random, deadline)?
            {
                match self.world_of(deal, log)? {
                    Some(world) => self.pool.push(world),
                    None => deal.clear(),
                }
            }
        }
        self.deals = deals;
        Ok(())
    }

    /// Whether the deal now allows every decision in the log.
    fn mend(
        &self,
        deal: &mut Vec<Decision>,
        cues: &[LoggedDecision],
        runner: &mut Runner,
        random: &mut Random,
        deadline: Deadline,
    ) -> Result<bool, Fault> {
        let Some(mut hitch) = self.replay(deal, cues, runner, random)? else { return Ok(true) };
        for _ in (0..MOST_REPLAYS).take_while(|_| !deadline.has_passed()) {
            let mut other = deal.clone();
            hitch.swap_cards(&mut other, random);
            match self.replay(&mut other, cues, runner, random)? {
                None => {
                    *deal = other;
                    return Ok(true);
                }
                Some(next) if next.merit() >= hitch.merit() => (*deal, hitch) = (other, next),
                Some(_) => {}
            }
        }
        Ok(false)
    }

    /// Follows the cues, making up any guesses that are missing or do not fit. It looks at no views, which are slow.
    fn replay(
        &self,
        deal: &mut Vec<Decision>,
        cues: &[LoggedDecision],
        runner: &mut Runner,
        random: &mut Random,
    ) -> Result<Option<FailedReplay>, Fault> {
        let (start, events) = self.plain.start_traced(None)?;
        let decided =
            |events: &[Event]| events.iter().filter(|event| matches!(event.what, Happening::Decided { .. })).count();
        let (mut reached, mut guessed) = (decided(&events), 0);
        runner.load(&start)?;
        while let Some(cue) = cues.get(reached) {
            if self.game.info().interruption(cue.told.action).is_some() {
                let (after, events) = self.plain.apply_traced(&runner.state(), &cue.told)?;
                runner.load(&after)?;
                reached += decided(&events);
                continue;
            }
            let mut fitting: Vec<_> =
                runner.decisions().filter(|legal| self.game.info().could_be(&cue.told, legal)).collect();
            let is_unseen = fitting.first().is_some_and(|first| *first != cue.told);
            let wanted = if is_unseen && !cue.got.is_empty() { &cue.got[..1] } else { cue.told.args() };
            let is_pinned =
                is_unseen && !wanted.is_empty() && deal.iter().chain(&fitting).any(|known| known.args() == wanted);
            fitting.retain(|legal| !is_pinned || legal.args() == wanted);
            let guess = deal.get(guessed).filter(|guess| fitting.contains(guess)).copied();
            let Some(decision) = guess.or_else(|| pick_fresh(&fitting, deal, cues, random)) else {
                let offered = runner.decisions().flat_map(|legal| legal.args().to_vec()).collect();
                return Ok(Some(FailedReplay { reached, wanted: wanted.to_vec(), offered }));
            };
            if is_unseen {
                deal.extend((guessed == deal.len()).then_some(decision));
                (deal[guessed], guessed) = (decision, guessed + 1);
            }
            let index = runner.find(&decision).unwrap_or(0);
            let Ok(account) = runner.logging(|runner| runner.take(index)) else {
                return Ok(Some(FailedReplay { reached, wanted: Vec::new(), offered: Vec::new() }));
            };
            // The decisions that were made at once must be the log's too.
            for event in &account.events {
                let Happening::Decided { decision, .. } = &event.what else { continue };
                match cues.get(reached) {
                    Some(cue) if self.game.info().could_be(&cue.told, decision) => reached += 1,
                    cue => {
                        let wanted = cue.map_or(Vec::new(), |cue| [cue.told.args(), &cue.got].concat());
                        return Ok(Some(FailedReplay { reached, wanted, offered: decision.args().to_vec() }));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The deal's world, if it shows the seat just what the log does.
    fn world_of(&self, deal: &[Decision], log: &Observations) -> Result<Option<World>, Fault> {
        let mut world = self.first_world()?;
        while let Some(candidates) = self.candidates(&world, log)? {
            let guess = deal.get(world.guesses.len()).filter(|_| candidates.is_unseen);
            let Ok(next) = self.step(&world, log, guess.unwrap_or(&candidates.odds[0].0), candidates.is_unseen) else {
                return Ok(None);
            };
            world = next;
        }
        Ok(Some(world).filter(|world| world.cursor == log.entries.len()))
    }
}

fn cues(log: &Observations) -> Vec<LoggedDecision> {
    let mut cues: Vec<LoggedDecision> = Vec::new();
    for entry in &log.entries {
        match (entry, cues.last_mut()) {
            (Observation::Decided { decision, .. }, _) => {
                cues.push(LoggedDecision { told: *decision, got: Vec::new() })
            }
            (Observation::Got(word), Some(cue)) => cue.got.push(Arg::Word(*word)),
            _ => {}
        }
    }
    cues
}

/// One of the decisions that fit. If it can, it keeps clear of the cards that are accounted for elsewhere.
fn pick_fresh(
    fitting: &[Decision],
    deal: &[Decision],
    cues: &[LoggedDecision],
    random: &mut Random,
) -> Option<Decision> {
    let is_drawn_in_sight =
        |card: &Decision| cues.iter().any(|cue| cue.told.args().is_empty() && cue.got.first() == card.args().first());
    let fresh: Vec<_> = fitting
        .iter()
        .filter(|card| fitting.len() > 1 && !deal.contains(card) && !is_drawn_in_sight(card))
        .copied()
        .collect();
    let choices = if fresh.is_empty() { fitting } else { &fresh };
    choices.get(random.below(choices.len() as u32) as usize).copied()
}

impl FailedReplay {
    /// With fewer cards on offer that should not be, a deal has come nearer.
    fn merit(&self) -> (usize, Reverse<usize>) {
        (self.reached, Reverse(self.offered.len()))
    }

    /// Swaps a card that is on offer for the one that is wanted, or for any other. Now and then it swaps any two,
    /// to get out of a corner.
    fn swap_cards(&self, deal: &mut [Decision], random: &mut Random) {
        let card_among = |cards: &[Arg], random: &mut Random| {
            let named = cards.get(random.below(cards.len() as u32) as usize).copied();
            named.or_else(|| deal.get(random.below(deal.len() as u32) as usize)?.args().first().copied())
        };
        let (ones, others): (&[Arg], &[Arg]) = match random.below(8) {
            0..4 => (&self.offered, &self.wanted),
            4..7 => (&self.offered, &[]),
            _ => (&[], &[]),
        };
        let Some((one, other)) = card_among(ones, random).zip(card_among(others, random)) else { return };
        for (card, replacement) in
            [(one, other), (other, one)].map(|(card, by)| (deal.iter().position(|guess| guess.args() == [card]), by))
        {
            if let Some(place) = card {
                deal[place] = Decision::new(deal[place].action, [replacement]);
            }
        }
    }
}
