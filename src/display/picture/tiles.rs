//! Shapes and tiles, which are drawn cell by cell: plain, with pips or pictures on their cells, or with paths to their edges.

use super::backs::BLUE;
use super::figure::Figure;
use super::layout::{BoardLayout, CELL, HEX_RADIUS, HEX_ROW, is_folded};
use super::lettering::{self, fitted, pips};
use super::path::{Path, aside, between, distance};
use super::pieces;
use super::scene::{Item, ORIGIN, Part, Point, Scene, circle, group, path, slab};
use crate::color::{Color, INK, PAPER};
use crate::english::capitalised;
use crate::legend::Legend;
use model::board::Way;
use model::equipment::FieldValue;
use model::looks::Arrangement;
use model::tiles::{Motif, Tile, TilePart};
use model::{Grid, Info, PieceInfo, Player, Word};

const IVORY: Color = Color([0xfd, 0xf8, 0xe8]);
const BAND: f32 = 8.5;

/// Draws the parts of one tile.
struct Tiler<'a> {
    legend: &'a Legend<'a>,
    tile: &'a Tile,
    color: Color,
    /// The motif that is `spread` over the tile. The others run across it.
    ground: Option<Motif>,
    is_face_up: bool,
}

/// One part of a tile that lies on a board.
pub fn laid(legend: &Legend, layout: &BoardLayout, piece: &PieceInfo) -> Option<Item> {
    let info = legend.info;
    let (tile, cell, centre) = (info.tile(piece.kind?)?, &info.cells[piece.cell.index()], layout.centre(piece.cell));
    let step = |(x, y): (i32, i32)| {
        let next = layout.centre_at(cell.x + x, cell.y + y);
        (next.0 - centre.0, next.1 - centre.1)
    };
    let mut body = Tiler::new(legend, tile, Some(piece.owner)).part(info.part_of(piece)?, &step, true);
    body.extend(piece.tags.first().map(|&tag| pieces::badge(&legend.badge(tag), 1, (8.5, -8.5))));
    Some(pieces::placed(legend, piece, centre, group(ORIGIN, body).titled(pieces::explanation(legend, piece))))
}

/// The whole tile as it was drawn, at true size.
pub fn whole(legend: &Legend, tile: &Tile, owner: Option<Player>, is_face_up: bool) -> Scene {
    let (grid, tiler) = (legend.info.grid, Tiler { is_face_up, ..Tiler::new(legend, tile, owner) });
    let parts = &tile.forms[0].parts;
    let span = |along: fn(Point) -> f32| {
        let places = parts.iter().map(|part| along(step(grid, part.offset)));
        (places.clone().fold(0.0, f32::min), places.fold(0.0, f32::max))
    };
    let ((left, right), (top, bottom)) = (span(|it| it.0), span(|it| it.1));
    let size = (CELL, if grid == Grid::Hex { 2.0 * HEX_RADIUS } else { CELL });
    let draw = |part: &TilePart| {
        group(step(grid, part.offset), tiler.part(part, &|offset| step(grid, offset), true))
            .moved((size.0 / 2.0 - left, size.1 / 2.0 - top))
    };
    Scene { width: right - left + size.0, height: bottom - top + size.1, items: parts.iter().map(draw).collect() }
}

/// In a pile, a small tile is drawn larger and a large one smaller.
pub fn figure(legend: &Legend, tile: &Tile, owner: Option<Player>, is_face_up: bool) -> Figure {
    let largest = legend.info.equipment.tiles.iter().map(Tile::size).max().unwrap_or(1);
    let whole = whole(legend, tile, owner, is_face_up).scaled([1.9, 1.1, 0.5][largest.clamp(1, 3) - 1]);
    let size = (whole.width + 4.0, whole.height.max(26.0) + 4.0);
    let corner = (-whole.width / 2.0, -whole.height / 2.0);
    let items = vec![slab(ORIGIN, size, 3.0).part(Part::Rim), group(corner, whole.items)];
    Figure { size, items, may_overlap: !is_face_up, explanation: legend.badge(tile.word).explanation() }
}

/// For the page to show where a tile would lie: each part of one turn of it, all on the origin.
pub fn parts_svg(info: &Info, word: Word, turn: u8, owner: Player) -> Option<String> {
    let (legend, tile) = (Legend::new(info), info.tile(word)?);
    let (tiler, is_joined) =
        (Tiler::new(&legend, tile, Some(owner)), !info.boards.iter().any(|it| is_folded(info, it)));
    let draw = |part: &TilePart| group(ORIGIN, tiler.part(part, &|offset| step(info.grid, offset), is_joined));
    Some(Scene { width: CELL, height: CELL, items: tile.form(turn)?.parts.iter().map(draw).collect() }.icon())
}

/// How far some columns and rows are.
fn step(grid: Grid, (x, y): (i32, i32)) -> Point {
    let (across, up) = if grid == Grid::Hex { (CELL / 2.0, HEX_ROW) } else { (CELL, CELL) };
    (x as f32 * across, -y as f32 * up)
}

impl<'a> Tiler<'a> {
    fn new(legend: &'a Legend<'a>, tile: &'a Tile, owner: Option<Player>) -> Self {
        let info = legend.info;
        let is_spread = |motif: &Motif| match *motif {
            Motif::Word(word) => {
                info.looks.get(info.word(word)).is_some_and(|it| it.arrangement == Some(Arrangement::Spread))
            }
            Motif::Number(_) => false,
        };
        // A tile with no such edge has the ground of the others.
        let parts = [tile].into_iter().chain(&info.equipment.tiles).flat_map(|it| &it.forms[0].parts);
        let ground = parts.flat_map(|part| part.edges).flatten().map(|edge| edge.motif).find(is_spread);
        let is_plain = !tile.has_edges && tile.forms[0].parts.iter().all(|part| part.motif.is_none());
        let color = match ground {
            Some(Motif::Word(word)) if tile.has_edges => legend.badge(word).color,
            _ if is_plain => (legend.color(info.word(tile.word)))
                .or(owner.map(|owner| legend.player(owner).color))
                .unwrap_or_else(|| legend.badge(tile.word).color),
            _ => legend.color(info.word(tile.word)).unwrap_or(IVORY),
        };
        Self { legend, tile, color, ground, is_face_up: true }
    }

    /// `step` tells how far a neighbour is drawn, which on a board that is flipped or folded is not plain.
    fn part(&self, part: &TilePart, step: &dyn Fn((i32, i32)) -> Point, is_joined: bool) -> Vec<Item> {
        let grid = self.legend.info.grid;
        let side = |way: Way| between(ORIGIN, step(way.offset(grid).unwrap_or_default()), 0.5);
        let bonds: Vec<Point> = grid.sides().filter(|way| is_joined && part.bonds & way.bit() != 0).map(side).collect();
        let color = if self.is_face_up { self.color } else { BLUE };
        let mut items =
            vec![body(grid, &bonds, 0.99).fill(color.mixed(INK, 0.6)), body(grid, &bonds, 0.93).fill(color)];
        if !self.is_face_up {
            items.push(circle(ORIGIN, 5.0).stroke(color.mixed(PAPER, 0.45), 0.7));
            return items;
        }
        let seams = bonds
            .iter()
            .map(|&at| Path::line([-1.0, 1.0].map(|to| aside(at, [ORIGIN, at], to * side_length(grid) * 0.38))));
        items.push(path(seams.collect()).stroke(color.mixed(INK, if part.motif.is_some() { 0.6 } else { 0.15 }), 0.7));
        if self.tile.has_edges {
            items.extend(self.edges(part, &side));
        }
        items.extend(part.motif.map(|motif| self.motif(motif, &bonds)));
        if part.offset == (0, 0) && part.motif.is_none() {
            items.extend(self.name());
        }
        items
    }

    fn motif(&self, motif: Motif, bonds: &[Point]) -> Item {
        match motif {
            Motif::Number(number @ 0..=9) => {
                // Six pips lie along the domino.
                let is_across = bonds.first().is_some_and(|bond| bond.0.abs() > bond.1.abs());
                pips(number as usize, 7.4, self.color.ink()).turned(if is_across { 90.0 } else { 0.0 })
            }
            Motif::Number(number) => fitted(ORIGIN, 15.0, 22.0, self.color.ink(), &number.to_string()),
            Motif::Word(word) => {
                let emblem = self.legend.badge(word);
                group(
                    ORIGIN,
                    [circle(ORIGIN, 10.0).fill(emblem.color), fitted(ORIGIN, 11.0, 15.0, emblem.ink, &emblem.symbol)],
                )
            }
        }
    }

    /// The edges of one strand are joined. One that is alone ends in a pool.
    fn edges(&self, part: &TilePart, side: &dyn Fn(Way) -> Point) -> Vec<Item> {
        let edges: Vec<_> =
            self.legend.info.grid.sides().filter_map(|way| Some((part.edge(way)?, side(way)))).collect();
        let mut items = Vec::new();
        for (index, &(edge, at)) in edges.iter().enumerate().filter(|(_, (edge, _))| Some(edge.motif) != self.ground) {
            let word = match edge.motif {
                Motif::Word(word) => word,
                Motif::Number(number) => {
                    items.push(fitted(between(ORIGIN, at, 0.66), 7.5, 9.0, self.color.ink(), &number.to_string()));
                    continue;
                }
            };
            let color = self.legend.badge(word).color;
            // A band ends square at the edge, where it meets its neighbour's.
            let inner = |at: Point| between(at, ORIGIN, BAND / 2.0 / distance(ORIGIN, at));
            let mouth = [(at, 1.0), (at, -1.0), (inner(at), -1.0), (inner(at), 1.0)];
            items.push(path(Path::polygon(mouth.map(|(on, to)| aside(on, [ORIGIN, at], to * BAND / 2.0)))).fill(color));
            let joined: Vec<usize> = (0..edges.len()).filter(|&other| edges[other].0 == edge).collect();
            let is_shared = edges.iter().any(|(other, _)| *other != edge && Some(other.motif) != self.ground);
            let end = between(ORIGIN, at, if is_shared && joined.len() == 1 { 0.55 } else { 0.0 });
            let line = match joined[..] {
                [_, second] if second == index => continue,
                [_, second] => Path::line([inner(at)]).curve(ORIGIN, inner(edges[second].1)),
                _ => Path::line([inner(at), end]),
            };
            items.push(path(line).stroke(color, BAND));
            items.extend((joined.len() == 1 && !is_shared).then(|| circle(ORIGIN, 0.75 * BAND).fill(color)));
        }
        items
    }

    /// Its symbol, or what tells it from another of the same shape, and its first number.
    fn name(&self) -> Vec<Item> {
        let (info, emblem, ink) = (self.legend.info, self.legend.badge(self.tile.word), self.color.ink());
        let is_twin = |other: &Tile| {
            other.word != self.tile.word && other.forms.iter().any(|it| it.parts == self.tile.forms[0].parts)
        };
        let card = info.equipment.cards.iter().find(|card| card.word == self.tile.word);
        let number = card.iter().flat_map(|card| &card.fields).find_map(|field| match field.value {
            FieldValue::Number(number) => u64::try_from(number).ok(),
            _ => None,
        });
        let mut items: Vec<Item> =
            number.map(|number| lettering::count((-9.4, -9.4), 3.7, number)).into_iter().collect();
        if self.legend.symbol(info.word(self.tile.word)).is_some() {
            items.push(fitted(ORIGIN, 12.0, 20.0, ink, &emblem.symbol).stroke(self.color, 1.0));
        } else if info.equipment.tiles.iter().any(is_twin) {
            let (size, name) =
                if self.tile.has_edges { (5.0, capitalised(&emblem.name)) } else { (11.0, emblem.symbol) };
            items.push(fitted(ORIGIN, size, 24.0, ink, &name).stroke(self.color, 1.2));
        }
        items
    }
}

fn side_length(grid: Grid) -> f32 {
    if grid == Grid::Hex { HEX_RADIUS } else { CELL }
}

/// A cell that is shrunk by `scale`, but reaches the sides at which the tile goes on.
fn body(grid: Grid, bonds: &[Point], scale: f32) -> Item {
    let corner = |turn: u8| {
        let (angle, radius) = match grid {
            Grid::Square => (45.0 + 90.0 * f32::from(turn), CELL * std::f32::consts::FRAC_1_SQRT_2),
            Grid::Hex => (30.0 + 60.0 * f32::from(turn), HEX_RADIUS),
        };
        (radius * scale * angle.to_radians().cos(), radius * scale * angle.to_radians().sin())
    };
    let half = side_length(grid) * scale / 2.0;
    let bridge = |&at: &Point| {
        Path::polygon(
            [(ORIGIN, -half), (at, -half), (at, half), (ORIGIN, half)].map(|(on, off)| aside(on, [ORIGIN, at], off)),
        )
    };
    path(
        [Path::rounded(&(0..grid.turns()).map(corner).collect::<Vec<_>>(), 2.5)]
            .into_iter()
            .chain(bonds.iter().map(bridge))
            .collect(),
    )
}
