//! What a game says about itself, once it is settled.

use super::cards::cards;
use super::equipment::equipment;
use super::fixed_cells;
use super::looks::{looks, staging};
use super::sides::{best_outcome, event_of};
use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::Ground;
use crate::lower::halt::Lowering;
use language::check::Rulebook;
use machine::program::Secrecy;
use model::{BoardInfo, Cell, Info, Interruption, MoveId, MoveInfo, NameKind, Notation, OptionInfo, Player, Region};

pub fn describe(ground: &Ground, book: &Rulebook, options: Vec<OptionInfo>) -> Lowering<Info> {
    let (header, mut values) = (&book.header, Evaluator::new(book, ground, false));
    let mut moves = book.move_infos.clone();
    let mut add_move = |name: &str, doc: &str, params: &[&str]| {
        let (name, doc, params) = (name.into(), doc.into(), params.iter().map(|&param| param.into()).collect());
        moves.push(MoveInfo { name, doc, params, ..book.move_infos[0].clone() });
        MoveId(moves.len() as u16 - 1)
    };
    let interruption = |&interruption: &Interruption| {
        let event = event_of(interruption);
        (interruption, add_move(event.name(), event.doc(), event.params()))
    };
    let mut interruptions: Vec<_> = ground.interruptions.iter().map(interruption).collect();
    let unseen_move = ground.schema.sight.map(|_| add_move("unseen", "A decision that is hidden in the fog.", &[]));
    // No move of a game's own can have a space in its name.
    interruptions
        .push((Interruption::ByHand, add_move("by hand", "What the host moves, whatever the rules say.", &[])));
    Ok(Info {
        name: header.name.text.replace('_', "-"),
        title: header.title.clone().unwrap_or_else(|| header.name.text.clone()),
        credit: header.credit.clone().unwrap_or_default(),
        doc: header.doc.clone(),
        players: ground.words.names[..ground.facings.len()].to_vec(),
        grid: ground.board.grid,
        cells: ground.board.describe(),
        boards: (ground.board.parts.iter().zip(&ground.schema.boards))
            .map(|(board, &secrecy)| BoardInfo { is_hidden: secrecy != Secrecy::Open, ..board.clone() })
            .collect(),
        regions: regions(&mut values)?,
        words: ground.words.names.clone(),
        looks: looks(&mut values)?,
        staging: staging(&mut values)?,
        notation: Notation { routes: routes(&mut values)?, ..book.notation.clone() },
        options,
        rules: book.rules.clone(),
        clauses: book.clauses.clone(),
        equipment: equipment(ground, book, cards(&mut values)),
        sides: ground.sides.clone(),
        has_placings: book.special.placing.is_some(),
        payoff_bound: payoff_bound(&mut values)?,
        unseen_move,
        interruptions,
        has_secrets: unseen_move.is_some()
            || moves.iter().any(|declared| declared.is_secret)
            || !ground.schema.secret_vars().is_empty(),
        moves,
        names: book.describe_names(),
        open_refusers: Vec::new(),
        warnings: Vec::new(),
    })
}

fn payoff_bound(values: &mut Evaluator) -> Lowering<Option<i64>> {
    let (book, best) = (values.book, best_outcome(values.ground, values.book));
    let Some((name, _)) = book.redefined(book.special.payoff) else {
        return Ok(book.special.placing.map(|_| best.into()));
    };
    let mut bound = 1;
    for (player, outcome) in
        (0..values.ground.player_count()).flat_map(|player| (-best..=best).map(move |it| (player, it)))
    {
        let outcome = Value::Number(values.terms.number(outcome.into()));
        let payoff = values.as_player(player, |values| values.definition(name, &[outcome]))?;
        let range = values.terms.interval(values.number(&payoff)?);
        bound = bound.max(range.low.saturating_abs()).max(range.high.saturating_abs());
    }
    Ok(Some(bound))
}

fn routes(values: &mut Evaluator) -> Lowering<Vec<Vec<Cell>>> {
    let (book, players) = (values.book, values.ground.player_count());
    let Some((_, track)) = &book.route else { return Ok(Vec::new()) };
    let route = |player| {
        let list = values.as_player(player, |values| values.evaluate(track));
        list.and_then(|list| values.terrain().cells_along(&list)).map_err(|halt| halt.at(track.span))
    };
    (0..players).map(route).collect()
}

fn regions(values: &mut Evaluator) -> Lowering<Vec<Region>> {
    let mut regions = Vec::new();
    for id in values.book.names_of(NameKind::Region) {
        let name = values.book.name(id);
        let mut each = Vec::new();
        for player in 0..values.ground.player_count() {
            let region = values.as_player(player, |values| values.definition(id, &[]));
            each.push(region.and_then(|region| fixed_cells(values, &region)).map_err(|halt| halt.at(name.span))?);
        }
        let is_shared = each.iter().all(|cells| *cells == each[0]);
        each.truncate(if is_shared { 1 } else { each.len() });
        let region =
            |(player, cells)| Region { name: name.text.clone(), owner: (!is_shared).then_some(Player(player)), cells };
        regions.extend((0..).zip(each).map(region));
    }
    Ok(regions)
}
