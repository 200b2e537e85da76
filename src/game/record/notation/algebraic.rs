//! Works out which cells a move such as `Nf3` or `e1h1` means in the present position.

use super::fit::journey;
use super::lettered::Algebraic;
use super::typed::{TypedWord, WordKind};
use super::{Alphabet, Misread, standard_forms};
use crate::Viewer;
use crate::record::Match;
use model::{Cell, ClauseRole, Decision, Happening};

/// The words with a first one that is algebraic turned into two cells. If the move is not legal, they are those of the
/// piece that came nearest to it, so that the refusal can be explained.
///
/// Unless `is_strict`, a lone cell may also be where a lettered piece goes, and `bc4` a move of a kind with the letter B.
pub fn spell_out(
    played: &Match,
    legal: &[Decision],
    words: &[TypedWord],
    is_strict: bool,
) -> Result<Vec<TypedWord>, Misread> {
    let (game, info) = (played.game(), played.game().info());
    let (Some((first, rest)), Some(prompt), Some(_)) =
        (words.split_first(), played.prompt(), &info.notation.unlettered)
    else {
        return Ok(words.to_vec());
    };
    let typed = match first.kind {
        WordKind::Algebraic(typed) => typed,
        WordKind::Cell(to) if rest.iter().all(|word| word.cell().is_none()) => {
            Algebraic { kind: None, column: None, row: None, to }
        }
        _ => return Ok(onto_partner(played, legal, words).unwrap_or_else(|| words.to_vec())),
    };
    let (alphabet, view) = (Alphabet::new(info), played.view(Viewer::Seat(prompt.seat)));
    let starts = |typed: Algebraic, decision: &Decision| {
        let (from, _) = journey(info, decision).filter(|&(_, to)| to == typed.to)?;
        view.pieces.iter().any(|piece| piece.cell == from && typed.is_made_by(&alphabet, piece)).then_some(from)
    };
    let in_lower_case = typed.column.filter(|_| typed.kind.is_none() && !is_strict).and_then(|it| alphabet.kind(it));
    let readings =
        [typed].into_iter().chain(in_lower_case.map(|it| Algebraic { kind: Some(it), column: None, ..typed }));
    let spelled = |from: Cell| {
        let word = |cell: Cell, joint| TypedWord { kind: WordKind::Cell(cell), text: alphabet.cell_text(cell), joint };
        [word(from, None), word(typed.to, Some('-'))].into_iter().chain(rest.iter().cloned()).collect()
    };
    for typed in readings {
        let origins: Vec<Cell> = legal.iter().filter_map(|decision| starts(typed, decision)).collect();
        match origins.first() {
            Some(&from) if origins.iter().all(|&other| other == from) => return Ok(spelled(from)),
            Some(_) => {
                let forms = legal.iter().zip(standard_forms(game, &view, legal));
                let candidates = forms.filter(|(it, _)| starts(typed, it).is_some()).map(|(_, form)| form).collect();
                return Err(Misread::Ambiguous { text: first.text.clone(), candidates });
            }
            None => {}
        }
    }
    let fits_otherwise = |decision: &Decision| {
        decision.cells().next_back() == Some(typed.to) && (!is_strict || journey(info, decision).is_none())
    };
    if first.cell().is_some() && legal.iter().any(fits_otherwise) {
        return Ok(words.to_vec());
    }
    let refusals = played.plain().refusals_for(&played.now().plain_state, Viewer::Seat(prompt.seat))?.sure;
    let refused = refusals.iter().find_map(|refusal| starts(typed, &refusal.candidate));
    let mut pieces = view.pieces.iter().filter(|it| it.owner == prompt.player && typed.is_made_by(&alphabet, it));
    let only = pieces.next().filter(|_| pieces.next().is_none()).map(|piece| piece.cell);
    let unspelled = || [&[TypedWord { kind: WordKind::Algebraic(typed), ..first.clone() }], rest].concat();
    Ok(refused.or(only).filter(|&from| from != typed.to).map_or_else(unspelled, spelled))
}

/// A move of two pieces may be typed as the one going onto the other, as `e1h1` is for castling.
fn onto_partner(played: &Match, legal: &[Decision], words: &[TypedWord]) -> Option<Vec<TypedWord>> {
    let ([first, second], info, mover) = (words, played.game().info(), played.prompt()?.player) else { return None };
    let (from, partner) = (first.cell()?, second.cell()?);
    let journeys = || legal.iter().filter_map(|it| Some((it, journey(info, it).filter(|ends| ends.0 == from)?.1)));
    if from == partner || journeys().any(|(_, to)| to == partner) {
        return None;
    }
    let moves_partner = |(decision, _): &(&Decision, Cell)| {
        let events = played.plain().apply_traced(&played.now().plain_state, decision).into_iter().flat_map(|it| it.1);
        let mut own = events.filter(|event| info.clauses[event.clause.index()].role == ClauseRole::Move);
        own.any(|it| matches!(it.what, Happening::Moved { piece, .. } if (piece.cell, piece.owner) == (partner, mover)))
    };
    let [(_, to)] = journeys().filter(moves_partner).collect::<Vec<_>>()[..] else { return None };
    let text = info.cells[to.index()].name.clone();
    Some(vec![first.clone(), TypedWord { kind: WordKind::Cell(to), text, ..second.clone() }])
}
