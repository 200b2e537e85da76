//! Which files a command may write over: an empty one, or one of the kind that it is about to write.

use super::Failure;
use crate::hosts::system::disk;
use crate::hosts::web::bundle;
use game::record::Save;
use lab::render;
use std::path::Path;

#[derive(Clone, Copy)]
pub enum FileKind {
    Save,
    Picture,
    Printout,
    Report,
    Page,
}

impl FileKind {
    /// The text of the one that is at a path, if there is one. Any other file there is an error.
    pub fn earlier_at(self, path: &Path) -> Result<Option<String>, Failure> {
        if !std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(None);
        }
        let text = disk::read_text(path).ok().filter(|text| self.is_the_kind_of(text));
        text.map(Some).ok_or_else(|| {
            let (path, noun) = (path.display(), self.noun());
            Failure::input(format!("{path} exists and is not {noun}, so it is left alone; choose another name"))
        })
    }

    fn is_the_kind_of(self, text: &str) -> bool {
        match self {
            Self::Save => Save::is_one(text),
            Self::Picture => {
                let first_tag = text.split('>').next().unwrap_or_default();
                first_tag.starts_with("<svg ") && first_tag.contains(r#" text-anchor="middle""#)
            }
            Self::Printout => display::print::is_printout(text),
            Self::Report => render::is_page(text),
            Self::Page => bundle::is_page(text),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Save => "a save",
            Self::Page => "a page that `publish` wrote",
            Self::Picture => "a picture that `render` drew",
            Self::Printout => "a page that `print` wrote",
            Self::Report => "a page that --report wrote",
        }
    }
}
