//! The manual's pages on the language, taken apart so that an editor can show and search them.

use serde::Serialize;

const PAGES: [&str; 7] = [
    include_str!("../../../docs/language.md"),
    include_str!("../../../docs/testing.md"),
    include_str!("../../../docs/equipment.md"),
    include_str!("../../../docs/things.md"),
    include_str!("../../../docs/tables.md"),
    include_str!("../../../docs/shapes.md"),
    include_str!("../../../docs/pictures.md"),
];

/// A row of a table, a paragraph with no forms, or an example.
#[derive(Serialize)]
pub struct Entry {
    /// The heading that it stands under.
    pub topic: &'static str,
    /// In the rule language.
    pub forms: Vec<&'static str>,
    /// What is between backquotes is code.
    pub meaning: String,
    /// Whether its forms are the lines of one example.
    pub is_example: bool,
}

/// All of the pages, in order.
pub fn manual() -> impl Iterator<Item = Entry> {
    let (mut topic, mut entries) = ("", Vec::new());
    for (index, part) in PAGES.into_iter().flat_map(|page| page.split("\n```").enumerate()) {
        if index % 2 == 1 {
            entries.push(Entry {
                topic,
                forms: part.lines().skip(1).collect(),
                meaning: String::new(),
                is_example: true,
            });
            continue;
        }
        let lines: Vec<&str> = part.lines().collect();
        for block in lines.split(|line| line.is_empty()).filter(|block| !block.is_empty()) {
            if block[0].starts_with('#') {
                topic = block[0].trim_start_matches(['#', ' ']).trim_matches('`');
            } else if block[0].starts_with('|') {
                entries.extend(block.iter().skip(2).map(|line| row(topic, block[0], line)));
            } else {
                let meaning = unlinked(&block.join(" ").replace("**", ""));
                entries.push(Entry { topic, forms: Vec::new(), meaning, is_example: false });
            }
        }
    }
    entries.into_iter()
}

/// A row that does not open with code is read as a sentence. Where a table has more columns than two, each is named.
fn row(topic: &'static str, headings: &'static str, line: &'static str) -> Entry {
    let (headings, cells) = (cells_of(headings), cells_of(line));
    let named = |(heading, cell): (&&str, &&str)| match headings.len() {
        ..=2 => (*cell).to_owned(),
        _ => format!("({heading}) {cell}"),
    };
    let rest: Vec<String> =
        headings.iter().zip(&cells).skip(1).filter(|(_, cell)| !cell.is_empty()).map(named).collect();
    let (forms, meaning) = match cells[0].strip_prefix('`').and_then(|first| first.strip_suffix('`')) {
        Some(forms) => (forms.split("`, `").flat_map(|form| form.split("` or `")).collect(), rest.join(" ")),
        None => (Vec::new(), format!("{}: {}", cells[0], rest.join(" "))),
    };
    Entry { topic, forms, meaning: unlinked(&meaning.replace("**", "")), is_example: false }
}

/// A bar that belongs to a cell has a backslash before it, and no space.
fn cells_of(line: &'static str) -> Vec<&'static str> {
    line.trim_start_matches('|').trim_end_matches('|').split(" |").map(str::trim).collect()
}

/// Each row that opens with code, in the manual's order.
fn entries() -> impl Iterator<Item = Entry> {
    manual().filter(|entry| !entry.forms.is_empty() && !entry.is_example)
}

/// The entry that has a word as a whole form, or else a form that opens with it, or else one that holds it.
pub fn entry_for(word: &str) -> Option<Entry> {
    let distance = |form: &&str| match form.split([' ', '(']).position(|own| own == word)? {
        0 => Some(u8::from(*form != word)),
        _ => Some(2),
    };
    let found = entries().filter_map(|entry| Some((entry.forms.iter().filter_map(distance).min()?, entry)));
    found.min_by_key(|(distance, _)| *distance).map(|(_, entry)| entry)
}

/// Leaves each link's words, since the other pages are not at hand.
fn unlinked(text: &str) -> String {
    let parts = || {
        let (before, after) = text.split_once("](")?;
        Some((before.rsplit_once('[')?, after.split_once(')')?.1))
    };
    parts().map_or(text.into(), |((before, words), after)| format!("{before}{words}{}", unlinked(after)))
}
