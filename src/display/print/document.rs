//! The file that is printed.

use super::component::Component;
use super::decks::{self, DeckImage};
use super::kit::Kit;
use super::manifest::{Manifest, TAG_START};
use super::sheets::{self, Sheet};
use crate::english::listed;
use crate::words::{RULEBOOK_STYLE, tagged};
use base64::prelude::{BASE64_STANDARD, Engine};
use model::source::escape_markup;
use sha2::{Digest, Sha256};

const STYLE: &str = include_str!("print.css");
/// It turns a deck's image into a PNG.
const SCRIPT: &str = include_str!("decks.js");

pub struct Printout {
    /// It loads nothing.
    pub html: String,
    pub decks: Vec<DeckImage>,
    /// The part of it that a later print is compared with.
    pub manifest: String,
    /// Whether the earlier print lacks nothing.
    pub is_empty: bool,
}

pub fn is_printout(text: &str) -> bool {
    text.starts_with("<!doctype html>") && text.contains(TAG_START)
}

impl Printout {
    /// With an earlier print's manifest, it holds only what that one lacks.
    pub fn new(mut kit: Kit, earlier: Option<&Manifest>) -> Self {
        let (info, manifest) = (kit.book.wording.info, Manifest::of(&kit));
        let (decks, contents) = (decks::images(&info.name, &kit.components), contents(&kit));
        let mut has_rulebook = true;
        if let Some(earlier) = earlier {
            kit.components.iter_mut().for_each(|it| it.count = earlier.lacks(it));
            kit.components.retain(|it| it.count > 0);
            kit.book.sections.values_mut().for_each(|entries| entries.retain(|entry| !earlier.has_entry(entry)));
            kit.book.sections.retain(|_, entries| !entries.is_empty());
            has_rulebook = !kit.book.sections.is_empty() || !earlier.has_goal(&info.doc);
        }
        let sheets = sheets::lay_out(&info.title, &kit.components);
        let rulebook = match earlier {
            None => format!(
                "<div class=\"text\">{}<article class=\"contents\">{contents}</article></div>\n",
                kit.book.article()
            ),
            Some(_) if has_rulebook => {
                format!(
                    "<div class=\"text\"><article><h2>New and changed rules</h2></article>{}</div>\n",
                    kit.book.article()
                )
            }
            Some(_) => String::new(),
        };
        let is_empty = sheets.is_empty() && !has_rulebook;
        let pages = sheets.iter().map(|it| format!("<div class=\"sheet\">{}</div>\n", it.scene.svg(it.heading)));
        let html = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; \
             style-src 'unsafe-inline'; script-src 'sha256-{}'\">\n{}\n{}\n<style>\n{RULEBOOK_STYLE}{STYLE}</style>\n\
             <nav>{}{}{}{}</nav>\n{}{rulebook}<script type=\"module\">{SCRIPT}</script>\n</html>\n",
            BASE64_STANDARD.encode(Sha256::digest(SCRIPT)),
            manifest.tag(),
            tagged("title", &info.title),
            tagged("h1", &info.title),
            earlier.map(|earlier| changes(earlier, &manifest, is_empty)).unwrap_or_default(),
            guide(&sheets, has_rulebook),
            deck_buttons(&decks),
            pages.collect::<String>(),
        );
        Self { html, decks, manifest: manifest.tag(), is_empty }
    }
}

fn with_count(name: &str, count: u64) -> String {
    if count > 1 { format!("{name} × {count}") } else { name.to_owned() }
}

/// The rulebook's list of what is in the box.
fn contents(kit: &Kit) -> String {
    let line = |same: &[Component]| {
        let (heading, total) = (same[0].sort.heading(), same.iter().map(|it| it.count).sum::<u64>());
        let name = |it: &Component| with_count(&it.name, it.count) + if it.is_estimate { "*" } else { "" };
        let names: Vec<String> = same.iter().map(name).collect();
        let list =
            if names == [heading] { heading.to_owned() } else { format!("{heading} ({total}): {}", names.join(", ")) };
        tagged("p", format!("{list}. {}", same[0].sort.advice()).trim_end())
    };
    let lines: String = kit.components.chunk_by(|one, next| one.sort == next.sort).map(line).collect();
    let dice = if kit.dice.is_empty() { String::new() } else { format!("You also need {}.", listed(&kit.dice)) };
    let more = match kit.components.iter().any(|it| it.is_estimate) {
        true => "A game may use more of what is marked *. Let anything stand in for those.",
        false => "",
    };
    format!("<h2>Contents</h2>{lines}{}{}", tagged("p", &dice), tagged("p", more))
}

fn changes(earlier: &Manifest, now: &Manifest, is_empty: bool) -> String {
    let dropped: Vec<String> =
        earlier.dropped_by(now).into_iter().map(|(name, count)| with_count(name, count)).collect();
    let news = if is_empty { "Nothing new needs printing." } else { "This holds only what is new or has changed." };
    let advice =
        if dropped.is_empty() { String::new() } else { format!("Take out of the old set: {}.", dropped.join(", ")) };
    tagged("p", news) + &tagged("p", &advice)
}

/// Which pages hold what, for the screen alone.
fn guide(sheets: &[Sheet], has_rulebook: bool) -> String {
    let (mut lines, mut first) = (String::new(), 1);
    for same in sheets.chunk_by(|one, next| one.heading == next.heading) {
        let last = first + same.len() - 1;
        let pages = if last > first { format!("Pages {first} to {last}") } else { format!("Page {first}") };
        lines += &tagged("li", &format!("{pages}: {}.", same[0].heading));
        first = last + 1;
    }
    lines.extend(has_rulebook.then(|| tagged("li", &format!("From page {first}: the rulebook."))));
    format!(
        "<p>Print on A4 or Letter, at <b>100%</b> or “actual size”. Print only cards on both sides, turning the paper \
         over its long edge.</p><ul>{lines}</ul><button id=\"print\">Print</button>"
    )
}

fn deck_buttons(decks: &[DeckImage]) -> String {
    let button = |DeckImage { name, svg }: &DeckImage| {
        format!("<button data-name=\"{0}\">{0}.png<template>{svg}</template></button>", escape_markup(name))
    };
    let buttons: String = decks.iter().map(button).collect();
    if decks.is_empty() {
        buttons
    } else {
        format!("<p>For a virtual tabletop, save the cards as images:</p>{buttons}")
    }
}
