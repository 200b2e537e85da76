//! The links between cells, and the walls and roads that lie on them.

use super::board::clickable;
use super::layout::{BoardLayout, LINK_HALF_WIDTH, Point, aside, between, segment};
use super::paint::{fitting_size, text, title};
use super::pieces::{self, times};
use crate::color::{Color, INK, PAPER};
use crate::legend::Legend;
use crate::places::{self, DrawnLink};
use game::{MarkInfo, View};
use model::source::escape_markup;
use model::{NameKind, PieceInfo};

const THICKNESS: f32 = 6.0;

/// The links, bare. They come after the cells, so that they take the clicks near a cell's edge.
pub fn draw(legend: &Legend, layout: &BoardLayout) -> Vec<String> {
    let info = legend.info;
    let draw_link = |link: DrawnLink| {
        let name = &info.cells[link.place.index()].name;
        let region = info.regions.iter().find(|it| it.cells.contains(&link.place)).map(|it| legend.region(it));
        let paint = region.as_ref().map_or("0".to_owned(), |region| format!(r#".3" fill="{}"#, region.color));
        let explanation = region.map_or(name.clone(), |region| format!("{name}, {}", region.explanation()));
        let face = format!(
            r#"<path class="face" d="{}" fill-opacity="{paint}"/>"#,
            layout.link_outline(&link, LINK_HALF_WIDTH)
        );
        let guide = format!(r#"<path class="guide" d="{}" fill="none"/>"#, segment(layout.span(&link)));
        clickable(name, layout.centre(link.place), r#" data-shape="link""#, &[title(&explanation), face, guide])
    };
    places::links(info).map(draw_link).collect()
}

/// The marks and pieces on links, and over them any dots at the cells' corners.
pub fn draw_contents(legend: &Legend, layout: &BoardLayout, view: &View) -> Vec<String> {
    let mut parts = Vec::new();
    let mut corners = String::new();
    for link in places::links(legend.info) {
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
        parts.extend(marks.iter().enumerate().map(|(index, mark)| draw_mark(legend, mark, centre, &lane(index))));
        parts.extend(piece.map(|piece| draw_piece(legend, piece, centre, &lane(count - 1))));
        corners.extend(span.map(|(x, y)| format!("M{x:.1} {y:.1}h0")));
    }
    if places::has_outer_sides(legend.info) && !places::is_dotted(legend.info) {
        parts.push(format!(
            r#"<path class="dots" d="{corners}" stroke="{INK}" stroke-width="9" stroke-linecap="round"/>"#
        ));
    }
    parts
}

/// Where one thing lies, from the link's centre.
struct Lane {
    ends: [Point; 2],
    badge: Point,
}

fn draw_mark(legend: &Legend, mark: &MarkInfo, (x, y): Point, lane: &Lane) -> String {
    let (info, emblem) = (legend.info, legend.badge(mark.mark));
    let name = &info.words[mark.mark.index()];
    let owner = mark.owner.map(|owner| legend.player(owner));
    let whose = owner.as_ref().map_or(String::new(), |owner| format!("{}'s ", owner.name));
    let is_only_mark = info.names.iter().filter(|name| name.kind == NameKind::Mark).count() == 1;
    let plain = if is_only_mark && legend.color(name).is_none() { INK.mixed(PAPER, 0.15) } else { emblem.color };
    let has_symbol = legend.symbol(name).is_some() || !is_only_mark;
    let count = if mark.count > 1 { mark.count.to_string() } else { String::new() };
    let symbol = if has_symbol { emblem.symbol.clone() + &count } else { count };
    format!(
        r#"<g class="mark" data-cell="{}" transform="translate({x} {y})">{}{}</g>"#,
        escape_markup(&info.cells[mark.cell.index()].name),
        title(&format!("{}{whose}{}", times(mark.count as usize), emblem.explanation())),
        draw_bar(lane, owner.map_or(plain, |owner| owner.color), &symbol)
    )
}

fn draw_piece(legend: &Legend, piece: &PieceInfo, centre: Point, lane: &Lane) -> String {
    let tags = piece.tags.iter().map(|&tag| legend.badge(tag).symbol);
    let symbol: String = pieces::symbol(legend, piece).into_iter().chain(tags).collect();
    let bar = draw_bar(lane, legend.player(piece.owner).color, &symbol);
    pieces::placed(legend, piece, centre, &(title(&pieces::explanation(legend, piece)) + &bar))
}

fn draw_bar(Lane { ends: [one, other], badge: (x, y) }: &Lane, color: Color, symbol: &str) -> String {
    let (line, edge) = (segment([0.08, 0.92].map(|share| between(*one, *other, share))), color.mixed(INK, 0.6));
    let mut parts = format!(
        r#"<g stroke-linecap="round"><path d="{line}" stroke="{edge}" stroke-width="{THICKNESS}"/><path d="{line}" stroke="{color}" stroke-width="{}"/></g>"#,
        THICKNESS - 2.0
    );
    if !symbol.is_empty() {
        parts += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="8" fill="{color}" stroke="{edge}"/>"#);
        parts += &text("symbol", (*x, *y), fitting_size(symbol, 11.0, 13.0), color.ink(), symbol);
    }
    parts
}
