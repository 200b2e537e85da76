//! Finds out whether a rule had any part in a game, by playing the same decisions without it.

use super::dealer::Dealer;
use super::judged_game::{FinishedGame, GameEnd, Influence};
use game::{Fault, Game, Runner};

/// `dealer` deals the same picks in the game without the rule.
pub fn influence(with: &Game, played: &FinishedGame, without: &Game, mut dealer: Dealer) -> Result<Influence, Fault> {
    let (mut runner, mut found) = (without.runner(), Influence::None);
    runner.load(&without.start()?)?;
    for step in played.steps.iter().filter(|step| !step.is_dealt) {
        deal_on(without, &mut runner, &mut dealer)?;
        let text = with.decision_text(&step.decision);
        let is_it = |&index: &u32| without.decision_text(&runner.decision(index)) == text;
        let Some(index) = runner.find(&step.decision).filter(is_it).or_else(|| (0..runner.choices()).find(is_it))
        else {
            // What the rule's holder decides in set-up counts only once it makes a difference to the play.
            if step.is_in_setup {
                continue;
            }
            return Ok(Influence::Course);
        };
        if runner.choices() != step.choices {
            found = Influence::Choices;
        }
        runner.take(index)?;
    }
    deal_on(without, &mut runner, &mut dealer)?;
    Ok(if GameEnd::of(without, &runner) == played.end { found } else { Influence::Course })
}

/// Makes the picks that come next, if any do.
pub fn deal_on(game: &Game, runner: &mut Runner, dealer: &mut Dealer) -> Result<(), Fault> {
    /// More picks than any set-up asks for, unless it never ends.
    const MOST_PICKS: usize = 1000;
    while dealer.dealt.len() < MOST_PICKS
        && let Some(index) = dealer.deal(game, runner)?.and_then(|decision| runner.find(&decision))
    {
        runner.take(index)?;
    }
    Ok(())
}
