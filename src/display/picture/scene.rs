//! The scene: shapes, text and what can be clicked, in millimetres. `y` grows downwards.

use super::path::Path;
pub use super::path::Point;
use crate::color::{Color, INK};
use model::equipment::Picture;

pub const ORIGIN: Point = (0.0, 0.0);

/// Some items on a rectangle whose top left corner is the origin. Later ones lie over earlier ones.
#[derive(Clone, Default)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    pub items: Vec<Item>,
}

#[derive(Clone)]
pub struct Item {
    /// Its middle, or the origin of a path or a group.
    pub at: Point,
    pub form: Form,
    /// With its opacity.
    pub fill: Option<(Color, f32)>,
    pub stroke: Option<Stroke>,
    pub part: Option<Part>,
}

#[derive(Clone)]
pub enum Form {
    Ellipse {
        radii: Point,
    },
    Slab {
        size: Point,
        corner: f32,
    },
    Path(Path),
    Text(Text),
    Image {
        size: Point,
        picture: Picture,
    },
    Group(Group),
    /// A scene of which nothing shows past its edges.
    Window(Scene),
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub color: Color,
    pub width: f32,
    /// The length of a dash, and of the gap after it.
    pub dashes: Option<Point>,
}

/// One line, whose letters are as high above its point as below it.
#[derive(Clone)]
pub struct Text {
    pub words: String,
    pub size: f32,
    pub is_bold: bool,
    pub anchor: Anchor,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Default)]
pub struct Group {
    pub items: Vec<Item>,
    pub scale: Option<f32>,
    /// Clockwise, in degrees.
    pub turn: f32,
    /// What hovering over it tells.
    pub title: String,
    pub role: Option<Role>,
}

/// What a group stands for, by the name that the page knows it by.
#[derive(Clone)]
pub enum Role {
    /// Something that can be clicked. Its points are from the group's origin.
    Target {
        name: String,
        sort: TargetSort,
        centre: Point,
        landing: Option<Point>,
    },
    Piece(String),
    Mark(String),
    Highlight(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetSort {
    Cell,
    Link,
    /// A card, a die, a tile or a token.
    Thing,
    /// A pile as a whole, or a box on a score sheet.
    Place,
}

/// What the page styles, or a test looks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// What moves when a piece or a thing is lifted.
    Body,
    Caption,
    Cloth,
    /// The area of a target that takes clicks.
    Face,
    Fog,
    Frame,
    Ground,
    /// The line along a link.
    Guide,
    /// Drawn over the cells, and no part of any.
    Lining,
    LastMove,
    Number,
    /// A thing that has been picked, in a choice of several.
    Picked,
    /// Round a thing that has no paper of its own to light up.
    Rim,
    /// A card's paper.
    Stock,
    /// A card whose print is worth a closer look.
    Wordy,
}

pub fn circle(at: Point, radius: f32) -> Item {
    ellipse(at, (radius, radius))
}

pub fn ellipse(at: Point, radii: Point) -> Item {
    Item::new(at, Form::Ellipse { radii })
}

/// A rectangle with round corners.
pub fn slab(at: Point, size: Point, corner: f32) -> Item {
    Item::new(at, Form::Slab { size, corner })
}

pub fn path(path: Path) -> Item {
    Item::new(ORIGIN, Form::Path(path))
}

/// Bold, and centred on a point.
pub fn text(at: Point, size: f32, color: Color, words: &str) -> Item {
    Item::new(at, Form::Text(Text { words: words.to_owned(), size, is_bold: true, anchor: Anchor::Middle })).fill(color)
}

pub fn group(at: Point, items: impl IntoIterator<Item = Item>) -> Item {
    Item::new(at, Form::Group(Group { items: items.into_iter().collect(), ..Group::default() }))
}

impl Item {
    pub fn new(at: Point, form: Form) -> Self {
        Self { at, form, fill: None, stroke: None, part: None }
    }

    pub fn fill(self, color: Color) -> Self {
        self.tint(color, 1.0)
    }

    pub fn tint(self, color: Color, opacity: f32) -> Self {
        Self { fill: Some((color, opacity)), ..self }
    }

    /// It takes clicks, and shows nothing.
    pub fn clear(self) -> Self {
        self.tint(INK, 0.0)
    }

    pub fn stroke(self, color: Color, width: f32) -> Self {
        Self { stroke: Some(Stroke { color, width, dashes: None }), ..self }
    }

    pub fn dashed(self, dashes: Option<Point>) -> Self {
        Self { stroke: self.stroke.map(|stroke| Stroke { dashes, ..stroke }), ..self }
    }

    pub fn part(self, part: Part) -> Self {
        Self { part: Some(part), ..self }
    }

    pub fn moved(self, (across, down): Point) -> Self {
        Self { at: (self.at.0 + across, self.at.1 + down), ..self }
    }

    pub fn anchored(self, anchor: Anchor) -> Self {
        self.with_text(|text| text.anchor = anchor)
    }

    pub fn regular(self) -> Self {
        self.with_text(|text| text.is_bold = false)
    }

    pub fn scaled(self, scale: f32) -> Self {
        self.with_group(|group| group.scale = Some(scale))
    }

    pub fn turned(self, degrees: f32) -> Self {
        self.with_group(|group| group.turn = degrees)
    }

    pub fn titled(self, title: String) -> Self {
        self.with_group(|group| group.title = title)
    }

    pub fn role(self, role: Role) -> Self {
        self.with_group(|group| group.role = Some(role))
    }

    pub fn target(self, name: &str, sort: TargetSort, centre: Point) -> Self {
        self.role(Role::Target { name: name.to_owned(), sort, centre, landing: None })
    }

    fn with_text(mut self, change: impl FnOnce(&mut Text)) -> Self {
        if let Form::Text(text) = &mut self.form {
            change(text);
        }
        self
    }

    /// What is not yet a group is put into one.
    fn with_group(self, change: impl FnOnce(&mut Group)) -> Self {
        let Form::Group(mut inner) = self.form else {
            return group(self.at, [Self { at: ORIGIN, ..self }]).with_group(change);
        };
        change(&mut inner);
        Self { form: Form::Group(inner), ..self }
    }
}
