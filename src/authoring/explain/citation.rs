//! Quoting a clause: where it stands, what it says, and why it refuses.

use game::Game;
use model::source::{SourceFile, Span};
use model::{Arg, ClauseInfo, ClauseRole, Decision, Refusal};

/// `checkers.rules:31`
pub fn place(game: &Game, span: Span) -> String {
    let file = &game.recipe().files[usize::from(span.file)];
    let name = file.name.rsplit(['/', '\\']).next().unwrap_or(&file.name);
    format!("{name}:{}", file.line_and_column(span.start).0)
}

/// A clause's first line, up to its body.
pub fn headline(file: &SourceFile, span: Span) -> &str {
    let clause = file.text.get(span.start as usize..span.end as usize).unwrap_or_default();
    let line = clause.lines().map(str::trim).find(|line| !line.starts_with('#')).unwrap_or_default();
    line.split(" {").next().unwrap_or(line).trim_end_matches(" as")
}

pub fn quote<'a>(game: &'a Game, clause: &ClauseInfo) -> &'a str {
    headline(&game.recipe().files[usize::from(clause.span.file)], clause.span)
}

/// Why a clause refused a move, as the middle of a sentence.
pub fn reason(game: &Game, refusal: &Refusal) -> String {
    let clause = &game.info().clauses[refusal.clause.index()];
    let rule = &game.info().rules[clause.rule];
    match &clause.reason {
        Some(reason) => reason.clone(),
        // The docs around a `need` describe the whole move, and would not say which part failed.
        None if clause.role == ClauseRole::Guard => failed_guard(game, clause, &refusal.candidate),
        None if !clause.doc.is_empty() => phrase(&clause.doc),
        None if !rule.doc.is_empty() && !rule.is_top_level => phrase(&rule.doc),
        None => format!("the rules say `{}`", quote(game, clause)),
    }
}

/// ``step needs `to is empty`, with to = d4``
fn failed_guard(game: &Game, clause: &ClauseInfo, candidate: &Decision) -> String {
    let info = game.info();
    let action = &info.moves[candidate.action.index()];
    let text = quote(game, clause);
    let is_named =
        |param: &str| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|w| w == param);
    let chosen = action.params.iter().zip(candidate.args()).filter(|(param, _)| is_named(param));
    let values: Vec<String> = chosen.map(|(param, arg)| format!("`{param}` is {}", arg_text(game, *arg))).collect();
    let values = if values.is_empty() { String::new() } else { format!(", where {}", values.join(" and ")) };
    match text.strip_prefix("need ") {
        Some(condition) => format!("`{}` needs `{condition}`{values}", action.name),
        None => format!("it does not fit `{text}`{values}"),
    }
}

pub fn arg_text(game: &Game, arg: Arg) -> String {
    match arg {
        Arg::Cell(cell) => game.info().cells[cell.index()].name.clone(),
        Arg::Word(word) => game.info().words[word.index()].clone(),
        Arg::Number(number) => number.to_string(),
    }
}

/// A doc comment on one line, with no capital and no full stop.
fn phrase(doc: &str) -> String {
    let line = doc.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut letters = line.trim_end_matches('.').chars();
    letters.next().map_or(String::new(), |first| first.to_lowercase().chain(letters).collect())
}

/// A rule's name. The clauses of a house rule's file that stand outside any rule go by that file's name.
pub fn name_of(game: &Game, rule: usize) -> String {
    let rule = &game.info().rules[rule];
    let file = usize::from(rule.span.file);
    if !rule.is_top_level || rule.name != "house_rules" {
        return rule.name.clone();
    }
    let stem = std::path::Path::new(&game.recipe().files[file].name).file_stem().unwrap_or_default();
    stem.to_string_lossy().replace('-', "_")
}
