//! The hidden folder in which one server keeps its tables, keys and drafts.

use crate::hosts::system::disk;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use table::Storage;

pub const PRIVATE_FOLDER: &str = ".houserules";
const UNFINISHED: &str = "unfinished-";

pub struct PrivateFolder {
    path: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl PrivateFolder {
    pub fn claim(served: &Path) -> io::Result<Self> {
        let path = served.join(PRIVATE_FOLDER);
        make_private(&path)?;
        let lock = File::open(write_if_missing(&path, "lock", "")?)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another `houserules serve` is using it"),
            TryLockError::Error(error) => error,
        })?;
        write_if_missing(&path, ".gitignore", "*\n")?;
        let folder = Self { path, _lock: lock };
        // These are left where a server was killed in the middle of a write.
        folder.names().iter().filter(|name| name.starts_with(UNFINISHED)).try_for_each(|name| folder.remove(name))?;
        Ok(folder)
    }
}

impl Storage for PrivateFolder {
    fn names(&self) -> Vec<String> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn read(&self, name: &str) -> io::Result<String> {
        fs::read_to_string(self.path.join(name))
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        // A temporary file is made readable by its user alone.
        let mut file = tempfile::NamedTempFile::with_prefix_in(UNFINISHED, &self.path)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        let path = self.path.join(name);
        file.persist(&path)?;
        disk::sync_folder_of(&path);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        match fs::remove_file(self.path.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

fn write_if_missing(folder: &Path, name: &str, text: &str) -> io::Result<PathBuf> {
    let path = folder.join(name);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(&path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        file => file?.write_all(text.as_bytes())?,
    }
    Ok(path)
}

/// A folder that others can open is refused: they may know the keys in it, or have put them there.
#[cfg(unix)]
fn make_private(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    let found = path.symlink_metadata()?;
    if found.is_dir() && found.permissions().mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(io::Error::other("it is a link, or other users can open it; if it is yours, give it `chmod 700`"))
}

#[cfg(not(unix))]
fn make_private(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}
