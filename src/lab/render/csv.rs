//! A report as one table for a spreadsheet, with a row for each figure.

use crate::report::{Answer, Figure, Report};
use model::source::printable;

const HEADINGS: &str =
    "rules,section,name,against,games,value,low,high,effect,without,with,per_game,turns,verdict,taken";

pub fn report(report: &Report) -> String {
    let mut lines = vec![HEADINGS.to_string()];
    if let Some(versus) = &report.versus {
        lines.extend(versus.changes.figures.iter().map(|figure| line("", versus.changes.key, figure)));
    }
    for (heading, summary) in report.summaries() {
        let rules = heading.unwrap_or_else(|| report.game.clone());
        for section in &summary.sections {
            lines.extend(section.figures.iter().map(|figure| line(&rules, section.key, figure)));
        }
        let count = |name: String, count: u64| Figure { name, value: count as f64, ..Figure::default() };
        let lengths = summary.lengths.iter().map(|(turns, &games)| ("lengths", count(turns.to_string(), games)));
        let cells = summary.cells.iter().map(|(cell, &arrivals)| ("cells", count(cell.clone(), arrivals)));
        lines.extend(lengths.chain(cells).map(|(section, figure)| line(&rules, section, &figure)));
    }
    joined(&lines)
}

pub fn answer(answer: &Answer) -> String {
    let rows =
        answer.sections.iter().flat_map(|section| section.figures.iter().map(move |figure| (section.key, figure)));
    let lines = rows.map(|(section, figure)| line(&answer.title, section, figure));
    joined(&Vec::from_iter([HEADINGS.to_string()].into_iter().chain(lines)))
}

fn joined(lines: &[String]) -> String {
    let text = lines.join("\n") + "\n";
    // Without the mark, spreadsheets read accents in an older encoding. Scripts are spared it where they can be.
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

fn line(rules: &str, section: &str, figure: &Figure) -> String {
    let texts = [rules, section, &figure.name, figure.against.as_deref().unwrap_or("")].map(quoted);
    let [low, high] = [0, 1].map(|end| figure.interval.map(|interval| interval[end]));
    let Figure { games, value, effect, without, with, per_game, turns, .. } = *figure;
    let numbers = [games.map(|games| games as f64), Some(value), low, high, effect, without, with, per_game, turns];
    let written = |number: Option<f64>| number.map_or(String::new(), |number| number.to_string());
    let verdict = figure.verdict.map_or("", |verdict| verdict.words());
    format!("{},{},{verdict},{}", texts.join(","), numbers.map(written).join(","), written(figure.taken))
}

/// Text that a spreadsheet will take for text, and never for a formula.
fn quoted(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let text = format!("{guard}{}", printable(text));
    if text.contains([',', ';', '"', '\n', '\t']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn a_cell_is_never_a_formula() {
        assert_eq!(quoted("=1+1"), "'=1+1");
        assert_eq!(quoted(" @sum(a, \"b\")"), "\"' @sum(a, \"\"b\"\")\"");
        assert_eq!(quoted("armor + jolt"), "armor + jolt");
    }
}
