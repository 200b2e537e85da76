//! Files and offsets as the protocol writes them: addresses, and lines and columns of UTF-16.

use lsp_types::Position;
use model::source::Span;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::ops::Range;
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, starts: [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect() }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let (line, mut units) = (self.text[start..].split('\n').next().unwrap_or_default(), 0);
        let is_past = |(_, letter): &(usize, char)| {
            units += letter.len_utf16();
            units > position.character as usize
        };
        start + line.char_indices().find(is_past).map_or(line.len(), |(offset, _)| offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.text[self.starts[line]..offset].encode_utf16().count() as u32)
    }

    pub fn range(&self, range: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn span(&self, span: Span) -> lsp_types::Range {
        self.range(span.start as usize..span.end as usize)
    }
}

/// `None` for what is not a file that can be reached, such as a buffer that was never saved.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    path_on(uri, cfg!(windows)).map(PathBuf::from)
}

pub fn uri_of(path: &Path) -> String {
    uri_on(&path.to_string_lossy(), cfg!(windows))
}

fn path_on(uri: &str, is_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let (host, path) = rest.strip_prefix("//").map_or(("", &*rest), |it| it.split_at(it.find('/').unwrap_or(it.len())));
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    if !is_windows {
        return is_local.then(|| path.to_owned());
    }
    let has_drive = |text: &str| text.as_bytes().get(1) == Some(&b':');
    let path = match path.trim_start_matches('/') {
        _ if has_drive(host) => format!("{host}{path}"),
        _ if !is_local => format!("//{host}{path}"),
        rest if has_drive(rest) => rest.to_owned(),
        rest if path.starts_with("//") => format!("//{rest}"),
        _ => path.to_owned(),
    };
    Some(path.replace('/', r"\"))
}

fn uri_on(path: &str, is_windows: bool) -> String {
    let plain = |path: &str| path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
    let path = if is_windows { plain(path) } else { path.to_owned() };
    match path.strip_prefix("//").filter(|_| is_windows) {
        Some(shared) => format!("file://{}", utf8_percent_encode(shared, ESCAPED)),
        None => format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)),
    }
}

#[cfg(test)]
mod tests {
    use super::{path_on, uri_on};

    #[test]
    fn every_form_of_a_files_address_is_read() {
        for uri in ["file:///my%20games/a", "file:/my%20games/a", "FILE://localhost/my games/a"] {
            assert_eq!(path_on(uri, false).unwrap(), "/my games/a");
        }
        assert_eq!([path_on("file://pc/games/a", false), path_on("untitled:a", false)], [None, None]);
        for uri in ["file:///c%3A/games/a", "file:/c:/games/a", "file://c:/games/a", "file://localhost/c:/games/a"] {
            assert_eq!(path_on(uri, true).unwrap(), r"c:\games\a");
        }
        for uri in ["file://pc/games/a", "file:////pc/games/a", "file://///pc/games/a"] {
            assert_eq!(path_on(uri, true).unwrap(), r"\\pc\games\a");
        }
    }

    #[test]
    fn a_windows_path_is_written_with_its_host_or_its_drive() {
        assert_eq!([r"\\pc\games\a", r"\\?\UNC\pc\games\a"].map(|path| uri_on(path, true)), ["file://pc/games/a"; 2]);
        assert_eq!([r"c:\my games", r"\\?\c:\my games"].map(|path| uri_on(path, true)), ["file:///c%3A/my%20games"; 2]);
    }
}
