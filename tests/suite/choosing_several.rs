//! A choice of several things, half made: what the prompt knows of it, and that it survives a save.

use crate::support::{Folder, from_text};
use houserules::{Arg, Game, State};

const DRAFT: &str = "game draft
players ann, bob
cards suit in [red, blue], rank in 1..10
store hand, kept of cards for each player
hide contents of hand, kept from others
setup { for each player { add cards to my hand } }
move keep(3..5 some in my hand) { take some from my hand; add some to my kept }
end when me is bob { draw }";

fn after(game: &Game, texts: &[&str]) -> State {
    texts.iter().fold(game.start().unwrap(), |state, text| {
        let decision = game.legal(&state).unwrap().into_iter().find(|it| game.decision_text(it) == *text);
        game.apply(&state, &decision.unwrap()).unwrap()
    })
}

#[test]
fn five_of_twenty_are_picked_one_at_a_time_and_in_any_order() {
    let game = from_text(DRAFT);
    assert_eq!(game.legal(&after(&game, &["keep"])).unwrap().len(), 20);
    let one_way = after(&game, &["keep", "keep red_1", "keep blue_7"]);
    assert_eq!(game.legal(&one_way).unwrap().len(), 18);
    assert_eq!(one_way, after(&game, &["keep", "keep blue_7", "keep red_1"]));
}

#[test]
fn the_prompt_knows_what_is_picked_and_how_many_are_left() {
    let game = from_text(DRAFT).plain().unwrap().clone();
    assert_eq!(game.picking(&after(&game, &[])), None);
    let picking = game.picking(&after(&game, &["keep", "keep blue_7", "keep red_1"])).unwrap();
    let name = |arg: &Arg| if let Arg::Word(word) = arg { game.info().words[word.index()].as_str() } else { "" };
    assert_eq!(picking.picked.iter().map(name).collect::<Vec<_>>(), ["red_1", "blue_7"]);
    assert_eq!((picking.least, picking.most), (3, 5));
}

#[test]
fn a_half_made_choice_survives_a_save() {
    let folder = Folder::new().with("draft.rules", DRAFT);
    folder.run_with_input("play draft.rules --players human,human --save half.save", "keep\nred_1\nblue_7\n");
    let rest = "red_2\nstop\nkeep red_8 red_9 red_10\n";
    folder.run_with_input("play --resume half.save --players human,human --save whole.save", rest).success();
    let save = folder.read("whole.save");
    assert!(["keep blue_7", "keep red_2", "keep red_10"].iter().all(|pick| save.contains(pick)), "{save}");
    assert!(folder.run("replay whole.save").success().to_lowercase().contains("draw"));
}
