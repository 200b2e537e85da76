//! Splits any text, however broken, into tokens. Layout, formatting, highlighting and hints all start here.

use model::source::Span;
use pest::unicode::XID_CONTINUE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    Drawing,
    /// A line of a table, from its first bar on.
    Row,
    /// A text or a drawing with no closing quotes.
    Unclosed,
    Comment,
    Newline,
    Sign,
}

/// The words after which a line goes on.
const JOINING_WORDS: [&str; 12] =
    ["and", "or", "is", "in", "has", "where", "except", "mod", "of", "as", "then", "else"];
const JOINING_SIGNS: [&str; 12] = [",", "=", "!=", "<", "<=", ">", ">=", "..", "+", "-", "*", "/"];
/// The language's own signs of two characters, and those that people bring from other languages.
const DOUBLE_SIGNS: [&str; 14] = ["..", "<=", ">=", "!=", "==", "&&", "||", "//", "/*", "<>", "=>", "=<", "+=", "-="];

/// Every token of the text, in order. Only spaces are left out.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut list = Vec::new();
    let mut rest = text.trim_start_matches(is_space);
    while let Some(first) = rest.chars().next() {
        let may_be_row = list.last().is_none_or(|last: &Token| last.kind == TokenKind::Newline || last.text == "table");
        let (kind, length) = match first {
            '|' if may_be_row && !rest.starts_with("|| ") => {
                (TokenKind::Row, rest.split('\n').next().unwrap_or(rest).trim_end().len())
            }
            _ => measure(rest, first),
        };
        list.push(Token { kind, text: &rest[..length], start: text.len() - rest.len() });
        rest = rest[length..].trim_start_matches(is_space);
    }
    list
}

fn measure(rest: &str, first: char) -> (TokenKind, usize) {
    let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
    match first {
        '\n' => (TokenKind::Newline, 1),
        '#' => (TokenKind::Comment, until(|next| next == '\n')),
        '"' => match rest.strip_prefix(r#"""""#) {
            Some(inside) => {
                inside.find(r#"""""#).map_or((TokenKind::Unclosed, rest.len()), |end| (TokenKind::Drawing, end + 6))
            }
            None => measure_text(rest),
        },
        _ if XID_CONTINUE(first) => {
            let length = until(|next| !XID_CONTINUE(next));
            (
                if rest[..length].bytes().all(|byte| byte.is_ascii_digit()) {
                    TokenKind::Number
                } else {
                    TokenKind::Word
                },
                length,
            )
        }
        _ if DOUBLE_SIGNS.iter().any(|sign| rest.starts_with(sign)) => (TokenKind::Sign, 2),
        _ => (TokenKind::Sign, first.len_utf8()),
    }
}

fn measure_text(rest: &str) -> (TokenKind, usize) {
    let mut at = 1;
    loop {
        match &rest.as_bytes()[at..] {
            [b'\\', b'"' | b'\\', ..] => at += 2,
            [b'"', ..] => return (TokenKind::Text, at + 1),
            [] | [b'\n', ..] => return (TokenKind::Unclosed, at),
            _ => at += 1,
        }
    }
}

fn is_space(character: char) -> bool {
    character != '\n' && character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self, file: u16) -> Span {
        Span { file, start: self.start as u32, end: self.end() as u32 }
    }

    /// Whether it is more than a comment or a line break.
    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Comment | TokenKind::Newline)
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "{" | "(" | "[")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, "}" | ")" | "]")
    }

    /// Whether a line that ends with it goes on.
    pub fn joins_lines(&self) -> bool {
        JOINING_WORDS.contains(&self.text) || JOINING_SIGNS.contains(&self.text)
    }
}

/// Whether the token at `index` is the `{` of a test, whose steps are not in this grammar.
pub fn opens_test(tokens: &[Token], index: usize) -> bool {
    matches!(tokens[..=index], [.., word, name, brace] if word.text == "test" && name.kind == TokenKind::Text && brace.text == "{")
}
