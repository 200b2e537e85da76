//! Ranks the picks made in set-up, the cards, and the values of the options.

use super::cards::{card_table, taken_share};
use super::figure::{Figure, FigureTable, Significance, rounded};
use crate::experiment::Experiment;
use crate::rankings::{Holding, Mix, Rankings};
use crate::statistics::Sums;
use crate::tally::Tally;

pub fn sections(experiment: &Experiment, tally: &Tally) -> Vec<FigureTable> {
    let (scoring, rankings) = (&experiment.scoring, &tally.rankings);
    let section = |key, title, note: &str, figures| {
        FigureTable::new(key, title, "score", figures).with_note(note).with_line_at(scoring.even()).highest_first()
    };
    let mut picks =
        ranked(rankings, |holding| if let Holding::One(pick) = holding { Some((pick.clone(), None)) } else { None });
    picks.iter_mut().for_each(|pick| pick.taken = rankings.cards.get(&pick.name).and_then(taken_share));
    let pairs = ranked(rankings, |holding| match holding {
        Holding::Pair(one, other) => Some((format!("{one} + {other}"), None)),
        _ => None,
    });
    let matchups = ranked(rankings, |holding| match holding {
        Holding::Against(pick, rival) => Some((pick.clone(), Some(rival.clone()))),
        _ => None,
    });
    let (first, meaning) = (&scoring.seats[0], scoring.meaning());
    let mut sections = vec![
        section(
            "choices",
            "Set-up choices, strongest first",
            &format!("The score of a player who had it when a rival did not. {meaning}"),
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
            &format!("The score of {first}, and how it differs from that under the option's other values. {meaning}"),
            options(experiment, rankings),
        ),
    ];
    sections.splice(3..3, experiment.plan().ranks_cards.then(|| card_table(experiment, tally)));
    sections
}

/// The holdings to which `name` gives a name, and perhaps a rival's.
fn ranked(rankings: &Rankings, name: impl Fn(&Holding) -> Option<(String, Option<String>)>) -> Vec<Figure> {
    let named: Vec<_> =
        rankings.holdings.iter().filter_map(|(holding, holders)| Some((name(holding)?, holders))).collect();
    let looks = named.len();
    let figures = named.into_iter().map(|((name, against), holders)| {
        let (score, expected) = (holders.score.share(), rankings.expected_score(holders));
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

fn options(experiment: &Experiment, rankings: &Rankings) -> Vec<Figure> {
    let plan = experiment.plan();
    let settings: Vec<_> =
        plan.vary.iter().flat_map(|varied| varied.values.iter().map(|value| (&varied.option, value))).collect();
    let figure = |&setting: &(&String, &String)| {
        let total = |is_set: bool, part: fn(&Mix) -> &Sums| {
            let has_it = |mix| plan.values_in(mix).any(|(varied, value)| (&varied.option, value) == setting);
            let mixes = (0..plan.mixes()).filter(|&mix| has_it(mix) == is_set);
            mixes.map(|mix| part(&rankings.mixes[mix])).fold(Sums::default(), Sums::join)
        };
        let [with, without] = [true, false].map(|is_set| total(is_set, |mix| &mix.score));
        let score = with.share();
        let effect = Some(score.minus(without.share())).filter(|_| without.games > 0);
        (with.games > 0).then(|| Figure {
            games: Some(with.games),
            effect: effect.map(|effect| rounded(effect.value)),
            turns: Some(rounded(total(true, |mix| &mix.turns).average())),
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
            "cards" => ("cards", "Worth more than the average card", "Worth less than the average card"),
            "options" => ("option values", "Better for the first seat", "Worse for the first seat"),
            _ => continue,
        };
        let with = |verdict| section.figures.iter().filter(move |figure| figure.verdict == Some(verdict));
        for (verdict, label) in [(Significance::Higher, higher), (Significance::Lower, lower)] {
            let names: Vec<_> = with(verdict).map(|figure| figure.name.as_str()).collect();
            findings.extend((!names.is_empty()).then(|| format!("{label}: {}.", names.join(", "))));
        }
        let shunned = section.figures.iter().filter(|figure| section.key == "cards" && figure.games == Some(0));
        let shunned: Vec<_> = shunned.map(|figure| figure.name.as_str()).collect();
        findings.extend((!shunned.is_empty()).then(|| format!("Never taken: {}.", shunned.join(", "))));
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
