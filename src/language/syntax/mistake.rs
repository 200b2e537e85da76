//! Says in plain words why the grammar skipped a clause or a statement.

use super::build::{SkipCause, Skipped};
use super::grammar::{self, ParseFailure, Rule};
use super::hint::{self, Mistake};
use super::mend::Prepared;
use super::token::{self, Token, TokenKind};
use model::ordering::Arrange;
use model::source::{Diagnostic, Span};

/// The error for one part that is left out of the tree.
pub fn describe(part: &Skipped, prepared: &Prepared, file: u16) -> Diagnostic {
    let rule = match &part.cause {
        SkipCause::Refused(error) => return error.clone(),
        SkipCause::Misfit(Rule::lone_item) if prepared.text[..part.range.start].trim_ascii().is_empty() => {
            Rule::lone_first_item
        }
        SkipCause::Misfit(rule) => *rule,
    };
    let text = &prepared.text[part.range.clone()];
    let error = match grammar::parse(rule, text) {
        Err(ParseFailure::Unexpected { offset, expected }) => {
            let tokens = token::tokens(text);
            let (before, after) = tokens.split_at(tokens.partition_point(|token| token.end() <= offset));
            let upcoming = after.iter().copied().find(Token::is_code);
            let is_statement = rule == Rule::lone_statement;
            Mistake { before, after, upcoming, expected: &expected, is_statement }.describe(offset, file)
        }
        Err(ParseFailure::OutOfStack { .. }) => out_of_stack(Span { file, start: 0, end: 0 }),
        Ok(_) => {
            let span = Span { file, start: 0, end: text.trim_end().len() as u32 };
            Diagnostic::error(span, "this runs on into the line below").hint("end it with `;`")
        }
    };
    let in_file = |offset: u32| prepared.original_offset(part.range.start + offset as usize) as u32;
    let span = error.span.map(|span| Span { file, start: in_file(span.start), end: in_file(span.end) });
    Diagnostic { span, ..error }
}

/// The error where the grammar could not even skip what is wrong.
pub fn of_whole_file(failure: &ParseFailure, prepared: &Prepared, file: u16) -> Diagnostic {
    let (ParseFailure::Unexpected { offset, .. } | ParseFailure::OutOfStack { offset }) = failure;
    let start = prepared.original_offset(*offset) as u32;
    let span = Span { file, start, end: start };
    match failure {
        ParseFailure::Unexpected { .. } => Diagnostic::error(span, "the file cannot be read from here on"),
        ParseFailure::OutOfStack { .. } => out_of_stack(span),
    }
}

/// The error where pest stops to keep the thread's stack from overflowing.
pub fn out_of_stack(span: Span) -> Diagnostic {
    Diagnostic::error(span, "the program ran out of stack while reading this")
        .hint("give it a larger stack, or nest less deeply by naming the inner parts with `let`")
}

impl Mistake<'_> {
    fn describe(&self, offset: usize, file: u16) -> Diagnostic {
        let found = self.after.first().filter(|token| token.is_code());
        // What is missing at the end of a line is marked just after that line's last word.
        let end = self.before.iter().rfind(|token| token.is_code()).map_or(offset, Token::end) as u32;
        let span = found.map_or(Span { file, start: end, end }, |token| token.span(file));
        if let Some(error) = hint::about_first_word(self, file) {
            return error;
        }
        if let Some((sign, hint)) = found.and_then(|found| Some((name_token(found), hint::foreign_sign(found.text)?))) {
            return Diagnostic::error(span, format!("{sign} is not part of the language")).hint(hint);
        }
        let found = found.map_or("nothing more".to_owned(), name_token);
        let error = Diagnostic::error(span, format!("expected {}, but found {found}", self.expectation()));
        Diagnostic { hint: hint::about_place(self), ..error }
    }

    fn expectation(&self) -> String {
        let mut things: Vec<String> = Vec::new();
        let wants_value = self.expects_value();
        for thing in self.expected.iter().filter_map(|&rule| name_rule(rule)).filter(|_| !wants_value) {
            if !things.contains(&thing) {
                things.push(thing);
            }
        }
        things.arrange_by_key(|thing| thing.starts_with("the end"));
        match things.split_last() {
            _ if self.expected.contains(&Rule::item) => "a rule or a declaration".to_owned(),
            None => "a value".to_owned(),
            Some((only, [])) => only.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
        }
    }

    pub fn expects_value(&self) -> bool {
        self.expected
            .iter()
            .any(|rule| matches!(rule, Rule::expression | Rule::bounds | Rule::argument | Rule::drawing))
    }

    /// The keywords that could have come.
    pub fn expected_words(&self) -> Vec<String> {
        let mut words: Vec<_> = self.expected.iter().filter_map(|&rule| grammar::keyword(rule)).collect();
        if self.expected.contains(&Rule::operator) {
            words.extend(["and", "or", "is", "in", "has", "where", "except", "mod", "can"].map(str::to_owned));
        }
        words
    }
}

/// What to call a rule that was expected. Operators could follow any value, so they go unsaid.
fn name_rule(rule: Rule) -> Option<String> {
    let words = match rule {
        Rule::name | Rule::names | Rule::pair | Rule::player => "a name",
        Rule::binder => "`NAME in SET`",
        Rule::trigger | Rule::event => "the name of an action or a move",
        Rule::call => "the name of a move",
        Rule::number => "a number",
        Rule::text => "a text in quotes",
        Rule::row => "a row such as `| name | cost |`",
        Rule::clause => "a clause",
        Rule::statement => "a statement",
        Rule::line_end | Rule::EOI => "the end of the line",
        Rule::open_brace | Rule::block => "`{`",
        Rule::close_brace => "`}`",
        Rule::open_paren => "`(`",
        Rule::close_paren => "`)`",
        Rule::close_bracket => "`]`",
        Rule::comma => "`,`",
        Rule::equals => "`=`",
        _ => return grammar::keyword(rule).map(|word| format!("`{word}`")),
    };
    Some(words.to_owned())
}

fn name_token(token: &Token) -> String {
    match (token.kind, token.text.chars().next()) {
        (TokenKind::Text | TokenKind::Drawing, _) => "a text".to_owned(),
        (TokenKind::Row, _) => "a row of a table".to_owned(),
        // These may be invisible, or look like another.
        (TokenKind::Sign, Some(sign)) if !sign.is_ascii_graphic() => format!("`{sign}` (U+{:04X})", u32::from(sign)),
        _ => format!("`{}`", &token.text[..token.text.floor_char_boundary(60)]),
    }
}
