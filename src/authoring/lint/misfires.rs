//! Clauses that did something in a trial game, but hardly what their author had in mind.

use super::files::FileFacts;
use super::parts::{WatchedPart, WatchedParts};
use super::rivals;
use super::tally::FiringTally;
use game::Game;
use language::check::effects;
use language::check::rulebook::Hook;
use language::check::tree::{Expr, ExprKind, Infix, Prefix, StatementKind};
use language::check::{BuiltIn, Primitive, Rulebook, Type};
use model::ClauseId;
use model::ordering::IntoTree;
use model::source::{Diagnostic, Span};
use std::collections::{BTreeMap, BTreeSet};

pub struct Misfires<'a, 'b> {
    pub game: &'a Game,
    pub parts: &'b WatchedParts<'a>,
    pub tally: &'b FiringTally,
    pub files: &'b FileFacts,
}

impl<'a> Misfires<'a, '_> {
    /// Whether the text leaves room for one that has not been seen.
    pub fn is_open(&self) -> bool {
        let (book, tally) = (self.parts.book, self.tally);
        let is_watched = |clause: &ClauseId| self.files.watches(book.span_of(*clause));
        let setters = self.parts.statements.values().filter(|&&part| self.parts.sets_next_player(part));
        let setters: BTreeSet<usize> = setters.map(|part| self.parts.book.rule_number(part.clause)).into_tree();
        let mut chains = self.parts.reach.passed_over.iter().filter(|handler| !tally.passed_over.contains_key(handler));
        chains.any(|handler| {
            is_watched(handler) && self.parts.hooks[handler].iter().any(|it| !book.singled_out(it.1).is_empty())
        }) || self.one_sided().any(|(_, _, is_seen)| !is_seen)
            || (setters.len() > 1 && tally.turn_setters.is_empty())
            || rivals::doubtful_eclipses(self.files, book).any(|eclipse| !tally.eclipses.contains(&eclipse.note))
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let eclipses = rivals::doubtful_eclipses(self.files, self.parts.book);
        let eclipses = eclipses.filter(|eclipse| self.tally.eclipses.contains(&eclipse.note));
        let eclipses = eclipses.map(|eclipse| rivals::eclipse_warning(self.parts.book, &eclipse));
        [self.free_passes(), self.broken_chains(), self.wrong_sides(), self.lost_turns(), eclipses.collect()].concat()
    }

    fn free_passes(&self) -> Vec<Diagnostic> {
        let (book, has_secrets) = (self.parts.book, self.game.info().has_secrets);
        let mut warnings = BTreeMap::new();
        // Under fog, or among hidden things, a move that may fail can be the only way not to give a secret away.
        for (&span, decision) in self.tally.blocked.iter().filter(|_| book.redefined(book.special.visible).is_none()) {
            let message =
                format!("this is skipped after `{}`, as the chosen cell is taken", self.game.decision_text(decision));
            let hint = "let the player choose only among `empty` cells";
            warnings.insert(span, Diagnostic::warning(span, message).hint(hint));
        }
        for (&clause, &(decision, idle)) in &self.tally.free_passes {
            let mut own = self.parts.statements.values().filter(|part| part.clause == clause);
            let is_to_act =
                |part: &WatchedPart| part.act().is_some() && self.parts.reach.statements.contains(&part.statement.span);
            let means_to_act = own.any(is_to_act);
            let idle = warnings.keys().copied().find(|&blocked| book.span_of(clause).contains(blocked)).or(idle);
            if !means_to_act || (has_secrets && idle.is_none_or(|idle| !warnings.contains_key(&idle))) {
                continue;
            }
            let is_free = book.moves.values().any(|declared| declared.clause == clause && declared.is_free);
            let what = if is_free { "" } else { ", so it is a free pass" };
            let message = format!("`{}` can be legal and change nothing{what}", self.game.decision_text(&decision));
            let hint =
                "an action that cannot be done is skipped; refuse the move with a `need` before its first action";
            let span = idle.unwrap_or(book.span_of(clause));
            warnings.insert(span, Diagnostic::warning(span, message).hint(hint));
        }
        warnings.into_iter().filter(|(span, _)| self.files.watches(*span)).map(|(_, warning)| warning).collect()
    }

    fn broken_chains(&self) -> Vec<Diagnostic> {
        let causes = self.tally.passed_over.values().filter(|cause| self.files.watches(**cause));
        let warning = |&cause: &Span| {
            let message = "this would set off its own handler again, but a handler is passed over while it runs";
            let hint = "for a chain reaction, write `repeatedly` after the event; if once is meant, narrow it with `in` or `when`";
            Diagnostic::warning(cause, message).hint(hint)
        };
        causes.map(warning).collect()
    }

    /// The text that goes by whose turn it is and runs for a handler's piece; that handler; and whether the piece has
    /// been both the mover's and another's.
    fn one_sided(&self) -> impl Iterator<Item = (Span, ClauseId, bool)> {
        let book = self.parts.book;
        let seen = |span: Span| Some(self.tally.sides.get(&span)? == &[true; 2]);
        let statements = self.tally.handled.iter().filter_map(move |(&span, &handler)| {
            Some((by_the_mover(book, self.parts.statements.get(&span)?)?, handler, seen(span)?))
        });
        let conditions = self.parts.hooks.iter().filter_map(move |(&handler, hooks)| {
            let when = hooks[0].1.text.when.as_ref().filter(|when| !asks_whose(book, when))?;
            Some((movers_part(book, when)?, handler, seen(book.span_of(handler))?))
        });
        statements.chain(conditions).filter(|(span, ..)| self.files.watches(*span))
    }

    fn wrong_sides(&self) -> Vec<Diagnostic> {
        let mut first_of_each: BTreeMap<ClauseId, Span> = BTreeMap::new();
        for (span, handler, _) in self.one_sided().filter(|(.., is_seen)| *is_seen) {
            first_of_each.entry(handler).or_insert(span);
        }
        let warning = |span: Span| {
            let message =
                "this goes by whose turn it is, but its handler fires both for that player's pieces and for others'";
            let hint = "to go by the piece, put it inside `as owner of PIECE { }`; for the mover's pieces alone, add `PIECE is mine` to the `when`";
            Diagnostic::warning(span, message).hint(hint)
        };
        first_of_each.into_values().map(warning).collect()
    }

    fn lost_turns(&self) -> Vec<Diagnostic> {
        let mut told = BTreeSet::new();
        let warnings = self.tally.turn_setters.iter().filter_map(|&[first, second]| {
            let (own, other) =
                if first.file > second.file || !self.files.watches(second) { (first, second) } else { (second, first) };
            let [ours, theirs] = [own, other].map(|span| self.parts.statements[&span].clause);
            let [one, two] = [ours, theirs].map(|clause| &self.parts.book.clauses[clause.index()]);
            let is_meant = rivals::is_ordered(self.parts.book, one, two);
            let rule = &self.parts.book.rule_of(theirs).name;
            let message = format!("`{rule}` sets `next_player` in the same turn, so one of the two is lost");
            let hint = "`extra_turn(player)` and `skip_turn(player)` add up, whichever rules call them";
            (self.files.watches(own) && !is_meant && told.insert(own))
                .then(|| Diagnostic::warning(own, message).note(other, "it is set here too").hint(hint))
        });
        warnings.collect()
    }
}

/// The part of a statement that means something else for another player.
fn by_the_mover(book: &Rulebook, part: &WatchedPart) -> Option<Span> {
    let exprs = match &part.statement.kind {
        StatementKind::Say(_) | StatementKind::Play { .. } | StatementKind::Then { .. } => return None,
        StatementKind::Act(act) => act.args.iter().collect(),
        _ => part.statement.exprs(),
    };
    let is_asked = matches!(&part.statement.kind, StatementKind::Choose(question) if !question.is_random);
    let whole = (is_asked || part.calls(&[Primitive::Put])).then_some(part.statement.span);
    let is_aware = exprs.iter().any(|expr| asks_whose(book, expr));
    exprs.iter().find_map(|expr| movers_part(book, expr)).or(whole).filter(|_| !is_aware)
}

/// Whether it asks if one piece is the mover's.
fn asks_whose(book: &Rulebook, expr: &Expr) -> bool {
    let mut asks = false;
    expr.walk(&mut |part| {
        let ExprKind::Infix(Infix::Is | Infix::In, thing, side) = &part.kind else { return };
        let piece = if let ExprKind::BuiltIn(BuiltIn::Owner, args) = &thing.kind { &args[0] } else { thing };
        let is_given = |hook: &Hook| hook.bindings.iter().any(|it| piece.is_local(it.0));
        let is_a_side = matches!(side.kind, ExprKind::Prefix(Prefix::My | Prefix::Enemy, _))
            || matches!(
                side.kind,
                ExprKind::BuiltIn(BuiltIn::Me | BuiltIn::Opponent | BuiltIn::Mine | BuiltIn::Enemy, _)
            );
        asks |= is_a_side && book.type_of(piece) == Type::Piece && book.hooks.values().flatten().any(is_given);
    });
    asks
}

fn movers_part(book: &Rulebook, expr: &Expr) -> Option<Span> {
    use BuiltIn::{Backward, Enemy, Forward, LastRank, Me, Mine, Opponent, Rank};
    let (mut found, mut of_a_player) = (None, Vec::<Span>::new());
    expr.walk(&mut |part| {
        let is_relative = match &part.kind {
            _ if found.is_some() || of_a_player.iter().any(|thing| thing.contains(part.span)) => false,
            ExprKind::Of { thing, holder } if book.type_of(holder).is_player() => {
                of_a_player.push(thing.span);
                false
            }
            ExprKind::Prefix(prefix, _) => {
                matches!(prefix, Prefix::My | Prefix::Enemy | Prefix::Forward | Prefix::Backward)
            }
            ExprKind::BuiltIn(Opponent, args) => args.is_empty(),
            ExprKind::BuiltIn(built_in, _) => {
                matches!(built_in, Me | Mine | Enemy | Forward | Backward | Rank | LastRank)
            }
            ExprKind::State(name) => book.declarations.get(name).is_some_and(|declared| declared.per_player),
            ExprKind::Definition(_, args) if args.is_empty() => {
                book.effects_of_expr(part).reads.contains(&effects::Part::Me)
            }
            _ => false,
        };
        found = found.or(is_relative.then_some(part.span));
    });
    found
}
