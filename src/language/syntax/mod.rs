//! From text to a syntax tree.

pub mod ast;
mod build;
mod csv;
mod cursor;
mod format;
mod grammar;
mod highlight;
mod hint;
mod layout;
mod mend;
mod mistake;
mod moves;
mod name;
mod recent;
mod sheet;
pub mod spots;
mod token;
mod unread;
mod walk;

pub use csv::read_csv;
pub use cursor::{Cursor, NameSlot};
pub use format::format;
pub use highlight::{Class, highlight};
pub use mistake::out_of_stack;
pub use sheet::{MAX_WORDS_IN_A_NAME, NAME_HEADINGS, Row, Spreadsheet, is_blank, lined_up, name_for};
pub use unread::may_follow_from_mistakes;

use crate::edition::Edition;
use model::ordering::Arrange;
use model::source::{Diagnostic, SourceFile, Span, megabytes};
use token::{Token, TokenKind};

/// The newest version of the language that this program reads.
const LANGUAGE_VERSION: u64 = Edition::TODAY.language();
/// The size of the largest rule file.
pub const MAX_FILE_BYTES: usize = 1_200_000;
/// The most files in one game, and their greatest size together.
const MAX_FILES: usize = 256;
const MAX_TOTAL_BYTES: usize = 2 * MAX_FILE_BYTES;
/// The same for pictures, as their files are on disk.
pub const MAX_PICTURE_BYTES: usize = 2_000_000;
const MAX_PICTURES: usize = 1000;
const MAX_TOTAL_PICTURE_BYTES: usize = 12_000_000;
/// How deep brackets may nest. The grammar recurses on them.
const MAX_NESTING: usize = 100;
/// The height of the tallest tree. The later stages recurse on it.
const MAX_TREE_DEPTH: usize = 250;

/// The most mistakes that are described in one file.
const MAX_MISTAKES: usize = 20;

/// As much of a file as could be read, and why the rest could not.
#[derive(Clone, Default)]
pub struct Parsed {
    pub tree: ast::File,
    pub errors: Vec<Diagnostic>,
}

impl Parsed {
    /// The tree, if nothing is left out of it.
    pub fn whole(self) -> Result<ast::File, Vec<Diagnostic>> {
        if self.errors.is_empty() { Ok(self.tree) } else { Err(self.errors) }
    }

    fn unreadable(errors: Vec<Diagnostic>) -> Self {
        Self { tree: ast::File { is_outline_unread: true, ..ast::File::default() }, errors }
    }
}

/// As [`parse`], for one of a game's files. A CSV file or a picture holds no rules.
pub fn parse_file(source: &SourceFile, file: u16) -> Parsed {
    if source.is_attachment() { Parsed::default() } else { parse(&source.text, file) }
}

/// Parses one file. A clause or statement with a mistake is left out. `file` goes into every span.
pub fn parse(text: &str, file: u16) -> Parsed {
    recent::recall(text, file).unwrap_or_else(|| {
        let parsed = parse_anew(text, file);
        recent::keep(text, file, &parsed);
        parsed
    })
}

fn parse_anew(text: &str, file: u16) -> Parsed {
    if text.len() > MAX_FILE_BYTES {
        let message = format!("this file is too large: a rule file holds at most {}", megabytes(MAX_FILE_BYTES));
        return Parsed::unreadable(vec![Diagnostic::error(Span { file, start: 0, end: 0 }, message)]);
    }
    let tokens = token::tokens(text);
    let language = match version(&tokens, file) {
        Ok(language) => language,
        Err(error) => return Parsed::unreadable(vec![error]),
    };
    let (prepared, mut errors) = mend::prepare(text, &tokens, file);
    let Some(prepared) = prepared else { return Parsed::unreadable(errors) };
    let items = match grammar::parse(grammar::Rule::file, &prepared.text) {
        Ok(items) => items,
        Err(failure) => {
            errors.push(mistake::of_whole_file(&failure, &prepared, file));
            return Parsed::unreadable(errors);
        }
    };
    let (mut tree, skipped) = build::file(items, text, &prepared, file, layout::documentation(&tokens));
    tree.language = language;
    let unexplained = skipped.iter().filter(|part| !prepared.is_mended(&prepared.original_range(&part.range)));
    errors.extend(unexplained.take(MAX_MISTAKES).map(|part| mistake::describe(part, &prepared, file)));
    errors.arrange_by_key(|error| error.span);
    let ranges = skipped.iter().map(|part| prepared.original_range(&part.range));
    unread::note(&mut tree, &tokens, ranges.chain(prepared.mended.iter().cloned()).collect());
    Parsed { tree, errors }
}

/// Refuses files that are too many or too large for one game.
pub fn check_size(files: &[SourceFile]) -> Result<(), Diagnostic> {
    let (pictures, texts): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_picture());
    let size = |files: &[&SourceFile]| files.iter().map(|file| file.text.len()).sum::<usize>();
    let (most, what, bytes) = if texts.len() > MAX_FILES || size(&texts) > MAX_TOTAL_BYTES {
        (MAX_FILES, "files", MAX_TOTAL_BYTES)
    } else if pictures.len() > MAX_PICTURES || size(&pictures) / 4 * 3 > MAX_TOTAL_PICTURE_BYTES {
        (MAX_PICTURES, "pictures", MAX_TOTAL_PICTURE_BYTES)
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(None, format!("a game has at most {most} {what}, of {} together", megabytes(bytes))))
}

/// Whether the text is one name, and nothing else.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first| first == '_' || pest::unicode::XID_START(first))
        && text.chars().all(pest::unicode::XID_CONTINUE)
}

/// This comes before the grammar, which a newer file need not fit.
fn version(tokens: &[Token], file: u16) -> Result<u64, Diagnostic> {
    let mut code = tokens.iter().filter(|token| token.is_code());
    let (Some(Token { text: "language", .. }), Some(version @ Token { kind: TokenKind::Number, .. })) =
        (code.next(), code.next())
    else {
        return Ok(1);
    };
    let span = version.span(file);
    match version.text.parse() {
        Ok(known @ 1..=LANGUAGE_VERSION) => Ok(known),
        Ok(0) => Err(Diagnostic::error(span, "there is no version 0 of the language").hint("write `language 1`")),
        _ => Err(Diagnostic::error(span, "this file is written in a newer version of the language")
            .hint(format!("this program reads up to version {LANGUAGE_VERSION}; install a newer Houserules"))),
    }
}

#[cfg(test)]
mod tests;
