//! Reads a stream a line at a time, in the encodings that [`super::decode`] takes.

use super::text::{DecodeError, plain_text};
use encoding_rs::{Decoder, UTF_8};
use model::source::megabytes;
use std::io::{self, BufRead, BufReader, Read};

/// The most bytes in a line. It is above the size of the largest rules.
const MOST_BYTES: usize = 64_000_000;
const LINE_ENDS: [char; 2] = ['\n', '\r'];

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error(transparent)]
    System(#[from] io::Error),
    #[error(transparent)]
    Encoding(#[from] DecodeError),
    #[error("line {0} is longer than {limit}", limit = megabytes(MOST_BYTES))]
    TooLong(usize),
}

/// Gives each line as soon as it has arrived, so that a script can hold a conversation.
pub struct Lines<'a> {
    /// The last line given, from 1.
    pub number: usize,
    /// How many bytes have been taken from the stream.
    pub bytes_read: u64,
    source: BufReader<Box<dyn Read + 'a>>,
    decoder: Decoder,
    /// What has been decoded and not yet given.
    text: String,
    /// A line ends at its `\r`, without a wait for the `\n` that may follow.
    follows_return: bool,
    has_ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: Box<dyn Read + 'a>) -> Self {
        let (source, decoder, text) = (BufReader::new(source), UTF_8.new_decoder(), String::new());
        Self { number: 0, bytes_read: 0, source, decoder, text, follows_return: false, has_ended: false }
    }

    /// `None` at the end of the stream.
    #[expect(clippy::should_implement_trait, reason = "an error comes before the end, as with a reader")]
    pub fn next(&mut self) -> Result<Option<String>, LineError> {
        self.number += 1;
        let (mut searched, mut is_malformed) = (0, false);
        let end = loop {
            if !self.text.is_empty() && std::mem::take(&mut self.follows_return) && self.text.starts_with('\n') {
                self.text.remove(0);
            }
            match self.text[searched..].find(LINE_ENDS) {
                Some(end) => break searched + end + 1,
                None if self.has_ended => break self.text.len(),
                None if self.text.len() > MOST_BYTES => return Err(LineError::TooLong(self.number)),
                None => searched = self.text.len(),
            }
            is_malformed |= self.read_more()?;
        };
        let line: String = self.text.drain(..end).collect();
        self.follows_return = line.ends_with('\r');
        let text = plain_text(line.trim_end_matches(LINE_ENDS))?;
        if is_malformed { Err(DecodeError::Malformed(self.number).into()) } else { Ok((end > 0).then_some(text)) }
    }

    /// Whether the stream stopped before the end of the last line that was asked for.
    pub fn was_cut_short(&self) -> bool {
        self.has_ended
    }

    pub fn is_utf8(&self) -> bool {
        self.decoder.encoding() == UTF_8
    }

    /// Whether a line with something on it can be had without waiting.
    pub fn has_text_ready(&self) -> bool {
        self.source.buffer().trim_ascii_start().iter().any(is_line_end)
    }

    /// Takes what has arrived, but nothing past a line's end. Says whether any of it was malformed.
    fn read_more(&mut self) -> io::Result<bool> {
        let arrived = match self.source.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(false),
            other => other?,
        };
        let length = arrived.iter().position(is_line_end).map_or(arrived.len(), |end| end + 1);
        self.has_ended = length == 0;
        self.text.reserve(self.decoder.max_utf8_buffer_length(length).unwrap_or_default());
        let (_, _, is_malformed) = self.decoder.decode_to_string(&arrived[..length], &mut self.text, self.has_ended);
        self.source.consume(length);
        self.bytes_read += length as u64;
        Ok(is_malformed)
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
