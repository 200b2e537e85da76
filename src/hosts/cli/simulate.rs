//! `houserules simulate`

use super::Failure;
use super::lab_args::RunArgs;
use crate::hosts::system::load;
use lab::{Plan, Versus};

/// Play many games between bots, and report who wins, how, and how soon
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules simulate checkers --games 500
  houserules simulate evade --players mcts:1000,random --games 100 --swap-seats --json
  houserules simulate evasion-diamond --vary first=south,north --report evasion.html
  houserules simulate checkers --versus my-rule.rules
  houserules simulate equi --games 1000000 --results equi.jsonl --resume
  houserules simulate equi --games 20 --save-game 7 --save seven.save")]
pub struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Play each seed without and with this rule: a house rule, or one of the game's own
    #[arg(long, value_name = "RULE")]
    versus: Option<String>,
    /// Move the bots round the table from game to game
    #[arg(long)]
    swap_seats: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (game, plan) = args.run.plan()?;
    let mut plan = Plan { swap_seats: args.swap_seats, ..plan };
    if let Some(name) = args.versus {
        let is_own = game.info().rules.iter().any(|rule| !rule.is_top_level && rule.name == name.replace('-', "_"));
        let mut choice = args.run.game.choice();
        if is_own { &mut choice.without } else { &mut choice.with }.push(name.clone());
        let mut rules = load::recipe(&choice)?;
        if rules == plan.rules {
            return Err(Failure::usage(format!(
                "{name} is loaded already, so there is nothing to compare; leave it out of --with"
            )));
        }
        if is_own {
            rules = std::mem::replace(&mut plan.rules, rules.less_stray_options());
        }
        let short_name = std::path::Path::new(&name).file_stem().map(|stem| stem.to_string_lossy().into_owned());
        plan.versus = Some(Versus { name: short_name.unwrap_or(name), rules });
    }
    args.run.play(&game, plan)
}
