//! Draws a whole view, or one sign alone.

use super::fans::PileRoom;
use super::framing::Framing;
use super::layout::{BoardLayout, CELL};
use super::piles::{TablePile, table_piles};
use super::scene::{ORIGIN, Part, Scene, text};
use super::spread::{Content, Fixture, Spread};
use super::tabletop::Tabletop;
use super::{board, fans, lettering, pieces, points};
use crate::color::INK;
use crate::facts;
use crate::legend::Legend;
use crate::piles::{bare_name, owner_of};
use game::View;
use model::equipment::{BoardStyle, StoreStyle};
use model::looks::BOARD;
use model::{Cell, Info, PieceInfo, Player, Word};

const CAPTION_SIZE: f32 = 7.0;

pub fn svg(info: &Info, view: &View, framing: &Framing) -> String {
    scene(info, view, framing).svg(&info.title)
}

/// The board with all that is on it, and the piles round it.
pub fn scene(info: &Info, view: &View, framing: &Framing) -> Scene {
    let (legend, layout) = (Legend::new(info), BoardLayout::new(info, framing.flipped));
    let (mut board, piles) = (board::draw(&legend, &layout, view, framing), table_piles(info, view));
    let is_loose_die = |pile: &TablePile| pile.style == Some(StoreStyle::Dice) && pile.owner.is_none();
    let is_board_alone = layout.style != BoardStyle::Absent && info.staging.rows.is_empty();
    let table = if is_board_alone && layout.style == BoardStyle::Points && piles.iter().all(is_loose_die) {
        let dice = piles.iter().map(|pile| fans::draw(&legend, pile, PileRoom { width: layout.width, scale: 0.58 }));
        board.lay(Scene::row(dice, fans::GAP), points::clearing(&legend, &layout));
        board
    } else if is_board_alone && piles.is_empty() {
        board
    } else {
        tabletop(&legend, view, framing, board, piles).draw()
    };
    let caption = |words: &String| {
        let size = (lettering::width_of(words, CAPTION_SIZE), 1.7 * CAPTION_SIZE);
        Scene::around(text(ORIGIN, CAPTION_SIZE, INK, words).part(Part::Caption), size)
    };
    Scene::column([table].into_iter().chain(framing.captions.iter().map(caption)), 0.0)
}

fn tabletop<'a>(
    legend: &'a Legend,
    view: &'a View,
    framing: &Framing,
    board: Scene,
    piles: Vec<TablePile<'a>>,
) -> Tabletop<'a> {
    let info = legend.info;
    let is_laid = |name: &str| info.staging.lays(bare_name(name));
    let mut undrawn = view.clone();
    undrawn.stores.retain(|(store, _)| piles.iter().all(|pile| pile.store != store));
    undrawn.closed_stores.retain(|(store, _)| piles.iter().all(|pile| pile.store != store));
    undrawn.variables.retain(|(name, _)| !is_laid(name));

    let fixture = |name: &'a str, content| Fixture { name: bare_name(name), owner: owner_of(info, name), content };
    let has_board = board.width > 0.0;
    let values = view.variables.iter().filter(|(name, _)| is_laid(name));
    let fixtures = (has_board.then(|| fixture(BOARD, Content::Board(board))).into_iter())
        .chain(piles.into_iter().map(|pile| fixture(pile.store, Content::Pile(pile))))
        .chain(values.map(|(name, value)| fixture(name, Content::Value(value))));
    let (near, players) = (framing.near.map_or(0, Player::index), info.players.len());
    Tabletop {
        spread: Spread { legend, fixtures: fixtures.collect() },
        view,
        facts: facts::stores(info, &undrawn).into_iter().chain(facts::variables(info, &undrawn)).collect(),
        near: Player(if framing.flipped && !has_board { (near + players / 2) % players } else { near } as u16),
        is_narrow: framing.is_narrow,
        has_seats: has_seats(info, view),
    }
}

/// Whether the players are drawn, each with all that they have.
pub(super) fn has_seats(info: &Info, view: &View) -> bool {
    info.equipment.board == BoardStyle::Absent
        || table_piles(info, view).iter().any(|pile| pile.owner.is_some())
        || view.variables.iter().any(|(name, _)| info.staging.lays(bare_name(name)) && owner_of(info, name).is_some())
}

/// Draws one piece alone, with no tags.
pub fn piece_svg(info: &Info, owner: Player, kind: Word) -> String {
    let piece = PieceInfo { cell: Cell(0), owner, kind: Some(kind), tags: Vec::new(), pose: Default::default() };
    Scene::around(pieces::draw(&Legend::new(info), ORIGIN, &piece), (CELL, CELL)).icon()
}

/// Draws a tag, a mark or a token alone.
pub fn badge_svg(info: &Info, word: Word) -> String {
    Scene::around(pieces::badge(&Legend::new(info).badge(word), 1, ORIGIN), (14.0, 14.0)).icon()
}
