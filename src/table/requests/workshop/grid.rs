//! A file's tables of cards as grids. A change rewrites only the rows that differ, so notes and comments stay.

use crate::denial::{Denial, Reply};
use crate::workshop::Workshop;
use game::load::decode_file;
use language::syntax::ast::{ClauseKind, Name, Rows};
use language::syntax::{self, Spreadsheet, lined_up, read_csv};
use model::source::{Attachment, clean};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct GridRequest {
    name: String,
    text: String,
    /// A file that was dropped, to be read in place of the text.
    bytes: Option<Vec<u8>>,
    /// The text's grids, as they are now to be.
    changed: Option<Vec<Grid>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Grids {
    text: String,
    /// Those of the text before any change.
    grids: Vec<Grid>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Grid {
    name: String,
    /// The first holds the headings.
    rows: Vec<GridRow>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct GridRow {
    /// Its place among the text's rows. A new one has none.
    place: Option<usize>,
    cells: Vec<String>,
}

pub fn edit(_: &Workshop, GridRequest { name, text, bytes, changed }: GridRequest) -> Reply<Grids> {
    let dropped = bytes.map(|bytes| decode_file(&name, &bytes)).transpose();
    let dropped = dropped.map_err(|error| Denial::input(format!("That file cannot be read: {error}")))?;
    let (mut text, is_csv) = (clean(&dropped.unwrap_or(text)), Attachment::named(&name).is_some());
    let sheets =
        if is_csv { Vec::from_iter(read_csv(&text, 0).ok().map(|sheet| (name, sheet))) } else { written_in(&text) };
    // From the last, so that the places of the others hold.
    for ((_, sheet), grid) in sheets.iter().zip(changed.unwrap_or_default()).rev() {
        rewrite(&mut text, sheet, &grid.rows, is_csv);
    }
    let grid = |(name, sheet): &(String, Spreadsheet)| {
        let row = |(place, cells): (usize, &[Name])| GridRow { place: Some(place), cells: texts(cells) };
        Grid { name: name.clone(), rows: lines_of(sheet).enumerate().map(row).collect() }
    };
    Ok(Grids { text, grids: sheets.iter().map(grid).collect() })
}

fn written_in(text: &str) -> Vec<(String, Spreadsheet)> {
    let tree = syntax::parse(text, 0).tree;
    let clauses = tree.clauses.into_iter().chain(tree.rules.into_iter().flat_map(|rule| rule.clauses));
    let tables =
        clauses.filter_map(|clause| if let ClauseKind::Cards(table) = clause.kind { Some(table) } else { None });
    let written =
        tables.filter_map(|it| if let Rows::Written(sheet) = it.rows { Some((it.name.text, sheet)) } else { None });
    let mut sheets: Vec<_> = written.collect();
    sheets.sort_by_key(|(_, sheet)| sheet.headings[0].span.start);
    sheets
}

fn lines_of(sheet: &Spreadsheet) -> impl Iterator<Item = &[Name]> {
    [sheet.headings.as_slice()].into_iter().chain(sheet.rows.iter().map(|row| row.cells.as_slice()))
}

fn texts(cells: &[Name]) -> Vec<String> {
    cells.iter().map(|cell| cell.text.clone()).collect()
}

fn rewrite(text: &mut String, sheet: &Spreadsheet, rows: &[GridRow], is_csv: bool) {
    let extent = |cells: &[Name]| cells[0].span.start as usize..cells[cells.len() - 1].span.end as usize;
    let whole_lines = |part: Range<usize>| {
        text[..part.start].rfind('\n').map_or(0, |at| at + 1)
            ..text[part.end..].find('\n').map_or(text.len(), |at| part.end + at)
    };
    let after_first = text[sheet.headings[0].span.end as usize..].chars().find(|&sign| sign != ' ');
    let separator = after_first.filter(|sign| ";\t|".contains(*sign)).unwrap_or(',');
    let cell = |cell: &String| match is_csv {
        true if cell.contains([separator, '"', '\n']) => format!("\"{}\"", cell.replace('"', "\"\"")),
        true => cell.clone(),
        false => cell.replace('|', "\\|").replace('\n', " "),
    };
    let joint = if is_csv { separator.to_string() } else { " | ".to_owned() };
    let joined = |row: &GridRow| Vec::from_iter(row.cells.iter().map(cell)).join(&joint);

    let old: Vec<&[Name]> = lines_of(sheet).collect();
    let region = whole_lines(extent(old[0]).start..extent(old[old.len() - 1]).end);
    let (mut new, mut copied) = (String::new(), region.start);
    for (place, cells) in old.iter().enumerate() {
        let (part, replacement) = match rows.iter().find(|row| row.place == Some(place)) {
            Some(row) if row.cells != texts(cells) => (extent(cells), joined(row)),
            None if place > 0 => (whole_lines(extent(cells)).start - 1..whole_lines(extent(cells)).end, String::new()),
            _ => continue,
        };
        new.extend([&text[copied..part.start], &replacement]);
        copied = part.end;
    }
    new += &text[copied..region.end];
    for row in rows.iter().filter(|row| row.place.is_none() && row.cells.iter().any(|cell| !cell.is_empty())) {
        new += &if is_csv { format!("\n{}", joined(row)) } else { format!("\n| {} |", joined(row)) };
    }
    if !is_csv && new != text[region.clone()] {
        new = with_bars_lined_up(&new);
    }
    text.replace_range(region, &new);
}

/// Each row is indented as the first is.
fn with_bars_lined_up(table: &str) -> String {
    let indent = &table[..table.len() - table.trim_start().len()];
    let rows: Vec<&str> = table.lines().map(str::trim).filter(|line| line.starts_with('|')).collect();
    let mut lined = lined_up(&rows).into_iter();
    let line = |line: &str| match line.trim_start().starts_with('|').then(|| lined.next()).flatten() {
        Some(row) => format!("{indent}{row}"),
        None => line.to_owned(),
    };
    Vec::from_iter(table.lines().map(line)).join("\n")
}
