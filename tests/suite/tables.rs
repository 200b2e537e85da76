//! Tables of cards: CSV files as spreadsheets save them, cells that make no sense, and the files that travel with a game.

use crate::support::{Folder, variants};
use houserules::load::{GameChoice, Loader};
use houserules::{Game, Recipe};

const GAME: &str = "game g\nplayers a, b\ncards from \"cards.csv\"\nstore deck of cards\nstore goods of [wood, stone]\n\
    setup { add cards to deck }\n\
    move buy(card in deck where cost of card > 0 and type of card is house) { take card from deck; add needs of card to goods }\n\
    when stuck { draw }\n";
const CARDS: &str = "name,copies,cost,type,needs,text\nCafé Noir,2,3,house,\"wood, stone\",\"Say \"\"thé\"\", à côté.\"\nWell,1,0,yard,,\n";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

fn load(folder: &Folder) -> Result<Game, String> {
    let sources = Loader::confined_to(folder.path("")).sources(&GameChoice::named("g.rules"));
    sources.and_then(|sources| Game::compile(sources.recipe)).map_err(|errors| errors.to_string())
}

fn with_sheet(sheet: impl AsRef<[u8]>) -> Folder {
    Folder::new().with("g.rules", GAME).with("cards.csv", sheet)
}

/// Each card's name, title, copies and cells, in small letters.
fn printed(game: &Game) -> String {
    let cards = game.info().equipment.cards.iter().map(|card| {
        let fields: Vec<_> = card.fields.iter().map(|field| format!("{} {:?}", field.name, field.value)).collect();
        format!("{} ({}) x{}: {}", game.info().words[card.word.index()], card.title, card.copies, fields.join(", "))
    });
    cards.collect::<Vec<_>>().join("\n").to_lowercase()
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let wanted = "café_noir (café noir) x2: cost number(3), type word(\"house\"), needs words([\"wood\", \"stone\"]), \
        text text(\"say \\\"thé\\\", à côté.\")\nwell (well) x1: cost number(0), type word(\"yard\")";
    let row = "Café Noir;2;3;house;wood, stone;\"Say \"\"thé\"\", à côté.\"";
    let semicolons = format!("name;copies;cost;type;needs;text\n{row}\nWell;1;0;yard;;\n");
    let mut forms = variants(CARDS);
    forms.extend([
        ("Windows-1252", semicolons.chars().map(|letter| letter as u8).collect()),
        ("tabs", semicolons.replace(';', "\t").into()),
        ("a title", format!("sep=;\nMy cards, version 2\n\nBy;me\n{semicolons}").into()),
        (
            "empty rows and columns",
            semicolons.lines().map(|line| format!(";{line};;\n;;;\n\n")).collect::<String>().into(),
        ),
        ("totals and a note", format!("{CARDS}Total,3,3,,,\n\nPrinted: today\n").into()),
        ("capitals", CARDS.to_uppercase().into()),
        ("spaces", CARDS.replace(",\"", ",  \"").replace(",2,", " , 2 ,").into()),
        ("a line break in a list", CARDS.replace("wood, stone", "wood\nstone").into()),
        ("dressed numbers", CARDS.replace(",2,3,", ",2.0,$3.00,").replace("copies", "Qty").into()),
        ("no last newline", CARDS.trim_end().trim_end_matches(',').into()),
    ]);
    for (form, bytes) in forms {
        assert_eq!(load(&with_sheet(bytes)).map(|game| printed(&game)).as_deref(), Ok(wanted), "{form}");
    }
}

#[test]
fn a_cell_that_makes_no_sense_is_placed() {
    for (row, wanted) in [
        ("Hut,1,three,house,,", "row 5, column `cost`: `three` is not a whole number"),
        ("Hut,1,2.5,house,,", "row 5, column `cost`: `2.5` is not a whole number"),
        ("Hut,1,\"1,200\",house,,", "row 5, column `cost`: `1,200` is not a whole number"),
        ("Hut,-1,1,house,,", "row 5, column `copies`: `-1` is not a number of copies"),
        ("Hut,1,1,#REF!,,", "row 5, column `type`: `#REF!` is not one word"),
        ("Hut,1,1,deck,,", "row 5, column `type`: `deck` means something else"),
        ("WELL,1,1,house,,", "row 5, column `name`: the name `well` is taken"),
        (",1,1,house,,", "row 5, column `name`: this card has no name"),
        ("Houses\nHut,1,1,house,,", "row 5, column `name`: this row has a name and nothing else"),
        ("Joker", "row 5, column `name`: this row has a name and nothing else"),
        ("Total,9,9,,,", "row 5, column `name`: this row may be a card, or totals"),
        ("Hut,1,1,house,,One, two", "row 5, column 7: this cell has no heading"),
        ("Hut,1,1,house,,\"One\nShed,1,1,house,,", "row 5, column 6: this quote is never closed"),
    ] {
        let error = load(&with_sheet(format!("{CARDS}\n{row}\n"))).err().unwrap_or_default();
        assert!(error.contains(wanted) && error.contains("cards.csv:5:"), "{row}: {error}");
        assert_eq!(error.matches("error: ").count(), 1, "{error}");
    }
}

#[test]
fn a_table_reaches_only_its_own_folder() {
    for (path, wanted) in [
        ("../cards.csv", "lies outside the folder"),
        ("/cards.csv", "lies outside the folder"),
        ("g.rules", "is not a CSV file"),
        ("card.csv", "did you mean cards.csv?"),
    ] {
        let error = load(&with_sheet(CARDS).with("g.rules", GAME.replace("cards.csv", path))).err().unwrap_or_default();
        assert!(error.contains(wanted) && error.contains("g.rules:3:12"), "{error}");
    }
    let error = load(&with_sheet(b"PK\x03\x04\0\0")).err().unwrap_or_default();
    assert!(error.contains("it is not a CSV file"), "{error}");
}

#[test]
fn a_save_holds_the_sheet_and_the_pictures() {
    let sheet = CARDS.replace("text\n", "text,Picture\n").replace("yard,,", "yard,,,Art\\Well.PNG");
    let folder = Folder::new().with("g.rules", GAME).with("g/cards.csv", sheet);
    assert!(load(&folder).err().unwrap().contains("row 3, column `Picture`: there is no file"));
    folder.write("art/well.png", "no picture");
    assert!(load(&folder).err().unwrap().contains("it is not a PNG, JPEG, WebP or SVG picture"));
    folder.write("art/well.png", PNG);
    folder.run("play g.rules --players random,random --save g.save").success();

    let elsewhere = Folder::new().with("g.save", folder.read("g.save"));
    assert!(elsewhere.run("replay g.save").success().contains("Café Noir"));
    let played = houserules::record::Save::read("g.save", &elsewhere.read("g.save")).unwrap().played;
    let picture = played.game().info().equipment.cards[1].picture.clone().unwrap();
    assert_eq!((picture.media_type, &*picture.bytes), ("image/png", PNG));
}

#[test]
fn a_card_shows_what_a_house_rule_has_changed_for_good() {
    let mut recipe: Recipe = load(&with_sheet(CARDS)).unwrap().recipe().clone();
    let text = "redefine cost(card) when card is well as 7\nredefine cost(card) when no goods as 9\n\
        redefine copies(card) as 2 * usual\nredefine text(card) when card is well as \"Drink.\"";
    recipe.files.push(houserules::SourceFile { name: "more.rules".into(), text: text.into() });
    let printed = printed(&Game::compile(recipe).unwrap());
    assert!(printed.contains("x4: cost number(3),"), "{printed}");
    assert!(printed.ends_with("x2: cost number(7), type word(\"yard\"), text text(\"drink.\")"), "{printed}");
}

#[test]
fn fmt_lines_a_table_up() {
    let written = "game g\ncards table | name|text\n|--|--|\n# odd\n|木|a \\| b   | # why\n |Long Name\n";
    let tidy = "game g\ncards table\n  | name      | text   |\n  |-----------|--------|\n  # odd\n  | 木        | a \\| b | # why\n  | Long Name |        |\n";
    assert_eq!(houserules::internal::format(written).as_deref(), Ok(tidy));
    assert_eq!(houserules::internal::format(tidy).as_deref(), Ok(tidy));
}

#[test]
fn new_writes_a_card_game_with_its_sheet() {
    let folder = Folder::new();
    assert!(folder.run("new wild-wood --template cards").success().contains("wild-wood.rules and wild-wood.csv"));
    folder.run("test wild-wood.rules").success();
    folder.run("check --strict --effort 300 wild-wood.rules").success();
    folder.run("fmt --check").success();

    folder.write("mine.csv", "kept");
    folder.run("new mine --template cards").failure(1);
    assert!(folder.read("mine.csv") == "kept" && !folder.path("mine.rules").exists());
}
