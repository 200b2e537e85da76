//! Reading the files that releases left in `tests/compat`.

use crate::support::{Folder, repository};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The files in and under a folder of samples, as paths from it.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        match entry.path().is_dir() {
            true => found.extend(files_in(&entry.path()).into_iter().map(|file| name.join(file))),
            false => found.push(name),
        }
    }
    found
}

/// A folder with copies of some of a release's folders. Where `games` is one, it goes before the games in the program.
pub fn copy_of(release: &str, names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        let samples = repository("tests/compat").join(release).join(name);
        for file in files_in(&samples) {
            folder.write(&format!("{name}/{}", file.display()), std::fs::read(samples.join(file)).unwrap());
        }
    }
    folder
}

/// Later releases may add keys to an object, and count up its version.
#[track_caller]
pub fn assert_keeps(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), _) => {
            let kept = old.iter().filter(|(key, _)| *key != "version");
            kept.for_each(|(key, value)| assert_keeps(value, &new[key], &format!("{place}.{key}")));
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_keeps(old, new, place));
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

/// The same for a run's report. The first releases took games with one seed for independent, so where a run has such
/// games, its intervals and what is said of them were wrong.
#[track_caller]
pub fn assert_keeps_figures(folder: &Folder, results: &str, old: &str, new: &Value) {
    fn forget_intervals(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|key, _| !["interval", "verdict", "findings"].contains(&key.as_str()));
                fields.values_mut().for_each(forget_intervals);
            }
            Value::Array(items) => items.iter_mut().for_each(forget_intervals),
            _ => {}
        }
    }
    let (plan, mut figures) =
        (json(folder.read(results).lines().next().unwrap())["plan"].take(), json(&folder.read(old)));
    if plan["swap_seats"] == true || !plan["versus"].is_null() {
        forget_intervals(&mut figures);
    }
    assert_keeps(&figures, new, old);
}

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
