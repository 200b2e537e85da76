//! What a tuning comes to: the best values, how they did on fresh seeds, the curve and the edit.

use super::edit::{EditedFile, edited_files};
use super::grid::Grid;
use super::trials::{Trial, Trials, tolerance};
use crate::LabError;
use crate::experiment::Experiment;
use crate::inquiry::ScoreAim;
use crate::plan::{Plan, Variation};
use crate::report::{Answer, Figure, FigureTable, ends, percent, rounded, with_interval};
use bots::guest::Entrant;
use model::ordering::IntoTree;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// The version of the JSON form.
const VERSION: u32 = 1;
/// So many draws may be what makes the seats even.
const MANY_DRAWS: f64 = 0.5;

/// As JSON it is what `tune --json` prints.
#[derive(Serialize)]
pub struct Tuned {
    version: u32,
    game: String,
    pub verdict: Finding,
    /// The values that come nearest to the aim, and how they did on fresh seeds.
    #[serde(flatten)]
    nearest: Tried,
    is_confirmed: bool,
    /// The score that was aimed at.
    aim: f64,
    has_holder: bool,
    tried: Vec<Tried>,
    bot: Entrant,
    seed: u64,
    #[serde(flatten)]
    pub(crate) answer: Answer,
    #[serde(skip)]
    pub edits: Vec<EditedFile>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Found,
    NoValue,
    Unclear,
}

#[derive(Serialize)]
struct Tried {
    set: BTreeMap<String, Value>,
    /// The holder's, or else the first seat's.
    score: f64,
    interval: [f64; 2],
    games: u64,
    turns: f64,
}

impl Tried {
    fn new(plan: &Plan, mix: usize, trial: &Trial) -> Self {
        let as_json =
            |value: &String| value.parse::<serde_json::Number>().map_or_else(|_| value.as_str().into(), Value::Number);
        let set = plan.values_in(mix).map(|(dial, value)| (dial.option.clone(), as_json(value))).into_tree();
        let (score, turns) = (trial.scores[0].share(), rounded(trial.turns.average()));
        Self { set, score: rounded(score.value), interval: ends(score), games: trial.turns.games, turns }
    }
}

impl Tuned {
    pub(crate) fn new(experiment: &Experiment, trials: &Trials) -> Result<Self, LabError> {
        let plan = experiment.plan();
        let best = trials
            .best(experiment, |mix| trials.confirmed.contains_key(&mix))
            .or_else(|| trials.best(experiment, |_| true));
        let Some(best) = best else {
            let too_soon =
                LabError::Input("no game ended in the time, so nothing could be tuned; give it longer".into());
            return Err(trials.rejected.values().next().cloned().unwrap_or(too_soon));
        };
        let is_proven = trials.confirmed.get(&best).is_some_and(|trial| trial.will_do(experiment) == Some(true));
        let best = trials.as_good_unedited(experiment, best).filter(|_| !is_proven).unwrap_or(best);
        let confirmed = trials.confirmed.get(&best);
        let trial = confirmed.unwrap_or(&trials.searched[&best]);
        let verdict = match confirmed.and_then(|trial| trial.will_do(experiment)) {
            Some(true) => Finding::Found,
            Some(false) if trials.hopeful(experiment).next().is_none() => Finding::NoValue,
            _ => Finding::Unclear,
        };
        let (game, bot, seed) = (experiment.with().info().name.clone(), plan.players[0].clone(), plan.seed);
        let noun = if plan.vary.len() == 1 { "values" } else { "mixes of values" };
        let answer = Answer {
            title: format!("Tuning {game} for {}", aim_in_words(experiment)),
            setting: format!("{} games by {bot}, over {} {noun}; seed {seed}.", trials.games, trials.searched.len()),
            sentence: sentence(experiment, best, trial, verdict, confirmed.is_some()),
            findings: findings(experiment, trials, best, trial, verdict),
            sections: vec![curve(experiment, trials, best, trial)],
        };
        Ok(Self {
            version: VERSION,
            game,
            verdict,
            nearest: Tried::new(plan, best, trial),
            is_confirmed: confirmed.is_some(),
            aim: rounded(trial.target(experiment)),
            has_holder: plan.pick().is_some(),
            tried: trials.sound().map(|(mix, trial)| Tried::new(plan, mix, trial)).collect(),
            bot,
            seed,
            answer,
            edits: edited_files(experiment.with(), plan, best),
        })
    }
}

/// `lead=2, smithy.cost=5`
fn values_in_words(plan: &Plan, mix: usize) -> String {
    Vec::from_iter(plan.values_in(mix).map(|(dial, value)| format!("{}={value}", dial.option))).join(", ")
}

fn aim_in_words(experiment: &Experiment) -> String {
    let plan = experiment.plan();
    let aim = plan.tuning().map(|tuning| tuning.aim.clone()).unwrap_or_default();
    let score = match (aim.score, plan.pick()) {
        (ScoreAim::Any, _) => None,
        (ScoreAim::Percent(percent), _) => Some(format!("a score of {percent}% for {}", whose_score(experiment, 0))),
        (ScoreAim::Even, Some(pick)) => {
            let others = if let [only] = &pick.others[..] { only } else { "the others" };
            Some(format!("{} level with {others}", pick.title()))
        }
        (ScoreAim::Even, None) if experiment.scoring.is_solitary() => Some("as many wins as losses".into()),
        (ScoreAim::Even, None) => Some("even seats".into()),
    };
    let turns = aim.turns.map(|[least, most]| match least < most {
        true => format!("games of {least} to {most} turns"),
        false => format!("games of about {least} turns"),
    });
    Vec::from_iter(score.into_iter().chain(turns)).join(", and ")
}

fn whose_score(experiment: &Experiment, side: usize) -> &str {
    if experiment.plan().pick().is_some() { "its holder" } else { &experiment.scoring.sides[side].0 }
}

/// Among many sides, the one that is furthest from even tells the most.
fn telling_side(experiment: &Experiment, trial: &Trial) -> usize {
    let is_for_all =
        trial.scores.len() > 2 && experiment.plan().tuning().is_some_and(|tuning| tuning.aim.score == ScoreAim::Even);
    let gap = |side: &usize| (trial.scores[*side].average() - trial.target(experiment)).abs();
    (0..trial.scores.len()).filter(|_| is_for_all).max_by(|one, other| gap(one).total_cmp(&gap(other))).unwrap_or(0)
}

fn figures(experiment: &Experiment, trial: &Trial) -> String {
    let side = telling_side(experiment, trial);
    let score = with_interval(trial.scores[side].share());
    let is_timed = experiment.plan().tuning().is_some_and(|tuning| tuning.aim.turns.is_some());
    let turns = if is_timed { format!(", and a game takes {:.1} turns", trial.turns.average()) } else { String::new() };
    match trial.scores[side].rounds {
        0 => "nobody could take it".into(),
        _ => format!("{} scores {score}{turns}", whose_score(experiment, side)),
    }
}

fn sentence(experiment: &Experiment, best: usize, trial: &Trial, verdict: Finding, is_confirmed: bool) -> String {
    let (values, aim) = (values_in_words(experiment.plan(), best), aim_in_words(experiment));
    let seeds = if is_confirmed { "on fresh seeds, " } else { "" };
    let figures = format!("{seeds}{}", figures(experiment, trial));
    match verdict {
        Finding::Found if Grid::of(experiment.plan()).is_present(best) => {
            format!("Leave it as it is, with {values}: {figures}.")
        }
        Finding::Found => format!("{values} gives {aim}: {figures}."),
        Finding::NoValue => format!("No value will do for {aim}. The nearest is {values}: {figures}."),
        Finding::Unclear => format!(
            "It is unclear whether any value gives {aim}. The nearest so far is {values}: {figures}. More time would tell."
        ),
    }
}

fn findings(experiment: &Experiment, trials: &Trials, best: usize, trial: &Trial, verdict: Finding) -> Vec<String> {
    let (plan, grid) = (experiment.plan(), Grid::of(experiment.plan()));
    let mut findings = Vec::new();
    for Variation { option, place, .. } in &plan.vary {
        let line = place
            .filter(|_| option.contains(':'))
            .map(|place| (place.text_in(&plan.rules.files), place.line_in(&plan.rules.files)));
        findings
            .extend(line.map(|(number, line)| format!("{option} is the {} in `{line}`.", number.unwrap_or_default())));
    }
    let present = trials.sound().find(|&(mix, _)| grid.is_present(mix) && mix != best);
    findings.extend(
        present.map(|(mix, trial)| {
            format!("As it is, with {}, {}.", values_in_words(plan, mix), figures(experiment, trial))
        }),
    );
    let is_as_good = |&(mix, other): &(usize, &Trial)| mix != best && other.will_do(experiment) == Some(true);
    let others: Vec<_> = trials.sound().filter(is_as_good).map(|(mix, _)| values_in_words(plan, mix)).take(5).collect();
    findings.extend((!others.is_empty()).then(|| format!("These may do too: {}.", others.join("; "))));
    for dial in grid.dials().filter(|&dial| verdict == Finding::NoValue && grid.sizes[dial] > 1) {
        let (name, value) = (&plan.vary[dial].option, grid.value(best, dial));
        let scores = || {
            trials.sound().filter(|&(mix, _)| grid.is_in_line(best, mix, dial)).map(|(_, it)| it.scores[0].average())
        };
        if scores().all(|one| scores().all(|other| one - other < tolerance(experiment))) {
            findings.push(format!("{name} makes little difference to the score."));
        } else if grid.is_ordered[dial] && (value == 0 || value + 1 == grid.sizes[dial]) {
            findings.push(format!("{name} is at the end of the values that it was given, so one beyond them may do."));
        }
    }
    let is_zeroed = |((dial, value), dial_number): ((&Variation, &String), usize)| {
        dial.place.is_some() && value == "0" && grid.present[dial_number] != Some(grid.value(best, dial_number))
    };
    if plan.values_in(best).zip(0..).any(is_zeroed) {
        findings.push("A 0 may leave the rule with nothing to do. `judge` says whether it still matters.".into());
    }
    let shares = [(&trial.draws, MANY_DRAWS, "are drawn"), (&trial.unfinished, tolerance(experiment), "never end")];
    let large = shares.into_iter().filter(|(sums, most, _)| sums.average() > *most);
    findings.extend(
        large.map(|(sums, _, verb)| format!("With these values, {} of the games {verb}.", percent(sums.average()))),
    );
    if trial.held.average() < 0.5 {
        findings.push(format!(
            "With these values, it could be taken in only {} of the deals.",
            percent(trial.held.average())
        ));
    }
    let failed = trials.rejected.iter().next().map(|(&mix, error)| {
        let cause = match error {
            LabError::Rules(found) => found.list.first().map_or(String::new(), |first| first.message.clone()),
            other => other.to_string(),
        };
        format!(
            "{} of the values cannot be played, such as {}: {cause}.",
            trials.rejected.len(),
            values_in_words(plan, mix)
        )
    });
    findings.into_iter().chain(failed).collect()
}

/// Along each dial through the best mix, and then the best again on fresh seeds.
fn curve(experiment: &Experiment, trials: &Trials, best: usize, last: &Trial) -> FigureTable {
    let (plan, grid) = (experiment.plan(), Grid::of(experiment.plan()));
    let figure = |name: String, trial: &Trial| {
        let side = telling_side(experiment, trial);
        let name = if trial.scores.len() > 2 { format!("{name} ({})", whose_score(experiment, side)) } else { name };
        Some(Figure { turns: Some(rounded(trial.turns.average())), ..Figure::of_score(name, &trial.scores[side])? })
    };
    let mut figures = Vec::new();
    for dial in grid.dials() {
        for (mix, trial) in trials.sound().filter(|&(mix, _)| grid.is_in_line(best, mix, dial)) {
            let (Variation { option, values, .. }, mark) = (&plan.vary[dial], if mix == best { " *" } else { "" });
            figures.extend(figure(format!("{option}={}{mark}", values[grid.value(mix, dial)]), trial));
        }
    }
    figures.extend(figure("* on fresh seeds".into(), last).filter(|_| trials.confirmed.contains_key(&best)));
    let whose = if last.scores.len() > 2 { "the side that is named" } else { whose_score(experiment, 0) };
    let rest = if plan.vary.len() > 1 { " Each value is tried with the others at their best." } else { "" };
    FigureTable::new("curve", "The curve", "score", figures)
        .with_note(format!("The score of {whose}. A star marks the nearest to the aim.{rest}"))
        .with_line_at(last.target(experiment))
}
