//! What comes before the grammar: brackets are matched, nesting is bounded, and comments are set aside.

use super::MAX_NESTING;
use super::token::{Token, TokenKind, opens_test};
use model::ordering::Arrange;
use model::source::{Diagnostic, printable};
use std::collections::HashMap;

/// Reading stops at this many errors.
const MAX_ERRORS: usize = 1000;

/// The text as the grammar reads it, byte for byte in the same places. Comments, odd spaces and the line breaks
/// inside `( )` and `[ ]` are plain spaces. A line of a table is a bar and underscores.
pub fn prepare(text: &str, tokens: &[Token], file: u16) -> Result<String, Vec<Diagnostic>> {
    let mut prepared = String::with_capacity(text.len());
    let mut brackets = Brackets { text, file, ..Brackets::default() };
    for (index, token) in tokens.iter().enumerate() {
        brackets.read(tokens, index).map_err(|too_deep| vec![too_deep])?;
        if brackets.errors.len() >= MAX_ERRORS {
            return Err(brackets.errors);
        }
        if token.is_code() || token.kind == TokenKind::Newline && !brackets.joins_lines() {
            prepared.extend(std::iter::repeat_n(' ', token.start - prepared.len()));
            match token.kind {
                TokenKind::Row => {
                    prepared.extend(['|'].into_iter().chain(std::iter::repeat_n('_', token.text.len() - 1)))
                }
                _ => prepared.push_str(token.text),
            }
        }
    }
    let errors = brackets.finish();
    if errors.is_empty() { Ok(prepared) } else { Err(errors) }
}

/// The `##` lines above each line of code, by the offset at which that code starts.
pub fn documentation(tokens: &[Token]) -> HashMap<usize, String> {
    let mut docs = HashMap::new();
    let mut lines = Vec::new();
    for line in tokens.split(|token| token.kind == TokenKind::Newline) {
        match line.first() {
            Some(first) if first.kind == TokenKind::Comment => {
                lines.extend(first.text.strip_prefix("##").map(str::trim))
            }
            Some(first) if !lines.is_empty() => {
                docs.insert(first.start, printable(&std::mem::take(&mut lines).join("\n")));
            }
            _ => lines.clear(),
        }
    }
    docs
}

#[derive(Default)]
struct Brackets<'a> {
    text: &'a str,
    file: u16,
    /// The open brackets, and each `if` or `total` of the present line, as the grammar recurses on those too.
    open: Vec<Token<'a>>,
    /// How many were open outside the test that is being read.
    test_depth: Option<usize>,
    previous: Option<Token<'a>>,
    /// The first pair of braces that do not line up, where a missing one most likely belongs.
    misaligned: Option<(Token<'a>, Token<'a>)>,
    errors: Vec<Diagnostic>,
}

impl<'a> Brackets<'a> {
    fn read(&mut self, tokens: &[Token<'a>], index: usize) -> Result<(), Diagnostic> {
        let token = tokens[index];
        if !token.is_code() {
            return Ok(());
        }
        let previous = self.previous.replace(token);
        let is_new_line = index > 0 && tokens[index - 1].kind == TokenKind::Newline;
        let goes_on = self.joins_lines()
            || matches!(token.text, "then" | "else")
            || previous.is_some_and(|last| last.joins_lines() || matches!(last.text, "not" | "no"));
        if is_new_line && !goes_on || token.closes() || matches!(token.text, "," | ";" | "{") {
            self.open.truncate(self.open.iter().rposition(Token::opens).map_or(0, |bracket| bracket + 1));
        }
        match token.text {
            _ if token.kind == TokenKind::Unclosed => self.errors.push(unclosed_text(token, self.file)),
            "{" | "}" => self.brace(token, opens_test(tokens, index)),
            _ if self.test_depth.is_some() => {}
            "if" if previous.is_some_and(|last| last.text == "else") => {}
            "(" | "[" | "if" | "total" => self.open.push(token),
            ")" | "]" => self.close(token),
            _ => {}
        }
        if self.open.len() > MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} deep");
            return Err(Diagnostic::error(token.span(self.file), message).hint("give the inner parts names with `let`"));
        }
        Ok(())
    }

    fn joins_lines(&self) -> bool {
        self.open.iter().rfind(|token| token.opens()).is_some_and(|bracket| bracket.text != "{")
    }

    fn brace(&mut self, brace: Token<'a>, is_test: bool) {
        while let Some(inner) = self.open.pop_if(|inner| inner.text != "{") {
            self.never_closed(inner);
        }
        if brace.opens() {
            self.test_depth = self.test_depth.or(is_test.then_some(self.open.len()));
            self.open.push(brace);
        } else {
            self.close(brace);
            self.test_depth = self.test_depth.filter(|&depth| depth < self.open.len());
        }
    }

    fn close(&mut self, closer: Token<'a>) {
        let span = closer.span(self.file);
        match self.open.pop_if(|opener| opener.text != "{" || closer.text == "}") {
            Some(opener) if partner(opener) != closer.text => {
                let message = format!("expected `{}`, but found `{}`", partner(opener), closer.text);
                self.errors.push(Diagnostic::error(span, message).note(opener.span(self.file), "to close this"));
            }
            Some(opener) if closer.text == "}" && self.misaligned.is_none() => {
                let depth = self.indentation(closer);
                let starts_line = self.text.as_bytes()[..closer.start - depth.min(closer.start)].ends_with(b"\n");
                self.misaligned = (starts_line && depth != self.indentation(opener)).then_some((opener, closer));
            }
            Some(_) => {}
            None => {
                let error = Diagnostic::error(span, format!("this `{}` closes nothing", closer.text));
                self.errors.push(match self.misaligned.filter(|_| closer.text == "}") {
                    Some((_, early)) => error.note(early.span(self.file), "is the `{` for this one missing?"),
                    None => error.hint("remove it, or add the bracket that it should close"),
                });
            }
        }
    }

    /// How far the token's line is indented. Only the line's last 200 bytes are searched, to keep this linear.
    fn indentation(&self, token: Token) -> usize {
        let before = &self.text[self.text.floor_char_boundary(token.start.saturating_sub(200))..token.start];
        before.rsplit('\n').next().unwrap_or("").bytes().take_while(u8::is_ascii_whitespace).count()
    }

    fn never_closed(&mut self, opener: Token<'a>) {
        if opener.opens() {
            let error = Diagnostic::error(opener.span(self.file), format!("this `{}` is never closed", opener.text));
            self.errors.push(error.hint(format!("add a `{}` where it should end", partner(opener))));
        }
    }

    fn finish(mut self) -> Vec<Diagnostic> {
        // An unclosed text has swallowed the brackets after it, so what is said about brackets would mislead.
        let is_about_text =
            |error: &Diagnostic| error.span.is_some_and(|span| self.text[span.start as usize..].starts_with('"'));
        if self.errors.iter().any(is_about_text) {
            self.errors.retain(is_about_text);
            return self.errors;
        }
        while let Some(opener) = self.open.pop() {
            let likelier = self.misaligned.take_if(|(inner, _)| opener.text == "{" && inner.start > opener.start);
            self.never_closed(likelier.map_or(opener, |(inner, _)| inner));
        }
        self.errors.arrange_by_key(|error| error.span);
        self.errors
    }
}

fn partner(opener: Token) -> &'static str {
    match opener.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn unclosed_text(token: Token, file: u16) -> Diagnostic {
    if token.text.starts_with(r#"""""#) {
        let quotes = Token { text: &token.text[..3], ..token };
        return Diagnostic::error(quotes.span(file), "this drawing is never closed").hint(r#"end it with `"""`"#);
    }
    let error = Diagnostic::error(token.span(file), "this text has no closing quote");
    if token.text.contains(['“', '”']) {
        error.hint("a curly quote does not close a text: type a straight `\"`")
    } else {
        error.hint("end it with `\"` on the same line")
    }
}
