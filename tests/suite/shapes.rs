//! Several boards, shapes, tiles and open tables. What a rule file can test is in `tests/cases/shapes/`.

use crate::support::{Folder, from_text, repository, run, stacked};
use houserules::{Decision, Game, Happening, Position, Random, Seat, Viewer};

#[test]
fn mistakes_are_placed_and_explained() {
    let cases = [
        ("shape s = \"X.X\"", "must be joined side to side"),
        ("shape s = \"..\"", "from 1 to 64 cells"),
        ("shape s = \"XQ\"", "but this has 'Q'"),
        ("shape s = \"XX\" showing [1, 2, 3]", "it has 2 cells, but this lists 3"),
        ("shape s with edges [p, q]", "it has 4 edges, but this lists 2"),
        ("shape s with edges [p, 1, p, q]", "a list of words, or a list of numbers"),
        ("shape s = \"XX\" with edges [p, q, p, q]", "only a tile of one cell"),
        ("shape s with edges [p, q, p, q] joining \"n-x\"", "`x` is no side"),
        ("shape s with edges [p, q, p, q] joining \"n-e\"", "edges that show different things"),
        ("piece stone\nmove m(spot for stone in empty) { lay(stone, spot) }", "`stone` has no shape"),
        ("board hexagon(3)\nshape s = \"XX\"", "two columns apart"),
        ("board square(3) for each player", "needs a name"),
        ("board other hexagon(2)", "all be of squares, or all of hexagons"),
        ("board open_squares(18)", "too large"),
        ("board open_hexagons(21)", "too large"),
        ("end when any walk(a1, neighbours(it), 40) { draw }", "at most 12 steps"),
    ];
    for (more, expected) in cases {
        let board = if more.starts_with("board") && !more.contains("other") { "" } else { "board square(3)" };
        let text = format!("game g\nplayers a, b\nmove wait {{ }}\n{board}\n{more}");
        let message = Folder::new().with("g.rules", text).run("check --games 0 g.rules").failure(1);
        assert!(message.contains(expected) && message.contains("g.rules:"), "{more}: {message}");
    }
}

#[test]
fn play_past_an_open_tables_reach_is_offered_and_then_an_error() {
    let game = from_text(
        "game g\nplayers a, b\nboard open_squares(1, 0)\npiece stone\nsetup { put stone on origin }\n\
        move grow(to in empty ahead(pieces, right)) { put stone on to }",
    );
    let grow = |state| game.apply(&state, &game.legal(&state).unwrap()[0]);
    let fault = grow(grow(game.start().unwrap()).unwrap()).unwrap_err();
    assert!(fault.message.contains("past the reach"), "{}", fault.message);

    let position: Position = serde_json::from_str(r#"{"turn": "a", "pieces": {"g1": "a stone"}}"#).unwrap();
    assert_eq!(game.start_from(&position).unwrap_err().message, "g1 lies past the reach of the open table");
}

#[test]
fn a_position_keeps_how_each_tile_lies() {
    for name in ["pentominoes", "dominoes", "waterways"] {
        let (game, mut random) = (stacked(name, &[]), Random::new(1));
        let mut state = game.start().unwrap();
        while game.view(&state, Viewer::Seat(Seat(0))).pieces.len() < 9 {
            state = game.apply(&state, &game.random_decision(&state, &mut random).unwrap()).unwrap();
        }
        let again = game.start_from(&game.position(&state)).unwrap();
        let [before, after] = [state, again].map(|state| game.view(&state, Viewer::Seat(Seat(0))).pieces);
        assert_eq!(before, after, "{name}");
    }
}

#[test]
fn every_launch_of_a_ship_looks_alike_to_the_opponent() {
    let game = stacked("battleship", &[]).plain().unwrap();
    let (start, blue) = (game.start().unwrap(), Viewer::Seat(Seat(1)));
    let seen = |launch: &Decision| {
        let (after, events) = game.apply_traced(&start, launch).unwrap();
        (game.view(&after, blue), game.visible_events(&after, &events, blue))
    };
    let launches: Vec<_> = offered(&game, game.legal(&start).unwrap(), Some("carrier")).map(|it| seen(&it.1)).collect();
    assert_eq!(launches.len(), 120);
    assert!(launches.iter().all(|launch| *launch == launches[0]));
}

#[test]
fn the_terminal_draws_boards_and_tiles() {
    for name in ["battleship --set size=7", "pentominoes", "dominoes", "waterways"] {
        let told = run(&format!("play {name} --players random,random --seed 1 --max-turns 5")).success();
        insta::assert_snapshot!(name.split(' ').next().unwrap(), told);
    }
}

/// `BATTLESHIP_GAMES=FILE` gives it more games, from `tests/data/battleship.py`.
#[test]
fn battleship_agrees_with_openspiel() {
    const SHIPS: [&str; 5] = ["carrier", "battleship", "cruiser", "submarine", "destroyer"];
    let file = std::env::var("BATTLESHIP_GAMES").map_or(repository("tests/data/battleship.txt"), Into::into);
    let game = stacked("battleship", &[]);
    let plain = game.plain().unwrap();
    for line in std::fs::read_to_string(file).unwrap().lines() {
        let (winner, steps) = line.split_once(' ').unwrap();
        let (mut state, mut plain_state) = (game.start().unwrap(), plain.start().unwrap());
        for (number, step) in steps.split(' ').enumerate() {
            let [action, digest, outcome] = step.split(':').collect::<Vec<_>>()[..] else { panic!("{step}") };
            let legal: Vec<_> = offered(&game, game.legal(&state).unwrap(), SHIPS.get(number / 2).copied()).collect();
            assert_eq!(legal.iter().map(|it| (it.0 + 1).pow(3)).sum::<u64>().to_string(), digest, "{number} of {line}");
            let action: u64 = action.parse().unwrap();
            let (_, decision) = legal.iter().find(|it| it.0 == action).unwrap();
            let (after, events) = plain.apply_traced(&plain_state, decision).unwrap();
            let sayings = events.iter().filter(|event| matches!(event.what, Happening::Said(_))).count();
            let found = events.iter().rev().find_map(|event| match event.what {
                // Every shot is called out, and a sinking after that.
                Happening::Said(_) if sayings > 1 => Some("S"),
                Happening::Marked { mark, .. } => Some(if game.info().word(mark) == "hit" { "H" } else { "W" }),
                _ => None,
            });
            assert_eq!(found.unwrap_or("-"), outcome, "{number} of {line}");
            (state, plain_state) = (game.apply(&state, decision).unwrap(), after);
        }
        let winners = game.view(&state, Viewer::Seat(Seat(0))).result.unwrap().winners;
        assert_eq!(winners.iter().map(|player| player.index().to_string()).collect::<Vec<_>>(), [winner]);
    }
}

/// The shots, or the launches of one ship, each with OpenSpiel's number for it.
fn offered<'a>(game: &'a Game, legal: Vec<Decision>, ship: Option<&'a str>) -> impl Iterator<Item = (u64, Decision)> {
    let info = game.info();
    legal.into_iter().filter_map(move |decision| {
        let cell = decision.cells().next()?.index() as u64 % 100;
        match info.placement(&decision) {
            Some(at) => (Some(info.word(at.tile)) == ship).then_some((cell + 100 * (1 + u64::from(at.turn)), decision)),
            None => Some((cell, decision)),
        }
    })
}
