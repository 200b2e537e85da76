//! What players keep by them: a card for each special rule, and a sheet for the numbers.

use super::component::{Component, Sort};
use crate::color::{Color, INK};
use crate::english::capitalised;
use crate::facts::{label, player_name};
use crate::legend::Legend;
use crate::picture::lettering::{fitted, paragraph};
use crate::picture::path::Path;
use crate::picture::pieces;
use crate::picture::scene::{Anchor, Scene, path, slab};
use crate::piles::{bare_name, owner_of};
use crate::words::{PlayersRulebook, RulebookEntry, Section};
use model::equipment::BoardStyle;
use model::{Lifetime, Player};

/// Four fill a sheet.
const CARD: (f32, f32) = (94.0, 126.0);
const PADDING: f32 = 5.0;
const BAND: Color = Color([0x3d, 0x46, 0x54]);
const RULING: Color = Color([0xa8, 0xa4, 0x9c]);
const SHEET_WIDTH: f32 = 188.0;
const TALLEST_SHEET: f32 = 250.0;

pub fn cards(book: &PlayersRulebook) -> Vec<Component> {
    let legend = Legend::new(book.wording.info);
    let special = [Section::SpecialRules, Section::HouseRules].into_iter().filter_map(|it| book.sections.get(&it));
    let component = |entry: &RulebookEntry| Component::single(Sort::Reference, &entry.title, card(&legend, entry));
    special.flatten().map(component).collect()
}

fn card(legend: &Legend, entry: &RulebookEntry) -> Scene {
    let (mut card, inner) = (Scene::space(CARD.0, CARD.1), CARD.0 - 2.0 * PADDING);
    let (middle, emblem) = (CARD.0 / 2.0, entry.sign.map(|word| legend.badge(word)));
    card.items.push(slab((middle, 11.0), (inner + 2.0, 14.0), 2.5).fill(BAND));
    card.items.extend(emblem.iter().map(|emblem| pieces::badge(emblem, 1, (PADDING + 6.5, 11.0))));
    card.items.push(fitted((middle, 11.0), 6.5, inner - 28.0, BAND.ink(), &entry.title));
    let mut bottom = CARD.1 - PADDING;
    let credit = (!entry.credit.is_empty()).then(|| format!("by {}", entry.credit));
    card.items.extend(credit.iter().map(|credit| fitted((middle, bottom), 2.8, inner, RULING, credit).regular()));
    if let Some(diagram) = entry.diagrams.first() {
        card.items.extend(paragraph((middle, bottom - 6.0), (inner, 7.5), 3.0, Anchor::Middle, &diagram.caption));
        let picture = diagram.scene.clone().within(inner, 48.0);
        let height = picture.height;
        card.lay(picture, (middle, bottom - 11.0 - height / 2.0));
        bottom -= 11.0 + height;
    }
    let (top, bottom) = (21.0, bottom - 3.0);
    let text = entry.paragraphs.join("\n");
    card.items.extend(paragraph((middle, (top + bottom) / 2.0), (inner, bottom - top), 4.3, Anchor::Start, &text));
    card
}

/// A line for each variable that players are shown and that outlasts a turn, with a column for each player.
pub fn score_sheet(book: &PlayersRulebook) -> Option<Component> {
    let (info, start) = (book.wording.info, book.start.as_ref()?);
    let mut rows: Vec<(&str, bool)> = Vec::new();
    let rules = book.wording.game.rulebook();
    let brief = rules.declarations.iter().filter(|(_, it)| matches!(it.lifetime, Lifetime::Chain | Lifetime::Turn));
    let brief: Vec<&str> = brief.map(|(&name, _)| rules.name(name).text.as_str()).collect();
    for (name, _) in start.variables.iter().filter(|(name, _)| !brief.contains(&bare_name(name))) {
        let row = (bare_name(name), owner_of(info, name).is_some());
        rows.extend((!rows.contains(&row)).then_some(row));
    }
    let has_own = rows.iter().any(|&(_, is_each_players)| is_each_players);
    rows.extend(
        (!start.scores.is_empty() && (has_own || info.equipment.board == BoardStyle::Absent))
            .then_some(("score", true)),
    );
    if rows.is_empty() {
        return None;
    }
    let (step, names) = ((TALLEST_SHEET / (rows.len() + 1) as f32).min(13.0), 52.0);
    let (players, height) = (info.players.len(), step * (rows.len() + 1) as f32);
    let column = (SHEET_WIDTH - names) / players as f32;
    let mut sheet = Scene::space(SHEET_WIDTH, height);
    let mut lines = vec![Path::line([(names, 0.0), (names, height)])];
    for player in 0..players {
        let (at, name) =
            ((names + (player as f32 + 0.5) * column, step / 2.0), player_name(info, Player(player as u16)));
        sheet.items.push(fitted(at, 4.5, column - 2.0, INK, &name));
    }
    for (row, &(name, is_each_players)) in (1..).zip(&rows) {
        let top = row as f32 * step;
        let name = fitted((3.0, top + step / 2.0), 4.5, names - 5.0, INK, &capitalised(&label(info, name)));
        sheet.items.push(name.anchored(Anchor::Start));
        lines.push(Path::line([(0.0, top), (SHEET_WIDTH, top)]));
        let between = (1..players).filter(|_| is_each_players).map(|player| names + player as f32 * column);
        lines.extend(between.map(|x| Path::line([(x, top), (x, top + step)])));
    }
    sheet.items.push(path(lines.into_iter().collect()).stroke(RULING, 0.3));
    Some(Component::single(Sort::ScoreSheet, "Score sheet", sheet))
}
