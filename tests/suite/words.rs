//! What players are told: results, the log, prompts and the rulebook.

use crate::support::{Folder, from_text, run, stacked};

/// What people at the terminal are shown for some lines, which are parted here by `;`.
fn told(folder: &Folder, game: &str, lines: &str) -> String {
    folder.run_with_input(&format!("play {game} --players human,human"), lines.replace(';', "\n")).success()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

const TAFL: &str = "game tafl
players swedes, muscovites
board rectangle(4, 1)
pieces foot_soldier
tag tired
var turns_so_far in 0..9 as bookkeeping
setup { put foot_soldier on a1; as muscovites { put foot_soldier on d1 } }
move walk(piece in my pieces) { choose to in empty neighbours(piece); go(piece, to) }
rule weariness { after walk { add tired to piece; add 1 to turns_so_far } }
";

#[test]
fn a_game_with_no_words_of_its_own_still_reads_well() {
    let endings = [
        ("when stuck { lose(me) }", "Muscovites win: Swedes cannot move."),
        (
            "## Two turns are enough. Then it ends.\nrule short { end when turns_so_far = 2 { draw } }",
            "Draw: two turns are enough.",
        ),
        ("rule last_word { end when turns_so_far = 2 { win(me) } }", "Muscovites win: by the rule “Last word”."),
        ("redefine score as count of my tired\nend when any tired { count_up }", "Swedes win: the score is 1 to 0."),
    ];
    for (ending, result) in endings {
        let mut text = format!("{TAFL}{ending}");
        text += if ending.contains("stuck") { "\nforbid walk when piece has tired" } else { "" };
        let told = told(&Folder::new().with("tafl.rules", text), "tafl.rules", "a1-b1;d1-c1");
        assert_has(&told, &["1. Swedes: a1-b1", "Weariness: Swedes' foot soldier on b1 gains tired.", result]);
        assert!(!told.contains("turns_so_far") && !told.contains("turns so far"), "{told}");
    }
}

#[test]
fn rules_speak_for_themselves() {
    let rule = r#"rule tolls "Toll Road" {
      var paid in 0..9 for each player
      look paid name "tolls paid"
      look tired hidden
      after walk { add 2 to my paid; say "{me} paid {my paid} to reach {to}, beside {neighbours(to)}" }
      action settle { if my paid > 5 { win(me) } }
      after turn { settle because "this reason lapses" }
      end when paid of muscovites > 0 { lose(me) because "{me} overspent" }
    }"#;
    let told = told(&Folder::new().with("tafl.rules", format!("{TAFL}{rule}")), "tafl.rules", "a1-b1;d1-c1");
    assert_has(&told, &["Toll Road: Swedes paid 2 to reach b1, beside a1 and c1.", "Swedes' tolls paid 2"]);
    assert!(told.ends_with("Swedes win: Muscovites overspent.\n") && !told.contains("tired"), "{told}");
}

#[test]
fn words_cost_the_optimised_program_nothing() {
    let worded = format!(
        r#"{TAFL}action retire(one: piece) {{ remove(one); say "{{one}} retires" }}
        after turn when count of tired > 1 {{ let some = neighbours(tired); say "{{some}} are restless" }}
        before remove(piece) {{ say "Farewell" }}
        end when turns_so_far = 9 {{ retire(tired); if any mine {{ say "Some remain" }}; win(me) because "{{turns_so_far}} turns" }}"#
    );
    let bare = format!(
        "{TAFL}action retire(one: piece) {{ remove(one) }}\n\n\nend when turns_so_far = 9 {{ retire(tired); win(me) }}"
    );
    assert_eq!(from_text(&worded).listing(), from_text(&bare).listing());
}

#[test]
fn chess_tells_check_captures_and_stalemate() {
    let folder = Folder::new().with("late.fen", "7k/8/6K1/5p2/8/8/8/5Q2 w - - 10 60");
    let told = told(&folder, "chess --position late.fen", "Qh3;Kg8;Qxf5;Kh8;Qf7");
    assert_has(&told, &["60. White: Qh3+\nCheck.", "61. White: Qxf5\n", "Taken   by White: pawn"]);
    assert!(told.ends_with("Draw: stalemate.\n") && !told.contains("quiet"), "{told}");
}

#[test]
fn a_rule_that_changes_a_result_adds_its_reason() {
    let told = told(&Folder::new(), "tic-tac-toe --with misere", "a1;b1;a2;b2;a3");
    assert!(told.ends_with("Nought wins: three in a line; the would-be winner loses.\n"), "{told}");
}

#[test]
fn a_series_gives_each_result_and_the_running_score() {
    let game = "a1 b1;a6 b6;a1-a2";
    let lines = format!("{game};a1 b1;a6 b6;a6-a5;a1 b1;a6 b6;resign");
    let told = told(&Folder::new(), "evade --with series --set stall_limit=1", &lines);
    assert_has(
        &told,
        &[
            "Game 1. Draw: 1 turns went by with no freeze. South 5, North 5.",
            "South 10, North 10.",
            "1. North: a6-a5",
            "Game 3. North wins: South resigned. South 10, North 20.",
        ],
    );
}

#[test]
fn what_another_player_decides_stays_under_the_turn_that_caused_it() {
    let position = r#"{"turn": "black", "stores": {"white.rack": {"venom": 1}},
      "pieces": {"d4": "black man", "c3": "white man", "a1": "white man", "h2": "white man", "h6": "black man"}}"#;
    let told = told(&Folder::new().with("p.json", position), "magic-hats --position p.json", "d4xb2;venom h2");
    assert_has(&told, &["1. Black: d4xb2", "White puts a Venom hat on h2."]);
    assert!(!told.contains("White: "), "{told}");
}

#[test]
fn a_question_names_its_rule() {
    let position = r#"{"turn": "south", "pieces": {"f3": "south red jolt", "g4": "south blue", "f13": "north white"}}"#;
    let told =
        told(&Folder::new().with("p.json", position), "evasion-diamond --position p.json", "f3-h5;rules mad_hatter");
    assert_has(&told, &["Mad Hatter: Once a game, as a free action"]);
    assert_has(&told, &["Jolt: The piece on g4 is jolted.", "Jolt: This piece was jolted. It may make one step"]);
}

#[test]
fn the_rulebook_leaves_out_what_is_not_in_force() {
    let page = run("rules chess --with king-of-the-hill --without castling --html").success();
    assert_has(&page, &["<h1>Chess</h1>", "<svg", "<h3>King of the Hill</h3>", "Played without castling"]);
    assert!(!page.contains("Nobody can mate") && !page.contains("Castling") && !page.contains(".rules"), "{page}");
    let places = ["Attack the enemy king", "<svg", "<h2>Moves", "<h2>House rules"].map(|part| page.find(part).unwrap());
    assert!(places.is_sorted());
    assert!(stacked("chess", &["king-of-the-hill"]).info().rules.iter().any(|rule| rule.name == "nobody_can_mate"));
}

#[test]
fn a_rule_files_text_stays_text_in_the_printed_rulebook() {
    let rules = "## <script>\nrule odd \"<b>\" by \"<i>\" for checkers { tag odd; look odd symbol \"<u>\" }";
    let page = Folder::new().with("odd.rules", rules).run("rules odd.rules --html").success();
    assert!(
        ["<script>", "<b>", "<i>", "<u>"].iter().all(|tag| !page.contains(tag)) && page.contains("&lt;script"),
        "{page}"
    );
}

#[test]
fn mistakes_in_words_are_placed() {
    let cases = [
        (r#"after walk { say "{nonesuch}" }"#, "nonesuch"),
        (r#"after walk { say "{any mine}" }"#, "a number, a word or some cells"),
        (r#"after walk { remove(piece) because "why" }"#, "this does not end it"),
        (r#"look tired hidden hidden"#, "`hidden` is given twice"),
        (r#"write foot_soldier as "FS""#, "one letter"),
        (r#"write cells by number from left"#, "from a corner"),
        (r#"write tired in field 3"#, "not a mark or a variable"),
    ];
    for (clause, wanted) in cases {
        let ran = Folder::new().with("tafl.rules", format!("{TAFL}{clause}")).run("check tafl.rules");
        assert_eq!(ran.status, Some(1), "{ran}");
        assert_has(&ran.to_string(), &["tafl.rules:10:", wanted]);
    }
}
