//! Every keyword, as a name in every place that takes one.

use super::{meaning, parse};
use crate::syntax::grammar;

/// `NAME` stands for the keyword.
const PLACES: &[&str] = &[
    "game NAME \"Title\" extends NAME\ninclude NAME, NAME",
    "rule NAME for NAME { needs NAME; overrides NAME, NAME }",
    "players NAME, NAME facing up, NAME when NAME",
    "pieces NAME, NAME\ntag NAME up to 2 for the turn\nmark NAME\ntoken NAME\nhistory NAME up to 3",
    "store NAME of NAME for each player\nvar NAME in 0..NAME = NAME for the match",
    "option NAME in [NAME, NAME] default NAME",
    "let NAME = NAME\nlet NAME(NAME, NAME) = f(NAME, NAME: NAME)\nregion NAME = NAME",
    "redefine NAME(NAME) when NAME as NAME",
    "add NAME, NAME to NAME\nhide NAME from others\nlook NAME symbol \"K\"",
    "move NAME(NAME in NAME) in NAME { play NAME or NAME(x) }",
    "move m { then NAME(x) }\nmove m { then NAME }\nmove m { then may NAME }",
    "action NAME(NAME, NAME: piece) { NAME; NAME(a, b) }",
    "setup turn NAME for NAME rounds { }",
    "after NAME(NAME, by: NAME), NAME in NAME when NAME { }\ninstead of NAME { }",
    "forbid NAME when NAME because \"why\"\nmust NAME if able through NAME",
    "setup { let NAME = 1; choose NAME in NAME where NAME; choose NAME in x at random }",
    "setup { for each NAME in NAME by NAME { }; repeat NAME while NAME { }; as NAME { } }",
    "setup { without NAME on NAME { }; if NAME { } else if NAME { } }",
    "setup { add NAME to NAME; take NAME from NAME; set NAME to NAME; clear NAME }",
    "setup { put NAME on NAME; make NAME NAME; show NAME to NAME }",
    "setup { add 1 to my NAME; set my NAME to 1; add my NAME to x; clear my NAME }",
    "let x = NAME + NAME * NAME - 1",
    "let x = NAME and NAME or NAME",
    "let x = not NAME or NAME",
    "let x = not NAME and y",
    "let x = my NAME > 1 and enemy NAME = 2",
    "let x = [any NAME, no NAME, not NAME, empty NAME, forward NAME]",
    "setup { need not NAME\n}",
    "setup { need any my NAME because \"why\" }",
    "setup { if no NAME { } }",
    "let x = [y is NAME, y is not NAME, y in NAME, y not in NAME, y has NAME, y has no NAME]",
    "let x = y has no NAME and y is NAME or z",
    "let x = count of NAME + NAME of y",
    "let x = if NAME then NAME else NAME",
    "let x = any NAME in y where NAME is z",
    "let x = total NAME for each NAME in y",
    "let x = me can NAME and y",
    "let x = NAME(y)",
    "let x = not NAME(y)",
    "let x = my NAME - 1",
    "setup { need my NAME\n  go(a, b) }",
    "setup { NAME(a) }",
];

/// Where the word has a second reading that a file may rely on, so that it needs brackets or another name.
#[test]
fn a_keyword_is_a_name_unless_it_could_be_the_keyword() {
    let shared = ["empty", "forward", "backward", "piece", "histories", "round"].map(str::to_owned);
    let keywords: Vec<String> = grammar::keywords().into_iter().chain(shared).collect();
    let mut exceptions = String::new();
    for place in PLACES {
        let plain = meaning(&place.replace("NAME", "plain"));
        let is_name = |keyword: &&str| {
            let text = place.replace("NAME", keyword);
            parse(&text, 0).is_ok() && meaning(&text) == plain.replace("\"plain\"", &format!("\"{keyword}\""))
        };
        let failing: Vec<_> = keywords.iter().map(String::as_str).filter(|keyword| !is_name(keyword)).collect();
        if !failing.is_empty() {
            exceptions += &format!("{}\n    {}\n", place.replace('\n', "\\n"), failing.join(" "));
        }
    }
    assert_eq!(exceptions, EXCEPTIONS, "\n{exceptions}");
}

const EXCEPTIONS: &str = r"setup turn NAME for NAME rounds { }
    any enemy if my no not total empty forward backward
setup { add 1 to my NAME; set my NAME to 1; add my NAME to x; clear my NAME }
    up
let x = NAME + NAME * NAME - 1
    if
let x = any NAME in y where NAME is z
    not
let x = NAME(y)
    any enemy if my no not empty forward backward
let x = not NAME(y)
    and any as by default else enemy except has if in is mod my no not of on only or then when where while without empty forward backward
let x = my NAME - 1
    and as by default else except from has if in is mod of on only or then to when where while without
setup { need my NAME\n  go(a, b) }
    and as else except has in is mod of or then where
setup { NAME(a) }
    need
";

#[test]
fn two_values_side_by_side_in_make_keep_their_reading() {
    for (plain, bracketed) in [
        ("make enemy king", "make (enemy) king"),
        ("make enemy except to king", "make (enemy except to) king"),
        ("make x or enemy facing", "make (x or enemy) facing"),
    ] {
        assert_eq!(meaning(&format!("setup {{ {plain} }}")), meaning(&format!("setup {{ {bracketed} }}")));
    }
}
