//! The flags that `judge` and `tune` share: which rule, and for how long.

use super::lab_run::{DEFAULT_SEED, SessionArgs};
use super::{Failure, GameArgs, bench};
use crate::hosts::system::load::{self, Sources};
use clap::value_parser;
use game::{Game, Recipe};
use lab::{Experiment, Outcome, Plan, Run, Subject, Terms};
use language::syntax;
use std::path::Path;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct InquiryArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Take this rule, which is loaded already, in place of the last --with
    #[arg(long, value_name = "RULE")]
    rule: Option<String>,
    /// Take the game as a whole, with all its rules
    #[arg(long, conflicts_with = "rule")]
    whole: bool,
    /// Stop after this long, if the answer is not sharp sooner [default: 60, unless --games is given]
    #[arg(long, value_name = "S", value_parser = bench::seconds)]
    seconds: Option<Duration>,
    /// Stop after this many games; in `judge`, of those that the score comes from
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Plan::MOST_GAMES))]
    games: Option<u64>,
    /// Make the bots think:N [default: what suits the game and --seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    think: Option<u32>,
    #[command(flatten)]
    pub session: SessionArgs,
}

/// The rules as they were chosen.
pub struct InquiryRules {
    pub sources: Sources,
    pub game: Game,
    pub subject: Option<Subject>,
    pub terms: Terms,
}

impl InquiryArgs {
    /// Its time runs from now.
    pub fn start(&self) -> Run<'static> {
        let (run, time) = (self.session.run(), self.seconds.or(self.games.is_none().then_some(DEFAULT_TIME)));
        time.map_or(run, |time| run.for_at_most(time))
    }

    pub fn load(&self) -> Result<InquiryRules, Failure> {
        let sources = load::sources(&self.game.choice())?;
        if !sources.opening.is_empty() {
            return Err(Failure::usage(
                "this command makes the picks and plays the openings itself; `simulate` takes an opening",
            ));
        }
        let game = Game::compile(sources.recipe.clone())?;
        let seed = self.game.changes.seed.or(sources.seed).unwrap_or(DEFAULT_SEED);
        let terms = Terms { seed, games: self.games, effort: self.think, max_turns: self.session.max_turns };
        Ok(InquiryRules { subject: self.subject(&game)?, sources, game, terms })
    }

    pub fn play(&self, plan: Plan, run: Run, save: Option<&Path>) -> Result<(Experiment, Outcome), Failure> {
        let experiment = self.session.prepare(plan, self.think.is_some(), save)?;
        let outcome = self.session.play(&experiment, run, self.games, &mut |_| {})?;
        Ok((experiment, outcome))
    }

    fn subject(&self, game: &Game) -> Result<Option<Subject>, Failure> {
        let (mut choice, rules) = (self.game.choice(), game.recipe());
        let (named, mut without) = match self.rule.clone().or_else(|| choice.with.last().cloned()) {
            _ if self.whole => return Ok(None),
            Some(named) => {
                choice.with.retain(|other| *other != named);
                (named, load::recipe(&choice)?)
            }
            None => match without_house_rule(rules, &choice.game) {
                Some(without) => (choice.game.clone(), without),
                None => return Ok(None),
            },
        };
        let part =
            |part: Option<&std::ffi::OsStr>| part.map_or(named.clone(), |part| part.to_string_lossy().into_owned());
        if without == *rules {
            choice.without.push(part(Path::new(&named).file_stem()));
            without = load::recipe(&choice)?;
        }
        Ok(Some(Subject::new(game, without, &part(Path::new(&named).file_name()))?))
    }
}

/// Where a house rule's file stands for its game, the game without it.
fn without_house_rule(rules: &Recipe, typed: &str) -> Option<Recipe> {
    let mut without = rules.clone();
    while without.files.pop_if(|file| file.is_attachment()).is_some() {}
    let last = without.files.pop().filter(|file| Path::new(&file.name).file_name() == Path::new(typed).file_name())?;
    syntax::parse(&last.text, 0).tree.game.is_none().then_some(without)
}
