//! What the PDN 3.0 standard asks of a writer. It goes by the number in the `GameType` header.

use crate::record::PlayedTurn;
use crate::record::notation::{Alphabet, journey};
use model::{Cell, Decision, Info};

const TYPES_WITH_TWO_POINTS: [&str; 2] = ["20", "27"];
const CAPTURE_SIGNS: [(&str, &str); 3] = [("25", ":"), ("31", "-"), ("41", ":")];

/// A header's number, without the details of the board that may follow it.
pub fn type_number(header: &str) -> &str {
    header.split(',').next().unwrap_or_default().trim()
}

/// `None` for a game whose records are not PDN.
pub fn game_type(info: &Info) -> Option<&str> {
    info.notation.headers.get("GameType").map(|header| type_number(header))
}

pub fn scores_two_points(info: &Info) -> bool {
    game_type(info).is_some_and(|number| TYPES_WITH_TWO_POINTS.contains(&number))
}

/// A turn of captures by its two ends, and then in full, for where the ends fit another too.
pub fn capture_forms(alphabet: &Alphabet, turn: &PlayedTurn) -> Option<[String; 2]> {
    let (info, number) = (alphabet.info, game_type(alphabet.info)?);
    let made = turn.parts.iter().filter_map(|part| part.made).filter(|made| made.decision != Decision::STOP);
    let legs: Vec<(Decision, (Cell, Cell))> =
        made.map(|made| Some((made.decision, journey(info, &made.decision)?))).collect::<Option<_>>()?;
    let spot = |cell: Cell| (info.cells[cell.index()].x, info.cells[cell.index()].y);
    let way = |(from, to): (Cell, Cell)| ((spot(to).0 - spot(from).0).signum(), (spot(to).1 - spot(from).1).signum());
    let mut path = vec![legs.first()?.1.0];
    for (index, &(decision, ends)) in legs.iter().enumerate() {
        // A piece that flies on in one line is said to land just behind each piece that it takes.
        let goes_straight_on = legs.get(index + 1).is_some_and(|&(_, next)| way(next) == way(ends));
        let victim = decision.cells().nth(1).filter(|&victim| goes_straight_on && victim != ends.1);
        let behind = victim.and_then(|it| alphabet.cell_at(spot(it).0 + way(ends).0, spot(it).1 + way(ends).1));
        path.push(behind.unwrap_or(ends.1));
    }
    let sign = CAPTURE_SIGNS.iter().find(|(known, _)| *known == number).map_or("x", |(_, sign)| sign);
    let text = |cells: &[Cell]| cells.iter().map(|&cell| alphabet.cell_text(cell)).collect::<Vec<_>>().join(sign);
    Some([text(&[path[0], path[legs.len()]]), text(&path)])
}
