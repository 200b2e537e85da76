//! What one person changes for everybody, such as the rules, and what the others are told of it.

use super::Table;
use crate::denial::{Denial, Reply};
use crate::key::Key;
use crate::project::Project;
use display::words::{Wording, listed};
use game::Game;
use game::record::Match;
use model::source::SourceFile;
use serde::{Deserialize, Serialize};

const MOST_CHANGES_KEPT: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct RuleChange {
    /// The table's version when it was made.
    pub id: u64,
    pub text: String,
    pub by: Key,
}

impl Table {
    /// Goes on with the same game under other rules.
    pub fn change_rules(&mut self, replayed: Match, project: Project) -> Reply<()> {
        if self.has_guests() && self.played.game().info().has_secrets && !replayed.is_decided() {
            return Err(Denial::forbidden(
                "Under these rules the game would go on, with its secrets known. Save them, and start a new game.",
            ));
        }
        let lost = self.played.turns_played().saturating_sub(replayed.turns_played());
        let was_cut = !replayed.written().starts_with(&self.played.written());
        let text = differences(self.played.game(), replayed.game()).map(|what| match lost {
            _ if !was_cut => format!("The host has changed the rules: {what}."),
            0 | 1 => format!("The host has changed the rules: {what}. The last move is taken back."),
            _ => format!("The host has changed the rules: {what}. The last {lost} moves are taken back."),
        });
        self.project = project;
        self.replace(replayed)?;
        text.into_iter().for_each(|text| self.tell_others(&self.host.clone(), text));
        Ok(())
    }

    pub(super) fn tell_others(&mut self, by: &Key, text: String) {
        self.changes.drain(..(self.changes.len() + 1).saturating_sub(MOST_CHANGES_KEPT));
        self.changes.push(RuleChange { id: self.version, text, by: by.clone() });
    }
}

/// As in "added “Early kings”". There is none where every file has its old text.
fn differences(old: &Game, new: &Game) -> Option<String> {
    let has = |game: &Game, is_it: &dyn Fn(&SourceFile) -> bool| game.recipe().files.iter().any(is_it);
    let mut found = Vec::new();
    for (index, file) in new.recipe().files.iter().enumerate() {
        if !has(old, &|other| other.text == file.text) {
            let verb = if has(old, &|other| other.name == file.name) { "edited" } else { "added" };
            found.push(format!("{verb} {}", title_of(new, index)));
        }
    }
    for (index, file) in old.recipe().files.iter().enumerate() {
        if !has(new, &|other| other.name == file.name || other.text == file.text) {
            found.push(format!("dropped {}", title_of(old, index)));
        }
    }
    found.dedup();
    (!found.is_empty()).then(|| listed(&found))
}

/// What players know a file's rules as.
fn title_of(game: &Game, file: usize) -> String {
    let (wording, rules) = (Wording::new(game), &game.info().rules);
    let special =
        (0..rules.len()).filter(|&rule| usize::from(rules[rule].span.file) == file && wording.is_special(rule));
    let titles: Vec<String> = special.map(|rule| format!("“{}”", wording.rule_title(rule))).collect();
    if titles.is_empty() { "the game's own rules".into() } else { listed(&titles) }
}
