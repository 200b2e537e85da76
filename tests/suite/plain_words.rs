//! Nothing that a player reads is code: not the log, a prompt, a hint, a refusal, a result or the rulebook.

use crate::support::{from_text, repository, stacked};
use houserules::internal::{
    Misread, PlayersRulebook, TypedLine, Typist, advice, picking, question, story, verdict, why_not,
};
use houserules::record::Match;
use houserules::{Decision, Game, Random, Viewer};

const DECISIONS: usize = 40;

const BAZAAR: &str = "game grand_bazaar
option long_game in [true, false]
option first_prize in [top_hat, no_prize]
players north_east, south_west
cards suit in [hearts, spades], rank in [two, queen]
store draw_pile, market_row of cards
store hand, cast_offs of cards for each player
hide contents of draw_pile from everyone
hide contents of hand from others
var spare_coins in 0..9 = 1 for each player
setup { add cards to draw_pile }
move draw_two { deal 2 from draw_pile to my hand }
move lay_out(card in my hand) {
  need my spare_coins >= 1
  take 1 from my spare_coins
  take card from my hand
  add card to market_row
}
move clear_up { for each card in market_row { take card from market_row; add card to my cast_offs } }
move take_a_nap { skip_turn(me) }
move press_on { extra_turn(me) }
";

fn play(played: &mut Match, lines: &str) {
    for line in lines.split(';') {
        let mut typist = Typist::default();
        typist.enter(played, line).unwrap();
        while let Some(decision) = typist.next(played).unwrap() {
            played.play(&decision).unwrap();
        }
    }
}

fn after(game: Game, lines: &str) -> Match {
    let mut played = Match::new(game, 1, None).unwrap();
    play(&mut played, lines);
    played
}

fn log(played: &Match, viewer: Viewer) -> Vec<String> {
    let passages = story(played, 0..played.moments().len(), viewer, |moment| played.told_at(moment, viewer));
    let lines = passages.into_iter().flat_map(|passage| {
        let (early, late): (Vec<_>, Vec<_>) = passage.notes.into_iter().partition(|note| note.is_early);
        early.into_iter().map(|it| it.text).chain([passage.moves]).chain(late.into_iter().map(|it| it.text))
    });
    lines.filter(|line| !line.is_empty()).collect()
}

fn refusal(played: &Match, line: &str) -> String {
    let rest = TypedLine::parse(played.game().info(), line).unwrap();
    let viewer = Viewer::Seat(played.prompt().unwrap().seat);
    why_not(played, &Misread::Illegal { after: Vec::new(), rest }, viewer).unwrap().at_the_table()
}

#[test]
fn no_name_with_an_underscore_and_no_exact_move_reaches_a_player() {
    let files = std::fs::read_dir(repository("games")).unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<String> = files.filter_map(|it| Some(it.to_str()?.strip_suffix(".rules")?.to_owned())).collect();
    let shipped = names.iter().filter(|name| *name != "prelude").map(|name| stacked(name, &[]));
    let mut faults = Vec::new();
    for game in shipped.chain([from_text(BAZAAR)]) {
        let (mut played, mut random) = (Match::new(game.clone(), 1, None).unwrap(), Random::new(1));
        let (mut told, mut exact) = (Vec::new(), Vec::new());
        for made in 0..DECISIONS {
            let legal = played.legal().unwrap();
            let Some(&decision) = legal.get(random.below(legal.len().max(1) as u32) as usize) else { break };
            exact.extend(legal.iter().filter(|it| !it.args().is_empty()).take(50).map(|it| game.decision_text(it)));
            // What was clicked for an earlier move is tried again, as a stranger might.
            if made % 4 == 0 && !exact.is_empty() {
                let earlier = &exact[random.below(exact.len() as u32) as usize];
                let values: Vec<&str> = earlier.split(' ').skip(1).collect();
                told.extend([earlier, values[0], &values.join(" ")].map(|line| refusal(&played, line)));
            }
            told.extend(question(&played).map(|it| it.text).into_iter().chain(picking(&played)));
            if made % 4 == 1 && legal.len() < 100 {
                told.push(advice(&played, decision, |ahead| Ok(ahead.legal()?[0])).unwrap().text);
            }
            played.play(&decision).unwrap();
        }
        // It has each option, and each move with the words of its prompt.
        for entry in PlayersRulebook::of(&game).sections.into_values().flatten() {
            assert!(!entry.title.ends_with("true") && !entry.title.ends_with("false"), "{}", entry.title);
            told.extend(entry.paragraphs.into_iter().chain([entry.title]));
        }
        told.extend(game.info().moves.iter().map(|it| it.doc.clone()));
        told.extend(log(&played, Viewer::Referee).into_iter().chain(log(&played, Viewer::Onlooker)));
        told.extend(verdict(&played));
        for line in told {
            let is_code = line.contains(['_', '`']) || line.contains(".rules") || exact.contains(&line);
            let suggests_code = ["can play ", "Try "]
                .iter()
                .filter_map(|lead| line.split_once(lead))
                .any(|(_, it)| exact.iter().any(|text| it.starts_with(text)));
            faults.extend((is_code || suggests_code).then(|| format!("{}: {line}", game.info().name)));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn cards_and_turns_are_told_as_a_player_would_tell_them() {
    let mut played = after(from_text(BAZAAR), "draw two;take a nap");
    let card = played.legal().unwrap().into_iter().find(|it| !it.args().is_empty()).unwrap();
    let name = played.game().decision_text(&card).replace("lay_out ", "").replace('_', " ");
    play(&mut played, &format!("{name};press on;clear up"));
    let wanted = [
        "Draw two",
        "North east draws 2 cards.",
        "Take a nap",
        &format!("Lay out {name}"),
        "South west misses a turn.",
        "Press on",
        "North east has another turn.",
        "Clear up",
        &format!("North east takes the {name} from the market row."),
    ];
    assert_eq!(log(&played, Viewer::Onlooker), wanted);
    let own = log(&played, Viewer::Referee);
    assert!(own[1].starts_with("North east draws the ") && own[1].contains(" and the "), "{own:?}");

    let other = played.view(Viewer::Referee).stores.into_iter().find(|(store, _)| store == "north_east.hand").unwrap();
    let other = played.game().info().words[other.1.iter().find(|(_, count)| *count > 0).unwrap().0.index()].clone();
    play(&mut played, "clear up");
    assert!(refusal(&played, &other).starts_with("Your spare coins must be at least 1."));
}

#[test]
fn a_refusal_gives_the_rule_that_holds_a_piece_and_words_a_bare_need() {
    let checkers = after(stacked("checkers", &[]), "b6-c5;e3-d4");
    assert_eq!(refusal(&checkers, "h6"), "A player who can capture must. You can play c5xe3.");
    let start = Match::new(stacked("checkers", &[]), 1, None).unwrap();
    assert_eq!(refusal(&start, "c7-d6"), "Cell 10 must be empty.");
}

#[test]
fn backgammon_tells_the_roll_and_then_the_points() {
    let mut played = Match::new(stacked("backgammon", &[]), 1, None).unwrap();
    while played.turns_played() < 2 {
        let first = played.legal().unwrap()[0];
        played.play(&first).unwrap();
    }
    let told = log(&played, Viewer::Onlooker);
    let roll = told.iter().skip(1).position(|line| line.contains(" rolls ")).unwrap() + 1;
    let is_a_step =
        |step: &str| step.split_once('/').is_some_and(|(from, to)| from.parse::<u8>().ok() > to.parse().ok());
    assert!(told[roll + 1].split(", ").all(is_a_step) && !told.concat().contains("dice"), "{told:?}");
}

#[test]
fn a_handful_of_dice_is_one_roll_and_several_picks_are_one_move() {
    let mut played = after(stacked("yacht", &[]), "reroll");
    assert_eq!(picking(&played).unwrap(), "Pick 1 to 5.");
    let die = played.legal().unwrap()[0];
    played.play(&die).unwrap();
    assert!(picking(&played).unwrap().ends_with(". Pick up to 4 more."));
    let other = *played.legal().unwrap().last().unwrap();
    played.play(&other).and_then(|()| played.play(&Decision::STOP)).unwrap();
    let shapes: Vec<String> =
        log(&played, Viewer::Onlooker).iter().map(|line| line.replace(char::is_numeric, "N")).collect();
    assert_eq!(shapes, ["Ann rolls N, N, N, N and N.", "Reroll N and N", "Ann rolls N and N."]);
}

#[test]
fn piles_and_tiles_go_by_their_own_names() {
    let first_moves = |name: &str, wanted: &str| {
        let (mut played, mut random) = (Match::new(stacked(name, &[]), 2, None).unwrap(), Random::new(1));
        for _ in 0..20 {
            let legal = played.legal().unwrap();
            played.play(&legal[random.below(legal.len() as u32) as usize]).unwrap();
        }
        let told = log(&played, Viewer::Onlooker);
        assert!(told.iter().any(|line| line.contains(wanted)) && !told.concat().contains("the column"), "{told:?}");
    };
    first_moves("klondike", " to column ");
    first_moves("waterways", "Red draws a tile.");
}

#[test]
fn a_draw_that_runs_through_a_reshuffle_is_counted_whole() {
    let mut played = after(stacked("guilds", &[]), "buy penny");
    if played.turns_played() == 0 {
        played.play(&Decision::STOP).unwrap();
    }
    let told = log(&played, Viewer::Onlooker);
    let drawn =
        told.iter().skip_while(|line| !line.starts_with("Buy")).filter_map(|line| line.strip_prefix("Amber draws "));
    assert_eq!(drawn.collect::<Vec<_>>(), ["5 cards."], "{told:?}");
    assert!(told.iter().any(|line| line.ends_with("from discards to deck.")), "{told:?}");
}

#[test]
fn a_result_says_how_it_was_reached() {
    let go = after(stacked("go", &[]), "e5;pass;pass");
    let counted = "Black has 1 + 80, and White 0 + 0 and komi 7.0; the score is 81 to 7.";
    assert!(verdict(&go).unwrap().ends_with(counted), "{:?}", verdict(&go));
    let level = "game level
      players a, b
      board square(2)
      pieces man, king
      setup { put king on a1; as b { put man on b2 } }
      move wait { count_up because \"time is up\" }
      redefine score as [count of my pieces, count of my king]";
    let said = verdict(&after(from_text(level), "wait")).unwrap();
    assert_eq!(said, "A wins: time is up; the score is 1 to 1, and a tie-break decides: kings, 1 to 0.");
}

#[test]
fn an_ending_with_no_words_of_its_own_is_told_in_english_or_not_at_all() {
    let rules = "game race
      players ann, bob
      board square(3)
      pieces man, king
      region far_goal = b2
      store draw_pile of [coin]
      var spare_coins in 0..9 for each player
      let is_rich = my spare_coins > 1
      setup { put king on a1; as bob { put man on c3 } }
      move walk(piece in mine, to in empty neighbours(piece)) { go(piece, to); add 2 to my spare_coins }";
    for (condition, told) in [
        ("is_rich", "Ann wins: Ann's spare coins are more than 1."),
        ("me is ann and no draw_pile", "Ann wins: Ann's turn is over and the draw pile is empty."),
        ("any (my king and far_goal)", "Ann wins: Ann has a king in the far goal."),
        ("no enemy king and count of mine mod 2 = 1", "Ann wins: no enemy king is left."),
        ("my spare_coins * 2 = 4", "Ann wins."),
    ] {
        let game = from_text(&format!("{rules}\nend when {condition} {{ win(me) }}"));
        assert_eq!(verdict(&after(game, "a1-b2")).unwrap(), told);
    }
}

#[test]
fn a_token_is_gained_and_used_up() {
    let rules = "game wishes
      players ann, bob
      store pocket of [wish] for each player
      move wait(hours in 1..2) { }
      rule genie { after wait { if my pocket has wish { take wish from my pocket } else { add wish to my pocket } } }";
    let told = log(&after(from_text(rules), "wait 1;wait 1;wait 1"), Viewer::Onlooker);
    assert_eq!([&told[1], &told[5]], ["Ann gains 1 wish.", "Ann uses up 1 wish."]);
}
