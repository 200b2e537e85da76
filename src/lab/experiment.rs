//! A plan, checked and compiled.

use super::LabError;
use super::plan::{PlaceInRun, Plan};
use game::{Fault, Game, Recipe};
use model::Info;
use model::source::{Diagnostic, Diagnostics};

/// Each mix of options is a game of its own to compile and keep.
const MOST_MIXES: usize = 128;

/// A plan that is ready to be played.
pub struct Experiment {
    plan: Plan,
    /// For each side, the game under each mix of options.
    variants: Vec<Vec<Variant>>,
}

/// One set of rules that the run plays.
pub(super) struct Variant {
    pub game: Game,
    pub plain: Game,
}

impl Experiment {
    pub fn new(plan: Plan) -> Result<Self, LabError> {
        if !(1..=Plan::MOST_GAMES).contains(&plan.games) {
            return Err(LabError::Plan(format!("a run has from 1 to {} games", Plan::MOST_GAMES)));
        }
        if !(1..=MOST_MIXES).contains(&plan.mixes()) {
            let mixes = plan.mixes();
            return Err(LabError::Plan(format!(
                "the options make {mixes} mixes, and a run takes from 1 to {MOST_MIXES}; name fewer with --vary"
            )));
        }
        let compile_side = |rules: &Recipe| {
            let compile_mix = |mix| {
                let mut recipe = rules.clone();
                recipe.options.extend(plan.options_in(mix).map(|(option, value)| (option.clone(), value.clone())));
                Variant::new(Game::compile(recipe)?, &plan)
            };
            (0..plan.mixes()).map(compile_mix).collect()
        };
        let variants = plan.sides().map(compile_side).collect::<Result<_, _>>()?;
        Ok(Self { plan, variants })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The game as it is without the rule under test, under the first mix of options.
    pub fn info(&self) -> &Info {
        self.variants[0][0].game.info()
    }

    /// The seats' names, which are those of the players that they begin as.
    pub(super) fn seats(&self) -> &[String] {
        &self.info().players
    }

    /// The game under each mix of options, on one side.
    pub(super) fn infos(&self, side: usize) -> impl Iterator<Item = &Info> {
        self.variants[side].iter().map(|variant| variant.game.info())
    }

    pub(super) fn variant(&self, slot: PlaceInRun) -> &Variant {
        &self.variants[slot.side][slot.mix]
    }
}

impl Variant {
    fn new(game: Game, plan: &Plan) -> Result<Self, LabError> {
        let Info { name, players, .. } = game.info();
        if players.len() != plan.players.len() {
            let (seats, bots) = (players.join(", "), plan.players.len());
            return Err(LabError::Plan(format!(
                "{name} has {} seats ({seats}), but the run has bots for {bots}",
                players.len()
            )));
        }

        Ok(Self { plain: game.plain()?, game })
    }
}

/// A fault in play, with the rule's line and the game's number.
pub(super) fn rules_error(game: &Game, fault: Fault, number: u64) -> LabError {
    let list = vec![Diagnostic::error(fault.span, format!("{} (in game {number} of the run)", fault.message))];
    LabError::Rules(Diagnostics { files: game.recipe().files.clone(), list })
}
