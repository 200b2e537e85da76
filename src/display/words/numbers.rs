//! The numbers of the cells, where moves are written by them.

use game::record::notation::Alphabet;
use model::Info;

/// How the numbers run, in a sentence.
pub fn numbering(info: &Info) -> Option<String> {
    let alphabet = Alphabet::new(info);
    let [first, .., last] = alphabet.numbered_cells() else { return None };
    let (first, count, last) =
        (&info.cells[first.index()].name, info.own_cells().len(), &info.cells[last.index()].name);
    Some(format!("The cells are numbered row by row, from 1 on {first} to {count} on {last}."))
}
