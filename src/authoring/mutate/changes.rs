//! The small changes that can be made to a file's text.

use language::syntax::ast::{
    Amendment, Binder, Clause, ClauseKind, Expr, ExprKind, Infix, Prefix, Statement, StatementKind, Trigger,
};
use language::syntax::{self};
use model::ordering::Arrange;
use model::source::Span;

const MOST_QUOTED: usize = 60;

pub struct Mutation {
    /// The place to cite.
    pub at: Span,
    /// What it does, to follow "no test notices".
    pub words: String,
    replaced: Span,
    new: String,
}

impl Mutation {
    pub fn apply(&self, text: &str) -> String {
        [&text[..self.replaced.start as usize], &self.new, &text[self.replaced.end as usize..]].concat()
    }
}

/// In the order of the text. Declarations, and what only speaks to players, are left alone.
pub fn of(text: &str) -> Vec<Mutation> {
    let tree = syntax::parse(text, 0).tree;
    let mut found = Mutator { text, list: Vec::new() };
    tree.all_clauses().for_each(|clause| found.clause(clause));
    found.list.arrange_by_key(|change| (change.at.start, change.replaced, change.new.clone()));
    found.list.dedup_by(|one, other| (one.replaced, &one.new) == (other.replaced, &other.new));
    found.list
}

struct Mutator<'a> {
    text: &'a str,
    list: Vec<Mutation>,
}

impl<'a> Mutator<'a> {
    fn text_of(&self, span: Span) -> &'a str {
        &self.text[span.start as usize..span.end as usize]
    }

    fn quote(&self, span: Span) -> String {
        let whole = self.text_of(span).trim();
        let line = whole.lines().map(str::trim).find(|line| !line.starts_with('#')).unwrap_or_default();
        let short = &line[..line.floor_char_boundary(MOST_QUOTED)];
        format!("`{}{}`", short.trim_end_matches(" {"), if whole.ends_with(short) { "" } else { " ..." })
    }

    /// Leaves a part out, by putting something else in the place of a whole.
    fn drop(&mut self, part: Span, replaced: Span, new: &str) {
        self.list.push(Mutation {
            at: part,
            words: format!("the loss of {}", self.quote(part)),
            replaced,
            new: new.into(),
        });
    }

    fn swap(&mut self, at: Span, new: &str) {
        let words = format!("`{new}` in place of {}", self.quote(at));
        self.list.push(Mutation { at, words, replaced: at, new: new.into() });
    }

    /// The first place in a span that holds a word or a sign.
    fn find(&self, within: Span, wanted: &str) -> Option<Span> {
        let start = within.start + self.text_of(within).find(wanted)? as u32;
        Some(Span { start, end: start + wanted.len() as u32, ..within })
    }

    fn clause(&mut self, clause: &Clause) {
        use ClauseKind as Kind;
        let span = clause.span;
        match &clause.kind {
            Kind::Forbid { .. } | Kind::Must { .. } | Kind::UseUp(_) | Kind::Afterwards { .. } => {
                self.drop(span, span, "")
            }
            Kind::Redefine { .. } | Kind::Hide { .. } | Kind::Extend { .. } | Kind::Goes(_) => {
                self.drop(span, span, "")
            }
            _ => {}
        }
        match &clause.kind {
            Kind::Let { value, .. } => self.value(value),
            Kind::Redefine { when, value, .. } => {
                when.iter().for_each(|when| self.condition(when));
                self.value(value);
            }
            Kind::Move(declared) => declared.params.iter().for_each(|binder| self.binder(binder)),
            Kind::Amend(Amendment::Move(amended)) => amended.params.iter().flatten().for_each(|it| self.binder(it)),
            Kind::SetupTurn { rounds, .. } | Kind::Amend(Amendment::SetupTurn { rounds, .. }) => {
                rounds.iter().for_each(|rounds| self.value(rounds))
            }
            Kind::Handler { trigger, .. } | Kind::Forbid { trigger, .. } => self.trigger(trigger, span),
            Kind::Ending { condition, .. } => self.condition(condition),
            Kind::Afterwards { condition, .. } => self.value(condition),
            _ => {}
        }
        clause.statements().for_each(|statement| self.statement(statement));
    }

    fn trigger(&mut self, trigger: &Trigger, clause: Span) {
        if let [first, .., last] | [first @ last] = trigger.within.as_slice()
            && let Some(start) = self.text[..first.span.start as usize].rfind("in")
        {
            let within = Span { start: start as u32, end: last.span.end, ..clause };
            self.drop(within, within, "");
        }
        // Only one with no parameters can be told from its name where it ends.
        for pair in trigger.events.windows(2).filter(|pair| pair.iter().all(|event| event.params.is_empty())) {
            let [one, other] = [pair[0].name.span, pair[1].name.span];
            self.drop(one, one.to(other), self.text_of(other));
            self.drop(other, one.to(other), self.text_of(one));
        }
        trigger.when.iter().for_each(|when| self.condition(when));
    }

    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Need { .. } | StatementKind::Call(_) | StatementKind::NoMoreMoves => {
                self.drop(span, span, "")
            }
            StatementKind::Play { .. } | StatementKind::Then { .. } => self.drop(span, span, ""),
            StatementKind::Send(_) | StatementKind::Turn { .. } => self.drop(span, span, ""),
            _ => {}
        }
        match &statement.kind {
            StatementKind::Let { value, .. } | StatementKind::Need { condition: value, .. } => self.value(value),
            StatementKind::As { player, .. } => {
                self.value(player);
                self.swap(player.span, "me");
            }
            StatementKind::Without { tags, .. } => self.swap(tags.span, "[]"),
            StatementKind::Choose { binders, .. } => binders.iter().for_each(|binder| self.binder(binder)),
            StatementKind::Call(call) => call.args.iter().for_each(|arg| self.value(&arg.value)),
            StatementKind::Send(sending) => {
                [&sending.things].into_iter().chain(&sending.from).chain(&sending.to).for_each(|it| self.value(it))
            }
            StatementKind::Turn { things, .. } => self.value(things),
            StatementKind::If { condition, .. } => self.condition(condition),
            StatementKind::ForEach { binder, .. } => self.binder(binder),
            StatementKind::Repeat { times, condition, .. } => {
                self.value(times);
                condition.iter().for_each(|condition| self.condition(condition));
            }
            _ => {}
        }
    }

    fn binder(&mut self, binder: &Binder) {
        self.value(&binder.domain);
        binder.filter.iter().for_each(|filter| self.condition(filter));
    }

    /// One of several parts is dropped one part at a time.
    fn condition(&mut self, condition: &Expr) {
        if !matches!(condition.kind, ExprKind::Infix(Infix::And, ..)) {
            self.drop(condition.span, condition.span, "true");
        }
        self.value(condition);
    }

    fn value(&mut self, expr: &Expr) {
        match &expr.kind {
            &ExprKind::Number(number) if self.text_of(expr.span) == number.to_string() => {
                let others = [number.checked_add(1), (number > 0).then(|| number - 1)];
                others.into_iter().flatten().for_each(|other| self.swap(expr.span, &other.to_string()));
            }
            ExprKind::Name(name) if self.text_of(expr.span) == name => {
                let pairs = [["mine", "enemy"], ["me", "opponent"], ["forward", "backward"], ["true", "false"]];
                let other = pairs.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|it| it == name)?]));
                other.into_iter().for_each(|other| self.swap(expr.span, other));
            }
            ExprKind::List(items) => {
                for pair in items.windows(2).filter(|_| items.len() <= 4) {
                    let [one, other] = [pair[0].span, pair[1].span];
                    self.drop(other, one.to(other), self.text_of(one));
                    if one == items[0].span {
                        self.drop(one, one.to(other), self.text_of(other));
                    }
                }
                items.iter().for_each(|item| self.value(item));
            }
            ExprKind::Call(call) => call.args.iter().for_each(|arg| self.value(&arg.value)),
            ExprKind::Prefix(prefix, operand) => {
                self.prefix(*prefix, Span { end: operand.span.start.max(expr.span.start), ..expr.span });
                self.value(operand);
            }
            ExprKind::Infix(infix, left, right) => {
                self.infix(*infix, left.span, right.span);
                self.value(left);
                self.value(right);
            }
            ExprKind::If(parts) => {
                self.condition(&parts[0]);
                self.swap(parts[0].span, "false");
                parts[1..].iter().for_each(|part| self.value(part));
            }
            ExprKind::Filter(binder) => self.binder(binder),
            ExprKind::Total(value, binder) => {
                self.value(value);
                self.binder(binder);
            }
            ExprKind::Can(player, _) | ExprKind::CanPlay(player, _) => self.value(player),
            _ => {}
        }
    }

    fn prefix(&mut self, prefix: Prefix, before_operand: Span) {
        let (old, new) = match prefix {
            Prefix::My => ("my", "enemy"),
            Prefix::Enemy => ("enemy", "my"),
            Prefix::Forward => ("forward", "backward"),
            Prefix::Backward => ("backward", "forward"),
            Prefix::Empty => ("empty", ""),
            _ => return,
        };
        match self.find(before_operand, old) {
            Some(word) if new.is_empty() => self.drop(word, word, ""),
            Some(word) => self.swap(word, new),
            None => {}
        }
    }

    fn infix(&mut self, infix: Infix, left: Span, right: Span) {
        let (old, new) = match infix {
            Infix::And | Infix::Or => {
                self.drop(left, left.to(right), self.text_of(right));
                return self.drop(right, left.to(right), self.text_of(left));
            }
            Infix::Except => return self.drop(Span { start: left.end, ..right }, left.to(right), self.text_of(left)),
            Infix::Less => ("<", "<="),
            Infix::AtMost => ("<=", "<"),
            Infix::Greater => (">", ">="),
            Infix::AtLeast => (">=", ">"),
            Infix::Plus => ("+", "-"),
            Infix::Minus => ("-", "+"),
            _ => return,
        };
        self.find(Span { start: left.end, end: right.start, ..left }, old)
            .into_iter()
            .for_each(|sign| self.swap(sign, new));
    }
}
