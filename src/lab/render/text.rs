//! A report for the terminal. What it comes to is said last, where the eye lands.

use super::columns::{highlights, is_wordy, rows};
use crate::judge::Judgement;
use crate::report::{FigureTable, Report};
use anstyle::Style;
use model::source::printable;
use unicode_width::UnicodeWidthStr;

const BOLD: Style = Style::new().bold();

pub fn text(report: &Report) -> String {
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

pub fn judgement_text(judgement: &Judgement) -> String {
    let mut blocks = vec![vec![bold(&judgement.title()), judgement.setting.clone()]];
    blocks.extend(judgement.sections.iter().map(table));
    blocks.push(judgement.findings.iter().map(|finding| printable(finding).to_string()).collect());
    blocks.push(vec![bold(&judgement.sentence)]);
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
