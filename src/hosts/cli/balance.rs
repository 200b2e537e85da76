//! `houserules balance`

use super::lab_args::RunArgs;
use super::{Failure, output};
use game::{Fault, Game, Status, Viewer};
use lab::{Plan, Takes, Variation};
use model::Random;

const GAMES_FOR_PICKS: u64 = 6000;
/// More draws than any set-up makes before it asks a player something.
const MOST_DRAWS: usize = 10_000;

/// Rank the set-up choices, the cards and the game's options by their effect on winning
///
/// Set-up choices are dealt at random, and each deal is played from every seat. A choice of cards is now and then
/// made by lot. Where the players choose neither, every option that has a list of values and is not fixed by --set
/// is varied instead.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules balance evasion-diamond --games 4000 --report balance.html
  houserules balance evasion-diamond --with my-power.rules --vary zap
  houserules balance equi --vary grid --vary size=4,5")]
pub struct Args {
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (game, plan) = args.run.plan()?;
    let failed = |fault| Failure::fault(&game, fault);
    let has_picks = has_setup_choices(&game).map_err(failed)? || !Takes::survey(&game).map_err(failed)?.is_empty();
    let games = if has_picks { GAMES_FOR_PICKS } else { plan.games };
    let mut plan = Plan { swap_seats: true, balance: true, paired: true, ranks_cards: true, games, ..plan };
    if plan.vary.is_empty() {
        let is_open = |name| !plan.rules.options.keys().any(|set| set.replace('-', "_") == name);
        let open =
            game.info().options.iter().filter(|option| option.choices.len() > 1 && is_open(option.name.as_str()));
        let open: Vec<_> = open
            .map(|option| Variation { option: option.name.clone(), values: option.choices.clone(), place: None })
            .collect();
        match (has_picks, open.is_empty()) {
            (true, true) => {}
            (true, false) => {
                let names: Vec<_> = open.into_iter().map(|variation| variation.option).collect();
                output::note(format_args!("To rank an option as well, name it with --vary: {}.", names.join(", ")));
            }
            (false, false) => plan.vary = open,
            (false, true) if !game.info().equipment.cards.is_empty() => {}
            (false, true) => {
                return Err(Failure::input(format!(
                    "{} has no set-up choices, no cards and no list of options to rank. Try --vary OPTION=A,B for a number, \
                     or `simulate --versus RULE` to weigh a rule",
                    game.info().name
                )));
            }
        }
    }
    args.run.play(&game, plan)
}

/// Whether the first thing that a player is asked belongs to a set-up turn.
fn has_setup_choices(game: &Game) -> Result<bool, Fault> {
    let (mut state, mut random) = (game.start()?, Random::new(0));
    for _ in 0..MOST_DRAWS {
        if game.status(&state) != Status::Chance {
            break;
        }
        state = game.apply(&state, &game.random_decision(&state, &mut random)?)?;
    }
    Ok(game.view(&state, Viewer::Referee).setup_turn.is_some())
}
