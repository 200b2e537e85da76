//! Lines and outlines.

use std::collections::BTreeMap;

pub type Point = (f32, f32);

#[derive(Clone, Default)]
pub struct Path(pub Vec<PathStep>);

#[derive(Clone, Copy)]
pub enum PathStep {
    Move(Point),
    Line(Point),
    /// The shorter way round an ellipse.
    Arc {
        radii: Point,
        is_clockwise: bool,
        to: Point,
    },
    /// Pulled towards a point.
    Curve {
        towards: Point,
        to: Point,
    },
    Close,
}

impl Path {
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        let step = |(index, point)| if index == 0 { PathStep::Move(point) } else { PathStep::Line(point) };
        Self(points.into_iter().enumerate().map(step).collect())
    }

    pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Self {
        Self::line(corners).then(PathStep::Close)
    }

    /// A polygon whose corners are cut off so far along each side.
    pub fn rounded(corners: &[Point], cut: f32) -> Self {
        let near = |one: Point, other: Point| between(one, other, cut / distance(one, other));
        let mut path = Self::line([near(corners[corners.len() - 1], corners[0])]);
        for (index, &corner) in corners.iter().enumerate() {
            let (before, after) =
                (corners[(index + corners.len() - 1) % corners.len()], corners[(index + 1) % corners.len()]);
            path = path.then(PathStep::Line(near(corner, before))).curve(corner, near(corner, after));
        }
        path.then(PathStep::Close)
    }

    pub fn circle((x, y): Point, radius: f32) -> Self {
        let (left, right, radii) = ((x - radius, y), (x + radius, y), (radius, radius));
        Self::line([left]).arc(radii, true, right).arc(radii, true, left).then(PathStep::Close)
    }

    /// Under a wide stroke, each is a dot.
    pub fn dots(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().map(|point| Self::line([point, point])).collect()
    }

    /// The edge of all the area that some polygons cover, where those that touch share whole sides.
    pub fn border(polygons: impl IntoIterator<Item = Vec<Point>>) -> Self {
        let mut sides = BTreeMap::new();
        for corners in polygons {
            for (&one, &other) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let (x, y) = between(one, other, 0.5);
                // The odd offset keeps a middle that is a whole or a half from being rounded both ways.
                let middle = ((x + 0.27).floor() as i32, (y + 0.27).floor() as i32);
                if sides.remove(&middle).is_none() {
                    sides.insert(middle, [one, other]);
                }
            }
        }
        sides.into_values().map(Self::line).collect()
    }

    /// A line with an open head at its end.
    pub fn arrow(from: Point, to: Point, head: f32) -> Self {
        [Self::line([from, to]), Self::chevron(from, to, head)].into_iter().collect()
    }

    /// The head alone.
    pub fn chevron(from: Point, to: Point, head: f32) -> Self {
        let neck = between(to, from, head / distance(from, to));
        Self::line([aside(neck, [from, to], 0.7 * head), to, aside(neck, [from, to], -0.7 * head)])
    }

    pub fn arc(self, radii: Point, is_clockwise: bool, to: Point) -> Self {
        self.then(PathStep::Arc { radii, is_clockwise, to })
    }

    pub fn curve(self, towards: Point, to: Point) -> Self {
        self.then(PathStep::Curve { towards, to })
    }

    pub fn then(mut self, step: PathStep) -> Self {
        self.0.push(step);
        self
    }
}

impl FromIterator<Path> for Path {
    fn from_iter<Paths: IntoIterator<Item = Path>>(paths: Paths) -> Self {
        Self(paths.into_iter().flat_map(|path| path.0).collect())
    }
}

pub fn between(one: Point, other: Point, share: f32) -> Point {
    (one.0 + (other.0 - one.0) * share, one.1 + (other.1 - one.1) * share)
}

pub fn distance(one: Point, other: Point) -> f32 {
    (other.0 - one.0).hypot(other.1 - one.1).max(f32::EPSILON)
}

/// A point, moved at right angles to a line.
pub fn aside((x, y): Point, [one, other]: [Point; 2], offset: f32) -> Point {
    let share = offset / distance(one, other);
    (x - (other.1 - one.1) * share, y + (other.0 - one.0) * share)
}
