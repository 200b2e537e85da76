//! Seven ways to write the same rules differently. Each changes about half of the places where it fits.

use houserules::{ClauseId, NameKind, Random, Recipe, Span};
use language::check::effects::{Owner, Target, Update};
use language::check::rulebook::{LayerChange, Meant};
use language::check::tables::Face;
use language::check::tree::{Expr, ExprKind, Local, NameId, Statement, StatementKind, walk_block};
use language::check::{self, Rulebook, Type};
use language::syntax;
use language::syntax::ast::{self, ClauseKind, Timing};
use std::collections::{BTreeMap, BTreeSet};

/// A renamed name ends in this.
pub const RENAMED: &str = "_zq";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    SetForAdd,
    ActionForBody,
    LetForValue,
    IfForWhen,
    Brackets,
    OneFileForTwo,
    NewName,
}

pub const WAYS: [Way; 7] = {
    use Way::{ActionForBody, Brackets, IfForWhen, LetForValue, NewName, OneFileForTwo, SetForAdd};
    [SetForAdd, ActionForBody, LetForValue, IfForWhen, Brackets, OneFileForTwo, NewName]
};

/// The rules, and how many places were changed.
pub fn rewritten(recipe: &Recipe, way: Way, random: &mut Random) -> (Recipe, usize) {
    let trees = (0..).zip(&recipe.files).map(|(number, file)| syntax::parse_file(file, number).whole());
    let Ok(trees) = trees.collect::<Result<Vec<ast::File>, _>>() else { return (recipe.clone(), 0) };
    let book = check::check(&recipe.files, &trees, &recipe.without).unwrap().book;
    let mut rewriter = Rewriter { recipe, book: &book, random, edits: BTreeMap::new(), count: 0 };
    match way {
        Way::SetForAdd => book.walk_statements(&mut |_, statement| rewriter.respell(statement)),
        Way::ActionForBody => book.blocks().for_each(|(clause, block)| rewriter.extract(clause, block)),
        Way::LetForValue => {
            book.walk_statements(&mut |_, statement| rewriter.name_a_condition(statement));
            values(&book).into_iter().for_each(|(clause, value)| rewriter.define(clause, value));
        }
        Way::IfForWhen => trees.iter().flat_map(ast::File::all_clauses).for_each(|clause| rewriter.branch(clause)),
        Way::Brackets => values(&book).into_iter().for_each(|(_, value)| rewriter.bracket(value)),
        Way::OneFileForTwo => return joined(recipe, &book, &trees),
        Way::NewName => (0..book.names.len() as u32).for_each(|name| rewriter.rename(NameId(name))),
    }
    let mut changed = recipe.clone();
    for (span, text) in rewriter.edits.iter().rev() {
        changed.files[usize::from(span.file)].text.replace_range(span.start as usize..span.end as usize, text);
    }
    (changed, rewriter.count)
}

/// The last two files, if both were asked for as house rules, or both are included by one game.
fn joined(recipe: &Recipe, book: &Rulebook, trees: &[ast::File]) -> (Recipe, usize) {
    let mut changed = recipe.clone();
    let ([.., one, other], [.., role, other_role]) = (trees, &book.files[..]) else { return (changed, 0) };
    let is_only_rules = |tree: &ast::File| tree.game.is_none() && tree.includes.is_empty() && !tree.rules.is_empty();
    if !is_only_rules(one) || !is_only_rules(other) || role.is_of_game != other_role.is_of_game {
        return (changed, 0);
    }
    let last = changed.files.pop().unwrap().text;
    let lines = last.lines().filter(|line| !line.starts_with("language "));
    changed.files.last_mut().unwrap().text.extend(lines.flat_map(|line| ["\n", line]));
    (changed, 1)
}

/// Each value that is worked out, and each part of it. Places to write to are no values, and texts are left whole.
fn values(book: &Rulebook) -> Vec<(ClauseId, &Expr)> {
    let mut whole: Vec<(ClauseId, &Expr)> = book.values().collect();
    book.walk_statements(&mut |clause, statement| match &statement.kind {
        StatementKind::Say(_) => {}
        StatementKind::Act(act) => {
            let place = book.write_of(act).map(|write| write.place.id);
            let is_written = |arg: &&Expr| Some(arg.id) != place && statement.span.contains(arg.span);
            whole.extend(
                act.args.iter().filter(is_written).map(|arg| (clause, arg)).filter(|it| it.1.span != statement.span),
            );
        }
        _ => whole.extend(statement.exprs().into_iter().map(|value| (clause, value))),
    });
    let (mut all, mut fragments) = (Vec::new(), BTreeSet::new());
    for (clause, value) in whole {
        value.walk(&mut |part| {
            // The name in `f(x)` or `f of x` is not a value by itself, nor is the `is` inside an `is not`.
            match &part.kind {
                ExprKind::Of { thing, .. } => _ = fragments.insert(thing.span),
                ExprKind::Prefix(_, inner) if inner.span == part.span => _ = fragments.insert(inner.span),
                ExprKind::Prefix(check::tree::Prefix::My | check::tree::Prefix::Enemy, inner) => {
                    fragments.insert(inner.span);
                }
                _ => {}
            }
            all.push((clause, part));
        });
    }
    // A deck's cards and what is added to a list are names, and no values.
    let layers = book.definitions.values().flat_map(|definition| &definition.layers);
    let additions = layers.filter(|layer| matches!(layer.change, LayerChange::Addition { .. })).map(|it| it.clause);
    let of_names: BTreeSet<ClauseId> =
        additions.chain(made_by_tables(book).map(|name| book.definitions[&name].layers[0].clause)).collect();
    all.retain(|&(clause, part)| !fragments.contains(&part.span) && !of_names.contains(&clause));
    all
}

struct Rewriter<'a> {
    recipe: &'a Recipe,
    book: &'a Rulebook,
    random: &'a mut Random,
    edits: BTreeMap<Span, String>,
    count: usize,
}

impl<'a> Rewriter<'a> {
    fn text(&self, span: Span) -> &'a str {
        &self.recipe.files[usize::from(span.file)].text[span.start as usize..span.end as usize]
    }

    /// Whether to change this place: one time in so many, if it is outside the prelude and every other change.
    fn takes(&mut self, span: Span, one_in: u32) -> bool {
        let meets = |other: &Span| other.file == span.file && other.start < span.end && span.start < other.end;
        let text = self.text(span);
        let mut depths = text.chars().scan(0, |depth, letter| {
            *depth += i32::from(letter == '(') - i32::from(letter == ')');
            Some(*depth)
        });
        let is_whole = text.matches('(').count() == text.matches(')').count() && depths.all(|depth| depth >= 0);
        let is_taken = span.file != 0 && is_whole && !self.edits.keys().any(meets) && self.random.below(one_in) == 0;
        self.count += usize::from(is_taken);
        is_taken
    }

    /// Whether brackets could stand here. They cannot around the `coin` of `pay 2 coin`, or what the builder has made up.
    fn is_a_value(&self, span: Span) -> bool {
        let mut text = self.recipe.files[usize::from(span.file)].text.clone();
        text.replace_range(span.start as usize..span.end as usize, "(made)");
        syntax::parse(&text, span.file).whole().is_ok()
    }

    /// Puts a new clause after the one that holds some text.
    fn declare(&mut self, clause: ClauseId, text: &str) {
        let span = self.book.span_of(clause);
        *self.edits.entry(Span { start: span.end, ..span }).or_default() += &format!("\n{text}\n");
    }

    fn new_name(&self, span: Span) -> String {
        format!("made_{}_{}_here", span.file, span.start)
    }

    /// The names that some values use and that were bound outside a place, as a list in brackets.
    fn passed(&self, values: &[&Expr], span: Span) -> Option<String> {
        let (mut locals, mut is_movable) = (BTreeSet::<Local>::new(), true);
        // The names that the checker makes up for a roll stand nowhere, and the `it` of a walk at its whole step.
        let is_outside = |bound: Span| bound != Span::default() && (bound == span || !span.contains(bound));
        for value in values {
            value.walk(&mut |part| match part.kind {
                ExprKind::Local(local) if is_outside(self.book.locals[local.index()].span) => _ = locals.insert(local),
                ExprKind::Usual(_) | ExprKind::Invalid => is_movable = false,
                _ => {}
            });
        }
        let names: Vec<&str> = locals.iter().map(|local| self.book.locals[local.index()].text.as_str()).collect();
        let is_movable = is_movable && names.iter().all(|name| !name.contains(' '));
        is_movable.then(|| if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) })
    }

    fn before(&self, span: Span) -> &'a str {
        self.text(Span { start: 0, end: span.start, ..span })
    }

    fn respell(&mut self, statement: &Statement) {
        let StatementKind::Act(act) = &statement.kind else { return };
        let Some(write) = self.book.write_of(act).filter(|write| !matches!(write.owner, Owner::Enemies)) else {
            return;
        };
        let (book, place) = (self.book, self.text(write.place.span));
        let is_one = |holder: &Expr| matches!(book.type_of(holder), Type::Cell | Type::Piece | Type::Store { .. });
        let is_number = book.type_of(write.place) == Type::Number
            && !matches!(write.target, Target::Count { holder, .. } if !is_one(holder));
        let sign = |is_up| if is_up { '+' } else { '-' };
        let text = match (write.target, write.change) {
            (Target::Count { item, holder }, Update::By { amount: None, is_up })
                if is_one(holder) && matches!(item.kind, ExprKind::Word(_)) =>
            {
                let count = format!("{} of ({place})", self.text(item.span));
                match self.random.below(3) {
                    0 => format!("set {count} to {count} {} 1", sign(is_up)),
                    1 => format!("set {count} to 0 + {count} {} 1", sign(is_up)),
                    _ => format!("{} {count}", if is_up { "add 1 to" } else { "take 1 from" }),
                }
            }
            (_, Update::By { amount: Some(amount), is_up }) if is_number => {
                format!("set {place} to 0 + {place} {} ({})", sign(is_up), self.text(amount.span))
            }
            (Target::Count { .. }, Update::To(value)) if is_number => {
                format!("add ({}) - ({place}) to {place}", self.text(value.span))
            }
            (Target::Whole(Expr { kind: ExprKind::Word(mark), .. }), _) if book.name(*mark).kind == NameKind::Mark => {
                format!("for each marked_cell in {place} {{ take {place} of marked_cell from {place} of marked_cell }}")
            }
            _ => return,
        };
        if self.text(statement.span).contains(' ')
            && statement.span != write.place.span
            && self.takes(statement.span, 2)
        {
            self.edits.insert(statement.span, text);
        }
    }

    fn extract(&mut self, clause: ClauseId, block: &[Statement]) {
        let written: Vec<&Statement> = block.iter().skip_while(|it| !self.is_written(it)).collect();
        let (Some(first), Some(last)) = (written.first(), written.last()) else { return };
        let span = first.span.to(last.span);
        let mut values = Vec::new();
        walk_block(block, &mut |statement| {
            values.extend(statement.exprs().into_iter().filter(|value| span.contains(value.span)));
        });
        if let Some(passed) = self.passed(&values, span)
            && self.book.span_of(clause).contains(span)
            && self.takes(span, 2)
        {
            let call = self.new_name(span) + &passed;
            self.declare(clause, &format!("action {call} {{ {} }}", self.text(span)));
            self.edits.insert(span, call);
        }
    }

    /// The checker puts statements of its own at the head of some moves, each at the place of a name.
    fn is_written(&self, statement: &Statement) -> bool {
        let is_about_itself = |value: &&Expr| value.span == statement.span;
        let opens_a_line = self.before(statement.span).trim_end_matches(' ').ends_with(['{', ';', '\n']);
        opens_a_line && !statement.exprs().iter().any(is_about_itself)
    }

    fn name_a_condition(&mut self, statement: &Statement) {
        let StatementKind::If { condition, .. } = &statement.kind else { return };
        let before = self.before(statement.span);
        let head = Span { end: condition.span.end, ..statement.span };
        if !before.trim_end().ends_with("else")
            && self.text(head).len() == self.text(condition.span).len() + 3
            && self.takes(head, 3)
        {
            let name = self.new_name(head);
            self.edits.insert(head, format!("let {name} = {}; if {name}", self.text(condition.span)));
        }
    }

    fn define(&mut self, clause: ClauseId, value: &Expr) {
        let has_parts = !matches!(value.kind, ExprKind::Local(_));
        // A score sheet goes only by its own name.
        let is_a_sheet = self.book.sheet_named(value).is_some();
        if let Some(passed) = self.passed(&[value], value.span)
            && has_parts
            && self.book.span_of(clause).contains(value.span)
            && self.takes(value.span, 5)
            && self.is_a_value(value.span)
            && !is_a_sheet
        {
            let call = self.new_name(value.span) + &passed;
            self.declare(clause, &format!("let {call} = ({})", self.text(value.span)));
            self.edits.insert(value.span, format!("({call})"));
        }
    }

    fn branch(&mut self, clause: &ast::Clause) {
        let (when, rest) = match &clause.kind {
            ClauseKind::Handler { timing: Timing::Before | Timing::After, trigger, .. } => (&trigger.when, None),
            ClauseKind::Redefine { when, .. } => (when, Some(" as ")),
            _ => return,
        };
        let Some(when) = when else { return };
        let head = self.text(Span { end: when.span.start, ..clause.span });
        let span = Span { start: clause.span.start + head.rfind("when").unwrap() as u32, ..clause.span };
        let tail = &self.text(span)["when".len()..];
        let past_condition = (when.span.end - span.start) as usize - "when".len();
        let text = match rest {
            None => format!("{{ if {tail} }}"),
            Some(word) => {
                let Some(at) = tail[past_condition..].find(word).map(|at| at + past_condition) else { return };
                format!("as if {} then ({}) else usual", &tail[..at], &tail[at + word.len()..])
            }
        };
        if self.takes(span, 2) {
            self.edits.insert(span, text);
        }
    }

    fn bracket(&mut self, value: &Expr) {
        if self.takes(value.span, 4) && self.is_a_value(value.span) {
            self.edits.insert(value.span, format!("({})", self.text(value.span)));
        }
    }

    fn rename(&mut self, id: NameId) {
        use NameKind::{Action, Definition, History, Kind, Mark, Store, Tag, Variable};
        let (book, name) = (self.book, self.book.name(id));
        // The piles of a row are named for its singular.
        let is_a_row = book.declarations.get(&id).is_some_and(|declared| declared.row.is_some());
        let stem = name.written.strip_suffix('s').filter(|_| is_a_row).unwrap_or(&name.written);
        let new = format!("{stem}{RENAMED}{}", &name.written[stem.len()..]);
        let is_made = made_by_tables(book).any(|made| made == id);
        let is_shared = book.names.iter().filter(|other| other.written == name.written).count() > 1;
        // A rule that is set aside may use it, and is not checked.
        let is_unchecked =
            book.set_aside.iter().any(|(rule, _)| self.text(book.rules[*rule].span).contains(&name.written));
        let can_change = matches!(name.kind, Action | Definition | History | Kind | Mark | Store | Tag | Variable)
            || self.is_a_row_of_a_table(id);
        // One that no loaded rule uses is there for a house rule, which would have to follow.
        if can_change && name.is_used && !is_made && !is_shared && !is_unchecked && self.takes(name.span, 2) {
            let uses = book.mentions.iter().filter(|(_, meant)| matches!(meant, Meant::Name(it) if *it == id));
            for span in uses.map(|&(span, _)| span).chain([name.span]) {
                self.edits.insert(span, new.clone());
            }
        }
    }

    /// Whether it is a card that has a row of its own, and that no other cell names.
    fn is_a_row_of_a_table(&self, id: NameId) -> bool {
        let (book, name) = (self.book, self.book.name(id));
        let mut cells = book.columns.iter().flat_map(|column| column.entries.values());
        book.tables.iter().any(|table| table.cards.contains(&id))
            && self.text(name.span).to_lowercase().replace(' ', "_") == name.written
            && !cells.any(|cell| cell.values.contains(&Face::Word(id)))
    }
}

/// The definitions that have no text of their own.
fn made_by_tables(book: &Rulebook) -> impl Iterator<Item = NameId> {
    let columns = book.columns.iter().flat_map(|column| column.list.into_iter().chain([column.getter]));
    book.tables.iter().map(|table| table.list).chain(columns)
}
