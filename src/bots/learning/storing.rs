//! The text that keeps a lesson for later runs.

use crate::evaluation::Lesson;
use game::Game;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::time::Duration;

/// Goes up with any change to the features or to how they are learnt.
const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
struct StoredLesson {
    version: u32,
    /// The digest of the name and the values, so that a damaged or misplaced file is not believed.
    check: String,
    values: StoredValues,
}

/// The bits of each, since a decimal may not be read back exactly.
#[derive(Serialize, Deserialize)]
struct StoredValues {
    parameters: Vec<[u32; 2]>,
    /// Those that are not 0, with their slots.
    policy: Vec<(usize, u32)>,
    aim: Option<(usize, u32)>,
}

/// The digest of all that fixes a lesson. Where the rule files were kept does not count.
pub fn name_for(game: &Game, seed: u64, stages: &[Duration]) -> String {
    let recipe = game.recipe();
    let texts: Vec<_> = recipe.files.iter().map(|file| &file.text).collect();
    // The order of a runner's choices steers the practice games, and follows the program's code.
    let program = (env!("CARGO_PKG_VERSION"), VERSION, game.program().code.len());
    digest(&(program, texts, &recipe.without, &recipe.options, seed, stages))
}

pub fn text_of(lesson: &Lesson, name: &str) -> String {
    let values = StoredValues {
        parameters: lesson.parameters.iter().map(|parameter| parameter.map(f32::to_bits)).collect(),
        policy: lesson
            .policy
            .iter()
            .map(|weight| weight.to_bits())
            .enumerate()
            .filter(|&(_, bits)| bits != 0)
            .collect(),
        aim: lesson.aim.map(|(aim, value)| (aim, value.to_bits())),
    };
    serde_json::to_string(&StoredLesson { version: VERSION, check: digest(&(name, &values)), values })
        .unwrap_or_default()
}

/// Fills in a blank lesson, if the text is sound.
pub fn read(mut lesson: Lesson, name: &str, text: &str) -> Option<Lesson> {
    let StoredLesson { version, check, values } = serde_json::from_str(text).ok()?;
    let count = lesson.parameters.len();
    let fits = values.parameters.len() == count && values.aim.is_none_or(|(aim, _)| aim < count);
    (version == VERSION && check == digest(&(name, &values)) && fits).then_some(())?;
    lesson.set_parameters(values.parameters.iter().map(|bits| bits.map(f32::from_bits)).collect());
    for (slot, bits) in values.policy {
        *lesson.policy.get_mut(slot)? = f32::from_bits(bits);
    }
    lesson.aim = values.aim.map(|(aim, bits)| (aim, f32::from_bits(bits)));
    Some(lesson)
}

fn digest(value: &impl Serialize) -> String {
    let bytes = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
    bytes[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
