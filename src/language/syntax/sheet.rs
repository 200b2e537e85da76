//! A table as it is written out, between bars in a rule file or in a CSV file: text in rows and columns.

use super::name::Name;
use model::source::{Diagnostic, Span, printable};
use pest::unicode::XID_CONTINUE;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

const MAX_COLUMNS: usize = 100;
/// Anything longer is a sentence.
pub const MAX_WORDS_IN_A_NAME: usize = 4;
/// The headings of the column that names the cards, the likeliest first.
pub const NAME_HEADINGS: [&str; 4] = ["name", "card_name", "card", "title"];
const COPIES_HEADINGS: [&str; 4] = ["copies", "count", "quantity", "qty"];

/// Each cell is trimmed, and has its own place in its file.
#[derive(Clone, Debug)]
pub struct Spreadsheet {
    pub headings: Vec<Name>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// As a spreadsheet counts them.
    pub number: usize,
    pub cells: Vec<Name>,
}

impl Spreadsheet {
    /// Every row gets a cell for each heading.
    pub(super) fn new(header: Row, mut rows: Vec<Row>) -> Result<Self, Diagnostic> {
        let mut headings = header.cells;
        headings.truncate(headings.iter().rposition(|cell| !cell.text.is_empty()).map_or(1, |last| last + 1));
        if let Some(extra) = headings.get(MAX_COLUMNS) {
            return Err(Diagnostic::error(extra.span, format!("a table has at most {MAX_COLUMNS} columns")));
        }
        for row in &mut rows {
            if let Some((place, extra)) = (1..).zip(&row.cells).skip(headings.len()).find(|it| !it.1.text.is_empty()) {
                let message = format!("row {}, column {place}: this cell has no heading above it", row.number);
                let hint =
                    "give it one; a cell with a comma in it needs quotes in a CSV file, and a bar is written `\\|`";
                return Err(Diagnostic::error(extra.span, message).hint(hint));
            }
            let end = row.cells[row.cells.len() - 1].span;
            row.cells.resize(headings.len(), Name { text: String::new(), span: Span { start: end.end, ..end } });
        }
        Ok(Self { headings, rows })
    }

    /// From the lines between bars, each with its place.
    pub(super) fn of_lines(lines: &[(&str, Span)]) -> Result<Self, Diagnostic> {
        let row = |(number, &(line, span)): (usize, &(&str, Span))| {
            let cell = |(offset, written): (usize, &str)| {
                let start = span.start + offset as u32;
                let span = Span { start, end: start + written.len() as u32, ..span };
                Name { text: printable(&written.replace("\\|", "|")), span }
            };
            Row { number, cells: split(line).0.into_iter().map(cell).collect() }
        };
        let mut rows = (1..).zip(lines).filter(|(_, (line, _))| !is_ruled(line)).map(row).filter(|it| it.filled() > 0);
        let no_header = || Diagnostic::error(lines[0].1, "a table starts with its headings, as in `| name | cost |`");
        Self::new(rows.next().ok_or_else(no_header)?, rows.collect())
    }

    fn headed(&self, wanted: &[&str]) -> Option<usize> {
        wanted.iter().find_map(|wanted| self.headings.iter().position(|heading| name_for(&heading.text) == *wanted))
    }

    /// The column that names the cards.
    pub fn names(&self) -> usize {
        let first = || self.headings.iter().position(|heading| !heading.text.is_empty());
        self.headed(&NAME_HEADINGS).or_else(first).unwrap_or(0)
    }

    pub fn copies(&self) -> Option<usize> {
        self.headed(&COPIES_HEADINGS)
    }

    pub fn pictures(&self) -> Option<usize> {
        self.headed(&["picture"])
    }

    /// An error about one cell.
    pub fn error(&self, row: &Row, column: usize, problem: &str) -> Diagnostic {
        let heading = self.headings[column].text.replace('\n', " ");
        Diagnostic::error(row.cells[column].span, format!("row {}, column `{heading}`: {problem}", row.number))
    }
}

impl Row {
    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.text.is_empty()).count()
    }
}

/// Whether a cell says nothing.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-" | "–" | "—")
}

/// What rules call something that a designer has typed: `King's Court` is `kings_court`.
pub fn name_for(typed: &str) -> String {
    let letters = typed.nfkc().collect::<String>().to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> = letters.split(|letter| !XID_CONTINUE(letter)).filter(|word| !word.is_empty()).collect();
    words.join("_")
}

/// The trimmed cells of a line that starts with a bar, each with its offset, and the comment after the last bar.
fn split(line: &str) -> (Vec<(usize, &str)>, &str) {
    let bars = line.match_indices('|').map(|(at, _)| at).filter(|&at| !line[..at].ends_with('\\'));
    let bars: Vec<usize> = bars.chain([line.len()]).collect();
    let cell = |pair: &[usize]| {
        let rest = line[pair[0] + 1..pair[1]].trim_start();
        (pair[1] - rest.len(), rest.trim_end())
    };
    let mut cells: Vec<_> = bars.windows(2).map(cell).collect();
    let is_closed = cells.len() > 1;
    let after = cells.pop_if(|(_, last)| is_closed && (last.is_empty() || last.starts_with('#')));
    (cells, after.map_or("", |(_, comment)| comment))
}

/// Whether it is a line such as `|---|---|`.
fn is_ruled(line: &str) -> bool {
    line.contains("--") && line.chars().all(|sign| matches!(sign, '|' | '-' | ':' | ' '))
}

/// The lines of one table, with their bars under one another.
pub fn lined_up(lines: &[&str]) -> Vec<String> {
    let mut widths: Vec<usize> = Vec::new();
    for (cells, _) in lines.iter().filter(|line| !is_ruled(line)).map(|line| split(line)) {
        widths.resize(widths.len().max(cells.len()), 0);
        widths.iter_mut().zip(cells).for_each(|(width, (_, cell))| *width = cell.width().max(*width));
    }
    let line_up = |line: &&str| {
        let (cells, comment) = split(line);
        let padded = |(place, width): (usize, &usize)| match cells.get(place).map_or("", |cell| cell.1) {
            _ if is_ruled(line) => format!("|{}", "-".repeat(width + 2)),
            cell => format!("| {cell}{} ", " ".repeat(width - cell.width())),
        };
        let cells: String = widths.iter().enumerate().map(padded).collect();
        format!("{cells}| {comment}").trim_end().to_owned()
    };
    lines.iter().map(line_up).collect()
}
