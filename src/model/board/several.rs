//! A game's boards, laid side by side as one.

use super::{BoardPart, Grid, Shape, Spot, Way};

/// All of the cells as one shape, board after board, with a gap between each two.
pub(super) fn side_by_side(parts: &mut [BoardPart]) -> Result<Shape, String> {
    let (grid, is_graph) = (parts[0].shape.grid, parts.iter().any(|part| part.shape.lines.is_some()));
    let mut whole = Shape { grid, spots: Vec::new(), lines: is_graph.then(Vec::new), reach: None };
    for BoardPart { shape, info, .. } in parts {
        if shape.grid != grid {
            return Err("a game's boards must all be of squares, or all of hexagons".into());
        }
        let shift = shift_past(&whole, shape);
        let moved = |spot: Spot| Spot { x: spot.x + shift, ..spot };
        info.cells = whole.spots.len() as u16..(whole.spots.len() + shape.spots.len()) as u16;
        info.is_open = shape.reach.is_some();
        whole.spots.extend(shape.spots.iter().copied().map(moved));
        if let Some(lines) = &mut whole.lines {
            let own = shape.lines.clone().unwrap_or_else(|| lines_of_grid(shape));
            lines.extend(own.into_iter().map(|line| line.map(moved)));
        }
    }
    Ok(whole)
}

fn shift_past(earlier: &Shape, next: &Shape) -> i32 {
    let Some(right) = earlier.spots.iter().map(|spot| spot.x).max() else { return 0 };
    let past = right - next.spots.iter().map(|spot| spot.x).min().unwrap_or(0);
    let stagger = |shape: &Shape| shape.spots[0].x + shape.spots[0].row;
    match next.grid {
        Grid::Square => past + 2,
        Grid::Hex => past + 4 + (past + stagger(next) - stagger(earlier)).rem_euclid(2),
    }
}

/// Beside a graph, a grid is one too.
fn lines_of_grid(shape: &Shape) -> Vec<[Spot; 2]> {
    let onward = |from: Spot, way: Way| {
        let (x, y) = way.offset(shape.grid)?;
        let found = shape.spots.binary_search_by_key(&(from.row + y, from.x + x), |spot| (spot.row, spot.x));
        found.ok().map(|place| [from, shape.spots[place]])
    };
    shape.spots.iter().flat_map(|&from| Way::all().take(4).filter_map(move |way| onward(from, way))).collect()
}
