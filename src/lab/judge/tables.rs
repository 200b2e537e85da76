//! The evidence as tables.

use super::evidence::{Compared, Evidence};
use super::verdict::Conclusion;
use crate::experiment::Experiment;
use crate::inquiry::SPARE;
use crate::report::{Figure, FigureTable, Significance, Unit, rounded};
use crate::statistics::Sums;
use std::collections::BTreeMap;

const AMOUNTS: [(&str, Unit); 4] = [
    ("turns in a game", Unit::Number),
    ("choices at a decision", Unit::Number),
    ("changes of lead", Unit::Number),
    ("payoff of the holder", Unit::Payoff),
];

pub fn sections(experiment: &Experiment, evidence: &Evidence, conclusion: Conclusion) -> Vec<FigureTable> {
    let (even, mut sections) = (evidence.even(experiment), vec![scores(experiment, evidence)]);
    if experiment.plan().pick().is_some() {
        let rivals = by_pick("rivals", "Against each of the others, best first", &evidence.against);
        let partners = by_pick("partners", "Its partners, best first", &evidence.partners);
        sections.extend([
            standing(experiment, evidence),
            rivals.with_note("The holder's score when the rivals took this in its place.").with_line_at(even),
            partners.with_note("The holder's score when they also had this.").with_line_at(evidence.score().value),
        ]);
    }
    if experiment.contrast.is_some() {
        let reasons = evidence.reasons.table(experiment, conclusion, even);
        sections.extend([reasons, changes(experiment, evidence), influence(evidence)]);
    } else {
        sections.push(play(experiment, evidence));
    }
    sections
}

fn scores(experiment: &Experiment, evidence: &Evidence) -> FigureTable {
    let (players, pick) = (&experiment.scoring.seats, experiment.plan().pick());
    let (title, whose) =
        if pick.is_some() { ("The holder's score", "holder") } else { ("The seats' scores", &*players[0]) };
    let mut rows = vec![
        (format!("{whose}, stronger bots"), &evidence.strong.score),
        (format!("{whose}, weaker bots"), &evidence.weak.score),
    ];
    let seats = players.iter().zip(&evidence.seats).skip(1).filter(|_| pick.is_none());
    rows.extend(seats.map(|(player, [score, ..])| (format!("{player}, stronger bots"), &score.with)));
    rows.extend(
        players.iter().zip(&evidence.holders).map(|(player, holder)| (format!("holder as {player}"), &holder.score)),
    );
    let rival = match pick {
        Some(pick) if pick.has_blank => {
            rows.insert(0, ("holder, against the other picks".into(), &evidence.against_others));
            " But for the first row, the rival takes a pick that does nothing in its place."
        }
        Some(_) => " The rival takes another in its place.",
        None => "",
    };
    let figures = rows.into_iter().filter_map(|(name, score)| Figure::of_score(name, score)).collect();
    let note = format!("{}{rival}", experiment.scoring.meaning());
    FigureTable::new("scores", title, "score", figures).with_note(note).with_line_at(evidence.even(experiment))
}

/// The other picks are dealt at random, so how each fares against the rest can be set beside how the spare blank does.
fn standing(experiment: &Experiment, evidence: &Evidence) -> FigureTable {
    let others = || evidence.others.iter().filter(|(_, score)| score.rounds > 0);
    let (even, count) = (evidence.even(experiment), others().count() as f64);
    let spare = others().find(|(name, _)| *name == SPARE).map(|(_, score)| score.share());
    let other = |(name, score): (&String, &Sums)| {
        // A pick that one side has is missing from the other's, which makes its lead over the rest seem a little more.
        let scaled = |lead: f64| (even + lead * (count - 1.0) / count).clamp(0.0, 1.0);
        let estimate = spare.map_or(score.share(), |spare| score.share().minus(spare).map(scaled));
        Figure { games: Some(score.games), ..Figure::new(name, estimate) }
    };
    let mut figures: Vec<_> = others().filter(|(name, _)| *name != SPARE).map(other).collect();
    let is_in_set_up = experiment.plan().pick().is_some_and(|pick| !pick.is_in_play);
    match &experiment.plan().versus {
        Some(rule) if is_in_set_up && !figures.is_empty() => {
            figures.extend(Figure::of_score(&rule.name, &evidence.strong.score))
        }
        _ => figures.clear(),
    }
    FigureTable::new("standing", "Among the other picks", "score", figures)
        .with_note(
            "What each would score in the rule's place. A rule that decides most games pulls the others towards even.",
        )
        .with_line_at(even)
        .highest_first()
}

fn by_pick(key: &'static str, title: &str, scores: &BTreeMap<String, Sums>) -> FigureTable {
    let real = scores.iter().filter(|(name, _)| *name != SPARE);
    FigureTable::new(key, title, "score", real.filter_map(|(name, score)| Figure::of_score(name, score)).collect())
        .highest_first()
}

/// Everything that is measured with the rule and without. With payoffs, they and the wins take the scores' place.
fn measures<'a>(experiment: &Experiment, evidence: &'a Evidence) -> Vec<(String, &'a Compared, Unit)> {
    let mut rows = Vec::new();
    for (player, [score, wins, payoff]) in experiment.scoring.seats.iter().zip(&evidence.seats) {
        if experiment.scoring.has_payoffs {
            rows.extend([
                (format!("payoff of {player}"), payoff, Unit::Payoff),
                (format!("wins of {player}"), wins, Unit::Share),
            ]);
        } else if experiment.contrast.is_some() {
            rows.push((format!("score of {player}"), score, Unit::Share));
        }
    }
    let skill = evidence.can_show_skill(experiment).then_some(("score of the better player", &evidence.skill));
    let shares = [("draws", &evidence.draws), ("unfinished games", &evidence.unfinished)].into_iter().chain(skill);
    rows.extend(shares.map(|(name, compared)| (name.into(), compared, Unit::Share)));
    rows.extend(AMOUNTS.iter().zip(&evidence.amounts).map(|(&(name, unit), compared)| (name.into(), compared, unit)));
    rows
}

fn changes(experiment: &Experiment, evidence: &Evidence) -> FigureTable {
    let mut rows = measures(experiment, evidence);
    rows.retain(|(_, compared, _)| compared.change.rounds > 1);
    let figure = |(name, compared, unit): &(String, &Compared, Unit)| {
        let without = compared.without.average();
        let (change, scale) = match unit {
            Unit::Share => (compared.change.change(), 1.0),
            _ => (compared.change.mean(), 2.0 * without.abs().max(2.0)),
        };
        Figure {
            without: Some(rounded(without)),
            with: Some(rounded(without + change.value)),
            verdict: Some(Significance::on(change, 0.0, rows.len(), scale)),
            unit: *unit,
            ..Figure::new(name, change)
        }
    };
    let note = if experiment.plan().pick().is_some() { "Against games in which nobody is dealt it." } else { "" };
    FigureTable::new("changes", "What it changed", "change", rows.iter().map(figure).collect())
        .with_note(note)
        .with_line_at(0.0)
}

fn influence(evidence: &Evidence) -> FigureTable {
    let rows = [
        ("it changed the choices, or more", &evidence.touched),
        ("it changed the course of the game", &evidence.steered),
    ];
    let figures =
        rows.into_iter().filter(|(_, sums)| sums.rounds > 0).map(|(name, sums)| Figure::new(name, sums.share()));
    FigureTable::new("influence", "How often it came into play", "games", figures.collect())
        .with_note("Each game was played again, move for move, without the rule.")
}

fn play(experiment: &Experiment, evidence: &Evidence) -> FigureTable {
    let figure = |(name, Compared { with, .. }, unit): (String, &Compared, Unit)| {
        (with.rounds > 1)
            .then(|| Figure { unit, ..Figure::new(name, if unit == Unit::Share { with.share() } else { with.mean() }) })
    };
    FigureTable::new(
        "play",
        "How it plays",
        "value",
        measures(experiment, evidence).into_iter().filter_map(figure).collect(),
    )
}
