//! Tells a game that cannot end from one that is long, or that only purposeful play ends.

use super::TrialPlan;
use super::files::FileFacts;
use super::tally::TrialCount;
use game::Game;
use model::Random;
use model::source::Diagnostic;

/// Before it is blamed, a game gets a few quick playouts that are this many times as long.
const MORE_TURNS: u64 = 20;
const LONG_PLAYOUTS: u64 = 3;

pub fn warning(
    game: &Game,
    files: &FileFacts,
    plan: &TrialPlan,
    tally: TrialCount,
    a_test_ends: impl Fn() -> bool,
) -> Option<Diagnostic> {
    if 2 * tally.unfinished <= tally.games
        || ends_at_last(game, plan)
        || (a_test_ends() && needs_purpose(game, files, plan))
    {
        return None;
    }
    let which = if tally.unfinished == tally.games { "any".to_owned() } else { tally.unfinished.to_string() };
    let message = format!("the game never ended in {which} of {tally}, of up to {} turns", plan.max_turns);
    let hint = "give it an ending that play must reach, such as `when stuck { lose(me) }` or a limit on quiet turns";
    Some(Diagnostic::warning(None, message).hint(hint))
}

fn ends_at_last(game: &Game, plan: &TrialPlan) -> bool {
    (0..LONG_PLAYOUTS).all(|number| {
        let (mut random, turns) = (Random::stream(plan.seed, number), plan.max_turns.saturating_mul(MORE_TURNS));
        let playout = game.start().and_then(|start| game.runner().playout_from(&start, &mut random, turns));
        playout.is_ok_and(|playout| playout.outcome.is_some())
    })
}

/// Whether random play does not end the unchanged game either.
fn needs_purpose(game: &Game, files: &FileFacts, plan: &TrialPlan) -> bool {
    let mut unchanged = game.recipe().clone();
    unchanged.files.truncate(files.own_count());
    unchanged.without.clear();
    unchanged == *game.recipe()
        || Game::compile(unchanged.less_stray_options()).is_ok_and(|base| !ends_at_last(&base, plan))
}
