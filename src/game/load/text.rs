//! From the bytes that people save to clean text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use model::source::{Attachment, Picture, clean};

/// Why some bytes are not text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("line {0} is not in UTF-8: it seems to be in an older encoding such as ANSI or Latin-1; save it as UTF-8")]
    Malformed(usize),
    #[error("it is not plain text; save it from a text editor, as UTF-8")]
    NotText,
    #[error("it is not a CSV file, whatever its name; in the spreadsheet, choose Save As or Download, and then CSV")]
    NotCsv,
    #[error("it is not a PNG, JPEG, WebP or SVG picture")]
    NotAPicture,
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

/// As [`decode`], for what other programs write in whatever encoding their system has.
pub fn decode_foreign(bytes: &[u8]) -> Result<String, DecodeError> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    plain_text(&detector.guess(None, Utf8Detection::Allow).decode(bytes).0)
}

/// The text of a file, in the way that its name calls for.
pub fn decode_file(name: &str, bytes: &[u8]) -> Result<String, DecodeError> {
    match Attachment::named(name) {
        Some(Attachment::Sheet) => decode_foreign(bytes).map_err(|_| DecodeError::NotCsv),
        Some(Attachment::Picture) => Picture::read(name, bytes).map(|it| it.data_url()).ok_or(DecodeError::NotAPicture),
        None => decode(bytes),
    }
}

/// [`clean`]s a text, unless it is a word processor's or no text at all.
pub(super) fn plain_text(text: &str) -> Result<String, DecodeError> {
    if text.contains('\0') || text.starts_with(r"{\rtf") { Err(DecodeError::NotText) } else { Ok(clean(text)) }
}
