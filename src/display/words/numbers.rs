//! The numbers of the cells, where moves are written by them.

use crate::picture::BoardLayout;
use game::record::notation::Alphabet;
use model::Info;

/// From a cell's centre to its number, which sits in the corner that no piece covers.
const OFFSET: (f32, f32) = (-28.0, -19.0);

/// A board's picture, with each cell's number on it.
pub fn with_cell_numbers(info: &Info, svg: String, is_flipped: bool) -> String {
    let (alphabet, layout) = (Alphabet::new(info), BoardLayout::new(info, is_flipped));
    let label = |(index, &cell): (usize, _)| {
        let (x, y) = layout.centre(cell);
        format!(r#"<text x="{}" y="{}">{}</text>"#, x + OFFSET.0, y + OFFSET.1, index + 1)
    };
    let labels: String = alphabet.numbered_cells().iter().enumerate().map(label).collect();
    let Some((board, _)) = svg.rsplit_once("</svg>").filter(|_| !labels.is_empty()) else { return svg };
    format!(
        r##"{board}<g class="numbers" font-size="10" font-weight="600" text-anchor="start" fill="#24201c" pointer-events="none">{labels}</g></svg>"##
    ) + "\n"
}

/// How the numbers run, in a sentence.
pub fn numbering(info: &Info) -> Option<String> {
    let alphabet = Alphabet::new(info);
    let [first, .., last] = alphabet.numbered_cells() else { return None };
    let (first, count, last) =
        (&info.cells[first.index()].name, info.own_cells().len(), &info.cells[last.index()].name);
    Some(format!("The cells are numbered row by row, from 1 on {first} to {count} on {last}."))
}
