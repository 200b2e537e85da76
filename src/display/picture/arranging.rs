//! Sets scenes in rows and columns.

use super::lettering::{fitted, width_of};
use super::scene::{Form, Item, ORIGIN, Point, Role, Scene, group};
use crate::color::Color;

impl Scene {
    pub fn space(width: f32, height: f32) -> Self {
        Self { width, height, items: Vec::new() }
    }

    /// One item, whose origin is in the middle.
    pub fn around(item: Item, (width, height): Point) -> Self {
        Self { width, height, items: vec![item.moved((width / 2.0, height / 2.0))] }
    }

    /// One line, made smaller if it would be wider than `room`.
    pub fn line(words: &str, size: f32, room: f32, color: Color) -> Self {
        Self::around(fitted((0.0, 0.0), size, room, color, words), (width_of(words, size).min(room), size * 1.3))
    }

    pub fn middle(&self) -> Point {
        (self.width / 2.0, self.height / 2.0)
    }

    /// Lays another over this one, with its middle on a point.
    pub fn lay(&mut self, other: Self, (x, y): Point) {
        let corner = (x - other.width / 2.0, y - other.height / 2.0);
        self.items.extend(other.items.into_iter().map(|item| item.moved(corner)));
    }

    /// The same, centred in at least so much room.
    pub fn padded(self, width: f32, height: f32) -> Self {
        let mut room = Self::space(self.width.max(width), self.height.max(height));
        room.lay(self, room.middle());
        room
    }

    /// Over an item, whose origin is in the middle.
    pub fn backed(mut self, backing: Item) -> Self {
        self.items.insert(0, backing.moved(self.middle()));
        self
    }

    pub fn scaled(self, scale: f32) -> Self {
        let items = vec![group((0.0, 0.0), self.items).scaled(scale)];
        Self { width: self.width * scale, height: self.height * scale, items }
    }

    /// The part of a board that lies in a rectangle, which is given by its top left corner.
    pub fn cropped(&self, (left, top): Point, size: Point) -> Self {
        // No cell reaches further up or down from its centre, nor a third as far sideways.
        const REACH: f32 = 140.0;
        let is_near = |item: &&Item| {
            let (x, y) = match &item.form {
                Form::Group(group) if let Some(Role::Target { centre, .. }) = group.role => centre,
                Form::Group(group) if group.role.is_some() => ORIGIN,
                _ => return true,
            };
            let (x, y) = (item.at.0 + x - left, item.at.1 + y - top);
            (-REACH / 3.0..size.0 + REACH / 3.0).contains(&x) && (-REACH..size.1 + REACH).contains(&y)
        };
        let items = self.items.iter().filter(is_near).map(|item| item.clone().moved((-left, -top))).collect();
        Self::around(Item::new(ORIGIN, Form::Window(Self { width: size.0, height: size.1, items })), size)
    }

    /// As large as fits, but no larger than it is.
    pub fn within(self, width: f32, height: f32) -> Self {
        let scale = (width / self.width).min(height / self.height);
        if scale < 1.0 { self.scaled(scale) } else { self }
    }

    /// A quarter of a turn anticlockwise.
    pub fn turned(self) -> Self {
        Self { width: self.height, height: self.width, items: vec![group((0.0, self.width), self.items).turned(-90.0)] }
    }

    /// Side by side, with their middles level. Those that take no room are left out.
    pub fn row(scenes: impl IntoIterator<Item = Self>, gap: f32) -> Self {
        let scenes: Vec<Self> = scenes.into_iter().collect();
        let height = scenes.iter().map(|scene| scene.height).fold(0.0, f32::max);
        Self::shelf(scenes.into_iter().map(|scene| scene.padded(0.0, height)), gap)
    }

    /// Side by side, with their tops level.
    pub fn shelf(scenes: impl IntoIterator<Item = Self>, gap: f32) -> Self {
        let mut row = Self::default();
        for scene in scenes.into_iter().filter(|scene| scene.width > 0.0) {
            let left = if row.width > 0.0 { row.width + gap } else { 0.0 };
            (row.width, row.height) = (left + scene.width, row.height.max(scene.height));
            row.items.extend(scene.items.into_iter().map(|item| item.moved((left, 0.0))));
        }
        row
    }

    pub fn column(scenes: impl IntoIterator<Item = Self>, gap: f32) -> Self {
        let scenes: Vec<Self> = scenes.into_iter().filter(|scene| scene.height > 0.0).collect();
        let mut column = Self::space(scenes.iter().map(|scene| scene.width).fold(0.0, f32::max), 0.0);
        for scene in scenes {
            let (top, height) = (if column.height > 0.0 { column.height + gap } else { 0.0 }, scene.height);
            column.lay(scene, (column.width / 2.0, top + height / 2.0));
            column.height = top + height;
        }
        column
    }

    /// On as many shelves as it takes to keep within a width.
    pub fn wrapped(scenes: impl IntoIterator<Item = Self>, gap: Point, room: f32) -> Self {
        let mut rows: Vec<Self> = Vec::new();
        for scene in scenes {
            let earlier = rows.pop_if(|row| row.width + gap.0 + scene.width <= room + 0.01);
            rows.push(Self::shelf(earlier.into_iter().chain([scene]), gap.0));
        }
        Self::column(rows, gap.1)
    }
}
