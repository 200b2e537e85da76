//! Plays one game of a run.

use super::LabError;
use super::experiment::{Experiment, Variant, rules_error};
use super::game_record::{Forfeit, GameRecord};
use super::picks::{lot, pick_at_random, picks_in};
use super::plan::PlaceInRun;
use super::referee::{Contestant, Referee};
use super::run::Run;
use super::trace;
use bots::guest::{Entrant, Guest, GuestReply};
use bots::{Bot, BotSpec, worth};
use game::record::{Match, Opening};
use game::{Fault, Prompt, Status, Viewer};
use model::{Decision, Random, Seat};
use std::collections::BTreeSet;

/// One game under way.
pub(super) struct GameInPlay<'a> {
    experiment: &'a Experiment,
    variant: &'a Variant,
    run: Run<'a>,
    slot: PlaceInRun,
    hands: Vec<SeatPicks>,
    /// The seat whose forfeit ended the game, without the rules having a say.
    quitter: Option<Seat>,
    record: GameRecord,
}

/// What one seat has picked in set-up.
struct SeatPicks {
    /// Follows the bot from seat to seat within a round, so that it makes the same picks in each.
    picking: Random,
    picks: BTreeSet<String>,
    /// The picks that name nothing but cells.
    places: BTreeSet<String>,
}

impl<'a> GameInPlay<'a> {
    pub fn new(experiment: &'a Experiment, number: u64, run: Run<'a>) -> Self {
        let plan = experiment.plan();
        let (slot, seats) = (plan.slot(number), plan.players.len());
        let hand = |seat| SeatPicks {
            picking: stream(plan.seed, slot, 1 + slot.bot_in(seat, seats)),
            picks: BTreeSet::new(),
            places: BTreeSet::new(),
        };
        let record = GameRecord { game: number, ..GameRecord::default() };
        Self {
            experiment,
            variant: experiment.variant(slot),
            run,
            slot,
            hands: (0..seats).map(hand).collect(),
            quitter: None,
            record,
        }
    }

    /// The seed of the game's chance draws, which is the same all through a round.
    pub fn chance_seed(&self) -> u64 {
        stream(self.experiment.plan().seed, self.slot, 0).next_seed()
    }

    /// The game's record and its decisions; `None` if the run was stopped first.
    pub fn play(mut self) -> Result<Option<(GameRecord, Vec<Decision>)>, LabError> {
        let (game, number) = (&self.variant.game, self.record.game);
        let contestants = (0..self.hands.len()).map(|seat| self.contestant(seat)).collect::<Result<_, _>>()?;
        let played = Referee::new(game, contestants, self.chance_seed()).and_then(|mut referee| {
            self.play_to_the_end(&mut referee)?;
            self.complete_record(&mut referee)?;
            Ok(referee.decisions)
        });
        let decisions = played.map_err(|fault| rules_error(game, fault, number))?;
        Ok((!self.run.deadline.has_passed()).then_some((self.record, decisions)))
    }

    fn contestant(&self, seat: usize) -> Result<Contestant, LabError> {
        let (plan, seats) = (self.experiment.plan(), self.hands.len());
        let seating = if plan.paired { 0 } else { self.slot.rotation };
        let mut moves = stream(plan.seed, self.slot, 1 + seats + seating * seats + seat);
        Ok(match &plan.players[self.slot.bot_in(seat, seats)] {
            Entrant::Bot(BotSpec::Random) => Contestant::Random(moves),
            Entrant::Bot(spec) => {
                Contestant::bot(Bot::new(&self.variant.game, *spec, moves.next_seed()), Seat(seat as u16))
            }
            Entrant::Program(command) => {
                let refusal =
                    || format!("game {} was played by a program, which only --players can start", self.record.game);
                let channel = self.run.launcher.ok_or_else(refusal).and_then(|launcher| launcher.launch(command));
                Contestant::Guest(Guest::new(channel.map_err(LabError::Input)?, Seat(seat as u16)))
            }
        })
    }

    fn play_to_the_end(&mut self, referee: &mut Referee) -> Result<(), Fault> {
        let (opening, max_turns) = (self.opening()?, self.experiment.plan().max_turns);
        while referee.goes_on(max_turns) && self.quitter.is_none() && !self.run.deadline.has_passed() {
            let given = opening.get(referee.decisions.len()).copied();
            match referee.runner.status() {
                Status::Decide(prompt) => self.decide(referee, prompt, given)?,
                _ => {
                    let drawn = referee.draw()?;
                    referee.play(&given.unwrap_or(drawn))?;
                }
            }
        }
        Ok(())
    }

    /// The opening's decisions, with chance's among them.
    fn opening(&self) -> Result<Vec<Decision>, Fault> {
        let typed = &self.experiment.plan().opening;
        if typed.is_empty() {
            return Ok(Vec::new());
        }
        let mut played = Match::new(self.variant.game.clone(), self.chance_seed(), None)?;
        Opening(typed.join("; ")).play(&mut played)?;
        Ok(played.decisions().collect())
    }

    fn decide(&mut self, referee: &mut Referee, prompt: Prompt, given: Option<Decision>) -> Result<(), Fault> {
        let game = &self.variant.game;
        if self.record.first.is_none() {
            let view = game.view(&referee.runner.state(), Viewer::Referee);
            if view.setup_turn.is_none() {
                let seat = view.seats.iter().position(|&player| player == view.turn).unwrap_or(prompt.seat.index());
                self.record.first = Some(self.experiment.seats()[seat].clone());
            }
        }
        self.record.decisions = self.record.decisions.saturating_add(1);
        self.record.choices += u64::from(referee.runner.choices());
        if self.record.first.is_none() && self.experiment.plan().balance {
            let decision = self.pick(game.legal(&referee.runner.state())?, prompt.seat, given);
            return referee.play(&decision);
        }
        let reply = match given {
            Some(decision) => GuestReply::Decided(decision),
            None if referee.play_at_random(prompt.seat)? => return Ok(()),
            None => referee.ask(prompt.seat, self.run.means())?,
        };
        match reply {
            GuestReply::Decided(decision) => referee.play(&decision)?,
            GuestReply::Forfeited(cause) => {
                self.record.forfeit =
                    Some(Forfeit { seat: self.experiment.seats()[prompt.seat.index()].clone(), cause });
                self.quitter = (!referee.resign(prompt.seat)?).then_some(prompt.seat);
            }
        }
        Ok(())
    }

    fn pick(&mut self, mut legal: Vec<Decision>, seat: Seat, given: Option<Decision>) -> Decision {
        let (info, seats) = (self.variant.game.info(), self.hands.len());
        if self.experiment.plan().paired {
            // A pick that both sides hold shows nothing, so each round sets every pick aside for one of them.
            let (seed, bot) = (self.chance_seed(), self.slot.bot_in(seat.index(), seats));
            let is_ours = |pick: &String| (lot(seed, pick) % seats as u64) as usize == bot;
            let ours: Vec<_> =
                legal.iter().copied().filter(|decision| picks_in(info, decision).iter().all(is_ours)).collect();
            legal = if ours.is_empty() { legal } else { ours };
        }
        let hand = &mut self.hands[seat.index()];
        let decision = given.unwrap_or_else(|| pick_at_random(info, legal, &mut hand.picking));
        let is_place = !decision.args().is_empty() && decision.cells().count() == decision.args().len();
        if is_place { &mut hand.places } else { &mut hand.picks }.extend(picks_in(info, &decision));
        decision
    }

    fn complete_record(&mut self, referee: &mut Referee) -> Result<(), Fault> {
        let (plan, seats, record) = (self.experiment.plan(), self.experiment.seats(), &mut self.record);
        record.turns = referee.runner.turns_played().try_into().unwrap_or(u32::MAX);
        let (game, state) = (&self.variant.game, referee.runner.state());
        let result = game.result(&state).or_else(|| Some(game.result_without(&state, self.quitter?)));
        if let Some(result) = &result {
            let players = || worth::seats(game).map(|seat| game.player_in(&state, seat));
            let winners = seats.iter().zip(players()).filter(|(_, player)| result.winners.contains(player));
            record.take_result(winners.map(|(seat, _)| seat.clone()).collect(), result.is_draw);
            let payoffs = players().map(|player| result.payoffs[player.index()]);
            record.payoffs = payoffs.filter(|_| game.info().payoff_bound.is_some()).collect();
        }
        referee.dismiss(result.as_ref());
        // Dozens of cells would bury the named picks, so they count only where there are no others.
        let all = |list: fn(&SeatPicks) -> &BTreeSet<String>| -> Vec<Vec<_>> {
            self.hands.iter().map(|hand| list(hand).iter().cloned().collect()).collect()
        };
        let lists = [all(|hand| &hand.picks), all(|hand| &hand.places)];
        record.picks = lists.into_iter().find(|seats| seats.iter().any(|picks| !picks.is_empty())).unwrap_or_default();
        if plan.is_watched(record.game) && !self.run.deadline.has_passed() {
            record.watched = Some(trace::watch(&self.variant.plain, &referee.decisions)?);
        }
        if plan.players.iter().any(Entrant::is_unrepeatable) {
            let texts = referee.decisions.iter().map(|decision| self.variant.game.decision_text(decision));
            record.log = Some(texts.collect());
        }
        Ok(())
    }
}

/// One of a round's streams of random numbers.
fn stream(seed: u64, slot: PlaceInRun, number: usize) -> Random {
    Random::stream(Random::stream(seed, slot.round).next_seed(), number as u64)
}
