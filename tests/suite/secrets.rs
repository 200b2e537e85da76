//! What a seat cannot see changes nothing that it is told, and `check` warns of the rules that would tell it.

use crate::support::{Folder, from_text, run, stacked};
use houserules::bots::{Bot, BotSpec, Limits, Observations};
use houserules::internal::{Typist, story, why_not};
use houserules::record::Match;
use houserules::{Decision, Event, Game, Happening, Random, Seat, Viewer};

/// On a small board, unseen pieces soon promote, and block what a player would try.
pub const MIST: &str = "game mist
players white, black
board rectangle(3, 6)
pieces pawn, rook, queen
setup { for each player { put pawn on rank(2); put rook on rank(1) and column(1) } }
redefine visible as neighbours(mine)
move step(piece in mine) {
  choose to in within(piece, 3)
  need to is empty because \"it is taken\"
  need distance(piece, to) = 1 because \"it is too far\"
  go(piece, to)
}
after step when piece is pawn and to in rank(3) { choose officer in [rook, queen]; make piece officer }";

/// Which `need` refuses a guess depends on the other's hand, and whether a player is asked twice on their own.
const HANDS: &str = "game hands
players ann, bob
store deck of 1..4
store hand of 1..4 for each player
hide contents of deck from everyone
hide contents of hand from others
setup { repeat 3 { add 1..4 to deck }; deal 2 from deck to my hand }
move name(n in 1..4) { need hand of opponent has n because \"they have none\"; need n > 4 because \"it is too low\" }
move shuffle_back { secretly choose other in my hand; take other from my hand; add other to deck; deal 1 from deck to my hand }
move rest { }";

fn games() -> Vec<Game> {
    let shipped = [("chess", &["fog"][..]), ("evade", &[]), ("evade", &["open-eyes"]), ("kuhn-poker", &[])];
    shipped.iter().map(|(game, rules)| stacked(game, rules)).chain([from_text(MIST), from_text(HANDS)]).collect()
}

/// Plays at random until a seat is to begin a turn, after at least so many turns.
fn play_on(played: &mut Match, turns: u64, random: &mut Random) {
    while played.prompt().is_some_and(|prompt| !prompt.starts_turn || played.turns_played() < turns) {
        played.play(&played.game().random_decision(&played.now().state, random).unwrap()).unwrap();
    }
}

/// Pairs of matches that part at one turn, or at the deal, and then look alike to the seat that is to move.
fn twins(game: &Game, seed: u64) -> Vec<(Match, Match, Seat)> {
    let mut random = Random::new(seed);
    let (mut played, mut found) = (Match::new(game.clone(), seed, None).unwrap(), Vec::new());
    let dealt = |deal: u64, turns: u64| {
        let mut played = Match::new(game.clone(), deal, None).unwrap();
        play_on(&mut played, turns, &mut Random::new(seed + deal / 1000));
        played
    };
    let deals = (1..if played.decisions_made() > 0 { 40 } else { 0 }).map(|it| (1000 * it + seed, it % 2));
    let mut pairs: Vec<_> = deals.map(|(deal, turns)| (dealt(deal, turns), dealt(deal + 500, turns))).collect();
    for turn in 1..8 {
        let before = played.clone();
        play_on(&mut played, turn, &mut random);
        for _ in 0..3 {
            let mut twin = before.clone();
            play_on(&mut twin, turn, &mut random);
            pairs.push((played.clone(), twin));
        }
    }
    for (one, other) in pairs {
        let Some(seat) = one.prompt().map(|prompt| prompt.seat) else { continue };
        let viewer = Viewer::Seat(seat);
        // What was decided in the open is no secret. Under fog nothing is.
        let open = |played: &Match| -> Vec<Decision> {
            let seen = (1..played.moments().len()).filter_map(|moment| played.decision_at(moment, viewer));
            seen.collect()
        };
        let drawn = |played: &Match| -> Vec<Event> {
            let events = (0..played.moments().len()).flat_map(|moment| played.events_at(moment, viewer));
            events.filter(|event| matches!(event.what, Happening::Stored { .. })).collect()
        };
        let is_alike =
            one.view(viewer) == other.view(viewer) && open(&one) == open(&other) && drawn(&one) == drawn(&other);
        if is_alike && one.now().state != other.now().state {
            found.push((one, other, seat));
        }
    }
    found
}

/// Moves that the seat might type: those of every player's past, and some that are made up.
fn tries(one: &Match, other: &Match, random: &mut Random) -> Vec<String> {
    let (game, info) = (one.game(), one.game().info());
    let mut cell = || info.cells.get(random.below(info.cells.len().max(1) as u32) as usize).map_or("", |it| &it.name);
    let mut lines: Vec<String> = (0..8).flat_map(|_| [cell().to_owned(), format!("{}-{}", cell(), cell())]).collect();
    let refused = &[one, other].map(|played| played.plain().refusals(&played.now().plain_state).unwrap());
    let odd = |side: usize| refused[side].iter().filter(move |&refusal| !refused[1 - side].contains(refusal));
    for candidate in odd(0).chain(odd(1)).chain(refused[0].first()).take(6).map(|refusal| refusal.candidate) {
        lines.push(game.decision_text(&candidate));
        lines.extend(candidate.cells().next_back().map(|cell| info.cells[cell.index()].name.clone()));
    }
    lines.retain(|line| line.len() > 1);
    lines
}

fn answer(played: &Match, seat: Seat, line: &str) -> String {
    let mut typist = Typist::default();
    match typist.enter(played, line).and_then(|()| typist.next(played)) {
        Ok(decision) => format!("{decision:?}"),
        // Python shows the first half, and the terminal and the table the second.
        Err(misread) => format!("{misread}; {}", why_not(played, &misread, Viewer::Seat(seat)).unwrap()),
    }
}

/// The events that a program in the seat is sent, and the log that a person reads.
fn told_to(played: &Match, seat: Seat) -> (Vec<Event>, Vec<(String, Vec<String>)>) {
    let (viewer, moments) = (Viewer::Seat(seat), 0..played.moments().len());
    let events_at = |moment| played.events_at(moment, viewer);
    let passages = story(played, moments.clone(), viewer, |moment| played.told_at(moment, viewer)).into_iter();
    let log = passages.map(|passage| (passage.moves, passage.notes.into_iter().map(|note| note.text).collect()));
    (moments.flat_map(events_at).collect(), log.collect())
}

#[test]
fn states_that_look_alike_give_the_same_refusals_prompts_messages_and_hints() {
    for game in games() {
        let (name, mut random) = (game.info().name.clone(), Random::new(7));
        let pairs: Vec<_> = (1..4).flat_map(|seed| twins(&game, seed)).collect();
        assert!(pairs.len() >= 2, "{name} has only {} pairs", pairs.len());
        for (number, (one, other, seat)) in pairs.iter().enumerate() {
            let context = format!("{name}:\n{:?}\n{:?}", one.written(), other.written());
            assert_eq!((one.prompt(), one.legal()), (other.prompt(), other.legal()), "{context}");
            assert_eq!(told_to(one, *seat), told_to(other, *seat), "{context}");
            let is_tried = number % pairs.len().div_ceil(8) == 0;
            for line in if is_tried { tries(one, other, &mut random) } else { Vec::new() } {
                assert_eq!(answer(one, *seat, &line), answer(other, *seat, &line), "{context}");
            }
            let logs = [one, other].map(|played| Observations::of(&game, *seat, played.decisions()).unwrap());
            assert_eq!(logs[0], logs[1], "{context}");
            if number == 0 {
                let spec: BotSpec = "mcts:8".parse().unwrap();
                let hints = logs.map(|log| Bot::new(&game, spec, 0).choose(&log, &Limits::default()).unwrap());
                assert_eq!(hints[0], hints[1], "{context}");
            }
        }
        let asks_twice = |(one, other, _): &(Match, Match, Seat)| one.decisions_made() != other.decisions_made();
        assert!(!["mist", "hands"].contains(&name.as_str()) || pairs.iter().any(asks_twice), "{name}");
    }
}

#[test]
fn trying_moves_maps_nothing_in_the_fog() {
    let said = |opening: &str| {
        let command = format!("play chess --with fog --players random,human --opening {opening}");
        Folder::new().run_with_input(&command, "f3\nc3\nf7-f3\nf3-f4\nNf3\n").success()
    };
    let text = said("g1-f3");
    assert_eq!(text, said("b1-c3"));
    assert!(text.contains("a pawn advances one cell") && text.contains("f3 lies in fog"), "{text}");
}

#[test]
fn a_refusal_that_rests_on_a_secret_says_so_unless_that_is_meant() {
    let refusal = |condition: &str| {
        let game = format!(
            "game safe\nplayers a, b\nvar code in 1..3\nhide code from everyone\nsetup {{ set code to 2 }}\n\
             move guess(n in 1..3) {{ need {condition} because \"the safe stays shut\" }}"
        );
        let played = Match::new(from_text(&game), 0, None).unwrap();
        answer(&played, Seat(0), "guess 3")
    };
    assert!(
        refusal("n = code").contains("refused: something that a cannot see prevents it; perhaps the safe stays shut")
    );
    assert!(refusal("revealed(n = code)").contains("refused: the safe stays shut"));
}

#[test]
fn a_bot_follows_a_game_through_promotions_that_it_did_not_see() {
    let ran = Folder::new()
        .with("mist.rules", MIST)
        .run("simulate mist.rules --players mcts:16,random --games 2 --max-turns 16 --json");
    assert!(ran.success().contains("\"unfinished\":2"));
}

const TABLE: &str = "game table
players ann, bob
board square(3)
pieces guard, spy
tag bomb
mark pit for each player
cards name in [ace, king]
store deck, shown of cards
store hand of cards for each player
var code, points in 0..3 for each player
var alarm in 0..3
hide contents of deck from everyone
hide contents of hand from others
hide guard, spy, bomb, pit, code from others
let size(pile) = count of pile
let theirs = code of opponent
action tell(value) { say \"{value}\" }
action keep(value) { set my code to value }
";

/// The warnings about secrets that some clauses draw.
fn warnings(clauses: &str) -> Vec<String> {
    let game = from_text(&format!("{TABLE}{clauses}"));
    game.info().warnings.iter().map(|warning| warning.message.clone()).collect()
}

#[test]
fn what_gives_a_secret_away_draws_a_warning() {
    for (clauses, expected) in [
        (r#"move m { say "{my code}" }"#, "this text gives away `code`"),
        (r#"move m { let x = theirs + 1; tell(x) }"#, "this text gives away `code`"),
        (r#"move m { say "{if my hand has ace then 1 else 2}" }"#, "this text gives away `hand`"),
        (r#"move m { for each card in my hand { say "{card}" } }"#, "this text gives away `hand`"),
        (r#"move m(piece in mine) { say "{kind of piece}" }"#, "this text gives away `spy`"),
        (r#"move m { say "{count of my bomb}" }"#, "this text gives away `bomb`"),
        (r#"move m { if my code = 1 { say "One" } }"#, "whether this is said depends on `code`"),
        (
            r#"move m { need true; add 1 to alarm; need a1 in my pit; say "Ouch" }"#,
            "whether this is said depends on `pit`",
        ),
        ("move m { }\nafter m when theirs = 1 { tell(1) }", "whether this is said depends on `code`"),
        ("move m { if theirs = 1 { keep(1) } }\nafter keep { say \"Kept\" }", "whether this is said depends on `code`"),
        (r#"move m(x in 1..2) { keep(x); say "{x}" }"#, "this text gives away `x`, which is chosen in secret"),
        ("secret move m(x in 1..2) { }\nafter m when x = 1 { say \"Low\" }", "whether this is said depends on `x`"),
        ("move m { win(me) because \"{theirs}\" }\ninstead of finish { new_game }", "this text gives away `code`"),
        ("move m(x in 0..3) { need x = theirs }", "the list of legal moves gives away `code`"),
        ("move m(card in hand of opponent) { }", "the list of legal moves gives away `hand`"),
        ("move m(piece in enemy bomb) { }", "the list of legal moves gives away `bomb`"),
        ("move m(to in cells except pit of opponent) { }", "the list of legal moves gives away `pit`"),
        (
            "move m(to in cells) { capture(to) }\nforbid capture(victim) when victim is spy",
            "the list of legal moves gives away `spy`",
        ),
        ("move m { }\nafterwards deck has ace", "the list of legal moves gives away `deck`"),
        ("move m { if my code = 1 { choose x in 1..2; keep(x) } }", "whether this is asked depends on `code`"),
        (
            "move m { if my code = 1 { choose x in 1..2 at random; keep(x) } }",
            "whether this is asked depends on `code`",
        ),
        (
            "move m { as opponent { if my hand has ace { may play n } } }\nmove n { }",
            "whether this is asked depends on `hand`",
        ),
        (
            "move m(to in empty) { add 1 to alarm; if theirs = 1 { put spy on to } }\nforbid put(kind, to) when to is a1",
            "the list of legal moves gives away `code`",
        ),
        ("move m { pay ace from hand of opponent }", "the list of legal moves gives away `hand`"),
        ("move m(x in 1..2) { keep(x); add x to alarm }", "`x` goes into something hidden here, but everybody is told"),
        ("move m(who in players) { add hand of who to my hand }", "nobody else is told what `who` is"),
        ("move m(x in 1..2) { if x = 1 { keep(1) } else { add 1 to alarm } }", "nobody else is told what `x` is"),
    ] {
        let found = warnings(clauses);
        assert!(found.first().is_some_and(|first| first.starts_with(expected)), "{clauses}\n{found:?}");
    }
}

#[test]
fn what_is_open_or_meant_draws_none() {
    for clauses in [
        r#"move m { say "{revealed(my code)}"; if revealed(theirs = 1) { say "One" } }"#,
        r#"move m { say "{count of my hand} {size(hand of opponent)}"; if no deck { say "Empty" } }"#,
        r#"move m(word in [guard, spy]) { if word is spy { say "{word}, {bomb}" } }"#,
        r#"move m(card in my hand) { take card from my hand; add card to shown; say "{card}" }"#,
        r#"move m { for each card in my hand { add card to shown; say "{card}" } }"#,
        r#"move m { choose card in deck at random; take card from deck; add card to shown; say "{card}" }"#,
        r#"move m { say "{theirs}"; win(me) because "{my code}" }"#,
        "move m(piece in mine) { if piece has bomb { capture(piece) } }\nafter capture(victim) { say \"{victim}\" }",
        "move m(card in my hand, piece in my spy) { need my code > 0 and any hand of opponent and piece has bomb }",
        "move m(x in 0..3) { need revealed(x = theirs) }",
        "move m(x in 1..2) { deal x from deck to my hand }",
        "move m { if revealed(my code = 1) { choose x in 1..2; keep(x) } }",
        "move m { if my code = 1 { deal 1 from deck to my hand } }",
        "move m { pay ace from my hand }",
        "store left of cards in a row of 2\naction shift(card, pile) { send card from pile to shown }\n\
         move m(pile in [left, shown], card in pile) { shift(card, pile) }",
        "open move m(x in 1..2) { keep(x); add x to alarm; say \"{x}\" }",
        "move m { secretly choose who in players; add hand of who to my hand }",
    ] {
        assert_eq!(warnings(clauses), [""; 0], "{clauses}");
    }
}

#[test]
fn a_guard_that_looks_onto_anothers_board_draws_a_warning() {
    let leaks = |guard: &str| {
        let game = from_text(&format!(
            "game seas\nplayers ann, bob\nboard port square(2)\nboard sea square(2) for each player\nhide sea from others\n\
             piece ship\nmark hit\nlet is_clear(cell) = cell is empty\nopen move m {{ choose {guard}; add hit to at }}"
        ));
        game.info()
            .warnings
            .iter()
            .any(|it| it.message.starts_with("the list of legal moves gives away what lies on `sea`"))
    };
    for guard in [
        "at in enemy sea; need at is empty",
        "at in enemy sea where is_clear(at)",
        "at in enemy sea; need no (pieces and at)",
        "at in enemy sea; need at is ship",
        "at in sea of opponent; need kind of at is ship",
        "at in enemy sea and empty",
        "at in empty",
        "at in ship",
        "at in enemy",
        "at in neighbours(enemy ship)",
        "at in twin(enemy, my sea)",
        "at in port; need count of pieces > 1",
    ] {
        assert!(leaks(guard), "{guard}");
    }
    for guard in [
        "at in enemy sea except hit",
        "at in enemy sea; need revealed(at is empty)",
        "at in empty my sea",
        "at in empty and port",
        "at in enemy and my sea",
        "at in my sea where is_clear(at)",
        "piece in my ship, at in slides(piece, directions) except mine",
        "piece in mine, at in enemy neighbours(piece)",
        "at in cells except mine",
    ] {
        assert!(!leaks(guard), "{guard}");
    }
}

#[test]
fn a_choice_is_kept_however_it_reaches_a_secret() {
    let is_secret = |clauses: &str| {
        let game = from_text(&format!("{TABLE}{clauses}"));
        game.info().moves.iter().any(|declared| declared.name == "m" && declared.is_secret)
    };
    for clauses in [
        "move m(x in 1..2) { keep(x) }",
        "move m(x in 1..2) { if x = 1 { keep(1) } }",
        "move m(x in 1..2) { add 1 to alarm; need x = 1; keep(1) }",
        "move m(x in 1..2) { repeat x { add 1 to my code } }",
        "action bank(card, pile) { add card to pile }\nmove m(x in cards) { bank(x, my hand); bank(ace, shown) }",
        "move m(x in 1..2) { take x from my code }",
        "move m(x in 1..2) { }\nafter m when x = 1 { keep(1) }",
        "move m(x in 1..2) { keep(x); if x = 2 { add 1 to alarm } }",
        "move m(x in 1..2) { if x = 1 { make a1 spy } else { make b1 spy } }",
        "redefine visible as []\nmove m { choose to in empty at random; put guard on to }",
    ] {
        assert!(is_secret(clauses), "{clauses}");
    }
    for clauses in [
        "move m(x in 1..2) { if x = theirs { add 1 to my points } }",
        "move m(x in 1..2) { deal x from deck to my hand }",
        "move m(card in my hand) { take card from my hand }",
        "secret move m(x in 1..2) { keep(x) }\namend open move m",
    ] {
        assert!(!is_secret(clauses), "{clauses}");
    }
}

#[test]
fn fog_chess_draws_no_warning() {
    run("check chess --with fog --strict --games 3").success();
}
