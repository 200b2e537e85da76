//! Plays one game of a run. Every command's games are played here.

use super::LabError;
use super::dealer::Dealer;
use super::experiment::{Experiment, Variant, rules_error};
use super::fixture::{Fixture, RoundKind};
use super::game_record::{Forfeit, GameRecord};
use super::influence::Comparison;
use super::picks::{SeatPicks, draw_by_sort, lot, picks_in};
use super::plan::Plan;
use super::players::{Lead, Strength, new_bot, takes_lessons};
use super::referee::{Contestant, Referee};
use super::run::Run;
use super::takes::CardCount;
use super::trace;
use bots::guest::{Entrant, Guest, GuestReply};
use bots::{Bot, BotSpec, Lesson, Observations, worth};
use game::record::{Match, Opening};
use game::{Fault, Game, Prompt, Status, Viewer};
use model::ordering::IntoTree;
use model::{Decision, Player, Random, Seat};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// One game under way.
pub(super) struct GameInPlay<'a> {
    experiment: &'a Experiment,
    plan: &'a Plan,
    variant: Arc<Variant>,
    run: Run<'a>,
    fixture: Fixture,
    /// The three ways in which a choice can be taken out of a player's hands.
    hands: Vec<SeatPicks>,
    dealer: Option<Dealer<'a>>,
    cards: Option<CardCount<'a>>,
    /// Once a bot has needed it.
    lesson: Option<Arc<Lesson>>,
    lead: Lead,
    /// The seat whose forfeit ended the game, without the rules having a say.
    quitter: Option<Seat>,
    record: GameRecord,
}

impl Experiment {
    pub(super) fn dealer(&self, fixture: Fixture) -> Dealer<'_> {
        let (plan, pick) = (self.plan(), self.plan().pick());
        let takes = pick.is_some_and(|pick| pick.is_in_play).then_some(&self.takes);
        let (stand_in, seed) = (plan.stand_in(fixture), plan.chance_seed(fixture));
        Dealer { pick, holder: fixture.holder, stand_in, takes, seed, dealt: Vec::new() }
    }

    /// For a verdict on a rule whose part a replay can show. A card is on sale whoever is dealt it.
    pub(super) fn comparison(&self) -> Option<Comparison<'_>> {
        let contrast = self.contrast.as_ref().filter(|_| self.plan().pick().is_none_or(|pick| !pick.is_in_play))?;
        Some(Comparison {
            with: self.with(),
            without: self.control(),
            base: self.without(),
            follows_sight: contrast.follows_sight,
        })
    }
}

impl<'a> GameInPlay<'a> {
    pub fn new(experiment: &'a Experiment, number: u64, run: Run<'a>) -> Result<Self, LabError> {
        let plan = experiment.plan();
        let (fixture, seats) = (plan.fixture(number), plan.players.len());
        let hand = |seat| SeatPicks::new(plan.stream(fixture, 1 + fixture.bot_in(seat, seats)));
        Ok(Self {
            experiment,
            plan,
            variant: experiment.variant(fixture)?,
            run,
            fixture,
            hands: (0..seats).filter(|_| plan.balance).map(hand).collect(),
            dealer: plan.inquiry.is_some().then(|| experiment.dealer(fixture)),
            cards: (plan.ranks_cards && plan.balance).then(|| CardCount::new(&experiment.takes, experiment.with())),
            lesson: None,
            lead: Lead::default(),
            quitter: None,
            record: GameRecord { game: number, ..GameRecord::default() },
        })
    }

    /// The game's record and its decisions; `None` if the run was stopped first.
    pub fn play(mut self) -> Result<Option<(GameRecord, Vec<Decision>)>, LabError> {
        let (game, number) = (&self.variant.game.clone(), self.record.game);
        let contestants = worth::seats(game).map(|seat| self.contestant(seat)).collect::<Result<_, _>>()?;
        let plain = self.plan.is_watched(number).then(|| game.plain()).transpose()?;
        let played = Referee::new(game, contestants, self.plan.chance_seed(self.fixture)).and_then(|mut referee| {
            self.play_to_the_end(&mut referee)?;
            self.complete_record(&mut referee, plain)?;
            Ok(referee.decisions)
        });
        let decisions = played.map_err(|fault| rules_error(game, fault, Some(number)))?;
        Ok((!self.run.deadline.has_passed()).then_some((self.record, decisions)))
    }

    fn entrant(&self, seat: Seat) -> &'a Entrant {
        &self.plan.players[self.fixture.bot_in(seat.index(), self.plan.players.len())]
    }

    fn stream_of(&self, seat: Seat) -> Random {
        let (seats, seating) = (self.plan.players.len(), if self.plan.paired { 0 } else { self.fixture.rotation });
        self.plan.stream(self.fixture, 1 + seats + seating * seats + seat.index())
    }

    fn contestant(&self, seat: Seat) -> Result<Contestant, LabError> {
        Ok(match self.entrant(seat) {
            Entrant::Bot(BotSpec::Random) => Contestant::Random(self.stream_of(seat)),
            Entrant::Bot(_) => Contestant::Bot(None, Observations::empty(seat)),
            Entrant::Program(command) => {
                let refusal =
                    || format!("game {} was played by a program, which only --players can start", self.record.game);
                let channel = self.run.launcher.ok_or_else(refusal).and_then(|launcher| launcher.launch(command));
                Contestant::Guest(Guest::new(channel.map_err(LabError::Input)?, seat))
            }
        })
    }

    fn bot(&mut self, seat: Seat) -> Result<Bot, Fault> {
        let game = &self.variant.game;
        let spec = if let Entrant::Bot(spec) = self.entrant(seat) { *spec } else { BotSpec::Random };
        let strength = match self.fixture.kind {
            _ if self.plan.inquiry.is_none() => Strength::AsNamed,
            RoundKind::Weak => Strength::Weaker,
            RoundKind::Uneven(strong)
                if !game.info().side_of(Player(strong as u16)).players.contains(&Player(seat.0)) =>
            {
                Strength::Weaker
            }
            _ => Strength::Stronger,
        };
        if self.lesson.is_none() && takes_lessons(spec) {
            self.lesson = self.experiment.lesson(&self.variant, self.fixture, self.run)?;
        }
        Ok(new_bot(game, spec, strength, self.lesson.as_ref(), self.stream_of(seat).next_seed()))
    }

    fn play_to_the_end(&mut self, referee: &mut Referee) -> Result<(), Fault> {
        let opening = self.opening()?;
        while referee.goes_on(self.plan.max_turns) && self.quitter.is_none() && !self.run.deadline.has_passed() {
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
        if self.plan.opening.is_empty() {
            return Ok(Vec::new());
        }
        let mut played = Match::new(self.variant.game.clone(), self.plan.chance_seed(self.fixture), None)?;
        Opening(self.plan.opening.join("; ")).play(&mut played)?;
        Ok(played.decisions().collect())
    }

    fn decide(&mut self, referee: &mut Referee, prompt: Prompt, given: Option<Decision>) -> Result<(), Fault> {
        let (game, seat) = (referee.game, prompt.seat);
        if self.record.first.is_none() && !referee.runner.is_setting_up(game.program()) {
            let view = game.view(&referee.runner.state(), Viewer::Referee);
            let first = view.seats.iter().position(|&player| player == view.turn).unwrap_or(seat.index());
            self.record.first = Some(self.experiment.scoring.seats[first].clone());
        }
        if let Some(dealer) = &mut self.dealer
            && let Some(decision) = dealer.deal(game, &referee.runner)?
        {
            return referee.play(&decision);
        }
        self.record.decisions = self.record.decisions.saturating_add(1);
        self.record.choices += u64::from(referee.runner.choices());
        if self.record.first.is_none() && self.plan.balance {
            let decision = given.map_or_else(|| self.pick(referee, seat), Ok)?;
            self.hands[seat.index()].note(game.info(), &decision);
            return referee.play(&decision);
        }
        let mut ready = given;
        if let Some(cards) = &mut self.cards {
            if prompt.starts_turn {
                cards.look(game, &referee.runner);
            }
            if ready.is_none() {
                ready = cards.draw(game, &referee.runner, seat, &mut self.hands[seat.index()].random)?;
            }
        }
        if self.plan.inquiry.is_some() && referee.runner.choices() == 1 {
            ready = Some(referee.runner.decision(0));
        }
        match ready {
            Some(decision) => referee.play(&decision),
            None => self.let_choose(referee, prompt),
        }
    }

    fn let_choose(&mut self, referee: &mut Referee, prompt: Prompt) -> Result<(), Fault> {
        let (game, seat) = (referee.game, prompt.seat);
        let offers = self.cards.as_ref().map(|cards| cards.on_offer(game, &referee.runner)).unwrap_or_default();
        if offers.is_empty() && referee.play_at_random(seat)? {
            return Ok(());
        }
        match referee.ask(seat, self.run.means(), &mut || self.bot(seat))? {
            GuestReply::Decided(decision) => {
                if let Some(cards) = &mut self.cards {
                    cards.note_take(seat, offers, self.experiment.takes.card_in(game, &decision));
                }
                if let Some(lesson) = self.lesson.as_ref().filter(|_| self.plan.is_verdict()) {
                    self.lead.look(game, lesson, &referee.runner, prompt);
                }
                referee.play(&decision)
            }
            GuestReply::Forfeited(cause) => {
                self.record.forfeit =
                    Some(Forfeit { seat: self.experiment.scoring.seats[seat.index()].clone(), cause });
                self.quitter = (!referee.resign(seat)?).then_some(seat);
                Ok(())
            }
        }
    }

    /// Draws a set-up choice for `balance`. In a game that is watched, a bot first says what it would have taken.
    fn pick(&mut self, referee: &mut Referee, seat: Seat) -> Result<Decision, Fault> {
        let (info, seats) = (referee.game.info(), self.hands.len());
        let mut legal = referee.game.legal(&referee.runner.state())?;
        let has_taste = matches!(self.entrant(seat), Entrant::Bot(spec) if *spec != BotSpec::Random);
        if self.cards.is_some()
            && has_taste
            && self.plan.is_watched(self.record.game)
            && let GuestReply::Decided(wish) = referee.ask(seat, self.run.means(), &mut || self.bot(seat))?
            && let Some(cards) = &mut self.cards
        {
            let offers: BTreeSet<_> = legal.iter().flat_map(|decision| picks_in(info, decision)).into_tree();
            let wish = picks_in(info, &wish);
            cards.note_wish(seat, offers.iter().map(String::as_str), |name| wish.iter().any(|pick| pick == name));
        }
        if self.plan.paired {
            // A pick that both sides hold shows nothing, so each round sets every pick aside for one of them.
            let (seed, bot) = (self.plan.chance_seed(self.fixture), self.fixture.bot_in(seat.index(), seats));
            let is_ours = |pick: &String| (lot(seed, pick) % seats as u64) as usize == bot;
            let ours: Vec<_> =
                legal.iter().copied().filter(|decision| picks_in(info, decision).iter().all(is_ours)).collect();
            legal = if ours.is_empty() { legal } else { ours };
        }
        Ok(draw_by_sort(&legal, |decision| picks_in(info, decision), &mut self.hands[seat.index()].random).0)
    }

    /// `plain` is the plain program, if the game is to be watched.
    fn complete_record(&mut self, referee: &mut Referee, plain: Option<Game>) -> Result<(), Fault> {
        let (experiment, record) = (self.experiment, &mut self.record);
        record.turns = referee.runner.turns_played().try_into().unwrap_or(u32::MAX);
        let (game, state) = (referee.game, referee.runner.state());
        let result = game.result(&state).or_else(|| Some(game.result_without(&state, self.quitter?)));
        if let Some(result) = &result {
            let players = || worth::seats(game).map(|seat| game.player_in(&state, seat));
            let seats = experiment.scoring.seats.iter().zip(players());
            let winners = seats.filter(|(_, player)| result.winners.contains(player));
            record.take_result(winners.map(|(seat, _)| seat.clone()).collect(), result.is_draw);
            let payoffs = players().map(|player| result.payoffs[player.index()]);
            record.payoffs = payoffs.filter(|_| game.info().payoff_bound.is_some()).collect();
        }
        referee.dismiss(result.as_ref());
        record.picks = match self.dealer.as_ref().filter(|dealer| !dealer.dealt.is_empty()) {
            Some(dealer) => worth::seats(game).map(|seat| dealer.picks_of(seat)).collect(),
            None => SeatPicks::lists(&self.hands),
        };
        if let Some(mut cards) = self.cards.take() {
            cards.look(game, &referee.runner);
            record.cards = cards.into_uses();
        }
        record.changes_of_lead = self.lead.changes;
        if let Some(plain) = plain.filter(|_| !self.run.deadline.has_passed()) {
            let no_clauses = BTreeMap::new();
            let clauses = experiment.contrast.as_ref().map_or(&no_clauses, |contrast| &contrast.clauses);
            let mut seen = trace::watch(&plain, &referee.decisions, clauses)?;
            let replay = |games: Comparison<'a>| games.in_game(experiment.dealer(self.fixture), &referee.decisions);
            seen.influence = experiment.comparison().map(replay).transpose()?;
            record.watched = Some(seen);
        }
        if self.plan.players.iter().any(Entrant::is_unrepeatable) {
            record.log = Some(referee.decisions.iter().map(|decision| game.decision_text(decision)).collect());
        }
        Ok(())
    }
}
