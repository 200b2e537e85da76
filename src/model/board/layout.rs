//! Finds a bit for each place, so that a step, or a change of layer, is the same rotation everywhere.

use super::way::Grid;
use super::{Spot, WIDTHS};

/// How many spacings of the first layer are tried with the other layers, at each width.
const SPACINGS_TRIED: usize = 8;

/// The bits between columns, rows and layers.
#[derive(Clone, Copy)]
pub struct Layout {
    pub width: usize,
    grid: Grid,
    across: i64,
    along: i64,
    through: i64,
}

impl Layout {
    /// The narrowest at which no two places share a bit. The cells come first, in layer 0.
    pub fn find(grid: Grid, spots: &[Spot], layers: &[u16]) -> Option<Self> {
        let cells = layers.partition_point(|&layer| layer == 0);
        WIDTHS.into_iter().filter(|width| 64 * width >= spots.len()).find_map(|width| {
            let (mut taken_in_try, mut attempt, bits) = (vec![0_u32; 64 * width], 0, 64 * width as i64);
            let mut fits = |layout: Self, count: usize| {
                attempt += 1;
                (0..count).all(|place| {
                    let bit = layout.bit(spots[place], spots[0], layers[place]);
                    std::mem::replace(&mut taken_in_try[bit], attempt) != attempt
                })
            };
            let flat =
                (1..=3).flat_map(|across| (0..bits).map(move |along| Self { width, grid, across, along, through: 0 }));
            let tried = if cells == spots.len() { 1 } else { SPACINGS_TRIED };
            let flat: Vec<Self> = flat.filter(|&layout| fits(layout, cells)).take(tried).collect();
            let mut layered =
                flat.into_iter().flat_map(|layout| (0..bits).map(move |through| Self { through, ..layout }));
            layered.find(|&layout| fits(layout, spots.len()))
        })
    }

    pub fn bit(self, spot: Spot, origin: Spot, layer: u16) -> usize {
        (self.rotation(spot.x - origin.x, spot.row - origin.row) + self.through as usize * usize::from(layer))
            % (64 * self.width)
    }

    pub fn rotation(self, x: i32, y: i32) -> usize {
        let column = if self.grid == Grid::Hex { (x + y).div_euclid(2) } else { x };
        (self.across * i64::from(column) + self.along * i64::from(y)).rem_euclid(64 * self.width as i64) as usize
    }
}
