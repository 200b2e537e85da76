//! A verdict on the rule that is being edited.

use crate::denial::{Denial, Reply};
use crate::project::TextsByName;
use crate::workshop::Workshop;
use game::{Game, Recipe};
use lab::judge::{self, JudgeSettings, JudgeTask, Judgement};
use lab::{Plan, Run};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

const LONGEST: Duration = Duration::from_secs(60);
const USUAL: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct JudgeRequest {
    drafts: TextsByName,
    /// The file whose rules are judged, together. Given none, or a game's own, the whole game is.
    name: Option<String>,
    /// One rule, to be judged by itself in place of the file.
    rule: Option<String>,
    seconds: Option<u64>,
}

/// What `judge --json` prints, with the text of the save in place of its name.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct JudgeAnswer {
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    judgement: Judgement,
    example: Option<String>,
    /// The file's rules that can be judged by themselves, where it has more than one part.
    parts: Vec<String>,
}

pub fn judge(workshop: &Workshop, JudgeRequest { drafts, name, rule, seconds }: JudgeRequest) -> Reply<JudgeAnswer> {
    let _job = workshop.lobby.long_job()?;
    let time = seconds.map_or(USUAL, Duration::from_secs).min(LONGEST);
    let run = Run::new(&*workshop.lobby.platform, None).for_at_most(time);
    let (game, _) = workshop.edited(&drafts)?;
    let file = name.and_then(|name| HouseRuleFile::find(&game, &name));
    let judged = match (rule, &file) {
        (Some(rule), _) => Some(without_rule(&game, rule)),
        (None, file) => file.as_ref().map(|file| file.without_it(&game)),
    };
    if let Some((name, without)) = &judged {
        let refuse =
            |cause| format!("The game cannot be played without {name}, so there is nothing to compare:\n{cause}");
        Game::compile(without.clone()).map_err(|diagnostics| Denial::input(refuse(diagnostics).trim_end()))?;
    }
    let case = JudgeTask { rules: game.recipe().clone(), rule: judged };
    let parts = file.filter(|file| file.only_rule().is_none()).map(|file| file.rules).unwrap_or_default();
    // The table's seed must stay unknown, and the judgement tells its own.
    let terms = JudgeSettings { time, seed: 1, most_games: None, effort: None, max_turns: Plan::MAX_TURNS };
    let mut judgement = judge::judge(case, terms, run, &|_| {}).map_err(Denial::input)?;
    Ok(JudgeAnswer { example: judgement.example.take(), judgement, parts })
}

/// A file that adds to a game.
struct HouseRuleFile {
    /// In the game's list of files.
    place: usize,
    rules: Vec<String>,
    has_clauses_outside_rules: bool,
}

impl HouseRuleFile {
    fn find(game: &Game, name: &str) -> Option<Self> {
        let place = game.recipe().files.iter().position(|file| file.name == name)?;
        let role = game.rulebook().files[place];
        let in_file = game.info().rules.iter().filter(|rule| usize::from(rule.span.file) == place);
        let (outside, named): (Vec<_>, Vec<_>) = in_file.partition(|rule| rule.is_top_level);
        let rules = named.into_iter().map(|rule| rule.name.clone()).collect();
        let is_games_own = role.is_of_game && usize::from(role.head) == place;
        (!is_games_own).then_some(Self { place, rules, has_clauses_outside_rules: !outside.is_empty() })
    }

    fn only_rule(&self) -> Option<&String> {
        self.rules.first().filter(|_| self.rules.len() == 1 && !self.has_clauses_outside_rules)
    }

    /// What to call it, and the game without it. It goes by a rule's name only if that rule is all of it.
    fn without_it(&self, game: &Game) -> (String, Recipe) {
        let mut without = game.recipe().clone();
        let file = without.files.remove(self.place);
        let file_name = || Path::new(&file.name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        (self.only_rule().cloned().unwrap_or_else(file_name), without.less_stray_options())
    }
}

fn without_rule(game: &Game, rule: String) -> (String, Recipe) {
    let mut without = game.recipe().clone();
    without.without.push(rule.clone());
    (rule, without.less_stray_options())
}
