//! What has been learnt of one game, and the text that keeps it.

use super::evaluator::Evaluator;
use super::features::FeatureLayout;
use super::survey::Survey;
use super::weight_sharing::WeightSharing;
use game::{Fault, Game};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::sync::Arc;

/// Goes up with any change to the features or to how they are learnt.
const VERSION: u32 = 1;

/// What there is to learn about a game.
pub(super) struct FeatureSet {
    pub survey: Survey,
    pub layout: FeatureLayout,
    pub ties: WeightSharing,
}

pub struct Lesson {
    syllabus: Arc<FeatureSet>,
    parameters: Vec<f32>,
    weights: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct StoredLesson {
    version: u32,
    /// The digest of the name and the parameters, so that a damaged or misplaced file is not believed.
    check: String,
    /// The bits of each, since a decimal may not be read back exactly.
    parameters: Vec<u32>,
}

impl FeatureSet {
    pub fn of(game: &Game) -> Result<Self, Fault> {
        let (survey, layout) = (Survey::of(game)?, FeatureLayout::new(game.program()));
        Ok(Self { ties: WeightSharing::new(game, &layout, &survey.scores), survey, layout })
    }
}

impl Lesson {
    pub(super) fn new(syllabus: Arc<FeatureSet>, parameters: Vec<f32>) -> Self {
        let mut weights = Vec::new();
        syllabus.ties.weights_from(&parameters, &mut weights);
        Self { syllabus, parameters, weights }
    }

    pub fn survey(&self) -> &Survey {
        &self.syllabus.survey
    }

    pub fn evaluator<'a>(&'a self, game: &'a Game) -> Evaluator<'a> {
        Evaluator::new(game, &self.syllabus.layout, &self.syllabus.survey, &self.weights)
    }

    /// The digest of all that fixes a game's lesson. Where the rule files were kept does not count.
    pub(super) fn name_for(game: &Game) -> String {
        let recipe = game.recipe();
        let texts: Vec<_> = recipe.files.iter().map(|file| &file.text).collect();
        // The order of a runner's choices steers the practice games, and follows the program's code.
        let program = (env!("CARGO_PKG_VERSION"), VERSION, game.program().code.len());
        digest(&(program, texts, &recipe.without, &recipe.options))
    }

    pub(super) fn text(&self, name: &str) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|parameter| parameter.to_bits()).collect();
        let stored = StoredLesson { version: VERSION, check: digest(&(name, &parameters)), parameters };
        serde_json::to_string(&stored).unwrap_or_default()
    }

    pub(super) fn read(syllabus: &Arc<FeatureSet>, name: &str, text: &str) -> Option<Self> {
        let StoredLesson { version, check, parameters } = serde_json::from_str(text).ok()?;
        let is_sound = version == VERSION
            && check == digest(&(name, &parameters))
            && parameters.len() == syllabus.ties.rates.len();
        is_sound.then(|| Self::new(syllabus.clone(), parameters.into_iter().map(f32::from_bits).collect()))
    }
}

fn digest(value: &impl Serialize) -> String {
    let bytes = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
    bytes[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
