//! Tells a game's own files from the house rules that were stacked on it.

use super::rulebook::FileRole;
use crate::syntax::ast::File;
use model::source::SourceFile;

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
