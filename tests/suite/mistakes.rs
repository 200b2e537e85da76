//! The mistakes that beginners make, each with what `houserules check` says about it.

use crate::support::{Folder, repository};

/// Each case of a file in `tests/mistakes`, followed by its messages.
fn report(cases: &str) -> String {
    let cases = houserules::internal::read_text(repository("tests/mistakes").join(cases)).unwrap();
    let report = |case: &str| {
        let (title, source) = case.split_once('\n').unwrap();
        let messages = Folder::new().with("mine.rules", source).run("check --strict --games 10 mine.rules").failure(1);
        format!("=== {title}\n{source}---\n{messages}\n")
    };
    cases.split("=== ").skip(1).map(report).collect()
}

#[test]
fn mistakes_in_writing() {
    insta::assert_snapshot!(report("writing.txt"));
}

#[test]
fn mistakes_in_meaning() {
    insta::assert_snapshot!(report("meaning.txt"));
}

#[test]
fn rules_that_do_nothing_or_misfire() {
    insta::assert_snapshot!(report("silence.txt"));
}

#[test]
fn rules_that_only_look_like_those_draw_no_warning() {
    let rules = std::fs::read(repository("tests/cases/silence/innocent.rules")).unwrap();
    Folder::new().with("mine.rules", rules).run("check --strict --games 30 mine.rules").success();
}
