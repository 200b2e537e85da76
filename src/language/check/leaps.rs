//! Makes each move in the group `leaps` say which cells it passes, and tells `jump_over` where its move lands.

use super::built_in::Primitive;
use super::effects::ReachedCall;
use super::findings::Findings;
use super::paths::{Derivation, Pathfinder};
use super::rulebook::Rulebook;
use super::tree::{Act, Expr, ExprId, ExprKind, GuardItem, Local, NameId, Statement, StatementKind, Verb};
use super::types::Type;
use crate::edition::Change;
use model::MoveId;
use model::source::{Diagnostic, Span};

const JUMP_OVER: Verb = Verb::Primitive(Primitive::JumpOver);

/// What a move does with the values that it chose.
#[derive(Default)]
struct LeapValues {
    piece: Option<Local>,
    to: Option<Local>,
    /// Every value that is given to a `go` or a `swap`.
    ends: Vec<Local>,
}

pub fn complete(book: &mut Rulebook, findings: &mut Findings) {
    let leaps = book.special.leaps.map_or(Vec::new(), |group| book.members(group).to_vec());
    for id in book.moves.keys().copied().collect::<Vec<_>>() {
        let declared = &book.moves[&id];
        let calls = book.calls_in(&declared.effects);
        let journey = journey(&calls, &declared.locals().collect::<Vec<_>>());
        if leaps.contains(&id) && calls.iter().all(|call| call.verb != JUMP_OVER) {
            say_what_it_passes(book, id, &journey, findings);
        }
        if let (Some(to), Some(declared)) = (journey.to, book.moves.get_mut(&id)) {
            add_landing(&mut declared.effects, to, &mut book.types);
        }
    }
    if book.edition.has(Change::CallsCountAsTheBody) {
        book.actions.keys().copied().collect::<Vec<_>>().into_iter().for_each(|name| complete_action(book, name));
    }
}

/// An action that makes a whole leap knows where that lands.
fn complete_action(book: &mut Rulebook, name: NameId) {
    let action = &book.actions[&name];
    if book.own_effects(action.clause).raises.contains(&JUMP_OVER) {
        let params: Vec<Local> = action.params.iter().map(|param| param.local).collect();
        if let (Some(to), Some(action)) =
            (journey(&book.calls_in(&action.body), &params).to, book.actions.get_mut(&name))
        {
            add_landing(&mut action.body, to, &mut book.types);
        }
    }
}

fn journey(calls: &[ReachedCall], given: &[Local]) -> LeapValues {
    let mut journey = LeapValues::default();
    for call in calls.iter().filter(|call| matches!(call.verb, Verb::Primitive(Primitive::Go | Primitive::Swap))) {
        let [piece, to] = [0, 1].map(|place| call.args[place].filter(|local| given.contains(local)));
        (journey.piece, journey.to) = (journey.piece.or(piece), journey.to.or(to));
        journey.ends.extend([piece, to].into_iter().flatten());
    }
    journey
}

/// A leap that does not say passes the cells that it chose, but for where it starts and lands.
fn say_what_it_passes(book: &mut Rulebook, id: MoveId, journey: &LeapValues, findings: &mut Findings) {
    let declared = &book.moves[&id];
    let is_passed = |local: &Local| book.locals[local.index()].is.is_single() && !journey.ends.contains(local);
    let mut passed: Vec<Local> = declared.locals().skip(usize::from(declared.has_params)).filter(is_passed).collect();
    let mut goes_far = false;
    if book.edition.has(Change::LeapsPassOnlyTheirWay) {
        let way = way_to(book, &declared.guard, journey.to);
        let is_chosen = |local: &Local| {
            declared.guard.iter().any(|it| matches!(it, GuardItem::Choose(binder, _) if binder.local == *local))
        };
        passed.retain(|local| is_chosen(local) || way.iter().any(|path| path.from == *local));
        goes_far = way.iter().any(|path| path.may_pass_cells());
    }
    let (clause, name) = (declared.clause, book.name(declared.name));
    if passed.is_empty() && !goes_far && !book.hooks_on(JUMP_OVER).is_empty() && !declared.is_dropped {
        let message = format!("`{}` is in `leaps`, but rules about jumping cannot tell what it passes", name.written);
        findings.add(Diagnostic::warning(name.span, message).hint("before it goes, write `jump_over(CELLS)`"));
    }
    let mut statements = Vec::new();
    for local in passed {
        let span = book.locals[local.index()].span;
        let args = vec![reference(local, span, &mut book.types)];
        let by = journey.piece.map(|piece| reference(piece, span, &mut book.types));
        statements.push(Statement {
            kind: StatementKind::Act(Act { verb: JUMP_OVER, args, by, reason: None, regardless: false }),
            span,
        });
        book.accounts.add_raise(clause, JUMP_OVER);
    }
    book.moves.entry(id).and_modify(|declared| drop(declared.effects.splice(0..0, statements)));
}

/// The stretches that lead to a value, from the last to the first.
fn way_to(book: &Rulebook, guard: &[GuardItem], end: Option<Local>) -> Vec<Derivation> {
    let (mut finder, mut way) = (Pathfinder::new(book), Vec::<Derivation>::new());
    for (local, value) in guard.iter().rev().filter_map(GuardItem::binding) {
        if Some(local) == end || way.iter().any(|path| path.from == local) {
            way.extend(finder.paths(value));
        }
    }
    way
}

fn add_landing(block: &mut [Statement], to: Local, types: &mut Vec<Type>) {
    for statement in block {
        match &mut statement.kind {
            StatementKind::Act(act) if act.verb == JUMP_OVER => act.args.push(reference(to, statement.span, types)),
            StatementKind::If { then, otherwise, .. } => {
                add_landing(then, to, types);
                add_landing(otherwise, to, types);
            }
            StatementKind::ForEach { body, .. } => add_landing(body, to, types),
            _ => {}
        }
    }
}

fn reference(local: Local, span: Span, types: &mut Vec<Type>) -> Expr {
    types.push(Type::Cell);
    Expr { kind: ExprKind::Local(local), span, id: ExprId(types.len() as u32 - 1) }
}
