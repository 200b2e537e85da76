//! Runs the examples in the README and the docs.
//!
//! A `rules` block is a whole file. A name after `rules` saves it for later blocks, and a `+` after that adds to the file.
//! A `csv` block is saved under its name too.
//! In a `console` block, each `$ houserules` line is run and must print the lines below it, where `...` stands for any lines,
//! or for the rest of a line. The snapshots that the examples take are held to one of our own.

use crate::support::{Folder, repository};
use std::collections::BTreeSet;

#[test]
fn the_examples_in_the_readme_and_the_docs_run() {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([repository("README.md")]).filter(|page| page.extension().is_some_and(|end| end == "md"));
    let mut examples = 0;
    let mut problems = Vec::new();
    let mut snapshots = BTreeSet::new();
    for page in pages {
        let (folder, text) = (Folder::new(), std::fs::read_to_string(&page).unwrap_or_default());
        let mut unchecked = Vec::new();
        for block in text.split("```").skip(1).step_by(2) {
            let (heading, body) = block.split_once('\n').unwrap_or_default();
            examples += 1;
            match heading.split_whitespace().collect::<Vec<_>>()[..] {
                ["rules", name, "+"] => folder.write(name, folder.read(name) + "\n" + body),
                ["rules", ref name @ ..] => {
                    let name = name.first().map_or(format!("example-{examples}.rules"), |name| name.to_string());
                    folder.write(&name, body);
                    unchecked.push(name);
                }
                ["csv", name] => folder.write(name, body),
                ["console"] => {
                    problems.extend(body.split("$ houserules ").skip(1).filter_map(|call| converse(&folder, call)))
                }
                _ => examples -= 1,
            }
        }
        for name in unchecked {
            let has_tests = folder.read(&name).lines().any(|line| line.starts_with("test "));
            let ran = folder.run(&if has_tests { format!("test {name} --update") } else { format!("rules {name}") });
            problems.extend((ran.status != Some(0)).then(|| format!("{}: {ran}", page.display())));
            let taken = std::fs::read_to_string(folder.path(&name).with_extension("snapshot"));
            snapshots.extend(taken.map(|text| format!("{}: {text}", page.file_name().unwrap().display())));
        }
    }
    assert!(examples > 30, "only {examples} examples were found");
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    insta::assert_snapshot!(Vec::from_iter(snapshots).join("\n"));
}

/// What is wrong with a call and its answer, if anything.
fn converse(folder: &Folder, call: &str) -> Option<String> {
    let (arguments, expected) = call.split_once('\n').unwrap();
    let ran = folder.run(&arguments.replace('"', "'"));
    let printed = format!("{}{}", ran.stdout, ran.stderr);
    let is_as_shown = fits(&expected.lines().collect::<Vec<_>>(), &printed.lines().collect::<Vec<_>>());
    let may_fail = expected.contains("FAILED") || expected.contains("error");
    (!is_as_shown || (ran.status != Some(0) && !may_fail)).then(|| format!("$ houserules {call}but it gave {ran}"))
}

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match (expected, printed) {
        ([], _) => printed.is_empty(),
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        ([line, rest @ ..], [first, others @ ..]) => {
            line.strip_suffix("...").map_or(line == first, |start| first.starts_with(start)) && fits(rest, others)
        }
        _ => false,
    }
}
