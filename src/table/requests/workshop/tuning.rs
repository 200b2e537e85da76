//! The numbers that would make the rule that is being edited fair.

use super::judging::{TERMS, file_as_subject, run_for};
use crate::denial::{Denial, Reply};
use crate::project::TextsByName;
use crate::workers::study;
use crate::workshop::Workshop;
use lab::Outcome;
use lab::tune::{self, Request};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct TuneRequest {
    drafts: TextsByName,
    /// The file whose rule is tuned. Given none, or a game's own, the whole game is.
    name: Option<String>,
    /// As `tune --vary` takes them.
    vary: Option<Vec<String>>,
    seconds: Option<u64>,
}

/// What `tune --json` prints, with the edited files in place of the diff.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TuneAnswer {
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    tuned: Outcome,
    edits: Vec<TunedFile>,
    /// All that could have been varied.
    dials: Vec<ShownDial>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TunedFile {
    name: String,
    before: String,
    after: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownDial {
    name: String,
    value: String,
    line: Option<String>,
}

pub async fn tune(
    workshop: &Workshop<'_>,
    TuneRequest { drafts, name, vary, seconds }: TuneRequest,
) -> Reply<TuneAnswer> {
    let _job = workshop.lobby.long_job()?;
    let run = run_for(workshop, seconds);
    let (game, _) = workshop.edited(&drafts)?;
    let subject = name.map(|name| file_as_subject(&game, &name)).transpose()?.flatten();
    let request = Request { subject: subject.as_ref(), vary: &vary.unwrap_or_default(), ..Request::default() };
    let plan = tune::plan(&game, &request, TERMS, run).map_err(Denial::input)?;
    let (_, mut tuned) = study(&*workshop.lobby.platform, plan, run).await?;
    let edits = if let Outcome::Tuned(tuned) = &mut tuned { std::mem::take(&mut tuned.edits) } else { Vec::new() };
    let edits = edits.into_iter().map(|file| TunedFile { name: file.name, before: file.before, after: file.after });
    let dials = tune::dials_in(&game, subject.as_ref()).into_iter().map(|dial| ShownDial {
        line: dial.variation.place.map(|place| place.line_in(&game.recipe().files).to_owned()),
        name: dial.variation.option,
        value: dial.present,
    });
    Ok(TuneAnswer { tuned, edits: edits.collect(), dials: dials.collect() })
}
