//! What a tree remembers of the text that was left out of it, so that one mistake gives one error.

use super::ast::File;
use super::mend::merged;
use super::token::{Token, TokenKind, tokens};
use model::source::{Diagnostic, SourceFile, Span, suggest};
use std::ops::Range;

/// The words that change which files or rules are loaded.
const OUTLINE_WORDS: [&str; 3] = ["include", "extends", "overrides"];

/// Notes in the tree the words in some parts of its file.
pub fn note(tree: &mut File, tokens: &[Token], ranges: Vec<Range<usize>>) {
    for range in merged(ranges) {
        let from = tokens.partition_point(|token| token.start < range.start);
        let inside = tokens[from..].iter().take_while(|token| token.start < range.end);
        for (index, word) in inside.enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
            // The first word may be the one that is misspelt.
            let opens_outline = index == 0 && suggest(word.text, OUTLINE_WORDS).is_some();
            let opens_game = index == 0 && tree.game.is_none() && suggest(word.text, ["game"]).is_some();
            tree.is_outline_unread |= opens_outline || opens_game || OUTLINE_WORDS.contains(&word.text);
            tree.unread_names.insert(word.text.to_owned());
        }
    }
}

/// Whether an error that a later stage found in trees with mistakes might go away once those are mended.
pub fn may_follow_from_mistakes<'a>(
    error: &Diagnostic,
    sources: &[SourceFile],
    trees: impl IntoIterator<Item = &'a File>,
) -> bool {
    let text = |span: Span| sources.get(usize::from(span.file))?.text.get(span.start as usize..span.end as usize);
    // An error with no text of its own says that something is missing.
    let Some(marked) = error.span.and_then(text).filter(|marked| !marked.is_empty()) else { return true };
    let words = tokens(marked);
    trees
        .into_iter()
        .any(|tree| tree.is_outline_unread || words.iter().any(|word| tree.unread_names.contains(word.text)))
}
