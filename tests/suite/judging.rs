//! `judge`, on rules whose worth is known.

use crate::lab::lab_folder;
use crate::support::Folder;
use serde_json::Value;

const TERMS: &str = "--think 4";

fn judged(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("judge {arguments} {TERMS} --json")).success()).unwrap()
}

fn race_with(rule: &str, flags: &str) -> Value {
    judged(&lab_folder(), &format!("race.rules --with {rule}.rules --games 240 {flags}"))
}

#[test]
fn a_rule_is_judged_with_its_own_option_set() {
    let rule =
        "rule handicap for race { option lead in 0..19 default 0; setup { as tortoise { set my points to lead } } }";
    let (folder, rules) = (lab_folder().with("handicap.rules", rule), "race.rules --with handicap.rules --set lead=12");
    assert_eq!(judged(&folder, &format!("{rules} --games 100"))["verdict"], "favours_seat");
    let changes = folder.run(&format!("simulate {rules} --versus handicap --players random --games 200")).success();
    assert!(changes.contains("clearly higher"), "{changes}");
}

#[test]
fn planted_rules_of_every_kind_get_their_verdicts_on_several_seeds() {
    let planted = [
        ("race.rules --with rocket.rules --games 60", "strong", "rocket is stronger than the other picks"),
        ("race.rules --with anchor.rules --games 60", "weak", "It matters, and is weak"),
        ("race.rules --with kazoo.rules --games 200", "fair", "It matters little"),
        ("race.rules --with head-start.rules --games 60", "favours_seat", "favours tortoise"),
        ("charms.rules --rule lead_weight --games 60", "strong", "It matters, and is strong"),
        ("ambush.rules --rule night --games 100", "favours_seat", "favours fox"),
        ("money.rules --rule house_edge --games 60", "favours_seat", "favours a: a has a mean payoff of"),
        ("eight.rules --rule doom --games 160", "favours_seat", "works against p3"),
        ("relay.rules --rule tailwind --games 200", "favours_seat", "favours flanks"),
        ("market.rules --with gem.rules --games 60", "strong", "gem is stronger than the other cards"),
    ];
    let folder = lab_folder();
    for ((rules, verdict, words), seed) in planted.iter().flat_map(|rule| [(rule, 1), (rule, 2)]) {
        let judgement = judged(&folder, &format!("{rules} --seed {seed} --no-save"));
        assert!(
            judgement["verdict"] == *verdict && judgement["sentence"].as_str().unwrap().contains(words),
            "{judgement}"
        );
        let [low, score, high] = [&judgement["interval"][0], &judgement["score"], &judgement["interval"][1]]
            .map(|value| value.as_f64().unwrap());
        assert!(0.0 <= low && low <= score && score <= high && high <= 1.0, "{judgement}");
    }
}

#[test]
fn no_effect_is_not_said_of_a_rule_that_changes_anything_at_all() {
    let poker = "game peek\nplayers a, b\nvar card in 0..2 for each player\nhide card from others\n\
                 move draw_card { secretly choose n in 1..2 at random; set my card to n }\nend when me is b { draw }\n";
    let changes = [
        ("dash", "after roll when my points = 6 and points of opponent = 15 { add 1 to my points }"),
        ("dash", "redefine score as my points"),
        ("dash", "redefine payoff(outcome) as 2 * outcome"),
        ("peek", "var tell in 0..2; after draw_card { set tell to revealed(my card) }"),
        ("peek", "var tell in 0..2; after draw_card { set tell to my card }"),
        ("race", "forbid pick when charm is drum"),
    ];
    let folder = lab_folder().with("peek.rules", poker);
    for (game, clauses) in changes {
        folder.write("change.rules", format!("rule change {{ {clauses} }}"));
        let judgement = judged(&folder, &format!("{game}.rules --with change.rules --games 120 --no-save"));
        assert_ne!(judgement["verdict"], "no_effect", "{clauses}: {judgement}");
    }
    folder.write("change.rules", "rule change { var rolls in 0..99; after roll { add 1 to rolls } }");
    assert_eq!(judged(&folder, "dash.rules --with change.rules --games 120")["verdict"], "no_effect");
}

#[test]
fn both_arms_have_the_same_players() {
    let folder = lab_folder().with("tally.rules", "rule tally { var moves_made in 0..9 as bookkeeping }");
    let judgement = judged(&folder, "noughts.rules --with tally.rules --games 120");
    assert!(
        judgement["changes"][0]["value"].as_f64().unwrap().abs() < 0.02 && judgement["lessons"] == 6,
        "{judgement}"
    );
}

#[test]
fn all_that_a_file_adds_is_judged_and_named() {
    let text = "setup { set points of tortoise to 9 }\nrule plume { token plume; add plume to charms }\n";
    let judgement = judged(&lab_folder().with("plume.rules", text), "race.rules --with plume.rules --games 120");
    assert_eq!((&judgement["rule"], &judgement["seat"]), (&"plume.rules".into(), &"tortoise".into()), "{judgement}");
    assert!(judgement["findings"][0].as_str().unwrap().contains("the rule plume, the clauses outside any rule"));
}

#[test]
fn it_says_which_clause_goes_with_the_wins_and_when_the_seat_matters() {
    let rule = "rule spur for race {\n token spur\n add spur to charms\n\
                after roll when my pocket has spur and me is tortoise and my points = 6 { add 12 to my points }\n}\n";
    let judgement = judged(&lab_folder().with("spur.rules", rule), "race.rules --with spur.rules --games 900");
    let (clause, findings) = (&judgement["clauses"][0], judgement["findings"].to_string());
    assert!(clause["verdict"] == "higher" && clause["turns"].as_f64() < Some(8.0), "{clause}");
    assert!(
        findings.contains("`after roll when my pocket has spur") && findings.contains("seat matters"),
        "{findings}"
    );
}

#[test]
fn shards_merge_into_the_single_run_and_a_run_goes_on_to_a_narrower_interval() {
    let (folder, call) = (lab_folder(), format!("judge race.rules --with anchor.rules {TERMS} --no-save --json"));
    let run = |flags: &str| crate::samples::json(&folder.run(&format!("{call} {flags}")).success());
    for shard in 1..=3 {
        run(&format!("--games 90 --shard {shard}/3 --results {shard}.jsonl"));
    }
    let short = run("--games 90 --results whole.jsonl");
    assert_eq!(crate::samples::json(&folder.run("merge 2.jsonl 3.jsonl 1.jsonl --json").success()), short);
    let long = run("--games 400 --results whole.jsonl --resume");
    assert_eq!(long, run("--games 400"));
    let width =
        |judgement: &Value| judgement["interval"][1].as_f64().unwrap() - judgement["interval"][0].as_f64().unwrap();
    assert!(width(&long) < width(&short));
}

#[test]
fn a_rule_that_does_nothing_scores_exactly_even_since_its_games_are_paired() {
    let judgement = race_with("feather", "");
    assert_eq!((&judgement["score"], &judgement["is_settled"]), (&0.5.into(), &true.into()));
    assert!(judgement["example"].is_null() && judgement["verdict"] == "no_effect");
}

#[test]
fn a_secret_that_does_nothing_has_no_effect() {
    let rule = "rule whisper for race {\n token whisper\n add whisper to charms\n mark hush for each player\n\
                hide hush from others\n\
                after pick when charm is whisper { secretly choose spot in cells; add my hush to spot }\n}\n";
    let folder = lab_folder().with("whisper.rules", rule);
    assert_eq!(judged(&folder, "race.rules --with whisper.rules --games 300")["verdict"], "no_effect");
}

#[test]
fn a_rule_that_hardly_ever_acts_is_said_to_matter_little() {
    let rule = "rule horseshoe for race {\n token horseshoe\n add horseshoe to charms\n\
                after roll when my pocket has horseshoe and my points = 1 and points of opponent = 6 {\n\
                add 9 to my points } }";
    let judgement =
        judged(&lab_folder().with("horseshoe.rules", rule), "race.rules --with horseshoe.rules --games 600");
    assert!(judgement["sentence"].as_str().unwrap().contains("fair, but it seldom changes a game"), "{judgement}");
}

#[test]
fn a_few_games_leave_it_unclear() {
    let judgement = judged(&lab_folder(), "race.rules --with kazoo.rules --games 20");
    assert_eq!((&judgement["verdict"], &judgement["games"]), (&"unclear".into(), &20.into()));
}

#[test]
fn a_seed_fixes_the_evidence_on_any_number_of_threads() {
    assert_eq!(race_with("rocket", "--threads 1"), race_with("rocket", "--threads 3"));
    assert_ne!(race_with("rocket", "")["score"], race_with("rocket", "--seed 2")["score"]);
}

#[test]
fn the_verdict_on_a_pick_with_its_page_and_a_game_that_it_decided() {
    let folder = lab_folder();
    let call = format!("judge race.rules --with anchor.rules --with rocket.rules {TERMS} --games 120 --report a.html");
    insta::assert_snapshot!(folder.run(&call).success());
    assert!(folder.run("replay rocket-judged.save").success().contains("rocket"));
    let page = folder.read("a.html");
    assert!(page.contains("rocket is stronger") && page.contains("<svg") && !page.contains("NaN"));
}

#[test]
fn the_verdict_on_a_rule_that_binds_everybody() {
    let folder =
        lab_folder().with("pairs.rules", "rule pairs for noughts { end when lines(my pieces, 2) { win(me) } }");
    let text = folder.run(&format!("judge noughts.rules --with pairs.rules {TERMS} --games 100")).success();
    assert!(text.contains("pairs favours cross") && text.contains("cross can force a win within 3 turns"), "{text}");
    insta::assert_snapshot!(text);
}

#[test]
fn a_rule_that_stalls_games_is_said_to() {
    let rule = "rule limbo for race { after roll when my points >= 12 { set my points to 0 } }";
    let judgement =
        judged(&lab_folder().with("limbo.rules", rule), "race.rules --with limbo.rules --games 60 --max-turns 40");
    assert!(judgement["findings"].to_string().contains("It stalls games: 100% never ended"), "{judgement}");
}

#[test]
fn a_rule_that_takes_skill_to_use_is_unclear() {
    // The holder wins by finding one code among 216, and otherwise loses.
    let game = "game heap\nplayers one, two\nboard square(1)\ntokens plain, dull\nlet charms = [plain, dull]\n\
                store pocket of charms for each player\n\
                setup turn choosing { play pick }\nmove pick(charm in charms) in picks { add charm to my pocket }\n\
                move toss { choose winner in players at random; win(winner) }\n";
    let rule = "rule riddle for heap {\n token riddle\n add riddle to charms\n\
                instead of toss { as (if my pocket has riddle then me else opponent) {\n\
                need my pocket has riddle\n\
                choose a in 1..6; choose b in 1..6; choose c in 1..6\n\
                if a * 36 + b * 6 + c = 200 { win(me) } else { lose(me) } }\n draw }\n}\n";
    let folder = Folder::new().with("heap.rules", game).with("riddle.rules", rule);
    let call = "judge heap.rules --with riddle.rules --think 19 --games 200 --json";
    let judgement: Value = serde_json::from_str(&folder.run(call).success()).unwrap();
    assert!(judgement["sentence"].as_str().unwrap().contains("depends on the players"), "{judgement}");
    assert_eq!(judgement["verdict"], "unclear");
}

#[test]
fn one_of_the_games_own_rules_or_the_whole_game_can_be_judged() {
    let own = judged(&lab_folder(), "noughts.rules --rule three-in-a-row --games 40 --no-save");
    assert_eq!(own["rule"], "three_in_a_row");
    assert_eq!(judged(&lab_folder(), "rocket.rules --games 2")["rule"], "rocket");
    let whole = judged(&lab_folder(), "race.rules --with head-start.rules --whole --games 200");
    assert!(whole["rule"].is_null() && whole["sentence"].as_str().unwrap().starts_with("race favours tortoise"));
}

#[test]
fn a_slip_is_caught_before_any_game_is_played() {
    let folder = lab_folder();
    assert!(folder.run("judge race.rules --rule finish-lime").failure(1).contains("finish_line"));
    assert!(folder.run("judge race.rules --report nowhere/a.html").failure(1).contains("nowhere"));
    assert!(folder.run("judge race.rules --with rocket.rules --save race.rules").failure(1).contains("left alone"));
    assert!(folder.run("judge race.rules --seconds 0").failure(2).contains("above 0"));
}
