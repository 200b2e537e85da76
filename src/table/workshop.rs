//! The rules that a workshop's request is about.

use crate::denial::{Denial, Reply};
use crate::folder::ServedFolder;
use crate::lobby::{Lobby, Visitor};
use crate::project::{ChosenRules, Project, TextsByName};
use game::{Game, Recipe};
use model::source::Diagnostics;
use serde::Deserialize;

/// A request about the rules as they are edited.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct DraftsRequest {
    pub drafts: TextsByName,
}

/// It holds copies, so that a table is free while they are worked on.
pub struct Workshop<'a> {
    pub lobby: &'a Lobby,
    pub folder: &'a ServedFolder,
    pub visitor: Option<&'a Visitor>,
    pub project: Project,
    /// The rules in play or, with no table, as much of them as can be read.
    pub recipe: Recipe,
    pub game_name: String,
}

impl<'a> Workshop<'a> {
    pub fn at_table(visitor: &'a Visitor) -> Self {
        let (lobby, table) = (&*visitor.lobby, visitor.table());
        let game = table.played.game();
        Self {
            lobby,
            folder: &lobby.folder,
            visitor: Some(visitor),
            project: table.project.clone(),
            recipe: game.recipe().clone(),
            game_name: game.info().name.clone(),
        }
    }

    pub fn with_no_table(lobby: &'a Lobby, choice: ChosenRules) -> Reply<Self> {
        let choice = lobby.allow(choice)?;
        let game_name = choice.game.clone();
        let (recipe, project) = Project::survey(&lobby.folder, choice);
        Ok(Self { lobby, folder: &lobby.folder, visitor: None, project, recipe, game_name })
    }

    pub fn at_a_table(&self) -> Reply<&'a Visitor> {
        self.visitor.ok_or_else(|| Denial::input("This needs a game in progress. Press Play."))
    }

    /// Where a file is saved, from the served folder.
    pub fn path_of(&self, name: &str) -> String {
        self.folder.name_of(&self.project.home(name))
    }

    pub fn edited(&self, drafts: &TextsByName) -> Result<(Game, Project), Diagnostics> {
        self.project.reload(self.folder, &self.recipe, drafts)
    }
}
