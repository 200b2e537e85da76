//! A game's CSV file and pictures go wherever its rules do.

use super::client::Served;
use crate::support::Folder;
use serde_json::json;

const GAME: &str = "game wells\nplayers a, b\ncards from \"cards.csv\"\nstore deck of cards\nvar spent in 0..99\n\
    setup { add cards to deck }\nmove buy(card in deck) { add cost of card to spent }\n";
const CARDS: &[u8] = b"name;cost;picture\nCaf\xe9;3;art/well.png\nWell;1;art/well.png\n";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

fn served() -> Served {
    let folder = Folder::new().with("served/sub/Wells_2.rules", GAME).with("served/sub/Wells_2/cards.csv", CARDS);
    Served::new(folder.with("served/sub/art/well.png", PNG))
}

#[test]
fn a_shared_game_arrives_with_its_files() {
    let request = json!({ "choice": { "game": "sub/Wells_2.rules" }, "drafts": {} });
    let (parcel, friend) = (served().as_owner("workshop/share", request).json(), Served::new(Folder::new()));
    let received = friend.as_owner("receive", parcel.clone()).json();
    assert!(received["warning"].is_null(), "{received}");
    let game = received["choice"]["game"].as_str().unwrap();
    let picture = friend.folder.path("served").join(game).with_file_name("art/well.png");
    assert_eq!(std::fs::read(picture).unwrap(), PNG);
    friend.table(game, ["here", "here"]).play("buy café");

    let mut stray = parcel;
    stray["files"]["../cards.csv"] = json!("name\nOut\n");
    friend.as_owner("receive", stray).is_refused(422, "../cards.csv");
}

#[test]
fn the_workshop_edits_the_sheet_of_a_game_and_of_its_save() {
    let served = served();
    let fresh = served.table("sub/Wells_2.rules", ["here", "here"]);
    fresh.play("buy well");
    let name = "sub/Wells_2/cards.csv";
    for (host, card) in [(served.resume(&fresh.save()), "Hut"), (fresh, "Shed")] {
        let file = host.file(name);
        let text = format!("{}{card};2;\n", file["text"].as_str().unwrap());
        let broken = json!({ "drafts": { name: text.replace(";2;", ";two;") }, "text": "" });
        assert_eq!(host.ask("workshop/check", broken).json()["problems"][0]["place"]["file"], name);
        host.ask("workshop/save", json!({ "name": name, "text": text, "stamp": file["stamp"] })).json();
        host.ask("workshop/apply", json!({ "drafts": {} })).json();
        host.play(&format!("buy {}", card.to_lowercase()));
    }
    assert!(served.folder.read(&format!("served/{name}")).starts_with("\u{feff}name;cost;picture\nCafé;"));
}

#[test]
fn a_save_plays_on_where_its_files_are_not() {
    let (served, friend) = (served(), Served::new(Folder::new()));
    let host = friend.resume(&served.table("sub/Wells_2.rules", ["here", "here"]).save());
    host.ask("workshop/apply", json!({ "drafts": {} })).json();
    friend.restart(|| {});
    host.play("buy café");
}
