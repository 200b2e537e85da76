//! The files that travel with a game's rules: CSV files and pictures. Each follows the rule file that names it.

use super::SourceFile;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    Sheet,
    /// Its text is a `data:` URL, so that it fits wherever rules are kept.
    Picture,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// That of its file.
    pub name: String,
    /// It goes by the bytes, whatever the name says.
    pub media_type: &'static str,
    pub bytes: Arc<[u8]>,
}

impl Attachment {
    /// What a file is, going by its name.
    pub fn named(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "csv" | "tsv" => Some(Self::Sheet),
            "png" | "jpg" | "jpeg" | "webp" | "svg" => Some(Self::Picture),
            _ => None,
        }
    }

    /// Whether a path stays in or under the folder that it starts from, and names nothing hidden.
    pub fn is_plain_path(path: &str) -> bool {
        path.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']))
    }

    /// A path as people write it, in the form that names files here.
    pub fn path_from(written: &str) -> String {
        written.replace('\\', "/").trim_start_matches("./").to_owned()
    }

    /// The place among some files of the one that the rule file at `asker` means by a path.
    pub fn find(files: &[SourceFile], asker: usize, written: &str) -> Option<usize> {
        let own = asker + 1..=asker + files[asker + 1..].iter().take_while(|file| file.is_attachment()).count();
        let ending = format!("/{}", Self::path_from(written).to_lowercase());
        let fitting = (0..files.len()).filter(|&it| format!("/{}", files[it].name.to_lowercase()).ends_with(&ending));
        fitting.min_by_key(|&place| (!own.contains(&place), files[place].name.len()))
    }
}

impl SourceFile {
    /// Whether it is a CSV file or a picture, and so holds no rules.
    pub fn is_attachment(&self) -> bool {
        Attachment::named(&self.name).is_some()
    }

    #[doc(hidden)]
    pub fn is_picture(&self) -> bool {
        Attachment::named(&self.name) == Some(Attachment::Picture)
    }
}

impl Picture {
    /// From a file's bytes, or from its [text](Self::data_url). `None` if it is no PNG, JPEG, WebP or SVG.
    pub fn read(name: &str, stored: &[u8]) -> Option<Self> {
        let bytes: Arc<[u8]> = match stored.strip_prefix(b"data:image/") {
            Some(rest) => STANDARD.decode(rest.rsplit(|&byte| byte == b',').next()?.trim_ascii()).ok()?.into(),
            None => stored.into(),
        };
        let media_type = match *bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ if bytes.windows(4).take(10_000).any(|tag| tag == b"<svg") => "image/svg+xml",
            _ => return None,
        };
        Some(Self { name: name.to_owned(), media_type, bytes })
    }

    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, STANDARD.encode(&self.bytes))
    }
}
