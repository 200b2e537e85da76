//! A game's rules as now stacked, in plain text: for those who play it, and for those who would hook it.

use super::citation::place;
use super::wrapped;
use display::terminal::{self, DrawOptions};
use display::words::PlayersRulebook;
use game::Game;
use model::source::printable;
use model::{NameInfo, NameKind, OptionInfo};

pub fn rulebook(book: &PlayersRulebook) -> String {
    let (info, mut page) = (book.wording.info, TextPage::default());
    page.add(0, &info.title);
    if !info.credit.is_empty() {
        page.add(0, &format!("by {}", info.credit));
    }
    page.heading(&info.doc);
    page.add(0, &book.facts);
    if let Some(start) = &book.start {
        page.0.push(String::new());
        page.0.extend(terminal::draw(info, start, &DrawOptions::default()).lines().map(str::to_owned));
    }
    for (section, entries) in &book.sections {
        let entries: Vec<_> = entries.iter().filter(|it| it.sign.is_none() || !it.paragraphs.is_empty()).collect();
        page.heading(if entries.is_empty() { "" } else { section.heading() });
        for entry in entries {
            let credit = if entry.credit.is_empty() { String::new() } else { format!(", by {}", entry.credit) };
            page.add(2, &format!("{}{credit}", entry.title));
            page.add(if entry.title.is_empty() { 2 } else { 4 }, &entry.paragraphs.join("\n\n"));
        }
    }
    page.text()
}

/// The names that a house rule can use or hook, in plain text.
pub fn hooks(game: &Game) -> String {
    const HOOKED: &str = "for `before`, `after`, `instead of` and `forbid`";
    let detailed = [
        (&[NameKind::Move][..], format!("Moves, {HOOKED}")),
        (&[NameKind::Group], "Groups of moves".into()),
        (&[NameKind::Action], format!("Actions, {HOOKED}; each also gives `by: PIECE`")),
        (&[NameKind::Event], format!("Events, {HOOKED}")),
        (&[NameKind::Definition, NameKind::Region], "Definitions, for `redefine`; a list also for `add ... to`".into()),
    ];
    let listed = [
        (NameKind::Kind, "Kinds of piece"),
        (NameKind::Tag, "Tags"),
        (NameKind::Mark, "Marks"),
        (NameKind::Token, "Tokens"),
        (NameKind::Store, "Stores"),
        (NameKind::Variable, "Variables"),
        (NameKind::History, "Histories"),
    ];
    let names = &game.info().names;
    let mut page = TextPage::default();
    page.add(0, "Names that a house rule can hook");
    for (kinds, heading) in detailed {
        // Built-in values cannot be redefined.
        let is_listed = |name: &&NameInfo| name.span.is_some() || name.kind != NameKind::Definition;
        let shown: Vec<_> = names.iter().filter(|name| kinds.contains(&name.kind)).filter(is_listed).collect();
        page.heading(if shown.is_empty() { "" } else { &heading });
        let width = shown.iter().map(|name| signature(name).chars().count()).max().unwrap_or_default();
        for name in shown {
            let place = name.span.filter(|span| span.file > 0).map(|span| place(game, span));
            // The players' rulebook tells what a move does.
            let doc = Some(name.doc.clone()).filter(|doc| !doc.is_empty() && name.kind != NameKind::Move);
            let about = place.into_iter().chain(doc).collect::<Vec<_>>().join(": ");
            page.entry(&format!("  {:width$}  ", signature(name)), &about);
        }
    }
    page.0.push(String::new());
    for (kind, label) in listed {
        page.list(label, names.iter().filter(|name| name.kind == kind).map(|name| name.name.clone()));
    }
    let info = game.info();
    page.heading(if info.options.is_empty() { "" } else { "Options, for --set" });
    info.options.iter().for_each(|option| page.add(2, &option_line(option)));
    let rules: Vec<_> = info.rules.iter().enumerate().filter(|(_, rule)| !rule.is_top_level).collect();
    page.heading(if rules.is_empty() { "" } else { "Rules, for `overrides` and --without" });
    let width = rules.iter().map(|(_, rule)| rule.name.chars().count()).max().unwrap_or_default();
    for (index, rule) in rules {
        // A rule that yields is left with no clauses, and with the reason for its doc.
        let is_set_aside = !rule.doc.is_empty() && info.clauses.iter().all(|clause| clause.rule != index);
        let reason = if is_set_aside { format!(": {}", rule.doc) } else { String::new() };
        let file = &game.recipe().files[usize::from(rule.span.file)];
        let line = file.line_and_column(rule.span.start).0;
        page.entry(&format!("  {:width$}  ", rule.name), &format!("{}:{line}{reason}", file.name));
    }
    page.text()
}

fn option_line(option: &OptionInfo) -> String {
    let values = option.range.map_or_else(|| option.choices.join(", "), |(low, high)| format!("{low} to {high}"));
    format!("{} = {} ({values}; default {})", option.name, option.value, option.default)
}

fn signature(name: &NameInfo) -> String {
    if name.params.is_empty() { name.name.clone() } else { format!("{}({})", name.name, name.params.join(", ")) }
}

#[derive(Default)]
struct TextPage(Vec<String>);

impl TextPage {
    const WIDTH: usize = 100;

    /// Adds a text, with each of its paragraphs filled to the page's width.
    fn add(&mut self, indent: usize, text: &str) {
        for paragraph in text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty()) {
            self.0.extend(wrapped(paragraph, Self::WIDTH - indent).iter().map(|line| format!("{:indent$}{line}", "")));
        }
    }

    fn heading(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.push(String::new());
            self.add(0, text);
        }
    }

    /// Adds a text to the right of a label.
    fn entry(&mut self, label: &str, text: &str) {
        let indent = label.chars().count();
        let mut lines = wrapped(text, Self::WIDTH.saturating_sub(indent).max(Self::WIDTH / 2)).into_iter();
        self.0.push(format!("{label}{}", lines.next().unwrap_or_default()));
        self.0.extend(lines.map(|line| format!("{:indent$}{line}", "")));
    }

    fn list(&mut self, label: &str, items: impl Iterator<Item = String>) {
        let items: Vec<String> = items.collect();
        if !items.is_empty() {
            self.add(0, &format!("{label}: {}", items.join(", ")));
        }
    }

    fn text(self) -> String {
        self.0.iter().map(|line| format!("{}\n", printable(line.trim_end()))).collect()
    }
}
