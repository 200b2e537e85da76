//! Completion, hover, go-to-definition and the reference for the editor, which counts in UTF-16.

use super::checking::utf16_offset;
use super::workbench::Workbench;
use crate::denial::Reply;
use crate::project::Drafts;
use authoring::assist::{Analysis, Completions, reference};
use authoring::explain;
use model::source::{SourceFile, Span, clean};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CursorRequest {
    drafts: Drafts,
    name: String,
    text: String,
    offset: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReferenceRequest {
    drafts: Drafts,
}

pub fn complete(bench: &Workbench, request: CursorRequest) -> Reply<Value> {
    let (analysis, offset) = request.analyse(bench);
    let Completions { word, items } = analysis.completions(offset);
    let word = Span { file: analysis.file, start: word.start as u32, end: word.end as u32 };
    Ok(json!({ "word": place(&analysis, word), "items": items }))
}

pub fn explain(bench: &Workbench, request: CursorRequest) -> Reply<Value> {
    let (analysis, offset) = request.analyse(bench);
    let definition = analysis.definition(offset).map(|span| place(&analysis, span));
    let hover = analysis.hover(offset);
    Ok(hover
        .map(|hover| json!({ "word": place(&analysis, hover.word), "about": hover, "definition": definition }))
        .into())
}

/// The game's own names are those of its saved files while the drafts do not load.
pub fn reference(bench: &Workbench, ReferenceRequest { drafts }: ReferenceRequest) -> Reply<Value> {
    let game = bench.edited(&drafts).or_else(|_| bench.edited(&Drafts::new()));
    let names = game.map(|(game, _)| explain::hooks(&game)).unwrap_or_default();
    Ok(json!({ "entries": reference::entries().collect::<Vec<_>>(), "names": names }))
}

impl CursorRequest {
    /// With the offset in bytes.
    fn analyse(self, bench: &Workbench) -> (Analysis, usize) {
        let (text, mut units) = (clean(&self.text), 0);
        let is_past = |(_, letter): &(usize, char)| {
            units += letter.len_utf16();
            units > self.offset
        };
        let offset = text.char_indices().find(is_past).map_or(text.len(), |(offset, _)| offset);
        let sources = bench.project.sources_so_far(bench.folder, &bench.recipe, &self.drafts);
        (Analysis::new(sources, SourceFile { name: self.name, text }), offset)
    }
}

fn place(analysis: &Analysis, span: Span) -> Value {
    let SourceFile { name, text } = analysis.source(span.file);
    json!({ "file": name, "start": utf16_offset(text, span.start), "end": utf16_offset(text, span.end) })
}
