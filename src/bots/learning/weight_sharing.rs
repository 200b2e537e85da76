//! Which parameters make up each feature's weight.

use super::features::{DecisionFeature, FeatureLayout, NEIGHBOURS, counts_of, values_of};
use super::landmarks::{Landmark, landmarks};
use game::Game;
use machine::program::Domain;
use model::{Cell, Player};
use rustc_hash::FxHashMap;

/// The weights are in blocks: for each player, one for when it is their turn, and one for when it is not.
pub fn block(player: Player, is_mover: bool) -> usize {
    2 * player.index() + usize::from(is_mover)
}

pub struct WeightSharing {
    pub links: Vec<SharedWeight>,
    /// For each parameter, how fast it learns. One that few positions tell of is held back.
    pub rates: Vec<f32>,
    /// The parameters that are worth trying on their own, when random play ends no game.
    pub hunches: Vec<usize>,
    pub weights: usize,
}

pub struct SharedWeight {
    pub weight: u32,
    pub parameter: u32,
    pub factor: f32,
}

const BROAD: f32 = 1.0;
const MIDDLING: f32 = 0.3;
const NARROW: f32 = 0.12;
const PER_OPEN_CELL: f32 = 0.2;
/// How much nearer to a region a cell counts for each step that it lies within it.
const PER_STEP_INSIDE: f32 = 0.05;

/// What a parameter is about. Where a part is `None`, the parameter is shared between all its values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Topic<'a> {
    subject: TopicSubject<'a>,
    aspect: TopicAspect<'a>,
    player: Option<Player>,
    is_mover: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TopicSubject<'a> {
    AnyPiece,
    /// A kind, tag, mark, store or variable.
    Named(&'a str),
    Score(usize),
    Decision(usize),
    Room,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TopicAspect<'a> {
    Amount,
    Value(usize),
    On(Cell),
    ValueOn(usize, Cell),
    Near(&'a str),
    Inside(&'a str),
    Between {
        axis: usize,
        sides: [usize; 2],
    },
    /// The same, whichever way round, along any axis of one sort.
    Amid {
        is_diagonal: bool,
        sides: [usize; 2],
    },
}

/// Ties the features of one block after another.
struct SharingBuilder<'a> {
    game: &'a Game,
    layout: &'a FeatureLayout,
    landmarks: &'a [Landmark],
    parameters: FxHashMap<Topic<'a>, u32>,
    ties: WeightSharing,
    player: Player,
    is_mover: bool,
}

impl WeightSharing {
    /// `scores` holds the greatest size that each part of the score was seen to reach.
    pub fn new(game: &Game, layout: &FeatureLayout, scores: &[f32]) -> Self {
        let players = game.info().players.len();
        let ties =
            Self { links: Vec::new(), rates: Vec::new(), hunches: Vec::new(), weights: 2 * players * layout.size };
        let (landmarks, parameters) = (&landmarks(game), FxHashMap::default());
        let mut tier = SharingBuilder { game, layout, landmarks, parameters, ties, player: Player(0), is_mover: false };
        for player in (0..players as u16).map(Player) {
            for is_mover in [false, true] {
                (tier.player, tier.is_mover) = (player, is_mover);
                tier.pieces();
                tier.patterns();
                tier.counters();
                tier.numbers(scores);
            }
        }
        tier.ties
    }

    pub fn weights_from(&self, parameters: &[f32], weights: &mut Vec<f32>) {
        weights.clear();
        weights.resize(self.weights, 0.0);
        for link in &self.links {
            weights[link.weight as usize] += link.factor * parameters[link.parameter as usize];
        }
    }
}

impl<'a> SharingBuilder<'a> {
    fn link(&mut self, feature: usize, topic: Topic<'a>, factor: f32, rate: f32) {
        let next = self.ties.rates.len();
        let parameter = *self.parameters.entry(topic).or_insert(next as u32);
        if parameter as usize == next {
            self.ties.rates.push(rate);
            let is_plain =
                matches!(topic.aspect, TopicAspect::Amount | TopicAspect::Near(_)) && topic.is_mover.is_none();
            let is_general = !matches!(topic.subject, TopicSubject::Named(_));
            self.ties.hunches.extend((is_plain && is_general && topic.player.is_none()).then_some(next));
        }
        let weight = (block(self.player, self.is_mover) * self.layout.size + feature) as u32;
        self.ties.links.push(SharedWeight { weight, parameter, factor });
    }

    /// A parameter that all the players share.
    fn common(&mut self, feature: usize, subject: TopicSubject<'a>, aspect: TopicAspect<'a>, factor: f32, rate: f32) {
        self.link(feature, Topic { subject, aspect, player: None, is_mover: None }, factor, rate);
    }

    /// One that they share, but that depends on whose turn it is.
    fn by_turn(&mut self, feature: usize, subject: TopicSubject<'a>, aspect: TopicAspect<'a>, factor: f32, rate: f32) {
        self.link(feature, Topic { subject, aspect, player: None, is_mover: Some(self.is_mover) }, factor, rate);
    }

    fn own(&mut self, feature: usize, subject: TopicSubject<'a>, aspect: TopicAspect<'a>, factor: f32, rate: f32) {
        self.link(feature, Topic { subject, aspect, player: Some(self.player), is_mover: None }, factor, rate);
    }

    /// How much there is of something, and where.
    fn placed(&mut self, feature: usize, subject: TopicSubject<'a>, cell: Cell, factor: f32) {
        self.common(feature, subject, TopicAspect::Amount, factor, BROAD);
        let (landmarks, player) = (self.landmarks, self.player);
        for landmark in landmarks.iter().filter(|landmark| landmark.owner.is_none_or(|owner| owner == player)) {
            let nearness = factor * landmark.nearness[cell.index()];
            self.common(feature, subject, TopicAspect::Near(&landmark.name), nearness, BROAD);
            if let Some(&(_, depth)) = landmark.cells.iter().find(|(own, _)| *own == cell) {
                self.common(feature, subject, TopicAspect::Inside(&landmark.name), factor, MIDDLING);
                // Whoever fills a region from the back leaves the way in open.
                self.common(
                    feature,
                    subject,
                    TopicAspect::Near(&landmark.name),
                    factor * PER_STEP_INSIDE * depth,
                    BROAD,
                );
            }
        }
    }

    fn pieces(&mut self) {
        let (program, words) = (self.game.program(), &self.game.info().words);
        for (number, kind) in program.schema.kinds.iter().enumerate() {
            for cell in program.board.cells() {
                let feature = self.layout.pieces + number * self.layout.cells + cell.index();
                let kind = TopicSubject::Named(&words[kind.word.index()]);
                for subject in [TopicSubject::AnyPiece, kind] {
                    self.placed(feature, subject, cell, 1.0);
                    self.own(feature, subject, TopicAspect::On(cell), 1.0, NARROW);
                }
            }
        }
    }

    fn patterns(&mut self) {
        let (program, words, layout) = (self.game.program(), &self.game.info().words, self.layout);
        let mut feature = layout.patterns;
        for kind in program.schema.kinds.iter().map(|kind| TopicSubject::Named(&words[kind.word.index()])) {
            for (axis, way) in layout.axes.iter().enumerate() {
                for (one, other) in (0..NEIGHBOURS * NEIGHBOURS).map(|pair| (pair / NEIGHBOURS, pair % NEIGHBOURS)) {
                    let is_diagonal = way.is_diagonal(program.board.grid);
                    let amid = TopicAspect::Amid { is_diagonal, sides: [one.min(other), one.max(other)] };
                    self.by_turn(feature, TopicSubject::AnyPiece, amid, 1.0, NARROW);
                    self.common(feature, kind, amid, 1.0, NARROW);
                    self.own(
                        feature,
                        TopicSubject::AnyPiece,
                        TopicAspect::Between { axis, sides: [one, other] },
                        1.0,
                        NARROW,
                    );
                    feature += 1;
                }
            }
        }
    }

    fn counters(&mut self) {
        let (program, words, layout) = (self.game.program(), &self.game.info().words, self.layout);
        for cell in program.board.cells() {
            for (number, tag) in program.schema.tags.iter().enumerate() {
                let feature = layout.tags + number * layout.cells + cell.index();
                self.placed(feature, TopicSubject::Named(&words[tag.word.index()]), cell, per_unit(tag.bound as f32));
            }
            for (mark, first) in program.schema.marks.iter().zip(&layout.marks) {
                let (subject, counts) = (TopicSubject::Named(&words[mark.word.index()]), counts_of(mark));
                for count in 1..=counts {
                    let feature = first + cell.index() * counts + count - 1;
                    let amount = count as f32 * per_unit(counts as f32);
                    self.common(feature, subject, TopicAspect::Amount, amount, MIDDLING);
                    self.own(feature, subject, TopicAspect::On(cell), amount, NARROW);
                    if counts > 1 {
                        self.own(feature, subject, TopicAspect::ValueOn(count, cell), 1.0, MIDDLING);
                    }
                }
            }
        }
    }

    fn numbers(&mut self, scores: &[f32]) {
        let (schema, layout) = (&self.game.program().schema, self.layout);
        let without_owner = |name: &'a str| TopicSubject::Named(name.rsplit('.').next().unwrap_or(name));
        for (store, first) in schema.stores.iter().zip(&layout.stores) {
            for token in 0..store.tokens.len() {
                let subject = without_owner(&store.name);
                self.common(first + token, subject, TopicAspect::Amount, 1.0, MIDDLING);
                self.common(first + token, subject, TopicAspect::Value(token), 1.0, MIDDLING);
            }
        }
        for (variable, first) in schema.variables.iter().zip(&layout.variables) {
            let factor = match variable.domain {
                Domain::Range(low, high) => per_unit((low as f32).abs().max((high as f32).abs())),
                _ => 1.0,
            };
            for value in 0..values_of(variable) {
                let (subject, aspect) = (without_owner(&variable.name), TopicAspect::Value(value));
                let rate = if variable.owner.is_some() { BROAD } else { NARROW };
                self.common(first + value, subject, aspect, factor, rate);
            }
        }
        for (part, &greatest) in scores.iter().enumerate() {
            self.common(
                layout.scores + part,
                TopicSubject::Score(part),
                TopicAspect::Amount,
                per_unit(greatest),
                BROAD,
            );
        }
        for pace in DecisionFeature::ALL.map(|pace| pace as usize) {
            if pace == DecisionFeature::Mobility as usize {
                self.common(layout.pace + pace, TopicSubject::Decision(pace), TopicAspect::Amount, 1.0, MIDDLING);
            }
            self.by_turn(layout.pace + pace, TopicSubject::Decision(pace), TopicAspect::Amount, 1.0, MIDDLING);
        }
        self.common(layout.room, TopicSubject::Room, TopicAspect::Amount, PER_OPEN_CELL, BROAD);
        self.own(
            layout.pace + DecisionFeature::Hope as usize,
            TopicSubject::Decision(DecisionFeature::Hope as usize),
            TopicAspect::Amount,
            1.0,
            BROAD,
        );
    }
}

/// Brings a number that can grow large to a size at which it is learnt as fast as a count of pieces is.
fn per_unit(greatest: f32) -> f32 {
    1.0 / greatest.max(1.0).sqrt().max(greatest / 10.0)
}
