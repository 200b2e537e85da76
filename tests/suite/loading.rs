//! Finding and reading a game's files.

use crate::support::Folder;
use houserules::load::{GameChoice, Loader, Sources};

fn choice(game: &str, with: &[&str]) -> GameChoice {
    GameChoice { with: with.iter().map(|&rule| rule.to_owned()).collect(), ..GameChoice::named(game) }
}

fn load(folder: &Folder, game: &str, with: &[&str]) -> Result<Sources, String> {
    let loader = Loader { folder: folder.path(""), ..Loader::default() };
    loader.sources(&choice(game, with)).map_err(|errors| errors.to_string())
}

/// The names of the files after the prelude.
fn names(sources: &Sources) -> Vec<&str> {
    assert_eq!(sources.recipe.files[0].name, "prelude.rules");
    sources.recipe.files[1..].iter().map(|file| &*file.name).collect()
}

#[test]
fn a_base_game_loads_before_the_game_and_its_includes() {
    let sources = load(&Folder::new(), "Magic_Hats", &[]).unwrap();
    assert_eq!(names(&sources)[..3], ["checkers.rules", "magic-hats.rules", "magic-hats/zotting.rules"]);
    assert!(sources.paths.iter().all(Option::is_none));
}

#[test]
fn a_games_folder_goes_before_the_shipped_games() {
    let folder = Folder::new().with("games/checkers.rules", "game checkers").with("games/checkers/new_rule.rules", "#");
    let sources = load(&folder, "magic-hats", &["new-rule"]).unwrap();
    assert_eq!(sources.recipe.files[1].text, "game checkers");
    assert_eq!(sources.paths[1], Some(folder.path("games/checkers.rules")));
    assert_eq!(names(&sources).last(), Some(&"checkers/new_rule.rules"));
}

#[test]
fn a_house_rule_stands_for_its_game_and_each_file_is_loaded_once() {
    let folder = Folder::new()
        .with("my games/race.rules", "game race\ninclude one, two, one")
        .with("my games/race/one.rules", "include two")
        .with("my games/race/two.rules", "include one")
        .with("my games/race/extra.rules", "rule extra for race {}");
    let sources = load(&folder, "my games/race/extra.rules", &["two", "./my games/race/extra.rules"]).unwrap();
    let expected = ["race", "race/one", "race/two", "race/extra"].map(|name| format!("my games/{name}.rules"));
    assert_eq!(names(&sources), expected);
}

#[test]
fn texts_in_memory_stand_in_for_files() {
    let overrides = [("checkers.rules", "game checkers\r\n"), ("unsaved.rules", "rule a {}")];
    let loader =
        Loader { overrides: overrides.map(|(name, text)| (name.into(), text.into())).into(), ..Loader::default() };
    let files = loader.sources(&choice("checkers", &["unsaved"])).unwrap().recipe.files;
    assert_eq!([&files[1].text, &files[2].text], ["game checkers\n", "rule a {}"]);
}

#[test]
fn a_preset_holds_the_choices_and_flags_follow_it() {
    let preset = "game = 'equi'\nwith = ['a.rules']\nwithout = 'forced_jump'\nseed = 7\nopening = ['place d4']\n\
        [set]\nsize = 5\ngrid = 'square'";
    let folder = Folder::new().with("club/night.toml", preset).with("club/a.rules", "#a").with("b.rules", "#b");
    let typed = GameChoice { options: [("size".into(), "3".into())].into(), ..choice("club/night.toml", &["b"]) };
    let sources = Loader { folder: folder.path(""), ..Loader::default() }.sources(&typed).unwrap();
    assert_eq!(names(&sources), ["equi.rules", "club/a.rules", "b.rules"]);
    assert_eq!(sources.recipe.options, [("grid".into(), "square".into()), ("size".into(), "3".into())].into());
    assert_eq!((sources.recipe.without, sources.opening), (vec!["forced_jump".into()], vec!["place d4".into()]));
    assert_eq!(sources.seed, Some(7));
}

#[test]
fn what_cannot_be_loaded_is_explained() {
    let folder = Folder::new()
        .with("a.rules", "game a extends b")
        .with("b.rules", "game b extends a")
        .with("folder.rules/file", "")
        .with("bare.rules", "rule bare {}")
        .with("latin.rules", b"game a\n## caf\xe9")
        .with("word.rules", b"PK\x03\x04\0\0")
        .with("keys.toml", "game = 'checkers'\nwiht = []\nsize = 3\nseed = -1\nwithout = [3]")
        .with("newer.toml", "version = 3\nplayers = 9")
        .with("curly.toml", "game = “checkers”")
        .with("late.toml", "game = 'equi'\n[set]\nwith = []")
        .with("lost.toml", "game = 'chekers'")
        .with("empty.toml", "");
    let games = "chekers evasion a.rules bore.rules folder.rules bare.rules latin.rules word.rules a.rules.txt \
        keys.toml newer.toml curly.toml late.toml lost.toml empty.toml";
    let games = games.split(' ').map(|game| load(&folder, game, &[]));
    let rules = ["venum", "armor", "a.rules"].map(|rule| load(&folder, "magic-hats", &[rule]));
    insta::assert_snapshot!(games.chain(rules).map(Result::unwrap_err).collect::<Vec<_>>().join("\n"));
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let clean = "## Dáma 王\nrule é for checkers {\n  after step { draw }\n}\n";
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\u{a0}").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ] {
        let folder =
            Folder::new().with("a.rules", bytes).with("a.toml", utf16("\u{feff}game = 'a'\r\n", u16::to_le_bytes));
        assert_eq!(load(&folder, "a.toml", &[]).unwrap().recipe.files[2].text, clean);
    }
}

#[test]
fn columns_count_characters_and_escapes_are_harmless() {
    let error = |text: String| load(&Folder::new().with("a.rules", text), "a.rules", &[]).unwrap_err();
    assert!(error("\u{feff}#\r\n\tlet\u{a0}王é == 1".into()).contains("a.rules:2:9"));
    let escaped = error("game a \"\x1b]0;title\x07\" \x1b[2J]".into());
    assert!(escaped.contains("U+001B") && !escaped.contains(['\x1b', '\x07']), "{escaped}");
    let long = error(format!("let a = [{}] ? {}", "1,".repeat(50_000), "b".repeat(50_000)));
    assert!(long.contains("a.rules:1:100012") && long.len() < 1000, "{long}");
    assert!(error(")\n".repeat(500)).ends_with("... and 480 more\n"));
}

#[test]
fn a_copy_of_a_shipped_rule_takes_its_place_and_a_namesake_in_another_file_does_not() {
    let rule = "rule venom for magic_hats {}";
    let folder = Folder::new().with("venom.rules", rule).with("other.rules", rule);
    let sources = load(&folder, "magic-hats", &["venom.rules", "venom"]).unwrap();
    assert_eq!(names(&sources)[3..6], ["magic-hats/nimbleness.rules", "venom.rules", "magic-hats/warding.rules"]);
    assert!(!names(&sources).contains(&"magic-hats/venom.rules"));
    assert!(folder.run("rules magic-hats --with other.rules").failure(1).contains("two rules named `venom`"));
    assert!(folder.run("new warding --for magic-hats").failure(1).contains("has a rule named `warding` already"));
}
