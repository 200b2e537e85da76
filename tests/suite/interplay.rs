//! `houserules interplay`

use crate::support::Folder;
use houserules::load::{GameChoice, Loader};
use houserules::record::{Match, Opening};
use houserules::{Game, Happening, Status};
use serde_json::Value;

/// Small enough for any search to find the shortest games.
const CORRIDOR: &str = "game corridor
players red, blue
board rectangle(1, 5)
pieces knight
setup { for each player { put knight on rank(1) } }
redefine ways(piece) as forward
move walk(piece in my pieces) { choose way in ways(piece), to in empty reach(piece, way); go(piece, to) }
move strike(piece in my pieces) { choose victim in enemy and neighbours(piece); capture(victim) }
rule last_one { end when no enemy pieces { win(me) } }
";

fn corridor(rules: &[(&str, &str)]) -> Folder {
    let folder = Folder::new().with("corridor.rules", CORRIDOR);
    for (name, clauses) in rules {
        folder.write(&format!("{name}.rules"), format!("rule {name} {{\n{clauses}\n}}\n"));
    }
    folder
}

fn pairs(folder: &Folder, call: &str) -> Vec<Value> {
    let report: Value = serde_json::from_str(&folder.run(&format!("interplay {call} --json")).success()).unwrap();
    report["pairs"].as_array().unwrap().clone()
}

fn against<'a>(pairs: &'a [Value], other: &str) -> &'a Value {
    pairs.iter().find(|pair| pair["other"] == other).unwrap()
}

fn load(folder: &Folder, game: &str, with: &[&str]) -> Game {
    let choice = GameChoice { with: with.iter().map(|rule| rule.to_string()).collect(), ..GameChoice::named(game) };
    Game::compile(Loader::confined_to(folder.path("")).sources(&choice).unwrap().recipe).unwrap()
}

/// Plays a pair's `moves` from the start, and its `opening` with any `seed`. Gives the rules whose clauses ran.
fn replay(game: &Game, pair: &Value) -> Vec<String> {
    let (plain, mut ran) = (game.plain().unwrap(), Vec::new());
    let (info, mut state) = (plain.info(), plain.start().unwrap());
    let mut decisions = Vec::new();
    for step in pair["moves"].as_array().unwrap() {
        let by = if let Status::Decide(prompt) = plain.status(&state) {
            &info.players[prompt.player.index()]
        } else {
            "chance"
        };
        assert_eq!(step["by"], by, "{pair}");
        let decision =
            plain.legal(&state).unwrap().into_iter().find(|legal| step["move"] == plain.decision_text(legal));
        decisions.push(decision.unwrap());
        let (next, events) = plain.apply_traced(&state, &decision.unwrap()).unwrap();
        let fired = events.iter().filter(|event| event.what == Happening::Fired);
        ran.extend(fired.map(|event| info.rules[info.clauses[event.clause.index()].rule].name.clone()));
        state = next;
    }
    let Some(seed) = pair["seed"].as_u64() else { return ran };
    let mut played = Match::new(game.clone(), seed, None).unwrap();
    Opening(pair["opening"].as_str().unwrap().into()).play(&mut played).unwrap();
    assert_eq!(Vec::from_iter(played.decisions().take(decisions.len())), decisions, "{pair}");
    ran
}

#[test]
fn the_report_shows_each_game_and_flags_load_order_and_pairs_that_never_met() {
    let folder = corridor(&[
        ("banner", "let lucky = 7"),
        ("unicorn", "after swap { draw }"),
        ("bribe", "instead of capture(victim) { give(victim, me) }"),
        ("wound", "tag wounded\ninstead of capture(victim) when victim has no wounded { add wounded to victim }"),
    ]);
    let call = "interplay corridor.rules --with banner --with unicorn --with bribe --with wound --effort 3000";
    insta::assert_snapshot!(folder.run(call).success());
}

#[test]
fn the_load_order_is_laid_only_at_the_pair_that_it_concerns() {
    let folder = corridor(&[
        ("bribe", "instead of capture(victim) { give(victim, me) }"),
        ("scar", "tag scarred\nbefore strike { add scarred to piece }"),
        ("flight", "tag fled\ninstead of capture(victim) { add fled to victim }"),
    ]);
    let found = pairs(&folder, "corridor.rules --with scar --with bribe --with flight --effort 3000");
    let silenced = against(&found, "bribe");
    assert_eq!((&silenced["order_matters"], &silenced["why_not"]), (&true.into(), &"bribe never acted".into()));
    assert_eq!(
        (&against(&found, "scar")["met"], &against(&found, "scar")["order_matters"]),
        (&true.into(), &false.into())
    );
}

#[test]
fn a_redefinition_acts_when_it_changes_a_move_and_a_forbid_when_it_refuses_one() {
    let folder = corridor(&[
        ("stride", "redefine reach(piece, way) when piece in rank(1) as usual or ahead(usual, way)"),
        ("idle", "redefine reach(piece, way) when piece is knight as usual"),
        ("truce", "forbid strike when piece in row(3) because \"the middle is holy\""),
    ]);
    let found = pairs(&folder, "corridor.rules --with stride --with idle --with truce --effort 3000");
    let acts = against(&found, "stride")["acts"].to_string();
    assert!(acts.contains("Its `redefine` makes walk") && acts.contains("is refused: the middle is holy"), "{acts}");
    assert_eq!(against(&found, "idle")["why_not"], "idle never acted");
}

#[test]
fn a_rule_acts_though_another_catches_the_action_that_it_calls() {
    let folder = corridor(&[("mercy", "instead of win { draw }")]);
    let found = pairs(&folder, "corridor.rules --with mercy --effort 500");
    assert_eq!(found[0]["acts"][0]["what"], "`end when no enemy pieces` calls for win.");
    assert_eq!((&found[0]["acts"][1]["rule"], &found[0]["on"]), (&"mercy".into(), &"move".into()));
}

#[test]
fn a_handler_that_stops_at_its_need_is_not_credited_with_the_next_action() {
    let pit = "mark pit\nbefore strike { need piece in pit; capture(piece) }";
    let folder = corridor(&[("pit", pit), ("bribe", "instead of capture(victim) { give(victim, me) }")]);
    let found = pairs(&folder, "corridor.rules --with bribe --with pit --effort 500");
    assert_eq!(against(&found, "bribe")["why_not"], "pit never acted");
}

#[test]
fn an_action_that_one_rule_forbids_in_the_middle_of_anothers_is_flagged() {
    let hurry = "after walk { go(piece, ahead(piece, way)) }";
    let folder = corridor(&[("hurry", hurry), ("bog", "forbid arrive(piece, cell) when cell is a3")]);
    let call = "corridor.rules --with hurry --with bog --against hurry --effort 500";
    assert_eq!(pairs(&folder, call)[0]["skips"], true);
    assert!(folder.run(&format!("interplay {call}")).success().contains("AN ACTION IS SKIPPED"));
}

#[test]
fn a_new_special_rule_meets_evasions_in_real_games_that_become_tests() {
    let folder = Folder::new();
    folder.run("new ambush --for evasion-diamond").success();
    let others = ["armor", "grim_reaper", "duellist", "pitfall"];
    let call = format!(
        "evasion-diamond --with duellist --with pitfall --with ambush.rules --against {}",
        others.join(" --against ")
    );
    let found = pairs(&folder, &format!("{call} --effort 8000 --write-tests"));
    let game = load(&folder, "evasion-diamond", &["duellist", "pitfall", "ambush.rules"]);
    for other in others {
        assert!(against(&found, other)["seed"].is_u64());
        let ran = replay(&game, against(&found, other));
        assert!(ran.contains(&"ambush".to_owned()) && ran.contains(&other.to_owned()), "{other}: {ran:?}");
    }
    let count = folder.read("ambush-interplay.test.rules").matches("\ntest ").count();
    assert!(count >= others.len());
    assert_eq!(folder.run("test ambush-interplay.test.rules").success(), format!("{count} passed, 0 failed\n"));
    folder.run("fmt --check").success();

    let kept = folder.read("ambush-interplay.test.rules");
    assert!(folder.run(&format!("interplay {call} --write-tests")).failure(1).contains("exists already"));
    assert_eq!(folder.read("ambush-interplay.test.rules"), kept);
    folder.write("ambush.rules", folder.read("ambush.rules").replace("capture(victim, by: piece)", "give(victim, me)"));
    assert!(folder.run("test ambush-interplay.test.rules").stdout.contains("FAILED"));
}

#[test]
fn the_search_picks_chances_outcomes_and_a_seed_repeats_them() {
    let (folder, call) = (Folder::new(), "magic-hats --rule venom --against warding --effort 8000");
    let found = pairs(&folder, &format!("{call} --write-tests"));
    assert!(found[0]["moves"].as_array().unwrap().iter().any(|step| step["by"] == "chance"));
    let ran = replay(&load(&folder, "magic-hats", &[]), &found[0]);
    assert!(ran.contains(&"venom".to_owned()) && ran.contains(&"warding".to_owned()), "{ran:?}");
    assert_eq!(
        pairs(&folder, &format!("{call} --against spoils"))[..].iter().find(|pair| pair["other"] == "warding"),
        found.first()
    );
    assert_ne!(pairs(&folder, &format!("{call} --seed 1")), found);
}

#[test]
fn every_game_starts_with_the_opening() {
    let folder = corridor(&[("scar", "tag scarred\nbefore strike { add scarred to piece }")]);
    let found =
        pairs(&folder, "corridor.rules --with scar --effort 500 --opening 'walk a1-a2; walk a5-a4; walk a2-a3'");
    assert_eq!(found[0]["opening"], "a1-a2; a5-a4; a2-a3; strike a4 a3");
}

#[test]
fn a_rule_that_fails_is_shown_with_the_moves_that_reproduce_it() {
    let folder = corridor(&[("odds", "after capture { choose n in 0..3 at random; if 6 / n = 1 { draw } }")]);
    let error = folder.run("interplay corridor.rules --with odds").failure(1);
    let flags = error.split_once("play with ").unwrap().1.trim().replace('"', "'");
    assert!(error.contains("divided by zero"), "{error}");
    assert!(folder.run(&format!("play corridor.rules --with odds {flags}")).failure(1).contains("divided by zero"));
}

#[test]
fn which_rules_are_studied() {
    let folder = corridor(&[("one", "after walk { draw }"), ("two", "after walk { draw }")])
        .with("loose.rules", "after walk { draw }");
    let names = |flags: &str| -> Vec<String> {
        let found = pairs(&folder, &format!("corridor.rules --effort 50 {flags}"));
        found.iter().map(|pair| format!("{} {}", pair["rule"], pair["other"]).replace('"', "")).collect()
    };
    assert_eq!(names("--with one --with two"), ["two last_one", "two one"]);
    assert_eq!(names("--with one --with two --rule one"), ["one last_one", "one two"]);
    assert_eq!(names("--with one --with two --all"), ["one last_one", "two last_one", "two one"]);
    assert_eq!(names("--with one --with loose --against one"), ["loose one"]);
    assert!(folder.run("interplay corridor.rules").failure(2).contains("say which rule"));
    assert!(
        folder
            .run("interplay corridor.rules --with one --against last-on")
            .failure(1)
            .contains("did you mean `last_one`")
    );
    assert!(folder.run("interplay corridor.rules --all").success().contains("none to meet"));
}

#[test]
fn a_game_lists_the_legs_that_were_forced() {
    let bound = "move bound(piece in my pieces) in bounds { choose to in empty ahead(piece, up); go(piece, to) }\n\
                 after walk when me is red { play bounds }";
    let folder = corridor(&[("bounding", bound), ("tiring", "tag tired\nafter bounds { add tired to piece }")]);
    let told =
        folder.run("interplay corridor.rules --with bounding.rules --with tiring.rules --against bounding").success();
    assert!(told.contains("(forced on red: bound a2 a3)"), "{told}");
}

#[test]
fn a_rule_that_should_have_acted_and_did_not_is_flagged() {
    let dash = "move dash(piece in my pieces) { choose to in empty within(piece, 2); go(piece, to) }";
    let folder = corridor(&[
        ("bog", "forbid walk when to is a2"),
        ("toll", "tag paid\nafter walk { add paid to piece }"),
        ("alarm", "tag seen\nafter arrive(piece) { add seen to piece }"),
        ("dash", dash),
        ("mercy", "instead of capture { }"),
        ("relic", "mark bones\nafter remove(piece) { add bones to cell of piece }"),
    ]);
    let call = "corridor.rules --with bog --with toll --with alarm --with dash --effort 2000";
    let found = pairs(&folder, call);
    let what = |found: &[Value], other| against(found, other)["omissions"][0]["what"].as_str().unwrap_or("").to_owned();
    assert!(what(&found, "bog").ends_with("but lets dash a1 a2 through."), "{}", what(&found, "bog"));
    assert!(what(&found, "toll").starts_with("toll would answer walk"), "{}", what(&found, "toll"));
    assert_eq!(what(&found, "alarm"), "");
    assert!(folder.run(&format!("interplay {call} --write-tests")).success().contains("dash SLIPS PAST toll"));
    assert!(folder.read("dash-interplay.test.rules").contains("test \"dash SLIPS PAST bog\""));

    let found = pairs(&folder, "corridor.rules --with relic --with mercy --effort 300");
    assert!(what(&found, "relic").starts_with("But for mercy, relic would act here"), "{}", what(&found, "relic"));
}

#[test]
fn a_rule_that_owns_the_turn_has_not_thereby_met_everybody() {
    let folder = corridor(&[
        ("scar", "tag scarred\nbefore walk { add scarred to piece }"),
        ("twice", "turn { play moves; play moves }"),
    ]);
    let found = pairs(&folder, "corridor.rules --with scar --with twice --effort 500");
    assert_eq!(against(&found, "scar")["met"], false);
}
