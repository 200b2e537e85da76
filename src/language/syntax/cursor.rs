//! What the grammar allows at a place in a half-written file. It is found by trying, so it follows the grammar.

use super::grammar::{self, ParseFailure, Rule};
use super::token::{Token, TokenKind, tokens};
use pest::iterators::Pair;
use std::ops::Range;

/// Stands for the name that is yet to be typed.
const BLANK: &str = "_blank_";
/// Ways to finish a clause or statement that was cut short.
const ENDINGS: [&str; 16] = [
    "",
    " { }",
    " as 0",
    " to x",
    " on 0",
    " from others",
    " = 0",
    " if able",
    " symbol \"x\"",
    " as \"x\"",
    " in 0",
    " x",
    " then 0 else 0",
    " else 0",
    " for each x in 0",
    " rounds { }",
];
/// Each keyword is tried on the clause so far, so that must be short.
const LONGEST_CLAUSE: usize = 4000;

/// The sort of name that can stand at a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NameSlot {
    Value,
    Action,
    Event,
    /// One of the values that this event gives.
    GivenBy(String),
    /// A move or a group of them.
    Move,
    /// Anything that a rule file has declared.
    Declared,
    Rule,
    Game,
    TestStep {
        has_begun: bool,
    },
    /// A new name, or none at all.
    Nothing,
}

pub struct Cursor {
    /// The word that is being typed. It may be empty.
    pub word: Range<usize>,
    pub slot: NameSlot,
    pub keywords: Vec<String>,
    /// The file with one more clause or statement: that at the cursor, finished, with an unknown name for the word.
    pub finished_text: String,
    /// Where that name starts.
    pub blank_start: usize,
}

impl Cursor {
    /// `None` in a comment or a text.
    pub fn at(text: &str, offset: usize) -> Option<Self> {
        let all = tokens(text);
        let mut before = &all[..all.partition_point(|token| token.start < offset)];
        let ahead = all.get(before.len()).filter(|next| next.start == offset && next.kind == TokenKind::Word);
        let mut word = offset..ahead.map_or(offset, Token::end);
        if let Some((last, earlier)) = before.split_last().filter(|(last, _)| last.end() >= offset) {
            match last.kind {
                TokenKind::Word => (word, before) = (last.start..last.end(), earlier),
                TokenKind::Sign | TokenKind::Newline => {}
                _ => return None,
            }
        }
        let opening = clause_start(before);
        let start = before[opening..].iter().find(|token| token.is_code()).map_or(word.start, |token| token.start);
        let mut cursor =
            Self { word, slot: NameSlot::Nothing, keywords: Vec::new(), finished_text: text.into(), blank_start: 0 };
        match rule_within(&before[..opening]) {
            None => cursor.slot = NameSlot::TestStep { has_begun: start < cursor.word.start },
            Some(_) if cursor.word.start - start > LONGEST_CLAUSE => {}
            Some(rule) => cursor.read(rule, start, &before[opening..]),
        }
        Some(cursor)
    }

    fn read(&mut self, rule: Rule, start: usize, so_far: &[Token]) {
        // In `} else if`, the `if` is as good as a statement of its own.
        let code = so_far.iter().filter(|token| token.is_code()).skip_while(|token| token.text == "else");
        let (mut head, mut closers, mut end) = (String::new(), String::new(), None);
        for token in code {
            head += if end.is_some_and(|end| end < token.start) { " " } else { "" };
            head += token.text;
            end = Some(token.end());
            match token.text {
                "(" => closers.insert(0, ')'),
                "[" => closers.insert(0, ']'),
                ")" | "]" => closers = closers.chars().skip(1).collect(),
                _ => {}
            }
        }
        head += if end.is_some() { " " } else { "" };
        self.keywords = fitting_keywords(rule, &head);

        let in_brackets = ENDINGS.iter().map(|ending| format!("{head}{BLANK}{ending}{closers}"));
        let mut finishes = ENDINGS.iter().map(|ending| format!("{head}{BLANK}{closers}{ending}")).chain(in_brackets);
        let found = finishes.find_map(|finished| {
            let slot = slot_in(grammar::parse(rule, &finished).ok()?.next()?, head.len(), &mut Vec::new())?;
            Some((slot, finished))
        });
        let takes_a_name = || reach(rule, &head, BLANK, " ?").is_some();
        let plainest = || (NameSlot::Value, format!("afterwards {BLANK}"));
        let Some((slot, finished)) = found.or_else(|| takes_a_name().then(plainest)) else { return };
        self.slot = slot;
        self.blank_start = start + finished.find(BLANK).unwrap_or(0);
        self.finished_text.insert_str(start, &format!("{finished};"));
    }
}

/// The index of the first token of the last clause or statement.
fn clause_start(tokens: &[Token]) -> usize {
    let ends_one = |index: usize| match tokens[index].text {
        "{" | "}" | ";" => true,
        "\n" => !goes_on(&tokens[..index], tokens[index..].iter().find(|token| token.is_code())),
        _ => false,
    };
    (0..tokens.len()).rfind(|&index| ends_one(index)).map_or(0, |index| index + 1)
}

/// Whether a line break between these is inside a clause or statement.
fn goes_on(before: &[Token], next: Option<&Token>) -> bool {
    let Some(last) = before.iter().rfind(|token| token.is_code()) else { return false };
    let mut line = before.iter().rev().take_while(|token| token.kind != TokenKind::Newline);
    match (last.text, next.map(|token| token.text)) {
        ("{" | "}", _) => false,
        ("(" | "[", _) | (_, Some("else")) => true,
        (_, Some("then")) => line.any(|token| token.text == "if"),
        _ => last.joins_lines(),
    }
}

/// How a line of the block that is open after these tokens is read. `None` in a test.
fn rule_within(tokens: &[Token]) -> Option<Rule> {
    let mut depth = 0;
    let is_open = |token: &Token| {
        depth += i32::from(token.text == "}") - i32::from(token.text == "{");
        depth < 0
    };
    let Some(brace) = tokens.iter().rposition(is_open) else { return Some(Rule::lone_item) };
    let heading = &tokens[clause_start(&tokens[..brace])..brace];
    match heading.iter().find(|token| token.is_code()).map(|token| token.text) {
        Some("test") => None,
        Some("rule" | "with") => Some(Rule::lone_clause),
        _ => Some(Rule::lone_statement),
    }
}

/// Those that the grammar reads differently from a plain name.
fn fitting_keywords(rule: Rule, head: &str) -> Vec<String> {
    let trials = [" ?", " x ?"].map(|tail| (tail, reach(rule, head, BLANK, tail)));
    let fits = |keyword: &String| {
        trials.iter().any(|(tail, plain)| reach(rule, head, keyword, tail).is_some_and(|own| Some(own) != *plain))
    };
    grammar::keywords().into_iter().filter(fits).collect()
}

/// How far past a word the grammar gets, and what it wants there. `None` if it refuses the word.
fn reach(rule: Rule, head: &str, word: &str, tail: &str) -> Option<(usize, Vec<Rule>)> {
    match grammar::parse(rule, &format!("{head}{word}{tail}")).err()? {
        ParseFailure::Unexpected { offset, expected } => Some((offset.checked_sub(head.len() + word.len())?, expected)),
        ParseFailure::OutOfStack { .. } => None,
    }
}

/// What the name that starts at an offset is, going by the pairs around it.
fn slot_in<'a>(pair: Pair<'a, Rule>, offset: usize, around: &mut Vec<Pair<'a, Rule>>) -> Option<NameSlot> {
    if pair.as_rule() != Rule::name {
        around.push(pair.clone());
        let holds_it = |inner: &Pair<Rule>| (inner.as_span().start()..inner.as_span().end()).contains(&offset);
        return slot_in(pair.into_inner().find(holds_it)?, offset, around);
    }
    let rules: Vec<Rule> = around.iter().map(Pair::as_rule).collect();
    let first_name = |outer: &Pair<'a, Rule>| outer.clone().into_inner().find(|inner| inner.as_rule() == Rule::name);
    let is_first = around.last().and_then(first_name) == Some(pair);
    Some(match rules[..] {
        [.., Rule::expression | Rule::bounds | Rule::word] => NameSlot::Value,
        [.., Rule::player] if !is_first => NameSlot::Value,
        [.., Rule::explained, Rule::call] => NameSlot::Action,
        [.., Rule::event | Rule::must] => NameSlot::Event,
        [.., Rule::event, Rule::pair] if is_first => {
            NameSlot::GivenBy(first_name(&around[rules.len() - 2])?.as_str().into())
        }
        [.., Rule::call | Rule::can | Rule::amend_move] => NameSlot::Move,
        [.., Rule::trigger | Rule::must | Rule::move_clause | Rule::amend_move, Rule::names] => NameSlot::Move,
        [.., Rule::relation | Rule::goes | Rule::with_rules | Rule::include, Rule::names] => NameSlot::Rule,
        [.., Rule::named_rule | Rule::header] if !is_first => NameSlot::Game,
        [.., Rule::amend, Rule::declaration, Rule::names] => NameSlot::Declared,
        [.., Rule::declaration, Rule::names] => NameSlot::Nothing,
        [.., Rule::hide | Rule::extension | Rule::look | Rule::layout_row, Rule::names] | [.., Rule::extension] => {
            NameSlot::Declared
        }
        [.., Rule::write_as | Rule::redefinition | Rule::amend_option] => NameSlot::Declared,
        _ => NameSlot::Nothing,
    })
}
