//! Draws a whole view, or one sign alone.

use super::fans::PileRoom;
use super::framing::Framing;
use super::layout::{BoardLayout, CELL};
use super::piles::{TablePile, table_piles};
use super::scene::{ORIGIN, Part, Scene, text};
use super::spread::{Content, Fixture, Spread};
use super::tabletop::Tabletop;
use super::{board, fans, lettering, pieces, points, score_sheets, tiles};
use crate::color::INK;
use crate::facts;
use crate::legend::Legend;
use crate::piles::{bare_name, owner_of};
use game::View;
use model::equipment::{BoardStyle, StoreStyle};
use model::looks::BOARD;
use model::{Info, Player, Word};

const CAPTION_SIZE: f32 = 7.0;
const NARROWEST_CAPTION: f32 = 200.0;

pub fn svg(info: &Info, view: &View, framing: &Framing) -> String {
    scene(info, view, framing).svg(&info.title)
}

/// The boards with all that is on them, and the piles round them.
pub fn scene(info: &Info, view: &View, framing: &Framing) -> Scene {
    let (legend, layouts) = (Legend::new(info), BoardLayout::each(info, view, framing));
    let mut piles = table_piles(info, view);
    piles.iter_mut().for_each(|pile| pile.pick(info, framing.picked));
    let is_loose_die = |pile: &TablePile| pile.style == Some(StoreStyle::Dice) && pile.owner.is_none();
    let needs_no_cloth = info.staging.rows.is_empty() && info.equipment.sheets.is_empty();
    let table = match &layouts[..] {
        [only] if needs_no_cloth && only.style == BoardStyle::Points && piles.iter().all(is_loose_die) => {
            let mut board = board::draw(&legend, only, view, framing);
            let dice = piles.iter().map(|pile| fans::draw(&legend, pile, PileRoom { width: only.width, scale: 0.58 }));
            board.lay(Scene::row(dice, fans::GAP), points::clearing(&legend, only));
            board
        }
        [only] if needs_no_cloth && piles.is_empty() && !only.board.is_open => {
            board::draw(&legend, only, view, framing)
        }
        _ => tabletop(&legend, view, framing, &layouts, piles).draw(),
    };
    let lines =
        framing.captions.iter().flat_map(|it| lettering::wrap(it, table.width.max(NARROWEST_CAPTION) / CAPTION_SIZE));
    let caption = |words: String| {
        let size = (lettering::width_of(&words, CAPTION_SIZE), 1.7 * CAPTION_SIZE);
        Scene::around(text(ORIGIN, CAPTION_SIZE, INK, &words).part(Part::Caption), size)
    };
    let captions: Vec<Scene> = lines.map(caption).collect();
    Scene::column([table].into_iter().chain(captions), 0.0)
}

fn tabletop<'a>(
    legend: &'a Legend,
    view: &'a View,
    framing: &Framing,
    layouts: &[BoardLayout<'a>],
    piles: Vec<TablePile<'a>>,
) -> Tabletop<'a> {
    let (info, sheets) = (legend.info, &legend.info.equipment.sheets);
    let is_laid = |name: &str| info.staging.lays(bare_name(name));
    let mut undrawn = view.clone();
    undrawn.stores.retain(|(store, _)| piles.iter().all(|pile| pile.store != store));
    undrawn.closed_stores.retain(|(store, _)| piles.iter().all(|pile| pile.store != store));
    undrawn.variables.retain(|(name, _)| !is_laid(name) && !is_a_box(info, name));

    let (near, players) = (framing.near.map_or(0, Player::index), info.players.len());
    let near = Player(if framing.flipped && layouts.is_empty() { (near + players / 2) % players } else { near } as u16);
    let board = |layout: &BoardLayout<'a>| {
        let (name, owner) = (layout.board.name.as_str(), layout.board.owner);
        let content = Content::Board(board::draw(legend, layout, view, framing), name);
        Fixture { name: if is_laid(name) { name } else { BOARD }, owner, content }
    };
    let (own, others): (Vec<_>, Vec<_>) = layouts.iter().map(board).partition(|it| it.owner == Some(near));
    let values = view.variables.iter().filter(|(name, _)| is_laid(name));
    let sheet = |sheet| Content::Sheet(score_sheets::draw(legend, view, sheet, framing.is_narrow));
    let fixtures = (others.into_iter().chain(own))
        .chain(piles.into_iter().map(|it| Fixture { name: it.declared, owner: it.owner, content: Content::Pile(it) }))
        .chain(sheets.iter().map(|it| Fixture { name: &it.name, owner: None, content: sheet(it) }))
        .chain(values.map(|(name, value)| Fixture {
            name: bare_name(name),
            owner: owner_of(info, name),
            content: Content::Value(value),
        }));
    let left_out = info.equipment.rows.iter().map(|(row, _)| row).chain(sheets.iter().map(|sheet| &sheet.name));
    let rows = info.staging.rows.iter().map(|row| row.iter().map(String::as_str).collect());
    let rows = rows.chain(left_out.filter(|name| !is_laid(name)).map(|name| vec![name.as_str()])).collect();
    Tabletop {
        spread: Spread { legend, fixtures: fixtures.collect(), rows },
        view,
        facts: facts::stores(info, &undrawn).into_iter().chain(facts::variables(info, &undrawn)).collect(),
        near,
        is_narrow: framing.is_narrow,
        has_seats: has_seats(info, view),
    }
}

/// Whether a variable, named as in a position, is on a score sheet.
fn is_a_box(info: &Info, variable: &str) -> bool {
    info.equipment.sheets.iter().flat_map(|sheet| &sheet.boxes).any(|name| name == bare_name(variable))
}

/// Whether the players are drawn, each with all that they have.
pub(super) fn has_seats(info: &Info, view: &View) -> bool {
    info.equipment.board == BoardStyle::Absent
        || !info.equipment.sheets.is_empty()
        || table_piles(info, view).iter().any(|pile| pile.owner.is_some())
        || view.variables.iter().any(|(name, _)| info.staging.lays(bare_name(name)) && owner_of(info, name).is_some())
}

/// Draws one piece alone, with no tags.
pub fn piece_svg(info: &Info, owner: Player, kind: Word) -> String {
    let legend = Legend::new(info);
    match info.tile(kind) {
        Some(tile) => tiles::whole(&legend, tile, Some(owner), true).icon(),
        None => Scene::around(pieces::draw(&legend, ORIGIN, &pieces::bare(owner, kind)), (CELL, CELL)).icon(),
    }
}

/// Draws a tag, a mark or a token alone.
pub fn badge_svg(info: &Info, word: Word) -> String {
    Scene::around(pieces::badge(&Legend::new(info).badge(word), 1, ORIGIN), (14.0, 14.0)).icon()
}
