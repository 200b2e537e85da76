//! What has been learnt of one game.

use super::features::FeatureLayout;
use super::landmarks::middle;
use super::policy::{POLICY_SLOTS, PolicyFeatures};
use super::survey::Survey;
use super::topics::Weight;
use super::weight_sharing::WeightSharing;
use game::{Fault, Game};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What there is to learn about a game.
pub struct FeatureSet {
    pub survey: Survey,
    pub ties: WeightSharing,
    pub(super) layout: FeatureLayout,
    pub(super) policy: PolicyFeatures,
    /// Each cell's nearness to the middle.
    pub(super) middle: Vec<f32>,
}

#[derive(Clone)]
pub struct Lesson {
    pub(crate) features: Arc<FeatureSet>,
    pub(crate) parameters: Vec<Weight>,
    pub(crate) weights: Vec<Weight>,
    pub(crate) policy: Vec<f32>,
    /// Where random play ends no game: the parameter that was found to end them, and its value.
    pub(crate) aim: Option<(usize, f32)>,
}

impl FeatureSet {
    pub fn new(game: &Game, survey: Survey) -> Self {
        let layout = FeatureLayout::new(game, survey.scores.len());
        let (ties, policy) = (WeightSharing::new(game, &layout, &survey), PolicyFeatures::new(game, &survey));
        Self { survey, ties, layout, policy, middle: middle(game).nearness }
    }
}

impl Lesson {
    /// What is expected before any game has been played.
    pub(crate) fn blank(features: Arc<FeatureSet>) -> Self {
        let usual = features.ties.parameters.iter().map(|parameter| parameter.usual).collect();
        let policy = vec![0.0; POLICY_SLOTS];
        let mut lesson = Self { features, parameters: Vec::new(), weights: Vec::new(), policy, aim: None };
        lesson.set_parameters(usual);
        lesson
    }

    pub(crate) fn set_parameters(&mut self, parameters: Vec<Weight>) {
        self.features.ties.weights_from(&parameters, &mut self.weights);
        self.parameters = parameters;
    }

    /// Lessons that each know of just one simple aim, such as to keep near the middle, or away from it.
    pub(crate) fn simple_aims(&self) -> impl Iterator<Item = Self> {
        let aims =
            [1.0, -1.0].into_iter().flat_map(|weight| self.features.ties.aims.iter().map(move |&it| (it, weight)));
        aims.map(|(aim, weight)| {
            let (features, mut parameters) = (self.features.clone(), vec![[0.0; 2]; self.parameters.len()]);
            let mut lesson =
                Self { features, parameters: Vec::new(), weights: Vec::new(), policy: Vec::new(), aim: None };
            parameters[aim] = [weight, 0.0];
            lesson.set_parameters(parameters);
            lesson
        })
    }

    /// The lead of a position, from the weights that count in it and how much each does.
    pub(crate) fn weigh(&self, terms: &[(u32, f32)], phase: f32) -> f32 {
        let [usual, later] = terms.iter().fold([0.0; 2], |sums, &(weight, amount)| {
            let weight = self.weights[weight as usize];
            [sums[0] + weight[0] * amount, sums[1] + weight[1] * amount]
        });
        usual + phase * later
    }

    pub fn survey(&self) -> &Survey {
        &self.features.survey
    }

    /// The same player, for a variant of the game. It knows nothing of what only the variant has.
    pub fn carried_to(&self, variant: &Game) -> Result<Arc<Self>, Fault> {
        let mut survey = Survey::of(variant)?;
        survey.follow(self.survey());
        Ok(Arc::new(self.laid_over(Self::blank(Arc::new(FeatureSet::new(variant, survey))))))
    }

    /// A lesson of another game, with this one's values wherever the two have a parameter in common.
    pub(crate) fn laid_over(&self, mut other: Self) -> Self {
        let names = other.features.ties.parameters.iter().map(|parameter| parameter.name);
        let places: FxHashMap<u64, usize> = names.zip(0..).collect();
        let place_of = |own: usize| places.get(&self.features.ties.parameters[own].name).copied();
        let mut parameters = std::mem::take(&mut other.parameters);
        for (own, &value) in self.parameters.iter().enumerate() {
            place_of(own).into_iter().for_each(|place| parameters[place] = value);
        }
        other.set_parameters(parameters);
        for (theirs, &ours) in other.policy.iter_mut().zip(&self.policy).filter(|(_, ours)| **ours != 0.0) {
            *theirs = ours;
        }
        other.aim = self.aim.and_then(|(own, value)| Some((place_of(own)?, value))).or(other.aim);
        other
    }
}
