//! Makes a half-written file fit for the grammar: what was left open is closed, going by the indentation.

use super::layout;
use super::token::{Token, TokenKind, tokens};
use model::ordering::Arrange;
use model::source::Diagnostic;
use std::ops::Range;

/// Stands in for a bracket or a text that is wrong. It fits no rule, so the grammar skips its clause or statement.
const MISFIT: u8 = b'?';

/// The text that the grammar reads.
pub struct Prepared {
    pub text: String,
    /// Where in `text` each `}` that the file lacks was put, in rising order.
    added_braces: Vec<usize>,
    /// The parts of the file that may not say what was meant, in rising order and apart.
    pub mended: Vec<Range<usize>>,
}

impl Prepared {
    /// The place in the file of a place in the prepared text.
    pub fn original_offset(&self, offset: usize) -> usize {
        offset - self.added_braces.partition_point(|&brace| brace < offset)
    }

    pub fn original_range(&self, range: &Range<usize>) -> Range<usize> {
        self.original_offset(range.start)..self.original_offset(range.end)
    }

    /// Whether a part of the file touches something that was mended, and so has its error already.
    pub fn is_mended(&self, range: &Range<usize>) -> bool {
        let next = self.mended.partition_point(|mended| mended.end <= range.start);
        self.mended.get(next).is_some_and(|mended| mended.start < range.end)
    }
}

/// The prepared text, unless it nests too deeply, and the errors in its brackets and texts.
pub fn prepare(text: &str, original: &[Token], file: u16) -> (Option<Prepared>, Vec<Diagnostic>) {
    let errors = match layout::prepare(text, original, file) {
        Ok(text) => return (Some(Prepared { text, added_braces: Vec::new(), mended: Vec::new() }), Vec::new()),
        Err(errors) => errors,
    };
    let mut mender = Mender { bytes: text.into(), mended: Vec::new() };
    mender.end_drawing(text, original);
    let text = mender.text();
    mender.blank_comments_and_open_texts(&tokens(&text));
    let text = mender.text();
    mender.spoil_lone_brackets(&text);
    let mut text = mender.text();
    let missing = mender.match_braces(&text);
    text = with_braces(&mender.text(), &missing);
    let added_braces = missing.iter().enumerate().map(|(earlier, offset)| offset + earlier).collect();
    let text = layout::prepare(&text, &tokens(&text), file).ok();
    (text.map(|text| Prepared { text, added_braces, mended: merged(mender.mended) }), errors)
}

/// The same bytes, as ranges in rising order that do not overlap.
pub fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.arrange_by_key(|range| range.start);
    let mut apart: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match apart.last_mut().filter(|last| range.start < last.end) {
            Some(last) => last.end = last.end.max(range.end),
            None => apart.push(range),
        }
    }
    apart
}

/// Overwrites whole tokens, so that everything else stays in its place.
struct Mender {
    bytes: Vec<u8>,
    mended: Vec<Range<usize>>,
}

/// A line that holds some code.
struct CodeLine<'a> {
    indentation: usize,
    tokens: &'a [Token<'a>],
}

/// A `{` that is not yet closed.
struct OpenBlock {
    /// Of the clause or statement that it belongs to.
    indentation: usize,
    /// Of the first line inside it.
    inner: Option<usize>,
}

impl Mender {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    fn spoil(&mut self, range: Range<usize>) {
        self.bytes[range.clone()].fill(b' ');
        self.bytes[range.start] = MISFIT;
        self.mended.push(range);
    }

    fn doubt_everything(&mut self) {
        self.mended.push(0..self.bytes.len());
    }

    /// An open drawing takes the next one's opening quotes for its end, so the last may not be the one at fault.
    fn end_drawing(&mut self, text: &str, tokens: &[Token]) {
        let is_open = |last: &&Token| last.kind == TokenKind::Unclosed && last.text.starts_with(r#"""""#);
        let Some(last) = tokens.last().filter(is_open) else { return };
        let runs_on = |token: &&Token| token.kind == TokenKind::Drawing && end_of_picture(text, token) < token.end();
        let drawing = tokens.iter().find(runs_on).unwrap_or(last);
        self.spoil(drawing.start..end_of_picture(text, drawing));
        if drawing != last {
            self.doubt_everything();
        }
    }

    fn blank_comments_and_open_texts(&mut self, tokens: &[Token]) {
        for token in tokens {
            match token.kind {
                TokenKind::Comment => self.bytes[token.start..token.end()].fill(b' '),
                TokenKind::Unclosed => self.spoil(token.start..token.end()),
                _ => {}
            }
        }
    }

    /// Spoils each `(`, `[`, `)` and `]` that has no partner. After one, the lines that are further in go with it.
    fn spoil_lone_brackets(&mut self, text: &str) {
        let tokens = tokens(text);
        let (mut open, mut lone): (Vec<Token>, Vec<Token>) = Default::default();
        for &token in &tokens {
            match token.text {
                "{" | "}" => lone.append(&mut open),
                "(" | "[" => open.push(token),
                ")" | "]" => match open.pop() {
                    Some(opener) if (opener.text == "(") == (token.text == ")") => {}
                    opener => lone.extend(opener.into_iter().chain([token])),
                },
                _ => {}
            }
        }
        for token in lone.iter().chain(&open) {
            self.spoil(token.start..token.end());
        }
        let mut spoilt_indentation = None;
        let mut previous_end = 0;
        for line in code_lines(&tokens) {
            spoilt_indentation = spoilt_indentation.filter(|&spoilt| line.indentation > spoilt);
            if spoilt_indentation.is_some() && line.tokens[0].text != "}" {
                self.bytes[previous_end..line.tokens[0].start].fill(b' ');
            }
            for token in line.tokens {
                if matches!(token.text, "{" | "}") {
                    spoilt_indentation = None;
                } else if token.opens() && self.bytes[token.start] == MISFIT {
                    spoilt_indentation = spoilt_indentation.or(Some(line.indentation));
                }
                previous_end = token.end();
            }
        }
    }

    /// Blanks each `}` that closes nothing, and gives the places at which one is missing.
    fn match_braces(&mut self, text: &str) -> Vec<usize> {
        let tokens = tokens(text);
        let (mut surplus, mut lowest) = (0, 0);
        for token in &tokens {
            surplus += isize::from(token.text == "{") - isize::from(token.text == "}");
            lowest = lowest.min(surplus);
        }
        if (surplus, lowest) == (0, 0) {
            return Vec::new();
        }
        let mut open: Vec<OpenBlock> = Vec::new();
        // The last line, the last one before it that is further out, and so on.
        let mut outline: Vec<CodeLine> = Vec::new();
        let (mut missing, mut strays, mut previous_end) = (Vec::new(), 0, 0);
        for line in code_lines(&tokens) {
            let (first, indentation) = (line.tokens[0], line.indentation);
            while open.pop_if(|block| block.indentation >= indentation + usize::from(first.text == "}")).is_some() {
                missing.push(previous_end);
            }
            while outline.pop_if(|earlier| earlier.indentation > indentation).is_some() {}
            let head = outline.pop_if(|earlier| earlier.indentation == indentation);
            // A block may open on a line that goes on from another, and is further in than its clause.
            let own = open.last_mut().map_or(0, |block| *block.inner.get_or_insert(indentation)).min(indentation);
            for token in line.tokens {
                let fits = |block: &mut OpenBlock| *token != first || block.indentation == indentation;
                if token.text == "{" {
                    open.push(OpenBlock { indentation: own, inner: None });
                } else if token.text == "}" && open.pop_if(fits).is_none() {
                    // The line that lacks the `{` is most likely the last one that is as far in.
                    let start = head.as_ref().filter(|_| *token == first).map_or(first, |head| head.tokens[0]).start;
                    self.bytes[token.start] = b' ';
                    self.mended.push(start..token.end());
                    strays += 1;
                }
                previous_end = token.end();
            }
            outline.push(line);
        }
        missing.extend(open.iter().map(|_| previous_end));
        // More changes than the count of braces calls for: the indentation is no guide.
        if missing.len() + strays > surplus.unsigned_abs() {
            self.doubt_everything();
        }
        missing
    }
}

fn code_lines<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = CodeLine<'a>> {
    let mut line_start = 0;
    tokens.split_inclusive(|token| token.kind == TokenKind::Newline).filter_map(move |line| {
        let indentation = line[0].start - std::mem::replace(&mut line_start, line[line.len() - 1].end());
        let code = line.iter().take_while(|token| token.is_code()).count();
        (code > 0).then(|| CodeLine { indentation, tokens: &line[..code] })
    })
}

/// Where a drawing would end if it had no closing quotes: before the next line of code that is no further in.
fn end_of_picture(text: &str, drawing: &Token) -> usize {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let Some(first_break) = drawing.text.find('\n') else { return drawing.end() };
    let own = indentation(text[..drawing.start].rsplit('\n').next().unwrap_or_default());
    let mut end = drawing.start + first_break;
    for line in drawing.text[first_break + 1..].split('\n') {
        let is_code = line.trim_start().starts_with(|first: char| first.is_alphabetic() || first == '}');
        if is_code && indentation(line) <= own {
            break;
        }
        end += 1 + line.len();
    }
    end
}

fn with_braces(text: &str, places: &[usize]) -> String {
    let starts = std::iter::once(0).chain(places.iter().copied());
    let ends = places.iter().copied().chain([text.len()]);
    starts.zip(ends).map(|(start, end)| &text[start..end]).collect::<Vec<_>>().join("}")
}
