//! Files, as a host lends them to the core, and the text in them.

use super::{DecodeError, decode, decode_file};
use language::syntax::{MAX_FILE_BYTES, MAX_PICTURE_BYTES};
use model::source::{Attachment, Picture, megabytes};
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

/// The size of the largest file of any kind that is read whole.
const MAX_TEXT_BYTES: usize = 64_000_000;

/// A tree of files: the disk, or whatever stands in for it. The empty path is the current folder.
pub trait FileSource: Send + Sync {
    /// What a path leads to, through any links; `None` if that does not exist.
    fn kind(&self, path: &Path) -> Option<EntryKind>;

    /// What is in a folder, in any order; nothing if it cannot be read.
    fn entries(&self, folder: &Path) -> Vec<FolderEntry>;

    /// The one name of the place that a path leads to, through any links. That place need not exist.
    /// `None` where it cannot be told, as for links that go round in a circle.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// Writes a file whole or not at all. A picture is given as its text, and may be kept so.
    fn replace(&self, path: &Path, text: &str) -> io::Result<()>;

    fn remove(&self, path: &Path) -> io::Result<()>;

    /// Makes a folder and those above it, unless they exist.
    fn make_folder(&self, path: &Path) -> io::Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// A device or a pipe; in a folder's entries, also a link.
    Other,
}

pub struct FolderEntry {
    pub name: OsString,
    pub kind: EntryKind,
}

/// A file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {cause}", path.display())]
pub struct FileError {
    verb: &'static str,
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("{}", in_plain_words(.0))]
    System(#[from] io::Error),
    #[error(transparent)]
    Encoding(#[from] DecodeError),
    #[error("it is larger than {}", megabytes(*.0))]
    TooLarge(usize),
    #[error("it is a folder or a device, not an ordinary file")]
    NotAFile,
    #[error("the name of a rule file ends in `.rules`")]
    NotRules,
    #[error("it is a link to another kind of file")]
    Disguised,
    #[error("it is not a rule file inside the served folder")]
    OutOfBounds,
}

impl FileError {
    #[doc(hidden)]
    pub fn new(verb: &'static str, path: &Path, error: io::Error) -> Self {
        Self { verb, path: path.to_owned(), cause: error.into() }
    }
}

impl dyn FileSource + '_ {
    pub fn has(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub fn has_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::Folder)
    }

    /// Reads a text file in UTF-8 or UTF-16, with any line endings.
    pub fn read_text(&self, path: &Path) -> Result<String, FileError> {
        let text = self.read_up_to(path, MAX_TEXT_BYTES).and_then(|bytes| within(decode(&bytes)?, MAX_TEXT_BYTES));
        text.map_err(|cause| FileError { verb: "read", path: path.to_owned(), cause })
    }

    /// As [`Self::read_text`], for a file of a game, which may be a CSV file or a picture. See [`decode_file`].
    #[doc(hidden)]
    pub fn read_game_file(&self, path: &Path) -> Result<String, FileError> {
        self.read_by_name(path, MAX_TEXT_BYTES).map_err(|cause| FileError {
            verb: "read",
            path: path.to_owned(),
            cause,
        })
    }

    /// As [`Self::read_text`], for a file that must be a rule file.
    pub fn read_rule_file(&self, path: &Path) -> Result<String, FileError> {
        let text = if has_extension(path, "rules") { self.read_ordinary(path) } else { Err(Cause::NotRules) };
        text.map_err(|cause| FileError { verb: "read", path: path.to_owned(), cause })
    }

    /// Writes a file whole or not at all, even if the program is killed or the disk is full.
    pub fn write_text(&self, path: &Path, text: &str) -> Result<(), FileError> {
        self.replace(path, text).map_err(|error| FileError::new("write", path, error))
    }

    /// Never a device or a pipe, which a stranger's rules could name to make the program wait, nor another kind of
    /// file behind a link.
    pub(super) fn read_ordinary(&self, path: &Path) -> Result<String, Cause> {
        let real = self.real_path(path).unwrap_or_else(|| path.to_owned());
        match self.kind(path) {
            Some(EntryKind::Folder | EntryKind::Other) => Err(Cause::NotAFile),
            Some(EntryKind::File) if real.extension() != path.extension() => Err(Cause::Disguised),
            _ => self.read_by_name(path, MAX_FILE_BYTES),
        }
    }

    fn read_by_name(&self, path: &Path, limit: usize) -> Result<String, Cause> {
        let name = path.to_string_lossy();
        if Attachment::named(&name) != Some(Attachment::Picture) {
            return within(decode_file(&name, &self.read_up_to(path, limit)?)?, limit);
        }
        let picture =
            Picture::read(&name, &self.read_up_to(path, MAX_PICTURE_BYTES)?).ok_or(DecodeError::NotAPicture)?;
        if picture.bytes.len() > MAX_PICTURE_BYTES {
            Err(Cause::TooLarge(MAX_PICTURE_BYTES))
        } else {
            Ok(picture.data_url())
        }
    }

    /// UTF-16 takes twice the room of the same text in UTF-8, and has a mark in front.
    fn read_up_to(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Cause> {
        let (mut bytes, most_bytes) = (Vec::new(), 2 * limit + 2);
        self.open(path)?.take(most_bytes as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > most_bytes { Err(Cause::TooLarge(limit)) } else { Ok(bytes) }
    }
}

fn within(text: String, limit: usize) -> Result<String, Cause> {
    if text.len() > limit { Err(Cause::TooLarge(limit)) } else { Ok(text) }
}

pub fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn in_plain_words(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        ErrorKind::IsADirectory => "it is a folder".to_owned(),
        ErrorKind::AlreadyExists => "it exists already".to_owned(),
        ErrorKind::StorageFull => "the disk is full".to_owned(),
        ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => error.to_string(),
    }
}
