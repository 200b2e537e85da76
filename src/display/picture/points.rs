//! Boards of long triangles, along which the pieces of a stack lie side by side.

use super::grid::{self, Finish, LIGHT};
use super::layout::{BoardLayout, FRAME};
use super::lettering::{count, fitted};
use super::path::{Path, between, distance};
use super::scene::{Item, ORIGIN, Part, Point, Role, TargetSort, group, path, slab, text};
use super::{pieces, regions};
use crate::color::{Color, INK};
use crate::english::capitalised;
use crate::legend::Legend;
use model::{Cell, PieceInfo, Player, Region};
use std::collections::BTreeMap;

const GROUND: Color = Color([0xea, 0xd3, 0xa2]);
const TRIANGLES: [Color; 2] = [Color([0xa6, 0x3d, 0x32]), Color([0x3f, 0x6b, 0x58])];
const LENGTH: f32 = 104.0;
/// From a point's base to the line that shows the way round.
const TO_THE_ROUTE: f32 = 116.0;
const PIECE: f32 = 22.0;
/// More than this many overlap, and are counted.
const MOST_IN_LINE: usize = 5;

/// Where moves are written along a route, the points have the numbers and the direction of `near`'s.
pub fn draw(
    legend: &Legend,
    layout: &BoardLayout,
    stacks: &BTreeMap<Cell, Vec<&PieceInfo>>,
    near: Player,
) -> Vec<Item> {
    let (info, ground) = (legend.info, Finish::given(legend, layout).unwrap_or(GROUND));
    let route = info.notation.routes.get(near.index()).map_or(&[][..], Vec::as_slice);
    let mut items = vec![grid::frame(legend, layout, grid::ground(layout, true))];
    let (mut names, mut points_in_row) = (Vec::new(), BTreeMap::<i32, i32>::new());
    let regions = regions::by_cell(info);
    for (cell, place) in layout.places() {
        let hollow = hollow_at(legend, cell);
        let mut face = hollow.map_or_else(Vec::new, |region| draw_hollow(legend, layout, cell, region));
        if hollow.is_none() {
            let count = points_in_row.entry(place.y).or_default();
            *count += 1;
            face.push(path(layout.outline(layout.centre(cell), 1.0)).fill(ground).stroke(ground, 0.5).part(Part::Face));
            face.push(path(triangle(layout, cell)).fill(TRIANGLES[((*count + place.y) % 2) as usize]));
        }
        let height = stacks.get(&cell).map_or(0, Vec::len);
        let (centre, landing) = (seat(layout, cell, height.max(1) - 1, height), seat(layout, cell, height, height + 1));
        let role = Role::Target { name: place.name.clone(), sort: TargetSort::Cell, centre, landing: Some(landing) };
        items.push(
            group(ORIGIN, face)
                .titled(regions::dress(legend, place, &regions[cell.index()], ground).explanation)
                .role(role),
        );
        if [0, layout.last.1].contains(&place.y) {
            let (x, y) = along(layout, cell, -FRAME / 2.0);
            let faint = LIGHT.mixed(Finish::of(legend, layout).frame, 0.4);
            match route.iter().rev().position(|&it| it == cell).filter(|_| hollow.is_none()) {
                Some(number) => names.extend([
                    text((x - 2.5, y), 7.0, LIGHT, &number.to_string()).part(Part::Number),
                    text((x + 6.5, y + 1.0), 3.4, faint, &place.name),
                ]),
                None => names.push(text((x, y), 5.5, if route.is_empty() { LIGHT } else { faint }, &place.name)),
            }
        }
    }
    let ink = ground.mixed(ground.ink(), 0.55);
    let outlined = info.regions.iter().filter(|region| legend.is_outlined(region));
    names.extend(outlined.filter_map(|region| draw_name(legend, layout, region, ink)));
    names.push(path(way_round(legend, layout, route)).stroke(ink, 0.9));
    items.push(group(ORIGIN, names).part(Part::Lining));
    items
}

/// The stack is given top first.
pub fn draw_stack(legend: &Legend, layout: &BoardLayout, cell: Cell, stack: &[&PieceInfo]) -> Vec<Item> {
    let piece = |(level, piece): (usize, &&PieceInfo)| {
        let is_counted = level + 1 == stack.len() && stack.len() > MOST_IN_LINE;
        let count = is_counted.then(|| count(ORIGIN, 6.0, stack.len() as u64));
        let body = group(ORIGIN, pieces::body(legend, piece).into_iter().chain(count));
        let place = seat(layout, cell, level, stack.len());
        pieces::placed(legend, piece, place, body.titled(pieces::explanation(legend, piece)))
    };
    stack.iter().rev().enumerate().map(piece).collect()
}

/// Where a piece lies that has `level` others under it, in a stack of some height.
pub fn seat(layout: &BoardLayout, cell: Cell, level: usize, height: usize) -> Point {
    let step = PIECE * (MOST_IN_LINE - 1) as f32 / (height.max(MOST_IN_LINE) - 1) as f32;
    along(layout, cell, PIECE / 2.0 + 0.5 + level as f32 * step)
}

/// A point's triangle, or a hollow.
pub fn outline(legend: &Legend, layout: &BoardLayout, cell: Cell) -> Path {
    match hollow_at(legend, cell) {
        Some(_) => layout.outline(layout.centre(cell), 0.8),
        None => triangle(layout, cell),
    }
}

/// The middle of the first of the widest runs of points, where there is room for dice.
pub fn clearing(legend: &Legend, layout: &BoardLayout) -> Point {
    let cells = layout.places().filter(|(_, cell)| cell.y == 0);
    let row: Vec<_> = cells.map(|(id, cell)| (cell.x, hollow_at(legend, id).is_none())).collect();
    let widest = row.chunk_by(|one, next| one.1 == next.1).filter(|run| run[0].1).rev().max_by_key(|run| run.len());
    let middle =
        |run: &[(i32, bool)]| (layout.centre_at(run[0].0, 0).0 + layout.centre_at(run[run.len() - 1].0, 0).0) / 2.0;
    (widest.map_or(layout.width / 2.0, middle), layout.height / 2.0)
}

/// A cell in a region that is not outlined is no point, but a hollow in the frame.
fn hollow_at<'a>(legend: &Legend<'a>, cell: Cell) -> Option<&'a Region> {
    let holding = legend.info.regions.iter().filter(|it| it.cells.contains(&cell) && !legend.is_outlined(it));
    holding.min_by_key(|region| region.cells.len())
}

fn triangle(layout: &BoardLayout, cell: Cell) -> Path {
    let ((x, base), tip, half) = (along(layout, cell, 0.0), along(layout, cell, LENGTH), layout.size.0 / 2.0 - 0.5);
    Path::polygon([(x - half, base), (x + half, base), tip])
}

/// So far from a point's base towards its tip.
fn along(layout: &BoardLayout, cell: Cell, distance: f32) -> Point {
    let (x, y) = layout.centre(cell);
    let inward = if y < layout.height / 2.0 { 1.0 } else { -1.0 };
    (x, y + inward * (distance - layout.size.1 / 2.0))
}

/// A chevron beyond the tip of each point, towards the next.
fn way_round(legend: &Legend, layout: &BoardLayout, route: &[Cell]) -> Path {
    let steps = route.windows(2).filter(|step| hollow_at(legend, step[0]).is_none());
    let chevron = |step: &[Cell]| {
        let [from, to] = [step[0], step[1]].map(|cell| along(layout, cell, TO_THE_ROUTE));
        Path::chevron(from, between(from, to, 1.5 / distance(from, to)), 3.0)
    };
    steps.map(chevron).collect()
}

/// An outlined region's name, between the tips of its points and the middle of the board.
fn draw_name(legend: &Legend, layout: &BoardLayout, region: &Region, ink: Color) -> Option<Item> {
    let places = region.cells.iter().map(|&cell| along(layout, cell, 126.0));
    let (left, right) =
        (places.clone().reduce(|a, b| if b.0 < a.0 { b } else { a })?, places.map(|it| it.0).reduce(f32::max)?);
    let (width, emblem) = (right - left.0 + layout.size.0 - 3.0, legend.region(region));
    let color = region.owner.map_or(emblem.color, |owner| legend.player(owner).color);
    let plate = slab(ORIGIN, (width, 9.0), 4.5).fill(color).stroke(ink, 0.5);
    let name = fitted(ORIGIN, 5.5, width - 4.0, color.ink(), &capitalised(&emblem.name));
    Some(group(((left.0 + right) / 2.0, left.1), [plate, name]))
}

fn draw_hollow(legend: &Legend, layout: &BoardLayout, cell: Cell, region: &Region) -> Vec<Item> {
    let frame = Finish::of(legend, layout).frame;
    let fill = legend.color(&region.name).unwrap_or(frame.mixed(INK, 0.35));
    vec![
        path(layout.outline(layout.centre(cell), 0.9)).fill(fill).stroke(frame, 2.5).part(Part::Face),
        fitted(along(layout, cell, 121.0), 6.0, 18.0, fill.mixed(fill.ink(), 0.7), &legend.region(region).symbol),
    ]
}
