//! A verdict on the rule that is being edited.

use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::project::Drafts;
use game::{Game, Recipe};
use lab::judge::{self, Case, Judgement, Terms};
use lab::{Plan, Run};
use language::syntax;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const LONGEST: Duration = Duration::from_secs(60);
const USUAL: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JudgeRequest {
    drafts: Drafts,
    /// The file whose rule is judged. Given none, or a game's own, the whole game is.
    name: Option<String>,
    seconds: Option<u64>,
}

/// What `judge --json` prints, with the text of the save in place of its name.
#[derive(Serialize)]
pub struct JudgeReply {
    #[serde(flatten)]
    judgement: Judgement,
    example: Option<String>,
}

pub fn judge(bench: &Workbench, JudgeRequest { drafts, name, seconds }: JudgeRequest) -> Reply<JudgeReply> {
    let _job = bench.lobby.long_job()?;
    let time = seconds.map_or(USUAL, Duration::from_secs).min(LONGEST);
    let run = Run::new(&*bench.lobby.platform, None).for_at_most(time);
    let (game, _) = bench.edited(&drafts)?;
    let case = Case { rules: game.recipe().clone(), rule: name.and_then(|name| rule_in(&game, &name)) };
    // The table's seed must stay unknown, and the judgement tells its own.
    let terms = Terms { time, seed: 1, most_games: None, effort: None, max_turns: Plan::MAX_TURNS };
    let mut judgement = judge::judge(case, terms, run, &|_| {}).map_err(Denial::input)?;
    Ok(JudgeReply { example: judgement.example.take(), judgement })
}

/// The name of a file's rule, and the game without that file, if it can do without it.
fn rule_in(game: &Game, file: &str) -> Option<(String, Recipe)> {
    let mut without = game.recipe().clone();
    let place = without.files.iter().position(|other| other.name == file)?;
    let is_games_own = syntax::parse(&without.files.remove(place).text, 0).tree.game.is_some();
    let rule = game.info().rules.iter().rfind(|rule| usize::from(rule.span.file) == place && !is_games_own)?;
    let name = if rule.is_top_level { file.trim_end_matches(".rules") } else { &rule.name };
    let without = without.less_stray_options();
    Game::compile(without.clone()).ok().map(|_| (name.to_owned(), without))
}
