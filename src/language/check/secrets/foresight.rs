//! A `forbid` takes a choice off the list before it is made, so whatever leads to it can be read off that list.

use super::label::Labels;
use super::secrecy::{Extent, Secret};
use crate::check::built_in::Primitive;
use crate::check::effects::Part;
use crate::check::rulebook::Hook;
use crate::check::tree::{Act, Expr, MOST_CALLS_DEEP, Statement, StatementKind, Verb};
use model::ClauseId;
use model::source::Span;

/// So that actions that each call several others cannot make the search go on without end.
const MOST_STEPS: usize = 10_000;

/// A forbid or a payment whose say in a choice goes by another player's secret.
pub struct Telltale<'a> {
    pub clause: ClauseId,
    /// `None` for a payment.
    pub forbid: Option<&'a Hook>,
    pub secret: Secret,
    /// Where the secret is read, if it is sure to matter: a value that an action is merely given may not.
    pub read_at: Option<Span>,
}

#[derive(Default)]
struct Search<'a> {
    found: Vec<Telltale<'a>>,
    depth: usize,
    steps: usize,
}

impl<'a> Labels<'a> {
    /// Those of some effects, as far as their next decision.
    pub fn telltales(&mut self, block: &[Statement]) -> Vec<Telltale<'a>> {
        let mut search = Search::default();
        if self.book.may_forbid_an_action() || self.book.has_payments() {
            self.foresee(block, None, &mut search);
        }
        search.found
    }

    /// The forbids that read what is hidden from anybody.
    pub fn secret_forbids(&self) -> Vec<ClauseId> {
        let (book, hidden) = (self.book, self.hidden);
        let is_secret = |part: &Part| match part {
            Part::Named(name) => hidden.names.contains_key(name) || hidden.with_faces.contains(name),
            Part::Pieces => hidden.board(book).is_some(),
            _ => false,
        };
        book.forbids()
            .map(|hook| hook.clause)
            .filter(|&clause| book.effects(clause).reads.iter().any(is_secret))
            .collect()
    }

    fn anothers(&mut self, value: &Expr) -> Option<(Secret, Span)> {
        self.told_by(value).filter(|secret| secret.is_anothers).map(|secret| (secret, value.span))
    }

    fn foresee(&mut self, block: &[Statement], mut under: Option<(Secret, Span)>, search: &mut Search<'a>) {
        for statement in block {
            search.steps += 1;
            match &statement.kind {
                _ if search.steps > MOST_STEPS => return,
                StatementKind::Choose(_) | StatementKind::Together(_) | StatementKind::Play { .. } => return,
                StatementKind::Let(local, value) => self.bind(*local, value),
                StatementKind::Need(condition) => under = under.or(self.anothers(condition)),
                StatementKind::If { condition, then, otherwise } => {
                    let under = under.or(self.anothers(condition));
                    [then, otherwise].into_iter().for_each(|side| self.foresee(side, under, search));
                }
                StatementKind::Act(act) => self.foresee_call(act, statement, under, search),
                _ => {}
            }
        }
    }

    fn foresee_call(&mut self, act: &Act, call: &Statement, under: Option<(Secret, Span)>, search: &mut Search<'a>) {
        let book = self.book;
        // What lies in the store that a thing goes to has no say.
        let has_target = matches!(act.verb, Verb::Primitive(Primitive::Send | Primitive::Add));
        let read = &act.args[..act.args.len() - usize::from(has_target)];
        let given = read.iter().filter_map(|arg| self.anothers(arg)).max();
        // An action on an empty cell is skipped, and so not forbidden.
        let mut pieces = act.args.iter().zip(book.piece_params(act.verb)).filter(|(_, is_piece)| *is_piece);
        let far = pieces.find(|(piece, _)| self.extent_as_set(piece) != Extent::InSight);
        let sure = under.or(far.and_then(|(piece, _)| Some((self.unseen(Extent::Unseen)?, piece.span))));
        if let Some((secret, span)) = sure.or(given) {
            let verbs = match act.verb {
                Verb::Action(_) => [act.verb].into(),
                _ => book.effects_of_block(std::slice::from_ref(call)).raises,
            };
            let hooks = verbs.into_iter().flat_map(|verb| book.hooks_set_off_by(verb));
            for hook in hooks.filter(|hook| hook.timing.is_none() && !act.regardless) {
                let read_at = sure.map(|_| span);
                search.found.push(Telltale { clause: hook.clause, forbid: Some(hook), secret, read_at });
            }
            for clause in book.sendings(act).iter().filter_map(|sending| sending.manner.payment) {
                search.found.push(Telltale { clause, forbid: None, secret, read_at: Some(span) });
            }
        }
        // To a `forbid`, each of the prelude's actions is one step.
        if let Verb::Action(name) = act.verb
            && book.name(name).span.file != 0
            && !act.regardless
            && search.depth <= MOST_CALLS_DEEP
        {
            let (action, outer) = (&book.actions[&name], self.locals.clone());
            action.params.iter().zip(&act.args).for_each(|(param, arg)| self.bind(param.local, arg));
            search.depth += 1;
            self.foresee(&action.body, under, search);
            search.depth -= 1;
            self.locals = outer;
        }
    }
}
