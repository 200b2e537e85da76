//! Each change of meaning has a rule file of its name in `tests/editions`, or else a test of its name here.
//!
//! The file's tests that begin `before:` run under the prelude of an old save, and those that begin `now:` under
//! today's. The old prelude is that of language 2, or of language 1 if the file says `language 1`. Both runs find the
//! games of that release.

use crate::samples::{copy_of, files_in};
use crate::support::repository;

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

#[test]
fn old_text_keeps_its_meaning_under_an_old_prelude() {
    for file in files_in(&repository("tests/editions")) {
        let name = file.to_str().unwrap();
        let text = read(&format!("tests/editions/{name}"));
        let release = if text.lines().any(|line| line == "language 1") { "release-1" } else { "release-2" };
        let folder = copy_of(release, &["games"]).with(name, text);
        folder.run(&format!("test {name} --filter before:")).success();
        std::fs::remove_file(folder.path("games/prelude.rules")).unwrap();
        folder.run(&format!("test {name} --filter now:")).success();
    }
}

#[test]
fn every_change_has_a_test() {
    let (source, own_text) = (read("src/language/edition.rs"), read("tests/suite/editions.rs"));
    let lines = source.lines().skip_while(|line| *line != "pub enum Change {").skip(1).take_while(|line| *line != "}");
    let changes: Vec<&str> = lines.map(str::trim).filter(|line| !line.starts_with("//")).collect();
    assert!(changes.len() >= 5);
    for change in changes {
        let spelt = change.trim_end_matches(',').chars().map(|letter| match letter.is_uppercase() {
            true => format!("_{}", letter.to_lowercase()),
            false => letter.into(),
        });
        let name = &spelt.collect::<String>()[1..];
        let file = format!("tests/editions/{}.rules", name.replace('_', "-"));
        assert!(repository(&file).exists() || own_text.contains(&format!("fn {name}()")), "{file} is missing");
    }
}

#[test]
fn own_names_shadow() {
    let game = "game walk\ninclude short\nplayers a, b\nboard square(3)\npiece man\n\
        move drop(to in edges) { put man on to }";
    let folder = copy_of("release-2", &["games"]).with("walk.rules", game).with("short.rules", "let edges = corners");
    assert_eq!(folder.run("perft walk.rules 1").success(), "8\n");
    std::fs::remove_file(folder.path("games/prelude.rules")).unwrap();
    assert_eq!(folder.run("perft walk.rules 1").success(), "4\n");
}

#[test]
fn a_later_strangers_move_takes_no_built_in_name_from_the_game() {
    let game = "game walk\nplayers a, b\nboard square(2)\npiece man\nmove drop(to in empty) { put man on to }\n\
        after arrive { win(me) }\ntest \"it wins\" { with late.rules; play drop a1; expect a wins }";
    let folder =
        crate::support::Folder::new().with("walk.rules", game).with("late.rules", "rule late { move arrive { } }");
    folder.run("test walk.rules").success();
}
