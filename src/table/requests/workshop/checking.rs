//! Colours, errors and warnings for the editor, which counts in UTF-16 as JavaScript does.

use super::workbench::Workbench;
use crate::denial::Reply;
use crate::project::Drafts;
use authoring::lint;
use language::syntax;
use model::source::{Diagnostic, Diagnostics, Severity, SourceFile};
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_PROBLEMS: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckRequest {
    drafts: Drafts,
    /// The text to colour.
    text: String,
}

pub fn check(bench: &Workbench, CheckRequest { drafts, text }: CheckRequest) -> Reply<Value> {
    let Diagnostics { files, list } = match bench.edited(&drafts) {
        Ok((game, _)) => lint::read(&game),
        Err(diagnostics) => diagnostics,
    };
    let problems: Vec<Value> = list.iter().take(MOST_PROBLEMS).map(|diagnostic| problem(&files, diagnostic)).collect();
    Ok(json!({ "tokens": tokens(&text), "problems": problems }))
}

fn tokens(text: &str) -> Vec<Value> {
    let (mut byte, mut unit) = (0, 0);
    let mut advance = |to: usize| {
        unit += text[byte..to].encode_utf16().count();
        byte = to;
        unit
    };
    let coloured = syntax::highlight(text).into_iter();
    coloured.map(|(range, class)| json!([advance(range.start), advance(range.end), class])).collect()
}

pub fn utf16_offset(text: &str, byte: u32) -> usize {
    text[..text.floor_char_boundary(byte as usize)].encode_utf16().count()
}

fn problem(files: &[SourceFile], diagnostic: &Diagnostic) -> Value {
    let place = diagnostic.span.and_then(|span| {
        let file = files.get(usize::from(span.file))?;
        let unit = |offset| utf16_offset(&file.text, offset);
        let (line, column) = file.line_and_column(span.start);
        Some(json!({ "file": file.name, "line": line, "column": column, "start": unit(span.start), "end": unit(span.end) }))
    });
    let hint = diagnostic.hint.as_ref().map_or(String::new(), |hint| format!(" ({hint})"));
    json!({ "is_error": diagnostic.severity == Severity::Error, "message": format!("{}{hint}", diagnostic.message), "place": place })
}
