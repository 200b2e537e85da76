//! Settles what no rule can change in play: the options, the players, the board and the layout of the state.

mod board;
mod bounds;
mod cards;
mod describe;
mod equipment;
mod layout;
mod looks;
mod options;
mod rows;
mod secrets;
pub mod sides;
mod store_plans;
mod stores;
mod supply;
mod tile_planes;
mod tiles;

pub use options::plain_spelling;

use super::evaluate::Evaluator;
use super::evaluate::value::Value;
use super::ground::{Demand, Ground, Origin, Words};
use super::halt::{Lowering, refuse, refuse_with_hint};
use crate::ir::Term;
use language::check::Rulebook;
use language::check::rulebook::{Move, Side, Subject};
use language::check::tree::{Expr, NameId};
use machine::program::Obligation;
use model::board::Way;
use model::{Cell, ClauseRole, Info, MoveId, NameKind};
use std::collections::BTreeMap;

const MAX_PLAYERS: usize = 16;
/// The most different actions that `must` can name.
const MAX_DEMANDS: usize = 32;

/// `given` are the options that were set from outside.
pub fn settle(book: &Rulebook, given: &BTreeMap<String, String>) -> Lowering<(Ground, Info)> {
    let mut ground = Ground::new();
    let Some(sides) = book.seatings.last() else { return missing(book, "players", "players white, black") };
    let listed: Vec<(NameId, &Side)> = book.names_of(NameKind::Player).zip(sides).collect();
    seat(&mut ground, book, &listed)?;
    let options = options::settle(&mut ground, book, given)?;
    let playing = playing(&ground, book, listed)?;
    seat(&mut ground, book, &playing)?;
    ground.sides = sides::sides(&ground, book)?;
    ground.interruptions = sides::interruptions(&ground, book);
    board::build(&mut ground, book)?;
    layout::lay_out(&mut ground, book)?;
    ground.demands = demands(book)?;
    let mut info = describe::describe(&ground, book, options)?;
    secrets::describe(&mut ground, book, &mut info);
    info.warnings.extend(bounds::warnings(&ground, book));
    Ok((ground, info))
}

fn missing<T>(book: &Rulebook, what: &str, example: &str) -> Lowering<T> {
    let hint = format!("add a line such as `{example}`");
    refuse_with_hint(book.header.name.span, format!("this game has no {what}"), hint)
}

fn seat(ground: &mut Ground, book: &Rulebook, players: &[(NameId, &Side)]) -> Lowering<()> {
    if let Some((_, extra)) = players.get(MAX_PLAYERS) {
        return refuse(extra.span, format!("a game can have at most {MAX_PLAYERS} players"));
    }
    ground.words = Words::new(book, &players.iter().map(|&(name, _)| name).collect::<Vec<_>>());
    let usual_facings = [Way::UP].into_iter().chain(std::iter::repeat(Way::DOWN));
    ground.facings = players.iter().zip(usual_facings).map(|((_, side), usual)| side.facing.unwrap_or(usual)).collect();
    ground.ranks = ground.facings.iter().map(|&facing| ground.board.ranks(facing)).collect();
    Ok(())
}

fn playing<'a>(ground: &Ground, book: &Rulebook, listed: Vec<(NameId, &'a Side)>) -> Lowering<Vec<(NameId, &'a Side)>> {
    let (mut values, first) = (Evaluator::new(book, ground, false), listed[0].1.span);
    let mut playing = Vec::new();
    for (name, side) in listed {
        let plays = values.optional_condition(&side.when).and_then(|plays| values.fixed(plays));
        if plays.map_err(|halt| halt.at(side.span))? != 0 {
            playing.push((name, side));
        }
    }
    if playing.is_empty() { refuse(first, "with these options, nobody plays") } else { Ok(playing) }
}

/// In order.
fn fixed_cells(values: &mut Evaluator, value: &Value) -> Lowering<Vec<Cell>> {
    let (set, _) = values.set(value)?;
    let Some(bits) = values.terms.as_bits(set) else {
        let hint = "for cells that change in play, use `let`";
        return refuse_with_hint(None, "these cells must be known before the game starts", hint);
    };
    let mut cells: Vec<Cell> = values.ground.board.cells_in(bits.words()).collect();
    cells.sort_unstable();
    Ok(cells)
}

fn fixed_within(values: &mut Evaluator, expr: &Expr, most: i64) -> Lowering<i64> {
    match values.evaluate_number(expr).and_then(|number| values.fixed(number)).map_err(|halt| halt.at(expr.span))? {
        number if (1..=most).contains(&number) => Ok(number),
        number => refuse(expr.span, format!("this must be from 1 to {most}, but is {number}")),
    }
}

/// The names that a clause speaks of: the one that it gives, or the members of that list.
fn names_in(values: &mut Evaluator, subject: Subject) -> Lowering<Vec<NameId>> {
    let is_list = values.book.definitions.get(&subject.name).is_some_and(|list| list.params().is_empty());
    if !is_list || values.book.board_named(subject.name).is_some() {
        return Ok(vec![subject.name]);
    }
    let members = values.definition(subject.name, &[]).and_then(|list| values.calculator().cases(&list));
    let members = members.map_err(|halt| halt.at(subject.span))?;
    let as_name = |(word, is_there)| match values.ground.words.origin(word) {
        Origin::Declared(name) if is_there == Term::TRUE => Ok(name),
        _ => refuse(subject.span, "this list must hold the same declared words all through the game"),
    };
    members.into_iter().map(as_name).collect()
}

fn demands(book: &Rulebook) -> Lowering<Vec<Demand>> {
    let mut demands: Vec<Demand> = Vec::new();
    for (number, must) in book.musts.iter().enumerate() {
        let (amount, weight) = (must.amount.as_ref().map(|_| number), must.weight.as_ref().map(|_| number));
        let place = demands
            .iter()
            .position(|demand| (&demand.verbs, demand.amount, demand.weight) == (&must.verbs, amount, weight))
            .unwrap_or(demands.len());
        if place == MAX_DEMANDS {
            return refuse(must.span, format!("`must` can name at most {MAX_DEMANDS} different actions"));
        } else if place == demands.len() {
            let obligation = Obligation {
                clause: must.clause,
                through: Vec::new(),
                onward: Vec::new(),
                most: false,
                has_amount: amount.is_some(),
                is_weighed: weight.is_some(),
            };
            demands.push(Demand { verbs: must.verbs.clone(), obligation, amount, weight });
        }
        let obligation = &mut demands[place].obligation;
        let through = must.through.iter().flat_map(|&group| book.members(group));
        obligation.through.extend(through.map(|&id| (must.clause, id)));
        if must.most {
            (obligation.most, obligation.clause) = (true, must.clause);
        }
    }
    for demand in demands.iter_mut().filter(|demand| demand.obligation.looks_ahead()) {
        demand.obligation.onward = onward_moves(book, demand);
    }
    Ok(demands)
}

/// The moves that may lead to more attempts than their guards foresee.
fn onward_moves(book: &Rulebook, demand: &Demand) -> Vec<MoveId> {
    let mut others =
        book.clause_ids().filter(|id| !matches!(book.clauses[id.index()].role, ClauseRole::Move | ClauseRole::Action));
    let any_may_go_on = others.any(|id| !book.effects(id).goes_on_to.is_empty());
    let leads_on = |declared: &Move| {
        let effects = book.effects(declared.clause);
        let attempts = demand.amount.is_some()
            || demand.obligation.most && demand.verbs.iter().any(|verb| effects.raises.contains(verb));
        attempts || !effects.goes_on_to.is_empty() || !effects.plays.is_empty()
    };
    book.moves.iter().filter(|(_, declared)| any_may_go_on || leads_on(declared)).map(|(&id, _)| id).collect()
}
