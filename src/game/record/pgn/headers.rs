//! The headers that say under which rules a game was played.

use super::pdn::type_number;
use super::reading::ScoreSheet;
use crate::Game;

/// What programs write as the `Variant` of a game that is none.
const NO_VARIANT: [&str; 7] = ["", "standard", "normal", "classic", "classical", "fromposition", "setup"];

/// The changes to the rules, as the `HouseRules` header has them.
pub fn house_rules(game: &Game) -> String {
    let files = &game.rulebook().files;
    let added = game.info().rules.iter().filter(|it| it.span.file > 0 && !files[usize::from(it.span.file)].is_of_game);
    let changes = (added.filter(|rule| !rule.is_top_level).map(|rule| format!("with {}", rule.name)))
        .chain(game.recipe().without.iter().map(|rule| format!("without {rule}")))
        .chain(game.recipe().options.iter().map(|(option, value)| format!("{option}={value}")));
    changes.collect::<Vec<_>>().join(", ")
}

/// The header that names another game than this one, with its value.
pub fn other_game<'a>(game: &Game, sheet: &'a ScoreSheet) -> Option<(&'static str, &'a str)> {
    let (info, own) = (game.info(), &game.info().notation.headers);
    let is_other_type = |given: &&str| {
        own.get("GameType").is_some_and(|own| !["", "?", type_number(own)].contains(&type_number(given)))
    };
    let is_other_variant = |given: &&str| {
        let (given, rules) = (letters_of(given), info.rules.iter().flat_map(|rule| [&rule.name, &rule.title]));
        let mut names = own.get("Variant").into_iter().chain([&info.title]).chain(rules);
        !NO_VARIANT.contains(&given.as_str()) && !names.any(|name| letters_of(name).contains(&given))
    };
    let game_type = sheet.header("GameType").filter(is_other_type).map(|given| ("GameType", given));
    game_type.or(sheet.header("Variant").filter(is_other_variant).map(|given| ("Variant", given)))
}

/// Whether anything is stacked on the game, which may make it the one that a header names.
pub fn is_changed(game: &Game) -> bool {
    let mut files = game.rulebook().files.iter().skip(1);
    files.any(|file| file.head != 1) || !house_rules(game).is_empty()
}

/// The house rules that a record was played with, if they are not the ones that are loaded.
pub fn other_house_rules<'a>(game: &Game, sheet: &'a ScoreSheet) -> Option<&'a str> {
    sheet.header("HouseRules").filter(|given| letters_of(given) != letters_of(&house_rules(game)))
}

fn letters_of(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}
