//! Lays components out on sheets that fit both A4 and Letter, with marks to cut by.

use super::component::{Component, Sort};
use crate::color::{Color, INK};
use crate::picture::cards::CARD;
use crate::picture::lettering::fitted;
use crate::picture::path::Path;
use crate::picture::scene::{Anchor, Item, Point, Scene, group, path, slab};

/// A4's width and Letter's height, less what a printer cannot reach.
const SHEET: Point = (197.0, 267.0);
/// What is left beside the line at the foot.
const ROOM: Point = (190.0, 253.0);
const TOP: f32 = 3.5;
const CARDS_IN_LINE: usize = 3;
const MARK: f32 = 3.0;
const FAINT: Color = Color([0x9a, 0x96, 0x8e]);
const RULER: f32 = 50.0;

pub struct Sheet {
    /// What is on it, for the list of pages.
    pub heading: &'static str,
    pub scene: Scene,
}

/// The cards come first, so that each sheet of faces is an odd page, and its backs fall behind it.
pub fn lay_out(title: &str, components: &[Component]) -> Vec<Sheet> {
    let of = |sorts: &'static [Sort]| components.iter().filter(move |it| sorts.contains(&it.sort));
    let cards: Vec<&Component> = of(&[Sort::Card]).flat_map(Component::copies).collect();
    let mut sheets: Vec<Sheet> =
        cards.chunks(CARDS_IN_LINE * CARDS_IN_LINE).flat_map(|it| card_sheets(title, it)).collect();
    sheets.extend(of(&[Sort::Board]).flat_map(|board| board_sheets(title, board)));
    let cut_out: [(&'static [Sort], _); 2] = [
        (&[Sort::Piece, Sort::Folded, Sort::Blank, Sort::Tile, Sort::Marker, Sort::ScoreSheet], "Things to cut out"),
        (&[Sort::Reference], Sort::Reference.heading()),
    ];
    for (sorts, heading) in cut_out {
        let pages = packed(of(sorts).flat_map(Component::copies).map(|it| &it.face));
        let folding = if of(sorts).any(|it| it.sort == Sort::Folded) { ". Fold along dashed lines" } else { "" };
        sheets.extend(pages.into_iter().map(|page| sheet(heading, page, &format!("{title} · {heading}{folding}"))));
    }
    sheets
}

/// The backs are in the mirrored places, for paper that is turned over its long edge.
fn card_sheets(title: &str, cards: &[&Component]) -> [Sheet; 2] {
    let place = |index: usize, side: f32| {
        let (column, row) = ((index % CARDS_IN_LINE) as f32 - 1.0, (index / CARDS_IN_LINE) as f32 - 1.0);
        (SHEET.0 / 2.0 + side * column * CARD.0, SHEET.1 / 2.0 + row * CARD.1)
    };
    let (mut fronts, mut backs) = (Scene::space(SHEET.0, SHEET.1), Scene::space(SHEET.0, SHEET.1));
    for (index, card) in cards.iter().enumerate() {
        fronts.lay(card.face.clone(), place(index, 1.0));
        // With no edge of its own, a back that is printed a little off does not show it.
        backs.items.push(group(place(index, -1.0), card.back.draw(CARD).into_iter().skip(1)));
    }
    let crosses = (0..cards.len())
        .flat_map(|index| corners(place(index, 1.0), CARD))
        .flat_map(|(x, y)| [Path::line([(x - MARK, y), (x + MARK, y)]), Path::line([(x, y - MARK), (x, y + MARK)])]);
    fronts.items.push(path(crosses.collect()).stroke(INK, 0.15));
    let note = format!("{title} · Each card is {} × {} mm", CARD.0, CARD.1);
    fronts.items.push(fitted((1.6, SHEET.1 / 2.0), 2.4, 78.0, FAINT, &note).regular().turned(-90.0));
    [fronts, backs].map(|scene| Sheet { heading: "Cards, each sheet followed by its backs", scene })
}

/// The columns and rows into which a board is cut to take the fewest sheets, and whether they lie on their sides.
fn tiling((width, height): Point) -> ((usize, usize), bool) {
    let parts = |room: Point| ((width / room.0).ceil() as usize, (height / room.1).ceil() as usize);
    let (upright, turned) = (parts(ROOM), parts((ROOM.1, ROOM.0)));
    if turned.0 * turned.1 < upright.0 * upright.1 { (turned, true) } else { (upright, false) }
}

/// How many sheets a board of some size takes.
pub fn needed(size: Point) -> usize {
    let ((columns, rows), _) = tiling(size);
    columns * rows
}

fn board_sheets(title: &str, board: &Component) -> Vec<Sheet> {
    let face = &board.face;
    let ((columns, rows), is_turned) = tiling((face.width, face.height));
    let size = (face.width / columns as f32, face.height / rows as f32);
    let part = |index: usize| {
        let (column, row) = (index % columns, index / columns);
        let part = face.cropped((column as f32 * size.0, row as f32 * size.1), size);
        let mut part = if is_turned { part.turned() } else { part };
        part.items.push(crop_marks(part.middle(), (part.width, part.height)));
        let place =
            format!(": row {} of {rows}, column {} of {columns}. Trim at the marks, and tape", row + 1, column + 1);
        sheet(
            Sort::Board.heading(),
            part,
            &format!("{title} · {}{}", board.name, if rows * columns > 1 { place.as_str() } else { "" }),
        )
    };
    (0..board.count).flat_map(|_| 0..columns * rows).map(part).collect()
}

/// In rows of one size, so that one straight cut serves many.
fn packed<'a>(faces: impl Iterator<Item = &'a Scene>) -> Vec<Scene> {
    let mut rows: Vec<Scene> = Vec::new();
    let mut faces: Vec<&Scene> = faces.collect();
    faces.sort_by(|one, other| other.height.total_cmp(&one.height));
    for face in faces {
        let mut face = face.clone().within(ROOM.0, ROOM.1);
        face.items.push(slab(face.middle(), (face.width, face.height), 0.0).stroke(FAINT, 0.15));
        let fits = |row: &mut Scene| (row.height - face.height).abs() < 0.01 && row.width + face.width <= ROOM.0;
        let earlier = rows.pop_if(fits);
        rows.push(Scene::shelf(earlier.into_iter().chain([face]), 0.0));
    }
    let mut pages: Vec<Scene> = Vec::new();
    for row in rows {
        let earlier = pages.pop_if(|page| page.height + row.height <= ROOM.1);
        pages.push(Scene::column(earlier.into_iter().chain([Scene { width: ROOM.0, ..row }]), 0.0));
    }
    pages
}

/// With a note at its foot, and a line by which to check the printer's scale.
fn sheet(heading: &'static str, contents: Scene, note: &str) -> Sheet {
    let (mut scene, foot, right) = (Scene::space(SHEET.0, SHEET.1), SHEET.1 - 3.0, SHEET.0 - TOP);
    let height = contents.height;
    scene.lay(contents, (SHEET.0 / 2.0, TOP + height / 2.0));
    let ruler = Path::line([
        (right - RULER, foot - 1.5),
        (right - RULER, foot + 1.5),
        (right, foot + 1.5),
        (right, foot - 1.5),
    ]);
    scene.items.extend([
        fitted((TOP, foot), 3.0, ROOM.0 - RULER, FAINT, note).regular().anchored(Anchor::Start),
        path(ruler).stroke(FAINT, 0.2),
        fitted((right - RULER / 2.0, foot - 0.5), 2.6, RULER, FAINT, &format!("{RULER} mm")).regular(),
    ]);
    Sheet { heading, scene }
}

fn corners((x, y): Point, (width, height): Point) -> [Point; 4] {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(across, down)| (x + across * width, y + down * height))
}

/// Outside a rectangle, in line with its sides.
fn crop_marks(middle: Point, size: Point) -> Item {
    let marks = corners(middle, size).into_iter().flat_map(|(x, y)| {
        let (across, down) = (MARK.copysign(x - middle.0), MARK.copysign(y - middle.1));
        [Path::line([(x + across / 4.0, y), (x + across, y)]), Path::line([(x, y + down / 4.0), (x, y + down)])]
    });
    path(marks.collect()).stroke(INK, 0.15)
}
