//! Lettering.

use super::layout::Point;
use crate::color::Color;
use model::source::escape_markup;

/// Bold text centred on a point. It is lowered by hand, as not every viewer knows `dominant-baseline`.
pub fn text(class: &str, (x, y): Point, size: f32, color: Color, words: &str) -> String {
    format!(
        r#"<text class="{class}" x="{x:.1}" y="{:.1}" font-size="{size:.1}" font-weight="600" fill="{color}">{}</text>"#,
        y + size * 0.35,
        escape_markup(words)
    )
}

/// The largest size, up to `size`, at which some words fit a width.
pub fn fitting_size(words: &str, size: f32, width: f32) -> f32 {
    size.min(width / (0.72 * unicode_width::UnicodeWidthStr::width(words).max(1) as f32))
}

/// The text that shows on hover.
pub fn title(words: &str) -> String {
    format!("<title>{}</title>", escape_markup(words))
}
