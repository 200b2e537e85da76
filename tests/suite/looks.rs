//! `look`, `layout` and `highlight`, and what is drawn with none of them.

use crate::support::{Folder, run};

const CARDS: &str = "game g
    players ann, bob
    cards suit in [clubs, hearts], rank in 1..3
    store stock, waste of cards
    store hand of cards for each player
    setup { add [clubs_1, clubs_2] to stock; add [hearts_1, hearts_2] to waste; add clubs_3 to my hand }
    move wait { }
";

fn drawn(rules: &str) -> String {
    Folder::new().with("g.rules", rules).run("render g.rules").success()
}

/// Where something that can be clicked lies.
fn centre(svg: &str, name: &str) -> Option<(f32, f32)> {
    let parts: Vec<&str> = svg.split_once(&format!(r#"data-cell="{name}" data-x="#))?.1.splitn(5, '"').collect();
    parts[1].parse().ok().zip(parts[3].parse().ok())
}

fn highlighted(svg: &str) -> Vec<&str> {
    svg.split(r#"class="highlight" data-cell=""#).skip(1).filter_map(|part| part.split('"').next()).collect()
}

#[test]
fn a_board_with_only_marks_is_a_plain_grid_until_it_says_otherwise() {
    let rules = "game g\nplayers a, b\nboard square(2)\nmark hit\nmove fire(at in cells) { add hit to at }";
    assert_eq!(drawn(rules).matches("<ellipse").count(), 0);
    assert_eq!(drawn(&rules.replace("square(2)", "square(2) drawn as pits")).matches("<ellipse").count(), 4);
}

#[test]
fn no_two_kinds_or_players_look_the_same_and_a_colour_s_name_gives_it() {
    let svg = drawn(
        "game g\nplayers black, other\nboard rectangle(5, 1)\npieces pawn, king, knight, red_flag\nmove wait { }
        setup { put pawn on a1; put king on b1; put knight on c1; put red_flag on d1; as other { put pawn on e1 } }",
    );
    assert!(svg.contains(">K</text>") && svg.contains(">Kn</text>"), "{svg}");
    let piece = |cell: &str| svg.lines().find(|line| line.contains(&format!(r#""piece" data-cell="{cell}""#))).unwrap();
    assert!(piece("d1").contains("#d73a31") && piece("a1").contains("#333036") && !piece("e1").contains("#333036"));
}

#[test]
fn the_layout_says_where_piles_lie_and_a_look_how() {
    let svg = drawn(&format!("{CARDS}layout [waste], [gap, stock]\nlook stock, waste stacked"));
    let (waste, stock) = (centre(&svg, "waste:hearts_2").unwrap(), centre(&svg, "stock:clubs_2").unwrap());
    assert!(waste.1 + 88.0 < stock.1 && waste.0 < stock.0);
    assert_eq!(centre(&svg, "stock:clubs_1"), None);

    let svg = drawn(&format!("{CARDS}look stock fanned down\nlook waste counted"));
    let [under, over] = ["stock:clubs_1", "stock:clubs_2"].map(|name| centre(&svg, name).unwrap());
    assert_eq!((over.0 - under.0, over.1 - under.1), (0.0, 22.0));
    assert!(!svg.contains("waste:hearts") && svg.contains("<title>waste: 2</title>"));
}

#[test]
fn a_look_that_would_do_nothing_is_refused() {
    for (line, message) in [
        ("look stock held", "only a store that is `for each player` can be held"),
        ("look ann fanned", "only a store can be held, fanned"),
        ("look stock outlined", "only a region can be outlined"),
        ("look stock stacked spread", "cannot go with"),
        ("look stock on waste", "only a move can be made `on` a pile"),
        ("look board symbol \"x\"", "the board takes only a `color`"),
        ("layout [stock], [stock]", "can lie in only one place"),
        ("layout [ann]", "has no place of its own"),
        ("layout [stok]", "stock"),
    ] {
        let said = Folder::new().with("g.rules", format!("{CARDS}{line}")).run("render g.rules").failure(1);
        assert!(said.contains(message), "{line}: {said}");
    }
}

#[test]
fn check_is_marked_on_the_king_and_territory_at_the_end() {
    assert_eq!(highlighted(&run("render chess --opening 'e4; f6; Qh5'").success()), ["e8"]);
    let go = |moves: &str| run(&format!("render go --set size=3 --opening 'b1; pass; b2; pass; b3{moves}'")).success();
    assert!(highlighted(&go("")).is_empty());
    assert_eq!(highlighted(&go("; pass; pass")), ["a1", "c1", "a2", "c2", "a3", "c3"]);
}

#[test]
fn a_highlight_gives_no_secret_away() {
    let rules = "game g\nplayers a, b\nboard square(2)\nmark trap\nhide trap from everyone
        setup { add trap to a1 }\nmove wait { }\nhighlight trap when me is a as \"Trap\"";
    let folder = Folder::new().with("g.rules", rules);
    assert!(highlighted(&folder.run("render g.rules --as a").success()).is_empty());
    assert_eq!(highlighted(&folder.run("render g.rules --secrets").success()), ["a1"]);
}

#[test]
fn points_have_the_near_player_s_numbers_and_a_home() {
    let first_number = |player: &str| {
        let svg = run(&format!("render backgammon --as {player} --seed 1")).success();
        assert!(svg.contains("White's home") && svg.matches(r#"class="number""#).count() == 24);
        svg.split(r#"class="number""#).nth(1).and_then(|part| part.split(['>', '<']).nth(1)).map(str::to_owned)
    };
    assert_eq!([first_number("white"), first_number("black")], [Some("12".into()), Some("13".into())]);
}

#[test]
fn a_card_s_picture_is_an_image_of_its_own_size_that_is_written_once() {
    let rules = "game g\nplayers ann\ncards table\n| name | copies | picture |\n| Sun | 2 | sun.svg |
        store row of cards\nlook row fanned\nsetup { add cards to row }\nmove wait { }";
    let sun = r#"<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>"#;
    let svg = Folder::new().with("g.rules", rules).with("sun.svg", sun).run("render g.rules").success();
    assert_eq!((svg.matches("<use ").count(), svg.matches("data:image/svg+xml;base64,").count()), (2, 1));
    assert!(svg.contains(r#"width="57" height="67" preserveAspectRatio"#) && !svg.contains("<script"), "{svg}");
}
