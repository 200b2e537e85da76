//! From the bytes that people save to clean text.

use model::source::clean;

/// Why some bytes are not text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("line {0} is not in UTF-8: it seems to be in an older encoding such as ANSI or Latin-1; save it as UTF-8")]
    Malformed(usize),
    #[error("it is not plain text; save it from a text editor, as UTF-8")]
    NotText,
}

/// Reads UTF-8, or UTF-16 that has its byte-order mark, and [`clean`]s it.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = plain_text(&text)?;
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) {
        Some(at) => Err(DecodeError::Malformed(text[..at].split('\n').count())),
        None => Ok(text),
    }
}

/// [`clean`]s a text, unless it is a word processor's or no text at all.
pub fn plain_text(text: &str) -> Result<String, DecodeError> {
    if text.contains('\0') || text.starts_with(r"{\rtf") { Err(DecodeError::NotText) } else { Ok(clean(text)) }
}
