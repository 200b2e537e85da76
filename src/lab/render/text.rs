//! A report for the terminal. What it comes to is said last, where the eye lands.

use super::columns::{highlights, is_wordy, rows};
use crate::report::{Answer, Figure, FigureTable, Report};
use anstyle::Style;
use model::source::printable;
use unicode_width::UnicodeWidthStr;

const BOLD: Style = Style::new().bold();
/// In characters, from 0% to 100%.
const PLOT_WIDTH: usize = 32;

pub fn report(report: &Report) -> String {
    let setting = report.setting.iter().map(|line| printable(line).to_string());
    let mut blocks = vec![[bold(&report.game)].into_iter().chain(setting).collect::<Vec<_>>()];
    for (heading, summary) in report.summaries() {
        blocks.extend(heading.map(|heading| vec![bold(&format!("== {heading} =="))]));
        blocks.extend(summary.sections.iter().map(table));
    }
    blocks.extend(report.versus.as_ref().map(|versus| table(&versus.changes)));
    blocks.push(report.findings.iter().map(|finding| bold(finding)).collect());
    joined(&blocks)
}

pub fn answer(answer: &Answer) -> String {
    let mut blocks = vec![vec![bold(&answer.title), answer.setting.clone()]];
    blocks.extend(answer.sections.iter().map(table));
    blocks.push(answer.findings.iter().map(|finding| printable(finding).to_string()).collect());
    blocks.push(vec![bold(&answer.sentence)]);
    joined(&blocks)
}

fn joined(blocks: &[Vec<String>]) -> String {
    let blocks = blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n"));
    blocks.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn bold(text: &str) -> String {
    format!("{BOLD}{}{BOLD:#}", printable(text))
}

fn table(section: &FigureTable) -> Vec<String> {
    if section.figures.is_empty() {
        return Vec::new();
    }
    let mut rows = rows(section, &highlights(section));
    rows.iter_mut().flatten().for_each(|cell| *cell = printable(cell).to_string());
    if section.key == "curve" {
        let plots = section.figures.iter().map(|figure| plot(figure, section.reference));
        rows.iter_mut().zip([String::new()].into_iter().chain(plots)).for_each(|(row, plot)| row.push(plot));
    }
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(&rows[0]).map(|((cell, width), heading)| {
            let padding = " ".repeat(width - cell.width());
            if is_wordy(heading) { format!("  {cell}{padding}") } else { format!("  {padding}{cell}") }
        });
        cells.collect::<String>().trim_end().to_string()
    };
    let note = (!section.note.is_empty()).then(|| printable(&section.note).to_string());
    [bold(&section.title)].into_iter().chain(note).chain(rows.iter().map(line)).collect()
}

/// A share as a dot on its interval, with a stroke at the mark.
fn plot(figure: &Figure, mark: Option<f64>) -> String {
    let place = |share: f64| (share.clamp(0.0, 1.0) * PLOT_WIDTH as f64).round() as usize;
    let [low, high] = figure.interval.unwrap_or([figure.value; 2]).map(place);
    let character = |column| match column {
        _ if column == place(figure.value) => 'o',
        _ if Some(column) == mark.map(place) => '|',
        _ if (low..=high).contains(&column) => '-',
        _ => ' ',
    };
    (0..=PLOT_WIDTH).map(character).collect()
}
