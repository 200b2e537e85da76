//! Colours, for the terminal and the picture.

use std::fmt;

pub const INK: Color = Color([0x24, 0x20, 0x1c]);
pub const PAPER: Color = Color([0xfb, 0xf6, 0xea]);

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub fn nth(index: usize) -> Self {
        PALETTE[index % PALETTE.len()].1
    }

    /// The colour that a name such as `red` or `dark` speaks of.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "black" | "dark" => Some(Self([0x33, 0x30, 0x36])),
            "white" | "light" => Some(PAPER),
            _ => PALETTE.iter().find(|(word, _)| *word == name).map(|&(_, color)| color),
        }
    }

    /// The colour that reads best on this one.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue > 1450 { INK } else { PAPER }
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
