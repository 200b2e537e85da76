//! The files that the editor has open, and those that it can be sent to.

use super::places::{LineIndex, path_of, uri_of};
use crate::hosts::system::disk;
use authoring::assist::FileRange;
use game::load::{self, Workspace};
use lsp_server::Notification;
use model::source::{SourceFile, clean};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::{fs, io};

#[derive(Clone)]
pub struct Documents {
    /// By address.
    pub open: BTreeMap<String, Document>,
    root: PathBuf,
    shipped: Arc<ShippedCopies>,
}

#[derive(Clone)]
pub struct Document {
    pub path: PathBuf,
    /// Cleaned, which changes no line or column.
    pub text: String,
    pub version: Value,
    pub has_crlf: bool,
}

/// An editor can only open what is on disk.
struct ShippedCopies {
    folder: PathBuf,
    written: Once,
}

impl Documents {
    pub fn new(client: &Value, folder_for_copies: &Path) -> io::Result<Self> {
        let folder = client["workspaceFolders"][0]["uri"].as_str().or(client["rootUri"].as_str());
        let root = folder.and_then(path_of).map_or_else(std::env::current_dir, Ok)?;
        let shipped = ShippedCopies { folder: folder_for_copies.into(), written: Once::new() };
        Ok(Self { open: BTreeMap::new(), root, shipped: Arc::new(shipped) })
    }

    /// Says whether any file may have changed.
    pub fn take_up(&mut self, Notification { method, params }: Notification) -> bool {
        let about = &params["textDocument"];
        let uri = about["uri"].as_str().unwrap_or_default();
        let text = match method.as_str() {
            "textDocument/didOpen" => about["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|all| all.last()?["text"].as_str())
            }
            "textDocument/didClose" => return self.open.remove(uri).is_some(),
            other => return matches!(other, "textDocument/didSave" | "workspace/didChangeWatchedFiles"),
        };
        let Some(text) = text else { return false };
        let unsaved = || self.root.join(format!("{}.rules", uri.replace(|it: char| !it.is_alphanumeric(), "-")));
        let document = Document {
            path: path_of(uri).unwrap_or_else(unsaved),
            text: clean(&text.replacen('\u{feff}', " ", usize::from(text.starts_with('\u{feff}')))),
            version: about["version"].clone(),
            has_crlf: text.contains("\r\n"),
        };
        self.open.insert(uri.into(), document);
        true
    }

    /// The disk, with the open files as they are being edited.
    pub fn workspace(&self) -> Workspace {
        let edited = self.open.values().map(|open| (open.path.to_string_lossy().into_owned(), open.text.clone()));
        Workspace { folder: self.root.clone(), overrides: edited.collect(), ..disk::workspace() }
    }

    pub fn is_shipped_copy(&self, path: &Path) -> bool {
        path.starts_with(&self.shipped.folder)
    }

    pub fn location(&self, place: &FileRange) -> Value {
        json!({ "uri": self.uri(place), "range": LineIndex::new(&place.source.text).range(place.range.clone()) })
    }

    pub fn uri(&self, place: &FileRange) -> String {
        let path = place.path.clone().unwrap_or_else(|| self.shipped.path_of(&place.source.name));
        let open = self.open.iter().find(|(_, document)| document.path == path);
        open.map_or_else(|| uri_of(&path), |(uri, _)| uri.clone())
    }

    /// Where a file that a diagnostic names is kept; `None` if it is inside the program.
    pub fn path_named(&self, file: &SourceFile) -> Option<PathBuf> {
        let in_games = self.root.join("games").join(&file.name);
        Path::new(&file.name).is_absolute().then(|| file.name.clone().into()).or(in_games.exists().then_some(in_games))
    }
}

impl ShippedCopies {
    fn path_of(&self, name: &str) -> PathBuf {
        // If one cannot be written, the editor says that it cannot open it.
        self.written.call_once(|| load::shipped_files().iter().for_each(|file| drop(self.write(file))));
        self.folder.join(name)
    }

    fn write(&self, file: &SourceFile) -> io::Result<()> {
        let path = self.folder.join(&file.name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, &file.text)?;
        let mut permissions = fs::metadata(&path)?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions)
    }
}
