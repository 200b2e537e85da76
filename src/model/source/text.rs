//! Text as the parser wants it, and as it is safe to show.

/// Drops the byte-order mark, ends every line with `\n`, and makes non-breaking spaces plain.
pub fn clean(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    text.replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ")
}

/// Replaces each character that could steer a terminal, or reorder what it shows, with `�`. Line breaks stay, and a
/// tab becomes a space.
pub fn printable(text: &str) -> String {
    let harmless = |character: char| match character {
        '\n' => '\n',
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(harmless).collect()
}

/// A size, as messages give it.
pub fn megabytes(bytes: usize) -> String {
    format!("{} MB", bytes as f64 / 1e6)
}

/// Text that stays text in HTML or SVG, inside an element or a double-quoted attribute.
pub fn escape_markup(text: &str) -> String {
    // XML has no way to write the last two characters of the basic plane.
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
