//! Cuts a file into games, and those into headers and moves. Comments, variations and opinions are left out.

use crate::record::notation::without_number;
use model::Info;

pub(super) const RESULTS: [&str; 10] = ["1-0", "0-1", "1/2-1/2", "1/2", "½-½", "2-0", "0-2", "1-1", "0-0", "*"];
/// A game keeps each of its positions.
const MOST_WORDS: usize = 100_000;
const NULL_MOVE: &str = "--";

#[derive(Debug, Default)]
pub struct GameRecord {
    /// The line on which it starts.
    pub line: usize,
    pub headers: Vec<(String, String)>,
    pub words: Vec<RecordedWord>,
    pub result: Option<String>,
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
pub struct Unreadable {
    pub line: usize,
    pub problem: String,
}

impl GameRecord {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    fn is_empty(&self) -> bool {
        self.headers.is_empty() && self.words.is_empty()
    }
}

pub fn read(info: &Info, text: &str) -> Result<Vec<GameRecord>, Unreadable> {
    let game = GameRecord::default();
    let mut reader = RecordReader { info, rest: text, line: 1, games: Vec::new(), game, number: None, is_apart: true };
    // The lines on which the variations that are open began.
    let mut variations = Vec::new();
    while let Some(first) = reader.rest.chars().next() {
        let line = reader.line;
        if reader.game.words.len() > MOST_WORDS {
            return Err(Unreadable { line, problem: format!("a game may have at most {MOST_WORDS} moves") });
        }
        match first {
            '{' => reader.comment()?,
            ';' if !info.notation.is_standard && reader.game.headers.is_empty() => {
                reader.take(1);
                reader.is_apart = true;
            }
            ';' | '%' | '#' => _ = reader.take_while(|letter| letter != '\n'),
            '(' => {
                reader.take(1);
                variations.push(line);
            }
            ')' if variations.pop().is_some() => _ = reader.take(1),
            ')' | '}' => return Err(Unreadable { line, problem: format!("this `{first}` closes nothing") }),
            '[' if !variations.is_empty() => break,
            '[' => reader.header()?,
            _ if is_space(first) => _ = reader.take_while(is_space),
            _ => {
                let word = reader.take_word();
                if variations.is_empty() {
                    reader.word(word);
                }
            }
        }
    }
    if let Some(&line) = variations.first() {
        return Err(Unreadable { line, problem: "this variation has no `)`".to_owned() });
    }
    reader.end_game();
    Ok(reader.games)
}

/// Files that were joined keep their byte order marks, and old ones end with Ctrl-Z.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}')
}

struct RecordReader<'a> {
    info: &'a Info,
    rest: &'a str,
    line: usize,
    games: Vec<GameRecord>,
    game: GameRecord,
    number: Option<u32>,
    is_apart: bool,
}

impl<'a> RecordReader<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        let lines = taken.matches('\n').count();
        (self.rest, self.line, self.is_apart) = (rest, self.line + lines, self.is_apart || lines > 0);
        taken
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|letter| !fits(letter)).unwrap_or(self.rest.len()))
    }

    fn take_word(&mut self) -> &'a str {
        let mut letters = self.rest.char_indices().skip(1);
        let end = letters.find(|&(_, letter)| is_space(letter) || "{}()[;$".contains(letter));
        let end = end.map_or(self.rest.len(), |(at, _)| at);
        // `e8(Q)`
        let has_kind = matches!(self.rest.as_bytes()[end..], [b'(', b'A'..=b'Z', b')', ..]);
        self.take(if has_kind { end + 3 } else { end })
    }

    fn comment(&mut self) -> Result<(), Unreadable> {
        let unclosed = Unreadable { line: self.line, problem: "this comment has no `}`".to_owned() };
        self.take(self.rest.find('}').ok_or(unclosed)? + 1);
        Ok(())
    }

    /// `[Name "Value"]`. Not every program escapes the quotes in a value, so it ends at a quote before a `]`.
    fn header(&mut self) -> Result<(), Unreadable> {
        if !self.game.words.is_empty() {
            self.end_game();
        }
        let mut in_line = self.rest.char_indices().take_while(|&(_, letter)| letter != '\n');
        let end = in_line.find(|&(at, letter)| {
            letter == ']'
                && self.rest[..at].trim_end().strip_suffix('"').is_some_and(|before| {
                    (before.len() - before.trim_end_matches('\\').len()).is_multiple_of(2) && before.contains('"')
                })
        });
        let problem = "a header is written as `[Name \"Value\"]`, on one line".to_owned();
        let (end, _) = end.ok_or(Unreadable { line: self.line, problem })?;
        let (name, value) = self.take(end + 1)[1..end].trim().split_once('"').unwrap_or_default();
        let (name, value) = (name.trim(), value.strip_suffix('"').unwrap_or(value));
        // A game may have no moves, and no result after them.
        if name == "Event" && self.game.header(name).is_some() {
            self.end_game();
        }
        let parts: Vec<String> = value.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
        self.begin_game();
        self.game.headers.push((name.to_owned(), parts.join(r"\")));
        Ok(())
    }

    fn word(&mut self, word: &str) {
        let notation = &self.info.notation;
        let text = without_number(word).trim_end_matches(',');
        if without_number(word) != word {
            self.number = word.split(['.', '…']).next().and_then(|digits| digits.parse().ok()).or(self.number);
            self.is_apart = true;
        }
        let is_joint = |letter: char| matches!(letter, '-' | 'x' | ':');
        let is_special_name = notation.spellings.iter().any(|it| it.text.replace('O', "0") == text);
        // Some programs pad numbers with spaces, as in `1- 7`.
        let is_padded = |last: &&mut RecordedWord| {
            let goes_on =
                last.text.ends_with(is_joint) || text.strip_prefix(is_joint).is_some_and(|it| !it.contains('+'));
            notation.numbered_from.is_some() && goes_on && last.text.starts_with(|it: char| it.is_ascii_digit())
        };
        let is_opinion = !text.contains(char::is_alphanumeric) && text != NULL_MOVE;
        if let Some(last) = self.game.words.last_mut().filter(is_padded) {
            last.text += text;
        } else if RESULTS.contains(&text.replace('–', "-").as_str()) && !is_special_name {
            self.game.result = Some(text.to_owned());
            self.end_game();
        } else if !(is_opinion || text.starts_with('$') || text == "e.p.") {
            self.begin_game();
            let stands_apart = std::mem::replace(&mut self.is_apart, word.ends_with(','));
            self.game.words.push(RecordedWord {
                text: text.to_owned(),
                line: self.line,
                number: self.number,
                stands_apart,
            });
        }
    }

    fn begin_game(&mut self) {
        if self.game.is_empty() {
            self.game.line = self.line;
        }
    }

    fn end_game(&mut self) {
        let game = std::mem::take(&mut self.game);
        self.games.extend((!game.is_empty()).then_some(game));
        self.number = None;
    }
}
