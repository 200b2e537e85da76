//! The house rules that a game supplies for people to start from.

use super::{Sources, Workspace};
use model::source::{Diagnostic, Diagnostics, SourceFile};

/// `GAME/NAME.template.rules`
pub struct Template {
    pub name: String,
    pub file: SourceFile,
}

impl Workspace {
    /// The templates of the game that some sources hold, by name.
    pub fn templates(&self, sources: &Sources) -> Result<Vec<Template>, Diagnostics> {
        let mut templates = Vec::new();
        for place in sources.game_folder.iter().flat_map(|folder| folder.all_rule_files(self)) {
            let Some(name) = place.short_name().strip_suffix(".template").map(str::to_owned) else { continue };
            let file = place.read(self).map_err(|cause| {
                let list = vec![Diagnostic::error(None, format!("cannot read {}: {cause}", place.name()))];
                Diagnostics { files: Vec::new(), list }
            })?;
            templates.push(Template { name, file });
        }
        Ok(templates)
    }
}
