//! Colours, errors and warnings for the editor, which counts in UTF-16 as JavaScript does.

use crate::denial::Reply;
use crate::project::TextsByName;
use crate::workshop::Workshop;
use authoring::lint;
use language::syntax;
use model::source::{Diagnostic, Diagnostics, Severity, SourceFile, Span};
use serde::{Deserialize, Serialize};

const MOST_PROBLEMS: usize = 20;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct CheckRequest {
    drafts: TextsByName,
    /// The text to colour.
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Checked {
    tokens: Vec<Token>,
    problems: Vec<Problem>,
}

/// Its start, its end, and the name of its colour.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Token(usize, usize, #[cfg_attr(test, ts(type = "string"))] syntax::Class);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    is_error: bool,
    message: String,
    place: Option<ProblemPlace>,
    /// The other places that have a part in it.
    notes: Vec<ProblemNote>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ProblemNote {
    message: String,
    place: Option<ProblemPlace>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ProblemPlace {
    file: String,
    line: usize,
    column: usize,
    start: usize,
    end: usize,
}

pub fn check(workshop: &Workshop, CheckRequest { drafts, text }: CheckRequest) -> Reply<Checked> {
    let Diagnostics { files, list } = match workshop.edited(&drafts) {
        Ok((game, _)) => lint::read(&game),
        Err(diagnostics) => diagnostics,
    };
    let problems = list.iter().take(MOST_PROBLEMS).map(|diagnostic| problem(&files, diagnostic)).collect();
    Ok(Checked { tokens: tokens(&text), problems })
}

fn tokens(text: &str) -> Vec<Token> {
    let (mut byte, mut unit) = (0, 0);
    let mut advance = |to: usize| {
        unit += text[byte..to].encode_utf16().count();
        byte = to;
        unit
    };
    let coloured = syntax::highlight(text).into_iter();
    coloured.map(|(range, class)| Token(advance(range.start), advance(range.end), class)).collect()
}

pub fn utf16_offset(text: &str, byte: u32) -> usize {
    text[..text.floor_char_boundary(byte as usize)].encode_utf16().count()
}

pub fn problem(files: &[SourceFile], diagnostic: &Diagnostic) -> Problem {
    let place = |span: Span| {
        let file = files.get(usize::from(span.file))?;
        let unit = |offset| utf16_offset(&file.text, offset);
        let (line, column) = file.line_and_column(span.start);
        Some(ProblemPlace { file: file.name.clone(), line, column, start: unit(span.start), end: unit(span.end) })
    };
    let hint = diagnostic.hint.as_ref().map_or(String::new(), |hint| format!(" ({})", hint.replace('\n', "; ")));
    Problem {
        is_error: diagnostic.severity == Severity::Error,
        message: format!("{}{hint}", diagnostic.message),
        place: diagnostic.span.and_then(place),
        notes: diagnostic
            .notes
            .iter()
            .map(|(span, message)| ProblemNote { message: message.clone(), place: place(*span) })
            .collect(),
    }
}
