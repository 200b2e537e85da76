//! Tells a game's own files from the house rules that were stacked on it.

use super::rulebook::{FileRole, Rulebook};
use crate::edition::Change;
use crate::syntax::ast::File;
use model::source::{SourceFile, Span};

/// A place in the load order, of what was written as a whole: a game with its includes, or one house rule.
pub type Work = (u16, u32);

impl Rulebook {
    /// That of the rule at a span. The clauses of a file that stand outside any rule are one rule.
    pub(super) fn work_at(&self, rule: Span) -> Work {
        let role = self.files[usize::from(rule.file)];
        if role.is_of_game || !self.edition.has(Change::LaterGoesByRule) {
            (role.head, 0)
        } else {
            (rule.file, rule.start)
        }
    }
}

pub fn roles(sources: &[SourceFile], trees: &[File]) -> Vec<FileRole> {
    let mut roles: Vec<FileRole> = Vec::new();
    for (index, (source, tree)) in sources.iter().zip(trees).enumerate() {
        let stem = source.name.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".rules");
        let stem = stem.replace('-', "_");
        let includes_it = |earlier: &File| earlier.includes.iter().any(|name| name.text.eq_ignore_ascii_case(&stem));
        roles.push(match trees[..index].iter().rposition(includes_it) {
            _ if source.is_attachment() && index > 0 => roles[index - 1],
            Some(includer) if tree.game.is_none() => roles[includer],
            _ => FileRole { head: index as u16, is_of_game: tree.game.is_some() },
        });
    }
    roles
}
