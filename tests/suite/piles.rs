//! However a store is kept, as counters or as bits, and whichever program runs, piles behave alike.

use crate::native::assert_gears_agree;
use crate::programs::assert_programs_agree;
use crate::support::{from_text, stacked};
use houserules::{Game, Random, Seat, Status, Viewer};

/// It does everything with piles. `CARDS` is what its stores hold.
const EVERYTHING: &str = r#"game everything
players ann, bob
cards suit in [red, blue], rank in 1..RANKS
store deck, waste of CARDS in order
store lanes of CARDS in order in a row of 2
store hand, shelf of CARDS for each player
hide contents of deck from everyone
hide contents of hand from others
var tally in 0..999 for each player
var gone_by in 0..999
let every = [cards, cards where rank of it < 3]
setup { add every to deck; shuffle deck; for each player { deal 4 from deck to my hand } }

move take_two { deal 2 from deck to my hand }
move lay(card in my hand, to in [waste, lanes]) { send card from my hand to to }
move cover(card in my hand, to in lanes) { send card from my hand to bottom of to face down }
move shift(from in lanes, card in face_up of from, to in [waste, lanes] except from) { send upward(card, from) to to }
move reveal(pile in lanes) { turn top of pile face up }
move lift { send top 2 of waste to my hand }
move cut { send bottom 2 of waste to waste }
move mix { send waste to deck; shuffle deck }
move peek { show top of deck to me; send top of deck to bottom of deck }
move shelve(colour in suits) { send (my hand where suit of it is colour) to my shelf }
move trade { swap(my shelf, shelf of opponent) }
move buy { pay [red_1, blue_2] from my hand to shelf of opponent }
move reclaim { deal 2 from (my shelf where rank of it > 1) to my hand }
move give { choose 2 gifts in my hand; send (my hand except gifts) to my shelf }
move add_up {
  set my tally to total rank of card for each card in [my shelf, shelf of opponent except my shelf]
  for each card in my shelf and shelf of opponent { add position(card, face_up of waste) to my tally }
}
forbid lay when suit of card is suit of top of face_up of waste and any (my hand where rank of it > rank of card)
after send(card, from, to) when from in lanes and rank of card = 1 { add 1 to gone_by }
let held = count of [deck, waste, lanes(1), lanes(2), my hand, hand of opponent, my shelf, shelf of opponent]
end when held != count of every { draw }
"#;

/// A store whose words are far out of order cannot be kept as bits.
fn everything(ranks: u32, as_bits: bool) -> Game {
    let cards = if as_bits { "cards" } else { "[blue_5, blue_4, blue_3, blue_2, blue_1, cards]" };
    from_text(&EVERYTHING.replace("RANKS", &ranks.to_string()).replace("CARDS", cards))
}

#[test]
fn every_program_agrees() {
    let games = [("few", everything(3, true)), ("many", everything(35, true)), ("klondike", stacked("klondike", &[]))];
    for (name, game) in games {
        assert!(assert_programs_agree(&game, 1, 100, name) > 50, "{name}");
        assert_gears_agree(&game, 2, name);
    }
}

#[test]
fn bits_and_counters_agree_and_lose_nothing() {
    let (bits, counters) = (everything(9, true), everything(9, false));
    assert!(bits.state_size() < counters.state_size());
    let (mut ours, mut theirs, mut random) = (bits.start().unwrap(), counters.start().unwrap(), Random::new(1));
    for _ in 0..1000 {
        let position = bits.position(&ours);
        assert_eq!(position, counters.position(&theirs));
        assert_eq!(bits.odds(&ours), counters.odds(&theirs), "{position:?}");
        assert_eq!(position.result, None);
        if matches!(bits.status(&ours), Status::Decide(prompt) if prompt.starts_turn) {
            let again = bits.start_from(&position).unwrap();
            assert_eq!(bits.view(&again, Viewer::Seat(Seat(0))).piles, bits.view(&ours, Viewer::Seat(Seat(0))).piles);
            assert_eq!(bits.position(&again).state.piles, position.state.piles);
        }
        let decision = bits.random_decision(&ours, &mut random).unwrap();
        (ours, theirs) = (bits.apply(&ours, &decision).unwrap(), counters.apply(&theirs, &decision).unwrap());
    }
}

#[test]
fn a_deck_of_distinct_cards_takes_a_few_bits_for_each() {
    assert!(stacked("whist", &[]).state_size() < 500);
}

#[test]
fn a_number_of_any_thing_can_be_paid() {
    let game = "game toll\nplayers a, b\nboard square(2)\npiece big\nstore purse of [big]\n\
        setup { add 3 * big to purse }\nmove m { pay 2 big from purse }\n\
        test \"two go\" { play m; expect 1 big in purse }";
    let folder = crate::support::Folder::new().with("toll.rules", game);
    folder.run("check toll.rules --games 0").success();
    folder.run("test toll.rules").success();
}
