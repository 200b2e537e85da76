//! Any named rule can be dropped beside any shipped house rule.

use crate::support::{Folder, stacked};
use houserules::load::{self, GameChoice};

#[test]
fn each_named_rule_can_be_dropped_beside_each_house_rule() {
    let mut wrong = Vec::new();
    for game in load::shipped_games() {
        let own = stacked(&game.name, &[]);
        let house_rules = game.house_rules.iter().filter(|rule| !rule.is_included && !rule.is_for_any_game);
        for with in house_rules.map(|rule| vec![rule.name.clone()]).chain([Vec::new()]) {
            for rule in own.info().rules.iter().filter(|rule| !rule.is_top_level) {
                let without = vec![rule.name.clone()];
                let choice = GameChoice { with: with.clone(), without, ..GameChoice::named(&game.name) };
                let Err(error) = load::game(&choice) else { continue };
                if !error.to_string().contains(&format!("needs `{}`, which `--without` has dropped", rule.name)) {
                    wrong.push(format!("{} with {with:?} without {}: {error}", game.name, rule.name));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_error_for_a_dropped_rules_name_gives_the_cause() {
    for (clause, dropped, name) in [
        ("after turn { clear disturbed }", "castling", "disturbed"),
        ("forbid castle", "castling", "castle"),
        ("after turn { may play promotions }", "promotion", "promotions"),
        ("amend var quiet_turns in -1..20", "fifty_moves", "quiet_turns"),
        ("hide skipped from everyone", "en_passant", "skipped"),
    ] {
        let folder = Folder::new().with("mine.rules", format!("rule mine for chess {{ {clause} }}"));
        let error = folder.run(&format!("perft chess 1 --with mine.rules --without {dropped}")).failure(1);
        assert!(error.contains(&format!("`{name}` belongs to the rule `{dropped}`, which `--without` has")), "{error}");
        assert!(error.contains(&format!("with {dropped} {{")), "{error}");
    }
}
