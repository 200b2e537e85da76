//! What a rule changed, from pairs of games with the same seed.

use super::figure::{Figure, FigureTable, Significance, Unit, rounded};
use super::summary::{AMOUNTS, result_names};
use crate::experiment::Experiment;
use crate::statistics::Estimate;
use crate::tally::Tally;

pub fn changes(experiment: &Experiment, tally: &Tally, rule: &str) -> FigureTable {
    let shares = result_names(experiment).map(|name| (name, 1.0, Unit::Share));
    let measures = shares.chain(AMOUNTS.map(|(name, unit)| (name.to_string(), unit, Unit::Number)));
    let figures = measures.enumerate().map(|(measure, (name, size, unit))| {
        let [without, with] = [0, 1].map(|side| tally.sides[side].measures[measure].average(size));
        let change = tally.changes[measure].mean(size);
        let (scale, bound) = if unit == Unit::Share { (1.0, 1.0) } else { (without, f64::INFINITY) };
        Figure {
            without: Some(rounded(without)),
            with: Some(rounded(with)),
            verdict: Some(Significance::on(change, 0.0, tally.changes.len(), scale)),
            unit,
            ..Figure::new(name, Estimate { low: change.low.max(-bound), high: change.high.min(bound), ..change })
        }
    });
    let title = format!("What {rule} changed");
    FigureTable { reference: Some(0.0), ..FigureTable::new("changes", &title, "change", figures.collect()) }
}

pub fn finding(changes: &FigureTable, rule: &str) -> String {
    let clear = changes.figures.iter().filter_map(|figure| match figure.verdict {
        Some(Significance::Higher) => Some(format!("more {}", figure.name)),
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
