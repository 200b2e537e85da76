//! Boards whose cells are joined by drawn lines, and not by standing side by side.

use super::way::Grid;
use super::{OUT_OF_REACH, Shape, Spot, Way};
use crate::Cell;
use crate::ordering::Arrange;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

#[derive(Debug)]
pub struct Graph {
    /// For each cell, where each way leads.
    next: Vec<[Option<Cell>; 8]>,
    distances: Vec<Vec<u16>>,
}

impl Graph {
    /// Each line takes the way nearest to its slope that is free at both ends. The straightest choose first.
    pub(super) fn new(spots: &[Spot], lines: &[[Spot; 2]]) -> Result<Self, String> {
        let cell_at = |spot: Spot| spots.iter().position(|&other| other == spot).map(|index| Cell(index as u16));
        let mut next = vec![[None; 8]; spots.len()];
        let mut lines = lines.to_vec();
        lines.arrange_by(|one, other| {
            misfit(*one, nearest_ways(*one)[0]).total_cmp(&misfit(*other, nearest_ways(*other)[0]))
        });
        for line in lines {
            let (Some(from), Some(to)) = (cell_at(line[0]), cell_at(line[1])) else { continue };
            if next[from.index()].contains(&Some(to)) {
                continue;
            }
            let is_free = |way: &Way| {
                next[from.index()][usize::from(way.0)].is_none()
                    && next[to.index()][usize::from(way.opposite().0)].is_none()
            };
            let crowded =
                || format!("too many lines meet at {} and {}: a cell has eight ways", line[0].name(), line[1].name());
            let way = nearest_ways(line).into_iter().find(is_free).ok_or_else(crowded)?;
            next[from.index()][usize::from(way.0)] = Some(to);
            next[to.index()][usize::from(way.opposite().0)] = Some(from);
        }
        let distances = (0..spots.len()).map(|start| distances_from(start, &next)).collect();
        Ok(Self { next, distances })
    }

    pub fn next(&self, cell: Cell, way: Way) -> Option<Cell> {
        self.next.get(cell.index())?[usize::from(way.0)]
    }

    pub(super) fn distance(&self, a: Cell, b: Cell) -> i64 {
        self.distances[a.index()][b.index()].into()
    }
}

/// How far a line's slope is from a way's. It uses only arithmetic that every processor rounds alike.
fn misfit([from, to]: [Spot; 2], way: Way) -> f64 {
    let (across, along) = (f64::from(to.x - from.x), f64::from(to.row - from.row));
    let (x, y) = way.offset(Grid::Square).map_or((0.0, 0.0), |(x, y)| (f64::from(x), f64::from(y)));
    -(across * x + along * y) / ((across * across + along * along) * (x * x + y * y)).sqrt()
}

fn nearest_ways(line: [Spot; 2]) -> Vec<Way> {
    let mut ways: Vec<Way> = Way::all().collect();
    ways.arrange_by(|&one, &other| misfit(line, one).total_cmp(&misfit(line, other)));
    ways
}

fn distances_from(start: usize, next: &[[Option<Cell>; 8]]) -> Vec<u16> {
    let (mut distances, mut waiting) = (vec![OUT_OF_REACH; next.len()], VecDeque::from([start]));
    distances[start] = 0;
    while let Some(cell) = waiting.pop_front() {
        for other in next[cell].iter().flatten().map(|other| other.index()) {
            if distances[other] == OUT_OF_REACH {
                distances[other] = distances[cell] + 1;
                waiting.push_back(other);
            }
        }
    }
    distances
}

impl Shape {
    /// Lines such as `a1-d1-g1`, parted by spaces or commas. The names say where the cells are.
    pub fn graph(text: &str) -> Result<Self, String> {
        let (mut spots, mut lines) = (Vec::new(), Vec::new());
        for line in text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|line| !line.is_empty()) {
            let unread = || format!("`{line}` is not a line of cells such as `a1-d1-g1`");
            let cells: Vec<Spot> = line.split('-').map(Spot::named).collect::<Option<_>>().ok_or_else(unread)?;
            if cells.windows(2).any(|pair| pair[0] == pair[1]) {
                return Err(format!("`{line}` joins a cell to itself"));
            }
            lines.extend(cells.windows(2).map(|pair| [pair[0], pair[1]]));
            spots.extend(cells);
        }
        spots.arrange_by_key(|spot| (spot.row, spot.x));
        spots.dedup();
        Ok(Self { lines: Some(lines), ..Self::checked(Grid::Square, spots)? })
    }

    /// A picture in which each `.` is a cell, cells are two columns and two rows apart, and strokes join them.
    pub fn graph_drawing(picture: &str) -> Result<Self, String> {
        let mut marks = FxHashMap::default();
        for (line, text) in (0..).zip(picture.lines()) {
            let text = text.replace('\t', "    ");
            marks.extend(
                (0..).zip(text.chars()).filter(|mark| !mark.1.is_whitespace()).map(|(x, mark)| ((x, line), mark)),
            );
        }
        let mut dots: Vec<(i32, i32)> = marks.iter().filter(|mark| *mark.1 == '.').map(|mark| *mark.0).collect();
        dots.arrange();
        let left = dots.iter().map(|dot| dot.0).min().unwrap_or(0);
        let bottom = dots.iter().map(|dot| dot.1).max().unwrap_or(0);
        let spot = |(x, line): (i32, i32)| Spot {
            column: (x - left) / 2 + 1,
            row: (bottom - line) / 2 + 1,
            x: (x - left) / 2 + 1,
        };
        if let Some(&stray) = dots.iter().find(|dot| (dot.0 - left) % 2 != 0 || (bottom - dot.1) % 2 != 0) {
            return Err(format!(
                "a dot near {} is out of place: cells are two columns and two lines apart",
                spot(stray).name()
            ));
        }
        let (mut lines, mut loose) = (Vec::new(), marks.clone());
        for &dot in &dots {
            loose.remove(&dot);
            for ((across, down), strokes) in [((1, 0), "-+"), ((0, 1), "|+"), ((1, 1), "\\X"), ((-1, 1), "/X")] {
                let at = |steps: i32| (dot.0 + across * steps, dot.1 + down * steps);
                let is_stroke = |steps: &i32| marks.get(&at(*steps)).is_some_and(|mark| strokes.contains(*mark));
                let length = (1..).take_while(is_stroke).count() as i32;
                if length > 0 && marks.get(&at(length + 1)) == Some(&'.') {
                    lines.push([spot(dot), spot(at(length + 1))]);
                    (1..=length).for_each(|steps| _ = loose.remove(&at(steps)));
                }
            }
        }
        if let Some((&(x, line), mark)) = loose.iter().min() {
            let near = spot((x.max(left), line.min(bottom))).name();
            return Err(format!(
                "the {mark:?} near {near} joins no two dots: draw straight lines of - | / and \\, crossing at + or X"
            ));
        }
        Ok(Self { lines: Some(lines), ..Self::checked(Grid::Square, dots.into_iter().map(spot).collect())? })
    }
}
