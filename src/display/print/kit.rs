//! All that is in a game's box, drawn at true size.

use super::census::{Census, Need, Thing, census};
use super::component::{Component, Sort};
use super::sample::Stock;
use super::{reference, sheets};
use crate::color::{INK, PAPER, WHITE};
use crate::english::{capitalised, possessive};
use crate::facts::{label, player_name};
use crate::legend::Legend;
use crate::picture::backs::{Back, Decks};
use crate::picture::layout::{BoardLayout, CELL};
use crate::picture::lettering::fitted;
use crate::picture::path::Path;
use crate::picture::scene::{ORIGIN, Scene, circle, group, path};
use crate::picture::{Framing, board, pieces, things, tiles};
use crate::words::PlayersRulebook;
use game::View;
use model::equipment::StoreStyle;
use model::ordering::Arrange;
use model::{NameKind, PieceInfo, Player, Word};
use std::ops::RangeInclusive;

/// From one cell to the next, in millimetres.
pub const CELL_SIZES: RangeInclusive<i64> = 10..=80;
/// Boards that are more cells across have smaller ones, so that they fit a table.
const MOST_FULL_SIZED: f32 = 13.5;
const FULL_CELLS: RangeInclusive<u8> = 27..=30;
const PIECE: f32 = 0.9 * CELL;
const SMALL_CELLS: RangeInclusive<u8> = 17..=22;
/// Nobody would cut out more of one thing.
const MOST_COPIES: u64 = 400;

pub struct Kit<'a> {
    pub(super) book: PlayersRulebook<'a>,
    pub(super) components: Vec<Component>,
    /// In words, as they cannot be made of paper.
    pub(super) dice: Vec<String>,
}

impl<'a> Kit<'a> {
    /// `cell_size` is in millimetres.
    pub fn new(book: PlayersRulebook<'a>, cell_size: Option<f32>) -> Self {
        let (game, info) = (book.wording.game, book.wording.info);
        let legend = Legend::new(info);
        let bare =
            book.start.clone().map(|it| View { pieces: Vec::new(), marks: Vec::new(), unseen: Vec::new(), ..it });
        let mut boards: Vec<Component> = bare.iter().flat_map(|bare| boards(&legend, bare)).collect();
        let scale = cell_size.unwrap_or_else(|| thriftiest_cell(&boards)) / CELL;
        boards.iter_mut().for_each(|board| board.face = std::mem::take(&mut board.face).scaled(scale));
        let (Census { needs, dice }, stores) = (census(game), game.position_parts().stores);
        let decks = Decks::new(info, stores.iter().map(|store| (store.name.as_str(), store.tokens.as_slice())));
        let mut kit = Self { components: boards, dice, book };
        for Need { thing, count, is_estimate } in needs {
            let (sort, name, face) = drawn(&legend, thing);
            let (face, back) = match thing {
                Thing::Plain(Stock::Card(_, card)) => (face, decks.back_of(card)),
                _ => (face.scaled(scale), Back::default()),
            };
            kit.components.push(Component { sort, name, count: count.min(MOST_COPIES), is_estimate, face, back });
        }
        kit.components.arrange_by(|one, other| (one.sort, &one.back).cmp(&(other.sort, &other.back)));
        kit.components.extend(reference::score_sheet(&kit.book));
        kit.components.extend(reference::cards(&kit.book));
        kit
    }
}

/// With its name. All but a card fits a cell of the usual size.
fn drawn(legend: &Legend, thing: Thing) -> (Sort, String, Scene) {
    let info = legend.info;
    let piece_name = |owner: Player, kind| name_of(legend, Some(owner).filter(|_| info.players.len() > 1), kind);
    match thing {
        Thing::Plain(Stock::Card(owner, word)) => {
            let figure = things::draw(legend, Some(StoreStyle::Cards), word, owner);
            (Sort::Card, name_of(legend, owner, word), Scene::around(group(ORIGIN, figure.items), figure.size))
        }
        Thing::Plain(Stock::Piece(owner, kind)) => {
            (Sort::Piece, piece_name(owner, kind), piece(legend, owner, Some(kind)))
        }
        Thing::Plain(Stock::Tile(word)) => {
            let face = info.tile(word).map(|tile| tiles::whole(legend, tile, None, true));
            (Sort::Tile, name_of(legend, None, word), face.unwrap_or_default())
        }
        Thing::Plain(Stock::Marker(word, owner)) => {
            (Sort::Marker, name_of(legend, owner, word), marker(legend, word, owner, ""))
        }
        Thing::Five(word) => {
            (Sort::Marker, format!("{}, worth 5", name_of(legend, None, word)), marker(legend, word, None, "5"))
        }
        Thing::Blank(owner) => {
            let mut blank = piece(legend, owner, None);
            blank.items.push(circle(blank.middle(), 7.0).fill(WHITE));
            (Sort::Blank, format!("{} blank", player_name(info, owner)), blank)
        }
        Thing::TwoFaced { front: (owner, kind), back: (other, other_kind) } => {
            let mut faces = Scene::shelf([piece(legend, owner, Some(kind)), piece(legend, other, other_kind)], 0.0);
            faces
                .items
                .push(path(Path::line([(PIECE, 0.0), (PIECE, PIECE)])).stroke(INK, 0.2).dashed(Some((1.0, 1.0))));
            let back = match other_kind {
                Some(kind) if other == owner => format!(" or {}", label(info, info.word(kind))),
                Some(kind) => format!(" or {}", piece_name(other, kind)),
                None => String::new(),
            };
            (Sort::Folded, piece_name(owner, kind) + &back, faces)
        }
    }
}

fn piece(legend: &Legend, owner: Player, kind: Option<Word>) -> Scene {
    let body = pieces::body(legend, &PieceInfo { kind, ..pieces::bare(owner, Word(0)) });
    Scene::around(group(ORIGIN, body), (PIECE, PIECE))
}

/// An open table needs none. Where the pieces on a board are a secret, the others each get a copy for their notes.
fn boards(legend: &Legend, bare: &View) -> Vec<Component> {
    let info = legend.info;
    let component = |layout: &BoardLayout| {
        let name = if layout.board.name.is_empty() { "board".to_owned() } else { label(info, &layout.board.name) };
        let whose = layout.board.owner.map(|owner| possessive(&player_name(info, owner)) + " ");
        let face = board::draw(legend, layout, bare, &Framing::default());
        let count = if layout.board.is_hidden { info.players.len() as u64 } else { 1 };
        Component { count, ..Component::single(Sort::Board, &capitalised(&(whose.unwrap_or_default() + &name)), face) }
    };
    BoardLayout::each(info, bare, &Framing::default()).iter().filter(|it| !it.board.is_open).map(component).collect()
}

/// The largest size that takes the fewest sheets, among those that are near enough to the usual one.
fn thriftiest_cell(boards: &[Component]) -> f32 {
    let across: f32 = boards.iter().map(|board| board.face.width.max(board.face.height)).sum();
    let sizes = if across > MOST_FULL_SIZED * CELL { SMALL_CELLS } else { FULL_CELLS };
    let sheets = |cell: &u8| -> usize {
        let scale = f32::from(*cell) / CELL;
        boards.iter().map(|it| sheets::needed((it.face.width * scale, it.face.height * scale))).sum()
    };
    sizes.rev().min_by_key(sheets).map_or(CELL, f32::from)
}

fn name_of(legend: &Legend, owner: Option<Player>, word: Word) -> String {
    let name = label(legend.info, legend.info.word(word));
    owner.map_or_else(|| capitalised(&name), |owner| format!("{} {name}", player_name(legend.info, owner)))
}

/// One for a tag is small enough to ride on a piece. A `worth` takes the place of its symbol.
fn marker(legend: &Legend, word: Word, owner: Option<Player>, worth: &str) -> Scene {
    let (info, emblem) = (legend.info, legend.badge(word));
    let is_tag = info.names.iter().any(|name| name.kind == NameKind::Tag && name.name == info.word(word));
    let owners = owner.map(|owner| legend.player(owner).color);
    let color = legend.color(info.word(word)).or(owners).unwrap_or(emblem.color);
    let rim = owners.unwrap_or(color.mixed(INK, 0.4));
    let disc = [
        circle(ORIGIN, 9.6).fill(PAPER).stroke(INK, 0.15),
        circle(ORIGIN, 8.8).fill(color).stroke(rim, 1.3),
        fitted((0.0, -2.0), 8.0, 11.0, color.ink(), if worth.is_empty() { &emblem.symbol } else { worth }),
        fitted((0.0, 4.0), 2.8, 13.5, color.ink(), &emblem.name),
    ];
    let marker = Scene::around(group(ORIGIN, disc), (20.0, 20.0));
    match () {
        _ if !worth.is_empty() => marker.scaled(1.25),
        _ if is_tag => marker.scaled(0.8),
        _ => marker,
    }
}
