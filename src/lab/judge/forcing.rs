//! Looks for a quick win that nothing can stop.

use super::influence::deal_on;
use super::question::failure;
use super::round::Tournament;
use crate::LabError;
use bots::solve::{SolveBudget, SolveResult, solve};
use bots::worth::seats;
use game::{Fault, Game};
use model::Seat;

/// The share of the trial's time that the search may take, as reckoned.
const SHARE_OF_TIME: f64 = 0.02;
const DEALS: u64 = 8;
const TABLE_BYTES: usize = 4 << 20;

/// A sentence on what was found; `None` where nothing can be said.
pub fn quick_win(trial: &Tournament) -> Result<Option<String>, LabError> {
    let question = trial.question;
    let (game, players) = (&question.with, &question.with.info().players);
    if game.info().has_secrets {
        return Ok(Some("The game has secrets, so no forced win was looked for.".into()));
    }
    let holders: Vec<_> = if question.pick.is_some() { seats(game).map(Some).collect() } else { vec![None] };
    let deals = if trial.has_picks().map_err(|fault| failure(game, fault))? { DEALS } else { 1 };
    let positions = (trial.positions_in(SHARE_OF_TIME) / (deals * holders.len() as u64)).max(1000);
    let search = |game, holder, seed| trial.search(game, holder, seed, positions).map_err(|fault| failure(game, fault));
    let mut safe_turns = u16::MAX;
    for (holder, seed) in holders.iter().flat_map(|&holder| (0..deals).map(move |seed| (holder, seed))) {
        match search(game, holder, seed)? {
            SolveResult::Win { seat, turns } => {
                let is_old = |found| matches!(found, SolveResult::Win { seat: winner, .. } if winner == seat);
                let is_old = question.rule.is_some() && is_old(search(question.control(), None, seed)?);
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

impl Tournament<'_> {
    fn has_picks(&self) -> Result<bool, Fault> {
        let (game, mut runner) = (&self.question.with, self.question.with.runner());
        runner.load(&game.start()?)?;
        Ok(self.dealer(None, 0).deal(game, &runner)?.is_some())
    }

    fn search(&self, game: &Game, holder: Option<Seat>, seed: u64, positions: u64) -> Result<SolveResult, Fault> {
        let mut runner = game.runner();
        runner.load(&game.start()?)?;
        deal_on(game, &mut runner, &mut self.dealer(holder, seed))?;
        let allowance = SolveBudget { deadline: self.run.deadline.halfway(), positions, bytes: TABLE_BYTES };
        Ok(solve(game, &runner.state(), allowance)?.finding)
    }
}
