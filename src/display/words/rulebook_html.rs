//! The players' rulebook as HTML, for the browser and for paper.

use super::rulebook::{PlayersRulebook, RulebookEntry, Section};
use crate::picture::{self, Diagram, Framing};
use model::source::escape_markup;
use model::{NameKind, Player, Word};

pub const RULEBOOK_STYLE: &str = include_str!("rulebook.css");

impl PlayersRulebook<'_> {
    /// A whole page, which loads nothing.
    pub fn page(&self) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n<style>\n{RULEBOOK_STYLE}</style>\n{}</html>\n",
            escape_markup(&self.wording.info.title),
            self.article()
        )
    }

    pub fn article(&self) -> String {
        let info = self.wording.info;
        let board = self.start.as_ref().map(|view| picture::svg(info, view, &Framing::default()));
        let goal: String = info.doc.split("\n\n").map(|paragraph| tagged("p", paragraph)).collect();
        let sections = self.sections.iter().map(|(&section, entries)| {
            let class = if section == Section::Signs { "signs" } else { "entries" };
            let entries: String = entries.iter().map(|entry| self.entry(entry)).collect();
            format!("<section>{}<ul class=\"{class}\">\n{entries}</ul></section>\n", tagged("h2", section.heading()))
        });
        format!(
            "<article>\n<header><div>{}{}<div class=\"goal\">{goal}</div>{}</div><figure>{}</figure></header>\n{}</article>\n",
            tagged("h1", &info.title),
            tagged("small", &info.credit),
            tagged("p", &self.facts),
            board.unwrap_or_default(),
            sections.collect::<String>()
        )
    }

    fn entry(&self, entry: &RulebookEntry) -> String {
        let credit = if entry.credit.is_empty() { String::new() } else { format!("by {}", entry.credit) };
        let text: String = entry.paragraphs.iter().map(|paragraph| tagged("p", paragraph)).collect();
        let sign = entry.sign.map(|word| self.sign(word)).unwrap_or_default();
        let figure = |it: &Diagram| {
            format!(
                "<figure class=\"diagram\">{}{}</figure>",
                it.scene.svg(&it.caption),
                tagged("figcaption", &it.caption)
            )
        };
        let diagrams: String = entry.diagrams.iter().map(figure).collect();
        format!(
            "<li>{sign}<div>{}{}{text}</div>{diagrams}</li>\n",
            tagged("h3", &entry.title),
            tagged("small", &credit)
        )
    }

    fn sign(&self, word: Word) -> String {
        let info = self.wording.info;
        if info.names.iter().any(|name| name.kind == NameKind::Kind && name.name == info.words[word.index()]) {
            return picture::piece_svg(info, Player(0), word);
        }
        picture::badge_svg(info, word)
    }
}

/// Nothing, if the text is empty.
pub(crate) fn tagged(tag: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<{tag}>{}</{tag}>", escape_markup(text)) }
}
