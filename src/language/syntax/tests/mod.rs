use super::ast::{Binder, Call, ClauseKind, Expr, ExprKind};
use super::highlight::Class;
use super::token::{TokenKind, tokens};
use super::{format, highlight};
use model::Random;
use model::source::Diagnostic;

mod contextual;
mod recovery;

fn parse(text: &str, file: u16) -> Result<super::ast::File, Vec<Diagnostic>> {
    super::parse(text, file).whole()
}

/// An expression's tree, with every bracket written out.
fn shape(source: &str) -> String {
    let file = parse(&format!("let x = {source}"), 0).unwrap_or_else(|errors| panic!("{source}: {errors:?}"));
    let ClauseKind::Let { value, .. } = &file.clauses[0].kind else { panic!("not a definition") };
    show(value)
}

fn show(expr: &Expr) -> String {
    let binder = |binder: &Binder| {
        let filter = binder.filter.as_ref().map(|filter| format!(" | {}", show(filter))).unwrap_or_default();
        format!("{{{}: {}{filter}}}", binder.name.text, show(&binder.domain))
    };
    let call = |call: &Call| {
        format!("{}<{}>", call.name.text, call.args.iter().map(|arg| show(&arg.value)).collect::<Vec<_>>().join(" "))
    };
    match &expr.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::Text(text) => format!("{text:?}"),
        ExprKind::Name(name) => name.clone(),
        ExprKind::List(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" ")),
        ExprKind::Call(inner) => call(inner),
        ExprKind::Prefix(prefix, operand) => format!("({prefix:?} {})", show(operand)),
        ExprKind::Infix(infix, left, right) => format!("({} {infix:?} {})", show(left), show(right)),
        ExprKind::Is(left, right) => format!("({} Is {})", show(left), show(right)),
        ExprKind::Of(left, right) => format!("({} Of {})", show(left), show(right)),
        ExprKind::If(parts) => format!("(If {})", parts.iter().map(show).collect::<Vec<_>>().join(" ")),
        ExprKind::Filter(inner) => binder(inner),
        ExprKind::Total(value, inner) => format!("(Total {} {})", show(value), binder(inner)),
        ExprKind::CanPlay(player, name) => format!("({} CanPlay {})", show(player), name.text),
        ExprKind::Can(player, offer) => format!("({} Can {})", show(player), call(offer)),
    }
}

#[test]
fn operators_bind_as_the_reference_says() {
    for (source, expected) in [
        ("a or b and not c is d", "(a Or (b And (Not (c Is d))))"),
        ("count of my disc - 3 * b", "(count<(My disc)> Minus (3 Times b))"),
        ("-1..n + 1", "((Minus 1) Range (n Plus 1))"),
        ("a in enemy b except c", "(a In ((Enemy b) Except c))"),
        ("a is not empty and b has no c", "((Not (a Is empty)) And (Not (b Has c)))"),
        ("a not in b or a != c", "((Not (a In b)) Or (Not (a Is c)))"),
        ("goal of owner of piece", "goal<owner<piece>>"),
        ("no a except b or any c", "((No (a Except b)) Or (Any c))"),
        ("a and any p in b where c or d", "(a And (Any {p: b | (c Or d)}))"),
        ("any p in a or b where c", "(Any {p: (a Or b) | c})"),
        ("to in a and no b where c", "((to In a) And (No {it: b | c}))"),
        ("p in a or b where c", "{p: (a Or b) | c}"),
        ("(p in a) where c", "{it: (p In a) | c}"),
        ("total f(p) for each p in if a then b else c where d", "(Total f<p> {p: (If a b c) | d})"),
        ("if a\n then b\n else if c then\n d else e or\n f", "(If a b (If c d (e Or f)))"),
        ("not me can jump(p) and b", "((Not (me Can jump<p>)) And b)"),
        ("[a, # why\n b,]", "[a b]"),
        (r##""a \"#\" \\""##, r##""a \"#\" \\""##),
    ] {
        assert_eq!(shape(source), expected, "{source}");
    }
}

#[test]
fn keywords_are_names_where_no_operand_follows() {
    for (source, expected) in [
        ("forward or sideways", "(forward Or sideways)"),
        ("forward diagonals", "(Forward diagonals)"),
        ("total - 1 + total(move)", "((total Minus 1) Plus total<move>)"),
        ("a is no or not to", "((a Is no) Or (Not to))"),
        ("empty not in no_move", "(Not (empty In no_move))"),
        ("dáma + 王", "(dáma Plus 王)"),
    ] {
        assert_eq!(shape(source), expected, "{source}");
    }
}

#[test]
fn every_shipped_file_parses() {
    for file in game::load::shipped_files().iter().filter(|file| file.name.ends_with(".rules")) {
        assert_eq!(parse(&file.text, 0).err(), None, "{}", file.name);
    }
}

#[test]
fn a_test_is_split_into_steps() {
    let text = "## Doc\nrule a {}\ntest \"t\" {\n  given \"\"\"\n # }\n\"\"\" # note\n\n  play it's (a; stop }";
    let file = parse(text, 0).unwrap();
    let steps: Vec<_> = file.tests[0].steps.iter().map(|step| &step.text).collect();
    assert_eq!(steps, ["given \"\"\"\n # }\n\"\"\"", "play it's (a", "stop"]);
    assert_eq!(file.rules[0].doc, "Doc");
}

#[test]
fn depth_is_bounded_well_above_real_use() {
    let shapes = [
        ("let x = ", "(", "1", ")"),
        ("let x = ", "f([", "1", "])"),
        ("let x = ", "not ", "a", ""),
        ("let x = ", "", "1", " + 1"),
        ("let x = ", "if a then 1 else\n", "1", ""),
        ("let x = ", "if a then\n", "1", "\nelse 1"),
        ("let x = ", "total ", "a", " for each a in b"),
        ("let x = ", "any a in b where ", "a", ""),
        ("setup ", "{ if a ", "{}", "}"),
        ("setup { ", "if a {} else ", "{} }", ""),
    ];
    for (start, before, middle, after) in shapes {
        let nested = |depth| parse(&format!("{start}{}{middle}{}", before.repeat(depth), after.repeat(depth)), 0);
        assert_eq!(nested(if before == "f([" { 32 } else { 64 }).err(), None, "{before}");
        assert!(nested(5_000).unwrap_err()[0].message.contains("more than"), "{before}");
    }
}

/// A file's tree, without its spans or the spaces within steps.
fn meaning(text: &str) -> String {
    let mut file = parse(text, 0).unwrap();
    for step in file.tests.iter_mut().flat_map(|test| &mut test.steps) {
        step.text = step.text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    format!("{file:?}").split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}

#[test]
fn formatting_keeps_the_tree_and_the_comments_and_is_idempotent() {
    let comments = |text: &str| tokens(text).into_iter().filter(|token| token.kind == TokenKind::Comment).count();
    let mut random = Random::new(7);
    let files = game::load::shipped_files();
    let rule_files = files.iter().filter(|file| file.name.ends_with(".rules"));
    let mut tried = 0;
    for file in rule_files.flat_map(|file| [file; 4]) {
        let (mut untidy, mut end) = (String::new(), 0);
        for token in tokens(&file.text) {
            untidy += match random.below(400) {
                0 => "",
                1 => " # note\n\n\n",
                2..80 if token.start > end => " \t  ",
                _ => &file.text[end..token.start],
            };
            untidy += token.text;
            end = token.end();
        }
        if parse(&untidy, 0).is_ok() {
            let tidy = format(&untidy).unwrap();
            assert_eq!(meaning(&tidy), meaning(&untidy), "{untidy}");
            assert_eq!(format(&tidy).unwrap(), tidy);
            assert_eq!(comments(&tidy), comments(&untidy));
            tried += 1;
        }
    }
    assert!(tried > 30, "only {tried} changed files still parsed");
}

#[test]
fn highlighting_tells_names_from_keywords_around_a_mistake() {
    let text = "## Doc\nsetup {\n  add 1 to to # note\n  need ?\n  go(\"a\")\n}";
    let classes: Vec<_> = highlight(text).into_iter().filter(|(_, class)| *class != Class::Sign).collect();
    let shown: Vec<_> = classes.into_iter().map(|(range, class)| format!("{class:?} {}", &text[range])).collect();
    let expected = "Doc ## Doc, Keyword setup, Keyword add, Number 1, Keyword to, Name to, Comment # note, Keyword need, \
        Call go, Text \"a\"";
    assert_eq!(shown.join(", "), expected);
}
