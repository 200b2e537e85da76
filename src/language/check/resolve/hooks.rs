//! Links each handler and forbid to the verbs that it hooks, and its names to the values that those give.

use super::Resolver;
use crate::check::built_in::Primitive;
use crate::check::rulebook::{Given, Hook, HookText};
use crate::check::tree::{ExprKind, GroupId, Statement, StatementKind, Verb};
use crate::edition::Change;
use crate::syntax::ast::{self, EventPattern, Timing};
use model::MoveId;
use model::source::Diagnostic;
use std::sync::Arc;

/// What an event's name stands for.
#[derive(Clone, Copy)]
pub enum Hooked {
    One(Verb),
    Group(GroupId),
}

/// The names that other events of a handler give, but the one being resolved does not.
#[derive(Default)]
pub struct Absent<'a> {
    pub names: Vec<&'a str>,
    /// For a move of a group, using one is no error: the handler passes that move by.
    is_of_group: bool,
    used: Option<&'a str>,
}

/// A handler or a forbid as it is written.
pub struct WrittenHook<'a> {
    pub timing: Option<Timing>,
    pub trigger: &'a ast::Trigger,
    pub body: &'a [ast::Statement],
}

/// The names that a hook can use, with the value that each stands for.
type Bindings<'a> = Vec<(&'a str, Given)>;

impl<'a> Absent<'a> {
    pub fn is_skipped_for(&mut self, name: &'a str) -> bool {
        let is_skipped = self.is_of_group && self.names.contains(&name);
        self.used = self.used.or(is_skipped.then_some(name));
        is_skipped
    }
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn event(&mut self, name: &ast::Name, params: &[ast::PatternParam]) -> Option<Hooked> {
        let values_named: Vec<&str> =
            params.iter().filter(|param| param.label.is_none()).map(|param| param.name.text.as_str()).collect();
        if let Some(declared) = self.find_verb(name, &values_named) {
            let as_move = self.declared.move_ids.get(&declared);
            return Some(Hooked::One(as_move.map_or(Verb::Action(declared), |&id| Verb::Move(id))));
        }
        match (Primitive::named(&name.text), self.declared.groups.get(&name.text)) {
            (Some(_), Some(&group)) if self.group_shadows(group, name) => return Some(Hooked::Group(group)),
            (Some(Primitive::Round), _) if self.book.special.rounds.is_none() => {
                self.refuse_for_want_of_rounds(name.span)
            }
            (Some(primitive), _) if primitive.can_be_hooked() => return Some(Hooked::One(Verb::Primitive(primitive))),
            (_, Some(&group)) => return Some(Hooked::Group(group)),
            (Some(_), None) => {
                let error = Diagnostic::error(name.span, format!("a rule cannot hook `{}`", name.text));
                self.findings.refuse(error.hint("`add` and `take` happen whenever a tag, mark or token comes or goes"));
            }
            (None, None) => self.unknown_event(name),
        }
        None
    }

    /// Whether a group is meant, and not the built-in of its name. It is not if it is only a later stranger's.
    fn group_shadows(&self, group: GroupId, name: &ast::Name) -> bool {
        let (book, file) = (&*self.book, name.span.file);
        let head = |file: u16| book.files[usize::from(file)].head;
        let mut files = book.members(group).iter().map(|id| self.declared.moves[id].name.span.file);
        book.edition.lacks_verb(&name.text)
            || (!book.edition.reserves(&name.text)
                && book.groups[group.index()].own_move.is_none()
                && files.any(|declared| declared <= file || head(declared) == head(file)))
    }

    pub(super) fn hook(&mut self, written: &WrittenHook<'a>) {
        let within = self.groups(&written.trigger.within);
        let events: Vec<_> = written
            .trigger
            .events
            .iter()
            .map(|pattern| (pattern, self.event(&pattern.name, &pattern.params)))
            .collect();
        let all_names: Vec<&str> =
            events.iter().flat_map(|&(pattern, event)| self.names_given(pattern, event)).collect();
        // A move that is named twice, by itself and by a group, is hooked once.
        let mut hooked: Vec<Verb> = events
            .iter()
            .filter_map(|(_, event)| if let Some(Hooked::One(verb)) = event { Some(*verb) } else { None })
            .collect();
        for (pattern, event) in events {
            self.scope.absent = Absent { names: all_names.clone(), ..Absent::default() };
            let hook = Hook {
                clause: self.scope.clause,
                timing: written.timing,
                is_direct: false,
                within: within.clone(),
                repeats: written.trigger.repeats,
                bindings: Vec::new(),
                text: Arc::new(HookText { when: None, body: Vec::new() }),
            };
            match event {
                Some(Hooked::One(Verb::Primitive(Primitive::Move))) => self.hook_every_move(written, pattern, &hook),
                Some(Hooked::One(verb)) => self.hook_one(written, pattern, verb, Hook { is_direct: true, ..hook }),
                Some(Hooked::Group(group)) => {
                    let members = self.book.members(group).iter().copied();
                    let members: Vec<MoveId> = members.filter(|&id| !hooked.contains(&Verb::Move(id))).collect();
                    hooked.extend(members.iter().map(|&id| Verb::Move(id)));
                    self.hook_group(written, pattern, &members, &hook);
                }
                None => _ = self.with_text(written, pattern, &unchecked_bindings(all_names.iter().copied()), hook),
            }
        }
    }

    fn add_hook(&mut self, verb: Verb, hook: Hook) {
        self.book.hooks.entry(verb).or_default().push(hook);
    }

    /// Resolves the condition and the body with these names bound.
    fn with_text(
        &mut self,
        written: &WrittenHook<'a>,
        pattern: &EventPattern,
        names: &Bindings<'a>,
        hook: Hook,
    ) -> Hook {
        self.scoped(|this| {
            let declared_at = |name: &str| pattern.params.iter().find(|param| param.name.text == name);
            let mut bindings = Vec::new();
            for &(name, given) in names {
                let span = declared_at(name).map_or(pattern.name.span, |param| param.name.span);
                bindings.push((this.bind_as(name, span), given));
            }
            let mut text = HookText { when: this.optional_expr(&written.trigger.when), body: this.block(written.body) };
            if hook.timing != Some(Timing::Instead) && this.book.edition.has(Change::HandlersBeginAtTheirIf) {
                this.lift_conditions(&mut text);
            }
            Hook { bindings, text: Arc::new(text), ..hook }
        })
    }

    /// `after X { if C { ... } }` is `after X when C { ... }`: it has not fired unless `C` held.
    fn lift_conditions(&mut self, text: &mut HookText) {
        loop {
            let condition = match text.body.as_mut_slice() {
                [Statement { kind: StatementKind::If { condition, then, otherwise }, .. }] if otherwise.is_empty() => {
                    let condition = condition.clone();
                    text.body = std::mem::take(then);
                    condition
                }
                [Statement { kind: StatementKind::Need(condition), .. }, _, ..] => {
                    let condition = condition.clone();
                    text.body.remove(0);
                    condition
                }
                _ => return,
            };
            self.add_condition(&mut text.when, condition);
        }
    }

    fn hook_one(&mut self, written: &WrittenHook<'a>, pattern: &'a EventPattern, verb: Verb, hook: Hook) {
        let hook = match self.bindings(pattern, verb) {
            Ok(bindings) => self.with_text(written, pattern, &bindings, hook),
            Err(error) => {
                self.findings.add(*error);
                let names = unchecked_bindings(self.scope.absent.names.iter().copied());
                self.with_text(written, pattern, &names, hook.clone());
                let when = Some(self.node(ExprKind::Invalid, pattern.name.span));
                Hook { text: Arc::new(HookText { when, body: Vec::new() }), ..hook }
            }
        };
        self.add_hook(verb, hook);
    }

    /// `move(piece)` is about the moves that have a piece.
    fn hook_every_move(&mut self, written: &WrittenHook<'a>, pattern: &'a EventPattern, hook: &Hook) {
        let names = unchecked_bindings(pattern.params.iter().map(|param| param.name.text.as_str()));
        let hook = self.with_text(written, pattern, &names, hook.clone());
        let mut moves: Vec<MoveId> = self.declared.moves.keys().copied().collect();
        moves.retain(|id| !self.declared.moves[id].is_free);
        for id in moves {
            if let Ok(given) = by_name(&pattern.name, &pattern.params, &self.declared.moves[&id].guard_names(), false) {
                let bindings = hook.bindings.iter().zip(given).map(|(&(local, _), (_, given))| (local, given));
                self.add_hook(Verb::Move(id), Hook { bindings: bindings.collect(), ..hook.clone() });
            }
        }
    }

    /// The moves of a group choose different things, so the text is resolved for each.
    fn hook_group(&mut self, written: &WrittenHook<'a>, pattern: &'a EventPattern, members: &[MoveId], hook: &Hook) {
        self.scope.absent.is_of_group = true;
        let mut passed_by = Vec::new();
        for &id in members {
            let names = self.group_bindings(id, pattern);
            let hook = self.with_text(written, pattern, &names, hook.clone());
            match self.scope.absent.used.take() {
                Some(missing) => passed_by.push((id, missing)),
                None => self.add_hook(Verb::Move(id), hook),
            }
        }
        if members.is_empty() {
            self.with_text(written, pattern, &Vec::new(), hook.clone());
        }
        for &(id, missing) in &passed_by {
            let (event, declared) = (&pattern.name, &self.declared.moves[&id].name);
            if passed_by.len() == members.len() {
                let message = format!("no move in `{}` chooses a `{missing}`", event.text);
                return self.findings.refuse(Diagnostic::error(event.span, message));
            }
            // With nothing chosen and no piece going, the move has no value that could bear another name.
            let passed = self.declared.moves[&id];
            if passed.guard_names().is_empty() && self.journey(passed).is_none() {
                continue;
            }
            let message = format!("a rule on `{}` passes `{}` by, as it has no `{missing}`", event.text, declared.text);
            let warning = match declared.span.file > event.span.file {
                true => Diagnostic::warning(declared.span, message).note(event.span, "the rule is here"),
                false => Diagnostic::warning(event.span, message).note(declared.span, "the move is here"),
            };
            let hint = "use the same name in both, or hook what happens: `arrive`, `leave`, `jump_over` or `capture`";
            self.findings.add(warning.hint(hint));
        }
    }

    /// In a group, `piece` and `to` are the piece that goes and its cell, whatever a move calls them.
    fn group_bindings(&self, id: MoveId, pattern: &'a EventPattern) -> Bindings<'a> {
        let declared = self.declared.moves[&id];
        let names = declared.guard_names();
        let roles = ["piece", "to"].into_iter().zip(self.journey(declared).unwrap_or_default());
        let mut bindings: Bindings = roles.filter_map(|(role, place)| Some((role, Given::Value(place?)))).collect();
        bindings.extend(names.iter().copied().zip((0..).map(Given::Value)));
        for param in &pattern.params {
            let wanted = param.label.as_ref().unwrap_or(&param.name).text.as_str();
            let found = bindings.iter().rfind(|(name, _)| *name == wanted).map(|&(_, given)| given);
            let found = found.or((wanted == "by").then_some(Given::By));
            bindings.extend(found.map(|given| (param.name.text.as_str(), given)));
        }
        bindings
    }

    fn bindings(&self, pattern: &'a EventPattern, verb: Verb) -> Result<Bindings<'a>, Box<Diagnostic>> {
        let gives = self.values_given(verb);
        let mut bindings = Vec::new();
        if let Verb::Move(_) = verb {
            bindings.extend(gives.iter().copied().zip((0..).map(Given::Value)));
        }
        bindings.extend(by_name(&pattern.name, &pattern.params, &gives, true)?);
        Ok(bindings)
    }

    pub(super) fn values_given(&self, verb: Verb) -> Vec<&'a str> {
        match verb {
            Verb::Primitive(primitive) => primitive.gives().to_vec(),
            Verb::Action(action) => self.action_params(action),
            Verb::Move(id) => self.declared.moves[&id].guard_names(),
        }
    }

    fn names_given(&self, pattern: &'a EventPattern, event: Option<Hooked>) -> Vec<&'a str> {
        let mut names: Vec<&str> = pattern.params.iter().map(|param| param.name.text.as_str()).collect();
        match event {
            Some(Hooked::One(verb @ Verb::Move(_))) => names.extend(self.values_given(verb)),
            Some(Hooked::Group(group)) => {
                names.extend(["piece", "to"]);
                names.extend(self.book.members(group).iter().flat_map(|&id| self.values_given(Verb::Move(id))));
                names.sort_unstable();
                names.dedup();
            }
            _ => {}
        }
        names
    }
}

/// For text that is resolved before it is known what its names stand for.
fn unchecked_bindings<'a>(names: impl Iterator<Item = &'a str>) -> Bindings<'a> {
    names.map(|name| (name, Given::By)).collect()
}

/// A pattern takes an event's values by name, or else, if that is allowed, by place.
pub(super) fn by_name<'a>(
    event: &ast::Name,
    params: &'a [ast::PatternParam],
    gives: &[&str],
    or_by_place: bool,
) -> Result<Bindings<'a>, Box<Diagnostic>> {
    let event = &event.text;
    let mut bindings: Bindings = Vec::new();
    for (place, param) in params.iter().enumerate() {
        let wanted = param.label.as_ref().unwrap_or(&param.name);
        let named = gives.iter().position(|name| *name == wanted.text).map(Given::Value);
        let placed = (or_by_place && param.label.is_none() && place < gives.len()).then_some(Given::Value(place));
        let Some(given) = named.or((wanted.text == "by").then_some(Given::By)).or(placed) else {
            let gives = if gives.is_empty() { "nothing".into() } else { gives.join(", ") };
            let error = Diagnostic::error(wanted.span, format!("`{event}` gives no `{}`", wanted.text));
            return Err(error.hint(format!("it gives {gives}")).into());
        };
        if let Some((earlier, _)) = bindings.iter().find(|(_, taken)| *taken == given) {
            let value = if let Given::Value(place) = given { gives[place] } else { "by" };
            let message = format!("`{earlier}` and `{}` would both be the `{value}` of `{event}`", param.name.text);
            let usage: Vec<&str> = gives.iter().copied().chain(["by: NAME"]).collect();
            let error = Diagnostic::error(param.name.span, message);
            return Err(error.hint(format!("write `{event}({})`", usage.join(", "))).into());
        }
        bindings.push((&param.name.text, given));
    }
    Ok(bindings)
}
