//! A tally turned into figures. The terminal's tables, the JSON, the CSV and the page all show these.

mod balance;
mod cards;
mod figure;
mod summary;
mod versus;

pub(super) use figure::{
    Answer, Figure, FigureTable, Significance, Standing, Unit, ends, percent, rounded, with_interval,
};

use super::LabError;
use super::experiment::Experiment;
use super::tally::Tally;
use bots::guest::Entrant;
use model::Info;
use serde::Serialize;
use std::collections::BTreeMap;

/// The version of the JSON form.
const VERSION: u32 = 1;

/// What a run shows. As JSON it is what `simulate --json` prints.
#[derive(Serialize)]
pub struct Report {
    version: u32,
    pub(super) game: String,
    pub(super) players: Vec<Entrant>,
    /// How many the bots had between them, where the run says.
    #[serde(skip_serializing_if = "Option::is_none")]
    lessons: Option<usize>,
    pub(super) seed: u64,
    /// With `versus`, the games without the rule.
    #[serde(flatten)]
    pub(super) summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) versus: Option<PairedSummary>,
    /// What it all comes to, in sentences.
    pub(super) findings: Vec<String>,
    /// A few lines on what was played.
    #[serde(skip)]
    pub(super) setting: Vec<String>,
}

/// The games that were played under one set of rules.
#[derive(Serialize)]
pub(super) struct Summary {
    pub games: u64,
    pub wins: BTreeMap<String, u64>,
    pub draws: u64,
    /// The games that everybody lost, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost: Option<u64>,
    pub unfinished: u64,
    /// How many games each seat's program forfeited.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub forfeits: BTreeMap<String, u64>,
    /// How many of the games `endings`, `rules`, `moves` and `cells` come from.
    pub watched: u64,
    #[serde(flatten, serialize_with = "figure::by_key")]
    pub sections: Vec<FigureTable>,
    /// How many games lasted each number of turns.
    pub lengths: BTreeMap<u32, u64>,
    /// How often a piece arrived on each cell.
    pub cells: BTreeMap<String, u64>,
    /// `None` where the board differs from game to game.
    #[serde(skip)]
    pub board: Option<Info>,
}

#[derive(Serialize)]
pub(super) struct PairedSummary {
    pub rule: String,
    #[serde(serialize_with = "figure::figures_only")]
    pub changes: FigureTable,
    /// The games with the rule.
    #[serde(flatten)]
    pub summary: Summary,
}

impl Report {
    pub(super) fn new(experiment: &Experiment, tally: &Tally) -> Result<Self, LabError> {
        let plan = experiment.plan();
        let mut summary = summary::summarise(experiment, tally, 0)?;
        let (mut versus, mut findings) = (None, Vec::new());
        if let Some(tested) = &plan.versus {
            let changes = versus::changes(experiment, tally, &tested.name);
            findings.push(versus::finding(&changes, &tested.name));
            let summary = summary::summarise(experiment, tally, 1)?;
            versus = Some(PairedSummary { rule: tested.name.clone(), changes, summary });
        } else if plan.balance {
            let sections = balance::sections(experiment, tally);
            findings.extend(balance::findings(&sections));
            summary.sections.splice(0..0, sections);
        } else {
            findings.extend(summary::seat_finding(experiment, &tally.sides[0]));
        }
        let unfinished: u64 = summary.unfinished + versus.as_ref().map_or(0, |versus| versus.summary.unfinished);
        if unfinished > 0 {
            findings.push(format!("{unfinished} of the games had not ended after {} turns.", plan.max_turns));
        }
        findings.extend(summary.forfeits.iter().map(|(seat, games)| format!("{seat} forfeited {games} of the games.")));
        let lessons = plan.lessons.map(|_| tally.sides[0].lost.lessons());
        let (game, setting) = (experiment.without().info().name.clone(), setting(experiment, summary.games, lessons));
        Ok(Self {
            version: VERSION,
            game,
            players: plan.players.clone(),
            lessons,
            seed: plan.seed,
            summary,
            versus,
            findings,
            setting,
        })
    }

    /// Each summary, with a heading where there are two.
    pub(super) fn summaries(&self) -> Vec<(Option<String>, &Summary)> {
        match &self.versus {
            None => vec![(None, &self.summary)],
            Some(PairedSummary { rule, summary, .. }) => {
                vec![(Some(format!("Without {rule}")), &self.summary), (Some(format!("With {rule}")), summary)]
            }
        }
    }
}

fn setting(experiment: &Experiment, games: u64, lessons: Option<usize>) -> Vec<String> {
    let plan = experiment.plan();
    let bots = experiment.scoring.seats.iter().zip(&plan.players);
    let bots = bots.map(|(seat, bot)| if plan.swap_seats { bot.to_string() } else { format!("{bot} as {seat}") });
    let each_way =
        plan.versus.as_ref().map_or(String::new(), |versus| format!(" with {0} and {games} without", versus.name));
    let swapping = if plan.swap_seats { ", swapping seats" } else { "" };
    let bots = bots.collect::<Vec<_>>().join(" against ");
    let noun = if games == 1 { "game" } else { "games" };
    let lessons = lessons.filter(|&count| count > 1).map_or(String::new(), |count| format!("; {count} lessons"));
    let mut lines = vec![format!("{games} {noun}{each_way}; {bots}{swapping}{lessons}; seed {}.", plan.seed)];
    let options = plan.rules.options.iter().map(|(option, value)| format!("{option}={value}"));
    let varied = plan.vary.iter().map(|varied| format!("{}={}", varied.option, varied.values.join(",")));
    let choices = [
        ("Without", plan.rules.without.join(", ")),
        ("Options", options.collect::<Vec<_>>().join(" ")),
        ("In turn", varied.collect::<Vec<_>>().join(" ")),
        ("Opening", plan.opening.join("; ")),
    ];
    lines.extend(choices.iter().filter(|(_, list)| !list.is_empty()).map(|(label, list)| format!("{label}: {list}")));
    lines
}
