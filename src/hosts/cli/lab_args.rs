//! The flags that `simulate` and `balance` share, and the run that they ask for.

use super::lab_run::{DEFAULT_SEED, SaveArgs, SessionArgs};
use super::programs::Programs;
use super::{Failure, GameArgs};
use crate::hosts::system::load::{self, Sources};
use bots::guest::Entrant;
use clap::value_parser;
use game::Game;
use lab::{Plan, Variation, vary_option};

const DEFAULT_GAMES: u64 = 1000;

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// A bot for each seat, or one for all: random, easy, medium, hard, think:N, think:2s, mcts:N, mcts:2s or
    /// run:COMMAND [default: think:20]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    players: Vec<Entrant>,
    /// How many games to play [default: 1000, and 6000 where `balance` ranks picks or cards]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Plan::MOST_GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    programs: Programs,
    /// Give an option each of its values in turn, or each of those listed
    #[arg(long, value_name = "OPTION[=A,B]")]
    vary: Vec<String>,
    /// Count endings, rules, moves and cells in the first N games, which slows them
    #[arg(long, value_name = "N", default_value_t = Plan::WATCH)]
    watch: u64,
    #[command(flatten)]
    session: SessionArgs,
    #[command(flatten)]
    save: SaveArgs,
}

impl RunArgs {
    /// The game as it was chosen, and a plain run of it.
    pub fn plan(&self) -> Result<(Game, Plan), Failure> {
        let Sources { recipe, opening, seed, .. } = load::sources(&self.game.choice())?;
        let game = Game::compile(recipe.clone())?;
        let seats = game.info().players.len();
        let players = match &self.players[..] {
            [] => vec![Entrant::Bot(Plan::USUAL_BOT); seats],
            [only] => vec![only.clone(); seats],
            _ => self.players.clone(),
        };
        let seed = self.game.changes.seed.or(seed).unwrap_or(DEFAULT_SEED);
        let vary: Vec<_> = self.vary.iter().map(|text| vary_option(game.info(), text)).collect::<Result<_, _>>()?;
        check_given_once(&self.game, &vary)?;
        let plan = Plan::new(recipe, Vec::new(), DEFAULT_GAMES, seed);
        Ok((game, Plan { players, vary, opening, max_turns: self.session.max_turns, watch: self.watch, ..plan }))
    }

    /// Plays whatever is left of the plan, and reports. The plan's number of games is only the default.
    pub fn play(mut self, game: &Game, plan: Plan) -> Result<(), Failure> {
        let games = self.games.or_else(|| Some(self.session.begun()?.games)).unwrap_or(plan.games);
        let plan = Plan { games, ..plan }.with_lessons(game, None).map_err(|fault| Failure::fault(game, fault))?;
        self.save.check(&plan)?;
        let experiment = self.session.prepare(plan, !self.players.is_empty(), self.save.save.as_deref())?;
        let run = self.session.run().launching(&self.programs);
        let outcome = self.session.play(&experiment, run, None, &mut |record| self.save.watch(record))?;
        let printed = self.session.report.hand_over(&outcome, None);
        self.save.write(&experiment).and(printed)
    }
}

pub fn check_given_once(game: &GameArgs, vary: &[Variation]) -> Result<(), Failure> {
    for (place, Variation { option, .. }) in vary.iter().enumerate() {
        let mut taken =
            vary[..place].iter().map(|other| &other.option).chain(game.changes.set.iter().map(|(name, _)| name));
        if taken.any(|name| name.replace('-', "_") == *option) {
            return Err(Failure::usage(format!("`{option}` is given twice, by --set or --vary")));
        }
    }
    Ok(())
}
