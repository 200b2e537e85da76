//! Writes a game's code: its turns, with the handlers woven around whatever sets them off.

mod actions;
mod chain;
mod continuing;
mod endings;
mod for_each;
mod handlers;
mod inlining;
mod interrupting;
mod judging;
mod laying;
mod passing;
mod piles;
mod primitives;
mod queries;
mod rounds;
mod routines;
mod sending;
mod statements;
mod together;
mod turn_order;
mod turns;

use super::evaluate::Evaluator;
use super::ground::Ground;
use super::halt::Lowering;
use super::write::{Context, Writer, Writes};
use crate::Form;
use crate::ir::{Code, Lowered, MAX_STATEMENTS};
use language::check::Rulebook;

struct Weaver<'a> {
    book: &'a Rulebook,
    ground: &'a Ground,
    writer: Writer<'a>,
    outline: turns::Outline,
    chains: chain::Chains,
    routines: routines::Routines,
}

pub fn weave(book: &Rulebook, ground: &Ground, form: Form) -> Lowering<Lowered> {
    let is_plain = form.is_plain;
    let mut code = Code::default();
    let mut weaver = Weaver {
        book,
        ground,
        outline: turns::Outline::new(book, ground, &mut code),
        writer: Writer {
            book,
            ground,
            values: Evaluator::new(book, ground, is_plain),
            code,
            context: Context::default(),
        },
        chains: chain::Chains::new(book),
        routines: routines::Routines::new(book, form.calls_everything),
    };
    weaver.writer.values.checks_promises = is_plain && form.checks_promises;
    weaver.writer.values.is_probed = form.is_probed;
    weaver.writer.follow_piece_variables();
    (0..book.withouts.len()).try_for_each(|place| weaver.writer.values.pieces_without(place).map(drop))?;
    let entries = weaver.whole_game()?;
    let Writer { values, code, .. } = weaver.writer;
    Ok(Lowered {
        effort: values.effort().max(code.statements.len() as f64 / MAX_STATEMENTS as f64),
        always_applied: values.remarks.always_applied.into_iter().collect(),
        terms: values.terms,
        code,
        schema: ground.schema.clone(),
        entries,
        is_plain,
    })
}

impl<'a> Writes<'a> for Weaver<'a> {
    fn writer(&mut self) -> &mut Writer<'a> {
        &mut self.writer
    }
}
