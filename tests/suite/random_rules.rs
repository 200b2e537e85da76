//! Writes small, well-typed games at random, to reach the corners of the compiler that no shipped game does.

use houserules::Random;

/// Each `<name>` in a pattern is filled from that name's patterns. `P` is a piece in scope, and `C` a cell.
/// The first `leaves` patterns of a name end the recursion.
const PATTERNS: &[(&str, usize, &[&str])] = &[
    (
        "board",
        13,
        &[
            "square(4)",
            "rectangle(5, 4)",
            "hexagon(3)",
            "rhombus(5)",
            "square(9)",
            "rectangle(12, 11)",
            "square(6) without [c3, d4]",
            "square(4) stacked up to 3",
            "hexagon(2) stacked up to 5",
            "square(4) stacked up to 14",
            "square(5) with links stacked up to 22",
            "square(4) with sides",
            "graph(\"a1-b1-d1-d3-d4-a4-a2-a1-b2-c3-d4, b1-b2-b3-a4, a2-b2-d3, b3-c3\")",
        ],
    ),
    ("way", 6, &["left", "right", "up_right", "down_left", "up", "down_right"]),
    (
        "ways",
        5,
        &[
            "directions",
            "forward",
            "orthogonals",
            "[<way>, <way>]",
            "(sideways or backward)",
            "(if <test> then <ways> else <ways>)",
        ],
    ),
    (
        "cell",
        3,
        &[
            "P",
            "C",
            "C",
            "ahead(<cell>, <way>)",
            "ahead(<cell>, <way>)",
            "mirror(<cell>)",
            "(if <test> then <cell> else <cell>)",
            "(if C in edges then ahead(C, <way>) else if C in dark_cells then mirror(C) else ahead(C, <way>))",
        ],
    ),
    (
        "fixed",
        12,
        &[
            "empty",
            "mine",
            "enemy",
            "pieces",
            "big",
            "small",
            "shiny",
            "spot",
            "stack",
            "edges",
            "rank(2..3)",
            "dark_cells",
        ],
    ),
    (
        "set",
        3,
        &[
            "(cells and <fixed>)",
            "(cells and <fixed>)",
            "(cells except <fixed>)",
            "(<set> and <set>)",
            "(<set> or <set>)",
            "(<set> except <set>)",
            "ahead(<set>, <ways>)",
            "ahead(<cell>, <ways>)",
            "run(<cell>, <ways>, <set>)",
            "run(<set>, <way>, <fixed>)",
            "slides(<cell>, <ways>)",
            "flood(<cell>, <set>)",
            "whole(<set>)",
            "follow(<set>, <number>)",
            "walk(<cell>, ahead(it, <ways>) and <fixed>)",
            "walk(<cell>, ahead(it, <ways>) except <fixed>, 2)",
            "within(<cell>, 2)",
            "in_lines(<set>, 2)",
            "(if <test> then <set> else <set>)",
            "(x in <set> where ahead(x, <way>) in <set>)",
            "(x in <set> where any (ahead(x, <ways>) and <set>))",
            "(x in <set> where distance(x, <cell>) < 3)",
            "(total ahead(x, <ways>) except <fixed> for each x in <set>)",
            "(x in <set> where count of run(x, <way>, <fixed>) > 1)",
            "(x in <set> where x in ahead(ahead(x, <ways>), <ways>))",
        ],
    ),
    (
        "number",
        3,
        &[
            "1",
            "2",
            "tally",
            "count of <set>",
            "rank of <cell>",
            "stack of <cell>",
            "height(<cell>)",
            "motif of <cell>",
            "(<number> + <number>)",
            "(<number> mod 3)",
            "count of bag",
            "(price of (if <test> then ore else gem) + coal of fuel of (if <test> then gem else ore))",
            "(total row of x for each x in <set>)",
        ],
    ),
    (
        "test",
        3,
        &[
            "<cell> in <fixed>",
            "<cell> not in <fixed>",
            "tally < 3",
            "<cell> in <set>",
            "any <set>",
            "(<test> and <test>)",
            "(<test> or <test>)",
            "(not <test>)",
            "<number> < <number>",
            "<number> = <number>",
            "owner of <cell> is me",
            "kind of <cell> is kind of <cell>",
            "rank of <cell> >= rank of <cell>",
            "<cell> < <cell>",
            "lines(<set>, 3)",
            "P is gone",
            "any (flood(<cell>, <set>) and <fixed>)",
            "count of ((C or ahead(C, <way>) or ahead(ahead(C, up_right), <way>)) and <fixed>) = 3",
            "no (within(C, min(1, tally)) and <fixed>)",
            "count of (<cell> or run(C, <way>, <fixed>)) >= 2",
        ],
    ),
    (
        "effect",
        14,
        &[
            "go(P, C)",
            "go(P, C)",
            "capture(<cell>)",
            "put small on <cell>",
            "add shiny to <cell>",
            "take shiny from P",
            "add spot to <cell>",
            "add stack to <cell>",
            "add 1 to tally",
            "make <cell> big",
            "give(<cell>, opponent)",
            "swap(P, <cell>)",
            "no more moves",
            "take 2 from tally",
            "if <test> { <effect> } else { <effect> }",
            "for each x in <set> and pieces by column of x { go(x, ahead(x, <way>)); <effect> }",
            "clear spot",
            "for each w in directions { if any (mine and ahead(run(C, w, enemy), w)) { give(run(C, w, enemy), me) } }",
            "send (bag where it is small) to box",
            "pay [big, big] from bag",
            "lay(bar, <cell>)",
            "if <test> { may choose s for bar turned in empty neighbours(C); if matches(s) or any matching(s) { lay(bar, s) } }",
            "tuck(P, <cell>)",
            "go(<set> and pieces, C)",
            "capture(<set> and enemy and neighbours(C))",
            "put big on <set> and neighbours(C)",
            "repeat 2 { <effect> }",
            "as opponent { <effect> }",
            "if <test> { may choose x in <set>; add spot to x; <effect> }",
            "if <test> { choose x in bag at random; take x from bag; <effect> }",
            "if <test> { choose up to 2 xs in bag; take xs from bag; <effect> }",
            "if <test> { choose 2 xs in edges and <fixed> where any (xs and <fixed>); add spot to xs }",
            "without shiny on P { if <test> { <effect> } }",
            "set stack of <cell> to <number>",
            "set tally to <number>",
            "capture(<cell>) regardless",
            "set held to P",
            "set my own to P; capture(P)",
            "if held is gone and held has shiny { restore(held, C) } else { go(held, C) }",
            "restore(own of opponent, <cell>); if P is gone { add 1 to tally }",
            "capture(P); restore(P, <cell>); add spot to P",
            "if tally < 3 { add 1 to tally; extra_turn(owner of P) } else { skip_turn(opponent) }",
        ],
    ),
    (
        "target",
        3,
        &[
            "reach(P, way)",
            "reach(P, way)",
            "ahead(ahead(P, way), way)",
            "slides(P, way)",
            "(if P is big then ahead(P, orthogonals) else reach(P, way))",
            "(neighbours(P and big) or slides(P and small, diagonals))",
        ],
    ),
    (
        "listener",
        9,
        &[
            "forbid add(item) when item is spot and tally < 2",
            "forbid take(item) when item is shiny",
            "after add(item) when item is stack { add 1 to tally }",
            "after take { add 1 to tally }",
            "instead of add(item) when item is spot and tally = 3 { take 1 from tally }",
            "must add if able",
            "must capture the most",
            "after anything(P, by: C) when C is big { add shiny to C }",
            "after jump_over(C, by: P) when <test> { <effect> }",
        ],
    ),
    ("onward", 3, &["", "", "if C is not empty and legs < 2 { add 1 to legs; then may leaps(P) }"]),
    (
        "rule",
        12,
        &[
            "after go(P, C) when <test> { <effect> }",
            "before go(P, C) when <test> { <effect> }",
            "instead of go(P, C) in second when <test> { <effect> }",
            "forbid go(P, C) when <test>",
            "after first when <test> { <effect> }",
            "must capture if able",
            "must capture if able through second",
            "redefine reach(P, way) when P has shiny as ahead(mirror(P), way)",
            "afterwards count of mine >= count of enemy - 2",
            "after capture(P) { let C = cell of P; <effect> }",
            "forbid anything(P, by: C) when P has shiny and C is big",
            "end when tally = 6 and not opponent can first { count_up }",
            "<meeting>",
            "<meeting>",
            "<meeting>",
            "<meeting>",
        ],
    ),
    (
        "meeting",
        13,
        &[
            "without shiny on enemy and neighbours(my big)",
            "without [shiny, stack] on spot or (x in shiny where any (ahead(x, <way>) and <fixed>))",
            "after capture(P) repeatedly { capture(small and neighbours(P)); set held to P }",
            "after go(P, C) repeatedly up to 3 when <test> { go(P, ahead(C, <way>)); <effect> }",
            "instead of capture(P) repeatedly up to 2 when P is big { capture(P); add spot to P }",
            "after remove(P) when P has shiny { restore(P, mirror(cell of P)); take shiny from P }",
            "forbid enter(P, C) when C in <fixed> and P is big",
            "before cross(C, by: P) when <test> { add spot to C }",
            "afterwards no (mine and spot) for the chain",
            "must use up count of enemy",
            "forbid aim(C, by: P) when C in <fixed>",
            "after hand_over(who) when tally = 1 { add 1 to tally; extra_turn(who) }",
            "must capture(P) the most by if P is big then 3 else stack of P",
            "instead of remove(P) when P has shiny { take shiny from P }",
        ],
    ),
];

const GAME: &str = "game random
players a, b
board <board>
pieces small, big
shape bar = \"X X\" showing [1, 2]
tag shiny
mark spot
tag stack up to 3
var tally in 0..6
var held in pieces
var own in pieces for each player
var legs in 0..2 for the chain
store bag of [small, big]
cards table
  | name | price | fuel   |
  | ore  | 1     | 2 coal |
  | gem  | 3     |        |
setup {
  set small of bag to 3; set big of bag to 2
  for each player { put big on rank(1) and dark_cells; put small on rank(1..2) except column(2) }
  add shiny to pieces and column(1)
}
redefine score as [count of mine, count of my big]
move first(P in my pieces) {
  choose way in directions, C in <target>
  need C is not mine or <test>
  if C is enemy { capture(C) }
  go(P, C)
  <effect>
}
move second(P in my pieces) in moves, leaps {
  choose way in forward, C in <target>
  need <test>
  <effect>
  <effect>
  <onward>
}
move third(P in my big) {
  choose C in cells
  need C in <set> and <test>
  <effect>
}
<rule>
<rule>
<rule>
";

pub fn random_rules(seed: u64) -> String {
    fill(GAME, 4, &mut Random::new(seed))
}

/// A game, and two house rules for it.
pub fn random_house_rules(seed: u64) -> [String; 3] {
    let mut random = Random::new(seed);
    let files = [GAME, "rule one {\n<rule>\n<listener>\n}\n", "rule two {\n<listener>\n<rule>\n}\n"];
    files.map(|pattern| fill(pattern, 3, &mut random))
}

fn fill(pattern: &str, depth: u32, random: &mut Random) -> String {
    let hole = PATTERNS.iter().filter_map(|entry| Some((pattern.find(&format!("<{}>", entry.0))?, entry))).min();
    let Some((start, &(name, leaves, choices))) = hole else { return pattern.into() };
    let choice = choices[random.below(if depth <= 1 { leaves } else { choices.len() } as u32) as usize];
    let filled = fill(choice, depth.saturating_sub(1), random);
    format!("{}{filled}{}", &pattern[..start], fill(&pattern[start + name.len() + 2..], depth, random))
}
