//! `houserules check` and `houserules new`, and the samples that every later version must open.

use crate::support::{Folder, repository, run};
use houserules::load;

#[test]
fn a_new_game_works() {
    let folder = Folder::new();
    assert!(folder.run("new river-race").success().starts_with("Wrote river-race.rules"));
    assert!(folder.read("river-race.rules").contains(r#"game river_race "River race""#));
    assert!(folder.run("test river-race.rules").success().ends_with("3 passed, 0 failed\n"));
    assert!(folder.run("check --strict river-race.rules").success().contains("no mistakes"));
    folder.run("fmt --check").success();

    folder.run("new short --for river-race.rules").success();
    assert!(folder.run("test short.rules").success().ends_with("1 passed, 0 failed\n"));
}

#[test]
fn a_new_house_rule_works_on_every_shipped_game() {
    let (folder, games) = (Folder::new(), load::shipped_games());
    for (index, game) in games.iter().enumerate() {
        folder.run(&format!("new mine-{index} --for {}", game.name)).success();
    }
    assert!(folder.run("test .").success().ends_with(&format!("{} passed, 0 failed\n", games.len())));
    folder.run("fmt --check").success();
}

#[test]
fn new_overwrites_nothing_and_leaves_nothing_when_it_fails() {
    let folder = Folder::new().with("mine.rules", "precious");
    assert!(folder.run("new mine").failure(1).contains("exists already"));
    assert!(folder.run("new 3d").failure(2).contains("start with a letter"));
    assert!(folder.run("new other --for chekers").failure(1).contains("did you mean `checkers`"));
    assert!(folder.run("new chess").failure(2).contains("--for chess"));
    assert_eq!(folder.read("mine.rules"), "precious");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn new_writes_no_rule_that_cannot_find_its_game() {
    let folder = Folder::new().with("elsewhere/keep.txt", "");
    folder.run("new elsewhere/race").success();
    assert!(folder.run("new fast --for elsewhere/race.rules").failure(2).contains("would not find its game"));
    folder.run("new elsewhere/fast --for elsewhere/race.rules").success();
    folder.run("test elsewhere/fast.rules").success();
}

#[test]
fn a_rule_has_fired_if_it_leaves_a_player_with_no_move() {
    let rule = "rule ban for checkers { forbid step when piece is white }";
    let folder = Folder::new().with("ban.rules", rule);
    assert!(!folder.run("check ban.rules").stderr.contains("never fired"));
    let report = folder.run("simulate ban.rules --games 4 --players random --csv").success();
    assert!(report.lines().any(|line| line.contains(",ban,") && line.contains(",1")), "{report}");
}

#[test]
fn warnings_do_not_fail_and_every_file_is_checked() {
    let folder = Folder::new().with("a.rules", "rule a for checkers { tag idle }").with("b.rules", "rule b {");
    let warned = folder.run("check --games 1 a.rules");
    assert!(warned.stderr.contains("a.rules:1:27"), "{warned}");
    assert_eq!(warned.success(), "a.rules: 1 warning, after 1 random game\n");
    let both = folder.run("check --games 1 b.rules a.rules");
    assert!(both.stdout.contains("a.rules: 1 warning"), "{both}");
    assert!(both.failure(1).contains("b.rules:1:8"));
}

#[test]
fn a_rare_rule_is_excused_by_a_test_that_fires_it() {
    let rule = "rule rare for checkers { after step when count of my king = 13 and to is a1 { win(me) } }\n";
    let test = "test \"t\" {\n given black king on b2 b8 d8 f8 h8 a7 c7 e7 g7 b6 d6 f6 h6, white man on g1\n play b2-a1\n expect black wins\n}";
    let check = |text: &str| Folder::new().with("rare.rules", text).run("check --strict --games 1 rare.rules");
    assert!(check(rule).failure(1).contains("the rule `rare` never fired"));
    check(&format!("{rule}{test}")).success();
}

#[test]
fn a_test_excuses_a_clause_though_it_adds_a_rule() {
    let rule = "rule rare for checkers {
      after step { make piece king }
      forbid step when count of my king = 13
    }\n";
    let test = "test \"t\" {
      with misere
      given black king on b2 b8 d8 f8 h8 a7 c7 e7 g7 b6 d6 f6 h6, white man on g1
      expect black wins
    }";
    let check = |text: &str| Folder::new().with("rare.rules", text).run("check --strict --games 10 rare.rules");
    assert!(check(rule).failure(1).contains("rare.rules:3"));
    let excused = check(&format!("{rule}{test}"));
    assert!(!excused.stderr.contains("rare.rules:3"), "{excused}");
}

#[test]
fn the_command_given_with_a_fault_shows_it_again() {
    let rule = "rule a for magic_hats { end when 9 / (count of my rack - 1) > 99 { draw } }";
    let folder = Folder::new().with("my rule.rules", rule);
    let message = folder.run("check 'my rule.rules'").failure(1);
    let command = message.lines().find_map(|line| line.trim().strip_prefix("houserules ")).unwrap();
    let again = folder.run(&command.replace('"', "'")).failure(1);
    assert_eq!(again.lines().take(2).collect::<Vec<_>>(), message.lines().take(2).collect::<Vec<_>>());
    assert!(again.contains("my rule.rules:1:"), "{again}");
}

#[test]
fn a_rule_for_any_game_is_checked_on_the_game_of_its_tests() {
    let rule = "rule a { after turn { draw } }\ntest \"t\" {\n game equi\n expect no result\n}";
    assert!(Folder::new().with("a.rules", rule).run("check a.rules").success().ends_with("of equi\n"));
}

#[test]
fn the_samples_of_rules_and_presets_still_open() {
    let samples = repository("tests/compat");
    assert!(run(&format!("test '{}/rules'", samples.display())).success().ends_with("4 passed, 0 failed\n"));
    let turns = run(&format!("turns '{}/preset-1.toml' --json", samples.display())).success();
    assert!(turns.contains(r#""e2":"south blue retreat""#) && turns.contains(r#""by":"north""#));
}
