//! Completion, hover, go-to-definition and the reference for the editor, which counts in UTF-16.

use super::checking::utf16_offset;
use crate::denial::Reply;
use crate::project::TextsByName;
use crate::workshop::{DraftsRequest, Workshop};
use authoring::assist::{Analysis, Completion, Completions, Hover, reference};
use authoring::explain;
use model::source::{SourceFile, Span, clean};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct CursorRequest {
    drafts: TextsByName,
    name: String,
    text: String,
    offset: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CompletionList {
    /// What has been typed of the word.
    word: TextPlace,
    #[cfg_attr(test, ts(type = "Formats.Completion[]"))]
    items: Vec<Completion>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    word: TextPlace,
    #[cfg_attr(test, ts(type = "Formats.Hover"))]
    about: Hover,
    definition: Option<TextPlace>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TextPlace {
    file: String,
    start: usize,
    end: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reference {
    #[cfg_attr(test, ts(type = "Formats.ReferenceEntry[]"))]
    entries: Vec<reference::Entry>,
    /// What the game gives a house rule to hook.
    names: String,
}

pub fn complete(workshop: &Workshop, request: CursorRequest) -> Reply<CompletionList> {
    let (analysis, offset) = request.analyse(workshop);
    let Completions { word, mut items } = analysis.completions(offset);
    items.retain(|_| !analysis.source(analysis.file).is_attachment());
    let word = Span { file: analysis.file, start: word.start as u32, end: word.end as u32 };
    Ok(CompletionList { word: place(&analysis, word), items })
}

pub fn explain(workshop: &Workshop, request: CursorRequest) -> Reply<Option<Explanation>> {
    let (analysis, offset) = request.analyse(workshop);
    let definition = analysis.definition(offset).map(|span| place(&analysis, span));
    Ok(analysis.hover(offset).map(|about| Explanation { word: place(&analysis, about.word), about, definition }))
}

/// The game's own names are those of its saved files while the drafts do not load.
pub fn reference(workshop: &Workshop, DraftsRequest { drafts }: DraftsRequest) -> Reply<Reference> {
    let game = workshop.edited(&drafts).or_else(|_| workshop.edited(&TextsByName::new()));
    let names = game.map(|(game, _)| explain::hooks(&game)).unwrap_or_default();
    Ok(Reference { entries: reference::manual().collect(), names })
}

impl CursorRequest {
    /// With the offset in bytes.
    fn analyse(self, workshop: &Workshop) -> (Analysis, usize) {
        let (text, mut units) = (clean(&self.text), 0);
        let is_past = |(_, letter): &(usize, char)| {
            units += letter.len_utf16();
            units > self.offset
        };
        let offset = text.char_indices().find(is_past).map_or(text.len(), |(offset, _)| offset);
        let sources = workshop.project.sources_so_far(workshop.folder, &workshop.recipe, &self.drafts);
        (Analysis::new(sources, SourceFile { name: self.name, text }), offset)
    }
}

fn place(analysis: &Analysis, span: Span) -> TextPlace {
    let SourceFile { name, text } = analysis.source(span.file);
    TextPlace { file: name.clone(), start: utf16_offset(text, span.start), end: utf16_offset(text, span.end) }
}
