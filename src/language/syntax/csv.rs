//! Finds the table in a CSV file, as spreadsheets really save one.

use super::name::Name;
use super::sheet::{MAX_WORDS_IN_A_NAME, NAME_HEADINGS, Row, Spreadsheet, name_for};
use csv_core::{ReadFieldResult, ReaderBuilder};
use model::source::{Diagnostic, Span, printable};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Far more than a table may have, so that no file keeps the reader long.
const MAX_ROWS: usize = 10_000;
/// What a spreadsheet's last row is called when it adds up the others.
const TOTALS: [&str; 4] = ["total", "totals", "sum", "grand_total"];

/// `file` goes into every span.
pub fn read_csv(text: &str, file: u16) -> Result<Spreadsheet, Diagnostic> {
    let fit = |rows: &Vec<Row>| {
        let header = &rows[header_among(rows)?];
        let alike = rows.iter().filter(|row| row.cells.len() == header.cells.len()).count();
        Some((has_name_heading(header), header.filled() > 1, alike, header.filled()))
    };
    let readings = SEPARATORS.iter().rev().map(|&separator| rows(text, separator, file));
    let mut rows = readings.max_by_key(fit).unwrap_or_default();
    let start = Span { file, start: 0, end: 0 };
    if rows.len() > MAX_ROWS {
        return Err(Diagnostic::error(start, format!("this file has more than {MAX_ROWS} rows")));
    }
    let is_open = |cell: &&Name| {
        let written = &text[cell.span.start as usize..cell.span.end as usize];
        written.starts_with('"') && written.matches('"').count() % 2 == 1
    };
    for row in &rows {
        if let Some((place, cell)) = (1..).zip(&row.cells).find(|(_, cell)| is_open(cell)) {
            let message = format!("row {}, column {place}: this quote is never closed", row.number);
            return Err(Diagnostic::error(cell.span, message).hint("inside quotes, a quote is written twice"));
        }
    }
    let empty = || Diagnostic::error(start, "this file is empty").hint("a table starts with its headings: `name,cost`");
    let first = header_among(&rows).ok_or_else(empty)?;
    let mut below = rows.split_off(first + 1);
    let header = rows.swap_remove(first);
    let texts = |row: &Row| row.cells.iter().map(|cell| cell.text.clone()).collect::<Vec<_>>();
    let headings = texts(&header);
    below.retain(|row| texts(row) != headings && !is_comment(row));
    without_footer(Spreadsheet::new(header, below)?)
}

/// Those that have something in them.
fn rows(text: &str, separator: u8, file: u16) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut rows, mut cells, mut number) = (Vec::new(), Vec::new(), 1);
    let (mut at, mut unquoted) = (0, vec![0; text.len() + 1]);
    while rows.len() <= MAX_ROWS {
        // The reader would pass over empty lines without counting them, and take a quote after a space for text.
        let skipped = text[at..].bytes().take_while(|&byte| byte == b' ' || (byte == b'\n' && cells.is_empty()));
        (at, number) = skipped.fold((at, number), |(at, number), byte| (at + 1, number + usize::from(byte == b'\n')));
        let (mut result, read, length) = reader.read_field(&text.as_bytes()[at..], &mut unquoted);
        let ending = usize::from(result != ReadFieldResult::InputEmpty && read > 0);
        if result == ReadFieldResult::InputEmpty {
            result = reader.read_field(&[], &mut unquoted[length..]).0;
        }
        let ReadFieldResult::Field { record_end } = result else { break };
        let span = Span { file, start: at as u32, end: (at + text[at..at + read - ending].trim_end().len()) as u32 };
        cells.push(Name { text: printable(String::from_utf8_lossy(&unquoted[..length]).trim()), span });
        at += read;
        if record_end {
            rows.extend(Some(Row { number, cells: std::mem::take(&mut cells) }).filter(|row| row.filled() > 0));
            number += 1;
        }
    }
    rows
}

/// A title or a note above the table fills few of its columns.
fn header_among(rows: &[Row]) -> Option<usize> {
    let widest = rows.iter().map(Row::filled).max()?;
    let mut wide = (0..rows.len()).filter(|&place| 2 * rows[place].filled() > widest && !is_comment(&rows[place]));
    wide.clone().find(|&place| has_name_heading(&rows[place])).or_else(|| wide.next())
}

fn has_name_heading(row: &Row) -> bool {
    row.cells.iter().any(|cell| NAME_HEADINGS[..2].contains(&name_for(&cell.text).as_str()))
}

fn is_comment(row: &Row) -> bool {
    let first = first_text(row);
    first.starts_with("# ") || (first.starts_with('#') && row.filled() == 1)
}

/// Drops the notes below the table, and its row of totals. A row that could be one of those or a card is an error.
fn without_footer(mut sheet: Spreadsheet) -> Result<Spreadsheet, Diagnostic> {
    let names = sheet.names();
    let full = sheet.rows.iter().rposition(|row| row.filled() > 1).map_or(0, |last| last + 1);
    let stands_apart = full > 0 && sheet.rows.get(full).is_some_and(|row| row.number > sheet.rows[full - 1].number + 1);
    while stands_apart && sheet.rows.pop_if(|row| row.filled() == 1 && is_note(row, names)).is_some() {}

    if let Some((last, above)) = sheet.rows.split_last().filter(|(_, above)| !above.is_empty()) {
        let is_called_total = TOTALS.contains(&name_for(first_text(last)).as_str());
        let number = |row: &Row, place: usize| row.cells[place].text.parse::<f64>().ok();
        let is_sum = |place| number(last, place) == Some(above.iter().filter_map(|row| number(row, place)).sum());
        if (is_called_total || last.cells[names].text.is_empty()) && (0..last.cells.len()).any(is_sum) {
            sheet.rows.pop();
        } else if is_called_total {
            let error = sheet.error(last, names, "this row may be a card, or totals that do not add up");
            return Err(error.hint("for a card, move it up; for totals, start it with `# `"));
        }
    }

    let is_wide = sheet.headings.iter().filter(|heading| !heading.text.is_empty()).count() > 2;
    let doubtful = &sheet.rows[if is_wide {
        0
    } else if stands_apart {
        full.min(sheet.rows.len())
    } else {
        sheet.rows.len()
    }..];
    match doubtful.iter().find(|row| row.filled() == 1 && !row.cells[names].text.is_empty()) {
        Some(lone) => Err(sheet
            .error(lone, names, "this row has a name and nothing else, so it may be a card or a note")
            .hint("for a card, fill in another cell, if only with `-`; for a note, start it with `#`")),
        None => Ok(sheet),
    }
}

/// Whether a row's only cell could not be the name of a card.
fn is_note(row: &Row, names: usize) -> bool {
    let name = &row.cells[names].text;
    name.is_empty()
        || name.contains(':')
        || name.ends_with('.')
        || name.split_whitespace().count() > MAX_WORDS_IN_A_NAME
}

fn first_text(row: &Row) -> &str {
    row.cells.iter().find(|cell| !cell.text.is_empty()).map_or("", |cell| &cell.text)
}
