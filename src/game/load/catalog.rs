//! The list of shipped games and their house rules.

use super::Workspace;
use super::decode_file;
use super::location::{Embedded, Location, typed_form};
use language::syntax::{self, ast};
use model::source::SourceFile;

/// A game that can be chosen by name.
#[derive(Clone, Debug)]
pub struct ShippedGame {
    /// As typed on the command line.
    pub name: String,
    pub title: String,
    pub credit: String,
    pub doc: String,
    /// Its own, then those of the games that it extends, then those for any game.
    pub house_rules: Vec<HouseRule>,
}

/// A rule file that can be chosen by name.
#[derive(Clone, Debug)]
pub struct HouseRule {
    /// As typed after `--with`.
    pub name: String,
    pub doc: String,
    /// Whether the game loads it unasked.
    pub is_included: bool,
    pub is_for_any_game: bool,
}

impl Workspace {
    /// The games inside the program and in its `games` folder, by name.
    pub fn shipped_games(&self) -> Vec<ShippedGame> {
        self.shipped_games_among(&|_| true)
    }

    /// The house rules for any game, then those of some games, whose bases must be among them. It reads no other game.
    #[doc(hidden)]
    pub fn house_rules_for(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<HouseRule> {
        let own = self.shipped_games_among(is_wanted).into_iter().flat_map(|game| game.house_rules);
        let for_any_game = house_rules_in(&Location::for_any_game(), &[], self);
        for_any_game.into_iter().chain(own.filter(|rule| !rule.is_for_any_game)).collect()
    }

    fn shipped_games_among(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ShippedGame> {
        let mut locations = Location::shipped("").rule_files(self);
        locations.retain(|location| is_wanted(&location.short_name()));
        let trees: Vec<_> = locations.iter().map(|location| (location, tree(location, self))).collect();
        let base_of = |(_, game): &&(&Location, ast::File)| {
            let base = typed_form(&game.game.as_ref()?.extends.as_ref()?.text);
            trees.iter().find(|(location, _)| location.short_name() == base)
        };
        let for_any_game = house_rules_in(&Location::for_any_game(), &[], self);
        let games = trees.iter().filter_map(|entry @ (location, file)| {
            let header = file.game.clone()?;
            let family = std::iter::successors(Some(entry), base_of).take(trees.len());
            let own = family.flat_map(|(location, file)| house_rules_in(&location.namesake(), &file.includes, self));
            Some(ShippedGame {
                name: location.short_name(),
                title: header.title.unwrap_or_else(|| location.short_name()),
                credit: header.credit.unwrap_or_default(),
                doc: header.doc,
                house_rules: own.chain(for_any_game.iter().cloned()).collect(),
            })
        });
        games.collect()
    }
}

/// Every file inside the program, tests and snapshots included, named by its path within `games`.
pub fn shipped_files() -> Vec<SourceFile> {
    let read = |name: &str| {
        Some(SourceFile { name: name.to_owned(), text: decode_file(name, &Embedded::get(name)?.data).ok()? })
    };
    Embedded::iter().filter_map(|name| read(&name)).collect()
}

fn house_rules_in(folder: &Location, included: &[ast::Name], workspace: &Workspace) -> Vec<HouseRule> {
    let describe = |location: &Location| HouseRule {
        name: location.short_name(),
        doc: tree(location, workspace).rules.into_iter().next().map(|rule| rule.doc).unwrap_or_default(),
        is_included: included.iter().any(|name| typed_form(&name.text) == location.short_name()),
        is_for_any_game: *folder == Location::for_any_game(),
    };
    folder.rule_files(workspace).iter().map(describe).collect()
}

/// A file that is broken has nothing to list. Loading it says what is wrong.
fn tree(location: &Location, workspace: &Workspace) -> ast::File {
    location.read(workspace).ok().and_then(|file| syntax::parse(&file.text, 0).whole().ok()).unwrap_or_default()
}
