//! What is left of a file with mistakes.

use crate::syntax::ast::{Clause, ClauseKind, File};
use crate::syntax::token::tokens;
use crate::syntax::{highlight, parse};
use model::Random;

/// Each clause's first two words, with those of its statements.
fn outline(text: &str, tree: &File) -> String {
    let opening =
        |start: u32| tokens(&text[start as usize..]).iter().take(2).map(|word| word.text).collect::<Vec<_>>().join(" ");
    let clause = |clause: &Clause| match &clause.kind {
        ClauseKind::Handler { body, .. } => {
            let statements: Vec<_> = body.iter().map(|statement| opening(statement.span.start)).collect();
            format!("{} {{{}}}", opening(clause.span.start), statements.join("; "))
        }
        _ => opening(clause.span.start),
    };
    let clauses = |list: &[Clause]| list.iter().map(clause).collect::<Vec<_>>().join("; ");
    let rules = tree.rules.iter().map(|rule| format!("rule {} {{{}}}", rule.name.text, clauses(&rule.clauses)));
    let tests = tree.tests.iter().map(|test| format!("test {}", test.name));
    let parts: Vec<_> = rules.chain([clauses(&tree.clauses)]).chain(tests).filter(|part| !part.is_empty()).collect();
    parts.join("; ")
}

#[test]
fn one_mistake_costs_one_error_and_one_clause_or_statement() {
    for (text, expected) in [
        ("tag a\nlet b == 1\ntag c", "tag a; tag c"),
        ("after m {\n  need a\n  need b ? c and\n    d\n  need e\n}", "after m {need a; need e}"),
        ("after m { need a; if b ? { x } else { y }; need e }", "after m {need a; need e}"),
        ("after m { need 1 < 2 < 3; need e }", "after m {need e}"),
        ("let a =\nlet b = 2", "let b"),
        ("tag a,\ntag b", "tag b"),
        ("rule r {\n  after m\n  {\n    x\n  }\n  tag c\n}", "rule r {tag c}"),
        ("let a = f(1\nlet b = g(2)\ntag c", "let b; tag c"),
        ("let a = [1,\n  2\n  or 3\ntag c", "tag c"),
        ("let a = 1)\ntag c", "tag c"),
        ("after m {\n  go(a,\n  need b\n}\ntag c", "after m {need b}; tag c"),
        ("after m {\n  if f(a {\n    x\n  }\n  need b\n}", "after m {need b}"),
        ("rule r {\n  after m {\n    need a\n  tag b\n}\ntag c", "rule r {after m {need a}; tag b}; tag c"),
        ("rule r {\n  after m {\n\n  tag b\n}\ntest \"t\" { x }", "rule r {after m {}; tag b}; test t"),
        ("rule r {\n  tag b\n\nrule s {\n  tag c\n}", "rule r {tag b}; rule s {tag c}"),
        ("after m when (a\n    or b) {\n  need a\ntag c", "after m {need a}; tag c"),
        ("rule r {\n  after m\n    go(a, b)\n  }\n  tag b\n}", "rule r {tag b}"),
        ("tag a\n}\ntag b", "tag a; tag b"),
        ("rule r { forbid m because \"é }\ntag c", "rule r {}; tag c"),
        ("test \"t {\n  play a\n}\ntag c", "tag c"),
        ("board f(\"\"\"\n  . .\n)\ntag c", "tag c"),
        ("board f(\"\"\"\n  . .\n)\ntag c\ntest \"t\" {\n  given \"\"\"\n  x\n  \"\"\"\n}", "tag c; test t"),
    ] {
        let parsed = parse(text, 0);
        assert_eq!(outline(text, &parsed.tree), expected, "{text}");
        assert_eq!(parsed.errors.len(), 1, "{text}: {:?}", parsed.errors);
    }
}

#[test]
fn a_mistake_after_a_missing_brace_is_told_in_its_place() {
    let text = "after m {\n  need a\n## Doc\ntag b\nlet c == 1\n";
    let parsed = parse(text, 0);
    let spans = parsed.errors.iter().filter_map(|error| error.span);
    assert_eq!(spans.map(|span| &text[span.start as usize..span.end as usize]).collect::<Vec<_>>(), ["{", "=="]);
    assert_eq!(parsed.tree.clauses[1].doc, "Doc");
    assert_eq!(Vec::from_iter(parsed.tree.unread_names), ["c", "let"]);
}

#[test]
fn a_damaged_game_gives_a_tree_and_errors_that_point_into_its_text() {
    let mut random = Random::new(11);
    for file in game::load::shipped_files().iter().filter(|file| file.name.ends_with(".rules")) {
        let whole = tokens(&file.text);
        for insertion in ["", "{", "}", "(", "]", "\"", "\"\"\"", "é?"] {
            let token = whole[random.below(whole.len() as u32) as usize];
            let text = format!("{}{insertion}{}", &file.text[..token.start], &file.text[token.end()..]);
            let parsed = parse(&text, 0);
            for error in &parsed.errors {
                assert!(!error.message.contains("cannot be read"), "{text}");
                assert!(error.span.is_some_and(|span| text.get(span.start as usize..span.end as usize).is_some()));
            }
            assert_eq!(highlight(&text).last().map(|(range, _)| range.end >= text.trim_end().len()), Some(true));
        }
    }
}

#[test]
fn running_out_of_stack_is_not_called_a_mistake() {
    let text = format!("let x = {}1{}", "(".repeat(99), ")".repeat(99));
    assert_eq!(parse(&text, 1).errors, []);
    let on_small_stack = std::thread::Builder::new().stack_size(64 << 10).spawn(move || parse(&text, 0).errors);
    let errors = on_small_stack.unwrap().join().unwrap();
    assert_eq!(errors[0].message, "the program ran out of stack while reading this");
}
