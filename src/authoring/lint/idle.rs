//! Clauses and statements that did nothing in any trial game, though they had their chances.

use super::files::FileFacts;
use super::parts::{WatchedPart, WatchedParts};
use super::tally::{FiringTally, PartRecord, TrialCount};
use language::check::tree::{Expr, ExprKind, NameId, StatementKind, Verb};
use language::check::{BuiltIn, Primitive, Type};
use model::source::{Diagnostic, Span};
use model::{ClauseId, ClauseInfo, ClauseRole, NameKind};
use std::collections::{BTreeMap, BTreeSet};

/// A condition is taken never to hold once it has failed this often.
const MANY_CHANCES: u64 = 100;
/// An action is taken never to work once it has failed this often.
const MANY_TRIES: u64 = 20;
/// The runs in one game are much alike, so they must come from this many.
const MANY_GAMES: u64 = 8;
const RARE: &str = "If it is only rare, write a test that gets there";

pub struct Idleness<'a, 'b> {
    pub parts: &'b WatchedParts<'a>,
    pub tally: &'b FiringTally,
    pub files: &'b FileFacts,
}

/// A warning, with the text that it would not be due to if only some rare statement had run.
struct Charge<'a> {
    warning: Diagnostic,
    /// What is not reached, or does not work, because of it.
    covers: Span,
    rests_on: Vec<&'a Expr>,
}

impl<'a> Idleness<'a, '_> {
    /// Whether more play could still clear anything.
    pub fn is_open(&self) -> bool {
        let is_open = |part: &WatchedPart| {
            let record = self.tally.of(part.statement.span);
            self.parts.reach.statements.contains(&part.statement.span)
                && (record.runs == 0 || (self.should_work(part) && !record.has_worked))
        };
        self.unfired().any(|(id, _)| self.is_in_the_program(id)) || self.statements().any(is_open)
    }

    /// The rules of which nothing fired, and the clauses outside any rule that did not.
    pub fn rules(&self, count: TrialCount) -> Vec<Diagnostic> {
        let book = self.parts.book;
        let mut blamed: BTreeMap<Span, &ClauseInfo> = BTreeMap::new();
        blamed.extend(self.unfired().map(|(_, clause)| (self.whole_of(clause), clause)));
        blamed.retain(|whole, _| !self.tally.fired.iter().any(|&fired| whole.contains(fired)));
        let warnings = blamed.into_iter().filter(|(_, clause)| !count.explains(clause)).map(|(span, clause)| {
            let rule = &book.rules[clause.rule];
            let what = if rule.is_top_level { "this".to_owned() } else { format!("the rule `{}`", rule.name) };
            Diagnostic::warning(span, format!("{what} never fired in {count}")).hint(firing_hint(clause))
        });
        warnings.collect()
    }

    /// The same for the clauses of the other rules, and for statements.
    pub fn parts(&self, count: TrialCount) -> Vec<Diagnostic> {
        let has_fired = |clause: &ClauseInfo| self.tally.fired.iter().any(|&it| self.whole_of(clause).contains(it));
        let clauses = self.unfired().filter(|(_, clause)| has_fired(clause) && !count.explains(clause));
        let mut charges: Vec<Charge> =
            clauses.filter_map(|(id, clause)| self.unfired_clause(id, clause, count)).collect();
        charges.extend(
            self.statements().filter_map(|part| self.unreached(part, count).or_else(|| self.fruitless(part, count))),
        );

        let is_untried = |part: &&WatchedPart| {
            let span = part.statement.span;
            self.tally.of(span).runs == 0 && !charges.iter().any(|charge| charge.covers.contains(span))
        };
        let book = self.parts.book;
        let written = |part: &WatchedPart| book.effects_of_block(std::slice::from_ref(part.statement)).writes;
        let untried: BTreeSet<_> =
            self.statements().filter(|part| part.act().is_some()).filter(is_untried).flat_map(written).collect();
        let is_rare = |expr: &&Expr| {
            book.effects_of_expr(expr).reads.iter().any(|read| read.name().is_some() && untried.contains(read))
        };
        charges.retain(|charge| !charge.rests_on.iter().any(is_rare));
        charges.into_iter().map(|charge| charge.warning).collect()
    }

    fn statements(&self) -> impl Iterator<Item = &WatchedPart<'a>> {
        self.parts
            .statements
            .values()
            .filter(|part| self.files.watches(part.statement.span) && !part.statement.only_speaks())
    }

    fn unfired(&self) -> impl Iterator<Item = (ClauseId, &'a ClauseInfo)> {
        let by_people = |(verb, _): &(Verb, _)| {
            matches!(verb, Verb::Primitive(Primitive::Resign | Primitive::OutOfTime | Primitive::AgreeDraw))
        };
        (0..).map(ClauseId).zip(&self.parts.book.clauses).filter(move |(id, clause)| {
            !matches!(clause.role, ClauseRole::Declaration | ClauseRole::Guard)
                && self.files.watches(clause.span)
                && !self.tally.fired.contains(&clause.span)
                && !self.waits_for_house_rules(*id)
                && !self.parts.hooks.get(id).is_some_and(|hooks| hooks.iter().any(by_people))
        })
    }

    /// Whether it is a game's own, and has no code until a house rule redefines something that it asks about.
    fn waits_for_house_rules(&self, clause: ClauseId) -> bool {
        let book = self.parts.book;
        let mut reads = book.effects(clause).names_read();
        self.parts.hooks.contains_key(&clause)
            && !self.files.is_house_rule(book.span_of(clause))
            && !self.is_in_the_program(clause)
            && reads.any(|name| book.definitions.contains_key(&name))
    }

    fn whole_of(&self, clause: &ClauseInfo) -> Span {
        let rule = &self.parts.book.rules[clause.rule];
        if rule.is_top_level { clause.span } else { rule.span }
    }

    fn is_in_the_program(&self, clause: ClauseId) -> bool {
        let role = self.parts.book.clauses[clause.index()].role;
        matches!(role, ClauseRole::Must | ClauseRole::Afterwards) || self.parts.reach.clauses.contains(&clause)
    }

    /// Whether it could come out otherwise under other options, or in another game.
    fn goes_by_the_setting(&self, mut exprs: Vec<&'a Expr>) -> bool {
        let book = self.parts.book;
        let names: Vec<NameId> =
            exprs.iter().flat_map(|expr| book.effects_of_expr(expr).reads).filter_map(|read| read.name()).collect();
        let layers = names.iter().filter_map(|name| book.definitions.get(name)).flat_map(|it| &it.layers);
        exprs.extend(layers.flat_map(|layer| layer.change.values()));
        let mut found = names.iter().any(|&name| book.name(name).kind == NameKind::Option);
        for expr in exprs {
            expr.walk(&mut |part| found |= matches!(part.kind, ExprKind::BuiltIn(BuiltIn::Players | BuiltIn::Team, _)));
        }
        found
    }

    /// What a clause works out before it does anything.
    fn conditions(&self, clause: ClauseId) -> Vec<&'a Expr> {
        self.parts.book.values().filter(|value| value.0 == clause).map(|value| value.1).collect()
    }

    fn unfired_clause(&self, id: ClauseId, clause: &ClauseInfo, count: TrialCount) -> Option<Charge<'a>> {
        let (book, rests_on) = (self.parts.book, self.conditions(id));
        let had_chances = match clause.role {
            _ if !self.is_in_the_program(id) && self.goes_by_the_setting(rests_on.clone()) => false,
            _ if self.parts.hooks.contains_key(&id) => self.chances(id) >= MANY_CHANCES,
            ClauseRole::Move => book.moves.values().any(|declared| declared.clause == id && !declared.is_dropped),
            // Screens and bots ask for these, and the trial does not.
            ClauseRole::Redefinition => [book.special.score, book.special.visible, book.special.payoff]
                .iter()
                .flatten()
                .all(|name| book.definitions[name].layers.iter().all(|layer| layer.clause != id)),
            role => matches!(role, ClauseRole::Must | ClauseRole::Afterwards | ClauseRole::Ending),
        };
        let what = match clause.role {
            ClauseRole::Move => "this move was never legal",
            ClauseRole::Forbid | ClauseRole::Must | ClauseRole::Afterwards => "this never fired: it refused nothing",
            _ => "this never fired",
        };
        let warning = Diagnostic::warning(clause.span, format!("{what} in {count}")).hint(firing_hint(clause));
        had_chances.then_some(Charge { warning, covers: clause.span, rests_on })
    }

    /// How often the events of a handler or forbid came about.
    fn chances(&self, id: ClauseId) -> u64 {
        let book = self.parts.book;
        let raised = |verb: Verb| self.tally.raised.get(&verb.number()).copied().unwrap_or(0);
        let mut verbs: BTreeSet<Verb> = self.parts.hooks[&id].iter().map(|hook| hook.0).collect();
        let primitives = Primitive::ALL.iter().map(|&primitive| Verb::Primitive(primitive));
        let all = primitives.chain(book.actions.keys().map(|&name| Verb::Action(name)));
        verbs.extend(all.filter(|&verb| book.hooks_set_off_by(verb).any(|hook| hook.clause == id)));
        verbs.into_iter().map(raised).sum()
    }

    fn unreached(&self, part: &WatchedPart<'a>, count: TrialCount) -> Option<Charge<'a>> {
        let (span, gate) = (part.statement.span, part.gate?);
        let PartRecord { runs, games, .. } = self.tally.of(gate.span);
        let is_switched_off = !self.parts.reach.statements.contains(&span) && self.goes_by_the_setting(gate.exprs());
        if self.tally.of(span).runs > 0 || runs < MANY_CHANCES || games < MANY_GAMES || is_switched_off {
            return None;
        }
        let cause = match &gate.kind {
            _ if !gate.span.contains(span) && !gate.blocks()[0].is_empty() => {
                "nothing got past the statement before it"
            }
            StatementKind::If { otherwise, .. } if otherwise.first().is_some_and(|it| it.span == span) => {
                "the `if` before it always held"
            }
            StatementKind::If { .. } => "its `if` never held",
            StatementKind::Need(_) => "the `need` before it never held",
            StatementKind::Choose(_) => "the `choose` before it never had anything to choose",
            StatementKind::ForEach { .. } | StatementKind::Repeat { .. } => "its loop never went round",
            StatementKind::As { .. } => "its `as` never named a player",
            _ => "the game was always over by then",
        };
        let warning = Diagnostic::warning(span, format!("this was never reached in {count}: {cause}"));
        let warning = warning.hint(format!("can that come out otherwise? {RARE}"));
        let end = if gate.span.contains(span) { gate.span } else { self.parts.book.span_of(part.clause) };
        Some(Charge { warning, covers: span.to(end), rests_on: gate.exprs() })
    }

    /// A `set` or a `clear` may only be there to make sure, unless it is about one piece, which may be gone.
    fn should_work(&self, part: &WatchedPart) -> bool {
        let is_of_a_piece = |place: &Expr| matches!(&place.kind, ExprKind::Of { holder, .. } if self.parts.book.type_of(holder) == Type::Piece);
        match &part.statement.kind {
            StatementKind::Act(_) if part.calls(&[Primitive::Clear]) => false,
            StatementKind::Act(act) => !part.calls(&[Primitive::Set]) || is_of_a_piece(&act.args[0]),
            StatementKind::Play { .. } | StatementKind::Then { .. } | StatementKind::NoMoreMoves => true,
            _ => false,
        }
    }

    fn fruitless(&self, part: &WatchedPart<'a>, count: TrialCount) -> Option<Charge<'a>> {
        let (book, span) = (self.parts.book, part.statement.span);
        let record = self.tally.of(span);
        let is_tried = match part.act() {
            Some(_) => record.games >= MANY_GAMES || (record.runs >= MANY_TRIES && 2 * record.games >= MANY_GAMES),
            None => record.games >= MANY_GAMES && record.runs >= MANY_CHANCES,
        };
        // An action of the author's own answers for itself, statement by statement.
        let is_own = |verb| matches!(verb, Verb::Action(name) if self.files.watches(book.name(name).span));
        let is_passed_on =
            record.was_raised && record.forbidden_by.is_none() && part.act().is_some_and(|act| is_own(act.verb));
        if record.has_worked || !is_tried || is_passed_on || !self.should_work(part) {
            return None;
        }
        let (cause, hint) = self.cause(part, record);
        let mut warning = Diagnostic::warning(span, format!("this never did anything in {count}: {cause}")).hint(hint);
        warning.notes.extend(record.forbidden_by.map(|forbid| (book.span_of(forbid), "this forbade it".into())));
        Some(Charge { warning, covers: span, rests_on: part.statement.exprs() })
    }

    fn cause(&self, part: &WatchedPart, record: PartRecord) -> (&'static str, &'static str) {
        let book = self.parts.book;
        let Some(act) = part.act() else {
            return match part.statement.kind {
                StatementKind::NoMoreMoves => {
                    ("no move was under way", "it ends a chain only from a move, or from a handler on one")
                }
                StatementKind::Then { .. } => {
                    ("the chain never went on", "can those moves be made then? Outside a move, offer one with `play`")
                }
                _ => ("none of its moves was ever legal", "can their `need`s be met here, with these values?"),
            };
        };
        let is_on_one_piece = act.args.iter().any(|arg| book.type_of(arg) == Type::Piece);
        let is_on_a_set = act.args.iter().any(|arg| matches!(book.type_of(arg), Type::Pieces | Type::Cells));
        match act.verb {
            _ if record.forbidden_by.is_some() => ("it was forbidden", "a `forbid` skips an action without a word"),
            _ if !record.was_raised && is_on_one_piece && !is_on_a_set => (
                "the piece was always gone by then",
                "act on it earlier, with `before` or `instead of`, or bring it back with `restore`",
            ),
            _ if !record.was_raised && is_on_a_set => (
                "it was never given anything to act on",
                "can that set hold anything here? If that is only rare, write a test that gets there",
            ),
            Verb::Primitive(Primitive::Go | Primitive::Put) => (
                "the cell was always taken, or off the board",
                "it needs an empty cell: clear that first, or pick among `empty` ones",
            ),
            Verb::Primitive(Primitive::Add) => {
                ("the count was always at its bound", "raise the bound, or take some away first")
            }
            Verb::Primitive(Primitive::Take) => {
                ("there was never any to take", "is it taken from the right piece, cell or player?")
            }
            _ => ("it always left things as they were", RARE),
        }
    }
}

fn firing_hint(clause: &ClauseInfo) -> &'static str {
    match clause.role {
        ClauseRole::Move => "can its `need`s be met, and does a turn `play` its group?",
        _ => "can its condition hold? If it is only rare, write a test that fires it",
    }
}
