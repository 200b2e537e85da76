//! Works out what to ask about a rule: whether a player picks it, or it binds everybody.

use super::LabError;
use super::contrast::Contrast;
use super::dealer::Dealer;
use super::experiment::rules_error;
use super::inquiry::{Inquiry, Pick};
use super::picks::names_in;
use super::plan::Plan;
use super::players::Cost;
use super::run::Run;
use super::takes::Takes;
use bots::BotSpec;
use game::{Fault, Game, Recipe, Status};
use model::ordering::IntoTree;
use model::{Info, Random};
use std::collections::BTreeSet;

/// How many set-ups are looked through for a pick.
const SETUPS: u64 = 24;
const LONGEST_SETUP: usize = 2000;

/// A rule, or all that a file adds to a game.
pub struct Subject {
    pub name: String,
    /// The rules in it that have names.
    pub rules: Vec<String>,
    /// Whether it is one named rule, and nothing besides.
    pub is_one_rule: bool,
    pub(super) without: Game,
}

/// How an inquiry is to be run.
#[derive(Clone, Copy)]
pub struct Terms {
    pub seed: u64,
    /// How many games it is meant to play, if it does not go by time alone.
    pub games: Option<u64>,
    /// The stronger bots' effort, as in `think:N`. By default it suits the game and the time.
    pub effort: Option<u32>,
    pub max_turns: u64,
}

impl Subject {
    /// It goes by a rule's name only if that rule is all of it, and otherwise by `name`.
    pub fn new(with: &Game, without: Recipe, name: &str) -> Result<Self, LabError> {
        let without = Game::compile(without.less_stray_options())?;
        let Contrast { rules, has_loose_clauses, .. } = Contrast::new(with, &without);
        let is_one_rule = rules.len() == 1 && !has_loose_clauses;
        Ok(Self { name: if is_one_rule { rules[0].clone() } else { name.into() }, rules, is_one_rule, without })
    }

    /// How a player takes it, if one does.
    pub(super) fn as_pick(&self, with: &Game) -> Result<Option<Pick>, LabError> {
        let new = names(with.info()).difference(&names(self.without.info())).cloned().into_tree();
        find_pick(with, &new)
    }
}

impl Terms {
    /// The plan of an inquiry into a game.
    pub(super) fn plan(self, game: &Game, inquiry: Inquiry, run: Run) -> Result<Plan, LabError> {
        let cost = Cost::of(game).map_err(|fault| rules_error(game, fault, None))?;
        let effort = self.effort.unwrap_or_else(|| cost.effort_for(run.time()));
        let players = vec![BotSpec::Think(effort); game.info().players.len()];
        // A tuning learns twice over, and a verdict plays more games than it counts.
        let (time, games) = match inquiry.tuning {
            Some(_) => (run.time().map(|time| time / 2), self.games.map(|games| games / 2)),
            None => (run.time(), self.games.map(|games| games.saturating_mul(2))),
        };
        Ok(Plan {
            paired: true,
            lessons: Some(cost.lessons_for(effort, time, games)),
            inquiry: Some(inquiry),
            max_turns: self.max_turns,
            watch: 0,
            ..Plan::new(game.recipe().clone(), players, Plan::MOST_GAMES, self.seed)
        })
    }
}

fn names(info: &Info) -> BTreeSet<String> {
    info.words.iter().chain(info.moves.iter().map(|action| &action.name)).cloned().into_tree()
}

/// Those of some names that players can take, in set-up or else in play, where they could take others.
pub(super) fn find_pick(game: &Game, names: &BTreeSet<String>) -> Result<Option<Pick>, LabError> {
    if game.info().sides.len() < 2 {
        return Ok(None);
    }
    let failed = |fault| rules_error(game, fault, None);
    let pick_among = |offered: &BTreeSet<String>, names: BTreeSet<String>| {
        let others: Vec<_> = offered.difference(&names).cloned().collect();
        (!others.is_empty() && !names.is_empty()).then(|| Pick { names, others, ..Pick::default() })
    };
    let offered = offered_beside(game, names).map_err(failed)?;
    if let Some(pick) = pick_among(&offered, offered.intersection(names).cloned().into_tree()) {
        return Ok(Some(pick));
    }
    let takes = Takes::survey(game).map_err(failed)?;
    let cards = takes.cards(game).into_iter().filter(|card| names.contains(*card)).map(str::to_owned).into_tree();
    Ok(pick_among(&takes.offered, cards).map(|pick| Pick { is_in_play: true, ..pick }))
}

/// All that is on offer at those decisions of the set-up at which one of some names is.
pub(super) fn offered_beside(game: &Game, names: &BTreeSet<String>) -> Result<BTreeSet<String>, Fault> {
    let (mut runner, mut rivals) = (game.runner(), BTreeSet::new());
    for seed in 0..SETUPS {
        let (mut dealer, mut random) = (Dealer { seed, ..Dealer::default() }, Random::new(seed));
        runner.load(&game.start()?)?;
        for _ in 0..LONGEST_SETUP {
            if runner.status() != Status::Chance {
                if runner.choices() == 0 || !runner.is_setting_up(game.program()) {
                    break;
                }
                let offered: BTreeSet<_> = runner.decisions().flat_map(|it| names_in(game.info(), &it)).into_tree();
                if offered.iter().any(|&name| names.contains(name)) {
                    rivals.extend(offered.into_iter().map(str::to_owned));
                }
            }
            let dealt = dealer.deal(game, &runner)?.and_then(|decision| runner.find(&decision));
            runner.take(dealt.unwrap_or_else(|| runner.random_choice(&mut random)))?;
        }
    }
    Ok(rivals)
}
