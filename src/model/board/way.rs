//! The eight directions, as drawn.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grid {
    #[default]
    Square,
    /// Hexagons with a point at the top, in staggered rows.
    Hex,
}

impl Grid {
    /// The ways across a cell's sides, clockwise from the top.
    pub fn sides(self) -> impl Iterator<Item = Way> + Clone {
        let ways: &[u8] = if self == Self::Square { &[2, 0, 6, 4] } else { &[1, 0, 7, 5, 4, 3] };
        ways.iter().copied().map(Way)
    }

    /// How many turns bring a tile right round.
    pub fn turns(self) -> u8 {
        self.sides().count() as u8
    }
}

/// Numbered anticlockwise from `right`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way(pub u8);

impl Way {
    pub const NAMES: [&str; 8] = ["right", "up_right", "up", "up_left", "left", "down_left", "down", "down_right"];
    pub const UP: Way = Way(2);
    pub const DOWN: Way = Way(6);

    pub fn all() -> impl Iterator<Item = Way> {
        (0..8).map(Way)
    }

    pub fn named(name: &str) -> Option<Way> {
        Self::all().find(|way| Self::NAMES[usize::from(way.0)] == name)
    }

    /// The ways in a mask with one bit for each.
    pub fn among(mask: u8) -> impl Iterator<Item = Way> {
        Self::all().filter(move |way| mask & way.bit() != 0)
    }

    pub fn bit(self) -> u8 {
        1 << self.0
    }

    pub fn opposite(self) -> Way {
        Way(self.0 ^ 4)
    }

    /// The next way that the grid has, going round by so many eighths of a turn.
    pub fn next_round(self, grid: Grid, eighths: u8) -> Way {
        let next = Way((self.0 + eighths) % 8);
        if next.offset(grid).is_some() { next } else { Way((next.0 + eighths) % 8) }
    }

    pub fn is_diagonal(self, grid: Grid) -> bool {
        grid == Grid::Square && self.0 % 2 == 1
    }

    /// The change in a cell's `x` and `y`, if the grid has this way.
    pub fn offset(self, grid: Grid) -> Option<(i32, i32)> {
        match (grid, self.compass()) {
            (Grid::Hex, (0, _)) => None,
            (Grid::Hex, (x, 0)) => Some((2 * x, 0)),
            (_, offset) => Some(offset),
        }
    }

    /// How far an offset advances a player who faces this way.
    pub fn advance(self, grid: Grid, (x, y): (i32, i32)) -> i32 {
        let (across, along) = self.compass();
        across * x + along * y * if grid == Grid::Hex && across == 0 { 2 } else { 1 }
    }

    /// A quarter turn clockwise: a player's right hand.
    pub fn right_hand(self) -> Way {
        Way((self.0 + 6) % 8)
    }

    fn compass(self) -> (i32, i32) {
        [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)][usize::from(self.0)]
    }
}
