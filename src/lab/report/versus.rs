//! What a rule changed, from pairs of games with the same seed.

use super::figure::{Figure, FigureTable, Significance, Unit, rounded};
use super::summary::{AMOUNTS, result_names};
use crate::experiment::Experiment;
use crate::statistics::Estimate;
use crate::tally::Tally;

pub fn changes(experiment: &Experiment, tally: &Tally, rule: &str) -> FigureTable {
    let scoring = &experiment.scoring;
    let paid = scoring.seats.iter().enumerate().filter(|_| scoring.has_payoffs);
    let looks = tally.changes.len() + paid.clone().count();
    let figure = |name, change: Estimate, [without, with]: [f64; 2], unit| Figure {
        without: Some(rounded(without)),
        with: Some(rounded(with)),
        verdict: Some(Significance::on(change, 0.0, looks, if unit == Unit::Number { without } else { 1.0 })),
        unit,
        ..Figure::new(name, change)
    };
    let shares = result_names(experiment).map(|name| (name, Unit::Share));
    let measures = shares.chain(AMOUNTS.map(|name| (name.to_string(), Unit::Number))).zip(&tally.changes);
    let figures = measures.enumerate().map(|(measure, ((name, unit), sums))| {
        let change = if unit == Unit::Share { sums.change() } else { sums.mean() };
        figure(name, change, [0, 1].map(|side| tally.sides[side].measures[measure].average()), unit)
    });
    let payoffs = paid.map(|(seat, name)| {
        let (change, [without, with]) =
            (tally.payoff_changes[seat].mean(), [0, 1].map(|side| &tally.sides[side].payoffs[seat]));
        // One of the two may give no payoffs of its own.
        let without = if without.games > 0 { without.average() } else { with.average() - change.value };
        figure(format!("payoff to {name}"), change, [without, without + change.value], Unit::Payoff)
    });
    FigureTable::new("changes", &format!("What {rule} changed"), "change", figures.chain(payoffs).collect())
        .with_line_at(0.0)
}

pub fn finding(changes: &FigureTable, rule: &str) -> String {
    let clear = changes.figures.iter().filter_map(|figure| match figure.verdict {
        Some(Significance::Higher) => Some(format!("more {}", figure.name)),
        Some(Significance::Lower) if figure.unit == Unit::Payoff => Some(format!("less {}", figure.name)),
        Some(Significance::Lower) => Some(format!("fewer {}", figure.name)),
        _ => None,
    });
    let clear: Vec<_> = clear.collect();
    if !clear.is_empty() {
        format!("With {rule} there are {}. That is more than noise.", clear.join(", "))
    } else if changes.figures.iter().all(|figure| figure.verdict == Some(Significance::Even)) {
        format!("Nothing changed by more than noise with {rule}, and any true change is small.")
    } else {
        format!("Nothing changed by more than noise with {rule}, but there are too few games to rule out a change.")
    }
}
