//! Only the hosts touch the system. Cargo itself keeps the layers apart.

use crate::support::repository;
use std::path::{Path, PathBuf};

/// The standard library's ways to files, threads, clocks, sockets and the environment. No other crate can be reached unasked.
const SYSTEM: &str = "fs:: thread:: std::net env:: process:: std::os std::path::absolute Instant SystemTime \
    stdin stdout() stderr() .exists() .try_exists() .is_file() .is_dir() .is_symlink() .canonicalize() .read_dir() \
    .read_link() .metadata() .symlink_metadata() print! println! dbg!";

#[test]
fn only_the_hosts_touch_the_system() {
    let folders = entries(&repository("src")).filter(|folder| folder.join("Cargo.toml").exists());
    let files: Vec<_> = folders.flat_map(|folder| sources(&folder)).collect();
    assert!(files.len() > 100);
    let mut found = Vec::new();
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        for line in code {
            let used = SYSTEM.split_whitespace().filter(|name| line.contains(name));
            found.extend(used.map(|name| format!("{} uses {name}", file.display())));
        }
    }
    assert_eq!(found, [""; 0]);
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn sources(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().is_some_and(|name| name == "tests") {
        Vec::new()
    } else if path.is_dir() {
        entries(path).flat_map(|entry| sources(&entry)).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|kind| kind == "rs").then(|| path.to_owned()))
    }
}
