//! The TextMate grammar, run by a real engine, against the highlighter that knows the whole grammar.

use crate::support::repository;
use houserules::SourceFile;
use houserules::internal::{Class, highlight};
use std::process::{Command, Stdio};

const KEYWORDS_AS_NAMES: &str = "players facing facing up, only
tag free, secret, default
let total = count of my default + turn
let on(board) = not facing or facing
move play(end in my pieces, to in empty) in moves {
  choose from in forward or sideways where not to is enemy and from is up
  need any while in enemy where no at
  make end look
  add my secret to to; then may play(end)
}
after play(by: set) when has is no { show(a, b); clear free }
store cup as dice for each player up to 5 of 1..6
rule late for chess \"Late\" { forbid go because \"no\" when 6 of cup > 1 and (a or b) of me = mine }
cards suit in [a, b], rank in 1..3, 2 copies
bones with low in 0..6
tiles from \"tiles.csv\"
nobles table
  | name | text # \" |
test \"a # text\" { play move, expect; expect test on a1 }
";

#[test]
#[ignore = "needs Node.js, and `npm ci` in tests/editor"]
fn textmate_colours_each_word_as_the_highlighter_does() {
    let mut files = houserules::load::shipped_files();
    files.retain(|file| file.name.ends_with(".rules"));
    files.push(SourceFile { name: "keywords as names".into(), text: KEYWORDS_AS_NAMES.into() });
    let mut differences = Vec::new();
    for (file, scopes) in files.iter().zip(scopes_of(&files)) {
        for (range, class) in highlight(&file.text) {
            let scope = &scopes[file.text[..range.start].encode_utf16().count()];
            if !fits(class, scope) {
                let (line, column) = file.line_and_column(range.start as u32);
                let word = &file.text[range];
                differences.push(format!("{}:{line}:{column}: `{word}` is {class:?}, not {scope}", file.name));
            }
        }
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

fn fits(class: Class, scope: &str) -> bool {
    let starts: &[&str] = match class {
        Class::Keyword => &["keyword.control", "keyword.operator.word", "storage"],
        Class::Name => &["source", "entity", "variable", "constant.language"],
        Class::Call => &["support.function", "entity"],
        Class::Number => &["constant.numeric"],
        Class::Text => &["string"],
        Class::Comment => &["comment.line.number-sign"],
        Class::Doc => &["comment.line.documentation"],
        _ => &["source", "keyword.operator.rules"],
    };
    starts.iter().any(|start| scope.starts_with(start))
}

fn scopes_of(files: &[SourceFile]) -> Vec<Vec<String>> {
    let mut node = Command::new("node");
    node.arg(repository("tests/editor/scopes.js")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut node = node.spawn().unwrap();
    let texts: Vec<_> = files.iter().map(|file| &file.text).collect();
    serde_json::to_writer(node.stdin.take().unwrap(), &texts).unwrap();
    let scopes: Vec<_> = serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(scopes.len(), files.len());
    scopes
}
