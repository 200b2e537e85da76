//! `yields to changes in ...` and `with changes in ...`: finds the house rules that change what a rule takes for granted.
//!
//! It errs toward seeing a change.

use super::built_in::Primitive;
use super::effects::{Effects, GameEnd, Part};
use super::rulebook::Rulebook;
use super::select::Selection;
use super::tree::{NameId, Verb};
use crate::edition::Change;
use crate::syntax::ast::{Amendment, Clause, ClauseKind, Declared, GameAspect, Name, Timing};
use model::ClauseId;
use model::source::Span;

/// The rules that are to be set aside, each with why, as in "`hill` adds a way to win".
pub fn find(book: &Rulebook, selection: &Selection) -> Vec<(usize, String)> {
    let mut found: Vec<(usize, String)> = Vec::new();
    for &(rule, clause) in &selection.clauses {
        if let ClauseKind::Yields(aspects) = &clause.kind
            && found.iter().all(|(known, _)| *known != rule)
        {
            let later = LaterRules::after(rule, book, selection);
            found.extend(aspects.iter().find_map(|&aspect| later.change(aspect)).map(|why| (rule, why)));
        }
    }
    found
}

/// Whether a rule's clause counts, whatever `with changes in` stands around it.
pub fn is_called_for(book: &Rulebook, selection: &Selection, rule: usize, clause: &Clause) -> bool {
    let is_changed = |&aspect: &GameAspect| LaterRules::after(rule, book, selection).change(aspect).is_some();
    clause.only_with_changes.iter().all(|aspects| aspects.iter().any(is_changed))
}

struct LaterRules<'a> {
    book: &'a Rulebook,
    selection: &'a Selection<'a>,
    /// Of the rule that yields.
    own: Span,
}

impl<'a> LaterRules<'a> {
    fn after(rule: usize, book: &'a Rulebook, selection: &'a Selection<'a>) -> Self {
        Self { book, selection, own: book.rules[rule].span }
    }

    fn include(&self, rule: Span) -> bool {
        match self.book.edition.has(Change::LaterGoesByRule) {
            true => self.book.work_at(rule) > self.book.work_at(self.own),
            false => rule.file > self.own.file,
        }
    }

    fn change(&self, aspect: GameAspect) -> Option<String> {
        if let Some(name) = self.lifted().filter(|_| aspect == GameAspect::Moving) {
            return Some(format!("`{name}` is not in force"));
        }
        let is_later = |(id, clause): &(ClauseId, &Clause)| {
            self.include(self.book.rule_of(*id).span) && !self.selection.dropped_moves.contains(&clause.span)
        };
        let (id, _) = self.selection.numbered().filter(is_later).find(|&(id, clause)| match aspect {
            GameAspect::Winning => self.changes_winning(id, clause),
            GameAspect::Moving => self.changes_moving(id, clause),
            GameAspect::Board => matches!(clause.kind, ClauseKind::Board(_)),
        })?;
        let rule = self.book.rule_of(id);
        let cause = if rule.is_top_level { "a later file".into() } else { format!("`{}`", rule.name) };
        let what = match aspect {
            GameAspect::Winning => "adds a way to win",
            GameAspect::Moving => "changes the pieces or their moves",
            GameAspect::Board => "changes the board",
        };
        Some(format!("{cause} {what}"))
    }

    fn changes_winning(&self, id: ClauseId, clause: &Clause) -> bool {
        let decides = |effects: &Effects| effects.ends.contains(&GameEnd::Decisive);
        match &clause.kind {
            ClauseKind::Action { .. } => false,
            // It changes a result that the game had reached anyway.
            ClauseKind::Handler { .. } if self.hooks_only_endings(id) => false,
            // Its text stands in the clause that it amends.
            ClauseKind::Amend(_) => self.book.blocks().any(|(_, block)| {
                block.first().is_some_and(|first| clause.span.contains(first.span))
                    && decides(&self.book.effects_of_block(block))
            }),
            _ => decides(self.book.effects(id)),
        }
    }

    fn changes_moving(&self, id: ClauseId, clause: &Clause) -> bool {
        let book = self.book;
        let is_layer_of = |name: NameId| book.definitions[&name].layers.iter().any(|layer| layer.clause == id);
        match &clause.kind {
            ClauseKind::Action { .. } | ClauseKind::Setup(_) | ClauseKind::SetupTurn { .. } => false,
            ClauseKind::Handler { .. } if self.hooked(id).all(|verb| verb == Verb::Primitive(Primitive::Setup)) => {
                false
            }
            ClauseKind::Handler { timing: Timing::Instead, .. } if !self.hooks_only_endings(id) => true,
            ClauseKind::Redefine { .. } => !book.special.scores().chain(book.special.remembered).any(is_layer_of),
            ClauseKind::Players(_) | ClauseKind::Turn(_) | ClauseKind::Shape(_) => true,
            ClauseKind::Declare(declared) => declared.what == Declared::Piece,
            ClauseKind::Move(declared) if !declared.is_free => true,
            kind if restricts(kind) => true,
            _ => {
                let effects = book.effects(id);
                let is_the_games_own = |action: NameId| {
                    let rule = book.rules[book.name(action).rule].span;
                    rule.file != 0 && !self.include(rule)
                };
                effects.writes.contains(&Part::Pieces)
                    || effects.steers_play()
                    || effects.actions().any(is_the_games_own)
            }
        }
    }

    fn hooked(&self, id: ClauseId) -> impl Iterator<Item = Verb> {
        let hooks = self.book.hooks.iter().chain(&self.book.announcers);
        hooks.filter(move |(_, hooks)| hooks.iter().any(|hook| hook.clause == id)).map(|(&verb, _)| verb)
    }

    fn hooks_only_endings(&self, id: ClauseId) -> bool {
        self.hooked(id).all(|verb| self.book.special.is_ending(verb))
    }

    /// A dropped move, or a dropped rule that restricted, replaced or redefined something.
    fn lifted(&self) -> Option<&str> {
        let book = self.book;
        let rules =
            self.selection.dropped_rules.iter().filter(|rule| rule.clauses.iter().any(|it| self.shaped_play(it)));
        let moves = book.moves.values().filter(|declared| declared.is_dropped).map(|declared| book.name(declared.name));
        let rules = rules.map(|rule| (&rule.name.text, rule.span));
        let mut dropped = rules.chain(moves.map(|name| (&name.written, book.rules[name.rule].span)));
        dropped.find(|(_, span)| !self.include(*span)).map(|(name, _)| name.as_str())
    }

    /// A dropped rule is not checked, so its names are taken to be the prelude's and the built-in ones.
    fn shaped_play(&self, clause: &Clause) -> bool {
        let special = &self.book.special;
        let is_named = |id: NameId, name: &Name| self.book.name(id).written == name.text;
        let is_ending = |name: &Name| match Primitive::named(&name.text) {
            Some(primitive) => special.is_ending(Verb::Primitive(primitive)),
            None => special.endings().any(|id| is_named(id, name)),
        };
        match &clause.kind {
            ClauseKind::Redefine { name, .. } => {
                !special.scores().chain(special.remembered).any(|id| is_named(id, name))
            }
            ClauseKind::Handler { timing: Timing::Instead, trigger, .. } => {
                !trigger.events.iter().all(|event| is_ending(&event.name))
            }
            kind => restricts(kind),
        }
    }
}

fn restricts(kind: &ClauseKind) -> bool {
    use ClauseKind::{Afterwards, Amend, Extend, Forbid, Must, UseUp, Without};
    matches!(
        kind,
        Forbid { .. }
            | Must { .. }
            | UseUp(_)
            | Afterwards { .. }
            | Extend { .. }
            | Without { .. }
            | Amend(Amendment::Move(_))
    )
}
