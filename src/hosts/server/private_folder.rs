//! The hidden folder in which one server keeps its tables, keys and drafts.

use crate::hosts::system::disk;
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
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
    /// It lies in the served folder or, where nothing can be private or locked there, among the user's own data.
    pub fn claim(served: &Path) -> io::Result<Self> {
        let (inside, apart) = (served.join(PRIVATE_FOLDER), path_apart(served));
        if let Some(apart) = apart.as_ref().filter(|apart| apart.is_dir() && !inside.exists()) {
            return Self::claim_at(apart);
        }
        match (Self::claim_at(&inside), apart) {
            (Err(error), Some(apart)) if error.kind() != io::ErrorKind::ResourceBusy => {
                // It goes only if it is empty.
                let _ = fs::remove_dir(&inside);
                Self::claim_at(&apart)
                    .map_err(|later| if later.kind() == io::ErrorKind::ResourceBusy { later } else { error })
            }
            (claimed, _) => claimed,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn claim_at(path: &Path) -> io::Result<Self> {
        make_private(path)?;
        // NFS locks only a file that is open for writing.
        let lock = File::options().write(true).open(write_if_missing(path, "lock", "")?)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                io::Error::new(io::ErrorKind::ResourceBusy, "another `houserules serve` is using it")
            }
            TryLockError::Error(error) => error,
        })?;
        write_if_missing(path, ".gitignore", "*\n")?;
        let folder = Self { path: path.to_owned(), _lock: lock };
        // These are left where a server was killed in the middle of a write.
        folder.names().iter().filter(|name| name.starts_with(UNFINISHED)).try_for_each(|name| folder.remove(name))?;
        Ok(folder)
    }
}

fn path_apart(served: &Path) -> Option<PathBuf> {
    let digest = Sha256::digest(served.as_os_str().as_encoded_bytes());
    let name: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join("houserules").join("served").join(name))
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
