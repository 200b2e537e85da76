//! Ranks the picks made in set-up, and the values of the options.

use super::figure::{Figure, FigureTable, Significance, rounded};
use crate::experiment::Experiment;
use crate::statistics::Sums;
use crate::tally::{Holders, Holding, Mix, Tally};
use model::ordering::Arrange;

const SCORE: &str = "A win scores 100% and a draw an even share.";

pub fn sections(experiment: &Experiment, tally: &Tally) -> Vec<FigureTable> {
    let section = |key, title, note: &str, mut figures: Vec<Figure>| {
        figures.arrange_by(|one, other| other.effect.unwrap_or(0.0).total_cmp(&one.effect.unwrap_or(0.0)));
        let (note, reference) = (note.into(), Some(1.0 / tally.win_score()));
        FigureTable { note, reference, ..FigureTable::new(key, title, "score", figures) }
    };
    let picks =
        ranked(tally, |holding| if let Holding::One(pick) = holding { Some((pick.clone(), None)) } else { None });
    let pairs = ranked(tally, |holding| match holding {
        Holding::Pair(one, other) => Some((format!("{one} + {other}"), None)),
        _ => None,
    });
    let matchups = ranked(tally, |holding| match holding {
        Holding::Against(pick, rival) => Some((pick.clone(), Some(rival.clone()))),
        _ => None,
    });
    let first = &experiment.seats()[0];
    vec![
        section(
            "choices",
            "Set-up choices, strongest first",
            &format!("The score of a player who had it when a rival did not. {SCORE}"),
            picks,
        ),
        section("pairs", "Best and worst pairs", "The score of a player who had both.", pairs),
        section(
            "matchups",
            "What beats what",
            "The score of a player who had the first, against one who had the second.",
            matchups,
        ),
        section(
            "options",
            &format!("Options, best for {first} first"),
            &format!("The score of {first}, and how it differs from that under the option's other values. {SCORE}"),
            options(experiment, tally),
        ),
    ]
}

/// The holdings to which `name` gives a name, and perhaps a rival's.
fn ranked(tally: &Tally, name: impl Fn(&Holding) -> Option<(String, Option<String>)>) -> Vec<Figure> {
    let named: Vec<_> =
        tally.holdings.iter().filter_map(|(holding, holders)| Some((name(holding)?, holders))).collect();
    let looks = named.len();
    let figures = named.into_iter().map(|((name, against), holders)| {
        let (score, expected) = (holders.score.share(tally.win_score()), expected_score(tally, holders));
        Figure {
            against,
            games: Some(holders.score.games),
            effect: Some(rounded(score.value - expected)),
            verdict: Some(Significance::on(score, expected, looks, 1.0)),
            ..Figure::new(name, score)
        }
    });
    figures.collect()
}

/// What anybody would have scored in the seats that the holders had.
fn expected_score(tally: &Tally, holders: &Holders) -> f64 {
    let by_seat =
        holders.seats.iter().map(|(&seat, &games)| tally.scores[seat].average(tally.win_score()) * games as f64);
    by_seat.sum::<f64>() / holders.score.games as f64
}

fn options(experiment: &Experiment, tally: &Tally) -> Vec<Figure> {
    let plan = experiment.plan();
    let settings: Vec<_> =
        plan.vary.iter().flat_map(|varied| varied.values.iter().map(|value| (&varied.option, value))).collect();
    let figure = |&setting: &(&String, &String)| {
        let total = |is_set: bool, part: fn(&Mix) -> Sums| {
            let mixes = (0..plan.mixes()).filter(|&mix| plan.options_in(mix).any(|other| other == setting) == is_set);
            mixes.map(|mix| part(&tally.mixes[mix])).fold(Sums::default(), Sums::join)
        };
        let [with, without] = [true, false].map(|is_set| total(is_set, |mix| mix.score));
        let score = with.share(tally.win_score());
        let effect = Some(score.minus(without.share(tally.win_score()))).filter(|_| without.games > 0);
        (with.games > 0).then(|| Figure {
            games: Some(with.games),
            effect: effect.map(|effect| rounded(effect.value)),
            turns: Some(rounded(total(true, |mix| mix.turns).average(1.0))),
            verdict: Some(
                effect.map_or(Significance::Unclear, |effect| Significance::on(effect, 0.0, settings.len(), 1.0)),
            ),
            ..Figure::new(format!("{}={}", setting.0, setting.1), score)
        })
    };
    settings.iter().filter_map(figure).collect()
}

/// What the rankings of single choices and of options come to.
pub fn findings(sections: &[FigureTable]) -> Vec<String> {
    let mut findings = Vec::new();
    for section in sections.iter().filter(|section| !section.figures.is_empty()) {
        let (noun, higher, lower) = match section.key {
            "choices" => ("choices", "Stronger than the average choice", "Weaker than the average choice"),
            "options" => ("option values", "Better for the first seat", "Worse for the first seat"),
            _ => continue,
        };
        let with = |verdict| section.figures.iter().filter(move |figure| figure.verdict == Some(verdict));
        for (verdict, label) in [(Significance::Higher, higher), (Significance::Lower, lower)] {
            let names: Vec<_> = with(verdict).map(|figure| figure.name.as_str()).collect();
            findings.extend((!names.is_empty()).then(|| format!("{label}: {}.", names.join(", "))));
        }
        let (unclear, all) = (with(Significance::Unclear).count(), section.figures.len());
        if with(Significance::Even).count() == all {
            findings.push(format!("All the {noun} are about even."));
        } else if unclear > 0 {
            findings.push(format!(
                "There are too few games to tell about {unclear} of the {all} {noun}. Four times the games would halve the intervals."
            ));
        }
    }
    if findings.is_empty() {
        findings.push("The players made the same choices in every game, so there is nothing to rank.".into());
    }
    findings
}
