//! Looks for a quick win that nothing can stop.

use crate::LabError;
use crate::experiment::{Experiment, rules_error};
use crate::fixture::Fixture;
use crate::run::Run;
use bots::BotSpec;
use bots::guest::Entrant;
use bots::solve::{SolveBudget, SolveResult, solve};
use game::{Fault, Game, Runner};

/// The search may look at this many positions for each playout that the bots have, which takes as long as some
/// dozen games.
const POSITIONS_PER_EFFORT: u64 = 10_000;
const MOST_POSITIONS: u64 = 400_000;
const DEALS: u64 = 8;
const TABLE_BYTES: usize = 4 << 20;

/// A sentence on what was found; `None` where nothing can be said.
pub fn quick_win(experiment: &Experiment, run: Run) -> Result<Option<String>, LabError> {
    look(experiment, run).map_err(|fault| rules_error(experiment.with(), fault, None))
}

fn look(experiment: &Experiment, run: Run) -> Result<Option<String>, Fault> {
    let (plan, game, players) = (experiment.plan(), experiment.with(), &experiment.scoring.seats);
    if game.info().has_secrets {
        return Ok(Some("The game has secrets, so no forced win was looked for.".into()));
    }
    let after_deal = |game: &Game, holder, round| -> Result<(Runner, bool), Fault> {
        let (mut runner, mut dealer) =
            (game.runner(), experiment.dealer(Fixture { holder, round, ..Fixture::default() }));
        runner.load(&game.start()?)?;
        dealer.deal_on(game, &mut runner)?;
        Ok((runner, !dealer.dealt.is_empty()))
    };
    let holders: Vec<_> = (0..plan.holders()).map(|seat| plan.pick().map(|_| seat)).collect();
    let deals = if after_deal(game, None, 0)?.1 { DEALS } else { 1 };
    let effort = if let Entrant::Bot(BotSpec::Think(effort)) = plan.players[0] { effort.into() } else { 1 };
    let positions = (POSITIONS_PER_EFFORT * effort).min(MOST_POSITIONS) / (deals * holders.len() as u64);
    let search = |game: &Game, holder, round| -> Result<SolveResult, Fault> {
        let budget = SolveBudget { deadline: run.deadline, positions, bytes: TABLE_BYTES };
        Ok(solve(game, &after_deal(game, holder, round)?.0.state(), budget)?.finding)
    };
    let mut safe_turns = u16::MAX;
    for (holder, seed) in holders.iter().flat_map(|&holder| (0..deals).map(move |seed| (holder, seed))) {
        match search(game, holder, seed)? {
            SolveResult::Win { seat, turns } => {
                let is_old = |found| matches!(found, SolveResult::Win { seat: winner, .. } if winner == seat);
                let is_old = plan.versus.is_some() && is_old(search(experiment.control(), None, seed)?);
                let within = turns.map_or(String::new(), |turns| format!(" within {turns} turns in all"));
                let when = if deals > 1 { " after some set-ups" } else { "" };
                let anyway = if is_old { ", and can without the rule too" } else { "" };
                return Ok(Some(format!("{} can force a win{within}{when}{anyway}.", players[seat.index()])));
            }
            SolveResult::Unknown { turns } => safe_turns = safe_turns.min(turns),
            SolveResult::Draw | SolveResult::AllLose | SolveResult::Open => {}
        }
    }
    let when = if deals > 1 { format!(", after any of {deals} set-ups that were tried") } else { String::new() };
    Ok(match safe_turns {
        0 => None,
        u16::MAX => Some(format!("Nobody can force a win{when}.")),
        turns => Some(format!("Nobody can force a win in the first {turns} turns{when}.")),
    })
}
