//! Plain words for a step that does not parse.

use super::grammar::Rule;
use language::syntax::{self, ast::Name};
use model::ordering::Arrange;
use model::source::{Diagnostic, Span, suggest};
use pest::error::{Error, ErrorVariant, InputLocation};

/// Each kind of step, with an example.
const STEPS: [(&str, &str); 9] = [
    ("game", "game NAME"),
    ("with", "with RULE, RULE"),
    ("without", "without RULE, RULE"),
    ("set", "set OPTION to VALUE"),
    ("given", "given PLAYER KIND with TAG on CELL, 2 TOKEN in STORE, VARIABLE = 3, PLAYER to move"),
    ("play", "play MOVE, MOVE"),
    ("chance", "chance OUTCOME"),
    ("expect", "expect PLAYER KIND on CELL, nothing on CELL, PLAYER wins, MOVE is legal"),
    ("snapshot", "snapshot as PLAYER"),
];

/// The words that follow a fact's or claim's first names. A slip in one is read as one more name.
const VERBS: [&str; 11] =
    ["on", "in", "with", "without", "wins", "decides", "reaches", "fired", "sees", "nothing", "is"];

pub fn describe(error: &Error<Rule>, line: &Name) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    if matches!(error.variant, ErrorVariant::CustomError { .. }) {
        return syntax::out_of_stack(line.span);
    }
    let first = word_at(&line.text, 0);
    let Some((_, example)) = STEPS.iter().find(|(keyword, _)| *keyword == first) else {
        let keywords = STEPS.map(|(keyword, _)| keyword);
        let hint = match first.ends_with(|last: char| last.is_ascii_digit()) {
            true => "a `;` starts a new step: between the moves of a `play`, write a comma".into(),
            false => format!("a step starts with one of: {}", keywords.join(", ")),
        };
        return Diagnostic::error(place(line, 0, first), format!("a test has no step called `{first}`"))
            .hint(hint)
            .did_you_mean(first, keywords);
    };
    let found = word_at(&line.text, offset);
    let expected = expected_words(error);
    let wanted = match expected.as_slice() {
        [most @ .., last] if (1..6).contains(&most.len()) => format!("{} or {last}", most.join(", ")),
        [only] => only.clone(),
        _ => "a fact about the game".to_owned(),
    };
    let message = match found {
        "" => format!("this step ends too soon: expected {wanted}"),
        _ => format!("expected {wanted}, but found `{found}`"),
    };
    let keywords = expected.iter().filter_map(|word| word.strip_prefix('`')?.strip_suffix('`'));
    let previous = line.text[..offset].split_whitespace().next_back().filter(|word| *word != first).unwrap_or_default();
    let unfinished = VERBS.into_iter().find(|verb| previous.len() > 2 && verb.starts_with(previous));
    let slip = [(found, suggest(found, keywords)), (previous, unfinished.or(suggest(previous, VERBS)))]
        .into_iter()
        .find_map(|(word, close)| Some((word, close.filter(|close| *close != word && close.len() > 1)?)));
    let hint = match slip {
        _ if found.starts_with(['“', '”', '\'']) => "write text between straight quotes: \"...\"".to_owned(),
        Some((word, close)) => format!("did you mean `{close}` for `{word}`?"),
        None => format!("this step reads: {example}"),
    };
    Diagnostic::error(place(line, offset, found), message).hint(hint)
}

fn expected_words(error: &Error<Rule>) -> Vec<String> {
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else { return Vec::new() };
    let mut words: Vec<String> = positives.iter().map(|&rule| plain_name(rule)).collect();
    words.arrange();
    words.dedup();
    words
}

fn plain_name(rule: Rule) -> String {
    if let Some(keyword) = format!("{rule:?}").strip_prefix("word_") {
        return format!("`{keyword}`");
    }
    let name = match rule {
        Rule::cell | Rule::cells => "a cell",
        Rule::number => "a number",
        Rule::value | Rule::numbers => "a value",
        Rule::text => "text in quotes",
        Rule::move_text | Rule::outcome | Rule::judged_move => "a move",
        Rule::symbol | Rule::legend => "a symbol",
        Rule::drawing | Rule::picture => "a drawing",
        Rule::comma => "a comma",
        Rule::equals => "`=`",
        Rule::close => "`]`",
        Rule::EOI => "the end of the step",
        _ => "a name",
    };
    name.to_owned()
}

/// The word that starts at an offset, or else the one character there.
fn word_at(text: &str, offset: usize) -> &str {
    let rest = &text[offset..];
    let length = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
    &rest[..rest.ceil_char_boundary(length.max(1).min(rest.len()))]
}

fn place(line: &Name, offset: usize, word: &str) -> Span {
    let start = line.span.start + offset as u32;
    Span { start, end: start + word.len() as u32, ..line.span }
}
