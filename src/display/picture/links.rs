//! The links between cells, and the walls and roads that lie on them.

use super::layout::{BoardLayout, LINK_HALF_WIDTH};
use super::lettering::fitted;
use super::path::{Path, aside, between};
use super::scene::{Item, ORIGIN, Part, Point, TargetSort, circle, group, path};
use super::{marks, pieces};
use crate::color::{Color, INK, PAPER};
use crate::legend::Legend;
use crate::naming::is_hidden;
use crate::places::{self, DrawnLink};
use game::{MarkInfo, View};
use model::{NameInfo, NameKind, PieceInfo};

const THICKNESS: f32 = 3.0;

/// The links, bare. They come after the cells, so that they take the clicks near a cell's edge.
pub fn draw(legend: &Legend, layout: &BoardLayout) -> Vec<Item> {
    let info = legend.info;
    let draw_link = |link: DrawnLink| {
        let name = &info.cells[link.place.index()].name;
        let region = info.regions.iter().find(|it| it.cells.contains(&link.place)).map(|it| legend.region(it));
        let face = path(layout.link_outline(&link, LINK_HALF_WIDTH)).part(Part::Face);
        let (face, explanation) = match region {
            Some(region) => (face.tint(region.color, 0.3), format!("{name}, {}", region.explanation())),
            None => (face.clear(), name.clone()),
        };
        let guide = path(Path::line(layout.span(&link))).part(Part::Guide);
        group(ORIGIN, [face, guide]).titled(explanation).target(name, TargetSort::Link, layout.centre(link.place))
    };
    layout.links().map(draw_link).collect()
}

/// The marks and pieces on links, and over them any dots at the cells' corners.
pub fn draw_contents(legend: &Legend, layout: &BoardLayout, view: &View) -> Vec<Item> {
    let (mut items, mut corners) = (Vec::new(), Vec::new());
    for link in layout.links() {
        let (centre, span) = (layout.centre(link.place), layout.span(&link));
        let marks: Vec<_> = view.marks.iter().filter(|it| it.cell == link.place && !legend.is_blank(it.mark)).collect();
        let piece = view.pieces.iter().find(|piece| piece.cell == link.place);
        let count = marks.len() + usize::from(piece.is_some());
        // Several things lie side by side, and their symbols follow one another.
        let lane = |index: usize| {
            let offset = (index as f32 - (count - 1) as f32 / 2.0) * THICKNESS;
            let ends = span.map(|end| aside((end.0 - centre.0, end.1 - centre.1), span, offset));
            Lane { ends, badge: between(ends[0], ends[1], (index + 1) as f32 / (count + 1) as f32) }
        };
        items.extend(marks.iter().enumerate().map(|(index, mark)| draw_mark(legend, mark, centre, &lane(index))));
        items.extend(piece.map(|piece| draw_piece(legend, piece, centre, &lane(count - 1))));
        corners.extend(span);
    }
    if places::has_outer_sides(legend.info) && !places::is_dotted(legend.info) {
        items.push(path(Path::dots(corners)).stroke(INK, 4.5).part(Part::Lining));
    }
    items
}

/// Where one thing lies, from the link's centre.
struct Lane {
    ends: [Point; 2],
    badge: Point,
}

fn draw_mark(legend: &Legend, mark: &MarkInfo, centre: Point, lane: &Lane) -> Item {
    let (info, emblem) = (legend.info, legend.badge(mark.mark));
    let name = info.word(mark.mark);
    let is_shown = |it: &&NameInfo| it.kind == NameKind::Mark && !is_hidden(info, &it.name);
    let is_only_mark = info.names.iter().filter(is_shown).count() == 1;
    let plain = if is_only_mark && legend.color(name).is_none() { INK.mixed(PAPER, 0.15) } else { emblem.color };
    let has_symbol = legend.symbol(name).is_some() || !is_only_mark;
    let count = if mark.count > 1 { mark.count.to_string() } else { String::new() };
    let symbol = if has_symbol { emblem.symbol + &count } else { count };
    let bar = draw_bar(lane, mark.owner.map_or(plain, |owner| legend.player(owner).color), &symbol);
    marks::placed(legend, mark, group(centre, bar))
}

fn draw_piece(legend: &Legend, piece: &PieceInfo, centre: Point, lane: &Lane) -> Item {
    let tags = piece.tags.iter().map(|&tag| legend.badge(tag).symbol);
    let symbol: String = pieces::symbol(legend, piece).into_iter().chain(tags).collect();
    let bar = group(ORIGIN, draw_bar(lane, legend.player(piece.owner).color, &symbol));
    pieces::placed(legend, piece, centre, bar.titled(pieces::explanation(legend, piece)))
}

fn draw_bar(Lane { ends: [one, other], badge }: &Lane, color: Color, symbol: &str) -> Vec<Item> {
    let line = path(Path::line([0.08, 0.92].map(|share| between(*one, *other, share))));
    let edge = color.mixed(INK, 0.6);
    let mut items = vec![line.clone().stroke(edge, THICKNESS), line.stroke(color, THICKNESS - 1.0)];
    if !symbol.is_empty() {
        items
            .extend([circle(*badge, 4.0).fill(color).stroke(edge, 0.5), fitted(*badge, 5.5, 6.5, color.ink(), symbol)]);
    }
    items
}
