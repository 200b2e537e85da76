//! `amend`: puts what a later rule restates in place of the original, and keeps what it leaves out.

use super::findings::Findings;
use super::rulebook::Rulebook;
use super::select::Selection;
use crate::syntax::ast::{Amendment, Clause, ClauseKind, Declaration, MoveAmendment, Name};
use model::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

/// The clauses as amended, by their place among those selected.
#[derive(Default)]
pub struct Amended {
    clauses: FxHashMap<usize, Clause>,
    /// One clause can declare several names, so these go by the place where each name stands.
    declarations: FxHashMap<Span, Declaration>,
}

struct Amender<'a, 'b> {
    book: &'b Rulebook,
    selection: &'b Selection<'a>,
    findings: &'b mut Findings,
    amended: Amended,
    /// The amendment that last replaced each clause's body.
    new_bodies: FxHashMap<usize, Span>,
}

pub fn amend(book: &Rulebook, selection: &Selection, findings: &mut Findings) -> Amended {
    let mut amender =
        Amender { book, selection, findings, amended: Amended::default(), new_bodies: FxHashMap::default() };
    for &(rule, clause) in &selection.clauses {
        if let ClauseKind::Amend(amendment) = &clause.kind {
            amender.apply(amendment, rule);
        }
    }
    amender.amended
}

impl Amended {
    pub fn put_into<'a>(&'a self, mut selection: Selection<'a>) -> Selection<'a> {
        for (&place, clause) in &self.clauses {
            selection.clauses[place].1 = clause;
        }
        selection.amended_declarations = self.declarations.iter().map(|(&name, declared)| (name, declared)).collect();
        selection
    }
}

impl<'a> Amender<'a, '_> {
    fn apply(&mut self, amendment: &Amendment, rule: usize) {
        for name in amendment.names() {
            let targets = match amendment {
                Amendment::Move(changes) if changes.is_only_manner() && self.named(amendment, name).is_empty() => {
                    self.members_of(name)
                }
                _ => self.nearest(self.named(amendment, name), name, rule),
            };
            if targets.is_empty() {
                self.unknown(amendment, name);
            }
            for place in targets {
                self.change(place, amendment, name);
            }
        }
    }

    /// The places of the clauses that an amendment of this name could be about.
    fn named(&self, amendment: &Amendment, name: &Name) -> Vec<usize> {
        let is_it = |clause: &Clause| names_for(amendment, clause).iter().any(|own| own.text == name.text);
        (0..).zip(&self.selection.clauses).filter(|(_, (_, clause))| is_it(clause)).map(|(place, _)| place).collect()
    }

    fn members_of(&self, group: &Name) -> Vec<usize> {
        let mut added: Vec<&str> = Vec::new();
        for (_, clause) in &self.selection.clauses {
            if let ClauseKind::Extend { items, list } = &clause.kind {
                added.extend(items.iter().filter(|_| list.text == group.text).map(|item| item.text.as_str()));
            }
        }
        let is_member = |clause: &Clause| match &clause.kind {
            ClauseKind::Move(declared) if declared.groups.is_empty() && group.text == "moves" => true,
            ClauseKind::Move(declared) => {
                declared.groups.iter().any(|own| own.text == group.text) || added.contains(&declared.name.text.as_str())
            }
            _ => false,
        };
        (0..self.selection.clauses.len()).filter(|&place| is_member(self.current(place))).collect()
    }

    /// Of several, that of the same file is meant, or else that of a rule that is needed, or else the game's.
    fn nearest(&mut self, mut places: Vec<usize>, name: &Name, rule: usize) -> Vec<usize> {
        let nearness = |place: &usize| {
            let (owner, clause) = self.selection.clauses[*place];
            let is_needed = self.selection.needs(rule).any(|needed| needed.text == self.book.rules[owner].name);
            (clause.span.file == name.span.file, is_needed, self.book.files[usize::from(clause.span.file)].is_of_game)
        };
        let best = places.iter().map(nearness).max();
        places.retain(|place| Some(nearness(place)) == best);
        let owners: Vec<&str> =
            places.iter().map(|&place| &*self.book.rules[self.selection.clauses[place].0].name).collect();
        if let [first, second, ..] = owners[..] {
            let error = Diagnostic::error(name.span, format!("both `{first}` and `{second}` have a `{}`", name.text));
            self.findings.refuse(error.hint(format!("say whose is meant, with `needs {first}` or `needs {second}`")));
        }
        places
    }

    fn unknown(&mut self, amendment: &Amendment, name: &Name) {
        let what = match amendment {
            Amendment::Move(changes) if changes.is_only_manner() => "move or group",
            Amendment::Move(_) => "move",
            Amendment::SetupTurn { .. } => "set-up turn",
            Amendment::Option { .. } => "option",
            Amendment::Declare(_) => "declaration of this sort",
        };
        let known = self.selection.clauses.iter().flat_map(|(_, clause)| names_for(amendment, clause));
        let error = Diagnostic::error(name.span, format!("there is no {what} named `{}` to amend", name.text));
        let error = error.hint("`houserules rules GAME` lists the names to use");
        let error = error.did_you_mean(&name.text, known.map(|own| own.text.as_str()));
        self.findings.refuse(self.selection.lost_name(&name.text, name.span).unwrap_or(error));
    }

    fn current(&self, place: usize) -> &Clause {
        self.amended.clauses.get(&place).unwrap_or(self.selection.clauses[place].1)
    }

    fn change(&mut self, place: usize, amendment: &Amendment, name: &Name) {
        let mut clause = self.current(place).clone();
        let has_body = match (&mut clause.kind, amendment.clone()) {
            (ClauseKind::Move(declared), Amendment::Move(changes)) => {
                let MoveAmendment { is_free, is_secret, is_open, params, groups, body, .. } = changes;
                replace(&mut declared.is_free, is_free);
                replace(&mut declared.is_secret, is_secret);
                replace(&mut declared.is_open, is_open);
                replace(&mut declared.params, params);
                replace(&mut declared.groups, groups);
                replace(&mut declared.body, body)
            }
            (
                ClauseKind::SetupTurn { rounds, body, .. },
                Amendment::SetupTurn { rounds: new_rounds, body: new_body, .. },
            ) => {
                replace(rounds, new_rounds.map(Some));
                replace(body, new_body)
            }
            (
                ClauseKind::Option { values, default, .. },
                Amendment::Option { values: new_values, default: new_default, .. },
            ) => {
                replace(values, new_values);
                replace(default, new_default.map(Some));
                false
            }
            (ClauseKind::Declare(original), Amendment::Declare(changes)) => {
                let own = original.names.iter().find(|own| own.text == name.text).map_or(name.span, |own| own.span);
                return amend_declaration(self.amended.declarations.entry(own).or_insert(original.clone()), changes);
            }
            _ => false,
        };
        if has_body && let Some(earlier) = self.new_bodies.insert(place, name.span) {
            let warning = Diagnostic::warning(name.span, format!("two rules amend what `{}` does", name.text));
            let hint =
                "this one counts, as it is loaded later; to add to a move, hook it with `before`, `after` or `forbid`";
            self.findings.add(warning.note(earlier, "this one is lost").hint(hint));
        }
        self.amended.clauses.insert(place, clause);
    }
}

/// The names that a clause declares, if it is of the sort that an amendment is for.
fn names_for<'a>(amendment: &Amendment, clause: &'a Clause) -> &'a [Name] {
    match (&clause.kind, amendment) {
        (ClauseKind::Move(declared), Amendment::Move(_)) => std::slice::from_ref(&declared.name),
        (ClauseKind::SetupTurn { name, .. }, Amendment::SetupTurn { .. })
        | (ClauseKind::Option { name, .. }, Amendment::Option { .. }) => std::slice::from_ref(name),
        (ClauseKind::Declare(declared), Amendment::Declare(changes)) if declared.what == changes.what => {
            &declared.names
        }
        _ => &[],
    }
}

fn amend_declaration(declared: &mut Declaration, changes: Declaration) {
    replace(&mut declared.values, changes.values.map(Some));
    replace(&mut declared.up_to, changes.up_to.map(Some));
    replace(&mut declared.initial, changes.initial.map(Some));
    replace(&mut declared.lifetime, changes.lifetime.map(Some));
    replace(&mut declared.style, changes.style.map(Some));
    replace(&mut declared.row, changes.row.map(Some));
    declared.is_ordered |= changes.is_ordered;
    declared.per_player |= changes.per_player;
    declared.is_bookkeeping |= changes.is_bookkeeping;
}

/// Says whether there was a new one.
fn replace<T>(part: &mut T, new: Option<T>) -> bool {
    new.map(|new| *part = new).is_some()
}
