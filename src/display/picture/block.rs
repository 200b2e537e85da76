//! Drawings that know their size, so that they can be set in rows and columns.

use super::layout::Point;
use super::paint::text;
use crate::color::Color;
use model::source::escape_markup;
use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub struct Panel {
    pub width: f32,
    pub height: f32,
    parts: Vec<PanelPart>,
}

struct PanelPart {
    /// Where the drawing's origin lies in the block.
    at: Point,
    svg: String,
    /// What the page calls it, if it can be clicked.
    handle: Option<String>,
}

impl Panel {
    pub fn space(width: f32, height: f32) -> Self {
        Self { width, height, parts: Vec::new() }
    }

    /// One line, made smaller if it would be wider than `room`.
    pub fn line(words: &str, size: f32, room: f32, color: Color) -> Self {
        let width = 0.62 * size * words.width() as f32;
        let mut line = Self::space(width.min(room), size * 1.3);
        let fitted = size * (room / width).min(1.0);
        line.draw((line.width / 2.0, line.height / 2.0), text("label", (0.0, 0.0), fitted, color, words), None);
        line
    }

    pub fn draw(&mut self, at: Point, svg: String, handle: Option<String>) {
        self.parts.push(PanelPart { at, svg, handle });
    }

    /// Lays another over this one, with its middle on a point.
    pub fn lay(&mut self, other: Self, (x, y): Point) {
        let (left, top) = (x - other.width / 2.0, y - other.height / 2.0);
        self.parts.extend(other.parts.into_iter().map(|it| PanelPart { at: (left + it.at.0, top + it.at.1), ..it }));
    }

    /// The same, centred in at least so much room.
    pub fn padded(self, width: f32, height: f32) -> Self {
        let mut room = Self::space(self.width.max(width), self.height.max(height));
        room.lay(self, (room.width / 2.0, room.height / 2.0));
        room
    }

    /// Side by side. Those that take no room are left out.
    pub fn row(blocks: impl IntoIterator<Item = Self>, gap: f32) -> Self {
        let blocks: Vec<Self> = blocks.into_iter().filter(|block| block.width > 0.0).collect();
        let mut row = Self::space(0.0, blocks.iter().map(|block| block.height).fold(0.0, f32::max));
        for block in blocks {
            let (left, width) = (if row.width > 0.0 { row.width + gap } else { 0.0 }, block.width);
            row.lay(block, (left + width / 2.0, row.height / 2.0));
            row.width = left + width;
        }
        row
    }

    pub fn column(blocks: impl IntoIterator<Item = Self>, gap: f32) -> Self {
        let blocks: Vec<Self> = blocks.into_iter().filter(|block| block.height > 0.0).collect();
        let mut column = Self::space(blocks.iter().map(|block| block.width).fold(0.0, f32::max), 0.0);
        for block in blocks {
            let (top, height) = (if column.height > 0.0 { column.height + gap } else { 0.0 }, block.height);
            column.lay(block, (column.width / 2.0, top + height / 2.0));
            column.height = top + height;
        }
        column
    }

    /// Side by side, in as many rows as it takes to keep within a width.
    pub fn wrapped(blocks: impl IntoIterator<Item = Self>, gap: f32, room: f32) -> Self {
        let mut rows: Vec<Self> = Vec::new();
        for block in blocks {
            let earlier = rows.pop_if(|row| row.width + gap + block.width <= room);
            rows.push(Self::row(earlier.into_iter().chain([block]), gap));
        }
        Self::column(rows, gap / 3.0)
    }

    /// With its middle on a point.
    pub fn svg(self, middle: Point) -> String {
        let mut whole = Self::default();
        whole.lay(self, middle);
        let part = |PanelPart { at: (x, y), svg, handle }: PanelPart| {
            let names = handle.map_or(String::new(), |handle| {
                let handle = escape_markup(&handle);
                format!(r#"class="cell" data-cell="{handle}" data-x="{x:.1}" data-y="{y:.1}" data-shape="card" "#)
            });
            format!(r#"<g {names}transform="translate({x:.1} {y:.1})">{svg}</g>"#)
        };
        whole.parts.into_iter().map(part).collect::<Vec<_>>().join("\n")
    }
}
