//! Recognises the slips that people make, and says how to mend each.

use super::grammar::{self, Rule};
use super::token::{Token, TokenKind};
use model::source::{Diagnostic, suggest};

/// A clause or statement that does not fit the grammar.
pub struct Mistake<'a> {
    /// Its tokens before the place at which the grammar stopped.
    pub before: &'a [Token<'a>],
    /// Its tokens from that place on.
    pub after: &'a [Token<'a>],
    /// The next token that is not a line break.
    pub upcoming: Option<Token<'a>>,
    pub expected: &'a [Rule],
    /// Whether it stands among statements, not among clauses.
    pub is_statement: bool,
}

/// Each word that opens a clause, and how that clause is written.
const CLAUSES: [(&str, &str); 45] = [
    ("language", "language 1"),
    ("game", r#"game NAME "Title" by "Credit" extends BASE"#),
    ("include", "include RULE, RULE"),
    ("rule", "rule NAME for GAME { ... }"),
    ("test", r#"test "what it shows" { ... }"#),
    ("players", "players NAME, NAME"),
    ("board", "board square(8)"),
    ("option", "option NAME in [a, b] default a"),
    ("pieces", "pieces NAME, NAME"),
    ("tag", "tag NAME up to N for the turn"),
    ("mark", "mark NAME up to N for the turn"),
    ("token", "token NAME"),
    ("store", "store NAME of [a, b] for each player"),
    ("var", "var NAME in 0..9 = 0 for each player"),
    ("history", "history NAME up to N"),
    ("let", "let NAME = VALUE"),
    ("region", "region NAME = CELLS"),
    ("redefine", "redefine NAME(piece) when CONDITION as VALUE"),
    ("add", "add NAME to LIST"),
    ("move", "move NAME(piece in my pieces) { ... }"),
    ("free", "free move NAME { ... }"),
    ("action", "action NAME(a, b) { ... }"),
    ("setup", "setup { ... }` or `setup turn NAME { ... }"),
    ("turn", "turn { play moves }"),
    ("before", "before EVENT when CONDITION { ... }"),
    ("after", "after EVENT when CONDITION { ... }"),
    ("instead", "instead of EVENT when CONDITION { ... }"),
    ("forbid", r#"forbid EVENT when CONDITION because "reason""#),
    ("must", "must ACTION if able"),
    ("afterwards", r#"afterwards CONDITION because "reason""#),
    ("end", "end when CONDITION { ... }"),
    ("hide", "hide NAME from others"),
    ("look", r##"look NAME symbol "K" color "#c00" name "Name""##),
    ("layout", "layout [STORE, STORE], [board]"),
    ("highlight", r#"highlight CELLS when CONDITION as "Name""#),
    ("write", r#"write knight as "N"` or `write moves by letter"#),
    ("needs", "needs RULE"),
    ("excludes", "excludes RULE"),
    ("overrides", "overrides RULE"),
    ("changes", r#"changes RULE` or `changes RULE "a test's name""#),
    ("promise", r#"promise CONDITION because "reason""#),
    ("goes", "goes before RULE` or `goes last"),
    ("with", "with RULE { ... }"),
    ("amend", "amend secret move NAME` or `amend setup turn NAME { ... }"),
    ("yields", "yields to changes in winning, moving, board"),
];

const STATEMENTS: [(&str, &str); 20] = [
    ("let", "let NAME = VALUE"),
    ("choose", "choose NAME in SET where CONDITION"),
    ("may", "may choose NAME in SET` or `may play MOVE"),
    ("need", r#"need CONDITION because "reason""#),
    ("if", "if CONDITION { ... } else { ... }"),
    ("for", "for each NAME in SET { ... }"),
    ("repeat", "repeat N while CONDITION { ... }"),
    ("as", "as PLAYER { ... }"),
    ("without", "without TAG on PIECE { ... }"),
    ("play", "play MOVE or MOVE"),
    ("then", "then may MOVE(piece)"),
    ("add", "add THING to PLACE"),
    ("take", "take THING from PLACE"),
    ("set", "set NAME to VALUE"),
    ("put", "put KIND on CELLS"),
    ("make", "make PIECE KIND"),
    ("show", "show PIECES to PLAYER"),
    ("say", r#"say "{me} has {my score} points""#),
    ("promise", r#"promise CONDITION because "reason""#),
    ("clear", "clear NAME"),
];

const ONLY_OUTSIDE_RULES: [&str; 5] = ["language", "game", "include", "rule", "test"];

/// The error, where the real mistake is the word that the clause or statement starts with.
pub fn about_first_word(mistake: &Mistake, file: u16) -> Option<Diagnostic> {
    let first = mistake.before.iter().chain(mistake.after).next().filter(|first| first.kind == TokenKind::Word)?;
    let word = first.text;
    let (own, other): (&[_], &[_]) =
        if mistake.is_statement { (&STATEMENTS, &CLAUSES) } else { (&CLAUSES, &STATEMENTS) };
    let is_misplaced = mistake.before.is_empty() && ONLY_OUTSIDE_RULES.contains(&word);
    // Any word may open a statement, as an action's name. It is in doubt only if the grammar got no further.
    if mistake.before.len() > usize::from(mistake.is_statement) || form(own, word).is_some() && !is_misplaced {
        return None;
    }
    let hint = match word {
        "language" => "`language` goes on the first line of the file".to_owned(),
        _ if is_misplaced => format!("`{word}` stands outside any rule: is a `}}` missing above?"),
        "and" | "or" | "where" | "except" => format!("to go on with the line above, put the `{word}` at its end"),
        "because" | "when" | "by" | "extends" if mistake.is_statement || word != "when" => {
            format!("`{word}` belongs on the line above; a condition in `( )` may take several lines")
        }
        "when" | "on" | "whenever" => "write `after EVENT when CONDITION { ... }`".to_owned(),
        "else" => "`else` follows the `}` of an `if`".to_owned(),
        "elif" | "elseif" | "elsif" => "write `else if`".to_owned(),
        "while" => "a loop needs a bound: write `repeat N while CONDITION { ... }`".to_owned(),
        "move" if mistake.is_statement => "to move a piece, write `go(piece, to)`".to_owned(),
        "needs" if mistake.is_statement => "did you mean `need`?".to_owned(),
        _ if form(other, word).is_some() && mistake.is_statement => {
            format!("`{word}` stands on its own in a rule or a file, not inside another block")
        }
        _ if form(other, word).is_some() => in_a_block(word),
        _ => match close_keyword(word, own.iter().map(|&(opener, _)| opener)) {
            Some(hint) => hint,
            None if mistake.is_statement => return None,
            None if mistake.after.get(1).is_some_and(|next| next.text == "(") => in_a_block(word),
            None => {
                "a line here starts with a word such as `rule`, `move`, `after` or `let`; a comment starts with `#`"
                    .into()
            }
        },
    };
    let word = &word[..word.floor_char_boundary(60)];
    Some(Diagnostic::error(first.span(file), format!("a line cannot start with `{word}` here")).hint(hint))
}

fn in_a_block(word: &str) -> String {
    format!("`{word}` goes inside the `{{ }}` of a move, a `setup` or a handler such as `after turn`")
}

/// A hint about the place at which the grammar stopped.
pub fn about_place(mistake: &Mistake) -> Option<String> {
    let first = mistake.before.first().map(|first| first.text);
    let forms: &[_] = if mistake.is_statement { &STATEMENTS } else { &CLAUSES };
    let form = first.and_then(|first| form(forms, first));
    let is_in_list = mistake.expected.contains(&Rule::comma)
        && [Rule::close_paren, Rule::close_bracket].iter().any(|closer| mistake.expected.contains(closer));
    miscased_keyword(mistake)
        .or_else(|| known_slip(mistake).map(str::to_owned))
        .or_else(|| close_keyword(mistake.after.first()?.text, mistake.expected_words().iter().map(String::as_str)))
        .or_else(|| is_in_list.then(|| "is a comma missing before this?".to_owned()))
        .or_else(|| form.map(|form| format!("this is written `{form}`")))
        .or_else(|| {
            let action = first.filter(|_| mistake.is_statement && mistake.before.len() == 1)?;
            Some(format!("an action's values go in brackets, with commas between: `{action}(...)`"))
        })
}

/// What to write for a sign from another language, or from a word processor.
pub fn foreign_sign(sign: &str) -> Option<&'static str> {
    Some(match sign {
        "==" => "to compare, write `is` or a single `=`",
        "&&" | "&" => "write `and`",
        "||" | "|" => "write `or`",
        "!" | "~" => "write `not`",
        "<>" | "≠" => "write `is not` or `!=`",
        "=>" | "≥" => "write `>=`",
        "=<" | "≤" => "write `<=`",
        "%" => "write `mod`",
        "×" => "write `*`",
        "//" | "/*" => "a comment starts with `#`, and runs to the end of its line",
        "+=" => "write `add N to NAME`",
        "-=" => "write `take N from NAME`",
        "“" | "”" | "„" | "«" | "»" => "curly quotes do not mark a text: type a straight `\"`",
        "'" | "‘" | "’" => "a text goes between straight double quotes: `\"`",
        "–" | "—" | "−" => "this is a dash, as word processors make: type a plain `-`",
        "…" => "a range is written with two full stops: `1..3`",
        _ => return None,
    })
}

/// `If`, `NOT` or `My` reads as a name, so the grammar stops only at the word after it.
fn miscased_keyword(mistake: &Mistake) -> Option<String> {
    let keywords = grammar::keywords();
    let near = mistake.after.first().into_iter().chain(mistake.before.last());
    let mut words = near.map(|token| token.text).filter(|word| !keywords.contains(*word));
    words.find(|word| keywords.contains(&word.to_lowercase())).map(in_small_letters)
}

fn known_slip(mistake: &Mistake) -> Option<&'static str> {
    let text = |token: Option<&Token<'_>>| token.map_or(String::new(), |token| token.text.to_owned());
    let [first, last, found] = [mistake.before.first(), mistake.before.last(), mistake.after.first()].map(text);
    let expects = |rule| mistake.expected.contains(&rule);
    let kind = mistake.after.first().map(|found| found.kind);
    let follows_number = mistake.before.last().is_some_and(|last| last.kind == TokenKind::Number);
    Some(match (first.as_str(), last.as_str(), found.as_str()) {
        (_, _, "\n") if mistake.upcoming.is_some_and(|next| next.text == "{") => "put the `{` at the end of this line",
        (_, _, ":" | "then" | "do") if expects(Rule::open_brace) => "what happens goes between `{` and `}`",
        ("when", "when", _) => "to act when something happens, write `after EVENT when CONDITION { ... }`",
        (_, _, "if") if expects(Rule::kw_when) => "here a condition follows `when`, not `if`",
        (_, _, "-") if !mistake.expects_value() => "a name has no hyphen: join its words with `_`",
        (_, "..", "." | "..") => "a range is written with two full stops: `1..3`",
        (_, _, ".") if follows_number => "numbers are whole, and a range is written `1..3`",
        (_, _, ".") => "there are no full stops: for a part of something, write `owner of piece`",
        (_, "else", _) if mistake.is_statement && expects(Rule::branch) => "write `else { ... }` or `else if`",
        (_, _, "=") if mistake.is_statement && mistake.before.len() == 1 => {
            "write `set NAME to VALUE` to change a variable, or `let NAME = VALUE` to name a value"
        }
        ("let", _, "(") if mistake.is_statement && mistake.before.len() == 2 => {
            "a definition with parameters stands on its own in a rule or a file, not inside a block"
        }
        (_, "my" | "enemy" | "empty" | "forward" | "backward" | "not" | "any" | "no" | "total", _)
            if expects(Rule::operator) && grammar::keywords().contains(&found) =>
        {
            "this word could be a keyword here: if it is a name, put the value that it starts in `( )`"
        }
        ("var", _, "default") => "a variable's starting value follows `=`",
        ("choose", "random", "where" | ",") | ("choose", "at", "random") => "`at random` goes at the end of the line",
        ("add" | "take", _, _) if follows_number && kind == Some(TokenKind::Word) => {
            "for several at once, name the count, as in `add 2 to wood of my bag`"
        }
        (_, _, "(") if expects(Rule::operator) => "leave no space between a name and its `(`",
        (_, _, "{") if mistake.expects_value() && matches!(last.as_str(), "=" | "in" | "of") => "a list goes in `[ ]`",
        _ if expects(Rule::kw_else) && expects(Rule::operator) => "a value that starts with `if` needs an `else` too",
        _ if expects(Rule::kw_then) => "a value that depends on something is written `if CONDITION then A else B`",
        (_, "me" | "opponent", "wins" | "win" | "loses" | "lose") => "write `win(me)`, `lose(me)` or `win(opponent)`",
        ("board", "board", _) if found.starts_with(|first: char| first.is_ascii_digit()) => {
            "write `square(8)` or `rectangle(7, 6)`"
        }
        ("put", _, _)
            if kind == Some(TokenKind::Word)
                && expects(Rule::operator)
                && found.ends_with(|last: char| last.is_ascii_digit()) =>
        {
            "several cells go in a list: `[a1, b1]`"
        }
        _ if kind == Some(TokenKind::Word) && found.starts_with(|first: char| first.is_ascii_digit()) => {
            "a name cannot start with a digit; to multiply, write `*`"
        }
        _ if kind == Some(TokenKind::Text) && expects(Rule::kw_because) => "put `because` before the reason",
        _ if kind == Some(TokenKind::Text)
            && !mistake.expects_value()
            && (expects(Rule::name) || expects(Rule::names)) =>
        {
            "a name has no quotes or spaces: write it like `long_jump`"
        }
        _ if follows_number && found == "to" && expects(Rule::operator) => "a range is written `1..3`",
        _ if kind == Some(TokenKind::Number) && expects(Rule::operator) && !follows_number => {
            "values go in brackets after a name, as in `row(3)`"
        }
        _ => return None,
    })
}

fn close_keyword<'a>(word: &str, keywords: impl Iterator<Item = &'a str>) -> Option<String> {
    // Any two short words are alike, so only the first letter tells a slip from another word.
    let close = suggest(word, keywords.filter(|keyword| word.to_lowercase().starts_with(&keyword[..1])))?;
    Some(if close == word.to_lowercase() { in_small_letters(word) } else { format!("did you mean `{close}`?") })
        .filter(|_| close != word)
}

fn in_small_letters(word: &str) -> String {
    format!("keywords are in small letters: write `{}`", word.to_lowercase())
}

fn form(forms: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    forms.iter().find(|(opener, _)| *opener == word).map(|&(_, form)| form)
}
