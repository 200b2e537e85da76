//! A moment of a game as a small picture of before and after.

use super::board;
use super::fans::PileRoom;
use super::framing::Framing;
use super::layout::{BoardLayout, CELL};
use super::path::Path;
use super::piles::table_piles;
use super::scene::{Point, Scene, path};
use super::spread::{APART, Content, Fixture, Spread};
use super::tabletop::on_the_cloth;
use super::whole::scene;
use crate::color::Color;
use crate::english::sentence;
use crate::legend::Legend;
use crate::naming::shown;
use crate::piles::{bare_name, owner_of};
use crate::terminal::changed_cells;
use game::record::Match;
use game::{View, Viewer};
use model::equipment::BoardStyle;
use model::{Cell, Event, Happening};
use std::ops::Range;

/// The least that is shown of a board, in each direction.
const LEAST: f32 = 4.0 * CELL;
/// Round the cells that take part.
const MARGIN: f32 = 1.4 * CELL;
/// For the piles that a move changes. With more of them than this, the whole table is shown.
const PILES: PileRoom = PileRoom { width: 210.0, scale: 1.0 };
const MOST_PILES: usize = 6;
const ARROW: Color = Color([0x88, 0x84, 0x7c]);

#[derive(Clone)]
pub struct Diagram {
    pub caption: String,
    pub scene: Scene,
}

impl Diagram {
    /// Of what led to some moments. With none, it is the position before the first. `None` if nothing is to be seen.
    pub fn of(played: &Match, moments: Range<usize>, caption: &str) -> Option<Self> {
        let info = played.game().info();
        let events: Vec<Event> = moments.clone().flat_map(|moment| played.events_at(moment, Viewer::Referee)).collect();
        // With no board, what is hidden is the point of the game, so it is shown as the player sees it.
        let prompt = played.moments().get(moments.start).and_then(|moment| moment.prompt);
        let viewer = match prompt.filter(|_| info.equipment.board == BoardStyle::Absent) {
            Some(prompt) => Viewer::Seat(prompt.seat),
            None => Viewer::Referee,
        };
        let [before, after] = [moments.start, moments.end].map(|it| shown(info, played.view_at(it - 1, viewer)));
        let mut cells: Vec<Cell> = events.iter().flat_map(cells_of).collect();
        if moments.is_empty() {
            cells.extend(before.pieces.iter().map(|piece| piece.cell));
        }
        let (legend, near) = (Legend::new(info), prompt.map(|prompt| prompt.player));
        let layouts = BoardLayout::each(info, &after, &Framing::default());
        let layout = layouts.iter().find(|layout| cells.iter().all(|&cell| layout.has(cell)));
        let draw = |view, framing: Framing| match layout.and_then(|it| Some((it, window(it, &cells)?))) {
            Some((layout, (corner, size))) => board::draw(&legend, layout, view, &framing).cropped(corner, size),
            None => scene(info, view, &Framing { is_narrow: true, near, ..framing }),
        };
        let first = draw(&before, Framing { next_move: &events, ..Framing::default() });
        let scene = match () {
            _ if let Some([first, second]) = changed_holdings(&legend, [&before, &after]) => pair(first, second),
            _ if moments.is_empty() => first,
            _ if cells.is_empty() && info.equipment.board != BoardStyle::Absent && before.stores == after.stores => {
                return None;
            }
            _ => pair(first, draw(&after, Framing { last_move: &events, ..Framing::default() })),
        };
        Some(Self { caption: sentence(caption), scene })
    }
}

fn pair(before: Scene, after: Scene) -> Scene {
    let length = before.width / 12.0;
    let arrow = path(Path::arrow((-length / 2.0, 0.0), (length / 2.0, 0.0), length / 2.5));
    let arrow = Scene::around(arrow.stroke(ARROW, length / 6.0), (1.7 * length, length));
    Scene::row([before, arrow, after], 0.0)
}

/// With no board, only the piles and the variables that differ are drawn, so that their cards can be read.
fn changed_holdings(legend: &Legend, views: [&View; 2]) -> Option<[Scene; 2]> {
    let (info, [before, after]) = (legend.info, views);
    let spread = Spread { legend, fixtures: Vec::new(), rows: Vec::new() };
    let is_unchanged = |store: &str| before.piles.iter().any(|pile| pile.name == store && after.piles.contains(pile));
    let draw = |view: &View| {
        let piles = table_piles(info, view).into_iter().filter(|pile| !is_unchanged(pile.store));
        let values =
            view.variables.iter().filter(|it| !(before.variables.contains(it) && after.variables.contains(it)));
        let fixtures = (piles.map(|it| Fixture { name: it.declared, owner: it.owner, content: Content::Pile(it) }))
            .chain(values.map(|(name, value)| Fixture {
                name: bare_name(name),
                owner: owner_of(info, name),
                content: Content::Value(value),
            }));
        Vec::from_iter(fixtures.map(|fixture| spread.draw(&fixture, PILES, true)))
    };
    let parts = (info.equipment.board == BoardStyle::Absent).then(|| views.map(draw));
    let parts = parts.filter(|[first, _]| (1..=MOST_PILES).contains(&first.len()))?;
    let [first, second] = parts.map(|parts| Scene::wrapped(parts, (APART, APART), PILES.width));
    let size = (first.width.max(second.width).max(PILES.width / 2.0), first.height.max(second.height));
    Some([first, second].map(|scene| on_the_cloth(scene.padded(size.0, size.1))))
}

fn cells_of(event: &Event) -> Vec<Cell> {
    match &event.what {
        Happening::Decided { decision, .. } => decision.cells().collect(),
        _ => changed_cells(std::slice::from_ref(event)),
    }
}

/// The top left corner and the size of the part of the board round some cells. Points are shown whole.
fn window(layout: &BoardLayout, cells: &[Cell]) -> Option<(Point, Point)> {
    let span = |along: fn(Point) -> f32, whole: f32| {
        let places = cells.iter().map(|&cell| along(layout.centre(cell)));
        let (low, high) = (places.clone().reduce(f32::min)?, places.reduce(f32::max)?);
        let length = (high - low + 2.0 * MARGIN).max(LEAST);
        // To cut off less than a cell would only look like a mistake.
        let length = if length > whole - 1.5 * CELL { whole } else { length };
        Some((((low + high - length) / 2.0).clamp(0.0, whole - length), length))
    };
    let ((left, width), (top, height)) = span(|it| it.0, layout.width).zip(span(|it| it.1, layout.height))?;
    (layout.style != BoardStyle::Points).then_some(((left, top), (width, height)))
}
