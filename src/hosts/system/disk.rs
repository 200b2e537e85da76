//! The disk, written so that nothing is lost.

use super::interrupts::uninterrupted;
use game::load::{EntryKind, FileError, FileSource, FolderEntry, Workspace};
use model::source::{Attachment, Picture};
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::NamedTempFile;

/// How many links and missing folders a path may lead through.
const MOST_STEPS: u32 = 64;

pub const DISK: &dyn FileSource = &Disk;

struct Disk;

/// The current folder.
pub fn workspace() -> Workspace {
    Workspace::new(Arc::new(Disk))
}

/// Reads a text file in UTF-8 or UTF-16, with any line endings.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, FileError> {
    DISK.read_text(path.as_ref())
}

/// Writes a file whole or not at all, and only where there is no such file yet.
#[cfg(feature = "cli")]
pub fn write_new(path: &Path, text: &str) -> Result<(), FileError> {
    let written = uninterrupted(|| {
        draft_beside(path, text.as_bytes(), None)?.persist_noclobber(path)?;
        sync_folder_of(path);
        Ok(())
    });
    written.map_err(|error| FileError::new("write", path, error))
}

impl FileSource for Disk {
    fn kind(&self, path: &Path) -> Option<EntryKind> {
        fs::metadata(from_here(path)).ok().map(|found| kind_of(found.file_type()))
    }

    fn entries(&self, folder: &Path) -> Vec<FolderEntry> {
        let describe = |entry: fs::DirEntry| FolderEntry {
            name: entry.file_name(),
            kind: entry.file_type().map_or(EntryKind::Other, kind_of),
        };
        from_here(folder).read_dir().into_iter().flatten().flatten().map(describe).collect()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let mut steps_left = MOST_STEPS;
        follow(&from_here(path), &mut steps_left)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(fs::File::open(path)?))
    }

    fn replace(&self, path: &Path, text: &str) -> io::Result<()> {
        let name = path.to_string_lossy();
        let picture = Attachment::named(&name).filter(|&it| it == Attachment::Picture);
        let picture = picture.and_then(|_| Picture::read(&name, text.as_bytes()));
        let bytes = picture.as_ref().map_or(text.as_bytes(), |picture| &picture.bytes);
        let existing = match fs::metadata(path) {
            // A rename would put an ordinary file in the place of a device or a pipe.
            Ok(other) if !other.is_file() => return fs::write(path, bytes),
            Ok(file) if file.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
            Ok(file) => Some(file),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // A link stays a link, even one whose file is yet to be made.
        let path = self.real_path(path).ok_or(ErrorKind::NotFound)?;
        uninterrupted(|| {
            draft_beside(&path, bytes, existing)?.persist(&path)?;
            sync_folder_of(&path);
            Ok(())
        })
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }
}

/// The system does not take the empty path for the current folder.
fn from_here(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

fn kind_of(file_type: fs::FileType) -> EntryKind {
    match (file_type.is_file(), file_type.is_dir()) {
        (true, _) => EntryKind::File,
        (_, true) => EntryKind::Folder,
        _ => EntryKind::Other,
    }
}

fn follow(path: &Path, steps_left: &mut u32) -> Option<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Some(real);
    }
    *steps_left = steps_left.checked_sub(1)?;
    let folder = follow(path.parent()?, steps_left)?;
    let path = folder.join(path.file_name()?);
    match path.read_link() {
        Ok(target) => follow(&folder.join(target), steps_left),
        Err(_) => Some(path),
    }
}

/// A temporary file that holds the bytes, ready to be renamed.
fn draft_beside(path: &Path, bytes: &[u8], existing: Option<fs::Metadata>) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Makes a file's new name outlast a power cut. Some systems cannot, and the file is in place all the same.
pub fn sync_folder_of(path: &Path) {
    let _ = fs::File::open(from_here(path.parent().unwrap_or(path))).and_then(|folder| folder.sync_all());
}
