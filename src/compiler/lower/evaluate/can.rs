//! `PLAYER can MOVE`: whether a guard can be completed, as a condition.

use super::Evaluator;
use super::guards::Fixed;
use super::value::Value;
use crate::ir::{GuardStep, Node, Term};
use crate::lower::halt::Lowering;
use language::check::tree::{Expr, Offered};

impl Evaluator<'_> {
    /// If it must be done `legally`, the machine tries each move that has a candidate.
    pub(super) fn can(&mut self, player: &Expr, offered: &Offered, legally: bool) -> Lowering<Value> {
        self.ground.need_position()?;
        let who = self.evaluate(player)?;
        let fixed: Vec<Fixed> = self.evaluate_all(&offered.args)?.into_iter().map(Fixed::To).collect();
        let (book, group) = (self.book, &self.book.groups[offered.group.index()]);
        let mut any = Term::FALSE;
        for (player, is_it) in self.calculator().player_cases(&who)? {
            for &id in group.members.iter().filter(|&&id| !book.moves[&id].is_free || group.own_move == Some(id)) {
                let mut can = Term::FALSE;
                for candidate in self.as_player(player, |this| this.move_guard(id))?.candidates {
                    let candidate = self.fix(candidate, &fixed)?;
                    let exists = self.completes(&candidate.steps)?;
                    let exists = self.terms.both(is_it, exists);
                    can = self.terms.either(can, exists);
                }
                if legally {
                    let is_legal = self.terms.intern(Node::IsLegal { player, action: Some(id) });
                    can = self.terms.both(can, is_legal);
                }
                any = self.terms.either(any, can);
            }
        }
        Ok(Value::Truth(any))
    }

    fn completes(&mut self, steps: &[GuardStep]) -> Lowering<Term> {
        steps.iter().try_rfold(Term::TRUE, |rest, step| match *step {
            GuardStep::Need(condition) | GuardStep::Explained { condition, .. } => Ok(self.terms.both(condition, rest)),
            GuardStep::Pick { var, from } => {
                let members = self.filter(var, from, rest);
                Ok(self.terms.any(members))
            }
            GuardStep::Each { var, ref chunks } => {
                let mask = self.words_passing(var, chunks, rest);
                let passing: Vec<Term> =
                    chunks.iter().zip(mask).map(|(&bits, mask)| self.terms.and_bits(bits, mask)).collect();
                Ok(self.terms.any_bits(&passing))
            }
            GuardStep::Count { var, low, high } => {
                self.calculator().unrolled(low, high)?.iter().try_fold(Term::FALSE, |any, (number, is_there)| {
                    let (var, number) = (self.terms.var(var), self.number(number)?);
                    let here = self.terms.replace(rest, var, number);
                    let here = self.terms.both(*is_there, here);
                    Ok(self.terms.either(any, here))
                })
            }
        })
    }
}
