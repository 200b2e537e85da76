//! The answers, in the protocol's own shapes.

use super::places::LineIndex;
use authoring::assist::{Category, Completion, Heading, Hover};
use language::syntax::{self, Class};
use lsp_types::{CompletionItemKind, MarkupKind, Range, SemanticToken, SemanticTokenType, SemanticTokens, SymbolKind};
use serde_json::{Value, json};

pub const TOKEN_TYPES: [(Class, SemanticTokenType); 7] = [
    (Class::Keyword, SemanticTokenType::KEYWORD),
    (Class::Name, SemanticTokenType::VARIABLE),
    (Class::Call, SemanticTokenType::FUNCTION),
    (Class::Number, SemanticTokenType::NUMBER),
    (Class::Text, SemanticTokenType::STRING),
    (Class::Comment, SemanticTokenType::COMMENT),
    (Class::Doc, SemanticTokenType::COMMENT),
];

fn icons(category: Category) -> (CompletionItemKind, SymbolKind) {
    match category {
        Category::Game => (CompletionItemKind::MODULE, SymbolKind::MODULE),
        Category::Rule => (CompletionItemKind::CLASS, SymbolKind::CLASS),
        Category::Word => (CompletionItemKind::ENUM_MEMBER, SymbolKind::ENUM_MEMBER),
        Category::Variable => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
        Category::Definition => (CompletionItemKind::CONSTANT, SymbolKind::CONSTANT),
        Category::Action | Category::Test => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Category::Move => (CompletionItemKind::METHOD, SymbolKind::METHOD),
        Category::Event => (CompletionItemKind::EVENT, SymbolKind::EVENT),
        Category::Keyword => (CompletionItemKind::KEYWORD, SymbolKind::KEY),
    }
}

pub fn completion(item: &Completion, rank: usize, range: Range) -> Value {
    json!({
        "label": item.word,
        "kind": icons(item.category).0,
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
        "kind": icons(heading.category).1,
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
    json!({ "kind": MarkupKind::Markdown, "value": parts.join("\n\n") })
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

/// One for each line of each token, placed by the one before.
pub fn tokens(text: &str) -> SemanticTokens {
    let lines = LineIndex::new(text);
    let (mut data, mut last) = (Vec::new(), lines.position(0));
    for (range, class) in syntax::highlight(text) {
        let Some(kind) = TOKEN_TYPES.iter().position(|(known, _)| *known == class) else { continue };
        let mut start = range.start;
        for part in text[range].split('\n') {
            let here = lines.position(start);
            let column = here.character - if here.line == last.line { last.character } else { 0 };
            data.push(SemanticToken {
                delta_line: here.line - last.line,
                delta_start: column,
                length: part.encode_utf16().count() as u32,
                token_type: kind as u32,
                token_modifiers_bitset: 0,
            });
            (last, start) = (here, start + part.len() + 1);
        }
    }
    SemanticTokens { result_id: None, data }
}
