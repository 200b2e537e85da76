//! `houserules new` with a game's own templates.

use crate::support::Folder;

#[test]
fn the_shipped_templates_give_rules_that_can_be_picked_and_pass_their_snapshot_tests() {
    let folder = Folder::new();
    let said = folder.run("new long-arm --for evasion-diamond").success();
    assert!(said.contains("That is the template `piece`. For another, add --template side or turn-limit."), "{said}");
    folder.run("new rally --for evasion-diamond --template side").success();
    folder.run("new fez --for magic-hats").success();
    folder.run("new short --for magic-hats --template turn-limit").success();
    assert_eq!(folder.run("test .").success(), "4 passed, 0 failed\n");
    assert!(
        folder.read("rally.rules").contains("free move use_rally {")
            && !folder.read("rally.rules").contains("my_power")
    );
    assert!(folder.read("long-arm.snapshot").contains("north's blue on e6 leaves the board (long_arm)."));
    assert!(folder.read("fez.snapshot").contains("becomes a king (fez)."));
    folder
        .run("why evasion-diamond --with long-arm --with rally 'adopt rally' --opening 'equip long_arm e2'")
        .success();
    folder.run("check --strict --effort 500 long-arm.rules rally.rules fez.rules").success();
    folder.run("fmt --check").success();
}

#[test]
fn a_template_is_not_offered_as_a_house_rule() {
    let folder = Folder::new();
    let listed =
        folder.run("list evasion-diamond").success() + &folder.run("play evasion-diamond --with nothing").failure(1);
    assert!(listed.contains("armor") && !listed.contains("template"), "{listed}");
}

#[test]
fn a_users_game_supplies_templates_from_its_own_folder() {
    let template = "rule race for race {\n  var race_over\n  after step { set race_over to true } # no trace\n}\n\
        test \"race\" {\n  play a1-a2\n  expect race_over = true\n  snapshot\n}\n";
    let folder = Folder::new().with("race/flag.template.rules", template);
    folder.run("new race").success();
    folder.run("new dash --for race.rules").success();
    let expected =
        "rule dash for race {\n  var dash_over\n  after step { set dash_over to true } # no trace\n}\ntest \"dash\"";
    assert!(folder.read("dash.rules").starts_with(expected));
    assert_eq!(folder.run("test dash.rules").success(), "1 passed, 0 failed\n");

    folder.write("race/flag.template.rules", template.replace("= true", "= false"));
    assert!(folder.run("new lame --for race.rules").failure(1).contains("race/flag.template.rules do not pass"));
    folder.write("race/flag.template.rules", "# nothing yet");
    assert!(folder.run("new lame --for race.rules").failure(1).contains("holds no rule"));
    assert!(!folder.path("lame.rules").exists() && !folder.path("lame.snapshot").exists());
}

#[test]
fn a_name_or_a_template_that_will_not_do_leaves_nothing_behind() {
    let folder = Folder::new().with("kept.snapshot", "precious");
    for (call, expected) in [
        ("white", "means something in evasion-diamond already"),
        ("f5", "means something in evasion-diamond already"),
        ("kept", "kept.snapshot exists already"),
        ("rally --template hat", "it has: piece, side, turn-limit"),
    ] {
        let error = folder.run(&format!("new {call} --for evasion-diamond")).failure(1);
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!((folder.path("").read_dir().unwrap().count(), folder.read("kept.snapshot")), (1, "precious".into()));
}
