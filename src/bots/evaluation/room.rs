//! The open cells that each of two players would walk to first. No sum over the pieces gives it.

use machine::interpreter::Set;
use machine::program::Program;

pub fn can_be_measured(program: &Program) -> bool {
    program.board.width <= 4 && program.board.graph.is_none() && program.schema.owners.len() == 2
}

/// How many cells hold neither a piece nor a mark.
pub fn open_cells(program: &Program, words: &[u64]) -> u32 {
    (0..program.board.width).map(|word| open_word(program, words, word).count_ones()).sum()
}

pub fn of_each_player(program: &Program, words: &[u64]) -> [u32; 2] {
    match program.board.width {
        1 => flood::<1>(program, words),
        2 => flood::<2>(program, words),
        _ => flood::<4>(program, words),
    }
}

fn open_word(program: &Program, words: &[u64], word: usize) -> u64 {
    let planes = program.schema.marks.iter().flat_map(|mark| &mark.planes);
    planes.fold(program.board.all.words()[word] & !words[word], |open, plane| open & !words[plane.register + word])
}

fn flood<const W: usize>(program: &Program, words: &[u64]) -> [u32; 2] {
    let mut open = Set::<W>(std::array::from_fn(|word| open_word(program, words, word)));
    let mut fronts = [0, 1].map(|player| Set::<W>::read(words, program.schema.owners[player].register));
    let mut rooms = [0; 2];
    while (fronts[0] | fronts[1]).any() {
        let mut next = [Set::EMPTY; 2];
        for stride in program.board.strides.iter().filter(|stride| stride.amount != 0) {
            let landings = Set::read(stride.landings.words(), 0) & open;
            next = [0, 1].map(|player| next[player] | fronts[player].rotate(stride.amount.into()) & landings);
        }
        rooms[0] += (next[0] & !next[1]).count();
        rooms[1] += (next[1] & !next[0]).count();
        (open, fronts) = (open & !(next[0] | next[1]), next);
    }
    rooms
}
