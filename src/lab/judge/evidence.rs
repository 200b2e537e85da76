//! Adds up a trial's rounds.

use super::confidence::{Amounts, Shares};
use super::judged_game::Influence;
use super::judged_game::{FinishedGame, even_score};
use super::question::JudgedRules;
use super::round::{Lineup, Round};
use game::Game;
use model::Decision;
use std::collections::BTreeMap;

pub struct Evidence {
    game: Game,
    has_holder: bool,
    pub rounds: u64,
    /// Of every sort.
    pub games: u64,
    pub strong: Scores,
    pub weak: Scores,
    /// What all the seats got, so that a fair share is known even where several win together.
    shares: Amounts,
    /// For each seat: its share, or for a pick the holder's score there.
    pub seats: Vec<Compared>,
    pub draws: Compared,
    pub unfinished: Compared,
    /// The stronger bot's score against the weaker.
    pub skill: Compared,
    /// Turns, choices at a decision, and changes of lead.
    pub amounts: [Measured; 3],
    /// The holder's, or the first seat's.
    pub payoff: Measured,
    /// Whether the rule changed the choices in a game, or more; and whether it changed the game's course.
    pub touched: Shares,
    pub steered: Shares,
    pub has_had_influence: bool,
    /// The score of a seat that had another pick, when a rival did not.
    pub others: BTreeMap<String, Shares>,
    /// The holder's score when they also had another pick.
    pub partners: BTreeMap<String, Shares>,
    /// The shortest game that the rule decided.
    pub example: Option<Vec<Decision>>,
}

/// The holder's score or the first seat's, between bots of one strength.
#[derive(Default)]
pub struct Scores {
    pub games: u64,
    pub score: Shares,
    /// For a rule that binds everybody.
    pub without: Shares,
    pub change: Shares,
}

/// A share with and without the rule.
#[derive(Clone, Default)]
pub struct Compared {
    pub with: Shares,
    pub without: Shares,
    pub change: Shares,
}

#[derive(Clone, Copy, Default)]
pub struct Measured {
    pub with: Amounts,
    pub without: Amounts,
    pub change: Amounts,
}

impl Compared {
    fn add(&mut self, with: f64, without: Option<f64>) {
        self.with.add(with);
        if let Some(without) = without {
            self.without.add(without);
            self.change.add_change(with - without);
        }
    }
}

impl Measured {
    fn add(&mut self, with: f64, without: Option<f64>) {
        self.with.add(with);
        if let Some(without) = without {
            self.without.add(without);
            self.change.add(with - without);
        }
    }
}

impl Round {
    /// The mean of a measure over the games with the rule, and its value in the game without.
    fn measure(&self, of: impl Fn(&FinishedGame) -> f64) -> (f64, Option<f64>) {
        (self.with.iter().map(&of).sum::<f64>() / self.with.len() as f64, self.without.as_ref().map(of))
    }

    /// The nth game's holder is the nth seat. With one game, this is the first seat's share.
    fn score(&self) -> f64 {
        self.with.iter().enumerate().map(|(seat, played)| played.end.shares[seat]).sum::<f64>() / self.with.len() as f64
    }
}

impl Evidence {
    pub fn new(question: &JudgedRules) -> Self {
        Self {
            game: question.with.clone(),
            has_holder: question.pick.is_some(),
            rounds: 0,
            games: 0,
            strong: Scores::default(),
            weak: Scores::default(),
            shares: Amounts::default(),
            seats: vec![Compared::default(); question.seats()],
            draws: Compared::default(),
            unfinished: Compared::default(),
            skill: Compared::default(),
            amounts: Default::default(),
            payoff: Measured::default(),
            touched: Shares::default(),
            steered: Shares::default(),
            has_had_influence: false,
            others: BTreeMap::new(),
            partners: BTreeMap::new(),
            example: None,
        }
    }

    /// The score that a seat would have if all were alike.
    pub fn even(&self) -> f64 {
        if self.game.info().sides.len() < 2 || self.shares.rounds == 0 {
            even_score(&self.game)
        } else {
            self.shares.average()
        }
    }

    pub fn add(&mut self, round: Round) {
        self.rounds += 1;
        self.games += round.with.len() as u64 + u64::from(round.without.is_some());
        self.has_had_influence |= round.with.iter().any(|played| played.influence > Some(Influence::None));
        let scores = match round.lineup {
            Lineup::Strong => &mut self.strong,
            Lineup::Weak => &mut self.weak,
            Lineup::Uneven(seat) => {
                let (with, without) = round.measure(|played| played.end.shares[seat.index()]);
                return self.skill.add(with, without);
            }
        };
        scores.games += round.with.len() as u64;
        scores.score.add(round.score());
        if let Some(without) = round.without.as_ref().filter(|_| !self.has_holder) {
            scores.without.add(without.end.shares[0]);
            scores.change.add_change(round.score() - without.end.shares[0]);
        }
        if round.lineup == Lineup::Strong {
            self.add_play(&round);
            self.add_picks(&round);
            self.look_for_example(&round);
        }
    }

    fn add_play(&mut self, round: &Round) {
        let seats = self.seats.len();
        self.shares.add(round.measure(|played| played.end.shares.iter().sum::<f64>() / seats as f64).0);
        for (seat, compared) in self.seats.iter_mut().enumerate() {
            let with = &round.with[if self.has_holder { seat } else { 0 }];
            compared.add(with.end.shares[seat], round.without.as_ref().map(|without| without.end.shares[seat]));
        }
        let (with, without) = round.measure(|played| played.end.is_drawn.into());
        self.draws.add(with, without);
        let (with, without) = round.measure(|played| (!played.end.is_over).into());
        self.unfinished.add(with, without);
        let measures: [fn(&FinishedGame) -> f64; 3] =
            [|played| played.turns as f64, |played| played.choices, |played| played.changes_of_lead.into()];
        for (measured, measure) in self.amounts.iter_mut().zip(measures) {
            let (with, without) = round.measure(measure);
            measured.add(with, without);
        }
        let payoffs = round.with.iter().enumerate().map(|(seat, played)| played.end.payoffs[seat] as f64);
        let without =
            round.without.as_ref().map(|without| without.end.payoffs[..round.with.len()].iter().sum::<i64>() as f64);
        let games = round.with.len() as f64;
        self.payoff.add(payoffs.sum::<f64>() / games, without.map(|total| total / games));
        if round.with[0].influence.is_some() {
            self.touched.add(round.measure(|played| (played.influence >= Some(Influence::Choices)).into()).0);
            self.steered.add(round.measure(|played| (played.influence == Some(Influence::Course)).into()).0);
        }
    }

    /// The rule sits in every seat in turn while the other picks stay, so it cancels out of their scores.
    fn add_picks(&mut self, round: &Round) {
        let mut others: BTreeMap<&String, Amounts> = BTreeMap::new();
        let mut partners: BTreeMap<&String, Amounts> = BTreeMap::new();
        for (holder, played) in round.with.iter().enumerate().filter(|_| self.has_holder) {
            for (seat, picks) in played.picks.iter().enumerate() {
                for pick in picks {
                    if played.picks.iter().any(|rivals| !rivals.contains(pick)) {
                        others.entry(pick).or_default().add(played.end.shares[seat]);
                    }
                    if seat == holder {
                        partners.entry(pick).or_default().add(played.end.shares[seat]);
                    }
                }
            }
        }
        for (totals, found) in [(&mut self.others, others), (&mut self.partners, partners)] {
            found.into_iter().for_each(|(pick, shares)| totals.entry(pick.clone()).or_default().add(shares.average()));
        }
    }

    /// The rule decided a game if it changed its course, and the result went with it.
    fn look_for_example(&mut self, round: &Round) {
        for played in
            round.with.iter().filter(|played| played.influence == Some(Influence::Course) && played.end.is_over)
        {
            let follows_the_rule = match &round.without {
                _ if self.has_holder => round.score() == 0.0 || round.score() == 1.0,
                Some(without) => without.end.shares != played.end.shares,
                None => false,
            };
            let is_typical = !self.has_holder || (round.score() == 1.0) == (self.strong.score.average() >= self.even());
            let is_shorter = self.example.as_ref().is_none_or(|example| played.steps.len() < example.len());
            if follows_the_rule && is_typical && is_shorter {
                self.example = Some(played.steps.iter().map(|step| step.decision).collect());
            }
        }
    }
}
