//! Says what each part of a text is, for an editor to colour.

use super::grammar::{self, Rule};
use super::token::{Token, TokenKind, tokens};
use super::{MAX_FILE_BYTES, mend};
use model::ordering::IntoTree;
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;

/// What a part of a rule file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Keyword,
    Name,
    /// A name with values in brackets after it.
    Call,
    Number,
    Text,
    Comment,
    /// A `##` comment.
    Doc,
    Sign,
}

impl Class {
    pub fn is_name(self) -> bool {
        matches!(self, Self::Name | Self::Call)
    }
}

/// The byte range and class of everything but spaces, in order. It takes any text, however broken.
pub fn highlight(text: &str) -> Vec<(Range<usize>, Class)> {
    let tokens = tokens(text);
    let keywords = keyword_starts(text, &tokens).unwrap_or_else(|| likely_keyword_starts(&tokens).collect());
    let classify = |token: &Token| match token.kind {
        TokenKind::Word if keywords.contains(&token.start) => Class::Keyword,
        TokenKind::Word if text[token.end()..].starts_with('(') => Class::Call,
        TokenKind::Word => Class::Name,
        TokenKind::Number => Class::Number,
        TokenKind::Text | TokenKind::Drawing | TokenKind::Row | TokenKind::Unclosed => Class::Text,
        TokenKind::Comment if token.text.starts_with("##") => Class::Doc,
        TokenKind::Comment => Class::Comment,
        TokenKind::Sign | TokenKind::Newline => Class::Sign,
    };
    let visible = tokens.iter().filter(|token| token.kind != TokenKind::Newline);
    visible.map(|token| (token.start..token.end(), classify(token))).collect()
}

/// Only the grammar can tell the `to` of `go(piece, to)` from that of `add 1 to passes`.
fn keyword_starts(text: &str, tokens: &[Token]) -> Option<BTreeSet<usize>> {
    let prepared = mend::prepare(text, tokens, 0).0.filter(|_| text.len() <= MAX_FILE_BYTES)?;
    let mut starts: BTreeSet<_> = tokens.iter().map(|token| token.start).into_tree();
    let likely: BTreeSet<_> = likely_keyword_starts(tokens).into_tree();
    for pair in grammar::parse(Rule::file, &prepared.text).ok()?.flatten() {
        let range = prepared.original_range(&(pair.as_span().start()..pair.as_span().end()));
        let is_name: &dyn Fn(&usize) -> bool = match pair.as_rule() {
            Rule::name => &|_| true,
            // A test's step is in another grammar. Its first word is its keyword, unless that names who gives up.
            Rule::step if matches!(pair.as_str().split_whitespace().nth(1), Some("resigns" | "runs")) => {
                &|&start| start == range.start
            }
            Rule::step => &|&start| start > range.start,
            Rule::unread => &|start| !likely.contains(start),
            _ => continue,
        };
        starts.extract_if(range.clone(), is_name).for_each(drop);
    }
    Some(starts)
}

/// For text that the grammar cannot read.
fn likely_keyword_starts(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let keywords = grammar::keywords();
    tokens.iter().filter(move |token| keywords.contains(token.text)).map(|token| token.start)
}
