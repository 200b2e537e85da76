//! All that is in a game's box, drawn at true size.

use super::census::{Need, Stock, census};
use super::component::{Component, Sort};
use super::reference;
use crate::color::{INK, PAPER};
use crate::english::capitalised;
use crate::facts::{label, player_name};
use crate::legend::Legend;
use crate::picture::layout::{BoardLayout, CELL};
use crate::picture::lettering::fitted;
use crate::picture::scene::{ORIGIN, Scene, circle, group};
use crate::picture::{Framing, board, pieces, things};
use crate::words::PlayersRulebook;
use game::View;
use model::equipment::{BoardStyle, StoreStyle};
use model::{Cell, NameKind, PieceInfo, Player, Word};
use std::ops::RangeInclusive;

/// From one cell to the next, in millimetres.
pub const CELL_SIZES: RangeInclusive<i64> = 10..=80;
/// A board that is more cells across has smaller ones, so that it fits a table.
const MOST_FULL_SIZED: f32 = 13.5;
const SMALL_CELL: f32 = 22.0;
/// Nobody would cut out more of one thing.
const MOST_COPIES: u64 = 400;

pub struct Kit<'a> {
    pub(super) book: PlayersRulebook<'a>,
    pub(super) components: Vec<Component>,
    /// What is needed, and cannot be made of paper.
    pub(super) extras: Vec<String>,
}

impl<'a> Kit<'a> {
    /// `cell_size` is in millimetres.
    pub fn new(book: PlayersRulebook<'a>, cell_size: Option<f32>) -> Self {
        let (game, info) = (book.wording.game, book.wording.info);
        let (legend, layout) = (Legend::new(info), BoardLayout::new(info, false));
        let is_large = layout.width.max(layout.height) > MOST_FULL_SIZED * CELL;
        let scale = cell_size.unwrap_or(if is_large { SMALL_CELL } else { CELL }) / CELL;
        let mut kit = Self { components: Vec::new(), extras: Vec::new(), book };
        if let Some(start) = kit.book.start.clone().filter(|_| info.equipment.board != BoardStyle::Absent) {
            let bare = View { pieces: Vec::new(), marks: Vec::new(), unseen: Vec::new(), ..start };
            let face = board::draw(&legend, &layout, &bare, &Framing::default()).scaled(scale);
            kit.components.push(Component::single(Sort::Board, "Board", face));
        }
        for (stock, Need { count, is_exact }) in census(game) {
            let (sort, name, face) = match stock {
                Stock::Dice => {
                    kit.extras.push(if count == 1 { "a die".into() } else { format!("{count} dice") });
                    continue;
                }
                Stock::Card(owner, word) => {
                    let figure = things::draw(&legend, Some(StoreStyle::Cards), Some(word), owner);
                    (Sort::Card, name_of(&legend, owner, word), Scene::around(group(ORIGIN, figure.items), figure.size))
                }
                Stock::Piece(owner, word) => {
                    let body = pieces::body(
                        &legend,
                        &PieceInfo {
                            cell: Cell(0),
                            owner,
                            kind: Some(word),
                            tags: Vec::new(),
                            pose: Default::default(),
                        },
                    );
                    let face = Scene::around(group(ORIGIN, body), (0.9 * CELL, 0.9 * CELL)).scaled(scale);
                    (Sort::Piece, name_of(&legend, Some(owner).filter(|_| info.players.len() > 1), word), face)
                }
                Stock::Marker(word, owner) => {
                    (Sort::Marker, name_of(&legend, owner, word), marker(&legend, word, owner).scaled(scale))
                }
            };
            kit.components.push(Component { sort, name, count: count.min(MOST_COPIES), is_estimate: !is_exact, face });
        }
        kit.components.extend(reference::score_sheet(&kit.book));
        kit.components.extend(reference::cards(&kit.book));
        kit
    }
}

fn name_of(legend: &Legend, owner: Option<Player>, word: Word) -> String {
    let name = label(legend.info, legend.info.word(word));
    owner.map_or_else(|| capitalised(&name), |owner| format!("{} {name}", player_name(legend.info, owner)))
}

/// One for a tag is small enough to ride on a piece.
fn marker(legend: &Legend, word: Word, owner: Option<Player>) -> Scene {
    let (info, emblem) = (legend.info, legend.badge(word));
    let is_tag = info.names.iter().any(|name| name.kind == NameKind::Tag && name.name == info.word(word));
    let rim = owner.map_or(emblem.color.mixed(INK, 0.4), |owner| legend.player(owner).color);
    let disc = [
        circle(ORIGIN, 9.6).fill(PAPER).stroke(INK, 0.15),
        circle(ORIGIN, 8.8).fill(emblem.color).stroke(rim, 1.3),
        fitted((0.0, -2.0), 8.0, 11.0, emblem.ink, &emblem.symbol),
        fitted((0.0, 4.0), 2.8, 13.5, emblem.ink, &emblem.name),
    ];
    let marker = Scene::around(group(ORIGIN, disc), (20.0, 20.0));
    if is_tag { marker.scaled(0.8) } else { marker }
}
