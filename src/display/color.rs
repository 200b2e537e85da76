//! Colours, for the terminal and the picture.

use std::fmt;

pub const INK: Color = Color([0x24, 0x20, 0x1c]);
pub const PAPER: Color = Color([0xfb, 0xf6, 0xea]);
pub const SLATE: Color = Color([0x33, 0x30, 0x36]);
pub const BLACK: Color = Color([0; 3]);
pub const WHITE: Color = Color([0xff; 3]);
pub const GOLD: Color = Color([0xff, 0xd5, 0x4a]);

/// Colours for what has no `look`, each with the word that asks for it.
pub const PALETTE: [(&str, Color); 8] = [
    ("blue", Color([0x2a, 0x6f, 0xdb])),
    ("red", Color([0xd7, 0x3a, 0x31])),
    ("green", Color([0x2e, 0x8f, 0x4e])),
    ("yellow", Color([0xf2, 0xc2, 0x00])),
    ("purple", Color([0x86, 0x4c, 0xc9])),
    ("orange", Color([0xee, 0x7f, 0x1b])),
    ("teal", Color([0x0f, 0x8b, 0x8d])),
    ("pink", Color([0xd9, 0x4f, 0x9c])),
];

/// The other colours that a name can ask for.
const MORE_NAMED: [(&str, Color); 19] = [
    ("black", SLATE),
    ("white", PAPER),
    ("grey", Color([0x8a, 0x8d, 0x93])),
    ("gray", Color([0x8a, 0x8d, 0x93])),
    ("brown", Color([0x8a, 0x5a, 0x33])),
    ("gold", Color([0xe0, 0xb0, 0x2a])),
    ("silver", Color([0xb8, 0xbe, 0xc6])),
    ("copper", Color([0xb8, 0x6b, 0x3c])),
    ("bronze", Color([0xa8, 0x7a, 0x3a])),
    ("violet", Color([0x9b, 0x5d, 0xe5])),
    ("indigo", Color([0x46, 0x3f, 0xa8])),
    ("cyan", Color([0x22, 0xb8, 0xd6])),
    ("magenta", Color([0xc9, 0x2a, 0xa8])),
    ("lime", Color([0x94, 0xc9, 0x2a])),
    ("navy", Color([0x1f, 0x35, 0x6e])),
    ("crimson", Color([0xb5, 0x17, 0x36])),
    ("amber", Color([0xf0, 0xa2, 0x1b])),
    ("turquoise", Color([0x2f, 0xc4, 0xb2])),
    ("ivory", Color([0xf5, 0xee, 0xd2])),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub fn nth(index: usize) -> Self {
        PALETTE[index % PALETTE.len()].1
    }

    /// The colour that a name such as `dark`, `red` or `red_cube` speaks of.
    pub fn named(name: &str) -> Option<Self> {
        let of_word = |word: &str| PALETTE.iter().chain(&MORE_NAMED).find(|it| it.0.eq_ignore_ascii_case(word));
        match name {
            "dark" => Some(SLATE),
            "light" => Some(PAPER),
            _ => name.split('_').find_map(of_word).map(|&(_, color)| color),
        }
    }

    /// The colour that reads best on this one.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue > 1450 { INK } else { PAPER }
    }

    /// The same, darkened if it is too pale to be read on paper.
    pub fn on_paper(self) -> Self {
        if self.ink() == INK { self.mixed(INK, 0.4) } else { self }
    }

    pub fn mixed(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2].map(|part| (f32::from(self.0[part]) * (1.0 - share) + f32::from(other.0[part]) * share) as u8))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

impl serde::Serialize for Color {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
