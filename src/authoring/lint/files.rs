//! Which of a game's files are being checked.

use game::Game;
use game::load;
use language::syntax::ast::{self, ClauseKind, Relation};
use model::ordering::IntoTree;
use model::source::{SourceFile, Span};
use std::collections::BTreeSet;

/// What is known of a game's files, in load order.
pub struct FileFacts {
    /// Whether each is being checked. A shipped file is not, when it is only the ground for another.
    watched: Vec<bool>,
    /// How many are the game's own. The rest are house rules.
    own_count: usize,
    /// The shipped house rules that are written for this game or for any, loaded or not.
    pub house_rules: Vec<SourceFile>,
}

impl FileFacts {
    pub fn of(game: &Game) -> Self {
        let (files, book) = (&game.recipe().files, game.rulebook());
        let game_file = usize::from(book.header.name.span.file);
        let first_added = (game_file + 1..files.len()).find(|&index| usize::from(book.files[index].head) == index);
        let shipped = load::shipped_files();
        let is_watched = |index: usize| {
            index >= first_added.unwrap_or(game_file) || shipped.iter().all(|file| file.text != files[index].text)
        };
        let watched = (0..files.len()).map(|index| index > 0 && is_watched(index)).collect();
        let folder = format!("{}/", game.info().name);
        let house_rules = shipped
            .into_iter()
            .filter(|file| file.name.starts_with(&folder) || file.name.starts_with("any/"))
            .collect();
        Self { watched, own_count: first_added.unwrap_or(files.len()), house_rules }
    }

    pub fn own_count(&self) -> usize {
        self.own_count
    }

    pub fn watches(&self, span: Span) -> bool {
        self.watched[usize::from(span.file)]
    }

    pub fn is_house_rule(&self, span: Span) -> bool {
        usize::from(span.file) >= self.own_count
    }
}

/// The rules that a file says it `needs`.
pub fn needed_rules(tree: &ast::File) -> BTreeSet<&str> {
    let needed = tree.all_clauses().flat_map(|clause| match &clause.kind {
        ClauseKind::Relation { relation: Relation::Needs, rules } => &rules[..],
        _ => &[],
    });
    needed.map(|rule| &*rule.text).into_tree()
}
