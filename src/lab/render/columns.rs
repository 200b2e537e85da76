//! A section laid out as rows of text, for the terminal and for the page.

use crate::report::{Figure, FigureTable, Significance, Unit};
use model::ordering::Arrange;

/// How many rows are shown from each end of a long ranking. The JSON and the CSV have them all.
const ENDS: usize = 5;

/// A heading, and what a figure puts under it.
type Column<'a> = (&'a str, &'a dyn Fn(&Figure) -> Option<String>);

/// The figures that are worth a reader's time.
pub fn highlights(section: &FigureTable) -> Vec<&Figure> {
    let all = &section.figures;
    // A handful of lucky games would head any list that went by the value alone.
    let mut surest: Vec<_> = all.iter().collect();
    let bound = |figure: &Figure, end: usize| {
        figure.interval.map_or(0.0, |interval| interval[end]) - figure.value + figure.effect.unwrap_or(0.0)
    };
    surest.arrange_by(|one, other| bound(other, 0).total_cmp(&bound(one, 0)));
    match section.key {
        "matchups" => surest.truncate(2 * ENDS),
        "pairs" if all.len() > 2 * ENDS => {
            surest[ENDS..].arrange_by(|one, other| bound(other, 1).total_cmp(&bound(one, 1)));
            surest.drain(ENDS..all.len() - ENDS);
        }
        _ => {}
    }
    all.iter().filter(|&figure| surest.iter().any(|&kept| std::ptr::eq(kept, figure))).collect()
}

/// A row of headings, then a row for each figure. A column that no figure fills is left out.
pub fn rows(section: &FigureTable, figures: &[&Figure]) -> Vec<Vec<String>> {
    let is_change = section.reference == Some(0.0);
    let value =
        |figure: &Figure, value| if is_change { signed(value, figure.unit) } else { amount(value, figure.unit) };
    let columns: [Column; 11] = [
        ("", &|figure| Some(figure.label())),
        ("games", &|figure| figure.games.map(|games| games.to_string())),
        ("without", &|figure| figure.without.map(|without| amount(without, figure.unit))),
        ("with", &|figure| figure.with.map(|with| amount(with, figure.unit))),
        (section.heading, &|figure| Some(value(figure, figure.value))),
        ("95% interval", &|figure| {
            figure.interval.map(|[low, high]| format!("{} to {}", value(figure, low), value(figure, high)))
        }),
        ("effect", &|figure| figure.effect.map(|effect| signed(effect, figure.unit))),
        ("taken", &|figure| figure.taken.map(|taken| amount(taken, Unit::Share))),
        ("times a game", &|figure| figure.per_game.map(|times| format!("{times:.2}"))),
        ("turns", &|figure| figure.turns.map(|turns| amount(turns, Unit::Number))),
        ("verdict", &|figure| figure.verdict.map(Significance::words).map(String::from)),
    ];
    let filled: Vec<_> =
        columns.iter().filter(|(_, cell)| figures.iter().any(|figure| cell(figure).is_some())).collect();
    let headings = filled.iter().map(|(heading, _)| heading.to_string()).collect();
    let body = figures.iter().map(|figure| filled.iter().map(|(_, cell)| cell(figure).unwrap_or_default()).collect());
    [headings].into_iter().chain(body).collect()
}

/// Whether a column holds words, which are set flush left.
pub fn is_wordy(heading: &str) -> bool {
    matches!(heading, "" | "verdict")
}

pub fn amount(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Share => format!("{:.1}%", 100.0 * value),
        Unit::Payoff => format!("{value:.2}"),
        Unit::Number => format!("{value:.1}"),
    }
}

fn signed(value: f64, unit: Unit) -> String {
    format!("{}{}", if value < 0.0 { '-' } else { '+' }, amount(value.abs(), unit))
}
