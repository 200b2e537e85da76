//! Styled text that knows its width.

use crate::color::{Color, INK};
use anstyle::{Ansi256Color, Style};
use model::source::printable;
use unicode_width::UnicodeWidthStr;

pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

/// Part of one line. Whatever goes in is made safe to print.
#[derive(Clone, Debug, Default)]
pub struct Ink(Vec<(String, Style)>);

impl Ink {
    pub fn new(text: &str, style: Style) -> Self {
        Self(vec![(printable(text).replace('\n', " "), style)])
    }

    pub fn plain(text: &str) -> Self {
        Self::new(text, Style::new())
    }

    pub fn then(mut self, more: Ink) -> Self {
        self.0.extend(more.0);
        self
    }

    /// Text with no style of its own takes another's.
    pub fn or_styled_like(mut self, other: &Ink) -> Self {
        for (_, style) in self.0.iter_mut().filter(|(_, style)| style.is_plain()) {
            *style = other.0.first().map_or(*style, |(_, other)| *other);
        }
        self
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(text, _)| text.width()).sum()
    }

    /// Adds text that starts at a column, or as soon after it as there is room.
    pub fn put(&mut self, column: usize, more: Ink) {
        self.0.push((" ".repeat(column.saturating_sub(self.width())), Style::new()));
        self.0.extend(more.0);
    }

    pub fn render(&self, in_colour: bool) -> String {
        let paint = |(text, style): &(String, Style)| match in_colour {
            true => format!("{style}{text}{style:#}"),
            false => text.clone(),
        };
        self.0.iter().map(paint).collect::<String>().trim_end().to_owned()
    }
}

/// Black or white on a colour, which shows on a dark terminal and on a light one.
pub fn chip(color: Color) -> Style {
    let (Color([red, green, blue]), is_light) = (color, color.ink() == INK);
    // The 6x6x6 cube is the most that every terminal has. Its levels are 0, 95, 135, 175, 215 and 255.
    let level = |part: u8| if part < 48 { 0 } else { (part.max(75) - 35) / 40 };
    let background = match (level(red), level(green), level(blue)) {
        (0..=1, 0..=1, 0..=1) if red.max(green).max(blue) < 64 => 237,
        (red, green, blue) => 16 + 36 * red + 6 * green + blue,
    };
    Ansi256Color(if is_light { 16 } else { 231 }).on(Ansi256Color(background)).bold()
}
