//! What is wrong with an open file: all that `check` finds without playing.

use super::context;
use crate::lint;
use crate::testing::editing;
use game::Game;
use game::load::Workspace;
use language::syntax;
use model::source::{Diagnostic, Diagnostics, Severity, SourceFile, Span};
use std::path::Path;

/// Every diagnostic has a place in the first file, which is the open one. Notes may lie in the others.
pub fn problems(workspace: &Workspace, path: &Path, text: &str) -> Diagnostics {
    let parsed = syntax::parse(text, 0);
    let choice = context::choice_for(workspace, path, text, &parsed.tree);
    let Diagnostics { files, list } = match workspace.sources(&choice).and_then(|sources| Game::compile(sources.recipe))
    {
        Ok(game) => lint::read(&game),
        Err(errors) => errors,
    };
    let own = files.iter().position(|file| file.text == text);
    let renumber = |span: Span| Span { file: if Some(span.file.into()) == own { 0 } else { span.file + 1 }, ..span };
    let mut list: Vec<Diagnostic> = list.into_iter().filter_map(|found| brought_home(found, renumber)).collect();
    if own.is_none() {
        list.extend(parsed.errors);
    }
    list.extend(editing::mistakes(&parsed.tree));
    let open = SourceFile { name: path.to_string_lossy().into(), text: text.into() };
    Diagnostics { files: [open].into_iter().chain(files).collect(), list }
}

/// An error in another file stops this one too, so it is shown here. Another file's warning is not.
fn brought_home(mut found: Diagnostic, renumber: impl Fn(Span) -> Span) -> Option<Diagnostic> {
    found.notes.iter_mut().for_each(|(span, _)| *span = renumber(*span));
    found.span = found.span.map(renumber);
    if found.span.is_some_and(|span| span.file == 0) {
        return Some(found);
    }
    let noted = found.notes.iter().position(|(span, _)| span.file == 0).map(|index| found.notes.remove(index).0);
    if noted.is_none() && found.severity != Severity::Error {
        return None;
    }
    if let Some(elsewhere) = found.span.replace(noted.unwrap_or_default()) {
        found.message.insert_str(0, if noted.is_some() { "" } else { "in another file of this game: " });
        found.notes.push((elsewhere, "it shows here".into()));
    }
    Some(found)
}
