//! What a game's own tests fire. A rule that a test fires is rare, not dead.

use super::TrialPlan;
use crate::testing::{self, TestSettings};
use game::Game;
use model::ordering::IntoTree;
use model::source::Span;
use std::collections::BTreeSet;

/// Those of the places in which a test of their own file fires a clause.
pub fn among(places: &BTreeSet<Span>, game: &Game, plan: &TrialPlan) -> BTreeSet<Span> {
    let workspace = plan.workspace;
    let sources = (!places.is_empty()).then(|| workspace.sources(plan.choice).ok()).flatten();
    let on_disk = sources.unwrap_or_default().paths;
    let mut fired = BTreeSet::new();
    for file in places.iter().map(|span| span.file).into_tree::<BTreeSet<_>>() {
        let source = &game.recipe().files[usize::from(file)];
        let mut settings = TestSettings { coverage: true, ..TestSettings::default() };
        let mut paths = Vec::new();
        match on_disk.get(usize::from(file)).and_then(Option::as_ref) {
            Some(path) => {
                paths = testing::files_under(workspace, &path.with_extension(""));
                paths.retain(|file| file.to_string_lossy().ends_with(".test.rules"));
                paths.extend(
                    [path.clone(), path.with_extension("test.rules")].into_iter().filter(|path| workspace.has(path)),
                );
            }
            None => settings.filter = Some(source.name.trim_end_matches(".rules").to_owned()),
        }
        if let Ok(report) = testing::run(workspace, &paths, &settings) {
            fired.extend(places.iter().filter(|span| span.file == file && report.fired.reaches(source, **span)));
        }
    }
    fired
}
