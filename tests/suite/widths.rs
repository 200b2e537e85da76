//! Tall stacks and large boards, whose sets are wide: their short cuts give what the long way does.

use crate::native::assert_gears_agree;
use crate::programs::assert_programs_agree;
use crate::support::from_text;
use houserules::Random;
use houserules::internal::compile_with_calls;

/// It has each way to move pieces between stacks, and names for pieces that must follow them.
const HEAPS: &str = "game heaps
players a, b
pieces flat, tall
tag shiny
var held in pieces
var last in cells
setup { for each player { repeat 3 { put flat on rank(1) and edges }; put tall on rank(1..2) and edges } }
let above(stone) = count of (other in stack(cell of stone) where other < stone)
action carry(pieces_moved, to) { go(pieces_moved, to) }
move spread(piece in mine and cells, way in orthogonals, lifted in 1..min(3, height(piece))) {
  choose to in ahead(piece, way)
  need height(to) != 2
  go(stack(piece) where above(it) < lifted, to)
  set last to to
  add shiny to piece
}
move split(piece in my shiny, to in neighbours(cell of piece)) {
  set held to piece
  go(stack(cell of piece) where it <= piece, to)
}
move dig(piece in my shiny, to in corners) { go(stack(piece) where it > piece, to); take shiny from piece }
move heap(to in edges) { need height(to) < 2; go(my flat and stack(neighbours(to)), to) }
move shove(piece in my tall and cells) {
  choose to in neighbours(piece) where height(to) >= 1
  go(stack(piece), to)
  if piece in edges { make piece flat }
}
move climb(piece in my flat and cells, to in neighbours(piece)) { need height(to) = height(piece) + 1; go(piece, to) }
move skim(piece in my tall, to in corners, most in 1..2) {
  need height(piece) > height(to)
  go(stack(piece) where count of (other in stack(piece) where other <= it) <= most, to)
}
move sink(piece in my shiny) { tuck(piece, last) }
move pull(piece in my tall) { carry(piece, last); add shiny to piece }
move cull(piece in my shiny) { set held to piece; remove(piece) }
move revive(to in corners) { need held is gone; restore(held, to) }
move drop(to in corners) { need count of pieces < 50; put tall on to }
end when count of (cell in cells where height(cell) > 4) > 9 { draw }
end when (total height(top) for each top in mine and cells) > 70 { win(me) }
";

#[test]
fn both_programs_and_native_code_move_stacks_alike() {
    let boards = [
        "square(4) stacked up to 5",
        "square(5) stacked up to 6",
        "square(4) with links stacked up to 12",
        "rectangle(3, 23) stacked up to 5",
        "hexagon(3) stacked up to 40",
        "square(5) stacked up to 44",
    ];
    for (place, board) in boards.into_iter().enumerate() {
        let game = from_text(&format!("{HEAPS}board {board}"));
        let game = if place % 2 == 0 { game } else { compile_with_calls(game.recipe().clone()).unwrap() };
        assert!(assert_programs_agree(&game, 1, 50, board) > 10, "{board}");
        assert_gears_agree(&game, 3, board);
    }
}

#[test]
fn heights_and_the_top_few_of_a_stack_need_no_loop_and_no_whole_sets() {
    let game = from_text(
        "game g\nplayers a, b\nboard square(5) stacked up to 40\npiece stone\n\
        let above(one) = count of (other in stack(one) where other < one)\n\
        move place(to in cells) { need height(to) < 2; put stone on to }\n\
        move climb(piece in mine and cells, to in neighbours(piece)) { need height(to) <= height(piece) + 1; go(piece, to) }\n\
        move lift(piece in mine and cells, way in orthogonals, lifted in 1..4) {\n\
        choose to in ahead(piece, way); need lifted <= height(piece); go(stack(piece) where above(it) < lifted, to) }",
    );
    let listing = game.listing();
    assert!(listing.contains("; 1024 bits to a set") && !listing.contains("Next"), "{listing}");
    assert_eq!(game.program().offer_width, 1);
}

#[test]
fn floods_and_rays_on_a_large_board_reach_what_single_steps_do() {
    let rules = "game g\nplayers a, b\npiece stone\nmark wet\nvar last in cells\nvar other in cells\n\
        setup { put stone on dark_cells except rank(3..4) }\n\
        move flip(to in cells) { if to is empty { put stone on to } else { remove(to) }; set other to last; set last to to }\n\
        let differ(one, another) = any (one except another) or any (another except one)\n\
        action check(start, open, some_ways) {\n\
          clear wet; add wet to start and open\n\
          repeat 2000 while any (ahead(wet, some_ways) and open except wet) { add wet to ahead(wet, some_ways) and open }\n\
          if differ(wet, flood(start, open, some_ways)) { win(me) }\n\
        }\n\
        after turn {\n\
          check(row(1), cells and pieces, directions); check(last, empty or rank(5), forward or sideways)\n\
          for each way in directions {\n\
            if differ(sight(last or other, way), sight(last, way) or sight(other, way)) { win(me) }\n\
            if differ(run(last or other, way, pieces), run(last, way, pieces) or run(other, way, pieces)) { win(me) }\n\
          }\n\
        }\n";
    for board in ["square(13)", "square(25)", "rectangle(70, 7)", "hexagon(12)", "square(12) stacked up to 4"] {
        let game = from_text(&format!("{rules}board {board}"));
        let (start, mut runner) = (game.start().unwrap(), game.runner());
        assert_eq!(runner.playout_from(&start, &mut Random::new(1), 150).unwrap().turns, 150, "{board}");
    }
}
