//! Graphs, links, stacks, points, cards, dice and fog, in the terminal and as SVG.

use crate::support::Folder;
use insta::assert_snapshot;

const ROADS: &str = r#"game roads
    players red, blue
    board graph("a1-c1-b3-a1") with links
    pieces town
    mark road for each player
    region capital = b3
    setup { put town on a1 }
    move build(way in links) { add my road to way }"#;

const WALLS: &str = r#"game walls
    players red, blue
    board rectangle(2, 1) with sides
    pieces pawn, gate
    mark wall, moat
    setup { put pawn on a1; put gate on b1e; add wall to a1e; add moat to a1n }
    move build(side in links) { add wall to side }"#;

const TOWERS: &str = r#"game towers
    players white, black
    board rectangle(2, 1) stacked up to 4
    pieces flat, cap
    setup { put cap on a1; as black { put flat on a1 }; put flat on a1 }
    move wait { }"#;

const RACE: &str = r#"game race
    players white, black
    board rectangle(3, 2) stacked up to 9 drawn as points
    piece man
    region tray = c1
    store dice of 1..6 as dice
    setup { repeat 6 { put man on a1 }; as black { put man on b2 }; add [2, 5] to dice }
    move wait { }"#;

const PARLOUR: &str = r##"game parlour
    players ann, bob, cat
    team allies = [ann, cat]
    cards suit in [hearts, cups, stars], rank in [ten, queen]
    store deck of cards
    store hand of cards for each player
    hide contents of deck from everyone
    hide contents of hand from others
    var stake in 0..9 = 2
    var passes in 0..9 = 1 as bookkeeping
    look hand held
    look stars symbol "<" color "#0000cc"
    setup {
      add [ten_of_cups, ten_of_hearts] to deck
      add [queen_of_hearts, queen_of_cups, ten_of_stars] to my hand
      as bob { add queen_of_stars to my hand }
    }
    move wait { }"##;

const SMALL_GAMES: [(&str, &str); 5] =
    [("roads", ROADS), ("walls", WALLS), ("towers", TOWERS), ("race", RACE), ("parlour", PARLOUR)];

/// The last board that the first player is shown.
fn last_board(folder: &Folder, arguments: &str, input: &str) -> String {
    let transcript = folder.run_with_input(&format!("play {arguments} --seed 1"), input).success();
    let blocks: Vec<&str> = transcript.split("\n\n").collect();
    let start = blocks[..blocks.len() - 1].iter().rposition(|block| block.contains('>') || block.contains("`help`"));
    blocks[start.unwrap() + 1..blocks.len() - 1].join("\n\n")
}

#[test]
fn the_shipped_games_in_the_terminal() {
    let sessions = [
        ("nine-mens-morris --players human,human", "a1\nd2\n"),
        ("dots-and-boxes --players human,human", "a1s\na1w\na1n\na1e\nb2n\n"),
        ("go --set size=5 --players human,human", "c3\nd4\n"),
        ("backgammon --players human,random", ""),
        ("lasca --players human,human", "c3-d4\ne5xc3\nb2xd4\n"),
        ("kuhn-poker --players human,random", ""),
        ("kuhn-poker --players human,human", "bet\ncall\n"),
        ("goofspiel --players human,random", "7\n"),
        ("whist --players human,random,random,random", ""),
        ("chess --with fog --players human,random", "e4\n"),
    ];
    let drawn = sessions.map(|(game, input)| format!("{game}\n{}\n", last_board(&Folder::new(), game, input)));
    assert_snapshot!(drawn.join("\n"));
}

#[test]
fn small_games_in_the_terminal() {
    let drawn = SMALL_GAMES.map(|(name, rules)| {
        let players = if name == "parlour" { "human,random,random" } else { "human,human" };
        let input = if name == "roads" { "a1e\n" } else { "" };
        last_board(&Folder::new().with("game.rules", rules), &format!("game.rules --players {players}"), input)
    });
    assert_snapshot!(drawn.join("\n\n"));
}

#[test]
fn small_games_as_svg() {
    for (name, rules) in SMALL_GAMES {
        let flags = match name {
            "parlour" => "--as ann",
            "roads" => "--opening a1e",
            _ => "",
        };
        assert_snapshot!(
            name,
            Folder::new().with("game.rules", rules).run(&format!("render game.rules {flags}")).success()
        );
    }
}

#[test]
fn a_picture_tells_the_variables_that_matter_to_players() {
    let rules = "game g\nplayers a, b\nboard square(1)\npiece man\nvar gold in 0..9 = 3 for each player\n\
        var turns in 0..9 = 4 as bookkeeping\nvar mood in 0..9 = 5\nlook mood hidden\n\
        redefine payoff as 2 * usual\nmove boast { win(me) }";
    let svg = Folder::new().with("g.rules", rules).run("render g.rules --opening boast").success();
    let captions = svg.split("class=\"caption\"").skip(1).filter_map(|part| part.split(['>', '<']).nth(1));
    let captions: Vec<String> = captions.map(|caption| caption.replace("&#39;", "'")).collect();
    assert_eq!(captions, ["a's gold: 3", "b's gold: 3", "payoff: a +2, b -2"]);
}

#[test]
fn stones_sit_on_the_crossings() {
    let svg = Folder::new().run("render go --set size=3 --opening a1").success();
    assert!(svg.contains(r#"d="M26 86L56 86M26 86L26 56"#), "{svg}");
    assert!(svg.contains(r#"<g class="piece" data-cell="a1" transform="translate(26 86)">"#));
}

#[test]
fn a_card_is_typed_as_it_is_shown() {
    let folder = Folder::new()
        .with("game.rules", PARLOUR.replace("move wait { }", "move drop(card in my hand) { take card from my hand }"));
    for typed in ["Q♥", "qh", "queen_of_hearts"] {
        let board = last_board(&folder, "game.rules --players human,random,random", &format!("{typed}\n"));
        assert!(board.contains("Ann's hand: queen_of_cups 10<"), "{board}");
    }
}

#[test]
fn heat_maps_count_links_and_whole_stacks() {
    let map = |game: &str| {
        let folder = Folder::new();
        folder.run(&format!("simulate {game} --players random --games 4 --report a.html")).success();
        folder
            .read("a.html")
            .split_once("heat map of the board")
            .map(|(_, rest)| rest.split("</svg>").take(1).collect::<String>())
    };
    let boxes = map("dots-and-boxes --set size=1").unwrap();
    assert!(boxes.contains("<title>a1n</title>") && boxes.matches(">1.00<").count() == 5, "{boxes}");
    assert!(!map("lasca").unwrap().contains("_2"));
    assert_eq!(map("kuhn-poker"), None);
}
