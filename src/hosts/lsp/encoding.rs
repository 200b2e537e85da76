//! The answers, in the protocol's own shapes and numbers.

use super::places::LineIndex;
use authoring::assist::{Category, Completion, Heading, Hover};
use language::syntax::{self, Class};
use serde_json::{Value, json};

pub const TOKEN_TYPES: [(Class, &str); 7] = [
    (Class::Keyword, "keyword"),
    (Class::Name, "variable"),
    (Class::Call, "function"),
    (Class::Number, "number"),
    (Class::Text, "string"),
    (Class::Comment, "comment"),
    (Class::Doc, "comment"),
];

/// A `CompletionItemKind` and a `SymbolKind`.
struct Icons {
    completion: u8,
    symbol: u8,
}

fn icons(category: Category) -> Icons {
    let (completion, symbol) = match category {
        Category::Game => (9, 2),
        Category::Rule => (7, 5),
        Category::Word => (20, 22),
        Category::Variable => (6, 13),
        Category::Definition => (21, 14),
        Category::Action | Category::Test => (3, 12),
        Category::Move => (2, 6),
        Category::Event => (23, 24),
        Category::Keyword => (14, 20),
    };
    Icons { completion, symbol }
}

pub fn completion(item: &Completion, rank: usize, range: &Value) -> Value {
    json!({
        "label": item.word,
        "kind": icons(item.category).completion,
        "detail": item.detail,
        "documentation": item.doc,
        "sortText": format!("{rank:05}"),
        "textEdit": { "range": range, "newText": item.word },
    })
}

pub fn symbol(heading: &Heading, lines: &LineIndex) -> Value {
    json!({
        // The protocol forbids an empty name.
        "name": if heading.title.trim().is_empty() { "\"\"" } else { &heading.title },
        "kind": icons(heading.category).symbol,
        "range": lines.span(heading.whole),
        "selectionRange": lines.span(heading.name),
        "children": heading.parts.iter().map(|part| symbol(part, lines)).collect::<Value>(),
    })
}

pub fn hover(hover: &Hover) -> Value {
    let fence = "`".repeat(3 + hover.code.matches('`').count());
    let code =
        if hover.code.is_empty() { String::new() } else { format!("{fence}houserules\n{}\n{fence}", hover.code) };
    let hooks: String = hover.hooks.iter().map(|hook| format!("\n- {}", as_text(hook))).collect();
    let hooks = if hooks.is_empty() { hooks } else { format!("Hooked by:\n{hooks}") };
    let mut parts = vec![code, as_text(&hover.doc), as_text(&hover.summary), hooks];
    parts.retain(|part| !part.is_empty());
    json!({ "kind": "markdown", "value": parts.join("\n\n") })
}

/// Only `code` keeps its meaning, so that a rule's text can make no link or picture.
fn as_text(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    let escape = |letter: char| if "\\*_[]<>&#|~".contains(letter) { format!("\\{letter}") } else { letter.into() };
    let written = parts.iter().enumerate().map(|(index, part)| match index % 2 == 1 && index + 1 < parts.len() {
        true if !part.is_empty() => format!("`{}`", part.replace('\n', " ")),
        _ => part.chars().map(escape).collect(),
    });
    written.collect()
}

/// Five numbers for each line of each token, counted from the one before.
pub fn tokens(text: &str) -> Vec<usize> {
    let lines = LineIndex::new(text);
    let (mut numbers, mut last) = (Vec::new(), lines.position(0));
    for (range, class) in syntax::highlight(text) {
        let Some(kind) = TOKEN_TYPES.iter().position(|(known, _)| *known == class) else { continue };
        let mut start = range.start;
        for part in text[range].split('\n') {
            let here = lines.position(start);
            let column = here.character - if here.line == last.line { last.character } else { 0 };
            numbers.extend([here.line - last.line, column, part.encode_utf16().count(), kind, 0]);
            (last, start) = (here, start + part.len() + 1);
        }
    }
    numbers
}
