//! Which parameters make up each feature's weight.

use super::features::{DecisionFeature, FeatureLayout, NEIGHBOURS, counts_of, depths, ring};
use super::landmarks::{AHEAD, Landmark, MIDDLE, landmarks};
use super::survey::Survey;
use super::topics::{Aspect, BROAD, FINE, MIDDLING, NARROW, Parameter, Subject, Topic, Weight};
use game::Game;
use machine::program::{Domain, Secrecy};
use model::board::Place;
use model::{Cell, Player};
use rustc_hash::FxHashMap;

/// The weights are in blocks, one for each player.
pub struct WeightSharing {
    pub links: Vec<SharedWeight>,
    pub parameters: Vec<Parameter>,
    /// The parameters that are worth trying on their own, when random play ends no game.
    pub aims: Vec<usize>,
    weights: usize,
}

pub struct SharedWeight {
    pub weight: u32,
    pub parameter: u32,
    pub factor: f32,
}

const PER_OPEN_CELL: f32 = 0.2;
/// How much nearer to a region a cell counts for each step that it lies within it.
const PER_STEP_INSIDE: f32 = 0.05;
/// Until play shows otherwise, it is good to have more pieces that can be lost, more choices and more score.
const USUAL_PIECE: Weight = [0.5, 0.1];
/// Where there is a royal piece to threaten, it had better hide until late, and so had a strong piece that any other
/// can chase. The rest do best in the middle. Each has a weight for being near the middle, and one for being ahead.
const USUAL_POSTS: [[Weight; 2]; 3] =
    [[[-0.02, 0.12], [-0.08, 0.1]], [[0.0, 0.02], [-0.04, 0.08]], [[0.09, -0.03], [0.02, 0.02]]];
const STRONG: f32 = 1.6;
const USUAL_MOBILITY: Weight = [0.1, 0.0];
const USUAL_SCORE: f32 = 1.0;

/// Ties the features of one player after another.
struct SharingBuilder<'a> {
    game: &'a Game,
    layout: &'a FeatureLayout,
    survey: &'a Survey,
    landmarks: &'a [Landmark],
    places: FxHashMap<Topic<'a>, usize>,
    ties: WeightSharing,
    player: Player,
    /// The feature that is being tied.
    feature: usize,
}

impl WeightSharing {
    pub(super) fn new(game: &Game, layout: &FeatureLayout, survey: &Survey) -> Self {
        let players = game.info().players.len();
        let ties = Self { links: Vec::new(), parameters: Vec::new(), aims: Vec::new(), weights: players * layout.size };
        let (landmarks, places) = (&landmarks(game, &survey.opening), FxHashMap::default());
        let mut builder =
            SharingBuilder { game, layout, survey, landmarks, places, ties, player: Player(0), feature: 0 };
        for player in (0..players as u16).map(Player) {
            builder.player = player;
            builder.pieces();
            builder.patterns();
            builder.counters();
            builder.holdings();
            builder.standing();
        }
        builder.ties
    }

    pub fn weights_from(&self, parameters: &[Weight], weights: &mut Vec<Weight>) {
        weights.clear();
        weights.resize(self.weights, [0.0; 2]);
        for link in &self.links {
            let (weight, parameter) = (&mut weights[link.weight as usize], parameters[link.parameter as usize]);
            *weight = [weight[0] + link.factor * parameter[0], weight[1] + link.factor * parameter[1]];
        }
    }
}

impl<'a> SharingBuilder<'a> {
    fn link(&mut self, topic: Topic<'a>, factor: f32, spread: f32) -> &mut Parameter {
        let next = self.ties.parameters.len();
        let place = *self.places.entry(topic).or_insert(next);
        if place == next {
            self.ties.parameters.push(topic.parameter(spread));
            let is_plain = matches!(topic.aspect, Aspect::Amount | Aspect::Near(_)) && topic.is_mover.is_none();
            let is_general = !matches!(topic.subject, Subject::Named(_)) && spread > NARROW;
            self.ties.aims.extend((is_plain && is_general && topic.player.is_none()).then_some(next));
        }
        let weight = (self.player.index() * self.layout.size + self.feature) as u32;
        self.ties.links.extend((factor != 0.0).then_some(SharedWeight { weight, parameter: place as u32, factor }));
        &mut self.ties.parameters[place]
    }

    /// A parameter that all the players share.
    fn common(&mut self, subject: Subject<'a>, aspect: Aspect<'a>, factor: f32, spread: f32) -> &mut Parameter {
        self.link(Topic { subject, aspect, player: None, is_mover: None }, factor, spread)
    }

    fn own(&mut self, subject: Subject<'a>, aspect: Aspect<'a>, factor: f32, spread: f32) {
        self.link(Topic { subject, aspect, player: Some(self.player), is_mover: None }, factor, spread);
    }

    /// A cell for each spot.
    fn spots(&self) -> impl Iterator<Item = (usize, Cell)> + use<> {
        self.game.program().board.cells().step_by(1 << self.layout.coarseness).enumerate()
    }

    fn own_landmarks(&self) -> impl Iterator<Item = &'a Landmark> + use<'a> {
        let player = self.player;
        self.landmarks.iter().filter(move |landmark| landmark.owner.is_none_or(|owner| owner == player))
    }

    /// Where something lies. `weight` is how much less than a region's the spreads are.
    fn placed(&mut self, subject: Subject<'a>, cell: Cell, factor: f32, weight: f32) {
        let cell = self.game.program().board.cell_of(cell);
        for landmark in self.own_landmarks() {
            let inside = landmark.cells.iter().find(|(own, _)| *own == cell);
            // Whoever fills a region from the back leaves the way in open.
            let nearness = landmark.nearness[cell.index()] + inside.map_or(0.0, |(_, depth)| PER_STEP_INSIDE * depth);
            self.common(subject, Aspect::Near(&landmark.name), factor * nearness, weight * landmark.spread);
            if inside.is_some() {
                self.common(subject, Aspect::Inside(&landmark.name), factor, weight * 2.0 * MIDDLING);
            }
        }
    }

    fn pieces(&mut self) {
        let (program, info, survey) = (self.game.program(), self.game.info(), self.survey);
        let ahead = self.own_landmarks().find(|landmark| landmark.name == AHEAD);
        let are_fighters = survey.has_captures && !survey.is_filling && info.players.len() > 1;
        for (spot, place) in self.spots() {
            let cell = program.board.cell_of(place);
            let (name, ring) = (&info.cells[cell.index()].name, ring(&program.board, cell));
            let file = depths(&program.board, cell).first().copied().unwrap_or(0);
            let rank = ahead.map(|ahead| (7.0 * (ahead.nearness[cell.index()] + 1.0)).round() as u8);
            for (number, kind) in program.schema.kinds.iter().enumerate() {
                self.feature = self.layout.pieces + number * self.layout.spots + spot;
                let strength = self.common(Subject::AnyPiece, Aspect::Strength, survey.strengths[number], BROAD);
                strength.usual = if are_fighters { USUAL_PIECE } else { [0.0; 2] };
                if let Place::Beneath { depth, .. } = program.board.places[place.index()] {
                    self.common(Subject::AnyPiece, Aspect::Beneath(depth.min(4)), 1.0, BROAD);
                }
                for (subject, spread) in [(Subject::AnyPiece, NARROW), (Subject::Named(info.word(kind.word)), FINE)] {
                    self.common(subject, Aspect::Amount, 1.0, MIDDLING);
                    self.placed(subject, cell, 1.0, 1.0);
                    self.common(subject, Aspect::Ring(ring), 1.0, NARROW);
                    self.own(subject, Aspect::On(name), 1.0, spread);
                    if let Some(rank) = rank {
                        self.common(subject, Aspect::Rank(rank), 1.0, NARROW);
                        self.common(subject, Aspect::RankAndFile(rank, file), 1.0, FINE);
                    }
                }
                if are_fighters && survey.has_threats {
                    let posts = match (survey.royals[number], survey.strengths[number] > STRONG) {
                        (true, _) => USUAL_POSTS[0],
                        (false, is_strong) => USUAL_POSTS[2 - usize::from(is_strong)],
                    };
                    for (landmark, usual) in [MIDDLE, AHEAD].into_iter().zip(posts) {
                        self.common(Subject::Named(info.word(kind.word)), Aspect::Near(landmark), 0.0, MIDDLING)
                            .usual = usual;
                    }
                }
            }
        }
    }

    fn patterns(&mut self) {
        let (program, info, layout) = (self.game.program(), self.game.info(), self.layout);
        self.feature = layout.patterns;
        for is_mover in [Some(false), Some(true)] {
            for kind in program.schema.kinds.iter().map(|kind| Subject::Named(info.word(kind.word))) {
                for (axis, way) in layout.axes.iter().enumerate() {
                    let is_diagonal = way.is_diagonal(program.board.grid);
                    for (one, other) in (0..NEIGHBOURS * NEIGHBOURS).map(|pair| (pair / NEIGHBOURS, pair % NEIGHBOURS))
                    {
                        let aspect = Aspect::Amid { is_diagonal, sides: [one.min(other), one.max(other)] };
                        self.link(Topic { subject: Subject::AnyPiece, aspect, player: None, is_mover }, 1.0, NARROW);
                        self.common(kind, aspect, 1.0, FINE);
                        self.own(Subject::AnyPiece, Aspect::Between { axis, sides: [one, other] }, 1.0, FINE);
                        self.feature += 1;
                    }
                }
            }
        }
    }

    fn counters(&mut self) {
        let (program, info, layout) = (self.game.program(), self.game.info(), self.layout);
        for (number, mark) in program.schema.marks.iter().enumerate() {
            self.feature = layout.underfoot + number;
            let is_own = mark.owner.map(|owner| owner == self.player);
            self.common(Subject::Named(info.word(mark.word)), Aspect::Underfoot { is_own }, 1.0, BROAD);
        }
        self.feature = layout.wearers;
        for (tag, kind) in
            program.schema.tags.iter().flat_map(|tag| program.schema.kinds.iter().map(move |kind| (tag, kind)))
        {
            // Where there are many such pairs, few can matter, and each is seldom seen.
            let spread = 4.0 * BROAD / (program.schema.tags.len() * program.schema.kinds.len()).max(4) as f32;
            self.common(Subject::Named(info.word(tag.word)), Aspect::Value(info.word(kind.word)), 1.0, spread);
            self.feature += 1;
        }
        for (spot, cell) in self.spots() {
            for (number, tag) in program.schema.tags.iter().enumerate() {
                self.feature = layout.tags + number * layout.spots + spot;
                let (subject, factor) = (Subject::Named(info.word(tag.word)), per_unit(tag.bound as f32));
                self.common(subject, Aspect::Amount, factor, BROAD);
                self.placed(subject, cell, factor, 0.5);
            }
            let (name, player) = (&info.cells[cell.index()].name, self.player);
            let marks = program.schema.marks.iter().zip(&layout.marks);
            for (mark, first) in marks.filter(|(mark, _)| mark.owner.is_none_or(|owner| owner == player)) {
                let (subject, counts) = (Subject::Named(info.word(mark.word)), counts_of(mark));
                for count in 1..=counts {
                    self.feature = first + spot * counts + count - 1;
                    let amount = count as f32 * per_unit(counts as f32);
                    self.common(subject, Aspect::Amount, amount, MIDDLING);
                    // Where a secret lies would set worlds apart that are worth much the same.
                    if mark.secrecy == Secrecy::Open {
                        self.placed(subject, cell, amount, 0.5);
                        self.own(subject, Aspect::On(name), amount, NARROW);
                        self.own(subject, Aspect::CountOn(count, name), f32::from(counts > 1), MIDDLING);
                    }
                }
            }
        }
    }

    fn holdings(&mut self) {
        let (schema, info, layout, player) = (&self.game.program().schema, self.game.info(), self.layout, self.player);
        let without_owner = |name: &'a str| Subject::Named(name.rsplit('.').next().unwrap_or(name));
        let is_own = |owner: Option<Player>| owner.is_none_or(|owner| owner == player);
        for (store, features) in schema.stores.iter().zip(&layout.stores).filter(|(store, _)| is_own(store.owner)) {
            let is_owned = store.owner.is_some() || info.players.len() == 1;
            for (place, &token) in features.tokens.iter().enumerate() {
                self.feature = features.first + place;
                let (subject, value) = (without_owner(&store.name), Aspect::Value(info.word(token)));
                self.common(subject, Aspect::Amount, 1.0, if is_owned { 2.0 * MIDDLING } else { NARROW });
                let spread = if store.owner.is_some() { MIDDLING } else { FINE };
                self.common(subject, value, 1.0, spread);
                self.common(Subject::Belongings, value, f32::from(store.owner.is_some()), 2.0 * MIDDLING);
            }
        }
        for (variable, &first) in schema.variables.iter().zip(&layout.variables).filter(|it| is_own(it.0.owner)) {
            let subject = without_owner(&variable.name);
            let spread = if variable.owner.is_some() || info.players.len() == 1 { BROAD } else { NARROW };
            let aspects = match &variable.domain {
                Domain::Words(values) => values.iter().map(|&word| (Aspect::Value(info.word(word)), 1.0)).collect(),
                &Domain::Range(low, high) => {
                    vec![
                        (Aspect::Amount, per_unit((low as f32).abs().max((high as f32).abs()))),
                        (Aspect::Changed, 1.0),
                    ]
                }
                _ => vec![(Aspect::Amount, 1.0)],
            };
            for (place, (aspect, factor)) in aspects.into_iter().enumerate() {
                self.feature = first + place;
                self.common(subject, aspect, factor, spread);
            }
        }
    }

    /// The score, the room, and the decision that a position waits for.
    fn standing(&mut self) {
        let (layout, survey) = (self.layout, self.survey);
        for (part, &greatest) in survey.scores.iter().enumerate() {
            self.feature = layout.scores + part;
            if part == 0 && survey.margin != 0.0 {
                let allies = survey.signs_for(self.player).iter().filter(|&&sign| sign > 0.0).count();
                let factor = 2.0 / (survey.margin * allies as f32);
                self.common(Subject::Score(0), Aspect::Amount, factor, 2.0 * BROAD).usual = [USUAL_SCORE, 0.0];
            } else {
                self.common(Subject::Score(part), Aspect::Amount, per_unit(greatest), BROAD);
            }
        }
        for (pace, is_mover) in DecisionFeature::ALL.into_iter().flat_map(|pace| [(pace, false), (pace, true)]) {
            self.feature = layout.pace + 2 * pace as usize + usize::from(is_mover);
            let (subject, aspect) = (Subject::Decision(pace as usize), Aspect::Amount);
            match pace {
                DecisionFeature::Mobility => self.common(subject, aspect, 1.0, MIDDLING).usual = USUAL_MOBILITY,
                DecisionFeature::Hope => self.own(subject, aspect, 1.0, 4.0 * BROAD),
                _ => {}
            }
            self.link(Topic { subject, aspect, player: None, is_mover: Some(is_mover) }, 1.0, MIDDLING);
        }
        self.feature = layout.room;
        self.common(Subject::Room, Aspect::Amount, PER_OPEN_CELL, BROAD);
    }
}

/// Brings a number that can grow large to a size at which it is learnt as fast as a count of pieces is.
fn per_unit(greatest: f32) -> f32 {
    1.0 / greatest.max(1.0).sqrt().max(greatest / 10.0)
}
