//! Just enough grammar to put a rule file's names into sentences.

const IRREGULAR_PLURALS: [&str; 7] = ["geese", "mice", "men", "people", "police", "sheep", "children"];

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    // A cell's name keeps its small letter.
    let opens_with_a_cell = text.trim().split(' ').next().is_some_and(|first| first.contains(char::is_numeric));
    let text = if opens_with_a_cell { text.trim().to_owned() } else { capitalised(text.trim()) };
    if text.ends_with(['.', '!', '?', '…']) { text } else { text + "." }
}

/// A doc comment's first sentence, to go in the middle of another.
pub fn first_clause(doc: &str) -> String {
    let line = on_one_line(doc);
    let first = line.split(". ").next().unwrap_or_default().trim_end_matches('.');
    first.chars().take(1).flat_map(char::to_lowercase).chain(first.chars().skip(1)).collect()
}

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `a, b and c`
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

pub fn is_plural(name: &str) -> bool {
    let last = name.rsplit(' ').next().unwrap_or(name).to_lowercase();
    let looks_singular = ["ss", "us", "is", "as", "os"].iter().any(|ending| last.ends_with(ending));
    (last.ends_with('s') && !looks_singular) || IRREGULAR_PLURALS.contains(&last.as_str())
}

/// `South's`, or `Swedes'`
pub fn possessive(name: &str) -> String {
    if is_plural(name) && name.ends_with('s') { format!("{name}'") } else { format!("{name}'s") }
}

/// A subject with the form of the verb that agrees with it.
pub fn agreeing(subject: &str, one: &str, many: &str) -> String {
    format!("{subject} {}", if is_plural(subject) { many } else { one })
}

pub fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// `kings`, `men` or `armies`
pub fn plural(noun: &str) -> String {
    let ends_in_a_vowel = |stem: &&str| stem.ends_with(['a', 'e', 'i', 'o', 'u']);
    match (noun.strip_suffix("man"), noun.strip_suffix('y').filter(|stem| !ends_in_a_vowel(stem))) {
        _ if is_plural(noun) => noun.to_owned(),
        (Some(stem), _) if !["hu", "sha", "talis"].contains(&stem) => format!("{stem}men"),
        (_, Some(stem)) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|ending| noun.ends_with(ending)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// `Armor`, `1 seed`, `2 seeds` or `2 coins`
pub fn amount(count: u64, noun: &str) -> String {
    match (count, noun.strip_suffix('s').filter(|_| is_plural(noun) && !noun.contains(' '))) {
        (1, Some(singular)) => format!("1 {singular}"),
        (1, None) => noun.to_owned(),
        (_, None) if !noun.ends_with(['s', 'x', 'y', 'h']) && noun.chars().all(char::is_lowercase) => {
            format!("{count} {noun}s")
        }
        _ => format!("{count} {noun}"),
    }
}
