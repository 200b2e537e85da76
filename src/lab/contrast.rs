//! What one set of rules has that another lacks.

use game::Game;
use model::ordering::IntoTree;
use model::{ClauseId, ClauseInfo, ClauseRole, Info};
use std::collections::{BTreeMap, BTreeSet};

/// The most characters of a clause that name it.
const HEAD_LENGTH: usize = 60;
/// The rule that gives the holder's rivals picks which do nothing.
pub(super) const BLANK_PICKS_RULE: &str = "blank_picks";

pub(super) struct Contrast {
    /// The named rules that are new.
    pub rules: Vec<String>,
    /// Whether there are new clauses outside any rule.
    pub has_loose_clauses: bool,
    /// The new clauses that can act, each with a name of its own.
    pub clauses: BTreeMap<ClauseId, String>,
    /// Whether it changes who knows what, which a replay may not show.
    pub changes_sight: bool,
    /// Whether a replay must compare what the seats see.
    pub follows_sight: bool,
}

impl Contrast {
    pub fn new(with: &Game, without: &Game) -> Self {
        let (info, old) = (with.info(), without.info());
        let named = |info: &Info| -> Vec<_> {
            info.rules.iter().filter(|rule| !rule.is_top_level).map(|rule| rule.name.clone()).collect()
        };
        let (mut rules, old_rules) = (named(info), named(old));
        let has_loose_clauses = info.rules.len() - rules.len() > old.rules.len() - old_rules.len();
        rules.retain(|rule| !old_rules.contains(rule) && rule != BLANK_PICKS_RULE);
        let changes_sight = with.rulebook().changes_sight(without.rulebook(), old.has_secrets);
        let follows_sight = changes_sight || old.has_secrets;
        Self { rules, has_loose_clauses, clauses: named_clauses(with, without), changes_sight, follows_sight }
    }
}

/// Whether one game has a clause that the other lacks, and that ends the game or says what a result is worth.
pub(super) fn changes_winning(with: &Game, without: &Game) -> bool {
    let book = with.rulebook();
    let worths = [book.special.score, book.special.payoff].map(|name| book.redefined(name).map(|(_, clause)| clause));
    new_clauses(with, without).any(|clause| !book.effects(clause).ends.is_empty() || worths.contains(&Some(clause)))
}

fn new_clauses<'a>(with: &'a Game, without: &'a Game) -> impl Iterator<Item = ClauseId> {
    fn identity(game: &Game, clause: ClauseId) -> (&str, &str) {
        (&game.info().rules[game.info().clauses[clause.index()].rule].name, text_of(game, clause))
    }
    let old: BTreeSet<_> = without.rulebook().clause_ids().map(|clause| identity(without, clause)).into_tree();
    let is_new = move |(rule, text): (&'a str, &'a str)| rule != BLANK_PICKS_RULE && !old.contains(&(rule, text));
    with.rulebook().clause_ids().filter(move |&clause| is_new(identity(with, clause)))
}

fn named_clauses(with: &Game, without: &Game) -> BTreeMap<ClauseId, String> {
    let mut clauses = BTreeMap::new();
    for id in new_clauses(with, without) {
        let ClauseInfo { rule, role, span, .. } = &with.info().clauses[id.index()];
        // A rule may wake some of the game's own clauses, by `with`. They are not what its author asks about.
        let rule = &with.info().rules[*rule];
        let is_own = rule.is_top_level || without.info().rules.iter().all(|old| old.name != rule.name);
        if is_own && !matches!(role, ClauseRole::Declaration | ClauseRole::Guard) {
            let mut name = head_of(with, id);
            if clauses.values().any(|other| *other == name) {
                name +=
                    &format!(" (line {})", with.recipe().files[usize::from(span.file)].line_and_column(span.start).0);
            }
            clauses.insert(id, name);
        }
    }
    clauses
}

fn text_of(game: &Game, clause: ClauseId) -> &str {
    let span = game.info().clauses[clause.index()].span;
    let file = game.recipe().files.get(usize::from(span.file));
    file.and_then(|file| file.text.get(span.start as usize..span.end as usize)).unwrap_or("")
}

/// A clause as far as its body: `after remove(piece) when piece is white`.
pub(super) fn head_of(game: &Game, clause: ClauseId) -> String {
    let code = text_of(game, clause).lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
    let mut head = code.collect::<Vec<_>>().join(" ").split('{').next().unwrap_or("").trim().to_string();
    if let Some((cut, _)) = head.char_indices().nth(HEAD_LENGTH) {
        head.replace_range(cut.., "...");
    }
    head
}
