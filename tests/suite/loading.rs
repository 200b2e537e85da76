//! Finding and reading a game's files.

use houserules::load::{self, GameChoice};

fn file_names(choice: &GameChoice) -> Vec<String> {
    load::recipe(choice).unwrap().files.into_iter().map(|file| file.name).collect()
}

#[test]
fn a_base_game_loads_before_the_game_and_its_includes() {
    let names = file_names(&GameChoice::named("Magic_Hats"));
    assert_eq!(names[..4], ["prelude.rules", "checkers.rules", "magic-hats.rules", "magic-hats/zotting.rules"]);
}
