//! Cuts a file into games, and those into headers and moves. Comments, variations and opinions are left out.

use super::results::StatedResult;
use crate::record::notation::{DASHES, without_number};
use model::Info;

/// A game keeps each of its positions.
const MOST_WORDS: usize = 100_000;
/// The most characters in a result, with any spaces inside it.
const LONGEST_RESULT: usize = 9;
pub(super) const NULL_MOVE: &str = "--";
const NULL_MOVES: [&str; 7] = [NULL_MOVE, "Z0", "0000", "@@@@", "null", "<>", "—"];

/// One game, as it is written.
#[derive(Debug, Default)]
pub struct ScoreSheet {
    /// The line on which it starts.
    pub line: usize,
    pub headers: Vec<(String, String)>,
    pub words: Vec<RecordedWord>,
    /// The first thing in it that cannot be read.
    pub flaw: Option<Flaw>,
    result_after_moves: Option<StatedResult>,
}

/// Most often a whole move.
#[derive(Debug)]
pub struct RecordedWord {
    pub text: String,
    pub line: usize,
    /// The last move number before it.
    pub number: Option<u32>,
    /// Whether a new line, a number or a `;` parts it from the word before.
    pub stands_apart: bool,
}

#[derive(Debug)]
pub struct Flaw {
    pub line: usize,
    pub problem: String,
}

impl ScoreSheet {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The result that it gives, as this game's records write it.
    pub fn result_text(&self, info: &Info) -> Option<&str> {
        match self.result() {
            StatedResult::Unknown => self.header("Result").filter(|text| text.contains(char::is_alphanumeric)),
            known => Some(known.text(info)),
        }
    }

    /// Whether it has no header, move number or result. Beside games that have headers, that is a title or a remark.
    pub fn is_bare(&self) -> bool {
        let is_numbered = self.words.iter().any(|word| word.number.is_some());
        self.headers.is_empty() && !is_numbered && self.result_after_moves.is_none()
    }

    pub(super) fn result(&self) -> StatedResult {
        self.result_after_moves.filter(|&it| it != StatedResult::Unknown).unwrap_or(self.result_in_header())
    }

    pub(super) fn result_in_header(&self) -> StatedResult {
        self.header("Result").and_then(StatedResult::parse).unwrap_or(StatedResult::Unknown)
    }

    fn is_empty(&self) -> bool {
        self.headers.is_empty() && self.words.is_empty() && self.flaw.is_none()
    }
}

/// What is wrong with one game is kept with it, and spoils no other.
pub fn read(info: &Info, text: &str) -> Vec<ScoreSheet> {
    let (sheets, sheet, variations) = Default::default();
    let mut reader = SheetReader { info, rest: text, line: 1, sheets, sheet, variations, number: None, is_apart: true };
    // A line break, or else a blank line, has just gone by.
    let (mut starts_line, mut follows_gap) = (true, false);
    while let Some(first) = reader.rest.chars().next() {
        let line = reader.line;
        match first {
            '{' => reader.comment(),
            ';' if !info.notation.is_standard && reader.sheet.headers.is_empty() => {
                reader.take(1);
                reader.is_apart = true;
            }
            // A sign of mate may have strayed from its move.
            '#' if !starts_line && !reader.sheet.headers.is_empty() => _ = reader.take(1),
            ';' | '%' | '#' => _ = reader.take_while(|letter| letter != '\n'),
            '(' => {
                reader.take(1);
                reader.variations.push(line);
            }
            ')' if reader.variations.pop().is_some() => _ = reader.take(1),
            ')' | '}' => {
                reader.take(1);
                reader.spoil(line, &format!("this `{first}` closes nothing"));
            }
            '[' => reader.header(starts_line, follows_gap),
            _ if is_space(first) => _ = reader.take_while(is_space),
            _ if !reader.variations.is_empty() => _ = reader.take_word(),
            _ if reader.result() => {}
            _ => reader.word(),
        }
        (starts_line, follows_gap) = (is_space(first) && reader.line > line, is_space(first) && reader.line > line + 1);
    }
    reader.end_game();
    reader.sheets
}

/// Files that were joined keep their byte order marks, and old ones end with Ctrl-Z.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}' | '\u{200b}')
}

fn ends_word(letter: char) -> bool {
    is_space(letter) || "{}()[;$".contains(letter)
}

/// The length, name and value of the `[Name "Value"]` that a text starts with. Not every program escapes the quotes and
/// backslashes in a value, so it ends at a quote before a `]`: one that is not escaped, if there is one.
fn header_at(text: &str) -> Option<(usize, &str, String)> {
    const QUOTES: [char; 3] = ['"', '“', '”'];
    let (name, rest) = text.strip_prefix('[')?.lines().next()?.split_once(QUOTES)?;
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-+#=:".contains(it));
    let mut ends =
        rest.match_indices(']').filter_map(|(at, _)| Some((at, rest[..at].trim_end().strip_suffix(QUOTES)?)));
    let is_unescaped = |value: &str| (value.len() - value.trim_end_matches('\\').len()).is_multiple_of(2);
    let (end, value) = ends.clone().find(|(_, value)| is_unescaped(value)).or_else(|| ends.next_back())?;
    let parts: Vec<String> = value.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
    let length = text.lines().next()?.len() - rest.len() + end + 1;
    is_name(name.trim()).then(|| (length, name.trim(), parts.join(r"\")))
}

struct SheetReader<'a> {
    info: &'a Info,
    rest: &'a str,
    line: usize,
    sheets: Vec<ScoreSheet>,
    sheet: ScoreSheet,
    /// The lines on which the variations that are open began.
    variations: Vec<usize>,
    number: Option<u32>,
    is_apart: bool,
}

impl<'a> SheetReader<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        let lines = taken.bytes().filter(|&byte| byte == b'\n').count();
        (self.rest, self.line, self.is_apart) = (rest, self.line + lines, self.is_apart || lines > 0);
        taken
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|letter| !fits(letter)).unwrap_or(self.rest.len()))
    }

    fn take_word(&mut self) -> &'a str {
        let mut letters = self.rest.char_indices().skip(1);
        let end = letters.find(|&(_, letter)| ends_word(letter)).map_or(self.rest.len(), |(at, _)| at);
        // `e8(Q)` and `8/5(2)`
        let goes_on = matches!(self.rest.as_bytes()[end..], [b'(', b'A'..=b'Z' | b'2'..=b'9', b')', ..]);
        self.take(if goes_on { end + 3 } else { end })
    }

    /// One that is left open ends where the next game's headers begin, and not at a `}` in that game.
    fn comment(&mut self) {
        let (line, mut length, mut follows_gap) = (self.line, 0, false);
        for text in self.rest.split_inclusive('\n') {
            let header = header_at(text).filter(|(end, ..)| text[*end..].trim().is_empty());
            if header.is_some_and(|(_, name, _)| follows_gap || name == "Event") {
                self.take(length);
                self.spoil(line, "this comment has no `}`");
                return self.end_game();
            } else if let Some(end) = text.find('}') {
                self.take(length + end + 1);
                return;
            }
            (length, follows_gap) = (length + text.len(), text.trim().is_empty());
        }
        self.take(length);
        self.spoil(line, "this comment has no `}`");
    }

    fn header(&mut self, starts_line: bool, follows_gap: bool) {
        let (line, header) = (self.line, header_at(self.rest));
        // A game may have no moves, and no result after them.
        let is_repeated = |name: &str| (follows_gap || name == "Event") && self.sheet.header(name).is_some();
        let begins_game = match &header {
            Some((_, name, _)) => !self.sheet.words.is_empty() || is_repeated(name),
            None => {
                !self.sheet.words.is_empty()
                    && starts_line
                    && self.rest.lines().next().is_some_and(|it| it.contains('"'))
            }
        };
        if begins_game {
            self.end_game();
        }
        let Some((length, name, value)) = header else {
            let is_command = self.rest[1..].starts_with(['%', '#']);
            self.take_while(|letter| letter != ']' && letter != '\n');
            self.take(usize::from(self.rest.starts_with(']')));
            if !is_command && self.variations.is_empty() {
                self.spoil(line, "a header is written as `[Name \"Value\"]`, on one line");
            }
            return;
        };
        self.begin_game(line);
        self.sheet.headers.push((name.to_owned(), value));
        self.take(length);
    }

    /// Ends the game, if a result comes next.
    fn result(&mut self) -> bool {
        // A tournament may have results of its own, such as `4-6`.
        let own = self.sheet.header("Result").filter(|text| !text.is_empty() && self.rest.starts_with(text));
        if let Some(length) = own.map(str::len).filter(|&length| ends_moves(&self.rest[length..])) {
            self.take(length);
            self.end_game();
            return true;
        }
        if !self.rest.starts_with(['0', '1', '2', '½', '*', '+', '-', '=']) || self.is_inside_a_move() {
            return false;
        }
        let letters = self.rest.char_indices().chain([(self.rest.len(), ' ')]).take(LONGEST_RESULT + 1);
        let ends = letters.filter(|&(_, letter)| ends_word(letter)).map(|(at, _)| self.rest[..at].trim_end());
        let Some((text, result)) = ends.filter_map(|text| Some((text, StatedResult::parse(text)?))).last() else {
            return false;
        };
        let plain = text.replace(DASHES, "-");
        let is_a_move = self.info.notation.spellings.iter().any(|it| it.text.replace('O', "0") == plain);
        if is_a_move {
            return false;
        }
        self.take(text.len());
        self.sheet.result_after_moves = Some(result);
        self.end_game();
        true
    }

    /// Some programs pad numbers with spaces, as in `1- 7`.
    fn is_inside_a_move(&self) -> bool {
        self.last_numbered_move().is_some_and(|last| last.ends_with(is_joint))
    }

    fn last_numbered_move(&self) -> Option<&str> {
        let last = self.sheet.words.last().filter(|_| self.info.notation.numbered_from.is_some());
        last.map(|last| last.text.as_str()).filter(|text| text.starts_with(|it: char| it.is_ascii_digit()))
    }

    fn word(&mut self) {
        let (line, word) = (self.line, self.take_word());
        let text = without_number(word).trim_end_matches(',');
        if without_number(word) != word {
            self.number = word.split(['.', '…']).next().and_then(|digits| digits.parse().ok()).or(self.number);
            self.is_apart = true;
        }
        let bare = text.trim_end_matches(['!', '?']);
        let is_null =
            NULL_MOVES.contains(&bare) || (bare.chars().count() == 2 && bare.chars().all(|it| DASHES.contains(&it)));
        let is_opinion = !text.contains(char::is_alphanumeric)
            || text.starts_with('$')
            || (self.info.notation.unlettered.is_some() && is_remark(text));
        let goes_on = self.is_inside_a_move()
            || (text.strip_prefix(is_joint).is_some_and(|it| !it.contains(['+', '/', '-']))
                && self.last_numbered_move().is_some());
        if let Some(last) = self.sheet.words.last_mut().filter(|_| goes_on) {
            last.text += text;
        } else if self.sheet.words.len() >= MOST_WORDS {
            self.spoil(line, &format!("a game may have at most {MOST_WORDS} moves"));
        } else if is_null || !is_opinion {
            self.begin_game(line);
            let stands_apart = std::mem::replace(&mut self.is_apart, word.ends_with(','));
            let text = if is_null { NULL_MOVE } else { text }.to_owned();
            self.sheet.words.push(RecordedWord { text, line, number: self.number, stands_apart });
        }
    }

    fn spoil(&mut self, line: usize, problem: &str) {
        self.begin_game(line);
        self.sheet.flaw.get_or_insert_with(|| Flaw { line, problem: problem.to_owned() });
    }

    fn begin_game(&mut self, line: usize) {
        if self.sheet.is_empty() {
            self.sheet.line = line;
        }
    }

    fn end_game(&mut self) {
        if let Some(&line) = std::mem::take(&mut self.variations).first() {
            self.spoil(line, "this variation has no `)`");
        }
        let sheet = std::mem::take(&mut self.sheet);
        self.sheets.extend((!sheet.is_empty()).then_some(sheet));
        self.number = None;
    }
}

fn ends_moves(rest: &str) -> bool {
    matches!(rest.trim_start_matches(is_space).chars().next(), None | Some('['))
}

fn is_joint(letter: char) -> bool {
    matches!(letter, 'x' | ':') || DASHES.contains(&letter)
}

/// En passant, a novelty and a diagram.
fn is_remark(text: &str) -> bool {
    ["e.p.", "e.p", "ep", "N", "TN", "D"].contains(&text.trim_end_matches(['+', '#', '!', '?']))
}
