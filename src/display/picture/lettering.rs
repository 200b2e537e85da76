//! Fits words to the room that they have. The reader's font is not known, so widths are those of a wide one.

use super::path::Path;
use super::scene::{Anchor, Item, ORIGIN, Point, circle, group, path, text};
use crate::color::{Color, INK, PAPER};
use unicode_width::UnicodeWidthChar;

/// From one line to the next, by the size of the letters.
pub const LEADING: f32 = 1.22;
/// How wide regular letters are beside bold ones.
const REGULAR: f32 = 0.89;

/// In bold.
pub fn width_of(words: &str, size: f32) -> f32 {
    let width = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | 'J' | ' ' | '.' | ',' | '\'' | ':' | ';' | '!' => 0.36,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.48,
        'm' | 'w' | 'M' | 'W' => 1.02,
        'A'..='Z' => 0.77,
        _ if letter.is_ascii() => 0.69,
        _ => [0.0, 0.85, 1.05][letter.width().unwrap_or(0).min(2)],
    };
    size * words.chars().map(width).sum::<f32>()
}

/// Text that is made smaller if it would be wider than `room`.
pub fn fitted(at: Point, size: f32, room: f32, color: Color, words: &str) -> Item {
    text(at, size.min(room / width_of(words, 1.0).max(0.1)), color, words)
}

/// Regular text in lines, at the largest size up to `size` at which it fits a box that is centred on a point.
pub fn paragraph(at: Point, (width, height): Point, size: f32, anchor: Anchor, words: &str) -> Vec<Item> {
    let mut size = size;
    while size > 1.0 && wrap(words, width / size / REGULAR).len() as f32 * size * LEADING > height {
        size *= 0.94;
    }
    let lines = wrap(words, width / size / REGULAR);
    let (x, top) = match anchor {
        Anchor::Middle => (at.0, at.1 - lines.len() as f32 * size * LEADING / 2.0),
        Anchor::Start | Anchor::End => (at.0 - width / 2.0, at.1 - height / 2.0),
    };
    let line = |(row, line): (usize, &String)| {
        fitted((x, top + (row as f32 + 0.5) * size * LEADING), size, width / REGULAR, INK, line)
            .regular()
            .anchored(anchor)
    };
    lines.iter().enumerate().map(line).collect()
}

/// `room` is in letters of size 1. A word that is too long for a line is broken, as a script with no spaces needs.
pub fn wrap(words: &str, room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for written in words.lines() {
        let mut line = String::new();
        for word in written.split_whitespace() {
            if !line.is_empty() && width_of(&format!("{line} {word}"), 1.0) > room {
                lines.push(std::mem::take(&mut line));
            }
            line.extend((!line.is_empty()).then_some(' '));
            for letter in word.chars() {
                if width_of(&line, 1.0) > room {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(letter);
            }
        }
        lines.push(line);
    }
    lines
}

/// A number on a small disc.
pub fn count(at: Point, radius: f32, count: u64) -> Item {
    let disc = circle((0.0, 0.0), radius).fill(PAPER).stroke(INK, radius / 12.0);
    group(at, [disc, fitted((0.0, 0.0), 1.25 * radius, 1.6 * radius, INK, &count.to_string())])
}

/// `3 × `, or nothing for one.
pub fn times(count: u64) -> String {
    if count > 1 { format!("{count} × ") } else { String::new() }
}

/// Up to nine, as on a die or a domino, with so much room from one to the next.
pub fn pips(number: usize, step: f32, color: Color) -> Item {
    let pairs = [(1.0, -1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 1.0)].into_iter().take(number / 2);
    let places = pairs.flat_map(|(x, y): Point| [(x * step, y * step), (-x * step, -y * step)]);
    path(Path::dots(places.chain((number % 2 == 1).then_some(ORIGIN)))).stroke(color, 0.74 * step)
}
