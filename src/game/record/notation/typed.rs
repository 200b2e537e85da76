//! A typed line, cut into the game's cells and names.

use super::lettered::Algebraic;
use super::{Alphabet, DASHES, Misread};
use model::faces::card_typed;
use model::source::suggest;
use model::{Cell, Info, Word};
use std::fmt;

const LONGEST_LINE: usize = 20_000;
const MOST_WORDS_IN_A_NAME: usize = 6;

/// What somebody typed as a move, whether or not it is legal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypedLine(pub(super) Vec<TypedWord>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct TypedWord {
    pub kind: WordKind,
    /// As the game spells it.
    pub text: String,
    /// The `-` or `x` that ties it to the token before.
    pub joint: Option<char>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WordKind {
    Cell(Cell),
    /// Which cells it means depends on the position.
    Algebraic(Algebraic),
    /// So many steps from the end of the mover's route.
    Point(usize),
    /// A move's name, a word or a number.
    Name,
    /// A `;`, after which the line may go on for another player or in another turn.
    Break,
}

impl TypedLine {
    /// Case matters only in a piece's letter, and cells may be parted by spaces, `-`, `x` or nothing.
    pub fn parse(info: &Info, line: &str) -> Result<Self, Misread> {
        if line.len() > LONGEST_LINE {
            return Err(unknown(info, line));
        }
        let mut reader = MoveReader { info, alphabet: Alphabet::new(info), tokens: Vec::new(), joint: None };
        // In `1. e4 e5 2. Nf3`, each word is a turn.
        let is_numbered = without_number(line.trim_start()) != line.trim_start();
        for segment in line.split(|letter: char| letter == ';' || (is_numbered && letter.is_whitespace())) {
            let segment = if is_numbered { without_number(segment) } else { segment };
            reader.words(&Vec::from_iter(segment.split_whitespace()))?;
            reader.end_part();
        }
        reader.tokens.pop();
        Ok(Self(reader.tokens))
    }

    /// The cells, in the order typed.
    pub fn cells(&self) -> Vec<Cell> {
        self.0.iter().filter_map(TypedWord::cell).collect()
    }

    /// The same, with each name that several boards have taken to be on one that `is_likely`.
    pub fn cells_on(&self, info: &Info, is_likely: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let meant = |token: &TypedWord| {
            let first = token.cell()?;
            let others = info.cells_labelled(&token.text);
            Some([first].into_iter().chain(others).find(|&cell| is_likely(cell)).unwrap_or(first))
        };
        self.0.iter().filter_map(meant).collect()
    }

    /// Whether it is all among a decision's words, in their order. A cell's number may stand for that number.
    pub fn is_among(&self, exact_text: &str) -> bool {
        let mut words = exact_text.split(' ');
        self.0.iter().all(|token| words.any(|word| word == token.text))
    }

    /// If it starts with a move such as `Nf3` that no piece fits: the kind, if one is named, and where it was to go.
    pub fn unfitting_piece(&self) -> Option<(Option<Word>, Cell)> {
        if let WordKind::Algebraic(typed) = self.0.first()?.kind { Some((typed.kind, typed.to)) } else { None }
    }

    /// The moves' names, words and numbers, in the order typed and as the game spells them.
    pub fn names(&self) -> Vec<&str> {
        self.0.iter().filter(|token| token.kind == WordKind::Name).map(|token| token.text.as_str()).collect()
    }
}

impl TypedWord {
    pub fn cell(&self) -> Option<Cell> {
        if let WordKind::Cell(cell) = self.kind { Some(cell) } else { None }
    }
}

impl fmt::Display for TypedLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, token) in self.0.iter().enumerate() {
            if index > 0 && token.kind != WordKind::Break {
                write!(out, "{}", token.joint.unwrap_or(' '))?;
            }
            out.write_str(&token.text)?;
        }
        Ok(())
    }
}

struct MoveReader<'a> {
    info: &'a Info,
    alphabet: Alphabet<'a>,
    tokens: Vec<TypedWord>,
    joint: Option<char>,
}

impl<'a> MoveReader<'a> {
    /// Where a word means nothing by itself, it may be part of a name as screens write it: `queen of spades`.
    fn words(&mut self, words: &[&str]) -> Result<(), Misread> {
        let (mut lengths, mut next) = (Vec::new(), 0);
        while next < words.len() {
            lengths.resize(next + 1, None);
            lengths[next] = Some(self.tokens.len());
            let Err(misread) = self.word(words[next]) else {
                next += 1;
                continue;
            };
            let firsts = next.saturating_sub(MOST_WORDS_IN_A_NAME)..=next;
            let mut runs = firsts
                .flat_map(|first| (next..words.len()).take(MOST_WORDS_IN_A_NAME).rev().map(move |last| (first, last)));
            let found = runs.find_map(|(first, last)| {
                Some((lengths[first]?, self.spoken_name(&words[first..=last])?, first, last))
            });
            let (length, name, first, last) = found.ok_or(misread)?;
            self.tokens.truncate(length);
            self.push(WordKind::Name, name);
            lengths.truncate(first + 1);
            next = last + 1;
        }
        Ok(())
    }

    fn spoken_name(&self, words: &[&str]) -> Option<&'a str> {
        let (info, phrase) = (self.info, words.join(" ").to_lowercase());
        let given = |name: &str| info.looks.get(name)?.name.as_ref().map(|given| given.to_lowercase());
        self.name(&phrase.replace(' ', "_"))
            .or_else(|| vocabulary(info).find(|name| given(name).as_ref() == Some(&phrase)))
    }

    fn word(&mut self, word: &str) -> Result<(), Misread> {
        let notation = &self.info.notation;
        let word = if notation.is_standard { self.without_remarks(word) } else { word };
        if word.is_empty() || self.points(word).is_some() || self.drop(word).is_some() {
            return Ok(());
        }
        if let Some(spelling) = notation.spellings.iter().rfind(|spelling| are_alike(&spelling.text, word)) {
            [&spelling.name].into_iter().chain(&spelling.words).for_each(|name| self.push(WordKind::Name, name));
            return Ok(());
        }
        let algebraic = notation.unlettered.as_ref().and_then(|_| Algebraic::parse(&self.alphabet, word));
        // `B2c3` is a bishop's move, and `B2C3` and `b2c3` are two cells.
        let has_a_letter = algebraic.is_some_and(|(it, _)| it.kind.is_some()) && word.contains(char::is_lowercase);
        let length = self.tokens.len();
        let mut plainly = || word.to_lowercase().split([',', '/', '=', ':']).try_for_each(|chunk| self.chunk(chunk));
        let (typed, becomes) = match algebraic {
            Some(algebraic) if has_a_letter || plainly().is_err() => algebraic,
            Some(_) => return Ok(()),
            None => return plainly().map_err(|odd| unknown(self.info, &odd)),
        };
        self.tokens.truncate(length);
        self.joint = None;
        self.push(WordKind::Algebraic(typed), word);
        becomes.into_iter().for_each(|kind| self.push(WordKind::Name, &self.info.words[kind.index()]));
        Ok(())
    }

    /// `13/7`, `bar/22*/18` or `6/off(2)`. Each is a part of its own.
    fn points(&mut self, word: &str) -> Option<()> {
        let (length, word) = (self.info.notation.routes.first()?.len(), word.trim_end_matches(',').to_lowercase());
        let (path, times) = word.trim_end_matches('*').trim_end_matches(')').split_once('(').unwrap_or((&word, "1"));
        let number = |text: &str| match text {
            "bar" => length.checked_sub(1),
            "off" => Some(0),
            digits => digits.parse().ok().filter(|&number| number < length),
        };
        let texts = path.split('/').map(|text| text.trim_end_matches('*'));
        let points: Vec<_> = texts.map(|text| Some((number(text)?, text))).collect::<Option<_>>()?;
        for _ in 0..times.parse::<u8>().ok().filter(|&times| times > 0 && points.len() > 1)? {
            self.end_part();
            for (index, &(number, text)) in points.iter().enumerate() {
                self.joint = (index > 0).then_some('-');
                self.push(WordKind::Point(number), text);
            }
        }
        Some(())
    }

    /// `N@f6`, or `@e4` for the kind that has no letter.
    fn drop(&mut self, word: &str) -> Option<()> {
        let (letter, cell) = word.split_once('@')?;
        let kind = match letter.chars().collect::<Vec<_>>()[..] {
            [] => self.info.notation.unlettered.as_ref()?.first()?,
            [letter] => &self.info.words[self.alphabet.kind(letter)?.index()],
            _ => return None,
        };
        let found = self.info.cell_named(&cell.to_lowercase()).or_else(|| self.alphabet.cell_numbered(cell))?;
        self.push(WordKind::Name, kind);
        self.push(WordKind::Cell(found), cell);
        Some(())
    }

    fn end_part(&mut self) {
        if self.tokens.last().is_some_and(|last| last.kind != WordKind::Break) {
            self.push(WordKind::Break, ";");
        }
    }

    /// Without the signs and opinions that may follow a move.
    fn without_remarks<'t>(&self, word: &'t str) -> &'t str {
        let signs = &self.info.notation.signs;
        let is_sign = |it: char| !it.is_alphanumeric() && signs.values().any(|sign| sign.contains(it));
        let is_remark = |letter: char| "+#!?*†‡".contains(letter) || is_sign(letter);
        let word = word.trim_end_matches(is_remark);
        let mut endings = signs.values().map(String::as_str).chain(["e.p."]);
        endings.find_map(|ending| word.strip_suffix(ending)).unwrap_or(word).trim_end_matches(is_remark)
    }

    /// The error is the part that is no word of the game's.
    fn chunk(&mut self, chunk: &str) -> Result<(), String> {
        if let Some(cell) = self.alphabet.cell_numbered(chunk) {
            self.push(WordKind::Cell(cell), chunk);
            return Ok(());
        }
        let name = self.name(&chunk.replace(DASHES, "_"));
        if let Some(name) = name.map(str::to_owned).or_else(|| chunk.parse::<i32>().ok().map(|n| n.to_string())) {
            // A player may be called `x`, and `c3 x e5` must still be a jump.
            if name != "x" || self.tokens.last().is_none_or(|last| last.cell().is_none()) {
                self.push(WordKind::Name, &name);
                return Ok(());
            }
        }
        for (index, part) in chunk.split(DASHES).enumerate() {
            if index > 0 {
                self.joint = Some('-');
            }
            match self.name(part).filter(|_| part != "x") {
                Some(name) => self.push(WordKind::Name, name),
                None => self.cells(&part.replace('×', "x")).map_err(|odd| odd.unwrap_or(part).to_owned())?,
            }
        }
        Ok(())
    }

    /// Reads `c3`, `c3d4`, `c3xe5xg7` or `11x18`. A board may have a column `x`. The error is what came after a cell.
    fn cells<'t>(&mut self, mut text: &'t str) -> Result<(), Option<&'t str>> {
        let before = self.tokens.len();
        while !text.is_empty() {
            let digits = text.find(|letter: char| letter.is_ascii_digit()).unwrap_or(text.len());
            let end = text[digits..].find(|letter: char| !letter.is_ascii_digit()).map_or(text.len(), |at| digits + at);
            // The name of a link, or of a place in a stack, goes on after its row.
            let end = if self.cell(text).is_some() { text.len() } else { end };
            text = match self.cell(&text[..end]).or_else(|| self.alphabet.cell_numbered(&text[..end])) {
                Some(cell) => {
                    self.push(WordKind::Cell(cell), &text[..end]);
                    self.joint = (end < text.len()).then_some('-');
                    &text[end..]
                }
                None => {
                    self.joint = Some('x');
                    text.strip_prefix('x').ok_or((self.tokens.len() > before).then_some(&text[..end]))?
                }
            };
        }
        Ok(())
    }

    /// A name that several boards have stands for the first, until it is held against a decision.
    fn cell(&self, name: &str) -> Option<Cell> {
        self.info.cell_named(name).or_else(|| self.info.cells_labelled(name).next())
    }

    fn name(&self, lowercase: &str) -> Option<&'a str> {
        let is_it = |name: &&str| {
            name.eq_ignore_ascii_case(lowercase) || (!name.is_ascii() && name.to_lowercase() == lowercase)
        };
        vocabulary(self.info).find(is_it).or_else(|| card_typed(self.info, lowercase))
    }

    fn push(&mut self, kind: WordKind, text: &str) {
        self.tokens.push(TypedWord { kind, text: text.to_owned(), joint: self.joint.take() });
    }
}

/// A line with spaces for its underscores, if it then reads the same.
pub fn spaced(info: &Info, line: &str) -> String {
    let with_spaces = line.replace('_', " ");
    if TypedLine::parse(info, &with_spaces) == TypedLine::parse(info, line) { with_spaces } else { line.to_owned() }
}

/// Without a `12.` or `12...` in front.
pub fn without_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…']) } else { text }
}

/// `O-O`, `0–0` and `oo` are one spelling.
fn are_alike(one: &str, other: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let letters = text.chars().filter(|letter| !DASHES.contains(letter)).flat_map(char::to_lowercase);
        letters.map(|letter| if letter == '0' { 'o' } else { letter })
    }
    letters(one).eq(letters(other))
}

fn vocabulary(info: &Info) -> impl Iterator<Item = &str> {
    info.moves.iter().map(|action| &action.name).chain(&info.words).map(String::as_str).filter(|it| !it.contains(' '))
}

fn unknown(info: &Info, word: &str) -> Misread {
    let word: String = word.chars().take(40).collect();
    Misread::Unknown { suggestion: suggest(&word, vocabulary(info)).map(str::to_owned), word }
}
