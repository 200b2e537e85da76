//! A verdict on the rule that is being edited.

use crate::denial::{Denial, Reply};
use crate::project::TextsByName;
use crate::workers::study;
use crate::workshop::Workshop;
use game::{Game, Recipe};
use lab::{Outcome, Plan, Run, Subject, Terms, judge};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

const LONGEST: Duration = Duration::from_secs(60);
const USUAL: Duration = Duration::from_secs(10);
/// The table's seed must stay unknown, and the answer tells its own.
pub(super) const TERMS: Terms = Terms { seed: 1, games: None, effort: None, max_turns: Plan::MAX_TURNS };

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
    judgement: Outcome,
    example: Option<String>,
    /// The file's rules that can be judged by themselves, where it has more than one part.
    parts: Vec<String>,
}

pub async fn judge(
    workshop: &Workshop<'_>,
    JudgeRequest { drafts, name, rule, seconds }: JudgeRequest,
) -> Reply<JudgeAnswer> {
    let _job = workshop.lobby.long_job()?;
    let run = run_for(workshop, seconds);
    let (game, _) = workshop.edited(&drafts)?;
    let file = name.map(|name| file_as_subject(&game, &name)).transpose()?.flatten();
    let alone = rule.map(|rule| {
        let mut without = game.recipe().clone();
        without.without.push(rule.clone());
        subject(&game, without, &rule)
    });
    let plan = judge::plan(&game, alone.transpose()?.as_ref().or(file.as_ref()), TERMS, run).map_err(Denial::input)?;
    let (experiment, judgement) = study(&*workshop.lobby.platform, plan, run).await?;
    let example = if let Outcome::Judgement(judgement) = &judgement { judgement.example.as_ref() } else { None };
    let example = example.and_then(|record| experiment.save_text(&*workshop.lobby.platform, record).ok());
    let parts = file.filter(|file| !file.is_one_rule).map(|file| file.rules).unwrap_or_default();
    Ok(JudgeAnswer { judgement, example, parts })
}

pub(super) fn run_for<'a>(workshop: &Workshop<'a>, seconds: Option<u64>) -> Run<'a> {
    Run::new(&*workshop.lobby.platform, None).for_at_most(seconds.map_or(USUAL, Duration::from_secs).min(LONGEST))
}

/// All that a file adds to the game, with the sheets that it names; `None` if it is the game's own.
pub(super) fn file_as_subject(game: &Game, name: &str) -> Reply<Option<Subject>> {
    let files = &game.recipe().files;
    let named = files.iter().position(|file| file.name == name);
    let place = named.and_then(|named| files[..=named].iter().rposition(|file| !file.is_attachment()));
    let is_house_rule = |&place: &usize| {
        let role = game.rulebook().files[place];
        !role.is_of_game || usize::from(role.head) != place
    };
    let Some(place) = place.filter(is_house_rule) else { return Ok(None) };
    let attachments = files[place + 1..].iter().take_while(|file| file.is_attachment()).count();
    let mut without = game.recipe().clone();
    without.files.drain(place..=place + attachments);
    subject(game, without, &Path::new(&files[place].name).file_name().unwrap_or_default().to_string_lossy()).map(Some)
}

fn subject(game: &Game, without: Recipe, name: &str) -> Reply<Subject> {
    Subject::new(game, without, name).map_err(|cause| {
        let message = format!("The game cannot be played without {name}, so there is nothing to compare:\n{cause}");
        Denial::input(message.trim_end())
    })
}
