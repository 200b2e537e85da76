//! A moment of a game as a small picture of before and after.

use super::board;
use super::framing::Framing;
use super::layout::{BoardLayout, CELL};
use super::path::Path;
use super::scene::{Point, Scene, path};
use super::whole::scene;
use crate::color::Color;
use crate::english::sentence;
use crate::legend::Legend;
use crate::naming::shown;
use crate::terminal::changed_cells;
use game::Viewer;
use game::record::Match;
use model::equipment::BoardStyle;
use model::{Cell, Event, Happening};
use std::ops::Range;

/// The least that is shown of a board, in each direction.
const LEAST: f32 = 4.0 * CELL;
/// Round the cells that take part.
const MARGIN: f32 = 1.4 * CELL;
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
            _ if moments.is_empty() => first,
            _ if cells.is_empty() && info.equipment.board != BoardStyle::Absent && before.stores == after.stores => {
                return None;
            }
            _ => {
                let length = first.width / 12.0;
                let arrow = path(Path::arrow((-length / 2.0, 0.0), (length / 2.0, 0.0), length / 2.5));
                let arrow = Scene::around(arrow.stroke(ARROW, length / 6.0), (1.7 * length, length));
                Scene::row([first, arrow, draw(&after, Framing { last_move: &events, ..Framing::default() })], 0.0)
            }
        };
        Some(Self { caption: sentence(caption), scene })
    }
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
